//! Perfect play for Fanorona.

mod audit;
mod index;
mod rules;
mod table;

pub use rules::{
    Board, Capture, Color, Point, Position, Rules, SetupError, Slice, Step, Turn, Value, perft, perft_distinct,
};
pub use table::{TableError, TableFault, TableId};
