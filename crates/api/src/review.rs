//! A game's review as JSON: the objects of `analyze`, and the routes that add what the page needs.

use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::app::record::read_games;
use crate::app::{HASH_BYTES, check_length, turn_json};
use crate::context::{Context, Reply, check_turns, reply};
use crate::error::ApiError;
use crate::json::{RefutationJson, value_name};
use fanorona_platform::{Instant, Limits};
use fanorona_play::{Comparison, Engine, Game, Language, Performance, Review, Verdict, Worth, add_notes};
use fanorona_rules::notation::{Mark, Record};
use fanorona_rules::{Color, Turn};

/// The object that `analyze --json` prints.
pub fn review_json(review: &Review) -> Json {
    let compare = |Comparison { played, best, best_turn }: &Comparison| json!({ "score": played.hundredths(), "best_score": best.hundredths(), "best_move": best_turn.to_string() });
    let record = &review.record;
    let describe = |(at, verdict): (usize, &Verdict)| {
        json!({
            "number": record.number(at),
            "move": review.turn(at).to_string(),
            "fen": review.turn(at).after().to_string(),
            "value": value_name(verdict.after.proved.value()),
            "before": value_name(verdict.before.proved.value()),
            "claim": verdict.after.proved.claim(),
            "mistake": verdict.is_proved_mistake(),
            "mark": verdict.mark().map(Mark::symbol),
            "presumed": verdict.is_presumed(),
            "better": verdict.better.as_ref().map(Turn::to_string),
            "refutation": verdict.refutation.as_ref().map(RefutationJson::from),
            "estimate": verdict.estimate.as_ref().map(compare),
        })
    };
    json!({
        "tags": record.tags().collect::<Json>(),
        "board": record.variant.board.to_string(),
        "rules": record.variant.rules.to_string(),
        "fen": record.first.to_string(),
        "value": value_name(review.first.proved.value()),
        "result": record.result.to_string(),
        "moves": review.verdicts.iter().enumerate().map(describe).collect::<Json>(),
        "earliest_loss": review.earliest_loss().map(|at| place(review, at)),
        "decided": review.decided.map(|at| turning_point(review, at)),
        "swing": review.swing.map(|at| turning_point(review, at)),
        "summary": review.summary(),
    })
}

fn place(review: &Review, at: usize) -> Json {
    json!({ "index": at, "number": review.record.number(at), "move": review.turn(at).to_string() })
}

/// The deciding turn with a better one, or else the largest swing with the turn that the engine prefers.
fn turning_point(review: &Review, at: usize) -> Json {
    let (mut object, verdict) = (place(review, at), &review.verdicts[at]);
    let preferred = verdict.estimate.as_ref().map(|estimate| &estimate.best_turn);
    let better = if review.decided == Some(at) { verdict.better.as_ref() } else { preferred };
    object["better"] = json!(better.map(Turn::to_string));
    object["presumed"] = json!(verdict.is_presumed());
    object
}

/// A game's row of `analyze --summary --json`, without its number.
pub fn game_row_json(review: &Review) -> Json {
    let player = |side: Color| player_row_json(&review.name(side), &review.performance(side));
    json!({
        "white": review.name(Color::White),
        "black": review.name(Color::Black),
        "result": review.result.to_string(),
        "turns": review.verdicts.len(),
        "decided": review.decided.map(|at| turning_point(review, at)),
        "swing": review.swing.map(|at| turning_point(review, at)),
        "players": [player(Color::White), player(Color::Black)],
    })
}

/// A player's row of `analyze --summary --json`.
pub fn player_row_json(name: &str, performance: &Performance) -> Json {
    let Performance { games, wins, draws, losses, turns, kept, mistakes, blunders, .. } = performance;
    json!({
        "player": name,
        "games": games,
        "wins": wins,
        "draws": draws,
        "losses": losses,
        "turns": turns,
        "judged": performance.judged(),
        "kept": kept,
        "mistakes": mistakes,
        "blunders": blunders,
        "share": performance.share_kept(),
    })
}

const REVIEW_TIME: Duration = Duration::from_secs(5);
/// The part of `REVIEW_TIME` that goes to the proof search.
const PROOF_TIME: Duration = Duration::from_millis(2500);
/// The work of each estimate: enough to find a blunder, and little enough to search a whole game in `REVIEW_TIME`.
const NODES_PER_TURN: f64 = 20_000.0;
/// A review that is asked to go `deep` gets this many times as long.
const DEEP_FACTOR: f64 = 3.0;

/// `/app/review`: the mistakes in a game's main line, and the turn that decided it.
pub fn review(context: &Context<'_>) -> Reply {
    let factor = if context.params.get("deep")?.unwrap_or(false) { DEEP_FACTOR } else { 1.0 };
    let deadline = Instant::now() + REVIEW_TIME.mul_f64(factor);
    let record = read_games(context)?.swap_remove(0).0.map_err(ApiError::bad_request)?;
    check_length(record.main.entries.len())?;
    for position in Game::from(record.clone()).positions() {
        check_turns(&position, record.variant.rules)?;
    }

    let engine = Engine::with_hash(HASH_BYTES);
    let proofs = Limits::time(PROOF_TIME.mul_f64(factor * context.time_share));
    let nodes = Some((NODES_PER_TURN * context.time_share) as u64);
    let limits = Limits { nodes, ..Limits::time(deadline.saturating_duration_since(Instant::now())) };
    let review = Review::new(&engine, Some(&context.api.oracle), &record, proofs, limits, context.stop);
    let presumed = |worth: Worth| worth.presumed.claim().filter(|_| worth.is_presumed());
    let extra = |verdict: &Verdict| {
        json!({
            "before": verdict.before.proved.claim(),
            "presumed_before": presumed(verdict.before),
            "presumed_after": presumed(verdict.after),
            "better": verdict.better.as_ref().map(turn_json),
            "preferred": verdict.estimate.as_ref().map(|estimate| turn_json(&estimate.best_turn)),
        })
    };
    reply(&json!({
        "analysis": review_json(&review),
        "row": game_row_json(&review),
        "claim": review.first.proved.claim(),
        "moves": review.verdicts.iter().map(extra).collect::<Json>(),
        "remarks": review.remarks().iter().map(|remark| remark.index).collect::<Json>(),
        "notes": Language::all().map(|language| (language.code(), review.notes(language).to_string())).collect::<Json>(),
        "cut_short": Instant::now() >= deadline,
        "warning": review.damage.as_ref().map(|error| context.report(error).to_string()),
    }))
}

/// `/app/annotated-record`: the second game of the body, with the first, which holds a review's notes, written into it.
pub fn annotated_record(context: &Context<'_>) -> Reply {
    let games: Result<Vec<Record>, _> = read_games(context)?.into_iter().map(|(game, _)| game).collect();
    let positions = |record: &Record| Game::from(record.clone()).positions();
    match &mut games.map_err(ApiError::bad_request)?[..] {
        [notes, record] if positions(notes) == positions(record) => {
            add_notes(record, notes, context.params.get("language")?.unwrap_or_default());
            reply(&json!({ "text": record.to_string() }))
        }
        _ => Err(ApiError::bad_request("give two records of one game: the `notes` of /app/review, and then your own")),
    }
}
