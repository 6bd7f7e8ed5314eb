//! From a solved sheet to its summary and its files.

use std::path::Path;

use rayon::prelude::*;

use super::BuildError;
use super::sheet::Sheet;
use crate::rules::{Kernel, Stones};
use crate::table::{Manifest, Metric, Summary, TableId, Tally, write_table};

/// Writes a sheet's table and enters it in the folder's manifest, unless it contradicts the project's.
pub fn store<K: Kernel>(folder: &Path, sheet: &Sheet<K>) -> Result<(), BuildError> {
    let (grid, index) = (sheet.index.rows().grid(), &sheet.index);
    let (id, summary) = (TableId::new(grid.board(), grid.rules, index.slice()), summarise(sheet));
    if Manifest::known(Metric::Dtc).get(id).is_some_and(|known| *known != summary) {
        return Err(BuildError::Mismatch(id));
    }
    write_table(folder, id, &summary, &index.checkpoints(), index.entries(), |first, outcomes| {
        (first..).zip(outcomes).for_each(|(entry, outcome)| *outcome = sheet.outcome(entry));
    })?;
    Ok(Manifest::record(folder, Metric::Dtc, &[(id, summary)])?)
}

fn summarise<K: Kernel>(sheet: &Sheet<K>) -> Summary {
    let grid = *sheet.index.rows().grid();
    let tallies = sheet.chunks().map(|chunk| {
        grid.kernel.run(
            #[inline(always)]
            || {
                let mut tally = Tally::default();
                sheet.index.for_each_row(
                    chunk,
                    #[inline(always)]
                    |record, first, movers| {
                        for (entry, &mover) in (first..).zip(movers) {
                            let stones = Stones { mover, opponent: record.opponent };
                            if let Some(images) = grid.symmetries().class_size(mover, record.fixing)
                                && (grid.rules.has_withdrawal() || grid.is_quiet(stones))
                            {
                                tally.add(stones, images, sheet.outcome(entry));
                            }
                        }
                    },
                );
                tally
            },
        )
    });
    tallies.reduce(Tally::default, Tally::merge).summary()
}
