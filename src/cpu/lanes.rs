//! [`Exact`](crate::base::exact::Exact) numbers, one for each pixel of a run.

use std::ops::{Add, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};

use crate::base::exact::operators;

#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd>(pub f32x16<S>);

#[inline(always)]
fn sure<S: Simd>(values: f32x16<S>) -> Lanes<S> {
    Lanes((values.bitcast::<i32x16<S>>() & !1).bitcast())
}

operators!([S: Simd] Lanes<S>);

#[inline(always)]
pub(super) fn ones_where<S: Simd>(simd: S, lanes: mask32x16<S>) -> i32x16<S> {
    lanes.select(i32x16::splat(simd, -1), i32x16::splat(simd, 0))
}

impl<S: Simd> Neg for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn all(simd: S, value: f32) -> Self {
        Self(f32x16::splat(simd, value))
    }

    /// `other` in the given lanes, and `self` in the rest.
    #[inline(always)]
    pub fn but(self, lanes: mask32x16<S>, other: Self) -> Self {
        Self(lanes.select(other.0, self.0))
    }

    /// `value - self`.
    #[inline(always)]
    pub fn taken_from(self, value: f32) -> Self {
        Self::all(self.0.simd, value) - self
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[inline(always)]
    pub fn at_least(self, low: f32) -> Self {
        Self(self.0.max(low))
    }

    #[inline(always)]
    pub fn clamp(self, low: f32, high: f32) -> Self {
        Self(self.0.max(low).min(high))
    }

    /// Every lane must be within the range of an `i32`.
    #[inline(always)]
    pub fn floor(self) -> i32x16<S> {
        self.0.floor().to_int()
    }

    #[inline(always)]
    pub fn fraction(self) -> Self {
        self - Self(self.0.floor())
    }

    /// Clamps to the range from 0 to 1, multiplies by `scale`, and rounds to the nearest whole number.
    #[inline(always)]
    pub fn steps(self, scale: f32) -> i32x16<S> {
        (self.clamp(0.0, 1.0) * scale + 0.5).0.to_int()
    }

    /// The reciprocal of a positive number, by Newton's method.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        let value = self.at_least(1e-30);
        let mut guess = Self((-value.0.bitcast::<i32x16<S>>() + 0x7ef3_11c7).bitcast());
        for _ in 0..3 {
            guess = guess * (value * guess).taken_from(2.0);
        }
        guess
    }

    /// The square root, or 0 of a negative number.
    #[inline(always)]
    pub fn root(self) -> Self {
        let value = self.at_least(1e-30);
        let mut guess = Self((-(value.0.bitcast::<i32x16<S>>() >> 1) + 0x5f37_5a86).bitcast());
        for _ in 0..3 {
            guess = guess * (value * guess * guess * 0.5).taken_from(1.5);
        }
        value * guess
    }

    /// Evaluates a polynomial at `self`. The highest power's coefficient comes first.
    #[inline(always)]
    pub fn polynomial(self, [a, b, c, d, e]: [f32; 5]) -> Self {
        (((self * a + b) * self + c) * self + d) * self + e
    }
}
