//! What a shape fills or strokes, in any of the forms that a scene keeps.

use kurbo::Affine;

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
