//! Host memory, and the conversion of painted pixels into its format.

use crate::error::{Result, ensure};
use crate::geometry::Rect;

pub(crate) const BYTES_PER_PIXEL: usize = 4;

/// The order of a pixel's four bytes in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PixelFormat {
    /// Red, green, blue, alpha.
    #[default]
    Rgba8,
    /// Blue, green, red, alpha.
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
    pub(crate) fn rows(self, size: Rect, format: PixelFormat, alpha: AlphaMode) -> Result<Rows<'a>> {
        let (stride, needed) = check_rows(size, self.stride, self.bytes.len())?;
        Ok(Rows { bytes: &mut self.bytes[..needed], stride, top: 0, format, alpha })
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

/// Checked rows of a target, from `top` down.
pub(crate) struct Rows<'a> {
    bytes: &'a mut [u8],
    stride: usize,
    top: i32,
    format: PixelFormat,
    alpha: AlphaMode,
}

impl<'a> Rows<'a> {
    /// Touchup's own pixels, which need no conversion.
    pub fn painted(pixels: &'a mut [u32], width: u32) -> Self {
        let (bytes, stride) = (bytemuck::cast_slice_mut(pixels), width as usize * BYTES_PER_PIXEL);
        Self { bytes, stride, top: 0, format: PixelFormat::Rgba8, alpha: AlphaMode::Premultiplied }
    }

    /// Splits the rows from `first` on into bands, which threads can write apart.
    pub fn bands(&mut self, first: i32, height: i32) -> impl Iterator<Item = Rows<'_>> {
        let Self { stride, format, alpha, .. } = *self;
        let rest = &mut self.bytes[(first - self.top) as usize * stride..];
        let bands =
            rest.chunks_mut(stride.saturating_mul(height as usize)).zip((first..).step_by(height as usize));
        bands.map(move |(bytes, top)| Rows { bytes, stride, top, format, alpha })
    }

    /// Writes a rectangle of painted pixels, whose rows start `stride` bytes apart in `source`.
    pub fn write(&mut self, rect: Rect, source: &[u8], stride: usize) {
        let length = rect.width() as usize * BYTES_PER_PIXEL;
        for (row, y) in (rect.y0..rect.y1).enumerate() {
            let start = (y - self.top) as usize * self.stride + rect.x0 as usize * BYTES_PER_PIXEL;
            convert(
                &source[row * stride..][..length],
                &mut self.bytes[start..][..length],
                self.format,
                self.alpha,
            );
        }
    }
}

fn convert(from: &[u8], to: &mut [u8], format: PixelFormat, alpha: AlphaMode) {
    to.copy_from_slice(from);
    let (pixels, _) = to.as_chunks_mut::<BYTES_PER_PIXEL>();
    if format == PixelFormat::Bgra8 {
        for pixel in &mut *pixels {
            let word = u32::from_le_bytes(*pixel);
            *pixel = (word & 0xff00_ff00 | (word & 0x00ff_00ff).rotate_left(16)).to_le_bytes();
        }
    }
    // Most rows are opaque, and this test is vectorised.
    let is_opaque =
        || pixels.iter().fold(u32::MAX, |all, &pixel| all & u32::from_le_bytes(pixel)) >> 24 == 0xff;
    if alpha == AlphaMode::Straight && !is_opaque() {
        for [color @ .., alpha] in pixels.iter_mut().filter(|pixel| !matches!(pixel[3], 0 | 0xff)) {
            let alpha = u32::from(*alpha);
            *color = color.map(|value| ((u32::from(value) * 255 + alpha / 2) / alpha) as u8);
        }
    }
}
