//! A game: its turns, how it stands, and its record.

use std::iter;
use std::str::FromStr;

use fanorona_oracle::GameSoFar;
use fanorona_rules::notation::{Assumed, GameResult, Record, RecordError, excerpt};
use fanorona_rules::{Board, Color, Message, NoCapture, NotationError, Position, Rules, Turn, Variant, message};

/// How a game stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// The side to move has a turn, and no rule has drawn the game.
    Ongoing,
    /// Won by this side.
    Won(Color),
    /// Drawn, as the position has stood three times.
    Threefold,
    /// Drawn by the no-capture limit.
    Limit,
}

/// A first position and the turns played from it, with tags and comments. It prints as an FGN record, and reads back as
/// the same game. A record's marks and variations are kept, and so are written again.
///
/// ```
/// # mod fanorona { pub use {fanorona_play::*, fanorona_rules::*}; }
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
#[derive(Debug, Clone, PartialEq, Eq, derive_more::Display)]
#[display("{record}")]
pub struct Game {
    record: Record,
    /// The turns of the record's main line, without their notes.
    played: Vec<Turn>,
}

/// What a [`Game`] refuses.
///
/// ```
/// # use fanorona_play as fanorona;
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
        Self::from_position(Variant::plain(first.board(), rules), first)
    }

    /// A game of any form, such as a vela, from its set-up.
    pub fn start(variant: Variant) -> Self {
        Self::from_position(variant, variant.start())
    }

    /// A game of any form, from a position on the variant's board.
    pub fn from_position(variant: Variant, first: Position) -> Self {
        debug_assert_eq!(variant.board, first.board());
        Record::new(variant, first).into()
    }

    /// The games in a file's bytes, in any form that `fanorona analyze` reads. A game with a fault is an error in its
    /// place, and the rest follow. The board and the rules hold for a game whose tags do not give them.
    ///
    /// ```
    /// # mod fanorona { pub use {fanorona_play::*, fanorona_rules::*}; }
    /// use fanorona::{Board, Game, Rules};
    ///
    /// let file = b"1. f2-e3A d5-d4A *\n\n1. a1-a2 *\n";
    /// let games: Vec<_> = Game::read_all(file, Board::SIVY, Rules::Standard)?.collect();
    /// assert!(matches!(&games[..], [Ok(game), Err(_)] if game.played().len() == 2));
    /// # Ok::<(), fanorona_rules::notation::RecordError>(())
    /// ```
    pub fn read_all(
        bytes: &[u8],
        board: Board,
        rules: Rules,
    ) -> Result<impl Iterator<Item = Result<Self, RecordError>> + use<>, RecordError> {
        Ok(Record::read_each(bytes, Assumed::plain(board, rules))?.map(|record| record.map(Self::from)))
    }

    /// The record, with its tags, notes and variations.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The board, the rule set, and the vela's terms if the game is one.
    pub fn variant(&self) -> Variant {
        self.record.variant
    }

    /// The rule set.
    pub fn rules(&self) -> Rules {
        self.variant().rules
    }

    /// Whether the vela's rules hold now. While they do, the values that tables and the oracle give for
    /// [`position`](Self::position) are not this game's.
    pub fn is_in_vela(&self) -> bool {
        self.variant().vela_at(&self.position()).is_some()
    }

    /// The position before the first turn.
    pub fn first(&self) -> Position {
        self.record.first
    }

    /// The position now.
    pub fn position(&self) -> Position {
        self.played.last().map_or(self.first(), Turn::after)
    }

    /// Every position that has stood, from the first to the present one.
    pub fn positions(&self) -> Vec<Position> {
        iter::once(self.first()).chain(self.played.iter().map(Turn::after)).collect()
    }

    /// The turns so far.
    pub fn played(&self) -> &[Turn] {
        &self.played
    }

    /// The legal turns. A draw does not end them, since records and other programs play on through repetitions.
    pub fn turns(&self) -> Vec<Turn> {
        self.variant().turns(&self.position())
    }

    /// The legal turn that a text names, in any form of [`Position::read_turn`].
    pub fn read_turn(&self, text: &str) -> Result<Turn, NotationError> {
        self.variant().parse_turn(&self.position(), text)
    }

    /// Plays a turn, if it is legal.
    pub fn play(&mut self, turn: &Turn) -> Result<(), GameError> {
        let own = self.read_turn(&turn.to_string()).ok().filter(|own| own == turn);
        self.push(own.ok_or_else(|| GameError::ForeignTurn(turn.clone()))?);
        Ok(())
    }

    /// Plays a turn without checking it. The caller must have it from [`turns`](Self::turns) or the like.
    pub fn push(&mut self, turn: Turn) {
        self.record.main.entries.push(turn.clone().into());
        self.played.push(turn);
        self.restate_result();
    }

    /// Takes back the last turn, with its notes.
    pub fn undo(&mut self) -> Option<Turn> {
        let turn = self.played.pop()?;
        self.record.main.entries.pop();
        self.restate_result();
        Some(turn)
    }

    /// The number of turns without a capture after which the game is drawn, if it has such a limit.
    pub fn limit(&self) -> Option<u32> {
        self.record.limit
    }

    /// Sets or lifts the no-capture limit.
    pub fn set_limit(&mut self, limit: Option<u32>) {
        let before = self.status();
        self.record.limit = limit;
        if self.status() != before {
            self.restate_result();
        }
    }

    /// The turns without a capture that led to the first position.
    pub fn first_counter(&self) -> u32 {
        self.record.first_counter
    }

    /// Says how many turns without a capture led to the first position.
    pub fn set_first_counter(&mut self, turns: u32) {
        self.record.first_counter = turns;
        self.restate_result();
    }

    /// The turns since the last capture. Until the game has one, those that led to its first position count too.
    pub fn counter(&self) -> u32 {
        let paikas = self.paikas();
        let before = if paikas == self.played.len() { self.first_counter() } else { 0 };
        before.saturating_add(u32::try_from(paikas).unwrap_or(u32::MAX))
    }

    /// All of the game that its value depends on, for an analysis.
    pub fn so_far(&self) -> GameSoFar<'static> {
        GameSoFar {
            variant: self.variant(),
            positions: self.positions().into(),
            limit: self.limit(),
            counter: self.counter(),
        }
    }

    /// How many more turns without a capture draw the game, if it has a limit.
    pub fn quiet_left(&self) -> Option<u32> {
        self.limit().map(|limit| limit.saturating_sub(self.counter()))
    }

    /// How the game stands by the rules. A win comes before a draw that the same turn would bring.
    pub fn status(&self) -> Status {
        let so_far = self.so_far();
        if let Some(winner) = self.variant().winner(&self.position()) {
            Status::Won(winner)
        } else if so_far.is_threefold() {
            Status::Threefold
        } else if so_far.is_drawn() {
            Status::Limit
        } else {
            Status::Ongoing
        }
    }

    /// The result and its cause, as in `White wins: Black has no stone left`; `None` while the game goes on.
    pub fn verdict(&self) -> Option<Message> {
        let position = self.position();
        let winner = match self.status() {
            Status::Ongoing => return None,
            Status::Threefold => return Some(message!("Draw: the position has stood three times")),
            Status::Limit => return Some(message!("Draw: {count} turns without a capture", count = self.counter())),
            Status::Won(winner) => winner,
        };
        let (loser, mover) = (!winner, position.side_to_move());
        Some(match self.variant().vela_at(&position).filter(|vela| vela.challenger == mover) {
            _ if position.count(loser) == 0 => message!("{winner} wins: {loser} has no stone left", winner, loser),
            Some(vela) if vela.no_capture == NoCapture::Wins => {
                message!("{winner} wins: {loser} offers no capture", winner, loser)
            }
            Some(_) => message!("{winner} wins: {loser}, the challenger, has no capture", winner, loser),
            None => message!("{winner} wins: {loser} cannot move", winner, loser),
        })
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
        iter::once(&main.comments[..]).chain(main.entries.iter().map(|entry| &entry.comments[..]))
    }

    /// Adds a comment after the last turn.
    pub fn add_comment(&mut self, text: &str) {
        let main = &mut self.record.main;
        main.entries.last_mut().map_or(&mut main.comments, |entry| &mut entry.comments).push(text.to_owned());
    }

    fn restate_result(&mut self) {
        self.record.result = match self.status() {
            Status::Ongoing => GameResult::Unfinished,
            Status::Won(winner) => GameResult::Won(winner),
            Status::Threefold | Status::Limit => GameResult::Drawn,
        };
    }

    /// The number of turns played since the last capture.
    fn paikas(&self) -> usize {
        self.played.iter().rev().take_while(|turn| !turn.is_capture()).count()
    }
}

/// The game after the last turn of a record's main line.
impl From<Record> for Game {
    fn from(record: Record) -> Self {
        Self { played: record.main.entries.iter().map(|entry| entry.turn.clone()).collect(), record }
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

#[cfg(test)]
mod tests {
    use super::*;
    use fanorona_rules::Vela;

    #[test]
    fn a_game_of_any_form_is_the_same_when_resumed() {
        let mut rng = fastrand::Rng::with_seed(2);
        let velas = [None, Some((Color::White, NoCapture::Loses)), Some((Color::Black, NoCapture::Wins))];
        for board in ["sivy", "dimy", "catat", "9x1", "3x3"].map(|name| name.parse::<Board>().unwrap()) {
            for (&rules, terms) in Rules::ALL.iter().flat_map(|rules| velas.map(|terms| (rules, terms))) {
                let vela = terms.map(|(challenger, reading)| Vela::new(board, challenger, None, reading).unwrap());
                let mut game = Game::start(Variant { board, rules, vela });
                game.set_limit(Some(20));
                while game.status() == Status::Ongoing {
                    game.push(rng.choice(game.turns()).unwrap());
                    if game.played().len() % 16 == 1 || game.status() != Status::Ongoing {
                        let text = game.to_string();
                        let record = Record::contents(&text, Assumed::default()).unwrap().last.unwrap();
                        assert_eq!(Game::from(record.clone()), game, "{text}");
                        assert_eq!(record.result == GameResult::Unfinished, game.verdict().is_none(), "{text}");
                    }
                }
            }
        }
    }
}
