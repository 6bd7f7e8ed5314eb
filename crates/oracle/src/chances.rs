//! The chances of a win, a draw and a loss where the value is not proved.
//!
//! They come from the engine's score by an ordered logistic model: a value is a win once the score, with some noise, passes
//! a margin, and a loss once it falls as far below zero. The margin narrows with more stones, since a lead is then harder
//! to resist. `examples/fit_chances.rs` fits the model, and docs/why.md says how well it is calibrated.

use fanorona_rules::{Position, Value};
use fanorona_tables::Bounds;

/// The fitted weights of [`model`].
pub const WEIGHTS: [f64; 3] = [2.42, 3.80, -2.00];

/// The chances of a win, a draw and a loss for a turn with some score, after which so many stones are left.
///
/// The weights are the log-odds of a stone's lead, those of the margin at 16 stones, and the margin's change with the
/// logarithm of the stones. Beyond the counts of stones that it was fitted to, the margin stays as it is.
pub fn model([slope, margin, narrowing]: [f64; 3], stones: u32, score: i32) -> [f64; 3] {
    let margin = margin + narrowing * (f64::from(stones.clamp(7, 44)) / 16.0).ln();
    let lead = slope * f64::from(score) / 100.0;
    let [win, loss] = [lead, -lead].map(|lead| 1.0 / (1.0 + (margin - lead).exp()));
    [win, 1.0 - win - loss, loss]
}

/// An estimate of a value that is not exact. It proves nothing.
///
/// The chances are in hundredths, and sum to 100. A value that a proof excludes has 0, and every other at least 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Chances {
    /// The chance that the value is a win.
    pub win: u8,
    /// The chance that it is a draw.
    pub draw: u8,
    /// The chance that it is a loss.
    pub loss: u8,
    /// The engine's score in hundredths of a stone, or 0 where a proved half contradicts its sign. Beyond 10,000 either
    /// way, the search saw the game decided.
    pub score: i32,
}

impl Chances {
    /// How a turn that is proved to draw counts towards the chances of its position.
    pub(crate) const DRAWN: Self = Self { win: 0, draw: 100, loss: 0, score: 0 };

    /// The chances of a win, a draw and a loss, each from 0 to 1.
    pub fn fractions(self) -> [f64; 3] {
        [self.win, self.draw, self.loss].map(|hundredths| f64::from(hundredths) / 100.0)
    }

    /// The chances of a turn into a position, from what is proved of it and the engine's score.
    pub(crate) fn of_turn(after: &Position, bounds: Bounds, score: i32) -> Self {
        let [win, _, loss] = model(WEIGHTS, after.stone_count(), agreeing(bounds, score));
        Self::within(bounds, win, loss, score)
    }

    /// The chances of a position, which are those of its best turns.
    pub(crate) fn of_position(bounds: Bounds, turns: impl Iterator<Item = Self> + Clone) -> Option<Self> {
        let (win, loss) = (turns.clone().map(|it| it.win).max()?, turns.clone().map(|it| it.loss).min()?);
        let score = turns.map(|it| it.score).max()?;
        Some(Self::within(bounds, f64::from(win) / 100.0, f64::from(loss) / 100.0, score))
    }

    /// Rounds the chances of a win and a loss, of which those that the bounds exclude go to the draw.
    fn within(bounds: Bounds, win: f64, loss: f64, score: i32) -> Self {
        let (may_win, may_lose) = (bounds.high == Value::Win, bounds.low == Value::Loss);
        let round = |chance: f64, most: u8| ((100.0 * chance).round() as u8).clamp(1, most);
        let win = if may_win { round(win, 99 - u8::from(may_lose)) } else { 0 };
        let loss = if may_lose { round(loss, 99 - win) } else { 0 };
        Self { win, draw: 100 - win - loss, loss, score: agreeing(bounds, score) }
    }
}

/// A score, or 0 if it favours a side that is proved not to win.
fn agreeing(bounds: Bounds, score: i32) -> i32 {
    if (score > 0 && bounds.high < Value::Win) || (score < 0 && bounds.low > Value::Loss) { 0 } else { score }
}
