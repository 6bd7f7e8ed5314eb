//! The public probe: a search over forced captures that ends in the tables.
//!
//! [`Tablebase`] takes positions of any board. Work that makes many probes on one board uses a
//! [`Prober`] on each thread instead, which keeps its kernel and its working memory between them.

mod answer;
mod bounds;
mod cache;
mod ends;
mod handle;
mod inventory;
mod pages;
mod prober;
mod ranking;
mod ring;
mod scan;
mod search;
mod snapshot;
mod span;
mod store;
#[cfg(test)]
mod tests;

pub use answer::{MissingTable, Probe, ProbeError};
pub use bounds::Bounds;
pub use handle::Tablebase;
pub use inventory::{InstalledTable, Inventory, root_of};
pub use prober::{Prober, Reader};
pub use ranking::{Line, LineEnd, RankedTurn};
pub use scan::{Class, DtcBar, Filter, Histogram, Scan};
pub use search::BUDGET;
pub use snapshot::Snapshot;
pub use span::Span;
