//! The tables, as the audit sees them: a function from a quiet position to its entry, which nothing vouches for.

use crate::{Slice, Stones, Value};

/// Why tables could not be read. It only ever stops the work.
pub type ReadError = Box<dyn std::error::Error + Send + Sync>;

/// The verifier and the checker both read every value through [`look_up`](Self::look_up).
///
/// All that is assumed is that it is a function: it always gives a position the same value, and the same distance
/// in the verification of both slices of its pair, although each is [loaded](Self::load) separately.
pub trait Tables<S>: Sync {
    /// Gets ready for the values of all that a slice reaches and, under `Depth::Distances`, its pair's distances.
    fn load(&mut self, slice: Slice, depth: Depth) -> Result<(), ReadError>;

    /// Fills in the entries of quiet positions in which both sides have stones: every one, since the buffers are
    /// reused. They come many at a time so that their waits for memory overlap.
    fn look_up(&self, positions: &[Stones<S>], entries: &mut [Entry]) -> Result<(), ReadError>;
}

/// How much of a slice is verified.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Each value follows from its successors'. That is enough for a claim of not losing.
    Values,
    /// Each distance to capture does too. A claim of a win needs that, since a cycle of false wins agrees with itself.
    Distances,
}

/// A value and its distance, held as one score that is greater for the better: quick wins first, and slow losses.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry(pub(crate) i32);

impl Entry {
    /// A win in `n` turns scores this less `n`, a loss the negative of that, and a draw 0.
    pub const DECIDED: i32 = 1 << 20;

    /// The distance of a draw is ignored.
    #[inline(always)]
    pub const fn new(value: Value, distance: u16) -> Self {
        Self(value as i32 * (Self::DECIDED - distance as i32))
    }

    #[inline(always)]
    pub fn value(self) -> Value {
        [Value::Loss, Value::Draw, Value::Win][(self.0.signum() + 1) as usize]
    }

    #[inline(always)]
    pub fn score(self) -> i32 {
        self.0
    }

    /// The score of a turn that leads here, for the player who makes it: the other value, one turn further away.
    #[inline(always)]
    pub fn score_before(self) -> i32 {
        self.0.signum() - self.0
    }
}
