//! The folder of tables: where its root lies, and what it holds.

use std::ffi::OsStr;
use std::fmt::Display;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::table::{Kind, TableError, TableFault, TableId};
use fanorona_rules::{Board, Rules, Slice};

/// A table whose values are in the folder. Its files have not been checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct InstalledTable {
    /// Which table.
    pub id: TableId,
    /// Whether its distances to capture are there too.
    pub has_dtc: bool,
    /// Whether its distances to the end are.
    pub has_dte: bool,
    /// The size of its files together.
    pub bytes: u64,
}

/// The folder under which tables lie as `9x5/standard/4v3.wdl`, given that folder, a board's subfolder
/// or a rule set's. It need not exist yet.
pub fn root_of(folder: &Path) -> PathBuf {
    let folder: PathBuf = folder.components().collect();
    let holds_boards = || names_in::<Board>(&folder, None).is_ok_and(|boards| !boards.is_empty());
    // `.` and links hide the names that the path really has.
    let above = above_board(&folder).or_else(|| above_board(&fs::canonicalize(&folder).ok()?));
    let root = above.filter(|_| !holds_boards()).unwrap_or(folder);
    if root.as_os_str().is_empty() { PathBuf::from(".") } else { root }
}

fn above_board(path: &Path) -> Option<PathBuf> {
    let board = if named::<Rules>(path.file_name()?).is_some() { path.parent()? } else { path };
    named::<Board>(board.file_name()?).and(board.parent()).map(Path::to_owned)
}

/// The tables under a root, in order.
pub fn installed(root: &Path) -> Result<Vec<InstalledTable>, TableError> {
    let mut tables = Vec::new();
    for (board, folder) in names_in::<Board>(root, None)? {
        for (rules, folder) in names_in::<Rules>(&folder, None)? {
            for (slice, _) in names_in::<Slice>(&folder, Some(Kind::Values.extension()))? {
                let id = TableId::new(board, rules, slice);
                let [values, distances, ends] =
                    Kind::ALL.map(|kind| fs::metadata(id.path(root, kind)).ok().map(|it| it.len()));
                if let Some(values) = values {
                    tables.push(InstalledTable {
                        id,
                        has_dtc: distances.is_some(),
                        has_dte: ends.is_some(),
                        bytes: values + distances.unwrap_or(0) + ends.unwrap_or(0),
                    });
                }
            }
        }
    }
    tables.sort_by_key(|table| table.id);
    Ok(tables)
}

/// What a folder holds that has the extension and is named as a `T` is written.
pub(super) fn names_in<T: FromStr + Display>(
    folder: &Path,
    extension: Option<&str>,
) -> Result<Vec<(T, PathBuf)>, TableError> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let paths: Vec<PathBuf> = match paths {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Vec::new(),
        other => other.map_err(|error| TableError::new(folder, None, TableFault::Read(error)))?,
    };
    let matching = paths.into_iter().filter(|path| path.extension() == extension.map(OsStr::new));
    Ok(matching.filter_map(|path| Some((named(path.file_stem()?)?, path))).collect())
}

/// Only the canonical spelling counts: a folder called `sivy` is no board's subfolder.
fn named<T: FromStr + Display>(name: &OsStr) -> Option<T> {
    let name = name.to_str()?;
    name.parse().ok().filter(|parsed: &T| parsed.to_string() == name)
}
