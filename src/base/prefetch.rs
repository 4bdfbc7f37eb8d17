//! Asks for memory ahead of its use.

/// Starts loading the cache line of `list[index]`. The index may be out of range.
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

/// Starts loading `rows` rows of `length` bytes, the first at `start`. The processor's own prefetcher predicts
/// neither the jump from one short row to the next, nor the page that the jump lands on.
#[inline(always)]
pub(crate) fn prefetch_rows(bytes: &[u8], start: usize, stride: usize, [length, rows]: [usize; 2]) {
    for row in (0..rows).map(|row| start + row * stride) {
        for index in (row..row + length + 63).step_by(64) {
            prefetch(bytes, index);
        }
    }
}
