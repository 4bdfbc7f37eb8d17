//! The texel buffer, of which one range is written while the rest is read.

use std::ops::Range;

use crate::filter::View;

/// All of the buffer that can be read.
#[derive(Clone, Copy)]
pub(super) struct Texels<'a> {
    before: &'a [u32],
    after: &'a [u32],
    after_start: usize,
}

impl<'a> Texels<'a> {
    pub fn split(all: &'a mut [u32], written: Range<usize>) -> (Self, &'a mut [u32]) {
        let (before, rest) = all.split_at_mut(written.start);
        let (middle, after) = rest.split_at_mut(written.len());
        (Self { before, after, after_start: written.end }, middle)
    }

    #[inline(always)]
    fn from(self, address: u32) -> &'a [u32] {
        match (address as usize).checked_sub(self.after_start) {
            Some(offset) => &self.after[offset..],
            None => &self.before[address as usize..],
        }
    }

    #[inline(always)]
    pub fn at(self, view: View, x: i32, y: i32) -> u32 {
        if view.rect.contains_pixel(x, y) { self.from(view.address_of(x, y))[0] } else { 0 }
    }

    /// Copies a view's pixels from `x, y` on, transparent where it has none.
    #[inline(always)]
    pub fn read(self, view: View, x: i32, y: i32, pixels: &mut [u32]) {
        let (start, end) = (view.rect.x0.max(x), view.rect.x1.min(x + pixels.len() as i32));
        pixels.fill(0);
        if start < end && view.rect.contains_pixel(start, y) {
            let inside = &mut pixels[(start - x) as usize..(end - x) as usize];
            inside.copy_from_slice(&self.from(view.address_of(start, y))[..inside.len()]);
        }
    }
}
