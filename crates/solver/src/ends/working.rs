//! A slice while its distances to the end are being found.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::exits::{DteCell, DteFirstPass, NO_DISTANCE};
use crate::BuildError;
use crate::chunks::{PAGE, first_pass_length, scan_page};
use crate::levels::{ByteScore, Levels};
use crate::observer::Observer;
use crate::slab::{Slab, slab, unpacked_values};
use crate::solved::SolvedSlices;
use crate::undo::Undoer;
use fanorona_bulk::SliceIndex;
use fanorona_rules::{Kernel, Outcome};
use fanorona_tables::table::Table;

/// Two bytes for each entry of a slice.
pub struct WorkingEnds<K: Kernel> {
    /// Its finished values.
    pub table: Table,
    pub index: SliceIndex<K>,
    /// A [`DteCell`] for each entry.
    cells: Slab,
    /// Whether some entry may have each distance.
    pub due: [bool; 256],
}

impl<K: Kernel> WorkingEnds<K> {
    /// The working slice after its first pass.
    pub fn new(
        table: Table,
        index: SliceIndex<K>,
        solved: &SolvedSlices<K>,
        levels: Option<&Levels<K, ByteScore>>,
        observer: &Observer<'_>,
    ) -> Result<Self, BuildError> {
        let values = unpacked_values(&table, &index)?;
        let mut cells = slab(2 * index.entries())?;
        let (due, length) = ([const { AtomicBool::new(false) }; 256], first_pass_length(index.entries() as usize));
        cells.as_chunks_mut().0.chunks_mut(length).enumerate().par_bridge().try_for_each_init(
            || DteFirstPass::new(&index, &values, solved, levels),
            |pass, (chunk, cells)| {
                pass.fill((chunk * length) as u64, cells);
                for is_due in cells.iter().map(|&[distance, _]| &due[usize::from(distance)]) {
                    // Threads that only read a flag can all keep it in their caches.
                    if !is_due.load(Relaxed) {
                        is_due.store(true, Relaxed);
                    }
                }
                observer.advance(cells.len() as u64)
            },
        )?;
        let due = due.map(AtomicBool::into_inner);
        Ok(Self { table, index, cells, due })
    }

    fn cells(&self) -> &[DteCell] {
        self.cells.as_chunks().0
    }

    /// Lists the entries of a chunk whose distance is final, and is this one.
    #[inline(always)]
    fn select(&self, chunk: Range<u64>, distance: u8, found: &mut Vec<u64>) {
        found.clear();
        let pages = self.cells()[chunk.start as usize..chunk.end as usize].chunks(PAGE);
        for (first, page) in chunk.step_by(PAGE).zip(pages) {
            let mut flags = [0; PAGE];
            flags.iter_mut().zip(page).for_each(|(flag, &cell)| *flag = u8::from(cell == [distance, 0]));
            scan_page(first, &flags, |flag| flag != 0, found);
        }
    }

    /// An entry's result, once every distance has been spread.
    #[inline(always)]
    pub fn outcome(&self, entry: u64) -> Outcome {
        match self.cells()[entry as usize] {
            [NO_DISTANCE, _] | [_, 1..=u8::MAX] => Outcome::Draw,
            [distance, 0] if distance % 2 == 1 => Outcome::Win(distance.into()),
            [distance, 0] => Outcome::Loss(distance.into()),
        }
    }
}

/// Spreads the source's entries at `distance` to their predecessors in the target, and says whether there were any
/// such entries. Every shorter distance must have been spread. Only longer distances are written, so the order of the
/// entries does not matter.
pub fn spread<K: Kernel>(
    pair: &mut [WorkingEnds<K>],
    (source, target): (usize, usize),
    distance: u8,
    undoer: &mut Undoer<K::Set>,
    observer: &Observer<'_>,
) -> Result<bool, BuildError> {
    let (next, has_any) = (distance + 1, AtomicBool::new(false));
    while undoer.take_portion(
        (&pair[source].index, &pair[target].index),
        #[inline(always)]
        |chunk, entries| {
            pair[source].select(chunk, distance, entries);
            has_any.fetch_or(!entries.is_empty(), Relaxed);
        },
        |_| distance.is_multiple_of(2),
    ) {
        observer.check_stop()?;
        let WorkingEnds { index, cells, .. } = &mut pair[target];
        undoer.undo(
            index,
            cells.as_chunks_mut().0,
            #[inline(always)]
            |_, cell: &mut DteCell, wins| {
                let [distance, waiting] = *cell;
                // The last quiet turn of a loss to be counted is the longest, but an exit may be longer still.
                let counted =
                    [select_unpredictable(waiting == 1, distance.max(next), distance), waiting.saturating_sub(1)];
                *cell = if wins { [distance.min(next), waiting] } else { counted };
                false
            },
        );
    }
    Ok(has_any.into_inner())
}
