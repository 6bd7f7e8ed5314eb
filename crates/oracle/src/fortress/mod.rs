//! Fortresses, which hold the standoffs that stall a proof search. docs/prover.md gives the method.
//!
//! The side that must not lose is the *defender*, and the other the *attacker*. A *formation* is a set of the defender's
//! stones. A fortress only steers: a proof that uses one is [closed into a set](crate::closure), and that is checked.

mod approach;
mod defence;
mod exits;
mod file;
mod graph;
mod growth;
mod solve;
#[cfg(test)]
mod tests;
mod walls;

pub use defence::{FortressSize, Fortresses};
pub use file::{FORTRESS_EXTENSION, FortressFault};
