//! Tells whether a shape covers a point, from the same polygons that paint it.

use kurbo::{Affine, Line, ParamCurveNearest, Point};

use super::{
    Bounds, Clamped, Figure, FillRule, Flattener, Lens, PolygonSink, Primitive, Projection, Shape, Spans,
    Stroker, Style, check_length, check_point,
};
use crate::base::error::Result;

/// Curves are followed to this many pixels, or to this share of a smaller shape.
const PRECISION: f64 = 1.0 / 256.0;

/// A point, and how near to it a shape must come.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    point: Point,
    tolerance: f64,
    /// What lies outside this box is not hit.
    area: Bounds,
}

impl Probe {
    pub fn new(point: Point, tolerance: f64) -> Result<Self> {
        check_point(point, "point")?;
        check_length(tolerance, "tolerance")?;
        Ok(Self { point, tolerance, area: Bounds::of_points([point]).inflated(tolerance, tolerance) })
    }

    /// The transform that stands for a placed projection at the point, unless its plane does not show there.
    pub fn through(&self, transform: Affine, projection: Projection) -> Option<Affine> {
        Lens::new(None, transform, projection).tangent_at_pixel(self.point)
    }

    /// Whether anything inside a transformed box could be hit.
    pub fn may_hit(&self, bounds: Bounds, transform: Affine) -> bool {
        self.area.meets(bounds.transformed(transform))
    }

    /// The box outside which nothing is hit.
    pub fn area(&self) -> Bounds {
        self.area
    }

    /// The points that it reaches, for erasers to narrow.
    pub fn window(&self) -> Result<Spans> {
        let (center, radius) = (Bounds::of_points([self.point]), self.tolerance.max(PRECISION));
        let disc = Shape::new(
            Figure::Primitive(Primitive::Round(center, radius)),
            &Style::Fill(FillRule::NonZero),
            Affine::IDENTITY,
        );
        Spans::of_box(disc.bounds).within(&disc, &Affine::IDENTITY.into(), true)
    }

    /// The probe to use for a clip's content, or `None` if the point itself is outside the clip.
    pub fn inside(&self, clip: &Shape, transform: Affine) -> Result<Option<Self>> {
        let is_inside = Self { tolerance: 0.0, ..*self }.hits(clip, transform, 1.0)?;
        Ok(is_inside.then(|| Self { area: self.area.intersect(clip.bounds.transformed(transform)), ..*self }))
    }

    /// Whether a shape is hit. `scale` is the scale at which the shape is flattened for painting.
    pub fn hits(&self, shape: &Shape, transform: Affine, scale: f64) -> Result<bool> {
        if !self.may_hit(shape.bounds, transform) || shape.density(scale) == 0.0 {
            return Ok(false);
        }
        let size = shape.bounds.transformed(transform).longest_side().min(1.0);
        self.hits_polygons(shape.rule(), |sink, visible| {
            let flattener = Flattener { transform, tolerance: PRECISION * size, visible: Some(visible) };
            shape.flatten(flattener, scale, &mut Stroker::default(), sink)
        })
    }

    /// Whether a polygon is hit.
    pub fn hits_polygon(&self, corners: &[Point], transform: Affine) -> bool {
        let outline = |sink: &mut Clamped<Winding>, _| {
            for &corner in corners.iter() {
                sink.point(transform * corner);
            }
            sink.close();
            Ok(())
        };
        self.may_hit(Bounds::of_points(corners.iter().copied()), transform)
            && self.hits_polygons(FillRule::NonZero, outline) == Ok(true)
    }

    /// Whether a transformed box is hit.
    pub fn hits_box(&self, bounds: Bounds, transform: Affine) -> bool {
        let Bounds { x0, y0, x1, y1 } = bounds;
        !bounds.is_empty()
            && self.hits_polygon(&[(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from), transform)
    }

    fn hits_polygons(
        &self,
        rule: FillRule,
        outline: impl FnOnce(&mut Clamped<Winding>, Bounds) -> Result<()>,
    ) -> Result<bool> {
        // The margin keeps lines that are clamped to the border of `limit` too far from the point to count as near.
        let margin = 2.0 * self.tolerance + 1.0;
        let limit = Bounds::of_points([self.point]).inflated(margin, margin);
        let mut winding = Winding { probe: *self, ends: None, number: 0, is_near: false };
        outline(&mut Clamped::new(&mut winding, limit), limit)?;
        Ok(winding.is_near
            || if rule == FillRule::EvenOdd { winding.number % 2 != 0 } else { winding.number != 0 })
    }
}

/// Counts how often polygons wind round a probe's point. As with pixels, left and top edges are inside.
struct Winding {
    probe: Probe,
    /// The current polygon's first and latest points.
    ends: Option<(Point, Point)>,
    number: i64,
    is_near: bool,
}

impl Winding {
    fn line(&mut self, from: Point, to: Point) {
        let Probe { point, tolerance, .. } = self.probe;
        let downward = i64::from(to.y > point.y) - i64::from(from.y > point.y);
        if downward as f64 * (to - from).cross(point - from) <= 0.0 {
            self.number += downward;
        }
        self.is_near |=
            tolerance > 0.0 && Line::new(from, to).nearest(point, 0.0).distance_sq <= tolerance * tolerance;
    }
}

impl PolygonSink for Winding {
    fn point(&mut self, point: Point) {
        let (first, latest) = self.ends.unwrap_or((point, point));
        self.line(latest, point);
        self.ends = Some((first, point));
    }

    fn close(&mut self) {
        if let Some((first, latest)) = self.ends.take() {
            self.line(latest, first);
        }
    }
}
