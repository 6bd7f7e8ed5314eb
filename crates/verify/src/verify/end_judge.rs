//! Whether the distances to the end claimed for quiet positions follow from their successors.
//!
//! Every question has one form: does the mover reach a given merit? A claim holds if he reaches it and not the next.

use std::convert::Infallible;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::claims::Claims;
use super::judge::{Arbiter, DECIDED, Dispute, merit, one_turn_before, outcome};
use crate::referee::{Referee, Runner};
use fanorona_rules::{Bits, Kernel, Outcome, Stones};
use fanorona_tables::table::TableError;

/// The memo starts afresh at this size.
const MOST_REMEMBERED: usize = 100_000;
/// The most that the memo then takes, with the smaller table that it has outgrown.
pub const THREAD_BYTES: u64 = 10 << 20;

/// One thread's means of judging such claims.
pub struct EndJudge<'a, K: Kernel> {
    kernel: K,
    referee: &'a Referee<K::Set>,
    claims: &'a dyn Claims<K::Set>,
    /// For positions with a capture: a merit that is reached, and one that is not.
    memo: FxHashMap<Stones<K::Set>, (i32, i32)>,
    /// The positions after the turns of every position on the path, each with its place in the order of search.
    turns: Vec<(u32, Stones<K::Set>)>,
    quiet: Vec<Stones<K::Set>>,
    outcomes: Vec<Outcome>,
    runners: Vec<Runner<K::Set>>,
}

impl<K: Kernel> Arbiter<K::Set> for EndJudge<'_, K> {
    /// Draws have no distance, and are left to the check of the values.
    fn dispute(&mut self, positions: &[Stones<K::Set>], claims: &[Outcome]) -> Result<Option<Dispute>, TableError> {
        for (number, (&stones, &claim)) in positions.iter().zip(claims).enumerate() {
            if claim == Outcome::Draw {
                continue;
            }
            let staying = self.list_steps(stones)?;
            let mut reaches = |goal: i32| Ok::<_, TableError>(staying >= goal || self.some_turn_reaches(0, goal)?);
            if !reaches(merit(claim))? || reaches(merit(claim) + 1)? {
                let (mut reached, mut missed) = (-DECIDED, DECIDED);
                while reached + 1 < missed {
                    let goal = reached.midpoint(missed);
                    *if reaches(goal)? { &mut reached } else { &mut missed } = goal;
                }
                return Ok(Some(Dispute { number, derived: outcome(reached) }));
            }
        }
        Ok(None)
    }
}

impl<'a, K: Kernel> EndJudge<'a, K> {
    /// The claims' outcomes must have distances to the end, in every slice that turns can lead to.
    pub fn new(kernel: K, referee: &'a Referee<K::Set>, claims: &'a dyn Claims<K::Set>) -> Self {
        let (memo, turns, quiet, outcomes, runners) = Default::default();
        Self { kernel, referee, claims, memo, turns, quiet, outcomes, runners }
    }

    /// Lists a quiet position's exits as its turns, and gives the best merit of its other steps.
    fn list_steps(&mut self, stones: Stones<K::Set>) -> Result<i32, TableError> {
        let Self { kernel, referee, turns, quiet, .. } = self;
        turns.clear();
        quiet.clear();
        let ControlFlow::<Infallible>::Continue(()) = kernel.run(
            #[inline(always)]
            || {
                referee.paikas(
                    stones,
                    #[inline(always)]
                    |after| {
                        match referee.capturers(after).count() {
                            0 => quiet.push(after),
                            capturers => turns.push((capturers, after)),
                        }
                        ControlFlow::Continue(())
                    },
                )
            },
        );
        self.claims.outcomes(&self.quiet, &mut self.outcomes)?;
        Ok(self.outcomes.iter().map(|&theirs| one_turn_before(merit(theirs))).fold(-DECIDED, i32::max))
    }

    /// Whether one of the turns listed from `first` on reaches a goal.
    fn some_turn_reaches(&mut self, first: usize, goal: i32) -> Result<bool, TableError> {
        // The least merit of the other side's that would leave the turn short of it.
        let contrary = if goal > 0 { -goal } else { 2 - goal };
        self.turns[first..].sort_unstable_by_key(|&(rank, _)| rank);
        for number in first..self.turns.len() {
            if !self.kernel.run(
                #[inline(always)]
                || self.reaches(self.turns[number].1, contrary),
            )? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the mover reaches a goal, in a position where the other side has stones.
    #[inline(always)]
    fn reaches(&mut self, stones: Stones<K::Set>, goal: i32) -> Result<bool, TableError> {
        if !stones.mover.any() || goal <= -DECIDED || goal >= DECIDED {
            return Ok(goal <= -DECIDED);
        }
        let (referee, capturers) = (self.referee, self.referee.capturers(stones));
        if !capturers.any() {
            self.claims.outcomes(&[stones], &mut self.outcomes)?;
            return Ok(merit(self.outcomes[0]) >= goal);
        }
        // Whoever can capture lasts two turns at least.
        let (reached, missed) = self.memo.get(&stones).copied().unwrap_or((merit(Outcome::Loss(2)), DECIDED));
        if goal <= reached || goal >= missed {
            return Ok(goal <= reached);
        }
        let (first, turns) = (self.turns.len(), &mut self.turns);
        let takes_all = referee.captures(
            stones,
            capturers,
            &mut self.runners,
            #[inline(always)]
            |after| {
                turns.push((2 * after.mover.count() + referee.capturers(after).count(), after));
                if after.mover.any() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        let is_reached = takes_all.is_break() || self.some_turn_reaches(first, goal)?;
        self.turns.truncate(first);
        if takes_all.is_continue() {
            if self.memo.len() >= MOST_REMEMBERED {
                self.memo.clear();
            }
            self.memo.insert(stones, if is_reached { (goal, missed) } else { (reached, goal) });
        }
        Ok(is_reached)
    }
}
