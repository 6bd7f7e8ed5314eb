//! The index of a slice, resident in memory, for work that visits all its entries.

mod numberer;
mod resident;
mod rows;
#[cfg(test)]
mod tests;

pub use resident::SliceIndex;
pub use rows::{RowRecord, Rows, within_reach};
