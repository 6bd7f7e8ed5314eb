//! The backward pass over a pair of slices, one distance at a time.
//!
//! In each round, the entries of one slice that were just decided, the *source*, decide entries of the other, the
//! *target*. Usually the round *spreads*: it undoes the steps that lead to those entries. When few of the target's
//! entries are still open it *gathers* instead: it plays their steps forwards.

use std::convert::Infallible;
use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use rayon::prelude::*;

use super::cell::Cell;
use super::chunks::CHUNK;
use super::observer::Observer;
use super::paika::Paikas;
use super::undo::Undoer;
use super::working::WorkingSlice;
use super::{BuildError, Progress};
use fanorona_rules::{Kernel, Stones, run_inlined};
use fanorona_tables::table::TableId;

/// The cost of gathering one entry, for each stone of its mover, in units of spreading from one entry.
const GATHER_COST: f64 = 0.6;

/// Decides every entry that can be; those left open are drawn. A slice that is its own reverse has one working slice.
pub fn solve<K: Kernel>(pair: &mut [WorkingSlice<K>], observer: &Observer<'_>) -> Result<(), BuildError> {
    // The first pass decided all distances up to 2, so its wins in 1 are spread in the same round as its wins in 2.
    let first = |working: &WorkingSlice<K>| -> u64 { working.counted(&[Cell::win(1), Cell::win(2), Cell::loss(2)]) };
    let mut frontiers: Vec<u64> = pair.iter().map(first).collect();
    let (mut distance, mut undoer) = (2, Undoer::default());
    while frontiers.iter().any(|&frontier| frontier > 0) {
        if distance == u16::MAX {
            let (grid, slice) = (pair[0].index.rows().grid(), pair[0].index.slice());
            return Err(BuildError::DistanceOverflow(TableId::new(grid.board(), grid.rules, slice)));
        }
        observer.report(Progress::Spreading(distance));
        let mut next = Vec::new();
        for target in 0..pair.len() {
            let source = pair.len() - 1 - target;
            let decided = BackwardRound { pair, source, target, distance, undoer: &mut undoer, observer }
                .run(frontiers[source])?;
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

/// One round, in one direction. `source` and `target` are places in the `pair`, and may be the same.
struct BackwardRound<'a, 'o, K: Kernel> {
    pair: &'a mut [WorkingSlice<K>],
    source: usize,
    target: usize,
    distance: u16,
    undoer: &'a mut Undoer<K::Set>,
    observer: &'a Observer<'o>,
}

impl<K: Kernel> BackwardRound<'_, '_, K> {
    /// Decides the target's entries at `distance + 1` in the cheapest of three ways, and counts them. The source has
    /// `frontier` entries at `distance`.
    fn run(mut self, frontier: u64) -> Result<u64, BuildError> {
        let (source, target, distance) = (&self.pair[self.source], &self.pair[self.target], self.distance);
        let unwon = source.index.entries() - source.counted(&[Cell::win(1), Cell::win(2), Cell::VOID]);
        let cheapest_spread = if distance == 2 { frontier.min(unwon) } else { frontier };
        let gathering = target.open as f64 * GATHER_COST * f64::from(target.index.slice().mover());
        if frontier == 0 {
            Ok(0)
        } else if distance < Cell::DEEP && gathering < cheapest_spread as f64 {
            gather(source, target, distance, self.observer)
        } else if cheapest_spread < frontier {
            self.recount()
        } else {
            let (win, loss, lost) = (Cell::win(distance), Cell::loss(distance), Cell::loss(distance + 1));
            let also = if distance == 2 { Cell::win(1) } else { win };
            self.spread(
                move |cell| (cell == win) | (cell == loss) | (cell == also),
                move |cell| select_unpredictable(cell == Cell::open(1), lost, Cell(cell.0.wrapping_sub(1))),
            )
        }
    }

    /// The first round, for a source that is mostly won within two turns. In place of each win taking one from its
    /// predecessors' counts, the counts restart at 0 and each of the other entries adds one.
    fn recount(&mut self) -> Result<u64, BuildError> {
        let restart = |cell: &mut u8| *cell = if Cell(*cell).is_counting() { Cell::open(0).0 } else { *cell };
        self.pair[self.target].cells.bytes_mut().par_chunks_mut(CHUNK).for_each(|it| it.iter_mut().for_each(restart));
        let unwon = |cell: Cell| (cell != Cell::win(1)) & (cell != Cell::win(2)) & (cell != Cell::VOID);
        let (won, target) = (self.spread(unwon, |cell| Cell(cell.0.wrapping_add(1)))?, &self.pair[self.target]);
        let lost = target.chunks().map_init(Vec::new, |hopeless, chunk| {
            target.select(chunk, None, |cell| cell == Cell::open(0), hopeless);
            hopeless.iter().for_each(|&entry| target.decide(entry, Cell::loss(3), 3));
            hopeless.len() as u64
        });
        Ok(won + lost.sum::<u64>())
    }

    /// Undoes the steps into the source's `chosen` cells. A step to a loss at `distance` wins, and any other changes a
    /// count by `counted`. Gives the number of entries that this decides. Neither function should have a branch.
    fn spread(
        &mut self,
        chosen: impl Fn(Cell) -> bool + Copy + Sync,
        counted: impl Fn(Cell) -> Cell + Sync,
    ) -> Result<u64, BuildError> {
        let (distance, mut decided) = (self.distance, 0);
        let (loss, won) = (Cell::loss(distance), Cell::win(distance + 1));
        loop {
            self.observer.check_stop()?;
            let source = &self.pair[self.source];
            if !self.undoer.take_portion(
                (&source.index, &self.pair[self.target].index),
                // The first pass leaves no stamps, so the first round scans every page.
                #[inline(always)]
                |chunk, entries| source.select(chunk, (distance > 2).then_some(distance), chosen, entries),
                #[inline(always)]
                |entry| source.cell(entry) == loss,
            ) {
                return Ok(decided);
            }
            let WorkingSlice { index, cells, stamps, .. } = &mut self.pair[self.target];
            decided += self.undoer.undo(
                index,
                cells.bytes_mut(),
                #[inline(always)]
                |entry, cell, wins| {
                    let (before, after) = (Cell(*cell), Cell(*cell).after(wins, won, counted(Cell(*cell))));
                    let is_decided = before.is_open() & !after.is_open();
                    *cell = after.0;
                    stamps.set_if(is_decided, entry, distance + 1);
                    is_decided
                },
            );
        }
    }
}

/// The entries whose successors are prefetched together in a gathering round.
const BATCH: usize = 16;

/// Brings each open cell of the target up to date with the source's cells at `distance`, which is below
/// [`Cell::DEEP`]. Counts the entries that this decides.
fn gather<K: Kernel>(
    source: &WorkingSlice<K>,
    target: &WorkingSlice<K>,
    distance: u16,
    observer: &Observer<'_>,
) -> Result<u64, BuildError> {
    let grid = *target.index.rows().grid();
    let decided = target.chunks().map_init(
        Default::default,
        |(entries, positions, successors): &mut (Vec<u64>, Vec<_>, Vec<_>), chunk| {
            observer.check_stop()?;
            run_inlined!(grid.kernel, || {
                target.select(chunk, None, Cell::is_open, entries);
                target.index.positions(entries, positions);
                let mut decided = 0;
                for (entries, positions) in entries.chunks(BATCH).zip(positions.chunks(BATCH)) {
                    let ends = locate_successors(source, positions, successors);
                    let mut start = 0;
                    for (&entry, end) in entries.iter().zip(ends) {
                        let (mut unwon, mut wins) = (0, false);
                        for cell in successors[start..end].iter().map(|next| source.cell(next.place)) {
                            unwon += u32::from(!cell.wins_within(distance));
                            wins |= cell == Cell::loss(distance);
                        }
                        let counted = select_unpredictable(unwon == 0, Cell::loss(distance + 1), Cell::open(unwon));
                        let cell = target.cell(entry).after(wins, Cell::win(distance + 1), counted);
                        target.cells.set(entry, cell);
                        if !cell.is_open() {
                            target.stamps.set_if(true, entry, distance + 1);
                            decided += 1;
                        }
                        start = end;
                    }
                }
                Ok(decided)
            })
        },
    );
    decided.sum()
}

/// A successor whose entry is being looked up, in three stages.
struct Successor<S> {
    mover: S,
    /// First the number of its opponent's set, then its row, and last its entry.
    place: u64,
}

/// Lists the entries of a batch's quiet successors, and gives the end of each position's part of that list. Each loop
/// prefetches what the next one reads.
#[inline(always)]
fn locate_successors<K: Kernel>(
    source: &WorkingSlice<K>,
    positions: &[(Stones<K::Set>, u8)],
    successors: &mut Vec<Successor<K::Set>>,
) -> [usize; BATCH] {
    let (rows, mut ends) = (source.index.rows(), [0; BATCH]);
    successors.clear();
    for (end, (stones, _)) in ends.iter_mut().zip(positions) {
        let ControlFlow::<Infallible>::Continue(()) = Paikas::against(*rows.grid(), stones.opponent).quiet(
            stones.mover,
            #[inline(always)]
            |next| {
                let number = rows.number(next.opponent);
                rows.prefetch(number);
                successors.push(Successor { mover: next.mover, place: number as u64 });
                ControlFlow::Continue(())
            },
        );
        *end = successors.len();
    }
    for next in successors.iter_mut() {
        let (row, symmetry) = rows.find_number(next.place as usize);
        source.index.prefetch(row);
        *next = Successor { mover: rows.grid().symmetries().image(symmetry, next.mover), place: row as u64 };
    }
    for next in successors.iter_mut() {
        next.place = source.index.entry(next.place as usize, next.mover);
        rows.grid().kernel.prefetch(source.cells.word(next.place));
    }
    ends
}
