//! What a build holds in memory at each step.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::memo::position_bits;
use super::pair::Pair;
use super::sizes::Sizes;
use fanorona_rules::Slice;
use fanorona_tables::index::CHECKPOINT_SETS;
use fanorona_tables::table::Metric;

/// The program itself, and each thread's stack, lists and compressor.
const BASE_BYTES: f64 = 32e6;
const THREAD_BYTES: f64 = 8e6;
/// Covers the error of sampled sizes, and pages that are only partly used.
const MARGIN: f64 = 1.08;
/// Without a limit on memory, memos get this many bytes, or as many as the rest of the build if that is more.
const MEMO_BYTES: f64 = 2.7e9;

/// The most opponent's sets for which a lone mover has a memo.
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

/// The pairs to solve in one metric, in order, and the pieces that each holds.
pub struct Plan {
    pub metric: Metric,
    pub pairs: Vec<Pair>,
    lives: BTreeMap<Allocation, RangeInclusive<usize>>,
    /// The bytes in use at each step.
    usage: Vec<f64>,
}

impl Plan {
    /// The plan that takes the least memory: it has no memos.
    pub fn new(sizes: &Sizes, metric: Metric, pairs: Vec<Pair>, threads: usize) -> Self {
        // The bytes of an entry while it is being solved, and afterwards.
        let (open, solved) = match metric {
            Metric::Dtc => (1.01, 0.25),
            Metric::Dte => (2.25, 1.0),
        };
        let mut lives = BTreeMap::<Allocation, RangeInclusive<usize>>::new();
        for (step, pair) in pairs.iter().enumerate() {
            let values = pair.below().flat_map(Pair::slices).map(Allocation::Values);
            for piece in (1..=pair.name().mover()).map(Allocation::Rows).chain(values) {
                lives.entry(piece).and_modify(|life| *life = *life.start()..=step).or_insert(step..=step);
            }
        }
        let offsets = |slice: Slice| -> f64 { 8.0 * sizes.rows(slice.opponent()) };
        let working = |slice: Slice| -> f64 {
            sizes.entries(slice) * open + offsets(slice) + 8.0 * sizes.sets(slice.opponent()) / CHECKPOINT_SETS as f64
        };
        let fixed = BASE_BYTES + THREAD_BYTES * threads as f64;
        let mut usage: Vec<f64> = pairs.iter().map(|pair| fixed + pair.slices().map(working).sum::<f64>()).collect();
        for (piece, life) in &lives {
            let bytes = match *piece {
                Allocation::Rows(size) => 4.0 * sizes.sets(size) + sizes.record_bytes * sizes.rows(size),
                Allocation::Values(slice) | Allocation::Memo(slice) => sizes.entries(slice) * solved + offsets(slice),
            };
            usage[life.clone()].iter_mut().for_each(|used| *used += bytes);
        }
        Self { metric, pairs, lives, usage }
    }

    /// The most bytes in use at once.
    pub fn peak(&self) -> u64 {
        (self.usage.iter().copied().fold(0.0, f64::max) * MARGIN) as u64
    }

    /// Adds the memos that fit in `limit`, smallest positions first. Unless the limit was the user's,
    /// they stay in proportion to the build.
    pub fn add_memos(&mut self, sizes: &Sizes, limit: u64, limit_is_given: bool) {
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

    /// Whether a piece may be in memory during a step.
    pub fn holds(&self, step: usize, piece: Allocation) -> bool {
        self.lives.get(&piece).is_some_and(|life| life.contains(&step))
    }

    /// The largest mover that meets an opponent's count.
    pub fn most_against(&self, opponent: u32) -> u32 {
        let slices = self.pairs.iter().flat_map(|pair| pair.slices());
        slices.filter(|slice| slice.opponent() >= opponent).map(Slice::mover).max().unwrap_or(1)
    }
}
