//! The byte that the solver keeps for each entry, and the array of those bytes.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::chunks::PAGE;
use super::slab::{SharedSlab, Slab};
use fanorona_rules::Value;

/// An entry's state. An *open* cell counts the entry's turns that are not yet known to lose. A *decided* cell holds a
/// win or a loss with its distance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cell(pub u8);

impl Cell {
    /// The most lines that a board has (13x5), and so the most steps.
    const MAX_STEPS: u8 = 160;
    /// Open, but an exit draws, so it cannot be lost.
    pub const SAFE: Self = Self(Self::MAX_STEPS + 1);
    /// Not a quiet position. Only the index of rules with no withdrawal has such entries.
    pub const VOID: Self = Self(Self::MAX_STEPS + 2);
    const DECIDED: u8 = Self::MAX_STEPS + 4;
    /// A cell holds a distance below this exactly. Of a longer one it holds only the parity, until the entry has been
    /// spread from and its distance is [`ARCHIVED`](Self::ARCHIVED).
    pub const DEEP: u16 = 42;
    /// Stands for a distance that has been moved to the slice's archive.
    pub const ARCHIVED: u16 = Self::DEEP + 2;

    /// Open, with this many quiet turns, and no exit better than a loss.
    #[inline(always)]
    pub fn open(turns: u32) -> Self {
        debug_assert!(turns <= Self::MAX_STEPS.into());
        Self(turns as u8)
    }

    #[inline(always)]
    pub fn win(distance: u16) -> Self {
        let kept = if distance < Self::DEEP { distance } else { Self::DEEP + distance % 2 };
        Self(Self::DECIDED + 2 * kept as u8)
    }

    #[inline(always)]
    pub fn loss(distance: u16) -> Self {
        Self(Self::win(distance).0 + 1)
    }

    /// The same value, with its distance moved to the archive.
    pub fn archived(self) -> Self {
        Self(Self::DECIDED + 2 * Self::ARCHIVED as u8 + self.0 % 2)
    }

    /// Whether the entry is undecided, and so may yet be won.
    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.0 <= Self::SAFE.0
    }

    /// Whether the entry may yet be lost, so that the cell counts its turns.
    #[inline(always)]
    pub fn is_counting(self) -> bool {
        self.0 <= Self::MAX_STEPS
    }

    /// The cell once one of its turns has been decided. If that turn `wins`, an open cell becomes `won`. Otherwise a
    /// counting cell becomes `counted`. Other cells do not change.
    #[inline(always)]
    pub fn after(self, wins: bool, won: Self, counted: Self) -> Self {
        let if_won = select_unpredictable(self.is_open(), won, self);
        select_unpredictable(wins, if_won, select_unpredictable(self.is_counting(), counted, self))
    }

    /// The value, with an open cell taken as a draw.
    #[inline(always)]
    pub fn value(self) -> Value {
        match self.0.checked_sub(Self::DECIDED) {
            None => Value::Draw,
            Some(code) if code % 2 == 0 => Value::Win,
            Some(_) => Value::Loss,
        }
    }

    /// The distance that a decided cell holds; for any other, more than `ARCHIVED`.
    #[inline(always)]
    pub fn distance(self) -> u16 {
        (self.0.wrapping_sub(Self::DECIDED) / 2).into()
    }

    /// Whether the entry is won within `distance`, which must be below [`DEEP`](Self::DEEP).
    #[inline(always)]
    pub fn wins_within(self, distance: u16) -> bool {
        self.0.is_multiple_of(2) & (self.distance() <= distance)
    }
}

/// A slice's cells, which threads share. They lie eight to an atomic word, so that a page is read in a few loads.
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
        Self(bytes.into())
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

    /// All the cells, for a time in which no thread shares them.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.0.bytes_mut()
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
}
