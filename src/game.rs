//! A game together with its record.

use std::fmt;
use std::str::FromStr;

use fanorona_rules::Variant;
use fanorona_rules::notation::{Assumed, Record, excerpt};

use crate::{Board, GameResult, NotationError, Position, RecordError, Rules, Status, Turn};

/// A first position and the turns played from it, with tags and comments. It prints as an FGN record, and reads back as
/// the same game. A record's marks and variations are kept, and so are written again.
///
/// ```
/// use fanorona::{Board, Game, Position, Rules, Status};
///
/// let mut game = Game::new(Position::start(Board::SIVY), Rules::Standard);
/// game.set_tag("White", "Rakoto")?;
/// game.play(&game.read_turn("f2-e3A")?)?;
/// game.add_comment("a proved draw");
/// assert_eq!(game.status(), Status::Ongoing);
/// assert!(game.to_string().ends_with("1. f2-e3A {a proved draw} *\n"));
/// assert_eq!(game.to_string().parse::<Game>()?, game);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Game {
    pub(crate) state: fanorona_play::Game,
    /// Always brought up to date with `state`.
    record: Record,
}

/// What a [`Game`] refuses.
///
/// ```
/// let error = "1. e2-e4".parse::<fanorona::Game>().unwrap_err();
/// assert!(error.to_string().starts_with("game 1, line 1: "));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// The record cannot be read.
    #[error(transparent)]
    Record(#[from] RecordError),
    /// A text that should be one game holds more.
    #[error("the record holds more than one game")]
    SeveralGames,
    /// The turn was made for another position, or under other rules.
    #[error("the turn {0}, which leads to {after}, is not one of this game's legal turns", after = .0.after())]
    ForeignTurn(Turn),
    /// No tag of this name can be set.
    #[error(
        "cannot set a tag named \"{}\": use letters, digits and underscores, and none of the names that give the game's \
         form, first position or result",
        excerpt(.0)
    )]
    TagName(String),
}

impl Game {
    /// The most bytes that [`read_all`](Self::read_all) takes.
    pub const MAX_RECORD_BYTES: usize = Record::MAX_BYTES;

    /// A game with no turns yet.
    pub fn new(first: Position, rules: Rules) -> Self {
        Self::from_record(Record::new(Variant::plain(first.board(), rules), first))
    }

    /// The games in a file's bytes, in any form that `fanorona analyze` reads. A game with a fault is an error in its
    /// place, and the rest follow. The board and the rules hold for a game whose tags do not give them.
    ///
    /// ```
    /// use fanorona::{Board, Game, Rules};
    ///
    /// let file = b"1. f2-e3A d5-d4A *\n\n1. a1-a2 *\n";
    /// let games: Vec<_> = Game::read_all(file, Board::SIVY, Rules::Standard)?.collect();
    /// assert!(matches!(&games[..], [Ok(game), Err(_)] if game.played().len() == 2));
    /// # Ok::<(), fanorona::RecordError>(())
    /// ```
    pub fn read_all(
        bytes: &[u8],
        board: Board,
        rules: Rules,
    ) -> Result<impl Iterator<Item = Result<Self, RecordError>> + use<>, RecordError> {
        Ok(Record::read_each(bytes, Assumed::plain(board, rules))?.map(|record| record.map(Self::from_record)))
    }

    fn from_record(record: Record) -> Self {
        Self { state: fanorona_play::Game::from_record(&record), record }
    }

    /// The rule set.
    pub fn rules(&self) -> Rules {
        self.state.variant().rules
    }

    /// Whether the vela's rules hold now. A game can be a vela only by its record's tags. While this is true, the
    /// values that tables and the oracle give for [`position`](Self::position) are not this game's.
    pub fn is_in_vela(&self) -> bool {
        self.state.variant().vela_at(&self.position()).is_some()
    }

    /// The position now.
    pub fn position(&self) -> Position {
        self.state.position()
    }

    /// Every position that has stood, from the first to the present one.
    pub fn positions(&self) -> Vec<Position> {
        self.state.positions()
    }

    /// The turns so far.
    pub fn played(&self) -> &[Turn] {
        self.state.played()
    }

    /// The legal turns. A draw does not end them, since records play on through repetitions.
    pub fn turns(&self) -> Vec<Turn> {
        self.state.turns()
    }

    /// The legal turn that a text names, in any form of [`Position::read_turn`].
    pub fn read_turn(&self, text: &str) -> Result<Turn, NotationError> {
        self.state.variant().parse_turn(&self.position(), text)
    }

    /// Plays a legal turn.
    pub fn play(&mut self, turn: &Turn) -> Result<(), GameError> {
        let own = self.read_turn(&turn.to_string()).ok().filter(|own| own == turn);
        self.state.play(own.ok_or_else(|| GameError::ForeignTurn(turn.clone()))?);
        self.state.update(&mut self.record);
        Ok(())
    }

    /// Takes back the last turn, with its notes.
    pub fn undo(&mut self) -> Option<Turn> {
        let turn = self.state.undo()?;
        self.state.update(&mut self.record);
        Some(turn)
    }

    /// How the game stands by the rules.
    pub fn status(&self) -> Status {
        self.state.status()
    }

    /// The result that the record states. A turn that is played or taken back sets it by the [`status`](Self::status).
    pub fn result(&self) -> GameResult {
        self.record.result
    }

    /// States a result that the turns do not show, such as a resignation.
    pub fn set_result(&mut self, result: GameResult) {
        self.record.result = result;
    }

    /// The names and texts of the tags, less those that give the game's form, first position and result.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.record.tags()
    }

    /// Gives a tag, such as `White` or `Event`, any text.
    pub fn set_tag(&mut self, name: &str, text: &str) -> Result<(), GameError> {
        if !Record::is_free_tag(name) {
            return Err(GameError::TagName(name.to_owned()));
        }
        self.record.set_tag(name, text);
        Ok(())
    }

    /// The comments on each of the [`positions`](Self::positions): those before the first turn, and then those after each.
    pub fn comments(&self) -> impl Iterator<Item = &[String]> {
        let main = &self.record.main;
        std::iter::once(&main.comments[..]).chain(main.entries.iter().map(|entry| &entry.comments[..]))
    }

    /// Adds a comment after the last turn.
    pub fn add_comment(&mut self, text: &str) {
        let main = &mut self.record.main;
        main.entries.last_mut().map_or(&mut main.comments, |entry| &mut entry.comments).push(text.to_owned());
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.record.fmt(f)
    }
}

/// Reads a record of one game, which is sivy under the standard rules unless its tags say otherwise.
impl FromStr for Game {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Self, GameError> {
        let mut games = Self::read_all(text.as_bytes(), Board::SIVY, Rules::Standard)?;
        let game = games.next().ok_or(RecordError::Empty)??;
        games.next().map_or(Ok(game), |_| Err(GameError::SeveralGames))
    }
}
