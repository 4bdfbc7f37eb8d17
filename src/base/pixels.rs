//! Host memory, and the conversion of painted pixels into its format.

use std::fmt::Display;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64, u32x4, u32x16};

use super::conversion::Converter;
use super::encoding::Encoding;
use super::error::{Result, ensure};
use super::grade::Grading;
use super::prefetch::prefetch;
use super::prefetch::prefetch_rows;
use super::wide::{self, Wide};
use crate::geometry::{OutputTransform, Rect};

/// Pixels are transposed in square blocks of this side. One row of a block fills a cache line.
const BLOCK: usize = 16;

/// In the formats with 8 bits a channel.
pub(crate) const BYTES_PER_PIXEL: usize = 4;

/// The words of a painted pixel. A *deep* target keeps its pixels wide, and converts them when they are delivered.
pub(crate) fn words_per_pixel(is_deep: bool) -> usize {
    1 + usize::from(is_deep)
}

/// A pixel's channels in memory. Words of 16 and 32 bits are in the machine's byte order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PixelFormat {
    /// Red, green, blue, alpha.
    #[default]
    Rgba8,
    /// Blue, green, red, alpha: DRM's and Wayland's ARGB8888, or with [`AlphaMode::Opaque`] XRGB8888.
    Bgra8,
    /// A word with 10 bits each of red, green and blue from the lowest up, and 2 of alpha: Vulkan's `A2B10G10R10`.
    Rgb10A2,
    /// The same with blue lowest: DRM's ARGB2101010.
    Bgr10A2,
    /// Red, green, blue and alpha of 16 bits each.
    Rgba16,
    /// Red, green, blue and alpha as half floats.
    Rgba16Float,
    /// A word with floats without a sign, of 11 bits for red and green and 10 for blue from the lowest up: Vulkan's
    /// `B10G11R11`. It is always opaque.
    Rg11B10Float,
}

/// Whether a pixel's colour is multiplied by its alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AlphaMode {
    /// The colour is multiplied by alpha, as compositors and blending want it.
    #[default]
    Premultiplied,
    /// The colour is independent of alpha, as in image files.
    Straight,
    /// There is no alpha, as in XRGB8888. A target gets its picture over black, with 255 in the fourth byte, and
    /// an image's fourth byte is ignored.
    Opaque,
}

/// Host memory laid out as a whole target, top row first.
#[derive(Debug)]
pub struct Pixels<'a> {
    /// The rows. The last needs no padding.
    pub bytes: &'a mut [u8],
    /// Bytes from one row to the next, or 0 for rows without padding.
    pub stride: usize,
}

impl<'a> Pixels<'a> {
    /// Rows that are `stride` bytes apart.
    pub fn new(bytes: &'a mut [u8], stride: usize) -> Self {
        Self { bytes, stride }
    }

    /// Checks that the memory holds a target of this size.
    pub(crate) fn rows(
        self,
        size: (u32, u32),
        Encoding { format, alpha, .. }: Encoding,
        transform: OutputTransform,
        depth: Depth,
    ) -> Result<Rows<'a>> {
        let (stride, needed) =
            check_rows(Rect::of_size(size.0, size.1), format, self.stride, self.bytes.len())?;
        let orientation = (transform != OutputTransform::Normal).then_some((transform, size));
        Ok(Rows { bytes: &mut self.bytes[..needed], stride, top: 0, format, alpha, orientation, depth })
    }
}

/// Checks that `given` bytes hold rows of this size. Returns their real stride, and the bytes that they take.
pub(crate) fn check_rows(
    size: Rect,
    format: PixelFormat,
    stride: usize,
    given: usize,
) -> Result<(usize, usize)> {
    check_named_rows(size, format.pixel_bytes(), (stride, "stride"), (given, "pixels"))
}

/// As [`check_rows`], for samples of any size. The stride and the length come with their names, for error messages.
pub(crate) fn check_named_rows(
    size: Rect,
    sample_bytes: usize,
    (stride, stride_name): (usize, impl Display),
    (given, name): (usize, impl Display),
) -> Result<(usize, usize)> {
    let (width, height) = (size.width(), size.height());
    let row_bytes = width as usize * sample_bytes;
    let stride = if stride == 0 { row_bytes } else { stride };
    ensure!(
        stride >= row_bytes,
        InvalidArgument,
        "{stride_name} is {stride}, but a row takes {row_bytes} bytes"
    );
    let needed = stride.saturating_mul(height as usize - 1).saturating_add(row_bytes);
    ensure!(
        needed <= given,
        BufferTooSmall,
        "{name} holds {given} bytes, but {width} x {height} at stride {stride} takes {needed}"
    );
    Ok((stride, needed))
}

/// Runs of pixels: a row, a column and a length.
pub(crate) type Spans = Vec<(i32, i32, usize)>;

/// What the painted pixels are that [`Rows`] take.
#[derive(Clone)]
pub(crate) enum Depth {
    /// Bytes, which already have straight alpha if the rows do.
    Bytes,
    /// Wide pixels, which are kept as they are.
    Wide,
    /// Wide pixels, which are converted to the host's encoding.
    Converted(Converter),
    /// The same, through a colour transform.
    Graded(Grading),
}

/// Checked rows of a target, from `top` down.
pub(crate) struct Rows<'a> {
    bytes: &'a mut [u8],
    stride: usize,
    top: i32,
    format: PixelFormat,
    alpha: AlphaMode,
    /// The output transform and the buffer's size, if the picture is reoriented in the buffer.
    orientation: Option<(OutputTransform, (u32, u32))>,
    depth: Depth,
}

impl<'a> Rows<'a> {
    /// Touchup's own pixels, which need no conversion.
    pub fn painted(words: &'a mut [u32], width: u32, is_deep: bool) -> Self {
        let (format, depth) =
            if is_deep { (PixelFormat::Rgba16, Depth::Wide) } else { (PixelFormat::Rgba8, Depth::Bytes) };
        Self {
            bytes: bytemuck::cast_slice_mut(words),
            stride: width as usize * format.pixel_bytes(),
            top: 0,
            format,
            alpha: AlphaMode::Premultiplied,
            orientation: None,
            depth,
        }
    }

    /// Whether the painted pixels are wide.
    #[inline(always)]
    pub fn is_deep(&self) -> bool {
        !matches!(self.depth, Depth::Bytes)
    }

    /// The bytes of one painted pixel.
    pub fn painted_bytes(&self) -> usize {
        words_per_pixel(self.is_deep()) * size_of::<u32>()
    }

    pub fn is_reoriented(&self) -> bool {
        self.orientation.is_some()
    }

    /// Splits the buffer's rows from `first` on into bands, which threads can write independently.
    pub fn bands(&mut self, first: i32, height: i32) -> impl Iterator<Item = Rows<'_>> {
        let Self { stride, format, alpha, orientation, ref depth, .. } = *self;
        let rest = &mut self.bytes[(first - self.top) as usize * stride..];
        let bands =
            rest.chunks_mut(stride.saturating_mul(height as usize)).zip((first..).step_by(height as usize));
        bands.map(move |(bytes, top)| Rows {
            bytes,
            stride,
            top,
            format,
            alpha,
            orientation,
            depth: depth.clone(),
        })
    }

    pub fn format(&self) -> PixelFormat {
        self.format
    }

    /// The conversion from RGBA to the buffer's format.
    #[inline(always)]
    pub fn reorder<S: Simd>(&self, simd: S) -> Reorder<S> {
        Reorder::new(simd, self.format == PixelFormat::Bgra8, self.alpha)
    }

    /// Writes a rectangle of the upright picture, whose rows start `stride` bytes apart in `source`.
    pub fn write(&mut self, rect: Rect, source: &[u8], stride: usize) {
        if let Some((transform, size)) = self.orientation {
            return self.write_reoriented(rect, source, stride, transform, size);
        }
        for (row, y) in (rect.y0..rect.y1).enumerate() {
            if self.is_deep() {
                let pixels = source[row * stride..].as_chunks().0[..rect.width() as usize].iter();
                self.write_wide([rect.x0, y], pixels.map(|&bytes: &[u8; 8]| bytemuck::cast(bytes)));
                continue;
            }
            let format = self.format;
            let alpha = self.alpha;
            let span = self.span([rect.x0, y], rect.width() as usize).as_flattened_mut();
            span.copy_from_slice(&source[row * stride..][..span.len()]);
            convert(span, format, alpha);
        }
    }

    /// Writes rectangles of a whole painted picture of this width.
    pub fn write_from(&mut self, rects: &[Rect], picture: &[u32], width: u32) {
        let stride = width as usize * self.painted_bytes();
        for &rect in rects {
            let corner = rect.y0 as usize * stride + rect.x0 as usize * self.painted_bytes();
            self.write(rect, &bytemuck::cast_slice(picture)[corner..], stride);
        }
    }

    /// Writes wide pixels into one row of a deep buffer.
    pub fn write_wide(&mut self, [x, y]: [i32; 2], pixels: impl Iterator<Item = Wide>) {
        let format = self.format;
        let row =
            &mut self.bytes[(y - self.top) as usize * self.stride + x as usize * format.pixel_bytes()..];
        match &self.depth {
            Depth::Converted(converter) => format.pack(pixels.map(|pixel| converter.pixel(pixel)), row),
            Depth::Graded(grading) => format.pack(grading.row(pixels), row),
            _ => format.pack(pixels, row),
        }
    }

    /// Some pixels of one row of a buffer that is not deep.
    #[inline(always)]
    pub fn span(&mut self, [x, y]: [i32; 2], width: usize) -> &mut [[u8; BYTES_PER_PIXEL]] {
        &mut self.bytes[(y - self.top) as usize * self.stride..].as_chunks_mut().0[x as usize..][..width]
    }

    /// Starts loading some pixels that will be written.
    pub fn prefetch(&self, rect: Rect) {
        let pixel_bytes = self.format.pixel_bytes();
        let start = (rect.y0 - self.top) as usize * self.stride + rect.x0 as usize * pixel_bytes;
        prefetch_rows(
            self.bytes,
            start,
            self.stride,
            [rect.width() as usize * pixel_bytes, rect.height() as usize],
        );
    }

    /// Fills these rectangles of the upright picture, which must not overlap, by moving pixels: the pixel at `p`
    /// comes from `p - by`. `rows` is working memory.
    pub fn scroll(&mut self, rects: &[Rect], by: [i32; 2], rows: &mut Spans) {
        let in_buffer = |rect: Rect| {
            self.orientation.map_or(rect, |(transform, size)| transform.rect(rect, transform.size(size)))
        };
        rows.clear();
        let mut step = [0; 2];
        for &rect in rects {
            let (to, from) = (in_buffer(rect), in_buffer(rect.moved(by.map(|by| -by))));
            step = [to.x0 - from.x0, to.y0 - from.y0];
            rows.extend((to.y0..to.y1).map(|y| (y, to.x0, to.width() as usize)));
        }
        // No pixel may be overwritten before it has moved.
        rows.sort_unstable();
        if (step[1], step[0]) > (0, 0) {
            rows.reverse();
        }
        let pixel_bytes = self.format.pixel_bytes();
        for &(y, x, width) in &*rows {
            let offset = |x: i32, y: i32| y as usize * self.stride + x as usize * pixel_bytes;
            let from = offset(x - step[0], y - step[1]);
            self.bytes.copy_within(from..from + width * pixel_bytes, offset(x, y));
        }
    }

    /// Reorients a rectangle of the upright picture, and writes the part that lands in these rows.
    fn write_reoriented(
        &mut self,
        rect: Rect,
        source: &[u8],
        stride: usize,
        transform: OutputTransform,
        size: (u32, u32),
    ) {
        let own_rows =
            Rect::new(0, self.top, i32::MAX, self.top + self.bytes.len().div_ceil(self.stride) as i32);
        let to = transform.rect(rect, transform.size(size)).intersect(own_rows);

        let offset_of = |x: i32, y: i32| {
            let from = transform.inverse().rect(Rect::new(x, y, x + 1, y + 1), size);
            (from.y0 - rect.y0) as isize * stride as isize
                + (from.x0 - rect.x0) as isize * self.painted_bytes() as isize
        };
        let origin = offset_of(0, 0);
        let from =
            Reoriented { source, origin, across: offset_of(1, 0) - origin, down: offset_of(0, 1) - origin };
        if self.is_deep() {
            for y in (to.y0..to.y1).filter(|_| !to.is_empty()) {
                let pixel = |x| bytemuck::pod_read_unaligned(&from.at(x, y)[..size_of::<Wide>()]);
                self.write_wide([to.x0, y], (to.x0..to.x1).map(pixel));
            }
            return;
        }
        if transform.swaps_axes() && to.width().min(to.height()) >= BLOCK as u32 {
            return dispatch!(Level::new(), simd => self.transpose(simd, &from, to));
        }
        for y in (to.y0..to.y1).filter(|_| !to.is_empty()) {
            let format = self.format;
            let alpha = self.alpha;
            let span = self.span([to.x0, y], to.width() as usize);
            for (pixel, x) in span.iter_mut().zip(to.x0..) {
                pixel.copy_from_slice(&from.at(x, y)[..BYTES_PER_PIXEL]);
            }
            convert(span.as_flattened_mut(), format, alpha);
        }
    }

    /// Writes a rectangle whose columns are rows of the source, block by block. The last block in each direction
    /// overlaps the one before, so that every block is whole.
    #[inline(always)]
    fn transpose<S: Simd>(&mut self, simd: S, from: &Reoriented, rect: Rect) {
        let reorder = self.reorder(simd);
        let side = BLOCK as i32;
        let starts = |start: i32, end: i32| (start..end).step_by(BLOCK).map(move |at| at.min(end - side));
        for y in starts(rect.y0, rect.y1) {
            // The source's bytes run down the buffer, or up it.
            let (first, step) = if from.down > 0 { (y, 1) } else { (y + side - 1, -1) };
            for x in starts(rect.x0, rect.x1) {
                let mut lines = [u32x16::splat(simd, 0); BLOCK];
                for (line, x) in lines.iter_mut().zip(x..) {
                    prefetch(from.at(x, first), (from.down * BLOCK as isize) as usize);
                    *line = reorder.apply(u8x64::from_slice(simd, &from.at(x, first)[..64])).bitcast();
                }
                // Four perfect shuffles transpose the sixteen rows.
                for _ in 0..4 {
                    let old = lines;
                    for index in 0..BLOCK / 2 {
                        (lines[2 * index], lines[2 * index + 1]) =
                            old[index].interleave(old[index + BLOCK / 2]);
                    }
                }
                for (line, row) in lines.iter().zip(0..) {
                    let span = self.span([x, first + step * row], BLOCK);
                    line.bitcast::<u8x64<S>>().store_slice(span.as_flattened_mut());
                }
            }
        }
    }
}

/// An upright picture, addressed by the coordinates of a reoriented buffer. A pixel's byte offset is linear in those
/// coordinates.
struct Reoriented<'a> {
    source: &'a [u8],
    origin: isize,
    across: isize,
    down: isize,
}

impl Reoriented<'_> {
    #[inline(always)]
    fn at(&self, x: i32, y: i32) -> &[u8] {
        &self.source[(self.origin + x as isize * self.across + y as isize * self.down) as usize..]
    }
}

/// Changes sixteen pixels from one format to another, and fills in an alpha that is absent.
#[derive(Clone, Copy)]
pub(crate) struct Reorder<S: Simd> {
    order: u8x64<S>,
    forced: u8x64<S>,
}

impl<S: Simd> Reorder<S> {
    #[inline(always)]
    pub fn new(simd: S, swaps_red_and_blue: bool, alpha: AlphaMode) -> Self {
        let order = Self::indices(simd, if swaps_red_and_blue { [2, 1, 0, 3] } else { [0, 1, 2, 3] });
        let forced = [0, 0, 0, if alpha == AlphaMode::Opaque { 0xff } else { 0 }];
        Self { order, forced: u32x16::splat(simd, u32::from_ne_bytes(forced)).bitcast() }
    }

    /// The swizzle that picks these bytes of each pixel.
    #[inline(always)]
    pub fn indices(simd: S, bytes: [u8; 4]) -> u8x64<S> {
        let firsts = u32x16::block_splat(u32x4::simd_from(simd, [0, 0x0404_0404, 0x0808_0808, 0x0c0c_0c0c]));
        (firsts + u32::from_ne_bytes(bytes)).bitcast()
    }

    #[inline(always)]
    pub fn apply(self, bytes: u8x64<S>) -> u8x64<S> {
        bytes.swizzle_dyn_within_blocks(self.order) | self.forced
    }
}

/// Converts painted pixels in place.
fn convert(to: &mut [u8], format: PixelFormat, alpha: AlphaMode) {
    let (pixels, _) = to.as_chunks_mut::<BYTES_PER_PIXEL>();
    if format == PixelFormat::Bgra8 {
        for pixel in &mut *pixels {
            let word = u32::from_le_bytes(*pixel);
            *pixel = (word & 0xff00_ff00 | (word & 0x00ff_00ff).rotate_left(16)).to_le_bytes();
        }
    }
    if alpha == AlphaMode::Opaque {
        for pixel in pixels.iter_mut() {
            *pixel = (u32::from_le_bytes(*pixel) | 0xff00_0000).to_le_bytes();
        }
    }
}

/// Divides premultiplied RGBA bytes by their alpha.
pub(crate) fn make_straight(bytes: &mut [u8]) {
    for pixel in bytes.as_chunks_mut::<BYTES_PER_PIXEL>().0.iter_mut().filter(|pixel| pixel[3] != 0xff) {
        *pixel = wide::straight_bytes(pixel.map(wide::widened));
    }
}
