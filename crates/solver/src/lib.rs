//! Retrograde analysis, and the plan of a build. docs/solver.md gives the method.

mod build;
mod cell;
mod chunks;
mod ends;
mod error;
mod estimate;
mod exits;
mod finish;
mod gather;
mod known;
mod memo;
mod paika;
mod pair;
mod plan;
mod replies;
mod retrograde;
mod run;
mod search;
mod sheet;
mod shelf;
mod sizes;
mod slab;
mod spread;
mod undo;
mod watch;
mod workspace;

pub use build::Build;
pub use error::BuildError;
pub use estimate::{Estimate, Job};
pub use sizes::stones_within;
pub use watch::Progress;
