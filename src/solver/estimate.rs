//! What a build will cost, told before it starts.

use std::time::Duration;

use super::pair::Pair;
use super::plan::Plan;
use super::sizes::Sizes;
use crate::rules::Slice;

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
    /// The first pair that the solver cannot index, with any amount of memory.
    pub(crate) too_large: Option<Slice>,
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
    pub(super) fn new(sizes: &Sizes, pair: Pair, missing: &[Pair], threads: usize) -> Self {
        let mut alone = Plan::new(sizes, vec![pair], threads);
        let least_memory = alone.peak();
        alone.add_memos(sizes, u64::MAX, false);
        let earlier: Vec<Slice> =
            pair.below().filter(|other| missing.binary_search(other).is_ok()).map(Pair::name).collect();
        let covers = |a: &Slice, b: &Slice| -> bool { a != b && a.reaches(*b) };
        let entries: f64 = pair.slices().map(|slice| sizes.entries(slice)).sum();
        let seconds = (entries * entry_seconds(sizes.points, pair.name())
            + sizes.sets(pair.name().mover()) * SET_SECONDS)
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

/// The processor time that a set of the larger side costs the index.
const SET_SECONDS: f64 = 100e-9;

/// The processor time of an entry, fitted to the builds in docs/performance.md. The capture search grows
/// with the chance that two stones meet, and so with the product of the counts over the points.
fn entry_seconds(points: u32, pair: Slice) -> f64 {
    let contact = f64::from(pair.mover() * pair.opponent()) / f64::from(points);
    400e-9 + 2.4e-6 * contact.powf(2.2)
}

/// The bytes on disk of an entry, fitted likewise. The more lopsided a pair, the more alike its entries.
fn entry_bytes(pair: Slice) -> f64 {
    0.03 + 0.3 * (f64::from(pair.opponent()) / f64::from(pair.mover())).powi(2)
}
