//! The texel buffer, of which one range is written while the rest is read, and the images that a frame reads in place.

use std::sync::Arc;

use crate::base::wide::{self, Wide};
use crate::filter::{View, WIDE_WORDS};
use crate::image::plane::{Layout, Plane};

/// The `texel_words` of a view whose address is an index among the images.
pub(super) const IN_PLACE: u32 = 0;

/// All of the buffer that can be read.
#[derive(Clone, Copy)]
pub(super) struct TexelBuffer<'a> {
    before: &'a [u32],
    after: &'a [u32],
    after_start: usize,
    images: &'a [Arc<crate::image::Texels>],
}

impl<'a> TexelBuffer<'a> {
    /// Splits the buffer into the part that can be read, and the texels of `written`, which must be dense.
    pub fn split(all: &'a mut [u32], written: View) -> (Self, &'a mut [Wide]) {
        let (before, rest) = all.split_at_mut(written.address as usize);
        let (middle, after) = rest.split_at_mut(View::words_of(written.rect) as usize);
        (
            Self { before, after, after_start: before.len() + middle.len(), images: &[] },
            bytemuck::cast_slice_mut(middle),
        )
    }

    #[inline(always)]
    pub fn with(self, images: &'a [Arc<crate::image::Texels>]) -> Self {
        Self { images, ..self }
    }

    /// The words from an address on.
    #[inline(always)]
    fn from(self, address: u32) -> &'a [u32] {
        match (address as usize).checked_sub(self.after_start) {
            Some(offset) => &self.after[offset..],
            None => &self.before[address as usize..],
        }
    }

    /// The pixels of an image or of a pattern's tile.
    #[inline(always)]
    pub fn plane(self, view: View) -> Plane<'a> {
        if view.texel_words == IN_PLACE {
            return self.images[view.address as usize].plane();
        }
        let bytes = bytemuck::cast_slice(self.from(view.address));
        let stride = view.stride as usize * size_of::<Wide>();
        Plane::new(bytes, stride, view.rect, Layout::Wide)
    }

    /// The buffer from a wide view's pixel at `x, y` on.
    #[inline(always)]
    pub fn wide_from(self, view: View, x: i32, y: i32) -> &'a [Wide] {
        bytemuck::cast_slice(self.from(view.address_of(x, y)).as_chunks::<{ WIDE_WORDS as usize }>().0)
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
