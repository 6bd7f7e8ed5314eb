//! The state of one search, kept so that it can be left and taken up again.

use std::ops::Range;

use super::claims::Goal;
use super::memo::Slot;
use crate::referee::Referee;
use fanorona_rules::{Bits, Stones};

/// What each stone left to the other side adds to a rank. Each of them that can capture adds 1 more.
pub const STONE: u32 = 2;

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
    pub goal: Goal,
    /// Where its candidates begin.
    pub first: usize,
    /// Where its answer will be kept.
    pub slot: Option<Slot>,
    /// Whether the memo has been asked about any of its candidates.
    pub asked: bool,
}

/// What a lane waits for.
#[derive(Default)]
pub enum Wait {
    #[default]
    Nothing,
    /// The slots of these of the round's candidates.
    Memo(Range<usize>),
    /// The value of this one of the round's leaves.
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
        Self { stones, capturers: S::NONE, rank: STONE * stones.mover.count() + 2, slot: None }
    }

    /// The candidate, ready to be tried. Quiet positions come first, since they take no search.
    #[inline(always)]
    pub fn examined(self, referee: &Referee<S>, slot: Option<Slot>) -> Self {
        let capturers = referee.capturers(self.stones);
        let rank = if capturers.any() { STONE * self.stones.mover.count() + capturers.count() } else { 0 };
        Self { capturers, rank, slot, ..self }
    }
}

/// The place of the lowest rank.
#[inline(always)]
pub fn best_of<S>(candidates: &[Candidate<S>]) -> usize {
    let mut best = u64::MAX;
    for (place, candidate) in (0..).zip(candidates) {
        best = best.min(u64::from(candidate.rank) << 32 | place);
    }
    best as u32 as usize
}
