//! What is remembered of all positions of a solved slice, quiet or not.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::BuildError;
use super::slab::{SharedSlab, Slab};
use fanorona_bulk::Rows;
use fanorona_rules::{Grid, Kernel, Slice, Stones, Value};
use fanorona_tables::index::sets;
use fanorona_tables::table::Metric;

/// A place for every position of a slice, filled as the searches meet them: two bits for a value, or two bytes
/// for bounds on a score.
pub struct Memo<K: Kernel> {
    rows: Arc<Rows<K>>,
    row_length: usize,
    bits: SharedSlab,
}

/// One position's place in a [`Memo`].
#[derive(Clone, Copy)]
pub struct MemoSlot<'a> {
    pub byte: &'a AtomicU8,
    shift: usize,
}

/// The bits that a memo has for each position.
pub fn position_bits(metric: Metric) -> u64 {
    match metric {
        Metric::Dtc => 2,
        Metric::Dte => 16,
    }
}

impl<K: Kernel> Memo<K> {
    pub fn new(rows: Arc<Rows<K>>, slice: Slice, metric: Metric) -> Result<Self, BuildError> {
        let row_length = sets::count(rows.grid().board().size() - slice.opponent(), slice.mover());
        let positions = (rows.records().len() as u64).saturating_mul(row_length);
        let bits = Slab::new(positions.saturating_mul(position_bits(metric)).div_ceil(8))?.share();
        Ok(Self { rows, row_length: row_length as usize, bits })
    }

    #[inline(always)]
    pub fn note(&self, grid: &Grid<K>, stones: Stones<K::Set>) -> MemoSlot<'_> {
        let place = self.place(grid, stones);
        MemoSlot { byte: &self.bits[place / 4], shift: place % 4 * 2 }
    }

    /// A position's two bytes, in a memo for distances to the end.
    #[inline(always)]
    pub fn bytes(&self, grid: &Grid<K>, stones: Stones<K::Set>) -> &[AtomicU8; 2] {
        &self.bits.as_chunks().0[self.place(grid, stones)]
    }

    #[inline(always)]
    fn place(&self, grid: &Grid<K>, stones: Stones<K::Set>) -> usize {
        let (row, symmetry) = self.rows.find(stones.opponent);
        let free = grid.symmetries().image(symmetry, stones.opponent) ^ grid.all();
        let mover = grid.kernel.extract(grid.symmetries().image(symmetry, stones.mover), free);
        row * self.row_length + self.rows.number(mover)
    }
}

impl MemoSlot<'_> {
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
