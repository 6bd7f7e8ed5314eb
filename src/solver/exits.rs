//! The first pass over a slice: what each quiet position gets from its exits, the steps that give the
//! opponent a capture.

use std::ops::ControlFlow;

use super::cell::Cell;
use super::paika::Paikas;
use super::search::Search;
use crate::index::SliceIndex;
use crate::rules::{Bits, Grid, Kernel, Stones, Value};

/// Fills the cells of the entries from `first` on. Every distance up to 2 is then final.
#[inline(always)]
pub fn value_exits<K: Kernel>(index: &SliceIndex<K>, search: &mut Search<'_, K>, first: u64, cells: &mut [u8]) {
    let grid = *index.rows().grid();
    index.for_each_row(
        first..first + cells.len() as u64,
        #[inline(always)]
        |record, entry, movers| {
            let paikas = Paikas::against(grid, record.opponent);
            for (cell, &mover) in cells[(entry - first) as usize..].iter_mut().zip(movers) {
                let void = !grid.rules.has_withdrawal() && !grid.is_quiet(Stones { mover, opponent: record.opponent });
                *cell = if void { Cell::VOID } else { first_cell(&grid, &paikas, search, mover) }.0;
            }
        },
    );
}

#[inline(always)]
fn first_cell<K: Kernel>(grid: &Grid<K>, paikas: &Paikas<K>, search: &mut Search<'_, K>, mover: K::Set) -> Cell {
    if paikas.can_block(mover) {
        return Cell::win(1);
    }
    let (mut best, mut quiet_turns, mut exits) = (Value::Loss, 0, K::Set::NONE);
    let mut some_quiet = Stones::default();
    for from in mover.points() {
        let steps = paikas.of(mover, from);
        for to in steps.exits.points() {
            let next = paikas.after(&steps, to);
            best = best.max(-search.resolve(next, grid.capturers(next), Value::Loss, -best));
            if best == Value::Win {
                return Cell::win(2);
            }
        }
        if steps.quiet.any() {
            some_quiet = paikas.after(&steps, steps.quiet.first());
        }
        quiet_turns += steps.quiet.count();
        exits |= steps.exits;
    }
    let gets_blocked = |next: Stones<K::Set>| -> bool { Paikas::against(*grid, next.opponent).can_block(next.mover) };
    if best == Value::Draw {
        Cell::SAFE
    } else if quiet_turns == 0 {
        Cell::loss(if exits.any() { 2 } else { 0 })
    } else if gets_blocked(some_quiet)
        && paikas
            .quiet(mover, |next| if gets_blocked(next) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            .is_continue()
    {
        Cell::loss(2)
    } else {
        Cell::open(quiet_turns)
    }
}
