//! A game's review as Python objects.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::answer::python_refutation;
use crate::convert::ResultClass;
use crate::position::python_turn;
use fanorona::{Color, Game, Mark, Performance, Position, Review, Turn, Verdict};

static REVIEW: ResultClass = ResultClass::named("Review");
static VERDICT: ResultClass = ResultClass::named("Verdict");
static PERFORMANCE: ResultClass = ResultClass::named("Performance");

pub fn python_review<'py>(py: Python<'py>, game: &Game, review: &Review) -> PyResult<Bound<'py, PyAny>> {
    let verdict = |((before, turn), verdict): ((Position, &Turn), &Verdict)| {
        let better = verdict.better.as_ref().map(|better| python_turn(py, before, better)).transpose()?;
        let refutation = verdict.refutation.as_ref().map(|it| python_refutation(py, turn.after(), it));
        let (mark, claims) =
            (verdict.mark().map(Mark::symbol), [verdict.before, verdict.after].map(|it| it.proved.claim()));
        let turn = python_turn(py, before, turn)?;
        VERDICT.make(py, (turn, claims[0], claims[1], mark, verdict.is_presumed(), better, refutation.transpose()?))
    };
    let turns = game.positions().into_iter().zip(game.played());
    let verdicts = PyTuple::new(py, turns.zip(&review.verdicts).map(verdict).collect::<PyResult<Vec<_>>>()?)?;
    let [white, black] = [Color::White, Color::Black].map(|side| {
        let performance @ Performance { turns, kept, mistakes, blunders, .. } = review.performance(side);
        PERFORMANCE.make(py, (turns, kept, mistakes, blunders, performance.share_kept()))
    });
    REVIEW.make(py, (verdicts, review.decided, review.swing, white?, black?, review.to_string()))
}
