//! Circles that each have a fill and then an edge. They are kept as a few numbers each, since a plot has very many, and
//! paint exactly as a batch of those shapes does.

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, Point};

use super::batch::Batch;
use super::{Draw, Extent, Paint, Recording, Scene};
use crate::base::color::Color;
use crate::base::error::{Error, Result};
use crate::geometry::{
    Bounds, Figure, FillRule, Primitive, Shape, Stroke, Style, check_length, check_transform,
};

/// A circle's cubics stray from it by less than this share of its radius.
const STRAY: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Circle {
    pub center: Point,
    pub radius: f64,
    pub edge_width: f64,
    pub fill: Color,
    pub edge: Color,
}

impl Circle {
    fn has_edge(&self) -> bool {
        self.edge.a > 0.0 && self.edge_width > 0.0
    }

    fn check(&self) -> Result<()> {
        Primitive::circle(self.center, self.radius)?;
        check_length(self.edge_width, "the edge's width")?;
        self.fill.check("color").and_then(|()| self.edge.check("the edge's color"))
    }
}

/// What circles have in common.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CircleStyle {
    /// For the fills and for the edges. They have no shaders, and their colours are not used.
    pub paints: [Paint; 2],
    /// It is solid, and its width is not used.
    pub stroke: Stroke,
    pub transform: Affine,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Circles {
    pub style: CircleStyle,
    pub items: Vec<Circle>,
}

impl Circles {
    pub fn extent(&self) -> Extent {
        let count = self.items.len() as u64;
        let [fill, edge] = &self.style.paints;
        Extent { draws: 2 * count, work: 32 * count, nesting: 1, ..Extent::default() }
            .and(fill.extent())
            .and(edge.extent())
    }

    pub fn bounds_under(&self, items: Range<usize>, outer: Affine) -> Bounds {
        let transform = outer * self.style.transform;
        let [a, b, c, d, ..] = transform.as_coeffs();
        let [across, down] = [a.hypot(c), b.hypot(d)].map(|scale| scale * (1.0 + STRAY));
        let shown = self.items[items].iter().filter(|circle| circle.fill.a > 0.0 || circle.has_edge());
        shown.fold(Bounds::EMPTY, |hull, circle| {
            // A square cap can reach furthest, on a circle that is a point.
            let pen = if circle.radius > 0.0 { 0.5 } else { 0.75 };
            let reach = circle.radius + if circle.has_edge() { pen * circle.edge_width } else { 0.0 };
            hull.hull(Bounds::of_points([transform * circle.center]).inflated(across * reach, down * reach))
        })
    }

    /// Visits one circle's fill and then its edge, unless they are invisible.
    #[inline]
    pub fn shapes(&self, index: usize, mut visit: impl FnMut(&Shape, Paint) -> Result<()>) -> Result<()> {
        let CircleStyle { paints: [fill, edge], stroke, transform } = &self.style;
        let circle = &self.items[index];
        let figure = Figure::Primitive(Primitive::Round(Bounds::of_points([circle.center]), circle.radius));
        if circle.fill.a > 0.0 {
            let paint = Paint { color: circle.fill, ..fill.clone() };
            visit(&Shape::new(figure, &Style::Fill(FillRule::NonZero), *transform), paint)?;
        }
        if circle.has_edge() {
            let style = Style::Stroke(Stroke { width: circle.edge_width, ..stroke.clone() });
            visit(&Shape::new(figure, &style, *transform), Paint { color: circle.edge, ..edge.clone() })?;
        }
        Ok(())
    }

    /// The batch that paints the same.
    pub fn to_batch(&self) -> Result<Arc<Recording>> {
        let mut batch = Batch::new(Recording::default());
        for index in 0..self.items.len() {
            self.shapes(index, |shape, paint| {
                batch.add_part(shape.figure, shape.style, paint, shape.transform)
            })?;
            batch.end_item();
        }
        Ok(batch.into_recording())
    }
}

impl Scene {
    pub(crate) fn circles(&mut self, circles: Circles) -> Result<()> {
        check_transform(circles.style.transform, "transform")?;
        circles.style.stroke.check(Figure::Primitive(Primitive::Rect(Bounds::EMPTY)))?;
        for (index, circle) in circles.items.iter().enumerate() {
            circle
                .check()
                .map_err(|cause| Error::new(cause.kind(), format!("instances[{index}]: {cause}")))?;
        }
        self.add(Draw::Circles(Arc::new(circles)))
    }
}
