//! Builds a path step by step.

use kurbo::Point;

use super::{Path, Verb, check_length, check_point};
use crate::base::error::{Result, ensure};

/// Collects the steps of a [`Path`], which [`Self::build`] checks.
#[derive(Clone, Debug, Default)]
pub struct PathBuilder {
    verbs: Vec<Verb>,
    points: Vec<Point>,
    /// Where the present subpath starts.
    start: Point,
}

impl PathBuilder {
    /// A builder without steps.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a subpath.
    pub fn move_to(&mut self, to: Point) -> &mut Self {
        self.start = to;
        self.add(Verb::Move, &[to])
    }

    /// Adds a straight line.
    pub fn line_to(&mut self, to: Point) -> &mut Self {
        self.add(Verb::Line, &[to])
    }

    /// Adds a quadratic curve.
    pub fn quad_to(&mut self, control: Point, to: Point) -> &mut Self {
        self.add(Verb::Quad, &[control, to])
    }

    /// Adds a cubic curve.
    pub fn cubic_to(&mut self, first: Point, second: Point, to: Point) -> &mut Self {
        self.add(Verb::Cubic, &[first, second, to])
    }

    /// Adds the steps of [`Path::corner_arc`] from the present point, as `arcTo` does on an HTML canvas.
    pub fn arc_to(&mut self, corner: Point, towards: Point, radius: f64) -> Result<&mut Self> {
        ensure!(!self.points.is_empty(), InvalidArgument, "the path must start with a move");
        let from = if self.verbs.last() == Some(&Verb::Close) {
            self.start
        } else {
            self.points[self.points.len() - 1]
        };
        let arc = Path::corner_arc(from, corner, towards, radius)?;
        self.verbs.extend(&arc.verbs()[1..]);
        self.points.extend(&arc.points()[1..]);
        Ok(self)
    }

    /// Adds a straight line back to the subpath's start.
    pub fn close(&mut self) -> &mut Self {
        self.add(Verb::Close, &[])
    }

    /// The path of the steps so far.
    pub fn build(&self) -> Result<Path> {
        Path::new(self.verbs.clone(), self.points.clone())
    }

    fn add(&mut self, verb: Verb, points: &[Point]) -> &mut Self {
        self.verbs.push(verb);
        self.points.extend_from_slice(points);
        self
    }
}

impl Path {
    /// A line from `start` towards `corner`, and an arc that turns it onto the line from `corner` through `towards`. The
    /// path ends where the arc meets that line. If there is no turn or no radius, it ends at `corner`.
    pub fn corner_arc(start: Point, corner: Point, towards: Point, radius: f64) -> Result<Self> {
        check_point(start, "start")
            .and(check_point(corner, "corner"))
            .and(check_point(towards, "towards"))?;
        check_length(radius, "radius")?;
        let (entering, leaving) = ((corner - start).normalize(), (towards - corner).normalize());
        let sine = entering.cross(leaving);
        // The sine is NaN where two of the points are the same.
        if !(sine.abs() > 1e-12 && radius > 0.0) {
            return Self::polyline(vec![start, corner], false);
        }
        let turn = sine.atan2(entering.dot(leaving));
        let touch = corner - entering * radius * (0.5 * turn.abs()).tan();
        let inwards = entering.turn_90() * turn.signum();
        let arc = Self::arc(touch + inwards * radius, radius, radius, (-inwards).atan2(), turn)?;
        let verbs = [&[Verb::Move, Verb::Line], &arc.verbs()[1..]].concat();
        Self::new(verbs, [&[start, touch], &arc.points()[1..]].concat())
    }
}
