//! Hints to the processor, the kernel and the allocator: the crate's only `unsafe` code.
//!
//! None changes what a program computes. `docs/performance.md` gives what each gains.
#![allow(unsafe_code)]

/// Starts loading `items[index]` into the cache. An index out of bounds is harmless.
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

/// Asks for huge pages under a large array that is read at random, before it is filled.
#[allow(clippy::ptr_arg, reason = "the spare capacity counts too")]
pub(crate) fn use_huge_pages<T>(items: &Vec<T>) {
    #[cfg(target_os = "linux")]
    {
        const PAGE: usize = 4096;
        const WORTHWHILE_BYTES: usize = 4 << 20;
        let bytes = items.capacity() * size_of::<T>();
        if bytes >= WORTHWHILE_BYTES {
            // Covering the allocator's header too keeps the mapping in one piece, so that it can
            // still be grown without a copy.
            let offset = items.as_ptr().addr() % PAGE;
            let first_page = items.as_ptr().cast::<u8>().wrapping_sub(offset).cast_mut();
            // SAFETY: these pages overlap the live allocation, and this advice changes neither
            // their contents nor their protection. A refusal is ignored.
            unsafe { libc::madvise(first_page.cast(), offset + bytes, libc::MADV_HUGEPAGE) };
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = items;
}

/// Asks the allocator to give back freed memory, which would count against the next run's limit.
pub(crate) fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` is thread-safe, and touches only memory that has been freed.
    unsafe {
        libc::malloc_trim(0);
    }
}
