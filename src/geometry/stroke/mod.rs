//! Turns strokes into polygons for the non-zero rule.
//!
//! A stroke is a sum of quadrilaterals and wedges that all wind the same way, so it has no holes however
//! wide it is. Their shared edges cancel, which leaves one chain of points along each side.

pub(super) mod bounds;
pub(super) mod dash;
pub(super) mod dasher;
pub(super) mod style;

use std::f64::consts::FRAC_PI_2;

use kurbo::{CubicBez, ParamCurve, ParamCurveDeriv, Point, Vec2};

use self::dasher::Dasher;
use super::view::Segment;
use super::{Cap, Flattener, Join, PathView, PolygonSink, Stroke, largest_scale_squared};
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_STROKE_LINES;

/// A line, or a stretch of curve short enough that both sides of its stroke are straight.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    from: Point,
    to: Point,
    /// Unit directions at each end.
    start: Vec2,
    end: Vec2,
    /// How much a neighbour's join may cut off: a line's length, and 0 for anything else.
    slack: f64,
    /// Whether it continues a curve, so that the pen turns about `from` and makes no join.
    continues: bool,
}

impl Piece {
    fn line(from: Point, to: Point, continues: bool) -> Option<Self> {
        let (direction, slack) = unit(to - from)?;
        Some(Self { from, to, start: direction, end: direction, slack, continues })
    }

    /// Part of a line, whose own direction is more exact than its ends would give.
    pub fn straight(from: Point, to: Point, direction: Vec2, length: f64) -> Self {
        Self { from, to, start: direction, end: direction, slack: length, continues: false }
    }

    /// No length, only a direction for a cap or a join to use.
    fn pivot(at: Point, direction: Vec2, continues: bool) -> Self {
        Self { from: at, to: at, start: direction, end: direction, slack: 0.0, continues }
    }
}

pub(super) fn unit(vector: Vec2) -> Option<(Vec2, f64)> {
    let length = vector.hypot2().sqrt();
    (length > 0.0).then(|| (vector * length.recip(), length))
}

/// How often a stretch of curve is halved to follow a tight turn. What is left is treated as a cusp.
const MAX_HALVINGS: u32 = 12;

/// The points that each straight piece may add to a side before they count towards the limit.
const FREE_POINTS: usize = 32;

/// Working memory for stroking.
#[derive(Default)]
pub(crate) struct Stroker {
    pieces: Vec<Piece>,
    side: Vec<Point>,
    /// How many of the pieces come from curves.
    curved: usize,
    /// A pen far wider than the picture brings all of a vast curve into it, and makes each join a vast arc.
    is_past_limit: bool,
}

impl Stroker {
    pub fn stroke(
        &mut self,
        path: PathView,
        style: &Stroke,
        to: &Flattener,
        sink: &mut impl PolygonSink,
    ) -> Result<()> {
        let Some(pen) = Pen::new(style, to) else { return Ok(()) };
        let mut dashed = Ok(());
        match &style.dash {
            Some(dash) => dashed = Dasher::new(dash, &pen).stroke(path, self, sink),
            None => self.stroke_solid(path, &pen, sink),
        }
        let fits = !self.is_past_limit;
        if !fits {
            *self = Self::default();
        }
        ensure!(
            fits,
            LimitExceeded,
            "the curves and joins of a stroke's subpath flatten to more than the limit of {MAX_STROKE_LINES} lines"
        );
        dashed
    }

    fn stroke_solid(&mut self, path: PathView, pen: &Pen, sink: &mut impl PolygonSink) {
        let mut last_point = Point::ZERO;
        path.for_each_segment(
            |point| point,
            |segment| match segment {
                Segment::Line(from, to) => {
                    self.pieces.extend(Piece::line(from, to, false));
                    last_point = to;
                }
                Segment::Curve(curve) => {
                    self.add_curve(curve, pen);
                    last_point = curve.p3;
                }
                Segment::End { closed } => self.end_subpath(pen, closed, last_point, sink),
            },
        );
    }

    /// Outlines what has been added, or if nothing has, a dot.
    pub(super) fn end_subpath(&mut self, pen: &Pen, closed: bool, dot: Point, sink: &mut impl PolygonSink) {
        let is_dot = self.pieces.is_empty();
        if is_dot {
            self.pieces.push(Piece::pivot(dot, Vec2::new(1.0, 0.0), false));
        }
        if !self.is_past_limit {
            self.outline(pen, closed && !is_dot, sink);
        }
        self.pieces.clear();
        self.curved = 0;
    }

    pub(super) fn add_piece(&mut self, piece: Piece) {
        self.pieces.push(piece);
    }

    pub(super) fn add_curve(&mut self, curve: CubicBez, pen: &Pen) {
        let Some((start, end)) = end_directions(curve).filter(|_| !self.is_past_limit) else { return };
        let straight = self.pieces.len() - self.curved;
        self.pieces.push(Piece::pivot(curve.p0, start, false));
        pen.flattener.split(curve, pen.flattener.transform, pen.reach, &mut |part, steps| {
            self.add_part(part, steps, pen);
            self.curved = self.pieces.len() - straight;
            self.is_past_limit = self.curved > MAX_STROKE_LINES;
            !self.is_past_limit
        });
        if self.pieces.last().is_some_and(|piece| piece.end != end) {
            self.pieces.push(Piece::pivot(curve.p3, end, true));
        }
    }

    fn add_part(&mut self, part: CubicBez, steps: u32, pen: &Pen) {
        let Some((start, end)) = end_directions(part).filter(|_| steps > 0) else {
            return self.pieces.extend(Piece::line(part.p0, part.p3, true));
        };
        let mut from = Sample { t: 0.0, point: part.p0, direction: start };
        for step in 1..steps {
            let to = Sample::at(&part, f64::from(step) / f64::from(steps), from.direction);
            self.add_stretch(&part, from, to, pen, MAX_HALVINGS);
            from = to;
        }
        let to = Sample { t: 1.0, point: part.p3, direction: end };
        self.add_stretch(&part, from, to, pen, MAX_HALVINGS);
    }

    fn add_stretch(&mut self, curve: &CubicBez, from: Sample, to: Sample, pen: &Pen, halvings: u32) {
        let chord = Piece::line(from.point, to.point, true);
        let is_flat = |chord: &Piece| [from, to].iter().all(|at| at.direction.dot(chord.start) >= pen.flat);
        let Some(line) = chord.filter(is_flat) else {
            if halvings == 0 {
                return self.pieces.extend(chord);
            }
            let middle = Sample::at(curve, 0.5 * (from.t + to.t), from.direction);
            self.add_stretch(curve, from, middle, pen, halvings - 1);
            return self.add_stretch(curve, middle, to, pen, halvings - 1);
        };
        // Where the pen is wider than the turn, the inner side would run backwards.
        let is_gentle = pen.radius * (to.direction - from.direction).cross(line.start).abs() < line.slack;
        let (start, end) = if is_gentle { (from.direction, to.direction) } else { (line.start, line.end) };
        self.pieces.push(Piece { start, end, slack: 0.0, ..line });
    }

    fn outline(&mut self, pen: &Pen, closed: bool, sink: &mut impl PolygonSink) {
        let (first, last) = (self.pieces[0], self.pieces[self.pieces.len() - 1]);
        if closed {
            // If every join of a loop cut its overlap away, a point inside them all would be left bare.
            self.pieces[0].slack *= 0.5;
        }
        let most = MAX_STROKE_LINES + FREE_POINTS * (self.pieces.len() - self.curved);
        for radius in [pen.radius, -pen.radius] {
            let side = &mut self.side;
            side.clear();
            if closed {
                pen.join(&self.pieces[self.pieces.len() - 1], &self.pieces[0], radius, side);
            } else {
                side.push(first.from + normal(first.start) * radius);
            }
            for pair in self.pieces.windows(2) {
                pen.join(&pair[0], &pair[1], radius, side);
                if side.len() > most {
                    self.is_past_limit = true;
                    return;
                }
            }
            if !closed {
                side.push(last.to + normal(last.end) * radius);
            }
            if radius < 0.0 {
                side.reverse();
            }
            if !closed {
                let (at, outward) =
                    if radius > 0.0 { (last.to, last.end) } else { (first.from, -first.start) };
                pen.cap(at, outward, side);
            }
            side.iter().for_each(|&point| sink.point(pen.flattener.transform * point));
            if closed || radius < 0.0 {
                sink.close();
            }
        }
    }
}

/// A point of a curve and its unit direction there.
#[derive(Clone, Copy)]
struct Sample {
    t: f64,
    point: Point,
    direction: Vec2,
}

impl Sample {
    fn at(curve: &CubicBez, t: f64, at_cusp: Vec2) -> Self {
        let direction = unit(curve.deriv().eval(t).to_vec2()).map_or(at_cusp, |(direction, _)| direction);
        Self { t, point: curve.eval(t), direction }
    }
}

pub(super) fn end_directions(CubicBez { p0, p1, p2, p3 }: CubicBez) -> Option<(Vec2, Vec2)> {
    let (start, _) = [p1, p2, p3].into_iter().find_map(|point| unit(point - p0))?;
    let (end, _) = [p2, p1, p0].into_iter().find_map(|point| unit(p3 - point))?;
    Some((start, end))
}

pub(super) fn normal(direction: Vec2) -> Vec2 {
    Vec2::new(direction.y, -direction.x)
}

pub(super) struct Pen<'a> {
    pub style: &'a Stroke,
    pub flattener: &'a Flattener,
    radius: f64,
    /// The most that the radius is after the transform.
    pub reach: f64,
    /// The cosine of half the widest arc of the pen that one line may stand for.
    flat: f64,
}

impl<'a> Pen<'a> {
    /// None if it has no width.
    pub fn new(style: &'a Stroke, flattener: &'a Flattener) -> Option<Self> {
        let radius = 0.5 * style.width;
        let reach = radius * largest_scale_squared(flattener.transform).sqrt();
        // The floor keeps the arcs of an absurdly wide pen to some thousands of lines.
        let flat = 1.0 - (flattener.tolerance / reach).clamp(1e-8, 0.25);
        (reach != 0.0).then_some(Self { style, flattener, radius, reach, flat })
    }

    /// The lines around a straight dash.
    pub fn lines_per_dash(&self) -> u64 {
        let per_cap = match self.style.cap {
            Cap::Butt => 1,
            Cap::Round => ((FRAC_PI_2 / self.flat.acos()).ceil() as u64).next_power_of_two(),
            Cap::Square => 3,
        };
        2 + 2 * per_cap
    }

    /// Adds the points between two pieces on one side, which the sign of `radius` picks.
    #[inline(always)]
    fn join(&self, before: &Piece, after: &Piece, radius: f64, side: &mut Vec<Point>) {
        let at = after.from;
        let (from, to) = (normal(before.end), normal(after.start));
        if from == to {
            let point = at + to * radius;
            return side.extend((side.last() != Some(&point)).then_some(point));
        }
        let (sine, cosine) = (before.end.cross(after.start), before.end.dot(after.start));
        let half_cosine_squared = 0.5 * (1.0 + cosine);
        let miter = || at + (from + to) * (radius / (1.0 + cosine));
        let is_outer = (sine >= 0.0) == (radius > 0.0);
        let are_lines = before.slack > 0.0 && after.slack > 0.0;
        let join = if after.continues { Join::Round } else { self.style.join };
        let is_slight = half_cosine_squared >= self.flat * self.flat;
        let is_mitered = match join {
            Join::Miter | Join::MiterClip => self.style.is_within_miter_limit(cosine),
            Join::Round => is_slight && are_lines,
            Join::Bevel => false,
        };
        let (overlap, bend) = (self.radius * sine.abs(), if cosine < 0.0 { 1.0 + cosine } else { 1.0 });
        let is_cut = (cosine > -0.999) & (overlap <= before.slack * bend) & (overlap <= after.slack * bend);
        let is_straight = cosine > 0.0 && sine * sine < 1e-3 * (1.0 - self.flat).powi(2);
        if is_straight || if is_outer { is_mitered && are_lines } else { is_cut } {
            return side.push(miter());
        }
        let turn = if sine >= 0.0 { 1.0 } else { -1.0 };
        side.push(at + from * radius);
        if !is_outer {
            side.push(at);
            if after.continues {
                // As the pen turns, its inner half sweeps a wedge too.
                side.push(at + to * radius);
                self.arc(at, to, from, radius, -turn, side);
                side.extend([at + from * radius, at]);
            }
        } else if is_mitered {
            side.push(miter());
        } else if join == Join::Round {
            self.arc(at, from, to, radius, turn, side);
        } else if join == Join::MiterClip {
            let past = self.style.clipped_miter_side(cosine);
            side.extend([at + from * radius + before.end * past, at + to * radius - after.start * past]);
        }
        side.push(at + to * radius);
    }

    /// Adds the points between the two sides' ends.
    fn cap(&self, at: Point, outward: Vec2, side: &mut Vec<Point>) {
        let across = normal(outward);
        match self.style.cap {
            Cap::Butt => {}
            Cap::Round => self.arc(at, across, -across, self.radius, 1.0, side),
            Cap::Square => side.extend([outward + across, outward - across].map(|to| at + to * self.radius)),
        }
    }

    /// Adds the points strictly inside an arc of at most half a turn, in the direction of `turn`'s sign.
    #[inline]
    fn arc(&self, center: Point, from: Vec2, to: Vec2, radius: f64, turn: f64, side: &mut Vec<Point>) {
        if 0.5 * (1.0 + from.dot(to)) < self.flat * self.flat {
            self.halve_arc(center, from, to, radius, turn, side);
        }
    }

    fn halve_arc(&self, center: Point, from: Vec2, to: Vec2, radius: f64, turn: f64, side: &mut Vec<Point>) {
        let Some((middle, _)) = unit(normal(to - from) * turn) else { return };
        self.arc(center, from, middle, radius, turn, side);
        side.push(center + middle * radius);
        self.arc(center, middle, to, radius, turn, side);
    }
}
