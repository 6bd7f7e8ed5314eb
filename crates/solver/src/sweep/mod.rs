//! The first pass with no search: the captures of a row's stones are played against all sets of victims at once.
//! docs/solver.md gives the method.

mod captures;
mod census;
mod cost;
mod exits;
mod full;
mod subsets;

pub use captures::Sweep;
pub use census::CaptureCensus;
pub use cost::{SweepCost, needed_for};
pub use exits::SweptExits;
