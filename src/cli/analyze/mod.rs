//! `analyze`: records, with the turns that changed their value marked.

mod summary;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rayon::prelude::*;

use super::options::VelaOptions;
use super::remedy::{Remedy, damaged, warn};
use super::{ExitStatus, Failure, Options, duration, input, note};
use fanorona_api::review_json;
use fanorona_platform::Limits;
use fanorona_play::{Engine, Review, is_ending};
use fanorona_rules::notation::Record;
use fanorona_rules::{ToMessage, message};
use summary::SummaryTables;

#[derive(clap::Args)]
pub struct AnalyzeArgs {
    /// A file of one game or many, in FGN or as a bare list of turns; `-` is standard input
    #[arg(value_hint = clap::ValueHint::FilePath)]
    game: PathBuf,

    /// Print a row for each game and each player, instead of the records
    #[arg(long)]
    summary: bool,

    /// Print one JSON object a game, or a row
    #[arg(long)]
    json: bool,

    /// Search each game this long for proofs, such as 30s; 0s turns the search off [default: a few seconds' work]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,

    /// The positions to search for each estimate; 0 makes no estimates
    #[arg(long, value_name = "N", default_value_t = Review::ESTIMATE_NODES)]
    nodes: u64,

    #[command(flatten, next_help_heading = "For games whose tags name no vela")]
    vela: VelaOptions,
}

pub fn run(args: AnalyzeArgs, options: &Options) -> Result<(), Failure> {
    if args.vela.vela.is_none() && (args.vela.terms.threshold.is_some() || args.vela.terms.no_capture.is_some()) {
        return Err(Failure::usage("--threshold and --no-capture are terms of a vela, and need --vela here"));
    }
    options.board.map(|board| args.vela.variant(board, options.rules)).transpose()?;
    let assumed = args.vela.assumed(options.board_or_default(), options.rules);
    let mut records = Record::read_each(&read(&args.game)?, assumed).map_err(|error| in_file(&args.game, error))?;
    let (oracle, stop) = (options.oracle()?, AtomicBool::new(false));
    let (proofs, limits) = (args.time.map_or(Review::PROOF_LIMITS, Limits::time), Limits::nodes(args.nodes));
    let analyse = |record: Record| {
        Review::new(&Engine::with_hash(Review::HASH_BYTES), Some(&oracle), &record, proofs, limits, &stop)
    };
    let at_once = if args.time.is_some_and(|time| !time.is_zero()) { 1 } else { 4 * rayon::current_num_threads() };
    let (mut failures, mut unreached, mut is_first) = (Vec::<ExitStatus>::new(), None, true);
    let (mut summary, mut number) = (args.summary.then(|| SummaryTables::new(args.json)), 0);
    while let batch = records.by_ref().take(at_once).collect::<Vec<_>>()
        && !batch.is_empty()
    {
        for review in batch.into_par_iter().map(|record| record.map(analyse)).collect::<Vec<_>>() {
            number += 1;
            let failure = match review {
                Ok(review) => {
                    match &mut summary {
                        Some(summary) => summary.add(number, &review)?,
                        None => write(&review, args.json, std::mem::take(&mut is_first))?,
                    }
                    let rules = review.record.variant.rules;
                    unreached = unreached.or(review.last_unknown.filter(is_ending).zip(Some(rules)));
                    review.damage.map(|error| damaged(&error, options)).or(review.unproved.map(Failure::failed))
                }
                Err(error) => Some(in_file(&args.game, error)),
            };
            if let Some(failure) = failure {
                failure.report();
                failures.push(failure.status);
            }
        }
    }
    summary.map_or(Ok(()), SummaryTables::finish)?;
    warn(&oracle);
    if let Some((position, rules)) = unreached.filter(|_| !args.json && failures.is_empty()) {
        let options = &options.with_rules(rules);
        let (folder, help) = (oracle.tables().folder().display(), Remedy::new(&position, options).help(options));
        note(format_args!("note: the tables in {folder} do not reach the ending {position}"));
        note(format_args!("help: {help}"));
    }
    failures.into_iter().min().map_or(Ok(()), |status| Err(Failure::silent(status)))
}

fn write(review: &Review, as_json: bool, is_first: bool) -> io::Result<()> {
    let text = match as_json {
        true => format!("{}\n", review_json(review)),
        false => format!("{}{review}", if is_first { "" } else { "\n" }),
    };
    io::stdout().write_all(text.as_bytes())
}

/// A file of records, or as much of it as shows that it is too large.
pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let (mut bytes, most) = (Vec::new(), Record::MAX_BYTES as u64 + 1);
    let result = input::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    result.map_err(|error| Failure::invalid(message!("cannot read {file}: {error}", file = path.display(), error)))?;
    Ok(bytes)
}

/// A fault in a file of records.
pub fn in_file(path: &Path, error: impl ToMessage) -> Failure {
    Failure::invalid(message!("{file}: {error}", file = input::name(path), error))
}
