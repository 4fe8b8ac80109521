//! Hints to the processor and the allocator, which need `unsafe`.
//!
//! Neither changes what a program computes. `docs/performance.md` gives what each gains.
#![allow(unsafe_code)]

/// Starts loading `items[index]` into the processor's cache. An index out of bounds is harmless.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: a prefetch never faults, whatever the address, and every x86-64 has SSE.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast()) }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, index);
}

/// Asks the allocator to give back freed memory, which would count against the next run's limit.
pub(crate) fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` is thread-safe, and touches only memory that has been freed.
    unsafe {
        libc::malloc_trim(0);
    }
}
