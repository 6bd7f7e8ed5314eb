//! Why a proof cannot go on.

use std::io;
use std::path::{Path, PathBuf};

use fanorona_engine::NetworkError;
use fanorona_rules::{Board, Position, Rules};
use fanorona_tables::tablebase::ProbeError;
use fanorona_verify::certificate::{CertificateFault, CheckError};

#[derive(Debug, thiserror::Error)]
pub enum ProofError {
    #[error(transparent)]
    Probe(#[from] ProbeError),
    #[error("cannot use {}: {}", .0.display(), .1)]
    File(PathBuf, #[source] io::Error),
    #[error("{} {}", .0.display(), .1)]
    Certificate(PathBuf, #[source] CertificateFault),
    #[error("{} is for the {} board under the {} rules", .0.display(), .1, .2)]
    OtherGame(PathBuf, Board, Rules),
    #[error("{} is not the guide that is wanted: {}", .0.display(), .1)]
    Guide(PathBuf, #[source] NetworkError),
    #[error("{} is damaged in line {}", .0.display(), .1)]
    Notes(PathBuf, usize),
    #[error("another proof is at work in {}", .0.display())]
    Busy(PathBuf),
    #[error("cannot start a thread: {0}")]
    Thread(#[source] io::Error),
    #[error("every value of the position was refuted, so a table or some earlier work is wrong")]
    Contradiction,
    #[error("no turn is known to hold {0}, so a table or some earlier work is wrong")]
    Unanswered(Position),
    #[error("the set has outgrown the memory at {0} positions")]
    SetTooLarge(u64),
    #[error("the finished proof did not pass its check: {0}")]
    Check(#[from] CheckError),
}

impl ProofError {
    /// For `map_err`, on work with a file.
    pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::File(path.to_owned(), error)
    }
}
