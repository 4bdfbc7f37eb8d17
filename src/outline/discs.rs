//! Small filled circles share their outlines, so that a dot costs no more than an instance.

use std::sync::Arc;

use kurbo::{Affine, Point};

use super::{Detail, MIN_STEADY_SIDE, OutlineBuilder, Sheet};
use crate::base::error::Result;
use crate::geometry::{Figure, FillRule, Primitive, Shape, Style};

/// The sheet has a unit circle at each level of detail below this.
const LEVELS: i32 = 7;

/// One of the sheet's outlines, as a shape shows it.
pub(crate) struct Disc {
    pub index: usize,
    /// From the outline's own scale.
    pub transform: Affine,
}

impl Disc {
    /// A shape's centre and radius, if it is drawn as one at this level of detail.
    #[inline]
    pub fn circle_of(shape: &Shape, detail: Detail) -> Option<(Point, f64)> {
        // A larger one must be flattened like any path, as it may be compared with one line by line.
        let is_small = shape.bounds.longest_side() * detail.scale() < MIN_STEADY_SIDE;
        (is_small && matches!(shape.style, Style::Fill(_))).then(|| shape.figure.circle())?
    }

    /// That of a shape, under a transform with this level of detail.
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
