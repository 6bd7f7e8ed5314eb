//! Perfect play for Fanorona, the national board game of Madagascar.
//!
//! [`Build`] solves endings and writes their tables, [`Tablebase`] looks positions up in them, and [`Verify`]
//! checks them against a second implementation of the rules.
//!
//! ```
//! use fanorona::{Board, Build, Position, Rules, Tablebase, Value};
//!
//! let folder = tempfile::tempdir()?;
//! Build::new(folder.path(), Board::SIVY, Rules::Standard).stones(3).run()?;
//!
//! let position: Position = "2W6/1W7/3B5/9/9 w".parse()?;
//! let probe = Tablebase::open(folder.path())?.probe(&position, Rules::Standard)?;
//! assert_eq!((probe.value, probe.dtc), (Value::Win, Some(28)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod engine;
mod index;
mod notation;
#[cfg(feature = "cli")]
mod play;
#[cfg(feature = "cli")]
mod proof;
mod rules;
#[cfg(feature = "server")]
mod server;
mod solver;
mod table;
mod tablebase;
#[cfg(feature = "cli")]
mod vela;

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
    #[cfg(feature = "cli")]
    pub use crate::audit::certificate::forge::check_sealed;
    #[cfg(feature = "cli")]
    pub use crate::notation::rewrite_games;
    pub use crate::table::forge::{forge, read_whole};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
