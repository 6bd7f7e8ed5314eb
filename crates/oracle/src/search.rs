//! Proof searches that share one budget, and give up early on what it cannot reach.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::proof::{ProofError, Prover, Question};
use fanorona_rules::Position;
use fanorona_tables::Bounds;
use fanorona_tables::tablebase::Deadline;
use fanorona_verify::certificate::{CheckError, Claim, Part};

/// A search is first tried with its allowance divided by this, to learn how large the proof is.
const TRIAL_DIVISOR: f64 = 16.0;
/// It goes no further if the proof then looks this many times larger than its allowance. Guesses run high, but a
/// standoff is guessed at a million times more.
const HOPELESS_RATIO: f64 = 300.0;
/// Each half of a value gets this much of what the whole has left over.
const HALF_SHARE: f64 = 0.3;
/// An allowance smaller than this would go on starting the search.
const MIN_WORK: f64 = 200.0;

/// How much searching is left. Work is counted in units of about a microsecond, the same on every machine.
#[derive(Debug, Clone, Copy)]
pub struct Budget<'a> {
    work: Option<u64>,
    deadline: Deadline<'a>,
}

impl<'a> Budget<'a> {
    /// The work of about a second.
    pub const SECOND: u64 = 1_000_000;

    pub fn work(work: u64, stop: &'a AtomicBool) -> Self {
        Self { work: Some(work), deadline: Deadline { earliest: Instant::now(), at: None, stop } }
    }

    pub fn time(time: Duration, stop: &'a AtomicBool) -> Self {
        let now = Instant::now();
        Self { work: None, deadline: Deadline { earliest: now, at: now.checked_add(time), stop } }
    }

    /// The same, but over at this time at the latest.
    #[must_use]
    pub fn until(self, at: Option<Instant>) -> Self {
        Self { deadline: Deadline { at: self.deadline.at.into_iter().chain(at).min(), ..self.deadline }, ..self }
    }

    pub fn is_spent(self) -> bool {
        self.deadline.has_passed() || self.left() < MIN_WORK
    }

    pub(crate) fn work_left(self) -> Option<u64> {
        self.work
    }

    pub(crate) fn with_work(self, work: Option<u64>) -> Self {
        Self { work, ..self }
    }

    pub(crate) fn is_timed(self) -> bool {
        self.work.is_none()
    }

    fn left(self) -> f64 {
        let micros = |at: Instant| at.saturating_duration_since(Instant::now()).as_secs_f64() * 1e6;
        self.work.map_or_else(|| self.deadline.at.map_or(f64::INFINITY, micros), |work| work as f64)
    }
}

/// A prover with a budget. Nothing that it shows may be told to a user before its parts have been checked.
pub struct ProofSearch<'a> {
    prover: Prover<'a>,
    budget: Budget<'a>,
}

impl<'a> ProofSearch<'a> {
    pub(crate) fn new(prover: Prover<'a>, budget: Budget<'a>) -> Self {
        Self { prover, budget }
    }

    /// Spends up to a `share` of the budget that is left on a position's value, and then a little on either half of it.
    /// If the value stays open, it gives a guess at the seconds that it needs.
    pub fn settle(&mut self, position: &Position, share: f64) -> Result<Option<f64>, ProofError> {
        let seconds_left = self.attempt(position, Question::Value, share)?;
        for claim in [Claim::NotLoss, Claim::NotWin] {
            self.attempt(position, Question::Whether(claim), HALF_SHARE * share)?;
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

    /// As [`settle`](Self::settle), for one question.
    pub fn attempt(&mut self, position: &Position, question: Question, share: f64) -> Result<Option<f64>, ProofError> {
        let (allowance, mut guess) = (self.budget.left() * share, f64::INFINITY);
        for work in [allowance / TRIAL_DIVISOR, allowance * (1.0 - 1.0 / TRIAL_DIVISOR)] {
            let is_hopeless = guess.is_finite() && guess > HOPELESS_RATIO * allowance * self.prover.threads as f64;
            if work >= MIN_WORK && !is_hopeless && !self.budget.is_spent() && !self.is_answered(position, question) {
                guess = self.run(position, question, work)?;
            }
        }
        Ok((!self.is_answered(position, question)).then_some(guess / Budget::SECOND as f64))
    }

    /// What it has found or been given, for steering further attempts.
    pub fn unchecked(&self, position: &Position) -> Bounds {
        self.prover.proved(position)
    }

    /// What is left of the budget.
    pub fn budget(&self) -> Budget<'a> {
        self.budget
    }

    /// Has the checker walk every part, and confirms that each cites only what was given or has passed before it.
    pub(crate) fn into_checked_parts(self) -> Result<Vec<Arc<Part>>, ProofError> {
        let mut prover = self.prover;
        let parts = prover.take_parts();
        for (place, part) in parts.iter().enumerate() {
            if !part.cites.iter().all(|&cite| prover.verdict(cite) == Some(true)) {
                return Err(ProofError::Contradiction);
            }
            part.check_walk(prover.rules, prover.tables).map_err(|fault| CheckError::from((place, fault)))?;
            prover.library.add(Arc::clone(part));
        }
        Ok(parts)
    }

    fn is_answered(&self, position: &Position, question: Question) -> bool {
        self.prover.answer(position, question).is_some()
    }

    /// Gives the work that is guessed to be left.
    fn run(&mut self, position: &Position, question: Question, work: f64) -> Result<f64, ProofError> {
        let (mut deadline, before) = (self.budget.deadline, self.prover.work());
        if self.budget.is_timed() {
            let time = Duration::try_from_secs_f64(work / 1e6).ok();
            deadline = self.budget.until(time.and_then(|time| Instant::now().checked_add(time))).deadline;
        } else {
            self.prover.max_work = before.saturating_add(work as u64);
        }
        let progress = self.prover.search(position, question, deadline, None, &|_| {})?;
        self.budget.work = self.budget.work.map(|left| left.saturating_sub(self.prover.work() - before));
        Ok(progress.work_left * Prover::WORK_PER_EXPANSION)
    }
}
