//! What the process holds, and what the machine can give it.

use std::sync::LazyLock;

use sysinfo::System;

pub(super) fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

pub(super) static DEFAULT_LIMIT: LazyLock<u64> = LazyLock::new(|| {
    let mut system = System::new();
    system.refresh_memory();
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let container = system.cgroup_limits().map(|limits| limits.total_memory);
    let machine = machine.map(|bytes| bytes + resident_bytes());
    let physical = machine.into_iter().chain(container).map(|bytes| bytes / 5 * 4);
    // A growing array reserves twice the addresses that it has filled.
    let addressable = address_space().map(|bytes| bytes / 3);
    physical.chain(addressable).min().unwrap_or(u64::MAX)
});

/// Whether work that cannot be stopped, such as parsing, has this much memory to use.
pub(crate) fn can_afford(bytes: u64) -> bool {
    // Asking the system takes longer than parsing a small text.
    bytes < 16 << 20 || bytes <= *DEFAULT_LIMIT
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    rlimit::Resource::AS.get_soft().ok()
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}
