//! Gradients as formats have them: with colours that mix straight, and with their repeats written out as stops.

use std::f64::consts::TAU;

use kurbo::{Affine, Point};

use super::Format;
use crate::base::color::Color;
use crate::export::plain::Ink;
use crate::geometry::Bounds;
use crate::image::Extend;
use crate::scene::{Gradient, GradientShape, Ramp, Stop};

/// A gradient that would take more stops becomes a picture.
const MAX_STOPS: f64 = 4096.0;

/// krilla drops a sweep's further stops.
const MAX_SWEEP_STOPS: usize = 97;

/// A premultiplied mix of two colours of unequal alpha is followed in this many straight steps.
const STEPS: u8 = 16;

/// Colours by rising offsets.
type Line = Vec<(f64, Color)>;

/// `transform` leads to the page, of which the gradient must cover `bounds`. `None` if the format cannot express it.
pub(super) fn plain(
    ramp: &Ramp,
    tint: Color,
    (mut transform, bounds): (Affine, Bounds),
    format: Format,
) -> Option<Ink> {
    let mut line = straight(ramp, tint);
    let solid = Some(Ink::Color(line[line.len() - 1].1));
    let Bounds { x0, y0, x1, y1 } = bounds;
    let corners =
        [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(|corner| transform.inverse() * Point::from(corner));
    let is_native = ramp.extend == Extend::Pad || (format == Format::Svg && ramp.extend != Extend::None);
    let mut extend = Extend::Pad;
    let shape = match ramp.shape {
        GradientShape::Linear { start, end } if start == end => return solid,
        shape @ GradientShape::Linear { .. } if is_native => {
            extend = ramp.extend;
            shape
        }
        GradientShape::Linear { start, end } => {
            let offsets =
                corners.map(|corner| (corner - start).dot(end - start) / start.distance_squared(end));
            let [from, to] = [f64::min, f64::max].map(|pick| offsets.into_iter().fold(offsets[0], pick));
            line = between(&line, ramp.extend, [from, to])?;
            GradientShape::Linear { start: start.lerp(end, from), end: start.lerp(end, to) }
        }
        shape @ GradientShape::Radial { start, start_radius, end, end_radius } => {
            let (distance, growth) = (start.distance(end), end_radius - start_radius);
            if start_radius.max(end_radius) == 0.0 || distance.max(growth.abs()) == 0.0 {
                return solid;
            }
            if is_native && end_radius > 0.0 && (growth > 0.0 || format != Format::Svg) {
                extend = ramp.extend;
                shape
            } else if growth.abs() > distance {
                // One circle lies in the next, so they run from a point to one that holds every corner.
                let from = -start_radius / growth;
                let apex = start.lerp(end, from);
                let reach = corners.into_iter().map(|corner| corner.distance(apex)).fold(0.0, f64::max);
                let to = from + (reach / (growth.abs() - distance)).copysign(growth);
                line = between(&line, ramp.extend, [from, to])?;
                GradientShape::Radial {
                    start: apex,
                    start_radius: 0.0,
                    end: start.lerp(end, to),
                    end_radius: start_radius + to * growth,
                }
            } else {
                return None;
            }
        }
        GradientShape::Sweep { start_angle, end_angle, .. } if start_angle == end_angle => return solid,
        GradientShape::Sweep { center, start_angle, end_angle } if format == Format::Pdf => {
            let (mut start, mut turns) = (start_angle / TAU, (end_angle - start_angle) / TAU);
            transform = transform.pre_translate(center.to_vec2());
            if !(ramp.has_seam_on_axis || ramp.shape.is_within_a_turn()) {
                transform = transform.pre_rotate(start_angle).pre_scale_non_uniform(1.0, turns.signum());
                (start, turns) = (0.0, turns.abs());
            }
            line = between(&line, ramp.extend, [-start / turns, (1.0 - start) / turns])
                .filter(|it| it.len() <= MAX_SWEEP_STOPS && is_smooth_ring(it))?;
            GradientShape::Sweep { center: Point::ZERO, start_angle: 0.0, end_angle: TAU }
        }
        GradientShape::Sweep { .. } => return None,
    };
    // Readers take a gradient for one colour if its own units are very large or very small.
    let scale = transform.determinant().abs().sqrt();
    let (grow, mut transform) = (Affine::scale(scale), transform.pre_scale(scale.recip()));
    let shape = match shape {
        // Cairo loses a gradient whose axis is far from the page, so that slides sideways to the shape.
        GradientShape::Linear { start, end } if format == Format::Pdf => {
            let (start, axis) = (grow * start, scale * (end - start));
            let side = axis.turn_90().normalize();
            let slide = side * side.dot(transform.inverse() * bounds.center() - start);
            transform = transform.pre_translate(start.to_vec2() + slide);
            GradientShape::Linear { start: Point::ZERO, end: axis.to_point() }
        }
        GradientShape::Linear { start, end } => {
            GradientShape::Linear { start: grow * start, end: grow * end }
        }
        GradientShape::Radial { start, start_radius, end, end_radius } => GradientShape::Radial {
            start: grow * start,
            start_radius: scale * start_radius,
            end: grow * end,
            end_radius: scale * end_radius,
        },
        sweep => sweep,
    };
    let stops = line.into_iter().map(|(offset, color)| Stop { offset: offset as f32, color }).collect();
    let gradient = Gradient { extend, mixes_premultiplied: false, ..Gradient::new(shape, stops) };
    Some(Ink::Gradient(Box::new((gradient, transform))))
}

/// Readers sample a sweep on a coarse grid, which smears any hard edge.
fn is_smooth_ring(line: &Line) -> bool {
    let is_alike = |a: Color, b: Color| {
        a.premultiplied().into_iter().zip(b.premultiplied()).all(|(a, b)| a.abs_diff(b) < 256)
    };
    is_alike(line[0].1, line[line.len() - 1].1)
        && line.array_windows().all(|[a, b]| b.0 - a.0 > 1e-6 || is_alike(a.1, b.1))
}

/// Mixes alpha by `share`, and the other channels by `color_share`.
fn mixed(from: Color, to: Color, share: f32, color_share: f32) -> Color {
    let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
    Color::new(
        mix(from.r, to.r, color_share),
        mix(from.g, to.g, color_share),
        mix(from.b, to.b, color_share),
        mix(from.a, to.a, share),
    )
}

/// Stops from 0 to 1 that look like the ramp's when they mix straight.
fn straight(ramp: &Ramp, tint: Color) -> Line {
    let mut line = vec![(0.0, ramp.stops[0].color)];
    for &Stop { offset, color: to } in &ramp.stops {
        let ((start, from), end) = (line[line.len() - 1], f64::from(offset));
        if ramp.mixes_premultiplied && from.a != to.a && start < end {
            // A transparent end takes the other's colour.
            let steps = if from.a == 0.0 || to.a == 0.0 { 1 } else { STEPS };
            line.extend((0..=steps).map(|step| f32::from(step) / f32::from(steps)).map(|share| {
                let weights = [from.a * (1.0 - share), to.a * share];
                let color_share = if steps == 1 {
                    f32::from(from.a == 0.0)
                } else {
                    weights[1] / (weights[0] + weights[1])
                };
                (start + (end - start) * f64::from(share), mixed(from, to, share, color_share))
            }));
        }
        line.push((end, to));
    }
    line.push((1.0, line[line.len() - 1].1));
    line.dedup();
    line.into_iter().map(|(offset, color)| (offset, color.tinted(tint))).collect()
}

/// The extended line from one offset to another, as stops from 0 to 1.
fn between(line: &Line, extend: Extend, [from, to]: [f64; 2]) -> Option<Line> {
    let (low, high) = (from.min(to), from.max(to));
    let (first, last) = (line[0].1, line[line.len() - 1].1);
    let whole: Line = match extend {
        Extend::Pad => [&[(low.min(0.0), first)], &line[..], &[(high.max(1.0), last)]].concat(),
        Extend::None => {
            let [first, last] = [first, last].map(|color| Color { a: 0.0, ..color });
            [&[(low.min(0.0), first), (0.0, first)], &line[..], &[(1.0, last), (high.max(1.0), last)]]
                .concat()
        }
        _ if (high - low + 2.0) * line.len() as f64 > MAX_STOPS => return None,
        _ => (low.floor() as i64..high.ceil() as i64)
            .flat_map(|copy| match extend == Extend::Reflect && copy % 2 != 0 {
                true => Vec::from_iter(
                    line.iter().rev().map(|&(offset, color)| (copy as f64 + 1.0 - offset, color)),
                ),
                false => Vec::from_iter(line.iter().map(|&(offset, color)| (copy as f64 + offset, color))),
            })
            .collect(),
    };
    let mut part = Line::new();
    for &[(start, before), (end, after)] in
        whole.array_windows().filter(|[a, b]| a.0.max(low) < b.0.min(high))
    {
        part.extend([start.max(low), end.min(high)].map(|offset| {
            let share = ((offset - start) / (end - start)) as f32;
            (((offset - from) / (to - from)).clamp(0.0, 1.0), mixed(before, after, share, share))
        }));
    }
    if to < from {
        part.reverse();
    }
    part.dedup();
    (part.len() > 1).then_some(part)
}
