//! Fanorona's endgame tables: their index, their files and the probe.
//!
//! A program that only probes needs this crate alone. It starts no threads and reads only through a
//! [`Storage`](fanorona_platform::Storage). The names at the root are those of the `fanorona` library. The modules serve
//! the project's other crates, and may change in any release.

#![deny(missing_docs)]

pub mod index;
pub mod table;
pub mod tablebase;

pub use fanorona_rules::{
    Board, Capture, Color, NotationError, Point, Position, Rules, SetupError, Slice, Step, Turn, Value,
};
pub use table::{TableError, TableFault, TableId};
pub use tablebase::{
    Bounds, Class, Filter, InstalledTable, Line, LineEnd, MissingTable, Probe, ProbeError, RankedTurn, Scan, Snapshot,
    Tablebase,
};
