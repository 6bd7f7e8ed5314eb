//! Counts a slice's positions by the value of their best capture. A sweep does that many times as fast as a search of
//! each, but needs the smaller slices in memory.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::captures::{Captures, Sweep};
use super::cost::{SweepCost, needed_for};
use super::subsets::result;
use crate::BuildError;
use crate::observer::Observer;
use crate::pair::Pair;
use crate::sizes::Sizes;
use crate::slab::unpacked_values;
use fanorona_bulk::{Rows, SliceIndex};
use fanorona_rules::{Bits, Grid, Instructions, Kernel, Slice, Task, run_inlined};
use fanorona_tables::index::sets;
use fanorona_tables::table::{Table, TableId};

/// The mover's sets that one job sweeps.
const JOB_SETS: u64 = 256;
/// A count's vectors reach to sets of one more point than a build's. Their tables take about this much for each such set.
const VICTIM_SET_BYTES: f64 = 80.0;
const LOW_BITS: u64 = u64::MAX / 3;

/// A count of a slice's positions by the value of their best capture. A quiet position counts as lost.
pub struct CaptureCensus<'a> {
    /// The folder of the smaller slices' tables.
    pub folder: &'a Path,
    /// The slice.
    pub id: TableId,
    /// Whether to count symmetry classes instead of positions.
    pub by_class: bool,
    /// The most bytes to use.
    pub memory: u64,
    /// Is told of the positions that each job has covered.
    pub advance: &'a (dyn Fn(u64) + Sync),
}

impl CaptureCensus<'_> {
    /// The counts by `Value as usize`, or `None` where a sweep would not pay or not fit.
    pub fn take(self) -> Result<Option<[u64; 3]>, BuildError> {
        Instructions::default().dispatch(self.id.board, self.id.rules, self)
    }

    fn load<K: Kernel>(&self, grid: Grid<K>) -> Result<Sweep<K>, BuildError> {
        let TableId { board, rules, slice, .. } = self.id;
        // The vectors for the exits of this slice reach to sets of all the opponent's stones.
        let with_room = Slice::new(slice.opponent() + 1, slice.mover()).expect("only small slices are swept");
        let (mut sweep, mut rows) = (Sweep::new(grid, with_room), BTreeMap::new());
        let most = slice.mover().max(slice.opponent());
        let mut rows = |size| Arc::clone(rows.entry(size).or_insert_with(|| Arc::new(Rows::new(grid, size, most))));
        for smaller in needed_for(slice.reversed()) {
            let index = SliceIndex::with_rows(rows(smaller.opponent()), smaller);
            let quiet = unpacked_values(&Table::open(self.folder, TableId::new(board, rules, smaller))?, &index)?;
            sweep.add(index, &quiet, &rows(smaller.mover()), &Observer { listener: None, stop: None })?;
        }
        Ok(sweep)
    }

    /// The counts of the classes whose least mover's set is `mover`, from its results against every set of victims.
    #[inline(always)]
    fn count<K: Kernel>(&self, sweep: &Sweep<K>, mover: K::Set, vector: &[u64]) -> [u64; 3] {
        let (symmetries, victims) = (sweep.grid.symmetries(), self.id.slice.opponent());
        let (words, fixing, mut counts) = (sweep.subsets.of_size(victims), symmetries.fixing(mover), [0; 3]);
        if self.by_class && fixing != 1 {
            for (number, set) in sets::range::<K::Set>(self.id.board.size(), victims, 0..u64::MAX).enumerate() {
                if !(set & mover).any() && symmetries.class_size(set, fixing).is_some() {
                    // A loss has no bit, a draw one and a win both.
                    counts[result(&vector[words.clone()], number).count_ones() as usize] += 1;
                }
            }
            return counts;
        }
        for word in words {
            let free = mover.points().fold(LOW_BITS, |free, point| free & sweep.subsets.lacking(point)[word]);
            let (held, won) = (vector[word] & free, vector[word] >> 1 & free);
            for (count, places) in counts.iter_mut().zip([free ^ held, held ^ won, won]) {
                *count += u64::from(places.count_ones());
            }
        }
        let images = if self.by_class { 1 } else { symmetries.count() / fixing.count_ones() };
        counts.map(|count| count * u64::from(images))
    }
}

impl Task for CaptureCensus<'_> {
    type Output = Result<Option<[u64; 3]>, BuildError>;

    fn run<K: Kernel>(self, grid: Grid<K>) -> Self::Output {
        let (points, slice, pair) = (grid.board().size(), self.id.slice, Pair::of(self.id.slice));
        let sizes = Sizes::sample(grid, pair.name().mover());
        let cost = SweepCost::of(&sizes, pair, rayon::current_num_threads(), |_| 0.0);
        let bytes = cost.map(|cost| cost.bytes + sizes.sets(slice.opponent()) * VICTIM_SET_BYTES);
        // Against one stone, a vector is too short to repay the paths that fill it.
        if slice.opponent() == 1 || bytes.is_none_or(|bytes| bytes > self.memory as f64) {
            return Ok(None);
        }
        let (sweep, symmetries) = (self.load(grid)?, grid.symmetries());
        let sum = |one: [u64; 3], other: [u64; 3]| std::array::from_fn(|value| one[value] + other[value]);
        let jobs = (0..sets::count(points, slice.mover()).div_ceil(JOB_SETS)).into_par_iter();
        let start =
            || (Captures::new(&sweep, slice.mover(), slice.opponent()), vec![0; sweep.subsets.words(slice.opponent())]);
        let counts = jobs.map_init(start, |(captures, vector), job| {
            run_inlined!(grid.kernel, || {
                let (movers, mut counts) = (job * JOB_SETS..(job + 1) * JOB_SETS, [0; 3]);
                for mover in sets::range(points, slice.mover(), movers).filter(|&set| symmetries.is_least(set)) {
                    captures.set(mover);
                    captures.against_all(vector);
                    counts = sum(counts, self.count(&sweep, mover, vector));
                    let images = symmetries.count() / symmetries.fixing(mover).count_ones();
                    (self.advance)(u64::from(images) * sets::count(points - slice.mover(), slice.opponent()));
                }
                counts
            })
        });
        Ok(Some(counts.reduce(|| [0; 3], sum)))
    }
}
