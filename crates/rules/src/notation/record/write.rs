//! A record as FGN.

use std::fmt;

use super::{Record, Sequence, escape, form};
use crate::Color;

const WIDTH: usize = 80;

/// Tags, a blank line, the turns, and a line end. Records may be joined as they are, or with blank lines.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = form::write(self);
        for (name, text) in self.tags().chain(fields.iter().map(|(name, text)| (*name, text.as_str()))) {
            writeln!(f, "[{name} \"{}\"]", escape::tag(text))?;
        }
        let mut words = Vec::new();
        self.words(&self.main, 0, &mut words);
        words.push(self.result.to_string());
        let mut column = 0;
        f.write_str("\n")?;
        for word in &words {
            let width = word.chars().count();
            if column > 0 {
                let fits = column + 1 + width <= WIDTH;
                f.write_str(if fits { " " } else { "\n" })?;
                column = if fits { column + 1 } else { 0 };
            }
            f.write_str(word)?;
            column += width;
        }
        f.write_str("\n")
    }
}

impl Record {
    /// Adds the parts of a sequence that follows `played` turns. No line is broken inside a part.
    fn words(&self, sequence: &Sequence, played: usize, words: &mut Vec<String>) {
        let braced = |text: &String| format!("{{{}}}", escape::comment(text));
        words.extend(sequence.comments.iter().map(braced));
        let mut needs_number = true;
        for (played, entry) in (played..).zip(&sequence.entries) {
            let turn = format!("{}{}", entry.turn, entry.mark.map_or("", |mark| mark.symbol()));
            let is_whites = entry.turn.after().side_to_move() == Color::Black;
            words.push(if needs_number || is_whites { format!("{} {turn}", self.number(played)) } else { turn });
            words.extend(entry.signs.iter().map(|sign| format!("{{${sign}}}")));
            words.extend(entry.comments.iter().map(braced));
            for variation in &entry.variations {
                let start = words.len();
                self.words(variation, played, words);
                words.resize(words.len().max(start + 1), String::new());
                let end = words.len() - 1;
                words[start].insert(0, '(');
                words[end].push(')');
            }
            needs_number = !(entry.comments.is_empty() && entry.variations.is_empty());
        }
    }
}
