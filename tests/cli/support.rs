//! Runs the binary away from the user's tables and home.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;
use std::{fs, thread};

use tempfile::TempDir;

/// A folder's files by their paths within it, less the empty files that serve as locks.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

pub fn files(root: &Path) -> Files {
    let (mut found, mut folders) = (Files::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_none_or(|extension| extension != "lock") {
                found.insert(path.strip_prefix(root).unwrap().to_owned(), fs::read(path).unwrap());
            }
        }
    }
    found
}

/// A temporary folder that serves as home and working folder, with `FANORONA_TABLES` set to a folder in it.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    /// A sandbox whose tables are sivy's and dimy's up to 4 stones. They are its own copy, to damage at will.
    pub fn with_tables() -> Self {
        static FILES: OnceLock<Files> = OnceLock::new();
        let files = FILES.get_or_init(|| {
            let source = Self::new();
            for board in ["sivy", "dimy"] {
                source.run(&["build", "--board", board, "--stones", "4"]).exits(0);
            }
            files(&source.tables())
        });
        Self::holding(files)
    }

    /// A sandbox whose tables are these files.
    pub fn holding(files: &Files) -> Self {
        let sandbox = Self::new();
        for (path, bytes) in files {
            let path = sandbox.tables().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        sandbox
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The folder that commands use without `--tables`. It does not exist until something is built.
    pub fn tables(&self) -> PathBuf {
        self.path().join("built")
    }

    /// The marks of the certificates that have passed the checker.
    pub fn passed(&self) -> PathBuf {
        self.path().join(if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" }).join("fanorona/passed")
    }

    /// Any program, set up to run in the sandbox.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path()).stdin(Stdio::null());
        command.env("FANORONA_TABLES", self.tables()).env("HOME", self.path()).env_remove("XDG_DATA_HOME");
        command.env_remove("XDG_CACHE_HOME");
        command
    }

    /// The binary with its arguments, not yet started.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_fanorona"));
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    /// Runs with the given bytes on standard input.
    pub fn feed(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut command = self.command(args);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap().into()
        })
    }
}

/// What a finished command left.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    /// Asserts that standard output holds a text.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} on standard output: {self:#?}");
        self
    }

    /// Asserts that standard error holds a text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} on standard error: {self:#?}");
        self
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}
