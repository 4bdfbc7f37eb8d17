//! A light and its surface, in the pixels of an upright grid.

use kurbo::{Affine, Point, Vec2};

use super::lattice::{Grid, Lattice};
use super::{Light, Lighting};
use crate::base::color::Color;
use crate::geometry::Rect;

/// The kinds of light.
pub(crate) mod light {
    pub const DISTANT: i32 = 0;
    pub const POINT: i32 = 1;
    pub const SPOT: i32 = 2;
}

#[derive(Clone, Debug)]
pub(super) struct Lamp {
    pub kind: i32,
    pub is_specular: bool,
    /// Gives each pixel's position from below the light.
    pub lattice: Lattice,
    /// The surface ends here, so its slope is found from one side.
    pub edges: Rect,
    /// The surface's height, strength and shininess; the colour; the direction towards a distant light, or in which a
    /// spot shines; the light's height; and a spot's focus and the cosine of its cone.
    pub numbers: [f32; 12],
}

impl Lamp {
    /// `color` is the light's, in the values that the node works on.
    pub fn new(lighting: Lighting, Color { r, g, b, .. }: Color, grid: Grid, edges: Rect) -> Self {
        let [across, _, _, down, ..] = grid.transform.as_coeffs();
        // Heights scale as SVG scales a length that has no direction.
        let rise = across.hypot(down) * std::f64::consts::FRAC_1_SQRT_2;
        let (kind, position, direction, focus, cone) = match lighting.light {
            Light::Distant { azimuth, elevation } => {
                let Vec2 { x, y } = Vec2::from_angle(azimuth) * elevation.cos();
                (light::DISTANT, [0.0; 3], [x, y, elevation.sin()], 1.0, 0.0)
            }
            Light::Point { position } => (light::POINT, position, [0.0; 3], 1.0, 0.0),
            Light::Spot { position, target, focus, cone } => {
                let way = [0, 1, 2].map(|axis| (target[axis] - position[axis]) * [across, down, rise][axis]);
                let length = way[0].hypot(way[1]).hypot(way[2]).max(f64::MIN_POSITIVE);
                (
                    light::SPOT,
                    position,
                    way.map(|part| part / length),
                    focus,
                    cone.abs().min(std::f64::consts::PI).cos(),
                )
            }
        };
        let below = grid.transform * Point::new(position[0], position[1]);
        let lattice = Lattice::new(grid, Affine::translate(-below.to_vec2()), Vec2::ZERO);
        let Lighting { height, strength, shininess, .. } = lighting;
        let [x, y, z] = direction.map(|part| part as f32);
        let above = (position[2] * rise) as f32;
        let numbers =
            [height, strength, shininess.unwrap_or(1.0), r, g, b, x, y, z, above, focus, cone as f32];
        Self { kind, is_specular: shininess.is_some(), lattice, edges, numbers }
    }
}
