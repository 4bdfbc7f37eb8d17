//! Composites with a blend mode other than the normal one, with the arithmetic of `shaders/rich.wgsl`.

use fearless_simd::prelude::*;

use super::Buffer;
use crate::base::blend_mode::BlendMode;
use crate::base::wide;
use crate::cpu::blend::{Colors, alphas, factors, load, mixed, scaled, store};
use crate::cpu::composite::{composite, float_composite};
use crate::cpu::floats::replaced;
use crate::cpu::placed::Placed;
use crate::cpu::raster::STRIP;
use crate::geometry::Rect;

impl Buffer<'_> {
    /// Paints a draw that has a blend mode. The mode acts on each pixel as far as the draw covers that pixel.
    pub(super) fn apply_blended<S: Simd>(&mut self, simd: S, placed: &Placed, area: Rect) {
        let mode = placed.record.mode();
        self.draw_spans(
            simd,
            (placed, area),
            #[inline(always)]
            |colors, coverage, strips| {
                let coverage = factors(simd, coverage);
                for (strip, colors) in strips.iter_mut().zip(colors) {
                    let both @ [source, below] = [load(simd, colors), load(simd, strip)];
                    let result = match placed.is_float {
                        true => blended::<S, true>(mode, both, coverage),
                        false if mode == BlendMode::Plus as u32 => {
                            below.saturating_add(scaled(source, coverage))
                        }
                        false => blended::<S, false>(mode, both, coverage),
                    };
                    store(result, strip);
                }
            },
        );
    }
}

/// Goes from `below` towards its blend with `source`, as far as `coverage` says.
#[inline(always)]
pub(super) fn blended<S: Simd, const IS_FLOAT: bool>(
    mode: u32,
    [source, below]: [Colors<S>; 2],
    coverage: Colors<S>,
) -> Colors<S> {
    // Where nothing overlaps, it is a sum.
    if !IS_FLOAT
        && mode == BlendMode::DisjointOver as u32
        && alphas(source).simd_le(!alphas(below)).all_true()
    {
        return mixed(below, below.saturating_add(source), coverage);
    }
    let [mut top, mut bottom] = [[wide::CLEAR; STRIP]; 2];
    store(source, &mut top);
    store(below, &mut bottom);
    let pixels = std::array::from_fn(|lane| match IS_FLOAT {
        true => float_composite(mode, top[lane], bottom[lane]),
        false => composite(mode, top[lane], bottom[lane]),
    });
    let result = load(source.simd, &pixels);
    if IS_FLOAT { replaced(below, coverage, result, coverage) } else { mixed(below, result, coverage) }
}
