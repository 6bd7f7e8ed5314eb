//! A slice's statistics and digests, which depend on neither the index nor the compression.

use fanorona_rules::{Bits, Board, Color, Outcome, Position, Stones, Value};

/// The statistics and digests of a slice's quiet positions. In a `.dte` file and its manifest, the distances are those
/// to the end.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Summary {
    /// Won positions, symmetric images counted each.
    pub wins: u64,
    /// Drawn positions, likewise.
    pub draws: u64,
    /// Lost positions, likewise.
    pub losses: u64,
    /// `None` if no position is decided.
    pub longest: Option<Longest>,
    /// The digest of the values.
    pub values_digest: u64,
    /// The digest of the distances.
    pub distances_digest: u64,
}

impl Summary {
    /// The number of quiet positions.
    pub fn positions(&self) -> u64 {
        self.wins.saturating_add(self.draws).saturating_add(self.losses)
    }

    /// The value of every quiet position, if the counts say that they all have the same.
    pub fn only_value(&self) -> Option<Value> {
        match (self.wins, self.draws, self.losses) {
            (1.., 0, 0) => Some(Value::Win),
            (0, 1.., 0) => Some(Value::Draw),
            (0, 0, 1..) => Some(Value::Loss),
            _ => None,
        }
    }

    /// Whether two summaries describe the same values, whatever their distances.
    pub fn has_values_of(&self, other: &Self) -> bool {
        let values = |summary: &Self| (summary.wins, summary.draws, summary.losses, summary.values_digest);
        values(self) == values(other)
    }
}

/// The longest distance in a slice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Longest {
    /// The distance.
    pub dtc: u16,
    /// A position with that distance. Among the canonical ones it has the least opponent's set, and then the least
    /// mover's.
    pub stones: Stones<u128>,
}

impl Longest {
    /// The position, with White to move.
    pub fn position(&self, board: Board) -> Position {
        Position::from_stones(board, self.stones, Color::White)
    }

    #[inline(always)]
    fn beats(&self, other: &Self) -> bool {
        (other.dtc, self.stones.opponent, self.stones.mover) < (self.dtc, other.stones.opponent, other.stones.mover)
    }
}

/// Gathers a [`Summary`] from the positions in any order, on any number of threads.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    /// By `Value as usize`.
    counts: [u64; 3],
    longest: Option<Longest>,
    /// One more than the longest distance so far, so that most positions are ruled out with one comparison.
    threshold: u64,
    values_digest: u64,
    distances_digest: u64,
}

impl Tally {
    /// Counts one quiet symmetry class, given by its canonical form and its number of positions.
    #[inline(always)]
    pub fn add<S: Bits>(&mut self, canonical: Stones<S>, images: u32, outcome: Outcome) {
        let stones = canonical.cast();
        let (key, value) = (key(stones), outcome.value());
        let weight = outcome.dtc().map_or(0, |dtc| u64::from(dtc) + 1);
        self.counts[value as usize] += u64::from(images);
        self.values_digest = self.values_digest.wrapping_add(key.wrapping_mul(value as u64 + 1));
        self.distances_digest = self.distances_digest.wrapping_add(key.wrapping_mul(weight));
        if weight >= self.threshold
            && let Some(dtc) = outcome.dtc()
        {
            self.consider(Longest { dtc, stones });
        }
    }

    /// The tally of the positions in both tallies.
    #[must_use]
    pub fn merge(mut self, other: Self) -> Self {
        self.counts = std::array::from_fn(|value| self.counts[value] + other.counts[value]);
        self.values_digest = self.values_digest.wrapping_add(other.values_digest);
        self.distances_digest = self.distances_digest.wrapping_add(other.distances_digest);
        if let Some(longest) = other.longest {
            self.consider(longest);
        }
        self
    }

    /// The summary of the positions added so far.
    pub fn summary(&self) -> Summary {
        let Self { counts: [losses, draws, wins], longest, values_digest, distances_digest, .. } = *self;
        Summary { wins, draws, losses, longest, values_digest, distances_digest }
    }

    #[inline(always)]
    fn consider(&mut self, candidate: Longest) {
        if self.longest.is_none_or(|longest| candidate.beats(&longest)) {
            self.longest = Some(candidate);
            self.threshold = u64::from(candidate.dtc) + 1;
        }
    }
}

/// A position's hash. It is part of the format: every digest ever recorded rests on it.
#[inline(always)]
fn key(Stones { mover, opponent }: Stones<u128>) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let last_point = 1 + (mover >> 64) as u64 + 2 * (opponent >> 64) as u64;
    let of_opponent = mix((opponent as u64).wrapping_add(GOLDEN_RATIO.wrapping_mul(last_point)));
    mix(of_opponent.wrapping_add(mover as u64))
}

/// The finaliser of SplitMix64 (Steele, Lea and Flood, with Stafford's constants).
#[inline(always)]
fn mix(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}
