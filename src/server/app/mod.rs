//! The routes that the page needs beyond the promised ones. They keep no state: each request carries its whole game.

pub mod engine;
pub mod forms;
pub mod game;
pub mod puzzles;
pub mod review;
pub mod steps;

use serde_json::{Value as Json, json};

use super::refusal::Refusal;
use fanorona_rules::{Color, Turn};

/// The longest game that is played or reviewed.
const MOST_PLAYED: usize = 2_000;

fn check_length(turns: usize) -> Result<(), Refusal> {
    if turns <= MOST_PLAYED {
        return Ok(());
    }
    Err(Refusal::excessive(format_args!("the game has {turns} turns, more than the limit of {MOST_PLAYED}")))
}

/// A turn as the page shows it.
fn played(turn: &Turn) -> Json {
    let captures: Json = turn.captured().map(|point| point.to_string()).collect();
    json!({ "move": turn.to_string(), "fen": turn.after().to_string(), "captures": captures })
}

fn color_name(color: Color) -> String {
    color.to_string().to_lowercase()
}
