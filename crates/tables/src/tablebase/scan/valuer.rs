//! The values that a scan needs beyond its own table: of captures, of turns and of a pass.
//!
//! The captures of a whole slice lead to far fewer positions, again and again, so those values are remembered.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

use crate::index::sets;
use crate::tablebase::pages::{AtomicU64, Pages};
use crate::tablebase::store::Store;
use crate::tablebase::{ProbeError, Prober};
use fanorona_rules::{Bits, Board, Grid, Kernel, Slice, Stones, Value, run_inlined};

/// A position with more stones is left to the probe's search. Its captures lead to too many positions to remember, and
/// exact values cost more than the bounds that alpha-beta needs.
const MAX_STONES: u32 = 10;
/// A word of the memo has two bits for each of this many positions in its low half, and a tag in its high half.
const PER_WORD: u64 = 16;

/// An error, boxed to keep the results of the hot functions in registers.
type Valued<T> = Result<T, Box<ProbeError>>;

/// The values of positions below a slice, quiet or not, shared by all threads.
///
/// Those positions are numbered by slice, by the mover's set as its least image, and by the opponent's set. A row's
/// captures leave few different sets of victims, who are the next to move, so they read a few short stretches of
/// numbers. The numbers wrap around the memory, and a word's tag says which round it holds.
pub struct ValueMemo {
    /// Their number is a power of two.
    words: Pages,
    /// The first position's number, by the mover's and the opponent's count. `None` for a slice that is left out.
    starts: [[Option<u64>; MAX_STONES as usize]; MAX_STONES as usize],
}

impl ValueMemo {
    /// A memo of at most `bytes`, or else of one word.
    pub fn new(board: Board, slice: Slice, bytes: usize) -> Self {
        let most_words = 1u64 << (bytes / size_of::<u64>()).clamp(1, 1 << 26).ilog2();
        let (mut starts, mut end) = ([[None; _]; _], 0u64);
        for below in slice.reachable(board).filter(|below| below.stones() < slice.stones().min(MAX_STONES)) {
            let [movers, opponents] = [below.mover(), below.opponent()].map(|size| sets::count(board.size(), size));
            let next = end.saturating_add(movers.saturating_mul(opponents));
            if next / PER_WORD / most_words > u32::MAX.into() {
                break;
            }
            (starts[below.mover() as usize][below.opponent() as usize], end) = (Some(end), next);
        }
        let bytes = (end / PER_WORD + 1).next_power_of_two().min(most_words) as usize * size_of::<u64>();
        Self { words: Pages::mapped(bytes, 0).unwrap_or_else(|_| Pages::on_heap(bytes)), starts }
    }

    /// A position's word, the tag that this has while it holds the position, and the shift of the position's two bits.
    #[inline(always)]
    fn place<K: Kernel>(&self, grid: &Grid<K>, stones: Stones<K::Set>) -> Option<(&AtomicU64, u64, u64)> {
        let start = (*self.starts.get(stones.mover.count() as usize)?.get(stones.opponent.count() as usize)?)?;
        let (mover, symmetry) = grid.symmetries().least(stones.mover);
        let opponent = grid.symmetries().image(symmetry, stones.opponent);
        let number =
            start + sets::number(mover) * sets::count(grid.board().size(), opponent.count()) + sets::number(opponent);
        let (word, length) = (number / PER_WORD, self.words.len());
        Some((&self.words[word as usize & (length - 1)], word >> length.ilog2(), number % PER_WORD * 2))
    }
}

/// One thread's way to value positions during a scan.
pub struct ScanValuer<'a, K: Kernel> {
    grid: Grid<K>,
    memo: &'a ValueMemo,
    prober: Prober<'a, K>,
}

impl<'a, K: Kernel> ScanValuer<'a, K> {
    pub fn new(store: &'a Store, memo: &'a ValueMemo, grid: Grid<K>) -> Self {
        Self { grid, memo, prober: Prober::new(store, grid) }
    }

    /// Whether the mover, whose value is given, would have a better one if he could pass.
    #[inline(always)]
    pub fn is_zugzwang(&mut self, stones: Stones<K::Set>, value: Value) -> Valued<bool> {
        Ok(value != Value::Win && -self.search(stones.passed())? > value)
    }

    /// Whether the mover, whose value is given, has a turn that spoils it, and all that keep it lead to one position.
    #[inline(never)]
    pub fn has_only_turn(&mut self, stones: Stones<K::Set>, value: Value) -> Valued<bool> {
        if value == Value::Loss {
            return Ok(false);
        }
        let (grid, mut keeping, mut can_spoil) = (self.grid, None, false);
        let judge = |after| match self.value(after) {
            Ok(reply) if -reply == value && *keeping.get_or_insert(after) != after => ControlFlow::Break(Ok(false)),
            Ok(reply) => {
                can_spoil |= -reply < value;
                ControlFlow::Continue(())
            }
            Err(error) => ControlFlow::Break(Err(error)),
        };
        run_inlined!(grid.kernel, || grid.successors(stones, judge)).break_value().unwrap_or(Ok(can_spoil))
    }

    /// The dte of a position whose value is known.
    pub fn dte(&mut self, stones: Stones<K::Set>, value: Value) -> Result<Option<u16>, ProbeError> {
        self.prober.search.forget();
        Ok(self.prober.dte(stones, value)?)
    }

    /// The value of a position in which some of the mover's stones can capture.
    #[inline(always)]
    pub fn best_capture(&mut self, stones: Stones<K::Set>, capturers: K::Set) -> Valued<Value> {
        if stones.both().count() > MAX_STONES {
            return Ok(self.prober.value(stones)?);
        }
        let (grid, mut best) = (self.grid, Value::Loss);
        let cut_short = grid.captures(
            stones,
            capturers,
            #[inline(always)]
            |after| match self.value(after) {
                Ok(Value::Loss) => ControlFlow::Break(Ok(Value::Win)),
                Ok(reply) => {
                    best = best.max(-reply);
                    ControlFlow::Continue(())
                }
                Err(error) => ControlFlow::Break(Err(error)),
            },
        );
        cut_short.break_value().unwrap_or(Ok(best))
    }

    /// A position's value, from the memo if it is there.
    #[inline(always)]
    fn value(&mut self, stones: Stones<K::Set>) -> Valued<Value> {
        if !stones.mover.any() {
            return Ok(Value::Loss);
        }
        let Some((word, tag, shift)) = self.memo.place(&self.grid, stones) else { return self.search(stones) };
        let held = || Some(word.load(Relaxed)).filter(|word| word >> 32 == tag).unwrap_or(tag << 32);
        if let Some(known) =
            [None, Some(Value::Loss), Some(Value::Draw), Some(Value::Win)][(held() >> shift & 3) as usize]
        {
            return Ok(known);
        }
        let value = self.search(stones)?;
        // A word is written whole, with its tag. So a race can only erase a value, which is then searched again.
        word.store(held() | (value as u64 + 1) << shift, Relaxed);
        Ok(value)
    }

    #[inline(never)]
    fn search(&mut self, stones: Stones<K::Set>) -> Valued<Value> {
        run_inlined!(self.grid.kernel, || {
            let capturers = self.grid.capturers(stones);
            if capturers.any() { self.best_capture(stones, capturers) } else { Ok(self.prober.value(stones)?) }
        })
    }
}
