//! A proof from start to finish.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use super::job::STACK_BYTES;
use super::journal::Journal;
use super::library::{Library, about, bounds_of};
use super::team::Team;
use super::worker::{NewWorker, Worker};
use super::{Guide, ProofError, Question};
use fanorona_rules::{Board, Instructions, Position, Rules, SliceSet, Stones};
use fanorona_tables::tablebase::{Bounds, Deadline, Tablebase};
use fanorona_verify::certificate::{Claim, Part, Statement};

/// How often progress is reported.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// Proves positions of one board and rule set. What it has proved helps it with the next.
pub struct Prover<'a> {
    pub(crate) tables: &'a Tablebase,
    pub(super) board: Board,
    pub(crate) rules: Rules,
    /// The slices in which a proof ends.
    pub horizon: SliceSet,
    pub guide: Guide,
    pub threads: usize,
    /// The bytes for the search, which the tables' cache is no part of.
    pub memory: usize,
    /// What is proved elsewhere. A part that cites it does not stand by itself.
    pub given: Given<'a>,
    /// A search ends once [`work`](Self::work) has come to this.
    pub max_work: u64,
    pub(crate) library: Library,
    pub(super) expansions: AtomicU64,
    pub(super) work: AtomicU64,
}

/// Gives bounds on the value of some canonical stones.
pub type Given<'a> = &'a (dyn Fn(Stones<u128>) -> Bounds + Sync);

/// How far a proof has come.
#[derive(Debug, Clone, Default)]
pub struct Progress {
    /// The claims that now look cheapest to prove.
    pub aim: Vec<Claim>,
    /// The positions whose successors were generated and judged, in this run.
    pub expansions: u64,
    /// The jobs left, and the sum of their estimates.
    pub jobs: usize,
    pub work_left: f64,
}

impl<'a> Prover<'a> {
    /// The top tree may take the memory divided by this.
    pub(super) const TOP_TREE_DIVISOR: usize = 8;
    /// With less memory for a thread, its jobs would be too small to get anywhere.
    pub const LEAST_MEMORY: usize = 8 << 20;

    /// About the [`work`](Self::work) that goes with one expansion.
    pub const WORK_PER_EXPANSION: f64 = 14.0;

    /// A prover over all the installed tables, with one thread, 256 MB and no trained guide.
    pub fn new(tables: &'a Tablebase, board: Board, rules: Rules) -> Self {
        let (horizon, given) = (tables.inventory(board, rules).horizon(u32::MAX), &|_| Bounds::ANY);
        let (guide, library, expansions, work) = Default::default();
        let (threads, memory, max_work) = (1, 256_000_000, u64::MAX);
        Self { tables, board, rules, horizon, guide, threads, memory, given, max_work, library, expansions, work }
    }

    /// Whether a canonical statement is true, if that is given or a part shows it.
    pub fn verdict(&self, statement: Statement) -> Option<bool> {
        self.library.verdict(statement).or_else(|| {
            let given = (self.given)(statement.stones);
            let holds = |claim: Claim| bounds_of(claim).contains(given);
            holds(statement.claim).then_some(true).or(holds(statement.claim.contrary()).then_some(false))
        })
    }

    /// What is given of a position, or shown by the parts so far. They have not been checked.
    pub fn proved(&self, position: &Position) -> Bounds {
        let stones = about(position, Claim::Win).stones;
        self.library.bounds(stones).and((self.given)(stones))
    }

    /// The visits, guesses and probes of all its searches, each weighted to count about a microsecond.
    pub fn work(&self) -> u64 {
        self.work.load(Relaxed)
    }

    /// Gives up its parts, each after those that it cites.
    pub(crate) fn take_parts(&mut self) -> Vec<Arc<Part>> {
        std::mem::take(&mut self.library).since(0)
    }

    /// The claims that answer a question, if they are proved.
    pub fn answer(&self, position: &Position, question: Question) -> Option<Vec<Claim>> {
        question.answers().into_iter().find(|claims| claims.iter().all(|&claim| self.has_proved(position, claim)))
    }

    /// Works until the question is answered or the deadline passes. A journal is first replayed, and then kept.
    pub(crate) fn search(
        &self,
        position: &Position,
        question: Question,
        deadline: Deadline<'_>,
        mut journal: Option<&mut Journal>,
        on_progress: &dyn Fn(&Progress),
    ) -> Result<Progress, ProofError> {
        let team = self.team(position, question, deadline, journal.as_deref_mut())?;
        thread::scope(|scope| {
            for _ in 0..self.threads {
                let spawned = thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, || team.end(team.work(&mut *self.new_worker())));
                spawned.err().into_iter().for_each(|error| team.end(Err(ProofError::Thread(error))));
            }
            while !team.is_over() {
                team.wait_unless_over(PROGRESS_INTERVAL);
                on_progress(&self.progress(&team));
                if let Some(journal) = journal.as_deref_mut().filter(|journal| journal.is_due()) {
                    let notes = std::mem::take(&mut team.shared().top.unsaved);
                    journal.save(&self.library, &notes).unwrap_or_else(|error| team.end(Err(error)));
                }
            }
            team.end(Ok(()));
        });
        let progress = self.progress(&team);
        let mut shared = team.shared();
        let saved = journal.map_or(Ok(()), |journal| journal.save(&self.library, &shared.top.unsaved));
        shared.error.take().map_or(saved, Err).map(|()| progress)
    }

    /// Splits what is left into about `count` jobs, hardest first, and notes that in the journal.
    pub(super) fn share_out(
        &self,
        position: &Position,
        (question, count): (Question, usize),
        deadline: Deadline<'_>,
        journal: &mut Journal,
    ) -> Result<Vec<(Statement, f32)>, ProofError> {
        let team = self.team(position, question, deadline, Some(journal))?;
        let mut shared = team.shared();
        team.plan(&mut shared, &mut *self.new_worker(), Some(count))?;
        journal.save(&self.library, &shared.top.unsaved)?;
        Ok(shared.queue.iter().rev().map(|&(job, estimate)| (job, estimate.work)).collect())
    }

    fn team<'t>(
        &'t self,
        position: &Position,
        question: Question,
        deadline: Deadline<'t>,
        journal: Option<&mut Journal>,
    ) -> Result<Team<'t>, ProofError> {
        let team = Team::new(self, *position, question, deadline);
        if let Some(journal) = journal {
            let (mut shared, mut worker) = (team.shared(), self.new_worker());
            for (statement, note) in journal.take_notes() {
                shared.top.apply(statement, note, &mut *worker)?;
            }
            shared.top.unsaved.clear();
        }
        Ok(team)
    }

    fn new_worker(&self) -> Box<dyn Worker + '_> {
        // As much again as the top tree's share is left for the parts, and for writing them.
        let memory = (self.memory - 2 * (self.memory / Self::TOP_TREE_DIVISOR)) / self.threads;
        Instructions::default().dispatch(self.board, self.rules, NewWorker(self, memory))
    }

    fn progress(&self, team: &Team<'_>) -> Progress {
        let shared = team.shared();
        let jobs = || shared.queue.iter().chain(&shared.running);
        let work_left = jobs().fold(0.0, |sum, (_, estimate)| sum + f64::from(estimate.work));
        Progress { aim: shared.aim.clone(), expansions: self.expansions.load(Relaxed), jobs: jobs().count(), work_left }
    }

    fn has_proved(&self, position: &Position, claim: Claim) -> bool {
        self.verdict(about(position, claim)) == Some(true)
    }
}
