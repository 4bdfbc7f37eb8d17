//! An image's pixels as they are held: premultiplied, and in bytes for as long as that loses nothing.
//!
//! Premultiplying a translucent pixel gives channels that no byte holds. An image that gets one becomes *wide*.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::ImageData;
use crate::base::error::{Result, try_vec};
use crate::base::pixels::{AlphaMode, BYTES_PER_PIXEL, PixelFormat};
use crate::base::wide::{self, Wide};
use crate::geometry::Rect;

/// An image's pixels at one level and moment.
#[derive(Clone)]
pub(crate) struct Texels {
    pub width: u32,
    pub height: u32,
    /// One for each pixel, or two if it is wide.
    pub words: Vec<u32>,
    pub is_wide: bool,
    /// The moment of the last update that it holds.
    pub moment: u64,
}

impl ImageData<'_> {
    /// The pixels of one row of a rectangle that it fills.
    fn row(&self, rect: Rect, stride: usize, row: usize) -> &[[u8; BYTES_PER_PIXEL]] {
        &self.bytes[row * stride..].as_chunks().0[..rect.width() as usize]
    }

    pub(super) fn needs_wide(&self, rect: Rect, stride: usize) -> bool {
        let has_translucent =
            |row| self.row(rect, stride, row).iter().any(|pixel| !matches!(pixel[3], 0 | 0xff));
        self.alpha == AlphaMode::Straight && (0..rect.height() as usize).any(has_translucent)
    }

    /// Some of its pixels as they are held in bytes.
    #[inline(always)]
    fn convert<S: Simd>(&self, simd: S, pixels: &[[u8; BYTES_PER_PIXEL]], words: &mut [u32]) {
        let each = |bytes: [u8; 4]| u8x64::from_fn(simd, |at| bytes[at % 4] + (at % 16 / 4 * 4) as u8);
        let order = each(if self.format == PixelFormat::Bgra8 { [2, 1, 0, 3] } else { [0, 1, 2, 3] });
        let alphas = each([3; 4]);
        let forced =
            u8x64::from_fn(simd, |at| if self.alpha == AlphaMode::Opaque && at % 4 == 3 { 0xff } else { 0 });
        let ((runs, last_pixels), (outputs, last_words)) =
            (pixels.as_chunks::<16>(), words.as_chunks_mut::<16>());
        for (run, output) in runs.iter().zip(outputs) {
            let ordered =
                u8x64::from_slice(simd, run.as_flattened()).swizzle_dyn_within_blocks(order) | forced;
            ordered
                .min(ordered.swizzle_dyn_within_blocks(alphas))
                .store_slice(bytemuck::cast_slice_mut(output));
        }
        for (&pixel, word) in last_pixels.iter().zip(last_words) {
            *word = u32::from_le_bytes(within_alpha(self.ordered(pixel)));
        }
    }

    /// One of its pixels as RGBA. Only straight colours can then be above their alpha.
    #[inline(always)]
    fn ordered(&self, [first, green, third, alpha]: [u8; BYTES_PER_PIXEL]) -> [u8; 4] {
        let (red, blue) = if self.format == PixelFormat::Bgra8 { (third, first) } else { (first, third) };
        [red, green, blue, if self.alpha == AlphaMode::Opaque { 0xff } else { alpha }]
    }
}

/// Keeps a colour within its alpha. That also premultiplies a straight pixel that is opaque or clear.
#[inline(always)]
fn within_alpha<T: Copy + Ord>(channels: [T; 4]) -> [T; 4] {
    channels.map(|channel| channel.min(channels[3]))
}

impl Texels {
    /// Transparent, and older than any update.
    pub fn new(size: Rect, is_wide: bool, name: &str) -> Result<Self> {
        let words = try_vec(0, (size.area() as usize) << u32::from(is_wide), name)?;
        Ok(Self { width: size.width(), height: size.height(), words, is_wide, moment: 0 })
    }

    pub(super) fn from_halves(size: Rect, high: &[u8], low: &[u8]) -> Result<Self> {
        let mut texels = Self::new(size, true, "the image")?;
        let halves = high.as_chunks::<4>().0.iter().zip(low.as_chunks::<4>().0);
        for (pixel, (high, low)) in texels.wide_pixels_mut().iter_mut().zip(halves) {
            *pixel = within_alpha(std::array::from_fn(|at| u16::from_be_bytes([high[at], low[at]])));
        }
        Ok(texels)
    }

    /// A wide copy of pixels that are not.
    pub(super) fn widened(&self) -> Result<Self> {
        let mut copy = Self::new(Rect::of_size(self.width, self.height), true, "the image")?;
        for (pixel, word) in copy.wide_pixels_mut().iter_mut().zip(&self.words) {
            *pixel = word.to_le_bytes().map(wide::widened);
        }
        Ok(Self { moment: self.moment, ..copy })
    }

    /// It must be wide.
    pub(super) fn wide_pixels_mut(&mut self) -> &mut [Wide] {
        bytemuck::cast_slice_mut(&mut self.words)
    }

    /// Replaces a rectangle. It must be wide if the data needs that.
    pub(super) fn write(&mut self, rect: Rect, data: &ImageData, stride: usize) {
        let level = Level::new();
        for (row, y) in (rect.y0..rect.y1).enumerate() {
            let start = y as usize * self.width as usize + rect.x0 as usize;
            if !self.is_wide {
                let (given, words) =
                    (data.row(rect, stride, row), &mut self.words[start..][..rect.width() as usize]);
                dispatch!(level, simd => data.convert(simd, given, words));
                continue;
            }
            let given = data.row(rect, stride, row).iter().map(|&pixel| data.ordered(pixel));
            for (pixel, bytes) in self.wide_pixels_mut()[start..].iter_mut().zip(given) {
                let channels = bytes.map(wide::widened);
                *pixel = match data.alpha {
                    AlphaMode::Straight => wide::premultiplied(channels),
                    AlphaMode::Premultiplied | AlphaMode::Opaque => within_alpha(channels),
                };
            }
        }
    }
}
