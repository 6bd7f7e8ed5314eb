//! The public entry: which tables to build, where, and within what limits.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use super::observer::Listener;
use super::pair::Pair;
use super::run::{Mode, Run};
use super::{BuildError, Estimate, Progress};
use fanorona_rules::{Board, Instructions, Rules, Slice};
use fanorona_tables::tablebase::root_of;

/// Builds the tables that a folder lacks.
///
/// A build runs on rayon's current thread pool, and writes the same bytes on any number of threads. Builds
/// may share a folder, and one that is stopped or killed goes on from its last finished pair of slices.
///
/// ```
/// # mod fanorona { pub use {fanorona_rules::*, fanorona_solver::*, fanorona_tables::*}; }
/// use fanorona::{Board, Build, Rules};
///
/// let folder = tempfile::tempdir()?;
/// let build = Build::new(folder.path(), Board::DIMY, Rules::Standard).stones(4);
/// assert_eq!(build.estimate()?.jobs.len(), 4);
/// build.run()?;
/// assert!(folder.path().join("5x5/standard/3v1.wdl").exists());
/// assert!(build.estimate()?.jobs.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Build<'a> {
    pub(super) folder: PathBuf,
    pub(super) board: Board,
    pub(super) rules: Rules,
    pub(super) wanted: BTreeSet<Pair>,
    pub(super) dte: bool,
    pub(super) memory: Option<u64>,
    pub(super) listener: Option<Box<Listener<'a>>>,
    pub(super) stop: Option<&'a AtomicBool>,
    #[doc(hidden)]
    pub instructions: Instructions,
}

impl<'a> Build<'a> {
    /// A build of nothing yet: say what is wanted with [`stones`](Self::stones) or [`slice`](Self::slice).
    /// A board's or a rule set's subfolder stands for the whole folder, as it does for a probe.
    pub fn new(folder: impl AsRef<Path>, board: Board, rules: Rules) -> Self {
        let (folder, wanted) = (root_of(folder.as_ref()), BTreeSet::new());
        Self {
            folder,
            board,
            rules,
            wanted,
            dte: false,
            memory: None,
            listener: None,
            stop: None,
            instructions: Instructions::default(),
        }
    }

    /// Asks for every slice with at most this many stones.
    pub fn stones(mut self, stones: u32) -> Self {
        self.wanted.extend(Slice::up_to(self.board, stones).into_iter().map(Pair::of));
        self
    }

    /// Asks for a slice, with its reverse and the smaller slices that they need.
    pub fn slice(mut self, slice: Slice) -> Self {
        self.wanted.insert(Pair::of(slice));
        self
    }

    /// Asks for the distances to the end too, of the slices asked for and of all that they need. They are
    /// added to the values, which are not solved again.
    pub fn dte(mut self) -> Self {
        self.dte = true;
        self
    }

    /// Limits the memory, in bytes. What is not needed is used to go faster.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Has `listener` told of the build's progress.
    pub fn on_progress(mut self, listener: impl Fn(Progress<'_>) + Send + Sync + 'a) -> Self {
        self.listener = Some(Box::new(listener));
        self
    }

    /// Makes the build end with [`BuildError::Stopped`] soon after `flag` is raised.
    pub fn stop_on(mut self, flag: &'a AtomicBool) -> Self {
        self.stop = Some(flag);
        self
    }

    /// What is missing, and what building it will cost. Writes nothing.
    pub fn estimate(&self) -> Result<Estimate, BuildError> {
        self.instructions.dispatch(self.board, self.rules, Run { build: self, mode: Mode::Estimate })
    }

    /// As [`estimate`](Self::estimate), but reads only the headers of the tables, and so overlooks damage.
    #[doc(hidden)]
    pub fn quick_estimate(&self) -> Result<Estimate, BuildError> {
        self.instructions.dispatch(self.board, self.rules, Run { build: self, mode: Mode::Glance })
    }

    /// Builds what is missing or damaged. A build that cannot fit in memory is refused before it starts.
    pub fn run(&self) -> Result<(), BuildError> {
        self.instructions.dispatch(self.board, self.rules, Run { build: self, mode: Mode::Build }).map(drop)
    }
}

impl fmt::Debug for Build<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { folder, board, rules, .. } = self;
        f.debug_struct("Build")
            .field("folder", folder)
            .field("board", board)
            .field("rules", rules)
            .finish_non_exhaustive()
    }
}
