//! An answer for a person to read.

use std::io::{self, Write};

use crate::{
    Answer, Chances, Color, Explanation, LineEnd, Position, ProofLine, Proved, ProvedTurn, Reason, Rules, Source,
    Traps, Value,
};
use fanorona_api::value_name;

/// A crowded position can have hundreds of thousands of turns, and nobody reads more than this many.
const MAX_LISTED: usize = 1_000;
/// A score beyond this is no count of stones: the search saw the game decided.
const MAX_SHOWN_SCORE: i32 = 10_000;

/// Writes the diagram, the value, its reasons, the ranked turns and any line.
pub fn write(out: &mut impl Write, explained: &Explanation, rules: Rules) -> io::Result<()> {
    let Answer { position, proved, dtc, dte, estimate, turns, .. } = &explained.answer;
    writeln!(out, "{}\n\nposition  {position}", position.diagram())?;
    if rules != Rules::default() {
        writeln!(out, "rules     {rules}")?;
    }
    match (proved.value(), proved.bounds.claim()) {
        (Some(value @ (Value::Win | Value::Loss)), _) => {
            writeln!(out, "value     {value} for {}", position.side_to_move())?
        }
        (None, Some(claim)) => writeln!(out, "value     unknown, but {claim} for {}", position.side_to_move())?,
        (value, _) => writeln!(out, "value     {}", value_name(value))?,
    }
    let beyond_tables = proved.source.filter(|&source| source > Source::Tables);
    if let Some(source) = beyond_tables {
        writeln!(out, "source    {source}")?;
    }
    match (proved.value(), dtc) {
        (_, Some(0)) => return writeln!(out, "dtc       0\n\n{}.", ending(position)),
        (_, Some(dtc)) => writeln!(out, "dtc       {dtc} (turns until a capture or a block, with best play)")?,
        (Some(Value::Win | Value::Loss), None) if beyond_tables.is_none() => writeln!(out, "dtc       not installed")?,
        _ => {}
    }
    if let Some(dte) = dte {
        writeln!(out, "dte       {dte} (turns until the game ends, with best play)")?;
    }
    if let Some(chances) = estimate {
        writeln!(out, "estimate  {}, which is no proof", guess(chances))?;
    }
    let (refuted, reasons) = explained.reasons.iter().partition(|reason| matches!(reason, Reason::Refuted(..)));
    write_reasons(out, reasons)?;
    writeln!(out, "\n{}", summary(turns))?;
    write_turns(out, &turns[..turns.len().min(MAX_LISTED)], |_| String::new())?;
    if turns.len() > MAX_LISTED {
        writeln!(out, "  and {} more, which --json lists", turns.len() - MAX_LISTED)?;
    }
    write_reasons(out, refuted)?;
    match &explained.line {
        Some(_) if proved.value().is_none() => writeln!(out, "\nThere is no line, since the value is not proved."),
        Some(line) => write_line(out, position, line),
        None => Ok(()),
    }
}

/// A paragraph with a sentence to a line, unless there is none.
fn write_reasons(out: &mut impl Write, reasons: Vec<&Reason>) -> io::Result<()> {
    if !reasons.is_empty() {
        writeln!(out)?;
    }
    reasons.iter().try_for_each(|reason| writeln!(out, "{reason}"))
}

/// Such as `about 70% draw, 30% loss (-0.40 stones)`. The values that a proof excludes are left out.
fn guess(chances: &Chances) -> String {
    let open = [(chances.win, "win"), (chances.draw, "draw"), (chances.loss, "loss")].into_iter().filter(|it| it.0 > 0);
    let shares = Vec::from_iter(open.map(|(share, value)| format!("{share}% {value}"))).join(", ");
    match chances.score.abs() <= MAX_SHOWN_SCORE {
        true => format!("about {shares} ({:+.2} stones)", f64::from(chances.score) / 100.0),
        false => format!("about {shares}"),
    }
}

/// Such as `3 of 12 replies lose, likeliest b1-b2`.
fn trap_phrase(Traps { replies, losing, unknown, likeliest, .. }: &Traps) -> String {
    let at_least = if *unknown > 0 { "at least " } else { "" };
    match likeliest {
        Some(reply) if *losing == 1 => format!("{at_least}1 of {replies} replies loses: {reply}"),
        Some(reply) => format!("{at_least}{losing} of {replies} replies lose, likeliest {reply}"),
        None if *unknown > 0 => "no reply is proved to lose".to_owned(),
        None => "no reply loses".to_owned(),
    }
}

fn claim_name(proved: Proved) -> &'static str {
    proved.bounds.claim().unwrap_or("unknown")
}

/// `12 turns, best first: 1 win, 11 draws`.
fn summary(turns: &[ProvedTurn]) -> String {
    let counts = turns.chunk_by(|one, other| one.proved.bounds == other.proved.bounds).map(|alike| {
        let plural = match (alike.len(), alike[0].proved.value()) {
            (1, _) | (_, None) => "",
            (_, Some(Value::Loss)) => "es",
            _ => "s",
        };
        format!("{} {}{plural}", alike.len(), claim_name(alike[0].proved))
    });
    match turns.len() {
        1 => "The only turn:".to_owned(),
        all => format!("{all} turns, best first ({}):", counts.collect::<Vec<_>>().join(", ")),
    }
}

fn write_line(out: &mut impl Write, start: &Position, line: &ProofLine) -> io::Result<()> {
    let last = line.turns.last().map_or(*start, |ranked| ranked.turn.after());
    writeln!(out, "\nBest play:")?;
    // Numbered as in a game record, where a number covers a turn of each side.
    let first = usize::from(start.side_to_move() == Color::Black);
    let number = |at: usize| format!("{:>3}{:<4}", (first + at) / 2 + 1, [".", "..."][(first + at) % 2]);
    if !line.turns.is_empty() {
        write_turns(out, &line.turns, number)?;
    }
    match &line.end {
        Some(LineEnd::GameOver) => writeln!(out, "{}.", ending(&last)),
        Some(LineEnd::Repetition) => writeln!(out, "The position repeats: a draw."),
        Some(LineEnd::Missing(table)) => writeln!(out, "The line stops here: {table}."),
        _ => writeln!(out, "The line stops here. The value holds, and a longer `--time` may find how it goes on."),
    }
}

/// A table of turns, each after a label. The labels must be equally wide.
fn write_turns(out: &mut impl Write, turns: &[ProvedTurn], label: impl Fn(usize) -> String) -> io::Result<()> {
    let names: Vec<String> = turns.iter().map(|ranked| ranked.turn.to_string()).collect();
    let width = names.iter().map(String::len).max().unwrap_or(0);
    let has_dte = turns.iter().any(|ranked| ranked.dte.is_some());
    let heading = if has_dte { "value    dtc  dte" } else { "value    dtc" };
    writeln!(out, "  {:indent$}{:width$}  {heading}", "", "turn", indent = label(0).len())?;
    for (at, (ranked, name)) in turns.iter().zip(names).enumerate() {
        let [dtc, dte] = [ranked.dtc, ranked.dte].map(|turns| turns.map_or_else(|| "-".to_owned(), |n| n.to_string()));
        let value = claim_name(ranked.proved);
        write!(out, "  {}{name:width$}  {value}{dtc:>rest$}", label(at), rest = 12 - value.len())?;
        if has_dte {
            write!(out, " {dte:>4}")?;
        }
        if let Some(source) = ranked.proved.source.filter(|&source| source > Source::Tables) {
            write!(out, "  ({source})")?;
        }
        let remarks = remarks(ranked);
        writeln!(out, "{}{}", if remarks.is_empty() { "" } else { "  " }, remarks.join("; "))?;
    }
    Ok(())
}

/// What there is to say of a turn besides its value.
fn remarks(ranked: &ProvedTurn) -> Vec<String> {
    let taken: String = ranked.turn.captured().map(|point| format!(" {point}")).collect();
    let captures = match (ranked.sacrifice, ranked.turn.is_capture()) {
        (true, true) => Some(format!("takes{taken}, allows a capture")),
        (false, true) => Some(format!("takes{taken}")),
        (sacrifice, false) => sacrifice.then(|| "sacrifice".to_owned()),
    };
    let only = ranked.is_only.then(|| "only turn".to_owned());
    [captures, only, ranked.estimate.as_ref().map(guess), ranked.traps.as_deref().map(trap_phrase)]
        .into_iter()
        .flatten()
        .collect()
}

/// Why a finished game is over.
fn ending(position: &Position) -> String {
    let mover = position.side_to_move();
    match [mover, !mover].into_iter().find(|&color| position.count(color) == 0) {
        Some(loser) => format!("{loser} has no stone left: {} has won", !loser),
        None => format!("{mover} is blocked: {} has won", !mover),
    }
}
