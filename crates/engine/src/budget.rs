//! When a search ends.

use std::time::Duration;

/// The turns that a side is assumed to have left, unless the clock says fewer.
const TURNS_AHEAD: u32 = 20;
/// Kept back from a clock for the time that a reply spends on its way.
const MOVE_OVERHEAD: Duration = Duration::from_millis(15);

/// The time for one turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Budget {
    /// No new depth is begun after this.
    pub target: Duration,
    /// The search is cut off at this.
    pub limit: Duration,
}

impl Budget {
    /// All of this time, and no more.
    pub fn fixed(time: Duration) -> Self {
        Self { target: time, limit: time }
    }

    /// A share of what is `left` on a clock.
    pub fn from_clock(left: Duration, increment: Duration, moves_to_go: Option<u32>) -> Self {
        let usable = left.saturating_sub(MOVE_OVERHEAD) / 4 * 3;
        let turns = moves_to_go.unwrap_or(TURNS_AHEAD).clamp(1, TURNS_AHEAD);
        let share = (usable / turns).saturating_add(increment / 4 * 3).min(usable);
        Self { target: share / 3 * 2, limit: share.saturating_mul(3).min(usable) }
    }
}

/// A search ends at the first of these that it reaches. With none it goes on until it is stopped, or can learn no more.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Limits {
    /// In turns.
    pub depth: Option<u32>,
    /// The positions met by the first thread.
    pub nodes: Option<u64>,
    pub time: Option<Budget>,
}
