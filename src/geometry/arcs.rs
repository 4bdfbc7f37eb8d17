//! Paths made of arcs: ellipses and their parts, and rectangles with round corners.

use std::f64::consts::{FRAC_PI_4, TAU};

use kurbo::{Point, Vec2};

use super::primitive::RoundCorners;
use super::{Bounds, Path, Primitive, Verb, check_length, check_numbers, check_point};
use crate::base::error::Result;

const CORNER_NAMES: [&str; 4] =
    ["radii.top_left", "radii.top_right", "radii.bottom_right", "radii.bottom_left"];

impl Path {
    /// A rectangle with round corners. The radius shrinks to half the shorter side if need be.
    pub fn rounded_rect(rect: Bounds, radius: f64) -> Result<Self> {
        Ok(Primitive::rounded_rect(rect, radius)?.with_path(Self::copy_of))
    }

    /// A rectangle with a radius for each corner, clockwise from the top left. As in CSS, they all shrink by
    /// one factor until no two overlap.
    pub fn rounded_corners(rect: Bounds, radii: [f64; 4]) -> Result<Self> {
        check_numbers(&rect.edges(), "rect")?;
        radii.into_iter().zip(CORNER_NAMES).try_for_each(|(radius, name)| check_length(radius, name))?;
        let outer = kurbo::Rect::new(rect.x0, rect.y0, rect.x1, rect.y1).abs();
        Self::with_corner_radii(outer, Self::fitted_radii(rect.ordered(), radii))
    }

    /// The radii, shrunk by one factor until no two overlap.
    pub(crate) fn fitted_radii(rect: Bounds, radii: [f64; 4]) -> [f64; 4] {
        let sides = [rect.x1 - rect.x0, rect.y1 - rect.y0];
        // `min` passes over the NaN of an empty side between square corners.
        let factor =
            (0..4).map(|side| sides[side % 2] / (radii[side] + radii[(side + 1) % 4])).fold(1.0, f64::min);
        radii.map(|radius| radius * factor)
    }

    /// A circle.
    pub fn circle(center: Point, radius: f64) -> Result<Self> {
        Ok(Primitive::circle(center, radius)?.with_path(Self::copy_of))
    }

    /// An ellipse with horizontal and vertical axes.
    pub fn ellipse(center: Point, radius_x: f64, radius_y: f64) -> Result<Self> {
        check_ellipse(center, radius_x, radius_y)?;
        Self::with_round_corners([(center, Vec2::new(radius_x, radius_y)); 4])
    }

    /// Part of an ellipse. Angles are in radians, from the x axis towards the y axis, on the circle that is
    /// stretched to make the ellipse. A sweep of a whole turn or more gives one turn, closed.
    pub fn arc(
        center: Point,
        radius_x: f64,
        radius_y: f64,
        start_angle: f64,
        sweep_angle: f64,
    ) -> Result<Self> {
        Self::part_of_ellipse(center, Vec2::new(radius_x, radius_y), start_angle, sweep_angle, false)
    }

    /// The slice between an [arc](Self::arc) and its centre. A sweep of a whole turn gives the ellipse.
    pub fn pie(
        center: Point,
        radius_x: f64,
        radius_y: f64,
        start_angle: f64,
        sweep_angle: f64,
    ) -> Result<Self> {
        Self::part_of_ellipse(center, Vec2::new(radius_x, radius_y), start_angle, sweep_angle, true)
    }

    fn part_of_ellipse(center: Point, radii: Vec2, start: f64, sweep: f64, is_slice: bool) -> Result<Self> {
        check_ellipse(center, radii.x, radii.y)?;
        check_numbers(&[start], "start_angle")?;
        check_numbers(&[sweep], "sweep_angle")?;
        // A sweep that misses a whole turn only by rounding, as a sum of parts may, counts as whole.
        let is_whole = sweep.abs() >= TAU * (1.0 - 1e-12);
        let sweep = if is_whole { TAU.copysign(sweep) } else { sweep };
        let count = (sweep.abs() / FRAC_PI_4).ceil().max(1.0);
        let handle = 4.0 / 3.0 * (0.25 * sweep / count).tan();
        let at = |unit: Vec2| center + Vec2::new(unit.x * radii.x, unit.y * radii.y);
        let (start, first) = (start % TAU, Vec2::from_angle(start % TAU));
        let mut verbs = vec![Verb::Move];
        let mut points = vec![at(first)];
        let mut from = first;
        for step in (1..=count as u32).map(f64::from) {
            let to = if is_whole && step == count {
                first
            } else {
                Vec2::from_angle(start + sweep * step / count)
            };
            verbs.push(Verb::Cubic);
            points.extend([from + handle * from.turn_90(), to - handle * to.turn_90(), to].map(at));
            from = to;
        }
        if is_slice && !is_whole {
            verbs.push(Verb::Line);
            points.push(center);
        }
        verbs.extend((is_slice || is_whole).then_some(Verb::Close));
        Self::new(verbs, points)
    }

    fn with_corner_radii(outer: kurbo::Rect, radii: [f64; 4]) -> Result<Self> {
        if radii == [0.0; 4] {
            return Self::rect(Bounds::new(outer.x0, outer.y0, outer.x1, outer.y1));
        }
        let kurbo::Rect { x0, y0, x1, y1 } = outer;
        let [a, b, c, d] = radii;
        let corners = [(x1 - c, y1 - c, c), (x0 + d, y1 - d, d), (x0 + a, y0 + a, a), (x1 - b, y0 + b, b)];
        Self::with_round_corners(corners.map(|(x, y, radius)| (Point::new(x, y), Vec2::splat(radius))))
    }

    fn with_round_corners(corners: [(Point, Vec2); 4]) -> Result<Self> {
        let path = RoundCorners::new(corners);
        path.view().check().map(|()| Self::copy_of(path.view()))
    }
}

fn check_ellipse(center: Point, radius_x: f64, radius_y: f64) -> Result<()> {
    check_point(center, "center")?;
    check_length(radius_x, "radius_x")?;
    check_length(radius_y, "radius_y")
}
