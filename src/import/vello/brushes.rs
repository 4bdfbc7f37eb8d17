//! Reads vello's brushes as paints.

use std::f64::consts::TAU;

use kurbo::{Affine, Point};
use smallvec::SmallVec;
use vello::peniko::{self, ColorStop, InterpolationAlphaSpace};
use vello_encoding::{DrawImage, DrawLinearGradient, DrawRadialGradient, DrawSweepGradient, DrawTag, Patch};

use super::streams::{Streams, elements};
use crate::base::color::Color;
use crate::base::error::{Result, ensure, error};
use crate::geometry::check_numbers;
use crate::image::{Extend, Image, Sampling};
use crate::scene::{GradientShape, Paint, Ramp, Stop, Tiling};
use crate::text::font::color_line::ColorLine;

/// peniko's extend modes and image qualities, in the order of their numbers.
const EXTENDS: [Extend; 3] = [Extend::Pad, Extend::Repeat, Extend::Reflect];
const SAMPLINGS: [Sampling; 3] = [Sampling::Nearest, Sampling::Bilinear, Sampling::Mitchell];

/// The brush of a draw that has a colour, a gradient or an image, in the brush's own space.
pub(super) fn paint(streams: &Streams, draw: usize) -> Result<Paint> {
    let data = streams.draw_data(draw);
    let resources = &streams.encoding.resources;
    let last_patch = streams.patches(draw).last().map(|patch| (patch, &resources.patches[patch]));
    match last_patch {
        Some((_, Patch::Ramp { stops, extend, interpolation_alpha_space, .. })) => {
            let mixes_premultiplied = *interpolation_alpha_space == InterpolationAlphaSpace::Premultiplied;
            gradient(Ramp {
                is_dithered: false,
                shape: gradient_shape(streams.tag(draw), data),
                stops: ordered_stops(elements(&resources.color_stops, stops), mixes_premultiplied)?,
                extend: EXTENDS[*extend as usize],
                mixes_premultiplied,
                has_seam_on_axis: false,
            })
        }
        Some((patch, Patch::Image { image: named, .. })) => match streams.image(patch) {
            Some(image) => image_paint(image, named, bytemuck::cast_slice(data)[0]),
            None => Ok(Color::TRANSPARENT.into()),
        },
        _ => Ok(color(data[0]).into()),
    }
}

/// Moves a paint from the brush's space into that of a draw. Both transforms lead to the scene's space.
#[inline]
pub(super) fn placed(paint: Paint, of_brush: Affine, of_draw: Affine) -> Result<Paint> {
    // A draw that is collapsed to a line paints nothing anyway.
    if paint.shader.is_none() || of_brush == of_draw || of_draw.determinant() == 0.0 {
        return Ok(paint);
    }
    paint.transformed(of_draw.inverse() * of_brush)
}

/// A colour from premultiplied bytes. One that lies outside sRGB has a channel above its alpha, and is clipped.
pub(super) fn color(rgba: u32) -> Color {
    let [r, g, b, a] = u32::to_ne_bytes(rgba);
    let [r, g, b] = [r, g, b].map(|channel| f32::from(channel.min(a)) / f32::from(a.max(1)));
    Color::new(r, g, b, f32::from(a) / 255.0)
}

fn gradient_shape(tag: DrawTag, data: &[u32]) -> GradientShape {
    let point = |[x, y]: [f32; 2]| Point::new(x.into(), y.into());
    match tag {
        DrawTag::LINEAR_GRADIENT => {
            let DrawLinearGradient { p0, p1, .. } = bytemuck::cast_slice(data)[0];
            GradientShape::Linear { start: point(p0), end: point(p1) }
        }
        DrawTag::RADIAL_GRADIENT => {
            let DrawRadialGradient { p0, p1, r0, r1, .. } = bytemuck::cast_slice(data)[0];
            GradientShape::Radial {
                start: point(p0),
                start_radius: r0.into(),
                end: point(p1),
                end_radius: r1.into(),
            }
        }
        _ => {
            let DrawSweepGradient { p0, t0, t1, .. } = bytemuck::cast_slice(data)[0];
            GradientShape::Sweep {
                center: point(p0),
                start_angle: TAU * f64::from(t0),
                end_angle: TAU * f64::from(t1),
            }
        }
    }
}

fn gradient(ramp: Ramp) -> Result<Paint> {
    match ramp.shape {
        // Colour fonts have such radii.
        GradientShape::Radial { start, start_radius, end, end_radius }
            if start_radius.min(end_radius) < 0.0 =>
        {
            check_numbers(&[start_radius, end_radius], "the pair of radii")?;
            ColorLine::new(ramp.stops.into_vec(), ramp.extend)?
                .radial([start, end], [start_radius, end_radius])
        }
        _ => Paint::of_ramp(ramp.with_seam_on_axis()),
    }
}

/// The stops as CSS reads them: none lies before an earlier one, and what lies beyond 0 and 1 is cut off.
fn ordered_stops(given: &[ColorStop], mixes_premultiplied: bool) -> Result<SmallVec<[Stop; 3]>> {
    ensure!(!given.is_empty(), InvalidData, "its gradient has no stops");
    let mut stops = SmallVec::new();
    let mut previous: Option<Stop> = None;
    for (index, &ColorStop { offset, color }) in given.iter().enumerate() {
        ensure!(offset.is_finite(), InvalidData, "the offset of stops[{index}] is {offset}");
        let stop = Stop {
            offset: previous.map_or(offset, |previous| previous.offset.max(offset)),
            color: color.into(),
        };
        if let Some(previous) = previous {
            let crossed = [0.0, 1.0].into_iter().filter(|&edge| previous.offset < edge && edge < stop.offset);
            stops.extend(crossed.map(|edge| between([previous, stop], edge, mixes_premultiplied)));
        }
        stops.extend((0.0..=1.0).contains(&stop.offset).then_some(stop));
        previous = Some(stop);
    }
    if stops.is_empty() {
        let nearest = if given[0].offset > 1.0 { given[0] } else { given[given.len() - 1] };
        stops.push(Stop { offset: 0.0, color: nearest.color.into() });
    }
    Ok(stops)
}

fn between([before, after]: [Stop; 2], offset: f32, mixes_premultiplied: bool) -> Stop {
    let share = (offset - before.offset) / (after.offset - before.offset);
    let [from, to] = [before.color, after.color].map(peniko::Color::from);
    let color = if mixes_premultiplied { from.lerp_rect(to, share) } else { from + (to - from) * share };
    Stop { offset, color: color.into() }
}

/// `image` stands for `named`, and may have another size if it overrides that.
fn image_paint(
    image: &Image,
    named: &peniko::ImageData,
    DrawImage { sample_alpha, .. }: DrawImage,
) -> Result<Paint> {
    let field = |shift: u32| (sample_alpha >> shift & 3) as usize;
    let (Some(&down), Some(&across), Some(&sampling)) =
        (EXTENDS.get(field(8)), EXTENDS.get(field(10)), SAMPLINGS.get(field(12)))
    else {
        return Err(error!(
            InvalidData,
            "its image's flags {sample_alpha:#x} name an unknown extend mode or quality"
        ));
    };
    let stretch = Affine::scale_non_uniform(
        f64::from(named.width) / f64::from(image.width()),
        f64::from(named.height) / f64::from(image.height()),
    );
    let paint = Paint::image(image, Tiling { extend: [across, down], sampling });
    paint.transformed(stretch)?.faded(f32::from(sample_alpha as u8) / 255.0)
}
