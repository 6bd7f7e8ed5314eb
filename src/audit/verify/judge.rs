//! Whether the outcomes claimed for quiet positions follow from their successors.

use std::convert::Infallible;
use std::ops::{ControlFlow, Range};

use super::claims::Goal;
use super::search::{Question, Search};
use crate::rules::{Bits, Kernel, Outcome, Stones};
use crate::table::TableError;

/// Outcomes as numbers, greater for the better: a win in `n` is `DECIDED - n`, a loss the negative, a draw 0.
pub const DECIDED: i32 = 1 << 20;
/// What an exit that wins gives: the step, and then the other side's capture.
const EXIT_WIN: i32 = DECIDED - 2;

/// A claim that does not hold.
#[derive(Debug, PartialEq, Eq)]
pub struct Dispute {
    /// Its place among the claims.
    pub number: usize,
    /// What the successors give instead.
    pub derived: Outcome,
}

/// A judge of one kind of distance.
pub trait Arbiter<S> {
    /// Judges the claims made for some positions of one slice, and gives one that is false, if any is.
    fn dispute(&mut self, positions: &[Stones<S>], claims: &[Outcome]) -> Result<Option<Dispute>, TableError>;
}

/// One thread's means of judging values and distances to capture.
pub struct Judge<'a, K: Kernel> {
    search: Search<'a, K>,
    distances: bool,
    /// The positions after steps that leave the other side no capture, and their outcomes.
    quiet: Vec<Stones<K::Set>>,
    outcomes: Vec<Outcome>,
    /// The positions after the other steps. These have a dtc of 1 unless they are drawn.
    exits: Vec<Stones<K::Set>>,
    /// For each position judged, where its steps lie in `quiet` and in `exits`.
    steps: Vec<(Range<usize>, Range<usize>)>,
}

impl<K: Kernel> Arbiter<K::Set> for Judge<'_, K> {
    fn dispute(&mut self, positions: &[Stones<K::Set>], claims: &[Outcome]) -> Result<Option<Dispute>, TableError> {
        self.list_steps(positions);
        self.search.claims.outcomes(&self.quiet, &mut self.outcomes)?;
        let (mut questions, mut expected) = (Vec::new(), Vec::new());
        for (number, &claim) in claims.iter().enumerate() {
            let exits = &self.steps[number].1;
            let Some(needs) = self.needs(merit(claim), self.best_quiet_step(number), !exits.is_empty()) else {
                return self.derive(number).map(Some);
            };
            for &(goal, reached) in needs {
                questions.push(Question { choices: exits.clone(), goal, reached: !reached });
                expected.push((number, reached));
            }
        }
        self.search.answer(&mut questions, &self.exits)?;
        let failed = questions.iter().zip(expected).find(|(question, (_, reached))| question.reached != *reached);
        failed.map(|(_, (number, _))| self.derive(number)).transpose()
    }
}

impl<'a, K: Kernel> Judge<'a, K> {
    /// Without `distances`, only values are compared.
    pub fn new(search: Search<'a, K>, distances: bool) -> Self {
        let (quiet, outcomes, exits, steps) = Default::default();
        Self { search, distances, quiet, outcomes, exits, steps }
    }

    /// Which goals the exits must reach, and which miss, for a claim to hold; `None` if nothing can make it hold.
    ///
    /// Exits are dear, so no more is asked than that the best of them is no better than the claim, and equals
    /// it unless a quiet step does.
    fn needs(&self, claim: i32, staying: i32, has_exits: bool) -> Option<&'static [(Goal, bool)]> {
        let compared = |merit: i32| if self.distances { merit } else { merit.signum() };
        let [claim, staying, win, draw, loss] = [claim, staying, EXIT_WIN, 0, -EXIT_WIN].map(compared);
        if !has_exits || staying >= win {
            (claim == staying).then_some(&[])
        } else if claim == win {
            Some(&[(Goal::Win, true)])
        } else if claim == staying && claim >= draw {
            Some(&[(Goal::Win, false)])
        } else if claim == draw && staying < draw {
            Some(&[(Goal::Win, false), (Goal::NotLose, true)])
        } else {
            (claim == staying.max(loss)).then_some(&[(Goal::NotLose, false)])
        }
    }

    fn list_steps(&mut self, positions: &[Stones<K::Set>]) {
        let Self { search: Search { kernel, referee, .. }, quiet, exits, steps, .. } = self;
        quiet.clear();
        exits.clear();
        steps.clear();
        kernel.run(
            #[inline(always)]
            || {
                for &stones in positions {
                    let before = (quiet.len(), exits.len());
                    let ControlFlow::<Infallible>::Continue(()) = referee.paikas(
                        stones,
                        #[inline(always)]
                        |after| {
                            if referee.capturers(after).any() { &mut *exits } else { &mut *quiet }.push(after);
                            ControlFlow::Continue(())
                        },
                    );
                    steps.push((before.0..quiet.len(), before.1..exits.len()));
                }
            },
        );
    }

    /// The best merit that a position's steps to quiet positions give, which is a loss at once if it has none.
    fn best_quiet_step(&self, number: usize) -> i32 {
        let theirs = self.outcomes[self.steps[number].0.clone()].iter();
        theirs.map(|&theirs| one_turn_before(merit(theirs))).fold(merit(Outcome::Loss(0)), i32::max)
    }

    /// The whole answer, for the message about a false claim.
    #[cold]
    fn derive(&mut self, number: usize) -> Result<Dispute, TableError> {
        let (mut best, exits) = (self.best_quiet_step(number), self.steps[number].1.clone());
        if !exits.is_empty() {
            let mut both =
                [Goal::NotLose, Goal::Win].map(|goal| Question { choices: exits.clone(), goal, reached: false });
            self.search.answer(&mut both, &self.exits)?;
            best = best.max((i32::from(both[0].reached) + i32::from(both[1].reached) - 1) * EXIT_WIN);
        }
        Ok(Dispute { number, derived: outcome(best) })
    }
}

#[inline(always)]
pub fn merit(outcome: Outcome) -> i32 {
    match outcome {
        Outcome::Loss(dtc) => i32::from(dtc) - DECIDED,
        Outcome::Draw => 0,
        Outcome::Win(dtc) => DECIDED - i32::from(dtc),
    }
}

/// The merit of a step after which the other side has `theirs`.
#[inline(always)]
pub fn one_turn_before(theirs: i32) -> i32 {
    theirs.signum() - theirs
}

pub fn outcome(merit: i32) -> Outcome {
    let dtc = u16::try_from(DECIDED - merit.abs()).unwrap_or(u16::MAX);
    match merit {
        ..0 => Outcome::Loss(dtc),
        0 => Outcome::Draw,
        1.. => Outcome::Win(dtc),
    }
}
