//! The stable routes: what the tables say.

pub mod probe;
pub mod tables;
