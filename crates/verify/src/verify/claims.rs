//! What the tables claim, and the questions that test it.

use fanorona_rules::{Outcome, Stones, Value};
use fanorona_tables::table::TableError;

/// What the tables say of quiet positions in which both sides have stones. Positions come many at a time,
/// so that their waits for memory overlap. The answers replace what `into` held.
pub trait Claims<S>: Sync {
    /// The values of positions of any slices.
    fn values(&self, positions: &[Stones<S>], into: &mut Vec<Value>) -> Result<(), TableError>;

    /// The outcomes of positions of one slice. With distances to capture it is one of the pair under
    /// examination, and where there are none, each is 0.
    fn outcomes(&self, positions: &[Stones<S>], into: &mut Vec<Outcome>) -> Result<(), TableError>;
}

/// What the mover may be asked to reach. With three values, any search is at most two such questions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    NotLose,
    Win,
}

impl Goal {
    /// The goal that the other side reaches exactly when this one is missed.
    #[inline(always)]
    pub fn contrary(self) -> Self {
        if self == Self::Win { Self::NotLose } else { Self::Win }
    }

    #[inline(always)]
    pub fn is_met_by(self, value: Value) -> bool {
        value >= if self == Self::Win { Value::Win } else { Value::Draw }
    }
}

/// Stands for an outcome whose distance is not installed.
pub fn without_distance(value: Value) -> Outcome {
    match value {
        Value::Loss => Outcome::Loss(0),
        Value::Draw => Outcome::Draw,
        Value::Win => Outcome::Win(0),
    }
}
