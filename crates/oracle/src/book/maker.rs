//! Making a book from checked proofs, and proving its entries again.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entries, Entry, NO_TURN};
use crate::Oracle;
use crate::knowledge::Knowledge;
use crate::proof::{Given, ProofError, bounds_of, successors};
use crate::search::{Budget, ProofSearch};
use fanorona_rules::{Bits, Board, Color, Grid, Portable, Position, Rules, Stones, Value};
use fanorona_tables::Bounds;
use fanorona_verify::certificate::{Claim, Part, Walk};

/// The certificates' strategies are entered to this many turns from the start, so that a game can begin on them at once.
const OPENING_TURNS: u32 = 7;

/// The proofs of a run are remembered, for later searches to cite, until they have passed through so many positions.
const MAX_REMEMBERED: usize = 7_000_000;
/// The root of a part with this many positions is entered, so that a later run need not prove it again.
const MIN_ENTERED_PART: u64 = 1000;

/// What some strategies show of each canonical position that they pass through.
type Shown = FxHashMap<Stones<u128>, Entry>;

/// The entries of one board and rule set, which many threads may add to.
pub struct BookMaker<'a> {
    oracle: &'a Oracle,
    knowledge: Arc<Knowledge>,
    grid: Grid<Portable<u128>>,
    certified: Shown,
    /// The entries, and what this run's proofs have shown on their way.
    known: RwLock<Shown>,
    entries: RwLock<Entries>,
    /// The positions to enter whenever a proof passes through them.
    wanted: FxHashSet<Stones<u128>>,
}

/// What came of proving an entry again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recheck {
    Confirmed,
    /// The budget ran out.
    Open,
    Refuted,
}

impl<'a> BookMaker<'a> {
    /// Goes on from some entries. It unpacks the oracle's certificates, which takes seconds for sivy.
    pub fn new(oracle: &'a Oracle, (board, rules): (Board, Rules), entries: Entries) -> Self {
        let (knowledge, grid) = (oracle.knowledge(board, rules), Grid::new(Portable::default(), board, rules));
        let certified = unpack(&grid, &knowledge.wait_for_certificates().strategies.library.since(0));
        let known = RwLock::new(entries.iter().map(|(&stones, &entry)| (stones, entry)).collect());
        Self { oracle, knowledge, grid, certified, known, entries: entries.into(), wanted: FxHashSet::default() }
    }

    /// Names the positions that games reach, and enters what the certificates show of them.
    pub fn want(&mut self, positions: impl Iterator<Item = Position>) {
        self.wanted = positions.map(|position| self.knowledge.canonical(&position)).collect();
        let certified = self.wanted.iter().filter_map(|stones| self.certified.get_key_value(stones));
        certified.for_each(|(&stones, &entry)| self.enter(stones, entry));
    }

    pub fn entries(&self) -> RwLockReadGuard<'_, Entries> {
        self.entries.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn entry(&self, position: &Position) -> Option<Entry> {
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
                    let Some(&entry) = self.certified.get(&stones) else { continue };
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

    /// Searches for a position's value, and then for either half of it, and enters what passes the checker.
    pub fn prove(&self, position: &Position, round: u8, budget: Budget<'_>) -> Result<(), ProofError> {
        let stones = self.knowledge.canonical(position);
        let given = |stones: Stones<u128>| self.certified(stones).and(self.known(stones).bounds);
        let parts = self.search(&given, budget, |search| search.settle(&self.position(stones), 0.9).map(drop))?;
        let shown = unpack(&self.grid, &parts);
        let roots = parts.iter().filter(|part| part.positions >= MIN_ENTERED_PART).map(|part| part.root.stones());
        for stones in shown.keys().copied().filter(|stones| self.wanted.contains(stones)).chain(roots) {
            self.enter(stones, shown[&stones]);
        }
        let entry = self.known(stones).and(*shown.get(&stones).unwrap_or(&Entry::OPEN));
        // A search that was cut short is made again when the work goes on.
        self.enter(stones, Entry { round: if budget.is_spent() { 0 } else { round }, ..entry });
        let mut known = self.known.write().unwrap_or_else(PoisonError::into_inner);
        if known.len() + shown.len() <= MAX_REMEMBERED {
            shown.into_iter().for_each(|(stones, entry)| note(&mut known, stones, entry));
        }
        Ok(())
    }

    /// Proves an entry afresh, and its turn too. It may rest on the certificates and on entries with fewer stones, so
    /// once every entry has been confirmed, all are right.
    pub fn recheck(&self, stones: Stones<u128>, entry: Entry, budget: Budget<'_>) -> Result<Recheck, ProofError> {
        let given = |other: Stones<u128>| match other.both().count() < stones.both().count() {
            true => self.certified(other).and(self.entries().get(&other).unwrap_or(&Entry::OPEN).bounds),
            false => self.certified(other),
        };
        let lower = [None, Some(Claim::NotLoss), Some(Claim::Win)][entry.bounds.low as usize];
        let upper = [Some(Claim::Loss), Some(Claim::NotWin), None][entry.bounds.high as usize];
        let mut claims: Vec<_> = upper.map(|claim| (self.position(stones), claim)).into_iter().collect();
        claims.extend(lower.map(|claim| (self.position(stones), claim)));
        if let Some((turn, claim)) = entry.turn.zip(lower) {
            let Some(&after) = self.knowledge.successors(stones).get(usize::from(turn)) else {
                return Ok(Recheck::Refuted);
            };
            // It comes first, since the lower bound then follows at once.
            claims.insert(0, (self.position(after), claim.reversed()));
        }
        let mut result = Recheck::Confirmed;
        self.search(&given, budget, |search| {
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

    fn certified(&self, stones: Stones<u128>) -> Bounds {
        self.certified.get(&stones).unwrap_or(&Entry::OPEN).bounds
    }

    fn known(&self, stones: Stones<u128>) -> Entry {
        *self.known.read().unwrap_or_else(PoisonError::into_inner).get(&stones).unwrap_or(&Entry::OPEN)
    }

    fn enter(&self, stones: Stones<u128>, entry: Entry) {
        let entry = entry.and(*self.certified.get(&stones).unwrap_or(&Entry::OPEN));
        note(&mut self.known.write().unwrap_or_else(PoisonError::into_inner), stones, entry);
        let mut entries = self.entries.write().unwrap_or_else(PoisonError::into_inner);
        entries.entry(stones).and_modify(|old| *old = old.and(entry)).or_insert(entry);
    }
}

fn note(shown: &mut Shown, stones: Stones<u128>, entry: Entry) {
    shown.entry(stones).and_modify(|old| *old = old.and(entry)).or_insert(entry);
}

/// What some parts that have passed the checker show.
fn unpack(grid: &Grid<Portable<u128>>, parts: &[Arc<Part>]) -> Shown {
    let (walk, mut shown) = (Walk::<u128>::new(grid.board(), grid.rules), Shown::default());
    let entry = |claim: Claim| Entry { bounds: bounds_of(claim), ..Entry::OPEN };
    for part in parts {
        let claim = if part.claim.prover_moves() { part.claim } else { part.claim.reversed() };
        let mut on_choice = |from, to| {
            let turn = successors(grid, from).binary_search(&to).ok().and_then(|place| u8::try_from(place).ok());
            note(&mut shown, from, Entry { turn: turn.filter(|&turn| turn != NO_TURN), ..entry(claim) });
            note(&mut shown, grid.symmetries().canonical(to), entry(claim.reversed()));
        };
        walk.through(part, &mut |_, _| Ok(()), &mut on_choice).expect("the checker has walked this part");
        note(&mut shown, grid.symmetries().canonical(part.root.stones()), entry(part.claim));
    }
    shown
}
