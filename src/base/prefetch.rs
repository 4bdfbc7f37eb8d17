//! Asks for memory ahead of its use.

/// Starts loading the cache line of an item of a list. The index may lie beyond it.
#[inline(always)]
pub(crate) fn prefetch<T>(list: &[T], index: usize) {
    let address = list.as_ptr().wrapping_add(index);
    cfg_select! {
        target_arch = "x86_64" => {
            // SAFETY: every such processor has the instruction, and it faults on no address.
            unsafe { std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast()) };
        }
        _ => {
            let _ = address;
        }
    }
}
