//! What a build will cost, told before it starts.

use std::time::Duration;

use super::levels::entry_seconds;
use super::pair::Pair;
use super::plan::MemoryPlan;
use super::sizes::Sizes;
use fanorona_rules::Slice;
use fanorona_tables::table::Metric;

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
    pub too_large: Option<Slice>,
}

/// One pair of slices that lacks something.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Job {
    /// The pair's slice with the stronger mover.
    pub slice: Slice,
    /// Whether its values and distances to capture are to be built.
    pub values: bool,
    /// Whether its distances to the end are.
    pub dte: bool,
    /// The jobs that must finish first, without those that one of them already waits for.
    pub after: Vec<Slice>,
    /// The entries of both slices.
    pub entries: u64,
    /// The time on the chosen number of threads.
    pub time: Duration,
    /// The bytes of memory that it uses when it is built by itself.
    pub memory: u64,
    /// The least limit with which it can be built by itself.
    pub least_memory: u64,
    /// The bytes that it will write.
    pub disk: u64,
}

impl Job {
    /// The job for `pair`, from the plans of the stages that include it. `missing` lists all pairs that the build
    /// lacks.
    pub(super) fn new(sizes: &Sizes, pair: Pair, plans: &[MemoryPlan], missing: &[Pair], threads: usize) -> Self {
        let earlier: Vec<Slice> =
            pair.below().filter(|other| missing.binary_search(other).is_ok()).map(Pair::name).collect();
        let covers = |a: &Slice, b: &Slice| -> bool { a != b && a.reaches(*b) };
        let entries: f64 = pair.slices().map(|slice| sizes.entries(slice)).sum();
        let (mut seconds, mut disk, mut memory, mut least_memory) = (0.0, 0.0, 0, 0);
        let steps = plans.iter().filter_map(|plan| Some((plan, plan.pairs.binary_search(&pair).ok()?)));
        for (plan, step) in steps.clone() {
            let metric = plan.metric;
            let mut alone = MemoryPlan::new(sizes, metric, vec![pair], threads);
            least_memory = alone.peak().max(least_memory);
            alone.speed_up(sizes, u64::MAX, false);
            memory = alone.peak().max(memory);
            seconds += step_seconds(sizes, plan, step);
            disk += entries * entry_bytes(metric, pair.name()) + 1e3;
        }
        let [values, dte] = [Metric::Dtc, Metric::Dte].map(|metric| steps.clone().any(|step| step.0.metric == metric));
        Self {
            slice: pair.name(),
            values,
            dte,
            after: earlier.iter().filter(|slice| !earlier.iter().any(|other| covers(other, slice))).copied().collect(),
            entries: entries as u64,
            time: Duration::try_from_secs_f64(seconds / threads as f64).unwrap_or(Duration::MAX),
            memory,
            least_memory,
            disk: disk as u64,
        }
    }
}

/// The processor time of a step, with that of the levels that it is the first to read.
pub(super) fn step_seconds(sizes: &Sizes, plan: &MemoryPlan, step: usize) -> f64 {
    let pair = plan.pairs[step];
    let entries: f64 = pair.slices().map(|slice| sizes.entries(slice)).sum();
    let (slowdown, level_slowdown) = match sizes.has_pext {
        true => (1.0, 1.0),
        false if sizes.points < u64::BITS => (PORTABLE_SLOWDOWN, PORTABLE_LEVEL_SLOWDOWN),
        false => (WIDE_BOARD_SLOWDOWN, PORTABLE_LEVEL_SLOWDOWN),
    };
    let solving = match plan.sweeps.get(&step) {
        Some(sweep) => slowdown * (entries * SWEPT_ENTRY_SECONDS + sweep.results * RESULT_SECONDS),
        None if plan.top_level > 0 => {
            level_slowdown * entries * entry_seconds(plan.metric, pair.name(), plan.top_level)
        }
        None => slowdown * entries * searched_entry_seconds(plan.metric, sizes.points, pair.name()),
    };
    let filled = (0..step).map(|earlier| plan.level_of(earlier)).max().unwrap_or(0);
    let filling: f64 =
        (filled + 1..=plan.level_of(step)).map(|stones| sizes.levels[stones as usize].seconds(plan.metric)).sum();
    solving + level_slowdown * filling + sizes.sets(pair.name().mover()) * SET_SECONDS
}

// These processor times are fitted to builds on an AMD Zen 5. A Zen 3 takes about twice as long.

/// What a set of the larger side costs the index.
const SET_SECONDS: f64 = 60e-9;
/// What a swept pair costs for each entry, and for each result of its vectors.
const SWEPT_ENTRY_SECONDS: f64 = 78e-9;
const RESULT_SECONDS: f64 = 2.5e-9;
/// How much slower the portable kernel is: in general, in levels, which lean on `pext`, and on a board that does not fit
/// one machine word.
const PORTABLE_SLOWDOWN: f64 = 1.7;
const PORTABLE_LEVEL_SLOWDOWN: f64 = 4.0;
const WIDE_BOARD_SLOWDOWN: f64 = 2.6;

/// What a searched pair costs for each entry. The cost grows with the chance that two stones meet, which is the product
/// of the stone counts over the points, and on a large board also with the weaker side's stones.
fn searched_entry_seconds(metric: Metric, points: u32, pair: Slice) -> f64 {
    let (points, weaker) = (f64::from(points), f64::from(pair.opponent()));
    let contact = f64::from(pair.mover()) * weaker / points;
    match metric {
        Metric::Dtc => 1.25e-9 * points + 25e-12 * points * points * weaker.powf(1.3) + 0.75e-6 * contact.powf(2.9),
        Metric::Dte => 200e-9 + 1.75e-6 * contact.powf(2.2),
    }
}

/// The bytes on disk of an entry, fitted to the same builds. The more lopsided a pair, the more alike its entries.
fn entry_bytes(metric: Metric, pair: Slice) -> f64 {
    let evenness = f64::from(pair.opponent()) / f64::from(pair.mover());
    match metric {
        Metric::Dtc => (0.25 * evenness).min(0.19),
        Metric::Dte => 0.25,
    }
}
