//! `sample`: random positions of some slices, with their values and distances.

use std::io::{self, BufWriter, Write};

use rayon::prelude::*;
use serde_json::json;

use super::build::stone_count;
use super::remedy::{build_arguments, list, unprobed};
use super::{Failure, Options, note};
use crate::{Position, Probe, Sample, SampleError, Slice};

/// The positions that are drawn between two writes.
const BATCH: u64 = 4096;

#[derive(clap::Args)]
pub struct SampleArgs {
    /// Draw from this slice; may be repeated
    #[arg(long, value_name = "4v3", required_unless_present = "stones")]
    slice: Vec<Slice>,

    /// Draw from every slice of up to N stones, or `all`. Each position is as likely, so large slices give the most
    #[arg(long, value_name = "N", value_parser = stone_count)]
    stones: Option<u32>,

    /// How many positions to draw
    #[arg(long, value_name = "N")]
    count: u64,

    /// Only positions in which the mover has no capture
    #[arg(long)]
    quiet: bool,

    /// A win, a draw and a loss in rotation
    #[arg(long)]
    balanced: bool,

    /// Draw the same positions again [default: a new seed, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Print an object for each position
    #[arg(long)]
    json: bool,
}

pub fn run(args: SampleArgs, options: &Options) -> Result<(), Failure> {
    let wanted = build_arguments(args.stones, args.slice.iter().copied());
    let explain = |error| match error {
        SampleError::Probe(error) => unprobed(error, &wanted, options),
        error => Failure::usage(error),
    };
    let (tables, board) = (options.tablebase()?, options.board_or_default());
    let slices = [Slice::up_to(board, args.stones.unwrap_or(0)), args.slice].concat();
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let sample = Sample::across(&tables, board, options.rules, &slices, args.quiet, seed);
    let sample = if args.balanced { sample.and_then(Sample::balanced) } else { sample }.map_err(explain)?;
    for value in sample.left_out() {
        note(format_args!(
            "warning: a {value} is too rare in {}, or impossible, so the sample has none",
            list(&slices)
        ));
    }
    if args.seed.is_none() {
        note(format_args!("to draw the same positions again, add --seed {seed}"));
    }
    let mut out = BufWriter::new(io::stdout().lock());
    for first in (0..args.count).step_by(BATCH as usize) {
        let numbers = first..first.saturating_add(BATCH).min(args.count);
        let draw = |number| sample.get(number).map(|(position, probe)| line(&position, probe, args.json));
        let lines: Result<String, _> = numbers.into_par_iter().map(draw).collect();
        out.write_all(lines.map_err(explain)?.as_bytes())?;
    }
    Ok(out.flush()?)
}

fn line(position: &Position, Probe { value, dtc, dte, .. }: Probe, as_json: bool) -> String {
    if as_json {
        return json!({"fen": position.to_string(), "value": value.name(), "dtc": dtc, "dte": dte}).to_string() + "\n";
    }
    let [dtc, dte] = [dtc, dte].map(|turns| turns.map_or_else(|| "-".to_owned(), |turns| turns.to_string()));
    format!("{position}\t{value}\t{dtc}\t{dte}\n")
}
