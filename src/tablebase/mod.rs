//! The public probe: a search over forced captures that ends in the tables.
//!
//! [`Tablebase`] takes positions of any board. Work that makes many probes on one board uses a
//! [`Prober`] on each thread instead, which keeps its kernel and its working memory between them.

mod answer;
mod cache;
#[cfg(feature = "cli")]
mod census;
mod folder;
mod handle;
mod line;
mod prober;
mod ranking;
mod search;
mod store;
#[cfg(test)]
mod tests;

pub use answer::{MissingTable, Probe, ProbeError};
#[cfg(feature = "cli")]
pub use census::Census;
pub use folder::{InstalledTable, root_of};
pub use handle::Tablebase;
pub use line::{Line, LineEnd};
pub use prober::Prober;
pub use ranking::RankedTurn;
