//! From open entries to their successors: the cheaper way round when few are open.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::BuildError;
use super::cell::Cell;
use super::observer::Observer;
use super::paika::Paikas;
use super::working::WorkingSlice;
use fanorona_rules::Kernel;

/// Brings each open cell of the target up to date with the source's cells at `distance`, which is below
/// [`Cell::DEEP`]. Counts the entries that this decides.
pub fn gather<K: Kernel>(
    source: &WorkingSlice<K>,
    target: &WorkingSlice<K>,
    distance: u16,
    observer: &Observer<'_>,
) -> Result<u64, BuildError> {
    let grid = *target.index.rows().grid();
    let scratch = || (Vec::new(), Vec::new(), Vec::new());
    let decided = target.chunks().map_init(scratch, |(entries, positions, successors), chunk| {
        observer.check_stop()?;
        grid.kernel.run(
            #[inline(always)]
            || {
                target.select(chunk, None, Cell::is_open, entries);
                target.index.positions(entries, positions);
                let mut decided = 0;
                for (&entry, (stones, _)) in entries.iter().zip(&*positions) {
                    successors.clear();
                    let ControlFlow::<Infallible>::Continue(()) = Paikas::against(grid, stones.opponent).quiet(
                        stones.mover,
                        #[inline(always)]
                        |next| {
                            let successor = source.index.locate(next);
                            grid.kernel.prefetch(source.byte(successor));
                            successors.push(successor);
                            ControlFlow::Continue(())
                        },
                    );
                    let cells = successors.iter().map(|&successor| source.cell(successor));
                    let unwon = cells.clone().filter(|cell| !cell.wins_within(distance)).count();
                    let cell = if cells.clone().any(|cell| cell == Cell::loss(distance)) {
                        Cell::win(distance + 1)
                    } else if !target.cell(entry).is_counting() {
                        continue;
                    } else if unwon == 0 {
                        Cell::loss(distance + 1)
                    } else {
                        target.byte(entry).store(Cell::open(unwon as u32).0, Relaxed);
                        continue;
                    };
                    target.decide(entry, cell, distance + 1);
                    decided += 1;
                }
                Ok(decided)
            },
        )
    });
    decided.sum()
}
