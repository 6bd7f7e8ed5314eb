//! A slice's cells, which threads share. They lie eight to an atomic word, so that a page is read in a few steps.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::cell::Cell;
use super::chunks::PAGE;
use super::slab::{SharedSlab, Slab};

pub struct Cells(SharedSlab<AtomicU64>);

/// Where in its word an entry's cell lies.
#[inline(always)]
fn shift(entry: u64) -> u64 {
    let byte = if cfg!(target_endian = "little") { entry % 8 } else { 7 - entry % 8 };
    8 * byte
}

impl Cells {
    /// `bytes` has a cell for each entry, filled up to whole pages.
    pub fn new(bytes: Slab) -> Self {
        Self(bytes.share())
    }

    /// The word that holds an entry's cell.
    #[inline(always)]
    pub fn word(&self, entry: u64) -> &AtomicU64 {
        &self.0[entry as usize / 8]
    }

    #[inline(always)]
    pub fn get(&self, entry: u64) -> Cell {
        Cell((self.word(entry).load(Relaxed) >> shift(entry)) as u8)
    }

    /// Sets a cell of a page that no other thread writes.
    #[inline(always)]
    pub fn set(&self, entry: u64, cell: Cell) {
        let word = self.word(entry).load(Relaxed) & !(0xff << shift(entry));
        self.word(entry).store(word | u64::from(cell.0) << shift(entry), Relaxed);
    }

    /// Changes a cell in one atomic step, and gives it as it was and as it is.
    #[inline(always)]
    pub fn update(&self, entry: u64, change: impl Fn(Cell) -> Cell) -> (Cell, Cell) {
        let mut word = self.word(entry).load(Relaxed);
        loop {
            let before = Cell((word >> shift(entry)) as u8);
            let after = change(before);
            let changed = word ^ u64::from(before.0 ^ after.0) << shift(entry);
            match self.word(entry).compare_exchange_weak(word, changed, Relaxed, Relaxed) {
                Ok(_) => return (before, after),
                Err(now) => word = now,
            }
        }
    }

    /// The cells of the page that begins at an entry.
    #[inline(always)]
    pub fn page(&self, first: u64) -> [u8; PAGE] {
        let mut page = [0; PAGE];
        for (bytes, word) in page.as_chunks_mut().0.iter_mut().zip(&self.0[first as usize / 8..][..PAGE / 8]) {
            *bytes = word.load(Relaxed).to_ne_bytes();
        }
        page
    }

    /// Changes each cell of a page that no other thread writes.
    #[inline(always)]
    pub fn change_page(&self, first: u64, change: impl Fn(Cell) -> Cell) {
        let page = self.page(first).map(|cell| change(Cell(cell)).0);
        for (&bytes, word) in page.as_chunks().0.iter().zip(&self.0[first as usize / 8..]) {
            word.store(u64::from_ne_bytes(bytes), Relaxed);
        }
    }
}
