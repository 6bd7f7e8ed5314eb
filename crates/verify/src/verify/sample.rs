//! Random quiet positions of one slice, read as a probe reads them.

use fastrand::Rng;
use rayon::prelude::*;

use super::Verify;
use super::claims::{Claims, without_distance};
use super::files::disagreement;
use super::judge::{Arbiter, Dispute};
use crate::placings::{Placings, sets_of};
use crate::referee::Referee;
use fanorona_rules::{Bits, Color, Outcome, Position, Stones, Value};
use fanorona_tables::table::{Metric, TableError, TableFault, TableId};
use fanorona_tables::tablebase::{ProbeError, Tablebase};

/// The positions that one thread takes at a time.
const BATCH: u64 = 64;

/// What the sampling of a slice works with.
pub struct Sample<'a, S: Bits> {
    pub request: &'a Verify<'a>,
    pub tablebase: &'a Tablebase,
    pub id: TableId,
    /// That of the distances checked, if any are.
    pub metric: Option<Metric>,
    pub referee: &'a Referee<S>,
}

impl<S: Bits> Sample<'_, S> {
    /// Checks `count` positions against their successors. Gives that count, or 0 if no position is quiet.
    pub fn judge<'b>(
        &self,
        count: u64,
        judge: &(dyn Fn() -> Box<dyn Arbiter<S> + 'b> + Sync),
    ) -> Result<u64, TableError> {
        self.in_batches(count, |positions, probed| {
            let Some(Dispute { number, derived }) = judge().dispute(positions, probed)? else { return Ok(()) };
            Err(self.disagreement(positions[number], [probed[number], derived], "its successors make it"))
        })
    }

    /// Checks that a probe gives what `other` does for `count` positions.
    pub fn compare(&self, count: u64, other: &dyn Claims<S>) -> Result<u64, TableError> {
        self.in_batches(count, |positions, probed| {
            let mut held = Vec::new();
            other.outcomes(positions, &mut held)?;
            let Some(number) = (0..held.len()).find(|&number| held[number] != probed[number]) else { return Ok(()) };
            Err(self.disagreement(positions[number], [held[number], probed[number]], "a probe reads"))
        })
    }

    /// Hands `check` the positions of a sample, with what a probe gives for them.
    fn in_batches(
        &self,
        count: u64,
        check: impl Fn(&[Stones<S>], &[Outcome]) -> Result<(), TableError> + Sync,
    ) -> Result<u64, TableError> {
        let count = if self.has_quiet_positions() { count } else { 0 };
        (0..count.div_ceil(BATCH)).into_par_iter().try_for_each(|batch| {
            let numbers = (batch * BATCH..count).take(BATCH as usize);
            let (positions, mut probed): (Vec<_>, _) = (numbers.map(|number| self.draw(number)).collect(), Vec::new());
            self.outcomes(&positions, &mut probed)?;
            check(&positions, &probed)
        })?;
        Ok(count)
    }

    fn has_quiet_positions(&self) -> bool {
        let mut movers = Placings::new(self.referee);
        sets_of(self.referee.all, self.id.slice.opponent()).any(|opponent| {
            movers.quiet_movers(self.referee, opponent);
            movers.next(self.id.slice.mover()).is_some()
        })
    }

    /// The sample's position of this number. Every quiet position is as likely, in every orientation.
    fn draw(&self, number: u64) -> Stones<S> {
        let (movers, stones) = (self.id.slice.mover() as usize, self.id.slice.stones() as usize);
        let mut rng = Rng::with_seed(Rng::with_seed(self.request.seed).u64(..) ^ number);
        let mut points: Vec<S> = self.referee.all.points().map(S::point).collect();
        let union = |points: &[S]| points.iter().fold(S::NONE, |set, &point| set | point);
        loop {
            for place in 0..stones {
                let other = rng.u32(place as u32..points.len() as u32);
                points.swap(place, other as usize);
            }
            let stones = Stones { mover: union(&points[..movers]), opponent: union(&points[movers..stones]) };
            if !self.referee.capturers(stones).any() {
                return stones;
            }
        }
    }

    fn position(&self, stones: Stones<S>) -> Position {
        Position::from_stones(self.id.board, stones, Color::White)
    }

    fn disagreement(&self, stones: Stones<S>, outcomes: [Outcome; 2], source: &str) -> TableError {
        disagreement(&self.request.folder, self.id, self.metric, stones, outcomes, source)
    }
}

impl<S: Bits> Claims<S> for Sample<'_, S> {
    fn values(&self, positions: &[Stones<S>], into: &mut Vec<Value>) -> Result<(), TableError> {
        into.clear();
        for &stones in positions {
            into.push(self.tablebase.value(&self.position(stones), self.id.rules).map_err(file_at_fault)?);
        }
        Ok(())
    }

    fn outcomes(&self, positions: &[Stones<S>], into: &mut Vec<Outcome>) -> Result<(), TableError> {
        into.clear();
        for &stones in positions {
            let (position, rules) = (self.position(stones), self.id.rules);
            let read = match self.metric {
                Some(Metric::Dte) => self.tablebase.probe(&position, rules).map(|probe| (probe.value, probe.dte)),
                metric => self.tablebase.probe_dtc(&position, rules).map(|probe| (probe.value, metric.and(probe.dtc))),
            };
            into.push(match read.map_err(file_at_fault)? {
                (Value::Win, Some(distance)) => Outcome::Win(distance),
                (Value::Loss, Some(distance)) => Outcome::Loss(distance),
                (value, _) => without_distance(value),
            });
        }
        Ok(())
    }
}

pub fn file_at_fault(error: ProbeError) -> TableError {
    match error.into_missing() {
        Err(error) => error,
        Ok(missing) => TableError::new(&missing.path(), Some(missing.table()), TableFault::Missing),
    }
}
