//! The rows of one checkpoint's run, derived on demand and small enough to cache by the million.

use super::{CHECKPOINT_SETS, Row, sets};
use fanorona_rules::{Bits, Grid, Kernel, Slice, Stones};

const _: () = assert!(CHECKPOINT_SETS == u128::BITS as u64, "a run's rows are marked in two words");

/// The rows among [`CHECKPOINT_SETS`] consecutive set numbers.
///
/// The first record marks which of the sets are rows, and each row then has one: its first entry, its
/// single points, its groups' lowest points, and its groups' sizes as the gaps between set bits. The
/// sets are packed onto the points that the opponent leaves free, so a word holds them on any board.
pub struct Run(Box<[[u64; 4]]>);

impl Run {
    /// Derives the run with this number, whose rows begin at entry `checkpoint`.
    #[inline(always)]
    pub fn derive<K: Kernel>(grid: &Grid<K>, slice: Slice, number: u64, checkpoint: u64) -> Self {
        let numbers = number * CHECKPOINT_SETS..(number + 1) * CHECKPOINT_SETS;
        let mut row = Row::new(*grid, slice.mover());
        let mut records = Vec::with_capacity(1 + CHECKPOINT_SETS as usize);
        records.push([0; 4]);
        let mut start = checkpoint;
        for (place, opponent) in sets::range::<K::Set>(grid.board().size(), slice.opponent(), numbers).enumerate() {
            if !grid.symmetries().is_least(opponent) {
                continue;
            }
            row.set(opponent);
            let sizes = row.groups().iter().rfold(0, |later, group| (later << 1 | 1) << (group.count() - 1));
            let free = grid.all() ^ opponent;
            let (singles, leaders) =
                (grid.kernel.extract(row.singles(), free), grid.kernel.extract(row.leaders(), free));
            records[0][place / 64] |= 1 << (place % 64);
            records.push([start, singles, leaders, sizes]);
            // The checkpoint comes from a file, so the sum may be anything. The caller checks each entry.
            start = start.saturating_add(row.len(slice.mover()));
        }
        // A copy of the right size leaves no holes in the heap, as shrinking would.
        Self(records[..].into())
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    /// The entry of a quiet position, whose opponent's set is a row of this run and has the number `set`.
    #[inline(always)]
    pub fn entry<K: Kernel>(&self, grid: &Grid<K>, set: u64, stones: Stones<K::Set>) -> u64 {
        let rows = u128::from(self.0[0][0]) | u128::from(self.0[0][1]) << 64;
        let earlier = (rows & ((1 << (set % CHECKPOINT_SETS)) - 1)).count_ones();
        let [start, singles, leaders, sizes] = self.0[1 + earlier as usize];
        let mover = K::Set::narrow(grid.kernel.extract(stones.mover, grid.all() ^ stones.opponent).into());
        let held_singles = grid.kernel.extract(mover, K::Set::narrow(singles.into()));
        let held_groups = grid.kernel.extract(mover, K::Set::narrow(leaders.into()));
        let mut rank = sets::number(held_singles);
        if held_groups != 0 {
            rank += rank_of_groups(singles.count(), sizes, held_singles.count(), held_groups, mover.count());
        }
        start.saturating_add(rank)
    }
}

/// What the groups add to a rank. Counting the ways again costs less than fetching a stored table of them.
#[inline(always)]
fn rank_of_groups(singles: u32, mut sizes: u64, held_singles: u32, mut held_groups: u64, stones: u32) -> u64 {
    let mut ways = [0; Slice::MAX_COUNT as usize + 1];
    let ways = &mut ways[..=stones as usize];
    for (size, ways) in ways.iter_mut().enumerate() {
        *ways = sets::count(singles, size as u32);
    }
    let (mut rank, mut held) = (0, held_singles as usize);
    while held_groups != 0 {
        let (size, is_held) = (sizes.first() as usize + 1, held_groups & 1);
        held += size * is_held as usize;
        rank += ways[held] * is_held;
        for total in (size..ways.len()).rev() {
            ways[total] += ways[total - size];
        }
        (sizes, held_groups) = (sizes >> size, held_groups >> 1);
    }
    rank
}
