//! Blend modes and Porter-Duff operators on one premultiplied pixel, with the arithmetic of `shaders/composite.wgsl`.
//!
//! Each blend function is computed already multiplied by both alphas. This avoids unpremultiplying, in which a faint
//! colour would lose precision.

use std::array::from_fn;

use crate::base::blend_mode::BlendMode;
use crate::base::exact::Exact;
use crate::base::half::{self, Floats};
use crate::base::wide::{self, Wide};
use crate::prepare::mode::MIX_SHIFT;

pub(super) type Channels = [i32; 4];
type Rgb = [i32; 3];

const ONE: i32 = wide::ONE as i32;

#[inline(always)]
pub(super) fn channels_of(color: Wide) -> Channels {
    color.map(i32::from)
}

/// Keeps the colour within its alpha.
#[inline(always)]
pub(super) fn color_of(channels: Channels) -> Wide {
    let alpha = channels[3].clamp(0, ONE);
    channels.map(|value| value.max(0).min(alpha) as u16)
}

/// The product of two numbers from 0 to [`ONE`].
#[inline(always)]
fn times(a: i32, b: i32) -> i32 {
    wide::product(a as u16, b as u16).into()
}

/// `value * above / below`, each from 0 to [`ONE`], but no more than `most`.
fn ratio(value: i32, above: i32, below: i32, most: i32) -> i32 {
    (value as u32 * above as u32 / below.max(1) as u32).min(most as u32) as i32
}

fn hard_light(s: i32, sa: i32, d: i32, da: i32) -> i32 {
    if 2 * s <= sa { 2 * times(s, d) } else { times(sa, da) - 2 * times(da - d, sa - s) }
}

fn soft_light(s: i32, sa: i32, d: i32, da: i32) -> i32 {
    let shade = ratio(d, ONE, da, ONE);
    if 2 * s <= sa {
        return times(d, sa) - times(times(sa - 2 * s, d), ONE - shade);
    }
    let square = times(shade, shade);
    let lifted = match 4 * shade {
        ..=ONE => 16 * times(square, shade) - 12 * square + 4 * shade,
        _ => Exact::unit_of(shade as u16).root().steps(65_535.0) as i32,
    };
    times(d, sa) + times(times(2 * s - sa, da), (lifted - shade).max(0))
}

fn separable(mode: BlendMode, s: i32, sa: i32, d: i32, da: i32) -> i32 {
    let (source, below) = (times(s, da), times(d, sa));
    match mode {
        BlendMode::Multiply => times(s, d),
        BlendMode::Screen => source + below - times(s, d),
        BlendMode::Overlay => hard_light(d, da, s, sa),
        BlendMode::Darken => source.min(below),
        BlendMode::Lighten => source.max(below),
        BlendMode::ColorDodge if s == sa && d > 0 => times(sa, da),
        BlendMode::ColorDodge => times(sa, ratio(d, sa, sa - s, da)),
        BlendMode::ColorBurn if s == 0 && d < da => 0,
        BlendMode::ColorBurn => times(sa, da - ratio(da - d, sa, s, da)),
        BlendMode::HardLight => hard_light(s, sa, d, da),
        BlendMode::SoftLight => soft_light(s, sa, d, da),
        BlendMode::Difference => (source - below).abs(),
        _ => source + below - 2 * times(s, d),
    }
}

fn range([r, g, b]: Rgb) -> (i32, i32) {
    (r.min(g).min(b), r.max(g).max(b))
}

fn luminosity([r, g, b]: Rgb) -> i32 {
    (30 * r + 59 * g + 11 * b) / 100
}

fn with_saturation(color: Rgb, model: Rgb) -> Rgb {
    let (lowest, highest) = range(color);
    let model = range(model);
    color.map(|value| ratio(value - lowest, model.1 - model.0, highest - lowest, ONE))
}

/// Pulls the colour towards grey until it lies from 0 to `full`.
fn with_luminosity(color: Rgb, model: Rgb, full: i32) -> Rgb {
    let (grey, own) = (luminosity(model), luminosity(color));
    let tone = color.map(|value| value - own);
    let fitting = |room: i32, reach: i32| if reach > room { ratio(room, ONE, reach, ONE) } else { ONE };
    let factor = fitting(grey, -range(tone).0).min(fitting(full - grey, range(tone).1));
    tone.map(|value| grey + value.signum() * times(value.abs(), factor))
}

fn blend(mode: BlendMode, s: Channels, d: Channels) -> Rgb {
    let source: Rgb = from_fn(|channel| times(s[channel], d[3]));
    let below: Rgb = from_fn(|channel| times(d[channel], s[3]));
    let (color, model) = match mode {
        BlendMode::Hue => (with_saturation(source, below), below),
        BlendMode::Saturation => (with_saturation(below, source), below),
        BlendMode::Color => (source, below),
        BlendMode::Luminosity => (below, source),
        _ => return from_fn(|channel| separable(mode, s[channel], s[3], d[channel], d[3])),
    };
    with_luminosity(color, model, times(s[3], d[3]))
}

/// The source, with its colours mixed where the destination lies under it.
#[cold]
fn mixed_source(mix: BlendMode, source: Wide, destination: Wide) -> Wide {
    let s @ [.., sa] = channels_of(source);
    let d @ [.., da] = channels_of(destination);
    if sa == 0 || da == 0 {
        return source;
    }
    let [r, g, b] = blend(mix, s, d);
    let both = [r, g, b, times(sa, da)];
    color_of(from_fn(|at| times(s[at], ONE - da) + both[at]))
}

/// `mode` is a `BlendMode`'s number, or else stands for `mode::LUMINANCE_IN`. An operator may have a mix above it.
///
/// Light takes no part in mixing. Each side keeps as much of it as an operator keeps of that side.
#[inline]
pub(super) fn composite(mode: u32, source: Wide, destination: Wide) -> Wide {
    let [s, d] = [source, destination].map(wide::without_light);
    let result = composite_without_light(mode, s, d);
    if [s, d] == [source, destination] {
        return result;
    }
    let (of_source, of_destination) = fractions(mode % (1 << MIX_SHIFT), channels_of(s), d[3].into());
    from_fn(|at| {
        let light = times((source[at] - s[at]).into(), of_source)
            + times((destination[at] - d[at]).into(), of_destination);
        (i32::from(result[at]) + light).min(ONE) as u16
    })
}

#[inline]
fn composite_without_light(mode: u32, source: Wide, destination: Wide) -> Wide {
    let source = match BlendMode::ALL[(mode >> MIX_SHIFT) as usize] {
        BlendMode::Normal => source,
        mix => mixed_source(mix, source, destination),
    };
    let mode = mode % (1 << MIX_SHIFT);
    let s @ [.., sa] = channels_of(source);
    let d @ [.., da] = channels_of(destination);
    let mut both = [0; 4];
    let (of_source, of_destination) = match mixing(mode).filter(|_| sa > 0 && da > 0) {
        Some(mode) => {
            let [r, g, b] = blend(mode, s, d);
            both = [r, g, b, times(sa, da)];
            (ONE - da, ONE - sa)
        }
        None => fractions(mode, s, da),
    };
    color_of(from_fn(|at| times(s[at], of_source) + times(d[at], of_destination) + both[at]))
}

/// The blend mode with this number, if it mixes colours.
#[inline(always)]
fn mixing(mode: u32) -> Option<BlendMode> {
    BlendMode::ALL
        .get(mode as usize)
        .copied()
        .filter(|&mode| mode != BlendMode::Normal && !mode.is_operator())
}

/// How much of the source and of the destination an operator keeps.
#[inline(always)]
fn fractions(mode: u32, [r, g, b, sa]: Channels, da: i32) -> (i32, i32) {
    match BlendMode::ALL.get(mode as usize).copied() {
        None => (0, (2125 * r + 7154 * g + 721 * b + 5000) / 10_000),
        Some(BlendMode::Clear) => (0, 0),
        Some(BlendMode::Copy) => (ONE, 0),
        Some(BlendMode::Destination) => (0, ONE),
        Some(BlendMode::DestinationOver) => (ONE - da, ONE),
        Some(BlendMode::SourceIn) => (da, 0),
        Some(BlendMode::DestinationIn) => (0, sa),
        Some(BlendMode::SourceOut) => (ONE - da, 0),
        Some(BlendMode::DestinationOut) => (0, ONE - sa),
        Some(BlendMode::SourceAtop) => (da, ONE - sa),
        Some(BlendMode::DestinationAtop) => (ONE - da, sa),
        Some(BlendMode::Xor) => (ONE - da, ONE - sa),
        Some(BlendMode::Plus) => (ONE, ONE),
        Some(BlendMode::DisjointOver) if sa + da <= ONE => (ONE, ONE),
        Some(BlendMode::DisjointOver) => (ONE, ratio(ONE - sa, ONE, da, ONE)),
        Some(_) => (ONE, ONE - sa),
    }
}

fn clipped(floats: Floats) -> Channels {
    channels_of(half::pixel_of(floats, false))
}

/// As [`blend`]. A mode that is defined only from 0 to 1 works on the clipped colours.
fn float_blend(mode: BlendMode, s: Floats, d: Floats) -> [Exact; 3] {
    let each = |mix: fn([Exact; 3]) -> Exact| from_fn(|at| mix([s[at] * d[3], d[at] * s[3], s[at] * d[at]]));
    match mode {
        BlendMode::Multiply => each(|[.., product]| product),
        BlendMode::Screen => each(|[source, below, product]| source + below - product.min(source.min(below))),
        BlendMode::Darken => each(|[source, below, _]| source.min(below)),
        BlendMode::Lighten => each(|[source, below, _]| source.max(below)),
        BlendMode::Difference => each(|[source, below, _]| (source - below).abs()),
        _ => blend(mode, clipped(s), clipped(d)).map(|value| Exact(value as f32) * (1.0 / 65_535.0)),
    }
}

/// [`composite`] in a float frame, with the arithmetic of `shaders/float_composite.wgsl`.
#[inline(never)]
pub(super) fn float_composite(mode: u32, s @ [.., sa]: Wide, d @ [.., da]: Wide) -> Wide {
    let [mut source, below] = [s, d].map(|pixel| half::floats_of(pixel, true));
    let operator = mode % (1 << MIX_SHIFT);
    if let Some(mix) = mixing(mode >> MIX_SHIFT).or(mixing(operator)).filter(|_| sa > 0 && da > 0) {
        for (channel, both) in float_blend(mix, source, below).into_iter().enumerate() {
            source[channel] = source[channel] * Exact::unit_of(wide::ONE - da) + both;
        }
    }
    let (of_source, of_below) = fractions(operator, clipped(source), da.into());
    let [r, g, b] = from_fn(|at| {
        half::encoded(
            source[at] * Exact::unit_of(of_source as u16) + below[at] * Exact::unit_of(of_below as u16),
        )
    });
    [r, g, b, (times(sa.into(), of_source) + times(da.into(), of_below)).min(ONE) as u16]
}
