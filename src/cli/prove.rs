//! `prove`: finds a position's value by search down to the tables, and writes a certificate.

use std::io::{self, Write};
use std::num::NonZeroU16;
use std::path::{Path, PathBuf, is_separator};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration};
use serde_json::json;

use super::build::stone_count;
use super::build_estimate::megabytes;
use super::interrupt::stoppable;
use super::progress::Ticker;
use super::{Failure, Options, folder, note, remedy};
pub use crate::query::duration;
use crate::{Position, ProbeError, Tablebase};
use fanorona_bulk::machine_memory;
use fanorona_oracle::proof::{Archive, Guide, Progress, ProofError, Prover, Question, default_folder};
use fanorona_tables::tablebase::{Bounds, Deadline, Inventory};
use fanorona_verify::certificate::{CertificateFault, Claim, Part};

#[derive(clap::Args)]
pub struct Args {
    /// The position to prove
    #[arg(default_value = "start")]
    position: Vec<String>,

    /// A file for the whole proof, or a folder whose certificates it may rest on [default: `proofs` among the tables]
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    out: Option<PathBuf>,

    /// Stop after this long, such as 90s or 30m; the same command goes on from there
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time: Option<Duration>,

    /// Settle only this claim for the side to move: win, loss, not-loss or not-win
    #[arg(long)]
    claim: Option<Claim>,

    /// Rest on no table of more than N stones, so that the proof is cheaper to check
    #[arg(long, value_name = "N", value_parser = stone_count)]
    stones: Option<u32>,

    /// Search nothing: list what is left as about N jobs, for other machines to prove into the same folder
    #[arg(long, value_name = "N", conflicts_with_all = ["time", "json"])]
    jobs: Option<NonZeroU16>,

    /// Print the result as a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let (began, position) = (Instant::now(), options.position(&args.position)?);
    let (threads, memory) = (rayon::current_num_threads(), options.memory.unwrap_or(machine_memory() / 2));
    let least = (2 * Prover::LEAST_MEMORY * threads) as u64;
    if memory < least {
        let error = format!("a proof on {threads} threads needs --memory {} at least", megabytes(least));
        return Err(Failure::failed(error).help("allow it that much, or fewer --threads"));
    }
    // The tables' cache gets a third.
    let third = usize::try_from(memory / 3).unwrap_or(usize::MAX / 3);
    let tables = Tablebase::with_cache(options.folder()?, third).map_err(Failure::failed)?;
    let mut prover = Prover::new(&tables, position.board(), options.rules);
    prover.horizon = tables.inventory(position.board(), options.rules).horizon(args.stones.unwrap_or(u32::MAX));
    let guide = Guide::open(tables.folder(), position.board(), options.rules);
    prover.guide = guide.map_err(|error| failure(error, options))?;
    (prover.threads, prover.memory) = (threads, 2 * third);

    let out = args.out.clone().unwrap_or_else(|| default_folder(tables.folder()));
    let is_folder = args.out.is_none() || out.is_dir() || out.to_string_lossy().ends_with(is_separator);
    let question = args.claim.map_or(Question::Value, Question::Whether);
    let archive = Archive::open(&prover, (position, question), (&out, is_folder));
    let run = Run { args: &args, options, prover: &prover, position, began };
    let mut archive = archive.map_err(|error| failure(error, options))?;
    archive.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    if let Some(count) = args.jobs {
        return run.list_jobs(&mut archive, count.get().into());
    }
    let progress = run.search(&mut archive)?;
    let claims = prover.answer(&position, question);
    let bounds =
        archive.confirm_all_but(claims.as_deref().unwrap_or_default()).map_err(|error| failure(error, options))?;
    match claims {
        Some(claims) => run.finish(archive, &claims, bounds, &progress),
        None => run.give_up(&archive.unfinished, bounds, &progress),
    }
}

struct Run<'a> {
    args: &'a Args,
    options: &'a Options,
    prover: &'a Prover<'a>,
    position: Position,
    began: Instant,
}

impl Run<'_> {
    fn list_jobs(&self, archive: &mut Archive<'_>, count: usize) -> Result<(), Failure> {
        let jobs = stoppable(|stop| archive.share_out(count, Deadline { earliest: self.began, at: None, stop }));
        let mut out = io::stdout().lock();
        for (job, work) in jobs.map_err(|error| failure(error, self.options))? {
            writeln!(out, "{}\t{}\t{work:.0}", job.position(self.position.board()), job.claim)?;
        }
        Ok(())
    }

    fn search(&self, archive: &mut Archive<'_>) -> Result<Progress, Failure> {
        let (ticker, at) = (Ticker::start(), self.args.time.and_then(|time| self.began.checked_add(time)));
        let show = |progress: &Progress| ticker.show(self.standing(progress));
        let searched = stoppable(|stop| archive.search(Deadline { earliest: self.began, at, stop }, &show));
        searched.map_err(|error| failure(error, self.options))
    }

    fn standing(&self, Progress { aim, expansions, jobs, work_left }: &Progress) -> String {
        let aim = aim.iter().map(Claim::to_string).collect::<Vec<String>>().join(" and ");
        let seconds = self.began.elapsed().as_secs_f64() * work_left / *expansions as f64;
        let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| time.as_secs() < 1 << 40);
        let time = time.map_or(String::new(), |time| format!(" ({})", HumanDuration(time)));
        let done = HumanCount(*expansions);
        format!("proving {aim}: {done} positions expanded; {jobs} jobs left, guessed at {work_left:.1e} more{time}")
    }

    fn finish(
        &self,
        archive: Archive<'_>,
        claims: &[Claim],
        bounds: Bounds,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let (ticker, checked) = (Ticker::start(), AtomicU64::new(0));
        let show = |part: &Part| {
            let done = checked.fetch_add(part.positions, Relaxed) + part.positions;
            ticker.show(format!("checking the proof: {} positions done", HumanCount(done)));
        };
        let stored = archive.store(claims, &show).map_err(|error| failure(error, self.options))?;
        drop(ticker);
        let [expanded, size] = [progress.expansions, stored.positions].map(HumanCount);
        let seconds = self.began.elapsed().as_secs_f64();
        note(format_args!("expanded {expanded} positions, and checked a proof of {size} ({seconds:.1} s)"));
        if stored.files.is_empty() {
            note("the certificate was there already");
        }
        stored.files.iter().for_each(|file| note(format_args!("wrote {}", file.display())));
        self.print(bounds, progress, Some(stored.positions), &stored.files)
    }

    fn give_up(&self, unfinished: &Path, bounds: Bounds, progress: &Progress) -> Result<(), Failure> {
        self.print(bounds, progress, None, &[])?;
        let (board, rules) = (self.position.board(), self.options.rules);
        let gap = Inventory::of(&self.options.folder()?, board, rules).first_gap();
        let mut failure = Failure::failed(format_args!("stopped while {}", self.standing(progress))).help(
            format_args!("the work is kept in {}, and the same command goes on from it", folder::quoted(unfinished)),
        );
        if let Some(gap) = gap.filter(|&gap| self.args.stones.is_none_or(|stones| stones >= gap)) {
            let build = self.options.command("build", board, rules, &format!("--stones {gap}"));
            failure = failure.help(format_args!("more tables shorten a proof most: `{build}`"));
        }
        if !self.prover.guide.is_trained() {
            let train = self.options.command("train guide", board, rules, "");
            failure = failure.help(format_args!("so does a guide: `{train}`"));
        }
        Err(failure)
    }

    fn print(
        &self,
        bounds: Bounds,
        progress: &Progress,
        positions: Option<u64>,
        files: &[PathBuf],
    ) -> Result<(), Failure> {
        let value = bounds.value().map_or("unknown".to_owned(), |value| value.to_string());
        let claim = bounds.claim().unwrap_or("unknown");
        if !self.args.json {
            return Ok(writeln!(io::stdout(), "{}\t{claim}", self.position)?);
        }
        let files: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
        let object = json!({
            "fen": self.position.to_string(), "value": value, "claim": claim, "expansions": progress.expansions,
            "work_left": progress.work_left.round(), "positions": positions, "files": files,
        });
        Ok(writeln!(io::stdout(), "{object}")?)
    }
}

pub fn failure(error: ProofError, options: &Options) -> Failure {
    match &error {
        ProofError::Probe(ProbeError::Table(table)) => remedy::damaged(table, options),
        ProofError::Probe(_) => Failure::missing(error),
        ProofError::Certificate(_, CertificateFault::Foreign) | ProofError::OtherGame(..) => Failure::occupied(error),
        ProofError::Certificate(..) | ProofError::Notes(..) | ProofError::Guide(..) => {
            Failure::failed(error).help("move it away, and the work that it held is done again")
        }
        ProofError::Contradiction | ProofError::Check(_) => Failure::failed(error)
            .help("check the tables with `fanorona verify`, and the stored certificates with `fanorona check`"),
        _ => Failure::failed(error),
    }
}
