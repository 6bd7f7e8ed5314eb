//! From entries to those of their predecessors.
//!
//! The predecessors of an entry all lie in one row of the reverse slice. So the entries of a round are taken a *portion*
//! at a time and sorted by that row. Each thread then has rows to itself, which it changes without atomic steps.
//!
//! The inner loops write every item and advance only past those that they keep, since a branch on them could not be
//! predicted.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::chunks::CHUNK;
use fanorona_bulk::SliceIndex;
use fanorona_rules::{Bits, Kernel, Stones, run_inlined};

/// A thread adds no more entries to a portion once it has listed this many. Larger portions gain next to nothing.
const PORTION: usize = 1 << 18;
/// The target's rows are divided into at most this many *bands*, each of which is one job.
const BANDS: usize = 1 << 10;
/// The successors whose predecessors are prefetched together.
const BATCH: usize = 64;

/// A source's entry, as a row of the target sees it.
#[derive(Clone, Copy, Default)]
struct RowSuccessor<S> {
    /// The stones of the side that has just moved.
    moved: S,
    row: u32,
    is_loss: bool,
}

/// One thread's share of a portion.
#[derive(Default)]
struct PortionShare<S> {
    entries: Vec<u64>,
    positions: Vec<(Stones<S>, u8)>,
    listed: Vec<RowSuccessor<S>>,
    /// The same successors sorted by band, and where each band begins among them.
    sorted: Vec<RowSuccessor<S>>,
    starts: Vec<usize>,
}

/// The steps by which one stone can have come.
#[derive(Clone, Copy, Default)]
struct Arrivals<S> {
    /// The successor with that stone taken off the board.
    rest: RowSuccessor<S>,
    /// Where the stone can have stood.
    origins: S,
}

/// The buffers for undoing the steps into the entries of one round after another.
#[derive(Default)]
pub struct Undoer<S> {
    shares: Vec<PortionShare<S>>,
    /// The source's first entry that has not been looked at in this round.
    next: AtomicU64,
}

impl<S: Bits> Undoer<S> {
    /// Takes the round's next portion from the `source`, and says whether there was one. If not, the next call begins a
    /// new round. `select` lists the wanted entries of a range in order. The `target` must be the source's reverse.
    pub fn take_portion<K: Kernel<Set = S>>(
        &mut self,
        (source, target): (&SliceIndex<K>, &SliceIndex<K>),
        select: impl Fn(Range<u64>, &mut Vec<u64>) + Sync,
        is_loss: impl Fn(u64) -> bool + Sync,
    ) -> bool {
        if *self.next.get_mut() >= source.entries() {
            *self.next.get_mut() = 0;
            return false;
        }
        self.shares.resize_with(rayon::current_num_threads(), PortionShare::default);
        self.shares.par_iter_mut().for_each(|share| {
            run_inlined!(source.rows().grid().kernel, || {
                share.listed.clear();
                while share.listed.len() < PORTION {
                    let first = self.next.fetch_add(CHUNK as u64, Relaxed);
                    if first >= source.entries() {
                        break;
                    }
                    select(first..source.entries().min(first + CHUNK as u64), &mut share.entries);
                    source.positions(&share.entries, &mut share.positions);
                    for (&entry, &(stones, fixing)) in share.entries.iter().zip(&share.positions) {
                        list_images(target, stones, fixing, is_loss(entry), &mut share.listed);
                    }
                }
                share.sort(band_bits(target));
            });
        });
        true
    }

    /// Calls `update` once for each turn that leads from one of the target's entries to one of the portion's. It is given
    /// the entry, its cell, and whether the successor is lost. Gives the number of times that it returns `true`.
    pub fn undo<K: Kernel<Set = S>, C: Send>(
        &self,
        target: &SliceIndex<K>,
        mut cells: &mut [C],
        update: impl Fn(u64, &mut C, bool) -> bool + Sync,
    ) -> u64 {
        let (rows, bits) = (target.rows().records().len(), band_bits(target));
        let bands = (0..rows.div_ceil(1 << bits)).map(|band| {
            let entries = target.span(band << bits).start..target.span(rows.min((band + 1) << bits) - 1).end;
            (band, entries.start, cells.split_off_mut(..(entries.end - entries.start) as usize).unwrap_or_default())
        });
        let most = BATCH * target.slice().mover() as usize + 1;
        let buffers = || (vec![Arrivals::default(); most], vec![(0, false); 8 * most]);
        let counts =
            Vec::from_iter(bands).into_par_iter().map_init(buffers, |(arrivals, links), (band, first, cells)| {
                let grid = *target.rows().grid();
                run_inlined!(grid.kernel, || {
                    let mut count = 0;
                    for share in &self.shares {
                        for batch in share.sorted[share.starts[band]..share.starts[band + 1]].chunks(BATCH) {
                            let (listed, mut at, mut linked) = (list_arrivals(target, batch, arrivals), 0, 0);
                            while at < listed {
                                let Arrivals { rest: RowSuccessor { moved, row, is_loss }, origins } = arrivals[at];
                                arrivals[at].origins = origins.rest();
                                at += usize::from(!origins.rest().any());
                                let mover = moved | origins.lowest();
                                let place = (target.entry(row as usize, mover) - first) as usize;
                                grid.kernel.prefetch(&cells[place]);
                                links[linked] = (place, is_loss);
                                // A predecessor with a capture could not have played this paika.
                                let stones = Stones { mover, opponent: target.rows().records()[row as usize].opponent };
                                linked += usize::from(grid.rules.has_withdrawal() || grid.is_quiet(stones));
                            }
                            for &(place, is_loss) in &links[..linked] {
                                count += u64::from(update(first + place as u64, &mut cells[place], is_loss));
                            }
                        }
                    }
                    count
                })
            });
        counts.sum()
    }
}

impl<S: Bits> PortionShare<S> {
    /// A counting sort.
    #[inline(always)]
    fn sort(&mut self, band_bits: u32) {
        let band = |successor: &RowSuccessor<S>| (successor.row >> band_bits) as usize;
        self.starts.clear();
        self.starts.resize(BANDS + 2, 0);
        self.listed.iter().for_each(|successor| self.starts[band(successor) + 2] += 1);
        (1..BANDS + 2).for_each(|band| self.starts[band] += self.starts[band - 1]);
        self.sorted.resize(self.listed.len().max(self.sorted.len()), RowSuccessor::default());
        for successor in &self.listed {
            let place = &mut self.starts[band(successor) + 1];
            self.sorted[*place] = *successor;
            *place += 1;
        }
    }
}

/// A band has two to this power of rows.
fn band_bits<K: Kernel>(target: &SliceIndex<K>) -> u32 {
    target.rows().records().len().div_ceil(BANDS).next_power_of_two().ilog2()
}

/// Lists the positions that one source entry stands for in the target's row of its mover. `fixing` has the symmetries
/// that fix the entry's opponent.
#[inline(always)]
fn list_images<K: Kernel>(
    target: &SliceIndex<K>,
    stones: Stones<K::Set>,
    fixing: u8,
    is_loss: bool,
    listed: &mut Vec<RowSuccessor<K::Set>>,
) {
    let (symmetries, (row, first)) = (target.rows().grid().symmetries(), target.rows().find(stones.mover));
    let record = &target.rows().records()[row];
    if fixing | record.fixing == 1 {
        return listed.push(RowSuccessor { moved: symmetries.image(first, stones.opponent), row: row as u32, is_loss });
    }
    for symmetry in symmetries.all().filter(|&symmetry| symmetries.image(symmetry, stones.mover) == record.opponent) {
        // Where several symmetries give this image, the source's row has an entry for each of them. Only the first
        // symmetry counts for this entry, so that no turn is counted twice.
        let moved = symmetries.image(symmetry, stones.opponent);
        if symmetries.all().find(|&other| symmetries.image(other, stones.opponent) == moved) == Some(symmetry) {
            listed.push(RowSuccessor { moved, row: row as u32, is_loss });
        }
    }
}

/// Lists the steps that lead from the target's entries to some successors, and gives the number of items written.
#[inline(always)]
fn list_arrivals<K: Kernel>(
    target: &SliceIndex<K>,
    successors: &[RowSuccessor<K::Set>],
    arrivals: &mut [Arrivals<K::Set>],
) -> usize {
    let (grid, mut count) = (target.rows().grid(), 0);
    let tying = if grid.rules.has_withdrawal() { grid.all() } else { K::Set::NONE };
    for &successor @ RowSuccessor { moved, row, .. } in successors {
        let record = &target.rows().records()[row as usize];
        let ties = grid.ties(record.opponent);
        for at in moved.points() {
            // A quiet mover holds whole groups. So the stone came from a single, or from the one point that a group
            // of the other stones lacks.
            let rest = moved ^ K::Set::point(at);
            let (gaps, near) = (grid.broken(&ties, rest) & !rest & tying, grid.neighbours(at) & !moved);
            let only_gap = select_unpredictable(gaps.rest().any(), K::Set::NONE, gaps & near);
            let mut origins = select_unpredictable(gaps.any(), only_gap, record.singles & near);
            if only_gap.any() && grid.broken(&ties, rest | only_gap).any() {
                origins = K::Set::NONE;
            }
            arrivals[count] = Arrivals { rest: RowSuccessor { moved: rest, ..successor }, origins };
            count += usize::from(origins.any());
        }
    }
    count
}
