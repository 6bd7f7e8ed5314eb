//! The part of an analysis that proves nothing: the engine's estimates of the values that are left open.

use rustc_hash::FxHashMap;

use super::Analyst;
use crate::{Chances, ProvedTurn};
use fanorona_engine::{AlphaBeta, SearchRequest};
use fanorona_rules::{Position, Value};

/// Each turn that gets an estimate of its own makes the engine's search shallower. So only this many of the best get the
/// whole search, and the others a second one of half the length.
const MAX_DEEPENED_TURNS: usize = 24;
/// Where the tables show the best turn, the others' estimates get this share of the limits, so that the answer stays quick.
const SETTLED_SHARE: f64 = 0.2;
/// The most memory of the search. Each has its own, so that no estimate depends on an earlier one.
const MAX_HASH_BYTES: u64 = 8 << 20;

impl Analyst<'_> {
    /// Adds the chances of each turn whose value is not exact, and then the position's.
    pub(super) fn estimate(&mut self) {
        let answer = &mut self.analysis.answer;
        let Some(limits) = self.inquiry.estimates.filter(|_| answer.turns.iter().any(ProvedTurn::is_open)) else {
            return;
        };
        let limits = if self.analysis.is_in_tables { limits.share(SETTLED_SHARE) } else { limits };
        let mut open: Vec<Position> = answer.turns.iter().filter(|it| it.is_open()).map(|it| it.turn.after()).collect();
        let engine = AlphaBeta::new(limits.nodes.unwrap_or(u64::MAX).saturating_mul(8).min(MAX_HASH_BYTES) as usize);
        let request = self.game.search_request(self.oracle, self.inquiry.stop);
        let (mut scores, mut ceiling) = (FxHashMap::default(), i32::MAX);
        for (lines, limits) in [(MAX_DEEPENED_TURNS, limits), (usize::MAX, limits.share(0.5))] {
            open.retain(|after| !scores.contains_key(after));
            let request = SearchRequest { only: Some(&open), lines, limits, searches_lone_turn: true, ..request };
            let report = engine.search(&request, |_| {});
            self.analysis.estimate_nodes += report.nodes;
            for line in report.lines {
                ceiling = ceiling.min(line.score.hundredths());
                scores.insert(line.positions[0], ceiling);
            }
        }
        for turn in &mut answer.turns {
            let after = turn.turn.after();
            turn.estimate = scores.get(&after).map(|&score| Chances::of_turn(&after, turn.proved.bounds, score));
        }
        if answer.proved.value().is_none() {
            let drawn = |turn: &ProvedTurn| (turn.proved.value() == Some(Value::Draw)).then_some(Chances::DRAWN);
            let turns = answer.turns.iter().filter_map(|turn| turn.estimate.or_else(|| drawn(turn)));
            answer.estimate = Chances::of_position(answer.proved.bounds, turns);
        }
    }
}
