//! The ladder: five steps from a single row to the whole game.

mod row;
#[cfg(test)]
mod tests;
mod texts;

use std::str::FromStr;

use super::Game;
use fanorona_rules::notation::Record;
use fanorona_rules::{Board, Position, Rules, Turn, Variant};

/// A step of the ladder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lesson {
    Row = 1,
    Approach,
    Withdrawal,
    Chains,
    Sivy,
}

/// A turn that shows a rule at work.
#[derive(Debug, Clone)]
pub struct Example {
    pub position: Position,
    pub turn: Turn,
}

/// Not the number of a step.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the ladder has no step {0:?}: give 1 to {last}", last = Lesson::ALL.len())]
pub struct NoSuchLesson(String);

impl Lesson {
    pub const ALL: [Self; 5] = [Self::Row, Self::Approach, Self::Withdrawal, Self::Chains, Self::Sivy];

    const TAG: &str = "Lesson";

    /// From 1.
    pub fn number(self) -> u32 {
        self as u32
    }

    pub fn variant(self) -> Variant {
        match self {
            Self::Row => Variant::plain(row::board(), Rules::ApproachOnly),
            Self::Approach => Variant::plain(Board::DIMY, Rules::ApproachOnly),
            Self::Withdrawal => Variant::plain(Board::DIMY, Rules::SingleCapture),
            Self::Chains => Variant::plain(Board::DIMY, Rules::Standard),
            Self::Sivy => Variant::plain(Board::SIVY, Rules::Standard),
        }
    }

    /// The positions that the step is played from, easiest first. Only the row has several, and White wins each.
    pub fn starts(self) -> Vec<Position> {
        if self == Self::Row { row::starts().to_vec() } else { vec![self.variant().start()] }
    }

    /// A small position, and the turn in it that shows what the step adds.
    pub fn example(self) -> Example {
        let (position, turn) = match self {
            Self::Row => ("1W1BB2B1 w", "b1-c1A"),
            Self::Approach => ("1B2B/3B1/5/1W3/5 w", "b2-c3A"),
            Self::Withdrawal => ("5/5/BBW1B/5/5 w", "c3-d3W"),
            Self::Chains => ("5/2BB1/5/1W3/B4 w", "b2-c3A-c2W"),
            Self::Sivy => ("start", "f2-e3A"),
        };
        let position: Position = position.parse().expect("the tests read each example");
        Example { position, turn: self.variant().parse_turn(&position, turn).expect("the tests play each example") }
    }

    /// A new game, from the start that `choice` picks by counting round them.
    pub fn game(self, choice: u64) -> Game {
        let starts = self.starts();
        Game::from_position(self.variant(), starts[(choice % starts.len() as u64) as usize])
    }

    /// The step that a saved game belongs to. A tag that names none, or one of another variant, is only a tag.
    pub fn of(record: &Record) -> Option<Self> {
        record.tag(Self::TAG)?.parse().ok().filter(|lesson: &Self| lesson.variant() == record.variant)
    }

    /// Marks a record as a game of this step.
    pub fn mark(self, record: &mut Record) {
        record.set_tag(Self::TAG, self.number().to_string());
    }
}

impl FromStr for Lesson {
    type Err = NoSuchLesson;

    fn from_str(text: &str) -> Result<Self, NoSuchLesson> {
        let known = Self::ALL.into_iter().find(|lesson| text.trim().parse() == Ok(lesson.number()));
        known.ok_or_else(|| NoSuchLesson(text.to_owned()))
    }
}
