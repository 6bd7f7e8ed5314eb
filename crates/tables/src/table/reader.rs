//! A slice's files, read as values, outcomes and checkpoints.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::file::TableFile;
use super::header::{BLOCK_CHECKPOINTS, Header};
use super::{DistanceBlock, Kind, Metric, Summary, TableError, TableFault, TableId, codec};
use fanorona_platform::{Folder, Instant, Storage};
use fanorona_rules::{Outcome, Value};

/// A local file no longer than this is checked whole when it is opened, which takes microseconds.
const MAX_BYTES_CHECKED_AT_OPEN: u64 = 128 << 10;
/// The least time between two looks for a missing `.dte`. Most folders have none, and a look costs more than a probe.
const ENDS_RECHECK_MICROSECONDS: u64 = 200;

/// An open table. Its distances are opened when they are first needed.
pub struct Table {
    values: TableFile,
    /// The value of every entry, if they are all the same.
    only_value: Option<Value>,
    /// By `Metric as usize`. `None` for a file that is missing from a storage that cannot grow.
    distances: [OnceLock<Option<TableFile>>; 2],
    opened: Instant,
    /// The microseconds after `opened` until which the distances to the end count as absent.
    no_ends_until: AtomicU64,
}

impl Table {
    /// Opens the values in a folder. Work on whole tables gains nothing from a mapping, so there is none.
    pub fn open(folder: &Path, id: TableId) -> Result<Self, TableError> {
        Self::open_in(Arc::new(Folder::unmapped(folder)), id)
    }

    /// Opens the values in any storage.
    pub fn open_in(storage: Arc<dyn Storage>, id: TableId) -> Result<Self, TableError> {
        let (values, distances) = (open_file(storage, id, Kind::Values)?, Default::default());
        let table = Self { values, only_value: None, distances, opened: Instant::now(), no_ends_until: 0.into() };
        Ok(Self { only_value: table.find_only_value()?, ..table })
    }

    /// The header's counts say where to look for a table of one value, but only the entries can show that it is one.
    fn find_only_value(&self) -> Result<Option<Value>, TableError> {
        let Some(value) = self.summary().only_value() else { return Ok(None) };
        let (mut is_uniform, mut previous) = (true, (0, Vec::new()));
        self.values.read_blocks(0..self.blocks(), |block, stored| {
            // In a table of one value all full blocks are the same bytes, so only the first and the last are unpacked.
            let entries = self.block_len(block);
            if is_uniform && (entries, stored) != (previous.0, &previous.1) {
                let packed = self.values(block)?;
                is_uniform = packed[..entries / 4].iter().fold(0, |odd, byte| odd | (byte ^ (0x55 * value as u8))) == 0
                    && (entries / 4 * 4..entries).all(|place| codec::packed_value(&packed, place) == value);
                previous = (entries, stored.to_vec());
            }
            Ok(())
        })?;
        Ok(is_uniform.then_some(value))
    }

    /// Fails if a build of the metric would overwrite a file that may be sound: a newer release's, or an unreadable one.
    pub fn check_replaceable(folder: &Path, id: TableId, metric: Metric) -> Result<(), TableError> {
        let open = |&kind| TableFile::open(Arc::new(Folder::unmapped(folder)), id, kind).err();
        metric.written().iter().filter_map(open).find(TableError::may_be_sound).map_or(Ok(()), Err)
    }

    /// The value of every entry, if they are all the same. A probe then needs no index.
    #[inline(always)]
    pub fn only_value(&self) -> Option<Value> {
        self.only_value
    }

    /// Which table this is.
    pub fn id(&self) -> TableId {
        self.values.header.id
    }

    /// The statistics and digests that the header gives.
    pub fn summary(&self) -> &Summary {
        &self.values.header.summary
    }

    /// The statistics and digests in the header of a file of distances, which must be installed.
    pub fn summary_of(&self, metric: Metric) -> Result<&Summary, TableError> {
        Ok(&self.distances(metric)?.header.summary)
    }

    /// The number of entries.
    pub fn entries(&self) -> u64 {
        self.values.header.entries
    }

    /// An entry that was derived from the checkpoints, if the table has it.
    #[inline(always)]
    pub(crate) fn checked_entry(&self, entry: u64) -> Result<u64, TableError> {
        if entry < self.entries() { Ok(entry) } else { Err(self.damaged("its checkpoints lead past its entries")) }
    }

    /// The number of blocks of entries.
    pub fn blocks(&self) -> u64 {
        self.values.header.entry_blocks()
    }

    /// The entries that a block holds.
    pub fn block_entries(&self, block: u64) -> Range<u64> {
        let start = |block: u64| block.saturating_mul(1 << self.values.header.block_bits).min(self.entries());
        start(block)..start(block + 1)
    }

    /// The block that holds an entry, and the entry's place in it.
    #[inline(always)]
    pub fn locate(&self, entry: u64) -> (u64, usize) {
        let bits = self.values.header.block_bits;
        (entry >> bits, (entry & ((1 << bits) - 1)) as usize)
    }

    /// Whether some distances are installed. Ones that are there but unusable are an error.
    pub fn has(&self, metric: Metric) -> Result<bool, TableError> {
        Ok(self.installed_distances(metric)?.is_some())
    }

    /// As [`has`](Self::has) for the distances to the end, but cheap enough to ask at every probe.
    pub fn has_ends(&self) -> Result<bool, TableError> {
        if let Some(file) = self.distances[Metric::Dte as usize].get() {
            return Ok(file.is_some());
        }
        let now = self.opened.elapsed().as_micros() as u64;
        if now < self.no_ends_until.load(Relaxed) {
            return Ok(false);
        }
        let found = self.has(Metric::Dte)?;
        self.no_ends_until.store(if found { 0 } else { now + ENDS_RECHECK_MICROSECONDS }, Relaxed);
        Ok(found)
    }

    /// Checks every checksum of the values, and of the distances to capture if they are installed.
    pub fn check(&self) -> Result<(), TableError> {
        self.values.check()?;
        self.check_distances(Metric::Dtc)
    }

    /// Checks every checksum of some distances, if they are installed.
    pub fn check_distances(&self, metric: Metric) -> Result<(), TableError> {
        if self.has(metric)? { self.distances(metric)?.check() } else { Ok(()) }
    }

    /// The error for values or checkpoints that contradict what the caller knows.
    pub fn damaged(&self, how: impl Into<String>) -> TableError {
        self.values.damaged(how)
    }

    /// A block's values, four to a byte, for [`packed_value`](super::packed_value).
    pub fn values(&self, block: u64) -> Result<Vec<u8>, TableError> {
        let mut packed = vec![0; self.block_len(block).div_ceil(4)];
        if packed.is_empty() {
            return Err(self.damaged(format!("it has no block {block} of values")));
        }
        self.unpack_blocks(block, &mut packed)?;
        Ok(packed)
    }

    /// A block's values, [`VALUES_PER_WORD`](codec::VALUES_PER_WORD) to a word.
    pub fn value_words(&self, block: u64) -> Result<Vec<u64>, TableError> {
        Ok(codec::to_words(&self.values(block)?).collect())
    }

    /// A block's values with their distances, which must be installed.
    pub fn outcomes(&self, metric: Metric, block: u64) -> Result<Vec<Outcome>, TableError> {
        Ok(self.distance_block(metric, block, || self.value_words(block))?.outcomes())
    }

    /// A block of distances, not yet decoded. `values` must give the block's [`value_words`](Self::value_words), which
    /// the caller may have cached.
    pub fn distance_block(
        &self,
        metric: Metric,
        block: u64,
        values: impl FnOnce() -> Result<Vec<u64>, TableError>,
    ) -> Result<DistanceBlock, TableError> {
        let (file, values, entries) = (self.distances(metric)?, values()?, self.block_len(block));
        DistanceBlock::new(values, entries, file.unpack(block, entries * size_of::<u16>())?)
            .ok_or_else(|| file.damaged(format!("block {block} does not fit its values")))
    }

    /// All checkpoints.
    pub fn checkpoints(&self) -> Result<Vec<u64>, TableError> {
        let mut checkpoints = Vec::new();
        for block in 0..self.values.header.checkpoint_blocks() {
            checkpoints.extend(self.checkpoint_block(block)?);
        }
        Ok(checkpoints)
    }

    /// The number of runs. A run is the rows between two checkpoints of the index.
    pub fn runs(&self) -> u64 {
        self.values.header.checkpoints
    }

    /// The block that holds a run's checkpoint, and the checkpoint's place in it.
    pub fn locate_checkpoint(run: u64) -> (u64, usize) {
        (run / BLOCK_CHECKPOINTS, (run % BLOCK_CHECKPOINTS) as usize)
    }

    /// One block of checkpoints, checked to lie within the entries.
    pub fn checkpoint_block(&self, block: u64) -> Result<Vec<u64>, TableError> {
        let header = &self.values.header;
        if block >= header.checkpoint_blocks() {
            return Err(self.damaged("it has too few checkpoints"));
        }
        let count = (header.checkpoints - block * BLOCK_CHECKPOINTS).min(BLOCK_CHECKPOINTS) as usize;
        let block = header.entry_blocks() + block;
        codec::decode_checkpoints(&self.values.unpack(block, count * size_of::<u64>())?, count)
            .filter(|checkpoints| checkpoints.last().is_some_and(|&last| last <= header.entries))
            .ok_or_else(|| self.damaged(format!("block {block} does not hold checkpoints")))
    }

    fn block_len(&self, block: u64) -> usize {
        let entries = self.block_entries(block);
        (entries.end - entries.start) as usize
    }

    /// Unpacks the values of the blocks from `first` on into `packed`, which must end where a block does.
    pub fn unpack_blocks(&self, first: u64, packed: &mut [u8]) -> Result<(), TableError> {
        let block_bytes = (1 << self.values.header.block_bits) / 4;
        let blocks = first..first + packed.len().div_ceil(block_bytes) as u64;
        self.values.read_blocks(blocks, |block, stored| {
            let rest = &mut packed[(block - first) as usize * block_bytes..];
            let length = rest.len().min(block_bytes);
            let packed = &mut rest[..length];
            if self.values.decompress(block, stored, packed)? == length && codec::values_are_valid(packed) {
                Ok(())
            } else {
                Err(self.damaged(format!("block {block} does not hold values")))
            }
        })
    }

    fn distances(&self, metric: Metric) -> Result<&TableFile, TableError> {
        let path = || self.values.storage.path(&self.id().file_name(metric.kind()));
        self.installed_distances(metric)?.ok_or_else(|| TableError::new(&path(), Some(self.id()), TableFault::Missing))
    }

    fn installed_distances(&self, metric: Metric) -> Result<Option<&TableFile>, TableError> {
        let (slot, storage) = (&self.distances[metric as usize], &self.values.storage);
        if let Some(file) = slot.get() {
            return Ok(file.as_ref());
        }
        let file = match open_file(storage.clone(), self.id(), metric.kind()) {
            Err(error) if error.is_missing() && storage.may_grow() => return Ok(None),
            Err(error) if error.is_missing() => return Ok(slot.get_or_init(|| None).as_ref()),
            file => file?,
        };
        let (layout, summary) = (|header: &Header| (header.entries, header.block_bits), file.header.summary);
        let belongs = match metric {
            Metric::Dtc => summary == *self.summary(),
            Metric::Dte => summary.has_values_of(self.summary()),
        };
        if !belongs || layout(&file.header) != layout(&self.values.header) {
            let other = format!("the distances of other values than {}.wdl", self.id().slice);
            return Err(file.error(TableFault::Misplaced(other)));
        }
        Ok(slot.get_or_init(|| Some(file)).as_ref())
    }

    /// The header of a file of distances to the end for these values.
    pub fn ends_header(&self, summary: &Summary) -> Header {
        Header { kind: Kind::Ends, checkpoints: 0, summary: *summary, ..self.values.header }
    }

    /// The folder that the table was opened in.
    pub fn folder(&self) -> PathBuf {
        self.values.storage.path("")
    }
}

fn open_file(storage: Arc<dyn Storage>, id: TableId, kind: Kind) -> Result<TableFile, TableError> {
    let file = TableFile::open(storage, id, kind)?;
    if file.header.length <= MAX_BYTES_CHECKED_AT_OPEN && !file.storage.is_remote() {
        file.check()?;
    }
    Ok(file)
}
