//! Lines from a person or a program, read on a thread of their own so that other news can end the wait for one.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

/// The lines that are read ahead.
const READ_AHEAD: usize = 64;

pub enum Event {
    /// A line without the blanks around it. Bytes that are not UTF-8 are replaced.
    Line(String),
    /// A line of more than [`Input::LONGEST_LINE`] bytes, which is dropped.
    TooLong,
    /// The input has ended, or cannot be read.
    End,
    /// A [`waker`](Input::waker) was called.
    Wake,
}

pub struct Input {
    sender: SyncSender<Event>,
    receiver: Receiver<Event>,
}

impl Input {
    /// Room for a position with a hundred thousand turns after it.
    pub const LONGEST_LINE: usize = 1 << 20;

    pub fn new(source: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
        let (mut source, lines) = (BufReader::new(source), sender.clone());
        thread::Builder::new().spawn(move || {
            while let Ok(Some(event)) = read(&mut source)
                && lines.send(event).is_ok()
            {}
            lines.send(Event::End).ok();
        })?;
        Ok(Self { sender, receiver })
    }

    /// Waits for the next event.
    pub fn next(&self) -> Event {
        self.receiver.recv().unwrap_or(Event::End)
    }

    /// A function that ends the present or the next wait. If lines are queued, one of them may do that instead.
    pub fn waker(&self) -> impl Fn() + Send + use<> {
        let sender = self.sender.clone();
        move || drop(sender.try_send(Event::Wake))
    }
}

fn read(source: &mut impl BufRead) -> io::Result<Option<Event>> {
    let mut bytes = Vec::new();
    if source.by_ref().take(Input::LONGEST_LINE as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    if bytes.len() > Input::LONGEST_LINE && !bytes.ends_with(b"\n") {
        source.skip_until(b'\n')?;
        return Ok(Some(Event::TooLong));
    }
    let is_blank = |character: char| character.is_whitespace() || character == '\u{feff}';
    Ok(Some(Event::Line(String::from_utf8_lossy(&bytes).trim_matches(is_blank).to_owned())))
}

/// A line's first word and the rest.
pub fn first_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}
