//! The open tables, and the stored entry of a quiet position.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::cache::Cache;
use crate::index::{CHECKPOINT_SETS, Run, sets};
use crate::table::{Access, Metric, Table, TableError, TableId, packed_value};
use fanorona_rules::{Board, Grid, Kernel, Outcome, Rules, Slice, Stones, Value};

/// How many lengths a board's side can have: the odd numbers to 13.
const SIDE_LENGTHS: usize = 7;
/// How many pairs of a board and a rule set there can be.
pub const GAMES: usize = SIDE_LENGTHS * SIDE_LENGTHS * Rules::ALL.len();
const SLICES_PER_GAME: usize = (Slice::MAX_COUNT * Slice::MAX_COUNT) as usize;

/// The tables of one board and rule set.
type GameTables = [OnceLock<Box<Table>>; SLICES_PER_GAME];

/// A folder's tables, each opened when it is first needed and then found without a lock.
pub struct Store {
    root: PathBuf,
    games: Box<[OnceLock<Box<GameTables>>; GAMES]>,
    pub cache: Cache,
    maps_files: AtomicBool,
}

impl Store {
    pub fn new(root: PathBuf, cache_bytes: usize) -> Self {
        Self {
            root,
            maps_files: true.into(),
            games: Box::new([const { OnceLock::new() }; GAMES]),
            cache: Cache::new(cache_bytes),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The tables that are opened from now on are read without a mapping.
    pub fn stop_mapping(&self) {
        self.maps_files.store(false, Relaxed);
    }

    /// A table; `None` if it is not installed. Neither absence nor failure is remembered.
    #[inline(always)]
    pub fn table(&self, id: TableId) -> Result<Option<&Table>, TableError> {
        let place = place(id) as usize;
        match self.games[place / SLICES_PER_GAME].get().and_then(|game| game[place % SLICES_PER_GAME].get()) {
            Some(table) => Ok(Some(table)),
            None => self.open(id),
        }
    }

    #[cold]
    fn open(&self, id: TableId) -> Result<Option<&Table>, TableError> {
        let access = if self.maps_files.load(Relaxed) { Access::Mapped } else { Access::Reopened };
        let table = match Table::open_with(&self.root, id, access) {
            Err(error) if error.is_missing() => return Ok(None),
            other => other?,
        };
        let place = place(id) as usize;
        let game = self.games[place / SLICES_PER_GAME].get_or_init(|| Box::new([const { OnceLock::new() }; _]));
        Ok(Some(game[place % SLICES_PER_GAME].get_or_init(|| Box::new(table))))
    }

    /// The value of a quiet position of the table's slice.
    #[inline(always)]
    pub fn value<K: Kernel>(&self, grid: &Grid<K>, table: &Table, stones: Stones<K::Set>) -> Result<Value, TableError> {
        if let Some(value) = table.summary().only_value() {
            return Ok(value);
        }
        let (block, within) = table.locate(self.entry(grid, table, stones)?);
        let unpack = || table.values(block).map(Vec::into_boxed_slice);
        self.cache.read(place(table.id()), block, unpack, |packed| packed_value(packed, within))
    }

    /// The outcome of a quiet position of the table's slice, whose distances must be installed.
    #[inline(always)]
    pub fn outcome<K: Kernel>(
        &self,
        grid: &Grid<K>,
        table: &Table,
        metric: Metric,
        stones: Stones<K::Set>,
    ) -> Result<Outcome, TableError> {
        let (block, within) = table.locate(self.entry(grid, table, stones)?);
        let unpack = || table.distance_block(metric, block).map(Box::new);
        self.cache.read(
            place(table.id()),
            block << 1 | metric as u64,
            unpack,
            #[inline(always)]
            |distances| distances.outcome(within),
        )
    }

    #[inline(always)]
    fn entry<K: Kernel>(&self, grid: &Grid<K>, table: &Table, stones: Stones<K::Set>) -> Result<u64, TableError> {
        let (opponent, symmetry) = grid.symmetries().least(stones.opponent);
        let mover = grid.symmetries().image(symmetry, stones.mover);
        let set = sets::number(opponent);
        let number = set / CHECKPOINT_SETS;
        let entry = self.cache.read(
            place(table.id()),
            number,
            || self.derive(grid, table, number),
            #[inline(always)]
            |run| run.entry(grid, set, Stones { mover, opponent }),
        )?;
        if entry < table.entries() { Ok(entry) } else { Err(table.damaged("its checkpoints lead past its entries")) }
    }

    #[inline(never)]
    fn derive<K: Kernel>(&self, grid: &Grid<K>, table: &Table, run: u64) -> Result<Run, TableError> {
        let (block, within) = Table::locate_checkpoint(run);
        let unpack = || table.checkpoint_block(block).map(Vec::into_boxed_slice);
        let checkpoint = self.cache.read(place(table.id()), block, unpack, |checkpoints| checkpoints[within])?;
        Ok(grid.kernel.run(
            #[inline(always)]
            || Run::derive(grid, table.id().slice, run, checkpoint),
        ))
    }
}

/// A number below [`GAMES`] for each board and rule set.
#[inline(always)]
pub fn game_number(board: Board, rules: Rules) -> usize {
    (board.columns() / 2 * SIDE_LENGTHS + board.rows() / 2) * Rules::ALL.len() + rules as usize
}

/// A number for each table that there can be.
#[inline(always)]
fn place(TableId { board, rules, slice }: TableId) -> u32 {
    (game_number(board, rules) * SLICES_PER_GAME) as u32
        + (slice.mover() - 1) * Slice::MAX_COUNT
        + (slice.opponent() - 1)
}
