//! Splits a transform so that moving by whole pixels changes nothing that geometry is derived from.

use kurbo::{Affine, Vec2};

/// Translations snap to this many steps in a pixel.
const SUBPIXELS: f64 = 256.0;

/// A transform onto a target, as whole pixels and the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    /// The linear part, and a snapped translation of less than a pixel. It maps to *chunk pixels*.
    pub local: Affine,
    /// Whole pixels, from chunk pixels to the target's.
    pub offset: Vec2,
}

impl Placement {
    pub const IDENTITY: Self = Self { local: Affine::IDENTITY, offset: Vec2::ZERO };

    pub fn new(transform: Affine) -> Self {
        let split = |shift: f64| {
            let snapped = round(shift * SUBPIXELS) / SUBPIXELS;
            let nearest = round(snapped);
            let whole = if nearest > snapped { nearest - 1.0 } else { nearest };
            (whole, snapped - whole)
        };
        let [a, b, c, d, e, f] = transform.as_coeffs();
        let ((whole_x, part_x), (whole_y, part_y)) = (split(e), split(f));
        Self { local: Affine::new([a, b, c, d, part_x, part_y]), offset: Vec2::new(whole_x, whole_y) }
    }
}

/// The nearest whole number, ties to even. Baseline x86-64 would call libm for `round_ties_even`.
pub(crate) fn round(value: f64) -> f64 {
    const WHOLE_FROM: f64 = (1u64 << 52) as f64;
    let shift = WHOLE_FROM.copysign(value);
    if value.abs() < WHOLE_FROM { (value + shift) - shift } else { value }
}

/// Whether boxes map to boxes.
pub(crate) fn is_axis_aligned(transform: Affine) -> bool {
    let [a, b, c, d, ..] = transform.as_coeffs();
    (b == 0.0 && c == 0.0) || (a == 0.0 && d == 0.0)
}

/// The square of the most that a length can grow by.
pub(crate) fn largest_scale_squared(transform: Affine) -> f64 {
    let [a, b, c, d, ..] = transform.as_coeffs();
    let (first, second, skew) = (a * a + b * b, c * c + d * d, a * c + b * d);
    let half_gap = 0.5 * (first - second);
    0.5 * (first + second) + (half_gap * half_gap + skew * skew).sqrt()
}
