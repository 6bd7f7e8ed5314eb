//! Text to positions and turns, and back.
//!
//! Reading a position takes three stages: `pasted` strips what a page, an address or a protocol put
//! around it, `position` divides the rest into rows, side and counters, and `rows` places the stones.

mod diagram;
mod error;
mod illegal;
mod pasted;
mod position;
#[cfg(feature = "cli")]
mod record;
mod rows;
mod turn;
#[cfg(feature = "cli")]
mod vela;

pub use diagram::Diagram;
pub use error::NotationError;
#[cfg(feature = "cli")]
pub use error::excerpt;
#[cfg(feature = "cli")]
pub use position::{counters, read_position};
#[cfg(feature = "server")]
pub use record::RecordError;
#[cfg(all(feature = "cli", feature = "internals"))]
pub use record::rewrite_games;
#[cfg(feature = "cli")]
pub use record::{Assumed, Entry, GameResult, Mark, Record, Sequence};
