//! A position's turns, best first.

use rustc_hash::FxHashMap;

use super::prober::BUDGET;
use super::{Bounds, Prober};
use crate::table::{TableError, TableId};
use fanorona_rules::{Kernel, Position, Turn, Value};

/// The work that all turns of a position share where tables are missing, since there may be thousands.
const TURNS_BUDGET: u64 = 2 * BUDGET;

/// A legal turn, and what it is worth.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RankedTurn {
    /// The turn.
    pub turn: Turn,
    /// The value for the player who makes it; `None` where the installed tables do not settle it.
    pub value: Option<Value>,
    /// The [`dtc`](super::Probe::dtc) of the position that it leads to.
    pub dtc: Option<u16>,
    /// The [`dte`](super::Probe::dte) of the position that it leads to.
    pub dte: Option<u16>,
    /// Whether the opponent can capture after it.
    pub sacrifice: bool,
    /// Where the value is unknown, a table that it needs.
    pub missing: Option<TableId>,
    /// What the tables show of the value, which may be something even where they do not settle it.
    pub bounds: Bounds,
}

impl RankedTurn {
    /// Less is better. A distance that is not installed counts as longer than any that is.
    fn order(&self, by_dte: bool) -> (u8, i32, bool) {
        let distance = if by_dte { self.dte } else { self.dtc }.map_or(i32::MAX, i32::from);
        match self.value {
            Some(Value::Win) => (0, distance, self.sacrifice),
            Some(Value::Draw) => (1, 0, self.sacrifice),
            None => (2, 0, self.sacrifice),
            Some(Value::Loss) => (3, -distance, self.sacrifice),
        }
    }
}

impl<K: Kernel> Prober<'_, K> {
    /// Every legal turn of a position on this prober's board, best first.
    pub fn rank_turns(&mut self, position: &Position) -> Result<Vec<RankedTurn>, TableError> {
        let (grid, stones) = (self.search.grid, position.stones());
        self.search.forget();
        // The memo then holds the turns that settle the position, so a small share of the budget cannot hide them.
        if !grid.is_quiet(stones) {
            self.settle(stones, BUDGET)?.ok();
        }
        let turns = position.turns(grid.rules);
        let mut ranked = Vec::with_capacity(turns.len());
        // Two paths to one position must get one answer.
        let mut answers = FxHashMap::default();
        let mut budget = TURNS_BUDGET;
        for (turns_left, turn) in (1..=turns.len() as u64).rev().zip(turns) {
            let after = turn.after().stones();
            let (bounds, value, dtc, dte) = match answers.get(&after) {
                Some(&answer) => answer,
                None => {
                    let (bounds, value) = self.bounds_or_gap(after, (budget / turns_left).min(BUDGET))?;
                    budget = budget.saturating_sub(self.search.work);
                    let dtc = value.map_or(Ok(None), |value| self.dtc(after, value))?;
                    let dte = value.map_or(Ok(None), |value| self.dte(after, value))?;
                    *answers.entry(after).or_insert((-bounds, value, dtc, dte))
                }
            };
            let missing = value.err().map(|slice| self.search.id(slice));
            let value = value.ok().map(|value| -value);
            ranked.push(RankedTurn { turn, value, dtc, dte, sacrifice: !grid.is_quiet(after), missing, bounds });
        }
        let all_have_dte = |value| ranked.iter().all(|turn| turn.value != Some(value) || turn.dte.is_some());
        let [wins_by_dte, losses_by_dte] = [Value::Win, Value::Loss].map(all_have_dte);
        ranked.sort_by_key(|turn| turn.order(if turn.value == Some(Value::Win) { wins_by_dte } else { losses_by_dte }));
        Ok(ranked)
    }
}
