//! Solving a pair of slices backwards, one distance at a time.

use std::hint::select_unpredictable;

use rayon::prelude::*;

use super::cell::Cell;
use super::chunks::PAGE;
use super::gather::gather;
use super::observer::Observer;
use super::spread::spread;
use super::working::WorkingSlice;
use super::{BuildError, Progress};
use fanorona_rules::Kernel;
use fanorona_tables::table::TableId;

/// How many entries can be spread from in the time that one gathers, for each stone of its mover.
const GATHER_COST: f64 = 0.6;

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
    let gathering = target.open as f64 * GATHER_COST * f64::from(target.index.slice().mover());
    if frontier == 0 {
        Ok(0)
    } else if distance < Cell::DEEP && gathering < cheapest_spread as f64 {
        gather(source, target, distance, observer)
    } else if cheapest_spread < frontier {
        recount(source, target, observer)
    } else {
        let (win, loss) = (Cell::win(distance), Cell::loss(distance));
        let (won, lost) = (Cell::win(distance + 1), Cell::loss(distance + 1));
        let change = move |successor: Cell, cell: Cell| -> Cell {
            let counted = select_unpredictable(cell == Cell::open(1), lost, Cell(cell.0.wrapping_sub(1)));
            cell.after(successor == loss, won, counted)
        };
        let also = if distance == 2 { Cell::win(1) } else { win };
        let chosen = move |cell: Cell| (cell == win) | (cell == loss) | (cell == also);
        spread(source, target, distance, chosen, change, observer)
    }
}

/// The first round where most of the source is won at once: rather than each win taking one from the
/// counts, they start from nothing and every other entry adds one.
fn recount<K: Kernel>(
    source: &WorkingSlice<K>,
    target: &WorkingSlice<K>,
    observer: &Observer<'_>,
) -> Result<u64, BuildError> {
    target.chunks().flat_map_iter(|chunk| chunk.step_by(PAGE)).for_each(|page| {
        target.cells.change_page(page, |cell| if cell.is_counting() { Cell::open(0) } else { cell });
    });
    let change = |successor: Cell, cell: Cell| -> Cell {
        cell.after(successor == Cell::loss(2), Cell::win(3), Cell(cell.0.wrapping_add(1)))
    };
    let unwon = |cell: Cell| (cell != Cell::win(1)) & (cell != Cell::win(2)) & (cell != Cell::VOID);
    let won = spread(source, target, 2, unwon, change, observer)?;
    let lost = target.chunks().map_init(Vec::new, |hopeless, chunk| {
        target.select(chunk, None, |cell| cell == Cell::open(0), hopeless);
        hopeless.iter().for_each(|&entry| target.decide(entry, Cell::loss(3), 3));
        hopeless.len() as u64
    });
    Ok(won + lost.sum::<u64>())
}
