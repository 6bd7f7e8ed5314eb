//! The file in which games are kept. It is replaced whole or not at all, and no game in it is ever dropped.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Sitting;
use crate::cli::Failure;
use crate::cli::analyze::{in_file, read};
use fanorona_rules::notation::{Assumed, Record};
use fanorona_tables::table::Staged;

pub struct Archive {
    /// The file, if one has been named.
    pub path: Option<PathBuf>,
    /// The games that it held before, as they were written.
    older: Vec<String>,
    /// The games of this run before the present one.
    earlier: Vec<Record>,
    /// The form of games whose tags give none.
    assumed: Assumed,
    /// Whether something has been played that no file holds.
    pub is_behind: bool,
}

impl Archive {
    pub fn new(assumed: Assumed) -> Self {
        Self { path: None, older: Vec::new(), earlier: Vec::new(), assumed, is_behind: false }
    }

    /// The last game of a file, to which it will be written back.
    pub fn resume(&mut self, path: &Path) -> Result<Record, Failure> {
        if path == Path::new("-") {
            return Err(Failure::usage("a game cannot be resumed from standard input, where its turns are typed"));
        }
        let mut games = Record::read_all(&read(path)?, self.assumed).map_err(|error| in_file(path, error))?;
        let (last, _) = games.pop().ok_or_else(|| in_file(path, "it holds no game"))?;
        self.path = path.is_file().then(|| path.to_owned());
        self.older = games.into_iter().map(|(_, text)| text).collect();
        Ok(last)
    }

    /// Keeps a game that has given way to another.
    pub fn shelve(&mut self, sitting: &Sitting) {
        self.earlier.extend(sitting.forsaken().cloned());
        let record = sitting.record();
        if !record.main.entries.is_empty() || sitting.is_over() || sitting.is_resumed() {
            self.earlier.push(record);
        }
    }

    /// Writes to `path` from now on; by default to the last file, or to a new one in the working folder.
    pub fn save(&mut self, path: Option<&Path>, sitting: &Sitting) -> Result<PathBuf, Failure> {
        let path = path.or(self.path.as_deref()).map_or_else(unused_name, |path| Ok(path.to_owned()))?;
        let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let is_same = self.path.as_deref().map(real) == Some(real(&path));
        let older = if is_same { self.older.clone() } else { self.games_in(&path)? };
        let text = joined(&older) + &self.text(sitting);
        if text.len() > Record::MOST_BYTES {
            return Err(in_file(&path, "it has no room for another game: name a new file"));
        }
        replace(&real(&path), text.trim_end()).map_err(|error| cannot_write(&path, &error))?;
        (self.path, self.older, self.is_behind) = (Some(path.clone()), older, false);
        Ok(path)
    }

    /// The games of this run.
    pub fn text(&self, sitting: &Sitting) -> String {
        joined(self.earlier.iter().chain(sitting.forsaken()).chain([&sitting.record()]))
    }

    fn games_in(&self, path: &Path) -> Result<Vec<String>, Failure> {
        if path == Path::new("-") || (path.exists() && !path.is_file()) {
            return Err(Failure::usage(format_args!("cannot save to {}: it is not a plain file", path.display())));
        }
        let bytes = if path.exists() { read(path)? } else { Vec::new() };
        if bytes.trim_ascii().is_empty() {
            return Ok(Vec::new());
        }
        let refusal = |error| in_file(path, format_args!("it is left alone, as it is not a file of games ({error})"));
        Ok(Record::read_all(&bytes, self.assumed).map_err(refusal)?.into_iter().map(|(_, text)| text).collect())
    }
}

fn joined(games: impl IntoIterator<Item = impl Display>) -> String {
    games.into_iter().map(|game| format!("{game}\n")).collect()
}

/// Creating the file claims its name against another game in the same folder.
fn unused_name() -> Result<PathBuf, Failure> {
    let mut number = 1;
    loop {
        let path = PathBuf::from(format!("fanorona-{number}.fgn"));
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(cannot_write(&path, &error)),
            Ok(_) => return Ok(path),
        }
    }
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let permissions = fs::metadata(path).map(|old| old.permissions()).ok();
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let mut staged = Staged::create(path)?;
    permissions.map_or(Ok(()), |permissions| staged.file.set_permissions(permissions))?;
    writeln!(staged.file, "{text}")?;
    staged.publish()
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::failed(format_args!("cannot write {}: {error}", path.display()))
}
