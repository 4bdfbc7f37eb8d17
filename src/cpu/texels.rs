//! The texel buffer, of which one range is written while the rest is read.

use crate::base::wide::{self, Wide};
use crate::filter::{View, WIDE_WORDS};

/// All of the buffer that can be read.
#[derive(Clone, Copy)]
pub(super) struct Texels<'a> {
    before: &'a [u32],
    after: &'a [u32],
    after_start: usize,
}

impl<'a> Texels<'a> {
    /// Sets apart the texels of a dense view.
    pub fn split(all: &'a mut [u32], written: View) -> (Self, &'a mut [Wide]) {
        let (before, rest) = all.split_at_mut(written.address as usize);
        let (middle, after) = rest.split_at_mut(View::words_of(written.rect) as usize);
        (Self { before, after, after_start: before.len() + middle.len() }, bytemuck::cast_slice_mut(middle))
    }

    /// The words from an address on.
    #[inline(always)]
    pub fn from(self, address: u32) -> &'a [u32] {
        match (address as usize).checked_sub(self.after_start) {
            Some(offset) => &self.after[offset..],
            None => &self.before[address as usize..],
        }
    }

    #[inline(always)]
    pub fn at(self, view: View, x: i32, y: i32) -> Wide {
        if !view.rect.contains_pixel(x, y) {
            return wide::CLEAR;
        }
        let words = self.from(view.address_of(x, y));
        if view.is_wide() {
            bytemuck::cast([words[0], words[1]])
        } else {
            words[0].to_le_bytes().map(wide::widened)
        }
    }

    /// All that follows one of a wide view's pixels, itself included.
    #[inline(always)]
    pub fn wide_from(self, view: View, x: i32, y: i32) -> &'a [Wide] {
        bytemuck::cast_slice(self.from(view.address_of(x, y)).as_chunks::<{ WIDE_WORDS as usize }>().0)
    }

    /// A wide view's pixels from `x, y` on, if it has them all.
    #[inline(always)]
    pub fn wide_run<const COUNT: usize>(self, view: View, x: i32, y: i32) -> Option<&'a [Wide; COUNT]> {
        let has_all = view.rect.contains_pixel(x, y) && x + COUNT as i32 <= view.rect.x1;
        has_all.then(|| self.wide_from(view, x, y))?.first_chunk()
    }

    /// Copies a wide view's pixels from `x, y` on, transparent where it has none.
    #[inline(always)]
    pub fn read(self, view: View, x: i32, y: i32, pixels: &mut [Wide]) {
        let (start, end) = (view.rect.x0.max(x), view.rect.x1.min(x + pixels.len() as i32));
        if start >= end || !view.rect.contains_pixel(start, y) {
            return pixels.fill(wide::CLEAR);
        }
        let (before, rest) = pixels.split_at_mut((start - x) as usize);
        let (inside, after) = rest.split_at_mut((end - start) as usize);
        before.fill(wide::CLEAR);
        inside.copy_from_slice(&self.wide_from(view, start, y)[..inside.len()]);
        after.fill(wide::CLEAR);
    }
}
