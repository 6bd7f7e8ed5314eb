//! `build`: solves the slices that the folder lacks.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indicatif::{DecimalBytes, HumanCount, HumanDuration};

use super::build_progress::Display;
use super::{Failure, Options, Status, note};
use crate::solver::stones_within;
use crate::{Board, Build, BuildError, Estimate, Rules, Slice};

/// A board with no default of its own gets as many stones as stay below this many entries.
const DEFAULT_ENTRIES: u64 = 50_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// Build every slice of up to N stones, or `all` [default: 6 on sivy and 9 on dimy, and both without --board]
    #[arg(long, value_name = "N", value_parser = stone_count)]
    stones: Option<u32>,

    /// Build this slice, its reverse, and the smaller slices that they need; may be repeated
    #[arg(long, value_name = "4v3")]
    slice: Vec<Slice>,

    /// Build nothing: give the time, memory and disk that the build would take
    #[arg(long)]
    estimate: bool,

    /// With --estimate: a line for each missing pair, with tabs, in bytes and seconds
    #[arg(long, requires = "estimate")]
    tsv: bool,
}

/// Reads `--stones`.
pub fn stone_count(text: &str) -> Result<u32, &'static str> {
    let count = if text.eq_ignore_ascii_case("all") { Some(u32::MAX) } else { text.parse().ok() };
    count.filter(|&count| count >= 2).ok_or("give the stones of both sides together, at least 2, or `all`")
}

pub fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let folder = options.folder()?;
    let unasked = args.stones.is_none() && args.slice.is_empty();
    let boards = if unasked && options.board.is_none() {
        vec![Board::SIVY, Board::DIMY]
    } else {
        vec![options.board_or_default()]
    };
    let mut builds = Vec::new();
    for board in boards {
        let stones = if unasked { default_stones(board, options.rules) } else { args.stones.unwrap_or(0) };
        let build =
            args.slice.iter().fold(limited(&folder, board, options).stones(stones), |build, &slice| build.slice(slice));
        builds.push((board, build));
    }
    if args.tsv {
        writeln!(io::stdout(), "board\tpair\tafter\tentries\tseconds\tmemory\tleast memory\tdisk")?;
    }
    for (board, build) in builds {
        if args.estimate {
            let print = if args.tsv { print_tsv } else { print_estimate };
            print(&mut io::stdout().lock(), board, &build.estimate()?)?;
        } else {
            perform(build, &folder, board, options)?;
        }
    }
    Ok(())
}

/// A build of nothing yet, within `--memory`.
pub fn limited<'a>(folder: &Path, board: Board, options: &Options) -> Build<'a> {
    let build = Build::new(folder, board, options.rules);
    match options.memory {
        Some(bytes) => build.memory(bytes),
        None => build,
    }
}

/// Runs a build with its progress on standard error, until it ends or the user stops it.
pub fn perform(build: Build<'_>, folder: &Path, board: Board, options: &Options) -> Result<(), Failure> {
    static STOP: AtomicBool = AtomicBool::new(false);
    static HANDLER: Once = Once::new();
    // A second signal, or one outside a build, ends the process at once, which is safe too.
    HANDLER.call_once(|| {
        let on_signal = || {
            if STOP.swap(true, Relaxed) {
                std::process::exit(Status::Failed as i32);
            }
        };
        // This declines to replace a signal that is ignored, as under nohup.
        ctrlc::try_set_handler(on_signal).ok();
    });
    STOP.store(false, Relaxed);
    let display = Display::new(board, options.rules);
    let result = build.stop_on(&STOP).on_progress(|progress| display.show(progress)).run();
    STOP.store(true, Relaxed);
    let elapsed = display.finish();
    result?;
    note(format_args!(
        "{board} {}: tables ready in {} ({:.1} s)",
        options.rules,
        folder.display(),
        elapsed.as_secs_f64()
    ));
    Ok(())
}

fn default_stones(board: Board, rules: Rules) -> u32 {
    let affordable = stones_within(board, rules, DEFAULT_ENTRIES);
    // Dimy's entries stay few, but each takes a longer search.
    if board == Board::DIMY { affordable.min(9) } else { affordable }
}

fn print_estimate(out: &mut dyn Write, board: Board, estimate: &Estimate) -> io::Result<()> {
    if estimate.jobs.is_empty() {
        return writeln!(out, "{board}: nothing is missing");
    }
    writeln!(
        out,
        "{board:<7}{:>26}{:>14}{:>12}{:>12}",
        "entries",
        "time",
        "memory",
        "disk",
        board = board.to_string()
    )?;
    let mut line = |name: String, entries: u64, time: HumanDuration, memory: u64, disk: u64| -> io::Result<()> {
        let [entries, time, memory, disk] = [
            HumanCount(entries).to_string(),
            time.to_string(),
            DecimalBytes(memory).to_string(),
            DecimalBytes(disk).to_string(),
        ];
        writeln!(out, "{name:<7}{entries:>26}{time:>14}{memory:>12}{disk:>12}")
    };
    for job in &estimate.jobs {
        line(job.slice.to_string(), job.entries, HumanDuration(job.time), job.memory, job.disk)?;
    }
    let entries = estimate.jobs.iter().fold(0, |total: u64, job| total.saturating_add(job.entries));
    line("all".to_owned(), entries, HumanDuration(estimate.time), estimate.memory, estimate.disk)?;
    let threads = rayon::current_num_threads();
    writeln!(
        out,
        "Times are for --threads {threads}. The least --memory that will do is {}.",
        megabytes(estimate.least_memory)
    )
}

fn print_tsv(out: &mut dyn Write, board: Board, estimate: &Estimate) -> io::Result<()> {
    for job in &estimate.jobs {
        let after: Vec<String> = job.after.iter().map(Slice::to_string).collect();
        let after = if after.is_empty() { "-".to_owned() } else { after.join(",") };
        let seconds = job.time.as_secs().saturating_add(1);
        writeln!(
            out,
            "{board}\t{}\t{after}\t{}\t{seconds}\t{}\t{}\t{}",
            job.slice, job.entries, job.memory, job.least_memory, job.disk
        )?;
    }
    Ok(())
}

/// A size as `--memory` takes it, rounded up.
fn megabytes(bytes: u64) -> String {
    format!("{}M", bytes.div_ceil(1_000_000))
}

impl From<BuildError> for Failure {
    fn from(error: BuildError) -> Self {
        match error {
            BuildError::NoSuchSlice { .. } => Self::usage(error),
            BuildError::Memory { needed, .. } => Self::failed(error).help(format_args!(
                "allow it --memory {} on a machine that has it, or build fewer stones",
                megabytes(needed)
            )),
            BuildError::Stopped => {
                Self::failed(error).help("the finished tables are kept, and the same command goes on from them")
            }
            _ => Self::failed(error),
        }
    }
}
