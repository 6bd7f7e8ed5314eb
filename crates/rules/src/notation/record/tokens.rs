//! Cuts a text into games, and a game into its parts, with no regard to the rules.

use std::collections::HashSet;

use super::error::Fault;
use super::{GameResult, Record};
use crate::notation::error::excerpt;

const QUOTES: [char; 9] = ['"', '\'', '“', '”', '„', '‘', '’', '«', '»'];

/// Texts are as written, with their escapes.
#[derive(Debug, Clone, Copy)]
pub enum Kind<'a> {
    Tag(&'a str, &'a str),
    Comment(&'a str),
    Open,
    Close,
    Result(GameResult),
    /// A number, a turn or a mark, or several with no blank between them.
    Word(&'a str),
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind<'a>,
    pub line: usize,
}

/// The text that is left, whose line ends are all line feeds.
#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub rest: &'a str,
    pub line: usize,
}

impl<'a> Tokens<'a> {
    /// The parts of the next game, with balanced brackets; none at the end of the text.
    pub fn game(&mut self) -> Result<Vec<Token<'a>>, Fault> {
        let (mut parts, mut open, mut names) = (Vec::<Token>::new(), Vec::new(), HashSet::new());
        let (mut has_turns, mut has_result, mut is_last) = (false, false, None);
        loop {
            let before = *self;
            let token = match self.next() {
                Ok(Some(token)) => token,
                Err(fault) if !has_result => return Err(fault),
                // A fault beyond the result is the next game's.
                Ok(None) | Err(_) => {
                    *self = before;
                    break;
                }
            };
            let begins_another = match token.kind {
                // A game with neither turns nor a result ends at a blank line, if its tags start again.
                Kind::Tag(name, _) => has_turns || has_result || (!names.insert(name) && token.line > before.line + 1),
                Kind::Comment(_) => {
                    has_result
                        && token.line > before.line + 1
                        && !*is_last.get_or_insert_with(|| self.has_only_comments())
                }
                _ => has_result,
            };
            if begins_another {
                *self = before;
                break;
            }
            match token.kind {
                Kind::Open if open.len() == Record::MOST_DEPTH => {
                    let cause = format!("variations are nested deeper than the limit of {}", Record::MOST_DEPTH);
                    return Err(Fault::new(token.line, cause));
                }
                Kind::Open => open.push(token.line),
                Kind::Close if open.pop().is_none() => return Err(Fault::new(token.line, "a `)` closes no variation")),
                Kind::Result(_) => has_result = open.is_empty(),
                Kind::Word(_) => has_turns = true,
                _ => {}
            }
            if parts.len() == Record::MOST_PARTS {
                let cause = format!("the game passes the limit of {} tags, numbers, turns and notes", parts.len());
                return Err(Fault::new(token.line, cause));
            }
            parts.push(token);
        }
        open.pop().map_or(Ok(parts), |line| Err(Fault::new(line, "the variation that opens here has no `)`")))
    }

    /// Whether no game follows, to which a comment could belong.
    fn has_only_comments(mut self) -> bool {
        loop {
            match self.next() {
                Ok(Some(Token { kind: Kind::Comment(_), .. })) => {}
                other => return matches!(other, Ok(None)),
            }
        }
    }

    fn next(&mut self) -> Result<Option<Token<'a>>, Fault> {
        self.take(self.rest.len() - self.rest.trim_start_matches(is_blank).len());
        let (line, Some(first)) = (self.line, self.rest.chars().next()) else { return Ok(None) };
        let (length, kind) = match first {
            '(' => (1, Kind::Open),
            ')' => (1, Kind::Close),
            '[' => tag(self.rest).ok_or_else(|| {
                let written = excerpt(self.rest.lines().next().unwrap_or_default());
                Fault::new(line, format!("{written} is not a tag, which looks like [White \"Name\"]"))
            })?,
            '{' => {
                let end =
                    self.rest.find('}').ok_or_else(|| Fault::new(line, "the comment that opens here has no `}`"))?;
                (end + 1, Kind::Comment(&self.rest[1..end]))
            }
            ';' | '%' | '#' => {
                let end = self.rest.find('\n').unwrap_or(self.rest.len());
                (end, Kind::Comment(&self.rest[1..end]))
            }
            _ => {
                let ends = |character: char| is_blank(character) || "(){[;".contains(character);
                let word = self.rest.split(ends).next().unwrap_or_default();
                (word.len(), GameResult::read(word.trim_end_matches(',')).map_or(Kind::Word(word), Kind::Result))
            }
        };
        self.take(length);
        Ok(Some(Token { kind, line }))
    }

    fn take(&mut self, length: usize) {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
    }
}

/// Files that were joined have byte order marks inside, and old ones end in a Ctrl-Z.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// The tag that a text starts with, and its length.
fn tag(text: &str) -> Option<(usize, Kind<'_>)> {
    let is_space = |character: char| character != '\n' && character.is_whitespace();
    let named = text[1..].trim_start_matches(is_space);
    let rest = named.trim_start_matches(|character: char| character.is_alphanumeric() || "_-".contains(character));
    let name = Some(&named[..named.len() - rest.len()]).filter(|name| !name.is_empty())?;
    let rest = rest.trim_start_matches(is_space);
    let Some(quoted) = rest.strip_prefix('"') else {
        // A word processor has curled the quotes, or a person has left them out.
        let end = rest.find([']', '\n']).filter(|&end| rest[end..].starts_with(']'))?;
        let value = rest[..end].trim().trim_matches(QUOTES).trim();
        return Some((text.len() - rest.len() + end + 1, Kind::Tag(name, value)));
    };
    // Not every writer escapes quotes and backslashes, so the text ends only at a quote before a bracket, and
    // an escaped one serves if the line has no other.
    let (mut found, mut is_escaped) = (None, false);
    for (at, character) in quoted.char_indices().take_while(|&(_, character)| character != '\n') {
        if character == '"'
            && let Some(after) = quoted[at + 1..].trim_start_matches(is_space).strip_prefix(']')
        {
            found = Some((text.len() - after.len(), Kind::Tag(name, &quoted[..at])));
            if !is_escaped {
                break;
            }
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    found
}
