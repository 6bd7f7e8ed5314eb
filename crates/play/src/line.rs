//! A win played out, as the page plays it with a pupil who follows every hint.

use std::sync::atomic::AtomicBool;

use super::level::FRESH_HASH_BYTES;
use super::{ChoiceRequest, Engine, Game, Status};
use fanorona_oracle::{Coach, Oracle, OracleError};
use fanorona_platform::Limits;
use fanorona_rules::Turn;

/// The work of each of the defender's choices. A limit on time would make the line depend on the machine.
const DEFENCE_NODES: u64 = 20_000;

/// Plays up to `max_turns` turns from a position that the tables give as won for its mover, and gives them.
///
/// The winner plays as in the [`Coach`]'s line, but the loser defends as the level `perfect` does, which may set a trap
/// rather than hold out longest. The line ends with the game, or where the tables show no way on.
pub fn play_out(
    oracle: &Oracle,
    game: &mut Game,
    max_turns: usize,
    stop: &AtomicBool,
) -> Result<Vec<Turn>, OracleError> {
    let (engine, begun) = (Engine::with_hash(FRESH_HASH_BYTES), game.played().len());
    let (coach, winner) = (Coach::new(oracle, Limits::nodes(0), stop), game.position().side_to_move());
    let defence = ChoiceRequest::new(Some(oracle), Limits::nodes(DEFENCE_NODES), stop);
    while game.status() == Status::Ongoing && game.played().len() - begun < max_turns {
        let next = match game.position().side_to_move() == winner {
            true => coach.line(&game.so_far(), 1)?.turns.pop().map(|next| next.turn),
            false => engine.choose(game, &defence).map(|choice| choice.turn),
        };
        let Some(turn) = next else { break };
        game.push(turn);
    }
    Ok(game.played()[begun..].to_vec())
}
