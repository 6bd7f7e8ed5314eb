//! Fanorona's endgame tables: their index, their files and the probe.
//!
//! A program that only probes needs this crate alone. It starts no threads and does not look at the machine.

#[doc(hidden)]
pub mod index;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod tablebase;

pub use fanorona_rules::{
    Board, Capture, Color, NotationError, Point, Position, Rules, SetupError, Slice, Step, Turn, Value,
};
pub use table::{TableError, TableFault, TableId};
pub use tablebase::{
    Bounds, InstalledTable, Line, LineEnd, MissingTable, Probe, ProbeError, RankedTurn, Snapshot, Tablebase,
};
