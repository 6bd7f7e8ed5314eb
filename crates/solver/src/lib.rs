//! Retrograde analysis, and the plan of a build. docs/solver.md gives the method.
//!
//! A slice is solved together with its reverse. A *first pass* values each quiet position's *exits*, the steps that
//! give the opponent a capture, from the smaller slices. The backward pass then *spreads* wins and losses to their
//! predecessors, one distance at a time.

#![deny(missing_docs)]

mod build;
mod cell;
mod chunks;
mod ends;
mod error;
mod estimate;
mod exits;
mod finish;
mod first_pass;
mod levels;
mod observer;
mod output;
mod paika;
mod pair;
mod plan;
mod replies;
mod retrograde;
mod search;
mod sizes;
mod slab;
mod solved;
mod strokes;
mod sweep;
#[cfg(test)]
mod tests;
mod undo;
mod working;
mod workspace;

pub use build::Build;
pub use error::{BuildError, check_slices};
pub use estimate::{Estimate, Job};
pub use observer::Progress;
pub use sizes::stones_within;
pub use sweep::CaptureCensus;
