//! The quick check: checksums, and headers against the manifests.

use std::path::Path;

use super::Verified;
use crate::rules::Bits;
use crate::rules::{Color, Outcome, Position, Stones};
use crate::table::{Kind, Manifest, Metric, Summary, Table, TableError, TableFault, TableId};

/// Opens a table that passes the quick check.
pub fn check(folder: &Path, manifest: &Manifest, id: TableId) -> Result<(Table, Verified), TableError> {
    let table = Table::open(folder, id)?;
    table.check()?;
    let is_listed = |manifest: &Manifest, name: &str| {
        let listed = manifest.get(id);
        match listed.and_then(|listed| difference(table.summary(), listed, true)) {
            Some((kind, what)) => Err(wrong(folder, id, kind, format!("its header and {name} differ in {what}"))),
            None => Ok(listed.is_some()),
        }
    };
    let known = is_listed(Manifest::known(Metric::Dtc), "the project's manifest")?;
    let in_manifest = is_listed(manifest, &Manifest::path(folder, Metric::Dtc).display().to_string())?;
    let verified = Verified { table: id, positions: 0, dtc: table.has(Metric::Dtc)?, in_manifest, known };
    Ok((table, verified))
}

/// The first thing in which two summaries differ, and the file that it describes.
pub fn difference(one: &Summary, other: &Summary, distances: bool) -> Option<(Kind, &'static str)> {
    let counts = |summary: &Summary| (summary.wins, summary.draws, summary.losses);
    let differences = [
        (counts(one) != counts(other), Kind::Values, "the numbers of wins, draws and losses"),
        (one.values_digest != other.values_digest, Kind::Values, "the digest of the values"),
        (distances && one.longest != other.longest, Kind::Distances, "the longest distance or its position"),
        (distances && one != other, Kind::Distances, "the digest of the distances"),
    ];
    differences.into_iter().find_map(|(differs, kind, what)| differs.then_some((kind, what)))
}

/// The error for a file that is whole, but says what is not so.
#[cold]
pub fn wrong(folder: &Path, id: TableId, kind: Kind, how: String) -> TableError {
    TableError::new(&id.path(folder, kind), Some(id), TableFault::Wrong(how))
}

/// The error for a position whose `stored` outcome is not what `source` gives.
#[cold]
pub fn disagreement<S: Bits>(
    folder: &Path,
    id: TableId,
    stones: Stones<S>,
    [stored, other]: [Outcome; 2],
    source: &str,
) -> TableError {
    let same_value = stored.value() == other.value();
    let [stored, other] = [stored, other].map(|outcome| match outcome.dtc().filter(|_| same_value) {
        Some(dtc) => format!("a {} with dtc {dtc}", outcome.value()),
        None => format!("a {}", outcome.value()),
    });
    let position = Position::from_stones(id.board, stones, Color::White);
    let kind = if same_value { Kind::Distances } else { Kind::Values };
    wrong(folder, id, kind, format!("it holds {stored} for {position}, but {source} {other}"))
}
