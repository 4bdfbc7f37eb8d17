//! Validated, immutable paths.

use std::sync::{Arc, OnceLock};

use kurbo::{PathEl, Point};

use super::{Bounds, PathView, Primitive, svg_path};
use crate::base::error::Result;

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
    /// The number of points that the verb takes.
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

#[derive(Debug)]
struct Data {
    verbs: Vec<Verb>,
    points: Vec<Point>,
    hull: Bounds,
    bounds: OnceLock<Bounds>,
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.view() == other.view()
    }
}

impl Path {
    /// A path from its verbs, and their points in order.
    pub fn new(verbs: Vec<Verb>, points: Vec<Point>) -> Result<Self> {
        PathView { verbs: &verbs, points: &points }.check()?;
        Ok(Self::of_checked(verbs, points))
    }

    fn of_checked(verbs: Vec<Verb>, points: Vec<Point>) -> Self {
        let hull = PathView { verbs: &verbs, points: &points }.hull();
        Self(Arc::new(Data { verbs, points, hull, bounds: OnceLock::new() }))
    }

    /// The view must have been checked.
    pub(crate) fn copy_of(view: PathView) -> Self {
        Self::of_checked(view.verbs.to_vec(), view.points.to_vec())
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
        Ok(Primitive::rect(rect)?.with_path(Self::copy_of))
    }

    /// The subpaths of both.
    pub(crate) fn followed_by(&self, other: &Self) -> Result<Self> {
        Self::new([self.verbs(), other.verbs()].concat(), [self.points(), other.points()].concat())
    }

    /// The path's verbs.
    pub fn verbs(&self) -> &[Verb] {
        &self.0.verbs
    }

    /// The points of all the verbs, in order.
    pub fn points(&self) -> &[Point] {
        &self.0.points
    }

    /// The exact box around the path, or `None` if the path has no segment.
    pub fn bounds(&self) -> Option<Bounds> {
        self.0.bounds.get_or_init(|| self.view().measure(|point| point)).non_empty()
    }

    /// The box around the points, control points included. Empty if there is no segment.
    pub(crate) fn hull(&self) -> Bounds {
        self.0.hull
    }

    pub(crate) fn view(&self) -> PathView<'_> {
        PathView { verbs: &self.0.verbs, points: &self.0.points }
    }
}
