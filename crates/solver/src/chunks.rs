//! A slice's entries in pieces: chunks for the threads, and pages for scanning.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;

/// The entries of one parallel job.
const CHUNK: usize = 1 << 15;
/// The entries that are scanned together.
pub const PAGE: usize = 128;

/// The ranges of entries of the parallel jobs.
pub fn chunks(entries: usize) -> impl IndexedParallelIterator<Item = Range<u64>> {
    (0..entries.div_ceil(CHUNK))
        .into_par_iter()
        .with_max_len(64)
        .map(move |chunk| (chunk * CHUNK) as u64..entries.min((chunk + 1) * CHUNK) as u64)
}

/// The entries of a job of a first pass. A small slice gets small ones, so that no thread is left alone with
/// the last one for long.
pub fn first_pass_length(entries: usize) -> usize {
    (entries / 256).clamp(PAGE, CHUNK)
}

/// Appends the entries of a page whose bytes are `wanted`, with no branch on them.
#[inline(always)]
pub fn scan_page(first: u64, page: &[AtomicU8], wanted: impl Fn(u8) -> bool, found: &mut Vec<u64>) {
    let (mut places, mut count) = ([0u8; PAGE], 0);
    for (place, byte) in page.iter().enumerate() {
        places[count % PAGE] = place as u8;
        count += usize::from(wanted(byte.load(Relaxed)));
    }
    found.extend(places[..count].iter().map(|&place| first + u64::from(place)));
}
