//! What a shape fills or strokes, in any of the forms that a scene keeps.

use kurbo::Affine;
use smallvec::SmallVec;

use super::view::Segment;
use super::{Bounds, Path, PathView, Primitive, is_axis_aligned};

/// A path in one of its forms. Every form of the same path gives the same bounds and the same pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Figure<'a> {
    Shared(&'a Path),
    /// Borrowed verbs and points, which must have passed [`PathView::check`].
    Arrays(PathView<'a>),
    Primitive(Primitive),
}

impl PartialEq for Figure<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Shared(own), Self::Shared(other)) => own == other,
            (Self::Primitive(own), Self::Primitive(other)) => own == other,
            _ => self.with_path(|own| other.with_path(|other| own == other)),
        }
    }
}

impl Figure<'_> {
    #[inline]
    pub fn with_path<R>(self, visit: impl FnOnce(PathView) -> R) -> R {
        match self {
            Self::Shared(path) => visit(path.view()),
            Self::Arrays(path) => visit(path),
            Self::Primitive(primitive) => primitive.with_path(visit),
        }
    }

    /// The box around the points, control points included. Empty if there is no segment.
    #[inline(always)]
    pub fn hull(self) -> Bounds {
        match self {
            Self::Shared(path) => path.hull(),
            Self::Arrays(path) => path.hull(),
            Self::Primitive(primitive) => primitive.hull(),
        }
    }

    /// The exact box around the transformed figure.
    pub fn bounds_under(self, transform: Affine) -> Bounds {
        match self {
            _ if !is_axis_aligned(transform) => {
                self.with_path(|path| path.measure(|point| transform * point))
            }
            Self::Shared(path) => path.bounds().unwrap_or(Bounds::EMPTY).transformed(transform),
            Self::Arrays(path) => path.measure(|point| point).transformed(transform),
            Self::Primitive(primitive) => primitive.hull().transformed(transform),
        }
    }

    /// Whether filling the figure covers exactly its hull.
    pub fn is_rect(self) -> bool {
        match self {
            Self::Primitive(primitive) => matches!(primitive, Primitive::Rect(_)),
            _ => self.with_path(|path| path.is_rect()),
        }
    }

    /// The larger of the two boxes inside a rounded rectangle that avoid its corners. Empty for any other figure.
    pub fn clear_of_corners(self) -> Bounds {
        let Some(Primitive::Round(centers, radius)) = self.as_round() else { return Bounds::EMPTY };
        let is_wide = centers.x1 - centers.x0 > centers.y1 - centers.y0;
        if is_wide { centers.inflated(0.0, radius) } else { centers.inflated(radius, 0.0) }
    }

    /// The rows in which the figure is only its left and its right side, as between the corners of a window. Either rule
    /// fills those from side to side. Empty if there are none.
    pub fn between_sides(self) -> Bounds {
        /// A window's outline has fewer.
        const MAX_POINTS: usize = 64;
        if self.point_count() > MAX_POINTS {
            return Bounds::EMPTY;
        }
        let hull = self.hull();
        let (mut sides, mut others) = ([None; 2], SmallVec::<[Bounds; 16]>::new());
        let mut ends = None;
        let mut visit = |segment| match segment {
            Segment::Line(from, to) => {
                ends = Some((ends.map_or(from, |(first, _)| first), to));
                let side =
                    [hull.x0, hull.x1].iter().position(|&x| (from.x, to.x) == (x, x) && from.y != to.y);
                let line = Bounds::of_points([from, to]);
                others.extend(side.map_or(Some(line), |side| sides[side].replace(line)));
            }
            Segment::Curve(curve) => {
                ends = Some((ends.map_or(curve.p0, |(first, _)| first), curve.p3));
                others.push(Bounds::of_points([curve.p0, curve.p1, curve.p2, curve.p3]));
            }
            // A fill closes an open subpath.
            Segment::End { .. } => {
                others.extend(ends.take().map(|(first, last)| Bounds::of_points([first, last])))
            }
        };
        self.with_path(|path| path.for_each_segment(|point| point, &mut visit));
        let [Some(left), Some(right)] = sides else { return Bounds::EMPTY };
        let (y0, y1) = (left.y0.max(right.y0), left.y1.min(right.y1));
        let is_clear = y0 < y1 && others.iter().all(|other| other.y1 <= y0 || y1 <= other.y0);
        if is_clear { Bounds { y0, y1, ..hull } } else { Bounds::EMPTY }
    }

    /// The figure as a primitive, if it is one already or is the path of a rounded rectangle.
    fn as_round(self) -> Option<Primitive> {
        if let Self::Primitive(primitive) = self {
            return Some(primitive);
        }
        // Such a path starts on its right side, where its last corner begins.
        let hull = self.hull();
        let start = self.with_path(|path| path.points.first().copied())?;
        let round = Primitive::rounded_rect(hull, hull.y1 - start.y).ok()?;
        let noise = 1e-12 * hull.edges().iter().map(|edge| edge.abs()).sum::<f64>();
        let is_alike = |own: PathView, other: PathView| {
            own.verbs == other.verbs
                && own.points.iter().zip(other.points).all(|(a, b)| a.distance(*b) <= noise)
        };
        self.with_path(|own| round.with_path(|other| is_alike(own, other))).then_some(round)
    }

    pub fn point_count(self) -> usize {
        match self {
            Self::Primitive(primitive) => primitive.point_count(),
            _ => self.with_path(|path| path.points.len()),
        }
    }
}
