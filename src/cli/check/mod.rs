//! `check`: checks certificates, and prints what they prove together and what that rests on.

mod gather;
mod progress;
mod report;

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use fanorona_verify::certificate::{CertificateFault, CheckError, Checker, ProofCheck, ProofReport, Records};

use super::{Failure, Options, build, note, verify};
use crate::{Board, Slice, VerifyError};
use gather::Gathered;
use progress::Progress;

#[derive(clap::Args)]
pub struct Args {
    /// Certificates, or folders of them; in a folder, those of other rules or another --board are passed over
    /// [default: the project's own for --board]
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    /// First build the tables that they rest on
    #[arg(long)]
    build: bool,

    /// Verify those tables too, as far as the claims need. What has passed is remembered, so a stopped run goes on
    #[arg(long)]
    full: bool,

    /// With --full: verify again the tables that have passed before
    #[arg(long, requires = "full")]
    afresh: bool,

    /// Fail unless the start has this value: that of --board, or of the certificates' only board, or else of sivy
    #[arg(long, value_name = "VALUE", value_parser = ["win", "draw", "loss"], ignore_case = true)]
    expect: Option<String>,

    /// Print an object for each board: what is proved, and what it rests on
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let boards = if args.paths.is_empty() {
        gather::own(&args, options)?
    } else {
        gather::named(&args.paths, options.board, options)?
    };
    // They lie with the user, not with the tables, so that a folder from someone else cannot vouch for itself.
    let records =
        dirs::cache_dir().map(|cache| Records { folder: cache.join("fanorona").join("verified"), afresh: args.afresh });
    let mut reports = BTreeMap::new();
    for (&board, gathered) in &boards {
        let report = check(board, gathered, records.as_ref(), &args, options)?;
        gathered.installed.iter().for_each(|bytes| fanorona_oracle::remember(bytes));
        let out = &mut io::stdout().lock();
        let written = if args.json {
            report::write_json(out, board, options.rules, gathered, &report)
        } else {
            report::write_lines(out, &report)
        };
        // The verdict is worth having even if nobody reads the lines.
        written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })?;
        note(format_args!("{board} {}: {}", options.rules, report::trusted(&report, records.as_ref())));
        reports.insert(board, report);
    }
    let Some(expected) = args.expect.map(|value| value.to_lowercase()) else { return Ok(()) };
    let board = boards.keys().next().copied().filter(|_| boards.len() == 1).unwrap_or(Board::SIVY);
    let start = format!("the start of {} under the {} rules", board.name(), options.rules);
    match reports.get(&board).and_then(|report| Some((report.start?, report.is_verified()))) {
        Some((claim, _)) if claim.to_string() != expected => {
            return Err(Failure::failed(format_args!("for {start} they prove {claim}, not {expected}")));
        }
        Some((_, true)) => note(format_args!("{start} is proved to be a {expected} for White")),
        Some((_, false)) => note(format_args!("{start} is a {expected} for White if those tables are right")),
        None => {
            let failure = Failure::failed(format_args!("they prove nothing of {start}"));
            return Err(failure.help("name the board whose start is meant with --board"));
        }
    }
    Ok(())
}

fn check(
    board: Board,
    gathered: &Gathered,
    records: Option<&Records>,
    args: &Args,
    options: &Options,
) -> Result<ProofReport, Failure> {
    let (folder, rules, parts, slices) = (options.folder()?, options.rules, &gathered.parts(), gathered.slices(board));
    let explain = |error: CheckError| match error {
        CheckError::Part(place, fault) => faulty(gathered.name_of(place, |it| it.parts.len()), &fault),
        CheckError::Set(place, fault) => faulty(gathered.name_of(place, |it| it.sets.len()), &fault),
        CheckError::Tables(VerifyError::Table(error)) if error.is_missing() => {
            let build = options.command("build", board, rules, &arguments(board, &slices));
            Failure::missing(error).help(format_args!("add --build, or build what they rest on with `{build}`"))
        }
        CheckError::Tables(VerifyError::Table(error)) => verify::table_failure(options, &error),
        _ => Failure::failed(error),
    };
    // Tables can take hours, so what needs none is checked first.
    Checker::citations(board, parts).map_err(explain)?;
    if args.build && !slices.is_empty() {
        build::perform(build_of(board, &slices, options)?, &folder, board, options)?;
    }
    let progress = Progress::new(format!("{board} {rules}"));
    let (verifies, memory) = (args.full, options.memory);
    let check = ProofCheck {
        board,
        rules,
        parts,
        sets: &gathered.sets(),
        folder: &folder,
        verifies,
        memory,
        listener: &|event| progress.show(event),
    };
    check.run_with(records).map_err(explain)
}

fn build_of<'a>(board: Board, slices: &[Slice], options: &Options) -> Result<crate::Build<'a>, Failure> {
    Ok(slices.iter().fold(build::limited(&options.folder()?, board, options), |build, &slice| build.slice(slice)))
}

/// The shortest way to name to `build` some slices that hold all that they reach.
fn arguments(board: Board, slices: &[Slice]) -> String {
    let is_whole = |stones: &u32| Slice::up_to(board, *stones).iter().all(|slice| slices.contains(slice));
    let whole = (2..=2 * board.stones_per_side()).take_while(is_whole).last();
    let beyond = largest(slices).filter(|slice| Some(slice.stones()) > whole).map(|slice| format!("--slice {slice}"));
    whole.map(|stones| format!("--stones {stones}")).into_iter().chain(beyond).collect::<Vec<String>>().join(" ")
}

/// One slice of each pair that no larger one among them reaches.
fn largest(slices: &[Slice]) -> impl Iterator<Item = Slice> {
    let is_reached = |slice: Slice| slices.iter().any(|other| other.stones() > slice.stones() && other.reaches(slice));
    slices.iter().copied().filter(move |&slice| slice.mover() >= slice.opponent() && !is_reached(slice))
}

fn faulty(name: &str, fault: &CertificateFault) -> Failure {
    let error = format!("{name} {fault}");
    match fault {
        CertificateFault::Read(cause) if cause.kind() == ErrorKind::NotFound => Failure::usage(error),
        CertificateFault::Unsupported(..) => {
            Failure::failed(error).help("name the certificates that it rests on too, or their folder")
        }
        _ => Failure::failed(error),
    }
}
