//! What a network is told of a position.

use crate::rules::{Bits, Board, Grid, Kernel, Slice, Stones};

const PLANES: usize = 5;
const COUNTS: usize = Slice::MOST as usize + 1;

/// Five sets of points: each side's stones, the mover's that can capture, and each side's that can be captured
/// first. A network has an input for each point of each, and one for each count of each side.
#[derive(Debug, Clone, Copy)]
pub struct Features<S>([S; PLANES]);

impl<S: Bits> Features<S> {
    #[inline(always)]
    pub fn of<K: Kernel<Set = S>>(grid: &Grid<K>, stones: Stones<S>) -> Self {
        let Stones { mover, opponent } = stones;
        let victims = grid.threatened(&grid.aims(mover), opponent) & opponent;
        let hanging = grid.threatened(&grid.aims(opponent), mover) & mover;
        Self([mover, opponent, grid.capturers(stones), victims, hanging])
    }

    /// The mover's stones and the opponent's.
    #[inline(always)]
    pub fn counts(&self) -> (u32, u32) {
        (self.0[0].count(), self.0[1].count())
    }

    /// How many of the opponent's stones can be captured first.
    #[inline(always)]
    pub fn victims(&self) -> u32 {
        self.0[3].count()
    }

    /// Visits the number of each input that is on, on a board of so many points.
    #[inline(always)]
    pub(super) fn each(&self, points: usize, mut visit: impl FnMut(usize)) {
        let (mover, opponent) = self.counts();
        visit(mover as usize);
        visit(COUNTS + opponent as usize);
        for (plane, set) in self.0.iter().enumerate() {
            for point in set.points() {
                visit(2 * COUNTS + plane * points + point as usize);
            }
        }
    }
}

/// The inputs of a board's networks.
pub(super) fn inputs(board: Board) -> usize {
    2 * COUNTS + PLANES * board.size() as usize
}
