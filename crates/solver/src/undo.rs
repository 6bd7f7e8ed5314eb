//! From entries to those of their predecessors, a batch at a time so that the waits for memory overlap.

use std::sync::atomic::AtomicU8;

use super::paika::undo_steps;
use fanorona_bulk::SliceIndex;
use fanorona_rules::{Kernel, Stones, Symmetry};

/// The entries whose memory is fetched together.
const BATCH: usize = 48;

/// One thread's lists. `T` is what is passed from a position to its predecessors.
pub struct Undoer<'a, K: Kernel, T> {
    source: &'a SliceIndex<K>,
    target: &'a SliceIndex<K>,
    /// The source's entries to start from: ascending, and close together.
    pub entries: Vec<u64>,
    positions: Vec<(Stones<K::Set>, u8)>,
    rows: Vec<(usize, Symmetry)>,
    updates: Vec<(u64, T)>,
}

impl<'a, K: Kernel, T: Copy> Undoer<'a, K, T> {
    /// The target must be the source's reverse.
    pub fn new(source: &'a SliceIndex<K>, target: &'a SliceIndex<K>) -> Self {
        let (entries, positions, rows, updates) = Default::default();
        Self { source, target, entries, positions, rows, updates }
    }

    /// Calls `update` with a target's entry once for each of its turns that leads to one of the `entries`, and
    /// with that one's `news`. The entry's place in `bytes` has been fetched by then.
    #[inline(always)]
    pub fn undo(&mut self, bytes: &[AtomicU8], news: impl Fn(u64) -> T, mut update: impl FnMut(u64, T)) {
        let Self { source, target, entries, positions, rows, updates } = self;
        let kernel = source.rows().grid().kernel;
        source.positions(entries, positions);
        for (entries, positions) in entries.chunks(BATCH).zip(positions.chunks(BATCH)) {
            rows.clear();
            for (stones, _) in positions {
                let found = target.rows().find(stones.mover);
                target.prefetch(found.0);
                rows.push(found);
            }
            updates.clear();
            for ((&entry, &(stones, fixing)), &found) in entries.iter().zip(positions).zip(&*rows) {
                let news = news(entry);
                predecessors(
                    target,
                    stones,
                    fixing,
                    found,
                    #[inline(always)]
                    |entry| {
                        kernel.prefetch(&bytes[entry as usize]);
                        updates.push((entry, news));
                    },
                );
            }
            for &(entry, news) in &*updates {
                update(entry, news);
            }
        }
    }
}

/// Visits a target's entry once for each of its turns that leads to a position that this source entry
/// stands for. `fixing` has the symmetries of the entry's opponent, and `found` is the row of its mover.
#[inline(always)]
fn predecessors<K: Kernel>(
    target: &SliceIndex<K>,
    stones: Stones<K::Set>,
    fixing: u8,
    found: (usize, Symmetry),
    mut visit: impl FnMut(u64),
) {
    let (grid, (row, first)) = (target.rows().grid(), found);
    let (symmetries, record) = (grid.symmetries(), &target.rows().records()[row]);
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
                |mover| visit(target.entry(row, mover)),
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
