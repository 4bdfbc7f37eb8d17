//! A filled or stroked path, with its bounds.

use kurbo::Affine;

use super::{Bounds, Cap, Flattener, Join, Path, PolygonSink, Stroke, Stroker};
use super::{is_axis_aligned, largest_scale_squared, round};

/// Which points are inside a path that crosses itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FillRule {
    /// Those that it winds round.
    #[default]
    NonZero,
    /// Those that it winds round an odd number of times.
    EvenOdd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Style {
    Fill(FillRule),
    Stroke(Stroke),
}

/// An area of the plane.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shape {
    /// Tight, after `transform`.
    pub bounds: Bounds,
    pub path: Path,
    pub style: Style,
    pub transform: Affine,
    /// Whether it fills `bounds` exactly.
    is_box: bool,
}

impl Shape {
    pub fn new(path: Path, style: Style, transform: Affine) -> Self {
        let is_box = matches!(style, Style::Fill(_)) && path.is_rect() && is_axis_aligned(transform);
        let mut shape = Self { bounds: Bounds::EMPTY, path, style, transform, is_box };
        shape.bounds = shape.measure(transform);
        shape
    }

    /// The rule that fills its polygons.
    pub fn rule(&self) -> FillRule {
        match self.style {
            Style::Fill(rule) => rule,
            Style::Stroke(_) => FillRule::NonZero,
        }
    }

    /// The tight box around it under a further transform.
    pub fn bounds_under(&self, outer: Affine) -> Bounds {
        if is_axis_aligned(outer) {
            self.bounds.transformed(outer)
        } else {
            self.measure(outer * self.transform)
        }
    }

    /// Its box under a further transform, if it fills exactly a rectangle of whole pixels there.
    pub fn whole_pixels_under(&self, outer: Affine) -> Option<Bounds> {
        if !(self.is_box && is_axis_aligned(outer)) {
            return None;
        }
        let bounds = self.bounds.transformed(outer);
        let is_whole = bounds.edges().iter().all(|&edge| (edge - round(edge)).abs() < 1.0 / 8192.0);
        is_whole.then(|| bounds.rounded_out())
    }

    /// Sends its polygons to `sink`. The flattener's transform comes after its own.
    pub fn flatten(&self, outer: Flattener, stroker: &mut Stroker, sink: &mut impl PolygonSink) {
        let flattener = Flattener { transform: outer.transform * self.transform, ..outer };
        match &self.style {
            Style::Fill(_) => flattener.fill(&self.path, sink),
            Style::Stroke(stroke) => stroker.stroke(&self.path, stroke, &flattener, sink),
        }
    }

    fn measure(&self, transform: Affine) -> Bounds {
        let centerline = self.path.bounds_under(transform);
        let Style::Stroke(stroke) = &self.style else { return centerline };
        let radius = 0.5 * stroke.width;
        if radius == 0.0 || centerline.is_empty() {
            return Bounds::EMPTY;
        }
        if stroke.cap == Cap::Round && stroke.join == Join::Round {
            let [a, b, c, d, ..] = transform.as_coeffs();
            return centerline.inflated(radius * (a * a + c * c).sqrt(), radius * (b * b + d * d).sqrt());
        }
        // Corners and flat ends have no simple bound that is also tight, so measure the stroke itself.
        let has_arcs = stroke.cap == Cap::Round || stroke.join == Join::Round;
        let reach = radius * largest_scale_squared(transform).sqrt();
        let tolerance = match self.path.has_curves() {
            true => (centerline.longest_side() + reach) / 32_768.0,
            false => reach / 1024.0,
        };
        let mut bounds = Bounds::EMPTY;
        let flattener = Flattener { transform, tolerance, visible: None };
        Stroker::default().stroke(&self.path, stroke, &flattener, &mut bounds);
        let margin = if has_arcs || self.path.has_curves() { 2.0 * tolerance } else { 0.0 };
        bounds.inflated(margin, margin)
    }
}
