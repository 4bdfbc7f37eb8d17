//! Converts usvg's paths, strokes, colours and gradients to Touchup's.

use std::borrow::Cow;

use kurbo::{Affine, Point};
use usvg::tiny_skia_path::{self, PathVerb};

use super::plain::NON_SCALING;
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::Result;
use crate::geometry::WidthUnits;
use crate::geometry::{Bounds, Cap, Dash, FillRule, Join, Path, Stroke, Verb};
use crate::image::{Extend, Sampling};
use crate::scene::{Gradient, GradientShape, Paint, Stop};

pub(super) fn affine(usvg::Transform { sx, ky, kx, sy, tx, ty }: usvg::Transform) -> Affine {
    Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from))
}

pub(super) fn bounds(rect: usvg::NonZeroRect) -> Bounds {
    Bounds::new(rect.left().into(), rect.top().into(), rect.right().into(), rect.bottom().into())
}

pub(super) fn color(color: usvg::Color, opacity: usvg::Opacity) -> Color {
    Color { a: opacity.get(), ..Color::rgba8(color.red, color.green, color.blue, 255) }
}

fn point(x: f32, y: f32) -> Point {
    Point::new(x.into(), y.into())
}

pub(super) fn path(data: &tiny_skia_path::Path) -> Result<Path> {
    let verbs = data.verbs().iter().map(|verb| match verb {
        PathVerb::Move => Verb::Move,
        PathVerb::Line => Verb::Line,
        PathVerb::Quad => Verb::Quad,
        PathVerb::Cubic => Verb::Cubic,
        PathVerb::Close => Verb::Close,
    });
    Path::new(verbs.collect(), data.points().iter().map(|at| point(at.x, at.y)).collect())
}

/// Prepares a path for a stroke of this width. Rounding in a file can leave a control point slightly off the end
/// point that it was on, and a cap or join would then follow that accidental tangent. Such control points are moved
/// back.
pub(super) fn without_stray_handles(path: &Path, width: f64) -> Result<Path> {
    let mut points = Cow::from(path.points());
    let mut next = 0;
    for (index, &verb) in path.verbs().iter().enumerate() {
        if verb == Verb::Cubic && path.verbs()[index - 1] != Verb::Close {
            let hair = (1e-3 * points[next - 1].distance(points[next + 2])).min(1e-2 * width);
            for (handle, end) in [(next, next - 1), (next + 1, next + 2)] {
                if points[handle] != points[end] && points[handle].distance(points[end]) < hair {
                    points.to_mut()[handle] = points[end];
                }
            }
        }
        next += verb.point_count();
    }
    match points {
        Cow::Borrowed(_) => Ok(path.clone()),
        Cow::Owned(points) => Path::new(path.verbs().to_vec(), points),
    }
}

pub(super) fn rule(fill: &usvg::Fill) -> FillRule {
    match fill.rule() {
        usvg::FillRule::NonZero => FillRule::NonZero,
        usvg::FillRule::EvenOdd => FillRule::EvenOdd,
    }
}

pub(super) fn stroke(stroke: &usvg::Stroke) -> Result<Stroke> {
    let cap = match stroke.linecap() {
        usvg::LineCap::Butt => Cap::Butt,
        usvg::LineCap::Round => Cap::Round,
        usvg::LineCap::Square => Cap::Square,
    };
    let join = match stroke.linejoin() {
        usvg::LineJoin::Miter => Join::Miter,
        usvg::LineJoin::MiterClip => Join::MiterClip,
        usvg::LineJoin::Round => Join::Round,
        usvg::LineJoin::Bevel => Join::Bevel,
    };
    let lengths: Vec<f64> = stroke.dasharray().unwrap_or_default().iter().map(|&it| it.into()).collect();
    let dash = if lengths.is_empty() { None } else { Dash::new(&lengths, stroke.dashoffset().into())? };
    let (width_units, miter_limit) = match f64::from(stroke.miterlimit().get()) {
        flagged if flagged > NON_SCALING => (WidthUnits::Pixels, flagged - NON_SCALING),
        limit => (WidthUnits::Scene, limit),
    };
    Ok(Stroke { cap, join, miter_limit, dash, width_units, ..Stroke::new(stroke.width().get().into()) })
}

pub(super) fn linear(source: &usvg::LinearGradient) -> Result<Paint> {
    let (start, end) = (point(source.x1(), source.y1()), point(source.x2(), source.y2()));
    gradient(source, GradientShape::Linear { start, end })
}

pub(super) fn radial(source: &usvg::RadialGradient) -> Result<Paint> {
    let (start, end) = (point(source.fx(), source.fy()), point(source.cx(), source.cy()));
    let (start_radius, end_radius) = (source.fr().get().into(), source.r().get().into());
    gradient(source, GradientShape::Radial { start, start_radius, end, end_radius })
}

fn gradient(source: &usvg::BaseGradient, shape: GradientShape) -> Result<Paint> {
    let mut offset = 0.0;
    let stops = source.stops().iter().map(|stop| {
        // usvg nudges equal offsets apart, and not always in order.
        offset = stop.offset().get().max(offset);
        Stop { offset, color: color(stop.color(), stop.opacity()) }
    });
    let extend = match source.spread_method() {
        usvg::SpreadMethod::Pad => Extend::Pad,
        usvg::SpreadMethod::Reflect => Extend::Reflect,
        usvg::SpreadMethod::Repeat => Extend::Repeat,
    };
    let gradient =
        Gradient { shape, stops: stops.collect(), extend, mixes_premultiplied: false, is_dithered: false };
    Paint::gradient(gradient)?.transformed(affine(source.transform()))
}

/// `transform` leads from the image's pixels to the document's.
pub(super) fn sampling(mode: usvg::ImageRendering, transform: Affine) -> Sampling {
    use usvg::ImageRendering::*;
    match mode {
        HighQuality => Sampling::Bicubic,
        // Bilinear sampling shows facets in an image that is enlarged to twice its size or more.
        OptimizeQuality if transform.determinant().abs() >= 4.0 => Sampling::Mitchell,
        OptimizeQuality | Smooth => Sampling::Bilinear,
        OptimizeSpeed | CrispEdges | Pixelated => Sampling::Nearest,
    }
}

pub(super) fn blend_mode(mode: usvg::BlendMode) -> BlendMode {
    use usvg::BlendMode::*;
    match mode {
        Normal => BlendMode::Normal,
        Multiply => BlendMode::Multiply,
        Screen => BlendMode::Screen,
        Overlay => BlendMode::Overlay,
        Darken => BlendMode::Darken,
        Lighten => BlendMode::Lighten,
        ColorDodge => BlendMode::ColorDodge,
        ColorBurn => BlendMode::ColorBurn,
        HardLight => BlendMode::HardLight,
        SoftLight => BlendMode::SoftLight,
        Difference => BlendMode::Difference,
        Exclusion => BlendMode::Exclusion,
        Hue => BlendMode::Hue,
        Saturation => BlendMode::Saturation,
        Color => BlendMode::Color,
        Luminosity => BlendMode::Luminosity,
        PlusLighter => BlendMode::Plus,
    }
}
