//! The routes that take a game in progress, as a list of turns: how it stands, what its position is worth and why,
//! and the computer's reply.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::{HASH_BYTES, check_length, color_name, setup, turn_json};
use crate::context::{Context, Reply, check_turns, reply};
use crate::error::ApiError;
use crate::json::{ChancesJson, LineJson, NoteJson, TrapsJson, TurnJson};
use crate::probe::search_time;
use fanorona_oracle::{Analysis, Coach, Extras, Inquiry, ProofLine, ProvedTurn, Purpose};
use fanorona_platform::Limits;
use fanorona_play::{ChoiceRequest, Engine, Game, Level, Status, opening_name};
use fanorona_rules::message;
use fanorona_tables::TableId;

/// `/app/game`: the turns played out, with how the game stands.
pub fn game(context: &Context<'_>) -> Reply {
    let game = replay(context)?;
    reply(&json!({
        "setup": setup(game.variant(), &game.first()),
        "moves": game.played().iter().map(turn_json).collect::<Json>(),
        "vela_on": game.is_in_vela(),
        "end": end(&game),
    }))
}

/// The game whose set-up and limit are in the query, and whose turns are the words of the body.
pub(super) fn replay(context: &Context<'_>) -> Result<Game, ApiError> {
    let ((variant, first), text) = (context.setup()?, fanorona_rules::notation::decode(context.body));
    check_length(text.split_whitespace().count())?;
    let mut game = Game::from_position(variant, first);
    game.set_limit(context.params.get("limit")?.filter(|&limit| limit > 0));
    game.set_first_counter(context.params.get("counter")?.unwrap_or(0));
    for (number, word) in (1_usize..).zip(text.split_whitespace()) {
        let turn = game.read_turn(word);
        game.push(turn.map_err(|error| ApiError::bad_request(message!("turn {number}: {error}", number, error)))?);
    }
    Ok(game)
}

/// The winner and the cause, once the game is over.
fn end(game: &Game) -> Option<Json> {
    let position = game.position();
    let challenges = game.variant().vela_at(&position).is_some_and(|vela| vela.challenger == position.side_to_move());
    let (winner, cause) = match game.status() {
        Status::Ongoing => return None,
        Status::Won(winner) if position.count(!winner) == 0 => (Some(winner), "no-stone"),
        Status::Won(winner) if challenges => (Some(winner), "no-capture"),
        Status::Won(winner) => (Some(winner), "blocked"),
        Status::Threefold => (None, "repetition"),
        Status::Limit => (None, "limit"),
    };
    Some(json!({ "winner": winner.map(color_name), "cause": cause }))
}

const ESTIMATE_TIME: Duration = Duration::from_millis(500);
/// The time of all the proof searches for a line, for the reasons or for a refutation.
pub(super) const COACH_TIME: Duration = Duration::from_secs(1);
/// A longer line is cut off here.
const MAX_LINE_TURNS: usize = 500;

/// The game of a request whose present position is to be analysed.
pub(super) fn replay_for_analysis(context: &Context<'_>) -> Result<Game, ApiError> {
    let game = replay(context)?;
    check_turns(&game.position(), game.rules()).map(|()| game)
}

/// The analysis of all the turns of a game's present position, with a proof search if the request has a `time`.
fn analyse(context: &Context<'_>, game: &Game, estimates: Option<Limits>) -> Result<Analysis, ApiError> {
    let limits = search_time(&context.params)?.map_or(Ok(Limits::nodes(0)), |time| context.limits(time))?;
    let inquiry = Inquiry { estimates, ..Inquiry::new(Purpose::Turns, limits, context.stop) };
    Ok(Analysis::new(Some(&context.api.oracle), &game.so_far(), &inquiry))
}

/// A coach for one request.
fn coach<'a>(context: &Context<'a>) -> Result<Coach<'a>, ApiError> {
    Ok(Coach::new(&context.api.oracle, context.limits(COACH_TIME)?, context.stop))
}

/// `/app/position`: the analysis of the position that the game has come to.
pub fn position(context: &Context<'_>) -> Reply {
    let game = replay_for_analysis(context)?;
    let analysis = analyse(context, &game, None)?;
    let (is_cut_short, answer) = (analysis.is_cut_short, analysis.into_answer().map_err(ApiError::internal)?);
    // A line reads many blocks of the tables, which a browser would have to fetch, so it comes only on request.
    let wants_line = context.params.get("line")? == Some(true);
    let (so_far, coach) = (game.so_far(), coach(context)?);
    let line = wants_line.then(|| coach.line(&so_far, MAX_LINE_TURNS)).transpose().map_err(ApiError::internal)?;
    let build = line.as_ref().and_then(ProofLine::needs).and_then(|missing| {
        let TableId { board, rules, slice, .. } = missing.table();
        context.api.suggest_build(board, rules, &format!("--slice {}", slice.min(slice.reversed())))
    });
    let line = line.as_ref().map_or(json!({ "line": [] }), |line| json!(LineJson::from(line)));
    let name_of = |position| opening_name(&position).filter(|_| game.variant().vela.is_none());
    let describe = |turn: &ProvedTurn| {
        let mut object = json!(TurnJson::from(turn));
        object["follows_proof"] = json!(turn.follows_proof);
        object["opening"] = json!(name_of(turn.turn.after()));
        object
    };
    reply(&json!({
        "fen": answer.position.to_string(),
        "claim": answer.proved.bounds.claim(),
        "source": answer.proved.source.map(|source| source.to_string()),
        "dtc": answer.dtc,
        "dte": answer.dte,
        "opening": game.positions().into_iter().take(2).find_map(name_of),
        "moves": answer.turns.iter().map(describe).collect::<Json>(),
        "line": line["line"],
        "line_end": line["line_end"],
        "line_needs": line["line_needs"],
        "line_build": build,
        "vela_on": game.is_in_vela(),
        "end": end(&game),
        "cut_short": is_cut_short,
    }))
}

/// `/app/why`: the reasons for the value of the position that the game has come to, and the traps of its sound turns.
pub fn why(context: &Context<'_>) -> Reply {
    let game = replay_for_analysis(context)?;
    let answer = analyse(context, &game, None)?.into_answer().map_err(ApiError::internal)?;
    let extras = Extras { traps: true, ..Extras::default() };
    let explained = coach(context)?.explain(&game.so_far(), answer, extras).map_err(ApiError::internal)?;
    let traps = |turn: &ProvedTurn| {
        let mut object = json!(TrapsJson::from(turn.traps.as_deref()?));
        object["fen"] = json!(turn.turn.after().to_string());
        Some(object)
    };
    reply(&json!({
        "notes": Vec::from_iter(explained.reasons.iter().map(NoteJson::from)),
        "traps": explained.answer.turns.iter().filter_map(traps).collect::<Json>(),
    }))
}

/// `/app/estimate`: the chances wherever a value is not exact. A damaged table counts as missing.
pub fn estimate(context: &Context<'_>) -> Reply {
    let analysis = analyse(context, &replay_for_analysis(context)?, Some(context.limits(ESTIMATE_TIME)?))?;
    let describe = |turn: &ProvedTurn| {
        let chances = turn.estimate?;
        Some(
            json!({ "fen": turn.turn.after().to_string(), "score": chances.score, "estimate": ChancesJson::from(chances) }),
        )
    };
    reply(&json!({
        "estimate": analysis.answer.estimate.map(ChancesJson::from),
        "moves": analysis.answer.turns.iter().filter_map(describe).collect::<Json>(),
        "nodes": analysis.estimate_nodes,
    }))
}

const REPLY_TIME: Duration = Duration::from_secs(1);

/// `/app/reply`: the computer's turn.
pub fn computers_turn(context: &Context<'_>) -> Reply {
    let (level, seed) =
        (context.params.get("level")?.unwrap_or(Level::Perfect), context.params.get("seed")?.unwrap_or(0));
    let game = replay(context)?;
    let over = || ApiError::bad_request(message!("the game is over. {verdict}", verdict = game.verdict()));
    if game.status() != Status::Ongoing {
        return Err(over());
    }
    check_turns(&game.position(), game.variant().rules)?;
    let request = ChoiceRequest::new(Some(&context.api.oracle), context.limits(REPLY_TIME)?, context.stop);
    let choice = Engine::with_hash(HASH_BYTES).level(level, seed).choose(&game, &request).ok_or_else(over)?;
    let mut object = turn_json(&choice.turn);
    object["claim"] = json!(choice.proved.claim());
    object["leaves_proof"] = json!(choice.leaves_proof);
    let faults = choice.damage.map(|error| error.to_string()).into_iter().chain(choice.warnings);
    object["warning"] = json!(faults.map(|fault| context.report(fault).to_string()).reduce(|first, _| first));
    reply(&object)
}
