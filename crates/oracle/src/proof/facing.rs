//! The one way round in which the guide sees each position.

use std::array;

use fanorona_rules::{Bits, Board, Point, Stones, Symmetries, Symmetry};

/// No column or row has a number of more bits.
const COORDINATE_BITS: usize = 4;

/// Mirrors positions so that the mover's stones lie to the left of the opponent's, and below them. A network then has
/// only a quarter of the positions to learn. Unlike the canonical image, this one seldom changes with a turn, so that the
/// network can be updated by differences.
pub struct Facing<S> {
    /// The columns, and the rows.
    axes: [Axis<S>; 2],
}

struct Axis<S> {
    /// For each bit of the coordinate, the points that have it.
    bits: [S; COORDINATE_BITS],
    /// The greatest coordinate.
    last: i32,
}

impl<S: Bits> Facing<S> {
    pub fn new(board: Board) -> Self {
        Self { axes: [Axis::new(board, Point::column, board.columns()), Axis::new(board, Point::row, board.rows())] }
    }

    #[inline(always)]
    pub fn image(&self, symmetries: &Symmetries<S>, stones: Stones<S>) -> Stones<S> {
        let ([columns, rows], Stones { mover, opponent }) = (&self.axes, stones);
        let symmetry = Symmetry(
            u8::from(columns.lean(mover) > columns.lean(opponent))
                | u8::from(rows.lean(mover) > rows.lean(opponent)) << 1,
        );
        symmetries.image_of_both(symmetry, stones)
    }
}

impl<S: Bits> Axis<S> {
    fn new(board: Board, coordinate: fn(Point) -> usize, length: usize) -> Self {
        let having = |bit: usize| {
            let points = (0..board.size()).filter(|&point| coordinate(board.point(point)) >> bit & 1 == 1);
            points.fold(S::NONE, |set, point| set | S::point(point))
        };
        Self { bits: array::from_fn(having), last: length as i32 - 1 }
    }

    /// Twice the sum of some stones' offsets from the middle of the board.
    #[inline(always)]
    fn lean(&self, stones: S) -> i32 {
        let mut sum = 0;
        for (bit, &points) in self.bits.iter().enumerate() {
            sum += (stones & points).count() << bit;
        }
        2 * sum as i32 - self.last * stones.count() as i32
    }
}

#[cfg(test)]
mod tests {
    use fanorona_rules::{Grid, Portable, Position, Rules};

    use super::*;

    #[test]
    fn mirror_images_are_all_seen_with_the_mover_at_the_lower_left() {
        for fen in ["7BB/5B3/9/1W7/W1W6 w", "3BB/5/2B2/1W3/W4 w", "12B/9B3/13/4W8/W12 w"] {
            let position: Position = fen.parse().unwrap();
            let grid = Grid::new(Portable::<u128>::default(), position.board(), Rules::Standard);
            let (facing, symmetries, stones) = (Facing::new(position.board()), grid.symmetries(), position.stones());
            for mirror in (0..4).map(Symmetry) {
                assert_eq!(facing.image(symmetries, symmetries.image_of_both(mirror, stones)), stones, "{fen}");
            }
        }
    }
}
