//! The full check of one slice: every quiet position, every entry, and the header.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::files::{difference, disagreement, wrong};
use super::judge::{Arbiter, Dispute};
use super::resident::{Examined, GROUP, Resident};
use super::{Verify, VerifyEvent};
use crate::placings::{Placings, sets_from, sets_of};
use crate::referee::{Mirrors, Referee};
use fanorona_rules::{Color, Kernel, Outcome, Position, Rules, Stones};
use fanorona_tables::table::{Kind, Metric, Summary, TableError, TableId, Tally};

/// A slice is divided into about this many jobs.
const JOBS: usize = 1024;
/// The mover's stones in all the positions that are judged together.
const BATCH: usize = 1 << 17;
/// What a thread takes for a batch's steps, of which a stone has about four on average.
pub const THREAD_BYTES: u64 = 256 * BATCH as u64;

/// What the check of a slice works with.
pub struct Sweep<'a, K: Kernel> {
    pub kernel: K,
    pub request: &'a Verify<'a>,
    pub id: TableId,
    /// That of the distances checked, if any are.
    pub metric: Option<Metric>,
    pub referee: &'a Referee<K::Set>,
    pub mirrors: &'a Mirrors<K::Set>,
    pub resident: &'a Resident<'a, K>,
    pub examined: &'a Examined<K>,
    /// Makes a judge for one thread.
    pub judge: &'a (dyn Fn() -> Box<dyn Arbiter<K::Set> + 'a> + Sync),
}

impl<K: Kernel> Sweep<'_, K> {
    /// Checks the slice. Gives the number of its quiet positions.
    ///
    /// Positions are taken by the opponent's set, so that many of them share each successor.
    pub fn run(&self, header: &Summary) -> Result<u64, TableError> {
        let opponents = || sets_of(self.referee.all, self.id.slice.opponent());
        let job_length = opponents().count().div_ceil(JOBS);
        let firsts: Vec<K::Set> = opponents().step_by(job_length).collect();
        let owned: Vec<AtomicU64> = (0..self.examined.index.entries().div_ceil(64)).map(|_| 0.into()).collect();
        let tallies = firsts.into_par_iter().with_max_len(1).map(|first| {
            self.kernel.run(
                #[inline(always)]
                || self.job(sets_from(self.referee.all, first).take(job_length), &owned),
            )
        });
        let found = tallies.try_reduce(Tally::default, |one, other| Ok(one.merge(other)))?.summary();
        self.check_unowned(&owned)?;
        match difference(header, &found, self.metric) {
            Some((kind, what)) => Err(self.wrong(kind, format!("its header and its entries differ in {what}"))),
            None => Ok(found.wins + found.draws + found.losses),
        }
    }

    #[inline(always)]
    fn job(&self, opponents: impl Iterator<Item = K::Set>, owned: &[AtomicU64]) -> Result<Tally, TableError> {
        let (mut judge, batch_length) = ((self.judge)(), BATCH / self.id.slice.mover() as usize);
        let (mut movers, mut tally, mut batch) = (Placings::new(self.referee), Tally::default(), Vec::new());
        for opponent in opponents {
            let images = self.mirrors.of_set(opponent);
            if images.iter().any(|&image| image < opponent) {
                continue;
            }
            let is_symmetric = images[1..self.mirrors.count()].contains(&opponent);
            movers.quiet_movers(self.referee, opponent);
            while let Some(mover) = movers.next(self.id.slice.mover()) {
                let stones = Stones { mover, opponent };
                let is_later = |image: &Stones<K::Set>| (image.opponent, image.mover) >= (opponent, mover);
                if !is_symmetric || self.mirrors.of(stones).iter().all(is_later) {
                    batch.push(stones);
                }
                if batch.len() == batch_length {
                    self.check(&mut *judge, &batch, owned, &mut tally)?;
                    batch.clear();
                }
            }
        }
        self.check(&mut *judge, &batch, owned, &mut tally)?;
        Ok(tally)
    }

    /// Checks and counts some symmetry classes, each given by its image with the least opponent's set, and then
    /// the least mover's.
    fn check(
        &self,
        judge: &mut dyn Arbiter<K::Set>,
        classes: &[Stones<K::Set>],
        owned: &[AtomicU64],
        tally: &mut Tally,
    ) -> Result<(), TableError> {
        let (count, mut claims, mut images, mut read) = (self.mirrors.count(), Vec::new(), Vec::new(), 0);
        for group in classes.chunks(GROUP / count) {
            images.clear();
            group.iter().for_each(|&stones| images.extend_from_slice(&self.mirrors.of(stones)[..count]));
            let entries = self.examined.entries(&images);
            for (images, entries) in images.chunks(count).zip(entries.chunks(count)) {
                let claim = self.read_class(images, entries, owned, &mut read)?;
                let size = count / images.iter().filter(|&&image| image == images[0]).count();
                tally.add(images[0], size as u32, claim);
                claims.push(claim);
            }
        }
        if let Some(Dispute { number, derived }) = judge.dispute(classes, &claims)? {
            return Err(self.disagreement(classes[number], [claims[number], derived], "its successors make it"));
        }
        self.request.tell(VerifyEvent::Advanced(read));
        Ok(())
    }

    /// The outcome stored for all the images of a position. Their entries are counted, and marked as owned.
    #[inline(always)]
    fn read_class(
        &self,
        images: &[Stones<K::Set>],
        entries: &[u64],
        owned: &[AtomicU64],
        count: &mut u64,
    ) -> Result<Outcome, TableError> {
        let mut first = Outcome::Draw;
        for (number, (&entry, &image)) in entries.iter().zip(images).enumerate() {
            if entries[..number].contains(&entry) {
                continue;
            }
            let outcome = self.examined.get(entry).ok_or_else(|| self.resident.no_entry(self.id.slice, image))?;
            if number == 0 {
                first = outcome;
            } else if outcome != first {
                return Err(self.disagreement(image, [outcome, first], "for a mirror image of it"));
            }
            if owned[(entry / 64) as usize].fetch_or(1 << (entry % 64), Relaxed) & 1 << (entry % 64) != 0 {
                let position = Position::from_stones(self.id.board, image, Color::White);
                return Err(self.wrong(Kind::Values, format!("{position} shares entry {entry} with another position")));
            }
            *count += 1;
        }
        Ok(first)
    }

    /// Only without withdrawals does the index hold positions that are not quiet, and their entries are draws.
    fn check_unowned(&self, owned: &[AtomicU64]) -> Result<(), TableError> {
        let (examined, mut count) = (self.examined, 0);
        for entry in 0..examined.index.entries() {
            if owned[(entry / 64) as usize].load(Relaxed) & 1 << (entry % 64) == 0 {
                if self.id.rules != Rules::ApproachOnly || examined.get(entry) != Some(Outcome::Draw) {
                    return Err(self.wrong(Kind::Values, format!("entry {entry} belongs to no quiet position")));
                }
                count += 1;
            }
        }
        self.request.tell(VerifyEvent::Advanced(count));
        Ok(())
    }

    fn disagreement(&self, stones: Stones<K::Set>, outcomes: [Outcome; 2], source: &str) -> TableError {
        disagreement(&self.request.folder, self.id, self.metric, stones, outcomes, source)
    }

    fn wrong(&self, kind: Kind, how: String) -> TableError {
        wrong(&self.request.folder, self.id, kind, how)
    }
}
