//! How much work a search may do, and when it must end.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::Instant;

/// The turns that a side is assumed to have left, unless the clock says fewer.
const TURNS_AHEAD: u32 = 20;
/// Kept back from a clock for the time that a reply spends on its way.
const MOVE_OVERHEAD: Duration = Duration::from_millis(15);

/// The limits of a search of any kind, which ends at the first that it reaches. With none, which is the default, it goes
/// on until it is stopped or can learn no more.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Limits {
    /// The depth in turns, for a search that has one.
    pub depth: Option<u32>,
    /// The work, in positions visited. Unlike a time, it gives the same result on every machine.
    pub nodes: Option<u64>,
    /// The time after which the search is cut off.
    pub time: Option<Duration>,
    /// A shorter time to aim at, after which the search begins no new depth.
    pub target_time: Option<Duration>,
}

impl Limits {
    /// A limit on depth alone.
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// A limit on work alone.
    pub const fn nodes(nodes: u64) -> Self {
        Self { depth: None, nodes: Some(nodes), time: None, target_time: None }
    }

    /// A limit on time alone.
    pub fn time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }

    /// One turn's share of the time that is `left` on a player's clock.
    pub fn from_clock(left: Duration, increment: Duration, moves_to_go: Option<u32>) -> Self {
        let usable = left.saturating_sub(MOVE_OVERHEAD) / 4 * 3;
        let turns = moves_to_go.unwrap_or(TURNS_AHEAD).clamp(1, TURNS_AHEAD);
        let share = (usable / turns).saturating_add(increment / 4 * 3).min(usable);
        Self { target_time: Some(share / 3 * 2), ..Self::time(share.saturating_mul(3).min(usable)) }
    }

    /// The tighter of two sets of limits, in each respect.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        fn least<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
            one.into_iter().chain(other).min()
        }
        Self {
            depth: least(self.depth, other.depth),
            nodes: least(self.nodes, other.nodes),
            time: least(self.time, other.time),
            target_time: least(self.target_time, other.target_time),
        }
    }

    /// What is left of these limits once some time has been spent.
    #[must_use]
    pub fn after(self, spent: Duration) -> Self {
        let left = |time: Option<Duration>| time.map(|time| time.saturating_sub(spent));
        Self { time: left(self.time), target_time: left(self.target_time), ..self }
    }

    /// A part of the work and the time, from 0 to 1.
    #[must_use]
    pub fn share(self, part: f64) -> Self {
        let shorter = |time: Option<Duration>| time.map(|time| time.mul_f64(part));
        let nodes = self.nodes.map(|nodes| (nodes as f64 * part) as u64);
        Self { nodes, time: shorter(self.time), target_time: shorter(self.target_time), ..self }
    }

    /// The time that the search should plan to take.
    pub fn planned_time(self) -> Option<Duration> {
        self.target_time.into_iter().chain(self.time).min()
    }

    /// The deadline of a search that begins now.
    pub fn deadline(self, stop: &AtomicBool) -> Deadline<'_> {
        self.time.map_or_else(|| Deadline::when_stopped(stop), |time| Deadline::after(time, stop))
    }
}

/// The end of some work: a time, or the moment at which another thread raises a flag.
///
/// A worker in a browser shares no memory with its page, so nobody raises the flag there. The page ends the worker.
#[derive(Debug, Clone, Copy)]
pub struct Deadline<'a> {
    /// The end of a grace period, during which `at` and `stop` are ignored.
    pub earliest: Instant,
    /// When the work must end. With `None`, only `stop` ends it.
    pub at: Option<Instant>,
    /// Raised to cancel the work.
    pub stop: &'a AtomicBool,
}

impl<'a> Deadline<'a> {
    /// A deadline that passes only when `stop` is raised.
    pub fn when_stopped(stop: &'a AtomicBool) -> Self {
        Self { earliest: Instant::now(), at: None, stop }
    }

    /// A deadline that passes after `time`, or sooner if `stop` is raised.
    pub fn after(time: Duration, stop: &'a AtomicBool) -> Self {
        let now = Instant::now();
        Self { earliest: now, at: now.checked_add(time), stop }
    }

    /// Whether the work must end now.
    pub fn has_passed(self) -> bool {
        let is_stopped = self.stop.load(Relaxed);
        (is_stopped || self.at.is_some()) && {
            let now = Instant::now();
            now >= self.earliest && (is_stopped || self.at.is_some_and(|at| now >= at))
        }
    }
}
