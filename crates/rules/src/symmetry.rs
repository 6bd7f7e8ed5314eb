//! The reflections and rotations that map a board onto itself.

use super::bits::MAX_BYTES;
use super::{Bits, Board, Stones};

/// A square board has this many symmetries, and any other has 4.
const MAX_SYMMETRIES: usize = 8;

/// One symmetry: bit 0 mirrors left and right, bit 1 top and bottom, and then bit 2 swaps columns
/// with rows, on square boards only.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symmetry(pub u8);

impl Symmetry {
    /// Leaves every point in place.
    pub const IDENTITY: Self = Self(0);
}

/// A board's symmetries, applied to sets of points a byte at a time.
pub struct Symmetries<S> {
    /// For each symmetry and each byte of a set, the image of each value of that byte.
    images: Vec<[[S; 256]; MAX_BYTES]>,
    /// For each point, its images.
    point_images: Vec<[S; MAX_SYMMETRIES]>,
    points: u32,
}

impl<S: Bits> Symmetries<S> {
    pub(super) fn new(board: Board) -> Self {
        let (columns, rows) = (board.columns(), board.rows());
        let count = if columns == rows { MAX_SYMMETRIES } else { 4 };
        let image = |symmetry: usize, point: u32| -> S {
            let point = board.point(point);
            let column = if symmetry & 1 == 0 { point.column() } else { columns - 1 - point.column() };
            let row = if symmetry & 2 == 0 { point.row() } else { rows - 1 - point.row() };
            S::point(if symmetry & 4 == 0 { row * columns + column } else { column * columns + row } as u32)
        };
        let table = |symmetry: usize, byte: u32| -> [S; 256] {
            let mut images = [S::NONE; 256];
            for value in 1..1usize << board.size().saturating_sub(8 * byte).min(8) {
                images[value] = images[value & (value - 1)] | image(symmetry, 8 * byte + value.trailing_zeros());
            }
            images
        };
        let of_point = |point: u32| std::array::from_fn(|symmetry| image(symmetry % count, point));
        let images = (0..count).map(|symmetry| std::array::from_fn(|byte| table(symmetry, byte as u32))).collect();
        Self { images, point_images: (0..board.size()).map(of_point).collect(), points: board.size() }
    }

    /// The number of symmetries: 4, or 8 on a square board.
    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.images.len() as u32
    }

    /// Every symmetry, the identity first.
    #[inline(always)]
    pub fn all(&self) -> impl Iterator<Item = Symmetry> + use<S> {
        (0..self.images.len() as u8).map(Symmetry)
    }

    /// All but the identity. This compiles to a shorter loop than skipping it would.
    #[inline(always)]
    fn others(&self) -> impl Iterator<Item = Symmetry> + use<S> {
        (1..self.images.len() as u8).map(Symmetry)
    }

    /// The image of a set.
    #[inline(always)]
    pub fn image(&self, symmetry: Symmetry, set: S) -> S {
        let (tables, mut image) = (&self.images[usize::from(symmetry.0)], S::NONE);
        set.each_byte(
            self.points,
            #[inline(always)]
            |place, byte| image |= tables[place][usize::from(byte)],
        );
        image
    }

    /// The image of both sides' stones.
    #[inline(always)]
    pub fn image_of_both(&self, symmetry: Symmetry, stones: Stones<S>) -> Stones<S> {
        Stones { mover: self.image(symmetry, stones.mover), opponent: self.image(symmetry, stones.opponent) }
    }

    /// The least image of a set, as a number, and the first symmetry that gives it.
    #[inline(always)]
    pub fn least(&self, set: S) -> (S, Symmetry) {
        let mut least = (set, Symmetry::IDENTITY);
        for symmetry in self.others() {
            let image = self.image(symmetry, set);
            if image < least.0 {
                least = (image, symmetry);
            }
        }
        least
    }

    /// Whether no image of the set is less than it.
    #[inline(always)]
    pub fn is_least(&self, set: S) -> bool {
        self.others().all(|symmetry| self.image(symmetry, set) >= set)
    }

    /// The symmetries that map a set onto itself, as bit `s` for symmetry `s`. Bit 0 is always set.
    #[inline(always)]
    pub fn fixing(&self, set: S) -> u8 {
        self.all().skip(1).fold(1, |found, symmetry| found | u8::from(self.image(symmetry, set) == set) << symmetry.0)
    }

    /// The size of a position's symmetry class, or `None` if the position is not the class's canonical one. The
    /// opponent's set must be its own least image, and `fixing` be [`fixing`](Self::fixing) of that set.
    #[inline(always)]
    pub fn class_size(&self, mover: S, fixing: u8) -> Option<u32> {
        if fixing == 1 {
            return Some(self.count());
        }
        let mut unchanged = 0;
        for symmetry in u64::from(fixing).points() {
            let image = self.image(Symmetry(symmetry as u8), mover);
            if image < mover {
                return None;
            }
            unchanged += u32::from(image == mover);
        }
        Some(self.count() / unchanged)
    }

    /// The position that stands for its symmetry class: the least opponent's set, then the least mover's.
    #[inline(always)]
    pub fn canonical(&self, stones: Stones<S>) -> Stones<S> {
        let mut least = stones;
        for symmetry in 1..self.count() as u8 {
            let opponent = self.image(Symmetry(symmetry), stones.opponent);
            if opponent <= least.opponent {
                let mover = self.image(Symmetry(symmetry), stones.mover);
                if opponent < least.opponent || mover < least.mover {
                    least = Stones { mover, opponent };
                }
            }
        }
        least
    }

    /// [`canonical`](Self::canonical) for the positions after the paikas of one position, which share most of the work.
    #[inline(always)]
    pub fn canonical_after_step(&self, before: Stones<S>) -> impl Fn(Stones<S>) -> Stones<S> {
        let mut images = [before; MAX_SYMMETRIES];
        for (image, symmetry) in images[1..].iter_mut().zip(self.others()) {
            *image = self.image_of_both(symmetry, before);
        }
        #[inline(always)]
        move |after| {
            let ends = after.opponent ^ before.mover;
            let (one, other) =
                (&self.point_images[ends.first() as usize], &self.point_images[ends.rest().first() as usize]);
            let mut least = after;
            for at in 1..self.images.len().min(MAX_SYMMETRIES) {
                let (mover, opponent) = (images[at].opponent, images[at].mover ^ one[at] ^ other[at]);
                let is_less = (opponent < least.opponent) | (opponent == least.opponent) & (mover < least.mover);
                least = std::hint::select_unpredictable(is_less, Stones { mover, opponent }, least);
            }
            least
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use crate::{Bits, Board, Grid, Portable, Rules, Stones};

    #[test]
    fn the_shorter_way_after_a_step_gives_the_canonical_position() {
        // Among so few stones many sets are symmetric, and then the mover's decide.
        for board in [Board::DIMY, Board::new(5, 3).unwrap()] {
            let grid = Grid::new(Portable::<u64>::default(), board, Rules::Standard);
            let pairs = grid.all().points().flat_map(|one| (0..=one).map(move |other| 1u64 << one | 1 << other));
            for (mover, opponent) in
                pairs.flat_map(|mover| (grid.all() ^ mover).points().map(move |at| (mover, 1 << at)))
            {
                let before = Stones { mover, opponent };
                let canonical = grid.symmetries().canonical_after_step(before);
                let _: ControlFlow<()> = grid.steps(before, |after| {
                    assert_eq!(canonical(after), grid.symmetries().canonical(after), "{before:?}");
                    ControlFlow::Continue(())
                });
            }
        }
    }
}
