//! Making a book from checked proofs, and proving its entries again.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{BookEntry, Entries, NO_TURN};
use super::findings::ProofFindings;
use crate::Oracle;
use crate::knowledge::Knowledge;
use crate::proof::{Claim, Given, Part, ProofError, bounds_of};
use crate::search::{Budget, ProofSearch};
use fanorona_platform::Limits;
use fanorona_rules::{Bits, Board, Color, Grid, Portable, Position, Rules, Stones, Value};
use fanorona_tables::{Bounds, TableError};

/// The certificates' strategies are entered to this many turns from the start, so that a game can begin on them at once.
const OPENING_TURNS: u32 = 7;

/// A run remembers so many positions of its proofs, for later searches to cite.
const MAX_REMEMBERED: usize = 7_000_000;
/// A position is entered if its proof has so many of the prover's turns, so that no later search need find it again.
const MIN_ENTERED_SIZE: u32 = 10_000;
/// No position is entered for its size once a game has this many entries, which take 7.5 MB for sivy.
const MAX_ENTRIES: usize = 540_000;

/// The entries of one board and rule set, which many threads may add to.
pub struct BookMaker<'a> {
    oracle: &'a Oracle,
    knowledge: Arc<Knowledge>,
    grid: Grid<Portable<u128>>,
    certified: ProofFindings,
    /// What a search may cite: the entries, and the larger findings of the certificates and of this run.
    known: RwLock<ProofFindings>,
    entries: RwLock<Entries>,
    /// The positions to enter whenever a proof passes through them.
    wanted: FxHashSet<Stones<u128>>,
}

/// What came of proving an entry again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recheck {
    /// Its bounds and its turn are proved.
    Confirmed,
    /// The budget ran out.
    Open,
    /// The contrary of one of its claims is proved.
    Refuted,
}

impl<'a> BookMaker<'a> {
    /// Goes on from some entries. It unpacks the oracle's certificates, which takes seconds for sivy.
    pub fn new(oracle: &'a Oracle, (board, rules): (Board, Rules), entries: Entries) -> Self {
        let (knowledge, grid) = (oracle.knowledge(board, rules), Grid::new(Portable::default(), board, rules));
        let parts = knowledge.wait_for_certificates().map(|it| it.strategies.parts());
        let certified = ProofFindings::of(&grid, &parts.unwrap_or_default());
        let mut known = ProofFindings::default();
        entries.iter().for_each(|(&stones, &entry)| known.keep(stones, entry));
        known.absorb(&certified, MAX_REMEMBERED);
        let (known, entries) = (known.into(), entries.into());
        Self { oracle, knowledge, grid, certified, known, entries, wanted: FxHashSet::default() }
    }

    /// Names the positions that games reach, and enters what the certificates show of them.
    pub fn want(&mut self, positions: impl Iterator<Item = Position>) {
        self.wanted = positions.map(|position| self.knowledge.canonical(&position)).collect();
        let certified = self.wanted.iter().filter_map(|&stones| Some((stones, self.certified.get(stones)?)));
        certified.for_each(|(stones, entry)| self.enter(stones, entry));
    }

    /// The entries so far.
    pub fn entries(&self) -> RwLockReadGuard<'_, Entries> {
        self.entries.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// The entry of a position, in any orientation.
    pub fn entry(&self, position: &Position) -> Option<BookEntry> {
        self.entries().get(&self.knowledge.canonical(position)).copied()
    }

    /// Enters the start, and the first turns of the certificates' strategies from it.
    pub fn add_openings(&self) {
        let start = self.knowledge.canonical(&Position::start(self.grid.board()));
        for mut prover_moves in [true, false] {
            let mut layer = vec![start];
            for _ in 0..=OPENING_TURNS {
                let mut next = Vec::new();
                for stones in layer {
                    let Some(entry) = self.certified.get(stones) else { continue };
                    self.enter(stones, entry);
                    let successors = self.knowledge.successors(stones);
                    match prover_moves {
                        true => next.extend(entry.turn.map(|turn| successors[usize::from(turn)])),
                        false if entry.bounds.high < Value::Win => next.extend(successors),
                        false => {}
                    }
                }
                layer = next.into_iter().map(|stones| self.grid.symmetries().canonical(stones)).collect();
                prover_moves = !prover_moves;
            }
        }
    }

    /// Gives a turn to each win or draw that has none, if the installed tables show one. A proof that ends at once in the
    /// tables names no turn, and a player with fewer tables could not keep its value.
    pub fn add_missing_turns(&self) -> Result<(), TableError> {
        let lacks_turn = |entry: &BookEntry| entry.bounds.low > Value::Loss && entry.turn.is_none();
        let lacking: Vec<_> =
            self.entries().iter().filter(|it| lacks_turn(it.1)).map(|(&it, &entry)| (it, entry)).collect();
        lacking.into_par_iter().try_for_each(|(stones, entry)| {
            let ranked = self.oracle.tables().rank_turns(&self.position(stones), self.grid.rules)?;
            let keeping =
                ranked.iter().filter(|turn| turn.bounds.low >= entry.bounds.low).map(|turn| turn.turn.after());
            // The fewer stones are left, the likelier a player has their tables. A draw is easiest to hold in a set or
            // in the book. Among equals the tables' first turn is taken, which for a win is the quickest.
            let is_uncharted = |after: &Position| self.knowledge.recall(after).bounds.high == Value::Win;
            let best = keeping
                .min_by_key(|after| (after.stone_count(), entry.bounds.low == Value::Draw && is_uncharted(after)));
            let place = best.and_then(|after| self.knowledge.successors(stones).binary_search(&after.stones()).ok());
            let turn = place.and_then(|place| u8::try_from(place).ok()).filter(|&turn| turn != NO_TURN);
            self.enter(stones, BookEntry { turn, ..entry });
            Ok(())
        })
    }

    /// Searches for a position's value, and then for either half of it, and enters what passes the checker.
    pub fn prove(&self, position: &Position, round: u8, limits: Limits, stop: &AtomicBool) -> Result<(), ProofError> {
        let budget = Budget::new(limits, stop);
        let stones = self.knowledge.canonical(position);
        let given = lasting(|stones| self.known(stones).bounds);
        let parts = self.search(&given, budget, |search| search.settle(&self.position(stones)).map(drop))?;
        let found = ProofFindings::of(&self.grid, &parts);
        for (other, finding) in found.iter() {
            if self.wanted.contains(&other) || (finding.size >= MIN_ENTERED_SIZE && self.entries().len() < MAX_ENTRIES)
            {
                self.enter(other, finding.entry);
            }
        }
        // A search that was cut short is made again when the work goes on.
        self.enter(stones, BookEntry { round: if budget.is_spent() { 0 } else { round }, ..found.entry(stones) });
        self.known.write().unwrap_or_else(PoisonError::into_inner).absorb(&found, MAX_REMEMBERED);
        Ok(())
    }

    /// Proves an entry afresh, and its turn too. Once every entry has been confirmed, all are right.
    ///
    /// The proof may rest on the certificates and on entries with fewer stones. From another entry with as many stones
    /// it may take only that a side does not lose. Claims of not losing may depend on one another in a cycle. That is
    /// sound, since endless play is a draw.
    pub fn recheck(&self, stones: Stones<u128>, entry: BookEntry, limits: Limits) -> Result<Recheck, ProofError> {
        let given = |other: Stones<u128>| {
            let Bounds { low, high } = self.entries().get(&other).unwrap_or(&BookEntry::OPEN).bounds;
            self.certified.entry(other).bounds.and(match other.both().count() < stones.both().count() {
                true => Bounds { low, high },
                false if other == stones => self.in_sets(other),
                false => Bounds { low: low.min(Value::Draw), high: high.max(Value::Draw) },
            })
        };
        let lower = [None, Some(Claim::NotLoss), Some(Claim::Win)][entry.bounds.low as usize];
        let upper = [Some(Claim::Loss), Some(Claim::NotWin), None][entry.bounds.high as usize];
        let mut claims: Vec<_> = upper.map(|claim| (self.position(stones), claim)).into_iter().collect();
        claims.extend(lower.map(|claim| (self.position(stones), claim)));
        if let Some((turn, claim)) = entry.turn.zip(lower) {
            let Some(&after) = self.knowledge.successors(stones).get(usize::from(turn)) else {
                return Ok(Recheck::Refuted);
            };
            // The turn is proved first, since the lower bound then follows at once.
            claims.insert(0, (self.position(after), claim.reversed()));
        }
        let mut result = Recheck::Confirmed;
        self.search(&given, Budget::new(limits, &AtomicBool::new(false)), |search| {
            for (position, claim) in claims {
                match search.insist(&position, claim)? {
                    Some(true) => {}
                    Some(false) => result = Recheck::Refuted,
                    None if result == Recheck::Confirmed => result = Recheck::Open,
                    None => {}
                }
            }
            Ok(())
        })?;
        Ok(result)
    }

    /// The position with White as its mover.
    pub fn position(&self, stones: Stones<u128>) -> Position {
        Position::from_stones(self.grid.board(), stones, Color::White)
    }

    fn search(
        &self,
        given: Given<'_>,
        mut budget: Budget<'_>,
        searches: impl FnOnce(&mut ProofSearch<'_>) -> Result<(), ProofError>,
    ) -> Result<Vec<Arc<Part>>, ProofError> {
        ProofSearch::checked(self.knowledge.prover(given, 1, self.oracle.memory), &mut budget, searches)
    }

    /// What the certificates' sets show of a position. The look-up is too slow to make at every node of a search.
    fn in_sets(&self, stones: Stones<u128>) -> Bounds {
        let is_listed =
            self.knowledge.wait_for_certificates().is_some_and(|it| it.sets.contains(&self.position(stones)));
        if is_listed { bounds_of(Claim::NotWin) } else { Bounds::ANY }
    }

    fn known(&self, stones: Stones<u128>) -> BookEntry {
        self.known.read().unwrap_or_else(PoisonError::into_inner).entry(stones)
    }

    fn enter(&self, stones: Stones<u128>, entry: BookEntry) {
        let mut entry = entry.and(self.known(stones)).and(self.certified.entry(stones));
        if entry.bounds.high == Value::Win {
            entry.bounds = entry.bounds.and(self.in_sets(stones));
        }
        self.known.write().unwrap_or_else(PoisonError::into_inner).keep(stones, entry);
        let mut entries = self.entries.write().unwrap_or_else(PoisonError::into_inner);
        entries.entry(stones).and_modify(|old| *old = old.and(entry)).or_insert(entry);
    }
}

/// Wraps a source of bounds so that it never takes back what it has given. A search may have cited a finding that
/// another thread then makes the run forget.
fn lasting(given: impl Fn(Stones<u128>) -> Bounds + Sync) -> impl Fn(Stones<u128>) -> Bounds + Sync {
    let told = Mutex::new(FxHashMap::<Stones<u128>, Bounds>::default());
    move |stones| {
        let mut told = told.lock().unwrap_or_else(PoisonError::into_inner);
        let bounds = given(stones).and(*told.get(&stones).unwrap_or(&Bounds::ANY));
        told.extend((bounds != Bounds::ANY).then_some((stones, bounds)));
        bounds
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_keeps_what_it_was_given_and_the_run_has_forgotten() {
        let answers = Mutex::new(vec![bounds_of(Claim::NotWin), Bounds::ANY, Bounds::ANY, bounds_of(Claim::NotLoss)]);
        let given = lasting(|_| answers.lock().unwrap().pop().unwrap());
        let (one, other) = (Stones { mover: 1, opponent: 2 }, Stones { mover: 1, opponent: 4 });
        let half = bounds_of(Claim::NotLoss);
        assert_eq!([one, one, other, one].map(given), [half, half, Bounds::ANY, Bounds::exactly(Value::Draw)]);
    }
}
