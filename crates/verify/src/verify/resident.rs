//! The tables unpacked in memory, as a function from position to outcome that nothing vouches for.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;

use memmap2::MmapMut;
use rayon::prelude::*;

use super::claims::{Claims, without_distance};
use super::files::wrong;
use super::{VerifyError, zeroed};
use fanorona_bulk::{RowRecord, Rows, SliceIndex, unpack_values};
use fanorona_rules::{Bits, Color, Grid, Kernel, Outcome, Position, Slice, Stones, Value};
use fanorona_tables::index::sets;
use fanorona_tables::table::{Kind, Metric, Table, TableError, TableId, packed_value};

/// The positions that are looked up together.
pub const GROUP: usize = 64;
/// More than the stones of any side.
pub const COUNTS: usize = Slice::MOST as usize + 1;

/// The values of a slice that captures lead to.
enum Values<K: Kernel> {
    Absent,
    /// The header says that there is only one, and a probe then reads no entry.
    Only(Value),
    Packed(Arc<SliceIndex<K>>, MmapMut),
}

/// A slice under examination: two bytes an entry, as [`encode`] gives them.
pub struct Examined<K: Kernel> {
    pub index: Arc<SliceIndex<K>>,
    codes: MmapMut,
}

/// One board's tables, loaded as they are needed.
pub struct Resident<'a, K: Kernel> {
    grid: Grid<K>,
    folder: &'a Path,
    /// Every table that may be loaded.
    tables: &'a BTreeMap<Slice, Table>,
    rows: BTreeMap<u32, Arc<Rows<K>>>,
    /// By the mover's count and the opponent's.
    values: Vec<Values<K>>,
    /// By whether the mover has more stones than the opponent.
    pair: [Option<Examined<K>>; 2],
}

impl<'a, K: Kernel> Resident<'a, K> {
    pub fn new(grid: Grid<K>, folder: &'a Path, tables: &'a BTreeMap<Slice, Table>) -> Self {
        let values = (0..COUNTS * COUNTS).map(|_| Values::Absent).collect();
        Self { grid, folder, tables, rows: BTreeMap::new(), values, pair: [None, None] }
    }

    /// The most bytes that loading every table takes.
    pub fn memory(&self) -> Result<u64, VerifyError> {
        let largest = self.tables.values().map(Table::entries).max().unwrap_or(0);
        // A pair has two bytes an entry, and one slice a bit more.
        Ok(self.memory_of_values()?.saturating_add((largest / 8).saturating_mul(33)))
    }

    /// The same for their values alone.
    pub fn memory_of_values(&self) -> Result<u64, VerifyError> {
        let (points, symmetries) = (self.grid.board().size(), self.grid.symmetries().count());
        let (mut rows, mut slices) = (BTreeMap::new(), 0u64);
        for (slice, table) in self.tables {
            let sets = sets::count(points, slice.opponent());
            // A set that equals one of its images makes a row for fewer others; an eighth covers those.
            let count = sets / u64::from(symmetries) + sets / u64::from(symmetries) / 8;
            if !fanorona_bulk::within_reach(points, slice.mover().max(slice.opponent())) {
                return Err(VerifyError::TooLarge(table.id()));
            }
            rows.insert(slice.opponent(), 4 * sets + count * size_of::<RowRecord<K::Set>>() as u64);
            slices = slices.saturating_add(8 * count + table.entries() / 4);
        }
        Ok(slices.saturating_add(rows.values().sum()))
    }

    /// Loads a slice's values, for the searches that end in it.
    pub fn load_values(&mut self, slice: Slice) -> Result<(), VerifyError> {
        let (table, place) = (&self.tables[&slice], place(slice.mover(), slice.opponent()));
        if matches!(self.values[place], Values::Absent) {
            self.values[place] = match table.summary().only_value() {
                Some(value) => Values::Only(value),
                None => {
                    let index = self.index(table)?;
                    let mut packed = zeroed(index.entries().div_ceil(4))?;
                    unpack_values(&table, &mut packed)?;
                    Values::Packed(index, packed)
                }
            };
        }
        Ok(())
    }

    /// Loads the outcomes of a slice and its reverse, in place of the last pair's.
    pub fn load_pair(&mut self, slice: Slice, distances: bool) -> Result<(), VerifyError> {
        let holds = |slice: Slice| self.pair.iter().flatten().any(|examined| examined.index.slice() == slice);
        if holds(slice) && holds(slice.reversed()) {
            return Ok(());
        }
        self.pair = [None, None];
        for slice in [slice, slice.reversed()] {
            let side = usize::from(slice.mover() > slice.opponent());
            if self.pair[side].is_none() {
                self.pair[side] = Some(self.examine(slice, distances.then_some(Metric::Dtc))?);
            }
        }
        Ok(())
    }

    /// Unpacks the outcomes of a slice, with the distances of a metric or with none.
    pub fn examine(&mut self, slice: Slice, metric: Option<Metric>) -> Result<Examined<K>, VerifyError> {
        let table = &self.tables[&slice];
        Ok(Examined { index: self.index(table)?, codes: unpack_codes(table, metric)? })
    }

    /// One of the loaded pair.
    #[inline(always)]
    pub fn examined(&self, mover: u32, opponent: u32) -> &Examined<K> {
        self.pair[usize::from(mover > opponent)].as_ref().expect("a step leads into the loaded pair")
    }

    /// The error for a position that the index puts past the end.
    #[cold]
    pub fn no_entry(&self, slice: Slice, stones: Stones<K::Set>) -> TableError {
        let position = Position::from_stones(self.grid.board(), stones, Color::White);
        let id = TableId::new(self.grid.board(), self.grid.rules, slice);
        wrong(self.folder, id, Kind::Values, format!("it has no entry for {position}"))
    }

    fn index(&mut self, table: &Table) -> Result<Arc<SliceIndex<K>>, TableError> {
        let slice = table.id().slice;
        let rows = self.rows.entry(slice.opponent()).or_insert_with(|| {
            let movers = self.tables.keys().filter(|other| other.opponent() == slice.opponent());
            let most = movers.fold(slice.mover(), |most, other| most.max(other.mover()));
            Arc::new(Rows::new(self.grid, slice.opponent(), most))
        });
        let index = SliceIndex::with_rows(Arc::clone(rows), slice);
        let fault = if index.entries() != table.entries() {
            format!("it has {} entries, and the index {}", table.entries(), index.entries())
        } else if index.checkpoints() != table.checkpoints()? {
            "its checkpoints are not those of the index".to_owned()
        } else {
            return Ok(Arc::new(index));
        };
        Err(wrong(self.folder, table.id(), Kind::Values, fault))
    }
}

impl<K: Kernel> Examined<K> {
    /// The entries of up to [`GROUP`] positions, which are on their way from memory when this returns.
    pub fn entries(&self, positions: &[Stones<K::Set>]) -> [u64; GROUP] {
        let grid = *self.index.rows().grid();
        grid.kernel.run(
            #[inline(always)]
            || {
                let entries = locate(grid, positions, |_| Some(&self.index));
                for &entry in &entries[..positions.len()] {
                    self.codes.get(entry.wrapping_mul(2) as usize).inspect(|code| grid.kernel.prefetch(*code));
                }
                entries
            },
        )
    }

    /// What an entry holds; `None` past the end.
    #[inline(always)]
    pub fn get(&self, entry: u64) -> Option<Outcome> {
        let code = u16::from_ne_bytes(*self.codes.as_chunks().0.get(usize::try_from(entry).ok()?)?);
        Some(match code % 2 {
            _ if code == DRAW => Outcome::Draw,
            0 => Outcome::Loss(code / 2),
            _ => Outcome::Win(code / 2),
        })
    }
}

impl<K: Kernel> Claims<K::Set> for Resident<'_, K> {
    fn values(&self, positions: &[Stones<K::Set>], into: &mut Vec<Value>) -> Result<(), TableError> {
        let values = |stones: Stones<K::Set>| &self.values[place(stones.mover.count(), stones.opponent.count())];
        into.clear();
        self.grid.kernel.run(
            #[inline(always)]
            || {
                for positions in positions.chunks(GROUP) {
                    let entries = locate(self.grid, positions, |stones| match values(stones) {
                        Values::Packed(index, _) => Some(index),
                        _ => None,
                    });
                    for (&stones, entry) in positions.iter().zip(entries) {
                        into.push(match values(stones) {
                            Values::Absent => unreachable!("every slice that captures can lead to is loaded first"),
                            Values::Only(value) => *value,
                            Values::Packed(index, packed) if entry < index.entries() => {
                                packed_value(packed, entry as usize)
                            }
                            Values::Packed(index, _) => return Err(self.no_entry(index.slice(), stones)),
                        });
                    }
                }
                Ok(())
            },
        )
    }

    fn outcomes(&self, positions: &[Stones<K::Set>], into: &mut Vec<Outcome>) -> Result<(), TableError> {
        into.clear();
        for positions in positions.chunks(GROUP) {
            let examined = self.examined(positions[0].mover.count(), positions[0].opponent.count());
            for (&stones, entry) in positions.iter().zip(examined.entries(positions)) {
                into.push(examined.get(entry).ok_or_else(|| self.no_entry(examined.index.slice(), stones))?);
            }
        }
        Ok(())
    }
}

/// The entries of up to [`GROUP`] positions, or 0 for those without an index. It does what [`SliceIndex::locate`]
/// does, but each read for all of them before the next, which depends on it.
#[inline(always)]
fn locate<'a, K: Kernel>(
    grid: Grid<K>,
    positions: &[Stones<K::Set>],
    index_of: impl Fn(Stones<K::Set>) -> Option<&'a SliceIndex<K>>,
) -> [u64; GROUP] {
    let (mut rows, mut entries) = ([None; GROUP], [0; GROUP]);
    for (row, &stones) in rows.iter_mut().zip(positions) {
        if let Some(index) = index_of(stones) {
            *row = Some((index, index.rows().find(stones.opponent)));
        }
    }
    for &(index, (row, _)) in rows[..positions.len()].iter().flatten() {
        grid.kernel.prefetch(&index.rows().records()[row]);
        black_box(index.span(row));
    }
    for ((entry, row), stones) in entries.iter_mut().zip(rows).zip(positions) {
        if let Some((index, (row, symmetry))) = row {
            *entry = index.entry(row, grid.symmetries().image(symmetry, stones.mover));
        }
    }
    entries
}

#[inline(always)]
pub fn place(mover: u32, opponent: u32) -> usize {
    mover as usize * COUNTS + opponent as usize
}

const DRAW: u16 = u16::MAX;

/// Twice the distance, plus one for a win; `None` if that does not fit.
fn encode(outcome: Outcome) -> Option<u16> {
    match outcome {
        Outcome::Draw => Some(DRAW),
        Outcome::Loss(dtc) => (dtc < DRAW / 2).then(|| 2 * dtc),
        Outcome::Win(dtc) => (dtc < DRAW / 2).then(|| 2 * dtc + 1),
    }
}

fn unpack_codes(table: &Table, metric: Option<Metric>) -> Result<MmapMut, VerifyError> {
    let mut codes = zeroed(2 * table.entries())?;
    let blocks = codes.as_chunks_mut().0.par_chunks_mut(table.block_entries(0).end.max(1) as usize);
    blocks.enumerate().try_for_each(|(block, codes)| {
        let outcomes = if let Some(metric) = metric {
            table.outcomes(metric, block as u64)?
        } else {
            let packed = table.values(block as u64)?;
            (0..codes.len()).map(|place| without_distance(packed_value(&packed, place))).collect()
        };
        for (code, outcome) in codes.iter_mut().zip(outcomes) {
            let how = || format!("block {block} has a distance of over 32,766 turns");
            let too_long = || wrong(table.folder(), table.id(), metric.map_or(Kind::Values, Metric::kind), how());
            *code = encode(outcome).ok_or_else(too_long)?.to_ne_bytes();
        }
        Ok::<(), TableError>(())
    })?;
    Ok(codes)
}
