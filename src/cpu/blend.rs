//! Premultiplied 8-bit compositing, eight pixels at a time, with the arithmetic of `shaders/blend.wgsl`.
//!
//! All of it is inlined into the caller, which is compiled once for each instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u32x8};

use super::raster::STRIP;
use crate::prepare::Record;

pub(super) type Colors<S> = u32x8<S>;

/// A factor from 0 to 255 for each pixel, in both halves of its word.
#[derive(Clone, Copy)]
pub(super) struct Factors<S: Simd>(u16x16<S>);

impl<S: Simd> Factors<S> {
    #[inline(always)]
    pub fn new(simd: S, coverage: [u8; STRIP]) -> Self {
        let mut words = [0; STRIP];
        for lane in 0..STRIP {
            words[lane] = u32::from(coverage[lane]);
        }
        Self::of_words(u32x8::simd_from(simd, words))
    }

    #[inline(always)]
    fn of_words(words: u32x8<S>) -> Self {
        Self((words | (words << 16)).bitcast())
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        Self(self.0 ^ 0xff)
    }
}

/// Red and blue, then green and alpha, each in 16 bits.
#[inline(always)]
fn channels<S: Simd>(colors: Colors<S>) -> (u16x16<S>, u16x16<S>) {
    let halves: u16x16<S> = colors.bitcast();
    (halves & 0xff, halves >> 8)
}

/// Divides each channel by 255, to the nearest, and packs them again.
#[inline(always)]
fn divided<S: Simd>(even: u16x16<S>, odd: u16x16<S>) -> Colors<S> {
    let (even, odd) = (even + 128, odd + 128);
    (((even + (even >> 8)) >> 8) | ((odd + (odd >> 8)) & 0xff00)).bitcast()
}

#[inline(always)]
pub(super) fn scaled<S: Simd>(colors: Colors<S>, by: Factors<S>) -> Colors<S> {
    let (even, odd) = channels(colors);
    divided(even * by.0, odd * by.0)
}

#[inline(always)]
pub(super) fn over<S: Simd>(source: Colors<S>, backdrop: Colors<S>) -> Colors<S> {
    source + scaled(backdrop, Factors::of_words(source >> 24).inverse())
}

/// Exactly `from` where the two are equal, so an empty layer changes nothing.
#[inline(always)]
pub(super) fn mixed<S: Simd>(from: Colors<S>, to: Colors<S>, by: Factors<S>) -> Colors<S> {
    let ((from_even, from_odd), (to_even, to_odd), rest) = (channels(from), channels(to), by.inverse());
    divided(from_even * rest.0 + to_even * by.0, from_odd * rest.0 + to_odd * by.0)
}

#[inline(always)]
pub(super) fn faded<S: Simd>(colors: Colors<S>, opacity: u32) -> Colors<S> {
    let mut result = Colors::splat(colors.simd, 0);
    for shift in [0, 8, 16, 24] {
        let product = ((colors >> shift) & 0xff) * opacity + (1 << (Record::OPACITY_BITS - 1));
        result |= (product >> Record::OPACITY_BITS) << shift;
    }
    result
}
