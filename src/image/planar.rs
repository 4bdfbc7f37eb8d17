//! Pixels in formats that only images take: YUV in several planes, and RGB565. They become RGB as they are copied.

use fearless_simd::{Level, dispatch};

use super::yuv::{ChromaSiting, Decoder, YuvMatrix, YuvRange};
use super::{Image, ImageData, check_size};
use crate::base::color_space::ColorSpace;
use crate::base::error::{Result, ensure, try_zeroed};
use crate::base::pixels::{AlphaMode, PixelFormat, check_named_rows};
use crate::geometry::Rect;

/// Layouts of opaque pixels, by DRM's names. Chroma has half the width and the height, rounded up. Words of 16 bits are in
/// the machine's byte order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlanarFormat {
    /// A plane of Y bytes, and one of Cb and Cr in turn.
    #[default]
    Nv12,
    /// The same in words, whose highest 10 bits count.
    P010,
    /// Planes of bytes for Y, Cb and Cr.
    Yuv420,
    /// One plane of words, with 5 bits of red at the top, 6 of green and 5 of blue.
    Rgb565,
}

impl PlanarFormat {
    /// For a picture of this size, each plane's size in samples, and the bytes of one sample.
    pub(crate) fn planes(self, size: Rect) -> impl ExactSizeIterator<Item = (Rect, usize)> {
        let sample_bytes: &[usize] = match self {
            Self::Nv12 => &[1, 2],
            Self::P010 => &[2, 4],
            Self::Yuv420 => &[1, 1, 1],
            Self::Rgb565 => &[2],
        };
        let chroma = Rect::of_size(size.width().div_ceil(2), size.height().div_ceil(2));
        sample_bytes
            .iter()
            .enumerate()
            .map(move |(index, &bytes)| (if index == 0 { size } else { chroma }, bytes))
    }

    pub(crate) fn decoded(self) -> PixelFormat {
        if self == Self::P010 { PixelFormat::Rgba16 } else { PixelFormat::Rgba8 }
    }
}

/// The rows of one plane, top row first.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlaneData<'a> {
    /// The last row needs no padding.
    pub bytes: &'a [u8],
    /// Bytes from one row to the next, or 0 for rows without padding.
    pub stride: usize,
}

impl<'a> PlaneData<'a> {
    pub(super) fn row(&self, y: i32) -> &'a [u8] {
        &self.bytes[y as usize * self.stride..]
    }
}

/// A whole picture in a [`PlanarFormat`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PlanarData<'a> {
    /// What the planes hold.
    pub format: PlanarFormat,
    /// As many as the format has.
    pub planes: &'a [PlaneData<'a>],
    /// How YUV gives RGB.
    pub matrix: YuvMatrix,
    /// Which codes of YUV are black and white.
    pub range: YuvRange,
    /// Where chroma lies.
    pub siting: ChromaSiting,
    /// What the RGB values mean.
    pub color_space: ColorSpace,
}

impl<'a> PlanarData<'a> {
    /// As most HD video is: BT.709 in the limited range, with chroma on the left. It is shown as sRGB.
    pub fn new(format: PlanarFormat, planes: &'a [PlaneData<'a>]) -> Self {
        let (matrix, range, siting, color_space) = Default::default();
        Self { format, planes, matrix, range, siting, color_space }
    }

    /// Checks that the planes hold a picture of this size, and returns them with their real strides.
    fn checked(&self, size: Rect) -> Result<Vec<PlaneData<'a>>> {
        self.color_space.check()?;
        let (count, wanted) = (self.planes.len(), self.format.planes(size).len());
        ensure!(count == wanted, InvalidArgument, "planes has {count}; {:?} takes {wanted}", self.format);
        let check = |(index, (&PlaneData { bytes, stride }, (size, sample_bytes))): (usize, _)| {
            let (stride, _) = check_named_rows(
                size,
                sample_bytes,
                (stride, format_args!("planes[{index}].stride")),
                (bytes.len(), format_args!("planes[{index}]")),
            )?;
            Ok(PlaneData { bytes, stride })
        };
        self.planes.iter().zip(self.format.planes(size)).enumerate().map(check).collect()
    }

    /// The pixels that can change when the samples of a rectangle do.
    pub(crate) fn reach(&self, rect: Rect) -> Rect {
        if self.format == PlanarFormat::Rgb565 || rect.is_empty() {
            return rect;
        }
        let end = |edge: i32| ((edge + 1) & !1) + 1;
        Rect { x0: (rect.x0 & !1) - 1, y0: (rect.y0 & !1) - 1, x1: end(rect.x1), y1: end(rect.y1) }
    }

    /// A rectangle in [`PlanarFormat::decoded`], without padding. `planes` come from [`Self::checked`].
    fn decode(&self, planes: &[PlaneData], size: Rect, rect: Rect) -> Result<Vec<u32>> {
        let row_words = rect.width() as usize * self.format.decoded().pixel_bytes() / 4;
        let mut words = try_zeroed(row_words * rect.height() as usize, "the image's RGB")?;
        let rows = words.chunks_mut(row_words).zip(rect.y0..);
        if self.format == PlanarFormat::Rgb565 {
            rows.for_each(|(row, y)| widen_565(&planes[0].row(y)[2 * rect.x0 as usize..], row));
        } else {
            let mut decoder = Decoder::new(self, planes, size, rect.x0..rect.x1);
            for (row, y) in rows {
                dispatch!(Level::new(), simd => decoder.row(simd, y, row));
            }
        }
        Ok(words)
    }

    fn as_rgb<'b>(&self, words: &'b [u32]) -> ImageData<'b> {
        let plain = ImageData::new(bytemuck::cast_slice(words), AlphaMode::Opaque);
        ImageData { format: self.format.decoded(), color_space: self.color_space, ..plain }
    }
}

fn widen_565(from: &[u8], to: &mut [u32]) {
    for (pixel, &bytes) in to.iter_mut().zip(from.as_chunks().0) {
        let word = u32::from(u16::from_ne_bytes(bytes));
        let nearest = |shift: u32, most: u32| (((word >> shift & most) * 255 + most / 2) / most) as u8;
        *pixel = u32::from_ne_bytes([nearest(11, 31), nearest(5, 63), nearest(0, 31), 255]);
    }
}

impl Image {
    /// An opaque image with a copy of these pixels. P010 keeps 16 bits a channel, and the others 8.
    pub fn from_planes(width: u32, height: u32, data: &PlanarData) -> Result<Self> {
        let size = check_size(width, height)?;
        Self::new(width, height, data.as_rgb(&data.decode(&data.checked(size)?, size, size)?))
    }

    /// As [`Self::update_rects`], or with `None` for the whole image. Chroma is interpolated, so up to 2 pixels around each
    /// rectangle are copied too.
    pub fn update_planes(&self, rects: Option<&[Rect]>, data: &PlanarData) -> Result<()> {
        self.check_has_pixels()?;
        let (size, planes) = (self.size(), data.checked(self.size())?);
        let region = self.apart(self.within(rects).into_iter().map(|rect| data.reach(rect)));
        let decoded: Vec<_> =
            region.rects().iter().map(|&rect| data.decode(&planes, size, rect)).collect::<Result<_>>()?;
        let parts: Vec<_> =
            region.rects().iter().zip(&decoded).map(|(&rect, words)| (rect, data.as_rgb(words))).collect();
        self.write_parts(&parts)
    }
}
