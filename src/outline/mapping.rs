//! Puts an outline's points on the pixel grid, in fixed point. `cpu/pieces.rs` and `shaders/lines.wgsl` apply it.

use crate::geometry::Rect;

/// Placed points have this many bits below the pixel.
pub(crate) const FRACTION_BITS: u32 = 12;
pub(crate) const PIXEL: i32 = 1 << FRACTION_BITS;

/// Without antialiasing, placed points are rounded to multiples of this: a 256th of a pixel. On which side of a
/// line a pixel's centre lies can then be found exactly in 32 bits.
pub(crate) const HARD_STEP: i32 = PIXEL / 256;

/// An affine map to fixed point.
///
/// Each product is truncated on its own and the sums are integers. No compiler can fuse or reorder that,
/// so every device gets the same points, and whole pixels of translation change nothing else.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Mapping {
    pub linear: [f32; 4],
    pub translation: [i32; 2],
}

impl Mapping {
    /// The box around a mapped box, in fixed point.
    fn extremes(&self, [x0, y0, x1, y1]: [f32; 4]) -> [i32; 4] {
        let [a, b, c, d] = self.linear;
        let [e, f] = self.translation;
        if b == 0.0 && c == 0.0 && a > 0.0 && d > 0.0 {
            return [(a * x0) as i32 + e, (d * y0) as i32 + f, (a * x1) as i32 + e, (d * y1) as i32 + f];
        }
        let along = |from_x: f32, from_y: f32, shift: i32| {
            let [x0, x1, y0, y1] =
                [from_x * x0, from_x * x1, from_y * y0, from_y * y1].map(|term| term as i32);
            (x0.min(x1) + y0.min(y1) + shift, x0.max(x1) + y0.max(y1) + shift)
        };
        let ((x0, x1), (y0, y1)) = (along(a, c, e), along(b, d, f));
        [x0, y0, x1, y1]
    }

    /// The pixels that a box can touch.
    pub fn pixels_around(&self, bounds: [f32; 4]) -> Rect {
        let [x0, y0, x1, y1] = self.extremes(bounds);
        Rect::new(floor(x0), floor(y0), ceil(x1), ceil(y1))
    }

    /// The pixels that lie wholly inside a box. Empty if the mapping rotates or skews the box off the axes.
    pub fn pixels_inside(&self, bounds: [f32; 4]) -> Rect {
        let [a, b, c, d] = self.linear;
        if !((b == 0.0 && c == 0.0) || (a == 0.0 && d == 0.0)) {
            return Rect::EMPTY;
        }
        let [x0, y0, x1, y1] = self.extremes(bounds);
        Rect::new(ceil(x0), ceil(y0), floor(x1), floor(y1))
    }
}

fn floor(fixed: i32) -> i32 {
    fixed >> FRACTION_BITS
}

fn ceil(fixed: i32) -> i32 {
    floor(fixed + PIXEL - 1)
}
