//! The certificates that go with a folder of tables, read when a game first needs them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::Game;
use fanorona_oracle::proof::Book;
use fanorona_rules::{Board, Position, Rules, Value, Variant};
use fanorona_tables::tablebase::Deadline;
use fanorona_verify::certificate::Claim;

/// A book, or why it cannot be read.
type Opened = OnceLock<Result<Book, String>>;

/// Threads can share one.
pub struct Books {
    tables: PathBuf,
    opened: Mutex<FxHashMap<(Board, Rules), Arc<Opened>>>,
}

impl Books {
    pub fn new(tables: &Path) -> Self {
        Self { tables: tables.to_owned(), opened: Mutex::default() }
    }

    /// Reads a variant's certificates now, so that no turn's time is spent on that.
    pub fn prepare(&self, variant: Variant) {
        self.open(variant).wait();
    }

    /// The position that a certificate prescribes moving to, and the least that the mover is then sure of.
    pub(super) fn advice(&self, game: &Game, deadline: Deadline<'_>) -> Result<Option<(Position, Value)>, String> {
        let opened = self.open(game.variant());
        while opened.get().is_none() && !deadline.has_passed() {
            thread::sleep(Duration::from_micros(200));
        }
        let Some(book) = opened.get() else { return Ok(None) };
        Ok(advice(book.as_ref().map_err(String::clone)?, game.variant(), &game.positions(), deadline))
    }

    /// Large certificates take longer to read than a turn may, so they are read in the background.
    fn open(&self, Variant { board, rules, .. }: Variant) -> Arc<Opened> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(opened.entry((board, rules)).or_insert_with(|| {
            let cell = Arc::new(OnceLock::new());
            let (filled, tables) = (Arc::clone(&cell), self.tables.clone());
            let read = move || _ = filled.set(Book::open(&tables, board, rules).map_err(|error| error.to_string()));
            if let Err(error) = thread::Builder::new().spawn(read) {
                cell.get_or_init(|| Err(format!("cannot start a thread to read the certificates: {error}")));
            }
            cell
        }))
    }
}

/// A book's advice after the last of a game's positions. No certificate knows the vela.
pub fn advice(book: &Book, variant: Variant, game: &[Position], deadline: Deadline<'_>) -> Option<(Position, Value)> {
    let in_vela = game.partition_point(|position| variant.vela_at(position).is_some());
    let (after, claim) = book.advice(&game[in_vela..], deadline)?;
    Some((after, if claim == Claim::Win { Value::Win } else { Value::Draw }))
}
