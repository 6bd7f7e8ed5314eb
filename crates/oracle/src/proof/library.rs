//! The parts that are proved so far, which all threads may cite.

use std::collections::BTreeSet;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use rustc_hash::FxHashMap;

use fanorona_certificate::{Claim, Part, Statement, bounds_of, in_order};
use fanorona_rules::{Board, Grid, Portable, Position, Rules, Stones};
use fanorona_tables::Bounds;

/// The parts that are proved so far. Each is added after those that it cites, so citations never form a cycle.
#[derive(Default)]
pub struct Library(RwLock<ProvedParts>);

#[derive(Default)]
struct ProvedParts {
    parts: Vec<Arc<Part>>,
    /// The first part to prove each statement.
    places: FxHashMap<Statement, usize>,
}

impl Library {
    /// Adds a part, all of whose citations must hold already.
    pub fn add(&self, part: impl Into<Arc<Part>>) {
        let (part, mut proved) = (part.into(), self.0.write().unwrap_or_else(PoisonError::into_inner));
        let place = proved.parts.len();
        for claim in [part.claim, part.claim.weakened()] {
            proved.places.entry(about(&part.root, claim)).or_insert(place);
        }
        proved.parts.push(part);
    }

    /// Adds parts in any order. One that rests on a part which is not among them is left out.
    pub fn add_all(&self, board: Board, parts: &[Arc<Part>]) {
        let order = in_order(board, &parts.iter().map(Arc::as_ref).collect::<Vec<&Part>>());
        order.into_iter().for_each(|place| self.add(Arc::clone(&parts[place])));
    }

    /// Whether parts prove some statements, with all that they cite.
    pub fn stands_alone(&self, statements: Vec<Statement>) -> bool {
        let parts = self.supporting(statements.clone());
        statements.iter().chain(parts.iter().flat_map(|part| &part.cites)).all(|&it| self.find(it).is_some())
    }

    /// Whether a statement is true, if it or its contrary is proved.
    pub fn verdict(&self, statement: Statement) -> Option<bool> {
        let (proved, contrary) = (self.proved(), Statement { claim: statement.claim.contrary(), ..statement });
        let is_proved = |statement: Statement| proved.places.contains_key(&statement);
        is_proved(statement).then_some(true).or_else(|| is_proved(contrary).then_some(false))
    }

    /// What is proved of some canonical stones.
    pub fn bounds(&self, stones: Stones<u128>) -> Bounds {
        let proved = self.proved();
        let claims = Claim::ALL.into_iter().filter(|&claim| proved.places.contains_key(&Statement { stones, claim }));
        claims.map(bounds_of).fold(Bounds::ANY, Bounds::and)
    }

    /// The part that proves a statement.
    pub fn find(&self, statement: Statement) -> Option<Arc<Part>> {
        let proved = self.proved();
        proved.places.get(&statement).map(|&place| Arc::clone(&proved.parts[place]))
    }

    /// The parts that were added after the first `count`.
    pub fn since(&self, count: usize) -> Vec<Arc<Part>> {
        self.proved().parts[count..].to_vec()
    }

    /// The parts that prove some statements, with all that they rest on.
    pub fn supporting(&self, mut statements: Vec<Statement>) -> Vec<Arc<Part>> {
        let (proved, mut places) = (self.proved(), BTreeSet::new());
        while let Some(statement) = statements.pop() {
            if let Some(&place) = proved.places.get(&statement).filter(|&&place| places.insert(place)) {
                statements.extend(&proved.parts[place].cites);
            }
        }
        places.into_iter().map(|place| Arc::clone(&proved.parts[place])).collect()
    }

    fn proved(&self) -> RwLockReadGuard<'_, ProvedParts> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A claim about a position's symmetry class.
pub fn about(position: &Position, claim: Claim) -> Statement {
    let grid = Grid::new(Portable::<u128>::default(), position.board(), Rules::default());
    Statement { stones: grid.symmetries().canonical(position.stones()), claim }
}
