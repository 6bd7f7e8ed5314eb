//! What a search works with and what it has proved, which it writes down as the parts of a certificate.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use fanorona_certificate::{Claim, Part, Probes, Statement, bounds_of, encode_choice, lacks_a_table};
use fanorona_platform::NoWaiting;
use fanorona_rules::{Board, Position, Rules, Slice, SliceSet, Stones};
use fanorona_tables::{Bounds, Tablebase};

use super::error::ProofError;
use super::guide::Guide;
use super::library::{Library, about};
use rustc_hash::FxHashSet;

/// What is asked of a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    /// Whether it is won, drawn or lost.
    Value,
    /// Either this claim or its contrary is to be proved.
    Whether(Claim),
}

impl Question {
    /// The lists of claims that would answer it.
    pub fn answers(self) -> Vec<Vec<Claim>> {
        match self {
            Self::Value => vec![vec![Claim::Win], vec![Claim::Loss], vec![Claim::NotLoss, Claim::NotWin]],
            Self::Whether(claim) => vec![vec![claim], vec![claim.contrary()]],
        }
    }
}

/// Proves positions of one board and rule set. Each proof may cite those before it.
pub struct Prover<'a> {
    /// The tables in which proofs end.
    pub tables: &'a Tablebase,
    /// The board.
    pub board: Board,
    /// The rule set.
    pub rules: Rules,
    /// The slices whose tables may be used.
    pub horizon: SliceSet,
    /// Guesses how large a proof will be, and so orders the search.
    pub guide: Guide,
    /// The most threads to use, the caller's included.
    pub threads: usize,
    /// The bytes for the search, without the tables' cache.
    pub memory: usize,
    /// What is proved elsewhere. A part may cite it, and then does not stand by itself.
    pub given: Given<'a>,
    /// The parts that it has found or been handed.
    pub library: Library,
    /// Whether to look for a proof that avoids a position whose table is not at hand. Otherwise that is an error.
    pub(crate) avoids_missing: bool,
    /// Whether it has avoided one, after which a failed search refutes nothing.
    pub(super) has_avoided: AtomicBool,
    pub(super) expansions: AtomicU64,
    pub(super) work: AtomicU64,
}

/// Gives proved bounds on the value of some canonical stones.
pub type Given<'a> = &'a (dyn Fn(Stones<u128>) -> Bounds + Sync);

impl<'a> Prover<'a> {
    /// The top tree may take the memory divided by this.
    pub(super) const TOP_TREE_DIVISOR: usize = 8;
    /// The least memory for a thread. With less, its jobs would be too small to get anywhere.
    pub const MIN_MEMORY: usize = 8 << 20;
    /// About the [`work`](Self::work) that goes with expanding one position.
    pub const WORK_PER_EXPANSION: f64 = 7.0;

    /// A prover over all the installed tables, with one thread, 256 MB and no trained guide.
    pub fn new(tables: &'a Tablebase, board: Board, rules: Rules) -> Self {
        Self {
            tables,
            board,
            rules,
            horizon: tables.inventory(board, rules).horizon(u32::MAX),
            guide: Guide::default(),
            threads: 1,
            memory: 256_000_000,
            given: &|_| Bounds::ANY,
            library: Library::default(),
            avoids_missing: false,
            has_avoided: false.into(),
            expansions: 0.into(),
            work: 0.into(),
        }
    }

    /// Whether a canonical statement is true, if that is given or a part shows it.
    pub fn verdict(&self, statement: Statement) -> Option<bool> {
        self.library.verdict(statement).or_else(|| {
            let given = (self.given)(statement.stones);
            let holds = |claim: Claim| bounds_of(claim).contains(given);
            holds(statement.claim).then_some(true).or(holds(statement.claim.contrary()).then_some(false))
        })
    }

    /// What is given of a position, or shown by the parts so far. Those have not been checked.
    pub fn proved(&self, position: &Position) -> Bounds {
        let stones = about(position, Claim::Win).stones;
        self.library.bounds(stones).and((self.given)(stones))
    }

    /// The claims that answer a question, if they are proved.
    pub fn answer(&self, position: &Position, question: Question) -> Option<Vec<Claim>> {
        let is_proved = |&claim: &Claim| self.verdict(about(position, claim)) == Some(true);
        question.answers().into_iter().find(|claims| claims.iter().all(is_proved))
    }

    /// Whether its own parts prove some claims, with no help from what is [given](Self::given).
    pub fn stands_alone(&self, position: &Position, claims: &[Claim]) -> bool {
        self.library.stands_alone(claims.iter().map(|&claim| about(position, claim)).collect())
    }

    /// The visits, guesses and probes of all its searches, each weighted by about what it costs.
    pub fn work(&self) -> u64 {
        self.work.load(Relaxed)
    }

    /// Has the checker walk every part found so far, and returns them, each after those that it cites. A part may cite
    /// only what was given, or has passed before it. One whose check needs a table that is not at hand is dropped.
    pub(crate) fn take_checked_parts(&mut self) -> Result<Vec<Arc<Part>>, ProofError> {
        let (_guard, mut has_dropped) = (NoWaiting::begin(), false);
        for part in std::mem::take(&mut self.library).since(0) {
            if part.cites.iter().all(|&cite| self.verdict(cite) == Some(true)) {
                match Probes::new(self.tables, self.board, self.rules).check_part(&part) {
                    Ok(()) => self.library.add(part),
                    Err(fault) if self.avoids_missing && lacks_a_table(&fault) => has_dropped = true,
                    Err(fault) => return Err(fault.into()),
                }
            } else if !has_dropped {
                return Err(ProofError::Contradiction);
            }
        }
        Ok(self.library.since(0))
    }
}

/// zstd's level. A stream has few repeats, so higher levels gain nothing.
const LEVEL: i32 = 3;

/// What a proved statement follows from.
pub enum ProofStep {
    /// The prover's turn, by its place in the order of a certificate, and what holds after it.
    Turn(u32, Statement),
    /// What holds after each of the other side's turns, in that order.
    Replies(Vec<Statement>),
}

/// Writes the proof of a statement in the order in which the checker will walk it. `step` is asked about each statement
/// that neither the tables nor other parts show.
fn write_part(prover: &Prover<'_>, root: Statement, step: &dyn Fn(Statement) -> ProofStep) -> Part {
    let (mut slices, mut cites, mut choices, mut positions) = (Vec::<Slice>::new(), Vec::new(), Vec::new(), 0);
    let (mut open, mut met) = (vec![root], FxHashSet::default());
    while let Some(statement) = open.pop() {
        if prover.horizon.settles(statement.stones) {
            let slice = statement.stones.slice().filter(|&slice| !slices.iter().any(|named| named.reaches(slice)));
            if let Some(slice) = slice {
                slices.retain(|&named| !slice.reaches(named));
                slices.push(slice.min(slice.reversed()));
            }
        } else if !met.insert(statement) {
            continue;
        } else if prover.verdict(statement) == Some(true) {
            cites.push(statement);
        } else {
            positions += 1;
            match step(statement) {
                ProofStep::Turn(place, next) => {
                    encode_choice(&mut choices, place);
                    open.push(next);
                }
                ProofStep::Replies(all) => open.extend(all.into_iter().rev()),
            }
        }
    }
    slices.sort();
    let stream = zstd::bulk::compress(&choices, LEVEL).expect("zstd packs any bytes");
    Part { root: root.position(prover.board), claim: root.claim, asked: false, slices, cites, positions, stream }
}

impl Prover<'_> {
    /// Adds the proof of a statement to the library, unless that has one by now.
    pub(super) fn publish(&self, root: Statement, step: &dyn Fn(Statement) -> ProofStep) {
        if self.verdict(root).is_none() {
            self.library.add(write_part(self, root, step));
        }
    }

    /// A part that only cites the proof of a claim, to record that a user asked about this very position, in its own
    /// colours and orientation.
    pub fn label(&self, position: Position, claim: Claim) -> Part {
        Part {
            root: position,
            asked: true,
            ..write_part(self, about(&position, claim), &|_| ProofStep::Replies(Vec::new()))
        }
    }
}
