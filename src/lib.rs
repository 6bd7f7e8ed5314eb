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

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod query;
#[cfg(feature = "server")]
mod server;

pub use fanorona_bulk::{perft, perft_distinct};
pub use fanorona_oracle::{Answer, Oracle, OracleError, Proved, ProvedTurn, Search, Source};
pub use fanorona_rules::{
    Board, Capture, Color, Diagram, NotationError, Point, Position, Rules, SetupError, Slice, Step, Turn, Value,
};
pub use fanorona_solver::{Build, BuildError, Estimate, Job, Progress};
pub use fanorona_tables::{
    Bounds, InstalledTable, Line, LineEnd, MissingTable, Probe, ProbeError, RankedTurn, Snapshot, TableError,
    TableFault, TableId, Tablebase,
};
pub use fanorona_verify::{Check, Verified, Verify, VerifyError, VerifyEvent};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
