//! Distances to the end, added to a pair whose values are known.
//!
//! A distance is one byte here. So is a score, which encodes the value and the distance together.

mod exits;
mod search;
mod working;

use std::path::Path;

use rayon::prelude::*;

use super::error::MAX_DTE;
use super::finish::{filler, publish, summarise};
use super::levels::{ByteScore, Levels};
use super::observer::Observer;
use super::slab::{Slab, slab};
use super::solved::SolvedSlices;
use super::undo::Undoer;
use super::{BuildError, Progress};
use fanorona_bulk::{SliceIndex, write_ends};
use fanorona_rules::Kernel;
use fanorona_tables::table::{Kind, Metric, Table, TableError, TableFault, TableId};
pub use search::ByteSpan;
use working::{WorkingEnds, spread};

/// Reads a finished slice's scores, for searches from positions of up to `most_stones`.
pub fn scores<K: Kernel>(table: &Table, index: &SliceIndex<K>, most_stones: u32) -> Result<Slab, BuildError> {
    // Every turn of a search takes a stone, so it adds at most `most_stones` to a stored distance.
    let longest = table.summary_of(Metric::Dte)?.longest.map_or(0, |longest| longest.dtc);
    if u32::from(longest) + most_stones > MAX_DTE.into() {
        return Err(BuildError::DistanceOverflow(table.id()));
    } else if table.entries() != index.entries() {
        return Err(table.damaged("it has the wrong number of entries").into());
    }
    let mut scores = slab(index.entries())?;
    let blocks = scores.par_chunks_mut(table.block_entries(0).end.max(1) as usize);
    blocks.enumerate().try_for_each(|(block, scores)| {
        let outcomes = table.outcomes(Metric::Dte, block as u64)?;
        scores.iter_mut().zip(outcomes).for_each(|(score, outcome)| *score = ByteSpan::score(outcome) as u8);
        Ok::<(), TableError>(())
    })?;
    Ok(scores)
}

/// Solves and stores a pair, given the index of each of its slices.
pub fn build<K: Kernel>(
    folder: &Path,
    indexes: Vec<SliceIndex<K>>,
    solved: &SolvedSlices<K>,
    levels: Option<&Levels<K, ByteScore>>,
    observer: &Observer<'_>,
) -> Result<(), BuildError> {
    let mut pair = Vec::new();
    for index in indexes {
        let grid = index.rows().grid();
        let table = Table::open(folder, TableId::new(grid.board(), grid.rules, index.slice()))?;
        pair.push(WorkingEnds::new(table, index, solved, levels, observer)?);
    }
    solve(&mut pair, observer)?;
    observer.report(Progress::Writing);
    pair.iter().try_for_each(|working| observer.check_stop().and_then(|()| store(working)))
}

/// Spreads each distance in turn. An exit may bring in a longer distance after a gap, so an empty round is not the end.
fn solve<K: Kernel>(pair: &mut [WorkingEnds<K>], observer: &Observer<'_>) -> Result<(), BuildError> {
    let mut undoer = Undoer::default();
    for distance in 0..=MAX_DTE + 1 {
        for source in 0..pair.len() {
            let target = pair.len() - 1 - source;
            if !pair[source].due[usize::from(distance)] {
                continue;
            }
            observer.report(Progress::Spreading(distance.into()));
            if spread(pair, (source, target), distance, &mut undoer, observer)? {
                if distance > MAX_DTE {
                    return Err(BuildError::DistanceOverflow(pair[source].table.id()));
                }
                pair[target].due[usize::from(distance) + 1] = true;
            }
        }
    }
    Ok(())
}

fn store<K: Kernel>(working: &WorkingEnds<K>) -> Result<(), BuildError> {
    let (folder, id) = (&working.table.folder(), working.table.id());
    let summary = summarise(
        &working.index,
        #[inline(always)]
        |entry| working.outcome(entry),
    );
    // The values in `summary` are those that the distances imply, so they check the stored ones.
    if !summary.has_values_of(working.table.summary()) {
        let fault = TableFault::Wrong("its values do not follow from the tables that its turns lead to".to_owned());
        return Err(TableError::new(&id.path(folder, Kind::Values), Some(id), fault).into());
    }
    publish(folder, Metric::Dte, id, summary, || {
        write_ends(&working.table, &summary, filler(|entry| working.outcome(entry)))
    })
}
