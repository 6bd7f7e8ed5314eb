//! `probe`: a position's value and its ranked turns.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use super::remedy::{Remedy, damaged};
use super::{Failure, Options, batch, build, note, report};
use crate::query::{Answer, json};

#[derive(clap::Args)]
pub struct Args {
    /// The position, such as "3WW4/W8/9/2B6/1B1B5 w", or `start`
    #[arg(required_unless_present = "batch")]
    position: Vec<String>,

    /// Also play best turns to the end, or to a draw's first repetition
    #[arg(long)]
    line: bool,

    /// Print one JSON object a position
    #[arg(long)]
    json: bool,

    /// First build the tables that are missing
    #[arg(long)]
    build: bool,

    /// Read a position a line from FILE (`-` is standard input), and print position, value and dtc for each
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "line", "build"])]
    batch: Option<PathBuf>,
}

pub fn run(args: Args, options: &Options) -> Result<(), Failure> {
    if let Some(file) = &args.batch {
        return batch::run(file, args.json, options);
    }
    let position = options.position(&args.position)?;
    // Opened anew each time, since a build may replace a file that was open.
    let ask = || options.tablebase().map(|tables| Answer::new(&tables, position, options.rules, args.line));
    let mut answer = ask()?;
    if args.build
        && !answer.as_ref().is_ok_and(Answer::is_complete)
        && let Some(build) = Remedy::new(&position, options).within_reach(options)?
    {
        build::perform(build, &options.folder()?, position.board(), options)?;
        answer = ask()?;
    }
    let answer = answer.map_err(|error| damaged(&error, options))?;

    let mut out = BufWriter::new(io::stdout().lock());
    if args.json { json::write_answer(&mut out, &answer) } else { report::write(&mut out, &answer) }?;
    out.flush()?;

    let help = || Remedy::new(&position, options).help(options);
    match &answer.probe {
        Err(table) => return Err(Failure::missing(table).help(help())),
        Ok(_) if args.json || answer.is_complete() => {}
        Ok(_) => note(format_args!(
            "note: the tables in {} do not give every value and distance above\nhelp: {}",
            options.folder()?.display(),
            help()
        )),
    }
    Ok(())
}
