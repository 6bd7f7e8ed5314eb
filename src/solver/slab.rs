//! Large zeroed arrays, in huge pages where the system has them.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU8;

use memmap2::MmapMut;

use super::BuildError;

/// Zeroed memory for an array that is read all over.
pub fn zeroed(bytes: u64) -> std::io::Result<MmapMut> {
    let map = MmapMut::map_anon(usize::try_from(bytes).unwrap_or(usize::MAX))?;
    // Only a hint: small pages miss the TLB at every read, and are no less right.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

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

/// The bytes of memory that the machine, or the container, has; no limit where the system does not tell.
pub fn machine_memory() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return u64::MAX };
    system.refresh_memory();
    let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    if total == 0 { u64::MAX } else { total }
}
