//! What the progress of every long command has in common.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::note;

/// Off a terminal, work that takes long is told of this often.
pub const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// A bar on standard error, hidden off a terminal.
pub fn bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length).with_style(style)
}

/// A line that tells how work stands: redrawn on a terminal, and printed now and then in a log.
pub struct Ticker {
    bar: ProgressBar,
    logged: Mutex<Instant>,
}

impl Ticker {
    pub fn start() -> Self {
        Self { bar: bar(0, "{elapsed:>4} {wide_msg}"), logged: Mutex::new(Instant::now()) }
    }

    pub fn show(&self, line: String) {
        let mut logged = self.logged.lock().unwrap_or_else(PoisonError::into_inner);
        if self.bar.is_hidden() && logged.elapsed() >= LOG_INTERVAL {
            *logged = Instant::now();
            note(&line);
        }
        self.bar.set_message(line);
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
