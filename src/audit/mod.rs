//! A second opinion: the referee, and the verification of tables against it.

#[cfg(feature = "cli")]
pub mod certificate;
#[cfg(feature = "cli")]
mod classes;
#[cfg(test)]
mod forward;
#[cfg(test)]
mod forward_ends;
mod placings;
mod referee;
mod verify;

#[cfg(feature = "cli")]
pub use classes::classes;
#[cfg(all(test, feature = "cli"))]
pub use referee::Referee;
pub use verify::{Check, Verified, Verify, VerifyError, VerifyEvent};
