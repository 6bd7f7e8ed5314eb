//! The lines of a file or a pipe, in bounded memory and without waiting for more than is there.

use std::io::{self, Read};
use std::mem;

use encoding_rs::{Decoder, UTF_8};

/// The longest line that is read, in bytes.
pub const LONGEST_LINE: usize = 4096;

/// A line that is neither blank nor a `#` comment.
pub struct Line<'a> {
    /// Counted from 1, over all lines.
    pub number: u64,
    /// `None` for a line that is too long.
    pub text: Option<&'a str>,
}

pub struct Lines<R> {
    input: R,
    /// Follows a byte order mark to UTF-16, and replaces bytes that are not text.
    decoder: Decoder,
    bytes: Box<[u8]>,
    text: String,
    /// How much of `text` has been handed out.
    used: usize,
    finished_lines: u64,
    /// The line under way was too long, and its rest is dropped as it comes.
    dropping: bool,
    after_carriage_return: bool,
    ended: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            decoder: UTF_8.new_decoder(),
            bytes: vec![0; 1 << 18].into(),
            text: String::new(),
            used: 0,
            finished_lines: 0,
            dropping: false,
            after_carriage_return: false,
            ended: false,
        }
    }

    /// Reads once, and gives the lines that this completes; `None` after the last. A line that is too
    /// long comes as soon as that is known.
    pub fn read(&mut self) -> io::Result<Option<Vec<Line<'_>>>> {
        if self.ended {
            return Ok(None);
        }
        self.fill()?;
        let (mut lines, mut rest) = (Vec::new(), self.text.as_str());
        while !rest.is_empty() {
            if mem::take(&mut self.after_carriage_return) {
                rest = rest.strip_prefix('\n').unwrap_or(rest);
            }
            let end = rest.bytes().position(|byte| byte == b'\n' || byte == b'\r');
            let (text, after) = rest.split_at(end.unwrap_or(rest.len()));
            let too_long = text.len() > LONGEST_LINE;
            if end.is_none() && !too_long && !self.dropping {
                break;
            }
            // Files that were joined keep a byte order mark where each began.
            let content = text.trim_start_matches(|first: char| first.is_whitespace() || first == '\u{feff}');
            if !self.dropping && !content.starts_with('#') && (too_long || !content.is_empty()) {
                lines.push(Line { number: self.finished_lines + 1, text: (!too_long).then_some(content) });
            }
            self.dropping = end.is_none();
            self.finished_lines += u64::from(end.is_some());
            self.after_carriage_return = after.starts_with('\r');
            rest = after.get(1..).unwrap_or_default();
        }
        self.used = self.text.len() - rest.len();
        Ok(Some(lines))
    }

    fn fill(&mut self) -> io::Result<()> {
        let count = loop {
            match self.input.read(&mut self.bytes) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.ended = count == 0;
        self.text.drain(..self.used);
        self.text.reserve(self.decoder.max_utf8_buffer_length(count).expect("a small buffer's text has a size"));
        // With that room, the decoder takes every byte.
        let _ = self.decoder.decode_to_string(&self.bytes[..count], &mut self.text, self.ended);
        if self.ended {
            self.text.push('\n');
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives its bytes a few at a time.
    struct Trickle<'a>(std::slice::Chunks<'a, u8>);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.next().unwrap_or_default().read(buffer)
        }
    }

    #[test]
    fn lines_do_not_depend_on_how_the_bytes_arrive() {
        let (longest, long) = ("x".repeat(LONGEST_LINE), "y".repeat(3 * LONGEST_LINE));
        let text = format!("\u{feff}é\r\n\r\n # note\rb\n{longest}\r\n{long}\r\n#{long}\n{longest}x\nlast");
        let expected = [(1, Some("é")), (4, Some("b")), (5, Some(&longest)), (6, None), (8, None), (9, Some("last"))];
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &utf16] {
            for size in [1, 2, 3, 7, 4096, 100_000] {
                let (mut lines, mut found) = (Lines::new(Trickle(bytes.chunks(size))), Vec::new());
                while let Some(some) = lines.read().unwrap() {
                    found.extend(some.iter().map(|line| (line.number, line.text.map(str::to_owned))));
                    assert!(lines.text.len() - lines.used <= LONGEST_LINE);
                }
                assert_eq!(found, expected.map(|(number, text)| (number, text.map(str::to_owned))), "{size} at a time");
            }
        }
    }
}
