//! `/app/review`: one game of a file, analysed.

use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use super::engine::HASH_BYTES;
use super::{check_length, played};
use crate::query::analysis::AnalysisJson;
use crate::server::context::{Context, Reply, check_turns, reply};
use crate::server::error::HttpError;
use fanorona_engine::Engine;
use fanorona_play::{Analysis, Effort, Game, Player, Verdict};
use fanorona_rules::Turn;
use fanorona_rules::notation::{Assumed, Entry, Record, RecordError};

const REVIEW_TIME: Duration = Duration::from_secs(5);
/// The part of it that goes to proofs.
const PROOF_TIME: Duration = Duration::from_millis(2500);
/// Enough to find a blunder, and few enough to search a whole game in `REVIEW_TIME`.
const NODES_PER_TURN: u64 = 20_000;
const MAX_GAMES: usize = 500;

pub fn review(context: &Context<'_>) -> Reply {
    let deadline = Instant::now() + REVIEW_TIME;
    let games = read_games(context, deadline)?;
    let first_readable = || games.iter().position(Result::is_ok).map_or(1, |at| at + 1);
    let number: usize = context.params.get("game")?.unwrap_or_else(first_readable);
    let absent = || HttpError::bad_request(format_args!("there is no game {number}: the record has {}", games.len()));
    let record = number.checked_sub(1).and_then(|at| games.get(at)).ok_or_else(absent)?;
    let record = record.as_ref().map_err(HttpError::bad_request)?;
    check_length(record.main.entries.len())?;
    for position in Game::from_record(record).positions() {
        check_turns(&position, record.variant.rules)?;
    }

    let engine = Engine::new(HASH_BYTES);
    let proof_time = Some(PROOF_TIME.mul_f64(context.time_share));
    let effort = Effort { proof_time, nodes: NODES_PER_TURN, deadline: Some(deadline) };
    let analysis = Analysis::new(&Player::new(&engine, Some(&context.site.oracle)), record, effort, context.stop);
    let annotated = |(entry, verdict): (&Entry, &Verdict)| -> Json {
        let mut object = played(&entry.turn);
        object["comments"] = json!(entry.comments);
        object["instead"] = json!(better_turn(verdict).map(played));
        object
    };
    reply(&json!({
        "games": games.iter().map(heading).collect::<Json>(),
        "game": number,
        "comments": record.main.comments,
        "moves": record.main.entries.iter().zip(&analysis.verdicts).map(annotated).collect::<Json>(),
        "analysis": AnalysisJson(&analysis),
        "cut_short": Instant::now() >= deadline,
        "warning": analysis.damage.as_ref().map(|error| context.report(error)),
        "record": analysis.record().to_string(),
    }))
}

/// The turn that is proved, or else estimated, to be better than a mistake.
fn better_turn(verdict: &Verdict) -> Option<&Turn> {
    verdict.better.as_ref().or_else(|| verdict.doubt().map(|estimate| &estimate.best_turn))
}

fn read_games(context: &Context<'_>, deadline: Instant) -> Result<Vec<Result<Record, RecordError>>, HttpError> {
    let mut games = Vec::new();
    for game in Record::read_each(context.body, Assumed::plain(context.board()?, context.rules()?))
        .map_err(HttpError::bad_request)?
    {
        if games.len() == MAX_GAMES {
            return Err(HttpError::over_limit(format_args!("the record has more games than the limit of {MAX_GAMES}")));
        } else if Instant::now() >= deadline {
            let seconds = REVIEW_TIME.as_secs();
            return Err(HttpError::over_limit(format_args!("reading the record takes more than {seconds} seconds")));
        }
        games.push(game);
    }
    Ok(games)
}

fn heading(game: &Result<Record, RecordError>) -> Json {
    match game {
        Ok(game) => {
            json!({ "white": game.tag("White"), "black": game.tag("Black"), "result": game.result.to_string() })
        }
        Err(error) => json!({ "error": error.to_string() }),
    }
}
