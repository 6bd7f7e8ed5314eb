//! `/app/puzzles`: endings in which only one turn wins, or only one holds the draw.

use serde_json::{Value as Json, json};

use super::turn_json;
use crate::context::{Context, Reply, reply};
use crate::error::ApiError;
use fanorona_play::{Difficulty, Puzzle, PuzzleError, PuzzleFinder, PuzzleSet};
use fanorona_rules::{ToMessage, Value, message};
use fanorona_tables::ProbeError;

const MAX_PUZZLES: usize = 12;

pub fn puzzles(context: &Context<'_>) -> Reply {
    let (params, oracle) = (&context.params, &context.api.oracle);
    let (board, rules, count) = (context.board()?, context.rules()?, params.get("count")?.unwrap_or(1));
    if !(1..=MAX_PUZZLES).contains(&count) {
        return Err(ApiError::bad_request(format_args!("in the parameter `count`: give 1 to {MAX_PUZZLES}")));
    }
    let goal = params.choice("goal", &[("win", Value::Win), ("draw", Value::Draw)], message!("give win or draw"))?;
    let difficulties = [("easy", Difficulty::Easy), ("medium", Difficulty::Medium), ("hard", Difficulty::Hard)];
    let difficulty = params.choice("difficulty", &difficulties, message!("give easy, medium or hard"))?;
    let seed = params.get("seed")?.unwrap_or(0);
    let sets = [
        ("all", PuzzleSet::All),
        ("three-against-five", PuzzleSet::ThreeAgainstFive),
        ("zugzwang", PuzzleSet::Zugzwang),
    ];
    let set = params.choice("set", &sets, message!("give all, three-against-five or zugzwang"))?;
    let slices = set.installed(oracle.tables(), board, rules);
    let no_tables = || {
        let folder = context.folder().map_or_else(|| message!("the server's folder"), |folder| folder.to_message());
        let arguments = if set == PuzzleSet::ThreeAgainstFive { "--slice 3v5" } else { "" };
        let error = ApiError::new(404, message!("the tables for this set are not in {folder}", folder));
        ApiError { build: context.api.suggest_build(board, rules, arguments), ..error }
    };
    // No command helps on a board that is too small for the set.
    if slices.is_empty() && !set.slices(board).is_empty() {
        return Err(no_tables());
    }
    let finder = PuzzleFinder { oracle, board, rules, set, slices: &slices, goal, difficulty, stop: context.stop };
    let puzzles = finder.find(count, seed).map_err(|error| match error {
        PuzzleError::Probe(ProbeError::Missing(_)) => no_tables(),
        error => ApiError::internal(error),
    })?;
    if puzzles.is_empty() {
        return Err(ApiError::new(404, message!("no puzzle of this kind was found in the installed tables")));
    }
    let describe = |Puzzle { position, line }: &Puzzle| json!({ "fen": position.to_string(), "line": line.iter().map(turn_json).collect::<Json>() });
    reply(&json!({ "puzzles": puzzles.iter().map(describe).collect::<Json>() }))
}
