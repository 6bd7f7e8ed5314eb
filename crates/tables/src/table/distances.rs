//! One block of distances, read an entry at a time without being spread out.

use super::packed_value;
use fanorona_rules::{Outcome, Value};

/// The bytes of packed values between two stored counts.
const STRIDE: usize = 64;

/// A block's values and distances, nearly as they are stored: about a byte an entry.
pub struct DistanceBlock {
    /// The values, filled up with draws to whole strides.
    values: Box<[u8]>,
    /// The wins and the losses before each stride, and last those of the whole block.
    before: Box<[(u32, u32)]>,
    /// The lowest byte of each distance, the wins' first, and then the high bytes if any is not zero.
    planes: Box<[u8]>,
}

impl DistanceBlock {
    /// `None` unless there is a distance for each decided one of the `entries` values.
    pub(super) fn new(mut values: Vec<u8>, entries: usize, planes: &[u8]) -> Option<Self> {
        const DRAWS: u8 = 0x55;
        if !entries.is_multiple_of(4) {
            let used = (1 << (2 * (entries % 4))) - 1;
            values[entries / 4] = values[entries / 4] & used | DRAWS & !used;
        }
        values.resize(values.len().next_multiple_of(STRIDE), DRAWS);
        let mut before = vec![(0, 0)];
        for (number, stride) in values.chunks(STRIDE).enumerate() {
            let ((wins, losses), (won, lost)) = (before[number], count_decided(stride, 4 * STRIDE));
            before.push((wins + won, losses + lost));
        }
        let block = Self { values: values.into(), before: before.into(), planes: planes.into() };
        [0, block.decided(), 2 * block.decided()].contains(&planes.len()).then_some(block)
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.values.len() + size_of_val(&*self.before) + self.planes.len()
    }

    /// The outcome at a place in the block.
    #[inline(always)]
    pub fn outcome(&self, place: usize) -> Outcome {
        let (stride, within) = (place / (4 * STRIDE), place % (4 * STRIDE));
        let (wins, losses) = self.before[stride];
        let (won, lost) = count_decided(&self.values[stride * STRIDE..][..STRIDE], within);
        match packed_value(&self.values, place) {
            Value::Win => Outcome::Win(self.distance(wins + won)),
            Value::Draw => Outcome::Draw,
            Value::Loss => Outcome::Loss(self.distance(self.totals().0 + losses + lost)),
        }
    }

    /// The outcomes of the first `entries` places.
    pub(super) fn outcomes(&self, entries: usize) -> Vec<Outcome> {
        let (mut win, mut loss) = (0.., self.totals().0..);
        let outcome = |place| match packed_value(&self.values, place) {
            Value::Win => Outcome::Win(win.next().map_or(0, |number| self.distance(number))),
            Value::Draw => Outcome::Draw,
            Value::Loss => Outcome::Loss(loss.next().map_or(0, |number| self.distance(number))),
        };
        (0..entries).map(outcome).collect()
    }

    #[inline(always)]
    fn totals(&self) -> (u32, u32) {
        self.before[self.before.len() - 1]
    }

    #[inline(always)]
    fn decided(&self) -> usize {
        (self.totals().0 + self.totals().1) as usize
    }

    #[inline(always)]
    fn distance(&self, number: u32) -> u16 {
        let (low, high) = (self.planes.get(number as usize), self.planes.get(self.decided() + number as usize));
        u16::from_le_bytes([*low.unwrap_or(&0), *high.unwrap_or(&0)])
    }
}

/// The wins and the losses among the first `entries` values of a stride.
#[inline(always)]
fn count_decided(stride: &[u8], entries: usize) -> (u32, u32) {
    const LOW_BITS: u64 = u64::MAX / 3;
    let (mut wins, mut losses) = (0, 0);
    for (number, &word) in stride.as_chunks::<8>().0.iter().enumerate() {
        let counted = entries.saturating_sub(32 * number).min(32) as u32;
        let (word, places) = (u64::from_le_bytes(word), LOW_BITS.unbounded_shr(64 - 2 * counted));
        wins += (word >> 1 & places).count_ones();
        losses += (!(word | word >> 1) & places).count_ones();
    }
    (wins, losses)
}
