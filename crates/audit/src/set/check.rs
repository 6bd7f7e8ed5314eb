//! Checking that a set is closed: whatever the other side plays in it, the prover can return or reach the tables.

use std::cmp::Reverse;
use std::mem::take;
use std::ops::ControlFlow;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Numbering, RawSet};
use crate::certificate::{CertificateFault, LeafJudge};
use crate::referee::{Mirrors, MovingStone, Referee};
use crate::verifier::{LaneSearch, StepQuestion};
use crate::{Assertion, Claim, GameRules, Material, OnPassed, ReadError, Sides, Tables, Word};

/// How many turns of forced captures may lie between the set and the tables. Two allow the prover to give up a stone
/// and take one back. Any number would be sound.
pub const EXCHANGE: u32 = 2;
/// So many blocks are unpacked at a time.
const BLOCKS_AT_ONCE: usize = 16;

/// A set's positions, grouped by the prover's stones (`Sides::opponent`) and by the number of the other side's. The
/// answers that one group needs lie in few other groups, which keeps the look-ups in the cache.
type Groups<S> = FxHashMap<(S, u32), FxHashSet<S>>;

fn group_of<S: Word>(stones: Sides<S>) -> (S, u32) {
    (stones.opponent, stones.mover.count())
}

impl RawSet {
    /// If this succeeds and the tables' values are right, every root is true. It runs on rayon's threads, and tells
    /// `on_passed` how many more positions have passed. The tables must have loaded the set's slices.
    pub(crate) fn check<S: Word>(
        &self,
        game: GameRules,
        tables: &dyn Tables<S>,
        on_passed: OnPassed<'_, u64>,
    ) -> Result<(), CertificateFault> {
        let (referee, mirrors, groups) = (Referee::new(game), Mirrors::new(game), self.unpack::<S>(game, on_passed)?);
        let new_answers = || Answers {
            referee: &referee,
            mirrors: &mirrors,
            groups: &groups,
            slices: &self.slices,
            leaves: LeafJudge::new(&referee, tables),
            lanes: LaneSearch::new(&referee, tables, None),
            pending: Vec::new(),
            successors: Vec::new(),
        };
        for &(Assertion { stones, claim }, _) in &self.roots {
            let holds = match claim {
                _ if !game.is_position(stones) => return Err(CertificateFault::damaged("a position is impossible")),
                Claim::Win | Claim::Loss => return Err(CertificateFault::SetCannotWin(game.text(stones), claim)),
                Claim::NotLoss => new_answers().has_answer(stones.cast())?,
                Claim::NotWin => new_answers().any_is_safe(&[stones.cast()])?,
            };
            if !holds {
                return Err(CertificateFault::OpenSet(game.text(stones), claim));
            }
        }
        // Neighbouring groups read the same groups and rows of the tables, so they are taken in order.
        let mut ordered = Vec::from_iter(&groups);
        ordered.sort_unstable_by_key(|&(&(prover, count), _)| (count, prover.count(), prover));
        ordered.into_par_iter().try_for_each_init(new_answers, |answers, (&(prover, _), movers)| {
            match answers.unanswered(prover, movers)? {
                Some(stones) => Err(CertificateFault::OpenSet(game.text(stones), Claim::NotLoss)),
                None => Ok(on_passed(movers.len() as u64)?),
            }
        })
    }

    fn unpack<S: Word>(&self, game: GameRules, on_passed: OnPassed<'_, u64>) -> Result<Groups<S>, CertificateFault> {
        let (numbering, mut groups, mut last) = (Numbering::new(game.size()), Groups::default(), None);
        // Finished games are refused. They have no turns to answer, so they would pass even if their mover had won.
        let position = |&it: &u128| numbering.stones(it).filter(|&it| game.is_position(it) && it.slice().is_some());
        for blocks in self.blocks.chunks(BLOCKS_AT_ONCE) {
            // Unpacking a large set takes seconds, so the listener gets a chance to stop it.
            on_passed(0)?;
            let unpacked = blocks.par_iter().map(|block| {
                let numbers = block.numbers()?;
                let positions = numbers.iter().map(|number| position(number).map(Sides::cast)).collect::<Option<_>>();
                let positions = positions.ok_or_else(|| CertificateFault::damaged("a position is impossible"))?;
                Ok((block.first, numbers.last().copied(), positions))
            });
            let unpacked: Result<Vec<(_, _, Vec<Sides<S>>)>, CertificateFault> = unpacked.collect();
            for (first, end, positions) in unpacked? {
                // The proof needs no order, but a player who looks a position up does.
                if std::mem::replace(&mut last, end) >= Some(first) {
                    return Err(CertificateFault::damaged("a set is out of order"));
                }
                for run in positions.chunk_by(|one, next| group_of(*one) == group_of(*next)) {
                    groups.entry(group_of(run[0])).or_default().extend(run.iter().map(|stones| stones.mover));
                }
            }
        }
        Ok(groups)
    }
}

/// One thread's search for the prover's answers.
struct Answers<'a, S> {
    referee: &'a Referee<S>,
    mirrors: &'a Mirrors<S>,
    groups: &'a Groups<S>,
    slices: &'a [Material],
    leaves: LeafJudge<'a, S>,
    lanes: LaneSearch<'a, S>,
    /// Scratch space. `successors` is empty between uses.
    pending: Vec<MovingStone<S>>,
    successors: Vec<Sides<S>>,
}

impl<S: Word> Answers<'_, S> {
    /// A position that one turn from a group leads to, and in which the prover has no answer.
    fn unanswered(&mut self, prover: S, movers: &FxHashSet<S>) -> Result<Option<Sides<S>>, ReadError> {
        // Many turns lead to the same position, which is answered only once.
        let mut reached = FxHashSet::with_capacity_and_hasher(4 * movers.len(), Default::default());
        for &mover in movers {
            self.referee.append_successors(Sides { mover, opponent: prover }, &mut self.pending, &mut self.successors);
            reached.extend(self.successors.drain(..));
        }
        let is_quiet = |stones: &Sides<S>| stones.mover == prover && !self.referee.capturers(*stones).any();
        let (mut quiet, mut others): (Vec<Sides<S>>, Vec<_>) = reached.into_iter().partition(is_quiet);
        self.drop_answered_by_steps(&mut quiet);
        self.drop_answered_by_captures(&mut others)?;
        for stones in quiet.into_iter().chain(others) {
            if !self.has_answer(stones)? {
                return Ok(Some(stones));
            }
        }
        Ok(None)
    }

    /// Drops the positions from which the prover can step into the set. In all of them he is to move, has the same
    /// stones and has no capture. This only saves time: trying one step in every position reads a single group.
    fn drop_answered_by_steps(&self, positions: &mut Vec<Sides<S>>) {
        let Some(&Sides { mover: prover, opponent }) = positions.first() else { return };
        let mut steps = Vec::new();
        let _ = self.referee.paikas(Sides { mover: prover, opponent: S::NONE }, |Sides { opponent: moved, .. }| {
            for (place, &image) in self.mirrors.of_set(moved)[..self.mirrors.count].iter().enumerate() {
                steps.extend(self.groups.get(&(image, opponent.count())).map(|group| (moved, place, group)));
            }
            ControlFlow::<()>::Continue(())
        });
        steps.sort_by_key(|(_, _, group)| Reverse(group.len()));
        for (moved, place, group) in steps {
            // A step cannot land on one of the other side's stones.
            positions
                .retain(|it| (it.opponent & moved).any() || !group.contains(&self.mirrors.image(place, it.opponent)));
        }
    }

    /// Drops the positions in which the prover must capture into the tables, and does not lose by them. This only saves
    /// time: the verifier's search takes many positions at once.
    fn drop_answered_by_captures(&mut self, positions: &mut Vec<Sides<S>>) -> Result<(), ReadError> {
        let enters_tables = |stones: &mut Sides<S>| {
            let one_fewer = Sides { opponent: stones.opponent & stones.opponent.less_one(), ..*stones };
            one_fewer.opponent.any() && self.referee.capturers(*stones).any() && self.is_leaf(one_fewer)
        };
        // The question is whether the other side wins by the turn that he has just made.
        let ask = |after| StepQuestion { after, goal: Claim::Win, reached: false };
        let mut questions = Vec::from_iter(positions.extract_if(.., enters_tables).map(ask));
        self.lanes.answer(&mut questions)?;
        positions.extend(questions.iter().filter(|question| question.reached).map(|question| question.after));
        Ok(())
    }

    /// Whether the prover, who is to move, does not lose by the tables or has a turn to a safe position.
    fn has_answer(&mut self, stones: Sides<S>) -> Result<bool, ReadError> {
        if self.is_leaf(stones) {
            return self.leaves.holds(stones, Claim::NotLoss);
        }
        let mut successors = take(&mut self.successors);
        self.referee.append_successors(stones, &mut self.pending, &mut successors);
        let is_safe = self.any_is_safe(&successors);
        successors.clear();
        self.successors = successors;
        is_safe
    }

    /// Whether one of some positions, in which the other side is to move, is *safe*: it is in the set, or the tables
    /// show that he does not win it.
    fn any_is_safe(&mut self, positions: &[Sides<S>]) -> Result<bool, ReadError> {
        if positions.iter().any(|&stones| self.is_in_set(stones)) {
            return Ok(true);
        }
        for &stones in positions {
            if self.tables_show(stones, Claim::NotWin, EXCHANGE)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_in_set(&self, stones: Sides<S>) -> bool {
        let canonical = self.mirrors.canonical(stones);
        self.groups.get(&group_of(canonical)).is_some_and(|movers| movers.contains(&canonical.mover))
    }

    /// Whether the tables show a claim, here or after at most so many turns of forced captures.
    fn tables_show(&mut self, stones: Sides<S>, claim: Claim, turns: u32) -> Result<bool, ReadError> {
        if self.is_leaf(stones) {
            return self.leaves.holds(stones, claim);
        } else if turns == 0 || !self.referee.capturers(stones).any() {
            return Ok(false);
        }
        // Where the prover moves, one capture that is shown suffices. Where the other side does, all must be shown.
        for next in self.referee.successors(stones) {
            if self.tables_show(next, claim.reversed(), turns - 1)? == claim.prover_moves() {
                return Ok(claim.prover_moves());
            }
        }
        Ok(!claim.prover_moves())
    }

    /// Whether the game is over, or the position lies in the tables that the set rests on.
    fn is_leaf(&self, stones: Sides<S>) -> bool {
        stones.slice().is_none_or(|slice| self.slices.iter().any(|named| named.reaches(slice)))
    }
}
