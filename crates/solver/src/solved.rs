//! The solved slices that a capture search ends in, resident in memory.

use super::memo::Memo;
use super::slab::Slab;
use fanorona_bulk::SliceIndex;
use fanorona_rules::{Bits, Kernel, Slice, Stones, Value};
use fanorona_tables::table::packed_value;

const SIDE: usize = Slice::MAX_COUNT as usize + 1;

/// What is held of a slice's quiet positions.
pub enum QuietEntries<K: Kernel> {
    /// They all have this value.
    Uniform(Value),
    /// The values, four to a byte, in the order of the index.
    Packed(SliceIndex<K>, Slab),
    /// For distances to the end: each entry's score, as a signed byte.
    Scores(SliceIndex<K>, Slab),
}

/// The solved slices, by their stone counts.
pub struct SolvedSlices<K: Kernel> {
    quiet: Box<[Option<QuietEntries<K>>]>,
    memos: Box<[Option<Box<Memo<K>>>]>,
}

impl<K: Kernel> SolvedSlices<K> {
    pub fn new() -> Self {
        let slots = || 0..SIDE * SIDE;
        Self { quiet: slots().map(|_| None).collect(), memos: slots().map(|_| None).collect() }
    }

    pub fn has(&self, slice: Slice) -> bool {
        self.quiet[slot(slice.mover(), slice.opponent())].is_some()
    }

    pub fn set(&mut self, slice: Slice, quiet: Option<QuietEntries<K>>, memo: Option<Memo<K>>) {
        let slot = slot(slice.mover(), slice.opponent());
        (self.quiet[slot], self.memos[slot]) = (quiet, memo.map(Box::new));
    }

    /// The memo of a position's slice, if it has one.
    #[inline(always)]
    pub fn memo(&self, stones: Stones<K::Set>) -> Option<&Memo<K>> {
        self.memos[slot(stones.mover.count(), stones.opponent.count())].as_deref()
    }

    /// The value of a quiet position in which both sides have stones.
    #[inline(always)]
    pub fn quiet_value(&self, stones: Stones<K::Set>) -> Value {
        match &self.quiet[slot(stones.mover.count(), stones.opponent.count())] {
            Some(QuietEntries::Uniform(value)) => *value,
            Some(QuietEntries::Packed(index, values)) => packed_value(values, index.locate(stones) as usize),
            _ => unreachable!("every slice that captures can reach is loaded first"),
        }
    }

    /// The score of such a position.
    #[inline(always)]
    pub fn quiet_score(&self, stones: Stones<K::Set>) -> i32 {
        match &self.quiet[slot(stones.mover.count(), stones.opponent.count())] {
            Some(QuietEntries::Scores(index, scores)) => scores[index.locate(stones) as usize].cast_signed().into(),
            _ => unreachable!("every slice that captures can reach is loaded first"),
        }
    }
}

#[inline(always)]
fn slot(mover: u32, opponent: u32) -> usize {
    mover as usize * SIDE + opponent as usize
}
