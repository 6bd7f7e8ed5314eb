//! Proved values beyond the tables.

pub mod proof;
pub mod vela;
