//! `/app/review`: one game of a file, analysed.

use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use super::engine::HASH_BYTES;
use super::{check_length, played};
use crate::query::analysis::AnalysisJson;
use crate::server::api::reply;
use crate::server::refusal::Refusal;
use crate::server::routes::{Call, Reply};
use fanorona_engine::Engine;
use fanorona_play::{Analysis, Effort, Player, Verdict};
use fanorona_rules::Turn;
use fanorona_rules::notation::{Assumed, Entry, Record, RecordError};

const REVIEW_TIME: Duration = Duration::from_secs(5);
/// Enough for a blunder, and little enough for a whole game to fit in the time.
const NODES_A_TURN: u64 = 20_000;
const MOST_GAMES: usize = 500;

pub fn review(call: &Call<'_>) -> Reply {
    let deadline = Instant::now() + REVIEW_TIME;
    let games = read(call, deadline)?;
    let first_readable = || games.iter().position(Result::is_ok).map_or(1, |at| at + 1);
    let number: usize = call.params.get("game")?.unwrap_or_else(first_readable);
    let absent = || Refusal::bad(format_args!("there is no game {number}: the record has {}", games.len()));
    let record = number.checked_sub(1).and_then(|at| games.get(at)).ok_or_else(absent)?;
    let record = record.as_ref().map_err(Refusal::bad)?;
    check_length(record.main.entries.len())?;

    let engine = Engine::new(HASH_BYTES);
    let effort = Effort { nodes: NODES_A_TURN, deadline: Some(deadline), ..Effort::default() };
    let analysis = Analysis::new(&Player::new(&engine, Some(&call.site.tables)), record, effort, call.stop);
    let annotated = |(entry, verdict): (&Entry, &Verdict)| -> Json {
        let mut object = played(&entry.turn);
        object["comments"] = json!(entry.comments);
        object["instead"] = json!(instead(verdict).map(played));
        object
    };
    reply(&json!({
        "games": games.iter().map(heading).collect::<Json>(),
        "game": number,
        "comments": record.main.comments,
        "moves": record.main.entries.iter().zip(&analysis.verdicts).map(annotated).collect::<Json>(),
        "analysis": AnalysisJson(&analysis),
        "cut_short": Instant::now() >= deadline,
        "warning": analysis.damage.as_ref().map(ToString::to_string),
        "record": analysis.record().to_string(),
    }))
}

/// The turn that is proved, or else estimated, to be better than a mistake.
fn instead(verdict: &Verdict) -> Option<&Turn> {
    verdict.better.as_ref().or_else(|| verdict.doubt().map(|estimate| &estimate.best_turn))
}

fn read(call: &Call<'_>, deadline: Instant) -> Result<Vec<Result<Record, RecordError>>, Refusal> {
    let mut games = Vec::new();
    for game in Record::read_each(call.body, Assumed::plain(call.board()?, call.rules()?)).map_err(Refusal::bad)? {
        if games.len() == MOST_GAMES {
            return Err(Refusal::excessive(format_args!("the record has more games than the limit of {MOST_GAMES}")));
        } else if Instant::now() >= deadline {
            let seconds = REVIEW_TIME.as_secs();
            return Err(Refusal::excessive(format_args!("reading the record takes more than {seconds} seconds")));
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
