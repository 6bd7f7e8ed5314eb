//! Practising an opening: a turn is judged, a sound one answers it, and a repertoire says what to learn.
//!
//! A turn is *sound* if it is proved not to lose, and to keep all that is proved of its position.

use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Game, Status, openings};
use fanorona_oracle::{Analysis, Answer, Coach, Inquiry, Oracle, OracleError, ProvedTurn, Purpose, Refutation};
use fanorona_platform::Limits;
use fanorona_rules::{Position, Turn, Value};
use fanorona_tables::Bounds;

/// No proof search.
const LOOK_UP: Limits = Limits::nodes(0);
/// A repertoire must also meet replies that are rare and good. So this part of a position's games is divided equally
/// among the replies that are not proved to lose, and only the rest as players divide it.
const UNREFUTED_SHARE: f64 = 0.5;

/// What is proved of a turn that was played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Soundness {
    /// It does not lose, and keeps all that is proved of its position.
    Sound,
    /// It is worth less than its position.
    Mistake,
    /// It loses, but no other turn is proved to do better.
    Lost,
    /// None of these is proved.
    Open,
}

impl Soundness {
    fn of(position: Bounds, turn: Bounds) -> Self {
        if turn.high < position.low {
            Self::Mistake
        } else if turn.high == Value::Loss {
            Self::Lost
        } else if turn.low >= position.low.max(Value::Draw) {
            Self::Sound
        } else {
            Self::Open
        }
    }

    fn has_gone_wrong(self) -> bool {
        matches!(self, Self::Mistake | Self::Lost)
    }
}

/// A turn that was played, judged for its player.
#[derive(Debug)]
pub struct Judgement {
    /// The verdict.
    pub soundness: Soundness,
    /// What is proved of the turn.
    pub bounds: Bounds,
    /// Unless the turn is sound itself, one that is, if any is at hand.
    pub better: Option<Turn>,
    /// For a mistake or a lost turn, the line that punishes it, if one is at hand.
    pub refutation: Option<Refutation>,
}

/// A reply for which a repertoire prepares.
#[derive(Debug)]
pub struct ExpectedReply {
    /// The opponent's turn.
    pub turn: Turn,
    /// The share of the position's games in which it is expected.
    pub share: f64,
    /// Whether it is proved to lose a game that was proved not lost.
    pub is_blunder: bool,
}

/// The steps of a drill and of a repertoire. Each looks its position up, and searches only for what that leaves open.
#[derive(Clone, Copy)]
pub struct Drill<'a> {
    /// The source of proved values.
    pub oracle: &'a Oracle,
    /// The limits of each proof search.
    pub limits: Limits,
    /// Raised to end the searches early.
    pub stop: &'a AtomicBool,
}

impl Drill<'_> {
    /// Judges a game's last turn; `None` if it has no turn.
    pub fn judge(&self, game: &Game) -> Result<Option<Judgement>, OracleError> {
        let mut earlier = game.clone();
        let Some(played) = earlier.undo() else { return Ok(None) };
        let mut before = self.analyse(&earlier, Purpose::Turns, LOOK_UP)?;
        let listed = before.turns.iter().find(|turn| turn.turn.after() == played.after());
        let mut bounds = listed.map_or(Bounds::ANY, |turn| turn.proved.bounds);
        if Soundness::of(before.proved.bounds, bounds) == Soundness::Open {
            bounds = bounds.and(-self.analyse(game, Purpose::Value, self.limits)?.proved.bounds);
        }
        if Soundness::of(before.proved.bounds, bounds).has_gone_wrong() && lacks_sound_turns(&before, 1) {
            before = self.analyse(&earlier, Purpose::Turns, self.limits)?;
        }
        let soundness = Soundness::of(before.proved.bounds, bounds);
        let better = proofs_turn(&before).filter(|_| soundness != Soundness::Sound).map(|turn| turn.turn.clone());
        let coach = Coach::new(self.oracle, self.limits, self.stop);
        let refutation = if soundness.has_gone_wrong() { coach.refutation(&game.so_far())? } else { None };
        Ok(Some(Judgement { soundness, bounds, better, refutation }))
    }

    /// One of the sound turns, each as likely as the next; `None` if none is at hand, or the game is over.
    pub fn reply(&self, game: &Game, seed: u64) -> Result<Option<Turn>, OracleError> {
        let Some(answer) = self.with_sound_turns(game, 2)? else { return Ok(None) };
        let sound: Vec<&ProvedTurn> = distinct(sound_turns(&answer)).collect();
        // The turn's number goes into the seed, or a round would take the same place in every list.
        let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ game.played().len() as u64);
        Ok(rng.choice(sound).map(|turn| turn.turn.clone()))
    }

    /// The turn that a repertoire recommends: the player's own if it is sound, and otherwise that of the proof.
    pub fn recommend(&self, game: &Game, own: Option<&Turn>) -> Result<Option<ProvedTurn>, OracleError> {
        let Some(answer) = self.with_sound_turns(game, 1)? else { return Ok(None) };
        Ok(sound_turns(&answer).find(|turn| Some(&turn.turn) == own).or_else(|| proofs_turn(&answer)).cloned())
    }

    /// The turns that an opponent can be expected to play, likeliest first.
    pub fn expect(&self, game: &Game) -> Result<Vec<ExpectedReply>, OracleError> {
        if game.status() != Status::Ongoing {
            return Ok(Vec::new());
        }
        let answer = self.analyse(game, Purpose::Turns, LOOK_UP)?;
        let played: FxHashMap<Position, f64> = openings::shares(game.variant(), game.position()).into_iter().collect();
        let loses = |turn: &ProvedTurn| turn.proved.bounds.high == Value::Loss;
        let unrefuted = distinct(answer.turns.iter()).filter(|turn| !loses(turn)).count();
        let expected = |turn: &ProvedTurn| ExpectedReply {
            turn: turn.turn.clone(),
            share: (1.0 - UNREFUTED_SHARE) * played.get(&turn.turn.after()).unwrap_or(&0.0)
                + if loses(turn) { 0.0 } else { UNREFUTED_SHARE / unrefuted as f64 },
            is_blunder: loses(turn) && answer.proved.bounds.low > Value::Loss,
        };
        let mut replies: Vec<_> = distinct(answer.turns.iter()).map(expected).filter(|it| it.share > 0.0).collect();
        replies.sort_by(|one, other| other.share.total_cmp(&one.share));
        Ok(replies)
    }

    /// The turns of a game that is not over, after a search if the look-up shows fewer sound ones than are `wanted`.
    fn with_sound_turns(&self, game: &Game, wanted: usize) -> Result<Option<Answer>, OracleError> {
        if game.status() != Status::Ongoing {
            return Ok(None);
        }
        let answer = self.analyse(game, Purpose::Turns, LOOK_UP)?;
        if lacks_sound_turns(&answer, wanted) { self.analyse(game, Purpose::Turns, self.limits) } else { Ok(answer) }
            .map(Some)
    }

    fn analyse(&self, game: &Game, purpose: Purpose, limits: Limits) -> Result<Answer, OracleError> {
        Analysis::new(Some(self.oracle), &game.so_far(), &Inquiry::new(purpose, limits, self.stop)).into_answer()
    }
}

fn turns_that_are(soundness: Soundness, answer: &Answer) -> impl Iterator<Item = &ProvedTurn> {
    answer.turns.iter().filter(move |turn| Soundness::of(answer.proved.bounds, turn.proved.bounds) == soundness)
}

fn sound_turns(answer: &Answer) -> impl Iterator<Item = &ProvedTurn> {
    turns_that_are(Soundness::Sound, answer)
}

/// Whether there are fewer sound turns than are `wanted`, and a search could find more.
fn lacks_sound_turns(answer: &Answer, wanted: usize) -> bool {
    distinct(sound_turns(answer)).count() < wanted && turns_that_are(Soundness::Open, answer).next().is_some()
}

/// The sound turn with which the proof goes on, or else the best.
fn proofs_turn(answer: &Answer) -> Option<&ProvedTurn> {
    sound_turns(answer).min_by_key(|turn| !turn.follows_proof)
}

/// The first turn to each position.
fn distinct<'t>(turns: impl Iterator<Item = &'t ProvedTurn>) -> impl Iterator<Item = &'t ProvedTurn> {
    let mut seen = FxHashSet::default();
    turns.filter(move |turn| seen.insert(turn.turn.after()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_proof_makes_a_turn_sound_or_a_mistake() {
        let [win, draw, loss] = [Value::Win, Value::Draw, Value::Loss].map(Bounds::exactly);
        let (not_loss, not_win) = (Bounds { low: Value::Draw, ..win }, Bounds { high: Value::Draw, ..loss });
        for (position, turn, soundness) in [
            (win, win, Soundness::Sound),
            (win, not_loss, Soundness::Open),
            (win, not_win, Soundness::Mistake),
            (draw, not_win, Soundness::Open),
            (not_loss, draw, Soundness::Sound),
            (not_loss, loss, Soundness::Mistake),
            (not_win, loss, Soundness::Lost),
            (loss, loss, Soundness::Lost),
            (Bounds::ANY, Bounds::ANY, Soundness::Open),
        ] {
            assert_eq!(Soundness::of(position, turn), soundness, "{position:?} {turn:?}");
        }
    }
}
