//! `engine`: the text protocol for programs.

use std::io::{self, IsTerminal};

use super::{Failure, Options};
use fanorona_play::{Input, Settings, speak};

pub fn run(options: &Options) -> Result<(), Failure> {
    // A match gives an engine one core unless it says otherwise.
    let threads = options.threads.map_or(1, |threads| threads.get().into());
    let settings =
        Settings::new(options.board_or_default(), options.rules, options.tablebase()?, threads, options.memory);
    Ok(speak(input()?, settings)?)
}

/// The lines of standard input.
pub fn input() -> Result<Input, Failure> {
    Input::new(io::stdin()).map_err(|error| Failure::failed(format_args!("cannot start a thread: {error}")))
}

/// Whether standard input is a pipe or a file. Match tools start an engine so, with no arguments.
pub fn is_on_pipe() -> bool {
    #[cfg(unix)]
    let is_device = || {
        use std::os::unix::fs::FileTypeExt;
        std::fs::metadata("/dev/stdin").is_ok_and(|input| input.file_type().is_char_device())
    };
    #[cfg(not(unix))]
    let is_device = || false;
    !io::stdin().is_terminal() && !is_device()
}
