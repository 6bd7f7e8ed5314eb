//! What is known of a value.

use std::ops::Neg;

use fanorona_rules::Value;

/// The values from `low` to `high`: those that a position may have, or those that a search must tell apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bounds {
    /// The least.
    pub low: Value,
    /// The greatest.
    pub high: Value,
}

impl Bounds {
    /// Nothing is known.
    pub const ANY: Self = Self { low: Value::Loss, high: Value::Win };

    /// One value.
    pub fn exactly(value: Value) -> Self {
        Self { low: value, high: value }
    }

    /// The value, if only one is left.
    pub fn value(self) -> Option<Value> {
        (self.low == self.high).then_some(self.low)
    }

    pub(super) fn contains(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// Whether nothing is left to learn within the window.
    pub(super) fn answers(self, window: Self) -> bool {
        self.low >= window.high || self.high <= window.low || self.low == self.high
    }
}

impl Neg for Bounds {
    type Output = Self;

    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }
}
