//! Sets of positions that certify not losing. docs/certificates.md gives the format, and docs/trust.md the argument.

mod check;
mod file;

pub use check::EXCHANGE;
pub use file::{MAX_BLOCK_BYTES, Numbering};

use crate::{Slice, Statement};

/// Positions in which the prover's opponent is to move, and from which he can never force a win.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Set {
    /// What it proves, in any orientation. Each flag is for display only, and tells whether Black is the mover.
    pub roots: Vec<(Statement, bool)>,
    /// Play may also end at any position that one of these slices reaches.
    pub slices: Vec<Slice>,
    /// The canonical positions, in the order of their [numbers](Numbering).
    pub blocks: Vec<Block>,
}

/// Some positions of a set, which can be unpacked without the rest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    /// The number of the first.
    pub first: u128,
    pub positions: u32,
    /// A zstd frame of the gaps from each number to the next.
    pub gaps: Vec<u8>,
}
