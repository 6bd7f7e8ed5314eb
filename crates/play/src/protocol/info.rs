//! What the engine says of its thinking, in `info` lines.

use std::time::Duration;

use crate::{Choice, Game};
use fanorona_engine::Report;
use fanorona_rules::{Position, Turn, Value, Variant};

/// The score of a table's win whose length is not known, less the turns to the next capture.
const TABLE_WIN: i32 = 20_000;

/// A line for each variation of a search.
pub fn of_search(game: &Game, report: &Report) -> String {
    let lines = report.lines.iter().zip(1..).map(|(variation, rank)| {
        let score = variation.score.end_in().map_or_else(|| format!("cp {}", variation.score.hundredths()), mate);
        let turns = turns_along(game.variant(), game.position(), &variation.positions);
        line(report.depth.max(1), rank, &score, report.nodes, report.time, &turns)
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// A line for a turn whose value is proved, and for each runner-up.
pub fn of_proof(choice: &Choice, value: Value, time: Duration) -> String {
    let (depth, nodes) = choice.estimate.as_ref().map_or((1, 0), |report| (report.depth.max(1), report.nodes));
    let others = choice.others.iter().map(|other| (&other.turn, other.bounds.low, other.dtc, other.dte));
    let all = [(&choice.turn, value, choice.dtc, choice.dte)].into_iter().chain(others);
    let lines = all.zip(1..).map(|((turn, value, dtc, dte), rank)| {
        let sign = value as i32 - Value::Draw as i32;
        let score = match dte.filter(|_| value != Value::Draw) {
            Some(dte) => mate(sign * (i32::from(dte) + 1)),
            None => format!("cp {}", sign * (TABLE_WIN - 1 - i32::from(dtc.unwrap_or(0)))),
        };
        line(depth, rank, &score, nodes, time, std::slice::from_ref(turn))
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// A message as one line of moderate length, whatever it quotes.
pub fn string(message: &str) -> String {
    let flat = message.chars().take(500).map(|character| if character.is_control() { ' ' } else { character });
    format!("info string {}", flat.collect::<String>())
}

/// Turns as the protocol writes them.
pub fn listed(turns: &[Turn]) -> String {
    turns.iter().map(|turn| format!("{turn:#}")).collect::<Vec<_>>().join(" ")
}

fn line(depth: u32, rank: u32, score: &str, nodes: u64, time: Duration, turns: &[Turn]) -> String {
    let (speed, time) = (u128::from(nodes) * 1_000_000 / time.as_micros().max(1), time.as_millis());
    format!(
        "info depth {depth} multipv {rank} score {score} nodes {nodes} nps {speed} time {time} pv {}",
        listed(turns)
    )
}

/// Counts one side's turns, from those of both.
fn mate(turns: i32) -> String {
    format!("mate {}", (turns + turns.signum()) / 2)
}

fn turns_along(variant: Variant, first: Position, positions: &[Position]) -> Vec<Turn> {
    let step =
        |before: &mut Position, after: &Position| turn_between(variant, &std::mem::replace(before, *after), after);
    positions.iter().scan(first, step).collect()
}

/// Only the turns of the stone that moved are listed, since all can be very many.
fn turn_between(variant: Variant, before: &Position, after: &Position) -> Option<Turn> {
    let turns = match variant.vela_at(before) {
        Some(_) => variant.turns(before),
        None => before.turns_where(variant.rules, |origin, _| after.stone_at(origin).is_none()),
    };
    turns.into_iter().find(|turn| turn.after() == *after)
}
