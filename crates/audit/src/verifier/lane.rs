//! The state of one search, kept so that it can be left and taken up again.

use std::ops::Range;

use super::memo::Slot;
use crate::referee::Referee;
use crate::{Bits, Claim, Stones};

/// What each stone left to the other side adds to a rank. Each of them that can capture adds 1 more.
pub const RANK_PER_STONE: u32 = 2;

/// The search for one question's answer.
#[derive(Default)]
pub struct Lane<S> {
    pub question: usize,
    pub path: Vec<Frame>,
    /// The candidates of every position on the path.
    pub candidates: Vec<Candidate<S>>,
    pub wait: Wait,
}

/// A position on a lane's path.
#[derive(Clone, Copy)]
pub struct Frame {
    /// What its mover tries to reach: `win` or `not-loss`.
    pub goal: Claim,
    /// Where its candidates begin.
    pub first: usize,
    /// Where its answer will be kept.
    pub slot: Option<Slot>,
    /// Whether the memo has been asked about any of its candidates.
    pub asked_memo: bool,
}

/// What a lane waits for.
#[derive(Default)]
pub enum Wait {
    #[default]
    Nothing,
    /// The memo's slots for this range of the round's candidates.
    Memo(Range<usize>),
    /// The entry at this place among the round's quiet positions, and where the memo will keep its value.
    Leaf(usize, Option<Slot>),
}

/// The position after a turn that has yet to be tried.
#[derive(Clone, Copy)]
pub struct Candidate<S> {
    pub stones: Stones<S>,
    /// Known once it is [`examined`](Self::examined).
    pub capturers: S,
    /// The lowest is tried first. This affects only speed.
    pub rank: u32,
    /// `None` until the memo has been asked.
    pub slot: Option<Slot>,
}

impl<S: Bits> Candidate<S> {
    /// Most candidates are never tried, so at first they are ranked as if they left two capturers.
    #[inline(always)]
    pub fn new(stones: Stones<S>) -> Self {
        Self { stones, capturers: S::NONE, rank: RANK_PER_STONE * stones.mover.count() + 2, slot: None }
    }

    /// The candidate, ready to be tried. Quiet positions come first, since they take no search.
    #[inline(always)]
    pub fn examined(self, referee: &Referee<S>, slot: Option<Slot>) -> Self {
        let capturers = referee.capturers(self.stones);
        let rank = if capturers.any() { RANK_PER_STONE * self.stones.mover.count() + capturers.count() } else { 0 };
        Self { capturers, rank, slot, ..self }
    }
}

/// The place of the lowest rank.
#[inline(always)]
pub fn best_of<S>(candidates: &[Candidate<S>]) -> usize {
    let ranked = (0..).zip(candidates).map(|(place, candidate)| u64::from(candidate.rank) << 32 | place);
    ranked.fold(u64::MAX, u64::min) as u32 as usize
}
