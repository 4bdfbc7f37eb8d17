//! Finds the box around a stroke without stroking it.
//!
//! A stroke reaches furthest at the end of a segment, where a curve runs along an axis, or at a cap or a join.
//! Only a curve that turns more tightly than the pen can reach further elsewhere.

use std::collections::VecDeque;
use std::f64::consts::SQRT_2;

use kurbo::{Affine, CubicBez, ParamCurve, ParamCurveDeriv, ParamCurveExtrema, Point, Vec2};
use smallvec::SmallVec;

use super::{end_directions, normal, unit};
use crate::geometry::flatten::{bend, is_resolved};
use crate::geometry::view::Segment;
use crate::geometry::{Bounds, Cap, Figure, Join, PathView, Primitive, Stroke, Verb, is_axis_aligned};

/// Extremes are found to this share of a curve's size.
const PRECISION: f64 = 1e-7;

/// How finely, and into how many parts, a curve is cut to find its extremes. Parts left over get a safe margin.
const MAX_HALVINGS: u32 = 16;
const MAX_PARTS: u32 = 1024;

/// A longer polyline is first measured by its points alone, so that most of its lines can be passed over.
const MANY_POINTS: usize = 32;

/// The tight box around a stroke and `known`. For a dashed stroke, the box holds the dashes at every offset.
pub(crate) fn measure(figure: Figure, style: &Stroke, transform: Affine, known: Bounds) -> Bounds {
    let radius = 0.5 * style.width;
    if radius == 0.0 {
        return known;
    }
    let [a, b, c, d, ..] = transform.as_coeffs();
    let axes = [Vec2::new(a, c), Vec2::new(b, d)];
    let reach = Vec2::new(axes[0].hypot2().sqrt(), axes[1].hypot2().sqrt()) * radius;
    let is_smooth_loop = matches!(figure, Figure::Primitive(Primitive::Round(_, corner)) if corner > 0.0)
        && style.dash.is_none();
    // Such a stroke is exactly the points within a radius of the path.
    if is_smooth_loop || style.is_all_round() {
        return known.hull(figure.bounds_under(transform).inflated(reach.x, reach.y));
    }
    let around_points = around_long_polyline(figure, style, transform);
    let known = known.hull(around_points);
    let settled = settled_area(known, transform, reach * style.reach());
    let tight_curves = SmallVec::new();
    let mut extremes =
        Extremes { style, radius, transform, axes, reach, bounds: known, settled, tight_curves };
    figure.with_path(|path| {
        if around_points.is_empty() { extremes.add_path(path) } else { extremes.add_polyline(path) }
    });
    // Tight curves are costly, so they come last, when the box may already hold all that they can reach.
    for curve in std::mem::take(&mut extremes.tight_curves) {
        let slack = reach * PRECISION;
        if !extremes.bounds.inflated(slack.x, slack.y).contains(extremes.around(transform * curve, 1.0)) {
            extremes.add_reversals(curve);
        }
    }
    extremes.bounds
}

/// The box around the points of a long, solid polyline, whose stroke covers them all. Empty for any other path.
fn around_long_polyline(figure: Figure, style: &Stroke, transform: Affine) -> Bounds {
    let is_polyline =
        |path: PathView| path.verbs[1..].iter().fold(true, |all, &verb| all & (verb == Verb::Line));
    let is_long = figure.point_count() > MANY_POINTS && style.dash.is_none() && is_axis_aligned(transform);
    let hull = if is_long && figure.with_path(is_polyline) { figure.hull() } else { Bounds::EMPTY };
    if hull.longest_side() > 0.0 { hull.transformed(transform) } else { Bounds::EMPTY }
}

/// Where a path can run without a stroke of this reach leaving `known`.
fn settled_area(known: Bounds, transform: Affine, reach: Vec2) -> Bounds {
    let inner = known.inflated(-reach.x, -reach.y);
    let back = transform.inverse();
    if is_axis_aligned(transform) && back.is_finite() { inner.transformed(back) } else { Bounds::EMPTY }
}

struct Extremes<'a> {
    style: &'a Stroke,
    radius: f64,
    transform: Affine,
    /// The directions in which x and y grow fastest after the transform.
    axes: [Vec2; 2],
    /// How far a round pen reaches in x and in y after the transform.
    reach: Vec2,
    bounds: Bounds,
    /// Segments within this box, in the path's space, are *settled*: their stroke cannot enlarge `bounds`.
    settled: Bounds,
    /// Curves that may turn as tightly as the pen, kept for [`Self::add_reversals`].
    tight_curves: SmallVec<[CubicBez; 4]>,
}

impl Extremes<'_> {
    #[inline(always)]
    fn is_settled(&self, segment: Segment) -> bool {
        let hull = match segment {
            Segment::Line(from, to) if from != to => Bounds::of_points([from, to]),
            Segment::Curve(CubicBez { p0, p1, p2, p3 }) if p0 != p3 => Bounds::of_points([p0, p1, p2, p3]),
            _ => return false,
        };
        self.settled.contains(hull)
    }

    /// Adds each run of points that are not settled, with the lines into it and out of it.
    fn add_polyline(&mut self, PathView { verbs, points }: PathView) {
        let settled = self.settled;
        let is_settled = |point: &Point| settled.contains(Bounds::new(point.x, point.y, point.x, point.y));
        let mut end = 0;
        while let Some(skipped) = points[end..].iter().position(|point| !is_settled(point)) {
            let start = end + skipped;
            end = start + points[start..].iter().position(is_settled).unwrap_or(points.len() - start);
            let points = &points[start.saturating_sub(1)..points.len().min(end + 1)];
            self.add_path(PathView { verbs: &verbs[..points.len()], points });
        }
    }

    fn add_path(&mut self, path: PathView) {
        // Where the subpath starts and its direction there, and the latest direction.
        let mut ends: Option<((Point, Vec2), Vec2)> = None;
        let mut at = Point::ZERO;
        path.for_each_segment(
            |point| point,
            #[inline(always)]
            |segment| match segment {
                Segment::End { closed } => self.end_subpath(ends.take(), at, closed),
                Segment::Line(from, to) | Segment::Curve(CubicBez { p0: from, p3: to, .. }) => {
                    // A settled segment's joins and caps add nothing either, so any direction will do.
                    let any = Vec2::new(1.0, 0.0);
                    let before = ends.map(|(_, before)| before);
                    let directions = if self.is_settled(segment) {
                        Some((any, any))
                    } else {
                        self.add_segment(segment, before)
                    };
                    if let Some((start, end)) = directions {
                        ends = Some((ends.map_or((from, start), |(first, _)| first), end));
                    }
                    at = to;
                }
            },
        );
    }

    /// Adds a segment and its join to the previous segment. Returns its directions at both ends, if it has a
    /// length.
    fn add_segment(&mut self, segment: Segment, before: Option<Vec2>) -> Option<(Vec2, Vec2)> {
        let (from, to, (start, end)) = match segment {
            Segment::Line(from, to) => (from, to, unit(to - from).map(|(along, _)| (along, along))?),
            Segment::Curve(curve) => (curve.p0, curve.p3, end_directions(curve)?),
            Segment::End { .. } => return None,
        };
        self.add_across(from, start);
        self.add_across(to, end);
        if let Segment::Curve(curve) = segment {
            self.add_curve(curve);
        }
        if self.style.dash.is_some() {
            // A dash may start or end anywhere.
            self.add_caps([from; 2], [start; 2]);
            self.add_caps([to; 2], [end; 2]);
        }
        if let Some(before) = before {
            self.add_join(from, before, start);
        }
        Some((start, end))
    }

    fn end_subpath(&mut self, ends: Option<((Point, Vec2), Vec2)>, at: Point, closed: bool) {
        let across = Vec2::new(1.0, 0.0);
        let ((first, start), end) = ends.unwrap_or(((at, across), across));
        if closed && ends.is_some() {
            return self.add_join(at, end, start);
        }
        self.add_caps([first, at], [start, end]);
    }

    fn add(&mut self, point: Point) {
        self.bounds = self.bounds.including(self.transform * point);
    }

    /// Adds both ends of the pen.
    fn add_across(&mut self, at: Point, direction: Vec2) {
        let across = normal(direction) * self.radius;
        self.add(at + across);
        self.add(at - across);
    }

    fn add_curve(&mut self, curve: CubicBez) {
        let placed = self.transform * curve;
        if let Some(radii) = self.dash_cap_radii() {
            return self.bounds = self.bounds.hull(self.around(placed, radii));
        }
        let steps = [placed.p1 - placed.p0, placed.p2 - placed.p1, placed.p3 - placed.p2];
        let turns_back = |[a, b, c]: [f64; 3]| a.min(b).min(c) < 0.0 && a.max(b).max(c) > 0.0;
        if turns_back(steps.map(|step| step.x)) || turns_back(steps.map(|step| step.y)) {
            for t in placed.extrema() {
                if let Some((direction, _)) = unit(curve.deriv().eval(t).to_vec2()) {
                    self.add_across(curve.eval(t), direction);
                }
            }
        }
        if reversal(curve, self.radius) > 0.0 {
            self.tight_curves.push(curve);
        }
    }

    /// How far from the path the caps of dashes get, in radii, if they have caps.
    fn dash_cap_radii(&self) -> Option<f64> {
        let radii = self.style.caps().into_iter().filter_map(|cap| match cap {
            Cap::Butt => None,
            Cap::Round => Some(1.0),
            Cap::Square => Some(SQRT_2),
        });
        self.style.dash.as_ref().and_then(|_| radii.reduce(f64::max))
    }

    /// The box around all that lies within some radii of a transformed curve.
    fn around(&self, placed: CubicBez, radii: f64) -> Bounds {
        let kurbo::Rect { x0, y0, x1, y1 } = placed.bounding_box();
        Bounds::new(x0, y0, x1, y1).inflated(radii * self.reach.x, radii * self.reach.y)
    }

    /// Adds the caps of a start and an end, at which the path runs in these directions.
    fn add_caps(&mut self, [start, end]: [Point; 2], directions: [Vec2; 2]) {
        let [start_cap, end_cap] = self.style.caps();
        self.add_cap(start_cap, start, -directions[0]);
        self.add_cap(end_cap, end, directions[1]);
    }

    fn add_cap(&mut self, cap: Cap, at: Point, outward: Vec2) {
        match cap {
            Cap::Butt => {}
            Cap::Round => self.add_arc(at, outward, -outward),
            Cap::Square => self.add_across(at + outward * self.radius, outward),
        }
    }

    fn add_join(&mut self, at: Point, before: Vec2, after: Vec2) {
        if before == after || self.style.join == Join::Bevel {
            return;
        }
        if self.style.join == Join::Round {
            return self.add_arc(at, before, after);
        }
        let cosine = before.dot(after);
        let outward = self.radius.copysign(before.cross(after));
        if self.style.is_within_miter_limit(cosine) {
            self.add(at + (normal(before) + normal(after)) * (outward / (1.0 + cosine)));
        } else if self.style.join == Join::MiterClip {
            let past = self.style.clipped_miter_side(cosine);
            self.add(at + normal(before) * outward + before * past);
            self.add(at + normal(after) * outward - after * past);
        }
    }

    /// Adds the pen's arc on the outside of a turn from one direction to another.
    fn add_arc(&mut self, center: Point, before: Vec2, after: Vec2) {
        for axis in self.axes.into_iter().flat_map(|axis| [axis, -axis]) {
            if axis.dot(before) >= 0.0 && axis.dot(after) <= 0.0 {
                self.add(center + unit(axis).map_or(Vec2::ZERO, |(axis, _)| axis * self.radius));
            }
        }
    }

    /// Bisects towards the places where a curve turns exactly as tightly as the pen. The pen's inner end reverses
    /// there, so it can be an extreme.
    fn add_reversals(&mut self, curve: CubicBez) {
        let negligible = PRECISION * (self.radius + bend(curve));
        // Small parts far from the origin would lose their directions to rounding.
        let origin = curve.p0.to_vec2();
        let place = self.transform.pre_translate(origin);
        let mut parts = VecDeque::from([(Affine::translate(-origin) * curve, 0)]);
        for _ in 0..MAX_PARTS {
            let Some((part, halvings)) = parts.pop_front() else { return };
            let CubicBez { p0, p1, p2, p3 } = place * part;
            let most = Bounds::of_points([p0, p1, p2, p3]).inflated(self.reach.x, self.reach.y);
            if self.bounds.contains(most) || reversal(part, self.radius) <= negligible {
                continue;
            }
            let (left, right) = part.subdivide();
            let (Some((start, before)), Some((after, end))) = (end_directions(left), end_directions(right))
            else {
                continue;
            };
            self.add_across(right.p0 + origin, after);
            // At a cusp the pen rotates on the spot.
            let is_a_point = halvings == MAX_HALVINGS || !is_resolved(part);
            if before.dot(after) < 0.0 || (is_a_point && start.dot(end) < 0.0) {
                self.add_arc(right.p0 + origin, after, -after);
                self.add_arc(right.p0 + origin, -after, after);
            }
            if !is_a_point {
                parts.extend([left, right].map(|half| (half, halvings + 1)));
            }
        }
        let reached = self.bounds;
        for (part, _) in parts {
            let placed = place * part;
            let radii = reversal(part, self.radius) / self.radius;
            // The pen's ends stay this near to where they start, which is within the bounds.
            let near = reached.inflated(radii * self.reach.x, radii * self.reach.y);
            let most = self.around(placed, 1.0);
            self.bounds = self.bounds.hull(if radii < 2.0 { most.intersect(near) } else { most });
        }
    }
}

/// An upper bound on how far an end of the pen travels along a curve, if that end may reverse there. Otherwise 0.
fn reversal(CubicBez { p0, p1, p2, p3 }: CubicBez, radius: f64) -> f64 {
    let steps = [p1 - p0, p2 - p1, p3 - p2];
    let chord = p3 - p0;
    let range = |[a, b, c]: [f64; 3]| (a.min(b).min(c), a.max(b).max(c));
    // These bound the curve's derivative, and its cross product with the second derivative.
    let slowest = 3.0 * range(steps.map(|step| step.dot(chord))).0 / chord.hypot2().sqrt();
    let fastest = 3.0 * range(steps.map(Vec2::hypot2)).1.sqrt();
    let (low, high) =
        range([steps[0].cross(steps[1]), 0.5 * steps[0].cross(steps[2]), steps[1].cross(steps[2])]);
    if slowest.is_nan() || slowest <= 0.0 {
        return f64::INFINITY;
    }
    // The curvature, times the radius.
    let least = 18.0 * radius * low.max(-high).max(0.0) / fastest.powi(3);
    let most = 18.0 * radius * high.max(-low) / slowest.powi(3);
    if most < 1.0 || least > 1.0 { 0.0 } else { fastest * (most - least) }
}
