//! What the oracle says of a position and its turns.

use std::fmt;
use std::ops::Neg;

use fanorona_rules::{Position, Turn, Value};
use fanorona_tables::{Bounds, MissingTable, RankedTurn};

/// Where a proved value comes from. The oracle asks them in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Source {
    /// The game is over.
    Rules,
    /// The installed tables, after any forced captures.
    Tables,
    /// The book inside the program.
    Book,
    /// A certificate that is built in, or that has passed the checker.
    Certificate,
    /// A proof that this process has found, and that has passed the checker.
    Search,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["rules", "tables", "book", "certificate", "search"][*self as usize])
    }
}

/// What is proved of a value. It never holds an estimate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Proved {
    /// The values that are still possible.
    pub bounds: Bounds,
    /// The last source that the bounds need; `None` if nothing is proved.
    pub source: Option<Source>,
}

impl Proved {
    /// Nothing is proved.
    pub const NOTHING: Self = Self { bounds: Bounds::ANY, source: None };

    #[doc(hidden)]
    pub fn new(bounds: Bounds, source: Source) -> Self {
        Self { bounds, source: (bounds != Bounds::ANY).then_some(source) }
    }

    /// The value, if it is exact.
    pub fn value(self) -> Option<Value> {
        self.bounds.value()
    }

    /// Adds what another proof shows of the same value.
    ///
    /// Two proofs contradict each other only if a table is wrong. Neither is believed then.
    #[doc(hidden)]
    pub fn and(self, other: Self) -> Self {
        match self.bounds.and(other.bounds) {
            bounds if bounds.low > bounds.high => Self::NOTHING,
            bounds if bounds == self.bounds => self,
            bounds if bounds == other.bounds => other,
            bounds => Self { bounds, source: self.source.max(other.source) },
        }
    }

    /// What some turns, which are all of a position's, prove of it.
    #[doc(hidden)]
    pub fn best_of(turns: impl Iterator<Item = Self> + Clone) -> Self {
        let Some(bounds) = turns.clone().map(|turn| turn.bounds).reduce(Bounds::or) else { return Self::NOTHING };
        // One turn shows the lower bound, and all of them the upper.
        let low = turns.clone().filter(|turn| turn.bounds.low == bounds.low).map(|turn| turn.source).min().flatten();
        let high = turns.map(|turn| turn.source).max().flatten();
        let source = low.filter(|_| bounds.low > Value::Loss).max(high.filter(|_| bounds.high < Value::Win));
        Self { bounds, source: source.map(|source| source.max(Source::Tables)) }
    }
}

/// The same, for the other side.
impl Neg for Proved {
    type Output = Self;

    fn neg(self) -> Self {
        Self { bounds: -self.bounds, ..self }
    }
}

/// A legal turn, and what is proved of it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProvedTurn {
    /// The turn.
    pub turn: Turn,
    /// For the player who makes it.
    pub proved: Proved,
    /// The dtc of the position that it leads to, if the tables give it.
    pub dtc: Option<u16>,
    /// The same for the dte.
    pub dte: Option<u16>,
    /// Whether the opponent can capture after it.
    pub sacrifice: bool,
}

impl From<RankedTurn> for ProvedTurn {
    fn from(RankedTurn { turn, bounds, dtc, dte, sacrifice, .. }: RankedTurn) -> Self {
        let source = if dtc == Some(0) { Source::Rules } else { Source::Tables };
        Self { turn, proved: Proved::new(bounds, source), dtc, dte, sacrifice }
    }
}

/// A position's value, and its turns' values.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// The position that was asked about.
    pub position: Position,
    /// For the side to move.
    pub proved: Proved,
    /// As in [`Probe`](fanorona_tables::Probe), if the tables settle the position.
    pub dtc: Option<u16>,
    /// The same for the dte.
    pub dte: Option<u16>,
    /// Every legal turn, best first: wins, `not-loss`, draws, unknown values, `not-win`, losses.
    pub turns: Vec<ProvedTurn>,
    /// A table for lack of which the tables do not settle the position.
    pub missing: Option<MissingTable>,
    /// If a search left the value open, its guess at the seconds that one thread would still need.
    pub seconds_left: Option<f64>,
}

impl Answer {
    /// Narrows the position's bounds by its turns', and theirs by the position's, and puts the turns in order.
    pub(crate) fn reconcile(&mut self) {
        self.proved = self.proved.and(Proved::best_of(self.turns.iter().map(|turn| turn.proved)));
        let Proved { bounds: Bounds { low, high }, source: Some(source) } = self.proved else { return };
        // If only one turn can still reach the position's value, that one does.
        let mut able = self.turns.iter().filter(|turn| turn.proved.bounds.high >= low).map(|turn| turn.turn.after());
        let only = able.next().filter(|&first| able.all(|other| other == first));
        let source = self.turns.iter().filter_map(|turn| turn.proved.source).fold(source, Source::max);
        for ProvedTurn { turn, proved, .. } in &mut self.turns {
            let low = if only == Some(turn.after()) { low } else { Value::Loss };
            *proved = proved.and(Proved::new(Bounds { low, high }, source));
        }
    }

    /// The sort is stable, so the tables' order stays among turns of one value.
    pub(crate) fn sort_turns(&mut self) {
        let rank = |Bounds { low, high }: Bounds| std::cmp::Reverse((low, high));
        self.turns.sort_by_key(|turn| rank(turn.proved.bounds));
    }
}
