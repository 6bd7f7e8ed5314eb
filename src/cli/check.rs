//! `check`: checks certificates, and prints what they prove together.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use indicatif::HumanCount;

use super::progress::Ticker;
use super::{Failure, Options, build, note, verify};
use crate::{Board, Slice, VerifyError};
use fanorona_verify::certificate::{
    Certificate, CertificateFault, CheckError, Checker, EXTENSION, Part, ProofCheck, ProofEvent, ProofReport, Set,
    certificates_in, needs,
};

#[derive(clap::Args)]
pub struct Args {
    /// Certificates, or folders of them; in a folder, those of other rules or another --board are passed over
    #[arg(required = true, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    /// First build the tables that they rest on
    #[arg(long)]
    build: bool,

    /// Verify those tables too, so that only the referee and the checker are trusted
    #[arg(long)]
    full: bool,

    /// Fail unless the start has this value: that of --board, or of the certificates' only board, or else of sivy
    #[arg(long, value_name = "VALUE", value_parser = ["win", "draw", "loss"], ignore_case = true)]
    expect: Option<String>,
}

/// One board's parts and sets, each with its file.
type Parts = (Vec<(PathBuf, Part)>, Vec<(PathBuf, Set)>);

pub fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let boards = gather(&args.paths, options)?;
    let mut starts = BTreeMap::new();
    for (&board, parts) in &boards {
        let report = check(board, parts, &args, options)?;
        // The verdict is worth having even if nobody reads the lines.
        match report.roots.iter().try_for_each(|(position, claim)| writeln!(io::stdout(), "{position}\t{claim}")) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => return Err(error.into()),
            _ => _ = starts.insert(board, report),
        }
    }
    let Some(expected) = args.expect.map(|value| value.to_lowercase()) else { return Ok(()) };
    let board = boards.keys().next().copied().filter(|_| boards.len() == 1).unwrap_or(Board::SIVY);
    let start = format!("the start of {} under the {} rules", board.name(), options.rules);
    match starts.get(&board).and_then(|report| Some((report.start?, report))) {
        Some((claim, report)) if claim.to_string() == expected => {
            let is_proved = report.is_proved();
            let (verb, condition) =
                if is_proved { ("is proved to be", "") } else { ("is", ", if the tables are right") };
            note(format_args!("{start} {verb} a {expected} for White{condition}"));
            Ok(())
        }
        Some((claim, _)) => Err(Failure::failed(format_args!("for {start} they prove {claim}, not {expected}"))),
        None => Err(Failure::failed(format_args!("they prove nothing of {start}"))
            .help("name the board whose start is meant with --board")),
    }
}

fn gather(paths: &[PathBuf], options: &Options) -> Result<BTreeMap<Board, Parts>, Failure> {
    let (mut boards, mut others) = (BTreeMap::<Board, Parts>::new(), BTreeSet::new());
    for path in paths {
        let unreadable = |error: io::Error| faulty(path, &CertificateFault::Read(error));
        let files = if path.is_dir() { certificates_in(path).map_err(unreadable)? } else { vec![path.clone()] };
        for file in files {
            let Certificate { board, rules, parts, sets } =
                Certificate::read(&file).map_err(|it| faulty(&file, &it))?;
            if rules == options.rules && options.board.is_none_or(|wanted| wanted == board) {
                let found = boards.entry(board).or_default();
                found.0.extend(parts.into_iter().map(|part| (file.clone(), part)));
                found.1.extend(sets.into_iter().map(|set| (file.clone(), set)));
            } else if file == *path {
                let error = format!("{} is for {} under the {rules} rules", file.display(), board.name());
                let help = format!("check it with --board {} --rules {rules}", board.name());
                return Err(Failure::usage(error).help(help));
            } else if rules != options.rules {
                others.insert(rules);
            }
        }
    }
    others.iter().for_each(|rules| note(format_args!("passed over the certificates that need --rules {rules}")));
    boards.retain(|_, (parts, sets)| !parts.is_empty() || !sets.is_empty());
    if boards.is_empty() {
        let error = format!("there is no certificate for this board under the {} rules", options.rules);
        return Err(Failure::usage(error).help(format_args!("in a folder, their names end in .{EXTENSION}")));
    }
    Ok(boards)
}

fn check(board: Board, (parts, sets): &Parts, args: &Args, options: &Options) -> Result<ProofReport, Failure> {
    let (folder, rules) = (options.folder()?, options.rules);
    let all: Vec<&Part> = parts.iter().map(|(_, part)| part).collect();
    let all_sets: Vec<&Set> = sets.iter().map(|(_, set)| set).collect();
    let slices = needs(board, &all, &all_sets).into_keys().collect::<BTreeSet<Slice>>();
    let (checked, positions) = (AtomicU64::new(0), all.iter().fold(0, |sum, part| part.positions.saturating_add(sum)));
    let positions = all_sets.iter().fold(positions, |sum, set| set.positions().saturating_add(sum));
    let explain = |error: CheckError| match error {
        CheckError::Part(place, fault) => faulty(&parts[place].0, &fault),
        CheckError::Set(place, fault) => faulty(&sets[place].0, &fault),
        CheckError::Tables(VerifyError::Table(error)) if error.is_missing() => {
            let build = options.command("build", board, rules, &arguments(board, &slices));
            Failure::missing(error).help(format_args!("add --build, or build what they rest on with `{build}`"))
        }
        CheckError::Tables(VerifyError::Table(error)) => verify::table_failure(options, &error),
        _ => Failure::failed(error),
    };
    // Tables can take hours, so what needs none is checked first.
    Checker::citations(board, &all).map_err(explain)?;
    if args.build && !slices.is_empty() {
        let wanted = slices.iter().fold(build::limited(&folder, board, options), |build, &slice| build.slice(slice));
        build::perform(wanted, &folder, board, options)?;
    }
    let (began, ticker) = (Instant::now(), Ticker::start());
    let listener = &|event: ProofEvent| match event {
        ProofEvent::Checked(count) => {
            let [done, all] = [checked.fetch_add(count, Relaxed) + count, positions].map(HumanCount);
            ticker.show(format!("{board} {rules}: checked {done} of {all} positions"));
        }
        ProofEvent::Started(table) => ticker.show(format!("verifying {table}")),
        _ => {}
    };
    let check = ProofCheck {
        board,
        rules,
        parts: &all,
        sets: &all_sets,
        folder: &folder,
        verifies: args.full,
        memory: options.memory,
        listener,
    };
    let report = check.run().map_err(explain)?;
    drop(ticker);
    let (count, seconds) = (HumanCount(positions), began.elapsed().as_secs_f64());
    note(format_args!("{board} {rules}: {count} positions passed, over {} tables ({seconds:.1} s)", slices.len()));
    match report.is_proved() {
        true if slices.is_empty() => {}
        true => note("the tables passed the full check"),
        false => note("the tables were taken as right; --full verifies them"),
    }
    Ok(report)
}

/// The shortest way to name a set of slices that holds all that they reach.
fn arguments(board: Board, slices: &BTreeSet<Slice>) -> String {
    let is_whole = |stones: &u32| Slice::up_to(board, *stones).iter().all(|slice| slices.contains(slice));
    let whole = (2..=2 * board.stones_per_side()).take_while(is_whole).last();
    let is_top = |slice: &&Slice| !slices.iter().any(|other| other.stones() > slice.stones() && other.reaches(**slice));
    let beyond = slices.iter().filter(|slice| Some(slice.stones()) > whole && slice.mover() >= slice.opponent());
    let named = beyond.filter(is_top).map(|slice| format!("--slice {slice}"));
    whole.map(|stones| format!("--stones {stones}")).into_iter().chain(named).collect::<Vec<String>>().join(" ")
}

fn faulty(file: &Path, fault: &CertificateFault) -> Failure {
    let error = format!("{} {fault}", file.display());
    match fault {
        CertificateFault::Read(cause) if cause.kind() == ErrorKind::NotFound => Failure::usage(error),
        CertificateFault::Unsupported(..) => {
            Failure::failed(error).help("name the certificates that it rests on too, or their folder")
        }
        _ => Failure::failed(error),
    }
}
