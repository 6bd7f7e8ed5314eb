//! What the search has found, shared between threads. It may forget, but never mistakes one position for another.

use std::array;
use std::hint::{black_box, select_unpredictable};
use std::slice;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use memmap2::MmapMut;

use super::claims::Goal;
use super::{VerifyError, zeroed};
use crate::referee::Mirrors;
use fanorona_rules::{Bits, Board, Kernel, Stones, Value};

/// A cell holds this many bits of a position's key, above four bits of facts.
const CHECK_BITS: u32 = 28;
const FACTS: u32 = 0xf;
/// A set is mirrored in four pieces of this many points, so that the tables stay in the nearest cache.
const PIECE: u32 = 7;

/// A table of cells, each with the facts known of one symmetry class.
///
/// A class's key is its least image, scrambled one to one. The key's high part chooses the cell, and the cell
/// holds the low part. There are so many cells that the two parts together are the whole key.
pub struct Memo {
    memory: MmapMut,
    points: u32,
    images: Box<[[[u32; 8]; 1 << PIECE]; 4]>,
}

/// A position's cell, and the word that belongs there: its check, and the facts known of it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Slot {
    cell: u32,
    word: u32,
}

impl Slot {
    /// Whether the position's mover reaches a goal, if that is known.
    #[inline(always)]
    pub fn recall(self, goal: Goal) -> Option<bool> {
        (self.word & (fact(goal, true) | fact(goal, false)) != 0).then_some(self.word & fact(goal, true) != 0)
    }

    /// The slot with the answer to one question more, and what follows from it.
    #[inline(always)]
    pub fn with(self, goal: Goal, reached: bool) -> Self {
        let follows = if reached { fact(Goal::NotLose, true) } else { fact(Goal::Win, false) };
        Self { word: self.word | fact(goal, reached) | follows, ..self }
    }

    /// The slot with the answers to both.
    #[inline(always)]
    pub fn with_value(self, value: Value) -> Self {
        [Goal::NotLose, Goal::Win].into_iter().fold(self, |slot, goal| slot.with(goal, goal.is_met_by(value)))
    }
}

impl Memo {
    /// A memo of about `wanted` bytes and at most `limit`. There is none for a board of more than 28 points,
    /// whose keys are too long, or where the limit allows too few cells.
    pub fn new(board: Board, wanted: u64, limit: u64) -> Result<Option<Self>, VerifyError> {
        let points = board.size();
        if points > 4 * PIECE {
            return Ok(None);
        }
        let fewest = 1 << (2 * points).saturating_sub(CHECK_BITS);
        let cells = (wanted / 4).max(fewest).min(limit / 4).min(u32::MAX.into());
        if cells < fewest {
            return Ok(None);
        }
        let memory = zeroed(4 * cells)?;

        let mirrors = Mirrors::<u64>::new(board);
        let of_piece = |piece: usize, bits: usize| mirrors.of_set((bits as u64) << (piece as u32 * PIECE));
        let images = array::from_fn(|piece| array::from_fn(|bits| of_piece(piece, bits).map(|image| image as u32)));
        Ok(Some(Self { memory, points, images: Box::new(images) }))
    }

    /// Replaces `slots` with those of some positions.
    pub fn read<K: Kernel>(&self, kernel: K, positions: impl Iterator<Item = Stones<K::Set>>, slots: &mut Vec<Slot>) {
        slots.clear();
        kernel.run(
            #[inline(always)]
            || {
                for stones in positions {
                    slots.push(self.empty_slot(stones));
                }
            },
        );
        // Only in a loop this short do the waits for memory overlap. A prefetch would wait for its page's address.
        let cells = self.cells();
        for slot in slots {
            let word = cells[slot.cell as usize].load(Relaxed);
            slot.word = select_unpredictable(word & !FACTS == slot.word, word, slot.word);
        }
    }

    /// Stores slots. Each word is true by itself, so a race can only lose facts.
    pub fn write(&self, slots: &[Slot]) {
        let cells = self.cells();
        for slot in slots {
            cells[slot.cell as usize].store(slot.word, Relaxed);
        }
    }

    #[inline(always)]
    fn empty_slot<S: Bits>(&self, stones: Stones<S>) -> Slot {
        let (movers, opponents) = (self.images(stones.mover), self.images(stones.opponent));
        let mut least = u64::MAX;
        for (mover, opponent) in movers.into_iter().zip(opponents) {
            least = least.min(u64::from(mover) << self.points | u64::from(opponent));
        }
        // Multiplying by an odd number permutes the numbers of any width. The key is kept at the word's top.
        let spare = u64::BITS - 2 * self.points;
        let key = least.wrapping_mul(0x9e37_79b9_7f4a_7c15) << spare;
        let cell = ((u128::from(key) * self.cells().len() as u128) >> 64) as u32;
        Slot { cell, word: ((key >> spare) as u32) << (u32::BITS - CHECK_BITS) }
    }

    #[inline(always)]
    fn images<S: Bits>(&self, set: S) -> [u32; 8] {
        let piece = |piece: u32| &self.images[piece as usize][(set.wide() as usize >> (piece * PIECE)) % (1 << PIECE)];
        let [a, b, c, d] = [piece(0), piece(1), piece(2), piece(3)];
        // Made to store the array, the compiler builds it with vector instructions.
        black_box(array::from_fn(|image| a[image] | b[image] | c[image] | d[image]))
    }

    #[inline(always)]
    fn cells(&self) -> &[AtomicU32] {
        // SAFETY: the mapping is writable, aligned to a page and zeroed, lives as long as `self`, and is
        // reached only through these atomics.
        unsafe { slice::from_raw_parts(self.memory.as_ptr().cast(), self.memory.len() / 4) }
    }
}

#[inline(always)]
fn fact(goal: Goal, reached: bool) -> u32 {
    1 << (2 * goal as u32 + u32::from(reached))
}
