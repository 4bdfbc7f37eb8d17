//! Samples images. [`Nearest`] and [`Filtered`] serve every case, and the other sources are quicker ways to the same
//! bytes.
//!
//! Each pixel's position is mapped into the image. Along each axis, [`Taps`] gives four texels around that position,
//! with weights that add up to exactly 256, so flat colour stays flat. Each row of taps is summed and rounded to 16
//! bits, and then the rows are summed. A quicker source must round in the same order.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u8x64};

use super::{ColorSource, RUN, Run, extend, only, positions, source_by_runs, store_run};
use crate::base::exact::Exact;
use crate::base::pixels::PixelFormat;
use crate::base::wide::{self, Wide};
use crate::cpu::blend::{Colors, alphas, light, premultiplied, repeated};
use crate::cpu::floats::Floats;
use crate::cpu::lanes::{Lanes, ones_where};
use crate::cpu::sums::{Sums, doubled};
use crate::geometry::{Bounds, Rect};
use crate::image::Extend;
use crate::image::plane::{Decoder, Layout, Pixel, Plane, widened};
use crate::prepare::shading::{Shading, option};

/// Up to this distance from the origin, a position's rounding error is less than an eighth of a texel.
const MAX_STEADY: f32 = 131_072.0;

/// No tap with any weight lies further than this from the sampled position, in texels.
const MAX_REACH: f64 = 2.5;

/// An image that has pixels, and how it is sampled.
#[derive(Clone, Copy)]
pub(super) struct Picture<'a> {
    pub shading: &'a Shading,
    pub plane: Plane<'a>,
}

impl Picture<'_> {
    #[inline(always)]
    pub fn is_nearest(&self) -> bool {
        self.shading.options & option::NEAREST != 0
    }

    /// Whether the image is padded on both axes and is sampled with a tent, which has no negative weights.
    #[inline(always)]
    pub fn is_padded_tent(&self) -> bool {
        self.is_padded() && self.shading.options & (option::NEAREST | option::BICUBIC) == 0
    }

    #[inline(always)]
    fn is_padded(&self) -> bool {
        extend(self.shading, 0) == Extend::Pad && extend(self.shading, 1) == Extend::Pad
    }

    /// Whether the image's rows and columns lie along the target's, and its translation is small enough to be precise.
    #[inline(always)]
    pub fn is_upright(&self) -> bool {
        let Shading { linear: [_, b, c, _], translation: [e, f], .. } = *self.shading;
        b == 0.0 && c == 0.0 && e.abs() < MAX_STEADY && f.abs() < MAX_STEADY
    }

    /// The offset from a pixel to its texel, if each pixel samples one texel, well away from that texel's edges.
    #[inline(always)]
    pub fn shift(&self) -> Option<[i32; 2]> {
        let Shading { linear: [a, .., d], translation: [e, f], .. } = *self.shading;
        let is_central = |at: f32| (0.25..0.75).contains(&(at - at.floor()));
        let is_unscaled = self.is_nearest() && self.is_upright() && a == 1.0 && d == 1.0;
        (is_unscaled && is_central(e) && is_central(f)).then(|| [e.floor() as i32, f.floor() as i32])
    }

    /// A large part of `pixels` that samples only opaque texels. Weights add up to one, so that part is opaque too.
    pub fn opaque_part(&self, pixels: Rect) -> Rect {
        let Plane { size, is_opaque, .. } = self.plane;
        if is_opaque && ![0, 1].map(|axis| extend(self.shading, axis)).contains(&Extend::None) {
            return pixels;
        }
        let Shading { linear: [a, .., d], translation: [e, f], .. } = *self.shading;
        let to_pixels = kurbo::Affine::new([a, 0.0, 0.0, d, e, f].map(f64::from)).inverse();
        let shown = |rect: Rect| match self.shift() {
            _ if rect.is_empty() => Rect::EMPTY,
            Some([x, y]) => rect.moved([-x, -y]).intersect(pixels),
            None if self.is_upright() && to_pixels.is_finite() => {
                let inner = Bounds::from(rect).inflated(-MAX_REACH, -MAX_REACH);
                inner.transformed(to_pixels).rounded_in().pixels_within(pixels)
            }
            None => Rect::EMPTY,
        };
        if is_opaque {
            return shown(size);
        }
        self.plane.opaque_rects().map(shown).max_by_key(|part| part.area()).unwrap_or_default()
    }

    /// The texels at these positions, which must be inside the image.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, x: i32x16<S>, y: i32x16<S>) -> Run<S> {
        let Plane { bytes, stride, layout, .. } = self.plane;
        let (columns, rows) = (x.to_array(), y.to_array());
        let texel = |lane: usize, size: usize| {
            let start = rows[lane] as u32 as usize * stride + columns[lane] as u32 as usize * size;
            &bytes[start..start + size]
        };
        let mut colors: Run<S> = if layout == Layout::Wide {
            let mut texels = [wide::CLEAR; RUN];
            for (lane, output) in texels.iter_mut().enumerate() {
                *output = bytemuck::pod_read_unaligned(texel(lane, size_of::<Wide>()));
            }
            let (first, second) = texels.as_flattened().split_at(2 * RUN);
            [Colors::from_slice(simd, first), Colors::from_slice(simd, second)]
        } else {
            let mut texels = [[0; 4]; RUN];
            for (lane, output) in texels.iter_mut().enumerate() {
                output.copy_from_slice(texel(lane, size_of::<Pixel>()));
            }
            let texels = u8x64::from_slice(simd, texels.as_flattened());
            let decoder = Decoder::new(simd, layout, PixelFormat::Rgba8);
            if layout.fits_bytes() {
                widened(decoder.premultiplied(texels))
            } else {
                let [first, second] = widened(decoder.straight(texels));
                [premultiplied(first), premultiplied(second)]
            }
        };
        for rect in self.plane.opaque_rects() {
            let inside = x.simd_ge(rect.x0) & x.simd_lt(rect.x1) & y.simd_ge(rect.y0) & y.simd_lt(rect.y1);
            let [first, second] = only([repeated(simd, [0, 0, 0, wide::ONE]); 2], ones_where(simd, inside));
            colors = [colors[0] | first, colors[1] | second];
        }
        colors
    }

    /// Applies the extend mode along one axis. Returns indices inside the image, and a mask that is all ones in each
    /// lane that shows a texel.
    #[inline(always)]
    fn extended<S: Simd>(&self, simd: S, indices: i32x16<S>, axis: usize) -> (i32x16<S>, i32x16<S>) {
        let size = [self.plane.size.x1, self.plane.size.y1][axis];
        let all = i32x16::splat(simd, -1);
        let nearest = indices.max(0).min(size - 1);
        let is_inside = nearest.simd_eq(indices);
        let period = match extend(self.shading, axis) {
            Extend::Pad => return (nearest, all),
            Extend::None => return (nearest, ones_where(simd, is_inside)),
            _ if is_inside.all_true() => return (nearest, all),
            Extend::Repeat => size,
            Extend::Reflect => 2 * size,
        };
        let wrapped = i32x16::simd_from(simd, remainders(indices.to_array(), period));
        (wrapped.min(-wrapped + (2 * size - 1)), all)
    }
}

#[inline(never)]
fn remainders(indices: [i32; RUN], period: i32) -> [i32; RUN] {
    indices.map(|index| index.rem_euclid(period))
}

pub(super) struct Nearest<'a>(pub Picture<'a>);
source_by_runs!([] Nearest<'_>);

impl Nearest<'_> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, pixel: [i32; 2]) -> Run<S> {
        self.at(simd, positions(simd, self.0.shading, pixel))
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, [x, y]: [Lanes<S>; 2]) -> Run<S> {
        let (x, has_x) = self.0.extended(simd, x.floor(), 0);
        let (y, has_y) = self.0.extended(simd, y.floor(), 1);
        only(self.0.gather(simd, x, y), has_x & has_y)
    }
}

/// The source for a padded picture that has one texel for each pixel.
pub(super) struct Unscaled<'a> {
    plane: Plane<'a>,
    shift: [i32; 2],
}

impl<'a> Unscaled<'a> {
    #[inline(always)]
    pub fn new(picture: Picture<'a>) -> Option<Self> {
        picture.shift().filter(|_| picture.is_padded()).map(|shift| Self { plane: picture.plane, shift })
    }
}

impl<S: Simd> ColorSource<S> for Unscaled<'_> {
    #[inline(always)]
    fn fill(&mut self, simd: S, [x, y]: [i32; 2], colors: &mut [Wide]) {
        self.plane.read_padded(
            [x + self.shift[0], y + self.shift[1]],
            colors,
            #[inline(always)]
            |at, inside| self.plane.read_wide(simd, at, inside),
        );
    }
}

/// Weighs up to 4 x 4 texels.
pub(super) struct Filtered<'a>(pub Picture<'a>);
source_by_runs!([] Filtered<'_>);

impl Filtered<'_> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, pixel: [i32; 2]) -> Run<S> {
        self.at(simd, positions(simd, self.0.shading, pixel))
    }

    /// As [`Self::at`], in a float frame.
    #[inline(always)]
    pub fn floats_at<S: Simd>(&self, simd: S, [x, y]: [Lanes<S>; 2]) -> Run<S> {
        let picture = &self.0;
        let (across, down) = (Taps::at(simd, picture.shading, x, 0), Taps::at(simd, picture.shading, y, 1));
        let mut sums = [Floats::repeated(simd, [0.0; 4]); 2];
        for tap in 0..16 {
            let weights = across.weights[tap % 4] * down.weights[tap / 4];
            if weights.simd_eq(0).all_true() {
                continue;
            }
            let (columns, has_column) = picture.extended(simd, across.first + (tap % 4) as i32, 0);
            let (rows, has_row) = picture.extended(simd, down.first + (tap / 4) as i32, 1);
            let [first, second] = picture.gather(simd, columns, rows);
            let weights = doubled(weights & has_column & has_row);
            sums[0] = sums[0] + Floats::of(first) * Floats::weights(weights[0]);
            sums[1] = sums[1] + Floats::of(second) * Floats::weights(weights[1]);
        }
        [sums[0].colors(), sums[1].colors()]
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, [x, y]: [Lanes<S>; 2]) -> Run<S> {
        let picture = &self.0;
        let (across, down) = (Taps::at(simd, picture.shading, x, 0), Taps::at(simd, picture.shading, y, 1));
        let mut columns = [None; 4];
        for (tap, column) in columns.iter_mut().enumerate() {
            if across.weights[tap].simd_ne(0).any_true() {
                let (indices, has_texel) = picture.extended(simd, across.first + tap as i32, 0);
                *column = Some((indices, doubled(across.weights[tap] & has_texel)));
            }
        }
        // Each row's sum is rounded to 16 bits.
        let mut sums = [Sums::all(simd, 128); 2];
        let mut lights = [repeated(simd, wide::CLEAR); 2];
        for (tap, &weights) in down.weights.iter().enumerate() {
            if weights.simd_eq(0).all_true() {
                continue;
            }
            let (rows, has_texel) = picture.extended(simd, down.first + tap as i32, 1);
            let mut row = [Sums::all(simd, 128); 2];
            let mut row_lights = [repeated(simd, wide::CLEAR); 2];
            for column in &columns {
                let Some((indices, weights)) = *column else { continue };
                let [first, second] = picture.gather(simd, indices, rows);
                row = [row[0] + Sums::of(first) * weights[0], row[1] + Sums::of(second) * weights[1]];
                row_lights = brightest(row_lights, [light(first), light(second)], weights);
            }
            let weights = doubled(weights & has_texel);
            lights = brightest(lights, row_lights, weights);
            sums = [sums[0] + (row[0] >> 8) * weights[0], sums[1] + (row[1] >> 8) * weights[1]];
        }
        let [first, second] = [(sums[0] >> 8).clamped().low_halves(), (sums[1] >> 8).clamped().low_halves()];
        if picture.shading.options & option::BICUBIC == 0 {
            return [first, second];
        }
        // A cubic's ringing must add no light that its taps lack.
        [
            first.min(alphas(first).saturating_add(lights[0])),
            second.min(alphas(second).saturating_add(lights[1])),
        ]
    }
}

/// The greater of each channel, where a tap has any weight.
#[inline(always)]
fn brightest<S: Simd>(known: Run<S>, taps: Run<S>, weights: [i32x16<S>; 2]) -> Run<S> {
    let simd = weights[0].simd;
    [
        known[0].max(taps[0] & ones_where(simd, weights[0].simd_ne(0)).bitcast::<Colors<S>>()),
        known[1].max(taps[1] & ones_where(simd, weights[1].simd_ne(0)).bitcast::<Colors<S>>()),
    ]
}

/// The four texels around each position along one axis.
pub(super) struct Taps<S: Simd> {
    pub first: i32x16<S>,
    /// Each position's four weights add up to 256.
    pub weights: [i32x16<S>; 4],
}

impl<S: Simd> Taps<S> {
    #[inline(always)]
    pub fn at(simd: S, shading: &Shading, positions: Lanes<S>, axis: usize) -> Self {
        let along = positions - 0.5;
        let radius = shading.numbers[axis];
        let none = i32x16::splat(simd, 0);
        let f = along.fraction().steps(256.0);
        let [first, third, fourth] = if shading.options & option::MITCHELL != 0 {
            let [plain, square, cube] = powers(f);
            [
                from_eighteenths(square * 15 - cube * 7 - plain * 9 + (1 << 24)),
                from_eighteenths(square * 27 - cube * 21 + plain * 9 + (1 << 24)),
                from_eighteenths(cube * 7 - square * 6),
            ]
        } else if shading.options & option::BICUBIC != 0 {
            let [plain, square, cube] = powers(f);
            [
                (square * 2 - cube - plain + 65_536) >> 17,
                (square * 4 - cube * 3 + plain + 65_536) >> 17,
                (cube - square + 65_536) >> 17,
            ]
        } else if has_two_taps(radius) {
            [none, f, none]
        } else {
            let reach = none + (256 + (Exact(radius) - 1.0).steps(256.0) as i32);
            let [first, second, third, fourth] = [
                (reach - f - 256).max(0),
                (reach - f).max(0),
                (reach + f - 256).max(0),
                (reach + f - 512).max(0),
            ];
            let sum = first + second + third + fourth;
            [share(first, sum), share(third, sum), share(fourth, sum)]
        };
        Self { first: along.floor() - 1, weights: [first, -(first + third + fourth) + 256, third, fourth] }
    }
}

/// The first three powers of a fraction in 256ths, each with 24 bits after the point.
#[inline(always)]
fn powers<S: Simd>(f: i32x16<S>) -> [i32x16<S>; 3] {
    [f * 65_536, f * f * 256, f * f * f]
}

/// Divides a number with 24 bits after the point by 18, and rounds it to 256ths.
#[inline(always)]
fn from_eighteenths<S: Simd>(value: i32x16<S>) -> i32x16<S> {
    ((value >> 10) * 3641 + (1 << 21)) >> 22
}

/// Whether a tent of this radius gives the outer two taps no weight.
#[inline(always)]
pub(super) fn has_two_taps(radius: f32) -> bool {
    radius < 1.0 + 1.0 / 1024.0
}

/// `part / sum`, to the nearest 256th. Floats divide numbers this small exactly enough.
#[inline(always)]
fn share<S: Simd>(part: i32x16<S>, sum: i32x16<S>) -> i32x16<S> {
    (((part << 8) + (sum >> 1)).to_float::<f32x16<S>>() / sum.to_float::<f32x16<S>>()).to_int()
}
