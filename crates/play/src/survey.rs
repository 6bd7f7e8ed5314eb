//! What the tables show of each turn of a position.

use std::convert::Infallible;
use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::lookup::Lookup;
use fanorona_engine::Report;
use fanorona_rules::{Grid, Portable, Position, Turn, Value, Variant};
use fanorona_tables::tablebase::Bounds;

/// A turn, and what is proved of it.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub turn: Turn,
    /// For the player who makes it, in a game with no history and no limit.
    pub bounds: Bounds,
    /// The dtc of the position that it leads to.
    pub dtc: Option<u16>,
    /// The dte of the position that it leads to.
    pub dte: Option<u16>,
    /// Whether the opponent can capture after it.
    pub sacrifice: bool,
}

impl Candidate {
    /// One turn to each position that the mover can reach, with nothing proved yet. The likeliest to be good
    /// and the cheapest to probe come first, in case the time does not suffice for all.
    pub fn all(variant: Variant, position: &Position) -> Vec<Self> {
        let (grid, mut met) = (grid(variant), FxHashSet::default());
        let distinct = variant.turns(position).into_iter().filter(|turn| met.insert(turn.after()));
        let mut all: Vec<Self> = distinct
            .map(|turn| {
                let sacrifice = !grid.is_quiet(turn.after().stones());
                Self { turn, bounds: Bounds::ANY, dtc: None, dte: None, sacrifice }
            })
            .collect();
        all.sort_by_cached_key(|candidate| (candidate.left_standing(), candidate.sacrifice));
        all
    }

    /// The place of the one that begins a search's first line.
    pub fn first_of(candidates: &[Self], report: &Report) -> usize {
        let after = report.lines.first().and_then(|line| line.positions.first());
        candidates.iter().position(|candidate| Some(&candidate.after()) == after).unwrap_or(0)
    }

    pub fn after(&self) -> Position {
        self.turn.after()
    }

    /// The opponent's stones after the turn.
    pub fn left_standing(&self) -> u32 {
        self.after().count(self.after().side_to_move())
    }
}

/// Values the candidates as far as the time allows, and gives what they prove of the mover's value.
pub fn survey(lookup: &mut Lookup<'_>, candidates: &mut [Candidate]) -> Bounds {
    let shares = candidates.len() / 2;
    for (at, candidate) in candidates.iter_mut().enumerate() {
        // A turn that takes the last stone comes first, and needs no time.
        if at > 0 && lookup.is_late() {
            break;
        }
        candidate.bounds = -lookup.bounds(&candidate.after(), shares);
    }
    let best = |end: fn(&Candidate) -> Value| candidates.iter().map(end).max().unwrap_or(Value::Loss);
    Bounds { low: best(|candidate| candidate.bounds.low), high: best(|candidate| candidate.bounds.high) }
}

/// Adds the distances of candidates that are decided. A dte is of use only if all have one.
pub fn measure(lookup: &mut Lookup<'_>, candidates: &mut [Candidate]) {
    for candidate in candidates.iter_mut() {
        if lookup.is_late() {
            break;
        }
        candidate.dtc = candidate.bounds.value().and_then(|value| lookup.dtc(&candidate.after(), -value));
    }
    for candidate in candidates {
        candidate.dte = candidate.bounds.value().and_then(|value| lookup.dte(&candidate.after(), -value));
        if candidate.dte.is_none() {
            break;
        }
    }
}

/// Keeps the candidates that pass a test, if any does.
pub fn prefer(candidates: &mut Vec<Candidate>, test: impl Fn(&Candidate) -> bool) {
    if candidates.iter().any(&test) {
        candidates.retain(test);
    }
}

/// The distinct positions after the turns of a position in which no vela is on.
pub fn successors(variant: Variant, position: &Position) -> Vec<Position> {
    let mut all = Vec::new();
    let ControlFlow::<Infallible>::Continue(()) = grid(variant).successors(position.stones(), |after| {
        all.push(after);
        ControlFlow::Continue(())
    });
    all.sort_unstable();
    all.dedup();
    all.into_iter().map(|after| Position::from_stones(variant.board, after, !position.side_to_move())).collect()
}

/// Whether the turn from one position to the next took stones.
pub fn captures(before: &Position, after: &Position) -> bool {
    after.count(after.side_to_move()) < before.count(after.side_to_move())
}

fn grid(variant: Variant) -> Grid<Portable<u128>> {
    Grid::new(Portable::default(), variant.board, variant.rules)
}
