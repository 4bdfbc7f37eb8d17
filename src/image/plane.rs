//! The one way to read an image's pixels, whoever holds them and however they are laid out.
//!
//! Sampling, reducing, uploading and storing all read a [`Plane`], and get premultiplied RGBA. A further format is a
//! further [`Layout`], which only this file must learn to read.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

use crate::base::conversion::Converter;
use crate::base::encoding::Encoding;
use crate::base::pixels::{AlphaMode, BYTES_PER_PIXEL, PixelFormat, Reorder};
use crate::base::prefetch::{prefetch, prefetch_rows};
use crate::base::space::Space;
use crate::base::wide::{self, Wide};
use crate::geometry::Rect;

/// Pixels in a vector of bytes.
const RUN: usize = 16;

pub(crate) type Pixel = [u8; BYTES_PER_PIXEL];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Premultiplied RGBA bytes.
    Narrow,
    /// The same with 16 bits a channel.
    Wide,
    /// sRGB bytes as a host has them.
    Host(PixelFormat, AlphaMode),
    /// Any other pixels of a host. They are read as wide pixels in their [own space](Space::for_image).
    Deep(Encoding),
}

#[derive(Clone, Copy)]
pub(crate) struct Plane<'a> {
    /// From the first pixel on.
    pub bytes: &'a [u8],
    /// In bytes.
    pub stride: usize,
    pub size: Rect,
    pub layout: Layout,
    /// Where alpha counts as full, whatever it is: see [`Self::opaque_rects`].
    pub opaque_region: &'a [Rect],
    /// Where the first pixel lies in the coordinates of `opaque_region`.
    pub corner: [i32; 2],
    /// Whether every pixel is known to be opaque.
    pub is_opaque: bool,
}

impl Layout {
    pub fn of(encoding: Encoding) -> Self {
        if encoding.is_plain() { Self::Host(encoding.format, encoding.alpha) } else { Self::Deep(encoding) }
    }

    /// Whether bytes hold its premultiplied pixels without loss.
    pub fn fits_bytes(self) -> bool {
        !matches!(self, Self::Wide | Self::Deep(_) | Self::Host(_, AlphaMode::Straight))
    }

    pub fn pixel_bytes(self) -> usize {
        match self {
            Self::Wide => size_of::<Wide>(),
            Self::Deep(encoding) => encoding.format.pixel_bytes(),
            Self::Narrow | Self::Host(..) => BYTES_PER_PIXEL,
        }
    }
}

/// Converts bytes from a [`Layout`] to a [`PixelFormat`].
#[derive(Clone, Copy)]
pub(crate) struct Decoder<S: Simd> {
    reorder: Reorder<S>,
    alphas: u8x64<S>,
    /// All ones, unless the layout is straight.
    kept: u8x64<S>,
}

impl<S: Simd> Decoder<S> {
    #[inline(always)]
    pub fn new(simd: S, layout: Layout, to: PixelFormat) -> Self {
        let (from, alpha) = match layout {
            Layout::Host(format, alpha) => (format, alpha),
            Layout::Narrow | Layout::Wide | Layout::Deep(_) => (PixelFormat::Rgba8, AlphaMode::Premultiplied),
        };
        Self {
            reorder: Reorder::new(simd, from != to, alpha),
            alphas: Reorder::indices(simd, [3; 4]),
            kept: u8x64::splat(simd, if alpha == AlphaMode::Straight { 0 } else { 0xff }),
        }
    }

    /// A straight pixel must be opaque or clear. Keeping its colours within its alpha then premultiplies it.
    #[inline(always)]
    pub fn premultiplied(self, bytes: u8x64<S>) -> u8x64<S> {
        let ordered = self.reorder.apply(bytes);
        ordered.min(ordered.swizzle_dyn_within_blocks(self.alphas) | self.kept)
    }

    #[inline(always)]
    pub fn straight(self, bytes: u8x64<S>) -> u8x64<S> {
        self.reorder.apply(bytes)
    }
}

/// Sixteen pixels, with each byte times 257.
#[inline(always)]
pub(crate) fn widened<S: Simd>(bytes: u8x64<S>) -> [u16x32<S>; 2] {
    [bytes.zip_low(bytes).bitcast(), bytes.zip_high(bytes).bitcast()]
}

impl<'a> Plane<'a> {
    /// A plane of which no pixel is known to be opaque.
    #[inline(always)]
    pub fn new(bytes: &'a [u8], stride: usize, size: Rect, layout: Layout) -> Self {
        Self { bytes, stride, size, layout, opaque_region: &[], corner: [0, 0], is_opaque: false }
    }

    /// A rectangle of its pixels, which must lie inside, as a plane of its own.
    #[inline(always)]
    pub fn part(self, rect: Rect) -> Self {
        let start = rect.y0 as usize * self.stride + rect.x0 as usize * self.layout.pixel_bytes();
        let size = Rect::of_size(rect.width(), rect.height());
        Self {
            bytes: &self.bytes[start..],
            size,
            corner: [self.corner[0] + rect.x0, self.corner[1] + rect.y0],
            ..self
        }
    }

    /// The rectangles of this plane in which alpha counts as full. Some may be empty.
    #[inline(always)]
    pub fn opaque_rects(&self) -> impl Iterator<Item = Rect> {
        self.opaque_region.iter().map(|rect| rect.moved(self.corner.map(|at| -at)).intersect(self.size))
    }

    /// The bytes of some pixels of a row.
    #[inline(always)]
    pub fn span(&self, [x, y]: [i32; 2], count: usize) -> &'a [u8] {
        let pixel_bytes = self.layout.pixel_bytes();
        &self.bytes[y as usize * self.stride + x as usize * pixel_bytes..][..count * pixel_bytes]
    }

    /// Prefetches a rectangle of pixels.
    pub fn prefetch(&self, rect: Rect) {
        let bytes = self.layout.pixel_bytes();
        let start = rect.y0 as usize * self.stride + rect.x0 as usize * bytes;
        prefetch_rows(
            self.bytes,
            start,
            self.stride,
            [rect.width() as usize * bytes, rect.height() as usize],
        );
    }

    /// Fills `pixels` with premultiplied bytes from `at` on. All must lie inside the plane. Returns whether they were
    /// all opaque.
    ///
    /// The result is exact if the layout [fits](Layout::fits_bytes), or is straight and these pixels are opaque or
    /// clear.
    #[inline(always)]
    pub fn read_bytes<S: Simd>(&self, simd: S, at: [i32; 2], to: PixelFormat, pixels: &mut [Pixel]) -> bool {
        let given = self.span(at, pixels.len());
        let decoder = Decoder::new(simd, self.layout, to);
        let output = pixels.as_flattened_mut();
        let mut common = u8x64::splat(simd, 0xff);
        // Stores are quicker on whole cache lines, so the first and the last run overlap their neighbours.
        let start = (output.as_ptr().addr().wrapping_neg() % 64 / BYTES_PER_PIXEL * BYTES_PER_PIXEL)
            .min(output.len());
        if let (Some(run), Some(output)) = (given.first_chunk(), output.first_chunk_mut()) {
            common = decoder.premultiplied(u8x64::simd_from(simd, *run));
            *output = common.into();
        }
        for (run, output) in given[start..].as_chunks::<64>().0.iter().zip(output[start..].as_chunks_mut().0)
        {
            prefetch(run, self.stride);
            let decoded = decoder.premultiplied(u8x64::simd_from(simd, *run));
            common &= decoded;
            *output = decoded.into();
        }
        let decoded = decoder.premultiplied(load_rest(simd, given));
        common &= decoded;
        store_rest(&decoded.to_array(), output);
        self.make_opaque(at, pixels, 0xff);
        common.swizzle_dyn_within_blocks(decoder.alphas).simd_eq(0xff).all_true()
    }

    /// Like [`Self::read_bytes`], but with 16 bits a channel, and for any layout.
    #[inline(always)]
    pub fn read_wide<S: Simd>(&self, simd: S, at: [i32; 2], pixels: &mut [Wide]) {
        let given = self.span(at, pixels.len());
        if self.layout == Layout::Wide {
            bytemuck::cast_slice_mut(pixels).copy_from_slice(given);
            return self.make_opaque(at, pixels, wide::ONE);
        }
        if let Layout::Deep(encoding) = self.layout {
            read_deep(encoding, given, pixels);
            return self.make_opaque(at, pixels, wide::ONE);
        }
        let decoder = Decoder::new(simd, self.layout, PixelFormat::Rgba8);
        let is_straight = !self.layout.fits_bytes();
        let (runs, rest) = pixels.as_chunks_mut::<RUN>();
        for (run, output) in given.as_chunks::<64>().0.iter().zip(runs) {
            prefetch(run, self.stride);
            *output = decoded_wide(decoder, is_straight, u8x64::simd_from(simd, *run));
        }
        if !rest.is_empty() {
            store_rest(&decoded_wide(decoder, is_straight, load_rest(simd, given)), pixels);
        }
        if is_straight {
            for pixel in pixels.iter_mut() {
                *pixel = wide::premultiplied(*pixel);
            }
        }
        self.make_opaque(at, pixels, wide::ONE);
    }

    /// Calls `read` for the part of `pixels` that lies inside the plane, and repeats the edge pixels in the rest.
    #[inline(always)]
    pub fn read_padded<T: Copy>(
        &self,
        [x, y]: [i32; 2],
        pixels: &mut [T],
        read: impl FnOnce([i32; 2], &mut [T]),
    ) {
        let length = pixels.len() as i32;
        let width = self.size.x1;
        // If `pixels` lies wholly outside the plane, one edge pixel is still read.
        let first = x.saturating_neg().clamp(0, length - 1);
        let end = width.saturating_sub(x).clamp(first + 1, length);
        let (before, rest) = pixels.split_at_mut(first as usize);
        let (inside, after) = rest.split_at_mut((end - first) as usize);
        read([(x + first).clamp(0, width - 1), y.clamp(0, self.size.y1 - 1)], inside);
        before.fill(inside[0]);
        after.fill(inside[inside.len() - 1]);
    }

    #[inline(always)]
    fn make_opaque<T: Copy>(&self, [x, y]: [i32; 2], pixels: &mut [[T; 4]], full: T) {
        let row = Rect::new(x, y, x + pixels.len() as i32, y + 1);
        for rect in self.opaque_rects().filter(|rect| rect.meets(row)) {
            let Rect { x0, x1, .. } = rect.intersect(row);
            for pixel in &mut pixels[(x0 - x) as usize..(x1 - x) as usize] {
                pixel[3] = full;
            }
        }
    }
}

#[inline(never)]
fn read_deep(encoding: Encoding, given: &[u8], pixels: &mut [Wide]) {
    let converter = Converter::new(encoding.coding(), Space::for_image(encoding).coding());
    for (pixel, bytes) in pixels.iter_mut().zip(given.chunks_exact(encoding.format.pixel_bytes())) {
        *pixel = converter.pixel(encoding.format.unpack(bytes));
    }
}

#[inline(always)]
fn decoded_wide<S: Simd>(decoder: Decoder<S>, is_straight: bool, bytes: u8x64<S>) -> [Wide; RUN] {
    let [first, second] =
        widened(if is_straight { decoder.straight(bytes) } else { decoder.premultiplied(bytes) });
    bytemuck::cast([first.to_array(), second.to_array()])
}

/// Loads the last run of a row, which overlaps the run before. A row shorter than a run is padded at its end.
#[inline(always)]
pub(crate) fn load_rest<S: Simd>(simd: S, row: &[u8]) -> u8x64<S> {
    if let Some(last) = row.last_chunk::<64>() {
        return u8x64::simd_from(simd, *last);
    }
    let mut run = [0xff; 64];
    run[..row.len()].copy_from_slice(row);
    u8x64::simd_from(simd, run)
}

/// Stores a run at the place in a row from which [`load_rest`] loads one.
#[inline(always)]
pub(crate) fn store_rest<T: Copy, const LENGTH: usize>(run: &[T; LENGTH], row: &mut [T]) {
    match row.last_chunk_mut() {
        Some(last) => *last = *run,
        None => row.copy_from_slice(&run[..row.len()]),
    }
}
