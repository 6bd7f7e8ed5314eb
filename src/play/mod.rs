//! Games as people and programs play them.

mod game;
mod lesson;
mod saved;

pub use game::{Game, Status};
pub use lesson::{Language, Lesson};
