//! `probe --batch`: a position a line in, an answer a line out.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::remedy::{unanswered, warn};
use super::sheet::{Sheet, SheetRow};
use super::{ExitStatus, Failure, Options, input, note, unknown};
use crate::{Answer, Explanation, Extras, Oracle, OracleError, Position, Search, Value};
use fanorona_api::{value_name, write_answer, write_error};
use fanorona_oracle::{Analysis, GameSoFar, Inquiry, Purpose};
use fanorona_rules::Variant;

/// The lines that a thread takes at a time.
const PIECE_LINES: usize = 256;

/// Why a line has no value.
enum RowFault {
    Unreadable(String),
    Unknown(Box<Answer>),
    Damaged(OracleError),
}

/// Faults, each with its line's number.
type RowFaults = Vec<(u64, RowFault)>;

pub fn run(file: &Path, as_json: bool, search: Search, extras: Extras, options: &Options) -> Result<(), Failure> {
    let unreadable = |error| Failure::usage(format_args!("cannot read {}: {error}", input::name(file)));
    let input = input::open(file).map_err(unreadable)?;
    let batch = Batch { oracle: options.oracle()?, search, extras, options, as_json };
    let mut log = Log { batch: &batch, status: None, helped: HashSet::new(), given: HashSet::new() };
    let (mut sheet, mut out) = (Sheet::new(input), BufWriter::with_capacity(1 << 16, io::stdout().lock()));
    while let Some(lines) = sheet.read().map_err(unreadable)? {
        // One object can run to many megabytes, so JSON is written as it comes. A search has all the threads.
        if as_json || search != Search::Off || lines.len() <= PIECE_LINES {
            log.add(batch.answer_all(&lines, &mut out)?);
        } else {
            let pieces = lines.par_chunks(PIECE_LINES).map(|lines| {
                let mut text = Vec::with_capacity(48 * lines.len());
                batch.answer_all(lines, &mut text).map(|faults| (text, faults))
            });
            for (text, faults) in pieces.collect::<io::Result<Vec<_>>>()? {
                out.write_all(&text)?;
                log.add(faults);
            }
        }
        warn(&batch.oracle);
        // The next read may wait for a program that is waiting for these answers.
        out.flush()?;
    }
    log.status.map_or(Ok(()), |status| Err(Failure::silent(status)))
}

struct Batch<'a> {
    oracle: Oracle,
    search: Search,
    /// What JSON adds to each answer.
    extras: Extras,
    options: &'a Options,
    as_json: bool,
}

impl Batch<'_> {
    fn answer_all(&self, lines: &[SheetRow], out: &mut impl Write) -> io::Result<RowFaults> {
        let mut faults = Vec::new();
        for line in lines {
            let fault = match line.position(self.options.board, self.options.rules) {
                Ok(position) => self.answer(position, out)?,
                Err(cause) => self.write_error(None, &cause, out).map(|()| Some(RowFault::Unreadable(cause)))?,
            };
            faults.extend(fault.map(|fault| (line.number, fault)));
        }
        Ok(faults)
    }

    /// Writes the position's line, and gives its fault if it has no value.
    fn answer(&self, position: Position, out: &mut impl Write) -> io::Result<Option<RowFault>> {
        let mut explained = match self.ask(&position) {
            Ok(explained) => explained,
            Err(error) => {
                self.write_error(Some(position), &error.to_string(), out)?;
                return Ok(Some(RowFault::Damaged(error)));
            }
        };
        let (value, dtc) = (explained.answer.proved.value(), explained.answer.dtc);
        if self.as_json { write_answer(out, &explained) } else { write_row(out, &position, value, dtc) }?;
        explained.answer.turns = Vec::new();
        Ok(value.is_none().then(|| RowFault::Unknown(explained.answer.into())))
    }

    /// The oracle's answer. Only JSON shows the turns, so a plain line spares the work of valuing them.
    fn ask(&self, position: &Position) -> Result<Explanation, OracleError> {
        let (rules, never) = (self.options.rules, AtomicBool::new(false));
        if self.as_json {
            return self.oracle.explain(position, rules, self.search, self.extras);
        }
        let game = GameSoFar::lone(Variant::plain(position.board(), rules), position);
        Analysis::new(Some(&self.oracle), &game, &Inquiry::new(Purpose::Value, self.search.into(), &never))
            .into_answer()
            .map(Explanation::from)
    }

    fn write_error(&self, position: Option<Position>, cause: &str, out: &mut impl Write) -> io::Result<()> {
        match position {
            _ if self.as_json => write_error(out, position, cause),
            Some(position) => writeln!(out, "{position}\terror\t-"),
            None => writeln!(out, "-\terror\t-"),
        }
    }
}

pub fn write_row(out: &mut impl Write, position: &Position, value: Option<Value>, dtc: Option<u16>) -> io::Result<()> {
    let value = value_name(value);
    match dtc {
        Some(dtc) => writeln!(out, "{position}\t{value}\t{dtc}"),
        None => writeln!(out, "{position}\t{value}\t-"),
    }
}

/// Tells of faults on standard error, and keeps the lowest status.
struct Log<'a> {
    batch: &'a Batch<'a>,
    status: Option<ExitStatus>,
    /// The files for which a command has been given.
    helped: HashSet<PathBuf>,
    /// The advice that has been given, which many files may share.
    given: HashSet<String>,
}

impl Log<'_> {
    fn add(&mut self, faults: RowFaults) {
        let mut messages = Vec::new();
        for (number, fault) in faults {
            let (status, cause, help) = match fault {
                RowFault::Unreadable(cause) => (ExitStatus::Usage, cause, None),
                RowFault::Unknown(answer) => {
                    let Batch { oracle, search, options, .. } = self.batch;
                    let is_new = self.helped.insert(answer.missing.as_ref().map(|it| it.path()).unwrap_or_default());
                    let help = is_new.then(|| unknown::remedies(&answer, *search, oracle, options).swap_remove(0));
                    (ExitStatus::Missing, unknown::what_is_known(&answer), help)
                }
                RowFault::Damaged(error) => {
                    let help = || unanswered(&error, self.batch.options).help.pop().map(|help| help.to_string());
                    let file =
                        if let OracleError::Table(error) = &error { error.path().into() } else { PathBuf::new() };
                    (ExitStatus::Failed, error.to_string(), self.helped.insert(file).then(help).flatten())
                }
            };
            self.status = Some(self.status.map_or(status, |lowest| lowest.min(status)));
            messages.push(format!("error: line {number}: {cause}"));
            messages.extend(help.filter(|help| self.given.insert(help.clone())).map(|help| format!("help: {help}")));
        }
        if !messages.is_empty() {
            note(messages.join("\n"));
        }
    }
}
