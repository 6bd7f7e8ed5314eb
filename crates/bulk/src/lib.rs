//! Work on all cores over whole slices and whole trees of turns, which the solver and the verifier share.

#![deny(missing_docs)]

mod index;
mod memory;
mod perft;
mod table;

pub use index::{RowRecord, Rows, SliceIndex, within_reach};
pub use memory::{machine_memory, zeroed};
pub use perft::{perft, perft_distinct};
pub use table::{Manifest, unpack_values, write_ends, write_table};
