//! Large zeroed arrays, in huge pages where the system has them.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU8;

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
    pub fn share(mut self) -> SharedSlab {
        SharedSlab { start: self.0.as_mut_ptr().cast(), len: self.0.len(), _map: self.0 }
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

/// A [`Slab`] seen as atomic bytes.
pub struct SharedSlab {
    start: *const AtomicU8,
    len: usize,
    _map: MmapMut,
}

// SAFETY: the pointer leads to atomics that this value owns.
unsafe impl Send for SharedSlab {}
// SAFETY: as for `Send`.
unsafe impl Sync for SharedSlab {}

impl Deref for SharedSlab {
    type Target = [AtomicU8];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU8] {
        // SAFETY: the mapping is writable, stays where it is until `self` drops, and is reached in no
        // other way. An `AtomicU8` has the layout of a `u8`.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}
