//! Proved values beyond the tables.

pub mod closure;
pub mod proof;
pub mod vela;
