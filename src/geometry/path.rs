//! Validated, immutable paths.

use std::sync::Arc;

use kurbo::{Affine, CubicBez, ParamCurve, ParamCurveExtrema, PathEl, Point, QuadBez, Shape, Vec2};

use super::{Bounds, all_within, check_length, check_numbers, check_point, is_axis_aligned, svg_path};
use crate::error::{Result, ensure};
use crate::limits::MAX_COORDINATE;

/// One step of a path.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    /// Starts a subpath at one point.
    Move,
    /// A straight line to one point.
    Line,
    /// A quadratic curve: a control point and an end.
    Quad,
    /// A cubic curve: two control points and an end.
    Cubic,
    /// A straight line back to the subpath's start. It takes no point.
    Close,
}

impl Verb {
    /// The points that it takes.
    pub const fn point_count(self) -> usize {
        match self {
            Self::Move | Self::Line => 1,
            Self::Quad => 2,
            Self::Cubic => 3,
            Self::Close => 0,
        }
    }
}

/// Lines and curves. A clone shares them.
#[derive(Clone, Debug)]
pub struct Path(Arc<Data>);

#[derive(Debug, PartialEq)]
struct Data {
    bounds: Bounds,
    verbs: Vec<Verb>,
    points: Vec<Point>,
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

/// A verb with its start spelled out.
#[derive(Clone, Copy)]
pub(crate) enum Segment {
    Line(Point, Point),
    Curve(CubicBez),
    /// Ends a subpath that has segments. If it is closed, the closing line came before.
    End {
        closed: bool,
    },
}

/// Cubics that follow a circle to 0.25 px at a radius of 60,000 px need 8 of them to a turn.
const ARCS_PER_QUARTER: usize = 2;

impl Path {
    /// A path from its verbs, and their points in order.
    pub fn new(verbs: Vec<Verb>, points: Vec<Point>) -> Result<Self> {
        let (wanted, given) = (verbs.iter().map(|verb| verb.point_count()).sum::<usize>(), points.len());
        ensure!(wanted == given, InvalidArgument, "the verbs take {wanted} points, but {given} were given");
        let starts_with_move = verbs.first().is_none_or(|verb| *verb == Verb::Move);
        ensure!(starts_with_move, InvalidArgument, "verbs[0] is {:?}; a path starts with a move", verbs[0]);
        if let Some(index) = points.iter().position(|at| !all_within(&[at.x, at.y], MAX_COORDINATE)) {
            check_point(points[index], format_args!("points[{index}]"))?;
        }
        let mut data = Data { bounds: Bounds::EMPTY, verbs, points };
        data.bounds = data.measure(|point| point);
        Ok(Self(Arc::new(data)))
    }

    /// A path from SVG path data, such as `"M0 0 L9 0 L0 9 Z"`.
    pub fn from_svg(data: &str) -> Result<Self> {
        Self::from_elements(svg_path::parse(data)?)
    }

    pub(crate) fn from_elements(elements: impl IntoIterator<Item = PathEl>) -> Result<Self> {
        let (mut verbs, mut points) = (Vec::new(), Vec::new());
        for element in elements {
            let (verb, taken): (_, &[Point]) = match element {
                PathEl::MoveTo(to) => (Verb::Move, &[to]),
                PathEl::LineTo(to) => (Verb::Line, &[to]),
                PathEl::QuadTo(control, to) => (Verb::Quad, &[control, to]),
                PathEl::CurveTo(first, second, to) => (Verb::Cubic, &[first, second, to]),
                PathEl::ClosePath => (Verb::Close, &[]),
            };
            verbs.push(verb);
            points.extend_from_slice(taken);
        }
        Self::new(verbs, points)
    }

    /// Straight lines through these points, and back to the first if `closed`.
    pub fn polyline(points: Vec<Point>, closed: bool) -> Result<Self> {
        let mut verbs = Vec::with_capacity(points.len() + 1);
        if !points.is_empty() {
            verbs.push(Verb::Move);
            verbs.resize(points.len(), Verb::Line);
            verbs.extend(closed.then_some(Verb::Close));
        }
        Self::new(verbs, points)
    }

    /// A rectangle.
    pub fn rect(rect: Bounds) -> Result<Self> {
        check_numbers(&rect.edges(), "rect")?;
        let Bounds { x0, y0, x1, y1 } = rect;
        Self::polyline([(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from).to_vec(), true)
    }

    /// A rectangle with round corners. The radius shrinks to half the shorter side if need be.
    pub fn rounded_rect(rect: Bounds, radius: f64) -> Result<Self> {
        check_numbers(&rect.edges(), "rect")?;
        check_length(radius, "radius")?;
        let outer = kurbo::Rect::new(rect.x0, rect.y0, rect.x1, rect.y1).abs();
        let radius = radius.min(0.5 * outer.size().min_side());
        if radius == 0.0 {
            return Self::from_elements(outer.path_elements(0.0));
        }
        Self::with_round_corners(outer.inset(-radius), Vec2::splat(radius))
    }

    /// An ellipse with horizontal and vertical axes.
    pub fn ellipse(center: Point, radius_x: f64, radius_y: f64) -> Result<Self> {
        check_point(center, "center")?;
        check_length(radius_x, "radius_x")?;
        check_length(radius_y, "radius_y")?;
        Self::with_round_corners(kurbo::Rect::from_points(center, center), Vec2::new(radius_x, radius_y))
    }

    /// Quarter ellipses about the corners of `centers`, joined by lines.
    fn with_round_corners(centers: kurbo::Rect, radii: Vec2) -> Result<Self> {
        let diagonal = Vec2::splat(std::f64::consts::FRAC_1_SQRT_2);
        // 4/3 tan(45 degrees / 4): the handle of a cubic that spans an eighth of a turn.
        let handle = 0.265_216_489_839_544;
        let mut verbs = Vec::with_capacity(5 + 4 * ARCS_PER_QUARTER);
        let mut points = Vec::with_capacity(4 + 12 * ARCS_PER_QUARTER);
        let mut turns: [_; ARCS_PER_QUARTER + 1] = [Vec2::new(1.0, 0.0), diagonal, Vec2::new(0.0, 1.0)];
        let kurbo::Rect { x0, y0, x1, y1 } = centers;
        for (x, y) in [(x1, y1), (x0, y1), (x0, y0), (x1, y0)] {
            let at = |unit: Vec2| Point::new(x + unit.x * radii.x, y + unit.y * radii.y);
            if points.last() != Some(&at(turns[0])) {
                verbs.push(if points.is_empty() { Verb::Move } else { Verb::Line });
                points.push(at(turns[0]));
            }
            for (&from, &to) in turns.iter().zip(&turns[1..]) {
                verbs.push(Verb::Cubic);
                points.extend([from + handle * from.turn_90(), to - handle * to.turn_90(), to].map(at));
            }
            turns = turns.map(Vec2::turn_90);
        }
        verbs.push(Verb::Close);
        Self::new(verbs, points)
    }

    /// Its verbs.
    pub fn verbs(&self) -> &[Verb] {
        &self.0.verbs
    }

    /// Its verbs' points, in order.
    pub fn points(&self) -> &[Point] {
        &self.0.points
    }

    /// The exact box around it, if it has a segment.
    pub fn bounds(&self) -> Option<Bounds> {
        self.0.bounds.non_empty()
    }

    /// The exact box around it once transformed.
    pub(crate) fn bounds_under(&self, transform: Affine) -> Bounds {
        if is_axis_aligned(transform) {
            return self.0.bounds.transformed(transform);
        }
        self.0.measure(|point| transform * point)
    }

    /// Whether a fill of it is exactly its bounds.
    pub(crate) fn is_rect(&self) -> bool {
        let (&[a, b, c, d] | &[a, b, c, d, _]) = self.points() else { return false };
        let [Verb::Move, Verb::Line, Verb::Line, Verb::Line, rest @ ..] = self.verbs() else { return false };
        let ends_at_start = match rest {
            [] | [Verb::Close] => true,
            [Verb::Line] | [Verb::Line, Verb::Close] => self.points()[4] == a,
            _ => false,
        };
        let across_first = a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x;
        let down_first = a.x == b.x && b.y == c.y && c.x == d.x && d.y == a.y;
        ends_at_start && (across_first || down_first)
    }

    pub(crate) fn has_curves(&self) -> bool {
        self.verbs().iter().any(|verb| matches!(verb, Verb::Quad | Verb::Cubic))
    }

    /// Visits the segments, with each point passed through `map`.
    #[inline]
    pub(crate) fn for_each_segment(&self, map: impl Fn(Point) -> Point, visit: impl FnMut(Segment)) {
        self.0.for_each_segment(map, visit);
    }
}

impl Data {
    #[inline]
    fn for_each_segment(&self, map: impl Fn(Point) -> Point, mut visit: impl FnMut(Segment)) {
        let (mut start, mut at, mut is_open) = (Point::ZERO, Point::ZERO, false);
        let mut rest = &self.points[..];
        for &verb in &self.verbs {
            let (taken, later) = rest.split_at(verb.point_count());
            rest = later;
            let to = taken.last().map_or(start, |&point| map(point));
            match verb {
                Verb::Move if is_open => visit(Segment::End { closed: false }),
                Verb::Move => {}
                Verb::Line => visit(Segment::Line(at, to)),
                Verb::Quad => visit(Segment::Curve(QuadBez::new(at, map(taken[0]), to).raise())),
                Verb::Cubic => visit(Segment::Curve(CubicBez::new(at, map(taken[0]), map(taken[1]), to))),
                Verb::Close => {
                    visit(Segment::Line(at, to));
                    visit(Segment::End { closed: true });
                }
            }
            if verb == Verb::Move {
                start = to;
            }
            (at, is_open) = (to, !matches!(verb, Verb::Move | Verb::Close));
        }
        if is_open {
            visit(Segment::End { closed: false });
        }
    }

    fn measure(&self, map: impl Fn(Point) -> Point) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        self.for_each_segment(map, |segment| match segment {
            Segment::Line(from, to) => bounds = bounds.including(from).including(to),
            Segment::Curve(curve) => {
                bounds = bounds.including(curve.p0).including(curve.p3);
                if !bounds.contains(Bounds::of_points([curve.p1, curve.p2])) {
                    bounds = bounds.hull(Bounds::of_points(curve.extrema().iter().map(|&t| curve.eval(t))));
                }
            }
            Segment::End { .. } => {}
        });
        bounds
    }
}
