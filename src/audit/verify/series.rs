//! The tables of one board and rule set, checked from the smallest up.

use std::collections::{BTreeMap, BTreeSet};

use super::full::Sweep;
use super::memo::Memo;
use super::resident::Resident;
use super::sample::Sample;
use super::{Check, Verified, Verify, VerifyError, VerifyEvent, files};
use crate::audit::referee::{Mirrors, Referee};
use crate::rules::{Board, Grid, Kernel, Slice, Task};
use crate::solver::machine_memory;
use crate::table::{Manifest, Metric, Table, TableError, TableId};
use crate::tablebase::Tablebase;

/// The program itself, and the cache of the probes.
const BASE_BYTES: u64 = 64 << 20;
const SAMPLE_MEMO_BYTES: u64 = 32 << 20;
/// A memo larger than this for each entry would stay mostly empty.
const MEMO_BYTES_AN_ENTRY: u64 = 32;
/// A full check reads entries through the resident index. It compares so many with a probe, which has its own way.
const SPOT_CHECKS: u64 = 256;

/// What has been found so far.
#[derive(Default)]
pub struct Findings {
    pub passed: Vec<Verified>,
    pub failed: Vec<TableError>,
}

/// The work on one board and rule set.
pub struct Series<'a> {
    pub request: &'a Verify<'a>,
    pub tablebase: &'a Tablebase,
    pub manifest: &'a Manifest,
    /// The tables to check, in order.
    pub tables: &'a [TableId],
    pub findings: &'a mut Findings,
}

impl Task for Series<'_> {
    type Output = Result<(), VerifyError>;

    fn run<K: Kernel>(mut self, grid: Grid<K>) -> Self::Output {
        if self.request.check == Check::Quick {
            for &id in self.tables {
                self.record(files::check(&self.request.folder, self.manifest, id).map(|(_, verified)| verified));
                self.request.tell(VerifyEvent::Advanced(1));
            }
            return Ok(());
        }
        let (tables, mut ready) = self.open_all(grid);
        // A slice and its reverse are loaded together.
        ready.sort_by_key(|verified| verified.table.slice.min(verified.table.slice.reversed()));

        let (request, board) = (self.request, grid.board());
        let mut resident = Resident::new(grid, &request.folder, &tables);
        let memo = self.memo(board, &resident, &tables)?;
        let (referee, mirrors) = (&Referee::new(board, grid.rules), &Mirrors::new(board));
        for verified in ready {
            let (id, slice) = (verified.table, verified.table.slice);
            if self.rests_on_a_failure(id) {
                continue;
            }
            request.tell(VerifyEvent::Started(id));
            let (kernel, tablebase, memo) = (grid.kernel, self.tablebase, memo.as_ref());
            let mut check = || -> Result<Verified, VerifyError> {
                let distances = verified.dtc && tables[&slice.reversed()].has(Metric::Dtc)?;
                let sample = Sample { kernel, request, tablebase, id, distances, referee };
                let positions = if let Check::Sample(count) = request.check {
                    sample.judge(count, memo).inspect(|_| request.tell(VerifyEvent::Advanced(1)))?
                } else {
                    let smaller = slice.reachable(board).filter(|other| other.stones() < slice.stones());
                    smaller.into_iter().try_for_each(|other| resident.load_values(other))?;
                    resident.load_pair(slice, distances)?;
                    let sweep = Sweep { kernel, request, id, distances, referee, mirrors, resident: &resident, memo };
                    let positions = sweep.run(tables[&slice].summary())?;
                    sample.compare(SPOT_CHECKS, &resident)?;
                    positions
                };
                Ok(Verified { positions, dtc: distances, ..verified })
            };
            match check() {
                Ok(verified) => self.record(Ok(verified)),
                Err(VerifyError::Table(error)) => self.record(Err(error)),
                Err(other) => return Err(other),
            }
        }
        Ok(())
    }
}

impl Series<'_> {
    /// Gives the quick check to the chosen tables and all that they rest on, so that a bad file shows at once.
    /// Returns those that pass, and the findings on the chosen ones among them.
    fn open_all<K: Kernel>(&mut self, grid: Grid<K>) -> (BTreeMap<Slice, Table>, Vec<Verified>) {
        let needed: BTreeSet<Slice> =
            self.tables.iter().flat_map(|id| id.slice.reachable(id.board).chain([id.slice])).collect();
        let (mut tables, mut ready) = (BTreeMap::new(), Vec::new());
        for slice in needed {
            let id = TableId::new(grid.board(), grid.rules, slice);
            match files::check(&self.request.folder, self.manifest, id) {
                Ok((table, verified)) => {
                    tables.insert(slice, table);
                    ready.extend(self.tables.contains(&id).then_some(verified));
                }
                // Above one missing table there may be hundreds.
                Err(error)
                    if error.is_missing() && self.findings.failed.iter().any(|e| is_below(e, id) && e.is_missing()) => {
                }
                Err(error) => self.record(Err(error)),
            }
        }
        (tables, ready)
    }

    fn memo<K: Kernel>(
        &self,
        board: Board,
        resident: &Resident<'_, K>,
        tables: &BTreeMap<Slice, Table>,
    ) -> Result<Option<Memo>, VerifyError> {
        let allowed = self.request.memory.unwrap_or(u64::MAX).min(machine_memory());
        if self.request.check != Check::Full {
            return Memo::new(board, SAMPLE_MEMO_BYTES, allowed.saturating_sub(BASE_BYTES));
        }
        let needed = resident.memory()?.saturating_add(BASE_BYTES);
        let spare = allowed.checked_sub(needed).ok_or(VerifyError::Memory { needed, allowed })?;
        let wanted = MEMO_BYTES_AN_ENTRY.saturating_mul(tables.values().map(Table::entries).sum());
        Memo::new(board, wanted, if self.request.memory.is_some() { spare } else { spare.min(allowed / 4) })
    }

    fn rests_on_a_failure(&self, id: TableId) -> bool {
        self.findings.failed.iter().any(|error| is_below(error, id))
    }

    fn record(&mut self, result: Result<Verified, TableError>) {
        self.request.tell(result.as_ref().map_or_else(VerifyEvent::Failed, VerifyEvent::Passed));
        match result {
            Ok(verified) => self.findings.passed.push(verified),
            Err(error) => self.findings.failed.push(error),
        }
    }
}

/// Whether an error is about a table that `id` rests on.
fn is_below(error: &TableError, id: TableId) -> bool {
    error.table().is_some_and(|bad| (bad.board, bad.rules) == (id.board, id.rules) && id.slice.reaches(bad.slice))
}
