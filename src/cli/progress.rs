//! What the progress of every long command has in common.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// Off a terminal, work that takes long is told of this often.
pub const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// A bar on standard error, hidden off a terminal.
pub fn bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length).with_style(style)
}
