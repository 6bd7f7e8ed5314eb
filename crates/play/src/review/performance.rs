//! How well a player did, in one game or over many.

use super::{Review, Verdict};
use fanorona_rules::Color;
use fanorona_rules::notation::{GameResult, Mark};

/// A player's results, and how many of his turns kept the value. Those of several games add up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, derive_more::Add)]
#[non_exhaustive]
pub struct Performance {
    /// The games, finished or not.
    pub games: usize,
    /// The games that he won.
    pub wins: usize,
    /// The games that were drawn.
    pub draws: usize,
    /// The games that he lost.
    pub losses: usize,
    /// All his turns.
    pub turns: usize,
    /// His turns that kept a win or a draw.
    pub kept: usize,
    /// His turns marked `?`.
    pub mistakes: usize,
    /// His turns marked `??`.
    pub blunders: usize,
}

impl Performance {
    /// The turns that are known to have kept or lowered the value. None is from a lost position, which has nothing to keep.
    pub fn judged(&self) -> usize {
        self.kept + self.mistakes + self.blunders
    }

    /// The share of the [judged](Self::judged) turns that kept the value, if there are any.
    pub fn share_kept(&self) -> Option<f64> {
        (self.judged() > 0).then(|| self.kept as f64 / self.judged() as f64)
    }
}

impl Review {
    /// How a side played in this game.
    pub fn performance(&self, side: Color) -> Performance {
        let own = || self.verdicts.iter().enumerate().filter(|&(at, _)| self.player(at) == side).map(|(_, it)| it);
        let count = |test: fn(&Verdict) -> bool| own().filter(|verdict| test(verdict)).count();
        Performance {
            games: 1,
            wins: usize::from(self.result == GameResult::Won(side)),
            draws: usize::from(self.result == GameResult::Drawn),
            losses: usize::from(self.result == GameResult::Won(!side)),
            turns: own().count(),
            kept: count(|verdict| verdict.keeps_value() == Some(true)),
            mistakes: count(|verdict| verdict.mark() == Some(Mark::Mistake)),
            blunders: count(|verdict| verdict.mark() == Some(Mark::Blunder)),
        }
    }

    /// The name that the record gives a side's player, with single spaces. If it gives none, or only `?`, that of the side.
    pub fn name(&self, side: Color) -> String {
        let side = side.to_string();
        let name = self.record.tag(&side).filter(|name| name.contains(char::is_alphanumeric));
        name.unwrap_or(&side).split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
