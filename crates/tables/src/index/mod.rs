//! A slice's quiet positions to entry numbers, and back.
//!
//! Entries are ordered by *row*: an opponent's set that is the least of its images, in numeric order.
//! Within a row they are ordered by the rank of the mover's set (see [`Row`]). A row whose set equals
//! one of its own images gives a position several entries.

mod row;
pub(crate) mod run;
pub mod sets;

pub use row::Row;

/// A checkpoint is the entry at which the rows among this many consecutive set numbers begin.
pub const CHECKPOINT_SETS: u64 = 128;
