//! Composites the records of a float frame, with the arithmetic of `shaders/blend.wgsl`.

use fearless_simd::prelude::*;

use super::Buffer;
use crate::base::wide::{self, Wide};
use crate::cpu::blend::{Colors, factors, is_opaque, load, repeated, scaled, store};
use crate::cpu::composite::float_composite;
use crate::cpu::floats::{faded, over, replaced};
use crate::cpu::paint::{Brush, Fill, RUN};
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
        let (rows, line) = (&mut self.rows, &mut *self.line);
        let mut paint = |fill: &mut Fill| {
            placed.for_each_stretch(area, |stretch| {
                let [left, right] = stretch.columns;
                fill([left, stretch.y], &mut line[..((right - left) as usize).next_multiple_of(RUN)]);
                simd.vectorize(
                    #[inline(always)]
                    || {
                        stretch.for_each_span(
                            #[inline(always)]
                            |span| {
                                let colors = line[(span.x - left) as usize..].as_chunks().0;
                                draw(simd, colors, span.coverage, rows.strips(span));
                            },
                        );
                    },
                );
            });
        };
        if placed.record.has(flag::SHADED) {
            let brush =
                Brush { area: placed.in_whole_strips(area), is_dense: placed.is_dense(), paint: &mut paint };
            placed.shader().paint(simd, self.scratch, brush);
        } else {
            paint(&mut |_, colors| colors.fill(placed.record.color()));
        }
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
    match record.flags >> flag::MODE_SHIFT {
        0 if record.has(flag::ISOLATED) => over(faded(layer, share), below),
        0 | mode::REPLACE => replaced(below, share, layer, share),
        mode => {
            let [mut top, mut bottom] = [[wide::CLEAR; STRIP]; 2];
            store(faded(layer, opacity), &mut top);
            store(below, &mut bottom);
            let blended = std::array::from_fn(|lane| float_composite(mode, top[lane], bottom[lane]));
            replaced(below, coverage, load(simd, &blended), coverage)
        }
    }
}
