//! Cuts a path into dashes.
//!
//! A dash's distance along its subpath follows from its number alone ([`Dash::extent`]). So the work is to map
//! distances to points, and to do so only where the dashes can be seen. For each subpath:
//!
//! 1. Measure each segment, which makes it a [`Leg`].
//! 2. Halve each leg into [`Stretch`]es, until each is hidden, or holds no end of a dash, or is even enough to
//!    interpolate a parameter from a distance. Visible dashes are counted against the limit here, before any of the
//!    subpath's dashes is built.
//! 3. Go through the dashes by number, and hand each to the stroker as an open subpath. All the dashes within a
//!    hidden stretch are skipped in one step.
//!
//! On a closed subpath, a last dash that runs into the first is joined to it, and a dash that covers the whole
//! subpath stays closed.
//!
//! Segments are always halved at the same places, so distances do not depend on what is visible.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use kurbo::{CubicBez, ParamCurve, ParamCurveArclen, ParamCurveDeriv, Point, Vec2};

use super::pen::Pen;
use super::{Piece, Stroker, end_directions, unit};
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_DASH_LINES;
use crate::geometry::flatten::{bend, is_resolved};
use crate::geometry::view::Segment;
use crate::geometry::{Bounds, Cap, Dash, PathView, PolygonSink, largest_scale_squared};

/// A stretch with this few dashes is not halved to find those that are hidden.
const FEW_DASHES: u64 = 4;

/// Past this many halvings, a parameter has no bits left.
const MAX_HALVINGS: u32 = 52;

/// Lengths that differ by less than this share of their size differ by rounding alone.
const NOISE: f64 = 1.0 / (1u64 << 48) as f64;

/// A segment that has a length.
struct Leg {
    curve: CubicBez,
    /// Set if it is a line.
    direction: Option<Vec2>,
    /// The distances along the subpath at which the leg starts and ends.
    along: [f64; 2],
    /// The leg's part of [`Dasher::stretches`].
    stretches: Range<usize>,
}

/// A part of a leg that is hidden, or has no end of a dash, or is short enough to interpolate in.
#[derive(Clone, Copy)]
struct Stretch {
    along: [f64; 2],
    t: [f64; 2],
    /// The difference of the curve's speeds at its ends, over their sum.
    speed_up: f64,
    is_hidden: bool,
}

impl Stretch {
    /// The leg's curve parameter at a distance along the subpath, clamped to this stretch.
    fn parameter_at(&self, distance: f64) -> f64 {
        let [from, to] = self.along;
        let rise = self.speed_up;
        if distance <= from || distance >= to {
            return self.t[usize::from(distance > from)];
        }
        // Speed is taken to change evenly, which makes distance a quadratic.
        let share = (distance - from) / (to - from);
        let root = 2.0 * share / (1.0 - rise + ((1.0 - rise).powi(2) + 4.0 * rise * share).max(0.0).sqrt());
        self.t[0] + root.min(1.0) * (self.t[1] - self.t[0])
    }
}

pub(crate) struct Dasher<'a> {
    dash: &'a Dash,
    pen: &'a Pen<'a>,
    /// The flattener's tolerance, in the path's units.
    tolerance: f64,
    /// Dashes outside this box cannot be seen, nor can their caps.
    near: Option<Bounds>,
    /// How many more dashes the limit allows.
    allowance: u64,
    /// The legs of the current subpath.
    legs: Vec<Leg>,
    stretches: Vec<Stretch>,
}

impl<'a> Dasher<'a> {
    pub fn new(dash: &'a Dash, pen: &'a Pen<'a>) -> Self {
        let to = pen.flattener;
        // The corner of a square cap reaches furthest.
        let reach = SQRT_2 * pen.reach;
        Self {
            dash,
            pen,
            tolerance: to.tolerance / largest_scale_squared(to.transform).sqrt(),
            near: to.visible.map(|visible| visible.inflated(reach, reach)),
            allowance: MAX_DASH_LINES / pen.lines_per_dash(),
            legs: Vec::new(),
            stretches: Vec::new(),
        }
    }

    pub fn stroke(
        mut self,
        path: PathView,
        stroker: &mut Stroker,
        sink: &mut impl PolygonSink,
    ) -> Result<()> {
        let mut outcome = Ok(());
        let mut last_point = Point::ZERO;
        path.for_each_segment(
            |point| point,
            |segment| match segment {
                _ if outcome.is_err() => {}
                Segment::Line(from, to) => (outcome, last_point) = (self.add_line(from, to), to),
                Segment::Curve(curve) => (outcome, last_point) = (self.add_curve(curve), curve.p3),
                Segment::End { closed } => {
                    self.subpath(closed, last_point, stroker, sink);
                    self.legs.clear();
                    self.stretches.clear();
                }
            },
        );
        outcome
    }

    fn add_line(&mut self, from: Point, to: Point) -> Result<()> {
        let Some((direction, length)) = unit(to - from) else { return Ok(()) };
        let curve = CubicBez::new(from, from.lerp(to, 1.0 / 3.0), from.lerp(to, 2.0 / 3.0), to);
        self.add_leg(curve, Some(direction), length)
    }

    fn add_curve(&mut self, curve: CubicBez) -> Result<()> {
        if end_directions(curve).is_none() {
            return Ok(());
        }
        self.add_leg(curve, None, self.length_of(curve))
    }

    fn add_leg(&mut self, curve: CubicBez, direction: Option<Vec2>, length: f64) -> Result<()> {
        let start = self.length();
        let first = self.stretches.len();
        let along = [start, start + length];
        let whole = Stretch { along, t: [0.0, 1.0], speed_up: 0.0, is_hidden: false };
        self.divide(curve, direction.is_some(), whole, MAX_HALVINGS)?;
        self.legs.push(Leg { curve, direction, along, stretches: first..self.stretches.len() });
        Ok(())
    }

    /// The length of the current subpath so far.
    fn length(&self) -> f64 {
        self.legs.last().map_or(0.0, |leg| leg.along[1])
    }

    /// A curve's arc length. Errors add up along a subpath, so each is kept far below the tolerance.
    fn length_of(&self, curve: CubicBez) -> f64 {
        let size = (curve.p3 - curve.p0).length() + bend(curve);
        curve.arclen((self.tolerance / 4096.0).min(1e-6 * size).max(NOISE * size))
    }

    /// Halves `part` of a leg, which `stretch` describes, and appends the resulting stretches in order.
    fn divide(&mut self, part: CubicBez, is_line: bool, stretch: Stretch, halvings: u32) -> Result<()> {
        let CubicBez { p0, p1, p2, p3 } = self.pen.flattener.transform * part;
        let hull = Bounds::of_points([p0, p1, p2, p3]);
        if self.near.is_some_and(|near| !near.meets(hull)) {
            self.stretches.push(Stretch { is_hidden: true, ..stretch });
            return Ok(());
        }
        let [from, to] = stretch.along;
        let first = self.dash.first_reaching(from);
        let dashes = self.dash.first_reaching(to).saturating_sub(first);
        let has_no_end = dashes == 0 && !(from..=to).contains(&self.dash.extent(first)[0]);
        let is_even = is_line || bend(part) <= self.tolerance.min((to - from) / 16.0) || !is_resolved(part);
        let is_culled = dashes <= FEW_DASHES || self.near.is_none_or(|near| near.contains(hull));
        if has_no_end || (is_even && is_culled) || halvings == 0 {
            ensure!(
                dashes <= self.allowance,
                LimitExceeded,
                "the dashes of one stroke flatten to more than the limit of {MAX_DASH_LINES} lines"
            );
            self.allowance -= dashes;
            let (start, end) = ((part.p1 - part.p0).length(), (part.p3 - part.p2).length());
            let speed_up = if start + end > 0.0 { (end - start) / (start + end) } else { 0.0 };
            self.stretches.push(Stretch { speed_up, ..stretch });
            return Ok(());
        }
        let (left, right) = part.subdivide();
        let [t0, t1] = stretch.t;
        let middle = if is_line { from.midpoint(to) } else { (from + self.length_of(left)).min(to) };
        let t = t0.midpoint(t1);
        self.divide(left, is_line, Stretch { along: [from, middle], t: [t0, t], ..stretch }, halvings - 1)?;
        self.divide(right, is_line, Stretch { along: [middle, to], t: [t, t1], ..stretch }, halvings - 1)
    }

    /// Strokes the dashes of the subpath whose legs have been added.
    fn subpath(&self, closed: bool, last_point: Point, stroker: &mut Stroker, sink: &mut impl PolygonSink) {
        let length = self.length();
        let pen = self.pen;
        let mut number = self.dash.first_reaching(0.0);
        // A dash that ends where the subpath starts leaves no dot.
        number += u64::from(matches!(self.dash.extent(number), [start, end] if start < 0.0 && end <= 0.0));
        let [first_start, first_end] = self.dash.extent(number);
        if self.legs.is_empty() {
            if first_start <= 0.0 {
                stroker.end_subpath(pen, false, last_point, sink);
            }
            return;
        }
        // A distance from here on counts as the subpath's end.
        let last = length - NOISE * length;
        // A closed subpath's first dash is held back until the last dash, which may run into it.
        let mut waiting = (closed && first_start <= 0.0 && first_end > 0.0).then_some(first_end);
        if waiting.is_some() && first_end >= last {
            self.trace(0.0, length, stroker);
            return stroker.end_subpath(pen, true, last_point, sink);
        }
        number += u64::from(waiting.is_some());
        let mut stretches = &self.stretches[..];
        while let [start, end] = self.dash.extent(number)
            && start < last
        {
            number += 1;
            while stretches.len() > 1 && stretches[0].along[1] <= start {
                stretches = &stretches[1..];
            }
            let Stretch { along: [from, to], is_hidden, .. } = stretches[0];
            if is_hidden && from < start && end < to {
                number = number.max(self.dash.first_reaching(to));
            } else if start < end || pen.style.caps() != [Cap::Butt; 2] {
                self.trace(start.max(0.0), end.min(length), stroker);
                if let Some(first_end) = waiting.take_if(|_| end >= last) {
                    self.trace(0.0, first_end, stroker);
                }
                stroker.end_subpath(pen, false, last_point, sink);
            }
        }
        if let Some(first_end) = waiting {
            self.trace(0.0, first_end, stroker);
            stroker.end_subpath(pen, false, last_point, sink);
        }
    }

    /// Gives the stroker the pieces between two distances along the subpath. A dash that passes a corner only by
    /// rounding error stops at the corner.
    fn trace(&self, start: f64, end: f64, stroker: &mut Stroker) {
        let noise = NOISE * (end + self.dash.period().min(self.length()));
        let first = self.legs.partition_point(|leg| leg.along[1] <= start + noise).min(self.legs.len() - 1);
        let later = self.legs[first + 1..].iter().take_while(|leg| leg.along[0] < end - noise);
        for leg in [&self.legs[first]].into_iter().chain(later) {
            let Leg { curve, along: [from, to], .. } = leg;
            let ends = [start, end];
            let [start, end] = ends.map(|distance| distance.clamp(*from, *to));
            if let Some(direction) = leg.direction {
                let at = |distance| {
                    if distance == *to { curve.p3 } else { curve.p0 + direction * (distance - from) }
                };
                stroker.add_piece(Piece::straight(at(start), at(end), direction, end - start));
                continue;
            }
            let stretches = &self.stretches[leg.stretches.clone()];
            let [t0, t1] = [start, end].map(|distance| {
                let index = stretches.partition_point(|stretch| stretch.along[1] < distance);
                stretches[index].parameter_at(distance)
            });
            let part = curve.subsegment(t0..t1);
            // The control points of a very short part would give it a direction at random.
            if end - start > 256.0 * NOISE * part.p0.to_vec2().length() && end_directions(part).is_some() {
                stroker.add_curve(part, self.pen);
            } else {
                stroker.add_piece(Piece::straight(part.p0, part.p3, direction_at(*curve, t0), 0.0));
            }
        }
    }
}

/// A curve's unit tangent at `t`. Where its velocity is 0, the direction in which it moves on, or else ends.
fn direction_at(curve: CubicBez, t: f64) -> Vec2 {
    let tangent = unit(curve.deriv().eval(t).to_vec2()).map(|(direction, _)| direction);
    let onward = || end_directions(curve.subsegment(t..1.0)).map(|(start, _)| start);
    let last = || end_directions(curve).map(|(_, end)| end);
    tangent.or_else(onward).or_else(last).unwrap_or(Vec2::new(1.0, 0.0))
}
