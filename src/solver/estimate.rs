//! What a build will cost, told before it starts.

use std::time::Duration;

use super::pair::Pair;
use super::plan::Plan;
use super::sizes::Sizes;
use crate::rules::{Grid, Kernel, Slice};

/// The work that a [`Build`](super::Build) has left. Time and disk are rough; memory is an upper bound.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Estimate {
    /// The missing pairs, in the order in which they are built.
    pub jobs: Vec<Job>,
    /// The time on the chosen number of threads.
    pub time: Duration,
    /// The bytes of memory that the build will use.
    pub memory: u64,
    /// The least limit on memory with which it can run, more slowly.
    pub least_memory: u64,
    /// The bytes that it will write.
    pub disk: u64,
}

/// One missing pair of slices.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Job {
    /// The pair's slice with the stronger mover.
    pub slice: Slice,
    /// The jobs that must finish first, less those that one of these waits for.
    pub after: Vec<Slice>,
    /// The entries of both slices.
    pub entries: u64,
    /// As for the whole build.
    pub time: Duration,
    /// The bytes of memory that it uses when it is built by itself.
    pub memory: u64,
    /// The least limit with which it can be built by itself.
    pub least_memory: u64,
    /// The bytes that it will write.
    pub disk: u64,
}

impl Job {
    /// The job of `pair`, among the `missing` ones.
    pub(super) fn new<K: Kernel>(grid: Grid<K>, sizes: &Sizes, pair: Pair, missing: &[Pair], threads: usize) -> Self {
        let mut alone = Plan::new(grid, sizes, vec![pair], threads);
        let least_memory = alone.peak();
        alone.add_memos(sizes, u64::MAX, false);
        let earlier: Vec<Slice> =
            pair.below().filter(|other| missing.binary_search(other).is_ok()).map(Pair::name).collect();
        let covers =
            |a: &Slice, b: &Slice| -> bool { a != b && a.mover() >= b.mover() && a.opponent() >= b.opponent() };
        let entries: f64 = pair.slices().map(|slice| sizes.entries(slice)).sum();
        let seconds = (entries * entry_seconds(grid, pair.name()) + sizes.sets(pair.name().mover()) * SET_SECONDS)
            / threads as f64;
        Self {
            slice: pair.name(),
            after: earlier.iter().filter(|slice| !earlier.iter().any(|other| covers(other, slice))).copied().collect(),
            entries: entries as u64,
            time: Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX),
            memory: alone.peak(),
            least_memory,
            disk: (entries * entry_bytes(pair.name()) + 1e3) as u64,
        }
    }
}

const SET_SECONDS: f64 = 100e-9;

fn entry_seconds<K: Kernel>(_grid: Grid<K>, _pair: Slice) -> f64 {
    200e-9
}

fn entry_bytes(_pair: Slice) -> f64 {
    0.2
}
