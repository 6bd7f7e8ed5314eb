//! From chosen entries to their predecessors, by undoing steps.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::BuildError;
use super::cell::Cell;
use super::paika::undo_steps;
use super::sheet::Sheet;
use super::watch::Watch;
use crate::rules::{Kernel, Stones, Symmetry};

/// The entries whose memory is fetched together.
const BATCH: usize = 48;

/// Applies `change(successor, cell)` to a target's cell once for each of its turns that leads to a
/// `chosen` cell of the source. Counts the entries that this decides, which are at `distance + 1`.
pub fn spread<K: Kernel>(
    source: &Sheet<K>,
    target: &Sheet<K>,
    distance: u16,
    chosen: impl Fn(Cell) -> bool + Copy + Sync,
    change: impl Fn(Cell, Cell) -> Option<Cell> + Copy + Sync,
    watch: &Watch<'_>,
) -> Result<u64, BuildError> {
    let grid = *source.index.rows().grid();
    let scratch = || (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let decided = source.chunks().map_init(scratch, |(entries, positions, rows, updates), chunk| {
        watch.check()?;
        grid.kernel.run(
            #[inline(always)]
            || {
                // The first pass leaves no stamps.
                source.select(chunk, (distance > 2).then_some(distance), chosen, entries);
                source.index.positions(entries, positions);
                let mut decided = 0;
                for (entries, positions) in entries.chunks(BATCH).zip(positions.chunks(BATCH)) {
                    rows.clear();
                    for (stones, _) in positions {
                        let found = target.index.rows().find(stones.mover);
                        target.index.prefetch(found.0);
                        rows.push(found);
                    }
                    updates.clear();
                    for ((&entry, &(stones, fixing)), &(row, symmetry)) in entries.iter().zip(positions).zip(&*rows) {
                        let successor = source.cell(entry);
                        predecessors(
                            target,
                            stones,
                            fixing,
                            (row, symmetry),
                            #[inline(always)]
                            |entry| {
                                grid.kernel.prefetch(target.byte(entry));
                                updates.push((entry, successor));
                            },
                        );
                    }
                    for &(entry, successor) in &*updates {
                        let changed = |cell: u8| -> Option<u8> { change(successor, Cell(cell)).map(|cell| cell.0) };
                        let before = target.byte(entry).fetch_update(Relaxed, Relaxed, changed);
                        if before.ok().and_then(changed).is_some_and(|after| !Cell(after).is_open()) {
                            target.stamp(entry, distance + 1);
                            decided += 1;
                        }
                    }
                }
                Ok(decided)
            },
        )
    });
    decided.sum()
}

/// Visits a target's entry once for each of its turns that leads to a position that this source entry
/// stands for. `fixing` has the symmetries of the entry's opponent, and `found` is the row of its mover.
#[inline(always)]
fn predecessors<K: Kernel>(
    target: &Sheet<K>,
    stones: Stones<K::Set>,
    fixing: u8,
    found: (usize, Symmetry),
    mut visit: impl FnMut(u64),
) {
    let (grid, (row, first)) = (target.index.rows().grid(), found);
    let (symmetries, record) = (grid.symmetries(), &target.index.rows().records()[row]);
    let mut symmetry = first;
    loop {
        let moved = symmetries.image(symmetry, stones.opponent);
        // Where several symmetries give this image, the source's row has an entry for each. They take one
        // each, so that no turn counts twice.
        if fixing == 1 || (0..symmetry.0).all(|other| symmetries.image(Symmetry(other), stones.opponent) != moved) {
            undo_steps(
                grid,
                moved,
                record.opponent,
                #[inline(always)]
                |mover| visit(target.index.entry(row, mover)),
            );
        }
        if record.fixing == 1 {
            return;
        }
        let mut later = symmetries.all().skip(usize::from(symmetry.0) + 1);
        let Some(next) = later.find(|&other| symmetries.image(other, stones.mover) == record.opponent) else { return };
        symmetry = next;
    }
}
