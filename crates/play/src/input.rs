//! Lines from a person or a program, read on a thread of their own so that other news can end the wait for one.

use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use fanorona_rules::notation::Lines;

/// The lines that are read ahead.
const READ_AHEAD: usize = 64;

pub enum Event {
    /// A line without the blanks around it.
    Line(String),
    /// A line of more than [`Input::MAX_LINE_LENGTH`] bytes, which is dropped.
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
    pub const MAX_LINE_LENGTH: usize = 1 << 20;

    pub fn new(source: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
        let (mut source, events) = (Lines::new(source, Self::MAX_LINE_LENGTH), sender.clone());
        thread::Builder::new().spawn(move || {
            let lines = std::iter::from_fn(|| source.read().ok().flatten()).flatten();
            let lines = lines.map(|line| line.text.map_or(Event::TooLong, |text| Event::Line(text.trim().to_owned())));
            lines.chain([Event::End]).try_for_each(|event| events.send(event)).ok();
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

/// A line's first word and the rest.
pub fn first_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}
