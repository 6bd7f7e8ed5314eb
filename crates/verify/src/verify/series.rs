//! The tables of one board and rule set, checked from the smallest up.

use super::claims::Claims;
use super::end_judge::{self, EndJudge};
use super::ends::{EndClaims, Ends, loaded_bytes};
use super::full::{self, Sweep};
use super::judge::{Arbiter, Judge};
use super::memo::Memo;
use super::opened::{Opened, is_below};
use super::resident::Resident;
use super::sample::Sample;
use super::search::Search;
use super::{Check, Verified, Verify, VerifyError, VerifyEvent};
use crate::referee::{Mirrors, Referee};
use fanorona_bulk::machine_memory;
use fanorona_rules::{Board, Grid, Kernel, Task};
use fanorona_tables::table::{Metric, Table, TableError, TableId};
use fanorona_tables::tablebase::Tablebase;

/// The program itself, and the cache of the probes.
const BASE_BYTES: u64 = 64 << 20;
const SAMPLE_MEMO_BYTES: u64 = 32 << 20;
/// A memo larger than this for each entry would stay mostly empty.
const MEMO_BYTES_AN_ENTRY: u64 = 32;
/// A batch is at most a job, and the largest job at most about a third of its table.
const BATCH_BYTES_AN_ENTRY: u64 = 128;
/// A full check reads entries through the resident index. It compares so many with a probe, which has its own way.
const SPOT_CHECKS: u64 = 256;

/// What has been found so far.
#[derive(Default)]
pub struct Findings {
    pub passed: Vec<Verified>,
    pub failed: Vec<TableError>,
}

impl Findings {
    pub fn record(&mut self, request: &Verify<'_>, result: Result<Verified, TableError>) {
        request.tell(result.as_ref().map_or_else(VerifyEvent::Failed, VerifyEvent::Passed));
        match result {
            Ok(verified) => self.passed.push(verified),
            Err(error) => self.failed.push(error),
        }
    }
}

/// The work on one board and rule set.
pub struct Series<'a> {
    pub request: &'a Verify<'a>,
    pub tablebase: &'a Tablebase,
    pub opened: &'a Opened,
    pub findings: &'a mut Findings,
}

impl Task for Series<'_> {
    type Output = Result<(), VerifyError>;

    fn run<K: Kernel>(self, grid: Grid<K>) -> Self::Output {
        let (request, tablebase, opened, board) = (self.request, self.tablebase, self.opened, grid.board());
        let resident = Resident::new(grid, &request.folder, &opened.tables);
        let memo = self.memo(board, &resident)?;
        let (referee, mirrors, ends) = (Referee::new(board, grid.rules), Mirrors::new(board), Ends::new());
        let mut bench =
            Bench { kernel: grid.kernel, request, tablebase, opened, referee, mirrors, resident, ends, memo };
        for &verified in &opened.ready {
            if self.findings.failed.iter().any(|error| is_below(error, verified.table)) {
                continue;
            }
            request.tell(VerifyEvent::Started(verified.table));
            match bench.check_table(verified) {
                Ok(verified) => self.findings.record(request, Ok(verified)),
                Err(VerifyError::Table(error)) => self.findings.record(request, Err(error)),
                Err(other) => return Err(other),
            }
        }
        Ok(())
    }
}

impl Series<'_> {
    fn memo<K: Kernel>(&self, board: Board, resident: &Resident<'_, K>) -> Result<Option<Memo>, VerifyError> {
        let Opened { tables, ready, .. } = self.opened;
        let allowed = self.request.memory.unwrap_or(u64::MAX).min(machine_memory());
        let has_ends = |table: &&Table| ready.iter().any(|it| it.dte && it.table.slice.reaches(table.id().slice));
        let threads = rayon::current_num_threads() as u64;
        let base = BASE_BYTES + u64::from(ready.iter().any(|it| it.dte)) * threads * end_judge::THREAD_BYTES;
        if self.request.check != Check::Full {
            return Memo::new(board, SAMPLE_MEMO_BYTES, allowed.saturating_sub(base));
        }
        let ends = tables.values().filter(has_ends).map(loaded_bytes);
        let largest = tables.values().map(Table::entries).max().unwrap_or(0);
        let batches = threads * full::THREAD_BYTES.min(largest.saturating_mul(BATCH_BYTES_AN_ENTRY));
        let needed = ends.fold(resident.memory()?.saturating_add(base + batches), u64::saturating_add);
        let spare = allowed.checked_sub(needed).ok_or(VerifyError::Memory { needed, allowed })?;
        let wanted = MEMO_BYTES_AN_ENTRY.saturating_mul(tables.values().map(Table::entries).sum());
        Memo::new(board, wanted, if self.request.memory.is_some() { spare } else { spare.min(allowed / 4) })
    }
}

/// What is kept from one table to the next.
struct Bench<'a, K: Kernel> {
    kernel: K,
    request: &'a Verify<'a>,
    tablebase: &'a Tablebase,
    opened: &'a Opened,
    referee: Referee<K::Set>,
    mirrors: Mirrors<K::Set>,
    resident: Resident<'a, K>,
    ends: Ends<K>,
    memo: Option<Memo>,
}

impl<K: Kernel> Bench<'_, K> {
    fn check_table(&mut self, verified: Verified) -> Result<Verified, VerifyError> {
        let (id @ TableId { board, slice, .. }, tables) = (verified.table, &self.opened.tables);
        let is_full = self.request.check == Check::Full;
        let dtc = verified.dtc && tables[&slice.reversed()].has(Metric::Dtc)?;
        if is_full {
            let mut smaller = slice.reachable(board).filter(|other| other.stones() < slice.stones());
            smaller.try_for_each(|other| self.resident.load_values(other))?;
            self.resident.load_pair(slice, dtc)?;
        }
        let positions = self.check(id, dtc.then_some(Metric::Dtc))?;
        if verified.dte {
            for other in slice.reachable(board) {
                tables[&other].summary_of(Metric::Dte)?;
                if is_full {
                    self.ends.load(&mut self.resident, other)?;
                }
            }
            self.check(id, Some(Metric::Dte))?;
        }
        if !is_full {
            self.request.tell(VerifyEvent::Advanced(1));
        }
        Ok(Verified { positions, dtc, ..verified })
    }

    /// Checks a table's values with the distances of one metric, or with none. Gives the number of positions.
    fn check(&self, id: TableId, metric: Option<Metric>) -> Result<u64, TableError> {
        let Self { kernel, request, tablebase, ref referee, ref mirrors, ref resident, .. } = *self;
        let sample = Sample { request, tablebase, id, metric, referee };
        if let Check::Sample(count) = request.check {
            return sample.judge(count, &|| self.judge(metric, &sample));
        }
        let (table, ends) = (&self.opened.tables[&id.slice], EndClaims(&self.ends, resident));
        let (mover, opponent) = (id.slice.mover(), id.slice.opponent());
        let (header, examined, claims): (_, _, &dyn Claims<K::Set>) = match metric {
            Some(Metric::Dte) => (table.summary_of(Metric::Dte)?, self.ends.examined(mover, opponent), &ends),
            _ => (table.summary(), resident.examined(mover, opponent), resident),
        };
        let judge = &|| self.judge(metric, claims);
        let positions =
            Sweep { kernel, request, id, metric, referee, mirrors, resident, examined, judge }.run(header)?;
        sample.compare(SPOT_CHECKS, claims)?;
        Ok(positions)
    }

    fn judge<'b>(&'b self, metric: Option<Metric>, claims: &'b dyn Claims<K::Set>) -> Box<dyn Arbiter<K::Set> + 'b> {
        if metric == Some(Metric::Dte) {
            return Box::new(EndJudge::new(self.kernel, &self.referee, claims));
        }
        Box::new(Judge::new(Search::new(self.kernel, &self.referee, claims, self.memo.as_ref()), metric.is_some()))
    }
}
