//! `/probe` and `/mainline`: the object of `probe --json`, without and with `--line`.

use crate::query::{Answer, json};
use crate::server::params::{Params, check_turns};
use crate::server::refusal::Refusal;
use crate::server::routes::{Call, Reply};
use fanorona_rules::notation::read_position;
use fanorona_rules::{Color, Position};

/// Up to here a position has few turns, and the search over its captures is short whatever tables are installed.
const FEW_STONES: u32 = 10;

pub fn probe(call: &Call<'_>) -> Reply {
    answer(call, false)
}

pub fn mainline(call: &Call<'_>) -> Reply {
    answer(call, true)
}

/// Whether a probe is sure to be short. Reading without rules plays no turns, so this takes no time either.
pub fn is_quick(params: &Params) -> bool {
    params.text("fen").is_none_or(|text| read_position(text, None, None).is_ok_and(|position| is_small(&position)))
}

pub fn to_json(answer: &Answer) -> Reply {
    let mut text = Vec::with_capacity(256 * (1 + answer.turns.len()));
    json::write_answer(&mut text, answer).map_err(Refusal::failed)?;
    Ok(text)
}

fn answer(call: &Call<'_>, with_line: bool) -> Reply {
    let (position, rules) = (call.position()?, call.rules()?);
    if !is_small(&position) {
        check_turns(&position, rules)?;
    }
    to_json(&Answer::new(&call.site.tables, position, rules, with_line)?)
}

fn is_small(position: &Position) -> bool {
    position.count(Color::White) + position.count(Color::Black) <= FEW_STONES
}
