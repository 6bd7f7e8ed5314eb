//! Proofs of not losing as closed sets of positions. docs/prover.md gives the method.

mod leaves;
mod player;

pub use player::SafeSet;
