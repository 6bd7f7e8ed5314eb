//! Plays the turns of one game in FGN.

use std::slice;

use super::error::LineError;
use super::tokens::{Kind, Token};
use super::words::{points, without_number};
use super::{Assumed, Entry, GameResult, Mark, Record, Sequence, escape, form};
use crate::notation::NotationError;
use crate::notation::error::listed_up_to;
use crate::{Position, Turn};

pub fn game(parts: &[Token], assumed: Assumed) -> Result<Record, LineError> {
    let mut record = form::read(parts, assumed)?;
    let mut reader = Reader { record: &record, parts: parts.iter(), result: record.result, pieces: 0 };
    let main = reader.sequence(record.first, 0, true)?;
    (record.result, record.main) = (reader.result, main);
    Ok(record)
}

struct Reader<'a> {
    record: &'a Record,
    parts: slice::Iter<'a, Token<'a>>,
    result: GameResult,
    /// How many have been read. Commas can join any number of them into one part.
    pieces: usize,
}

impl Reader<'_> {
    /// Reads to the end of the game or of a variation, which starts from `first` after `played` turns.
    fn sequence(&mut self, first: Position, played: usize, is_main: bool) -> Result<Sequence, LineError> {
        let mut sequence = Sequence::default();
        while let Some(&Token { kind, line, .. }) = self.parts.next() {
            let entries = &mut sequence.entries;
            let after = |entries: &[Entry]| entries.last().map_or(first, |entry| entry.turn.after());
            match kind {
                Kind::Close => break,
                Kind::Open => {
                    let (last, earlier) = entries.split_last_mut().ok_or_else(|| unattached("a variation", line))?;
                    last.variations.push(self.sequence(after(earlier), played + earlier.len(), false)?);
                }
                Kind::Comment(written)
                    if let Some((sign, last)) = escape::read_sign(written).zip(entries.last_mut()) =>
                {
                    last.signs.push(sign);
                }
                Kind::Comment(written) => {
                    let comments = entries.last_mut().map_or(&mut sequence.comments, |last| &mut last.comments);
                    comments.push(escape::read_comment(written));
                }
                Kind::Result(result) if is_main && result != GameResult::Unfinished => {
                    if ![GameResult::Unfinished, result].contains(&self.result) {
                        return Err(LineError::new(
                            line,
                            format!("it ends in {result}, but its tag says {}", self.result),
                        ));
                    }
                    self.result = result;
                }
                Kind::Result(_) | Kind::Tag(..) | Kind::BrokenTag | Kind::OpenComment => {}
                Kind::Word(word) => {
                    for piece in self.pieces(word, line)? {
                        let piece = piece.trim_end_matches('.');
                        let text = piece.trim_end_matches(['!', '?']);
                        if !text.is_empty() && !text.starts_with('$') {
                            let turn = read_turn(self.record, &after(entries), played + entries.len(), is_main, text);
                            entries.push(turn.map_err(|cause| LineError::new(line, cause))?.into());
                        }
                        let note = if text.starts_with('$') { text } else { &piece[text.len()..] };
                        if !note.is_empty() {
                            annotate(entries.last_mut().ok_or_else(|| unattached("a mark", line))?, note, line)?;
                        }
                    }
                }
            }
        }
        Ok(sequence)
    }

    /// The turns and marks in a word, without numbers. A comma may part two turns, or two steps of a chain; in the
    /// second case the next word is taken too, if the chain goes on there.
    fn pieces(&mut self, word: &str, line: usize) -> Result<Vec<String>, LineError> {
        let (mut pieces, mut word) = (Vec::<String>::new(), word);
        let mut last_point = None;
        loop {
            for piece in word.split(',').map(without_number).filter(|piece| !piece.is_empty()) {
                match pieces.last_mut().filter(|_| goes_on(last_point, piece)) {
                    Some(chain) => chain.extend([",", piece]),
                    None => pieces.push(piece.to_owned()),
                }
                last_point = points(piece).last();
                self.pieces += 1;
                if self.pieces > Record::MAX_PARTS {
                    return Err(LineError::new(
                        line,
                        format!("the game passes the limit of {} turns", Record::MAX_PARTS),
                    ));
                }
            }
            match self.parts.as_slice().first().map(|part| part.kind) {
                Some(Kind::Word(next))
                    if word.ends_with(',') && goes_on(last_point, next.split(',').next().unwrap_or_default()) =>
                {
                    self.parts.next();
                    word = next;
                }
                _ => return Ok(pieces),
            }
        }
    }
}

/// The turn that a text names after `played` others, or a message that says where it stands and what is legal.
pub fn read_turn(
    record: &Record,
    position: &Position,
    played: usize,
    is_main: bool,
    text: &str,
) -> Result<Turn, String> {
    const MAX_LISTED: usize = 100;
    record.variant.parse_turn(position, text).map_err(|error| {
        let (number, side) = (record.number(played), position.side_to_move());
        let within = if is_main { "" } else { " of a variation" };
        let place = format!("turn {}{within} ({number} for {side})", played + 1);
        match (&error, &record.variant.turns(position)[..]) {
            (NotationError::AmbiguousTurn { .. }, _) | (_, []) => format!("{place}: {error}"),
            (_, [only]) => format!("{place}: {error}; the one legal turn is {only}"),
            (_, legal) => format!("{place}: {error}; the legal turns are {}", listed_up_to(legal, MAX_LISTED)),
        }
    })
}

fn unattached(what: &str, line: usize) -> LineError {
    LineError::new(line, format!("{what} stands before any turn"))
}

/// Gives an entry a mark such as `?!`, or a sign such as `$14`.
fn annotate(entry: &mut Entry, note: &str, line: usize) -> Result<(), LineError> {
    let Some(number) = note.strip_prefix('$') else {
        entry.mark = Mark::ALL.into_iter().find(|mark| mark.symbol() == &note[..note.len().min(2)]);
        return Ok(());
    };
    match number.parse::<u8>().map_err(|_| LineError::new(line, "a `$` needs a number from 0 to 255"))? {
        sign @ 1..=6 => entry.mark = Some(Mark::ALL[usize::from(sign) - 1]),
        sign => entry.signs.push(sign),
    }
    Ok(())
}

/// Whether a piece is a further step of a chain that has reached `last`. No new turn starts there, since the stone
/// is the other side's, and none names one point alone.
fn goes_on(last: Option<&str>, piece: &str) -> bool {
    let mut points = points(piece);
    last.zip(points.next()).is_some_and(|(last, first)| first.eq_ignore_ascii_case(last) || points.next().is_none())
}
