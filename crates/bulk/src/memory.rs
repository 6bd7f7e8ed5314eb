//! The machine's memory.

use memmap2::MmapMut;

/// Zeroed memory for an array that is read all over.
pub fn zeroed(bytes: u64) -> std::io::Result<MmapMut> {
    let map = MmapMut::map_anon(usize::try_from(bytes).unwrap_or(usize::MAX))?;
    // Only a hint: small pages miss the TLB at every read, and are no less right.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

/// The bytes of memory that the machine, or the container, has; no limit where the system does not tell.
pub fn machine_memory() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return u64::MAX };
    system.refresh_memory();
    let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    if total == 0 { u64::MAX } else { total }
}
