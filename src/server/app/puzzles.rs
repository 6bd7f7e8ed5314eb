//! `/app/puzzles`: positions drawn at random from the tables, in which one turn wins and no other does.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use fastrand::Rng;
use rustc_hash::FxHashSet;

use crate::query::{Probed, Query};
use crate::server::api::probe::to_json;
use crate::server::context::{Context, Reply};
use crate::server::error::HttpError;
use fanorona_oracle::{Oracle, OracleError, Search};
use fanorona_rules::{Board, Color, Point, Position, Rules, Slice, Value};
use fanorona_tables::table::Kind;
use fanorona_tables::tablebase::{Deadline, LineEnd};

const SEARCH_TIME: Duration = Duration::from_secs(4);
/// Small tables may hold no puzzle of a kind, so the search ends after this many tries even with time left.
const MAX_TRIES: usize = 200_000;
const MAX_PUZZLES: usize = 12;
/// With fewer turns to choose from, guessing would do.
const MIN_CHOICES: usize = 3;
/// With more stones, a position is too crowded to be read at a glance.
const MAX_STONES: u32 = 8;

/// What makes a puzzle as hard as it is.
struct Difficulty {
    /// The turns of both sides in the best line.
    length: RangeInclusive<usize>,
    /// Whether the answer may simply be the turn that takes the most.
    may_be_greedy: bool,
}

impl Difficulty {
    fn read(name: &str) -> Result<Self, HttpError> {
        match name {
            "easy" => Ok(Self { length: 3..=5, may_be_greedy: true }),
            "medium" => Ok(Self { length: 6..=15, may_be_greedy: false }),
            "hard" => Ok(Self { length: 16..=usize::MAX, may_be_greedy: false }),
            _ => Err(HttpError::bad_request(format_args!("unknown difficulty {name:?}: give easy, medium or hard"))),
        }
    }
}

/// The same seed and the same tables give the same puzzles.
pub fn puzzles(context: &Context<'_>) -> Reply {
    let (board, rules, count) = (context.board()?, context.rules()?, context.params.get("count")?.unwrap_or(1));
    if !(1..=MAX_PUZZLES).contains(&count) {
        return Err(HttpError::bad_request(format_args!("in the parameter `count`: give 1 to {MAX_PUZZLES}")));
    }
    let difficulty = Difficulty::read(context.params.text("difficulty").unwrap_or("easy"))?;
    let mut rng = Rng::with_seed(context.params.get("seed")?.unwrap_or(0));
    let slices = slices(context, board, rules)?;
    let now = Instant::now();
    let deadline = Deadline { earliest: now, at: Some(now + SEARCH_TIME), stop: context.stop };
    let (mut points, mut tried, mut found) = (board.points().collect::<Vec<_>>(), FxHashSet::default(), Vec::new());
    for _ in 0..MAX_TRIES {
        if found.len() == count || deadline.has_passed() {
            break;
        }
        let position = random_position(board, slices[rng.usize(..slices.len())], &mut points, &mut rng)?;
        if tried.insert(position)
            && let Some(answer) = puzzle(&context.site.oracle, position, rules, &difficulty)?
        {
            found.push(to_json(&answer)?);
        }
    }
    if found.is_empty() {
        return Err(HttpError::new(StatusCode::NOT_FOUND, "no puzzle of this kind was found in the installed tables"));
    }
    Ok([&b"{\"puzzles\":["[..], &found.join(&b','), b"]}"].concat())
}

/// The slices to draw from, of which there is at least one. Each has the distances that a best line needs.
fn slices(context: &Context<'_>, board: Board, rules: Rules) -> Result<Vec<Slice>, HttpError> {
    let is_in_set: fn(&Slice) -> bool = match context.params.text("set").unwrap_or("all") {
        "all" => |slice| slice.mover() >= 2 && slice.mover().abs_diff(slice.opponent()) <= 1,
        "three-against-five" => |slice| (slice.mover(), slice.opponent()) == (3, 5),
        name => {
            return Err(HttpError::bad_request(format_args!("unknown set {name:?}: give all or three-against-five")));
        }
    };
    let installed = context.site.oracle.tables().inventory(board, rules);
    let mut slices: Vec<Slice> = Slice::up_to(board, MAX_STONES).into_iter().filter(is_in_set).collect();
    slices.retain(|&slice| {
        [Kind::Values, Kind::Distances].iter().all(|&kind| installed.missing(&[slice], kind).is_empty())
    });
    // Only slices within two stones of the largest are used.
    let Some(largest) = slices.last().copied() else {
        let folder = context.site.oracle.tables().folder().display();
        let folder = if context.client.is_local { folder.to_string() } else { "the server's folder".to_owned() };
        return Err(HttpError::new(StatusCode::NOT_FOUND, format_args!("the tables for this set are not in {folder}")));
    };
    slices.retain(|slice| slice.stones() + 2 >= largest.stones());
    Ok(slices)
}

fn random_position(board: Board, slice: Slice, points: &mut [Point], rng: &mut Rng) -> Result<Position, HttpError> {
    rng.shuffle(points);
    let mover = if rng.bool() { Color::White } else { Color::Black };
    let colors = (0..slice.stones()).map(|at| if at < slice.mover() { mover } else { !mover });
    Position::new(board, points.iter().copied().zip(colors), mover).map_err(HttpError::internal)
}

/// The answer for a position, if it is a puzzle of this difficulty. The cheaper tests come first.
fn puzzle(
    oracle: &Oracle,
    position: Position,
    rules: Rules,
    difficulty: &Difficulty,
) -> Result<Option<Probed>, OracleError> {
    let tables = oracle.tables();
    let probe = match tables.probe_dtc(&position, rules) {
        Ok(probe) => probe,
        Err(error) => return Ok(error.into_missing().map(|_| None)?),
    };
    let is_too_long = probe.dtc.is_some_and(|turns| usize::from(turns) > *difficulty.length.end());
    if probe.value != Value::Win || is_too_long {
        return Ok(None);
    }
    let turns = tables.rank_turns(&position, rules)?;
    let Some(best) = turns.first().map(|ranked| &ranked.turn) else { return Ok(None) };
    // Two paths to one position are one answer.
    let others = || turns.iter().filter(|ranked| ranked.turn.after() != best.after());
    let is_alone = others().all(|ranked| matches!(ranked.value, Some(Value::Draw | Value::Loss)));
    let is_greedy = others().all(|ranked| ranked.turn.captured().count() < best.captured().count());
    if !is_alone || 1 + others().count() < MIN_CHOICES || (is_greedy && !difficulty.may_be_greedy) {
        return Ok(None);
    }
    let answer = Query::new(rules, Search::Off, true).ask(oracle, &position)?;
    let line = answer.line.as_ref().filter(|line| line.end == LineEnd::GameOver);
    Ok(line.is_some_and(|line| difficulty.length.contains(&line.turns.len())).then_some(answer))
}
