//! When work must end.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

/// A time, a flag that another thread may raise, and a time before which neither counts.
#[derive(Debug, Clone, Copy)]
pub struct Deadline<'a> {
    /// The work may go on until then, whatever the others say.
    pub earliest: Instant,
    /// `None` leaves it to the flag.
    pub at: Option<Instant>,
    /// Raised to end the work.
    pub stop: &'a AtomicBool,
}

impl Deadline<'_> {
    /// Whether the work must end now.
    pub fn has_passed(self) -> bool {
        let is_stopped = self.stop.load(Relaxed);
        (is_stopped || self.at.is_some()) && {
            let now = Instant::now();
            now >= self.earliest && (is_stopped || self.at.is_some_and(|at| now >= at))
        }
    }
}
