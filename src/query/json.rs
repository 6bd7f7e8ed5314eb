//! An answer as one line of JSON, modelled on the Lichess tablebase API.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::{Answer, value_name};
use crate::{LineEnd, Position, RankedTurn};

#[derive(Serialize, Default)]
struct Object<'a> {
    fen: Option<String>,
    value: &'static str,
    dtc: Option<u16>,
    dte: Option<u16>,
    moves: Moves<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Moves<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line_end: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

/// Spelled out one at a time as they are written, since there may be hundreds of thousands.
#[derive(Default)]
struct Moves<'a>(&'a [RankedTurn]);

#[derive(Serialize)]
struct Move {
    r#move: String,
    fen: String,
    captures: Vec<String>,
    sacrifice: bool,
    value: &'static str,
    dtc: Option<u16>,
    dte: Option<u16>,
}

impl Serialize for Moves<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|ranked| Move {
            r#move: ranked.turn.to_string(),
            fen: ranked.turn.after().to_string(),
            captures: ranked.turn.captured().map(|point| point.to_string()).collect(),
            sacrifice: ranked.sacrifice,
            value: value_name(ranked.value),
            dtc: ranked.dtc,
            dte: ranked.dte,
        }))
    }
}

pub fn write_answer(out: &mut impl Write, answer: &Answer) -> io::Result<()> {
    let line_end = answer.line.as_ref().map(|line| match line.end {
        LineEnd::GameOver => "game-over",
        LineEnd::Repetition => "repetition",
        _ => "unknown",
    });
    let object = Object {
        fen: Some(answer.position.to_string()),
        value: value_name(answer.value()),
        dtc: answer.dtc(),
        dte: answer.dte(),
        moves: Moves(&answer.turns),
        line: answer.line.as_ref().map(|line| Moves(&line.turns)),
        line_end,
        ..Object::default()
    };
    write_line(out, &object)
}

/// A batch's line that failed, in the shape of the others.
pub fn write_error(out: &mut impl Write, position: Option<Position>, cause: &str) -> io::Result<()> {
    let fen = position.map(|position| position.to_string());
    write_line(out, &Object { fen, value: "error", error: Some(cause), ..Object::default() })
}

fn write_line(out: &mut impl Write, object: &Object<'_>) -> io::Result<()> {
    serde_json::to_writer(&mut *out, object)?;
    writeln!(out)
}
