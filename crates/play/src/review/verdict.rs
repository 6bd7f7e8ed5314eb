//! What a review knows of one turn.

use crate::choice::{estimate_phrase, proved_phrase};
use fanorona_engine::Score;
use fanorona_oracle::Refutation;
use fanorona_rules::notation::Mark;
use fanorona_rules::{Message, ToMessage, Turn, Value, message};
use fanorona_tables::Bounds;

/// A turn that looks this much worse than the best is doubted, in hundredths of a stone.
const MIN_DOUBTED_LOSS: i32 = 100;
/// Beyond this a game looks decided, and how decided no longer matters.
const MAX_COMPARED_SCORE: i32 = 600;

/// What is known of one turn of a game, all for the player who made it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Verdict {
    /// The value of the position before the turn.
    pub before: Worth,
    /// The value of the turn.
    pub after: Worth,
    /// For a mistake, a turn that keeps the position's value.
    pub better: Option<Turn>,
    /// For a mistake, the opponent's answer to it.
    pub refutation: Option<Refutation>,
    /// The engine's opinion, where a value is not proved.
    pub estimate: Option<Comparison>,
}

/// A value in a game that a repetition or a limit on turns may draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Worth {
    /// What is proved with the game's repetitions and limit.
    pub proved: Bounds,
    /// The same, except that a win or a loss that is proved without them stands until they are shown to draw it.
    /// Marks rest on this.
    pub presumed: Bounds,
}

/// The engine's estimates of a turn and of the best that it could find.
#[derive(Debug, Clone)]
pub struct Comparison {
    /// The score of the turn that was played.
    pub played: Score,
    /// The score of the best turn, which is no lower.
    pub best: Score,
    /// The best turn.
    pub best_turn: Turn,
}

impl Worth {
    /// From what is `proved` in the game, and what is proved of the position `alone`.
    pub(super) fn new(proved: Bounds, alone: Bounds) -> Self {
        let both = proved.and(alone);
        Self { proved, presumed: if both.low <= both.high { both } else { proved } }
    }

    /// Whether this is a win or a loss that a repetition or the limit may yet draw.
    pub fn is_presumed(self) -> bool {
        self.presumed != self.proved
    }

    /// The value of a turn in words, if anything is known of it.
    pub(super) fn phrase(self) -> Option<Message> {
        match (self.is_presumed(), self.presumed.low) {
            (true, Value::Win) => Some(message!("presumed to win")),
            (true, _) => Some(message!("presumed to lose")),
            (false, _) => proved_phrase(self.proved),
        }
    }
}

impl Verdict {
    /// Whether the turn lowers the value, at least as it is [presumed](Worth::presumed).
    pub fn is_mistake(&self) -> bool {
        self.after.presumed.high < self.before.presumed.low
    }

    /// Whether the turn is proved to lower the value even with the game's repetitions and limit.
    pub fn is_proved_mistake(&self) -> bool {
        self.after.proved.high < self.before.proved.low
    }

    /// Whether this is a mistake with a win before it, or a loss after it, that is only presumed.
    pub fn is_presumed(&self) -> bool {
        self.is_mistake() && (self.before.is_presumed() || self.after.is_presumed())
    }

    /// Whether the turn kept a win or a draw. `None` if that is not known, or if the position was lost already.
    pub fn keeps_value(&self) -> Option<bool> {
        let (before, after) = (self.before.presumed, self.after.presumed);
        let keeps = before.high > Value::Loss && after.low >= before.high;
        (keeps || self.is_mistake()).then_some(keeps)
    }

    /// `??` for a turn that loses a game that was not lost, `?` for one that lets a win go, and `?!` for one that is only
    /// estimated to be a mistake.
    pub fn mark(&self) -> Option<Mark> {
        match self.after.presumed.high {
            Value::Loss if self.is_mistake() => Some(Mark::Blunder),
            _ if self.is_mistake() => Some(Mark::Mistake),
            _ => self.doubt().map(|_| Mark::Dubious),
        }
    }

    /// The estimate, if by it the turn was a mistake and no proof has a word on that.
    pub(super) fn doubt(&self) -> Option<&Comparison> {
        let may_be_mistake = self.after.presumed.low < self.before.presumed.high && !self.is_mistake();
        self.estimate.as_ref().filter(|estimate| may_be_mistake && estimate.gap() >= MIN_DOUBTED_LOSS)
    }

    /// What is wrong with a marked turn, as a sentence that begins with `subject`.
    pub fn fault(&self, subject: impl ToMessage) -> Option<Message> {
        let (played, other, best) = match self.doubt() {
            Some(Comparison { played, best, best_turn }) => {
                let value = self.after.presumed.value().and(self.after.phrase());
                (value.unwrap_or_else(|| estimate_phrase(*played)), best_turn.to_message(), estimate_phrase(*best))
            }
            None => {
                let other = self.better.as_ref().map_or_else(|| message!("another turn"), Turn::to_message);
                (self.after.phrase().filter(|_| self.is_mistake())?, other, self.before.phrase()?)
            }
        };
        Some(message!("{subject} is {played}, and {other} is {best}.", subject, played, other, best))
    }
}

impl Comparison {
    /// How much worse than the best the played turn looks, in hundredths of a stone.
    fn gap(&self) -> i32 {
        let capped = |score: Score| score.hundredths().clamp(-MAX_COMPARED_SCORE, MAX_COMPARED_SCORE);
        capped(self.best) - capped(self.played)
    }
}
