//! Games as people and programs play them.

mod game;

pub use game::{Game, Status};
