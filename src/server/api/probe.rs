//! `/probe` and `/mainline`: the object of `probe --json`, without and with `--line`.

use crate::query::{Answer, json};
use crate::server::context::{Context, Reply, check_turns};
use crate::server::error::HttpError;
use crate::server::params::Params;
use fanorona_rules::notation::read_position;
use fanorona_rules::{Color, Position};

/// Up to here a position has few turns, and the search over its captures is short whatever tables are installed.
const MAX_QUICK_STONES: u32 = 10;

pub fn probe(context: &Context<'_>) -> Reply {
    answer(context, false)
}

pub fn mainline(context: &Context<'_>) -> Reply {
    answer(context, true)
}

/// Whether a probe is sure to be short. Reading without rules plays no turns, so this takes no time either.
pub fn is_quick(params: &Params) -> bool {
    params.text("fen").is_none_or(|text| read_position(text, None, None).is_ok_and(|position| is_small(&position)))
}

pub fn to_json(answer: &Answer) -> Reply {
    let mut text = Vec::with_capacity(256 * (1 + answer.turns.len()));
    json::write_answer(&mut text, answer).map_err(HttpError::internal)?;
    Ok(text)
}

fn answer(context: &Context<'_>, with_line: bool) -> Reply {
    let (position, rules) = (context.position()?, context.rules()?);
    if !is_small(&position) {
        check_turns(&position, rules)?;
    }
    to_json(&Answer::new(&context.site.tables, position, rules, with_line)?)
}

fn is_small(position: &Position) -> bool {
    position.count(Color::White) + position.count(Color::Black) <= MAX_QUICK_STONES
}
