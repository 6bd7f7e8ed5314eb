//! How a standoff ends in the tables: the attacker gives the defender a capture, or the defender gives up a stone.

use std::ops::ControlFlow;

use fanorona_rules::{Bits, Grid, Kernel, SliceSet, Stones};
use fanorona_tables::tablebase::{ProbeError, Tablebase};

use super::walls::Fortress;
use crate::closure::RestingTables;
use crate::proof::list_successors;

/// The tables in which a fortress's lines end.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub tables: &'a Tablebase,
    pub horizon: &'a SliceSet,
}

impl<'a> Ground<'a> {
    /// One thread's view of them.
    pub fn resting_tables<K: Kernel>(self, grid: Grid<K>) -> RestingTables<'a, K> {
        RestingTables::new(grid, self.tables, self.horizon)
    }
}

/// Replaces the contents of `into` with the positions after the mover's steps, as if none of them captured.
#[inline(always)]
pub fn list_steps<K: Kernel>(grid: &Grid<K>, stones: Stones<K::Set>, into: &mut Vec<Stones<K::Set>>) {
    into.clear();
    let _ = grid.steps(
        stones,
        #[inline(always)]
        |next| {
            into.push(next);
            ControlFlow::<()>::Continue(())
        },
    );
}

/// Lists the *threats* of a position with the attacker to move, which are the turns that leave the defender no capture.
/// His other turns are *exits*. Returns `false`, with the list unfinished, if one takes the last stone or
/// `is_safe_exit` refuses one.
#[inline(always)]
pub fn list_threats<K: Kernel>(
    grid: &Grid<K>,
    stones: Stones<K::Set>,
    threats: &mut Vec<Stones<K::Set>>,
    mut is_safe_exit: impl FnMut(Stones<K::Set>) -> Result<bool, ProbeError>,
) -> Result<bool, ProbeError> {
    list_successors(grid, stones, threats);
    let mut count = 0;
    for place in 0..threats.len() {
        let next = threats[place];
        if !next.mover.any() {
            return Ok(false);
        } else if grid.is_quiet(next) {
            threats[count] = next;
            count += 1;
        } else if !is_safe_exit(next)? {
            return Ok(false);
        }
    }
    threats.truncate(count);
    Ok(true)
}

/// Whether the defender, who is to move in a quiet position, has a step that forces the attacker to capture, and does
/// not lose. After each capture he must be able to take back safely, or to step into the fortress with the stones left.
#[inline(always)]
pub fn has_safe_sacrifice<K: Kernel>(
    fortress: &Fortress<K>,
    tables: &mut RestingTables<'_, K>,
    stones: Stones<K::Set>,
) -> Result<bool, ProbeError> {
    let (grid, mut exits) = (tables.grid, Vec::new());
    for from in stones.mover.points() {
        'steps: for to in (grid.neighbours(from) & !stones.both()).points() {
            let offer = stones.after_step(from, to);
            let capturers = grid.capturers(offer);
            // Most offers fail with no probe, since the defender can neither take back nor hold on.
            exits.clear();
            let is_open = capturers.any()
                && grid
                    .captures(
                        offer,
                        capturers,
                        #[inline(always)]
                        |taken| {
                            if tables.resting.settles(taken) || !grid.is_quiet(taken) {
                                exits.push(taken);
                            } else if fortress.place(grid.symmetries().least(taken.mover).0).is_none()
                                || !fortress.has_step_in(taken)
                            {
                                return ControlFlow::Break(());
                            }
                            ControlFlow::Continue(())
                        },
                    )
                    .is_continue();
            if is_open {
                for &exit in &exits {
                    if !tables.has_safe_capture(exit)? {
                        continue 'steps;
                    }
                }
                return Ok(true);
            }
        }
    }
    Ok(false)
}
