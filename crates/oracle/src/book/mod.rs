//! The book: proved bounds of the positions that games reach most often. docs/oracle.md gives its format.
//!
//! Its entries have a fixed width and lie in order, so it is searched as it is, with nothing to unpack.

mod findings;
mod maker;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use fanorona_rules::{Board, Rules, Stones, Value};
use fanorona_tables::Bounds;
pub use maker::{BookMaker, Recheck};

const MAGIC: &[u8; 10] = b"FANOBOOK\x01\x00";
const VALUES: [Value; 3] = [Value::Loss, Value::Draw, Value::Win];
const NO_TURN: u8 = u8::MAX;

/// Some bytes are not a book.
#[derive(Debug, thiserror::Error)]
#[error("is not a book of this version, or is damaged")]
pub struct NotABook;

/// What the book holds of a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Entry {
    pub bounds: Bounds,
    /// The turn with which the proof of the lower bound begins, by its place among the distinct successors.
    pub turn: Option<u8>,
    /// The last round of the book's making in which the position was searched.
    pub round: u8,
}

impl Entry {
    const OPEN: Self = Self { bounds: Bounds::ANY, turn: None, round: 0 };

    /// What two entries of one position hold together.
    fn and(self, other: Self) -> Self {
        let turn = match self.bounds.low.cmp(&other.bounds.low) {
            Ordering::Less => other.turn,
            Ordering::Equal => self.turn.or(other.turn),
            Ordering::Greater => self.turn,
        };
        Self { bounds: self.bounds.and(other.bounds), turn, round: self.round.max(other.round) }
    }
}

/// One game's entries by their canonical stones, while a book is being made.
pub type Entries = BTreeMap<Stones<u128>, Entry>;

/// A book's bytes, divided by game.
#[derive(Default)]
pub struct Book<'a>(BTreeMap<(Board, Rules), Section<'a>>);

/// The entries of one board and rule set.
#[derive(Clone, Copy)]
pub struct Section<'a> {
    /// The bytes of one side's stones.
    set_bytes: usize,
    bytes: &'a [u8],
}

impl<'a> Book<'a> {
    pub fn built_in() -> &'static Book<'static> {
        static BOOK: LazyLock<Book<'static>> =
            LazyLock::new(|| Book::divide(fanorona_data::BOOK).expect("the tests read the built-in book"));
        &BOOK
    }

    /// Reads a file's bytes, and checks their checksum.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, NotABook> {
        let (body, sum) = bytes.split_last_chunk().ok_or(NotABook)?;
        Self::divide(bytes).filter(|_| crc32fast::hash(body) == u32::from_le_bytes(*sum)).ok_or(NotABook)
    }

    fn divide(bytes: &'a [u8]) -> Option<Self> {
        let (mut rest, mut book) = (bytes.split_last_chunk::<4>()?.0.strip_prefix(MAGIC)?, Self::default());
        while !rest.is_empty() {
            let (&[columns, rows, rules], tail) = rest.split_first_chunk()?;
            let (count, tail) = tail.split_first_chunk()?;
            let game = (Board::new(columns.into(), rows.into()).ok()?, *Rules::ALL.get(usize::from(rules))?);
            let mut section = Section::empty(game.0);
            let length = (u32::from_le_bytes(*count) as usize).checked_mul(section.entry_bytes())?;
            (section.bytes, rest) = tail.split_at_checked(length)?;
            book.0.insert(game, section);
        }
        Some(book)
    }

    pub fn section(&self, board: Board, rules: Rules) -> Section<'a> {
        self.0.get(&(board, rules)).copied().unwrap_or(Section::empty(board))
    }

    /// The bytes of this book with other entries for one game.
    pub fn with_entries(&self, (board, rules): (Board, Rules), entries: &Entries) -> Vec<u8> {
        let (mut section, mut encoded) = (Section::empty(board), Vec::new());
        for (&stones, &Entry { bounds, turn, round }) in entries {
            encoded.extend(&section.key(stones)[..2 * section.set_bytes]);
            encoded.extend([bounds.low as u8 | (bounds.high as u8) << 2 | round << 4, turn.unwrap_or(NO_TURN)]);
        }
        section.bytes = &encoded;
        let (mut sections, mut bytes) = (self.0.clone(), MAGIC.to_vec());
        sections.insert((board, rules), section);
        for ((board, rules), section) in sections {
            bytes.extend([board.columns() as u8, board.rows() as u8, rules as u8]);
            bytes.extend((section.len() as u32).to_le_bytes());
            bytes.extend(section.bytes);
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

impl Section<'_> {
    fn empty(board: Board) -> Self {
        Self { set_bytes: board.size().div_ceil(8) as usize, bytes: &[] }
    }

    /// The entry of some canonical stones.
    pub fn get(&self, stones: Stones<u128>) -> Option<Entry> {
        let (mut low, mut high, key) = (0, self.len(), &self.key(stones)[..2 * self.set_bytes]);
        while low < high {
            let middle = low.midpoint(high);
            match self.bytes[middle * self.entry_bytes()..][..key.len()].cmp(key) {
                Ordering::Less => low = middle + 1,
                Ordering::Greater => high = middle,
                Ordering::Equal => return self.entry(middle),
            }
        }
        None
    }

    pub fn entries(&self) -> Entries {
        (0..self.len()).filter_map(|at| Some((self.stones(at), self.entry(at)?))).collect()
    }

    fn len(&self) -> usize {
        self.bytes.len() / self.entry_bytes()
    }

    fn entry_bytes(&self) -> usize {
        2 * self.set_bytes + 2
    }

    /// The bytes with which the entry of some stones begins, and zeros after them.
    fn key(&self, stones: Stones<u128>) -> [u8; size_of::<Stones<u128>>()] {
        let mut key = [0; _];
        for (bytes, set) in key.chunks_mut(self.set_bytes).zip([stones.mover, stones.opponent]) {
            bytes.copy_from_slice(&set.to_be_bytes()[size_of::<u128>() - self.set_bytes..]);
        }
        key
    }

    fn stones(&self, at: usize) -> Stones<u128> {
        let set = |side: usize| -> u128 {
            let bytes = &self.bytes[at * self.entry_bytes() + side * self.set_bytes..][..self.set_bytes];
            bytes.iter().fold(0, |set, &byte| set << 8 | u128::from(byte))
        };
        Stones { mover: set(0), opponent: set(1) }
    }

    fn entry(&self, at: usize) -> Option<Entry> {
        let &[flags, turn] = self.bytes[..(at + 1) * self.entry_bytes()].last_chunk()?;
        let value = |shift: u8| VALUES.get(usize::from(flags >> shift & 3)).copied();
        let bounds = Bounds { low: value(0)?, high: value(2)? };
        Some(Entry { bounds, turn: (turn != NO_TURN).then_some(turn), round: flags >> 4 })
    }
}
