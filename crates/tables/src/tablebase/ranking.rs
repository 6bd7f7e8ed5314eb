//! Best play: a position's turns in order, and the line that follows the best of them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::search::BUDGET;
use super::{Bounds, MissingTable, Probe, ProbeError, Prober};
use crate::table::{Kind, TableError, TableFault, TableId};
use fanorona_rules::{Kernel, Position, Slice, Turn, Value};

/// Where tables are missing, all turns of a position share this much work, since there may be thousands.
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
    /// The key for sorting, best first. A distance that is not installed counts as longer than any that is.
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
        // Searching the position first leaves its deciding turns in the memo, where a small share of the budget finds
        // them.
        if !grid.is_quiet(stones) {
            self.search.bounds(stones, BUDGET)?;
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

/// A line of best play by both sides.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The turns. Each is the first in its position's ranking that shortens the dte, or failing that the dtc.
    pub turns: Vec<RankedTurn>,
    /// Why there are no more.
    pub end: LineEnd,
}

/// Why a [`Line`] ends.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineEnd {
    /// A side has no stone, or the mover no step.
    GameOver,
    /// The game is drawn, and the last turn leads to a position that the line has passed.
    Repetition,
    /// Choosing the next turn needs this file. Values alone cannot show progress, so a decided
    /// position without a capture needs distances.
    Missing(MissingTable),
}

impl LineEnd {
    /// `game-over`, `repetition` or `unknown`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::GameOver => "game-over",
            Self::Repetition => "repetition",
            Self::Missing(_) => "unknown",
        }
    }
}

impl<K: Kernel> Prober<'_, K> {
    /// The best line from a position on this prober's board.
    pub fn best_line(&mut self, position: &Position) -> Result<Line, TableError> {
        let (mut position, mut turns, mut passed) = (*position, Vec::new(), FxHashSet::default());
        let end = loop {
            if !passed.insert(position) {
                // A won or lost line can repeat only where it follows the dte in some positions and lacks it in others.
                let decided = turns.last().is_some_and(|last: &RankedTurn| last.value != Some(Value::Draw));
                let lacking = position.slice().filter(|_| decided).map(|slice| self.missing(slice, Kind::Ends));
                break lacking.map_or(LineEnd::Repetition, LineEnd::Missing);
            }
            match self.best_turn(&position) {
                Ok(Some(best)) => {
                    position = best.turn.after();
                    turns.push(best);
                }
                Ok(None) => break LineEnd::GameOver,
                Err(ProbeError::Missing(table)) => break LineEnd::Missing(table),
                Err(ProbeError::Table(error)) => return Err(error),
            }
        };
        Ok(Line { turns, end })
    }

    /// The first ranked turn that is seen to keep the value and to make progress; `None` if the game is over.
    fn best_turn(&mut self, position: &Position) -> Result<Option<RankedTurn>, ProbeError> {
        let Probe { value, dtc, dte } = self.probe(position.stones())?;
        let mut ranked = self.rank_turns(position)?;
        let (Some(slice), Some(best)) = (position.slice(), ranked.first()) else { return Ok(None) };
        let needs_progress = value != Value::Draw && !best.turn.is_capture();
        let keeping = || ranked.iter().take_while(|turn| turn.value == Some(value));
        let follows =
            |next: Option<u16>, now: Option<u16>| next.is_some() && next == now.and_then(|n| n.checked_sub(1));
        let chosen = (keeping().position(|turn| follows(turn.dte, dte)))
            .or_else(|| keeping().position(|turn| !needs_progress || follows(turn.dtc, dtc)));
        if let Some(chosen) = chosen {
            return Ok(Some(ranked.swap_remove(chosen)));
        } else if needs_progress && dtc.is_none() {
            return Err(self.missing(slice, Kind::Distances).into());
        }
        Err(self.why_no_turn_fits(slice, value, &ranked))
    }

    #[cold]
    fn why_no_turn_fits(&self, slice: Slice, value: Value, ranked: &[RankedTurn]) -> ProbeError {
        if let Some(table) = ranked.iter().filter_map(|turn| turn.missing).max() {
            return self.missing(table.slice, Kind::Values).into();
        }
        if value != Value::Draw && ranked.iter().any(|turn| turn.value == Some(value) && turn.dtc.is_none()) {
            return self.missing(slice.reversed(), Kind::Distances).into();
        }
        let id = self.search.id(slice);
        let fault = TableFault::Damaged("it disagrees with the tables that its turns lead to".to_owned());
        TableError::new(&id.path(&self.search.store.root, Kind::Values), Some(id), fault).into()
    }
}
