//! The distances to the end unpacked in memory, as a function from position to outcome that nothing vouches for.

use super::VerifyError;
use super::claims::Claims;
use super::resident::{COUNTS, Examined, Resident, place};
use fanorona_rules::{Bits, Kernel, Outcome, Slice, Stones, Value};
use fanorona_tables::index::sets;
use fanorona_tables::table::{Metric, Table, TableError};

/// The slices loaded so far, by the mover's count and the opponent's.
pub struct Ends<K: Kernel>(Vec<Option<Examined<K>>>);

/// Those slices as claims. The values' own tables supply the message for an entry that is not there.
pub struct EndClaims<'a, K: Kernel>(pub &'a Ends<K>, pub &'a Resident<'a, K>);

/// The most bytes that a loaded slice keeps: two for an entry, and eight for a row, which about one set in four makes.
pub fn loaded_bytes(table: &Table) -> u64 {
    let sets = sets::count(table.id().board.size(), table.id().slice.opponent());
    table.entries().saturating_mul(2).saturating_add(sets.saturating_mul(3))
}

impl<K: Kernel> Ends<K> {
    pub fn new() -> Self {
        Self((0..COUNTS * COUNTS).map(|_| None).collect())
    }

    pub fn load(&mut self, resident: &mut Resident<'_, K>, slice: Slice) -> Result<(), VerifyError> {
        let slot = &mut self.0[place(slice.mover(), slice.opponent())];
        if slot.is_none() {
            *slot = Some(resident.examine(slice, Some(Metric::Dte))?);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn examined(&self, mover: u32, opponent: u32) -> &Examined<K> {
        self.0[place(mover, opponent)].as_ref().expect("every slice that turns can lead to is loaded first")
    }
}

impl<K: Kernel> Claims<K::Set> for EndClaims<'_, K> {
    fn values(&self, positions: &[Stones<K::Set>], into: &mut Vec<Value>) -> Result<(), TableError> {
        self.1.values(positions, into)
    }

    fn outcomes(&self, positions: &[Stones<K::Set>], into: &mut Vec<Outcome>) -> Result<(), TableError> {
        into.clear();
        let Some(first) = positions.first() else { return Ok(()) };
        let examined = self.0.examined(first.mover.count(), first.opponent.count());
        examined.index.rows().grid().kernel.run(
            #[inline(always)]
            || {
                for &stones in positions {
                    let outcome = examined.get(examined.index.locate(stones));
                    into.push(outcome.ok_or_else(|| self.1.no_entry(examined.index.slice(), stones))?);
                }
                Ok(())
            },
        )
    }
}
