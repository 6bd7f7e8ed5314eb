//! Sets of positions that certify not losing, in the program's own types.

use fanorona_audit::set::{self as plain, Block};
use fanorona_rules::{Board, Color, Position, Slice};

use super::{CertificateFault, Claim, Statement};
use crate::convert;

/// Positions in which the prover's opponent is to move, and from which he can never force a win.
///
/// It stands alone: it cites no part, and no part can cite it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Set {
    /// What it proves, with `not-loss` or `not-win`.
    pub roots: Vec<(Position, Claim)>,
    /// Play may also end at any position that one of these slices reaches.
    pub slices: Vec<Slice>,
    pub blocks: Vec<Block>,
}

impl Set {
    /// How many positions it says that it holds. One that holds another number does not pass.
    pub fn positions(&self) -> u64 {
        self.blocks.iter().map(|block| u64::from(block.positions)).sum()
    }

    /// As [`Part::check_size`](super::Part::check_size).
    pub fn check_size(&self) -> Result<(), CertificateFault> {
        super::check::check_size(self.positions(), self.blocks.iter().map(|block| 24 + block.gaps.len()).sum())
    }

    /// About the most memory that its check takes, in words of the type `S`: hash tables hold it, half empty at worst.
    pub(super) fn bytes_to_check<S>(&self) -> u64 {
        self.positions().saturating_mul(3 * size_of::<S>() as u64)
    }

    pub(super) fn for_audit(&self) -> plain::Set {
        let root = |&(position, claim): &(Position, Claim)| {
            (Statement { stones: position.stones(), claim }.for_audit(), position.side_to_move() == Color::Black)
        };
        let slices = self.slices.iter().copied().map(convert::audit_slice).collect();
        plain::Set { roots: self.roots.iter().map(root).collect(), slices, blocks: self.blocks.clone() }
    }

    pub(super) fn from_audit(board: Board, plain::Set { roots, slices, blocks }: plain::Set) -> Self {
        let roots = roots.into_iter().map(|(root, black_moves)| {
            let Statement { stones, claim } = Statement::from_audit(root);
            (Position::from_stones(board, stones, if black_moves { Color::Black } else { Color::White }), claim)
        });
        Self { roots: roots.collect(), slices: slices.into_iter().map(convert::slice).collect(), blocks }
    }
}
