//! The public handle on a folder of tables.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::store::Store;
use super::{InstalledTable, Inventory, Line, Probe, ProbeError, Prober, RankedTurn, inventory};
use crate::table::{Summary, TableError, TableFault, TableId};
use fanorona_platform::{Folder, Storage};
use fanorona_rules::{Board, Grid, Instructions, Kernel, Position, Rules, Task, Value, run_inlined};

/// A folder of tables, for any board and rule set. Share one between threads, and they share its cache.
///
/// A table is opened when a probe first needs it, so one that is built later is found, and a damaged
/// one fails only the probes that need it.
///
/// ```
/// # mod fanorona { pub use {fanorona_rules::*, fanorona_solver::*, fanorona_tables::*}; }
/// use fanorona::{Board, Build, Position, Rules, Tablebase, Value};
///
/// # let folder = tempfile::tempdir()?;
/// Build::new(&folder, Board::DIMY, Rules::Standard).stones(3).run()?;
/// let tables = Tablebase::open(&folder)?;
/// let position: Position = "5/W4/5/1B3/2W2 w".parse()?;
/// let probe = tables.probe(&position, Rules::Standard)?;
/// assert_eq!((probe.value, probe.dtc), (Value::Win, Some(11)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Tablebase {
    pub(super) store: Arc<Store>,
    pub(super) instructions: Instructions,
    /// Whether the storage is a folder whose files are mapped.
    is_mapped: bool,
}

/// Runs a block with the grid, and so the kernel, that suits a position. A closure cannot be generic over the kernel.
macro_rules! with_grid {
    ($this:expr, $rules:expr, |$tables:ident, $grid:ident, $position:ident| -> $output:ty $work:block) => {{
        struct Work<'a>(&'a Tablebase, &'a Position);

        impl Task for Work<'_> {
            type Output = $output;

            #[inline]
            fn run<K: Kernel>(self, $grid: Grid<K>) -> $output {
                let Self($tables, $position) = self;
                $work
            }
        }

        $this.instructions.dispatch($position.board(), $rules, Work($this, $position))
    }};
}

impl Tablebase {
    /// The bound on the cache that [`open`](Self::open) sets: 128 MiB. Memory is taken only as the cache fills.
    pub const DEFAULT_CACHE_BYTES: usize = 128 << 20;

    /// Opens the folder that holds `9x5/standard/4v3.wdl` and the like. A board's or a rule set's
    /// subfolder stands for the whole. A folder that does not exist yet holds no tables.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, TableError> {
        Self::with_cache(folder, Self::DEFAULT_CACHE_BYTES)
    }

    /// As [`open`](Self::open), keeping at most `bytes` of unpacked blocks. Any size gives the same answers.
    pub fn with_cache(folder: impl AsRef<Path>, bytes: usize) -> Result<Self, TableError> {
        let root = inventory::root_of(folder.as_ref());
        let folder =
            Folder::mapped(&root).checked().map_err(|it| TableError::new(&root, None, TableFault::Read(it)))?;
        Ok(Self { is_mapped: true, ..Self::with_storage(Arc::new(folder), bytes) })
    }

    /// As [`open`](Self::open), for a program that may use `memory` bytes in all. The cache gets half of them.
    pub fn within(folder: &Path, memory: Option<u64>) -> Result<Self, TableError> {
        let half = memory.and_then(|bytes| usize::try_from(bytes / 2).ok());
        Self::with_cache(folder, half.unwrap_or(Self::DEFAULT_CACHE_BYTES))
    }

    /// As [`with_cache`](Self::with_cache), for tables that lie anywhere: in memory, or on a web site.
    ///
    /// Bytes that the storage has yet to fetch count as a missing table, and the next probe asks for them again.
    pub fn with_storage(storage: Arc<dyn Storage>, cache_bytes: usize) -> Self {
        Self { store: Store::new(storage, cache_bytes).into(), instructions: Instructions::default(), is_mapped: false }
    }

    /// Reads the tables without mapping them, for a service that must outlive a file that is cut short or copied over.
    /// A block that is not cached then costs some microseconds more.
    #[must_use]
    pub fn unmapped(self) -> Self {
        if !self.is_mapped {
            return self;
        }
        Self::with_storage(Arc::new(Folder::unmapped(self.folder())), self.store.cache.bound)
    }

    /// Where the tables are read from. The oracle finds its book and certificates there too.
    pub fn storage(&self) -> &Arc<dyn Storage> {
        &self.store.storage
    }

    /// The folder that is searched: the one above the boards' subfolders.
    pub fn folder(&self) -> &Path {
        &self.store.root
    }

    /// The tables in the folder now, by board, rules and slice.
    pub fn installed(&self) -> Result<Vec<InstalledTable>, TableError> {
        inventory::installed(&**self.storage())
    }

    /// Which files one board and rule set has now.
    pub fn inventory(&self, board: Board, rules: Rules) -> Inventory {
        self.store.inventory(board, rules)
    }

    /// The result of perfect play, for the side to move. It reads no distances.
    ///
    /// A position whose tables are all installed is always settled. Where some are missing, the search
    /// over captures stops at a fixed budget, and an unknown value is [`ProbeError::Missing`].
    pub fn value(&self, position: &Position, rules: Rules) -> Result<Value, ProbeError> {
        with_grid!(self, rules, |tables, grid, position| -> Result<Value, ProbeError> {
            run_inlined!(grid.kernel, || {
                let stored = tables.store.value_without_search(&grid, position.stones())?;
                stored.map_or_else(|| tables.prober(grid).value(position.stones()), Ok)
            })
        })
    }

    /// As [`value`](Self::value), with the distances that are installed.
    pub fn probe(&self, position: &Position, rules: Rules) -> Result<Probe, ProbeError> {
        with_grid!(self, rules, |tables, grid, position| -> Result<Probe, ProbeError> {
            tables.prober(grid).probe(position.stones())
        })
    }

    /// As [`probe`](Self::probe), but with no dte, which can take a search.
    pub fn probe_dtc(&self, position: &Position, rules: Rules) -> Result<Probe, ProbeError> {
        with_grid!(self, rules, |tables, grid, position| -> Result<Probe, ProbeError> {
            tables.prober(grid).probe_dtc(position.stones())
        })
    }

    /// Every legal turn, best first: wins, draws, unknown values, losses. Wins hurry and losses delay: to the end of
    /// the game if every turn of that value has a dte, and otherwise to the next capture. Among equals sacrifices
    /// come last, and the rest keep the order of [`Position::turns`].
    ///
    /// ```
    /// # mod fanorona { pub use {fanorona_rules::*, fanorona_solver::*, fanorona_tables::*}; }
    /// # use fanorona::{Board, Build, LineEnd, Rules, Tablebase, Value};
    /// # let folder = tempfile::tempdir()?;
    /// # Build::new(&folder, Board::DIMY, Rules::Standard).stones(3).run()?;
    /// # let tables = Tablebase::open(&folder)?;
    /// let turns = tables.rank_turns(&"5/W4/5/1B3/2W2 w".parse()?, Rules::Standard)?;
    /// assert_eq!((turns[0].value, turns[0].dtc), (Some(Value::Win), Some(10)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rank_turns(&self, position: &Position, rules: Rules) -> Result<Vec<RankedTurn>, TableError> {
        with_grid!(self, rules, |tables, grid, position| -> Result<Vec<RankedTurn>, TableError> {
            tables.prober(grid).rank_turns(position)
        })
    }

    /// Plays the best turn again and again: to the end of the game, to a draw's first
    /// repetition, or as far as the installed tables reach.
    ///
    /// ```
    /// # mod fanorona { pub use {fanorona_rules::*, fanorona_solver::*, fanorona_tables::*}; }
    /// # use fanorona::{Board, Build, LineEnd, Rules, Tablebase, Value};
    /// # let folder = tempfile::tempdir()?;
    /// # Build::new(&folder, Board::DIMY, Rules::Standard).stones(3).run()?;
    /// # let tables = Tablebase::open(&folder)?;
    /// let line = tables.best_line(&"5/5/4W/5/1B3 w".parse()?, Rules::Standard)?;
    /// assert_eq!((line.turns.len(), line.end), (7, LineEnd::GameOver));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn best_line(&self, position: &Position, rules: Rules) -> Result<Line, TableError> {
        with_grid!(self, rules, |tables, grid, position| -> Result<Line, TableError> {
            tables.prober(grid).best_line(position)
        })
    }

    /// A prober for one thread's many probes on one board. [`Prober`] may change in any release.
    #[inline(always)]
    pub fn prober<K: Kernel>(&self, grid: Grid<K>) -> Prober<'_, K> {
        Prober::new(&self.store, grid)
    }

    /// What a table's header says of its quiet positions.
    pub fn summary(&self, id: TableId) -> Result<Summary, ProbeError> {
        Ok(*self.store.required_table(id)?.summary())
    }
}

impl fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cached_bytes = self.store.cache.bytes();
        f.debug_struct("Tablebase").field("folder", &self.folder()).field("cached_bytes", &cached_bytes).finish()
    }
}
