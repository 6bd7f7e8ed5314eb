//! The oracle: the tables, and all that is proved beyond them.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::answer::or_drawn;
use super::knowledge::Knowledge;
use super::proof::ProofError;
use super::search::{Budget, NODES_PER_SECOND, ProofSearch};
use fanorona_platform::{Limits, Storage};
use fanorona_rules::{Board, Position, Rules, Stones};
use fanorona_tables::{Bounds, ProbeError, TableError, Tablebase};

/// How long the oracle may search for a proof of what it cannot look up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// Not at all.
    Off,
    /// Only if the position's own value is open: for up to a second, or for three while its proof looks within reach.
    /// The budget counts work and not time, so the answer is the same on any machine.
    #[default]
    Brief,
    /// For up to this long, until the position and all its turns are settled.
    For(Duration),
}

impl From<Search> for Limits {
    fn from(search: Search) -> Self {
        match search {
            Search::Off => Self::nodes(0),
            Search::Brief => Self::nodes(3 * NODES_PER_SECOND),
            Search::For(time) => Self::time(time),
        }
    }
}

/// Why the oracle cannot answer. A missing table is no error: it only leaves bounds wider.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OracleError {
    /// A table that the answer needs is there, but cannot be used.
    #[error(transparent)]
    Table(#[from] TableError),
    /// The proof search could not run, or its proof did not pass the checker.
    #[error(transparent)]
    Search(Box<dyn std::error::Error + Send + Sync>),
}

impl From<ProofError> for OracleError {
    fn from(error: ProofError) -> Self {
        match error {
            ProofError::Probe(ProbeError::Table(error)) => Self::Table(error),
            error => Self::Search(error.into()),
        }
    }
}

/// Proved values of any position: from the tables, the built-in book, checked certificates, and then a proof search.
///
/// It keeps what it has proved. Share one between threads, and they share that and the tables' cache.
///
/// ```
/// # mod fanorona { pub use {fanorona_oracle::*, fanorona_rules::*}; }
/// use fanorona::{Board, Oracle, Position, Rules, Search, Value};
///
/// # let folder = tempfile::tempdir()?;
/// let oracle = Oracle::open(&folder)?;
/// let answer = oracle.answer(&Position::start(Board::SIVY), Rules::Standard, Search::Off)?;
/// assert_eq!(answer.proved.value(), Some(Value::Draw));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Oracle {
    tables: Arc<Tablebase>,
    shipped: Arc<dyn Storage>,
    games: Mutex<FxHashMap<(Board, Rules), Arc<Knowledge>>>,
    warnings: Arc<Mutex<Vec<String>>>,
    threads: usize,
    pub(crate) memory: usize,
}

impl Oracle {
    /// The oracle over a folder of tables, which need not exist. Certificates and guides lie in its `proofs`.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, TableError> {
        Tablebase::open(folder).map(Self::new)
    }

    /// The oracle over tables that are open.
    pub fn new(tables: Tablebase) -> Self {
        Self::with_shipped(tables, fanorona_data::shipped())
    }

    /// As [`new`](Self::new), for a program that keeps the project's book, certificates and guides elsewhere than in
    /// itself, as the web site does. All that `shipped` holds is believed without a check.
    pub fn with_shipped(tables: Tablebase, shipped: Arc<dyn Storage>) -> Self {
        let (games, warnings) = Default::default();
        Self { tables: tables.into(), shipped, games, warnings, threads: 1, memory: 256 << 20 }
    }

    /// Lets a search [`For`](Search::For) some time use this many threads. One is the default.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Limits the bytes of each search. 256 MiB is the default.
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// The oracle of a program that may use `memory` in all, of which each search gets an eighth.
    pub fn within(tables: Tablebase, memory: Option<u64>) -> Self {
        let oracle = Self::new(tables);
        let bytes = memory.map_or(oracle.memory, |bytes| usize::try_from(bytes / 8).unwrap_or(usize::MAX));
        oracle.memory(bytes)
    }

    /// The tables alone.
    pub fn tables(&self) -> &Tablebase {
        &self.tables
    }

    /// If the book has the position: the last round of the book's making in which it was searched.
    pub fn book_round(&self, position: &Position, rules: Rules) -> Option<u8> {
        let knowledge = self.knowledge(position.board(), rules);
        Some(knowledge.book_entry(knowledge.canonical(position))?.round)
    }

    /// A guess, which proves nothing, at how well the mover stands. It is 0 where the two sides' claims look equally
    /// hard to prove, and about 30 where he plainly wins.
    pub fn guessed_lead(&self, position: &Position, rules: Rules) -> f32 {
        self.knowledge(position.board(), rules).guessed_lead(position)
    }

    /// Reads a game's certificates now, so that no turn's time is spent on that.
    pub fn prepare(&self, board: Board, rules: Rules) {
        self.knowledge(board, rules).wait_for_certificates();
    }

    /// Why files among the tables were passed over, each said once. The others serve all the same.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// What is known of one game beyond the tables.
    pub(crate) fn knowledge(&self, board: Board, rules: Rules) -> Arc<Knowledge> {
        let mut games = self.games.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(games.entry((board, rules)).or_insert_with(|| {
            let warnings = Arc::clone(&self.warnings);
            let warn = move |text| warnings.lock().unwrap_or_else(PoisonError::into_inner).push(text);
            Knowledge::new(&self.tables, &self.shipped, (board, rules), Arc::new(warn)).into()
        }))
    }

    /// Runs some proof searches, takes their work from a budget, and keeps the proofs that pass the checker. Says whether
    /// it found any. They may rest on the tables and on earlier searches, and on what they are `citing`.
    pub(crate) fn prove(
        &self,
        knowledge: &Knowledge,
        citing: Citing,
        budget: &mut Budget<'_>,
        searches: impl FnOnce(&mut ProofSearch<'_>) -> Result<(), ProofError>,
    ) -> Result<bool, ProofError> {
        if budget.is_spent() {
            return Ok(false);
        }
        // Held here, the proofs that this search cites outlast any that the oracle forgets meanwhile.
        let found = knowledge.found();
        let given = |stones: Stones<u128>| {
            found.bounds(stones).and(match citing {
                Citing::NoBook => Bounds::ANY,
                Citing::WinsBelow(count) if stones.both().count_ones() >= count => {
                    or_drawn(knowledge.shipped_or_checked(stones).bounds)
                }
                _ => knowledge.shipped_or_checked(stones).bounds,
            })
        };
        let threads = if budget.is_timed() { self.threads } else { 1 };
        let parts = ProofSearch::checked(knowledge.prover(&given, threads, self.memory), budget, searches)?;
        let has_found = !parts.is_empty();
        knowledge.keep(parts);
        Ok(has_found)
    }
}

/// What a proof search may take from the book and the certificates' roots, which give values and no whole strategies.
#[derive(Clone, Copy)]
pub(crate) enum Citing {
    /// Everything, as suits a search for values.
    All,
    /// Wins and losses only of positions with fewer stones than this. A strategy that ended in a win of the book with
    /// as many stones as its root could lead back to that root, and be followed round a cycle.
    WinsBelow(u32),
    /// Nothing, as suits a search for the strategy behind one of the book's own turns.
    NoBook,
}

impl fmt::Debug for Oracle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Oracle").field("tables", &self.tables).finish_non_exhaustive()
    }
}
