//! `/app/reply` and `/app/estimate`: the engine's turn in a game, and its opinion of each turn of a position.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::game::replay;
use super::played;
use crate::query::value_name;
use crate::server::api;
use crate::server::params::check_turns;
use crate::server::refusal::Refusal;
use crate::server::routes::{Call, Reply};
use fanorona_engine::{Budget, Engine, Limits, Request, Variation};
use fanorona_play::{Level, Player};

/// Each search has an engine of its own, so that no answer depends on another client's.
pub const HASH_BYTES: usize = 8 << 20;
const REPLY_TIME: Duration = Duration::from_secs(1);
const ESTIMATE_TIME: Duration = Duration::from_millis(500);
/// Each turn that gets a score of its own makes the search shallower.
const MOST_ESTIMATED: usize = 24;

pub fn reply(call: &Call<'_>) -> Reply {
    let (level, seed) = (call.params.get("level")?.unwrap_or(Level::Perfect), call.params.get("seed")?.unwrap_or(0));
    let game = replay(call)?;
    let over = |verdict: &str| Refusal::bad(format_args!("the game is over. {verdict}"));
    if let Some(verdict) = game.verdict() {
        return Err(over(&verdict));
    }
    check_turns(&game.position(), game.variant().rules)?;
    let engine = Engine::new(HASH_BYTES);
    let player = Player { seed, books: Some(&call.site.books), ..Player::new(&engine, Some(&call.site.tables)) };
    let choice = player.choose(&game, level, within(REPLY_TIME), call.stop).ok_or_else(|| over(""))?;
    let mut object = played(&choice.turn);
    object["value"] = json!(value_name(choice.proved.value()));
    object["warning"] = json!(choice.damage.map(|error| error.to_string()).or(choice.unread));
    api::reply(&object)
}

pub fn estimate(call: &Call<'_>) -> Reply {
    let (variant, position) = call.setup()?;
    check_turns(&position, variant.rules)?;
    let (limits, tables) = (within(ESTIMATE_TIME), Some(&call.site.tables));
    let request = Request { lines: MOST_ESTIMATED, limits, tables, ..Request::new(variant, position, call.stop) };
    let report = Engine::new(HASH_BYTES).search(&request, |_| {});
    let guess = |line: &Variation| json!({ "fen": line.positions[0].to_string(), "score": line.score.hundredths() });
    api::reply(&json!({ "depth": report.depth, "moves": report.lines.iter().map(guess).collect::<Json>() }))
}

fn within(time: Duration) -> Limits {
    Limits { time: Some(Budget::fixed(time)), ..Limits::default() }
}
