//! The outline of a small stroked circle, which needs no stroker and cannot overlap itself.

use std::f64::consts::{PI, TAU};

use kurbo::{Affine, Point, Vec2};

use super::{Detail, MIN_STEADY_SIDE};
use crate::geometry::{PolygonSink, Shape, Style, largest_scale_squared};

/// How far its lines stray from the circles, in pixels at the level's own scale.
const STRAY: f64 = 1.0 / 24.0;

const MIN_CORNERS: usize = 8;

pub(super) struct Ring {
    /// From around the circle's centre to the level's pixels.
    transform: Affine,
    /// The inner one may be negative.
    radii: [f64; 2],
}

impl Ring {
    #[inline]
    pub fn of(shape: &Shape, detail: Detail) -> Option<Self> {
        let Style::Stroke(stroke) = shape.style else { return None };
        // A larger circle must be flattened like any path, since it may be compared with a path line by line.
        let is_small = shape.bounds.longest_side() * detail.scale() < MIN_STEADY_SIDE;
        let (center, radius) = (is_small && stroke.dash.is_none()).then(|| shape.figure.circle())??;
        let transform = Affine::scale(detail.scale()) * shape.transform.pre_translate(center.to_vec2());
        let half = 0.5 * stroke.width;
        (radius > 0.0 && half > 0.0).then_some(Self { transform, radii: [radius + half, radius - half] })
    }

    /// Regular polygons with the circles' areas. Both have as many corners, so that they never cross.
    pub fn flatten(&self, sink: &mut impl PolygonSink) {
        let largest = self.radii[0] * largest_scale_squared(self.transform).sqrt();
        let corners =
            ((PI * (largest / (3.0 * STRAY)).sqrt()).ceil() as usize).next_multiple_of(2).max(MIN_CORNERS);
        let angle = TAU / corners as f64;
        let (sine, cosine) = angle.sin_cos();
        for (radius, sine) in self.radii.into_iter().zip([sine, -sine]).filter(|(radius, _)| *radius > 0.0) {
            let mut at = Vec2::new(radius * (angle / sine.abs()).sqrt(), 0.0);
            sink.points((0..corners).map(|_| {
                at = Vec2::new(at.x * cosine - at.y * sine, at.x * sine + at.y * cosine);
                self.transform * Point::new(at.x, at.y)
            }));
            sink.close();
        }
    }
}
