//! Host memory, and the conversion of painted pixels into its format.

use super::error::{Result, ensure};
use super::wide;
use crate::geometry::{OutputTransform, Rect};

/// Columns become rows in blocks of this many pixels a side, which stay in the cache.
const BLOCK: usize = 32;

pub(crate) const BYTES_PER_PIXEL: usize = 4;

/// The order of a pixel's four bytes in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PixelFormat {
    /// Red, green, blue, alpha.
    #[default]
    Rgba8,
    /// Blue, green, red, alpha: DRM's and Wayland's ARGB8888, or with [`AlphaMode::Opaque`] XRGB8888.
    Bgra8,
}

/// Whether a pixel's colour is multiplied by its alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// It is, as compositors and blending want it.
    #[default]
    Premultiplied,
    /// It is not, as image files have it.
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
    /// Bytes from one row to the next, or 0 for four times the width.
    pub stride: usize,
}

impl<'a> Pixels<'a> {
    /// Rows that are `stride` bytes apart.
    pub fn new(bytes: &'a mut [u8], stride: usize) -> Self {
        Self { bytes, stride }
    }

    /// Checks that it holds a target of this size.
    pub(crate) fn rows(
        self,
        size: (u32, u32),
        format: PixelFormat,
        alpha: AlphaMode,
        transform: OutputTransform,
    ) -> Result<Rows<'a>> {
        let (stride, needed) = check_rows(Rect::of_size(size.0, size.1), self.stride, self.bytes.len())?;
        let turn = (transform != OutputTransform::Normal).then_some((transform, size));
        Ok(Rows { bytes: &mut self.bytes[..needed], stride, top: 0, format, alpha, turn })
    }
}

/// Checks that `given` bytes hold rows of this size. Returns their real stride, and the bytes that they take.
pub(crate) fn check_rows(size: Rect, stride: usize, given: usize) -> Result<(usize, usize)> {
    let (width, height) = (size.width(), size.height());
    let row_bytes = width as usize * BYTES_PER_PIXEL;
    let stride = if stride == 0 { row_bytes } else { stride };
    ensure!(stride >= row_bytes, InvalidArgument, "stride is {stride}, but a row takes {row_bytes} bytes");
    let needed = stride.saturating_mul(height as usize - 1).saturating_add(row_bytes);
    ensure!(
        needed <= given,
        BufferTooSmall,
        "pixels holds {given} bytes, but {width} x {height} at stride {stride} takes {needed}"
    );
    Ok((stride, needed))
}

/// Checked rows of a target, from `top` down. What is written to them has straight alpha if they do, and is
/// otherwise premultiplied.
pub(crate) struct Rows<'a> {
    bytes: &'a mut [u8],
    stride: usize,
    top: i32,
    format: PixelFormat,
    alpha: AlphaMode,
    /// Set unless the picture is upright in the buffer, with the buffer's size.
    turn: Option<(OutputTransform, (u32, u32))>,
}

impl<'a> Rows<'a> {
    /// Touchup's own pixels, which need no conversion.
    pub fn painted(pixels: &'a mut [u32], width: u32) -> Self {
        let (bytes, stride) = (bytemuck::cast_slice_mut(pixels), width as usize * BYTES_PER_PIXEL);
        Self {
            bytes,
            stride,
            top: 0,
            format: PixelFormat::Rgba8,
            alpha: AlphaMode::Premultiplied,
            turn: None,
        }
    }

    pub fn is_turned(&self) -> bool {
        self.turn.is_some()
    }

    /// Splits the buffer's rows from `first` on into bands, which threads can write apart.
    pub fn bands(&mut self, first: i32, height: i32) -> impl Iterator<Item = Rows<'_>> {
        let Self { stride, format, alpha, turn, .. } = *self;
        let rest = &mut self.bytes[(first - self.top) as usize * stride..];
        let bands =
            rest.chunks_mut(stride.saturating_mul(height as usize)).zip((first..).step_by(height as usize));
        bands.map(move |(bytes, top)| Rows { bytes, stride, top, format, alpha, turn })
    }

    /// Has `fill` write the RGBA bytes of `width` pixels from `x, y` on. The buffer must be upright.
    #[inline(always)]
    pub fn write_span(&mut self, [x, y]: [i32; 2], width: usize, fill: impl FnOnce(&mut [u8])) {
        let (format, alpha) = (self.format, self.alpha);
        let span = self.span(x, y, width * BYTES_PER_PIXEL);
        fill(span);
        convert(span, format, alpha);
    }

    /// Writes a rectangle of the upright picture, whose rows start `stride` bytes apart in `source`.
    pub fn write(&mut self, rect: Rect, source: &[u8], stride: usize) {
        if let Some((transform, size)) = self.turn {
            return self.write_turned(rect, source, stride, transform, size);
        }
        for (row, y) in (rect.y0..rect.y1).enumerate() {
            let copy = |span: &mut [u8]| span.copy_from_slice(&source[row * stride..][..span.len()]);
            self.write_span([rect.x0, y], rect.width() as usize, copy);
        }
    }

    fn span(&mut self, x: i32, y: i32, length: usize) -> &mut [u8] {
        &mut self.bytes[(y - self.top) as usize * self.stride + x as usize * BYTES_PER_PIXEL..][..length]
    }

    /// Writes the part of the rectangle that lands in these rows.
    fn write_turned(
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
        // A pixel's place in `source` is linear in its place in the buffer.
        let offset_of = |x: i32, y: i32| {
            let from = transform.inverse().rect(Rect::new(x, y, x + 1, y + 1), size);
            (from.y0 - rect.y0) as isize * stride as isize
                + (from.x0 - rect.x0) as isize * BYTES_PER_PIXEL as isize
        };
        let (origin, format, alpha) = (offset_of(0, 0), self.format, self.alpha);
        let (across, down) = (offset_of(1, 0) - origin, offset_of(0, 1) - origin);
        let width = if transform.swaps_axes() { BLOCK } else { size.0 as usize };
        for top in (to.y0..to.y1).step_by(BLOCK) {
            for x in (to.x0..to.x1).step_by(width) {
                for y in top..to.y1.min(top + BLOCK as i32) {
                    let span = self.span(x, y, width.min((to.x1 - x) as usize) * BYTES_PER_PIXEL);
                    let mut offset = origin + x as isize * across + y as isize * down;
                    for pixel in span.as_chunks_mut::<BYTES_PER_PIXEL>().0 {
                        pixel.copy_from_slice(&source[offset as usize..][..BYTES_PER_PIXEL]);
                        offset += across;
                    }
                    convert(span, format, alpha);
                }
            }
        }
    }
}

/// Converts painted pixels in place. It is inlined to use its caller's instruction set.
#[inline(always)]
fn convert(to: &mut [u8], format: PixelFormat, alpha: AlphaMode) {
    let (pixels, _) = to.as_chunks_mut::<BYTES_PER_PIXEL>();
    if format == PixelFormat::Bgra8 {
        for pixel in &mut *pixels {
            let word = u32::from_le_bytes(*pixel);
            *pixel = (word & 0xff00_ff00 | (word & 0x00ff_00ff).rotate_left(16)).to_le_bytes();
        }
    }
    if alpha == AlphaMode::Opaque {
        pixels.iter_mut().for_each(|pixel| *pixel = (u32::from_le_bytes(*pixel) | 0xff00_0000).to_le_bytes());
    }
}

/// Divides premultiplied RGBA bytes by their alpha.
pub(crate) fn make_straight(bytes: &mut [u8]) {
    for pixel in bytes.as_chunks_mut::<BYTES_PER_PIXEL>().0.iter_mut().filter(|pixel| pixel[3] != 0xff) {
        *pixel = wide::straight_bytes(pixel.map(wide::widened));
    }
}
