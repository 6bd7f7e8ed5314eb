//! `/probe` and `/mainline`: the oracle's answer for a position, as `probe --json` gives it.

use std::time::Duration;

use crate::context::{Context, Params, Reply, check_turns};
use crate::error::ApiError;
use crate::json::write_answer;
use fanorona_oracle::{Extras, Search};
use fanorona_rules::Position;
use fanorona_rules::notation::read_position;

/// Reads a length of time. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = || Duration::try_from_secs_f64(text.parse().ok()?).ok();
    humantime::parse_duration(text).ok().or_else(seconds).ok_or("give a time such as 500ms, 90s, 30m or 2h")
}

/// With up to this many stones a position has few turns, and the search over its captures is short whatever tables are installed.
const MAX_QUICK_STONES: u32 = 10;

const MAX_SEARCH_TIME: Duration = Duration::from_secs(10);

/// The parameters that add to an answer.
const EXTRAS: [&str; 3] = ["estimate", "traps", "refute"];

/// Whether a probe is sure to be short. The position is read with no rule set, so no turn that follows it is played, and
/// this test is quick itself.
pub fn is_quick(params: &Params<'_>) -> bool {
    let has_few_stones = |text| read_position(text, None, None).is_ok_and(|position| is_small(&position));
    EXTRAS.iter().all(|name| params.text(name).is_none()) && params.text("fen").is_none_or(has_few_stones)
}

/// `/probe`, or with the best line `/mainline`.
pub fn probe(context: &Context<'_>, with_line: bool) -> Reply {
    let (position, rules) = (context.position()?, context.rules()?);
    if !is_small(&position) {
        check_turns(&position, rules)?;
    }
    let search = search_time(&context.params)?.map_or(Search::Off, Search::For);
    let [estimate, traps, refute] = EXTRAS.map(|name| context.params.get(name).map(Option::unwrap_or_default));
    let extras = Extras { line: with_line, estimate: estimate?, traps: traps?, refute: refute? };
    let explained = context.api.oracle.explain_unless_stopped(&position, rules, search, extras, context.stop);
    let explained = explained.map_err(ApiError::internal)?;
    let mut text = Vec::with_capacity(256 * (2 + explained.answer.turns.len()));
    write_answer(&mut text, &explained).map_err(ApiError::internal)?;
    Ok(text)
}

/// The time that a request gives the proof search, if any.
pub fn search_time(params: &Params<'_>) -> Result<Option<Duration>, ApiError> {
    let (time, limit) = (params.read("time", duration)?, MAX_SEARCH_TIME.as_secs());
    ApiError::limit(time <= Some(MAX_SEARCH_TIME), format_args!("`time` is over the limit of {limit} s")).map(|()| time)
}

fn is_small(position: &Position) -> bool {
    position.stone_count() <= MAX_QUICK_STONES
}
