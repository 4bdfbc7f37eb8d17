//! Weighs colours and adds them: with 32 bits a channel, or for weights in 256ths as two sums of bytes.

use std::ops::{Add, Mul, Shr, Sub};

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use super::blend::Colors;

/// Eight pixels with 32 bits a channel: red and blue in one vector, green and alpha in the other. [`Colors`] splits
/// this way without a shuffle. The arithmetic wraps.
#[derive(Clone, Copy)]
pub(super) struct Sums<S: Simd>(i32x16<S>, i32x16<S>);

/// A number for each of sixteen pixels, as factors for the [`Sums`] of two strips.
#[inline(always)]
pub(super) fn doubled<S: Simd>(values: i32x16<S>) -> [i32x16<S>; 2] {
    [values.zip_low(values), values.zip_high(values)]
}

/// A rounded weighted mean of 16-bit channels, from the weighted sums of their high bytes and of their low bytes. The
/// weights must add up to 256.
#[inline(always)]
pub(super) fn rounded_bytes<S: Simd>(high: Colors<S>, low: Colors<S>) -> Colors<S> {
    high + ((low + 128) >> 8)
}

/// Interpolates from `start` to `end`. `parts` are in 256ths of the way.
#[inline(always)]
pub(super) fn between<S: Simd>(start: Colors<S>, end: Colors<S>, parts: Colors<S>) -> Colors<S> {
    let high = (start & 0xff00) + ((end >> 8) - (start >> 8)) * parts;
    // The sum of whole channels wraps, but taking the high bytes' sum from it leaves the low bytes' sum, which fits.
    rounded_bytes(high, ((start - high) << 8) + (end - start) * parts)
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    pub fn all(simd: S, value: i32) -> Self {
        Self(i32x16::splat(simd, value), i32x16::splat(simd, value))
    }

    #[inline(always)]
    pub fn of(colors: Colors<S>) -> Self {
        let pairs: i32x16<S> = colors.bitcast();
        Self(pairs & 0xffff, (pairs.cast_unsigned() >> 16).cast_signed())
    }

    /// Moves each channel to the high 16 bits and adds a half, so that [`Self::high_halves`] rounds to the nearest.
    #[inline(always)]
    pub fn raised(self) -> Self {
        Self((self.0 << 16) + 32_768, (self.1 << 16) + 32_768)
    }

    #[inline(always)]
    pub fn high_halves(self) -> Colors<S> {
        ((self.0.cast_unsigned() >> 16).cast_signed() | (self.1 & !0xffff)).bitcast()
    }

    /// Every channel must be from 0 to 65,535.
    #[inline(always)]
    pub fn low_halves(self) -> Colors<S> {
        (self.0 | (self.1 << 16)).bitcast()
    }

    /// The rounded mean of `count` colours that were added, which must be at most 16.
    #[inline(always)]
    pub fn mean(self, count: u32) -> Colors<S> {
        let divided = |sums: i32x16<S>| {
            let lanes: [i32; 16] = sums.into();
            i32x16::simd_from(sums.simd, lanes.map(|sum| ((sum as u32 + count / 2) / count) as i32))
        };
        Self(divided(self.0), divided(self.1)).low_halves()
    }

    #[inline(always)]
    pub fn clamped(self) -> Self {
        Self(self.0.max(0).min(0xffff), self.1.max(0).min(0xffff))
    }
}

impl<S: Simd> Add for Sums<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl<S: Simd> Sub for Sums<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl<S: Simd> Mul<i32x16<S>> for Sums<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factors: i32x16<S>) -> Self {
        Self(self.0 * factors, self.1 * factors)
    }
}

impl<S: Simd> Shr<u32> for Sums<S> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(self.0 >> bits, self.1 >> bits)
    }
}
