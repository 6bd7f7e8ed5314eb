//! Set numbers from tables, for work that needs billions of them.

use std::sync::OnceLock;

use fanorona_rules::Bits;
use fanorona_tables::index::sets;

/// Numbers sets by looking up a few digits of them, with no branch on the set.
pub struct Numberer {
    /// The bits of a digit, and the digits of a set.
    width: u32,
    digits: u32,
    /// What a digit adds, by its place, the points below it, and its value.
    parts: Vec<u32>,
}

impl Numberer {
    const WIDEST: u32 = 15;
    /// No board has fewer than 2^32 sets of 17 points and lets a side have that many.
    const SIZES: usize = 17;

    /// The one for a board of so many points. It serves the sizes that have fewer than 2^32 sets.
    pub fn shared(points: u32) -> &'static Self {
        static KEPT: [OnceLock<Numberer>; 66] = [const { OnceLock::new() }; 66];
        KEPT[points as usize].get_or_init(|| Self::new(points))
    }

    fn new(points: u32) -> Self {
        let digits = points.div_ceil(Self::WIDEST).max(2);
        let width = points.div_ceil(digits);
        let mut parts = vec![0; (digits as usize * Self::SIZES) << width];
        for (line, parts) in (0..).zip(parts.chunks_mut(1 << width)) {
            let (first, below) = (line / Self::SIZES as u32 * width, line % Self::SIZES as u32);
            for digit in (1..1u32 << width).take_while(|_| below <= first) {
                let top = digit.ilog2();
                let part = sets::count(first + top, below + digit.count_ones()) as u32;
                parts[digit as usize] = part.wrapping_add(parts[(digit ^ 1 << top) as usize]);
            }
        }
        Self { width, digits, parts }
    }

    /// As [`sets::number`].
    #[inline(always)]
    pub fn number<S: Bits>(&self, set: S) -> usize {
        let mask = (1 << self.width) - 1;
        let (low, mut set) = (set.wide() as usize & mask, set >> self.width);
        let (mut number, mut line) = (self.parts[low], low.count_ones() as usize + Self::SIZES);
        for _ in 2..self.digits {
            let digit = set.wide() as usize & mask;
            number += self.parts[line << self.width | digit];
            (set, line) = (set >> self.width, line + digit.count_ones() as usize + Self::SIZES);
        }
        (number + self.parts[line << self.width | set.wide() as usize]) as usize
    }
}
