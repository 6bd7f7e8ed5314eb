//! The open tables, and the stored entry of a quiet position.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::cache::Cache;
use super::ring::ItemWords;
use super::{Inventory, MissingTable, ProbeError};
use crate::index::run::{self, RunLookup};
use crate::table::codec::{VALUES_PER_WORD, value_in_words};
use crate::table::{DistanceBlock, Kind, Metric, Table, TableError, TableId, game_folder, if_fetched};
use fanorona_platform::Storage;
use fanorona_rules::{Bits, Board, Grid, Kernel, Outcome, Rules, Slice, Stones, Value, run_inlined};

/// How many lengths a board's side can have: the odd numbers to 13.
const SIDE_LENGTHS: usize = 7;
/// How many pairs of a board and a rule set there can be.
pub const GAMES: usize = SIDE_LENGTHS * SIDE_LENGTHS * Rules::ALL.len();

/// The tables of one board and rule set, by [`slice_number`].
type GameTables = Box<[OnceLock<Box<KeyedTable>>]>;

/// An open table, with the cache's key for its first run and for its first block of each kind.
pub struct KeyedTable {
    table: Table,
    runs_key: u64,
    checkpoints_key: u64,
    values_key: u64,
    /// By `Metric as usize`.
    distances_keys: [u64; 2],
}

impl KeyedTable {
    fn new(table: Table, cache: &Cache) -> Self {
        let checkpoint_blocks = Table::locate_checkpoint(table.runs()).0 + 1;
        let [runs_key, checkpoints_key, values_key, distances_keys @ ..] =
            [table.runs(), checkpoint_blocks, table.blocks(), table.blocks(), table.blocks()]
                .map(|count| cache.reserve_keys(count));
        Self { table, runs_key, checkpoints_key, values_key, distances_keys }
    }
}

impl Deref for KeyedTable {
    type Target = Table;

    #[inline(always)]
    fn deref(&self) -> &Table {
        &self.table
    }
}

/// A storage's tables, each opened when it is first needed and then found without a lock.
///
/// Any read may fail for bytes that are [not fetched yet](if_fetched). No failure is remembered.
pub struct Store {
    pub storage: Arc<dyn Storage>,
    /// Where the storage lies, as messages name it.
    pub root: PathBuf,
    games: Box<[OnceLock<GameTables>; GAMES]>,
    /// By [`game_number`]. A storage that cannot grow is listed once, and never asked for a table that it lacks.
    inventories: Option<Box<[OnceLock<Box<Inventory>>; GAMES]>>,
    pub cache: Cache,
}

impl Store {
    pub fn new(storage: Arc<dyn Storage>, cache_bytes: usize) -> Self {
        Self {
            root: storage.path(""),
            games: Box::new([const { OnceLock::new() }; GAMES]),
            inventories: (!storage.may_grow()).then(|| Box::new([const { OnceLock::new() }; GAMES])),
            cache: Cache::new(cache_bytes),
            storage,
        }
    }

    /// The files that one board and rule set has now. A storage that cannot be listed holds none.
    pub fn inventory(&self, board: Board, rules: Rules) -> Inventory {
        let list = || Inventory::from_names(board, &self.storage.list(&game_folder(board, rules)).unwrap_or_default());
        self.lasting_inventory(board, rules).cloned().unwrap_or_else(list)
    }

    /// The inventory of a storage that cannot grow.
    fn lasting_inventory(&self, board: Board, rules: Rules) -> Option<&Inventory> {
        let slot = &self.inventories.as_ref()?[game_number(board, rules)];
        if slot.get().is_none() {
            slot.set(Inventory::from_names(board, &self.storage.list(&game_folder(board, rules)).ok()?).into()).ok();
        }
        slot.get().map(Box::as_ref)
    }

    /// A table; `None` if it is not installed.
    #[inline(always)]
    pub fn table(&self, id: TableId) -> Result<Option<&KeyedTable>, TableError> {
        self.opened(id).map_or_else(|| self.open(id), |table| Ok(Some(table)))
    }

    /// A table that must be installed, and at hand.
    pub fn required_table(&self, id: TableId) -> Result<&KeyedTable, ProbeError> {
        Ok(if_fetched(self.table(id))?.flatten().ok_or_else(|| MissingTable::new(id, Kind::Values, &self.root))?)
    }

    #[inline(always)]
    fn opened(&self, id: TableId) -> Option<&KeyedTable> {
        self.games[game_number(id.board, id.rules)].get()?.get(slice_number(id.slice))?.get().map(Box::as_ref)
    }

    #[cold]
    fn open(&self, id: TableId) -> Result<Option<&KeyedTable>, TableError> {
        if self.lasting_inventory(id.board, id.rules).is_some_and(|files| !files.has(id.slice, Kind::Values)) {
            return Ok(None);
        }
        let table = match Table::open_in(self.storage.clone(), id) {
            Err(error) if error.is_missing() => return Ok(None),
            other => other?,
        };
        // A table opens only if its slice fits its board.
        let slices = 0..id.board.stones_per_side() * Slice::MAX_COUNT;
        let game =
            self.games[game_number(id.board, id.rules)].get_or_init(|| slices.map(|_| OnceLock::new()).collect());
        Ok(Some(game[slice_number(id.slice)].get_or_init(|| Box::new(KeyedTable::new(table, &self.cache)))))
    }

    /// The value of a quiet position whose mover can step and whose table is open, or `None` for any other. This spares
    /// a single probe the cost of setting up a search.
    #[inline(always)]
    pub fn value_without_search<K: Kernel>(
        &self,
        grid: &Grid<K>,
        stones: Stones<K::Set>,
    ) -> Result<Option<Value>, TableError> {
        if grid.is_quiet(stones)
            && !is_stuck(grid, stones)
            && let Some(slice) = stones.slice()
            && let Some(table) = self.opened(TableId::new(grid.board(), grid.rules, slice))
        {
            return if_fetched(self.value(grid, table, stones));
        }
        Ok(None)
    }

    /// The value of a quiet position of the table's slice.
    #[inline(always)]
    pub fn value<K: Kernel>(
        &self,
        grid: &Grid<K>,
        table: &KeyedTable,
        stones: Stones<K::Set>,
    ) -> Result<Value, TableError> {
        if let Some(value) = table.only_value() {
            return Ok(value);
        }
        let (block, within) = table.locate(self.entry(grid, table, stones)?);
        let read = |words: ItemWords| value_in_words(|number| words.get(number), within);
        self.cache.read(table.values_key + block, || table.value_words(block), read)
    }

    /// The outcome of a quiet position of the table's slice, whose distances must be installed.
    #[inline(always)]
    pub fn outcome<K: Kernel>(
        &self,
        grid: &Grid<K>,
        table: &KeyedTable,
        metric: Metric,
        stones: Stones<K::Set>,
    ) -> Result<Outcome, TableError> {
        let (block, within) = table.locate(self.entry(grid, table, stones)?);
        self.cache.read(
            table.distances_keys[metric as usize] + block,
            || self.unpack_distances(table, metric, block),
            #[inline(always)]
            |words| DistanceBlock::outcome(|place| words.get(place), within),
        )
    }

    #[inline(always)]
    fn entry<K: Kernel>(&self, grid: &Grid<K>, table: &KeyedTable, stones: Stones<K::Set>) -> Result<u64, TableError> {
        let (opponent, symmetry) = grid.symmetries().least(stones.opponent);
        let mover = grid.symmetries().image(symmetry, stones.mover);
        let lookup = RunLookup::new(grid, Stones { mover, opponent });
        let record = self.cache.read(
            table.runs_key + lookup.run(),
            || self.derive_run(grid, table, lookup.run()),
            #[inline(always)]
            |words| lookup.record(|place| words.get(place)),
        )?;
        table.checked_entry(lookup.entry(grid.kernel, record))
    }

    /// The block's values have usually just been read, so they are taken from the cache.
    fn unpack_distances(&self, table: &KeyedTable, metric: Metric, block: u64) -> Result<Vec<u64>, TableError> {
        let entries = table.block_entries(block);
        let length = ((entries.end - entries.start) as usize).div_ceil(VALUES_PER_WORD);
        let copy = |words: ItemWords| (0..length).map(|number| words.get(number)).collect();
        let values = || self.cache.read(table.values_key + block, || table.value_words(block), copy);
        Ok(table.distance_block(metric, block, values)?.to_words())
    }

    /// The entry at which the rows of a run begin.
    pub fn checkpoint(&self, table: &KeyedTable, run: u64) -> Result<u64, TableError> {
        let (block, within) = Table::locate_checkpoint(run);
        self.cache.read(table.checkpoints_key + block, || table.checkpoint_block(block), |words| words.get(within))
    }

    fn derive_run<K: Kernel>(&self, grid: &Grid<K>, table: &KeyedTable, run: u64) -> Result<Vec<u64>, TableError> {
        let checkpoint = self.checkpoint(table, run)?;
        Ok(run_inlined!(grid.kernel, || run::derive(grid, table.id().slice, run, checkpoint)))
    }
}

/// A number below [`GAMES`] for each board and rule set.
#[inline(always)]
pub fn game_number(board: Board, rules: Rules) -> usize {
    (board.columns() / 2 * SIDE_LENGTHS + board.rows() / 2) * Rules::ALL.len() + rules as usize
}

#[inline(always)]
fn slice_number(slice: Slice) -> usize {
    ((slice.mover() - 1) * Slice::MAX_COUNT + slice.opponent() - 1) as usize
}

/// Whether the mover of a quiet position has no stone or no step.
#[inline(always)]
pub fn is_stuck<K: Kernel>(grid: &Grid<K>, stones: Stones<K::Set>) -> bool {
    !(grid.around(stones.mover) & !stones.both()).any()
}
