//! One piece of a scan: its positions, their stored outcomes, and the filter.

use super::unions::Unions;
use super::valuer::ScanValuer;
use super::{Class, Filter, Probe, ProbeError, Scan};
use crate::index::{CHECKPOINT_SETS, Row, sets};
use crate::table::{Metric, Table, TableError, packed_value};
use fanorona_rules::{Bits, Color, Grid, Kernel, Outcome, Position, Stones, Task, Value, run_inlined};

pub struct PieceScan<'a> {
    pub scan: &'a Scan,
    pub piece: u64,
    pub visit: &'a mut dyn FnMut(&Class),
}

impl Task for PieceScan<'_> {
    type Output = Result<u64, ProbeError>;

    fn run<K: Kernel>(self, grid: Grid<K>) -> Self::Output {
        run_inlined!(grid.kernel, || self.go_through(grid))
    }
}

impl PieceScan<'_> {
    #[inline(always)]
    fn go_through<K: Kernel>(self, grid: Grid<K>) -> Result<u64, ProbeError> {
        let (Self { scan, piece, visit }, symmetries) = (self, grid.symmetries());
        let (board, slice, filter) = (scan.id.board, scan.id.slice, &scan.filter);
        let rows =
            |numbers| sets::range(board.size(), slice.opponent(), numbers).filter(|&set| symmetries.is_least(set));
        let first = (piece / scan.pieces_per_set).saturating_mul(scan.sets_per_piece);
        let own_sets = first..first.saturating_add(scan.sets_per_piece);
        if rows(own_sets.clone()).next().is_none() {
            return Ok(0);
        }

        let (table, run) = (scan.store.required_table(scan.id)?, first / CHECKPOINT_SETS);
        let (mut row, mut row_start) = (Row::new(grid, slice.mover()), scan.store.checkpoint(table, run)?);
        for earlier in rows(run * CHECKPOINT_SETS..first) {
            row.set(earlier);
            row_start = row_start.saturating_add(row.len(slice.mover()));
        }
        let mut stored = DecodedBlocks::new(table, scan.has_dtc.then_some(Metric::Dtc), row_start);
        let mut ends = DecodedBlocks::new(table, Some(Metric::Dte), row_start);
        let mut valuer = ScanValuer::new(&scan.store, &scan.memo, grid);
        let (mut unions, mut movers, mut covered) = (Unions::new(slice.mover()), Vec::new(), 0);

        for opponent in rows(own_sets) {
            row.set(opponent);
            if filter.with_captures {
                unions.set(grid.all() ^ opponent, &[]);
            } else {
                unions.set(row.singles(), row.groups());
            }
            let (share, part) = (unions.count().div_ceil(scan.pieces_per_set), piece % scan.pieces_per_set);
            movers.clear();
            unions.list(part * share..(part + 1) * share, &mut movers);
            let fixing = symmetries.fixing(opponent);
            for &mover in &movers {
                let (stones, Some(weight)) = (Stones { mover, opponent }, symmetries.class_size(mover, fixing)) else {
                    continue;
                };
                let capturers = grid.capturers(stones);
                let entry = (!capturers.any()).then(
                    #[inline(always)]
                    || row_start.saturating_add(row.rank(mover)),
                );
                let outcome = match entry {
                    Some(entry) => stored.outcome(entry)?,
                    None if filter.with_captures => {
                        Outcome::new(valuer.best_capture(stones, capturers).map_err(|it| *it)?, 1)
                    }
                    None => continue,
                };
                covered += u64::from(weight);
                let (value, dtc) = (outcome.value(), outcome.dtc().filter(|_| scan.has_dtc || entry.is_none()));
                if !filter.passes(value, dtc)
                    || filter.zugzwang && !valuer.is_zugzwang(stones, value).map_err(|it| *it)?
                    || filter.only_turn && !valuer.has_only_turn(stones, value).map_err(|it| *it)?
                {
                    continue;
                }
                let dte = match entry {
                    Some(entry) if scan.has_dte => ends.outcome(entry)?.dtc(),
                    None if scan.wants_dte => valuer.dte(stones, value)?,
                    _ => None,
                };
                let position = Position::from_stones(board, stones, Color::White);
                visit(&Class { position, weight, probe: Probe { value, dtc, dte } });
            }
            row_start = row_start.saturating_add(row.len(slice.mover()));
        }
        Ok(covered)
    }
}

impl Filter {
    /// Whether a position meets the conditions that take no search.
    #[inline(always)]
    fn passes(&self, value: Value, dtc: Option<u16>) -> bool {
        self.value.is_none_or(|wanted| wanted == value)
            && self.dtc.as_ref().is_none_or(|range| dtc.is_some_and(|dtc| range.contains(&dtc)))
    }
}

/// The blocks of a table that a piece has read. They bypass the probe's cache, since no other piece needs most of them.
struct DecodedBlocks<'a> {
    table: &'a Table,
    /// With `None`, every distance reads as 0.
    metric: Option<Metric>,
    first: u64,
    /// From block `first` on. One that has not been read is empty.
    blocks: Vec<Vec<Outcome>>,
}

impl<'a> DecodedBlocks<'a> {
    /// For reading the entries from `start` on.
    fn new(table: &'a Table, metric: Option<Metric>, start: u64) -> Self {
        Self { table, metric, first: table.locate(start).0, blocks: Vec::new() }
    }

    #[inline(always)]
    fn outcome(&mut self, entry: u64) -> Result<Outcome, TableError> {
        let (block, within) = self.table.locate(entry);
        match self.blocks.get((block - self.first) as usize).and_then(|outcomes| outcomes.get(within)) {
            Some(&outcome) => Ok(outcome),
            None => self.decode(entry),
        }
    }

    /// Reads the block of an entry, and gives that entry.
    #[cold]
    fn decode(&mut self, entry: u64) -> Result<Outcome, TableError> {
        let (block, within) = self.table.locate(self.table.checked_entry(entry)?);
        let outcomes = match self.metric {
            Some(metric) => self.table.outcomes(metric, block)?,
            None => {
                let packed = self.table.values(block)?;
                (0..4 * packed.len()).map(|place| Outcome::new(packed_value(&packed, place), 0)).collect()
            }
        };
        let place = (block - self.first) as usize;
        self.blocks.resize(self.blocks.len().max(place + 1), Vec::new());
        self.blocks[place] = outcomes;
        Ok(self.blocks[place][within])
    }
}
