//! Making a book from checked proofs, and proving its entries again.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use rustc_hash::FxHashMap;

use super::{Entries, Entry, NO_TURN};
use crate::Oracle;
use crate::knowledge::Knowledge;
use crate::proof::ProofError;
use crate::search::{Budget, ProofSearch};
use fanorona_rules::{Bits, Board, Color, Grid, Portable, Position, Rules, Stones, Value};
use fanorona_tables::Bounds;
use fanorona_verify::certificate::{Claim, Part, Walk};

/// The certificates' strategies are entered to this many turns from the start, so that a game can begin on them at once.
const OPENING_TURNS: u32 = 7;

/// What some strategies show of each canonical position that they pass through, with the stones after the prover's turn.
type Shown = FxHashMap<Stones<u128>, (Bounds, Option<Stones<u128>>)>;

/// The entries of one board and rule set, which many threads may add to.
pub struct BookMaker<'a> {
    oracle: &'a Oracle,
    knowledge: Arc<Knowledge>,
    grid: Grid<Portable<u128>>,
    certified: Shown,
    entries: RwLock<Entries>,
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
        Self { oracle, knowledge, grid, certified, entries: entries.into() }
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
                    let Some(&(bounds, chosen)) = self.certified.get(&stones) else { continue };
                    self.enter(stones, bounds, chosen, 0);
                    match prover_moves {
                        true => next.extend(chosen),
                        false if bounds.high < Value::Win => next.extend(self.knowledge.successors(stones)),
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
        let given = |stones: Stones<u128>| self.certified(stones).and(self.entered(stones));
        let mut shown = self.search(&given, budget, |search| search.settle(&self.position(stones), 0.8).map(drop))?;
        if let Some(&(bounds, chosen)) = self.certified.get(&stones) {
            self.enter(stones, bounds, chosen, 0);
        }
        let (bounds, chosen) = shown.remove(&stones).unwrap_or((Bounds::ANY, None));
        // A search that was cut short is made again when the work goes on.
        self.enter(stones, bounds, chosen, if budget.is_spent() { 0 } else { round });
        Ok(())
    }

    /// Proves an entry afresh, and its turn too. It may rest on the certificates and on entries with fewer stones, so
    /// once every entry has been confirmed, all are right.
    pub fn recheck(&self, stones: Stones<u128>, entry: Entry, budget: Budget<'_>) -> Result<Recheck, ProofError> {
        let given = |other: Stones<u128>| match other.both().count() < stones.both().count() {
            true => self.certified(other).and(self.entered(other)),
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
        given: &(dyn Fn(Stones<u128>) -> Bounds + Sync),
        budget: Budget<'_>,
        work: impl FnOnce(&mut ProofSearch<'_>) -> Result<(), ProofError>,
    ) -> Result<Shown, ProofError> {
        let mut search = ProofSearch::new(self.knowledge.prover(given, 1, self.oracle.memory), budget);
        work(&mut search)?;
        Ok(unpack(&self.grid, &search.into_checked_parts()?))
    }

    fn certified(&self, stones: Stones<u128>) -> Bounds {
        self.certified.get(&stones).map_or(Bounds::ANY, |shown| shown.0)
    }

    fn entered(&self, stones: Stones<u128>) -> Bounds {
        self.entries().get(&stones).map_or(Bounds::ANY, |entry| entry.bounds)
    }

    fn enter(&self, stones: Stones<u128>, bounds: Bounds, chosen: Option<Stones<u128>>, round: u8) {
        let place = chosen.and_then(|chosen| self.knowledge.successors(stones).binary_search(&chosen).ok());
        let turn = place.and_then(|place| u8::try_from(place).ok()).filter(|&turn| turn != NO_TURN);
        let mut entries = self.entries.write().unwrap_or_else(PoisonError::into_inner);
        let entry = entries.entry(stones).or_insert(Entry { bounds: Bounds::ANY, turn: None, round });
        if bounds.low > entry.bounds.low {
            entry.turn = turn;
        }
        (entry.bounds, entry.round) = (entry.bounds.and(bounds), entry.round.max(round));
    }
}

/// What some parts that have passed the checker show.
fn unpack(grid: &Grid<Portable<u128>>, parts: &[Arc<Part>]) -> Shown {
    let (walk, mut shown) = (Walk::<u128>::new(grid.board(), grid.rules), Shown::default());
    let mut note = |stones: Stones<u128>, claim: Claim, chosen: Option<Stones<u128>>| {
        let bounds = crate::proof::bounds_of(claim);
        let (known, turn) = shown.entry(grid.symmetries().canonical(stones)).or_insert((Bounds::ANY, None));
        if bounds.low > known.low || (bounds.low == known.low && turn.is_none()) {
            *turn = chosen;
        }
        *known = known.and(bounds);
    };
    for part in parts {
        let claim = if part.claim.prover_moves() { part.claim } else { part.claim.reversed() };
        let mut on_choice = |from, to| {
            note(from, claim, Some(to));
            note(to, claim.reversed(), None);
        };
        walk.through(part, &mut |_, _| Ok(()), &mut on_choice).expect("the checker has walked this part");
        note(part.root.stones(), part.claim, None);
    }
    shown
}
