//! Games as people and programs play them.

#![deny(missing_docs)]

mod choice;
mod chooser;
mod counter;
mod drill;
mod engine;
mod game;
mod language;
mod lesson;
mod level;
mod line;
mod openings;
mod puzzle;
mod review;

pub use choice::{Choice, ChoiceRequest, ValuedLine};
pub use drill::{Drill, ExpectedReply, Judgement, Soundness};
pub use engine::{BestTurn, Engine, Limit};
pub use fanorona_oracle::is_ending;
pub use game::{Game, GameError, Status};
pub use language::Language;
pub use lesson::{Example, Lesson};
pub use level::Level;
pub use line::play_out;
pub use openings::{frequencies, opening_name};
pub use puzzle::{Difficulty, Puzzle, PuzzleError, PuzzleFinder, PuzzleSet};
pub use review::{Comparison, Performance, Remark, Review, Verdict, Worth, add_notes};
