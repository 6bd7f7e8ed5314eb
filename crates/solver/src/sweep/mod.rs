//! The first pass with no search: the captures of a row's stones are played against all sets of victims at once.
//! docs/solver.md gives the method.

mod captures;
mod cost;
mod exits;
mod full;
mod subsets;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use super::BuildError;
use super::observer::Observer;
use captures::{Stroke, strokes};
pub use cost::SweepCost;
pub use exits::SweptExits;
use fanorona_bulk::{Rows, SliceIndex};
use fanorona_rules::{Grid, Kernel, Slice};
use full::FullSlice;
use subsets::Subsets;

/// What the threads share in the first pass over one slice.
pub struct Sweep<K: Kernel> {
    grid: Grid<K>,
    subsets: Subsets<K>,
    strokes: Vec<Vec<Stroke>>,
    full: BTreeMap<Slice, FullSlice<K>>,
}

/// The slices that the opponent's captures lead to, after an exit from `slice`.
fn after_exits(slice: Slice) -> impl Iterator<Item = Slice> {
    (1..slice.mover()).filter_map(move |left| Slice::new(left, slice.opponent()))
}

/// The slices that a sweep of `slice` must be given, in order: those after its exits, and all that they are made from.
pub fn needed_for(slice: Slice) -> BTreeSet<Slice> {
    let (mut needed, mut waiting) = (BTreeSet::new(), Vec::from_iter(after_exits(slice)));
    while let Some(slice) = waiting.pop() {
        if needed.insert(slice) {
            waiting.extend(after_exits(slice.reversed()));
        }
    }
    needed
}

/// The most victims that any capture leaves in the sweep of a slice, and the most that are swept for a [`FullSlice`].
fn set_sizes(slice: Slice) -> (u32, u32) {
    let (left, swept) = (slice.mover() - 1, if slice.mover() > 1 { slice.opponent() } else { 0 });
    (left.max(swept.saturating_sub(1)), left.max(swept))
}

impl<K: Kernel> Sweep<K> {
    /// It has yet to be given the slices [`needed_for`] this one.
    pub fn new(grid: Grid<K>, slice: Slice) -> Self {
        let (most, largest) = set_sizes(slice);
        Self { grid, subsets: Subsets::new(grid, most, largest), strokes: strokes(&grid), full: BTreeMap::new() }
    }

    /// Takes a solved slice, with the packed values of its `quiet` positions and the rows of its mover's count.
    pub fn add(
        &mut self,
        index: SliceIndex<K>,
        quiet: &[u8],
        movers: &Rows<K>,
        observer: &Observer<'_>,
    ) -> Result<(), BuildError> {
        let (slice, full) = (index.slice(), FullSlice::new(self, index, quiet, movers, observer)?);
        self.full.insert(slice, full);
        Ok(())
    }

    /// Drops the slices that only served to make others.
    pub fn keep_for(&mut self, slice: Slice) {
        self.full.retain(|held, _| after_exits(slice).any(|after| after == *held));
    }

    fn full(&self, mover: u32, opponent: u32) -> &FullSlice<K> {
        Slice::new(mover, opponent).and_then(|slice| self.full.get(&slice)).expect("smaller slices are added first")
    }
}
