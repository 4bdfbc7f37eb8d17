//! What a shape fills or strokes, in any of the forms that a scene keeps.

use kurbo::Affine;

use super::{Bounds, Path, PathView, Primitive, is_axis_aligned};

/// Every form of one path gives the same bounds and the same pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Figure<'a> {
    Shared(&'a Path),
    /// It must have been checked.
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

    /// The box around its points, if it has a segment.
    #[inline(always)]
    pub fn hull(self) -> Bounds {
        match self {
            Self::Shared(path) => path.hull(),
            Self::Arrays(path) => path.hull(),
            Self::Primitive(primitive) => primitive.hull(),
        }
    }

    /// The exact box around it once transformed.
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

    /// Whether a fill of it is exactly its hull.
    pub fn is_rect(self) -> bool {
        match self {
            Self::Primitive(primitive) => matches!(primitive, Primitive::Rect(_)),
            _ => self.with_path(|path| path.is_rect()),
        }
    }

    pub fn point_count(self) -> usize {
        match self {
            Self::Primitive(primitive) => primitive.point_count(),
            _ => self.with_path(|path| path.points.len()),
        }
    }
}
