//! What is known of one board and rule set beyond the tables: the book, the certificates, and what was proved here.

use std::io::ErrorKind;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};
use std::time::Duration;

use super::book::{Book, BookEntry};
use super::certificates::{Background, Certificates, Strategies, Warn};
use super::proof::{Given, Guide, Part, ProofError, Prover, successors};
use super::{Proved, Source};
use fanorona_platform::{Deadline, Instant, Storage};
use fanorona_rules::{Board, Grid, Portable, Position, Rules, Stones, Value};
use fanorona_tables::{Bounds, Tablebase};
use rustc_hash::FxHashMap;

/// The proofs that searches have found are forgotten once they pass through this many positions in all.
const MAX_KEPT_POSITIONS: u64 = 4_000_000;
/// What keeping a part costs, in positions, however small it is.
const POSITIONS_PER_PART: u64 = 10;
/// The bounds that were inferred are forgotten once there are this many.
const MAX_INFERRED: usize = 10_000;

/// Reading certificates that need no check takes less than this.
const READING_TIME: Duration = Duration::from_millis(300);

pub struct Knowledge {
    tables: Arc<Tablebase>,
    grid: Grid<Portable<u128>>,
    shipped: Arc<dyn Storage>,
    book: OnceLock<Book>,
    certificates: Arc<Background<Certificates>>,
    /// When a thread began to read them in the background.
    reading_since: OnceLock<Instant>,
    guide: Background<Guide>,
    /// The searches' proofs, and their size in positions.
    found: RwLock<(Arc<Strategies>, u64)>,
    /// By canonical stones: the bounds that follow from other positions', and that no source gives by itself.
    inferred: RwLock<FxHashMap<Stones<u128>, Proved>>,
    warn: Warn,
}

impl Knowledge {
    pub fn new(
        tables: &Arc<Tablebase>,
        shipped: &Arc<dyn Storage>,
        (board, rules): (Board, Rules),
        warn: Warn,
    ) -> Self {
        Self {
            tables: Arc::clone(tables),
            grid: Grid::new(Portable::default(), board, rules),
            shipped: Arc::clone(shipped),
            book: OnceLock::new(),
            certificates: Arc::default(),
            reading_since: OnceLock::new(),
            guide: Background::default(),
            found: RwLock::new((Strategies::new(rules).into(), 0)),
            inferred: RwLock::default(),
            warn,
        }
    }

    /// The certificates, however long new ones take to check. They are checked on the caller's own pool of threads,
    /// since rayon's global pool has no threads after a fork. `None` while their bytes are not at hand.
    pub fn wait_for_certificates(&self) -> Option<&Certificates> {
        self.certificates.get_or_make(|| self.read_certificates())
    }

    /// The certificates, if they have been read by the deadline. Those that need no check are always waited for.
    ///
    /// Checking a new one can take longer than a turn may, so they are read in the background.
    pub fn certificates(self: &Arc<Self>, deadline: Deadline<'_>) -> Option<&Certificates> {
        self.certificates.get().or_else(|| {
            let earliest = deadline.earliest.max(*self.reading_since.get_or_init(Instant::now) + READING_TIME);
            let knowledge = Arc::clone(self);
            self.certificates.get_by(Deadline { earliest, ..deadline }, move || knowledge.read_certificates())
        })
    }

    fn read_certificates(&self) -> Option<Certificates> {
        Certificates::open(&self.tables, &*self.shipped, self.game(), &self.warn)
    }

    /// All that is known of the mover's value without a look at the position's turns.
    pub fn recall(&self, position: &Position) -> Proved {
        let stones = self.canonical(position);
        let stored = self.shipped_or_checked(stones);
        // An entry of the book holds all that the project's own sets show.
        let certificates = self.certificates.get().filter(|_| stored.bounds.high == Value::Win);
        let certificates = certificates.filter(|it| it.has_own_sets || self.book_entry(stones).is_none());
        let high = if certificates.is_some_and(|it| it.sets.contains(position)) { Value::Draw } else { Value::Win };
        let in_sets = Proved::new(Bounds { high, ..Bounds::ANY }, Source::Certificate);
        let inferred = self.inferred.read().unwrap_or_else(PoisonError::into_inner).get(&stones).copied();
        let found = Proved::new(self.found().bounds(stones), Source::Search);
        stored.and(in_sets).and(found).and(inferred.unwrap_or(Proved::NOTHING))
    }

    /// Keeps what has been inferred of a position, with no regard to a game's terms, for [`recall`](Self::recall).
    pub fn keep_inferred(&self, position: &Position, proved: Proved) {
        let mut inferred = self.inferred.write().unwrap_or_else(PoisonError::into_inner);
        if inferred.len() >= MAX_INFERRED {
            inferred.clear();
        }
        inferred.insert(self.canonical(position), proved);
    }

    /// What the book and the certificates' roots show of some canonical stones. A search can ask this at every node.
    pub fn shipped_or_checked(&self, stones: Stones<u128>) -> Proved {
        let certified = self.certificates.get().map_or(Bounds::ANY, |it| it.strategies.bounds(stones));
        let book = self.book_entry(stones).map_or(Bounds::ANY, |entry| entry.bounds);
        Proved::new(book, Source::Book).and(Proved::new(certified, Source::Certificate))
    }

    /// The turns with which the proofs of a position begin: the canonical stones after each, and what it is sure of.
    pub fn best_turns(&self, position: &Position) -> Vec<(Stones<u128>, Proved)> {
        let stones = self.canonical(position);
        let book = self.book_entry(stones).and_then(|entry| Some((entry.turn?.into(), entry.bounds.low)));
        // A certificate's first turn lies in its stream, which is dear to read, so the book's will do if it is as good.
        let is_better = |it: &&Certificates| book.is_none_or(|(_, low)| it.strategies.bounds(stones).low > low);
        let certified = self.certificates.get().filter(is_better).and_then(|it| it.strategies.first_choice(stones));
        let choices = [
            (book, Source::Book),
            (certified, Source::Certificate),
            (self.found().first_choice(stones), Source::Search),
        ];
        let turn = |(choice, source): (Option<(u32, Value)>, Source)| {
            let (choice, low) = choice?;
            let after = *self.successors(stones).get(choice as usize)?;
            Some((self.grid.symmetries().canonical(after), Proved::new(Bounds { low, ..Bounds::ANY }, source)))
        };
        choices.into_iter().filter_map(turn).collect()
    }

    /// The proofs that searches have found.
    pub fn found(&self) -> Arc<Strategies> {
        Arc::clone(&self.found.read().unwrap_or_else(PoisonError::into_inner).0)
    }

    /// Keeps parts that have passed the checker.
    pub fn keep(&self, parts: Vec<Arc<Part>>) {
        let mut found = self.found.write().unwrap_or_else(PoisonError::into_inner);
        if found.1 > MAX_KEPT_POSITIONS {
            *found = (Strategies::new(self.grid.rules).into(), 0);
        }
        for part in parts {
            found.1 += part.positions + POSITIONS_PER_PART;
            found.0.library.add(part);
        }
    }

    /// A prover over the tables that are installed now.
    pub fn prover<'a>(&'a self, given: Given<'a>, threads: usize, memory: usize) -> Prover<'a> {
        let (board, rules) = self.game();
        let mut prover = Prover::new(&self.tables, board, rules);
        prover.memory = memory.max(2 * Prover::MIN_MEMORY);
        prover.threads = threads.min(prover.memory / (2 * Prover::MIN_MEMORY));
        (prover.guide, prover.given, prover.avoids_missing) = (self.guide().unwrap_or_default(), given, true);
        prover
    }

    /// What the guide makes of the mover's prospects.
    pub fn guessed_lead(&self, position: &Position) -> f32 {
        self.guide().unwrap_or_default().lead(self.grid, position)
    }

    /// The guide among the tables, or else the shipped one. `None` while its bytes are not at hand.
    fn guide(&self) -> Option<Guide> {
        let (board, rules) = self.game();
        let open = || match Guide::open(&self.tables, &*self.shipped, board, rules) {
            Err(ProofError::File(_, error)) if error.kind() == ErrorKind::WouldBlock => None,
            Err(error) => {
                (self.warn)(format!("{error}; it is passed over"));
                Some(Guide::shipped(&self.tables, &*self.shipped, board, rules).unwrap_or_default())
            }
            Ok(guide) => Some(guide),
        };
        self.guide.get_or_make(open).cloned()
    }

    pub fn canonical(&self, position: &Position) -> Stones<u128> {
        self.grid.symmetries().canonical(position.stones())
    }

    /// The distinct positions after the legal turns, in the order by which a certificate and the book number them.
    pub fn successors(&self, stones: Stones<u128>) -> Vec<Stones<u128>> {
        successors(&self.grid, stones)
    }

    /// The book's entry of some canonical stones. A book that is not at hand yet is asked for again the next time.
    pub fn book_entry(&self, stones: Stones<u128>) -> Option<BookEntry> {
        let open = || Book::open(&*self.shipped).ok().map(|book| self.book.get_or_init(|| book));
        self.book.get().or_else(open)?.get(self.game(), stones)
    }

    fn game(&self) -> (Board, Rules) {
        (self.grid.board(), self.grid.rules)
    }
}
