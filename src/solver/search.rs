//! The value of a position with a capture, by playing out captures down to solved slices.

use std::ops::ControlFlow;

use super::known::{Known, Note};
use crate::rules::{Bits, Grid, Kernel, Stones, Value};

/// A position that waits for its turn to be searched.
#[derive(Clone, Copy)]
struct Reply<'a, S> {
    stones: Stones<S>,
    note: Option<Note<'a>>,
    cost: u32,
}

/// One thread's search.
pub struct Search<'a, K: Kernel> {
    grid: Grid<K>,
    known: &'a Known<K>,
    /// The waiting replies of every level of the search.
    replies: Vec<Reply<'a, K::Set>>,
}

impl<'a, K: Kernel> Search<'a, K> {
    pub fn new(grid: Grid<K>, known: &'a Known<K>) -> Self {
        Self { grid, known, replies: Vec::new() }
    }

    /// The value of a position whose mover can capture. A result at or below `floor` is only an upper
    /// bound, and one at or above `ceiling` only a lower bound.
    #[inline(always)]
    pub fn resolve(&mut self, stones: Stones<K::Set>, capturers: K::Set, floor: Value, ceiling: Value) -> Value {
        let (grid, known, start) = (self.grid, self.known, self.replies.len());
        let mut best = Value::Loss;
        let _ = grid.captures(stones, capturers, &mut |next: Stones<K::Set>| {
            if !next.mover.any() {
                best = Value::Win;
                return ControlFlow::Break(());
            }
            let solved = known.of(next);
            let note = solved.memo.as_ref().map(|memo| memo.note(next));
            let value = match note.and_then(Note::read) {
                Some(value) => value,
                None => {
                    let capturers = grid.capturers(next);
                    if capturers.any() {
                        self.replies.push(Reply { stones: next, note, cost: next.mover.count() + capturers.count() });
                        return ControlFlow::Continue(());
                    }
                    let value = solved.quiet.value(next);
                    if let Some(note) = note {
                        note.write(value);
                    }
                    value
                }
            };
            best = best.max(-value);
            if best >= ceiling { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        while best < ceiling && self.replies.len() > start {
            let cheapest = (start..self.replies.len()).min_by_key(|&at| self.replies[at].cost).unwrap_or(start);
            let Reply { stones, note, .. } = self.replies.swap_remove(cheapest);
            let (floor, ceiling) =
                if note.is_some() { (Value::Loss, Value::Win) } else { (-ceiling, -floor.max(best)) };
            let value = grid.kernel.run(
                #[inline(always)]
                || self.resolve(stones, grid.capturers(stones), floor, ceiling),
            );
            if let Some(note) = note {
                note.write(value);
            }
            best = best.max(-value);
        }
        self.replies.truncate(start);
        best
    }
}
