//! The byte that the solver keeps for each entry.

use std::hint::select_unpredictable;

use fanorona_rules::Value;

/// An entry's state: open, with a count of its turns that are not yet known to lose, or decided.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cell(pub u8);

impl Cell {
    /// The most lines that a board has (13x5), and so the most steps.
    const MAX_STEPS: u8 = 160;
    /// Open, but an exit draws, so it cannot be lost.
    pub const SAFE: Self = Self(Self::MAX_STEPS + 1);
    /// Not a quiet position. Only the plain index has such entries.
    pub const VOID: Self = Self(Self::MAX_STEPS + 2);
    const DECIDED: u8 = Self::MAX_STEPS + 4;
    /// A cell holds distances below this exactly. From here on it holds only whether the distance is odd,
    /// and once the entry has been spread from, only that it is [`ARCHIVED`](Self::ARCHIVED).
    pub const DEEP: u16 = 42;
    /// In place of a distance: the real one is kept in a list.
    pub const ARCHIVED: u16 = Self::DEEP + 2;

    /// Open, with this many quiet turns, and no exit better than a loss.
    #[inline(always)]
    pub fn open(turns: u32) -> Self {
        debug_assert!(turns <= Self::MAX_STEPS.into());
        Self(turns as u8)
    }

    #[inline(always)]
    pub fn win(distance: u16) -> Self {
        let kept = if distance < Self::DEEP { distance } else { Self::DEEP + distance % 2 };
        Self(Self::DECIDED + 2 * kept as u8)
    }

    #[inline(always)]
    pub fn loss(distance: u16) -> Self {
        Self(Self::win(distance).0 + 1)
    }

    /// The same value, with its distance moved to the archive.
    pub fn archived(self) -> Self {
        Self(Self::DECIDED + 2 * Self::ARCHIVED as u8 + self.0 % 2)
    }

    /// Whether it may yet be won.
    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.0 <= Self::SAFE.0
    }

    /// Whether it may yet be lost, and so counts its turns.
    #[inline(always)]
    pub fn is_counting(self) -> bool {
        self.0 <= Self::MAX_STEPS
    }

    /// The cell after news of one turn: `won` if that turn `wins` and it is open, and otherwise `counted` if it counts.
    #[inline(always)]
    pub fn after(self, wins: bool, won: Self, counted: Self) -> Self {
        let if_won = select_unpredictable(self.is_open(), won, self);
        select_unpredictable(wins, if_won, select_unpredictable(self.is_counting(), counted, self))
    }

    /// The value, if what is open stays drawn.
    #[inline(always)]
    pub fn value(self) -> Value {
        match self.0.checked_sub(Self::DECIDED) {
            None => Value::Draw,
            Some(code) if code % 2 == 0 => Value::Win,
            Some(_) => Value::Loss,
        }
    }

    /// The distance that a decided cell holds; for any other, more than `ARCHIVED`.
    #[inline(always)]
    pub fn distance(self) -> u16 {
        (self.0.wrapping_sub(Self::DECIDED) / 2).into()
    }

    /// Whether it is won within a distance below [`DEEP`](Self::DEEP).
    #[inline(always)]
    pub fn wins_within(self, distance: u16) -> bool {
        self.0.is_multiple_of(2) & (self.distance() <= distance)
    }
}
