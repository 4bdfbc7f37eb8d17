//! Blend modes and Porter-Duff operators on one premultiplied pixel, with the arithmetic of
//! `shaders/composite.wgsl`.

use std::array::from_fn;

use super::exact::Exact;
use crate::base::blend_mode::BlendMode;

pub(super) type Channels = [i32; 4];
type Rgb = [i32; 3];

#[inline(always)]
pub(super) fn channels_of(color: u32) -> Channels {
    color.to_le_bytes().map(i32::from)
}

/// Keeps the colour within its alpha.
#[inline(always)]
pub(super) fn color_of(channels: Channels) -> u32 {
    let alpha = channels[3].clamp(0, 255);
    u32::from_le_bytes(channels.map(|value| value.max(0).min(alpha) as u8))
}

#[inline(always)]
pub(super) fn tinted(color: u32, tint: u32) -> u32 {
    if tint == u32::MAX {
        return color;
    }
    let (color, tint) = (channels_of(color), channels_of(tint));
    color_of(from_fn(|channel| (color[channel] * tint[channel] + 127) / 255))
}

fn hard_light(s: i32, sa: i32, d: i32, da: i32) -> i32 {
    if 2 * s <= sa { 2 * s * d } else { sa * da - 2 * (da - d) * (sa - s) }
}

fn soft_light(s: i32, sa: i32, d: i32, da: i32) -> i32 {
    let shade = d * 4096 / da;
    if 2 * s <= sa {
        return d * sa - (sa - 2 * s) * d * (4096 - shade) / 4096;
    }
    let lifted = match shade {
        ..=1024 => ((16 * shade - 12 * 4096) * shade / 4096 + 4 * 4096) * shade / 4096,
        _ => Exact(shade as f32 / 4096.0).root().steps(4096.0) as i32,
    };
    d * sa + (2 * s - sa) * da * (lifted - shade) / 4096
}

fn separable(mode: BlendMode, s: i32, sa: i32, d: i32, da: i32) -> i32 {
    let both = sa * da;
    match mode {
        BlendMode::Multiply => s * d,
        BlendMode::Screen => s * da + d * sa - s * d,
        BlendMode::Overlay => hard_light(d, da, s, sa),
        BlendMode::Darken => (s * da).min(d * sa),
        BlendMode::Lighten => (s * da).max(d * sa),
        BlendMode::ColorDodge if s == sa && d > 0 => both,
        BlendMode::ColorDodge => both.min(d * sa * sa / (sa - s).max(1)),
        BlendMode::ColorBurn if s == 0 && d < da => 0,
        BlendMode::ColorBurn => both - both.min((da - d) * sa * sa / s.max(1)),
        BlendMode::HardLight => hard_light(s, sa, d, da),
        BlendMode::SoftLight => soft_light(s, sa, d, da),
        BlendMode::Difference => (s * da - d * sa).abs(),
        _ => s * da + d * sa - 2 * s * d,
    }
}

fn range([r, g, b]: Rgb) -> (i32, i32) {
    (r.min(g).min(b), r.max(g).max(b))
}

fn luminosity([r, g, b]: Rgb) -> i32 {
    (30 * r + 59 * g + 11 * b) / 100
}

fn with_saturation(color: Rgb, model: Rgb) -> Rgb {
    let ((lowest, highest), model) = (range(color), range(model));
    let factor = (model.1 - model.0) * 4096 / (highest - lowest).max(1);
    color.map(|value| (value - lowest) * factor / 4096)
}

/// Pulls the colour towards grey until it lies from 0 to `full`.
fn with_luminosity(color: Rgb, model: Rgb, full: i32) -> Rgb {
    let (grey, own) = (luminosity(model), luminosity(color));
    let tone = color.map(|value| value - own);
    let fitting = |room: i32, reach: i32| if reach > room { room * 4096 / reach.max(1) } else { 4096 };
    let factor = fitting(grey, -range(tone).0).min(fitting(full - grey, range(tone).1));
    tone.map(|value| grey + value * factor / 4096)
}

fn blend(mode: BlendMode, s: Channels, d: Channels) -> Rgb {
    let (source, below): (Rgb, Rgb) =
        (from_fn(|channel| s[channel] * d[3]), from_fn(|channel| d[channel] * s[3]));
    let (color, model) = match mode {
        BlendMode::Hue => (with_saturation(source, below), below),
        BlendMode::Saturation => (with_saturation(below, source), below),
        BlendMode::Color => (source, below),
        BlendMode::Luminosity => (below, source),
        _ => return from_fn(|channel| separable(mode, s[channel], s[3], d[channel], d[3])),
    };
    with_luminosity(color, model, s[3] * d[3])
}

/// `mode` is a `BlendMode`'s number, or else stands for `mode::LUMINANCE_IN`.
#[inline]
pub(super) fn composite(mode: u32, source: u32, destination: u32) -> u32 {
    let (s @ [r, g, b, sa], d @ [.., da]) = (channels_of(source), channels_of(destination));
    let (of_source, of_destination) = match BlendMode::ALL.get(mode as usize).copied() {
        None => (0, (2125 * r + 7154 * g + 721 * b + 5000) / 10_000),
        Some(BlendMode::Clear) => (0, 0),
        Some(BlendMode::Copy) => (255, 0),
        Some(BlendMode::Destination) => (0, 255),
        Some(BlendMode::DestinationOver) => (255 - da, 255),
        Some(BlendMode::SourceIn) => (da, 0),
        Some(BlendMode::DestinationIn) => (0, sa),
        Some(BlendMode::SourceOut) => (255 - da, 0),
        Some(BlendMode::DestinationOut) => (0, 255 - sa),
        Some(BlendMode::SourceAtop) => (da, 255 - sa),
        Some(BlendMode::DestinationAtop) => (255 - da, sa),
        Some(BlendMode::Xor) => (255 - da, 255 - sa),
        Some(BlendMode::Plus) => (255, 255),
        Some(mode) if mode != BlendMode::Normal && sa > 0 && da > 0 => {
            let [r, g, b] = blend(mode, s, d);
            let both = [r, g, b, sa * da];
            return color_of(from_fn(|at| (s[at] * (255 - da) + d[at] * (255 - sa) + both[at] + 127) / 255));
        }
        Some(_) => (255, 255 - sa),
    };
    color_of(from_fn(|at| (s[at] * of_source + d[at] * of_destination + 127) / 255))
}
