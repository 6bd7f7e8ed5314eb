//! Certificates: strategies that lead from a position into the tables. docs/certificates.md gives their format.

pub mod file;
mod leaves;
mod support;
mod walk;

pub use leaves::Leaves;
pub use support::{all_stand, in_order};
pub use walk::Walk;

use crate::set::Set;
use crate::{Claim, Game, ReadError, Slice, Statement};

/// Strategies for one board and rule set.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Certificate {
    pub game: Game,
    pub parts: Vec<Part>,
    pub sets: Vec<Set>,
}

/// A strategy that proves a statement, if those that it cites hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    /// The statement, in any orientation.
    pub root: Statement,
    /// For display only: whether Black is the root's mover, and whether someone asked for this root.
    pub labels: (bool, bool),
    /// The strategy ends at any position that one of these slices reaches.
    pub slices: Vec<Slice>,
    /// It also ends at these canonical statements.
    pub cites: Vec<Statement>,
    /// How many positions it passes through that are neither leaves nor cited.
    pub positions: u64,
    /// The prover's choices, in a zstd frame.
    pub stream: Vec<u8>,
}

/// Why a certificate proves nothing. Each message reads on from the name of a file, and shows White as the mover.
#[derive(Debug, thiserror::Error)]
pub enum CertificateFault {
    #[error("cannot be read: {0}")]
    Read(#[source] std::io::Error),
    #[error("is not a certificate")]
    Foreign,
    #[error("has format version {0}, and needs a newer fanorona")]
    Newer(u16),
    #[error("is cut short ({0} of {1} bytes)")]
    Cut(u64, u64),
    #[error("is damaged: {0}")]
    Damaged(String),
    #[error("is wrong: it gives no turn in {0}, which its strategy reaches")]
    Unanswered(String),
    #[error("is wrong: it plays turn {choice}, counted from 0, in {position}, which has {turns}")]
    Illegal { position: String, choice: u32, turns: usize },
    #[error("is wrong: it needs {1} for {0}, which the tables deny")]
    FalseLeaf(String, Claim),
    #[error("is wrong: its winning strategy can go round for ever through {0}")]
    Loop(String),
    #[error("is wrong: it needs {1} for {0}, which neither its set nor the tables give")]
    OpenSet(String, Claim),
    #[error("is wrong: it claims {1} for {0} by a set, which can show only that a side does not lose")]
    SetCannotWin(String, Claim),
    #[error("rests on {1} for {0}, which none of the certificates proves")]
    Unsupported(String, Claim),
    #[error("rests on {1} for {0}, whose certificate rests on a circle of citations")]
    Circular(String, Claim),
    #[error("claims {1} for {0}, and another claims the contrary, so one of them is wrong")]
    Contradicted(String, Claim),
    #[error("cannot be checked: {0}")]
    Tables(#[from] ReadError),
}

impl CertificateFault {
    pub(crate) fn damaged(how: impl ToString) -> Self {
        Self::Damaged(how.to_string())
    }
}
