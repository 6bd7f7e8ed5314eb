//! The verifier: every quiet position of a slice must have the entry that follows from its successors' entries.
//!
//! [`sweep`] lists the positions and compares their mirror images. A [`Judge`] compares each with the best of its
//! steps, and uses a [`LaneSearch`] for the steps that allow a capture. The other files only make that fast.

mod judge;
mod lane;
mod memo;
mod placings;
mod search;
mod steps;
#[cfg(test)]
mod tests;

use std::sync::Mutex;

pub use judge::{Judge, VerifierError};
pub use memo::Memo;
pub use placings::{Placings, sets_of};
use rayon::prelude::*;
pub use search::LaneSearch;
pub(crate) use search::StepQuestion;

use crate::referee::{Mirrors, Referee};
use crate::{Material, Processor, Sides, TableEntry, Tables, Word};

/// A batch ends once the movers in its positions have this many stones in all. That bounds the memory for their steps.
pub const BATCH_STONES: usize = 1 << 17;
/// A batch ends with this many already if the opponent's stones are about to change, since the next positions would
/// share few successors with it.
const BATCH_STONES_BETWEEN_SETS: usize = 1 << 14;
/// How many positions have their mirror images looked up together.
const GROUP: usize = 32;

pub(crate) type Checked<T = ()> = Result<T, VerifierError>;

/// Shows every quiet position of a slice to a judge, in batches with their entries, on rayon's threads.
///
/// Only the canonical image of each is shown, after its other images have been found to have the same entry. The
/// positions of a batch have few different sets of opponent's stones, so they share most of their successors.
pub fn sweep<S: Word, J: FnMut(&[Sides<S>], &[TableEntry]) -> Checked>(
    processor: impl Processor,
    (referee, mirrors): (&Referee<S>, &Mirrors<S>),
    slice: Material,
    tables: &dyn Tables<S>,
    new_judge: impl Fn() -> J + Sync,
) -> Checked {
    // Threads take the opponent's sets from this queue, skipping each that is not the least of its images. A thread that
    // finds a fault empties the queue, so that the others stop.
    let opponents = Mutex::new(Some(sets_of(referee.all, slice.opponent)));
    let queue = || opponents.lock().expect("no thread panics while it holds the lock");
    let next_opponent = || queue().as_mut()?.find(|&set| mirrors.of_set(set).iter().all(|&image| image >= set));
    (0..rayon::current_num_threads()).into_par_iter().try_for_each(|_| {
        let (mut judge, mut movers, mut batch) = (new_judge(), Placings::new(referee), Vec::new());
        let judged = processor.run(
            #[inline(always)]
            || {
                while let Some(opponent) = next_opponent() {
                    // If the opponent's set is symmetric, the mover's decides which image is canonical.
                    let is_symmetric = mirrors.of_set(opponent)[1..mirrors.count].contains(&opponent);
                    movers.quiet_movers(referee, opponent);
                    let mut next = movers.next(slice.mover);
                    while let Some(mover) = next {
                        next = movers.next(slice.mover);
                        let stones = Sides { mover, opponent };
                        batch.extend((!is_symmetric || mirrors.canonical(stones) == stones).then_some(stones));
                        let limit = if next.is_some() { BATCH_STONES } else { BATCH_STONES_BETWEEN_SETS };
                        if batch.len() * slice.mover as usize >= limit {
                            judge(&batch, &shared_entries(mirrors, tables, &batch)?)?;
                            batch.clear();
                        }
                    }
                }
                judge(&batch, &shared_entries(mirrors, tables, &batch)?)
            },
        );
        judged.inspect_err(|_| *queue() = None)
    })
}

/// The entry of each position. Fails unless all its mirror images have that same entry.
#[inline(always)]
fn shared_entries<S: Word>(
    mirrors: &Mirrors<S>,
    tables: &dyn Tables<S>,
    batch: &[Sides<S>],
) -> Checked<Vec<TableEntry>> {
    let (count, mut shared) = (mirrors.count, Vec::with_capacity(batch.len()));
    let (mut images, mut entries) = (Vec::new(), [TableEntry::default(); 8 * GROUP]);
    for group in batch.chunks(GROUP) {
        images.clear();
        for &stones in group {
            images.extend_from_slice(&mirrors.of(stones)[..count]);
        }
        tables.look_up(&images, &mut entries[..images.len()])?;
        for (images, entries) in images.chunks(count).zip(entries.chunks(count)) {
            if let Some((image, &stored)) = images.iter().zip(entries).find(|&(_, &entry)| entry != entries[0]) {
                return Err(VerifierError::ImageMismatch(image.cast(), stored, entries[0].0));
            }
            shared.push(entries[0]);
        }
    }
    Ok(shared)
}
