//! Perfect play for Fanorona.

mod audit;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod index;
mod notation;
mod rules;
mod solver;
mod table;
mod tablebase;

pub use audit::{Check, Verified, Verify, VerifyError, VerifyEvent};
pub use notation::{Diagram, NotationError};
pub use rules::{
    Board, Capture, Color, Point, Position, Rules, SetupError, Slice, Step, Turn, Value, perft, perft_distinct,
};
pub use solver::{Build, BuildError, Estimate, Job, Progress};
pub use table::{TableError, TableFault, TableId};
pub use tablebase::{InstalledTable, Line, LineEnd, MissingTable, Probe, ProbeError, RankedTurn, Tablebase};

/// What the fuzzers need of the internals. Nothing here is promised.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::table::forge::{forge, read_whole};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
