//! Maps between a filter's pixels and other grids, in fixed point, so that they do not depend on the steps' origin.

use kurbo::{Affine, Point, Vec2};

use super::Steps;
use crate::geometry::{Bounds, Rect, all_within, round};

/// One in fixed point.
const UNIT: f64 = (1u64 << 32) as f64;

/// In a layer that is squashed, one of the target's pixels spans at most this many upright pixels.
const MAX_FINENESS: f64 = 3.0;

/// Pixels that a filter's steps work on.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    /// From the filter's units to the pixels.
    pub transform: Affine,
    /// The pixel that the steps count from: a multiple of [`Steps::GRID`].
    pub base: Vec2,
}

impl Grid {
    /// The pixels that a box touches.
    pub(super) fn pixels(self, bounds: Bounds) -> Rect {
        bounds.transformed(self.transform).rounded_out().moved(-self.base).pixels_within(Steps::EVERYWHERE)
    }

    /// The grid whose axes are the layer's own, with the map from this one's pixels to its pixels.
    pub(super) fn upright(self) -> Option<(Self, Affine)> {
        let (transform, to_upright) = upright(self.transform)?;
        let base = ((to_upright * self.base.to_point()).to_vec2() / Steps::GRID).floor() * Steps::GRID;
        Some((Self { transform, base }, to_upright))
    }
}

/// The scale at which a turned or mirrored layer is filtered upright, and the map from the target's pixels to that.
/// `None` if the layer is upright already, or has no area.
pub(super) fn upright(transform: Affine) -> Option<(Affine, Affine)> {
    let [a, b, c, d, ..] = transform.as_coeffs();
    if b == 0.0 && c == 0.0 && a > 0.0 && d > 0.0 {
        return None;
    }
    let inverse = transform.with_translation(Vec2::ZERO).inverse();
    let [e, f, g, h, ..] = inverse.as_coeffs();
    let (across, down) =
        (a.hypot(b).min(MAX_FINENESS / e.hypot(g)), c.hypot(d).min(MAX_FINENESS / f.hypot(h)));
    let to_upright = inverse.then_scale_non_uniform(across, down);
    let origin = (to_upright * transform.translation().to_point()).to_vec2();
    let scale = Affine::scale_non_uniform(across, down).with_translation(origin);
    all_within(&to_upright.inverse().as_coeffs(), 1e4).then_some((scale, to_upright))
}

/// Gives each pixel a position with 32 bits on each side of the point. The whole part wraps round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    /// The position of the pixel at the steps' origin, and the steps to the right and down.
    origin: [i64; 2],
    steps: [[i64; 2]; 2],
}

impl Lattice {
    /// `map` takes the centres of a grid's pixels to their positions. Those count from `zero`, which is whole.
    pub fn new(grid: Grid, map: Affine, zero: Vec2) -> Self {
        let fixed = |Point { x, y }: Point| [x, y].map(|value| round(value * UNIT) as i128 as i64);
        let whole = |Vec2 { x, y }: Vec2| [x, y].map(|value| value as i128 as i64);
        let [a, b, c, d, ..] = map.as_coeffs();
        let steps = [fixed(Point::new(a, b)), fixed(Point::new(c, d))];
        let first = Self { origin: fixed(map * Point::new(0.5, 0.5)), steps }.at(whole(grid.base));
        Self { origin: [0, 1].map(|axis| first[axis].wrapping_sub(whole(zero)[axis] << 32)), steps }
    }

    fn at(&self, [x, y]: [i64; 2]) -> [i64; 2] {
        let [across, down] = self.steps;
        [0, 1].map(|axis| {
            self.origin[axis]
                .wrapping_add(across[axis].wrapping_mul(x))
                .wrapping_add(down[axis].wrapping_mul(y))
        })
    }

    /// The same map in floats, from a pixel's index.
    fn roughly(&self) -> Affine {
        let [[a, b], [c, d]] = self.steps;
        Affine::new([a, b, c, d, self.origin[0], self.origin[1]].map(|value| value as f64 / UNIT))
    }

    /// A box around the pixels that are read, between the whole positions, for an area.
    pub fn read_by(&self, area: Rect) -> Rect {
        Bounds::from(area)
            .transformed(self.roughly())
            .inflated(2.0, 2.0)
            .rounded_out()
            .pixels_within(Steps::EVERYWHERE)
    }

    /// A box around the pixels that read an area.
    pub fn reading(&self, area: Rect) -> Rect {
        let pixels = Bounds::from(area).inflated(1.0, 1.0).transformed(self.roughly().inverse());
        pixels.inflated(1.0, 1.0).rounded_out().pixels_within(Steps::EVERYWHERE)
    }

    /// The position of an area's first pixel, and both steps: x and then y of each, with the low word first.
    pub fn words(&self, area: Rect) -> [u32; 12] {
        let all = [self.at([area.x0.into(), area.y0.into()]), self.steps[0], self.steps[1]];
        std::array::from_fn(|index| (all[index / 4][index / 2 % 2] >> (32 * (index % 2))) as u32)
    }
}
