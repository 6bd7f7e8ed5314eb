//! Where the checker reads the tables' values.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::CheckError;
use super::leaves::Lookup;
use crate::VerifyError;
use crate::verify::{Claims, Resident, file_at_fault};
use fanorona_rules::{Color, Grid, Kernel, Position, Slice, Stones};
use fanorona_tables::table::{Table, TableError, TableId};
use fanorona_tables::tablebase::Tablebase;

#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// A folder's tables, unpacked in memory. That is the very function from positions to values that a full
    /// verification examines, so after one nothing of the index or the probe is trusted.
    Resident(&'a Path),
    /// The public probe, which has nothing to load.
    Probes(&'a Tablebase),
}

impl Source<'_> {
    /// Lends `work` the values of some slices, once `afford` has accepted the bytes that they take.
    pub(super) fn open<K: Kernel>(
        self,
        grid: Grid<K>,
        slices: &BTreeSet<Slice>,
        afford: impl Fn(u64) -> Result<(), CheckError>,
        work: impl Fn(&Lookup<'_, K::Set>) -> Result<(), CheckError>,
    ) -> Result<(), CheckError> {
        let (board, rules) = (grid.board(), grid.rules);
        let folder = match self {
            Self::Resident(folder) => folder,
            Self::Probes(tables) => {
                afford(0)?;
                let position = |stones: Stones<K::Set>| Position::from_stones(board, stones, Color::White);
                return work(&|stones| tables.value(&position(stones), rules).map_err(file_at_fault));
            }
        };
        let open = |&slice: &Slice| Table::open(folder, TableId::new(board, rules, slice)).map(|table| (slice, table));
        let tables = slices.iter().map(open).collect::<Result<BTreeMap<Slice, Table>, TableError>>();
        let tables = tables.map_err(VerifyError::from)?;
        let mut resident = Resident::new(grid, folder, &tables);
        afford(resident.memory_of_values()?)?;
        slices.iter().try_for_each(|&slice| resident.load_values(slice))?;
        work(&|stones| {
            let mut values = Vec::with_capacity(1);
            resident.values(&[stones], &mut values).map(|()| values[0])
        })
    }
}
