//! Why a text is not a record.

use super::Record;

/// A file, or one game in it, that cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    #[error("the record is larger than the limit of {} MiB: divide it between games", Record::MAX_BYTES >> 20)]
    TooLarge,
    #[error("the record holds no game: it has neither tags nor turns")]
    Empty,
    /// Games and lines count from 1.
    #[error("game {game}, line {line}: {cause}")]
    InGame { game: usize, line: usize, cause: String },
}

/// What is wrong on a line of a game.
pub(super) struct LineError {
    pub line: usize,
    pub cause: String,
}

impl LineError {
    pub fn new(line: usize, cause: impl ToString) -> Self {
        Self { line, cause: cause.to_string() }
    }
}
