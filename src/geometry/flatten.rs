//! Turns curves into lines, and fills into polygons.

use kurbo::{Affine, CubicBez, ParamCurve, Point};

use super::view::Segment;
use super::{Bounds, PathView};

/// Takes closed polygons, a point at a time.
pub(crate) trait PolygonSink {
    fn point(&mut self, point: Point);
    /// Joins the last point to the first. The next point starts another polygon.
    fn close(&mut self);
}

impl PolygonSink for Bounds {
    fn point(&mut self, point: Point) {
        *self = self.including(point);
    }

    fn close(&mut self) {}
}

/// A curve that needs more equal steps than this is halved first, so that hidden halves can be skipped.
const MAX_STEPS: f64 = 32.0;

/// Where polygons go, and how closely they follow their curves there.
#[derive(Clone, Copy)]
pub(crate) struct Flattener {
    pub transform: Affine,
    /// The furthest that a line strays from its curve, after the transform.
    pub tolerance: f64,
    /// Outside this box, a curve may become its chord.
    pub visible: Option<Bounds>,
}

impl Flattener {
    pub fn fill(&self, path: PathView, sink: &mut impl PolygonSink) {
        // Each segment gives its points but the last, which the next one starts with.
        let mut end = Point::ZERO;
        path.for_each_segment(
            |point| self.transform * point,
            |segment| match segment {
                Segment::Line(from, to) => {
                    sink.point(from);
                    end = to;
                }
                Segment::Curve(curve) => {
                    self.split(curve, Affine::IDENTITY, 0.0, &mut |part, steps| {
                        sink.point(part.p0);
                        for step in 1..steps {
                            sink.point(part.eval(f64::from(step) / f64::from(steps)));
                        }
                        true
                    });
                    end = curve.p3;
                }
                Segment::End { .. } => {
                    sink.point(end);
                    sink.close();
                }
            },
        );
    }

    /// Visits the parts of `curve`, each with the number of equal steps that it needs once `transform` is
    /// applied. A part further than `reach` from the visible box gets 0. It stops once `visit` returns false.
    pub(super) fn split(
        &self,
        curve: CubicBez,
        transform: Affine,
        reach: f64,
        visit: &mut impl FnMut(CubicBez, u32) -> bool,
    ) -> bool {
        let placed = transform * curve;
        let hull = || Bounds::of_points([placed.p0, placed.p1, placed.p2, placed.p3]);
        if self.visible.is_some_and(|visible| !visible.meets(hull().inflated(reach, reach))) {
            return visit(curve, 0);
        }
        let steps = (0.75 * bend(placed) / self.tolerance).sqrt();
        if steps > MAX_STEPS && is_resolved(curve) && is_resolved(placed) {
            let halves = curve.subdivide();
            self.split(halves.0, transform, reach, visit) && self.split(halves.1, transform, reach, visit)
        } else {
            visit(curve, steps.min(MAX_STEPS) as u32 + 1)
        }
    }
}

/// A chord strays from its curve by at most three quarters of this.
pub(super) fn bend(CubicBez { p0, p1, p2, p3 }: CubicBez) -> f64 {
    ((p0 - p1) + (p2 - p1)).hypot2().max(((p1 - p2) + (p3 - p2)).hypot2()).sqrt()
}

/// Whether a curve bends by more than the rounding noise of its coordinates.
pub(super) fn is_resolved(curve: CubicBez) -> bool {
    bend(curve) > 16.0 * f64::EPSILON * curve.p0.to_vec2().length()
}
