//! The command line, end to end.

#![cfg(feature = "cli")]

mod frame;
mod support;
