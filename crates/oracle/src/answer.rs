//! What the oracle says of a position and its turns.

use std::cmp::Reverse;
use std::fmt;
use std::ops::Neg;

use rustc_hash::FxHashMap;

use crate::chances::Chances;
use fanorona_rules::{Position, Turn, Value, Variant};
use fanorona_tables::{Bounds, MissingTable, RankedTurn};

/// Where a proved value comes from. The oracle asks them in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Source {
    /// The game is over, or the turn ends it.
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
        f.pad(match self {
            Self::Rules => "rules",
            Self::Tables => "tables",
            Self::Book => "book",
            Self::Certificate => "certificate",
            Self::Search => "search",
        })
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

    /// Bounds that rest on a source. Bounds that say nothing have none.
    pub(crate) fn new(bounds: Bounds, source: Source) -> Self {
        Self { bounds, source: (bounds != Bounds::ANY).then_some(source) }
    }

    /// The value, if it is exact.
    pub fn value(self) -> Option<Value> {
        self.bounds.value()
    }

    /// Adds what another proof shows of the same value.
    ///
    /// Two proofs contradict each other only if a table is wrong. Neither is believed then.
    pub(crate) fn and(self, other: Self) -> Self {
        match self.bounds.and(other.bounds) {
            bounds if bounds.low > bounds.high => Self::NOTHING,
            bounds if bounds == self.bounds => self,
            bounds if bounds == other.bounds => other,
            bounds => Self { bounds, source: self.source.max(other.source) },
        }
    }

    /// What a position's value proves of each of its turns: none is worth more.
    pub(crate) fn ceiling(self) -> Self {
        self.source.map_or(self, |source| Self::new(Bounds { low: Value::Loss, ..self.bounds }, source))
    }

    /// What some turns, which are all of a position's, prove of it.
    pub(crate) fn best_of(turns: impl Iterator<Item = Self> + Clone) -> Self {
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
    /// What is proved for the player who makes it, with the game's repetitions and limit.
    pub proved: Proved,
    /// The same with no regard to repetitions or a limit, which can turn a win or a loss into a draw.
    pub without_terms: Bounds,
    /// The dtc of the position that it leads to, if the tables give it.
    pub dtc: Option<u16>,
    /// The dte of that position, if the tables give it and the game is sure to end that soon.
    pub dte: Option<u16>,
    /// Whether the opponent can capture after it.
    pub sacrifice: bool,
    /// Whether the proof of the position's win or draw goes on with this turn. For a win, it also makes progress.
    pub follows_proof: bool,
    /// Whether it keeps a win or a draw, and there are other turns, all proved worse. Paths with one result are one turn.
    pub is_only: bool,
    /// Its player's chances, if an estimate was asked for and the value is not exact.
    pub estimate: Option<Chances>,
    /// How the opponent can go wrong after it, if that was asked for and the turn is sound and does not win.
    pub traps: Option<Box<Traps>>,
}

/// The replies that lose after a turn. Paths with one result are one reply.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traps {
    /// The number of replies.
    pub replies: usize,
    /// How many of them are proved to lose.
    pub losing: usize,
    /// How many more may lose, for all that is proved.
    pub unknown: usize,
    /// The losing reply that looks best at a glance.
    pub likeliest: Option<Turn>,
}

impl ProvedTurn {
    /// A turn of which nothing is proved yet.
    pub(crate) fn open(variant: Variant, turn: Turn) -> Self {
        Self {
            sacrifice: !variant.is_quiet(&turn.after()),
            turn,
            proved: Proved::NOTHING,
            without_terms: Bounds::ANY,
            dtc: None,
            dte: None,
            follows_proof: false,
            is_only: false,
            estimate: None,
            traps: None,
        }
    }

    /// Whether its value is not exact.
    pub(crate) fn is_open(&self) -> bool {
        self.proved.value().is_none()
    }

    /// Whether one side has won once it is played.
    pub(crate) fn ends_game(&self) -> bool {
        self.proved.source == Some(Source::Rules) && self.proved.value() != Some(Value::Draw)
    }

    /// Records that a repetition or the limit draws the game after this turn.
    pub(crate) fn mark_drawn(&mut self, source: Source) {
        self.proved = Proved::new(Bounds::exactly(Value::Draw), source);
        (self.dtc, self.dte, self.follows_proof) = (None, None, false);
    }
}

/// A turn as the tables alone rank it.
impl From<RankedTurn> for ProvedTurn {
    fn from(RankedTurn { turn, bounds, dtc, dte, sacrifice, .. }: RankedTurn) -> Self {
        let proved = Proved::new(bounds, if dtc == Some(0) { Source::Rules } else { Source::Tables });
        let (follows_proof, is_only, estimate, traps) = (bounds.low > Value::Loss, false, None, None);
        Self { turn, proved, without_terms: bounds, dtc, dte, sacrifice, follows_proof, is_only, estimate, traps }
    }
}

/// A position's value, and its turns' values.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// The position that was asked about.
    pub position: Position,
    /// What is proved for the side to move, with the game's repetitions and limit.
    pub proved: Proved,
    /// The same with no regard to repetitions or a limit.
    pub without_terms: Bounds,
    /// As in [`Probe`](fanorona_tables::Probe), if the tables settle the position.
    pub dtc: Option<u16>,
    /// The same for the dte.
    pub dte: Option<u16>,
    /// The mover's chances, if an estimate was asked for and the value is not exact.
    pub estimate: Option<Chances>,
    /// Every legal turn, best first: wins, `not-loss`, draws, unknown values, `not-win`, losses.
    pub turns: Vec<ProvedTurn>,
    /// A table for lack of which the tables do not settle the position.
    pub missing: Option<MissingTable>,
    /// If a search left the value open, its guess at the seconds that one thread would still need.
    pub seconds_left: Option<f64>,
}

impl Answer {
    /// An answer that proves nothing yet.
    pub(crate) fn open(position: Position) -> Self {
        let (proved, without_terms, turns) = (Proved::NOTHING, Bounds::ANY, Vec::new());
        let (dtc, dte, estimate, missing, seconds_left) = Default::default();
        Self { position, proved, without_terms, dtc, dte, estimate, turns, missing, seconds_left }
    }

    /// Whether some turn is proved to be at least as good as every other.
    pub(crate) fn is_best_turn_known(&self) -> bool {
        let best = self.turns.iter().map(|turn| turn.proved.bounds).reduce(Bounds::or);
        best.is_none_or(|best| best.value().is_some())
    }

    /// What the turns prove of the position. Unless it `has_all` of them, one that is left out may be better.
    pub(crate) fn best_of_turns(&self, has_all: bool) -> Proved {
        Proved::best_of(self.turns.iter().map(|turn| turn.proved).chain((!has_all).then_some(Proved::NOTHING)))
    }

    /// Narrows the position's bounds by its turns', and theirs by the position's.
    pub(crate) fn reconcile(&mut self, has_all: bool) {
        self.proved = self.proved.and(self.best_of_turns(has_all));
        let Proved { bounds: Bounds { low, high }, source: Some(source) } = self.proved else { return };
        // If only one turn can still reach the position's lower bound, that one does.
        let able = self.turns.iter().filter(|turn| turn.proved.bounds.high >= low).count();
        let source = self.turns.iter().filter_map(|turn| turn.proved.source).fold(source, Source::max);
        for ProvedTurn { proved, .. } in &mut self.turns {
            let low = if has_all && able == 1 && proved.bounds.high >= low { low } else { Value::Loss };
            *proved = proved.and(Proved::new(Bounds { low, high }, source.max(Source::Tables)));
        }
    }

    /// Marks the turn, if there is one, that is proved better than all the others. There must be one to each successor.
    pub(crate) fn mark_only_turn(&mut self) {
        let least = self.turns.iter().map(|turn| turn.proved.bounds.low).max().filter(|_| self.turns.len() > 1);
        let mut able = self.turns.iter_mut().filter(|turn| least.is_some_and(|least| turn.proved.bounds.high >= least));
        if let (Some(only), None) = (able.next(), able.next()) {
            only.is_only = true;
        }
    }

    /// Replaces the turns, one to each successor, by all the `paths` to those successors. With no paths, does nothing.
    pub(crate) fn add_paths(&mut self, paths: Vec<Turn>) {
        if !paths.is_empty() {
            let by_result: FxHashMap<Position, &ProvedTurn> =
                self.turns.iter().map(|it| (it.turn.after(), it)).collect();
            let alike = |turn: Turn| {
                let first = by_result[&turn.after()];
                ProvedTurn { turn, traps: first.traps.clone(), ..*first }
            };
            self.turns = paths.into_iter().map(alike).collect();
        }
    }

    /// Puts the turns in the one order that every user sees. Wins hurry and losses delay: by dte if every turn of that
    /// value has one, and otherwise by dtc. The sort is stable, so equals keep the order of the rules.
    pub(crate) fn sort_turns(&mut self) {
        let by_dte = [Value::Loss, Value::Win].map(|value| {
            self.turns.iter().all(|turn| turn.without_terms != Bounds::exactly(value) || turn.dte.is_some())
        });
        self.turns.sort_by_key(|turn| {
            let (Bounds { low, high }, alone) = (turn.proved.bounds, turn.without_terms);
            let is_won = alone.low == Value::Win;
            // A distance that is not known counts as longer than any that is.
            let distance = if by_dte[usize::from(is_won)] { turn.dte } else { turn.dtc }.map_or(i32::MAX, i32::from);
            let haste = if alone.high == Value::Loss { -distance } else { distance };
            (
                Reverse((low, high, alone.low, alone.high)),
                haste,
                !turn.follows_proof,
                Reverse(turn.estimate.map(|it| (it.win, Reverse(it.loss), it.score))),
                turn.sacrifice,
            )
        });
    }
}

/// What bounds still prove if a repetition or the limit may turn a win or a loss into a draw.
pub(crate) fn or_drawn(bounds: Bounds) -> Bounds {
    Bounds { low: bounds.low.min(Value::Draw), high: bounds.high.max(Value::Draw) }
}
