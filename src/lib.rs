//! Perfect play for Fanorona, the national board game of Madagascar.
//!
//! | for | use |
//! |---|---|
//! | the rules, as text or as bitboards | [`Position`] |
//! | solving endings, and checking their tables | [`Build`], [`Verify`] |
//! | values from the tables, or proved in any way | [`Tablebase`], [`Oracle`] |
//! | random positions with their values, or all of a slice | [`Sample`], [`Scan`] |
//! | games and their records, and a player | [`Game`], [`Engine`] |
//! | a game's mistakes | [`Review`] |
//! | checking a proof, and following it | [`Certificate`] |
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

#![deny(missing_docs)]

mod certificate;
#[cfg(feature = "cli")]
mod cli;
mod sample;
#[cfg(feature = "server")]
mod serve;

pub use certificate::{Certificate, CertificateError, Proof, Trust};
#[cfg(feature = "cli")]
pub use cli::{default_folder, run_command};
pub use sample::{Sample, SampleError};

pub use fanorona_bulk::{perft, perft_distinct};
pub use fanorona_oracle::{
    Answer, Chances, Explanation, Extras, Oracle, OracleError, ProofLine, Proved, ProvedTurn, Reason, Refutation,
    Search, Source, Traps,
};
pub use fanorona_platform::{MemoryStorage, Storage, StoredFile};
pub use fanorona_play::{BestTurn, Engine, Game, GameError, Level, Limit, Performance, Review, Status, Verdict, Worth};
pub use fanorona_rules::notation::{GameResult, Mark, RecordError};
pub use fanorona_rules::{
    Board, Capture, Color, Diagram, Message, NotationError, Point, Position, Rules, SetupError, Slice, Step, ToMessage,
    Turn, Value,
};
pub use fanorona_solver::{Build, BuildError, Estimate, Job, Progress};
pub use fanorona_tables::{
    Bounds, Class, Filter, InstalledTable, Line, LineEnd, MissingTable, Probe, ProbeError, RankedTurn, Scan, Snapshot,
    TableError, TableFault, TableId, Tablebase,
};
pub use fanorona_verify::{Check, Verified, Verify, VerifyError, VerifyEvent};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/examples.md")]
struct ExamplesPage;
