//! The verifier's own search over forced captures, down to quiet positions.
//!
//! A player reaches a goal if, after one of his turns, the other side misses the contrary goal. Searched plainly,
//! that spends its time waiting for memory. So each thread takes turns between many searches, each in a [`Lane`]
//! with its own stack, and leaves one whenever it needs the memo or a table.

use std::mem::{swap, take};
use std::ops::ControlFlow;

use super::claims::{Claims, Goal};
use super::lane::{Candidate, Frame, Lane, STONE, Wait, best_of};
use super::memo::{Memo, Slot};
use crate::referee::{Referee, Runner};
use fanorona_rules::{Bits, Kernel, Stones, Value};
use fanorona_tables::table::TableError;

const LANES: usize = 64;

/// Whether a player reaches a goal by a given turn.
pub struct Question<S> {
    /// The position after that turn.
    pub after: Stones<S>,
    pub goal: Goal,
    /// The answer, once it is found.
    pub reached: bool,
}

/// One thread's search.
pub struct Search<'a, K: Kernel> {
    pub kernel: K,
    pub referee: &'a Referee<K::Set>,
    pub claims: &'a dyn Claims<K::Set>,
    memo: Option<&'a Memo>,
    lanes: Vec<Lane<K::Set>>,
    runners: Vec<Runner<K::Set>>,
    /// The quiet positions met in this round of the lanes, and the values of those of the last.
    leaves: Vec<Stones<K::Set>>,
    values: Vec<Value>,
    /// The candidates for the memo in this round; those of the last, and their slots.
    asking: Vec<Candidate<K::Set>>,
    asked: Vec<Candidate<K::Set>>,
    slots: Vec<Slot>,
    /// What this round has learned.
    notes: Vec<Slot>,
}

impl<'a, K: Kernel> Search<'a, K> {
    pub fn new(
        kernel: K,
        referee: &'a Referee<K::Set>,
        claims: &'a dyn Claims<K::Set>,
        memo: Option<&'a Memo>,
    ) -> Self {
        let (lanes, runners, leaves, values, asking, asked, slots, notes) = Default::default();
        Self { kernel, referee, claims, memo, lanes, runners, leaves, values, asking, asked, slots, notes }
    }

    /// Answers the questions.
    pub fn answer(&mut self, questions: &mut [Question<K::Set>]) -> Result<(), TableError> {
        let mut lanes = take(&mut self.lanes);
        lanes.resize_with(LANES, Lane::default);
        let (mut unasked, mut busy) = (0..questions.len(), lanes.len());
        while busy > 0 {
            self.kernel.run(
                #[inline(always)]
                || {
                    for number in (0..busy).rev() {
                        let lane = &mut lanes[number];
                        if lane.path.is_empty() {
                            let Some(next) = unasked.next() else {
                                busy -= 1;
                                lanes.swap(number, busy);
                                continue;
                            };
                            lane.question = next;
                            lane.path.push(Frame { goal: questions[next].goal, first: 0, slot: None, asked: false });
                            lane.candidates.push(Candidate::new(questions[next].after));
                            self.examine_without_memo(&mut lane.candidates);
                        }
                        if let Some(reached) = self.advance(lane) {
                            questions[lane.question].reached = reached;
                        }
                    }
                },
            );
            self.end_round()?;
        }
        self.lanes = lanes;
        Ok(())
    }

    /// Fetches all that the lanes wait for.
    fn end_round(&mut self) -> Result<(), TableError> {
        if let Some(memo) = self.memo {
            memo.write(&self.notes);
            memo.read(self.kernel, self.asking.iter().map(|candidate| candidate.stones), &mut self.slots);
            swap(&mut self.asking, &mut self.asked);
        }
        let read = self.claims.values(&self.leaves, &mut self.values);
        self.notes.clear();
        self.asking.clear();
        self.leaves.clear();
        read
    }

    /// Takes a lane's search on until it must wait again, or has its answer.
    #[inline(always)]
    fn advance(&mut self, lane: &mut Lane<K::Set>) -> Option<bool> {
        // Whether the last position of the path is known to reach its goal.
        let mut reached = self.resume(lane);
        loop {
            let depth = lane.path.len() - 1;
            let Frame { goal, first, slot, asked } = lane.path[depth];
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
                lane.path[depth].asked = true;
                // One of the few best turns mostly reaches the goal. If none does, mostly all are needed.
                self.ask_memo(lane, first, if asked { u32::MAX } else { rank + STONE });
                return None;
            }
            lane.candidates.swap_remove(best);
            if !capturers.any() {
                lane.wait = Wait::Leaf(self.leaves.len(), slot);
                self.leaves.push(stones);
                return None;
            }
            lane.path.push(Frame { goal: goal.contrary(), first: lane.candidates.len(), slot, asked: false });
            reached = self.expand(stones, capturers, &mut lane.candidates);
        }
    }

    /// Whether what the lane waited for shows that the last position of its path reaches its goal.
    #[inline(always)]
    fn resume(&mut self, lane: &mut Lane<K::Set>) -> bool {
        let goal = lane.path[lane.path.len() - 1].goal;
        match take(&mut lane.wait) {
            Wait::Nothing => false,
            Wait::Leaf(place, slot) => {
                self.notes.extend(slot.map(|slot| slot.with_value(self.values[place])));
                goal.is_met_by(-self.values[place])
            }
            Wait::Memo(places) => {
                for (&candidate, &slot) in self.asked[places.clone()].iter().zip(&self.slots[places]) {
                    match slot.recall(goal.contrary()) {
                        Some(false) => return true,
                        Some(true) => {}
                        None => lane.candidates.push(candidate.examined(self.referee, Some(slot))),
                    }
                }
                false
            }
        }
    }

    /// Hands over the candidates from `first` on that have no slot yet and rank no worse than `worst`.
    #[inline(always)]
    fn ask_memo(&mut self, lane: &mut Lane<K::Set>, first: usize, worst: u32) {
        let start = self.asking.len();
        for index in (first..lane.candidates.len()).rev() {
            if lane.candidates[index].rank <= worst && lane.candidates[index].slot.is_none() {
                self.asking.push(lane.candidates.swap_remove(index));
            }
        }
        lane.wait = Wait::Memo(start..self.asking.len());
    }

    /// Adds the positions after the mover's captures, or stops at one that takes every stone and says so.
    #[inline(always)]
    fn expand(&mut self, stones: Stones<K::Set>, capturers: K::Set, candidates: &mut Vec<Candidate<K::Set>>) -> bool {
        let first = candidates.len();
        let takes_all = self.referee.captures(
            stones,
            capturers,
            &mut self.runners,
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
    fn examine_without_memo(&self, candidates: &mut [Candidate<K::Set>]) {
        if self.memo.is_none() {
            for candidate in candidates {
                *candidate = candidate.examined(self.referee, None);
            }
        }
    }
}
