//! Splits a transform so that moving by whole pixels changes nothing that geometry is derived from.

use kurbo::{Affine, Vec2};

use super::Bounds;

/// Translations snap to this many steps in a pixel.
const SUBPIXELS: f64 = 256.0;

/// The steps in a pixel for content with hard edges, where a 256th would open pinholes between two chunks.
const FINE_SUBPIXELS: f64 = (1 << 24) as f64;

/// An edge snaps up from this fraction of a pixel. Wayland's scales put edges on 120ths of a pixel. This threshold
/// lies between two 120ths, so rounding noise cannot separate two chunks that share an edge.
const SNAPS_UP_FROM: f64 = 0.5 - 1.0 / 240.0;

/// A box thinner than this many pixels is too faint to be widened to a whole pixel.
const THINNEST_SNAPPED: f64 = 1.0 / 16.0;

/// How the box around a chunk's scene, and that around its clip, are fitted to the pixels of each view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Snapping {
    /// They are not.
    #[default]
    Off,
    /// Each edge goes to the nearest line between pixels, so chunks that share an edge meet without a seam.
    Edges,
    /// The origin and the size are rounded, as Wayland's fractional scales are. So a client's buffer is copied 1:1.
    Size,
}

impl From<bool> for Snapping {
    fn from(snaps_edges: bool) -> Self {
        if snaps_edges { Self::Edges } else { Self::Off }
    }
}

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

    pub fn new(transform: Affine, has_hard_edges: bool) -> Self {
        let steps = if has_hard_edges { FINE_SUBPIXELS } else { SUBPIXELS };
        let split = |shift: f64| {
            let snapped = round(shift * steps) / steps;
            let nearest = round(snapped);
            let whole = if nearest > snapped { nearest - 1.0 } else { nearest };
            (whole, snapped - whole)
        };
        let [a, b, c, d, e, f] = transform.as_coeffs();
        let ((whole_x, part_x), (whole_y, part_y)) = (split(e), split(f));
        Self { local: Affine::new([a, b, c, d, part_x, part_y]), offset: Vec2::new(whole_x, whole_y) }
    }

    /// The placement, stretched so that each edge of `content` lands on a line between pixels, with opposite edges at
    /// least one pixel apart. By [`Snapping::Edges`], the box stays within the pixels that it touched. A placement that
    /// rotates or skews the box off the axes is returned unchanged.
    pub fn snapped(self, content: Bounds, snapping: Snapping) -> Self {
        if snapping == Snapping::Off {
            return self;
        }
        let linear = self.local.with_translation(Vec2::ZERO);
        let own = content.transformed(linear);
        let shift = self.local.translation();
        let lengths = [own.x1 - own.x0, own.y1 - own.y0];
        if !is_axis_aligned(linear) || !lengths.iter().all(|length| (THINNEST_SNAPPED..1e12).contains(length))
        {
            return self;
        }
        // The stretch, and the shift as a fraction and whole pixels. The fraction depends only on the stretch,
        // so a chunk that moves is prepared again only when its size in pixels changes.
        let fit = |start: f64, end: f64, shift: f64| {
            let nearest = |value: f64| (value + 1.0 - SNAPS_UP_FROM).floor();
            let [first, last] = [start, end].map(|edge| nearest(edge + shift));
            let (first, count) = match snapping {
                Snapping::Size => (first, nearest(end - start).max(1.0)),
                _ if first < last => (first, last - first),
                _ => ((start.midpoint(end) + shift).floor(), 1.0),
            };
            let stretch = count / (end - start);
            let whole = (-start * stretch).floor();
            (stretch, -start * stretch - whole, first + whole)
        };
        let (x, y) = (fit(own.x0, own.x1, shift.x), fit(own.y0, own.y1, shift.y));
        let local = linear.then_scale_non_uniform(x.0, y.0).with_translation(Vec2::new(x.1, y.1));
        Self { local, offset: self.offset + Vec2::new(x.2, y.2) }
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
    let first = a * a + b * b;
    let second = c * c + d * d;
    let skew = a * c + b * d;
    let half_gap = 0.5 * (first - second);
    0.5 * (first + second) + (half_gap * half_gap + skew * skew).sqrt()
}

/// What every length grows by, if that is the same in all directions and is not 0.
pub(crate) fn uniform_scale(transform: Affine) -> Option<f64> {
    let [a, b, c, d, ..] = transform.as_coeffs();
    let scale = a.hypot(b);
    let unevenness = (a - d).hypot(b + c).min((a + d).hypot(b - c));
    (scale > 0.0 && unevenness <= 1e-12 * scale).then_some(scale)
}
