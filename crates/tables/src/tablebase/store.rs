//! The open tables, and the stored entry of a quiet position.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::cache::Cache;
use crate::index::{CHECKPOINT_SETS, Run, sets};
use crate::table::{Metric, Table, TableError, TableId, packed_value};
use fanorona_rules::{Grid, Kernel, Outcome, Rules, Slice, Stones, Value};

/// Half a board's side, rounded down, is less than this.
const HALF_SIDES: usize = 7;
const SHELVES: usize = HALF_SIDES * HALF_SIDES * Rules::ALL.len();
const SHELF_PLACES: usize = (Slice::MOST * Slice::MOST) as usize;

/// The tables of one board and rule set.
type Shelf = [OnceLock<Box<Table>>; SHELF_PLACES];

/// A folder's tables, each opened when it is first needed and then found without a lock.
pub struct Store {
    root: PathBuf,
    shelves: Box<[OnceLock<Box<Shelf>>; SHELVES]>,
    pub cache: Cache,
}

impl Store {
    pub fn new(root: PathBuf, cache_bytes: usize) -> Self {
        Self { root, shelves: Box::new([const { OnceLock::new() }; SHELVES]), cache: Cache::new(cache_bytes) }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A table; `None` if it is not installed. Neither absence nor failure is remembered.
    #[inline(always)]
    pub fn table(&self, id: TableId) -> Result<Option<&Table>, TableError> {
        let place = place(id) as usize;
        match self.shelves[place / SHELF_PLACES].get().and_then(|shelf| shelf[place % SHELF_PLACES].get()) {
            Some(table) => Ok(Some(table)),
            None => self.open(id),
        }
    }

    #[cold]
    fn open(&self, id: TableId) -> Result<Option<&Table>, TableError> {
        let table = match Table::open(&self.root, id) {
            Err(error) if error.is_missing() => return Ok(None),
            other => other?,
        };
        let place = place(id) as usize;
        let shelf = self.shelves[place / SHELF_PLACES].get_or_init(|| Box::new([const { OnceLock::new() }; _]));
        Ok(Some(shelf[place % SHELF_PLACES].get_or_init(|| Box::new(table))))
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

/// A number for each table that there can be.
#[inline(always)]
fn place(TableId { board, rules, slice }: TableId) -> u32 {
    let shelf = (board.columns() / 2 * HALF_SIDES + board.rows() / 2) * Rules::ALL.len() + rules as usize;
    (shelf * SHELF_PLACES) as u32 + (slice.mover() - 1) * Slice::MOST + (slice.opponent() - 1)
}
