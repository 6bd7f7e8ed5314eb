//! Certificates as files.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bincode::{Encode, config};
use fanorona_audit::certificate::file::MAGIC;
use fanorona_rules::{Board, Color, Rules, Stones};

use super::{Certificate, CertificateFault, Claim, Part, Set};
use crate::convert;

pub const EXTENSION: &str = "proof";
/// The bytes of the magic, the version and the length.
const PREAMBLE: usize = 18;

impl Certificate {
    pub fn read(path: &Path) -> Result<Self, CertificateFault> {
        Self::from_bytes(&read_bytes(path).map_err(CertificateFault::Read)?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CertificateFault> {
        let read = fanorona_audit::certificate::Certificate::from_bytes(bytes)?;
        let (board, rules) = convert::board_and_rules(read.game);
        let parts = read.parts.into_iter().map(|part| Part::from_audit(board, part)).collect();
        Ok(Self { board, rules, parts, sets: read.sets.into_iter().map(|set| Set::from_audit(board, set)).collect() })
    }

    /// The file that holds some parts.
    pub fn bytes_of(board: Board, rules: Rules, parts: &[&Part]) -> Vec<u8> {
        Self::bytes_with_sets(board, rules, parts, &[])
    }

    /// The file that holds some parts and some sets. With no set it has version 1, which older programs read too.
    pub fn bytes_with_sets(board: Board, rules: Rules, parts: &[&Part], sets: &[&Set]) -> Vec<u8> {
        let mut body = Vec::new();
        put(&mut body, (board.columns() as u8, board.rows() as u8, rules.to_string(), parts.len() as u32));
        parts.iter().for_each(|part| part.put(&mut body));
        let version: u16 = if sets.is_empty() { 1 } else { 2 };
        if version == 2 {
            put(&mut body, sets.len() as u32);
            sets.iter().for_each(|set| set.put(&mut body));
        }
        let mut bytes = MAGIC.to_vec();
        put(&mut bytes, (version, (PREAMBLE + body.len() + 4) as u64));
        bytes.append(&mut body);
        let sum = crc32fast::hash(&bytes);
        put(&mut bytes, sum);
        bytes
    }
}

impl Part {
    /// About the bytes that it takes in a file.
    pub fn size(&self) -> usize {
        70 + 33 * self.cites.len() + self.stream.len()
    }

    fn put(&self, bytes: &mut Vec<u8>) {
        let stored = |stones: Stones<u128>, claim: Claim| (stones.mover, stones.opponent, claim as u8);
        let slices: Vec<_> = self.slices.iter().map(|slice| (slice.mover() as u8, slice.opponent() as u8)).collect();
        put(bytes, (stored(self.root.stones(), self.claim), self.root.side_to_move() == Color::Black, self.asked));
        put(bytes, (slices, self.positions, self.cites.len() as u32, self.stream.len() as u64));
        self.cites.iter().for_each(|cite| put(bytes, stored(cite.stones, cite.claim)));
        bytes.extend(&self.stream);
    }
}

impl Set {
    fn put(&self, bytes: &mut Vec<u8>) {
        put(bytes, self.roots.len() as u32);
        for (root, claim) in &self.roots {
            let Stones { mover, opponent } = root.stones::<u128>();
            put(bytes, (mover, opponent, *claim as u8, root.side_to_move() == Color::Black));
        }
        put(bytes, self.slices.len() as u8);
        self.slices.iter().for_each(|slice| put(bytes, (slice.mover() as u8, slice.opponent() as u8)));
        put(bytes, self.blocks.len() as u32);
        self.blocks.iter().for_each(|block| put(bytes, (block.first, block.positions, block.gaps.len() as u32)));
        self.blocks.iter().for_each(|block| bytes.extend(&block.gaps));
    }
}

/// The board that a certificate's first bytes name. Nothing is checked.
pub fn board_of(path: &Path) -> Option<Board> {
    let mut bytes = [0; PREAMBLE + 2];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut bytes)).ok().filter(|()| bytes.starts_with(MAGIC))?;
    Board::new(bytes[PREAMBLE].into(), bytes[PREAMBLE + 1].into()).ok()
}

/// A file's bytes, or only the first few if they are not a certificate's: something else may be endless.
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (fs::File::open(path)?, Vec::new());
    file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == MAGIC {
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Adds a choice to a stream that is not yet packed.
pub fn encode_choice(stream: &mut Vec<u8>, choice: u32) {
    bincode::encode_into_std_write(choice, stream, config::standard()).expect("a vector takes any bytes");
}

/// The certificates that lie directly in a folder, in order.
pub fn certificates_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<PathBuf>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    paths.sort();
    Ok(paths)
}

/// Adds numbers in their full width, little-endian.
fn put(bytes: &mut Vec<u8>, item: impl Encode) {
    bincode::encode_into_std_write(item, bytes, config::legacy()).expect("a vector takes any bytes");
}
