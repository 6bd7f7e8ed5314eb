//! Distances to the end, added to a pair whose values are known.
//!
//! A distance is a byte here, and so is its score, which tells the value too.

mod exits;
mod search;
mod sheet;

use std::path::Path;

use rayon::prelude::*;

use super::finish::{publish, summarise};
use super::known::{Known, Quiet};
use super::slab::Slab;
use super::watch::Watch;
use super::{BuildError, Progress};
use fanorona_bulk::SliceIndex;
use fanorona_bulk::write_ends;
use fanorona_rules::Kernel;
use fanorona_tables::table::{Kind, Metric, Table, TableError, TableFault, TableId};
use sheet::Sheet;

/// The longest distance that can be solved.
pub const LONGEST: u8 = 250;
/// The score of a win in 1.
const TOP: i32 = i8::MAX as i32;

type Span = fanorona_tables::tablebase::Span<TOP>;

/// Reads a finished slice's scores, for searches from positions of up to `most_stones`.
pub fn load<K: Kernel>(table: &Table, index: SliceIndex<K>, most_stones: u32) -> Result<Quiet<K>, BuildError> {
    // Every turn of a search takes a stone, so no score that it finds can overflow if this does not.
    let longest = table.summary_of(Metric::Dte)?.longest.map_or(0, |longest| longest.dtc);
    if u32::from(longest) + most_stones > LONGEST.into() {
        return Err(BuildError::DistanceOverflow(table.id()));
    } else if table.entries() != index.entries() {
        return Err(table.damaged("it has the wrong number of entries").into());
    }
    let mut scores = Slab::new(index.entries())?;
    let blocks = scores.par_chunks_mut(table.block_entries(0).end.max(1) as usize);
    blocks.enumerate().try_for_each(|(block, scores)| {
        let outcomes = table.outcomes(Metric::Dte, block as u64)?;
        scores.iter_mut().zip(outcomes).for_each(|(score, outcome)| *score = Span::score(outcome) as u8);
        Ok::<(), TableError>(())
    })?;
    Ok(Quiet::Scores(index, scores))
}

/// Solves and stores a pair, given the index of each of its slices.
pub fn build<K: Kernel>(
    folder: &Path,
    indexes: Vec<SliceIndex<K>>,
    known: &Known<K>,
    watch: &Watch<'_>,
) -> Result<(), BuildError> {
    let mut sheets = Vec::new();
    for index in indexes {
        let grid = index.rows().grid();
        let table = Table::open(folder, TableId::new(grid.board(), grid.rules, index.slice()))?;
        sheets.push(Sheet::new(table, index, known, watch)?);
    }
    solve(&mut sheets, watch)?;
    watch.tell(Progress::Writing);
    sheets.iter().try_for_each(|sheet| watch.check().and_then(|()| store(sheet)))
}

/// Spreads each distance in turn. An exit may bring one in after a gap, so an empty round is not the end.
fn solve<K: Kernel>(sheets: &mut [Sheet<K>], watch: &Watch<'_>) -> Result<(), BuildError> {
    for distance in 0..=LONGEST + 1 {
        for source in 0..sheets.len() {
            let target = sheets.len() - 1 - source;
            if !sheets[source].due[usize::from(distance)] {
                continue;
            }
            watch.tell(Progress::Spreading(distance.into()));
            if sheets[source].spread(&sheets[target], distance, watch)? > 0 {
                if distance > LONGEST {
                    return Err(BuildError::DistanceOverflow(sheets[source].table.id()));
                }
                sheets[target].due[usize::from(distance) + 1] = true;
            }
        }
    }
    Ok(())
}

fn store<K: Kernel>(sheet: &Sheet<K>) -> Result<(), BuildError> {
    let (folder, id) = (sheet.table.folder(), sheet.table.id());
    let summary = summarise(
        &sheet.index,
        #[inline(always)]
        |entry| sheet.outcome(entry),
    );
    // The sheet's values are those that its distances prove.
    if !summary.has_values_of(sheet.table.summary()) {
        let fault = TableFault::Wrong("its values do not follow from the tables that its turns lead to".to_owned());
        return Err(TableError::new(&id.path(folder, Kind::Values), Some(id), fault).into());
    }
    publish(folder, Metric::Dte, id, summary, || {
        write_ends(&sheet.table, &summary, |first, outcomes| {
            (first..).zip(outcomes).for_each(|(entry, outcome)| *outcome = sheet.outcome(entry));
        })
    })
}
