//! A game as a spreadsheet saves it: a table with a column headed White and one headed Black.

use csv::{ReaderBuilder, StringRecord};

use super::words::is_turn;
use super::{GameResult, escape};

/// The heading is looked for only this far into a game.
const MAX_TITLE_BYTES: usize = 2048;
const SIDES: [[&str; 4]; 2] = [["white", "blancs", "blanc", "fotsy"], ["black", "noirs", "noir", "mainty"]];

/// If a text starts with a score sheet, its length, and the same game in FGN with its turns on the same lines. A title
/// and the text of other columns become comments. The sheet ends with a result, or before a line of tags.
pub fn as_fgn(text: &str) -> Option<(usize, String)> {
    let (mut start, mut fgn) = (0, String::new());
    let (delimiter, columns) = loop {
        let line = text[start..text.floor_char_boundary(MAX_TITLE_BYTES)].split_inclusive('\n').next()?;
        let is_tag = line.trim_start_matches(['"', ' ']).starts_with('[');
        let mut words = line.split(|character: char| character.is_whitespace() || ",;\"".contains(character));
        if line.contains('{') || words.any(|word| is_turn(word) || GameResult::read(word).is_some()) {
            return None;
        } else if let Some(heading) = heading(line).filter(|_| !is_tag) {
            break heading;
        }
        let is_title = !is_tag && !["sep=", "```"].iter().any(|mark| line.starts_with(mark));
        fgn += &if is_title { note(line.trim_matches([',', ';', '"', ' ', '\t', '\n'])) } else { String::new() };
        fgn += if is_tag { line } else { "\n" };
        start += line.len();
    };
    let (table, mut end) = (&text[start..], 0);
    let mut rows = reader(table, delimiter).into_records();
    while let Some(Ok(row)) = rows.next()
        && !row.get(0).is_some_and(|first| first.starts_with('['))
    {
        let (is_heading, written) = (end == 0, &table[end..rows.reader().position().byte() as usize]);
        end += written.len();
        // The reader passes over blank lines before a row.
        let blank_lines = written.len() - written.trim_start_matches('\n').len();
        fgn += &written[..blank_lines];
        let result = row.iter().find_map(GameResult::read);
        if row.iter().enumerate().all(|(at, cell)| !columns.contains(&at) || cell.is_empty())
            && (row.len() == 1 || row.iter().any(is_turn))
        {
            // Turns that stand outside the two columns must not pass for notes.
            fgn += &row.iter().collect::<Vec<_>>().join(" ").replace('\n', " ");
        } else if !is_heading {
            fgn += &row_as_fgn(&row, columns, result);
        }
        fgn.extend(written[blank_lines..].matches('\n'));
        if result.is_some() {
            break;
        }
    }
    Some((start + end, fgn))
}

fn row_as_fgn(row: &StringRecord, columns: [usize; 2], result: Option<GameResult>) -> String {
    let cells = || row.iter().enumerate().filter(|(_, cell)| GameResult::read(cell).is_none());
    let turns = columns.iter().flat_map(|&column| cells().filter(move |&(at, _)| at == column));
    let notes = cells().filter(|(at, cell)| !columns.contains(at) && cell.contains(char::is_alphabetic));
    let parts = turns
        .map(|(_, turn)| turn.replace('\n', " "))
        .chain(notes.map(|(_, text)| note(text)))
        .chain(result.map(|it| it.to_string()));
    parts.collect::<Vec<_>>().join(" ")
}

fn note(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{{{}}}", escape::comment(text).replace('\n', "&#10;")) }
}

/// The delimiter, and the columns of White and Black.
fn heading(line: &str) -> Option<(u8, [usize; 2])> {
    let lower = line.to_lowercase();
    if !SIDES.iter().all(|names| names.iter().any(|name| lower.contains(name))) {
        return None;
    }
    b"\t;,".iter().find_map(|&delimiter| {
        let cells = reader(&lower, delimiter).into_records().next()?.ok()?;
        let [white, black] = SIDES.map(|names| cells.iter().position(|cell| names.contains(&cell)));
        Some((delimiter, [white?, black?]))
    })
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes())
}
