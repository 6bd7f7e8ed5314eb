//! The end of a proof whose certificate is a set of positions.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use indicatif::HumanCount;

use super::{Run, failure};
use crate::cli::Failure;
use crate::cli::interrupt::stoppable;
use crate::cli::progress::Ticker;
use fanorona_oracle::closure::Growth;
use fanorona_oracle::proof::{Archive, Progress, bounds_of};
use fanorona_rules::SliceSet;
use fanorona_tables::tablebase::Bounds;
use fanorona_verify::certificate::{Claim, Set};

impl Run<'_> {
    /// Makes a set for claims that are proved over the steering tables.
    pub(super) fn close(
        &self,
        archive: Archive<'_>,
        claims: &[Claim],
        resting: SliceSet,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let ticker = Ticker::start();
        let show = |growth: Growth| ticker.show(standing(growth));
        let closed = stoppable(|stop| archive.close(claims, resting, self.deadline(stop), &show));
        drop(ticker);
        match closed.map_err(|error| failure(error, self.options))? {
            (Some(set), _) => self.finish_set(archive, &set, progress),
            (None, growth) => {
                self.print(Bounds::ANY, progress, None, &[])?;
                Err(super::stopped(&standing(growth), &archive.unfinished))
            }
        }
    }

    pub(super) fn finish_set(&self, archive: Archive<'_>, set: &Set, progress: &Progress) -> Result<(), Failure> {
        let (ticker, checked, all) = (Ticker::start(), AtomicU64::new(0), HumanCount(set.positions()));
        let show = |count: u64| {
            let done = HumanCount(checked.fetch_add(count, Relaxed) + count);
            ticker.show(format!("checking the set: {done} of {all} positions done"));
        };
        let stored = archive.store_set(set, &show).map_err(|error| failure(error, self.options))?;
        drop(ticker);
        let claims = set.roots.iter().filter(|(root, _)| *root == self.position).map(|&(_, claim)| bounds_of(claim));
        self.report(&stored, claims.fold(Bounds::ANY, Bounds::and), progress)
    }
}

fn standing(Growth { positions, waiting }: Growth) -> String {
    format!("closing a set: {} kept, {} still to answer", HumanCount(positions), HumanCount(waiting))
}
