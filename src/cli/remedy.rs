//! What to build when a table is missing or damaged.

use std::cell::OnceCell;
use std::convert::Infallible;
use std::fmt::Display;
use std::ops::ControlFlow;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::{Failure, Options, build, note};
use crate::{Board, Build, Oracle, OracleError, Position, ProbeError, Slice, TableError, TableFault, TableId};
use fanorona_bulk::machine_memory;
use fanorona_rules::{Grid, Message, Portable, Stones, message};
use fanorona_tables::index::sets;
use fanorona_tables::table::Kind;
use fanorona_tables::tablebase::Inventory;

/// A build that would take longer than this is not offered.
const MAX_BUILD_TIME: Duration = Duration::from_secs(24 * 60 * 60);
/// With more placings of one side's stones, a build is out of reach, and estimating it would take seconds.
const MAX_SETS: u64 = 1 << 36;
/// After this many positions, captures are no longer followed to see how few tables would do.
const MAX_FOLLOWED: usize = 5_000;

/// The slices to build for a position: with all below them, they settle it, its turns and its best line.
pub struct Remedy {
    board: Board,
    slices: Vec<Slice>,
    /// The position, which a proof search may settle where no build can.
    position: Option<Position>,
    /// The build's time, once it has been estimated, or `None` if it is out of reach.
    time: OnceCell<Option<Duration>>,
}

impl Remedy {
    /// Captures are forced, so a position that has one needs only the tables where they end.
    pub fn new(position: &Position, options: &Options) -> Self {
        let grid = Grid::new(Portable::<u128>::default(), position.board(), options.rules);
        let (mut open, mut met) = (vec![position.stones::<u128>()], FxHashSet::<Stones<u128>>::default());
        let mut slices: Vec<Slice> = Vec::new();
        while let Some(stones) = open.pop() {
            let pair = stones.slice().map(|slice| slice.min(slice.reversed()));
            let Some(pair) = pair.filter(|&pair| !slices.iter().any(|&other| other.reaches(pair))) else { continue };
            if grid.is_quiet(stones) || met.len() > MAX_FOLLOWED {
                slices.retain(|&other| !pair.reaches(other));
                slices.push(pair);
            } else {
                let ControlFlow::<Infallible>::Continue(()) = grid.successors(stones, |next| {
                    open.extend(met.insert(next).then_some(next));
                    ControlFlow::Continue(())
                });
            }
        }
        // A build leaves the tables below the ones asked for without distances, if that is how it finds them.
        if let Ok(folder) = options.folder() {
            let installed = Inventory::of(&folder, position.board(), options.rules);
            let bare =
                installed.missing(&slices, Kind::Distances).into_iter().filter(|&it| installed.has(it, Kind::Values));
            slices.extend(bare.map(|slice| slice.min(slice.reversed())));
        }
        slices.sort();
        slices.dedup();
        Self { board: position.board(), slices, position: Some(*position), time: OnceCell::new() }
    }

    /// One slice, with all below it.
    pub fn for_slice(board: Board, slice: Slice) -> Self {
        Self { board, slices: vec![slice.min(slice.reversed())], position: None, time: OnceCell::new() }
    }

    /// Builds the slices, if that is within reach.
    pub fn apply(&self, options: &Options) -> Result<(), Failure> {
        if self.estimate(options)?.is_none() {
            return Ok(());
        }
        build::perform(build_of(self.board, &self.slices, options)?, &options.folder()?, self.board, options)
    }

    /// How long the build would take, if it is within reach.
    pub fn time(&self, options: &Options) -> Option<Duration> {
        self.estimate(options).ok().flatten()
    }

    /// Whether building a slice would build all of these.
    pub fn is_within(&self, slice: Slice) -> bool {
        self.slices.iter().all(|&own| slice.reaches(own))
    }

    /// The build's time, unless this machine has too little memory for it or would need more than a day.
    fn estimate(&self, options: &Options) -> Result<Option<Duration>, Failure> {
        if let Some(&time) = self.time.get() {
            return Ok(time);
        } else if self.slices.iter().any(|slice| sets::count(self.board.size(), slice.mover()) > MAX_SETS) {
            return Ok(None);
        }
        let estimate = build_of(self.board, &self.slices, options)?.quick_estimate()?;
        let is_in_reach = estimate.least_memory <= machine_memory() && estimate.time <= MAX_BUILD_TIME;
        Ok(*self.time.get_or_init(|| is_in_reach.then_some(estimate.time)))
    }

    /// The command that builds the slices, or why there is none.
    pub fn help(&self, options: &Options) -> Message {
        // If the estimate fails, so will the command, and it will say why.
        if let Ok(None) = self.estimate(options) {
            let command = self.position.map(|position| options.position_command("prove", &position, ""));
            return message!(
                "building the tables up to {slices} is out of reach: it needs more memory than this machine has, or more than a day{proof}",
                slices = list(&self.slices),
                proof = command.map(|command| message!("; try a proof search with `{command}`", command))
            );
        }
        building(self.board, &build_arguments(None, self.slices.iter().copied()), options)
    }
}

/// The build of some tables, within the limits that the options set.
pub fn build_of<'a>(board: Board, slices: &[Slice], options: &Options) -> Result<Build<'a>, Failure> {
    Ok(slices.iter().copied().fold(build::limited(&options.folder()?, board, options), Build::slice))
}

/// Such as `--stones 6 --slice 4v3`.
pub fn build_arguments(stones: Option<u32>, slices: impl Iterator<Item = Slice>) -> String {
    let stones = stones.map(|n| if n == u32::MAX { "--stones all".to_owned() } else { format!("--stones {n}") });
    Vec::from_iter(stones.into_iter().chain(slices.map(|slice| format!("--slice {slice}")))).join(" ")
}

/// Such as `4v3, 5v2`.
pub fn list(slices: &[Slice]) -> String {
    Vec::from_iter(slices.iter().map(Slice::to_string)).join(", ")
}

fn building(board: Board, arguments: &str, options: &Options) -> Message {
    message!(
        "build what is missing with `{command}`",
        command = options.command("build", board, options.rules, arguments)
    )
}

/// A missing table of the options' board, with the arguments that make `build` supply it.
pub fn unbuilt(error: impl Display, arguments: &str, options: &Options) -> Failure {
    Failure::missing(error).help(building(options.board_or_default(), arguments, options))
}

/// A probe's error: a damaged table, or a missing one that `build` supplies with these arguments.
pub fn unprobed(error: ProbeError, arguments: &str, options: &Options) -> Failure {
    error.into_missing().map_or_else(|error| damaged(&error, options), |table| unbuilt(table, arguments, options))
}

/// An error of the oracle's, with what would help.
pub fn unanswered(error: &OracleError, options: &Options) -> Failure {
    match error {
        OracleError::Table(error) => damaged(error, options),
        error => Failure::failed(error).help("check the tables with `fanorona verify`"),
    }
}

/// Names the files that the oracle has passed over since the last call.
pub fn warn(oracle: &Oracle) {
    oracle.take_warnings().iter().for_each(|warning| note(format_args!("warning: {warning}")));
}

/// A table that cannot be used, with the command that replaces it where that would help.
pub fn damaged(error: &TableError, options: &Options) -> Failure {
    let failure = Failure::failed(error);
    match (rebuilding(error, options), error.fault()) {
        (None, _) | (_, TableFault::Read(_) | TableFault::Write(_) | TableFault::Newer(_)) => failure,
        (Some(command), _) => failure.help(message!("rebuild it with `{command}`", command)),
    }
}

/// The command that writes the file at fault, if that is a table's.
pub fn rebuilding(error: &TableError, options: &Options) -> Option<String> {
    let TableId { board, rules, slice, .. } = error.table()?;
    let is_ends = error.path().extension().is_some_and(|extension| extension == Kind::Ends.extension());
    Some(options.command("build", board, rules, &format!("--slice {slice}{}", if is_ends { " --dte" } else { "" })))
}
