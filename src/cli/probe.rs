//! `probe`: a position's value, the reasons for it, and its ranked turns.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::remedy::{Remedy, unanswered, warn};
use super::{Failure, Options, batch, duration, note, report, unknown};
use crate::{Explanation, Extras, ProofLine, Search, Value};
use fanorona_api::write_answer;

#[derive(clap::Args)]
pub struct ProbeArgs {
    /// The position, such as "3WW4/W8/9/2B6/1B1B5 w", or `start`
    #[arg(required_unless_present = "batch")]
    position: Vec<String>,

    /// Also play the value out: a win against the longest defence, a draw against the most testing attack
    #[arg(long)]
    line: bool,

    /// Also refute each mistake by a short line
    #[arg(long)]
    refute: bool,

    /// Add estimated chances to the JSON wherever a value is not exact; text always has them
    #[arg(long)]
    estimate: bool,

    /// Add to the JSON the replies that lose after each sound turn; text always has them
    #[arg(long)]
    traps: bool,

    /// Print one JSON object a position
    #[arg(long)]
    json: bool,

    /// Search this long for proofs of what cannot be looked up, such as 30s; 0s turns the search off
    /// [default: up to three seconds' work, and none in a batch]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time: Option<Duration>,

    /// First build the tables that are missing
    #[arg(long)]
    build: bool,

    /// Read a position a line from FILE (`-` is standard input), and print position, value and dtc for each
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "line", "build"])]
    batch: Option<PathBuf>,
}

pub fn run(args: ProbeArgs, options: &Options) -> Result<(), Failure> {
    let (estimate, traps) = (args.estimate || !args.json, args.traps || !args.json);
    let extras = Extras { line: args.line, estimate, traps, refute: args.refute };
    if let Some(file) = &args.batch {
        if !args.json && (args.estimate || args.traps || args.refute) {
            return Err(Failure::usage("the plain rows of a batch have no room for estimates, traps or refutations")
                .help("add --json"));
        }
        return batch::run(file, args.json, args.time.map_or(Search::Off, Search::For), extras, options);
    }
    let position = options.position(&args.position)?;
    let looked_up = || {
        let extras = Extras { line: args.line, ..Extras::default() };
        options.oracle().map(|oracle| oracle.explain(&position, options.rules, Search::Off, extras))
    };
    if args.build && !looked_up()?.is_ok_and(|explained| is_complete(&explained)) {
        Remedy::new(&position, options).apply(options)?;
    }
    let (oracle, search) = (options.oracle()?, args.time.map_or(Search::Brief, Search::For));
    let explained = oracle.explain(&position, options.rules, search, extras);
    warn(&oracle);
    let explained = explained.map_err(|error| unanswered(&error, options))?;

    let mut out = BufWriter::new(io::stdout().lock());
    if args.json { write_answer(&mut out, &explained) } else { report::write(&mut out, &explained, options.rules) }?;
    out.flush()?;

    let answer = &explained.answer;
    match (answer.proved.value(), &answer.missing) {
        (None, _) => {
            let failure = Failure::missing(unknown::what_is_known(answer));
            return Err(unknown::remedies(answer, search, &oracle, options).into_iter().fold(failure, Failure::help));
        }
        _ if args.json || is_complete(&explained) => {}
        (_, Some(_)) if let Some(missing) = explained.line.as_ref().and_then(ProofLine::needs) => {
            note(format_args!("help: {}", Remedy::for_slice(position.board(), missing.table().slice).help(options)));
        }
        (_, None) => note(format_args!(
            "note: the tables in {} do not give every value and distance above\nhelp: {}",
            options.folder()?.display(),
            Remedy::new(&position, options).help(options)
        )),
        _ if args.time.is_none() && answer.turns.iter().any(|turn| turn.proved.value().is_none()) => {
            note("note: some turns have no exact value; `--time 1m` searches for them");
        }
        _ => {}
    }
    Ok(())
}

/// Whether more tables would add nothing but distances to the end.
fn is_complete(Explanation { answer, line, .. }: &Explanation) -> bool {
    let is_known = |value, dtc: Option<u16>| value == Some(Value::Draw) || dtc.is_some();
    is_known(answer.proved.value(), answer.dtc)
        && answer.turns.iter().all(|turn| is_known(turn.proved.value(), turn.dtc))
        && line.as_ref().and_then(ProofLine::needs).is_none()
}
