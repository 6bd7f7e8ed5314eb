//! Plays the turns of each game in a text.

use std::{iter, slice};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::error::Fault;
use super::tokens::{Kind, Token, Tokens};
use super::{Assumed, Entry, GameResult, Mark, Record, RecordError, Sequence, escape, form};
use crate::notation::NotationError;
use crate::notation::error::listed_up_to;
use crate::{Position, Turn};

/// The games of a text, one at a time. A game with a bad tag or turn is an error in its place, and the rest follow.
/// After an error in brackets or a limit, no game's beginning can be trusted, and none follows.
pub struct Records {
    text: String,
    at: usize,
    line: usize,
    game: usize,
    assumed: Assumed,
}

impl Record {
    /// The games in a file's bytes, of which there is at least one, good or bad. Where a game's tags do not give
    /// the board, the rules or the vela, those of `assumed` hold.
    pub fn read_each(bytes: &[u8], assumed: Assumed) -> Result<Records, RecordError> {
        if bytes.len() > Self::MOST_BYTES {
            return Err(RecordError::TooLarge);
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        // A record has few letters to judge by, and without this hint a French word may be taken for a Baltic one.
        let (text, ..) = detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(bytes);
        let text = text.replace("\r\n", "\n").replace(escape::LINE_ENDS, "\n");
        let first = Tokens { rest: &text, line: 1 }.game();
        if first.is_ok_and(|parts| parts.iter().all(|part| matches!(part.kind, Kind::Comment(_)))) {
            return Err(RecordError::Empty);
        }
        Ok(Records { text, at: 0, line: 1, game: 0, assumed })
    }

    /// Every game in a file's bytes with its own text, which another game may follow; or the first error.
    ///
    /// A file may hold games of several forms, so one that makes no sense as `assumed` is read as an ordinary one.
    pub fn read_all(bytes: &[u8], assumed: Assumed) -> Result<Vec<(Self, String)>, RecordError> {
        let with_text = |parts: &[Token], text: &str| {
            let record = game(parts, assumed).or_else(|fault| game(parts, Assumed::default()).map_err(|_| fault))?;
            // Tags alone would run on into those of the next game.
            let is_open = !parts.iter().any(|part| matches!(part.kind, Kind::Word(_) | Kind::Result(_)));
            Ok((record, format!("{}\n{}", text.trim(), if is_open { "\n*\n" } else { "" })))
        };
        let mut records = Self::read_each(bytes, assumed)?;
        iter::from_fn(|| records.next_by(with_text)).collect()
    }
}

impl Records {
    /// What `read` makes of the next game's parts and its text.
    fn next_by<T>(&mut self, read: impl FnOnce(&[Token], &str) -> Result<T, Fault>) -> Option<Result<T, RecordError>> {
        let (start, mut tokens) = (self.at, Tokens { rest: &self.text[self.at..], line: self.line });
        let parts = tokens.game();
        (self.at, self.line) = (self.text.len() - parts.as_ref().map_or(0, |_| tokens.rest.len()), tokens.line);
        if parts.as_ref().is_ok_and(Vec::is_empty) {
            return None;
        }
        self.game += 1;
        let made = parts.and_then(|parts| read(&parts, &self.text[start..self.at]));
        Some(made.map_err(|Fault { line, cause }| RecordError::InGame { game: self.game, line, cause }))
    }
}

impl Iterator for Records {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        let assumed = self.assumed;
        self.next_by(|parts, _| game(parts, assumed))
    }
}

fn game(parts: &[Token], assumed: Assumed) -> Result<Record, Fault> {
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
    fn sequence(&mut self, first: Position, played: usize, is_main: bool) -> Result<Sequence, Fault> {
        let mut sequence = Sequence::default();
        while let Some(&Token { kind, line }) = self.parts.next() {
            let entries = &mut sequence.entries;
            let after = |entries: &[Entry]| entries.last().map_or(first, |entry| entry.turn.after());
            match kind {
                Kind::Close => break,
                Kind::Open => {
                    let (last, earlier) = entries.split_last_mut().ok_or_else(|| unattached("a variation", line))?;
                    last.variations.push(self.sequence(after(earlier), played + earlier.len(), false)?);
                }
                Kind::Comment(written) => {
                    let comments = entries.last_mut().map_or(&mut sequence.comments, |last| &mut last.comments);
                    comments.push(escape::read_comment(written));
                }
                Kind::Result(result) if is_main && result != GameResult::Unfinished => {
                    if ![GameResult::Unfinished, result].contains(&self.result) {
                        return Err(Fault::new(line, format!("it ends in {result}, but its tag says {}", self.result)));
                    }
                    self.result = result;
                }
                Kind::Result(_) | Kind::Tag(..) => {}
                Kind::Word(word) => {
                    for piece in self.pieces(word, line)? {
                        let text = piece.trim_end_matches(['!', '?']);
                        if !text.is_empty() && !text.starts_with('$') {
                            let turn = self.turn(&after(entries), played + entries.len(), is_main, text);
                            entries.push(turn.map_err(|cause| Fault::new(line, cause))?.into());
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
    fn pieces(&mut self, word: &str, line: usize) -> Result<Vec<String>, Fault> {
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
                if self.pieces > Record::MOST_PARTS {
                    return Err(Fault::new(line, format!("the game passes the limit of {} turns", Record::MOST_PARTS)));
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

    fn turn(&self, position: &Position, played: usize, is_main: bool, text: &str) -> Result<Turn, String> {
        const MOST_LISTED: usize = 100;
        self.record.variant.parse_turn(position, text).map_err(|error| {
            let (number, side) = (self.record.number(played), position.side_to_move());
            let within = if is_main { "" } else { " of a variation" };
            let place = format!("turn {}{within} ({number} for {side})", played + 1);
            match (&error, &self.record.variant.turns(position)[..]) {
                (NotationError::AmbiguousTurn { .. }, _) | (_, []) => format!("{place}: {error}"),
                (_, [only]) => format!("{place}: {error}; the one legal turn is {only}"),
                (_, legal) => format!("{place}: {error}; the legal turns are {}", listed_up_to(legal, MOST_LISTED)),
            }
        })
    }
}

fn unattached(what: &str, line: usize) -> Fault {
    Fault::new(line, format!("{what} stands before any turn"))
}

/// Gives an entry a mark such as `?!`, or a sign such as `$14`.
fn annotate(entry: &mut Entry, note: &str, line: usize) -> Result<(), Fault> {
    let Some(number) = note.strip_prefix('$') else {
        entry.mark = Mark::ALL.into_iter().find(|mark| mark.symbol() == &note[..note.len().min(2)]);
        return Ok(());
    };
    match number.parse::<u8>().map_err(|_| Fault::new(line, "a `$` needs a number from 0 to 255"))? {
        sign @ 1..=6 => entry.mark = Some(Mark::ALL[usize::from(sign) - 1]),
        sign => entry.signs.push(sign),
    }
    Ok(())
}

/// A piece less the `12.`, `12...` or `...` before it. A number alone needs no dot.
fn without_number(piece: &str) -> &str {
    let rest = piece.trim_start_matches(|character: char| character.is_ascii_digit());
    if rest.is_empty() || rest.starts_with(['.', '…']) { rest.trim_start_matches(['.', '…']) } else { piece }
}

/// Whether a piece is a further step of a chain that has reached `last`. No new turn starts there, since the stone
/// is the other side's, and none names one point alone.
fn goes_on(last: Option<&str>, piece: &str) -> bool {
    let mut points = points(piece);
    last.zip(points.next()).is_some_and(|(last, first)| first.eq_ignore_ascii_case(last) || points.next().is_none())
}

/// Each letter with the digits after it.
fn points(piece: &str) -> impl Iterator<Item = &str> {
    piece.match_indices(|character: char| character.is_ascii_alphabetic()).filter_map(|(at, _)| {
        let digits = piece[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
        (digits > 0).then(|| &piece[at..=at + digits])
    })
}
