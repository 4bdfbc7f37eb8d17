//! Composites the records of a float frame, with the arithmetic of `shaders/blend.wgsl`.

use fearless_simd::prelude::*;

use super::Buffer;
use super::blended::blended;
use crate::base::wide::Wide;
use crate::cpu::blend::{Colors, factors, is_opaque, load, repeated, scaled, store};
use crate::cpu::floats::{faded, over, replaced};
use crate::cpu::placed::{FULL, Placed};
use crate::cpu::raster::STRIP;
use crate::geometry::Rect;
use crate::prepare::{Record, flag, mode};

impl Buffer<'_> {
    /// Paints a draw, or ends a layer.
    pub(super) fn apply_floats<S: Simd>(&mut self, simd: S, placed: &Placed, area: Rect) {
        if placed.record.has(flag::POP) {
            return simd.vectorize(
                #[inline(always)]
                || self.pop::<S, true>(simd, area, placed.record),
            );
        }
        self.draw_spans(
            simd,
            (placed, area),
            #[inline(always)]
            |colors, coverage, strips| draw(simd, colors, coverage, strips),
        );
    }
}

#[inline(always)]
fn draw<S: Simd>(simd: S, colors: &[[Wide; STRIP]], coverage: u64, strips: &mut [[Wide; STRIP]]) {
    for (strip, colors) in strips.iter_mut().zip(colors) {
        let colors = load(simd, colors);
        let source = if coverage == FULL { colors } else { faded(colors, factors(simd, coverage)) };
        store(if is_opaque(source) { source } else { over(source, load(simd, strip)) }, strip);
    }
}

/// A layer on what lies below it, as the record that ends the layer says.
#[inline(always)]
pub(super) fn ended<S: Simd>(
    record: &Record,
    [layer, below]: [Colors<S>; 2],
    coverage: Colors<S>,
) -> Colors<S> {
    let simd = layer.simd;
    let opacity = repeated(simd, record.color());
    let share = scaled(opacity, coverage);
    match record.mode() {
        0 if record.has(flag::ISOLATED) => over(faded(layer, share), below),
        0 | mode::REPLACE => replaced(below, share, layer, share),
        mode => blended::<S, true>(mode, [faded(layer, opacity), below], coverage),
    }
}
