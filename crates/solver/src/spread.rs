//! From chosen entries to their predecessors, by undoing steps.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::BuildError;
use super::cell::Cell;
use super::observer::Observer;
use super::undo::Undoer;
use super::working::WorkingSlice;
use fanorona_rules::Kernel;

/// Applies `change(successor, cell)` to a target's cell once for each of its turns that leads to a
/// `chosen` cell of the source. Counts the entries that this decides, which are at `distance + 1`.
pub fn spread<K: Kernel>(
    source: &WorkingSlice<K>,
    target: &WorkingSlice<K>,
    distance: u16,
    chosen: impl Fn(Cell) -> bool + Copy + Sync,
    change: impl Fn(Cell, Cell) -> Option<Cell> + Copy + Sync,
    observer: &Observer<'_>,
) -> Result<u64, BuildError> {
    let grid = *source.index.rows().grid();
    let undoer = || Undoer::new(&source.index, &target.index);
    let decided = source.chunks().map_init(undoer, |undoer, chunk| {
        observer.check_stop()?;
        grid.kernel.run(
            #[inline(always)]
            || {
                // The first pass leaves no stamps.
                source.select(chunk, (distance > 2).then_some(distance), chosen, &mut undoer.entries);
                let mut decided = 0;
                undoer.undo(
                    &target.cells,
                    #[inline(always)]
                    |entry| source.cell(entry),
                    #[inline(always)]
                    |entry, successor| {
                        let changed = |cell: u8| -> Option<u8> { change(successor, Cell(cell)).map(|cell| cell.0) };
                        let before = target.byte(entry).fetch_update(Relaxed, Relaxed, changed);
                        if before.ok().and_then(changed).is_some_and(|after| !Cell(after).is_open()) {
                            target.stamp(entry, distance + 1);
                            decided += 1;
                        }
                    },
                );
                Ok(decided)
            },
        )
    });
    decided.sum()
}
