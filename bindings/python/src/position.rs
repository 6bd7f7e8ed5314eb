//! Positions and turns.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use fanorona::{Color, NotationError, Position, Turn};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyType};

use crate::convert::{color_name, parse, rules_named, value_error};

/// Stones on a board, and the side to move. It never changes, and can be a key.
///
/// The text may be in any form that the command reads.
#[pyclass(name = "Position", module = "fanorona", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct PyPosition(pub Position);

#[pymethods]
impl PyPosition {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        parse(text).map(Self)
    }

    /// The board's set-up, with White to move.
    #[staticmethod]
    #[pyo3(signature = (board = "sivy"))]
    fn start(board: &str) -> PyResult<Self> {
        Ok(Self(Position::start(parse(board)?)))
    }

    /// The position with the stones of the side to move and those of its opponent.
    ///
    /// Bit `row * columns + column` stands for a point, so a1 is bit 0.
    #[staticmethod]
    #[pyo3(signature = (mover, opponent, board = "sivy", side_to_move = "white"))]
    fn from_bitboards(mover: u128, opponent: u128, board: &str, side_to_move: &str) -> PyResult<Self> {
        let side = [Color::White, Color::Black].into_iter().find(|&color| color_name(color) == side_to_move);
        let side =
            side.ok_or_else(|| value_error(format_args!("unknown side {side_to_move:?}: give white or black")))?;
        Position::from_bitboards(parse(board)?, mover, opponent, side).map(Self).map_err(value_error)
    }

    /// The bitboards of the side to move and of its opponent.
    #[getter]
    fn bitboards(&self) -> (u128, u128) {
        self.0.bitboards()
    }

    /// Columns x rows, such as "9x5".
    #[getter]
    fn board(&self) -> String {
        self.0.board().to_string()
    }

    /// "white" or "black".
    #[getter]
    fn side_to_move(&self) -> &'static str {
        color_name(self.0.side_to_move())
    }

    /// The stone counts, mover first, such as "4v3". None once a side has no stone.
    #[getter]
    fn slice(&self) -> Option<String> {
        self.0.slice().map(|slice| slice.to_string())
    }

    /// The colour on each occupied point, by the point's name.
    fn stones(&self) -> BTreeMap<String, &'static str> {
        self.0
            .board()
            .points()
            .filter_map(|point| Some((point.to_string(), color_name(self.0.stone_at(point)?))))
            .collect()
    }

    /// Whether the side to move has no capture.
    #[pyo3(signature = (rules = "standard"))]
    fn is_quiet(&self, rules: &str) -> PyResult<bool> {
        Ok(self.0.is_quiet(rules_named(rules)?))
    }

    /// Every legal turn; none once the game is over. A chain that may stop early is a turn at each length.
    #[pyo3(signature = (rules = "standard"))]
    fn turns<'py>(&self, py: Python<'py>, rules: &str) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.0.turns(rules_named(rules)?).into_iter().map(|turn| PyTurn::listed(self.0, turn)))
    }

    /// The mirror image or rotation that stands for all of them, as `fanorona.canonical` gives it.
    fn canonical(&self) -> Self {
        Self(self.0.canonical())
    }

    /// The position after a legal turn, which may be a text such as "d3-e3A-d4W".
    #[pyo3(signature = (turn, rules = "standard"))]
    fn play(&self, turn: &Bound<'_, PyAny>, rules: &str) -> PyResult<Self> {
        let rules = rules_named(rules)?;
        Ok(Self(legal_turn(turn, self.0, |text| self.0.read_turn(text, rules))?.after()))
    }

    /// The board drawn in plain text, which reads back as the position.
    fn diagram(&self) -> String {
        self.0.diagram().to_string()
    }

    fn _repr_svg_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("fanorona")?.call_method1("svg", (Self(self.0),))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.0.to_string(),))
    }
}

/// A legal turn: a paika such as "e2-e3", or a chain of captures such as "d3-e3A-d4W".
#[pyclass(name = "Turn", module = "fanorona", frozen, eq, hash, subclass)]
pub struct PyTurn {
    spelling: TurnSpelling,
    before: Position,
    after: Position,
}

/// Writing a turn's text takes longer than finding the turn, so that waits until the text is wanted.
enum TurnSpelling {
    Unwritten(Turn),
    Written(String),
}

impl PyTurn {
    fn listed(before: Position, turn: Turn) -> Self {
        Self { before, after: turn.after(), spelling: TurnSpelling::Unwritten(turn) }
    }
}

#[pymethods]
impl PyTurn {
    #[new]
    fn new(text: String, before: &PyPosition, after: &PyPosition) -> Self {
        Self { spelling: TurnSpelling::Written(text), before: before.0, after: after.0 }
    }

    /// The turn in the usual notation, which `str` gives too.
    #[getter]
    fn text(&self) -> String {
        match &self.spelling {
            TurnSpelling::Unwritten(turn) => turn.to_string(),
            TurnSpelling::Written(text) => text.clone(),
        }
    }

    /// The position that it is made in.
    #[getter]
    fn before(&self) -> PyPosition {
        PyPosition(self.before)
    }

    /// The position that it leads to.
    #[getter]
    fn after(&self) -> PyPosition {
        PyPosition(self.after)
    }

    /// The points where the stone stands, from its origin to its last.
    #[getter]
    fn path(&self) -> Vec<String> {
        self.text().split('-').map(|step| step.trim_end_matches(['A', 'W']).to_owned()).collect()
    }

    /// The points of the captured stones.
    #[getter]
    fn captured(&self) -> Vec<String> {
        let (victim, left) = (color_name(!self.before.side_to_move()), self.after().stones());
        let is_taken = |(point, color): &(String, &str)| *color == victim && left.get(point) != Some(&victim);
        self.before().stones().into_iter().filter(is_taken).map(|(point, _)| point).collect()
    }

    /// Whether the turn captures.
    fn is_capture(&self) -> bool {
        self.after.stone_count() < self.before.stone_count()
    }

    fn __str__(&self) -> String {
        self.text()
    }

    fn __repr__(&self) -> String {
        format!("<Turn {}>", self.text())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String, PyPosition, PyPosition)) {
        (py.get_type::<Self>(), (self.text(), self.before(), self.after()))
    }
}

impl PartialEq for PyTurn {
    fn eq(&self, other: &Self) -> bool {
        (self.before, self.after) == (other.before, other.after) && self.text() == other.text()
    }
}

impl Hash for PyTurn {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.before, self.after).hash(state);
    }
}

/// A position, or its text.
pub fn position_of(given: &Bound<'_, PyAny>) -> PyResult<Position> {
    if let Ok(position) = given.cast::<PyPosition>() {
        Ok(position.get().0)
    } else if let Ok(text) = given.cast::<PyString>() {
        parse(text.to_str()?)
    } else {
        Err(wrong_type("a Position", given))
    }
}

pub fn python_turn<'py>(py: Python<'py>, before: Position, turn: &Turn) -> PyResult<Bound<'py, PyAny>> {
    Ok(Bound::new(py, PyTurn::listed(before, turn.clone()))?.into_any())
}

/// The turn of a position that a `Turn` or a text stands for.
pub fn legal_turn(
    given: &Bound<'_, PyAny>,
    position: Position,
    read: impl Fn(&str) -> Result<Turn, NotationError>,
) -> PyResult<Turn> {
    if let Ok(text) = given.cast::<PyString>() {
        return read(text.to_str()?).map_err(value_error);
    }
    let PyTurn { before, after, .. } = *given.cast::<PyTurn>().map_err(|_| wrong_type("a Turn", given))?.get();
    if before != position {
        return Err(value_error(format_args!("{given} is a turn of {before}, not of {position}")));
    }
    let turn = read(given.str()?.to_str()?).map_err(value_error)?;
    if turn.after() == after { Ok(turn) } else { Err(value_error(format_args!("{given} was made under other rules"))) }
}

fn wrong_type(wanted: &str, given: &Bound<'_, PyAny>) -> PyErr {
    let name = given.get_type().name();
    name.map_or_else(|error| error, |name| PyTypeError::new_err(format!("expected {wanted} or its text, not {name}")))
}
