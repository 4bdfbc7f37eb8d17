//! What only a shading with an [`Extra`] does, with the arithmetic of `shaders/extended.wgsl`: perspective, oblique
//! sampling, dithering, and the colours of a float frame.

use fearless_simd::prelude::*;

use super::gradient::Gradient;
use super::image::{Filtered, Nearest, Picture};
use super::shadow::BoxShadow;
use super::{
    ColorSource, RUN, Run, Shader, Triangle, positions, positions_of, source_by_runs, spread, store_run,
};
use crate::base::exact::Exact;
use crate::base::wide::{self, Wide};
use crate::cpu::blend::{Colors, alphas, load, repeated, scaled, store};
use crate::cpu::floats::{Floats, with_alphas};
use crate::cpu::lanes::Lanes;
use crate::cpu::sums::Sums;
use crate::prepare::shading::{Extra, Shading, kind, option};

/// Each pixel's position, divided by its depth in perspective.
#[inline(always)]
fn placed<S: Simd>(simd: S, shading: &Shading, extra: &Extra, pixel: [i32; 2]) -> [Lanes<S>; 2] {
    let [x, y] = positions(simd, shading, pixel);
    if shading.options & option::PROJECTED == 0 {
        return [x, y];
    }
    let [across, down, first] = extra.depth;
    let inverse =
        positions_of(simd, [across, 0.0, down, 0.0], [first, 0.0], pixel)[0].at_least(1e-9).inverse();
    [(x * inverse).clamp(-1e9, 1e9), (y * inverse).clamp(-1e9, 1e9)]
}

/// The source for any shading that the quicker ones cannot serve.
pub(super) struct General<'a, S: Simd> {
    shading: &'a Shading,
    extra: &'a Extra,
    picture: Option<Picture<'a>>,
    gradient: Option<Gradient<'a, S, { kind::LINEAR }>>,
}
source_by_runs!([] General<'_, S>);

impl<'a, S: Simd> General<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, shader: &Shader<'a>) -> Option<Self> {
        let (shading, extra, picture) = (shader.shading, shader.extra?, shader.picture());
        let has = |options| shading.options & options != 0;
        let filters_halves = picture.is_some() && has(option::HALVES) && !has(option::NEAREST);
        if !has(option::PROJECTED | option::OBLIQUE) && !filters_halves {
            return None;
        }
        let gradient =
            if shader.stops.is_empty() { None } else { Some(Gradient::new(simd, shading, shader.stops)) };
        Some(Self { shading, extra, picture, gradient })
    }

    #[inline(always)]
    fn run(&mut self, simd: S, pixel: [i32; 2]) -> Run<S> {
        let at = placed(simd, self.shading, self.extra, pixel);
        match (self.picture, &mut self.gradient, self.shading.kind) {
            (Some(picture), ..) => averaged(simd, picture, at),
            (_, Some(gradient), kind) => gradient.at(simd, at, kind),
            (.., kind::BOX_SHADOW) => spread(BoxShadow(self.shading).shades_at(simd, at)),
            (.., kind::TRIANGLE) => Triangle(self.shading).at(simd, at),
            _ => [repeated(simd, wide::CLEAR); 2],
        }
    }
}

/// The mean of each pixel's samples.
#[inline(always)]
fn averaged<S: Simd>(simd: S, picture: Picture, [x, y]: [Lanes<S>; 2]) -> Run<S> {
    let Shading { options, numbers: [_, _, across, down, count], .. } = *picture.shading;
    let is_float = options & option::HALVES != 0;
    let (mut sums, mut floats) = ([Sums::all(simd, 0); 2], [Floats::repeated(simd, [0.0; 4]); 2]);
    for index in 0..count as u32 {
        let steps = Exact(index as f32 - 0.5 * (count - 1.0));
        let at = if count > 1.0 { [x + (steps * across).0, y + (steps * down).0] } else { [x, y] };
        let colors = match () {
            () if picture.is_nearest() => Nearest(picture).at(simd, at),
            () if is_float => Filtered(picture).floats_at(simd, at),
            () => Filtered(picture).at(simd, at),
        };
        if count == 1.0 {
            return colors;
        }
        match is_float {
            true => floats = [floats[0] + Floats::of(colors[0]), floats[1] + Floats::of(colors[1])],
            false => sums = [sums[0] + Sums::of(colors[0]), sums[1] + Sums::of(colors[1])],
        }
    }
    let share = Floats::repeated(simd, [Exact(count).inverse().0; 4]);
    match is_float {
        true => [(floats[0] * share).colors(), (floats[1] * share).colors()],
        false => [sums[0].mean(count as u32), sums[1].mean(count as u32)],
    }
}

/// Bayer's threshold for a pixel, in a square of 8 x 8: an odd number of 128ths between minus and plus a half.
fn threshold([x, y]: [i32; 2]) -> Exact {
    let rank = (0..3).fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1);
    Exact((2 * rank - 63) as f32 / 128.0)
}

#[inline(never)]
fn dither(shading: &Shading, extra: &Extra, [left, y]: [i32; 2], colors: &mut [Wide]) {
    for (color, x) in colors.iter_mut().zip(left..) {
        let [r, g, b, a] = *color;
        let noise = threshold([x, y]) * extra.noise * Exact::unit_of(a);
        let [r, g, b] = [r, g, b].map(|channel| {
            let value = Exact::unit_of(channel);
            let slope = match shading.options & option::LINEAR_LIGHT {
                0 => Exact::ONE,
                _ => (value.power(0.583_333_3) * 2.275).max(Exact(0.077_399_38)),
            };
            ((value + noise * slope).steps(wide::ONE.into()) as u16).min(a)
        });
        *color = [r, g, b, a];
    }
}

impl Shader<'_> {
    /// Takes the place of tinting, for a shading with an [`Extra`].
    pub(super) fn finish<S: Simd>(&self, simd: S, extra: &Extra, pixel: [i32; 2], colors: &mut [Wide]) {
        let shading = self.shading;
        if shading.options & option::DITHERED != 0 {
            dither(shading, extra, pixel, colors);
        }
        let tint = if shading.kind == kind::TRIANGLE { [wide::ONE; 4] } else { shading.tint };
        let has_halves = shading.options & option::HALVES != 0;
        let is_ready = !self.is_float || (has_halves && extra.gain == [1.0; 3]);
        if is_ready && tint == [wide::ONE; 4] && self.next.is_none() {
            return;
        }
        simd.vectorize(
            #[inline(always)]
            || {
                let [r, g, b] = extra.gain;
                let (gain, floor) =
                    (Floats::repeated(simd, [r, g, b, 1.0]), Floats::repeated(simd, [extra.floor; 4]));
                for (run, x) in colors.as_chunks_mut::<RUN>().0.iter_mut().zip((pixel[0]..).step_by(RUN)) {
                    let tints = match self.next {
                        Some(next) => Triangle(next).at(simd, placed(simd, next, extra, [x, pixel[1]])),
                        None => [repeated(simd, tint); 2],
                    };
                    for (strip, tint) in run.as_chunks_mut().0.iter_mut().zip(tints) {
                        let given = load(simd, strip);
                        let product = scaled(given, tint);
                        if !self.is_float {
                            store(product, strip);
                            continue;
                        }
                        let mut floats = if has_halves { Floats::of(given) } else { lowered(given, floor) };
                        if self.next.is_some() {
                            floats = floats * lowered(tint, floor);
                        }
                        store(with_alphas((floats * gain).halves(), product), strip);
                    }
                }
            },
        );
    }
}

/// Integer colours, less the floor of their range.
#[inline(always)]
fn lowered<S: Simd>(colors: Colors<S>, floor: Floats<S>) -> Floats<S> {
    Floats::of_integers(colors) - Floats::of_integers(alphas(colors)) * floor
}
