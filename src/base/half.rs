//! The pixels of a *float* frame: a [`Wide`] whose colours are half floats. Its alpha stays an integer, so all that asks
//! whether a pixel is opaque works on both kinds. `shaders/half.wgsl` is the GPU's version.

use super::exact::Exact;
use super::wide::{self, Wide};

/// The largest half float.
pub(crate) const MAX: f32 = 65_504.0;

/// Below this, halves are whole multiples of [`LEAST`].
pub(crate) const LEAST_NORMAL: f32 = 1.0 / 16_384.0;
pub(crate) const LEAST: f32 = 1.0 / 16_777_216.0;

/// The difference between the exponent biases of the two sizes, in place in an `f32`.
pub(crate) const BIAS: u32 = 112 << 23;

/// Premultiplied red, green and blue, and alpha from 0 to 1.
pub(crate) type Floats = [Exact; 4];

#[inline(always)]
pub(crate) fn decoded(code: u16) -> Exact {
    let magnitude = u32::from(code & 0x7fff);
    let value = match magnitude < 0x400 {
        true => magnitude as f32 * LEAST,
        false => f32::from_bits((magnitude << 13) + BIAS),
    };
    Exact(if code < 0x8000 { value } else { -value })
}

/// The nearest finite half. Zero has no sign.
#[inline(always)]
pub(crate) fn encoded(value: Exact) -> u16 {
    let magnitude = value.abs().min(Exact(MAX));
    let code = match magnitude.0 < LEAST_NORMAL {
        true => (magnitude * LEAST.recip() + 0.5).0 as u16,
        false => ((magnitude.0.to_bits() - BIAS + 0x1000) >> 13) as u16,
    };
    if value.0 < 0.0 && code != 0 { code | 0x8000 } else { code }
}

/// The channels of either kind of pixel.
#[inline(always)]
pub(crate) fn floats_of([r, g, b, a]: Wide, is_float: bool) -> Floats {
    let color = |code| if is_float { decoded(code) } else { Exact::unit_of(code) };
    [color(r), color(g), color(b), Exact::unit_of(a)]
}

/// The nearest pixel of either kind. An integer one has no colour above its alpha. Where a filter's ringing makes alpha
/// negative, the pixel is clear.
#[inline(always)]
pub(crate) fn pixel_of([r, g, b, a]: Floats, is_float: bool) -> Wide {
    let alpha = a.steps(wide::ONE.into()) as u16;
    let color = |value: Exact| match is_float {
        true if a.0 >= 0.0 => encoded(value),
        _ => (value.steps(wide::ONE.into()) as u16).min(alpha),
    };
    [color(r), color(g), color(b), alpha]
}

/// Divides the colours by alpha.
#[inline(always)]
pub(crate) fn straight([r, g, b, a]: Floats) -> Floats {
    let inverse = a.max(Exact(1e-6)).inverse();
    [r * inverse, g * inverse, b * inverse, a]
}

#[inline(always)]
pub(crate) fn premultiplied([r, g, b, a]: Floats) -> Floats {
    [r * a, g * a, b * a, a]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_finite_half_has_the_value_of_its_fields_and_is_found_again() {
        for code in (1..0x7c00u16).flat_map(|code| [code, code | 0x8000]) {
            let (exponent, fraction) = (i32::from(code >> 10 & 31), f64::from(code & 0x3ff) / 1024.0);
            let magnitude = (fraction + f64::from(exponent > 0)) * 2f64.powi(exponent.max(1) - 15);
            assert_eq!(f64::from(decoded(code).0), if code < 0x8000 { magnitude } else { -magnitude });
            assert_eq!(encoded(decoded(code)), code);
        }
    }
}
