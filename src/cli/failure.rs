//! How a command ends when it cannot do its work.

use std::fmt::Display;
use std::io::{self, Write};

use crate::{NotationError, SetupError};

/// The exit statuses. Where several faults meet, the least counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Nothing is wrong: the reader of the output has seen enough.
    Done = 0,
    /// A table is damaged or wrong, or the work failed.
    Failed = 1,
    /// Bad usage or input.
    Usage = 2,
    /// The answer needs a table that is missing.
    Missing = 3,
}

/// An exit status with its `error:` and `help:` lines.
#[derive(Debug, Clone)]
pub struct Failure {
    pub status: Status,
    pub error: Option<String>,
    pub help: Vec<String>,
}

impl Failure {
    /// A table is damaged or wrong, or the work failed.
    pub fn failed(error: impl Display) -> Self {
        Self { error: Some(error.to_string()), ..Self::silent(Status::Failed) }
    }

    /// Bad usage or input.
    pub fn usage(error: impl Display) -> Self {
        Self { status: Status::Usage, ..Self::failed(error) }
    }

    /// The place for a command's output holds something else.
    pub fn occupied(error: impl Display) -> Self {
        Self::usage(error).help("it is left as it is; move it, or name another place with --out")
    }

    /// The answer needs a table that is missing.
    pub fn missing(error: impl Display) -> Self {
        Self { status: Status::Missing, ..Self::failed(error) }
    }

    /// The status alone, for a command that has already said what went wrong.
    pub fn silent(status: Status) -> Self {
        Self { status, error: None, help: Vec::new() }
    }

    /// Adds a line that says what to do.
    #[must_use]
    pub fn help(mut self, help: impl Display) -> Self {
        self.help.push(help.to_string());
        self
    }

    /// Prints the lines on standard error, and gives the exit status.
    pub fn report(&self) -> u8 {
        if let Some(error) = &self.error {
            note(format_args!("error: {error}"));
        }
        for help in &self.help {
            note(format_args!("help: {help}"));
        }
        self.status as u8
    }
}

/// For errors in writing to standard output only: any other file's error must name that file.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::silent(Status::Done),
            _ => Self::failed(format_args!("cannot write the output: {error}")),
        }
    }
}

impl From<NotationError> for Failure {
    fn from(error: NotationError) -> Self {
        Self::usage(error)
    }
}

impl From<SetupError> for Failure {
    fn from(error: SetupError) -> Self {
        Self::usage(error)
    }
}

/// Prints a line on standard error. Unlike `eprintln!`, it does not panic when that is closed.
pub fn note(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}
