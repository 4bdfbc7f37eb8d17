//! Touchup's values as krilla's.

use std::sync::Arc;

use krilla::color::rgb;
use krilla::image::{BitsPerComponent, CustomImage, ImageColorspace};
use krilla::num::NormalizedF32;
use krilla::paint::{self, LineCap, LineJoin, SpreadMethod};
use kurbo::Affine;

use crate::export::plain::Pixmap;
use crate::{BlendMode, Cap, Color, FillRule, Gradient, GradientShape, Join, Stroke};

pub(super) fn matrix(transform: Affine) -> krilla::geom::Transform {
    let [a, b, c, d, e, f] = transform.as_coeffs().map(|value| value as f32);
    krilla::geom::Transform::from_row(a, b, c, d, e, f)
}

pub(super) fn fraction(value: f32) -> NormalizedF32 {
    NormalizedF32::new(value.clamp(0.0, 1.0)).unwrap_or(NormalizedF32::ZERO)
}

pub(super) fn rule(rule: FillRule) -> paint::FillRule {
    if rule == FillRule::EvenOdd { paint::FillRule::EvenOdd } else { paint::FillRule::NonZero }
}

/// By the weights of CSS's masks.
fn grey([red, green, blue]: [u8; 3]) -> [u8; 3] {
    [(0.2125 * f32::from(red) + 0.7154 * f32::from(green) + 0.0721 * f32::from(blue) + 0.5) as u8; 3]
}

pub(super) fn color(Color { r, g, b, .. }: Color, is_grey: bool) -> rgb::Color {
    let bytes = [r, g, b].map(|value| (255.0 * value + 0.5) as u8);
    let [red, green, blue] = if is_grey { grey(bytes) } else { bytes };
    rgb::Color::new(red, green, blue)
}

pub(super) fn blend_mode(blend: BlendMode) -> krilla::blend::BlendMode {
    use krilla::blend::BlendMode::*;
    let separable = [
        Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight,
        Difference, Exclusion,
    ];
    separable
        .into_iter()
        .chain([Hue, Saturation, Color, Luminosity])
        .nth(blend as usize)
        .expect("a group has no operator")
}

pub(super) fn stroke(stroke: &Stroke, (paint, opacity): (paint::Paint, NormalizedF32)) -> paint::Stroke {
    paint::Stroke {
        paint,
        opacity,
        width: stroke.width as f32,
        // Only a miter needs it, and krilla leaves out PDF's default.
        miter_limit: if stroke.join == Join::Miter { stroke.miter_limit as f32 } else { 10.0 },
        line_cap: match stroke.cap {
            Cap::Butt => LineCap::Butt,
            Cap::Round => LineCap::Round,
            Cap::Square => LineCap::Square,
        },
        line_join: match stroke.join {
            Join::Miter | Join::MiterClip => LineJoin::Miter,
            Join::Round => LineJoin::Round,
            Join::Bevel => LineJoin::Bevel,
        },
        dash: stroke.dash.as_ref().map(|dash| paint::StrokeDash {
            // With an odd count and an offset, some readers swap dashes and gaps.
            array: dash
                .lengths()
                .repeat(1 + dash.lengths().len() % 2)
                .into_iter()
                .map(|length| length as f32)
                .collect(),
            offset: dash.offset().rem_euclid(dash.period()) as f32,
        }),
    }
}

pub(super) fn gradient(gradient: &Gradient, transform: Affine, is_grey: bool) -> paint::Paint {
    let stop = |it: &crate::Stop| paint::Stop {
        offset: fraction(it.offset),
        color: color(it.color, is_grey).into(),
        opacity: fraction(it.color.a),
    };
    let (stops, spread_method, anti_alias) =
        (gradient.stops.iter().map(stop).collect(), SpreadMethod::Pad, false);
    // From the gradient's start, so that far coordinates cost it no precision.
    let from = |start: kurbo::Point| matrix(transform.pre_translate(start.to_vec2()));
    match gradient.shape {
        GradientShape::Linear { start, end } => {
            let [x2, y2] = [end.x - start.x, end.y - start.y].map(|value| value as f32);
            paint::LinearGradient {
                x1: 0.0,
                y1: 0.0,
                x2,
                y2,
                transform: from(start),
                spread_method,
                stops,
                anti_alias,
            }
            .into()
        }
        GradientShape::Radial { start, start_radius, end, end_radius } => {
            let [fr, cx, cy, cr] =
                [start_radius, end.x - start.x, end.y - start.y, end_radius].map(|value| value as f32);
            paint::RadialGradient {
                fx: 0.0,
                fy: 0.0,
                fr,
                cx,
                cy,
                cr,
                transform: from(start),
                spread_method,
                stops,
                anti_alias,
            }
            .into()
        }
        GradientShape::Sweep { center, .. } => {
            let transform = from(center);
            paint::SweepGradient {
                cx: 0.0,
                cy: 0.0,
                start_angle: 0.0,
                end_angle: 360.0,
                transform,
                spread_method,
                stops,
                anti_alias,
            }
            .into()
        }
    }
}

/// An image's colours, and apart from them its alphas, unless it is opaque.
#[derive(Clone, Hash)]
pub(super) struct Samples(Arc<(Vec<u8>, Option<Vec<u8>>)>, [u32; 2]);

impl Samples {
    pub fn of(pixmap: &Pixmap, is_grey: bool) -> Self {
        let pixels = pixmap.pixels.as_chunks::<4>().0.iter();
        let colors = pixels.clone().flat_map(|&[color @ .., _]| if is_grey { grey(color) } else { color });
        let alphas =
            pixels.clone().any(|pixel| pixel[3] < u8::MAX).then(|| pixels.map(|pixel| pixel[3]).collect());
        Self(Arc::new((colors.collect(), alphas)), pixmap.size)
    }
}

impl CustomImage for Samples {
    fn color_channel(&self) -> &[u8] {
        &self.0.0
    }

    fn alpha_channel(&self) -> Option<&[u8]> {
        self.0.1.as_deref()
    }

    fn bits_per_component(&self) -> BitsPerComponent {
        BitsPerComponent::Eight
    }

    fn size(&self) -> (u32, u32) {
        self.1.into()
    }

    fn icc_profile(&self) -> Option<&[u8]> {
        None
    }

    fn color_space(&self) -> ImageColorspace {
        ImageColorspace::Rgb
    }
}
