//! What can be proved of a position.

use std::fmt;
use std::str::FromStr;

use crate::referee::Mirrors;
use fanorona_rules::{Bits, Board, Color, Position, Stones, Value};

/// A bound on the mover's value. The side that it favours is the *prover*.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Claim {
    Win,
    NotLoss,
    NotWin,
    Loss,
}

impl Claim {
    pub const ALL: [Self; 4] = [Self::Win, Self::NotLoss, Self::NotWin, Self::Loss];

    /// The same claim a turn later, when the other side is the mover.
    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    /// The claim that holds exactly when this one does not.
    pub fn contrary(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    /// The claim of the same side that also takes a draw.
    pub fn weakened(self) -> Self {
        if self.prover_moves() { Self::NotLoss } else { Self::NotWin }
    }

    /// The claim of the same side that takes only a win.
    pub fn strengthened(self) -> Self {
        if self.prover_moves() { Self::Win } else { Self::Loss }
    }

    /// Whether one good turn proves it. Otherwise every turn must be answered.
    #[inline(always)]
    pub fn prover_moves(self) -> bool {
        matches!(self, Self::Win | Self::NotLoss)
    }

    /// Whether endless play, which is a draw, meets it.
    #[inline(always)]
    pub fn may_loop(self) -> bool {
        self.is_met_by(Value::Draw)
    }

    #[inline(always)]
    pub fn is_met_by(self, value: Value) -> bool {
        match self {
            Self::Win => value == Value::Win,
            Self::NotLoss => value != Value::Loss,
            Self::NotWin => value != Value::Win,
            Self::Loss => value == Value::Loss,
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["win", "not-loss", "not-win", "loss"][*self as usize])
    }
}

impl FromStr for Claim {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_named = |claim: &Self| text.eq_ignore_ascii_case(&claim.to_string());
        Self::ALL.into_iter().find(is_named).ok_or("give win, loss, not-loss or not-win")
    }
}

/// A claim about a position, whose stones stand for their whole symmetry class once they are [`canonical`].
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
}

/// The image with the least opponent's set, and then the least mover's.
#[inline(always)]
pub(super) fn canonical<S: Bits>(mirrors: &Mirrors<S>, stones: Stones<S>) -> Stones<S> {
    mirrors.of(stones).into_iter().min_by_key(|image| (image.opponent, image.mover)).unwrap_or(stones)
}
