//! Certificates in the program's own types, as the prover makes them and players follow them.
//!
//! The audit crate reads and checks them. docs/certificates.md gives the format.

mod check;
mod file;
pub mod forge;
mod proof;
mod records;
mod set;
#[cfg(test)]
mod tests;

pub use check::{CheckError, Checker};
pub use fanorona_audit::certificate::CertificateFault;
use fanorona_audit::{self as audit, certificate as plain};
pub use fanorona_audit::{Claim, Depth};
use fanorona_rules::{Board, Color, Position, Rules, Slice, Stones};
pub use file::{EXTENSION, board_of, certificates_in, encode_choice, read_bytes};
pub use proof::{Basis, Conclusion, ProofCheck, ProofEvent, ProofReport, needs};
pub use records::Records;
pub use set::Set;

use crate::convert;

/// Strategies for one board and rule set.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Certificate {
    pub board: Board,
    pub rules: Rules,
    pub parts: Vec<Part>,
    pub sets: Vec<Set>,
}

/// A strategy that proves a claim about its root, if the statements that it cites hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    pub root: Position,
    pub claim: Claim,
    /// Whether someone asked for this root, or it is only a step on the way.
    pub asked: bool,
    /// The strategy ends at any position that one of these slices reaches.
    pub slices: Vec<Slice>,
    /// It also ends at these.
    pub cites: Vec<Statement>,
    /// How many other positions it passes through.
    pub positions: u64,
    /// The prover's choices in a zstd frame.
    pub stream: Vec<u8>,
}

/// A claim about a position, whose stones stand for their whole symmetry class once they are canonical.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Statement {
    pub stones: Stones<u128>,
    pub claim: Claim,
}

impl Statement {
    /// The position with White as its mover.
    pub fn position(self, board: Board) -> Position {
        Position::from_stones(board, self.stones, Color::White)
    }

    fn for_audit(self) -> audit::Statement {
        audit::Statement { stones: convert::audit_stones(self.stones), claim: self.claim }
    }

    fn from_audit(statement: audit::Statement) -> Self {
        Self { stones: convert::stones(statement.stones), claim: statement.claim }
    }
}

impl Part {
    fn for_audit(&self) -> plain::Part {
        plain::Part {
            root: Statement { stones: self.root.stones(), claim: self.claim }.for_audit(),
            labels: (self.root.side_to_move() == Color::Black, self.asked),
            slices: self.slices.iter().copied().map(convert::audit_slice).collect(),
            cites: self.cites.iter().map(|cite| cite.for_audit()).collect(),
            positions: self.positions,
            stream: self.stream.clone(),
        }
    }

    fn from_audit(board: Board, part: plain::Part) -> Self {
        let plain::Part { root, labels: (black_moves, asked), slices, cites, positions, stream } = part;
        let Statement { stones, claim } = Statement::from_audit(root);
        let root = Position::from_stones(board, stones, if black_moves { Color::Black } else { Color::White });
        let (slices, cites) = (slices.into_iter().map(convert::slice), cites.into_iter().map(Statement::from_audit));
        Self { root, claim, asked, slices: slices.collect(), cites: cites.collect(), positions, stream }
    }
}

fn for_audit(parts: &[&Part]) -> Vec<plain::Part> {
    parts.iter().map(|part| part.for_audit()).collect()
}

/// The places of the parts that stand, each after some that prove all it cites. Nothing stands on a circle.
pub fn in_order(board: Board, parts: &[&Part]) -> Vec<usize> {
    plain::in_order(convert::game(board, Rules::default()), &for_audit(parts))
}

/// Follows strategies with the referee. The word `S` must have more bits than the board has points.
pub struct Walk<S>(plain::Walk<S>);

impl<S: audit::Bits> Walk<S> {
    pub fn new(board: Board, rules: Rules) -> Self {
        Self(plain::Walk::new(convert::game(board, rules)))
    }

    /// Follows a part from its root, depth first. Each position that ends the game or lies in the part's slices goes
    /// to `on_leaf`. `on_choice` is shown each canonical position in which the prover moves, and where he moves to.
    pub fn through(
        &self,
        part: &Part,
        on_leaf: &mut dyn FnMut(Stones<S>, Claim) -> Result<(), CertificateFault>,
        on_choice: &mut dyn FnMut(Stones<S>, Stones<S>),
    ) -> Result<(), CertificateFault> {
        let own = |audit::Stones { mover, opponent }| Stones { mover, opponent };
        self.0.through(&part.for_audit(), &mut |stones, claim| on_leaf(own(stones), claim), &mut |from, to| {
            on_choice(own(from), own(to))
        })
    }
}
