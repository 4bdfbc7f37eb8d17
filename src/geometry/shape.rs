//! A filled or stroked path, with its bounds.

use kurbo::Affine;

use super::stroke;
use super::{Bounds, Cap, Dash, Flattener, Join, Path, PolygonSink, Stroke, Stroker};
use super::{is_axis_aligned, largest_scale_squared, round};
use crate::base::error::Result;

/// A dash pattern that repeats within this many pixels is drawn as an even tone.
const FINEST_PERIOD: f64 = 0.25;

/// Which points are inside a path that crosses itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FillRule {
    /// Those that it winds round.
    #[default]
    NonZero,
    /// Those that it winds round an odd number of times.
    EvenOdd,
}

#[derive(Clone, Debug, PartialEq)]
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

    /// What its paint's opacity is multiplied by when it is flattened for this scale. Below 1 if its dashes
    /// are so fine that a solid stroke stands for them.
    pub fn density(&self, scale: f64) -> f32 {
        self.fine_dashes(scale)
            .map_or(1.0, |(stroke, dash)| dash.density(stroke.cap, 0.5 * stroke.width) as f32)
    }

    /// Sends its polygons to `sink`. The flattener's transform comes after its own, and has about this scale.
    pub fn flatten(
        &self,
        outer: Flattener,
        scale: f64,
        stroker: &mut Stroker,
        sink: &mut impl PolygonSink,
    ) -> Result<()> {
        let flattener = Flattener { transform: outer.transform * self.transform, ..outer };
        match &self.style {
            Style::Fill(_) => {
                flattener.fill(&self.path, sink);
                Ok(())
            }
            Style::Stroke(stroke) if self.fine_dashes(scale).is_some() => {
                // Round caps in a row make a corner round.
                let join = if stroke.cap == Cap::Round { Join::Round } else { stroke.join };
                stroker.stroke(&self.path, &Stroke { dash: None, join, ..*stroke }, &flattener, sink)
            }
            Style::Stroke(stroke) => stroker.stroke(&self.path, stroke, &flattener, sink),
        }
    }

    fn fine_dashes(&self, scale: f64) -> Option<(&Stroke, &Dash)> {
        let Style::Stroke(stroke @ Stroke { dash: Some(dash), .. }) = &self.style else { return None };
        let pixels = dash.period() * largest_scale_squared(self.transform).sqrt() * scale;
        (pixels < FINEST_PERIOD).then_some((stroke, dash))
    }

    fn measure(&self, transform: Affine) -> Bounds {
        match &self.style {
            Style::Fill(_) => self.path.bounds_under(transform),
            Style::Stroke(stroke) => stroke::bounds::measure(&self.path, stroke, transform),
        }
    }
}
