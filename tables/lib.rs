//! The results that ship inside the program.

#![deny(missing_docs)]

use std::sync::Arc;

use fanorona_platform::{MemoryStorage, Storage};

/// The digests and counts of every table that the project has built.
pub const MANIFEST: &str = include_str!("manifest.tsv");

/// The same for the distances to the end.
pub const ENDS: &str = include_str!("ends.tsv");

/// The proved values of the positions that games reach most often.
pub static BOOK: &[u8] = include_bytes!("book.bin");

macro_rules! files {
    ($($name:literal,)*) => { &[$(($name, include_bytes!($name))),*] };
}

/// All the certificates have passed `check --full`. The large one, which holds only a set, is too large to build in,
/// and is known by the digests of its pieces.
static FILES: &[(&str, &[u8])] = files![
    "book.bin.index",
    "proofs/3x3-standard.proof",
    "proofs/3x5-standard.proof",
    "proofs/3x7-standard.proof",
    "proofs/3x9-standard.proof",
    "proofs/5x1-standard.proof",
    "proofs/5x3-standard.proof",
    "proofs/5x5-approach-only.proof",
    "proofs/5x5-forced-chain.proof",
    "proofs/5x5-single-capture.proof",
    "proofs/5x5-standard.proof",
    "proofs/5x7-standard.proof",
    "proofs/7x3-standard.proof",
    "proofs/7x5-standard.proof",
    "proofs/9x1-standard.proof",
    "proofs/9x3-standard.proof",
    "proofs/9x5-standard-d3-e3A.proof",
    "proofs/9x5-standard-f2-e3A.proof",
    "proofs/9x5-standard.proof",
    "proofs/9x5-standard-4v3.guide",
    "proofs/9x5-standard-5v4.guide",
    "proofs/9x5-standard-7-stones.proof.digests",
];

/// The book as `book.bin` with its index, and the small certificates and the guides under `proofs/`. A program that
/// never calls this does not hold their bytes.
pub fn shipped() -> Arc<dyn Storage> {
    Arc::new(FILES.iter().copied().chain([("book.bin", BOOK)]).collect::<MemoryStorage>())
}
