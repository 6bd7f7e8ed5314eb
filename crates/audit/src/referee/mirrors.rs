//! The symmetries of a board. Its sides are odd, so they keep strong points strong, and with them all the rules.

use std::array;

use crate::plain::Coordinates;
use crate::{GameRules, Sides, Word};

/// The images of sets of points under a board's reflections and rotations.
pub struct Mirrors<S> {
    /// The number of symmetries: 8 on a square board, else 4.
    pub count: usize,
    /// For each byte of a set and each value of that byte, its images.
    bytes: Vec<[[S; 8]; 256]>,
}

impl<S: Word> Mirrors<S> {
    /// The symmetries of a game's board.
    pub fn new(game: GameRules) -> Self {
        let (right, top) = (game.columns - 1, game.rows - 1);
        let count = if right == top { 8 } else { 4 };
        let images = |(column, row): Coordinates| -> [S; 8] {
            let flips = [(column, row), (right - column, row), (column, top - row), (right - column, top - row)];
            let all = [flips, flips.map(|(column, row)| (row, column))];
            array::from_fn(|image| S::narrow(game.bit(all.as_flattened()[image % count])))
        };
        let points: Vec<[S; 8]> = game.points().map(images).collect();
        let of_byte = |points: &[[S; 8]], byte: usize| -> [S; 8] {
            let held = points.iter().enumerate().filter(|(bit, _)| byte >> bit & 1 == 1);
            held.fold([S::NONE; 8], |images, (_, point)| array::from_fn(|image| images[image] | point[image]))
        };
        Self { count, bytes: points.chunks(8).map(|points| array::from_fn(|byte| of_byte(points, byte))).collect() }
    }

    /// The images of a set, the first of which is the set itself. A board with only four symmetries gives each image
    /// twice.
    #[inline(always)]
    pub fn of_set(&self, mut set: S) -> [S; 8] {
        let mut images = [S::NONE; 8];
        for table in &self.bytes {
            for (image, part) in images.iter_mut().zip(&table[usize::from(set.wide() as u8)]) {
                *image = *image | *part;
            }
            set = set >> 8;
        }
        images
    }

    /// One of the [images](Self::of_set) of a set, by its place among them.
    #[inline(always)]
    pub fn image(&self, place: usize, set: S) -> S {
        let parts =
            (0..).zip(&self.bytes).map(|(byte, table)| table[usize::from((set >> (8 * byte)).wide() as u8)][place % 8]);
        parts.fold(S::NONE, |image, part| image | part)
    }

    /// The images of a position, in the same order.
    #[inline(always)]
    pub fn of(&self, stones: Sides<S>) -> [Sides<S>; 8] {
        let (movers, opponents) = (self.of_set(stones.mover), self.of_set(stones.opponent));
        array::from_fn(|image| Sides { mover: movers[image], opponent: opponents[image] })
    }

    /// The *canonical* image, which stands for them all: the one with the least opponent's set as a number, and then
    /// the least mover's.
    #[inline(always)]
    pub fn canonical(&self, stones: Sides<S>) -> Sides<S> {
        self.of(stones).into_iter().min_by_key(|image| (image.opponent, image.mover)).unwrap_or(stones)
    }
}
