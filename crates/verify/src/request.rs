//! The public entry: which tables to check, and how deeply.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use fanorona_rules::{Board, Instructions, Rules, Slice};
use fanorona_tables::table::TableId;
use fanorona_tables::tablebase::{Tablebase, root_of};

use crate::convert::AuditTask;
use crate::files::{self, Manifests};
use crate::opened::Opened;
use crate::run::{Findings, Run};
use crate::{Check, Verified, VerifyError, VerifyEvent};

/// Random probes gain little from a large cache.
const CACHE_BYTES: usize = 32 << 20;

type Listener<'a> = dyn Fn(VerifyEvent<'_>) + Send + Sync + 'a;

/// Checks tables against a second implementation of the rules, on rayon's current thread pool.
///
/// Left as it is made, it checks every position of every table in the folder. A table that passes is right if
/// its reverse and the smaller tables are, so a long check may be split by [`slice`](Self::slice).
///
/// ```
/// # mod fanorona { pub use {fanorona_rules::*, fanorona_solver::*, fanorona_verify::*}; }
/// use fanorona::{Board, Build, Check, Rules, Verify};
///
/// let folder = tempfile::tempdir()?;
/// Build::new(folder.path(), Board::DIMY, Rules::Standard).stones(3).run()?;
///
/// let passed = Verify::new(folder.path()).run()?;
/// assert_eq!(passed.len(), 3);
/// assert!(passed.iter().all(|table| table.dtc));
///
/// let sampled = Verify::new(folder.path()).slice("2v1".parse()?).check(Check::Sample(100)).run()?;
/// assert_eq!(sampled[0].positions, 100);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Verify<'a> {
    pub(crate) folder: PathBuf,
    pub(crate) check: Check,
    pub(crate) seed: u64,
    pub(crate) memory: Option<u64>,
    pub(crate) instructions: Instructions,
    board: Option<Board>,
    rules: Option<Rules>,
    stones: Option<u32>,
    slices: BTreeSet<Slice>,
    listener: Box<Listener<'a>>,
}

impl<'a> Verify<'a> {
    /// A full check of everything in a folder.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self {
            folder: root_of(folder.as_ref()),
            check: Check::Full,
            seed: 0,
            memory: None,
            instructions: Instructions::default(),
            board: None,
            rules: None,
            stones: None,
            slices: BTreeSet::new(),
            listener: Box::new(|_| {}),
        }
    }

    /// Keeps to one board.
    pub fn board(self, board: Board) -> Self {
        Self { board: Some(board), ..self }
    }

    /// Keeps to one rule set.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules: Some(rules), ..self }
    }

    /// Asks for the slices with at most this many stones. Once board and rules are named too, one that is not
    /// installed is an error, except in a quick check.
    pub fn stones(self, stones: u32) -> Self {
        Self { stones: Some(stones), ..self }
    }

    /// Asks for one slice more. Once board and rules are named too, it is an error if it is not installed.
    pub fn slice(mut self, slice: Slice) -> Self {
        self.slices.insert(slice);
        self
    }

    /// Sets how deeply to check.
    pub fn check(self, check: Check) -> Self {
        Self { check, ..self }
    }

    /// Chooses other positions for a sample. The same seed gives the same ones on any number of threads.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Limits the memory, in bytes. What the tables leave is used to go faster; without a limit, up to a
    /// quarter of the machine's.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Has `listener` told of progress, and of each table as it passes or fails. It is called from any thread.
    pub fn on_progress(self, listener: impl Fn(VerifyEvent<'_>) + Send + Sync + 'a) -> Self {
        Self { listener: Box::new(listener), ..self }
    }

    /// Checks the tables, and lists them if all pass. One that fails does not stop those that do not rest on it.
    pub fn run(&self) -> Result<Vec<Verified>, VerifyError> {
        let tablebase = Tablebase::with_cache(&self.folder, CACHE_BYTES)?;
        let chosen = self.chosen(tablebase.installed()?.into_iter().map(|table| table.id));
        if chosen.is_empty() {
            return Err(VerifyError::NoTables(self.folder.clone()));
        }
        let (manifests, mut findings) = (Manifests::read(&self.folder)?, Findings::default());
        if self.check == Check::Quick {
            self.tell(VerifyEvent::Planned { tables: chosen.len(), work: chosen.len() as u64 });
            for &id in &chosen {
                findings.record(self, files::check(&self.folder, &manifests, id).map(|(_, verified)| verified));
                self.tell(VerifyEvent::Advanced(1));
            }
        } else {
            self.check_positions(&tablebase, &manifests, &chosen, &mut findings)?;
        }
        match findings.failed.into_iter().min_by_key(|error| error.is_missing()) {
            Some(error) => Err(error.into()),
            None => Ok(findings.passed),
        }
    }

    /// A sample or a full check.
    fn check_positions(
        &self,
        tablebase: &Tablebase,
        manifests: &Manifests,
        chosen: &[TableId],
        findings: &mut Findings,
    ) -> Result<(), VerifyError> {
        let groups = || chosen.chunk_by(|one, other| (one.board, one.rules) == (other.board, other.rules));
        let mut opened: Vec<Opened> = groups().map(|tables| Opened::new(&self.folder, manifests, tables)).collect();
        let entries = opened.iter().map(Opened::entries).fold(0, u64::saturating_add);
        let work = if self.check == Check::Full { entries } else { chosen.len() as u64 };
        self.tell(VerifyEvent::Planned { tables: chosen.len(), work });
        for error in opened.iter_mut().flat_map(|opened| opened.failed.drain(..)) {
            findings.record(self, Err(error));
        }
        groups().zip(&opened).try_for_each(|(tables, opened)| {
            (Run { request: self, tablebase, opened }, &mut *findings).dispatch(
                self.instructions,
                tables[0].board,
                tables[0].rules,
            )
        })
    }

    pub(crate) fn tell(&self, event: VerifyEvent<'_>) {
        (self.listener)(event);
    }

    /// The tables to check, in order.
    fn chosen(&self, installed: impl IntoIterator<Item = TableId>) -> Vec<TableId> {
        let is_asked = |id: &TableId| {
            self.board.is_none_or(|board| board == id.board)
                && self.rules.is_none_or(|rules| rules == id.rules)
                && (self.slices.contains(&id.slice)
                    || self.stones.map_or(self.slices.is_empty(), |stones| id.slice.stones() <= stones))
        };
        let mut chosen: BTreeSet<TableId> = installed.into_iter().filter(is_asked).collect();
        if let (Some(board), Some(rules)) = (self.board, self.rules) {
            let counted = Slice::up_to(board, self.stones.filter(|_| self.check != Check::Quick).unwrap_or(0));
            chosen.extend(self.slices.iter().chain(&counted).map(|&slice| TableId::new(board, rules, slice)));
        }
        chosen.into_iter().collect()
    }
}

impl fmt::Debug for Verify<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verify").field("folder", &self.folder).field("check", &self.check).finish_non_exhaustive()
    }
}
