//! Validated, immutable paths.

use std::sync::Arc;

use kurbo::{Affine, CubicBez, ParamCurve, ParamCurveExtrema, PathEl, Point, QuadBez};
use smallvec::SmallVec;

use super::{Bounds, all_within, check_numbers, check_point, is_axis_aligned, svg_path};
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_COORDINATE;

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

/// Most paths' fit in place, which spares a frame that replaces them a cold allocation to read and free.
pub(crate) type Verbs = SmallVec<[Verb; 40]>;

#[derive(Debug, PartialEq)]
struct Data {
    bounds: Bounds,
    verbs: Verbs,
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

impl Path {
    /// A path from its verbs, and their points in order.
    pub fn new(verbs: Vec<Verb>, points: Vec<Point>) -> Result<Self> {
        let mut verbs = SmallVec::from_vec(verbs);
        verbs.shrink_to_fit();
        Self::from_parts(verbs, points)
    }

    pub(crate) fn from_parts(verbs: Verbs, points: Vec<Point>) -> Result<Self> {
        let (wanted, given) = (verbs.iter().map(|verb| verb.point_count()).sum::<usize>(), points.len());
        ensure!(wanted == given, InvalidArgument, "the verbs take {wanted} points, but {given} were given");
        let starts_with_move = verbs.first().is_none_or(|verb| *verb == Verb::Move);
        ensure!(starts_with_move, InvalidArgument, "verbs[0] is {:?}; a path starts with a move", verbs[0]);
        if !points.iter().fold(true, |within, at| within & all_within(&[at.x, at.y], MAX_COORDINATE)) {
            (0..)
                .zip(&points)
                .try_for_each(|(index, &at)| check_point(at, format_args!("points[{index}]")))?;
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

    /// At least its length: that of the lines through its points.
    pub(crate) fn rough_length(&self) -> f64 {
        let (mut length, distance) = (0.0, |from: Point, to: Point| (to - from).hypot2().sqrt());
        self.for_each_segment(
            |point| point,
            |segment| match segment {
                Segment::Line(from, to) => length += distance(from, to),
                Segment::Curve(CubicBez { p0, p1, p2, p3 }) => {
                    length += distance(p0, p1) + distance(p1, p2) + distance(p2, p3);
                }
                Segment::End { .. } => {}
            },
        );
        length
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
        let are_lines = |verbs: &[Verb]| verbs.iter().fold(true, |all, &verb| all & (verb == Verb::Line));
        if let [Verb::Move, middle @ .., Verb::Line | Verb::Close] = &self.verbs[..]
            && are_lines(middle)
        {
            return Bounds::of_points(self.points.iter().map(|&point| map(point)));
        }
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
