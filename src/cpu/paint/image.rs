//! Samples images. [`Nearest`] and [`Filtered`] serve every case, and the others are quicker ways to the same bytes.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, i32x16, u8x32, u8x64, u32x8, u64x8};

use super::{Source, extend, positions};
use crate::cpu::blend::{Colors, byte_order, within_alpha};
use crate::cpu::exact::Exact;
use crate::cpu::lanes::Lanes;
use crate::cpu::raster::STRIP;
use crate::cpu::sums::{Sums, doubled};
use crate::cpu::texels::Texels;
use crate::filter::View;
use crate::geometry::{Bounds, Rect};
use crate::image::Extend;
use crate::prepare::shading::{Shading, option};

/// Up to here, a position is rounded by less than an eighth of a texel.
const MAX_STEADY: f32 = 131_072.0;

const MAX_TEXELS_PER_PIXEL: f32 = 4.0;

/// An image that has pixels, and how it is sampled.
#[derive(Clone, Copy)]
pub(super) struct Picture<'a> {
    shading: &'a Shading,
    /// From its first texel on.
    words: &'a [u32],
    size: [i32; 2],
    /// In texels.
    stride: i32,
    is_wide: bool,
}

impl<'a> Picture<'a> {
    #[inline(always)]
    pub fn new(shading: &'a Shading, view: View, texels: Texels<'a>) -> Option<Self> {
        let (size, stride, is_wide) = ([view.rect.x1, view.rect.y1], view.stride as i32, view.is_wide());
        (!view.rect.is_empty()).then(|| Self {
            shading,
            words: texels.from(view.address),
            size,
            stride,
            is_wide,
        })
    }

    pub fn is_nearest(&self) -> bool {
        self.shading.options & option::NEAREST != 0
    }

    fn is_padded(&self) -> bool {
        [0, 1].map(|axis| extend(self.shading, axis)) == [Extend::Pad; 2]
    }

    /// Whether each pixel is one texel, well away from that texel's edges.
    pub fn is_unscaled(&self) -> bool {
        let is_central = |at: f32| at.abs() < MAX_STEADY && (0.25..0.75).contains(&(at - at.floor()));
        self.is_nearest()
            && self.shading.linear == [1.0, 0.0, 0.0, 1.0]
            && self.shading.translation.into_iter().all(is_central)
    }

    /// Whether it is padded, held in bytes and at least two wide, and weighs four texels.
    pub fn is_plain_bilinear(&self) -> bool {
        let has_four_taps =
            self.shading.options & option::BICUBIC == 0 && self.shading.numbers[..2] == [1.0; 2];
        self.is_padded() && has_four_taps && !self.is_wide && self.size[0] >= 2
    }

    /// Whether every texel that these pixels could sample is opaque. Weights add up to one, so they then are too.
    #[inline(always)]
    pub fn is_opaque(&self, pixels: Rect) -> bool {
        let Shading { linear: [a, b, c, d], translation: [e, f], .. } = *self.shading;
        let to_texels = kurbo::Affine::new([a, b, c, d, e, f].map(f64::from));
        let reach = Bounds::from(pixels).transformed(to_texels).inflated(3.0, 3.0).rounded_out();
        let [width, height] = self.size;
        let whole = Rect::new(0, 0, width, height);
        let Rect { x0, y0, x1, y1 } = reach.pixels_within(whole);
        let is_upright = b == 0.0 && c == 0.0 && [e, f].iter().all(|at| at.abs() < MAX_STEADY);
        if self.is_wide
            || !is_upright
            || x0 >= x1
            || y0 >= y1
            || !(self.is_padded() || Bounds::from(whole).contains(reach))
        {
            return false;
        }
        // Where nearest sampling passes over most texels, looking at all would cost more than it saves.
        if a.abs().max(1.0) * d.abs().max(1.0) > MAX_TEXELS_PER_PIXEL {
            return false;
        }
        for y in y0..y1 {
            let row = &self.words[(y * self.stride + x0) as usize..][..(x1 - x0) as usize];
            if row.iter().fold(u32::MAX, |all, texel| all & texel) >> 24 != 0xff {
                return false;
            }
        }
        true
    }

    /// The texels at these indices, which count along its rows.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, indices: i32x8<S>) -> Colors<S> {
        if self.is_wide {
            return self.gather_pairs(simd, indices << 1).bitcast();
        }
        let mut texels = [0; STRIP];
        for (texel, index) in texels.iter_mut().zip(indices.to_array()) {
            *texel = self.words[index as u32 as usize];
        }
        widened(u32x8::simd_from(simd, texels))
    }

    /// The words at these indices, each with the next.
    #[inline(always)]
    fn gather_pairs<S: Simd>(&self, simd: S, indices: i32x8<S>) -> u64x8<S> {
        let mut pairs = [0; STRIP];
        for (pair, index) in pairs.iter_mut().zip(indices.to_array()) {
            let index = index as u32 as usize;
            *pair = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&self.words[index..index + 2]));
        }
        u64x8::simd_from(simd, pairs)
    }

    /// Indices inside the image, and all ones for each that has a texel at all.
    #[inline(always)]
    fn extended<S: Simd>(&self, simd: S, indices: i32x8<S>, axis: usize) -> (i32x8<S>, i32x8<S>) {
        let (size, all) = (self.size[axis], i32x8::splat(simd, -1));
        let nearest = indices.max(0).min(size - 1);
        let is_inside = nearest.simd_eq(indices);
        let period = match extend(self.shading, axis) {
            Extend::Pad => return (nearest, all),
            Extend::None => return (nearest, is_inside.select(all, !all)),
            _ if is_inside.all_true() => return (nearest, all),
            Extend::Repeat => size,
            Extend::Reflect => 2 * size,
        };
        let mut wrapped = indices.to_array();
        for index in &mut wrapped {
            *index = index.rem_euclid(period);
        }
        let wrapped = i32x8::simd_from(simd, wrapped);
        (wrapped.min(-wrapped + (2 * size - 1)), all)
    }
}

#[inline(always)]
fn widened<S: Simd>(texels: u32x8<S>) -> Colors<S> {
    let (first, second) = texels.bitcast::<u8x32<S>>().widen();
    let channels = first.combine(second);
    channels | (channels << 8)
}

pub(super) struct Nearest<'a>(pub Picture<'a>);

impl<S: Simd> Source<S> for Nearest<'_> {
    #[inline(always)]
    fn strip(&mut self, simd: S, pixel: [i32; 2]) -> Colors<S> {
        let [x, y] = positions(simd, self.0.shading, pixel);
        let ((x, has_x), (y, has_y)) =
            (self.0.extended(simd, x.floor(), 0), self.0.extended(simd, y.floor(), 1));
        self.0.gather(simd, y * self.0.stride + x) & doubled(has_x & has_y).bitcast::<Colors<S>>()
    }
}

/// For a picture that [is unscaled](Picture::is_unscaled).
pub(super) struct Unscaled<'a> {
    picture: Picture<'a>,
    /// From pixels to texels.
    shift: [i32; 2],
}

impl<'a> Unscaled<'a> {
    #[inline(always)]
    pub fn new(picture: Picture<'a>) -> Self {
        let [x, y] = picture.shading.translation;
        Self { picture, shift: [x.floor() as i32, y.floor() as i32] }
    }
}

impl<S: Simd> Source<S> for Unscaled<'_> {
    #[inline(always)]
    fn strip(&mut self, simd: S, pixel: [i32; 2]) -> Colors<S> {
        let Picture { words, size: [width, height], stride, is_wide, .. } = self.picture;
        let (x, y) = (pixel[0] + self.shift[0], pixel[1] + self.shift[1]);
        if x < 0 || x + STRIP as i32 > width || y < 0 || y >= height {
            return Nearest(self.picture).strip(simd, pixel);
        }
        let index = (y * stride + x) as usize;
        match is_wide {
            true => Colors::from_slice(simd, bytemuck::cast_slice(&words[2 * index..][..2 * STRIP])),
            false => widened(u32x8::from_slice(simd, &words[index..][..STRIP])),
        }
    }
}

/// Weighs up to 4 x 4 texels.
pub(super) struct Filtered<'a>(pub Picture<'a>);

impl<S: Simd> Source<S> for Filtered<'_> {
    #[inline(always)]
    fn strip(&mut self, simd: S, pixel: [i32; 2]) -> Colors<S> {
        let (picture, [x, y]) = (&self.0, positions(simd, self.0.shading, pixel));
        let (x, y) = (x - 0.5, y - 0.5);
        let (across, down) =
            (tap_weights(simd, picture.shading, x, 0), tap_weights(simd, picture.shading, y, 1));
        let mut columns = [None; 4];
        for (tap, column) in columns.iter_mut().enumerate() {
            if across[tap].simd_ne(0).any_true() {
                let (indices, has_texel) = picture.extended(simd, x.floor() + (tap as i32 - 1), 0);
                *column = Some((indices, doubled(across[tap] & has_texel)));
            }
        }
        // Each row's sum drops four of its eight bits of fraction, so that the total fits.
        let mut sums = Sums::all(simd, 2048);
        for (tap, &weights) in down.iter().enumerate() {
            if weights.simd_eq(0).all_true() {
                continue;
            }
            let (rows, has_texel) = picture.extended(simd, y.floor() + (tap as i32 - 1), 1);
            let (starts, mut row) = (rows * picture.stride, Sums::all(simd, 8));
            for column in &columns {
                let Some((indices, weights)) = *column else { continue };
                row = row + Sums::of(picture.gather(simd, starts + indices)) * weights;
            }
            sums = sums + (row >> 4) * doubled(weights & has_texel);
        }
        within_alpha((sums >> 12).clamped().low_halves())
    }
}

/// For the texel before the one at or before a position, and the three that follow. They add up to 256.
#[inline(always)]
fn tap_weights<S: Simd>(simd: S, shading: &Shading, along: Lanes<S>, axis: usize) -> [i32x8<S>; 4] {
    let (f, radius, none) = (along.fraction().steps(256.0), shading.numbers[axis], i32x8::splat(simd, 0));
    let [first, third, fourth] = if shading.options & option::BICUBIC != 0 {
        let (cube, square, plain) = (f * f * f, f * f * 256, f * 65_536);
        [
            (square * 2 - cube - plain + 65_536) >> 17,
            (square * 4 - cube * 3 + plain + 65_536) >> 17,
            (cube - square + 65_536) >> 17,
        ]
    } else if radius == 1.0 {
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
    [first, -(first + third + fourth) + 256, third, fourth]
}

/// In 256ths, to the nearest. Floats divide numbers this small exactly enough.
#[inline(always)]
fn share<S: Simd>(part: i32x8<S>, sum: i32x8<S>) -> i32x8<S> {
    (((part << 8) + (sum >> 1)).to_float::<f32x8<S>>() / sum.to_float::<f32x8<S>>()).to_int()
}

/// For a picture that [is plain](Picture::is_plain_bilinear). Two neighbours are read at once.
pub(super) struct Bilinear<'a>(pub Picture<'a>);

impl<S: Simd> Source<S> for Bilinear<'_> {
    #[inline(always)]
    fn strip(&mut self, simd: S, pixel: [i32; 2]) -> Colors<S> {
        let (picture, [x, y]) = (&self.0, positions(simd, self.0.shading, pixel));
        let (x, y, [width, height]) = (x - 0.5, y - 0.5, picture.size);
        // Beyond an edge, the pair at that edge serves, with all the weight on its outer texel.
        let left = x.floor().max(0).min(width - 2);
        let beyond = (x.floor() - left).max(-1).min(1);
        let across = (x.fraction().steps(256.0) + (beyond << 8)).max(0).min(256);
        let across: Colors<S> = doubled(across | (across << 16)).bitcast();
        let upper = self.row(simd, y.floor().max(0).min(height - 1) * picture.stride + left, across);
        let lower = self.row(simd, (y.floor() + 1).max(0).min(height - 1) * picture.stride + left, across);
        let (down, whole) = (doubled(y.fraction().steps(256.0)), i32x16::splat(simd, 256));
        within_alpha(((upper * whole + (lower - upper) * down + Sums::all(simd, 2048)) >> 12).low_halves())
    }
}

impl Bilinear<'_> {
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, indices: i32x8<S>, across: Colors<S>) -> Sums<S> {
        const LEFT_THEN_RIGHT: [u8; 64] = byte_order([0, 4, 1, 5, 2, 6, 3, 7], 8);
        let pairs = self.0.gather_pairs(simd, indices);
        let pairs: Colors<S> =
            pairs.swizzle_dyn_within_blocks(u8x64::simd_from(simd, LEFT_THEN_RIGHT)).bitcast();
        let (left, right) = (pairs & 0xff, pairs >> 8);
        let sums = Sums::of((left << 8) + (right - left) * across);
        (sums * i32x16::splat(simd, 257) + Sums::all(simd, 8)) >> 4
    }
}
