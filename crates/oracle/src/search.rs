//! Proof searches that share one budget, and give up early on what it cannot reach.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::proof::{Claim, Part, ProofError, Prover, Question, SearchMemory};
use fanorona_platform::{Deadline, Instant, Limits};
use fanorona_rules::Position;
use fanorona_tables::Bounds;

/// The work of a proof search in about a second.
pub const NODES_PER_SECOND: u64 = 2_000_000;

/// A search first gets its allowance divided by this, and its work then doubles until the allowance is spent.
const TRIAL_DIVISOR: f64 = 16.0;
/// The search gives up once the proof looks this many times larger than its allowance. Hardly any proof that it would
/// go on to find is ever guessed so high.
const HOPELESS_RATIO: f64 = 20.0;
/// The search for a whole value may take this much of the budget, since one half is often easy where the other is not.
const VALUE_SHARE: f64 = 0.95;
/// Each half gets this much of what the whole has left over.
const HALF_SHARE: f64 = 0.3;
/// An allowance smaller than this would go on starting the search.
const MIN_WORK: f64 = 200.0;

/// What is left of a proof search's limits as it runs.
#[derive(Debug, Clone, Copy)]
pub struct Budget<'a> {
    work: Option<u64>,
    deadline: Deadline<'a>,
}

impl<'a> Budget<'a> {
    /// The budget of a search that begins now.
    pub fn new(limits: Limits, stop: &'a AtomicBool) -> Self {
        Self { work: limits.nodes, deadline: limits.deadline(stop) }
    }

    /// The same, but over at this time at the latest.
    #[must_use]
    pub fn until(self, at: Option<Instant>) -> Self {
        Self { deadline: Deadline { at: self.deadline.at.into_iter().chain(at).min(), ..self.deadline }, ..self }
    }

    /// The same, but with so much less work.
    #[must_use]
    pub fn less(self, work: u64) -> Self {
        Self { work: self.work.map(|left| left.saturating_sub(work)), ..self }
    }

    pub fn is_spent(self) -> bool {
        self.deadline.has_passed() || self.left() < MIN_WORK
    }

    pub(crate) fn is_timed(self) -> bool {
        self.work.is_none()
    }

    fn left(self) -> f64 {
        let until = |at: Instant| at.saturating_duration_since(Instant::now()).as_secs_f64() * NODES_PER_SECOND as f64;
        self.work.map_or_else(|| self.deadline.at.map_or(f64::INFINITY, until), |work| work as f64)
    }
}

/// A prover with a budget. Nothing that it shows may be told to a user before its parts have been checked.
///
/// Each of its searches goes on from the positions that the earlier ones expanded.
pub struct ProofSearch<'a> {
    prover: &'a Prover<'a>,
    memory: SearchMemory<'a>,
    budget: Budget<'a>,
}

impl ProofSearch<'_> {
    /// Runs some searches, and takes their work from the budget. Then the checker walks every part that they found,
    /// each of which may cite only what was given or has passed before it.
    pub(crate) fn checked(
        mut prover: Prover<'_>,
        budget: &mut Budget<'_>,
        searches: impl FnOnce(&mut ProofSearch<'_>) -> Result<(), ProofError>,
    ) -> Result<Vec<Arc<Part>>, ProofError> {
        searches(&mut ProofSearch { prover: &prover, memory: prover.new_memory(), budget: *budget })?;
        *budget = budget.less(prover.work());
        prover.take_checked_parts()
    }

    /// Spends most of the budget that is left on a position's value, and then a little on either half of it.
    /// If the value stays open, it gives a guess at the seconds that it needs.
    pub fn settle(&mut self, position: &Position) -> Result<Option<f64>, ProofError> {
        let seconds_left = self.attempt(position, Question::Value, VALUE_SHARE)?;
        for claim in [Claim::NotLoss, Claim::NotWin] {
            self.attempt(position, Question::Whether(claim), HALF_SHARE)?;
        }
        Ok(seconds_left.filter(|_| !self.is_answered(position, Question::Value)))
    }

    /// Whether a claim holds, with all the budget that is left and without giving up early.
    pub fn insist(&mut self, position: &Position, claim: Claim) -> Result<Option<bool>, ProofError> {
        if !self.is_answered(position, Question::Whether(claim)) {
            self.run(position, Question::Whether(claim), self.budget.left())?;
        }
        Ok(self.prover.answer(position, Question::Whether(claim)).map(|claims| claims == [claim]))
    }

    /// As [`settle`](Self::settle), for one question and up to a `share` of the budget that is left.
    pub fn attempt(&mut self, position: &Position, question: Question, share: f64) -> Result<Option<f64>, ProofError> {
        let allowance = self.budget.left() * share;
        let (mut spent, mut guess) = (0.0, f64::INFINITY);
        let trial = (allowance / TRIAL_DIVISOR).max(MIN_WORK);
        while allowance - spent >= MIN_WORK && !self.budget.is_spent() && !self.is_answered(position, question) {
            let work = trial.max(spent).min(allowance - spent);
            (guess, spent) = (self.run(position, question, work)?, spent + work);
            if guess > HOPELESS_RATIO * allowance * self.prover.threads as f64 {
                break;
            }
        }
        Ok((!self.is_answered(position, question)).then_some(guess / NODES_PER_SECOND as f64))
    }

    /// What the searches have found or been given. It has not been checked, so it may only steer further attempts.
    pub fn unchecked(&self, position: &Position) -> Bounds {
        self.prover.proved(position)
    }

    fn is_answered(&self, position: &Position, question: Question) -> bool {
        self.prover.answer(position, question).is_some()
    }

    /// Searches for about so much `work`, and gives a guess at the work that the proof still needs.
    fn run(&mut self, position: &Position, question: Question, work: f64) -> Result<f64, ProofError> {
        let limits = if self.budget.is_timed() {
            let time = Duration::try_from_secs_f64(work / NODES_PER_SECOND as f64).ok();
            (self.budget.until(time.and_then(|time| Instant::now().checked_add(time))).deadline, u64::MAX)
        } else {
            (self.budget.deadline, work as u64)
        };
        let before = self.prover.work();
        let progress = self.prover.search_with(&mut self.memory, (position, question), limits)?;
        self.budget = self.budget.less(self.prover.work() - before);
        Ok(progress.work_left * Prover::WORK_PER_EXPANSION)
    }
}
