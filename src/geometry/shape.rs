//! A filled or stroked path, with its bounds.

use kurbo::Affine;

use super::stroke;
use super::{Bounds, Cap, Dash, Figure, Flattener, Join, Path, PolygonSink, Stroke, Stroker};
use super::{check_transform, is_axis_aligned, largest_scale_squared, round};
use crate::base::error::Result;

/// A dash pattern that repeats within this many pixels is drawn as an even tone.
const FINEST_PERIOD: f64 = 0.25;

/// A stroke whose miters may reach further than this many radii gets tight bounds at once, since a rough box would
/// be far too large.
const MAX_ROUGH_REACH: f64 = 16.0;
/// A path with more points than this also gets tight bounds at once, so that it is not measured twice.
const MAX_ROUGH_POINTS: usize = 256;

/// A path with more points than this is never dense, since each small cell would visit them all.
const MAX_DENSE_POINTS: usize = 1024;

/// Which points are inside a path that crosses itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FillRule {
    /// Points that the path winds round.
    #[default]
    NonZero,
    /// Points that the path winds round an odd number of times.
    EvenOdd,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Style {
    Fill(FillRule),
    Stroke(Stroke),
}

impl Style {
    pub fn is_dashed(&self) -> bool {
        matches!(self, Self::Stroke(Stroke { dash: Some(_), .. }))
    }
}

/// An area of the plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape<'a> {
    /// A box around the shape, after `transform`. It is quick to find, and not always tight.
    pub bounds: Bounds,
    pub style: &'a Style,
    pub transform: Affine,
    pub figure: Figure<'a>,
}

/// A shape that belongs to no block of a scene: a clip or a glyph.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OwnedShape {
    /// Tight, after `transform`.
    pub bounds: Bounds,
    pub path: Path,
    style: Style,
    pub transform: Affine,
}

impl OwnedShape {
    pub fn new(path: Path, rule: FillRule, transform: Affine) -> Self {
        Self {
            bounds: Figure::Shared(&path).bounds_under(transform),
            path,
            style: Style::Fill(rule),
            transform,
        }
    }

    /// Checks a fill or a stroke that is to clip.
    pub fn clip(path: Path, style: Style, transform: Affine) -> Result<Self> {
        check_transform(transform, "the clip's transform")?;
        let stroke = match style {
            Style::Fill(rule) => return Ok(Self::new(path, rule, transform)),
            Style::Stroke(ref stroke) => stroke,
        };
        stroke.check(Figure::Shared(&path))?;
        let bounds = Shape::new(Figure::Shared(&path), &style, transform).tight_bounds(Bounds::EMPTY);
        Ok(Self { bounds, path, style, transform })
    }

    pub fn view(&self) -> Shape<'_> {
        Shape {
            bounds: self.bounds,
            figure: Figure::Shared(&self.path),
            style: &self.style,
            transform: self.transform,
        }
    }

    /// The tight box around it under a further transform.
    pub fn bounds_under(&self, outer: Affine) -> Bounds {
        if is_axis_aligned(outer) { self.bounds.transformed(outer) } else { self.view().bounds_under(outer) }
    }
}

impl<'a> Shape<'a> {
    #[inline(always)]
    pub fn new(figure: Figure<'a>, style: &'a Style, transform: Affine) -> Self {
        let placed = |bounds: Bounds| {
            if transform == Affine::IDENTITY { bounds } else { bounds.transformed(transform) }
        };
        let mut shape = Self { bounds: Bounds::EMPTY, figure, style, transform };
        shape.bounds = match style {
            _ if shape.is_measured() => shape.measure(transform, Bounds::EMPTY),
            Style::Fill(_) => placed(figure.hull()),
            Style::Stroke(stroke) if stroke.width == 0.0 => Bounds::EMPTY,
            Style::Stroke(stroke) => {
                let reach = 0.5 * stroke.width * stroke.reach();
                placed(figure.hull().inflated(reach, reach))
            }
        };
        shape
    }

    /// Whether `bounds` are tight.
    #[inline(always)]
    fn is_measured(&self) -> bool {
        self.figure.point_count() > MAX_ROUGH_POINTS
            || matches!(self.style, Style::Stroke(stroke) if stroke.reach() > MAX_ROUGH_REACH)
    }

    /// The same area as a clip. It must be a fill.
    pub fn to_owned(self) -> OwnedShape {
        let path = match self.figure {
            Figure::Shared(path) => path.clone(),
            figure => figure.with_path(Path::copy_of),
        };
        OwnedShape::new(path, self.rule(), self.transform)
    }

    /// The rule that fills its polygons.
    pub fn rule(&self) -> FillRule {
        match *self.style {
            Style::Fill(rule) => rule,
            Style::Stroke(_) => FillRule::NonZero,
        }
    }

    /// The tight box around the shape and `known`. The more of the shape that `known` holds, the less is measured.
    #[inline]
    pub fn tight_bounds(&self, known: Bounds) -> Bounds {
        if known.contains(self.bounds) || self.is_measured() {
            known.hull(self.bounds)
        } else {
            self.measure(self.transform, known)
        }
    }

    /// The tight box around it under a further transform.
    pub fn bounds_under(&self, outer: Affine) -> Bounds {
        match is_axis_aligned(outer) {
            true => self.tight_bounds(Bounds::EMPTY).transformed(outer),
            false => self.measure(outer * self.transform, Bounds::EMPTY),
        }
    }

    /// Its box under a further transform, if it fills exactly a rectangle of whole pixels there.
    pub fn whole_pixels_under(&self, outer: Affine) -> Option<Bounds> {
        let bounds = self.box_under(outer)?;
        let is_whole = bounds.edges().iter().all(|&edge| (edge - round(edge)).abs() < 1.0 / 8192.0);
        is_whole.then(|| bounds.rounded_out())
    }

    /// The shape's box under a transform, if it fills exactly that.
    #[inline]
    pub fn box_under(&self, outer: Affine) -> Option<Bounds> {
        let is_box = matches!(self.style, Style::Fill(_)) && self.figure.is_rect();
        (is_box && is_axis_aligned(self.transform) && is_axis_aligned(outer))
            .then(|| self.bounds.transformed(outer))
    }

    /// Whether the shape is a stroke whose lines crowd the pixels around its path: the path fits in `side` pixels and
    /// only its pen is vast, or its dashes can repeat within a pixel.
    pub fn is_dense_under(&self, outer: Affine, side: f64) -> bool {
        let Style::Stroke(stroke) = self.style else { return false };
        let transform = outer * self.transform;
        let least_scale = transform.determinant().abs() / largest_scale_squared(transform).sqrt();
        let has_fine_dashes = stroke.dash.as_ref().is_some_and(|dash| dash.period() * least_scale < 1.0);
        let is_small = self.figure.hull().transformed(transform).longest_side() <= side;
        self.figure.point_count() <= MAX_DENSE_POINTS && (has_fine_dashes || is_small)
    }

    /// The factor for the paint's opacity when the shape is flattened for this scale. It is below 1 if the dashes
    /// are so fine that a fainter solid stroke replaces them.
    pub fn density(&self, scale: f64) -> f32 {
        let Some((stroke, dash)) = self.fine_dashes(scale) else { return 1.0 };
        // Such a gap is so short that the longer cap closes it alone.
        let [start, end] = stroke.caps().map(|cap| dash.density(cap, 0.5 * stroke.width));
        start.max(end) as f32
    }

    /// Sends the shape's polygons to `sink`. The transform of `outer` is applied after the shape's own, and `scale`
    /// is roughly the scale of `outer`.
    pub fn flatten(
        &self,
        outer: Flattener,
        scale: f64,
        stroker: &mut Stroker,
        sink: &mut impl PolygonSink,
    ) -> Result<()> {
        let flattener = Flattener { transform: outer.transform * self.transform, ..outer };
        self.figure.with_path(|path| match self.style {
            Style::Fill(_) => {
                flattener.fill(path, sink);
                Ok(())
            }
            Style::Stroke(stroke) if self.fine_dashes(scale).is_some() => {
                // A solid stroke stands for these fine dashes. Their round caps would round off each corner.
                let join = if stroke.caps().contains(&Cap::Round) { Join::Round } else { stroke.join };
                stroker.stroke(path, &Stroke { dash: None, join, ..*stroke }, &flattener, sink)
            }
            Style::Stroke(stroke) => stroker.stroke(path, stroke, &flattener, sink),
        })
    }

    /// How often its dashes repeat within a length, when it is flattened for this scale. A length within the pen's
    /// reach counts as none, since looking at less would leave no dash out.
    pub fn dashes_within(&self, length: f64, scale: f64) -> f64 {
        match self.style {
            Style::Stroke(Stroke { dash: Some(dash), width, .. }) if self.fine_dashes(scale).is_none() => {
                let length = length / largest_scale_squared(self.transform).sqrt();
                if length > 4.0 * width { length / dash.period() } else { 0.0 }
            }
            _ => 0.0,
        }
    }

    pub fn has_fine_dashes(&self, scale: f64) -> bool {
        self.fine_dashes(scale).is_some()
    }

    fn fine_dashes(&self, scale: f64) -> Option<(&Stroke, &Dash)> {
        let Style::Stroke(stroke @ Stroke { dash: Some(dash), .. }) = self.style else { return None };
        let pixels = dash.period() * largest_scale_squared(self.transform).sqrt() * scale;
        (pixels < FINEST_PERIOD).then_some((stroke, dash))
    }

    fn measure(&self, transform: Affine, known: Bounds) -> Bounds {
        match self.style {
            Style::Fill(_) => known.hull(self.figure.bounds_under(transform)),
            Style::Stroke(stroke) => stroke::bounds::measure(self.figure, stroke, transform, known),
        }
    }
}
