//! Strips what a page, an address or a protocol line puts around a position.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::NotationError;
use super::error::unreadable;

/// A position's text, with its blanks reduced to spaces and line feeds, and the turns said to follow it.
pub struct Unwrapped<'a> {
    pub position: Cow<'a, str>,
    pub moves: String,
}

pub fn unwrap(text: &str) -> Result<Unwrapped<'_>, NotationError> {
    // A batch is nearly always in canonical form, which has nothing to strip.
    if text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'W' | b'B' | b'w' | b'b' | b'/' | b'.' | b' ')) {
        return Ok(Unwrapped { position: text.trim_ascii().into(), moves: String::new() });
    }
    let text = from_address(&plain(text))?;
    // Turns use punctuation that means nothing in a position, so they are set aside first.
    let (position, moves) = match text.to_ascii_lowercase().find("moves") {
        Some(at) if !text[..at].contains('#') => (&text[..at], &text[at + "moves".len()..]),
        _ => (text.as_str(), ""),
    };
    let position = without_labels(position.split(" #").next().unwrap_or_default());
    // The lines of a drawn board are left for the reader of diagrams.
    let position =
        if position.contains('\n') { position.to_owned() } else { position.replace(['+', '_', '|', '\\'], " ") };
    Ok(Unwrapped { position: position.trim().to_owned().into(), moves: moves.replace(['_', ':', '='], " ") })
}

/// The text without its typography: invisible characters dropped, and quotes and brackets made spaces.
pub fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.replace("\\n", "\n").replace("&nbsp;", " ").chars() {
        match character {
            '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => {}
            '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => plain.push('\n'),
            '\u{2010}'..='\u{2015}' | '−' => plain.push('-'),
            '…' => plain.push_str("..."),
            '·' => plain.push('.'),
            '"' | '\'' | '`' | '‘'..='‟' | '«' | '»' | '[' | ']' | '(' | ')' | '<' | '>' | '{' | '}' => {
                plain.push(' ')
            }
            _ if character.is_whitespace() => plain.push(' '),
            _ => plain.push(character),
        }
    }
    plain
}

/// The position in a web address or a query string, decoded. Other text is only decoded.
fn from_address(text: &str) -> Result<String, NotationError> {
    let text = text.trim();
    let lower = text.to_ascii_lowercase();
    let parameter = |name: &str| {
        let mut places = lower.match_indices(name).map(|(at, _)| at);
        places.find(|&at| at == 0 || lower[..at].ends_with(['?', '&', '#', ';', ' '])).map(|at| at + name.len())
    };
    let position = if let Some(start) = parameter("fen=") {
        if lower.matches("fen=").count() > 1 {
            return Err(unreadable!("the address holds more than one position"));
        }
        let value = text[start..].split(['&', '#']).next().unwrap_or_default();
        // A request line ends in the protocol's version.
        value.split(" HTTP/").next().unwrap_or_default().replace('+', " ")
    } else if let Some((_, address)) = text.split_once("://") {
        let path = address.split(['?', '#']).next().unwrap_or_default();
        let is_route = |part: &&str| {
            part.len() > 2 && part.starts_with(|first: char| first.is_ascii_lowercase()) && {
                part.contains(|letter: char| letter.is_ascii_lowercase() && !"wbp".contains(letter))
                    && !part.contains(|other: char| other.is_ascii_digit() || "._%+".contains(other))
            }
        };
        let rows: Vec<&str> = path.split('/').skip(1).skip_while(is_route).collect();
        if rows.concat().is_empty() {
            return Err(unreadable!("the address holds no position: it has no fen="));
        }
        rows.join("/")
    } else {
        return Ok(decoded(text));
    };
    if parameter("moves=").is_some() {
        return Err(unreadable!("the address has turns to play (moves=): give the position that they lead to"));
    }
    Ok(decoded(&position))
}

fn decoded(text: &str) -> String {
    if text.contains('%') { plain(&percent_decode_str(text).decode_utf8_lossy()) } else { text.to_owned() }
}

/// The text less `position fen`, `Fen:`, bold type and the like.
fn without_labels(text: &str) -> &str {
    let is_filler = |character: char| character.is_whitespace() || "*:=_+,;".contains(character);
    let mut text = text.trim_matches(is_filler);
    for label in ["position", "fen"] {
        if let Some((word, rest)) = text.split_at_checked(label.len())
            && word.eq_ignore_ascii_case(label)
            && !rest.starts_with(|next: char| !is_filler(next))
        {
            text = rest.trim_start_matches(is_filler);
        }
    }
    text
}
