//! A request's query, and the game that it names.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::Display;
use std::str::FromStr;

use axum::extract::Query;
use axum::http::Uri;

use super::refusal::Refusal;
use super::routes::Call;
use fanorona_rules::notation::read_position;
use fanorona_rules::{Board, Position, Rules, Variant, Vela};

/// Catat's board has positions with 271,294 turns, whose answer would take 70 MB. The most known on sivy is 14,811.
const MOST_TURNS: usize = 20_000;

pub struct Params(HashMap<String, String>);

impl Params {
    pub fn new(uri: &Uri) -> Result<Self, Refusal> {
        Query::try_from_uri(uri).map(|Query(params)| Self(params)).map_err(Refusal::bad)
    }

    /// An empty parameter counts as absent.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|text| !text.is_empty())
    }

    pub fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, Refusal> {
        let fault = |cause: T::Err| Refusal::bad(format_args!("in the parameter `{name}`: {cause}"));
        self.text(name).map(|text| text.parse().map_err(fault)).transpose()
    }
}

impl Call<'_> {
    pub fn board(&self) -> Result<Board, Refusal> {
        Ok(self.params.get("board")?.unwrap_or(self.site.board))
    }

    pub fn rules(&self) -> Result<Rules, Refusal> {
        Ok(self.params.get("rules")?.unwrap_or(self.site.rules))
    }

    /// The position in `fen`, which must be given.
    pub fn position(&self) -> Result<Position, Refusal> {
        let missing = || Refusal::bad("the parameter `fen` is missing: give one such as ?fen=3WW4/W8/9/2B6/1B1B5_w");
        let text = self.params.text("fen").ok_or_else(missing)?;
        let is_start = text.to_ascii_lowercase().starts_with("start");
        let board = self.params.get("board")?.or(is_start.then_some(self.site.board));
        Ok(read_position(text, board, Some(self.rules()?))?)
    }

    /// The form of the game, and its first position: `fen`, or else the set-up.
    pub fn setup(&self) -> Result<(Variant, Position), Refusal> {
        let given = self.params.text("fen").map(|_| self.position()).transpose()?;
        let board = given.map_or_else(|| self.board(), |position| Ok(position.board()))?;
        let (threshold, reading) = (self.params.get("threshold")?, self.params.get("no_capture")?);
        let vela = |text: &str| Vela::new(board, Vela::read_challenger(text)?, threshold, reading.unwrap_or_default());
        let vela = self.params.text("vela").map(vela).transpose().map_err(Refusal::bad)?;
        let variant = Variant { board, rules: self.rules()?, vela };
        Ok((variant, given.unwrap_or_else(|| variant.start())))
    }
}

/// Refuses a position that has too many turns to list, having met no more of them than the limit.
pub fn check_turns(position: &Position, rules: Rules) -> Result<(), Refusal> {
    let met = Cell::new(0);
    position.turns_where(rules, |_, _| met.replace(met.get() + 1) < MOST_TURNS);
    if met.get() <= MOST_TURNS {
        return Ok(());
    }
    Err(Refusal::excessive(format_args!(
        "the position has more turns than the limit of {MOST_TURNS}: `fanorona probe` lists them all"
    )))
}
