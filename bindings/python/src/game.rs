//! Games and their records.

use std::path::PathBuf;

use fanorona::{Color, Game, GameResult, Rules, Status};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyMappingProxy};

use crate::convert::{color_name, parse, rules_named, value_error};
use crate::position::{PyPosition, legal_turn, position_of, python_turn};

/// A first position and the turns played from it, with tags and comments. `str` gives its record, in FGN.
#[pyclass(name = "Game", module = "fanorona", eq)]
#[derive(PartialEq)]
pub struct PyGame(Game);

impl PyGame {
    /// A game as it stands now, or a new one from a position.
    pub fn copy_of(given: &Bound<'_, PyAny>) -> PyResult<Game> {
        match given.cast::<Self>() {
            Ok(game) => Ok(game.try_borrow()?.0.clone()),
            Err(_) => Ok(Game::new(position_of(given)?, Rules::Standard)),
        }
    }
}

#[pymethods]
impl PyGame {
    #[new]
    #[pyo3(signature = (first = None, rules = "standard", *, no_capture_limit = None))]
    fn new(first: Option<&Bound<'_, PyAny>>, rules: &str, no_capture_limit: Option<i64>) -> PyResult<Self> {
        let mut game = Self(Game::new(first.map_or_else(|| parse("start"), position_of)?, rules_named(rules)?));
        game.set_no_capture_limit(no_capture_limit).map(|()| game)
    }

    /// The game that a record's text holds.
    #[staticmethod]
    fn from_record(text: &str) -> PyResult<Self> {
        parse(text).map(Self)
    }

    /// The name of the rule set.
    #[getter]
    fn rules(&self) -> String {
        self.0.rules().to_string()
    }

    /// The number of turns without a capture after which the game is drawn, if it has such a limit.
    #[getter]
    fn no_capture_limit(&self) -> Option<u32> {
        self.0.limit()
    }

    #[setter]
    fn set_no_capture_limit(&mut self, turns: Option<i64>) -> PyResult<()> {
        let checked = |turns: i64| {
            let fault =
                || value_error(format_args!("no_capture_limit must be from 1 to {}, or None, not {turns}", u32::MAX));
            u32::try_from(turns).ok().filter(|&turns| turns > 0).ok_or_else(fault)
        };
        turns.map(checked).transpose().map(|limit| self.0.set_limit(limit))
    }

    /// The position now.
    #[getter]
    fn position(&self) -> PyPosition {
        PyPosition(self.0.position())
    }

    /// The turns so far.
    #[getter]
    fn played<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.0
            .positions()
            .into_iter()
            .zip(self.0.played())
            .map(|(before, turn)| python_turn(py, before, turn))
            .collect()
    }

    /// The legal turns. A draw does not end them, since records play on through repetitions.
    fn turns<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.0.turns().iter().map(|turn| python_turn(py, self.0.position(), turn)).collect()
    }

    /// Plays a legal turn, which may be a text such as "d3-e3A-d4W".
    fn push(&mut self, turn: &Bound<'_, PyAny>) -> PyResult<()> {
        let turn = legal_turn(turn, self.0.position(), |text| self.0.read_turn(text))?;
        self.0.play(&turn).map_err(value_error)
    }

    /// Takes back the last turn, with its notes.
    fn pop<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let turn = self.0.undo().ok_or_else(|| PyIndexError::new_err("no turn has been played"))?;
        python_turn(py, self.0.position(), &turn)
    }

    /// Whether a side has won, or the game is drawn by repetition or by its no-capture limit.
    fn is_over(&self) -> bool {
        self.0.status() != Status::Ongoing
    }

    /// The side that has won by the rules, if any.
    fn winner(&self) -> Option<&'static str> {
        if let Status::Won(side) = self.0.status() { Some(color_name(side)) } else { None }
    }

    /// Whether the vela's rules hold now, by the record's tags. The tables' values are then not this game's.
    fn is_in_vela(&self) -> bool {
        self.0.is_in_vela()
    }

    /// The result that the record states: "1-0", "0-1", "1/2-1/2" or "*". Each turn sets it by the rules.
    #[getter]
    fn result(&self) -> String {
        self.0.result().to_string()
    }

    #[setter]
    fn set_result(&mut self, text: &str) -> PyResult<()> {
        let all =
            [GameResult::Won(Color::White), GameResult::Won(Color::Black), GameResult::Drawn, GameResult::Unfinished];
        let result = all.into_iter().find(|result| result.to_string() == text);
        let unknown = || value_error(format_args!("unknown result {text:?}: give 1-0, 0-1, 1/2-1/2 or *"));
        result.map(|result| self.0.set_result(result)).ok_or_else(unknown)
    }

    /// The tags, less those that give the game's form, first position and result. `set_tag` changes them.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyMappingProxy>> {
        Ok(PyMappingProxy::new(py, self.0.tags().into_py_dict(py)?.as_mapping()))
    }

    /// Gives a tag, such as "White" or "Event", any text.
    fn set_tag(&mut self, name: &str, text: &str) -> PyResult<()> {
        self.0.set_tag(name, text).map_err(value_error)
    }

    /// The comments before the first turn, and then those after each.
    fn comments(&self) -> Vec<Vec<String>> {
        self.0.comments().map(<[String]>::to_vec).collect()
    }

    /// Adds a comment after the last turn.
    fn add_comment(&mut self, text: &str) {
        self.0.add_comment(text);
    }

    fn _repr_svg_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let last = self.played(py)?.pop();
        py.import("fanorona")?.call_method1("svg", (self.position(), last))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Game at {}, turns played: {}>", self.0.position(), self.0.played().len())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<Self>().getattr("from_record")?, (self.0.to_string(),)))
    }
}

/// The games in a file, in any form that `fanorona analyze` reads.
///
/// The board and the rules hold for a game whose tags do not give them. A game with a fault raises ValueError, unless
/// `on_error` is given, which is then called with that error.
#[pyfunction]
#[pyo3(signature = (path, board = "sivy", rules = "standard", *, on_error = None))]
pub fn read_games(
    py: Python<'_>,
    path: PathBuf,
    board: &str,
    rules: &str,
    on_error: Option<&Bound<'_, PyAny>>,
) -> PyResult<Vec<PyGame>> {
    let (board, rules) = (parse(board)?, rules_named(rules)?);
    // Python's own `open` raises the errors that its users know.
    let file = py.import("io")?.call_method1("open", (path.as_os_str(), "rb"))?;
    let bytes = file.call_method1("read", (Game::MAX_RECORD_BYTES + 1,));
    file.call_method0("close")?;
    let (bytes, mut games) = (bytes?.cast_into::<PyBytes>()?, Vec::new());
    let named = |error| value_error(format_args!("{}: {error}", path.display()));
    for game in Game::read_all(bytes.as_bytes(), board, rules).map_err(named)? {
        match (game, on_error) {
            (Ok(game), _) => games.push(PyGame(game)),
            (Err(error), Some(on_error)) => drop(on_error.call1((named(error),))?),
            (Err(error), None) => return Err(named(error)),
        }
        py.check_signals()?;
    }
    Ok(games)
}
