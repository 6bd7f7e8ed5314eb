//! Games as people and programs play them.

mod analysis;
mod books;
mod choice;
mod ending;
mod game;
mod input;
mod lesson;
mod level;
mod lookup;
mod player;
mod protocol;
mod rematch;
mod saved;
mod survey;
mod thought;

pub use analysis::Verdict;
pub use analysis::{Analysis, Effort};
pub use books::Books;
pub use choice::{Choice, Source};
pub use game::{Game, Status};
pub use input::{Event, Input, first_word};
pub use lesson::{Language, Lesson};
pub use level::Level;
pub use player::Player;
pub use protocol::{Settings, speak};
pub use thought::is_ending;
