//! A value for each glyph, made on first use.

use std::sync::OnceLock;

const PAGE: usize = 256;

/// Kept in pages, so that a variant of a large font costs only what it draws.
pub(super) struct PerGlyph<T> {
    pages: Box<[OnceLock<Box<Page<T>>>]>,
    count: u32,
}

type Page<T> = [OnceLock<T>; PAGE];

impl<T> PerGlyph<T> {
    pub fn new(count: u32) -> Self {
        Self { pages: (0..count.div_ceil(PAGE as u32)).map(|_| OnceLock::new()).collect(), count }
    }

    pub fn len(&self) -> u32 {
        self.count
    }

    #[inline]
    pub fn get_or_init(&self, id: u32, make: impl FnOnce() -> T) -> &T {
        let page = self.pages[id as usize / PAGE].get_or_init(|| Box::new([const { OnceLock::new() }; PAGE]));
        page[id as usize % PAGE].get_or_init(make)
    }
}
