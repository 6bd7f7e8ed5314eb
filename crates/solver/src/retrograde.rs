//! Solving a pair of slices backwards, one distance at a time.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::cell::Cell;
use super::gather::gather;
use super::observer::Observer;
use super::spread::spread;
use super::working::WorkingSlice;
use super::{BuildError, Progress};
use fanorona_rules::{Kernel, Value};
use fanorona_tables::table::TableId;

/// How many entries can be spread from in the time that one gathers.
const GATHER_COST: u64 = 2;

/// Decides every entry that can be; those left open are drawn. A slice that is its own reverse has one working slice.
pub fn solve<K: Kernel>(pair: &mut [WorkingSlice<K>], observer: &Observer<'_>) -> Result<(), BuildError> {
    // The first pass looked two turns deep, so its quicker wins spread together with those in two.
    let first = |working: &WorkingSlice<K>| -> u64 { working.counted(&[Cell::win(1), Cell::win(2), Cell::loss(2)]) };
    let mut frontiers: Vec<u64> = pair.iter().map(first).collect();
    let mut distance = 2;
    while frontiers.iter().any(|&frontier| frontier > 0) {
        if distance == u16::MAX {
            let (grid, slice) = (pair[0].index.rows().grid(), pair[0].index.slice());
            return Err(BuildError::DistanceOverflow(TableId::new(grid.board(), grid.rules, slice)));
        }
        observer.report(Progress::Spreading(distance));
        let mut next = Vec::new();
        for target in 0..pair.len() {
            let source = pair.len() - 1 - target;
            let decided = advance(&pair[source], &pair[target], distance, frontiers[source], observer)?;
            pair[target].open -= decided;
            if distance >= Cell::DEEP {
                pair[source].put_away(distance);
            }
            next.push(decided);
        }
        (frontiers, distance) = (next, distance + 1);
    }
    pair.iter_mut().for_each(|working| working.archive.par_sort_unstable());
    Ok(())
}

/// Decides the target's entries at `distance + 1` in the cheapest of three ways, and counts them.
fn advance<K: Kernel>(
    source: &WorkingSlice<K>,
    target: &WorkingSlice<K>,
    distance: u16,
    frontier: u64,
    observer: &Observer<'_>,
) -> Result<u64, BuildError> {
    let unwon = source.index.entries() - source.counted(&[Cell::win(1), Cell::win(2), Cell::VOID]);
    let cheapest_spread = if distance == 2 { frontier.min(unwon) } else { frontier };
    if frontier == 0 {
        Ok(0)
    } else if distance < Cell::DEEP && target.open * GATHER_COST < cheapest_spread {
        gather(source, target, distance, observer)
    } else if cheapest_spread < frontier {
        recount(source, target, observer)
    } else {
        let (win, loss) = (Cell::win(distance), Cell::loss(distance));
        let (won, lost) = (Cell::win(distance + 1), Cell::loss(distance + 1));
        let change = move |successor: Cell, cell: Cell| -> Option<Cell> {
            if successor.value() == Value::Loss {
                cell.is_open().then_some(won)
            } else {
                cell.is_counting().then(|| if cell == Cell::open(1) { lost } else { Cell(cell.0 - 1) })
            }
        };
        let also = if distance == 2 { Cell::win(1) } else { win };
        spread(source, target, distance, move |cell| cell == win || cell == loss || cell == also, change, observer)
    }
}

/// The first round where most of the source is won at once: rather than each win taking one from the
/// counts, they start from nothing and every other entry adds one.
fn recount<K: Kernel>(
    source: &WorkingSlice<K>,
    target: &WorkingSlice<K>,
    observer: &Observer<'_>,
) -> Result<u64, BuildError> {
    target.chunks().flat_map_iter(|chunk| chunk).for_each(|entry| {
        let cell = target.cell(entry);
        target.byte(entry).store(if cell.is_counting() { Cell::open(0) } else { cell }.0, Relaxed);
    });
    let change = |successor: Cell, cell: Cell| -> Option<Cell> {
        if successor == Cell::loss(2) {
            cell.is_open().then_some(Cell::win(3))
        } else {
            cell.is_counting().then_some(Cell(cell.0 + 1))
        }
    };
    let won = spread(source, target, 2, |cell| !cell.wins_within(2) && cell != Cell::VOID, change, observer)?;
    let hopeless = target.chunks().flat_map_iter(|chunk| chunk).filter(|&entry| target.cell(entry) == Cell::open(0));
    Ok(won + hopeless.map(|entry| target.decide(entry, Cell::loss(3), 3)).count() as u64)
}
