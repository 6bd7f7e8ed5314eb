//! Large zeroed arrays, in huge pages where the system has them.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU8, AtomicU64};

use fanorona_bulk::zeroed;
use memmap2::MmapMut;

use super::BuildError;

/// Zeroed bytes straight from the system, which gets them back on drop. Untouched pages cost nothing.
pub struct Slab(MmapMut);

impl Slab {
    pub fn new(bytes: u64) -> Result<Self, BuildError> {
        zeroed(bytes).map(Self).map_err(|source| BuildError::Allocation { bytes, source })
    }

    /// Gives up plain access, so that threads may write through a shared reference.
    pub fn share<A: Atomic>(mut self) -> SharedSlab<A> {
        SharedSlab { start: self.0.as_mut_ptr().cast(), len: self.0.len() / size_of::<A>(), _map: self.0 }
    }
}

impl Deref for Slab {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Slab {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

/// An atomic integer, for which any bytes are valid.
pub trait Atomic: Sync {}

impl Atomic for AtomicU8 {}
impl Atomic for AtomicU64 {}

/// A [`Slab`] seen as atomic integers.
pub struct SharedSlab<A: Atomic = AtomicU8> {
    start: *const A,
    len: usize,
    _map: MmapMut,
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
        // other way. It begins at a page, and so is aligned for any integer.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}
