//! What is known of a value and its distance to the end, for the searches that find both.

use fanorona_rules::Outcome;

/// The scores from `low` to `high`: those that a position may have, or those that a search must tell apart.
///
/// A greater score is better for the mover. A draw scores 0, a win in 1 `TOP`, and a finished game `-TOP`.
/// The winner always makes the last turn, so a win's distance is odd and a loss's even, and each two
/// turns more bring a score one nearer to 0. `TOP` must keep every decided score two or more from it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span<const TOP: i32> {
    pub low: i32,
    pub high: i32,
}

impl<const TOP: i32> Span<TOP> {
    /// Nothing is known.
    pub const ANY: Self = Self { low: -TOP, high: TOP };
    /// The game is over, and lost.
    pub const OVER: Self = Self::exactly(-TOP);
    /// The mover has a turn.
    pub const GOING_ON: Self = Self { low: 1 - TOP, high: TOP };

    #[inline(always)]
    pub const fn exactly(score: i32) -> Self {
        Self { low: score, high: score }
    }

    /// The window for a position that is known to be won, or else lost.
    #[inline(always)]
    pub fn decided(is_won: bool) -> Self {
        if is_won { Self { low: 0, high: TOP } } else { Self { low: -TOP, high: 0 } }
    }

    /// The score of a value with its distance to the end.
    #[inline(always)]
    pub fn score(outcome: Outcome) -> i32 {
        match outcome {
            Outcome::Loss(dte) => i32::from(dte / 2) - TOP,
            Outcome::Draw => 0,
            Outcome::Win(dte) => TOP - i32::from(dte / 2),
        }
    }

    /// The distance to the end of a score other than 0.
    #[inline(always)]
    pub fn distance(score: i32) -> i32 {
        2 * (TOP - score.abs()) + i32::from(score > 0)
    }

    /// What the turn into a position is worth to the player who makes it.
    #[inline(always)]
    pub fn before(self) -> Self {
        let back = |score: i32| -> i32 { i32::from(score > 0) - score };
        Self { low: back(self.high), high: back(self.low) }
    }

    /// The same window, for the position after a turn.
    #[inline(always)]
    pub fn after(self) -> Self {
        let on = |score: i32| -> i32 { (i32::from(score < 0) - score).min(TOP) };
        Self { low: on(self.high), high: on(self.low) }
    }

    /// What a choice between two turns is worth.
    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.max(other.high) }
    }

    /// The scores that lie in both.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// The part of a window that is left once a turn is known to score `floor`.
    #[inline(always)]
    pub fn above(self, floor: i32) -> Self {
        Self { low: self.low.max(floor), ..self }
    }

    /// Whether nothing is left to learn within the window.
    #[inline(always)]
    pub fn answers(self, window: Self) -> bool {
        (self.low >= window.high) | (self.high <= window.low) | (self.low >= self.high)
    }
}
