//! The remembered values of all positions of a solved slice, quiet or not.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::BuildError;
use super::slab::{SharedSlab, Slab};
use crate::index::Rows;
use crate::index::sets;
use crate::rules::{Grid, Kernel, Slice, Stones, Value};

/// Two bits for every position of a slice, filled as the searches meet them.
pub struct Memo<K: Kernel> {
    rows: Arc<Rows<K>>,
    row_length: usize,
    bits: SharedSlab,
}

/// One position's place in a [`Memo`].
#[derive(Clone, Copy)]
pub struct Note<'a> {
    pub byte: &'a AtomicU8,
    shift: usize,
}

impl<K: Kernel> Memo<K> {
    pub fn new(rows: Arc<Rows<K>>, slice: Slice) -> Result<Self, BuildError> {
        let row_length = sets::count(rows.grid().board().size() - slice.opponent(), slice.mover());
        let bits = Slab::new((rows.records().len() as u64).saturating_mul(row_length).div_ceil(4))?.share();
        Ok(Self { rows, row_length: row_length as usize, bits })
    }

    #[inline(always)]
    pub fn note(&self, grid: &Grid<K>, stones: Stones<K::Set>) -> Note<'_> {
        let (row, symmetry) = self.rows.find(stones.opponent);
        let free = grid.symmetries().image(symmetry, stones.opponent) ^ grid.all();
        let mover = grid.kernel.extract(grid.symmetries().image(symmetry, stones.mover), free);
        let place = row * self.row_length + self.rows.number(mover);
        Note { byte: &self.bits[place / 4], shift: place % 4 * 2 }
    }
}

impl Note<'_> {
    #[inline(always)]
    pub fn read(self) -> Option<Value> {
        [None, Some(Value::Loss), Some(Value::Draw), Some(Value::Win)]
            [usize::from(self.byte.load(Relaxed) >> self.shift & 3)]
    }

    /// Not one atomic step: a race can only forget a neighbour's value, which is then found again.
    #[inline(always)]
    pub fn write(self, value: Value) {
        self.byte.store(self.byte.load(Relaxed) | (value as u8 + 1) << self.shift, Relaxed);
    }
}
