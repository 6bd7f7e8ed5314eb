//! Why a certificate proves nothing.

use std::io;

use super::Claim;
use fanorona_rules::Position;
use fanorona_tables::table::TableError;

/// Each reads on from the name of a file. A position within a strategy is shown with White as its mover.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot be read: {0}")]
    Read(#[source] io::Error),
    #[error("is not a certificate")]
    Foreign,
    #[error("has format version {0}, and needs a newer fanorona")]
    Newer(u16),
    #[error("is cut short ({0} of {1} bytes)")]
    Cut(u64, u64),
    #[error("is damaged: {0}")]
    Damaged(String),
    #[error("is wrong: it gives no turn in {0}, which its strategy reaches")]
    Unanswered(Position),
    #[error("is wrong: it plays turn {choice}, counted from 0, in {position}, which has {turns}")]
    Illegal { position: Position, choice: u32, turns: usize },
    #[error("is wrong: it needs {1} for {0}, which the tables deny")]
    FalseLeaf(Position, Claim),
    #[error("is wrong: its winning strategy can go round for ever through {0}")]
    Loop(Position),
    #[error("rests on {1} for {0}, which none of the certificates proves")]
    Unsupported(Position, Claim),
    #[error("rests on {1} for {0}, whose certificate rests on a circle of citations")]
    Circular(Position, Claim),
    #[error("cannot be checked: {0}")]
    Table(#[from] TableError),
}

impl Fault {
    pub(super) fn damaged(how: impl ToString) -> Self {
        Self::Damaged(how.to_string())
    }
}
