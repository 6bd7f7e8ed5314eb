//! Large zeroed arrays, in huge pages where the system has them.

use std::ops::Deref;
use std::sync::atomic::{AtomicU8, AtomicU64};

use fanorona_bulk::{SliceIndex, unpack_values, zeroed};
use fanorona_rules::Kernel;
use fanorona_tables::table::Table;
use memmap2::MmapMut;

use super::BuildError;

/// Zeroed bytes straight from the system, which gets them back on drop. Untouched pages cost nothing.
pub type Slab = MmapMut;

pub fn slab(bytes: u64) -> Result<Slab, BuildError> {
    zeroed(bytes).map_err(|source| BuildError::Allocation { bytes, source })
}

/// A table's values, four to a byte.
pub fn unpacked_values<K: Kernel>(table: &Table, index: &SliceIndex<K>) -> Result<Slab, BuildError> {
    let mut values = slab(index.entries().div_ceil(4))?;
    unpack_values(table, &mut values)?;
    Ok(values)
}

/// An atomic integer, for which any bytes are valid.
pub trait Atomic: Sync {}

impl Atomic for AtomicU8 {}
impl Atomic for AtomicU64 {}

/// A [`Slab`] seen as atomic integers, so that threads may write through a shared reference.
pub struct SharedSlab<A: Atomic = AtomicU8> {
    start: *const A,
    len: usize,
    map: MmapMut,
}

impl<A: Atomic> From<Slab> for SharedSlab<A> {
    fn from(mut slab: Slab) -> Self {
        Self { start: slab.as_mut_ptr().cast(), len: slab.len() / size_of::<A>(), map: slab }
    }
}

impl<A: Atomic> SharedSlab<A> {
    /// The plain bytes, for a time in which no thread shares them.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.map
    }
}

// SAFETY: the pointer leads to atomics that this value owns.
unsafe impl<A: Atomic> Send for SharedSlab<A> {}
// SAFETY: as for `Send`.
unsafe impl<A: Atomic> Sync for SharedSlab<A> {}

impl<A: Atomic> Deref for SharedSlab<A> {
    type Target = [A];

    #[inline(always)]
    fn deref(&self) -> &[A] {
        // SAFETY: the mapping is writable, stays where it is until `self` drops, and is reached in no
        // other way while `self` is shared. It begins at a page, and so is aligned for any integer.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}
