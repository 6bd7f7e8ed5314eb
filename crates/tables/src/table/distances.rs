//! One block of distances. It can be decoded whole, or cached in a compact form and read an entry at a time.

use std::hint::select_unpredictable;

use super::codec::{VALUES_PER_WORD, to_words, value_in_words};
use fanorona_rules::{Outcome, Value};

/// The compact form stores running counts of wins and losses once for this many words of values.
const STRIDE: usize = 8;

/// A block's values and distances, as they are stored.
pub struct DistanceBlock {
    entries: usize,
    values: Vec<u64>,
    wins: usize,
    /// The wins and the losses together.
    decided: usize,
    /// The lowest byte of each distance, the wins' first, and then the high bytes if any is not zero.
    planes: Vec<u8>,
}

impl DistanceBlock {
    /// Gives `None` unless `planes` holds one distance for each win and loss among the `entries` values.
    pub(super) fn new(values: Vec<u64>, entries: usize, planes: Vec<u8>) -> Option<Self> {
        let (mut wins, mut losses) = (0, 0);
        for (number, &word) in values.iter().enumerate() {
            let (won, lost) = count_decided(word, entries - VALUES_PER_WORD * number);
            (wins, losses) = (wins + won as usize, losses + lost as usize);
        }
        let decided = wins + losses;
        [0, decided, 2 * decided].contains(&planes.len()).then_some(Self { entries, values, wins, decided, planes })
    }

    /// The outcome of every entry.
    pub(super) fn outcomes(&self) -> Vec<Outcome> {
        let (mut win, mut loss) = (0, self.wins);
        let byte = |place: usize| *self.planes.get(place).unwrap_or(&0);
        let outcome = |place| {
            // A draw reads a distance too, and drops it. That avoids a branch that could not be predicted.
            let value = value_in_words(|number| self.values[number], place);
            let number = select_unpredictable(value == Value::Win, win, loss);
            (win, loss) = (win + usize::from(value == Value::Win), loss + usize::from(value == Value::Loss));
            Outcome::new(value, u16::from_le_bytes([byte(number), byte(self.decided + number)]))
        };
        (0..self.entries).map(outcome).collect()
    }

    /// The compact form that [`outcome`](Self::outcome) reads, at about a byte an entry.
    ///
    /// The first word is the byte offset of the planes. The second holds the number of distances and the planes'
    /// length. Each stride of values follows, after one word with the places in the planes of its first win and its
    /// first loss. The planes come last.
    pub fn to_words(&self) -> Vec<u64> {
        let planes_start = 2 + self.values.len().div_ceil(STRIDE) + self.values.len();
        let mut words = Vec::with_capacity(planes_start + self.planes.len().div_ceil(8));
        words.extend([8 * planes_start as u64, self.decided as u64 | (self.planes.len() as u64) << 32]);
        let (mut win, mut loss) = (0, self.wins as u64);
        for stride in self.values.chunks(STRIDE) {
            words.push(win | loss << 32);
            words.extend(stride);
            for (won, lost) in stride.iter().map(|&word| count_decided(word, VALUES_PER_WORD)) {
                (win, loss) = (win + won, loss + lost);
            }
        }
        words.extend(to_words(&self.planes));
        words
    }

    /// The outcome at a place, from the block's [words](Self::to_words). It never panics on other words, which a cache
    /// may hand over while it overwrites the block.
    #[inline(always)]
    pub fn outcome(word: impl Fn(usize) -> u64, place: usize) -> Outcome {
        let halves = |word: u64| (word % (1 << 32), word >> 32);
        let (stride, within) = (place / (STRIDE * VALUES_PER_WORD), place % (STRIDE * VALUES_PER_WORD));
        let counts = 2 + stride * (1 + STRIDE);
        let value = value_in_words(|number| word(counts + 1 + number), within);
        if value == Value::Draw {
            return Outcome::Draw;
        }
        let (mut win, mut loss) = halves(word(counts));
        for number in 0..STRIDE {
            let (won, lost) = count_decided(word(counts + 1 + number), within.saturating_sub(VALUES_PER_WORD * number));
            (win, loss) = (win + won, loss + lost);
        }
        let (planes_start, (decided, length)) = (halves(word(0)).0, halves(word(1)));
        let byte = |place: u64| {
            let at = planes_start + place;
            if place < length { (word((at / 8) as usize) >> (8 * (at % 8))) as u8 } else { 0 }
        };
        let number = if value == Value::Win { win } else { loss };
        let distance = u16::from_le_bytes([byte(number), byte(decided + number)]);
        if value == Value::Win { Outcome::Win(distance) } else { Outcome::Loss(distance) }
    }
}

/// The wins and the losses among a word's first `entries` values.
#[inline(always)]
fn count_decided(word: u64, entries: usize) -> (u64, u64) {
    const LOW_BITS: u64 = u64::MAX / 3;
    let places = LOW_BITS.unbounded_shr(64 - 2 * entries.min(VALUES_PER_WORD) as u32);
    ((word >> 1 & places).count_ones().into(), (!(word | word >> 1) & places).count_ones().into())
}
