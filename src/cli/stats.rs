//! `stats`: each slice's wins, draws and losses, its longest ending, and how its distances are spread.

use std::io::{self, Write};

use indicatif::HumanCount;
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use super::build::{check_slices, stone_count};
use super::progress::Ticker;
use super::remedy::{build_arguments, damaged, unbuilt, unprobed};
use super::verify::table_failure;
use super::{Failure, Options, note};
use crate::{BuildError, Filter, Position, ProbeError, Scan, Slice, TableId, Tablebase, Value};
use fanorona_solver::CaptureCensus;
use fanorona_tables::index::sets;
use fanorona_tables::tablebase::Histogram;

const HEADING: [&str; 6] = ["slice", "wins", "draws", "losses", "longest dtc", "a position that long"];
/// In the order of the columns.
const VALUES: [Value; 3] = [Value::Win, Value::Draw, Value::Loss];
/// The most memory that a sweep may take without `--memory`. The captures of a slice that needs more are searched.
const SWEEP_BYTES: u64 = 512 << 20;

#[derive(clap::Args)]
pub struct StatsArgs {
    /// List every slice of up to N stones, or `all` [default: every slice installed]
    #[arg(long, value_name = "N", value_parser = stone_count)]
    stones: Option<u32>,

    /// List this slice; may be repeated
    #[arg(long, value_name = "4v3")]
    slice: Vec<Slice>,

    /// Which positions to count
    #[arg(long, value_enum, default_value_t = Counted::Quiet)]
    count: Counted,

    /// Divide the fields by tabs, under one header line
    #[arg(long)]
    tsv: bool,

    /// Print an object for each slice, with its wins and losses at each dtc
    #[arg(long, conflicts_with = "tsv")]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Counted {
    /// Those in which the mover has no capture: the tables hold these counts
    Quiet,
    /// Every position: those with a capture are valued, which takes time
    All,
    /// One position of each symmetry class, valued likewise
    Classes,
}

/// What is printed of one slice.
struct SliceCounts {
    /// The wins, draws and losses.
    counts: [u64; 3],
    /// The longest dtc, and a position that long.
    longest: Option<(u16, Position)>,
    /// `None` if the counts are the header's, or the distances are not installed.
    histogram: Option<Histogram>,
}

pub fn run(args: StatsArgs, options: &Options) -> Result<(), Failure> {
    let tables = options.tablebase()?;
    let ids = chosen(&args, &tables, options)?;
    // Rows are printed as they are counted, so the columns are as wide as any count could be.
    let most = ids.iter().map(|id| sets::positions(id.board, id.slice)).max().unwrap_or(0);
    let width = HumanCount(most).to_string().len().max(6);
    let print = |[slice, wins, draws, losses, dtc, position]: [&str; 6]| match args.tsv {
        true => writeln!(io::stdout(), "{slice}\t{wins}\t{draws}\t{losses}\t{dtc}\t{position}"),
        false => writeln!(
            io::stdout(),
            "{slice:<5}  {wins:>width$}  {draws:>width$}  {losses:>width$}  {dtc:>11}  {position}"
        ),
    };
    if !args.json {
        print(HEADING)?;
    }
    for id in ids {
        let counted = count(&tables, id, &args, options)?;
        if args.json {
            writeln!(io::stdout(), "{}", object(id, &counted))?;
            continue;
        }
        let [wins, draws, losses] =
            counted.counts.map(|n| if args.tsv { n.to_string() } else { HumanCount(n).to_string() });
        let [dtc, position] = match counted.longest {
            Some((dtc, position)) => [dtc.to_string(), position.to_string()],
            None => ["-".to_owned(), "-".to_owned()],
        };
        print([&id.slice.to_string(), &wins, &draws, &losses, &dtc, &position])?;
    }
    Ok(())
}

fn object(id: TableId, SliceCounts { counts: [wins, draws, losses], longest, histogram }: &SliceCounts) -> Json {
    let by_dtc = |value| histogram.as_ref().map(|it| Json::from_iter(it.by_dtc(value).iter().map(|bar| bar.count)));
    json!({
        "slice": id.slice.to_string(),
        "wins": wins,
        "draws": draws,
        "losses": losses,
        "longest": longest.map(|(dtc, position)| json!({ "dtc": dtc, "fen": position.to_string() })),
        "wins_by_dtc": by_dtc(Value::Win),
        "losses_by_dtc": by_dtc(Value::Loss),
    })
}

/// The tables to list, in order. All are installed and open.
fn chosen(args: &StatsArgs, tables: &Tablebase, options: &Options) -> Result<Vec<TableId>, Failure> {
    let (board, rules) = (options.board_or_default(), options.rules);
    check_slices(board, &args.slice)?;
    let slices = Slice::up_to(board, args.stones.unwrap_or(0)).into_iter().chain(args.slice.iter().copied());
    let mut ids: Vec<TableId> = slices.map(|slice| TableId::new(board, rules, slice)).collect();
    if ids.is_empty() {
        let installed = tables.installed().map_err(Failure::failed)?.into_iter().map(|table| table.id);
        ids.extend(installed.filter(|id| (id.board, id.rules) == (board, rules)));
    }
    if ids.is_empty() {
        let error = format!("there is no table of {board}/{rules} in {}", tables.folder().display());
        return Err(unbuilt(&error, "", options));
    }
    ids.sort();
    ids.dedup();
    let wanted = build_arguments(args.stones, args.slice.iter().copied());
    ids.into_iter()
        .map(|id| tables.summary(id).map(|_| id).map_err(|error| unprobed(error, &wanted, options)))
        .collect()
}

fn count(tables: &Tablebase, id: TableId, args: &StatsArgs, options: &Options) -> Result<SliceCounts, Failure> {
    let failure = |error: ProbeError| match error.into_missing() {
        Ok(table) => unbuilt(&table, &format!("--slice {}", table.table().slice), options),
        Err(error) => damaged(&error, options),
    };
    let (summary, by_class) = (tables.summary(id).map_err(failure)?, args.count == Counted::Classes);
    let quiet_longest = summary.longest.map(|longest| (longest.dtc, longest.position(id.board)));
    if args.count == Counted::Quiet && !args.json {
        let counts = [summary.wins, summary.draws, summary.losses];
        return Ok(SliceCounts { counts, longest: quiet_longest, histogram: None });
    }
    // Where no quiet position lasts a turn, the longest ending is a capture, of which only a scan gives an example.
    let may_sweep = args.count != Counted::Quiet && quiet_longest.is_some_and(|(dtc, _)| dtc > 0);
    let swept = if may_sweep { sweep(tables, id, by_class, options)? } else { None };
    let with_captures = args.count != Counted::Quiet && swept.is_none();
    let scan = tables.scan(id, Filter { with_captures, ..Filter::default() }).map_err(failure)?;
    if args.json && !scan.has_dtc() {
        note(format_args!("warning: the distances of {id} are not installed, so it has no counts by dtc"));
    }
    let mut histogram = histogram(&scan, id, by_class).map_err(failure)?;
    if let Some(mut swept) = swept {
        swept[Value::Loss as usize] -= VALUES.map(|value| histogram.count(value)).iter().sum::<u64>();
        VALUES.into_iter().for_each(|value| histogram.add_captures(value, swept[value as usize]));
    }
    let capture = [Value::Loss, Value::Win].into_iter().filter_map(|value| histogram.by_dtc(value).get(1)?.example);
    Ok(SliceCounts {
        counts: VALUES.map(|value| histogram.count(value)),
        // The last of equals is taken, which is the header's position.
        longest: capture.map(|position| (1, position)).chain(quiet_longest).max_by_key(|&(dtc, _)| dtc),
        histogram: scan.has_dtc().then_some(histogram),
    })
}

fn histogram(scan: &Scan, id: TableId, by_class: bool) -> Result<Histogram, ProbeError> {
    let progress = SliceProgress::new(id, scan.positions());
    let add_piece = |mut histogram: Histogram, piece| {
        progress
            .advance(scan.visit(piece, &mut |class| histogram.add(class, if by_class { 1 } else { class.weight }))?);
        Ok(histogram)
    };
    let parts = (0..scan.pieces()).into_par_iter().try_fold(Histogram::default, add_piece);
    parts.try_reduce(Histogram::default, |earlier, later| Ok(earlier.then(&later)))
}

/// The counts of a [`CaptureCensus`], if one can be taken.
fn sweep(tables: &Tablebase, id: TableId, by_class: bool, options: &Options) -> Result<Option<[u64; 3]>, Failure> {
    let progress = SliceProgress::new(id, sets::positions(id.board, id.slice));
    let (memory, advance) = (options.memory.unwrap_or(SWEEP_BYTES), &|positions| progress.advance(positions));
    CaptureCensus { folder: tables.folder(), id, by_class, memory, advance }.take().map_err(|error| match error {
        BuildError::Table(error) => table_failure(options, &error),
        error => error.into(),
    })
}

/// Shows on standard error how many of a slice's positions have been gone through.
pub struct SliceProgress {
    id: TableId,
    total: u64,
    pub ticker: Ticker,
}

impl SliceProgress {
    pub fn new(id: TableId, total: u64) -> Self {
        let ticker = Ticker::with_bar(total, "{prefix} {bar:30} {percent:>3}% {elapsed:>4}");
        ticker.bar.set_prefix(id.slice.to_string());
        Self { id, total, ticker }
    }

    pub fn advance(&self, positions: u64) {
        let Self { id, total, ticker } = self;
        ticker.bar.inc(positions);
        ticker.log(|| format!("{id}: {} of {} positions", HumanCount(ticker.bar.position()), HumanCount(*total)));
    }
}
