//! Traps: the replies that lose after a turn that does not.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Coach, LOOK_UP};
use crate::{Answer, GameSoFar, OracleError, ProvedTurn, Purpose, Source, Terms, Traps};
use fanorona_engine::{AlphaBeta, SearchRequest};
use fanorona_platform::Limits;
use fanorona_rules::{Position, Turn, Value};

/// No more turns than this are weighed in one position, which may have thousands.
const MAX_WEIGHED: usize = 32;

impl Coach<'_> {
    /// Adds the traps to the turns that are proved not to lose, and to keep the value as far as that is known. A turn that
    /// wins has none, since every reply loses anyway.
    pub(super) fn add_traps(&self, game: &GameSoFar<'_>, answer: &mut Answer) -> Result<(), OracleError> {
        let least = answer.proved.bounds.low;
        let is_sound = |turn: &&mut ProvedTurn| turn.proved.bounds.low == Value::Draw && least < Value::Win;
        let sound: Vec<&mut ProvedTurn> = answer.turns.iter_mut().filter(is_sound).take(MAX_WEIGHED).collect();
        let shared = self.side_limits().share(1.0 / sound.len().max(1) as f64);
        // Two paths to one position get one answer.
        let mut by_result = FxHashMap::default();
        for turn in sound {
            turn.traps = match by_result.entry(turn.turn.after()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    // As with values, an answer that needed no search gets one only if it was given time.
                    let searches = turn.proved.source == Some(Source::Search) || shared.time.is_some();
                    let limits = if searches { shared } else { LOOK_UP };
                    let replies = self.replies(game, &turn.turn, limits)?;
                    new.insert(self.count_traps(&game.after(&turn.turn), replies))
                }
            }
            .clone();
        }
        Ok(())
    }

    /// The share of the replies to a turn that are proved to lose, in thousandths.
    pub(super) fn losing_share(&self, game: &GameSoFar<'_>, turn: &Turn) -> Result<usize, OracleError> {
        let replies = self.replies(game, turn, LOOK_UP)?;
        Ok(1000 * replies.iter().filter(|reply| loses(reply)).count() / replies.len().max(1))
    }

    /// The values of the replies to a turn, one for each position that they lead to.
    fn replies(&self, game: &GameSoFar<'_>, turn: &Turn, limits: Limits) -> Result<Vec<ProvedTurn>, OracleError> {
        let (game, after) = (game.after(turn), turn.after());
        if game.is_drawn() {
            return Ok(Vec::new());
        }
        // A game's history is traced through the strategies, which is slow, and shows no reply to lose.
        let game = if Terms::of(&game).may_matter() { game } else { GameSoFar::lone(game.variant, &after) };
        Ok(self.analyse(&game, Purpose::TurnValues, limits)?.answer.turns)
    }

    /// The traps among the turns of a game's present position; `None` if it has no turn.
    fn count_traps(&self, game: &GameSoFar<'_>, replies: Vec<ProvedTurn>) -> Option<Box<Traps>> {
        let losing: Vec<&Turn> = replies.iter().filter(|reply| loses(reply)).map(|reply| &reply.turn).collect();
        let unknown = replies.iter().filter(|reply| reply.proved.bounds.low == Value::Loss).count() - losing.len();
        let likeliest = self.most_tempting(game, &losing).cloned();
        (!replies.is_empty())
            .then(|| Box::new(Traps { replies: replies.len(), losing: losing.len(), unknown, likeliest }))
    }

    /// The turn that looks best to a player who sees only the exchanges that follow it at once.
    fn most_tempting<'t>(&self, game: &GameSoFar<'_>, turns: &[&'t Turn]) -> Option<&'t Turn> {
        let [_, _, ..] = turns else { return turns.first().copied() };
        let only: Vec<Position> = turns.iter().map(|turn| turn.after()).collect();
        let request =
            SearchRequest { only: Some(&only), limits: Limits::depth(1), ..game.search_request(None, self.stop) };
        Some(turns[AlphaBeta::new(0).search(&request, |_| {}).place_among(&only)])
    }
}

fn loses(reply: &ProvedTurn) -> bool {
    reply.proved.bounds.high == Value::Loss
}
