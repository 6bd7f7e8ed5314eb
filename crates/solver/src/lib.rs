//! Retrograde analysis, and the plan of a build. docs/solver.md gives the method.

mod build;
mod cell;
mod cells;
mod chunks;
mod ends;
mod error;
mod estimate;
mod exits;
mod finish;
mod first_pass;
mod gather;
mod memo;
mod observer;
mod output;
mod paika;
mod pair;
mod plan;
mod replies;
mod retrograde;
mod run;
mod search;
mod sizes;
mod slab;
mod solved;
mod spread;
mod sweep;
mod undo;
mod working;
mod workspace;

pub use build::Build;
pub use error::BuildError;
pub use estimate::{Estimate, Job};
pub use observer::Progress;
pub use sizes::stones_within;
