//! A slice's two files, read as values, outcomes and checkpoints.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;

use super::file::TableFile;
use super::header::{BLOCK_CHECKPOINTS, Header};
use super::{DistanceBlock, Kind, Summary, TableError, TableFault, TableId, codec};
use crate::rules::Outcome;

/// A file no longer than this is checked whole when it is opened, which takes microseconds.
const CHECKED_WHOLE_BYTES: u64 = 128 << 10;

/// An open table. Its distances are opened when they are first needed.
pub struct Table {
    folder: PathBuf,
    values: TableFile,
    distances: OnceLock<TableFile>,
}

impl Table {
    /// Opens the values. [`TableError::is_missing`] tells an absent table from a bad one.
    pub fn open(folder: &Path, id: TableId) -> Result<Self, TableError> {
        Ok(Self { folder: folder.to_owned(), values: open_file(folder, id, Kind::Values)?, distances: OnceLock::new() })
    }

    /// Fails if either of a table's files is one that this release cannot judge, and so must not overwrite.
    pub fn check_replaceable(folder: &Path, id: TableId) -> Result<(), TableError> {
        let mut errors = Kind::ALL.into_iter().filter_map(|kind| TableFile::open(folder, id, kind).err());
        errors.find(TableError::may_be_sound).map_or(Ok(()), Err)
    }

    /// Which table this is.
    pub fn id(&self) -> TableId {
        self.values.header.id
    }

    /// The statistics and digests that the header gives.
    pub fn summary(&self) -> &Summary {
        &self.values.header.summary
    }

    /// The number of entries.
    pub fn entries(&self) -> u64 {
        self.values.header.entries
    }

    /// The number of blocks of entries.
    #[cfg(any(test, feature = "internals"))]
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

    /// Whether the distances are installed. Ones that are there but unusable are an error.
    pub fn has_distances(&self) -> Result<bool, TableError> {
        match self.distances() {
            Err(error) if error.is_missing() => Ok(false),
            other => other.map(|_| true),
        }
    }

    /// Checks every checksum of the values, and of the distances if they are installed.
    pub fn check(&self) -> Result<(), TableError> {
        self.values.check()?;
        if self.has_distances()? { self.distances()?.check() } else { Ok(()) }
    }

    /// The error for values or checkpoints that contradict what the caller knows.
    pub fn damaged(&self, how: impl Into<String>) -> TableError {
        self.values.damaged(how)
    }

    /// A block's values, four to a byte, for [`packed_value`](super::packed_value).
    pub fn values(&self, block: u64) -> Result<Vec<u8>, TableError> {
        let mut packed = vec![0; self.block_len(block).div_ceil(4)];
        self.unpack_block(block, &mut packed)?;
        Ok(packed)
    }

    /// Unpacks all values in parallel, four to a byte, lowest bits first, as `Value as u8`.
    /// `packed` must be just long enough for the entries that the caller's index has.
    pub fn unpack_values(&self, packed: &mut [u8]) -> Result<(), TableError> {
        if packed.len() as u64 != self.entries().div_ceil(4) {
            return Err(self.damaged("it has the wrong number of entries"));
        }
        let blocks = packed.par_chunks_mut((1 << self.values.header.block_bits) / 4);
        blocks.enumerate().try_for_each(|(block, packed)| self.unpack_block(block as u64, packed))
    }

    /// A block's values with their distances, which must be installed.
    pub fn outcomes(&self, block: u64) -> Result<Vec<Outcome>, TableError> {
        Ok(self.distance_block(block)?.outcomes(self.block_len(block)))
    }

    /// As [`outcomes`](Self::outcomes), for a caller that wants only a few of them.
    pub fn distance_block(&self, block: u64) -> Result<DistanceBlock, TableError> {
        let (file, packed, entries) = (self.distances()?, self.values(block)?, self.block_len(block));
        let mut planes = vec![0; entries * size_of::<u16>()];
        let length = file.unpack(block, &mut planes)?;
        DistanceBlock::new(packed, entries, &planes[..length])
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

    /// The block that holds a run's checkpoint, and the checkpoint's place in it.
    pub fn locate_checkpoint(run: u64) -> (u64, usize) {
        (run / BLOCK_CHECKPOINTS, (run % BLOCK_CHECKPOINTS) as usize)
    }

    /// One block of checkpoints, none of them past the entries.
    pub fn checkpoint_block(&self, block: u64) -> Result<Vec<u64>, TableError> {
        let header = &self.values.header;
        if block >= header.checkpoint_blocks() {
            return Err(self.damaged("it has too few checkpoints"));
        }
        let count = (header.checkpoints - block * BLOCK_CHECKPOINTS).min(BLOCK_CHECKPOINTS) as usize;
        let (block, mut bytes) = (header.entry_blocks() + block, vec![0; count * size_of::<u64>()]);
        let length = self.values.unpack(block, &mut bytes)?;
        codec::decode_checkpoints(&bytes[..length], count)
            .filter(|checkpoints| checkpoints.last().is_some_and(|&last| last <= header.entries))
            .ok_or_else(|| self.damaged(format!("block {block} does not hold checkpoints")))
    }

    fn block_len(&self, block: u64) -> usize {
        let entries = self.block_entries(block);
        (entries.end - entries.start) as usize
    }

    fn unpack_block(&self, block: u64, packed: &mut [u8]) -> Result<(), TableError> {
        if self.values.unpack(block, packed)? == packed.len() && codec::values_are_valid(packed) {
            Ok(())
        } else {
            Err(self.damaged(format!("block {block} does not hold values")))
        }
    }

    /// Absence is not remembered, since the file may be installed at any time.
    fn distances(&self) -> Result<&TableFile, TableError> {
        if let Some(file) = self.distances.get() {
            return Ok(file);
        }
        let file = open_file(&self.folder, self.id(), Kind::Distances)?;
        let shared = |header: &Header| (header.summary, header.entries, header.block_bits);
        if shared(&file.header) != shared(&self.values.header) {
            let other = format!("the distances of other values than {}.wdl", self.id().slice);
            return Err(file.error(TableFault::Misplaced(other)));
        }
        Ok(self.distances.get_or_init(|| file))
    }
}

fn open_file(folder: &Path, id: TableId, kind: Kind) -> Result<TableFile, TableError> {
    let file = TableFile::open(folder, id, kind)?;
    if file.header.length <= CHECKED_WHOLE_BYTES {
        file.check()?;
    }
    Ok(file)
}
