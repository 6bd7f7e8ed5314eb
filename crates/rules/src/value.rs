//! What a position is worth.

use std::ops::Neg;

/// The result of perfect play, for the side to move. Better values are greater.
///
/// ```
/// # use fanorona_rules as fanorona;
/// use fanorona::Value;
///
/// assert_eq!(-Value::Win, Value::Loss);
/// assert!(Value::Draw > Value::Loss);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display("{}", self.name())]
pub enum Value {
    /// The opponent can force a win.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// The mover can force a win.
    Win,
}

impl Neg for Value {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

/// 1 for a win, 0 for a draw and -1 for a loss.
impl From<Value> for i8 {
    #[inline(always)]
    fn from(value: Value) -> Self {
        value as Self - 1
    }
}

impl Value {
    /// The value with this [`name`](Self::name), in either case.
    pub fn named(name: &str) -> Option<Self> {
        [Self::Win, Self::Draw, Self::Loss].into_iter().find(|value| value.name().eq_ignore_ascii_case(name.trim()))
    }

    /// `win`, `draw` or `loss`, which is also how the value prints.
    pub fn name(self) -> &'static str {
        ["loss", "draw", "win"][self as usize]
    }
}

/// A value together with its distance. That is the dtc, except in the tables of distances to the end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// Lost, with this dtc.
    Loss(u16),
    /// Drawn.
    Draw,
    /// Won, with this dtc.
    Win(u16),
}

impl Outcome {
    /// A value with its distance, which a draw drops.
    #[inline(always)]
    pub fn new(value: Value, distance: u16) -> Self {
        [Self::Loss(distance), Self::Draw, Self::Win(distance)][value as usize]
    }

    /// The value alone.
    #[inline(always)]
    pub fn value(self) -> Value {
        match self {
            Self::Loss(_) => Value::Loss,
            Self::Draw => Value::Draw,
            Self::Win(_) => Value::Win,
        }
    }

    /// The distance alone; a draw has none.
    #[inline(always)]
    pub fn dtc(self) -> Option<u16> {
        match self {
            Self::Loss(dtc) | Self::Win(dtc) => Some(dtc),
            Self::Draw => None,
        }
    }
}
