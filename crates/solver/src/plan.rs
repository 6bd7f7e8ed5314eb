//! What a build holds in memory at each step.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::estimate::step_seconds;
use super::pair::Pair;
use super::sizes::Sizes;
use super::solved::position_bits;
use super::sweep::SweepCost;
use fanorona_rules::Slice;
use fanorona_tables::index::CHECKPOINT_SETS;
use fanorona_tables::table::Metric;

/// The program itself, and each thread's stack, lists, share of a round's portion and compressor.
const BASE_BYTES: f64 = 32e6;
const THREAD_BYTES: f64 = 18e6;
/// Covers the error of sampled sizes, and pages that are only partly used.
const MARGIN: f64 = 1.06;
/// Without a limit on memory, memos get this many bytes, or as many as the rest of the build if that is more.
const MEMO_BYTES: f64 = 2.7e9;

/// Without a limit on memory, sweeps and levels may take this share of the machine's.
const MACHINE_SHARE: f64 = 0.85;

/// Levels must save this many seconds. They make builds that share a folder wait for one another more.
const LEAST_SAVING: f64 = 1.0;

/// A slice whose mover has one stone gets a memo only if the opponent has fewer sets than this.
const MAX_LONE_SETS: f64 = 2.5e6;

/// Something that stays in memory from the first step that needs it to the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Allocation {
    /// The rows of an opponent's count.
    Rows(u32),
    /// The values of a solved slice, or its scores.
    Values(Slice),
    /// The memo of a solved slice, which only saves time.
    Memo(Slice),
}

/// The pairs to solve in one metric, in order, and the allocations that are held for each. A *step* is a pair's place
/// in that order.
#[derive(Clone)]
pub struct MemoryPlan {
    pub metric: Metric,
    pub pairs: Vec<Pair>,
    /// The steps whose first pass is a sweep. The others search.
    pub sweeps: BTreeMap<usize, SweepCost>,
    /// The most stones of a level, or 0 if the searches have no levels.
    pub top_level: u32,
    threads: usize,
    lives: BTreeMap<Allocation, RangeInclusive<usize>>,
    /// The bytes in use at each step, and beside them the bytes of the levels.
    usage: Vec<f64>,
    level_bytes: f64,
}

impl MemoryPlan {
    /// The plan that takes the least memory: it searches, with no levels and no memos.
    pub fn new(sizes: &Sizes, metric: Metric, pairs: Vec<Pair>, threads: usize) -> Self {
        let (sweeps, lives, usage, level_bytes) = Default::default();
        let mut plan = Self { metric, pairs, sweeps, top_level: 0, threads, lives, usage, level_bytes };
        plan.lay_out(sizes);
        plan
    }

    /// Finds the steps during which each allocation but the memos is held, and the bytes in use at each step.
    fn lay_out(&mut self, sizes: &Sizes) {
        self.lives.clear();
        // Any step may have to read any slice of a level.
        let level_rows = self.most_against(1).min(self.top_level);
        for (step, pair) in self.pairs.iter().enumerate() {
            let searched = self.searched_slices(step);
            for piece in
                (1..=pair.name().mover().max(level_rows)).map(Allocation::Rows).chain(searched.map(Allocation::Values))
            {
                self.lives.entry(piece).and_modify(|life| *life = *life.start()..=step).or_insert(step..=step);
            }
        }
        self.level_bytes =
            sizes.levels.iter().take(self.top_level as usize + 1).map(|level| level.bytes(self.metric)).sum();
        let own = |(step, pair): (usize, &Pair)| match self.sweeps.get(&step) {
            Some(sweep) => sweep.bytes,
            None => pair.slices().map(|slice| working_bytes(sizes, self.metric, slice)).sum(),
        };
        let fixed = BASE_BYTES + THREAD_BYTES * self.threads as f64;
        self.usage = self.pairs.iter().enumerate().map(|step| fixed + own(step)).collect();
        let entry_bytes = if self.metric == Metric::Dtc { 0.25 } else { 1.0 };
        for (piece, life) in &self.lives {
            let bytes = match *piece {
                Allocation::Rows(size) => 4.0 * sizes.sets(size) + sizes.record_bytes * sizes.rows(size),
                Allocation::Values(slice) | Allocation::Memo(slice) => {
                    sizes.entries(slice) * entry_bytes + 8.0 * sizes.rows(slice.opponent())
                }
            };
            self.usage[life.clone()].iter_mut().for_each(|used| *used += bytes);
        }
    }

    /// The most bytes in use at once.
    pub fn peak(&self) -> u64 {
        (self.usage.iter().copied().fold(0.0, f64::max) * MARGIN + self.level_bytes) as u64
    }

    /// Spends the memory up to `limit` on speed.
    pub fn speed_up(&mut self, sizes: &Sizes, limit: u64, limit_is_given: bool) {
        let share = limit as f64 * if limit_is_given { 1.0 } else { MACHINE_SHARE };
        if self.metric == Metric::Dtc {
            self.add_sweeps(sizes, share);
        }
        self.add_levels(sizes, share);
        // Levels are a better use of memory than memos, where a board can have them.
        if self.top_level == 0 {
            self.add_memos(sizes, limit, limit_is_given);
        }
    }

    /// Takes the number of levels with which the build is quickest, of those that fit in `limit`.
    fn add_levels(&mut self, sizes: &Sizes, limit: f64) {
        let most = self.pairs.last().filter(|_| !sizes.levels.is_empty()).map_or(0, |pair| pair.name().stones());
        let timed = |plan: Self| ((0..plan.pairs.len()).map(|step| step_seconds(sizes, &plan, step)).sum(), plan);
        let mut plans: Vec<(f64, Self)> = (0..=most).map(|top| timed(self.with_levels(top))).collect();
        let to_beat = plans[0].0 - LEAST_SAVING;
        plans.sort_by(|one, other| one.0.total_cmp(&other.0));
        for (_, mut plan) in plans.into_iter().take_while(|&(seconds, _)| seconds < to_beat) {
            plan.lay_out(sizes);
            if plan.peak() as f64 <= limit {
                *self = plan;
                return;
            }
        }
    }

    /// The same plan with levels of up to `top` stones, not yet laid out. The pairs within the levels need no sweep.
    fn with_levels(&self, top: u32) -> Self {
        let mut plan = Self { top_level: top, ..self.clone() };
        plan.sweeps.retain(|&step, _| self.pairs[step].name().stones() > top);
        plan
    }

    /// Sweeps the pairs that are worth it, and fit in `limit` beside what the searches of other steps hold.
    fn add_sweeps(&mut self, sizes: &Sizes, limit: f64) {
        let cells = |slice: Slice| working_bytes(sizes, Metric::Dtc, slice);
        let cost = |(step, &pair): (usize, &Pair)| Some((step, SweepCost::of(sizes, pair, self.threads, cells)?));
        self.sweeps = self.pairs.iter().enumerate().filter_map(cost).collect();
        loop {
            self.lay_out(sizes);
            let before = self.sweeps.len();
            self.sweeps.retain(|&step, _| self.usage[step] * MARGIN <= limit);
            if self.sweeps.len() == before {
                return;
            }
        }
    }

    /// Adds the memos that fit in `limit`, those of the smallest slices first. Unless the user gave the limit, they are
    /// kept in proportion to the rest of the build.
    fn add_memos(&mut self, sizes: &Sizes, limit: u64, limit_is_given: bool) {
        let mut spare = if limit_is_given { f64::INFINITY } else { MEMO_BYTES.max(self.peak() as f64) };
        let mut wanted: Vec<(Slice, RangeInclusive<usize>)> = Vec::new();
        for (piece, life) in &self.lives {
            // A lone stone's search is quicker than a look-up among very many rows.
            if let Allocation::Values(slice) = *piece
                && (slice.mover() > 1 || sizes.sets(slice.opponent()) < MAX_LONE_SETS)
            {
                wanted.push((slice, life.clone()));
            }
        }
        wanted.sort_by_key(|(slice, _)| Pair::of(*slice));
        for (slice, life) in wanted {
            let bytes = sizes.positions(slice) * position_bits(self.metric) as f64 / 8.0;
            let usage = &mut self.usage[life.clone()];
            if bytes <= spare && usage.iter().all(|used| (used + bytes) * MARGIN <= limit as f64) {
                usage.iter_mut().for_each(|used| *used += bytes);
                spare -= bytes;
                self.lives.insert(Allocation::Memo(slice), life);
            }
        }
    }

    /// The solved slices that a step's search ends in, apart from those in the levels.
    pub fn searched_slices(&self, step: usize) -> impl Iterator<Item = Slice> + use<> {
        let (searches, top) = (!self.sweeps.contains_key(&step), self.top_level);
        self.pairs[step].below().flat_map(Pair::slices).filter(move |slice| searches && slice.stones() > top)
    }

    /// The most stones of a level that a step reads, or 0 if it reads none.
    pub fn level_of(&self, step: usize) -> u32 {
        if self.sweeps.contains_key(&step) { 0 } else { self.top_level.min(self.pairs[step].name().stones()) }
    }

    /// The slices whose quiet positions a level must hold: those that captures can lead to from any planned pair.
    pub fn level_slices(&self, stones: u32) -> BTreeSet<Slice> {
        let below = self.pairs.iter().flat_map(|pair| pair.below());
        below.flat_map(Pair::slices).filter(|slice| slice.stones() == stones).collect()
    }

    /// Whether a pair has to wait for another. A level is filled only once, so it waits for all its slices.
    pub fn waits(&self, pair: Pair, other: Pair) -> bool {
        let (name, other) = (pair.name(), other.name());
        name != other && name.reaches(other) || other.stones() < name.stones() && other.stones() <= self.top_level
    }

    /// Whether an allocation may be in memory during a step.
    pub fn holds(&self, step: usize, piece: Allocation) -> bool {
        self.lives.get(&piece).is_some_and(|life| life.contains(&step))
    }

    /// The most stones that a mover has in any planned slice with at least `opponent` stones against him.
    pub fn most_against(&self, opponent: u32) -> u32 {
        let slices = self.pairs.iter().flat_map(|pair| pair.slices());
        slices.filter(|slice| slice.opponent() >= opponent).map(Slice::mover).max().unwrap_or(1)
    }
}

/// The bytes of a slice while it is being solved: its entries, each row's first entry, and its checkpoints.
fn working_bytes(sizes: &Sizes, metric: Metric, slice: Slice) -> f64 {
    let entry_bytes = if metric == Metric::Dtc { 1.02 } else { 2.25 };
    let index = sizes.rows(slice.opponent()) + sizes.sets(slice.opponent()) / CHECKPOINT_SETS as f64;
    sizes.entries(slice) * entry_bytes + 8.0 * index
}
