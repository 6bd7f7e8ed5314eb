//! Proof search from a position down to the tables. docs/prover.md gives the method.
//!
//! A stored [`top`] tree is planned again and again, and its leaves are [`job`]s for one thread each. A job that
//! succeeds becomes a part of the certificate.

mod archive;
mod error;
mod graph;
mod guide;
mod job;
mod journal;
mod library;
mod plan;
mod prover;
mod selection;
mod strategies;
mod strategy;
mod team;
#[cfg(test)]
mod tests;
mod top;
mod training;
mod worker;

pub use archive::{Archive, Stored, default_folder, write_file};
pub use error::ProofError;
pub(crate) use graph::successors;
pub use guide::Guide;
pub use library::bounds_of;
pub use plan::Question;
pub use prover::{Given, Progress, Prover};
pub(crate) use strategies::wait_for;
pub use strategies::{Advice, Strategies};
pub use training::train_guide;
