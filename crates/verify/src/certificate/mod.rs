//! Certificates: strategies that lead from a position into the tables, and their checker.
//! docs/certificates.md gives the format, and the argument that a certificate which passes is true.
//!
//! Nothing here comes from the prover, and every turn is the referee's.

mod check;
mod claim;
mod fault;
mod file;
pub mod forge;
mod leaves;
mod support;
mod tables;
#[cfg(test)]
mod tests;
mod walk;

pub use check::{CheckError, Checker, slices_needed};
pub use claim::{Claim, Statement};
pub use fault::Fault;
pub use file::{Certificate, EXTENSION, Part, certificates_in, encode_choice};
pub use support::{conclusions, in_order};
pub use tables::Source;
pub use walk::Walk;
