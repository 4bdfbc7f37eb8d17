//! Rectangles, rounded rectangles and circles, which are kept as a few numbers and become paths when needed.

use std::f64::consts::FRAC_1_SQRT_2;

use kurbo::{Point, Vec2};

use super::{Bounds, PathView, Verb, check_length, check_numbers, check_point};
use crate::base::error::Result;

/// It takes 8 cubics to a turn to follow a circle within 0.25 px at a radius of 60,000 px.
const ARCS_PER_QUARTER: usize = 2;

const MOST_VERBS: usize = 5 + 4 * ARCS_PER_QUARTER;
const MOST_POINTS: usize = 4 + 12 * ARCS_PER_QUARTER;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Primitive {
    /// Its edges may be in either order.
    Rect(Bounds),
    /// The box around the centres of four quarter circles, and their radius.
    Round(Bounds, f64),
}

impl Primitive {
    #[inline]
    pub fn rect(rect: Bounds) -> Result<Self> {
        check_numbers(&rect.edges(), "rect").map(|()| Self::Rect(rect))
    }

    #[inline]
    pub fn rounded_rect(rect: Bounds, radius: f64) -> Result<Self> {
        check_numbers(&rect.edges(), "rect")?;
        check_length(radius, "radius")?;
        let outer @ Bounds { x0, y0, x1, y1 } = rect.ordered();
        let radius = radius.min(0.5 * (x1 - x0).min(y1 - y0));
        Ok(if radius == 0.0 {
            Self::Rect(outer)
        } else {
            Self::Round(outer.inflated(-radius, -radius), radius)
        })
    }

    #[inline]
    pub fn circle(center: Point, radius: f64) -> Result<Self> {
        check_length(radius, "radius")?;
        check_point(center, "center")?;
        let circle = Self::Round(Bounds::of_points([center]), radius);
        check_numbers(&circle.hull().edges(), "the circle's box").map(|()| circle)
    }

    /// The box around the primitive's path. It holds the path's control points too.
    pub fn hull(self) -> Bounds {
        match self {
            Self::Rect(rect) => rect.ordered(),
            Self::Round(centers, radius) => centers.inflated(radius, radius),
        }
    }

    /// An upper bound on the number of points in the primitive's path.
    pub fn point_count(self) -> usize {
        if matches!(self, Self::Rect(_)) { 4 } else { MOST_POINTS }
    }

    #[inline]
    pub fn with_path<R>(self, visit: impl FnOnce(PathView) -> R) -> R {
        let corners = |Bounds { x0, y0, x1, y1 }| [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from);
        let (rect, round);
        visit(match self {
            Self::Rect(bounds) => {
                rect = corners(bounds);
                PathView {
                    verbs: &[Verb::Move, Verb::Line, Verb::Line, Verb::Line, Verb::Close],
                    points: &rect,
                }
            }
            Self::Round(centers, radius) => {
                let [a, b, c, d] = corners(centers).map(|center| (center, Vec2::splat(radius)));
                round = RoundCorners::new([c, d, a, b]);
                round.view()
            }
        })
    }
}

/// Four quarter ellipses, joined by lines.
pub(super) struct RoundCorners {
    verbs: [Verb; MOST_VERBS],
    points: [Point; MOST_POINTS],
    verb_count: usize,
    point_count: usize,
}

impl RoundCorners {
    /// Takes each corner's centre and radii, clockwise from the bottom right.
    pub fn new(corners: [(Point, Vec2); 4]) -> Self {
        // 4/3 tan(45 degrees / 4): the handle of a cubic that spans an eighth of a turn.
        let handle = 0.265_216_489_839_544;
        let verbs = [Verb::Close; MOST_VERBS];
        let points = [Point::ZERO; MOST_POINTS];
        let mut path = Self { verbs, points, verb_count: 0, point_count: 0 };
        let mut units: [_; ARCS_PER_QUARTER + 1] =
            [Vec2::new(1.0, 0.0), Vec2::splat(FRAC_1_SQRT_2), Vec2::new(0.0, 1.0)];
        for (Point { x, y }, radii) in corners {
            let at = |unit: Vec2| Point::new(x + unit.x * radii.x, y + unit.y * radii.y);
            // Where corners meet, rounding could leave a line that runs backwards, which a join would show.
            let noise = 4.0 * f64::EPSILON * (x.abs() + y.abs() + radii.x);
            match path.view().points.last() {
                None => path.push(Verb::Move, [at(units[0])]),
                Some(&from) if (at(units[0]) - from).hypot2() > noise * noise => {
                    path.push(Verb::Line, [at(units[0])]);
                }
                Some(_) => {}
            }
            for (&from, &to) in units.iter().zip(&units[1..]).filter(|_| radii != Vec2::ZERO) {
                path.push(
                    Verb::Cubic,
                    [at(from + handle * from.turn_90()), at(to - handle * to.turn_90()), at(to)],
                );
            }
            units = units.map(Vec2::turn_90);
        }
        if let [first, .., last] = &mut path.points[..path.point_count]
            && first.distance_squared(*last) <= (4.0 * f64::EPSILON).powi(2) * first.to_vec2().hypot2()
        {
            *last = *first;
        }
        path.push(Verb::Close, []);
        path
    }

    pub fn view(&self) -> PathView<'_> {
        PathView { verbs: &self.verbs[..self.verb_count], points: &self.points[..self.point_count] }
    }

    fn push<const COUNT: usize>(&mut self, verb: Verb, points: [Point; COUNT]) {
        self.verbs[self.verb_count] = verb;
        self.points[self.point_count..][..COUNT].copy_from_slice(&points);
        self.verb_count += 1;
        self.point_count += COUNT;
    }
}
