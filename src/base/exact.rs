//! Floating point that every device rounds alike. `shaders/exact.wgsl` does the same on the GPU, and explains how.

use std::ops::{Add, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Exact(pub f32);

/// Clears the lowest bit of a result, as the shaders do to stop their compiler from fusing or reordering operations.
#[inline(always)]
fn sure(value: f32) -> Exact {
    Exact(f32::from_bits(value.to_bits() & !1))
}

/// Implements `+`, `-` and `*` for a number or a vector. Each result goes through the `sure` function of the module
/// that invokes the macro.
macro_rules! operators {
    ($generics:tt $type:ty) => {
        operators!($generics $type, Add add);
        operators!($generics $type, Sub sub);
        operators!($generics $type, Mul mul);
    };
    ([$($generics:tt)*] $type:ty, $trait:ident $method:ident) => {
        impl<$($generics)*> $trait for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                sure(self.0.$method(other.0))
            }
        }

        impl<$($generics)*> $trait<f32> for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                sure(self.0.$method(other))
            }
        }
    };
}
pub(crate) use operators;

operators!([] Exact);

impl Neg for Exact {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Exact {
    pub const ZERO: Self = Self(0.0);
    pub const ONE: Self = Self(1.0);

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// A channel as a number from 0 to 1.
    #[inline(always)]
    pub fn unit_of(channel: u16) -> Self {
        Self(channel.into()) * (1.0 / 65_535.0)
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        if self.0 < other.0 { other } else { self }
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        if other.0 < self.0 { other } else { self }
    }

    #[inline(always)]
    pub fn clamp(self, low: f32, high: f32) -> Self {
        self.max(Self(low)).min(Self(high))
    }

    /// Clamps to the range from 0 to 1, multiplies by `scale`, and rounds to the nearest whole number.
    #[inline(always)]
    pub fn steps(self, scale: f32) -> u32 {
        (self.clamp(0.0, 1.0) * scale + 0.5).0 as i32 as u32
    }

    /// The reciprocal of a positive number, by Newton's method.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        let value = self.max(Self(1e-30));
        let guess = Self(f32::from_bits(0x7ef3_11c7 - value.0.to_bits()));
        (0..3).fold(guess, |guess, _| guess * (Self(2.0) - value * guess))
    }

    /// The square root, or 0 of a negative number.
    #[inline(always)]
    pub fn root(self) -> Self {
        let value = self.max(Self(1e-30));
        let guess = Self(f32::from_bits(0x5f37_5a86 - (value.0.to_bits() >> 1)));
        value * (0..3).fold(guess, |guess, _| guess * (Self(1.5) - value * guess * guess * 0.5))
    }

    /// Evaluates a polynomial at `self`. The highest power's coefficient comes first.
    #[inline(always)]
    fn polynomial(self, [a, b, c, d, e]: [f32; 5]) -> Self {
        (((Self(a) * self + b) * self + c) * self + d) * self + e
    }

    /// A number that is not negative, raised to a power. The result is kept within 2 to the 60th, either way.
    #[inline(always)]
    pub fn power(self, exponent: f32) -> Self {
        if self.0 <= 0.0 && exponent > 0.0 {
            return Self::ZERO;
        }
        // The number is split into a power of two and a rest near 1, whose logarithm a short series gives.
        let bits = self.max(Self(1e-30)).0.to_bits() as i32;
        let whole = (bits - 0x3f35_04f3) >> 23;
        let rest = Self(f32::from_bits((bits - (whole << 23)) as u32));
        let ratio = (rest - 1.0) * (rest + 1.0).inverse();
        let series = (ratio * ratio).polynomial([0.320_598_9, 0.412_198_6, 0.577_078, 0.961_796_7, 2.885_39]);
        let scaled = ((ratio * series + whole as f32) * exponent).clamp(-60.0, 60.0);
        let whole = (scaled + 0.5).0.floor();
        let part = scaled - whole;
        let series =
            part.polynomial([0.000_154_035_3, 0.001_333_355_8, 0.009_618_129, 0.055_504_11, 0.240_226_5]);
        ((series * part + std::f32::consts::LN_2) * part + 1.0)
            * f32::from_bits(((whole as i32 + 127) << 23) as u32)
    }
}
