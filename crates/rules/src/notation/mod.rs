//! Text to positions and turns, and back.
//!
//! Reading a position takes three stages: `pasted` strips what a page, an address or a protocol put
//! around it, `position` divides the rest into rows, side and counters, and `rows` places the stones.

mod diagram;
mod error;
mod illegal;
mod pasted;
mod position;
mod record;
mod rows;
mod turn;
mod vela;

pub use diagram::Diagram;
pub use error::NotationError;
pub use error::excerpt;
pub use position::{counters, read_position};
pub use record::RecordError;
pub use record::rewrite_games;
pub use record::{Assumed, Entry, GameResult, Mark, Record, Sequence};
