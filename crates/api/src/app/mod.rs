//! The routes that the page needs beyond the stable ones. They keep no state: each request carries its whole game.

pub mod drill;
pub mod forms;
pub mod game;
pub mod puzzles;
pub mod record;
pub mod steps;

use serde_json::{Value as Json, json};

use crate::error::ApiError;
use crate::json::PlayedJson;
use fanorona_rules::{Color, Position, Turn, Variant, message};

/// The memory of a search. Each has an engine of its own, so that no answer depends on another client's.
pub const HASH_BYTES: usize = 8 << 20;
/// The longest game that is played or reviewed.
const MAX_GAME_TURNS: usize = 2_000;

pub fn check_length(turns: usize) -> Result<(), ApiError> {
    let cause = message!("the game has {turns} turns, more than the limit of {limit}", turns, limit = MAX_GAME_TURNS);
    ApiError::limit(turns <= MAX_GAME_TURNS, cause)
}

/// A turn as JSON: its text, the position that it leads to, and the points that it captures.
pub fn turn_json(turn: &Turn) -> Json {
    json!(PlayedJson::from(turn))
}

/// A variant and a first position, as an object whose fields the page can send back as parameters.
fn setup(variant: Variant, first: &Position) -> Json {
    let mut object = json!({ "fen": first.to_string(), "rules": variant.rules.to_string() });
    if let Some(vela) = variant.vela {
        object["vela"] = json!(color_name(vela.challenger));
        object["threshold"] = json!(vela.threshold);
        object["no_capture"] = json!(vela.no_capture.to_string());
    }
    object
}

fn color_name(color: Color) -> String {
    color.to_string().to_lowercase()
}
