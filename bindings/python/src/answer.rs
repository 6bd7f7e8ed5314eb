//! The oracle's answers as the classes of `_results.py`.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::ResultClass;
use crate::position::python_turn;
use fanorona::{Chances, Explanation, Position, ProofLine, Proved, ProvedTurn, Reason, Refutation, Traps, Value};

static ANSWER: ResultClass = ResultClass::named("Answer");
static CHANCES: ResultClass = ResultClass::named("Chances");
static LINE: ResultClass = ResultClass::named("Line");
static NOTE: ResultClass = ResultClass::named("Note");
static RATED_TURN: ResultClass = ResultClass::named("RatedTurn");
static REFUTATION: ResultClass = ResultClass::named("Refutation");
static TRAPS: ResultClass = ResultClass::named("Traps");

type Object<'py> = PyResult<Bound<'py, PyAny>>;

pub fn python_answer<'py>(py: Python<'py>, Explanation { answer, reasons, line, .. }: &Explanation) -> Object<'py> {
    let (position, (value, claim, source)) = (answer.position, names(answer.proved));
    let turns = tuple(py, answer.turns.iter().map(|turn| rated_turn(py, position, turn)))?;
    let notes = tuple(py, reasons.iter().map(|reason| note(py, position, reason)))?;
    let estimate = answer.estimate.map(|it| chances(py, it)).transpose()?;
    let line = line.as_ref().map(|line| python_line(py, position, line)).transpose()?;
    ANSWER.make(py, (value, claim, source, answer.dtc, answer.dte, turns, notes, estimate, line))
}

pub fn rated_turn<'py>(py: Python<'py>, before: Position, rated: &ProvedTurn) -> Object<'py> {
    let (turn, (value, claim, source)) = (python_turn(py, before, &rated.turn)?, names(rated.proved));
    let estimate = rated.estimate.map(|it| chances(py, it)).transpose()?;
    let traps = rated.traps.as_deref().map(|it| traps(py, rated.turn.after(), it)).transpose()?;
    let ProvedTurn { dtc, dte, sacrifice, is_only, .. } = *rated;
    RATED_TURN.make(py, (turn, value, claim, source, dtc, dte, sacrifice, is_only, estimate, traps))
}

/// The value, the claim and the source.
fn names(proved: Proved) -> (Option<&'static str>, Option<&'static str>, Option<String>) {
    (proved.value().map(Value::name), proved.bounds.claim(), proved.source.map(|source| source.to_string()))
}

fn chances(py: Python<'_>, chances: Chances) -> Object<'_> {
    let [win, draw, loss] = chances.fractions();
    CHANCES.make(py, (win, draw, loss, chances.score))
}

fn traps<'py>(py: Python<'py>, before: Position, traps: &Traps) -> Object<'py> {
    let likeliest = traps.likeliest.as_ref().map(|reply| python_turn(py, before, reply)).transpose()?;
    TRAPS.make(py, (traps.replies, traps.losing, traps.unknown, likeliest))
}

fn python_line<'py>(py: Python<'py>, mut position: Position, line: &ProofLine) -> Object<'py> {
    let next = |turn: &ProvedTurn| rated_turn(py, std::mem::replace(&mut position, turn.turn.after()), turn);
    let needs = line.needs().map(|missing| missing.table().to_string());
    LINE.make(py, (tuple(py, line.turns.iter().map(next))?, line.end_name(), needs))
}

fn note<'py>(py: Python<'py>, position: Position, reason: &Reason) -> Object<'py> {
    let before = if let Reason::Threat(_) = reason { position.passed() } else { position };
    let turn = reason.turn().map(|turn| python_turn(py, before, turn)).transpose()?;
    let refutation = match reason {
        Reason::Refuted(mistake, refutation) => Some(python_refutation(py, mistake.after(), refutation)?),
        _ => None,
    };
    NOTE.make(py, (reason.kind(), reason.to_string(), turn, reason.bounds().and_then(|it| it.claim()), refutation))
}

pub fn python_refutation<'py>(py: Python<'py>, mut position: Position, refutation: &Refutation) -> Object<'py> {
    let turns =
        refutation.turns.iter().map(|turn| python_turn(py, std::mem::replace(&mut position, turn.after()), turn));
    let Refutation { lost, taken, wins, ends_game, .. } = *refutation;
    REFUTATION.make(py, (tuple(py, turns)?, lost, taken, refutation.cost(), wins, ends_game))
}

fn tuple<'py>(py: Python<'py>, items: impl Iterator<Item = Object<'py>>) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, items.collect::<PyResult<Vec<_>>>()?)
}
