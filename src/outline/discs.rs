//! Small filled circles share their outlines, so that a dot costs no more than an instance.

use std::sync::Arc;

use kurbo::{Affine, Point};

use super::{Detail, MIN_STEADY_SIDE, OutlineBuilder, Sheet};
use crate::base::error::Result;
use crate::geometry::{Figure, FillRule, Primitive, Shape, Style};

/// The sheet has a unit circle at each level of detail below this.
const LEVELS: i32 = 7;

/// A circle, as one of the shared sheet's outlines and a transform.
pub(crate) struct Disc {
    pub index: usize,
    /// Maps the outline's points, which are at the scale of their level of detail, onto the circle.
    pub transform: Affine,
}

impl Disc {
    /// A shape's centre and radius, if the shape is drawn as a disc at this level of detail.
    #[inline]
    pub fn circle_of(shape: &Shape, detail: Detail) -> Option<(Point, f64)> {
        // A larger circle must be flattened like any path, since it may be compared with a path line by line.
        let is_small = shape.bounds.longest_side() * detail.scale() < MIN_STEADY_SIDE;
        (is_small && matches!(shape.style, Style::Fill(_))).then(|| shape.figure.circle())?
    }

    /// The disc that draws a shape under `outer`, if there is one. `detail` is the level of detail of `outer`.
    #[inline]
    pub fn of(shape: &Shape, outer: Affine, detail: Detail) -> Option<Self> {
        let (center, radius) = Self::circle_of(shape, detail)?;
        let of_unit = outer * shape.transform * Affine::new([radius, 0.0, 0.0, radius, center.x, center.y]);
        let level = Detail(Detail::of(of_unit).0.clamp(0, LEVELS - 1));
        Some(Self { index: level.0 as usize, transform: of_unit.pre_scale(level.inverse_scale()) })
    }

    pub fn sheet(builder: &mut OutlineBuilder) -> Result<Arc<Sheet>> {
        let figure = Figure::Primitive(Primitive::circle(Point::ZERO, 1.0)?);
        let style = Style::Fill(FillRule::NonZero);
        let unit = Shape::new(figure, &style, Affine::IDENTITY);
        builder.clear();
        let outlines = (0..LEVELS).map(|level| builder.add_around(&unit, Detail(level), Point::ZERO));
        Ok(Sheet::new(outlines.collect::<Result<_>>()?, builder.pairs().to_vec()))
    }
}
