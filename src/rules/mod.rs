//! The game itself: boards, positions, turns, symmetry and rule sets.
//!
//! The public types have no generic parameters. Behind them, [`Grid`] plays on bitboards, once for
//! each [`Kernel`]: a word size together with the instructions that may be used on it.

mod axes;
mod bits;
mod board;
mod chain;
mod error;
mod geometry;
mod grid;
mod kernel;
mod perft;
mod position;
mod rule_set;
mod slice;
mod symmetry;
mod turn;
mod value;
#[cfg(feature = "cli")]
mod variant;
#[cfg(feature = "cli")]
mod vela;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use bits::Bits;
pub use board::{Board, Point};
pub use error::SetupError;
pub use grid::{Aims, Grid, Stones};
pub use kernel::{Instructions, Kernel, Portable, Task};
pub use perft::{perft, perft_distinct};
pub use position::{Color, Position};
pub use rule_set::Rules;
pub use slice::Slice;
pub use symmetry::{Symmetries, Symmetry};
pub use turn::{Capture, Step, Turn};
pub use value::{Outcome, Value};
#[cfg(feature = "cli")]
pub use variant::Variant;
#[cfg(feature = "cli")]
pub use vela::{NoCapture, Vela};
