//! A request, as the function that answers it sees it.

use std::cell::Cell;
use std::fmt::Display;
use std::sync::atomic::AtomicBool;

use fanorona_rules::notation::read_position;
use fanorona_rules::{Board, Position, Rules, Variant, Vela};

use super::access::Client;
use super::error::HttpError;
use super::params::Params;
use super::site::Site;

/// Catat's board has positions with 271,294 turns, whose answer would take 70 MB. The most known on sivy is 14,811.
const MAX_TURNS: usize = 20_000;

pub struct Context<'a> {
    pub site: &'a Site,
    pub client: Client,
    pub params: &'a Params,
    pub body: &'a [u8],
    /// Raised when nobody waits for the answer any more.
    pub stop: &'a AtomicBool,
    /// The part of its usual time that a search should take: 1, or less while other requests wait.
    pub time_share: f64,
}

/// JSON text, or why there is none.
pub type Reply = Result<Vec<u8>, HttpError>;

/// A successful reply.
pub fn reply(json: &serde_json::Value) -> Reply {
    Ok(json.to_string().into_bytes())
}

impl Context<'_> {
    /// Logs a fault of the server's own, such as a damaged table, and gives the words for the client. Every such
    /// message must pass through here, since it may hold a local path.
    pub fn report(&self, fault: impl Display) -> String {
        tracing::error!("{fault}");
        if self.client.is_local {
            fault.to_string()
        } else {
            "the server has a fault, such as a damaged table, which its log names".to_owned()
        }
    }

    pub fn board(&self) -> Result<Board, HttpError> {
        Ok(self.params.get("board")?.unwrap_or(self.site.board))
    }

    pub fn rules(&self) -> Result<Rules, HttpError> {
        Ok(self.params.get("rules")?.unwrap_or(self.site.rules))
    }

    /// The position in `fen`, which must be given.
    pub fn position(&self) -> Result<Position, HttpError> {
        let missing =
            || HttpError::bad_request("the parameter `fen` is missing: give one such as ?fen=3WW4/W8/9/2B6/1B1B5_w");
        let text = self.params.text("fen").ok_or_else(missing)?;
        let is_start = text.to_ascii_lowercase().starts_with("start");
        let board = self.params.get("board")?.or(is_start.then_some(self.site.board));
        Ok(read_position(text, board, Some(self.rules()?))?)
    }

    /// The form of the game, and its first position: `fen`, or else the set-up.
    pub fn setup(&self) -> Result<(Variant, Position), HttpError> {
        let given = self.params.text("fen").map(|_| self.position()).transpose()?;
        let board = given.map_or_else(|| self.board(), |position| Ok(position.board()))?;
        let (threshold, reading) = (self.params.get("threshold")?, self.params.get("no_capture")?);
        let vela = |text: &str| Vela::new(board, Vela::read_challenger(text)?, threshold, reading.unwrap_or_default());
        let vela = self.params.text("vela").map(vela).transpose().map_err(HttpError::bad_request)?;
        let variant = Variant { board, rules: self.rules()?, vela };
        // In a vela, the word `start` gives the first turn to the challenger.
        let is_start = self.params.text("fen").is_some_and(|text| text.trim().eq_ignore_ascii_case("start"));
        Ok((variant, given.filter(|_| !is_start).unwrap_or_else(|| variant.start())))
    }
}

/// Refuses a position that has too many turns to list. Counting stops at the limit.
pub fn check_turns(position: &Position, rules: Rules) -> Result<(), HttpError> {
    let counted = Cell::new(0);
    position.turns_where(rules, |_, _| counted.replace(counted.get() + 1) < MAX_TURNS);
    if counted.get() <= MAX_TURNS {
        return Ok(());
    }
    Err(HttpError::over_limit(format_args!(
        "the position has more turns than the limit of {MAX_TURNS}: `fanorona probe` lists them all"
    )))
}
