//! Hints to the processor and the kernel: the crate's only `unsafe` code.
//!
//! Neither changes what a program computes. `docs/performance.md` gives what each gains.
#![allow(unsafe_code)]

use crate::limits::{Budget, Stop};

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

/// An array of zeros that will be read at random, if the budget has room for it.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(length: u64, budget: &Budget) -> Result<Vec<T>, Stop> {
    budget.reserve(length.saturating_mul(size_of::<T>() as u64))?;
    let items = usize::try_from(length).ok().and_then(|n| bytemuck::try_zeroed_vec(n).ok());
    items.inspect(use_huge_pages).ok_or_else(|| budget.halt(Stop::Memory))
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
