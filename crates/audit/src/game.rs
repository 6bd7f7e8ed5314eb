//! The names of things: a board with its rule set, a position, a slice and a value.

use crate::Bits;

/// The rule sets of docs/rules.md.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    Standard,
    ForcedChain,
    SingleCapture,
    ApproachOnly,
}

/// A board and a rule set.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Game {
    pub(crate) columns: i32,
    pub(crate) rows: i32,
    pub(crate) rules: Rules,
}

impl Game {
    /// `None` unless the board has odd sides of at most 13, and 3 to 65 points.
    pub fn new(columns: u8, rows: u8, rules: Rules) -> Option<Self> {
        let (columns, rows) = (i32::from(columns), i32::from(rows));
        let is_board = columns * rows % 2 == 1 && columns.max(rows) <= 13 && (3..=65).contains(&(columns * rows));
        is_board.then_some(Self { columns, rows, rules })
    }

    /// What [`new`](Self::new) was given.
    pub fn parameters(self) -> (u8, u8, Rules) {
        (self.columns as u8, self.rows as u8, self.rules)
    }

    /// The number of points.
    pub fn size(self) -> u32 {
        (self.columns * self.rows) as u32
    }

    /// Whether there are stones, all on points of their own, and no more than a side starts with.
    /// One side may have none.
    pub fn is_position(self, Stones { mover, opponent }: Stones<u128>) -> bool {
        let fits = |set: u128| set >> self.size() == 0 && set.count() <= self.size() / 2;
        fits(mover) && fits(opponent) && mover & opponent == 0 && mover | opponent != 0
    }

    /// Every slice in which both sides have stones.
    pub fn slices(self) -> impl Iterator<Item = Slice> {
        let counts = move || 1..=self.size() / 2;
        counts().flat_map(move |mover| counts().map(move |opponent| Slice { mover, opponent }))
    }

    /// A position as the program writes it, with White as its mover.
    pub fn text(self, stones: Stones<impl Bits>) -> String {
        let Stones { mover, opponent } = stones.cast::<u128>();
        let letter = |bit: u128| ['.', 'W', 'B'][usize::from(mover & bit != 0) + 2 * usize::from(opponent & bit != 0)];
        let row = |row: i32| (0..self.columns).map(|column| letter(self.bit((column, row)))).collect::<String>();
        let dotted = (0..self.rows).rev().map(row).collect::<Vec<String>>().join("/");
        (1..=13).rev().fold(dotted, |text, gap| text.replace(&".".repeat(gap), &gap.to_string())) + " w"
    }
}

/// A position: the stones of the side to move, and of the other. It has no colours: a turn swaps the two.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stones<S> {
    pub mover: S,
    pub opponent: S,
}

impl<S: Bits> Stones<S> {
    /// The same in another word, which must be wide enough for the board.
    #[inline(always)]
    pub fn cast<T: Bits>(self) -> Stones<T> {
        Stones { mover: T::narrow(self.mover.wide()), opponent: T::narrow(self.opponent.wide()) }
    }

    /// `None` once a side has no stone.
    #[inline(always)]
    pub fn slice(self) -> Option<Slice> {
        (self.mover.any() && self.opponent.any())
            .then(|| Slice { mover: self.mover.count(), opponent: self.opponent.count() })
    }
}

/// The positions with given stone counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slice {
    pub mover: u32,
    pub opponent: u32,
}

impl Slice {
    /// Whether neither side has more stones in `other`, whoever is to move there. Play from here stays in such slices.
    #[inline(always)]
    pub fn reaches(self, other: Self) -> bool {
        let fits = |mover, opponent| mover <= self.mover && opponent <= self.opponent;
        fits(other.mover, other.opponent) || fits(other.opponent, other.mover)
    }
}

/// The result of perfect play, for the mover.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Value {
    Loss = -1,
    Draw = 0,
    Win = 1,
}

impl From<Value> for i8 {
    #[inline(always)]
    fn from(value: Value) -> Self {
        value as Self
    }
}
