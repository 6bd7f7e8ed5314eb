//! One mapped file, as a header and numbered blocks of bytes.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use zstd::bulk::Decompressor;

use super::header::{DIRECTORY_LINE_BYTES, HEADER_BYTES, Header, Seal};
use super::{Kind, TableError, TableFault, TableId};

thread_local! {
    // Making a context costs more than unpacking a block.
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// A file whose header and length have been checked. Each block is checked when it is read.
pub struct TableFile {
    pub header: Header,
    path: PathBuf,
    bytes: Mmap,
    seal: Seal,
}

impl TableFile {
    /// Maps a file, and keeps no descriptor.
    pub fn open(folder: &Path, id: TableId, kind: Kind) -> Result<Self, TableError> {
        let path = id.path(folder, kind);
        match map(&path).and_then(|bytes| Ok((checked_header(&bytes, id, kind)?, bytes))) {
            Ok((header, bytes)) => Ok(Self { header, path, seal: Seal::new(&bytes), bytes }),
            Err(fault) => Err(TableError::new(&path, Some(id), fault)),
        }
    }

    /// The error for contents that cannot be right.
    pub fn damaged(&self, how: impl Into<String>) -> TableError {
        self.error(TableFault::damaged(how))
    }

    /// An error that names this file.
    pub fn error(&self, fault: TableFault) -> TableError {
        TableError::new(&self.path, Some(self.header.id), fault)
    }

    /// Checks the checksum of every block.
    pub fn check(&self) -> Result<(), TableError> {
        (0..self.header.blocks()).try_for_each(|block| self.stored(block).map(drop))
    }

    /// Unpacks a block into the start of `into`, and gives its length.
    pub fn unpack(&self, block: u64, into: &mut [u8]) -> Result<usize, TableError> {
        let stored = self.stored(block)?;
        if stored.is_empty() {
            return Ok(0);
        }
        DECOMPRESSOR
            .with_borrow_mut(|decompressor| decompressor.decompress_to_buffer(stored, into))
            .map_err(|error| self.damaged(format!("block {block} does not unpack ({error})")))
    }

    /// A block's compressed bytes, once they have passed their checksum.
    fn stored(&self, block: u64) -> Result<&[u8], TableError> {
        let span = || -> Option<(&[u8], u32)> {
            let start = if block == 0 { self.header.first_block() } else { line(&self.bytes, block - 1)?.0 };
            let (end, checksum) = line(&self.bytes, block).filter(|_| block < self.header.blocks())?;
            Some((self.bytes.get(usize::try_from(start).ok()?..usize::try_from(end).ok()?)?, checksum))
        };
        match span() {
            Some((stored, checksum)) if self.seal.checksum(block, stored) == checksum => Ok(stored),
            Some(_) => Err(self.damaged(format!("block {block} fails its checksum"))),
            None => Err(self.damaged(format!("block {block} lies outside it"))),
        }
    }
}

fn map(path: &Path) -> Result<Mmap, TableFault> {
    // Opening a named pipe would wait for ever.
    if !fs::metadata(path).map_err(TableFault::reading)?.is_file() {
        return Err(TableFault::NotATable);
    }
    let file = File::open(path).map_err(TableFault::reading)?;
    // SAFETY: the mapping is only read, and stays as it is while nothing writes into the file. Tables
    // are written under another name and put in place by rename, which leaves a mapped one untouched.
    unsafe { Mmap::map(&file) }.map_err(TableFault::Read)
}

fn checked_header(bytes: &[u8], id: TableId, kind: Kind) -> Result<Header, TableFault> {
    let header = Header::decode(bytes)?;
    if (header.id, header.kind) != (id, kind) {
        return Err(TableFault::Misplaced(format!("{}.{}", header.id, header.kind.extension())));
    }
    let (found, expected) = (bytes.len() as u64, header.length);
    match found.cmp(&expected) {
        Ordering::Less => return Err(TableFault::CutShort { found, expected }),
        Ordering::Greater => return Err(TableFault::Damaged(format!("it goes on past its {expected} bytes"))),
        Ordering::Equal => {}
    }
    // Blocks lie end to end, so this leaves no byte outside a checksum.
    let end = match header.blocks().checked_sub(1) {
        Some(last) => line(bytes, last).map(|(end, _)| end),
        None => Some(header.first_block()),
    };
    if end != Some(found) {
        return Err(TableFault::damaged("its last block does not end where it does"));
    }
    Ok(header)
}

/// A block's end and checksum, from the directory.
fn line(bytes: &[u8], block: u64) -> Option<(u64, u32)> {
    let (lines, _) = bytes.get(HEADER_BYTES..)?.as_chunks::<DIRECTORY_LINE_BYTES>();
    let line = lines.get(usize::try_from(block).ok()?)?;
    Some((u64::from_le_bytes(*line.first_chunk()?), u32::from_le_bytes(*line.last_chunk()?)))
}
