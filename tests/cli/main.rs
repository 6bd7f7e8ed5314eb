//! The command line, end to end.

#![cfg(feature = "cli")]

mod batch;
mod folders;
mod frame;
mod probe;
mod support;
