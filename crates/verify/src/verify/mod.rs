//! Checking installed tables against the referee. docs/verification.md says what this proves.

mod claims;
mod end_judge;
mod ends;
mod files;
mod full;
mod judge;
mod lane;
mod memo;
mod opened;
mod report;
mod request;
mod resident;
mod sample;
mod search;
mod series;
mod steps;
#[cfg(test)]
mod tests;

use memmap2::MmapMut;

pub use report::{Check, Verified, VerifyError, VerifyEvent};
pub use request::Verify;
pub(super) use {claims::Claims, resident::Resident, sample::file_at_fault};

/// Zeroed memory for an array that is read all over.
fn zeroed(bytes: u64) -> Result<MmapMut, VerifyError> {
    fanorona_bulk::zeroed(bytes).map_err(VerifyError::Allocation)
}
