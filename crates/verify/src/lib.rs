//! Runs the audit crate on installed tables and on certificates.
//!
//! No proof rests on this crate. It loads tables, converts between the program's types and the audit's, and reports. It
//! also checks what a proof does not need: checksums, manifests, headers, samples and the distances to the end.

#![deny(missing_docs)]

pub mod certificate;
mod convert;
mod end_judge;
mod files;
mod ledger;
mod memory;
mod report;
mod request;
mod resident;
mod run;
mod sample;
#[cfg(test)]
mod tests;

pub use report::{Check, Verified, VerifyError, VerifyEvent};
pub use request::Verify;
