//! Certificates with any contents and a valid checksum, for tests and fuzzers.

use std::path::Path;

use super::{Certificate, Checker, Part, Source, conclusions};
use fanorona_rules::{Position, Rules};

/// Gives some bytes the length and the checksum that a certificate ends in, and checks them against a folder of
/// tables. Gives their rules and what they prove, if they pass.
pub fn check_sealed(bytes: &[u8], tables: &Path) -> Option<(Rules, Vec<(Position, String)>)> {
    let mut bytes = bytes.to_vec();
    let length = bytes.len() as u64 + 4;
    bytes.get_mut(10..18)?.copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let Certificate { board, rules, parts } = Certificate::from_bytes(&bytes).ok()?;
    let parts: Vec<&Part> = parts.iter().collect();
    Checker { board, rules, parts: &parts, source: Source::Resident(tables), memory: 1 << 26, on_part: &|_| {} }
        .run()
        .ok()?;
    Some((rules, conclusions(board, &parts)))
}
