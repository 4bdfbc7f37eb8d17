//! The pixels of a float frame, eight at a time, with the arithmetic of `shaders/half.wgsl`.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::blend::{Colors, alphas, repeated, scaled};
use super::lanes::{Lanes, ones_where};
use crate::base::half::{BIAS, LEAST, LEAST_NORMAL, MAX};
use crate::base::wide;

/// A strip's channels as numbers: red and blue of each pixel in turn, and then green and alpha.
#[derive(Clone, Copy)]
pub(super) struct Floats<S: Simd>([Lanes<S>; 2]);

#[inline(always)]
fn split<S: Simd>(colors: Colors<S>) -> [i32x16<S>; 2] {
    let words: i32x16<S> = colors.bitcast();
    [words & 0xffff, (words >> 16) & 0xffff]
}

#[inline(always)]
fn decoded<S: Simd>(codes: i32x16<S>) -> Lanes<S> {
    let magnitude = codes & 0x7fff;
    let small = (magnitude.to_float::<f32x16<S>>() * LEAST).bitcast::<i32x16<S>>();
    let bits = magnitude.simd_lt(0x400).select(small, (magnitude << 13) + BIAS as i32);
    Lanes((bits | ((codes & 0x8000) << 16)).bitcast())
}

#[inline(always)]
fn encoded<S: Simd>(values: Lanes<S>) -> i32x16<S> {
    let magnitude = values.abs().clamp(0.0, MAX);
    let small: i32x16<S> = (magnitude.clamp(0.0, 1.0) * LEAST.recip() + 0.5).0.to_int();
    let normal = (magnitude.0.bitcast::<i32x16<S>>() + (0x1000 - BIAS as i32)) >> 13;
    let codes = magnitude.0.simd_lt(LEAST_NORMAL).select(small, normal);
    codes.simd_eq(0).select(codes, codes | ((values.0.bitcast::<i32x16<S>>() >> 16) & 0x8000))
}

#[inline(always)]
fn units<S: Simd>(codes: i32x16<S>) -> Lanes<S> {
    Lanes(codes.to_float()) * (1.0 / 65_535.0)
}

/// The colours of one strip with the alphas of another.
#[inline(always)]
pub(super) fn with_alphas<S: Simd>(colors: Colors<S>, alphas: Colors<S>) -> Colors<S> {
    let mask = repeated(colors.simd, [0, 0, 0, wide::ONE]);
    (colors & !mask) | (alphas & mask)
}

impl<S: Simd> Floats<S> {
    /// The same four channels in each pixel.
    #[inline(always)]
    pub fn repeated(simd: S, [r, g, b, a]: [f32; 4]) -> Self {
        Self([
            Lanes(f32x16::from_fn(simd, |lane| [r, b][lane % 2])),
            Lanes(f32x16::from_fn(simd, |lane| [g, a][lane % 2])),
        ])
    }

    /// Factors in 65,536ths, which are given twice for each pixel.
    #[inline(always)]
    pub fn weights(parts: i32x16<S>) -> Self {
        Self([Lanes(parts.to_float::<f32x16<S>>() * (1.0 / 65_536.0)); 2])
    }

    /// Integer channels, from 0 to 1.
    #[inline(always)]
    pub fn of_integers(colors: Colors<S>) -> Self {
        let [low, high] = split(colors);
        Self([units(low), units(high)])
    }

    #[inline(always)]
    pub fn of(colors: Colors<S>) -> Self {
        let [low, high] = split(colors);
        Self([decoded(low), decoded(high)]).with_alphas(Self([units(high); 2]))
    }

    #[inline(always)]
    pub fn with_alphas(self, other: Self) -> Self {
        let is_alpha = i32x16::from_fn(self.0[1].0.simd, |lane| lane as i32 % 2).simd_eq(1);
        Self([self.0[0], self.0[1].but(is_alpha, other.0[1])])
    }

    /// Every channel as a half, alpha too.
    #[inline(always)]
    pub fn halves(self) -> Colors<S> {
        (encoded(self.0[0]) | (encoded(self.0[1]) << 16)).bitcast()
    }

    /// The nearest pixels. One with negative alpha is clear.
    #[inline(always)]
    pub fn colors(self) -> Colors<S> {
        let pixels = with_alphas(self.halves(), (self.0[1].steps(65_535.0) << 16).bitcast());
        let is_shown = ones_where(pixels.simd, self.0[1].0.simd_ge(0.0));
        pixels & alphas(is_shown.bitcast::<Colors<S>>())
    }
}

macro_rules! each_half {
    ($($trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait for Floats<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self([self.0[0].$method(other.0[0]), self.0[1].$method(other.0[1])])
            }
        }
    )*};
}
each_half!(Add add, Sub sub, Mul mul);

/// Takes a share of `old` away, and adds `added` times a weight.
#[inline(always)]
pub(super) fn replaced<S: Simd>(
    old: Colors<S>,
    share: Colors<S>,
    added: Colors<S>,
    weight: Colors<S>,
) -> Colors<S> {
    let sum = Floats::of(old) * Floats::of_integers(!share) + Floats::of(added) * Floats::of_integers(weight);
    with_alphas(sum.halves(), old - scaled(old, share) + scaled(added, weight))
}

#[inline(always)]
pub(super) fn faded<S: Simd>(colors: Colors<S>, by: Colors<S>) -> Colors<S> {
    with_alphas((Floats::of(colors) * Floats::of_integers(by)).halves(), scaled(colors, by))
}

#[inline(always)]
pub(super) fn over<S: Simd>(source: Colors<S>, backdrop: Colors<S>) -> Colors<S> {
    replaced(backdrop, alphas(source), source, Colors::splat(source.simd, wide::ONE))
}
