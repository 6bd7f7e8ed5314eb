//! The oracle's answers as JSON, which is modelled on the Lichess tablebase API.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use fanorona_oracle::{Answer, Chances, Explanation, ProofLine, Proved, ProvedTurn, Reason, Refutation, Traps};
use fanorona_play::opening_name;
use fanorona_rules::{Position, Turn, Value};

/// A value as every output spells it.
pub fn value_name(value: Option<Value>) -> &'static str {
    value.map_or("unknown", Value::name)
}

#[derive(Serialize, Default)]
struct AnswerJson<'a> {
    fen: Option<String>,
    #[serde(flatten)]
    worth: WorthJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    needs: Option<NeedsJson>,
    notes: Vec<NoteJson>,
    moves: TurnsJson<'a>,
    #[serde(flatten)]
    line: Option<LineJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

/// The fields that a position and a turn have alike.
#[derive(Serialize, Default)]
struct WorthJson {
    value: &'static str,
    claim: Option<&'static str>,
    source: Option<String>,
    dtc: Option<u16>,
    dte: Option<u16>,
    opening: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<ChancesJson>,
}

impl WorthJson {
    fn new(position: &Position, proved: Proved, [dtc, dte]: [Option<u16>; 2], estimate: Option<Chances>) -> Self {
        Self {
            value: value_name(proved.value()),
            claim: proved.bounds.claim(),
            source: proved.source.map(|source| source.to_string()),
            dtc,
            dte,
            opening: opening_name(position),
            estimate: estimate.map(ChancesJson::from),
        }
    }
}

#[derive(Serialize)]
pub struct ChancesJson {
    win: f64,
    draw: f64,
    loss: f64,
    score: i32,
}

impl From<Chances> for ChancesJson {
    fn from(chances: Chances) -> Self {
        let [win, draw, loss] = chances.fractions();
        Self { win, draw, loss, score: chances.score }
    }
}

/// What would settle an unknown value: a missing table, or a search of about this many seconds.
#[derive(Serialize)]
struct NeedsJson {
    table: Option<String>,
    seconds: Option<f64>,
}

/// A turn's text, the position that it leads to, and the points that it captures.
#[derive(Serialize)]
pub struct PlayedJson {
    r#move: String,
    fen: String,
    captures: Vec<String>,
}

impl From<&Turn> for PlayedJson {
    fn from(turn: &Turn) -> Self {
        let captures = turn.captured().map(|point| point.to_string()).collect();
        Self { r#move: turn.to_string(), fen: turn.after().to_string(), captures }
    }
}

/// Turns that are made into text one at a time as they are written, since there may be hundreds of thousands.
#[derive(Default)]
struct TurnsJson<'a>(&'a [ProvedTurn]);

impl Serialize for TurnsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(TurnJson::from))
    }
}

#[derive(Serialize)]
pub struct TurnJson {
    #[serde(flatten)]
    played: PlayedJson,
    sacrifice: bool,
    #[serde(flatten)]
    worth: WorthJson,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    only: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    traps: Option<TrapsJson>,
}

impl From<&ProvedTurn> for TurnJson {
    fn from(turn: &ProvedTurn) -> Self {
        Self {
            played: (&turn.turn).into(),
            sacrifice: turn.sacrifice,
            worth: WorthJson::new(&turn.turn.after(), turn.proved, [turn.dtc, turn.dte], turn.estimate),
            only: turn.is_only,
            traps: turn.traps.as_deref().map(TrapsJson::from),
        }
    }
}

#[derive(Serialize)]
pub struct TrapsJson {
    replies: usize,
    losing: usize,
    unknown: usize,
    likeliest: Option<PlayedJson>,
}

impl From<&Traps> for TrapsJson {
    fn from(&Traps { replies, losing, unknown, ref likeliest, .. }: &Traps) -> Self {
        Self { replies, losing, unknown, likeliest: likeliest.as_ref().map(PlayedJson::from) }
    }
}

#[derive(Serialize)]
pub struct LineJson<'a> {
    line: TurnsJson<'a>,
    line_end: &'static str,
    /// The table for lack of which the line stops.
    #[serde(skip_serializing_if = "Option::is_none")]
    line_needs: Option<String>,
}

impl<'a> From<&'a ProofLine> for LineJson<'a> {
    fn from(line: &'a ProofLine) -> Self {
        Self {
            line: TurnsJson(&line.turns),
            line_end: line.end_name(),
            line_needs: line.needs().map(|missing| missing.table().to_string()),
        }
    }
}

#[derive(Serialize)]
pub struct NoteJson {
    kind: &'static str,
    text: String,
    #[serde(flatten)]
    turn: Option<PlayedJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    claim: Option<&'static str>,
    #[serde(flatten)]
    refutation: Option<RefutationJson>,
}

impl From<&Reason> for NoteJson {
    fn from(reason: &Reason) -> Self {
        Self {
            kind: reason.kind(),
            text: reason.to_string(),
            turn: reason.turn().map(PlayedJson::from),
            claim: reason.bounds().and_then(|bounds| bounds.claim()),
            refutation: if let Reason::Refuted(_, refutation) = reason { Some(refutation.into()) } else { None },
        }
    }
}

#[derive(Serialize)]
pub struct RefutationJson {
    line: Vec<PlayedJson>,
    lost: u32,
    taken: u32,
    cost: u32,
    wins: bool,
    ends_game: bool,
}

impl From<&Refutation> for RefutationJson {
    fn from(refutation @ &Refutation { lost, taken, wins, ends_game, .. }: &Refutation) -> Self {
        let line = refutation.turns.iter().map(PlayedJson::from).collect();
        Self { line, lost, taken, cost: refutation.cost(), wins, ends_game }
    }
}

/// Writes the object of `probe --json`, and ends the line.
pub fn write_answer(out: &mut impl Write, Explanation { answer, reasons, line, .. }: &Explanation) -> io::Result<()> {
    let Answer { position, proved, dtc, dte, estimate, .. } = *answer;
    let object = AnswerJson {
        fen: Some(position.to_string()),
        worth: WorthJson::new(&position, proved, [dtc, dte], estimate),
        needs: proved.value().is_none().then(|| NeedsJson {
            table: answer.missing.as_ref().map(|missing| missing.table().to_string()),
            seconds: answer.seconds_left.filter(|seconds| seconds.is_finite()).map(f64::ceil),
        }),
        notes: reasons.iter().map(NoteJson::from).collect(),
        moves: TurnsJson(&answer.turns),
        line: line.as_ref().map(LineJson::from),
        error: None,
    };
    write_line(out, &object)
}

/// Writes the object for a row of a batch that failed. It has the fields of an answer, and `error`.
pub fn write_error(out: &mut impl Write, position: Option<Position>, cause: &str) -> io::Result<()> {
    let (fen, worth) =
        (position.map(|position| position.to_string()), WorthJson { value: "error", ..WorthJson::default() });
    write_line(out, &AnswerJson { fen, worth, error: Some(cause), ..AnswerJson::default() })
}

fn write_line(out: &mut impl Write, object: &AnswerJson<'_>) -> io::Result<()> {
    serde_json::to_writer(&mut *out, object)?;
    writeln!(out)
}
