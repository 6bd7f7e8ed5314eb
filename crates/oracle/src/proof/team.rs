//! Threads that take jobs from one top tree, and plan again when one of them goes badly.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::findings::Worker;
use super::library::about;
use super::plan::Plan;
use super::strategy::write_part;
use super::top::{Estimate, NODE_BYTES, Note, Top};
use super::{ProofError, Prover, Question};
use fanorona_rules::Position;
use fanorona_tables::tablebase::Deadline;
use fanorona_verify::certificate::{Claim, Part, Statement};

/// Jobs are split down to the work left over this many for each thread, but kept within these estimates. A split
/// loses the transpositions between its jobs, and a kill loses the jobs in hand.
const JOBS_PER_THREAD: f32 = 4.0;
const JOB_SIZES: (f32, f32) = (2e5, 2e6);
/// The splitting for one plan ends after so many, since a hopeless position could be split for ever.
const MOST_SPLITS: usize = 2000;

pub struct Team<'a> {
    prover: &'a Prover<'a>,
    position: Position,
    question: Question,
    deadline: Deadline<'a>,
    desk: Mutex<Desk>,
    changed: Condvar,
    is_over: AtomicBool,
}

/// What the threads share.
#[derive(Default)]
pub struct Desk {
    pub top: Top,
    /// The plan's jobs that no thread has taken. Last come the likeliest to upset it: those that need a glance, and
    /// then the hardest.
    pub queue: Vec<(Statement, Estimate)>,
    pub running: Vec<(Statement, Estimate)>,
    /// The answer that the plan aims at.
    pub aim: Vec<Claim>,
    is_stale: bool,
    pub error: Option<ProofError>,
}

impl<'a> Team<'a> {
    pub fn new(prover: &'a Prover<'a>, position: Position, question: Question, deadline: Deadline<'a>) -> Self {
        let (desk, changed, is_over) = Default::default();
        Self { prover, position, question, deadline, desk, changed, is_over }
    }

    pub fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_over(&self) -> bool {
        self.is_over.load(Relaxed) || self.deadline.has_passed()
    }

    /// Ends every thread's work. The first error is kept.
    pub fn end(&self, result: Result<(), ProofError>) {
        self.is_over.store(true, Relaxed);
        let mut desk = self.desk();
        desk.error = desk.error.take().or(result.err());
        self.changed.notify_all();
    }

    /// Waits for a job to end, but no longer than `time`.
    pub fn wait<'d>(&self, desk: MutexGuard<'d, Desk>, time: Duration) -> MutexGuard<'d, Desk> {
        self.changed.wait_timeout(desk, time).unwrap_or_else(PoisonError::into_inner).0
    }

    /// One thread's share of the work, until the question is answered or time is up.
    pub fn work(&self, worker: &mut dyn Worker) -> Result<(), ProofError> {
        let mut desk = self.desk();
        loop {
            if desk.is_stale || desk.queue.is_empty() {
                self.plan(&mut desk, worker, None)?;
            }
            if self.is_over() {
                return Ok(());
            }
            let Some((job, estimate)) = desk.queue.pop() else {
                desk = self.wait(desk, Duration::from_secs(1));
                continue;
            };
            desk.running.push((job, estimate));
            // The jobs after a glance may have yet to be split.
            desk.is_stale |= estimate.glance().is_some();
            drop(desk);
            let notes = worker.attempt(job, estimate, &|| self.is_over())?;
            desk = self.desk();
            desk.running.retain(|&(other, _)| other != job);
            desk.is_stale |= !notes.is_empty();
            notes.into_iter().try_for_each(|(statement, note)| desk.top.apply(statement, note, worker))?;
            self.changed.notify_all();
        }
    }

    /// Fills the queue with the jobs of the cheapest answer, split into at least `wanted` if that is given. A claim
    /// that has no job left goes to the library.
    pub fn plan(&self, desk: &mut Desk, worker: &mut dyn Worker, wanted: Option<usize>) -> Result<(), ProofError> {
        let mut roots = [0; 4];
        for claim in Claim::ALL {
            roots[claim as usize] = desk.top.node(about(&self.position, claim), worker)?;
        }
        let mut splits = 0;
        loop {
            desk.top.consult(&self.prover.library);
            let plan = Plan::new(&mut desk.top, &roots);
            // If even the weaker claim has failed, so has the stronger.
            let cost = |claim: &Claim| match plan.costs[roots[claim.weakened() as usize]] {
                f64::INFINITY => f64::INFINITY,
                _ => plan.costs[roots[*claim as usize]],
            };
            let answers = self.question.answers().into_iter().map(|claims| (claims.iter().map(cost).sum(), claims));
            let cheapest = answers.min_by(|one: &(f64, _), other| one.0.total_cmp(&other.0));
            (_, desk.aim) = cheapest.filter(|(cost, _)| cost.is_finite()).ok_or(ProofError::Contradiction)?;
            let mut jobs = Vec::new();
            for &claim in &desk.aim {
                let own = plan.jobs(&desk.top, roots[claim as usize]);
                if own.is_empty() {
                    self.conclude(&desk.top, &plan, claim);
                }
                jobs.extend(own);
            }
            if jobs.is_empty() {
                self.is_over.store(true, Relaxed);
            }
            let largest = self.largest_job(&jobs, worker, wanted);
            jobs.retain(|(job, _)| !desk.running.iter().any(|(other, _)| other == job));
            let is_unsure = |estimate: Estimate| wanted.is_none() && estimate.glance().is_some();
            jobs.sort_by_key(|&(_, estimate)| (is_unsure(estimate), estimate.work as u64));
            let has_room = desk.top.nodes.len() * NODE_BYTES < self.prover.memory / Prover::TOP_SHARE;
            let allowed = if has_room && !self.is_over() { MOST_SPLITS - splits } else { 0 };
            let is_ripe = |&&(_, estimate): &&(Statement, Estimate)| estimate.work > largest && !is_unsure(estimate);
            let large = jobs.iter().rev().take_while(is_ripe).take(allowed).count();
            if large == 0 {
                (desk.queue, desk.is_stale) = (jobs, false);
                return Ok(());
            }
            jobs.iter().rev().take(large).try_for_each(|&(job, _)| desk.top.apply(job, Note::Split, worker))?;
            splits += large;
        }
    }

    fn largest_job(&self, jobs: &[(Statement, Estimate)], worker: &dyn Worker, wanted: Option<usize>) -> f32 {
        let left: f32 = jobs.iter().map(|(_, estimate)| estimate.work).sum();
        match wanted {
            Some(wanted) if jobs.len() >= wanted => f32::INFINITY,
            Some(wanted) => (left / wanted as f32).max(2.0),
            None if self.prover.threads == 1 => JOB_SIZES.1.min(worker.capacity()),
            None => {
                let share = left / (JOBS_PER_THREAD * self.prover.threads as f32);
                share.clamp(JOB_SIZES.0, JOB_SIZES.1).min(worker.capacity())
            }
        }
    }

    fn conclude(&self, top: &Top, plan: &Plan, claim: Claim) {
        let root = about(&self.position, claim);
        if self.prover.library.verdict(root).is_none() {
            let part: Part = write_part(self.prover, root, &|statement| plan.turns(top, statement));
            self.prover.library.add(part);
        }
    }
}
