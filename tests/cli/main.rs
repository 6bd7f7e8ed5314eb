//! The command line, end to end.

#![cfg(feature = "cli")]

mod batch;
mod build;
mod export;
mod folders;
mod frame;
mod probe;
mod rule_sets;
mod stats;
mod support;
mod vela;
mod verify;
