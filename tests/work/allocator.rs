//! Sees the allocations of the calling thread.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicUsize, Ordering};

// Not the standard one, whose lock wgpu may hold while it allocates.
use backtrace::Backtrace;

thread_local! {
    static COUNT: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<usize> = const { Cell::new(0) };
    static IS_TRACING: Cell<bool> = const { Cell::new(false) };
    static TRACES: RefCell<Vec<Backtrace>> = const { RefCell::new(Vec::new()) };
}

/// The allocations of all threads.
pub static ALL: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: the system's allocator does all the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALL.fetch_add(1, Ordering::Relaxed);
        COUNT.set(COUNT.get() + 1);
        BYTES.set(BYTES.get() + layout.size());
        if IS_TRACING.replace(false) {
            TRACES.with_borrow_mut(|traces| traces.push(Backtrace::new_unresolved()));
            IS_TRACING.set(true);
        }
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

pub fn count_allocations(work: impl FnOnce()) -> usize {
    let before = COUNT.get();
    work();
    COUNT.get() - before
}

pub fn count_bytes(work: impl FnOnce()) -> usize {
    let before = BYTES.get();
    work();
    BYTES.get() - before
}

/// The source lines in Touchup that allocate, other than by a call of wgpu.
pub fn own_allocations(work: impl FnOnce()) -> Vec<String> {
    IS_TRACING.set(true);
    work();
    IS_TRACING.set(false);
    let own_source = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
    let culprit = |mut trace: Backtrace| {
        trace.resolve();
        for symbol in trace.frames().iter().flat_map(|frame| frame.symbols()) {
            let place = format!("{:?} {:?}:{:?}", symbol.name(), symbol.filename(), symbol.lineno());
            if symbol.filename().is_some_and(|file| file.starts_with(own_source)) {
                return Some(place);
            } else if place.contains("wgpu") {
                break;
            }
        }
        None
    };
    TRACES.take().into_iter().filter_map(culprit).collect()
}

#[test]
fn an_allocation_in_touchup_is_seen() {
    assert_ne!(own_allocations(|| drop(touchup::Path::from_svg("M0 0L1 1"))), [""; 0]);
}
