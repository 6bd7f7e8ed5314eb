//! The solved slices that a capture search ends in, resident in memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::BuildError;
use super::slab::{SharedSlab, Slab};
use crate::index::{Rows, SliceIndex, sets};
use crate::rules::{Bits, Kernel, Slice, Stones, Value};

const SIDE: usize = Slice::MOST as usize + 1;
const VALUES: [Value; 4] = [Value::Loss, Value::Draw, Value::Win, Value::Draw];

/// The values of a slice's quiet positions.
pub enum Quiet<K: Kernel> {
    /// They all have this one.
    Uniform(Value),
    /// Four to a byte, in the order of the index.
    Packed(SliceIndex<K>, Slab),
}

impl<K: Kernel> Quiet<K> {
    #[inline(always)]
    pub fn value(&self, stones: Stones<K::Set>) -> Value {
        match self {
            Self::Uniform(value) => *value,
            Self::Packed(index, values) => {
                let entry = index.locate(stones) as usize;
                VALUES[usize::from(values[entry / 4] >> (entry % 4 * 2) & 3)]
            }
        }
    }
}

/// Two bits for every position of a slice, quiet or not, filled as the searches meet them.
pub struct Memo<K: Kernel> {
    rows: Arc<Rows<K>>,
    row_length: u64,
    bits: SharedSlab,
}

/// One position's place in a [`Memo`].
#[derive(Clone, Copy)]
pub struct Note<'a> {
    pub byte: &'a AtomicU8,
    shift: u8,
}

impl<K: Kernel> Memo<K> {
    pub fn new(rows: Arc<Rows<K>>, slice: Slice) -> Result<Self, BuildError> {
        let row_length = sets::count(rows.grid().board().size() - slice.opponent(), slice.mover());
        let bits = Slab::new((rows.records().len() as u64).saturating_mul(row_length).div_ceil(4))?.share();
        Ok(Self { rows, row_length, bits })
    }

    #[inline(always)]
    pub fn note(&self, stones: Stones<K::Set>) -> Note<'_> {
        let grid = self.rows.grid();
        let (row, symmetry) = self.rows.find(stones.opponent);
        let free = grid.all() ^ self.rows.records()[row].opponent;
        let mover = grid.kernel.extract(grid.symmetries().image(symmetry, stones.mover), free);
        let place = row as u64 * self.row_length + sets::number(mover);
        Note { byte: &self.bits[(place / 4) as usize], shift: (place % 4 * 2) as u8 }
    }
}

impl Note<'_> {
    #[inline(always)]
    pub fn read(self) -> Option<Value> {
        let code = self.byte.load(Relaxed) >> self.shift & 3;
        (code != 0).then(|| VALUES[usize::from(code - 1) % 4])
    }

    /// Not one atomic step: a race can only forget a neighbour's value, which is then found again.
    #[inline(always)]
    pub fn write(self, value: Value) {
        self.byte.store(self.byte.load(Relaxed) | (value as u8 + 1) << self.shift, Relaxed);
    }
}

/// A solved slice.
pub struct Solved<K: Kernel> {
    pub quiet: Quiet<K>,
    pub memo: Option<Memo<K>>,
}

/// The solved slices, by their stone counts.
pub struct Known<K: Kernel>(Vec<Option<Box<Solved<K>>>>);

impl<K: Kernel> Known<K> {
    pub fn new() -> Self {
        Self((0..SIDE * SIDE).map(|_| None).collect())
    }

    pub fn slot(&mut self, slice: Slice) -> &mut Option<Box<Solved<K>>> {
        &mut self.0[slice.mover() as usize * SIDE + slice.opponent() as usize]
    }

    /// The slice of a position in which both sides have stones.
    #[inline(always)]
    pub fn of(&self, stones: Stones<K::Set>) -> &Solved<K> {
        let slot = &self.0[stones.mover.count() as usize * SIDE + stones.opponent.count() as usize];
        slot.as_deref().expect("every slice that captures can reach is loaded first")
    }
}
