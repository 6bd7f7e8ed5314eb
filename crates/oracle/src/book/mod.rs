//! The book: proved bounds of the positions that games reach most often. docs/oracle.md gives its format.

mod file;
mod findings;
mod maker;

pub use file::{Book, BookEntry, BookFault, Entries, WholeBook};
pub use maker::{BookMaker, Recheck};

use fanorona_rules::Slice;

/// Sivy's book was proved over these slices and those below them, so some of its values can be played out only with
/// them. The first is the next step after the default tables.
pub fn sivy_book_slices() -> [Slice; 2] {
    [4, 5].map(|opponent| Slice::new(5, opponent).expect("both sides have stones"))
}
