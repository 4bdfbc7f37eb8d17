//! A path's verbs and points, wherever they are kept.

use kurbo::{CubicBez, ParamCurve, ParamCurveExtrema, Point, QuadBez};

use super::{Bounds, Verb, all_within, check_point};
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_COORDINATE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PathView<'a> {
    pub verbs: &'a [Verb],
    pub points: &'a [Point],
}

/// One step of a path, with its start point. Quadratics are raised to cubics.
#[derive(Clone, Copy)]
pub(crate) enum Segment {
    Line(Point, Point),
    Curve(CubicBez),
    /// Ends a subpath that has segments. If it is closed, the closing line came before.
    End {
        closed: bool,
    },
}

impl PathView<'_> {
    pub fn check(self) -> Result<()> {
        let Self { verbs, points } = self;
        let wanted = verbs.iter().map(|verb| verb.point_count()).sum::<usize>();
        let given = points.len();
        ensure!(wanted == given, InvalidArgument, "the verbs take {wanted} points, but {given} were given");
        self.check_start()?;
        if !points.iter().fold(true, |within, at| within & all_within(&[at.x, at.y], MAX_COORDINATE)) {
            (0..)
                .zip(points)
                .try_for_each(|(index, &at)| check_point(at, format_args!("points[{index}]")))?;
        }
        Ok(())
    }

    pub fn check_start(self) -> Result<()> {
        let first = self.verbs.first().copied().unwrap_or(Verb::Move);
        ensure!(first == Verb::Move, InvalidArgument, "verbs[0] is {first:?}; a path starts with a move");
        Ok(())
    }

    /// The box around the points, control points included. Empty if there is no segment.
    pub fn hull(self) -> Bounds {
        match self.verbs.iter().any(|&verb| verb != Verb::Move) {
            true => Bounds::of_points(self.points.iter().copied()),
            false => Bounds::EMPTY,
        }
    }

    /// The exact box around the path, with each point passed through `map`.
    pub fn measure(self, map: impl Fn(Point) -> Point) -> Bounds {
        let are_lines = |verbs: &[Verb]| verbs.iter().fold(true, |all, &verb| all & (verb == Verb::Line));
        if let [Verb::Move, middle @ .., Verb::Line | Verb::Close] = self.verbs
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

    /// Whether filling the path covers exactly its bounds.
    pub fn is_rect(self) -> bool {
        let (&[a, b, c, d] | &[a, b, c, d, _]) = self.points else { return false };
        let [Verb::Move, Verb::Line, Verb::Line, Verb::Line, rest @ ..] = self.verbs else { return false };
        let ends_at_start = match rest {
            [] | [Verb::Close] => true,
            [Verb::Line] | [Verb::Line, Verb::Close] => self.points[4] == a,
            _ => false,
        };
        let across_first = a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x;
        let down_first = a.x == b.x && b.y == c.y && c.x == d.x && d.y == a.y;
        ends_at_start && (across_first || down_first)
    }

    /// Each part from one move to the next.
    pub fn subpaths(self) -> impl Iterator<Item = Self> {
        let mut rest = self.points;
        self.verbs.chunk_by(|_, next| *next != Verb::Move).map(move |verbs| {
            let count = verbs.iter().map(|verb| verb.point_count()).sum();
            let points = rest.split_off(..count).expect("the path has been checked");
            Self { verbs, points }
        })
    }

    pub fn has_curves(self) -> bool {
        self.verbs.iter().any(|verb| matches!(verb, Verb::Quad | Verb::Cubic))
    }

    /// An upper bound on the path's length: the length of its control polygon.
    pub fn rough_length(self) -> f64 {
        let mut length = 0.0;
        let distance = |from: Point, to: Point| (to - from).hypot2().sqrt();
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
    #[inline(always)]
    pub fn for_each_segment(self, map: impl Fn(Point) -> Point, mut visit: impl FnMut(Segment)) {
        let mut start = Point::ZERO;
        let mut at = Point::ZERO;
        let mut is_open = false;
        let mut rest = self.points;
        for &verb in self.verbs {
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
            at = to;
            is_open = !matches!(verb, Verb::Move | Verb::Close);
        }
        if is_open {
            visit(Segment::End { closed: false });
        }
    }
}
