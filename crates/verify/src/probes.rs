//! Tables read through the public probe, which has nothing to load.

use fanorona_audit::{self as audit, Depth, Entry, ReadError, Tables};
use fanorona_rules::{Board, Rules};
use fanorona_tables::table::Metric;
use fanorona_tables::{ProbeError, TableError, TableFault, TableId, Tablebase};

use crate::convert::{self, stop};

#[derive(Clone, Copy)]
pub struct Probes<'a> {
    pub tablebase: &'a Tablebase,
    pub board: Board,
    pub rules: Rules,
    /// The distances to read, if any, and the number of stones from which on they are read.
    pub distances: Option<(Metric, u32)>,
}

impl<S: audit::Bits> Tables<S> for Probes<'_> {
    /// Only makes sure that the tables are there, so that no long search ends at one that is not.
    fn load(&mut self, slice: audit::Slice, _: Depth) -> Result<(), ReadError> {
        let mut reached =
            convert::slice(slice).reachable(self.board).map(|it| TableId::new(self.board, self.rules, it));
        reached.try_for_each(|id| self.tablebase.summary(id).map(drop)).map_err(file_at_fault)
    }

    fn look_up(&self, positions: &[audit::Stones<S>], entries: &mut [Entry]) -> Result<(), ReadError> {
        let Self { tablebase, board, rules, distances } = *self;
        for (entry, &stones) in entries.iter_mut().zip(positions) {
            let (position, count) = (convert::position(board, stones), (stones.mover | stones.opponent).count());
            let read = match distances.filter(|&(_, least)| count >= least) {
                None => tablebase.value(&position, rules).map(|value| (value, None)),
                Some((Metric::Dtc, _)) => tablebase.probe_dtc(&position, rules).map(|probe| (probe.value, probe.dtc)),
                Some((Metric::Dte, _)) => tablebase.probe(&position, rules).map(|probe| (probe.value, probe.dte)),
            };
            let (value, distance) = read.map_err(file_at_fault)?;
            *entry = convert::entry(value, distance.unwrap_or(0));
        }
        Ok(())
    }
}

fn file_at_fault(error: ProbeError) -> ReadError {
    stop(match error.into_missing() {
        Err(error) => error,
        Ok(missing) => TableError::new(&missing.path(), Some(missing.table()), TableFault::Missing),
    })
}
