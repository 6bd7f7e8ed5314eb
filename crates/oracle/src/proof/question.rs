//! What a proof is to settle.

use fanorona_verify::certificate::Claim;

/// What is asked of a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Value,
    /// Either this claim or its contrary is to be proved.
    Whether(Claim),
}

impl Question {
    /// The sets of claims that would answer it.
    pub(super) fn answers(self) -> Vec<Vec<Claim>> {
        match self {
            Self::Value => vec![vec![Claim::Win], vec![Claim::Loss], vec![Claim::NotLoss, Claim::NotWin]],
            Self::Whether(claim) => vec![vec![claim], vec![claim.contrary()]],
        }
    }
}
