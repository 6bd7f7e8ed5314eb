//! `export`: a slice's symmetry classes as text, all of them or those that pass some filters.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::batch::write_row;
use super::build::check_slices;
use super::remedy::{build_arguments, unprobed};
use super::stats::SliceProgress;
use super::{Failure, Options, note};
use crate::{Class, Filter, Probe, ProbeError, Slice, TableId, Value};

/// The pieces of the scan that each thread turns into text between two writes.
const PIECES_PER_THREAD: usize = 2;
/// The same where a filter leaves few lines. The threads then wait less for one another.
const SEARCHED_PIECES_PER_THREAD: usize = 16;

#[derive(clap::Args)]
pub struct ExportArgs {
    /// The stone counts, mover first
    #[arg(long, value_name = "4v3")]
    slice: Slice,

    /// Which positions to list, one for each symmetry class
    #[arg(long, value_enum, default_value_t = Listed::Quiet)]
    count: Listed,

    /// Only positions of this value for the mover: win, draw or loss
    #[arg(long, value_name = "V", value_parser = |name: &str| Value::named(name).ok_or("give win, draw or loss"))]
    value: Option<Value>,

    /// Only wins and losses with a dtc from A to B, both included. `A..`, `..B` and one number serve too
    #[arg(long, value_name = "A..B", value_parser = distances)]
    dtc: Option<RangeInclusive<u16>>,

    /// Only positions in which one turn of several keeps a win or a draw
    #[arg(long)]
    only_turn: bool,

    /// Only positions whose mover would have a better value if he could pass
    #[arg(long)]
    zugzwang: bool,

    /// Stop after N classes
    #[arg(long, value_name = "N")]
    limit: Option<usize>,

    /// Print an object for each class, which adds its dte and its weight, the number of its positions
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Listed {
    /// Those in which the mover has no capture
    Quiet,
    /// Those with a capture too
    All,
}

fn distances(text: &str) -> Result<RangeInclusive<u16>, &'static str> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let bound = |text: &str, open| if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() };
    match (bound(least, 0), bound(most.trim_start_matches('='), u16::MAX)) {
        (Some(least), Some(most)) if least > most => Err("the range is empty: give the shorter distance first"),
        (Some(least), Some(most)) if !text.trim().is_empty() => Ok(least..=most),
        _ => Err("give a range of distances such as 10..20, 30.. or ..5, or one distance, each from 0 to 65535"),
    }
}

pub fn run(args: ExportArgs, options: &Options) -> Result<(), Failure> {
    let ExportArgs { slice, count, value, dtc, only_turn, zugzwang, limit, json } = args;
    let id = TableId::new(options.board_or_default(), options.rules, slice);
    check_slices(id.board, &[slice])?;
    let failure = |error: ProbeError| unprobed(error, &build_arguments(None, [slice].into_iter()), options);
    let filter = Filter { with_captures: count == Listed::All, value, dtc, only_turn, zugzwang };
    let scan = options.tablebase()?.scan(id, filter);
    let scan = if json { scan.and_then(|scan| scan.with_dte()) } else { scan }.map_err(failure)?;
    if !scan.has_dtc() {
        note(format_args!("warning: the distances of {id} are not installed, so quiet positions have no dtc"));
    }

    let (progress, mut left) = (SliceProgress::new(id, scan.positions()), limit.unwrap_or(usize::MAX));
    let per_thread = if only_turn || zugzwang { SEARCHED_PIECES_PER_THREAD } else { PIECES_PER_THREAD };
    let round = per_thread * rayon::current_num_threads();
    for first in (0..scan.pieces()).step_by(round) {
        let lines = |piece| {
            let (mut text, mut count) = (Vec::new(), 0);
            let covered = scan.visit(piece, &mut |class| {
                // Writing to memory cannot fail.
                let _ = write_class(&mut text, class, json);
                count += 1;
            })?;
            progress.advance(covered);
            Ok((text, count))
        };
        for lines in (first..first + round as u64).into_par_iter().map(lines).collect::<Vec<_>>() {
            let (mut text, count) = lines.map_err(failure)?;
            if count > left {
                text.truncate(text.split_inclusive(|&byte| byte == b'\n').take(left).map(<[u8]>::len).sum());
            }
            if !text.is_empty() {
                progress.ticker.bar.suspend(|| io::stdout().write_all(&text))?;
            }
            left = left.saturating_sub(count);
            if left == 0 {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn write_class(out: &mut impl Write, class: &Class, as_json: bool) -> io::Result<()> {
    let Class { position, weight, probe: Probe { value, dtc, dte, .. }, .. } = class;
    if !as_json {
        return write_row(out, position, Some(*value), *dtc);
    }
    // No field needs escaping, and building a JSON object for each line would take several times as long.
    let [dtc, dte] = [dtc, dte].map(|&turns| serde_json::Value::from(turns));
    writeln!(out, r#"{{"fen":"{position}","value":"{value}","dtc":{dtc},"dte":{dte},"weight":{weight}}}"#)
}
