//! One prover's attempt at the question: its search, its journal, and the check of what it finds.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration};
use serde_json::json;

use super::archive::Archive;
use super::files::{damaged, unusable, write_file};
use super::fortresses::StoredFortresses;
use super::journal::Journal;
use crate::cli::build::default_slices;
use crate::cli::interrupt::stoppable;
use crate::cli::options::quoted;
use crate::cli::progress::{Periodic, Ticker};
use crate::cli::{Failure, Options, note, remedy};
use crate::{Board, Bounds, Position, ProbeError, Rules, Slice};
use fanorona_certificate::{Claim, Part, Set, bounds_of};
use fanorona_oracle::closure::{Closure, Growth};
use fanorona_oracle::proof::{ProofError, ProofProgress, ProofRun, Prover, Question, about};
use fanorona_platform::{Deadline, check_writable};
use fanorona_rules::SliceSet;
use fanorona_verify::certificate::{ProofCheck, ProofEvent};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
const CHECK_ADVICE: &str = "check the tables with `fanorona verify`, and the stored certificates with `fanorona check`";

/// What the command is asked, and where its answer goes.
pub struct ProofOrder<'a> {
    pub position: Position,
    pub question: Question,
    /// The arguments that tell this proof from others in the same place.
    pub request: String,
    pub archive: Archive<'a>,
    pub began: Instant,
    pub time: Option<Duration>,
    pub json: bool,
    pub options: &'a Options,
}

pub struct Attempt<'a> {
    order: &'a ProofOrder<'a>,
    pub prover: &'a Prover<'a>,
    /// The fortresses from which the prover is given bounds, if he may use any.
    fortresses: Option<&'a StoredFortresses<'a>>,
    journal: Journal,
    progress: ProofProgress,
}

impl<'a> Attempt<'a> {
    /// Hands the prover all the earlier work that rests on no more tables than he has, beginning with some `others`.
    pub fn begin(
        order: &'a ProofOrder<'a>,
        prover: &'a Prover<'a>,
        fortresses: Option<&'a StoredFortresses<'a>>,
        others: Vec<Arc<Part>>,
    ) -> Result<Self, Failure> {
        // The folder of the work may be left from a run that had other rights.
        let work = order.archive.work_folder();
        work.parent().into_iter().chain([&*work]).try_for_each(|it| check_writable(it).map_err(unusable(it)))?;
        let (mut journal, mut parts) = Journal::open(&work, &order.position, prover.rules, &order.request)?;
        parts.splice(..0, others.into_iter().chain(order.archive.earlier.parts().cloned()));
        parts.retain(|part| part.slices.iter().all(|&slice| prover.horizon.contains(slice)));
        prover.library.add_all(prover.board, &parts);
        // What is left out may rest on a fortress. The journal has each part after those that it cites.
        parts.retain(|part| prover.library.find(about(&part.root, part.claim)).is_none());
        if let Some(fortresses) = fortresses.filter(|_| !parts.is_empty()) {
            fortresses.load(prover.memory);
            let is_supported = |part: &Arc<Part>| part.cites.iter().all(|&cite| prover.verdict(cite) == Some(true));
            parts.into_iter().filter(is_supported).for_each(|part| prover.library.add(part));
        }
        journal.stored = prover.library.since(0).len();
        Ok(Self { order, prover, fortresses, journal, progress: ProofProgress::default() })
    }

    /// The claims that answer the question, if they are proved by now.
    pub fn answer(&self) -> Option<Vec<Claim>> {
        self.prover.answer(&self.order.position, self.order.question)
    }

    /// Whether the question is answered by parts that rest on no fortress.
    pub fn has_parts(&self) -> bool {
        self.answer().is_some_and(|claims| self.prover.stands_alone(&self.order.position, &claims))
    }

    /// A stored set that answers the question, and rests on no more tables than the prover has.
    pub fn earlier_set(&self) -> Option<&'a Set> {
        let ProofOrder { position, question, archive, .. } = self.order;
        archive.earlier.sets().find(|set| {
            question.answers().iter().any(|claims| claims.iter().all(|&claim| set.roots.contains(&(*position, claim))))
                && set.slices.iter().all(|&slice| self.prover.horizon.contains(slice))
        })
    }

    /// Prints what is left as about `count` jobs, for other machines to prove into the same folder.
    pub fn list_jobs(mut self, count: usize) -> Result<(), Failure> {
        let jobs = stoppable(|stop| {
            let run = self.resume(stop)?;
            let jobs = run.share_out(count).map_err(|error| self.failure(error))?;
            self.journal.save(&self.prover.library, &run.take_notes()).map(|()| jobs)
        })?;
        let (mut out, board) = (io::stdout().lock(), self.prover.board);
        Ok(jobs
            .iter()
            .try_for_each(|(job, work)| writeln!(out, "{}\t{}\t{work:.0}", job.position(board), job.claim))?)
    }

    /// Searches until the question is answered or the time is up, and keeps the journal.
    pub fn search(&mut self) -> Result<(), Failure> {
        let (ticker, showing, began) = (Ticker::start(), Periodic::every(PROGRESS_INTERVAL), self.order.began);
        stoppable(|stop| {
            let (run, library) = (self.resume(stop)?, &self.prover.library);
            let (fortresses, deadline) = (self.fortresses, self.deadline(stop));
            let saving = RefCell::new((&mut self.journal, Ok(())));
            let tick = || {
                if showing.is_due() {
                    ticker.show(standing(&run.progress(), began));
                    let (journal, saved) = &mut *saving.borrow_mut();
                    if saved.is_ok() && journal.is_due() {
                        *saved = journal.save(library, &run.take_notes()).inspect_err(|_| run.stop());
                    }
                }
            };
            let searched = match fortresses {
                None => run.run(&tick),
                Some(fortresses) => fortresses.relieve(&run, &tick, deadline, &|line| ticker.show(line)),
            };
            let (journal, saved) = saving.into_inner();
            let saved = saved.and_then(|()| journal.save(library, &run.take_notes()));
            self.progress = run.progress();
            searched.map_err(|error| self.failure(error)).and(saved)
        })
    }

    /// Has the checker confirm some proved claims, and stores their parts in place of the unfinished work.
    pub fn store_parts(self, claims: &[Claim]) -> Result<(), Failure> {
        let (bounds, position, earlier) =
            (self.confirm_all_but(claims)?, self.order.position, &self.order.archive.earlier);
        let mut parts = self.supporting(claims);
        let is_labelled =
            |claim: Claim| earlier.parts().any(|part| part.asked && (part.root, part.claim) == (position, claim));
        parts.extend(
            claims.iter().filter(|&&claim| !is_labelled(claim)).map(|&claim| self.prover.label(position, claim).into()),
        );
        self.check(&parts, None)?;
        let positions = parts.iter().map(|part| part.positions).sum();
        let files = self.order.archive.store_parts(parts)?;
        self.finish(bounds, (positions, &files), None)
    }

    /// Makes a set on the `resting` tables for claims that are proved over the prover's larger ones, and stores it.
    pub fn close_set(self, claims: &[Claim], resting: SliceSet) -> Result<(), Failure> {
        let (ticker, (saved, paths), checkpoint) = (Ticker::start(), self.journal.checkpoints()?, RefCell::new(None));
        let standing = |Growth { positions, waiting }| {
            format!("closing a set: {} kept, {} still to answer", HumanCount(positions), HumanCount(waiting))
        };
        let save = |resumed: Option<usize>, bytes: &[u8]| {
            let path = &paths[resumed.unwrap_or(saved.len())];
            checkpoint.replace(Some(path.clone()));
            let written = self.journal.lay_claim().and_then(|()| write_file(path, bytes));
            written.map_err(|error| ProofError::File(path.clone(), error))
        };
        let closed = stoppable(|stop| {
            let closure = Closure::new(self.prover, self.order.position, claims, resting)?;
            closure.run((&saved, &save), self.deadline(stop), &|growth| ticker.show(standing(growth)))
        });
        drop(ticker);
        match closed.map_err(|error| self.failure(error))? {
            (Some(set), _) => self.store_set(&set, checkpoint.take()),
            (None, growth) => self.print(Bounds::ANY, None).and(Err(self.stopped(&standing(growth)))),
        }
    }

    /// Has the checker confirm a set, and stores it in place of the unfinished work.
    pub fn store_set(self, set: &Set, checkpoint: Option<PathBuf>) -> Result<(), Failure> {
        let ProofOrder { archive, position, .. } = self.order;
        if !archive.is_folder() || archive.earlier.sets().all(|earlier| earlier != set) {
            self.check(&[], Some(set))?;
        }
        let claims = set.roots.iter().filter(|(root, _)| root == position).map(|&(_, claim)| bounds_of(claim));
        self.finish(claims.fold(Bounds::ANY, Bounds::and), (set.positions(), &archive.store_set(set)?), checkpoint)
    }

    /// Prints what is proved short of an answer, and fails with advice on how to go on.
    pub fn give_up(&self) -> Result<(), Failure> {
        self.print(self.confirm_all_but(&[])?, None)?;
        let (&Prover { board, rules, tables, .. }, options) = (self.prover, self.order.options);
        let mut failure = self.stopped(&standing(&self.progress, self.order.began));
        if let Some(gap) = next_even_slice(board, rules, &tables.inventory(board, rules).horizon(u32::MAX)) {
            let build = options.command("build", board, rules, &format!("--slice {gap}"));
            failure = failure.help(format_args!("more tables shorten a proof most: `{build}`"));
        }
        if !self.prover.guide.is_trained() {
            failure =
                failure.help(format_args!("so does a guide: `{}`", options.command("train guide", board, rules, "")));
        }
        Err(failure)
    }

    fn resume(&self, stop: &'a AtomicBool) -> Result<ProofRun<'a>, Failure> {
        let run = ProofRun::new(self.prover, self.order.position, self.order.question, self.deadline(stop));
        run.replay(&self.journal.notes).map(|()| run).map_err(|error| self.failure(error))
    }

    fn deadline(&self, stop: &'a AtomicBool) -> Deadline<'a> {
        let ProofOrder { began, time, .. } = *self.order;
        Deadline { earliest: began, at: time.and_then(|time| began.checked_add(time)), stop }
    }

    fn supporting(&self, claims: &[Claim]) -> Vec<Arc<Part>> {
        self.prover.library.supporting(claims.iter().map(|&claim| about(&self.order.position, claim)).collect())
    }

    /// All that parts prove of the position. What some claims do not imply of that, the checker confirms now.
    fn confirm_all_but(&self, claims: &[Claim]) -> Result<Bounds, Failure> {
        let bounds = |claims: &[Claim]| claims.iter().map(|&claim| bounds_of(claim)).fold(Bounds::ANY, Bounds::and);
        let proved =
            Vec::from_iter(Claim::ALL.into_iter().filter(|&it| self.prover.stands_alone(&self.order.position, &[it])));
        if bounds(claims) != bounds(&proved) {
            self.check(&self.supporting(&proved), None)?;
        }
        Ok(bounds(&proved))
    }

    /// Runs the checker on a set, or else on some parts.
    fn check(&self, parts: &[Arc<Part>], set: Option<&Set>) -> Result<(), Failure> {
        let (Prover { board, rules, tables, memory, .. }, ticker) = (self.prover, Ticker::start());
        let (parts, sets) = (Vec::from_iter(parts.iter().map(Arc::as_ref)), Vec::from_iter(set));
        let all = HumanCount(set.map_or(parts.iter().map(|part| part.positions).sum(), Set::positions));
        let listener = &|event: ProofEvent<'_>| {
            if let ProofEvent::Checked(count) = event {
                ticker.bar.inc(count);
                ticker
                    .show(format!("checking the proof: {} of {all} positions done", HumanCount(ticker.bar.position())));
            }
        };
        let check =
            ProofCheck { memory: Some(*memory as u64), listener, ..ProofCheck::new(*board, *rules, &parts, &sets) };
        let checked = if set.is_some() { check.run(tables.folder()).map(drop) } else { check.probe_parts(tables) };
        checked.map_err(|error| {
            let failure = Failure::failed(format_args!("the finished proof did not pass its check: {error}"));
            self.suspecting_fortresses(failure.help(CHECK_ADVICE))
        })
    }

    fn finish(self, bounds: Bounds, stored: (u64, &[PathBuf]), checkpoint: Option<PathBuf>) -> Result<(), Failure> {
        let ([expanded, size], files) = ([self.progress.expansions, stored.0].map(HumanCount), stored.1);
        let seconds = self.order.began.elapsed().as_secs_f64();
        note(format_args!("expanded {expanded} positions, and checked a proof of {size} ({seconds:.1} s)"));
        if files.is_empty() {
            note("the certificate was there already");
        }
        files.iter().for_each(|file| note(format_args!("wrote {}", file.display())));
        let printed = self.print(bounds, Some(stored));
        self.journal.finish(checkpoint);
        printed
    }

    /// `stored` has the size of a finished proof, and its new files.
    fn print(&self, bounds: Bounds, stored: Option<(u64, &[PathBuf])>) -> Result<(), Failure> {
        let (position, claim) = (self.order.position, bounds.claim().unwrap_or("unknown"));
        if !self.order.json {
            return Ok(writeln!(io::stdout(), "{position}\t{claim}")?);
        }
        let value = bounds.value().map_or("unknown".to_owned(), |value| value.to_string());
        let files = Vec::from_iter(stored.iter().flat_map(|it| it.1).map(|file| file.to_string_lossy()));
        let object = json!({
            "fen": position.to_string(), "value": value, "claim": claim, "expansions": self.progress.expansions,
            "work_left": self.progress.work_left.round(), "positions": stored.map(|it| it.0), "files": files,
        });
        Ok(writeln!(io::stdout(), "{object}")?)
    }

    fn stopped(&self, standing: &str) -> Failure {
        let help =
            format!("the work is kept in {}, and the same command goes on from it", quoted(&self.journal.folder));
        Failure::failed(format_args!("stopped while {standing}")).help(help)
    }

    fn failure(&self, error: ProofError) -> Failure {
        let is_false = matches!(error, ProofError::Contradiction | ProofError::Unanswered(_));
        let failure = failure(error, self.order.options);
        if is_false { self.suspecting_fortresses(failure) } else { failure }
    }

    /// Adds advice on the stored fortresses to a failure that a false one could cause.
    fn suspecting_fortresses(&self, failure: Failure) -> Failure {
        self.fortresses.iter().flat_map(|it| it.paths()).fold(failure, |failure, path| {
            failure.help(format_args!(
                "or delete {} and {}, which are made again",
                quoted(&path),
                quoted(&self.journal.folder)
            ))
        })
    }
}

fn standing(ProofProgress { aim, expansions, jobs, work_left }: &ProofProgress, began: Instant) -> String {
    let aim = aim.iter().map(Claim::to_string).collect::<Vec<String>>().join(" and ");
    let seconds = began.elapsed().as_secs_f64() * work_left / *expansions as f64;
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| time.as_secs() < 1 << 40);
    let time = time.map_or(String::new(), |time| format!(" ({})", HumanDuration(time)));
    let done = HumanCount(*expansions);
    format!("proving {aim}: {done} positions expanded; {jobs} jobs left, guessed at {work_left:.1e} more{time}")
}

pub fn failure(error: ProofError, options: &Options) -> Failure {
    match &error {
        ProofError::Probe(ProbeError::Table(table)) => remedy::damaged(table, options),
        ProofError::Probe(_) => Failure::missing(error),
        ProofError::File(..) => Failure::failed(error),
        ProofError::Guide(..) => damaged(error),
        ProofError::SetTooLarge(_) => {
            Failure::failed(error).help("the work is kept: go on with more --memory, or begin again with more --stones")
        }
        ProofError::Contradiction | ProofError::Unanswered(_) | ProofError::Check(_) => {
            Failure::failed(error).help(CHECK_ADVICE)
        }
    }
}

/// The slice to build next for a search: the last even one of a plain build, and after that the first that is missing.
/// Lopsided endings are easy without their tables.
fn next_even_slice(board: Board, rules: Rules, installed: &SliceSet) -> Option<Slice> {
    let (mut missing, defaults) = (Slice::up_to(board, u32::MAX), default_slices(board, rules));
    missing.retain(|&slice| {
        matches!(slice.mover().checked_sub(slice.opponent()), Some(0 | 1)) && !installed.contains(slice)
    });
    missing.iter().rfind(|slice| defaults.contains(slice)).or(missing.first()).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stopped_proof_is_advised_tables_that_would_shorten_it() {
        let after = |built: &str| {
            let installed = built.parse::<Slice>().unwrap().reachable(Board::SIVY).collect();
            next_even_slice(Board::SIVY, Rules::Standard, &installed).unwrap().to_string()
        };
        assert_eq!(["1v1", "4v3", "5v4"].map(after), ["4v3", "4v4", "5v5"]);
    }
}
