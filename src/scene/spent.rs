//! Frees the recordings that a frame has replaced.
//!
//! Freeing hundreds at once takes longer than the GPU does to paint their successors, and on another thread it
//! would hold the allocator's lock while the host records. So each new recording frees one, and gets its
//! memory straight back from the allocator's fastest list.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::Recording;

/// Fewer than this are freed at once.
const MANY: usize = 32;

/// Never waited for, so that a forked child cannot hang on it.
static WAITING: Mutex<Vec<Arc<Recording>>> = Mutex::new(Vec::new());
static HAS_ANY: AtomicBool = AtomicBool::new(false);

/// Empties the list. If it is long, it takes the place of whatever is left from the last, which is freed.
pub(crate) fn discard(spent: &mut Vec<Arc<Recording>>) {
    if spent.len() >= MANY {
        // An image may be large, or the host's, who waits to hear that it is free.
        spent.retain(|recording| !recording.extent.has_images);
        if let Some(mut waiting) = WAITING.try_lock() {
            std::mem::swap(&mut *waiting, spent);
            HAS_ANY.store(true, Ordering::Relaxed);
        }
    } else {
        // A host that has stopped recording gets its memory back all the same.
        free_one();
    }
    spent.clear();
}

#[inline]
pub(super) fn free_one() {
    if HAS_ANY.load(Ordering::Relaxed)
        && let Some(mut waiting) = WAITING.try_lock()
    {
        let taken = waiting.pop();
        // Under the lock, or this could hide a list that another thread has just left.
        HAS_ANY.store(!waiting.is_empty(), Ordering::Relaxed);
        drop(waiting);
        drop(taken);
    }
}

pub(crate) fn free_all() {
    drop(WAITING.try_lock().map(|mut waiting| std::mem::take(&mut *waiting)));
}
