//! The reasons for a value: a threat, a zugzwang, an only turn, and the refutations of mistakes.
//!
//! The first two compare the position with the one after a *pass*, which has the same stones and the other side to move.
//! A pass is imagined even where the mover must capture. It counts towards a limit as a turn without a capture.

use std::fmt;

use super::{Coach, LOOK_UP, Refutation};
use crate::answer::or_drawn;
use crate::{Answer, GameSoFar, Lookup, OracleError, ProvedTurn, Purpose, Source, Terms, likeliest_turns};
use fanorona_rules::{Turn, Value};
use fanorona_tables::Bounds;

/// The first look at a pass gets this share of a probe's budget. It is the only one where the tables settle the position.
const PASS_SHARE: f64 = 0.02;
/// No more mistakes than this are refuted in one position, which may have thousands.
const MAX_REFUTED: usize = 32;

/// A proved reason for a position's value. It prints as an English sentence.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The turn by which the opponent would win if the mover passed.
    Threat(Turn),
    /// The mover would have a better value if he could pass. These are its bounds.
    Zugzwang(Bounds),
    /// Of several turns, only this one is worth as much as these bounds promise.
    OnlyTurn(Turn, Bounds),
    /// A turn that lowers the value, and what the opponent does about it.
    Refuted(Turn, Refutation),
}

impl Reason {
    /// `threat`, `zugzwang`, `only-turn` or `refutation`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Threat(_) => "threat",
            Self::Zugzwang(_) => "zugzwang",
            Self::OnlyTurn(..) => "only-turn",
            Self::Refuted(..) => "refutation",
        }
    }

    /// The turn that it speaks of, which a zugzwang lacks.
    pub fn turn(&self) -> Option<&Turn> {
        match self {
            Self::Threat(turn) | Self::OnlyTurn(turn, _) | Self::Refuted(turn, _) => Some(turn),
            Self::Zugzwang(_) => None,
        }
    }

    /// What a pass is worth in a zugzwang, or what the only turn is.
    pub fn bounds(&self) -> Option<Bounds> {
        match self {
            Self::Zugzwang(bounds) | Self::OnlyTurn(_, bounds) => Some(*bounds),
            _ => None,
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outcome = |bounds: &Bounds| match bounds.value() {
            Some(Value::Win) => "win",
            Some(_) => "draw",
            None => "not lose",
        };
        match self {
            Self::Threat(turn) => {
                let mover = turn.after().side_to_move();
                write!(f, "Threat: if {mover} could pass, {} would win by {turn}.", !mover)
            }
            Self::Zugzwang(pass) => write!(f, "Zugzwang: a pass would {}, and every turn is worse.", outcome(pass)),
            Self::OnlyTurn(turn, bounds) if bounds.low == Value::Win => write!(f, "Only {turn} wins."),
            Self::OnlyTurn(turn, _) => write!(f, "Only {turn} does not lose."),
            Self::Refuted(mistake, refutation) => {
                write!(f, "{mistake} is answered by")?;
                refutation.turns.iter().try_for_each(|turn| write!(f, " {turn}"))?;
                match refutation.cost() {
                    _ if refutation.ends_game => write!(f, ", which ends the game."),
                    _ if !refutation.wins => write!(f, ", which holds."),
                    0 => write!(f, ", which wins in the long run."),
                    1 => write!(f, ", which costs a stone."),
                    stones => write!(f, ", which costs {stones} stones."),
                }
            }
        }
    }
}

impl Coach<'_> {
    /// The threat, the zugzwang and the only turn that are proved of a game's present position, given the answer for
    /// all its turns.
    pub fn reasons(&self, game: &GameSoFar<'_>, answer: &Answer) -> Result<Vec<Reason>, OracleError> {
        let is_in_tables = answer.proved.value().is_some() && answer.proved.source <= Some(Source::Tables);
        let (pass, threat) = self.pass(game, is_in_tables)?;
        let zugzwang = (pass.low > answer.proved.bounds.high).then_some(Reason::Zugzwang(pass));
        let only = answer.turns.iter().find(|turn| turn.is_only);
        let only = only.map(|only| Reason::OnlyTurn(only.turn.clone(), only.proved.bounds));
        Ok([threat.map(Reason::Threat), zugzwang, only].into_iter().flatten().collect())
    }

    /// The turn by which the opponent is proved to win if the mover of a game's present position passed.
    pub fn threat(&self, game: &GameSoFar<'_>) -> Result<Option<Turn>, OracleError> {
        Ok(self.pass(game, false)?.1)
    }

    /// What a pass is worth to the mover in this game, and the threat if it loses. With `tables_only`, no other source is
    /// asked for its value.
    fn pass(&self, game: &GameSoFar<'_>, tables_only: bool) -> Result<(Bounds, Option<Turn>), OracleError> {
        let Some(passed) = game.passed() else { return Ok((Bounds::ANY, None)) };
        let (position, terms) = (passed.position(), Terms::of(game));
        let mut lookup = Lookup::new(Some(self.oracle), game.variant);
        let mut alone = -lookup.proved(&position, PASS_SHARE).bounds;
        // A capture that the tables give as won needs no distances to show progress, so most threats are found at once.
        let is_won_by_capture =
            alone.high == Value::Loss && passed.limit.is_none() && !game.variant.is_quiet(&position);
        let captures =
            is_won_by_capture.then(|| likeliest_turns(game.variant, &position, LOOK_UP.deadline(self.stop)).0);
        let wins = |turn: &Turn| lookup.proved(&turn.after(), PASS_SHARE).bounds.high == Value::Loss;
        let mut threat = captures.into_iter().flatten().find(wins);
        lookup.damage.map_or(Ok(()), Err)?;
        if alone.value().is_none() && !tables_only {
            let lone = GameSoFar::lone(game.variant, &position);
            alone = -self.analyse(&lone, Purpose::Value, self.side_limits())?.answer.proved.bounds;
        }
        if threat.is_none() && alone.high == Value::Loss && !passed.is_drawn() {
            // A player's analysis is the quicker, but has no deadline for checking a win against a limit.
            let purpose =
                if passed.limit.is_some() { Purpose::Turns } else { Purpose::Play { with_runners_up: false } };
            let best = self.analyse(&passed, purpose, LOOK_UP)?.answer.turns.into_iter().next();
            // The passed game knows nothing of this one's repetitions, which only a capture or a sacrifice ends.
            let holds = |best: &ProvedTurn| best.proved.bounds.low == Value::Win && !terms.may_repeat(best);
            threat = best.filter(holds).map(|best| best.turn);
        }
        Ok((if terms.may_matter() { or_drawn(alone) } else { alone }, threat))
    }

    /// The refutations of the turns that are proved worse than the position, in the answer's order.
    pub(super) fn refute_mistakes(&self, game: &GameSoFar<'_>, answer: &Answer) -> Result<Vec<Reason>, OracleError> {
        let mistakes = answer.turns.iter().filter(|turn| turn.proved.bounds.high < answer.proved.bounds.low);
        let mut reasons = Vec::new();
        for mistake in mistakes.take(MAX_REFUTED) {
            let refutation = self.refutation(&game.after(&mistake.turn))?;
            reasons.extend(refutation.map(|refutation| Reason::Refuted(mistake.turn.clone(), refutation)));
        }
        Ok(reasons)
    }
}
