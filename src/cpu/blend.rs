//! Premultiplied 16-bit compositing, eight pixels at a time, with the arithmetic of `shaders/wide.wgsl`.
//!
//! All of it is inlined into the caller, which is compiled once for each instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u64x8};

pub(super) use super::instructions::scaled;
use super::raster::STRIP;
use crate::base::pixels::{BYTES_PER_PIXEL, Reorder};
use crate::base::wide::{self, Wide};

/// Eight pixels, or a factor for each of their channels.
pub(super) type Colors<S> = u16x32<S>;

/// A slice of `length` pixels that starts on a cache line. Grows `pixels` if needed, and never shrinks it.
#[inline(always)]
pub(super) fn aligned(pixels: &mut Vec<Wide>, length: usize) -> &mut [Wide] {
    if pixels.len() < length + STRIP {
        pixels.resize(length + STRIP, wide::CLEAR);
    }
    let start = pixels.as_ptr().addr().wrapping_neg() / size_of::<Wide>() % STRIP;
    &mut pixels[start..start + length]
}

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

/// Copies each pixel's coverage into every byte of its channels, which widens it to 16 bits (times 257).
#[inline(always)]
pub(super) fn factors<S: Simd>(simd: S, coverage: u64) -> Colors<S> {
    const PIXELS: [u8; 64] = byte_order([0; 8], 1);
    let all = u64x8::splat(simd, coverage.to_le());
    all.swizzle_dyn_within_blocks(u8x64::simd_from(simd, PIXELS)).bitcast()
}

#[inline(always)]
pub(super) fn alphas<S: Simd>(colors: Colors<S>) -> Colors<S> {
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

#[inline(always)]
pub(super) fn over<S: Simd>(source: Colors<S>, backdrop: Colors<S>) -> Colors<S> {
    (backdrop - scaled(backdrop, alphas(source))).saturating_add(source)
}

#[inline(always)]
pub(super) fn is_opaque<S: Simd>(colors: Colors<S>) -> bool {
    (colors | repeated(colors.simd, [wide::ONE, wide::ONE, wide::ONE, 0])).simd_eq(wide::ONE).all_true()
}

#[inline(always)]
pub(super) fn premultiplied<S: Simd>(straight: Colors<S>) -> Colors<S> {
    scaled(straight | repeated(straight.simd, [0, 0, 0, wide::ONE]), alphas(straight))
}

/// What each colour has above its alpha.
#[inline(always)]
pub(super) fn light<S: Simd>(colors: Colors<S>) -> Colors<S> {
    colors - colors.min(alphas(colors))
}

/// Interpolates between two colours. The result is exactly `from` where they are equal, so an empty layer changes
/// nothing.
#[inline(always)]
pub(super) fn mixed<S: Simd>(from: Colors<S>, to: Colors<S>, by: Colors<S>) -> Colors<S> {
    from - scaled(from, by) + scaled(to, by)
}

/// Rounds pixels to bytes, with straight alpha or premultiplied. `pixels` is read in whole pairs of strips.
#[inline(always)]
pub(super) fn round_row<S: Simd>(
    simd: S,
    pixels: &[Wide],
    (is_straight, reorder): (bool, Reorder<S>),
    bytes: &mut [[u8; BYTES_PER_PIXEL]],
) {
    let pairs = pixels.as_chunks().0;
    let (runs, rest) = bytes.as_flattened_mut().as_chunks_mut::<64>();
    for (pair, output) in pairs.iter().zip(&mut *runs) {
        *output = reorder.apply(rounded(simd, pair, is_straight)).into();
    }
    if !rest.is_empty() {
        let last = reorder.apply(rounded(simd, &pairs[runs.len()], is_straight)).to_array();
        rest.copy_from_slice(&last[..rest.len()]);
    }
}

#[inline(always)]
fn rounded<S: Simd>(simd: S, pixels: &[Wide; 2 * STRIP], is_straight: bool) -> u8x64<S> {
    let strips = pixels.as_chunks::<STRIP>().0;
    let (first, second) = (load(simd, &strips[0]), load(simd, &strips[1]));
    // Straight alpha changes nothing in a run that is all opaque, or all clear.
    if !is_straight || is_opaque(first & second) || (first | second).simd_eq(0).all_true() {
        narrowed(first, second)
    } else {
        u8x64::simd_from(simd, straight_bytes(pixels))
    }
}

#[inline(never)]
fn straight_bytes(pixels: &[Wide; 2 * STRIP]) -> [u8; 64] {
    bytemuck::cast(pixels.map(wide::straight_bytes))
}

/// [`wide::narrowed`] of each channel of two strips.
#[inline(always)]
pub(super) fn narrowed<S: Simd>(first: Colors<S>, second: Colors<S>) -> u8x64<S> {
    let (first, second) = (first.saturating_add(128), second.saturating_add(128));
    (first - (first >> 8)).bitcast::<u8x64<S>>().unzip_high((second - (second >> 8)).bitcast::<u8x64<S>>())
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
            assert_eq!(narrowed(colors, colors).to_array(), [values.map(wide::narrowed); 2].as_flattened());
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
