//! Finds a face that is already open, so that fonts with equal bytes are one object. Their draws then compare equal,
//! and scenes that were each decoded with a copy of the font share it.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::Face;

static OPEN: Mutex<Vec<(usize, Weak<Face>)>> = Mutex::new(Vec::new());

pub(super) fn find(data: &[u8], index: u32) -> Option<Arc<Face>> {
    let alike: Vec<_> =
        OPEN.lock().iter().filter(|open| open.0 == data.len()).filter_map(|open| open.1.upgrade()).collect();
    let is_same = |bytes: &[u8]| std::ptr::eq(bytes, data) || bytes == data;
    alike.into_iter().find(|source| source.index == index && is_same((*source.bytes).as_ref()))
}

pub(super) fn add(source: &Arc<Face>) {
    let mut open = OPEN.lock();
    open.retain(|open| open.1.strong_count() > 0);
    open.push(((*source.bytes).as_ref().len(), Arc::downgrade(source)));
}
