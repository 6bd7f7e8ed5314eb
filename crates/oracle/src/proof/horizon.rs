//! The slices in which a proof ends.

use std::collections::BTreeSet;

use fanorona_rules::{Bits, Board, Rules, Slice, Stones};
use fanorona_tables::table::{Kind, TableId};
use fanorona_tables::tablebase::Tablebase;

/// The installed slices that have all that play can reach from them installed too.
#[derive(Debug, Clone)]
pub struct Horizon {
    /// A word for each mover's count, and a bit for each opponent's. A count of 0 ends the game, and is always in.
    counts: [u64; Slice::MOST as usize + 1],
    /// The most stones up to which every slice is in.
    pub whole: u32,
}

impl Horizon {
    /// It takes no slice of more than `stones`.
    pub fn new(tables: &Tablebase, board: Board, rules: Rules, stones: u32) -> Self {
        let is_there = |&slice: &Slice| TableId::new(board, rules, slice).path(tables.folder(), Kind::Values).exists();
        let installed: BTreeSet<Slice> = Slice::up_to(board, stones).into_iter().filter(is_there).collect();
        let (mut counts, mut whole) = ([1; _], 2 * board.stones_per_side());
        counts[0] = u64::MAX;
        for slice in Slice::up_to(board, u32::MAX) {
            if installed.contains(&slice) && slice.reachable(board).all(|below| installed.contains(&below)) {
                counts[slice.mover() as usize] |= 1 << slice.opponent();
            } else {
                whole = whole.min(slice.stones() - 1);
            }
        }
        Self { counts, whole }
    }

    /// Whether the tables, or the end of the game, settle a position.
    #[inline(always)]
    pub fn settles<S: Bits>(&self, stones: Stones<S>) -> bool {
        self.counts[stones.mover.count() as usize] >> stones.opponent.count() & 1 == 1
    }

    pub fn has(&self, slice: Slice) -> bool {
        self.counts[slice.mover() as usize] >> slice.opponent() & 1 == 1
    }
}
