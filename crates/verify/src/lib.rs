//! A second opinion: the referee, and the verification of tables against it.

pub mod certificate;
mod classes;
#[cfg(test)]
mod forward;
#[cfg(test)]
mod forward_ends;
mod placings;
mod referee;
mod verify;

pub use classes::classes;
pub use referee::Referee;
pub use verify::{Check, Verified, Verify, VerifyError, VerifyEvent};
