//! Numbers the sets of one size in the combinatorial number system: a set's number counts the sets whose bitboards are
//! smaller.

use std::ops::Range;

use fanorona_rules::{Bits, Board, Slice};

/// The binomial coefficients, as `CHOOSE[k][n]`. Both lengths are powers of two, so that a mask replaces the bounds
/// check. Those that would overflow lie beyond any board.
static CHOOSE: [[u64; 128]; 64] = {
    let mut table = [[0u64; 128]; 64];
    table[0] = [1; 128];
    let mut cell = 128;
    while cell < 64 * 128 {
        let (k, n) = (cell / 128, cell % 128);
        if n > 0 {
            table[k][n] = table[k][n - 1].saturating_add(table[k - 1][n - 1]);
        }
        cell += 1;
    }
    table
};

/// How many sets of `size` points can be chosen from `points`.
#[inline(always)]
pub fn count(points: u32, size: u32) -> u64 {
    CHOOSE[size as usize % 64][points as usize % 128]
}

/// How many positions a slice has, quiet or not.
pub fn positions(board: Board, slice: Slice) -> u64 {
    count(board.size(), slice.opponent()).saturating_mul(count(board.size() - slice.opponent(), slice.mover()))
}

/// The number of a set.
#[inline(always)]
pub fn number<S: Bits>(set: S) -> u64 {
    let mut number = 0;
    for (point, line) in set.points().zip(&CHOOSE[1..]) {
        number += line[point as usize % 128];
    }
    number
}

/// The set of `size` out of `points` that has this number.
#[inline(always)]
pub fn nth<S: Bits>(points: u32, size: u32, mut number: u64) -> S {
    let (mut set, mut point) = (S::NONE, points);
    for size in (1..=size).rev() {
        point -= 1;
        while count(point, size) > number {
            point -= 1;
        }
        number -= count(point, size);
        set |= S::point(point);
    }
    set
}

/// The sets of `size` (at least one) out of `points` whose numbers lie in a range, in order. The range
/// may run past the last set.
#[inline(always)]
pub fn range<S: Bits>(points: u32, size: u32, numbers: Range<u64>) -> impl Iterator<Item = S> {
    let numbers = numbers.start..numbers.end.min(count(points, size));
    let mut next = if numbers.is_empty() { S::NONE } else { nth(points, size, numbers.start) };
    numbers.map(move |_| {
        let set = next;
        next = set.next_of_its_size();
        set
    })
}
