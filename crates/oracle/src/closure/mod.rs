//! Proofs of not losing as closed sets of positions. docs/prover.md gives the method.

mod blocks;
mod choice;
mod goal;
mod leaves;
mod player;
mod rows;
mod search;
#[cfg(test)]
pub(crate) mod tests;

pub use goal::Closure;
pub(crate) use leaves::RestingTables;
pub use player::SafeSet;
pub use search::{Growth, SaveSet};
