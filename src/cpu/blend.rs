//! Premultiplied 16-bit compositing, eight pixels at a time, with the arithmetic of `shaders/wide.wgsl`.
//!
//! All of it is inlined into the caller, which is compiled once for each instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u64x8};

use super::raster::STRIP;
use crate::base::pixels::BYTES_PER_PIXEL;
use crate::base::wide::{self, Wide};

/// Eight pixels, or a factor for each of their channels.
pub(super) type Colors<S> = u16x32<S>;

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, pixels: &[Wide; STRIP]) -> Colors<S> {
    Colors::from_slice(simd, pixels.as_flattened())
}

#[inline(always)]
pub(super) fn store<S: Simd>(colors: Colors<S>, pixels: &mut [Wide; STRIP]) {
    colors.store_slice(pixels.as_flattened_mut());
}

#[inline(always)]
pub(super) fn repeated<S: Simd>(simd: S, color: Wide) -> Colors<S> {
    u64x8::splat(simd, bytemuck::cast(color)).bitcast()
}

/// Each pixel's coverage in all of its bytes, which widens it by 257.
#[inline(always)]
pub(super) fn factors<S: Simd>(simd: S, coverage: u64) -> Colors<S> {
    const PIXELS: [u8; 64] = byte_order([0; 8], 1);
    let all = u64x8::splat(simd, coverage.to_le());
    all.swizzle_dyn_within_blocks(u8x64::simd_from(simd, PIXELS)).bitcast()
}

#[inline(always)]
fn alphas<S: Simd>(colors: Colors<S>) -> Colors<S> {
    const ALPHAS: [u8; 64] = byte_order([6, 7, 6, 7, 6, 7, 6, 7], 8);
    colors.swizzle_dyn_within_blocks(u8x64::simd_from(colors.simd, ALPHAS))
}

/// Indices into blocks of 16 bytes: `first` for the first pixel, and `step` more for each that follows.
pub(super) const fn byte_order(first: [u8; 8], step: u8) -> [u8; 64] {
    let mut order = [0; 64];
    let mut byte = 0;
    while byte < 64 {
        order[byte] = (first[byte % 8] + step * (byte / 8) as u8) % 16;
        byte += 1;
    }
    order
}

/// [`wide::product`] of each pair of channels.
#[inline(always)]
pub(super) fn scaled<S: Simd>(colors: Colors<S>, by: Colors<S>) -> Colors<S> {
    let (first, second) = colors.simd.widening_mul_u16x32(colors, by);
    let high = first.bitcast::<Colors<S>>().unzip_high(second.bitcast::<Colors<S>>());
    let sum = colors * by + high;
    let carried = sum.simd_lt(high).select(high + 1, high);
    carried + (sum >> 15)
}

#[inline(always)]
pub(super) fn over<S: Simd>(source: Colors<S>, backdrop: Colors<S>) -> Colors<S> {
    backdrop - scaled(backdrop, alphas(source)) + source
}

#[inline(always)]
pub(super) fn is_opaque<S: Simd>(colors: Colors<S>) -> bool {
    (colors | repeated(colors.simd, [wide::ONE, wide::ONE, wide::ONE, 0])).simd_eq(wide::ONE).all_true()
}

#[inline(always)]
pub(super) fn premultiplied<S: Simd>(straight: Colors<S>) -> Colors<S> {
    scaled(straight | repeated(straight.simd, [0, 0, 0, wide::ONE]), alphas(straight))
}

/// Keeps each colour within its alpha.
#[inline(always)]
pub(super) fn within_alpha<S: Simd>(colors: Colors<S>) -> Colors<S> {
    colors.min(alphas(colors))
}

/// Exactly `from` where the two are equal, so an empty layer changes nothing.
#[inline(always)]
pub(super) fn mixed<S: Simd>(from: Colors<S>, to: Colors<S>, by: Colors<S>) -> Colors<S> {
    from - scaled(from, by) + scaled(to, by)
}

/// Rounds a row of pixels to bytes, with straight alpha or premultiplied.
#[inline(always)]
pub(super) fn round_row<S: Simd>(simd: S, pixels: &[Wide], is_straight: bool, bytes: &mut [u8]) {
    let round_one =
        |pixel: Wide| if is_straight { wide::straight_bytes(pixel) } else { pixel.map(wide::narrowed) };
    let (pairs, last_pixels) = pixels.as_chunks::<{ 2 * STRIP }>();
    let (outputs, last_bytes) = bytes.as_chunks_mut::<{ 2 * STRIP * BYTES_PER_PIXEL }>();
    for (pair, output) in pairs.iter().zip(outputs) {
        let strips = pair.as_chunks::<STRIP>().0;
        let first = load(simd, &strips[0]);
        let second = load(simd, &strips[1]);
        // Straight alpha changes nothing in a run that is all opaque, or all clear.

        if !is_straight || is_opaque(first & second) || (first | second).simd_eq(0).all_true() {
            *output = narrowed(first).narrow(narrowed(second)).into();
        } else {
            for (output, &pixel) in output.as_chunks_mut().0.iter_mut().zip(pair) {
                *output = round_one(pixel);
            }
        }
    }
    for (output, &pixel) in last_bytes.as_chunks_mut().0.iter_mut().zip(last_pixels) {
        *output = round_one(pixel);
    }
}

/// [`wide::narrowed`] of each channel.
#[inline(always)]
fn narrowed<S: Simd>(colors: Colors<S>) -> Colors<S> {
    let raised = colors.saturating_add(128);
    (raised - (raised >> 8)) >> 8
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;

    #[inline(always)]
    fn check_every_channel<S: Simd>(simd: S) {
        let all: Vec<u16> = (0..=wide::ONE).collect();
        for values in all.as_chunks::<32>().0 {
            let colors = Colors::simd_from(simd, *values);
            assert_eq!(narrowed(colors).to_array(), values.map(|value| wide::narrowed(value).into()));
            for by in [0, 1, 66, 257, 32_767, 32_768, 50_001, 65_534, 65_535] {
                let products = scaled(colors, Colors::splat(simd, by));
                assert_eq!(products.to_array(), values.map(|value| wide::product(value, by)));
            }
        }
    }

    #[test]
    fn vectors_round_as_single_channels_do() {
        for level in crate::cpu::instruction_sets() {
            dispatch!(level, simd => check_every_channel(simd));
        }
    }
}
