//! Games as text: FGN, the PGN-like record of an-do-ni-ai-na/fanorona.
//!
//! `file` reads each game in three stages: `tokens` cuts it into parts, `form` finds the variant and the first
//! position in the tags, and `read` plays the turns. `sgf` and `score_sheet` read the games of
//! boardspace.net and of spreadsheets.

mod error;
mod escape;
mod file;
mod form;
mod read;
mod score_sheet;
mod sgf;
#[cfg(test)]
mod tests;
mod tokens;
mod words;
mod write;

use std::fmt;

pub use error::RecordError;
pub use file::{Contents, RecordReader};
pub use form::Assumed;

use crate::message::same_in_every_language;
use crate::{Color, Position, Turn, Variant};

/// One game with its notes. It prints as FGN, which reads back as the same record.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    /// The tags, in their order, except those that the fields below hold.
    tags: Vec<(String, String)>,
    /// The board, the rules and any vela.
    pub variant: Variant,
    /// The position that the game starts from.
    pub first: Position,
    /// The turns without a capture that led to the first position.
    pub first_counter: u32,
    /// The number that the first turn bears.
    pub first_number: u32,
    /// The game is drawn after this many turns without a capture.
    pub limit: Option<u32>,
    /// The main line.
    pub main: Sequence,
    /// The result, as the record states it.
    pub result: GameResult,
}

/// The turns of a game, or of a variation.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sequence {
    /// The comments before the first turn.
    pub comments: Vec<String>,
    /// The turns, in order.
    pub entries: Vec<Entry>,
}

/// A turn with its notes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// The turn.
    pub turn: Turn,
    /// Its mark, such as `?!`.
    pub mark: Option<Mark>,
    /// PGN's numbered signs, such as `$14`, other than those that stand for a mark.
    pub signs: Vec<u8>,
    /// The comments after the turn.
    pub comments: Vec<String>,
    /// What could have been played instead of this turn.
    pub variations: Vec<Sequence>,
}

/// A verdict on a turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, derive_more::Display)]
#[display("{}", self.symbol())]
pub enum Mark {
    /// `!`
    Good,
    /// `?`
    Mistake,
    /// `!!`
    Brilliant,
    /// `??`
    Blunder,
    /// `!?`
    Interesting,
    /// `?!`
    Dubious,
}

/// How a record says that its game ended. A resignation or a clock may be the cause, so the turns need not show it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum GameResult {
    /// `*`
    #[default]
    Unfinished,
    /// `1-0` or `0-1`
    Won(Color),
    /// `1/2-1/2`
    Drawn,
}

impl Record {
    /// The most that is read from one file.
    pub const MAX_BYTES: usize = 16 << 20;
    /// The most tags, numbers, turns and notes in one game.
    pub const MAX_PARTS: usize = 250_000;
    /// The deepest nesting of variations.
    pub const MAX_DEPTH: usize = 32;

    /// A record with no tags and no turns.
    pub fn new(variant: Variant, first: Position) -> Self {
        let (tags, main, result) = Default::default();
        Self { tags, variant, first, first_counter: 0, first_number: 1, limit: None, main, result }
    }

    /// A tag's text, whatever the case of its name. The variant, position and result are fields, and not found here.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, text)| text)
    }

    /// The tags that no field stands for, as names and texts.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|(name, text)| (name.as_str(), text.as_str()))
    }

    /// Whether [`set_tag`](Self::set_tag) may be given a name: one that every program can read, and that no field holds.
    pub fn is_free_tag(name: &str) -> bool {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
            && !form::is_field(name)
    }

    /// Gives a tag, such as `White` or `Event`, any text.
    pub fn set_tag(&mut self, name: &str, text: impl Into<String>) {
        debug_assert!(!form::is_field(name));
        match self.tags.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = text.into(),
            None => self.tags.push((name.to_owned(), text.into())),
        }
    }

    /// Takes a tag away, whatever the case of its name, and gives its text.
    pub fn remove_tag(&mut self, name: &str) -> Option<String> {
        self.tags.extract_if(.., |(known, _)| known.eq_ignore_ascii_case(name)).last().map(|(_, text)| text)
    }

    /// What is written before the turn that follows `played` others: `7.` for White's and `7...` for Black's.
    pub fn number(&self, played: usize) -> String {
        let halves = played as u64 + u64::from(self.first.side_to_move() == Color::Black);
        format!("{}{}", u64::from(self.first_number) + halves / 2, if halves.is_multiple_of(2) { "." } else { "..." })
    }
}

/// Each game in a file's bytes as it would be written, or why it cannot be read.
pub fn rewrite_games(bytes: &[u8]) -> Vec<Result<String, String>> {
    let games = Record::read_each(bytes, Assumed::default()).map_or_else(|error| vec![Err(error)], Iterator::collect);
    games.into_iter().map(|game| game.map(|record| record.to_string()).map_err(|error| error.to_string())).collect()
}

impl From<Turn> for Entry {
    fn from(turn: Turn) -> Self {
        Self { turn, mark: None, signs: Vec::new(), comments: Vec::new(), variations: Vec::new() }
    }
}

impl FromIterator<Turn> for Sequence {
    fn from_iter<I: IntoIterator<Item = Turn>>(turns: I) -> Self {
        Self { comments: Vec::new(), entries: turns.into_iter().map(Entry::from).collect() }
    }
}

impl Mark {
    /// Every mark, in the order of PGN's signs `$1` to `$6`.
    pub const ALL: [Self; 6] =
        [Self::Good, Self::Mistake, Self::Brilliant, Self::Blunder, Self::Interesting, Self::Dubious];

    /// The mark with this symbol.
    pub fn read(symbol: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mark| mark.symbol() == symbol)
    }

    /// The mark as it is written after a turn, such as `?!`.
    pub fn symbol(self) -> &'static str {
        ["!", "?", "!!", "??", "!?", "?!"][self as usize]
    }
}

impl GameResult {
    fn read(word: &str) -> Option<Self> {
        let dashes = ['\u{2010}', '\u{2011}', '\u{2012}', '–', '—', '−'];
        match word.trim_end_matches([',', '.']).replace(dashes, "-").as_str() {
            "*" => Some(Self::Unfinished),
            "1-0" => Some(Self::Won(Color::White)),
            "0-1" => Some(Self::Won(Color::Black)),
            "1/2-1/2" | "½-½" => Some(Self::Drawn),
            _ => None,
        }
    }
}

same_in_every_language!(GameResult);

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unfinished => "*",
            Self::Won(Color::White) => "1-0",
            Self::Won(Color::Black) => "0-1",
            Self::Drawn => "1/2-1/2",
        })
    }
}
