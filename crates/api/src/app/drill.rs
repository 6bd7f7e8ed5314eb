//! The routes of the opening drill and of a repertoire. Each takes a game in progress, as those of `game.rs` do.

use serde_json::{Value as Json, json};

use super::game::{COACH_TIME, replay, replay_for_analysis};
use super::turn_json;
use crate::context::{Context, Reply, check_turns, reply};
use crate::error::ApiError;
use crate::json::RefutationJson;
use fanorona_play::{Drill, ExpectedReply, Soundness};

fn drill<'a>(context: &Context<'a>) -> Result<Drill<'a>, ApiError> {
    Ok(Drill { oracle: &context.api.oracle, limits: context.limits(COACH_TIME)?, stop: context.stop })
}

/// `/app/judgement`: what is proved of the game's last turn, and why it is wrong if it is.
pub fn judgement(context: &Context<'_>) -> Reply {
    let game = replay(context)?;
    game.positions().iter().rev().take(2).try_for_each(|position| check_turns(position, game.rules()))?;
    let judgement = drill(context)?.judge(&game).map_err(ApiError::internal)?;
    let judgement = judgement.ok_or_else(|| ApiError::bad_request("the body has no turn to judge"))?;
    reply(&json!({
        "soundness": match judgement.soundness {
            Soundness::Sound => "sound",
            Soundness::Mistake => "mistake",
            Soundness::Lost => "lost",
            Soundness::Open => "open",
        },
        "claim": judgement.bounds.claim(),
        "better": judgement.better.as_ref().map(turn_json),
        "refutation": judgement.refutation.as_ref().map(RefutationJson::from),
    }))
}

/// `/app/drill`: a sound turn, chosen by the seed.
pub fn sound_reply(context: &Context<'_>) -> Reply {
    let (game, seed) = (replay_for_analysis(context)?, context.params.get("seed")?.unwrap_or(0));
    let turn = drill(context)?.reply(&game, seed).map_err(ApiError::internal)?;
    reply(&json!({ "turn": turn.as_ref().map(turn_json) }))
}

/// `/app/repertoire`: the turn to learn, and the replies to expect after it. With `theirs`, the opponent is to move, and
/// there are only the replies.
pub fn repertoire(context: &Context<'_>) -> Reply {
    let (mut game, drill) = (replay_for_analysis(context)?, drill(context)?);
    let mut recommended = Json::Null;
    if context.params.get("theirs")? != Some(true) {
        let own = context.params.read("own", |text| game.read_turn(text))?;
        let Some(turn) = drill.recommend(&game, own.as_ref()).map_err(ApiError::internal)? else {
            return reply(&json!({ "turn": null, "replies": [] }));
        };
        recommended = turn_json(&turn.turn);
        recommended["only"] = json!(turn.is_only);
        game.push(turn.turn);
        check_turns(&game.position(), game.rules())?;
    }
    let describe = |expected: &ExpectedReply| {
        let mut object = turn_json(&expected.turn);
        object["share"] = json!(expected.share);
        object["blunder"] = json!(expected.is_blunder);
        object
    };
    let replies: Json = drill.expect(&game).map_err(ApiError::internal)?.iter().map(describe).collect();
    reply(&json!({ "turn": recommended, "replies": replies }))
}
