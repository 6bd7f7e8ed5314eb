//! Where the tables lie.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Failure;
use crate::{Board, Rules};

/// `--tables`, then `FANORONA_TABLES`, then `./tables` if it is ours, then the user's data folder.
pub fn resolve(given: Option<&Path>) -> Result<PathBuf, Failure> {
    let from_environment = || env::var_os("FANORONA_TABLES").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    if let Some(folder) = given.map(Path::to_owned).or_else(from_environment) {
        if folder.exists() && !folder.is_dir() {
            return Err(Failure::usage(format_args!("{} is a file, not a folder of tables", folder.display())));
        }
        return Ok(top_of(&folder));
    }
    let local = Path::new("tables");
    if holds_manifest(local) {
        return Ok(local.to_owned());
    }
    let data = dirs::data_local_dir().map(|data| data.join("fanorona"));
    data.ok_or_else(|| Failure::usage("this user has no data folder").help("name one with --tables or FANORONA_TABLES"))
}

/// The path as one word of a shell command.
pub fn quoted(path: &Path) -> String {
    // A leading hyphen would be read as an option.
    let path = if path.to_string_lossy().starts_with('-') { &Path::new(".").join(path) } else { path };
    let text = path.to_string_lossy();
    match shlex::try_quote(&text) {
        Ok(word) if !cfg!(windows) => word.into_owned(),
        _ => format!("\"{text}\""),
    }
}

/// The folder that holds the boards, given that folder or one of `9x5` and `9x5/standard` within it.
fn top_of(folder: &Path) -> PathBuf {
    let is_board = |path: &Path| {
        let name = path.file_name().and_then(|name| name.to_str());
        name.is_some_and(|name| name.parse::<Board>().is_ok_and(|board| board.to_string() == name))
            && Rules::ALL.iter().any(|rules| path.join(rules.to_string()).is_dir())
    };
    let is_rules = |path: &Path| Rules::ALL.iter().any(|rules| path.ends_with(rules.to_string()));
    // `.` and links hide the names, but the path as given is the one to show where it will do.
    let candidates = [Some(folder.to_owned()), folder.canonicalize().ok()];
    let top = candidates.iter().flatten().find_map(|path| {
        let board = if is_rules(path) { path.parent()? } else { path };
        board.parent().filter(|top| is_board(board) && !top.as_os_str().is_empty())
    });
    top.unwrap_or(folder).components().collect()
}

/// Other projects have a `tables/manifest.tsv` too, so ours is known by its header.
fn holds_manifest(folder: &Path) -> bool {
    const HEADER: &[u8] = b"board\trules\tslice\t";
    let mut start = [0; HEADER.len()];
    File::open(folder.join("manifest.tsv")).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == HEADER
}
