//! One file, as a header and numbered blocks of bytes.
//!
//! No descriptor is kept, since hundreds of files would pass the usual limits. Every block's checksum takes in the
//! header that was first read, so if the file changes later, a read gives that table's bytes or an error.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{self, Path, PathBuf};

use memmap2::{Mmap, MmapOptions};
use zstd::bulk::Decompressor;
use zstd::zstd_safe::WriteBuf;

use super::header::{DIRECTORY_LINE_BYTES, HEADER_BYTES, Header, Seal};
use super::{Kind, TableError, TableFault, TableId};

/// Twice what the largest block holds unpacked. It bounds what a damaged directory can make a reader allocate.
const MAX_STORED_BYTES: u64 = 4 << 20;
/// A check of the whole file reads the directory in parts of this many lines.
const BLOCKS_PER_CHECK: u64 = 4096;
const MAX_BUFFER_BYTES: u64 = 128 << 10;

thread_local! {
    // Making a context costs more than unpacking a block.
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// How a file's blocks are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Through a mapping. The system kills the process if it reads there after the file has been cut short.
    Mapped,
    /// By opening the file anew each time, which takes some microseconds more.
    Reopened,
}

/// A file whose header and length have been checked. Each block is checked when it is read.
pub struct TableFile {
    pub header: Header,
    /// As the caller gave it, for messages.
    path: PathBuf,
    /// Still names the file after the process changes its working folder.
    absolute_path: PathBuf,
    map: Option<Mmap>,
    seal: Seal,
}

impl TableFile {
    pub fn open(folder: &Path, id: TableId, kind: Kind, access: Access) -> Result<Self, TableError> {
        let path = id.path(folder, kind);
        let failed = |fault| TableError::new(&path, Some(id), fault);
        let (header, seal, file) = read_header(&path, id, kind).map_err(failed)?;
        let absolute_path = path::absolute(&path).map_err(|error| failed(TableFault::Read(error)))?;
        let mut options = MmapOptions::new();
        options.len(usize::try_from(header.length).unwrap_or(usize::MAX));
        // SAFETY: the mapping is only read, and stays as it is while nothing writes into the file. Tables are written
        // under another name and put in place by rename, which leaves a mapped one untouched.
        let map = (access == Access::Mapped).then(|| unsafe { options.map(&file) }).transpose();
        let map = map.map_err(|error| failed(TableFault::Read(error)))?;
        Ok(Self { header, path, absolute_path, map, seal })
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
        let blocks = self.header.blocks();
        (0..blocks)
            .step_by(BLOCKS_PER_CHECK as usize)
            .try_for_each(|first| self.read_blocks(first..blocks.min(first + BLOCKS_PER_CHECK), |_, _| Ok(())))
    }

    /// Reads a block and unpacks it, into at most `max_bytes`.
    pub fn unpack(&self, block: u64, max_bytes: usize) -> Result<Vec<u8>, TableError> {
        let mut bytes = Vec::with_capacity(max_bytes);
        self.read_blocks(block..block + 1, |_, stored| self.decompress(block, stored, &mut bytes).map(drop))?;
        Ok(bytes)
    }

    /// Unpacks a block's stored bytes into the start of `into`, and gives their length there.
    pub fn decompress(
        &self,
        block: u64,
        stored: &[u8],
        into: &mut (impl WriteBuf + ?Sized),
    ) -> Result<usize, TableError> {
        if stored.is_empty() {
            return Ok(0);
        }
        DECOMPRESSOR
            .with_borrow_mut(|decompressor| decompressor.decompress_to_buffer(stored, into))
            .map_err(|error| self.damaged(format!("block {block} does not unpack ({error})")))
    }

    /// Gives `visit` each block's number and stored bytes, once they have passed their checksum.
    pub fn read_blocks(
        &self,
        blocks: Range<u64>,
        visit: impl FnMut(u64, &[u8]) -> Result<(), TableError>,
    ) -> Result<(), TableError> {
        match &self.map {
            Some(map) => self.read_from(Cursor::new(&map[..]), blocks, visit),
            None => {
                self.read_from(File::open(&self.absolute_path).map_err(|error| self.read_error(error))?, blocks, visit)
            }
        }
    }

    fn read_from(
        &self,
        mut file: impl Read + Seek,
        blocks: Range<u64>,
        mut visit: impl FnMut(u64, &[u8]) -> Result<(), TableError>,
    ) -> Result<(), TableError> {
        let outside = |block: u64| self.damaged(format!("block {block} lies outside it"));
        if blocks.end > self.header.blocks() {
            return Err(outside(blocks.end - 1));
        }
        let failed = |error| self.read_error(error);
        let (mut start, lines) = read_directory(&mut file, &self.header, blocks.clone()).map_err(failed)?;
        file.seek(SeekFrom::Start(start.min(self.header.length))).map_err(failed)?;
        let wanted = lines.last().map_or(0, |line| line.end.saturating_sub(start));
        let (mut file, mut stored) = (BufReader::with_capacity(wanted.min(MAX_BUFFER_BYTES) as usize, file), vec![]);
        for (block, DirectoryLine { end, checksum }) in blocks.zip(lines) {
            if !(start..=self.header.length).contains(&end) || end - start > MAX_STORED_BYTES {
                return Err(outside(block));
            }
            stored.resize((end - start) as usize, 0);
            file.read_exact(&mut stored).map_err(failed)?;
            if self.seal.checksum(block, &stored) != checksum {
                return Err(self.damaged(format!("block {block} fails its checksum")));
            }
            visit(block, &stored)?;
            start = end;
        }
        Ok(())
    }

    /// The file was whole when it was opened, so a read that ends early means that it has been written into since.
    #[cold]
    fn read_error(&self, error: io::Error) -> TableError {
        let expected = self.header.length;
        self.error(match fs::metadata(&self.absolute_path).map(|file| file.len()) {
            _ if error.kind() != io::ErrorKind::UnexpectedEof => TableFault::reading(error),
            Ok(found) if found < expected => TableFault::CutShort { found, expected },
            _ => TableFault::damaged("it changed while it was read"),
        })
    }
}

/// Reads the header, and checks it against the file's path and length.
fn read_header(path: &Path, id: TableId, kind: Kind) -> Result<(Header, Seal, File), TableFault> {
    let metadata = fs::metadata(path).map_err(TableFault::reading)?;
    // Opening a named pipe would wait for ever.
    if !metadata.is_file() {
        return Err(TableFault::NotATable);
    }
    let (mut file, mut bytes) = (File::open(path).map_err(TableFault::reading)?, Vec::with_capacity(HEADER_BYTES));
    (&file).take(HEADER_BYTES as u64).read_to_end(&mut bytes).map_err(TableFault::Read)?;
    let header = Header::decode(&bytes)?;
    if (header.id, header.kind) != (id, kind) {
        return Err(TableFault::Misplaced(format!("{}.{}", header.id, header.kind.extension())));
    }
    let (found, expected) = (file.metadata().map_err(TableFault::Read)?.len(), header.length);
    match found.cmp(&expected) {
        Ordering::Less => return Err(TableFault::CutShort { found, expected }),
        Ordering::Greater => return Err(TableFault::Damaged(format!("it goes on past its {expected} bytes"))),
        Ordering::Equal => {}
    }
    // Blocks lie end to end, so this leaves no byte outside a checksum.
    let after_last = header.blocks()..header.blocks();
    if header.first_block() > found
        || read_directory(&mut file, &header, after_last).map_err(TableFault::Read)?.0 != found
    {
        return Err(TableFault::damaged("its last block does not end where it does"));
    }
    Ok((header, Seal::new(&bytes), file))
}

struct DirectoryLine {
    /// The offset at which the block ends.
    end: u64,
    checksum: u32,
}

/// The offset at which the first of some blocks begins, and their lines of the directory.
fn read_directory(
    file: &mut (impl Read + Seek),
    header: &Header,
    blocks: Range<u64>,
) -> io::Result<(u64, Vec<DirectoryLine>)> {
    // A block begins where the one before it ends.
    let first = blocks.start.saturating_sub(1);
    let mut bytes = vec![[0; DIRECTORY_LINE_BYTES]; (blocks.end - first) as usize];
    file.seek(SeekFrom::Start(HEADER_BYTES as u64 + first * DIRECTORY_LINE_BYTES as u64))?;
    file.read_exact(bytes.as_flattened_mut())?;
    let mut lines = bytes.into_iter().map(|[end @ .., a, b, c, d]| DirectoryLine {
        end: u64::from_le_bytes(end),
        checksum: u32::from_le_bytes([a, b, c, d]),
    });
    let before = if blocks.start > 0 { lines.next() } else { None };
    Ok((before.map_or(header.first_block(), |line| line.end), lines.collect()))
}
