//! The verifier's search over forced captures, down to quiet positions.
//!
//! A player reaches a goal, `win` or `not-loss`, if after one of his turns the other side misses the [`rival`] goal.
//! [`LeafJudge`](crate::certificate::LeafJudge) searches that plainly, and spends most of its time waiting for memory. Here a
//! thread runs many searches at once, each in a [`Lane`] with its own stack. A lane is suspended whenever it needs the
//! memo or a table. When every lane has had its go, which is one *round*, all their reads are made together.

use std::mem::{swap, take};
use std::ops::ControlFlow;

use super::lane::{Candidate, Frame, Lane, RANK_PER_STONE, Wait, best_of};
use super::memo::{Memo, Slot};
use crate::referee::{MovingStone, Referee};
use crate::{Claim, ReadError, Sides, TableEntry, Tables, Word};

/// How many searches a thread runs at once.
const LANES: usize = 64;

/// Whether a player reaches a goal by a given turn.
pub struct StepQuestion<S> {
    /// The position after that turn.
    pub after: Sides<S>,
    /// `win` or `not-loss`.
    pub goal: Claim,
    /// The answer, once it is found.
    pub reached: bool,
}

/// One thread's search.
pub struct LaneSearch<'a, S> {
    pub(super) referee: &'a Referee<S>,
    pub(super) tables: &'a dyn Tables<S>,
    memo: Option<&'a Memo<'a>>,
    lanes: Vec<Lane<S>>,
    scratch: Vec<MovingStone<S>>,
    /// The quiet positions that the lanes have asked for in this round.
    leaves: Vec<Sides<S>>,
    /// The entries of those that they asked for in the last round.
    entries: Vec<TableEntry>,
    /// The candidates that the lanes want looked up in the memo in this round.
    asking: Vec<Candidate<S>>,
    /// Those of the last round, and the slots that were read for them.
    last_asking: Vec<Candidate<S>>,
    slots: Vec<Slot>,
    /// What has been learned in this round, to be written to the memo.
    notes: Vec<Slot>,
}

impl<'a, S: Word> LaneSearch<'a, S> {
    /// A memo must serve only one game and one set of tables.
    pub fn new(referee: &'a Referee<S>, tables: &'a dyn Tables<S>, memo: Option<&'a Memo<'a>>) -> Self {
        let (lanes, scratch, leaves, entries, asking, last_asking, slots, notes) = Default::default();
        Self { referee, tables, memo, lanes, scratch, leaves, entries, asking, last_asking, slots, notes }
    }

    /// Fills in the answer to every question.
    #[inline(always)]
    pub(crate) fn answer(&mut self, questions: &mut [StepQuestion<S>]) -> Result<(), ReadError> {
        let mut lanes = take(&mut self.lanes);
        lanes.resize_with(LANES, Lane::default);
        // The lanes below `busy` have work. A search starts from a frame whose only candidate is the question's turn.
        let (mut unasked, mut busy) = (0..questions.len(), lanes.len());
        while busy > 0 {
            for number in (0..busy).rev() {
                let lane = &mut lanes[number];
                if lane.path.is_empty() {
                    let Some(next) = unasked.next() else {
                        busy -= 1;
                        lanes.swap(number, busy);
                        continue;
                    };
                    lane.question = next;
                    lane.path.push(Frame { goal: questions[next].goal, first: 0, slot: None, asked_memo: false });
                    lane.candidates.push(Candidate::new(questions[next].after));
                    self.examine_without_memo(&mut lane.candidates);
                }
                if let Some(reached) = self.advance(lane) {
                    questions[lane.question].reached = reached;
                }
            }
            self.end_round()?;
        }
        self.lanes = lanes;
        Ok(())
    }

    /// Fetches all that the lanes wait for.
    #[inline(always)]
    fn end_round(&mut self) -> Result<(), ReadError> {
        if let Some(memo) = self.memo {
            memo.write(&self.notes);
            memo.read(self.asking.iter().map(|candidate| candidate.stones), &mut self.slots);
            swap(&mut self.asking, &mut self.last_asking);
        }
        self.entries.resize(self.leaves.len(), TableEntry::default());
        let read = self.tables.look_up(&self.leaves, &mut self.entries);
        self.notes.clear();
        self.asking.clear();
        self.leaves.clear();
        read
    }

    /// Continues a lane's search until it must wait again, or has its answer.
    #[inline(always)]
    fn advance(&mut self, lane: &mut Lane<S>) -> Option<bool> {
        // Whether the last position of the path is known to reach its goal.
        let mut reached = self.resume(lane);
        loop {
            let depth = lane.path.len() - 1;
            let Frame { goal, first, slot, asked_memo } = lane.path[depth];
            if reached || lane.candidates.len() == first {
                lane.path.pop();
                lane.candidates.truncate(first);
                self.notes.extend(slot.map(|slot| slot.with(goal, reached)));
                if depth == 0 {
                    return Some(reached);
                }
                reached = !reached;
                continue;
            }
            let best = first + best_of(&lane.candidates[first..]);
            let Candidate { stones, capturers, rank, slot } = lane.candidates[best];
            if self.memo.is_some() && slot.is_none() {
                lane.path[depth].asked_memo = true;
                // Ask first about the few best turns, one of which usually reaches the goal, and then about the rest.
                self.ask_memo(lane, first, if asked_memo { u32::MAX } else { rank + RANK_PER_STONE });
                return None;
            }
            lane.candidates.swap_remove(best);
            if !capturers.any() {
                lane.wait = Wait::Leaf(self.leaves.len(), slot);
                self.leaves.push(stones);
                return None;
            }
            lane.path.push(Frame { goal: rival(goal), first: lane.candidates.len(), slot, asked_memo: false });
            reached = self.expand(stones, capturers, &mut lane.candidates);
        }
    }

    /// Takes in what a lane has waited for. Returns whether that shows the last position of its path to reach its goal.
    #[inline(always)]
    fn resume(&mut self, lane: &mut Lane<S>) -> bool {
        let goal = lane.path[lane.path.len() - 1].goal;
        match take(&mut lane.wait) {
            Wait::Nothing => false,
            Wait::Leaf(place, slot) => {
                self.notes.extend(slot.map(|slot| slot.with_value(self.entries[place].value())));
                goal.reversed().is_met_by(self.entries[place].value())
            }
            Wait::Memo(places) => {
                for (&candidate, &slot) in self.last_asking[places.clone()].iter().zip(&self.slots[places]) {
                    match slot.recall(rival(goal)) {
                        Some(false) => return true,
                        Some(true) => {}
                        None => lane.candidates.push(candidate.examined(self.referee, Some(slot))),
                    }
                }
                false
            }
        }
    }

    /// Queues for the memo those candidates, from `first` on, that it has not been asked about and that rank no worse
    /// than `worst`.
    #[inline(always)]
    fn ask_memo(&mut self, lane: &mut Lane<S>, first: usize, worst: u32) {
        let start = self.asking.len();
        for index in (first..lane.candidates.len()).rev() {
            if lane.candidates[index].rank <= worst && lane.candidates[index].slot.is_none() {
                self.asking.push(lane.candidates.swap_remove(index));
            }
        }
        lane.wait = Wait::Memo(start..self.asking.len());
    }

    /// Adds the positions after the mover's captures as candidates. Stops and returns `true` at a turn that takes every
    /// stone.
    #[inline(always)]
    fn expand(&mut self, stones: Sides<S>, capturers: S, candidates: &mut Vec<Candidate<S>>) -> bool {
        let first = candidates.len();
        let takes_all = self.referee.captures(
            stones,
            capturers,
            &mut self.scratch,
            #[inline(always)]
            |after| {
                if !after.mover.any() {
                    return ControlFlow::Break(());
                }
                candidates.push(Candidate::new(after));
                ControlFlow::Continue(())
            },
        );
        if takes_all.is_continue() {
            self.examine_without_memo(&mut candidates[first..]);
        }
        takes_all.is_break()
    }

    /// With a memo, candidates are examined only once it has failed to settle them.
    #[inline(always)]
    fn examine_without_memo(&self, candidates: &mut [Candidate<S>]) {
        if self.memo.is_none() {
            for candidate in candidates {
                *candidate = candidate.examined(self.referee, None);
            }
        }
    }
}

/// The goal that the other side reaches, after a turn, exactly when the turn misses this one.
#[inline(always)]
fn rival(goal: Claim) -> Claim {
    if goal == Claim::Win { Claim::NotLoss } else { Claim::Win }
}
