//! Turns rows of YUV 4:2:0 into RGB, by the formulas of BT.601, BT.709 and BT.2020, in integers.
//! `shaders/planes.wgsl` has the twin.

use std::ops::Range;

use fearless_simd::Simd;

use super::planar::{PlanarData, PlanarFormat, PlaneData};
use crate::geometry::Rect;

/// Chroma is interpolated in quarters along each axis, so samples are handled times this.
pub(crate) const SCALE: i32 = 16;

/// The bits of white in a sum, which leaves room for the largest sum in an `i32`.
pub(crate) const SUM_BITS: u32 = 28;

/// The standard whose weights of red and blue make luma.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum YuvMatrix {
    /// HD video.
    #[default]
    Bt709,
    /// SD video and JPEG.
    Bt601,
    /// UHD video, with non-constant luminance.
    Bt2020,
}

/// Which codes are black and white.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum YuvRange {
    /// In 8 bits, luma runs from 16 to 235, and chroma from 16 to 240.
    #[default]
    Limited,
    /// All codes are used.
    Full,
}

/// Where a sample of chroma lies among its 2 x 2 pixels, in the order of H.273's `Chroma420SampleLocType`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChromaSiting {
    /// Between the left two, as in MPEG-2 and H.264.
    #[default]
    Left,
    /// Between all four, as in JPEG.
    Center,
    /// On the top left one, as in BT.2020.
    TopLeft,
    /// Between the top two.
    Top,
    /// On the bottom left one.
    BottomLeft,
    /// Between the bottom two.
    Bottom,
}

impl ChromaSiting {
    /// Across and down from the top left pixel's centre, in half pixels.
    pub(crate) fn offset(self) -> [i32; 2] {
        match self {
            Self::Left => [0, 1],
            Self::Center => [1, 1],
            Self::TopLeft => [0, 0],
            Self::Top => [1, 0],
            Self::BottomLeft => [0, 2],
            Self::Bottom => [1, 2],
        }
    }
}

/// What scaled samples are multiplied by.
#[derive(Clone, Copy)]
pub(crate) struct Factors {
    /// The codes of black and of no colour.
    pub zeros: [i32; 2],
    pub luma: i32,
    /// Of Cb and Cr, for red, green and blue.
    pub chroma: [[i32; 2]; 3],
}

impl Factors {
    pub fn new(&PlanarData { format, matrix, range, .. }: &PlanarData) -> Self {
        let (bits, out_bits): (u32, u32) = if format == PlanarFormat::P010 { (10, 16) } else { (8, 8) };
        let (red, blue) = match matrix {
            YuvMatrix::Bt601 => (0.299, 0.114),
            YuvMatrix::Bt709 => (0.2126, 0.0722),
            YuvMatrix::Bt2020 => (0.2627, 0.0593),
        };
        let (black, luma_span, chroma_span) = match range {
            YuvRange::Limited => (16 << (bits - 8), 219 << (bits - 8), 224 << (bits - 8)),
            YuvRange::Full => (0, (1 << bits) - 1, (1 << bits) - 1),
        };
        let white = f64::from(((1 << out_bits) - 1) << (SUM_BITS - out_bits));
        let factor = |weight: f64, span: i32| (weight * white / f64::from(span * SCALE)).round() as i32;
        let (of_cr, of_cb, green) = (2.0 * (1.0 - red), 2.0 * (1.0 - blue), 1.0 - red - blue);
        let rows = [[0.0, of_cr], [-of_cb * blue / green, -of_cr * red / green], [of_cb, 0.0]];
        Self {
            zeros: [black * SCALE, SCALE << (bits - 1)],
            luma: factor(1.0, luma_span),
            chroma: rows.map(|row| row.map(|weight| factor(weight, chroma_span))),
        }
    }

    #[inline(always)]
    fn rgb<const OUT_BITS: u32>(&self, y: i32, cb: i32, cr: i32) -> [u32; 3] {
        let shift = SUM_BITS - OUT_BITS;
        let grey = (y * SCALE - self.zeros[0]) * self.luma + (1 << (shift - 1));
        let channel = |[of_cb, of_cr]: [i32; 2]| {
            let sum = grey + (cb - self.zeros[1]) * of_cb + (cr - self.zeros[1]) * of_cr;
            (sum >> shift).clamp(0, (1 << OUT_BITS) - 1) as u32
        };
        [channel(self.chroma[0]), channel(self.chroma[1]), channel(self.chroma[2])]
    }
}

/// Decodes some columns of a picture, a row at a time.
pub(super) struct Decoder<'a> {
    format: PlanarFormat,
    planes: &'a [PlaneData<'a>],
    factors: Factors,
    siting: [i32; 2],
    chroma_size: [i32; 2],
    columns: Range<i32>,
    /// One kind of chroma, mixed from two of its rows, with one more sample at each end.
    mixed: Vec<i32>,
    /// Cb and Cr for each pixel, from an even column on.
    chroma: [Vec<i32>; 2],
}

impl<'a> Decoder<'a> {
    /// `planes` have been checked for a picture of this size.
    pub fn new(data: &PlanarData, planes: &'a [PlaneData<'a>], size: Rect, columns: Range<i32>) -> Self {
        let count = ((columns.end + 1) / 2 - columns.start / 2) as usize;
        Self {
            format: data.format,
            planes,
            factors: Factors::new(data),
            siting: data.siting.offset(),
            chroma_size: [(size.x1 + 1) / 2, (size.y1 + 1) / 2],
            columns,
            mixed: vec![0; count + 2],
            chroma: [vec![0; 2 * count], vec![0; 2 * count]],
        }
    }

    /// Writes opaque RGBA: 16 bits a channel for P010, and else 8.
    #[inline(always)]
    pub fn row<S: Simd>(&mut self, _: S, y: i32, out: &mut [u32]) {
        for kind in 0..2 {
            match self.format {
                PlanarFormat::Nv12 => {
                    self.mix_rows(1, y, |pair: [u8; 2]| (u16::from_le_bytes(pair) >> (8 * kind) & 255).into())
                }
                PlanarFormat::P010 => {
                    self.mix_rows(1, y, |[a, b, c, d]| ten_bits(if kind == 0 { [a, b] } else { [c, d] }))
                }
                _ => self.mix_rows(1 + kind, y, |[byte]: [u8; 1]| byte.into()),
            }
            self.spread(kind);
        }
        let (start, factors) = (self.columns.start as usize, self.factors);
        let chroma = self.chroma[0][start % 2..].iter().zip(&self.chroma[1][start % 2..]);
        let luma = self.planes[0].row(y);
        if self.format == PlanarFormat::P010 {
            let pixels: &mut [[u16; 4]] = bytemuck::cast_slice_mut(out);
            for ((pixel, &y), (&cb, &cr)) in pixels.iter_mut().zip(&luma.as_chunks().0[start..]).zip(chroma) {
                let [r, g, b] = factors.rgb::<16>(ten_bits(y), cb, cr);
                *pixel = [r as u16, g as u16, b as u16, u16::MAX];
            }
        } else {
            for ((pixel, &y), (&cb, &cr)) in out.iter_mut().zip(&luma[start..]).zip(chroma) {
                let [r, g, b] = factors.rgb::<8>(y.into(), cb, cr);
                *pixel = (r | g << 8 | b << 16 | 255 << 24).to_le();
            }
        }
    }

    /// Sets `mixed` from the two rows of a plane that lie around a row of pixels. The picture's edges carry on outwards.
    #[inline(always)]
    fn mix_rows<const N: usize>(&mut self, plane: usize, y: i32, read: impl Fn([u8; N]) -> i32) {
        let [width, height] = self.chroma_size;
        let quarters = 2 * y - self.siting[1];
        let row = |step: i32| {
            self.planes[plane].row(((quarters >> 2) + step).clamp(0, height - 1)).as_chunks::<N>().0
        };
        let (above, below, part) = (row(0), row(1), quarters & 3);
        let mix = |above, below| read(above) * (4 - part) + read(below) * part;
        let (first, count) = (self.columns.start as usize / 2, self.mixed.len() - 2);
        for ((mixed, &above), &below) in
            self.mixed[1..=count].iter_mut().zip(&above[first..]).zip(&below[first..])
        {
            *mixed = mix(above, below);
        }
        for (at, column) in
            [(0, first.saturating_sub(1)), (count + 1, (first + count).min(width as usize - 1))]
        {
            self.mixed[at] = mix(above[column], below[column]);
        }
    }

    /// Interpolates `mixed` for each pixel.
    #[inline(always)]
    fn spread(&mut self, kind: usize) {
        let shift = self.siting[0];
        let neighbours = self.mixed.iter().zip(&self.mixed[1..]).zip(&self.mixed[2..]);
        for (pair, ((before, own), after)) in self.chroma[kind].as_chunks_mut().0.iter_mut().zip(neighbours) {
            *pair = [before * shift + own * (4 - shift), own * (2 + shift) + after * (2 - shift)];
        }
    }
}

#[inline(always)]
fn ten_bits(word: [u8; 2]) -> i32 {
    (u16::from_ne_bytes(word) >> 6).into()
}
