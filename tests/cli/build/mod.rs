//! Builds that can be trusted. Most tests end by comparing a folder with that of one undisturbed build.

mod damage;
mod ends;
#[cfg(unix)]
mod interrupted;
mod requests;
mod results;
mod shared;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::LazyLock;

use crate::support::{Files, Run, Sandbox, files};

/// The build that the tests disturb, its number of pairs, and the last of them.
const BUILD: [&str; 5] = ["build", "--board", "dimy", "--stones", "6"];
const PAIRS: usize = 9;
const LAST_PAIR: &str = "5v1";

/// What `BUILD` writes when it is left alone.
fn expected() -> &'static Files {
    static FILES: LazyLock<Files> = LazyLock::new(|| {
        let sandbox = Sandbox::new();
        assert_eq!(built(&sandbox.run(&BUILD).exits(0)).len(), PAIRS);
        files(&sandbox.tables())
    });
    &FILES
}

/// A sandbox in which `BUILD` has run.
fn finished() -> Sandbox {
    Sandbox::holding(expected())
}

/// A file of dimy's standard tables.
fn file(sandbox: &Sandbox, name: &str) -> PathBuf {
    sandbox.tables().join("5x5/standard").join(name)
}

#[track_caller]
fn assert_same(found: &Files, expected: &Files) {
    let differing: Vec<_> =
        found.keys().chain(expected.keys()).filter(|&it| found.get(it) != expected.get(it)).collect();
    assert!(differing.is_empty(), "these differ: {differing:?}");
}

#[track_caller]
fn assert_complete(sandbox: &Sandbox) {
    assert_same(&files(&sandbox.tables()), expected());
}

/// The pairs that a build says it solved.
fn built(run: &Run) -> Vec<&str> {
    run.stderr.lines().filter_map(|line| line.split_once(" built: ")?.0.rsplit(' ').next()).collect()
}

/// Claims a pair as another build would. Until the file is dropped, no build can end, however the machine is loaded.
fn hold(sandbox: &Sandbox, pair: &str) -> File {
    fs::create_dir_all(file(sandbox, "")).unwrap();
    let lock = File::create(file(sandbox, &format!(".{pair}.lock"))).unwrap();
    lock.lock().unwrap();
    lock
}

/// A build under way, which does not outlive its test.
struct Running {
    child: Child,
    stderr: BufReader<ChildStderr>,
    said: String,
}

impl Running {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        Self { stderr: BufReader::new(child.stderr.take().unwrap()), child, said: String::new() }
    }

    /// Waits until the build has said a text.
    fn until(&mut self, text: &str) {
        while !self.said.contains(text) {
            assert_ne!(self.stderr.read_line(&mut self.said).unwrap(), 0, "no {text:?} in {}", self.said);
        }
    }

    fn end(mut self) -> Run {
        self.stderr.read_to_string(&mut self.said).unwrap();
        Run { status: self.child.wait().unwrap().code(), stdout: String::new(), stderr: self.said.clone() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
