//! The languages in which learners are addressed.
//!
//! Messages are composed in English wherever they arise. `french.txt` holds the pattern of each that a learner can meet,
//! with its French form, and the terminal and the server translate a message as they send it.

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::sync::LazyLock;

/// A message stays in English once so many bytes of it have been searched, so that no input can make translating slow.
const MAX_SEARCHED_BYTES: usize = 2 << 20;

/// A language of the lessons and their messages.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    French,
}

impl Language {
    /// One of two wordings.
    pub fn pick<T>(self, english: T, french: T) -> T {
        if self == Self::English { english } else { french }
    }

    /// An English message in this language; `None` if it fits no pattern.
    pub fn translate(self, message: &str) -> Option<String> {
        match self {
            Self::English => Some(message.to_owned()),
            Self::French => Translator { bytes_left: MAX_SEARCHED_BYTES }.phrase(message),
        }
    }
}

/// The English patterns and their French forms, in the order in which they are tried. One that begins with a gap could take
/// the start of a longer message for it, so those come last. Otherwise the longest come first.
static PATTERNS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let lines: Vec<&str> =
        include_str!("french.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let mut patterns: Vec<_> = lines.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
    patterns.sort_by_key(|(english, _)| (english.starts_with("{}"), english.starts_with('{'), Reverse(english.len())));
    patterns
});

/// The text before a pattern's first gap, the gap's kind, and the rest of the pattern.
fn first_gap(pattern: &str) -> Option<(&str, &str, &str)> {
    ["", "*", "or"]
        .into_iter()
        .filter_map(|kind| {
            let mut starts = pattern.match_indices('{').map(|(at, _)| at);
            starts.find_map(|at| Some((&pattern[..at], kind, pattern[at + 1..].strip_prefix(kind)?.strip_prefix('}')?)))
        })
        .min_by_key(|(before, ..)| before.len())
}

struct Translator {
    bytes_left: usize,
}

impl Translator {
    fn phrase(&mut self, text: &str) -> Option<String> {
        let (french, fillings) =
            PATTERNS.iter().find_map(|&(english, french)| Some((french, self.fit(english, text)?)))?;
        let mut fillings = fillings.into_iter().rev();
        Some(french.split("{}").flat_map(|part| [part.to_owned(), fillings.next().unwrap_or_default()]).collect())
    }

    /// The French for each gap of a pattern that a text fits, from the last gap to the first.
    fn fit(&mut self, pattern: &str, text: &str) -> Option<Vec<String>> {
        let Some((before, kind, after)) = first_gap(pattern) else { return (pattern == text).then(Vec::new) };
        let text = text.strip_prefix(before)?;
        let next = first_gap(after).map_or(after, |(before, ..)| before);
        // Free text at the start of a pattern must not swallow the clause before a colon, which is another pattern's.
        let last = text.find(": ").filter(|_| before.is_empty() && kind.is_empty()).unwrap_or(text.len());
        self.bytes_left = self.bytes_left.checked_sub(text.len())?;
        let ends = text.match_indices(next).map(|(at, _)| at).take_while(|&at| at <= last);
        (if after.is_empty() { vec![text.len()] } else { ends.collect() }).into_iter().find_map(|end| {
            let mut fillings = self.fit(after, &text[end..])?;
            fillings.push(match kind {
                "*" => self.phrase(&text[..end])?,
                "or" => text[..end].replace(" or ", " ou ").replace(" more", " autres"),
                _ => text[..end].to_owned(),
            });
            Some(fillings)
        })
    }
}
