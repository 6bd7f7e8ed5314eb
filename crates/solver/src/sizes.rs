//! How large the slices of a board are, estimated in milliseconds from a sample of opponent's sets.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::levels::LevelSize;
use fanorona_bulk::RowRecord;
use fanorona_rules::{Board, Grid, Instructions, Kernel, Rules, Slice, Task, run_inlined};
use fanorona_tables::index::{Row, sets};

/// Sets are counted one by one up to this many, and sampled beyond.
const SAMPLE: u64 = 1 << 13;

/// Estimated counts, within a few hundredths. They are floats since the largest boards overflow any integer.
pub struct Sizes {
    /// The points of the board.
    pub points: u32,
    /// Its symmetries.
    pub symmetries: f64,
    /// The bytes of a set, and of a resident row.
    pub word_bytes: f64,
    pub record_bytes: f64,
    /// As [`Kernel::HAS_PEXT`].
    pub has_pext: bool,
    /// The levels by their stones, from 0, if the board can have any. These sizes are exact.
    pub levels: Vec<LevelSize>,
    /// By the opponent's count less one: the number of rows, and then the entries for each mover's count from 1.
    counts: Vec<Vec<f64>>,
}

impl Sizes {
    /// The sizes of the slices in which neither side has more than `most` stones. They are kept, since a batch of probes
    /// may estimate a build for each of many missing tables.
    pub fn sample<K: Kernel>(grid: Grid<K>, most: u32) -> Arc<Self> {
        type Samples = BTreeMap<(Board, Rules, u32, bool), Arc<Sizes>>;
        static KEPT: Mutex<Samples> = Mutex::new(BTreeMap::new());
        let (kept, key) =
            (|| KEPT.lock().unwrap_or_else(PoisonError::into_inner), (grid.board(), grid.rules, most, K::HAS_PEXT));
        let known = kept().get(&key).cloned();
        let sizes = known.unwrap_or_else(|| Self::sample_afresh(grid, most).into());
        kept().insert(key, Arc::clone(&sizes));
        sizes
    }

    fn sample_afresh<K: Kernel>(grid: Grid<K>, most: u32) -> Self {
        let (points, symmetries) = (grid.board().size(), grid.symmetries());
        let of_size = |size: u32| -> Vec<f64> {
            run_inlined!(grid.kernel, || {
                let (all, mut row) = (sets::count(points, size), Row::new(grid, most));
                let (taken, mut counts) = (all.min(SAMPLE), vec![0.0; most as usize + 1]);
                for draw in 0..taken {
                    // Multiples of the golden ratio cover the numbers evenly, and follow no pattern of the sets.
                    let spread = (u128::from(draw.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * u128::from(all)) >> 64;
                    let opponent: K::Set = sets::nth(points, size, if taken == all { draw } else { spread as u64 });
                    let share = f64::from(symmetries.fixing(opponent).count_ones()) / f64::from(symmetries.count());
                    row.set(opponent);
                    for (mover, count) in (0..).zip(&mut counts) {
                        *count += row.len(mover) as f64 * share * all as f64 / taken as f64;
                    }
                }
                counts
            })
        };
        Self {
            points,
            symmetries: symmetries.count().into(),
            word_bytes: size_of::<K::Set>() as f64,
            record_bytes: size_of::<RowRecord<K::Set>>() as f64,
            has_pext: K::HAS_PEXT,
            levels: if most > 1 { LevelSize::all(grid) } else { Vec::new() },
            counts: (1..=most).into_par_iter().map(of_size).collect(),
        }
    }

    /// The opponent's sets of a size.
    pub fn sets(&self, size: u32) -> f64 {
        sets::count(self.points, size) as f64
    }

    /// The rows among the opponent's sets of a size.
    pub fn rows(&self, size: u32) -> f64 {
        self.counts[size as usize - 1][0]
    }

    /// A slice's entries.
    pub fn entries(&self, slice: Slice) -> f64 {
        self.counts[slice.opponent() as usize - 1][slice.mover() as usize]
    }

    /// The positions in a slice's rows, quiet or not.
    pub fn positions(&self, slice: Slice) -> f64 {
        self.rows(slice.opponent()) * sets::count(self.points - slice.opponent(), slice.mover()) as f64
    }
}

/// The most stones up to which a board's slices have about `entries` entries or fewer in all.
pub fn stones_within(board: Board, rules: Rules, entries: u64) -> u32 {
    struct Within(f64);

    impl Task for Within {
        type Output = u32;

        fn run<K: Kernel>(self, grid: Grid<K>) -> u32 {
            let most = grid.board().stones_per_side();
            let (sizes, mut total) = (Sizes::sample(grid, most), 0.0);
            let too_many = Slice::up_to(grid.board(), u32::MAX).into_iter().find(|&slice| {
                total += sizes.entries(slice);
                total > self.0
            });
            too_many.map_or(2 * most, |slice| slice.stones() - 1)
        }
    }

    Instructions::default().dispatch(board, rules, Within(entries as f64))
}
