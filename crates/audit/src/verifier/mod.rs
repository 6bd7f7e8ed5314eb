//! The verifier: every quiet position of a slice has the entry that follows from its successors.

mod judge;
mod lane;
mod memo;
mod placings;
mod search;
mod steps;
#[cfg(test)]
mod tests;

use std::sync::Mutex;

pub use judge::Judge;
pub use memo::Memo;
pub use placings::{Placings, sets_of};
use rayon::prelude::*;
pub use search::Search;

use crate::referee::{Mirrors, Referee};
use crate::{Bits, Entry, Processor, ReadError, Slice, Stones, Tables};

/// A batch ends once its movers have this many stones in all.
pub const BATCH_STONES: usize = 1 << 17;
/// Where the opponent's set changes, it ends with this many already.
const BATCH_STONES_BETWEEN_SETS: usize = 1 << 14;
/// The positions whose mirror images are looked up together.
const GROUP: usize = 32;

/// Why a slice did not pass. A mismatch gives a position, its entry, and the [score](Entry::score) that it should have.
#[derive(Debug, thiserror::Error)]
pub enum VerifierError {
    #[error("an entry does not follow from its successors")]
    Mismatch(Stones<u128>, Entry, i32),
    #[error("mirror images have different entries")]
    ImageMismatch(Stones<u128>, Entry, i32),
    /// The tables, or whoever watched the work, gave up.
    #[error(transparent)]
    Stopped(#[from] ReadError),
}

pub(crate) type Checked<T = ()> = Result<T, VerifierError>;

/// Shows every quiet position of a slice to a judge, in batches with their entries, on rayon's threads.
///
/// Only the canonical image of each is shown, once its other images are found to have the same entry. A batch has few
/// sets of the opponent's, so that its positions share most of their successors.
pub fn sweep<S: Bits, J: FnMut(&[Stones<S>], &[Entry]) -> Checked>(
    processor: impl Processor,
    (referee, mirrors): (&Referee<S>, &Mirrors<S>),
    slice: Slice,
    tables: &dyn Tables<S>,
    new_judge: impl Fn() -> J + Sync,
) -> Checked {
    // Threads take the opponent's sets from here. One that fails empties it, so that the others stop.
    let opponents = Mutex::new(Some(sets_of(referee.all, slice.opponent)));
    let queue = || opponents.lock().expect("no thread panics while it holds the lock");
    let next_opponent = || queue().as_mut()?.find(|&set| mirrors.of_set(set).iter().all(|&image| image >= set));
    (0..rayon::current_num_threads()).into_par_iter().try_for_each(|_| {
        let (mut judge, mut movers, mut batch) = (new_judge(), Placings::new(referee), Vec::new());
        let judged = processor.run(
            #[inline(always)]
            || {
                while let Some(opponent) = next_opponent() {
                    let is_symmetric = mirrors.of_set(opponent)[1..mirrors.count].contains(&opponent);
                    movers.quiet_movers(referee, opponent);
                    let mut next = movers.next(slice.mover);
                    while let Some(mover) = next {
                        next = movers.next(slice.mover);
                        let stones = Stones { mover, opponent };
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

/// For each position, the entry that all its mirror images have.
#[inline(always)]
fn shared_entries<S: Bits>(mirrors: &Mirrors<S>, tables: &dyn Tables<S>, batch: &[Stones<S>]) -> Checked<Vec<Entry>> {
    let (count, mut shared) = (mirrors.count, Vec::with_capacity(batch.len()));
    let (mut images, mut entries) = (Vec::new(), [Entry::default(); 8 * GROUP]);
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
