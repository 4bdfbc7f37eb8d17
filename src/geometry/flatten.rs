//! Converts curves to lines, and fills to polygons.
//!
//! A cubic is cut into equal steps of its parameter. Its second derivative bounds how far a chord strays, which
//! gives the number of steps without trying any.

use kurbo::{Affine, CubicBez, ParamCurve, Point, Vec2};

use super::view::Segment;
use super::{Bounds, PathView, Strand};

/// Takes closed polygons, a point at a time.
pub(crate) trait PolygonSink {
    fn point(&mut self, point: Point);

    fn points(&mut self, points: impl Iterator<Item = Point>) {
        for point in points {
            self.point(point);
        }
    }

    /// Takes a stroke's points, each with the strand of the line that leads to it. The last point of a polygon
    /// repeats its first.
    fn stroke_points(&mut self, points: impl Iterator<Item = (Point, Strand)>) {
        self.points(points.map(|(point, _)| point));
    }

    /// Joins the last point to the first. The next point starts another polygon.
    fn close(&mut self);

    /// Whether it has been given more points than it can take, so that making more is wasted.
    fn is_full(&self) -> bool {
        false
    }
}

impl PolygonSink for Bounds {
    fn point(&mut self, point: Point) {
        *self = self.including(point);
    }

    fn close(&mut self) {}
}

/// A curve that needs more equal steps than this is halved first. Each half then gets only the steps that it needs
/// itself, and a hidden half gets none.
const EVEN_STEPS: f64 = 12.0;
const MAX_STEPS: f64 = 32.0;

/// Up to this many steps, the quick estimate from [`bend`] is used without trying [`sideways_bend`].
const FEW_STEPS: u32 = 5;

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
        // Each segment gives all its points but the last, which is the next segment's first.
        let mut end = Point::ZERO;
        path.for_each_segment(
            |point| self.transform * point,
            |segment| match segment {
                Segment::Line(from, to) => {
                    sink.point(from);
                    end = to;
                }
                Segment::Curve(_) if sink.is_full() => {}
                Segment::Curve(curve) => {
                    self.split(curve, None, 0.0, &mut |part, steps| {
                        let powers = Powers::of(part);
                        let step = f64::from(steps.max(1)).recip();
                        sink.points((0..steps.max(1)).map(|index| powers.point(f64::from(index) * step)));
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
    #[inline(always)]
    pub(super) fn split(
        &self,
        curve: CubicBez,
        transform: Option<Affine>,
        reach: f64,
        visit: &mut impl FnMut(CubicBez, u32) -> bool,
    ) -> bool {
        match self.steps(curve, transform, reach) {
            Some(steps) => visit(curve, steps),
            None => self.halve(curve, transform, reach, visit),
        }
    }

    fn halve(
        &self,
        curve: CubicBez,
        transform: Option<Affine>,
        reach: f64,
        visit: &mut impl FnMut(CubicBez, u32) -> bool,
    ) -> bool {
        <[_; 2]>::from(curve.subdivide()).into_iter().all(|half| self.split(half, transform, reach, visit))
    }

    /// The number of equal steps that a curve needs: 0 if it is hidden, and `None` if it should be halved first.
    #[inline(always)]
    fn steps(&self, curve: CubicBez, transform: Option<Affine>, reach: f64) -> Option<u32> {
        let placed = transform.map_or(curve, |transform| transform * curve);
        let hull = || Bounds::of_points([placed.p0, placed.p1, placed.p2, placed.p3]);
        if self.visible.is_some_and(|visible| !visible.meets(hull().inflated(reach, reach))) {
            return Some(0);
        }
        // A chord's error falls with the square of the steps. Short arcs are common, and need no root.
        let bend_squared = bend_squared(placed);
        let unit = self.tolerance / 0.75;
        let needs_more = |steps: u32| bend_squared >= (f64::from(steps * steps) * unit).powi(2);
        if !needs_more(FEW_STEPS) {
            return Some(1 + (1..FEW_STEPS).map(|steps| u32::from(needs_more(steps))).sum::<u32>());
        }
        let steps = (bend_squared.sqrt().min(sideways_bend(placed)) / unit).sqrt();
        let is_halved = steps > EVEN_STEPS && is_resolved(curve) && is_resolved(placed);
        (!is_halved).then(|| steps.min(MAX_STEPS) as u32 + 1)
    }
}

/// A curve as a polynomial, which is quicker to evaluate.
#[derive(Clone, Copy)]
pub(super) struct Powers {
    start: Point,
    factors: [Vec2; 3],
}

impl Powers {
    pub fn of(CubicBez { p0, p1, p2, p3 }: CubicBez) -> Self {
        let first = p1 - p0;
        let second = p2 - p1;
        let third = p3 - p2;
        Self {
            start: p0,
            factors: [3.0 * first, 3.0 * (second - first), (third - second) - (second - first)],
        }
    }

    pub fn point(&self, t: f64) -> Point {
        let [linear, square, cube] = self.factors;
        self.start + ((cube * t + square) * t + linear) * t
    }

    pub fn velocity(&self, t: f64) -> Vec2 {
        let [linear, square, cube] = self.factors;
        (cube * (3.0 * t) + 2.0 * square) * t + linear
    }
}

/// The larger second difference of a curve's control points. The chord strays by at most three quarters of this.
pub(super) fn bend(curve: CubicBez) -> f64 {
    bend_squared(curve).sqrt()
}

fn bend_squared(CubicBez { p0, p1, p2, p3 }: CubicBez) -> f64 {
    ((p0 - p1) + (p2 - p1)).hypot2().max(((p1 - p2) + (p3 - p2)).hypot2())
}

/// An upper bound on the part of a curve's [`bend`] that lies across its direction. The rest only changes its
/// speed.
fn sideways_bend(CubicBez { p0, p1, p2, p3 }: CubicBez) -> f64 {
    let legs = [p1 - p0, p2 - p1, p3 - p2];
    let chord = p3 - p0;
    // The velocity is always a weighted mean of the legs, and the acceleration of their differences, up to a
    // factor.
    let slowest =
        legs.iter().fold(f64::INFINITY, |least, leg| least.min(leg.dot(chord))) / chord.hypot2().sqrt();
    let crossed = [legs[0].cross(legs[1]), 0.5 * legs[0].cross(legs[2]), legs[1].cross(legs[2])];
    let most = crossed.iter().fold(0.0, |most, product| product.abs().max(most));
    if slowest > 0.0 { most / slowest } else { f64::INFINITY }
}

/// Whether a curve bends by more than the rounding noise of its coordinates.
pub(super) fn is_resolved(curve: CubicBez) -> bool {
    bend_squared(curve) > (16.0 * f64::EPSILON).powi(2) * curve.p0.to_vec2().hypot2()
}
