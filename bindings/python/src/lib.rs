//! The native part of the Python package. `python/fanorona/_native.pyi` gives its types.

#![cfg(feature = "extension")]
// Each keyword of a Python function is an argument here.
#![allow(clippy::too_many_arguments)]

mod answer;
mod batch;
mod building;
mod certificate;
mod convert;
mod game;
mod oracle;
mod position;
mod review;
mod scan;
mod tables;
mod work;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        batch::canonical,
        building::build,
        certificate::{PyCertificate, PyProof},
        game::{PyGame, read_games},
        oracle::{PyEngine, PyOracle},
        position::{PyPosition, PyTurn},
        scan::PyScan,
        tables::PyTablebase,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, and ends the process with its status.
    #[pyfunction]
    fn run_command(arguments: Vec<OsString>) {
        std::process::exit(fanorona::run_command(arguments).into())
    }
}
