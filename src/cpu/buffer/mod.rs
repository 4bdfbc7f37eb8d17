//! Composites one box of a band of rows in a small buffer that stays in the cache.

mod blended;
mod floats;

use fearless_simd::prelude::*;

use self::blended::blended;
use super::blend::{aligned, factors, load, mixed, over, repeated, scaled, store};
use super::paint::{Brush, Fill, RUN, Ramp, Scratch};
use super::placed::{Coverage, FULL, Placed, Span, first_lanes};
use super::raster::STRIP;
use super::texels::TexelBuffer;
use crate::base::wide::{self, Wide};
use crate::filter::View;
use crate::geometry::Rect;
use crate::prepare::{Record, flag, mode};

/// A thread's working memory.
#[derive(Default)]
pub(super) struct Memory {
    pixels: Vec<Wide>,
    held: Vec<u8>,
    saved: Vec<Wide>,
    line: Vec<Wide>,
    scratch: Scratch,
}

pub(super) struct Buffer<'a> {
    rows: Rows<'a>,
    /// The clip coverage for the next end of a layer. It is all zero when no clip is held.
    held: &'a mut [u8],
    /// What lies below each open layer, within its area.
    saved: &'a mut Vec<Wide>,
    /// A paint's colours in one row.
    line: &'a mut [Wide],
    scratch: &'a mut Scratch,
}

/// A box's pixels. Each row has slack at both ends, so that a strip or a run that straddles the box's edge fits.
struct Rows<'a> {
    bounds: Rect,
    stride: usize,
    pixels: &'a mut [Wide],
}

impl Rows<'_> {
    #[inline(always)]
    fn offset(&self, x: i32, y: i32) -> usize {
        (y - self.bounds.y0) as usize * self.stride + (x - self.bounds.x0 + STRIP as i32) as usize
    }

    #[inline(always)]
    fn strips(&mut self, span: Span) -> &mut [[Wide; STRIP]] {
        let offset = self.offset(span.x, span.y);
        self.pixels[offset..offset + span.count * STRIP].as_chunks_mut().0
    }

    /// A row's pixels from the box's left edge on, rounded up to whole runs.
    #[inline(always)]
    fn row(&mut self, y: i32) -> &mut [Wide] {
        let offset = self.offset(self.bounds.x0, y);
        &mut self.pixels[offset..][..(self.bounds.width() as usize).next_multiple_of(RUN)]
    }
}

impl<'a> Buffer<'a> {
    /// The pixels are arbitrary until one of the `start_with_` methods is called.
    #[inline(always)]
    pub fn new(Memory { pixels, held, saved, line, scratch }: &'a mut Memory, bounds: Rect) -> Self {
        let stride = (bounds.width() as usize).next_multiple_of(STRIP) + STRIP + RUN;
        let length = stride * bounds.height() as usize;
        // The last box may have left layers open: the list of what lies behind a backdrop can stop inside one.
        saved.clear();
        held.resize(held.len().max(length), 0);
        let rows = Rows { bounds, stride, pixels: aligned(pixels, length) };
        Self { rows, held, saved, line: aligned(line, stride + RUN), scratch }
    }

    #[inline(always)]
    pub fn start_with_color<S: Simd>(&mut self, simd: S, color: Wide) {
        let colors = repeated(simd, color);
        for strip in self.rows.pixels.as_chunks_mut().0 {
            store(colors, strip);
        }
    }

    #[inline(always)]
    pub fn start_with_texels(&mut self, view: View, texels: TexelBuffer) {
        let Rect { x0, y0, y1, .. } = self.rows.bounds;
        for y in y0..y1 {
            texels.read(view, x0, y, self.rows.row(y));
        }
    }

    /// Takes the colours of a record that covers the whole box.
    #[inline(always)]
    pub fn start_with_record<S: Simd>(&mut self, simd: S, placed: &Placed) {
        if !placed.record.has(flag::SHADED) {
            return self.start_with_color(simd, placed.record.color());
        }
        let area = self.rows.bounds;
        let rows = &mut self.rows;
        let mut paint = |fill: &mut Fill| (area.y0..area.y1).for_each(|y| fill([area.x0, y], rows.row(y)));
        placed.shader().paint(simd, self.scratch, Brush { area, is_dense: true, paint: &mut paint });
    }

    /// The painted pixels from a position on. A whole run can be read from any position in the box.
    #[inline(always)]
    pub fn painted(&self, x: i32, y: i32) -> &[Wide] {
        &self.rows.pixels[self.rows.offset(x, y)..]
    }

    /// Paints one record. A layer's clip and end are skipped if the box started inside that layer, from a cover.
    #[inline(always)]
    pub fn apply<S: Simd>(&mut self, simd: S, placed: &Placed) {
        let record = placed.record;
        let area = placed.area.intersect(self.rows.bounds);
        if area.is_empty() || (record.has(flag::HOLD | flag::POP) && self.saved.is_empty()) {
        } else if record.has(flag::PUSH) {
            self.push(area, record);
        } else if record.mode() != 0 && !record.has(flag::POP) {
            self.apply_blended(simd, placed, area);
        } else if placed.is_float && !record.has(flag::HOLD) {
            self.apply_floats(simd, placed, area);
        } else if record.has(flag::POP) {
            simd.vectorize(
                #[inline(always)]
                || self.pop::<S, false>(simd, area, record),
            );
        } else if record.has(flag::HOLD) {
            self.hold(placed, area);
        } else if record.has(flag::SHADED) {
            match placed.shader().two_stops() {
                Some((source, origin)) => simd.vectorize(
                    #[inline(always)]
                    || self.two_stops(simd, placed, area, source.ramp(simd), origin),
                ),
                None => self.shade(simd, placed, area, None),
            }
        } else {
            simd.vectorize(
                #[inline(always)]
                || self.color(simd, placed, area),
            );
        }
    }

    /// Paints a shaded record as if it were alone in a layer with this opacity, without making the layer.
    #[inline(always)]
    pub fn apply_faded<S: Simd>(&mut self, simd: S, placed: &Placed, opacity: Wide) {
        let area = placed.area.intersect(self.rows.bounds);
        if !area.is_empty() {
            self.shade(simd, placed, area, Some(opacity));
        }
    }

    /// Keeps a clip's coverage for the end of its layer.
    fn hold(&mut self, placed: &Placed, area: Rect) {
        placed.for_each_span(area, |span| {
            let held = &mut self.held[self.rows.offset(span.x, span.y)..][..span.count * STRIP];
            for held in held.as_chunks_mut::<STRIP>().0 {
                *held = (u64::from_le_bytes(*held) | span.coverage).to_le_bytes();
            }
        });
    }

    #[inline(always)]
    fn color<S: Simd>(&mut self, simd: S, placed: &Placed, area: Rect) {
        let color = repeated(simd, placed.record.color());
        let is_opaque = placed.record.color()[3] == wide::ONE;
        let Rows { bounds, stride, ref mut pixels } = self.rows;
        // A local copy of `Rows` can stay in registers.
        let mut rows = Rows { bounds, stride, pixels };
        placed.for_each_span(
            area,
            #[inline(always)]
            |span| {
                let strips = rows.strips(span);
                if is_opaque && span.count > 1 && span.coverage == FULL {
                    for strip in strips {
                        store(color, strip);
                    }
                    return;
                }
                let source = scaled(color, factors(simd, span.coverage));
                for strip in strips {
                    store(over(source, load(simd, strip)), strip);
                }
            },
        );
    }

    /// The commonest gradient is shaded and blended in one loop.
    #[inline(always)]
    fn two_stops<S: Simd>(
        &mut self,
        simd: S,
        placed: &Placed,
        area: Rect,
        ramp: Ramp<S>,
        [left, top]: [i32; 2],
    ) {
        let Rows { bounds, stride, ref mut pixels } = self.rows;
        let mut rows = Rows { bounds, stride, pixels };
        placed.for_each_span(
            area,
            #[inline(always)]
            |span| {
                let mut cursor = ramp.from(simd, [span.x - left, span.y - top]);
                let strips = rows.strips(span);
                if span.count > 1 && span.coverage == FULL {
                    for strip in strips {
                        store(over(ramp.next(&mut cursor), load(simd, strip)), strip);
                    }
                    return;
                }
                let coverage = factors(simd, span.coverage);
                for strip in strips {
                    store(over(scaled(ramp.next(&mut cursor), coverage), load(simd, strip)), strip);
                }
            },
        );
    }

    #[inline(always)]
    fn shade<S: Simd>(&mut self, simd: S, placed: &Placed, area: Rect, opacity: Option<Wide>) {
        let rows = &mut self.rows;
        let line = &mut *self.line;
        let mut paint = |fill: &mut Fill| {
            simd.vectorize(
                #[inline(always)]
                || blend_runs(simd, rows, line, (placed, area, opacity), fill),
            );
        };
        let brush =
            Brush { area: placed.in_whole_strips(area), is_dense: placed.is_dense(), paint: &mut paint };
        placed.shader().paint(simd, self.scratch, brush);
    }

    /// Has `draw` put a record's colours, solid or not, on each of its spans.
    #[inline(always)]
    fn draw_spans<S: Simd>(
        &mut self,
        simd: S,
        (placed, area): (&Placed, Rect),
        draw: impl Fn(&[[Wide; STRIP]], Coverage, &mut [[Wide; STRIP]]),
    ) {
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
                                draw(colors, span.coverage, rows.strips(span));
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

    /// Starts a layer by saving the pixels under it.
    fn push(&mut self, area: Rect, record: &Record) {
        let width = (area.width() as usize).next_multiple_of(STRIP);
        for y in area.y0..area.y1 {
            let offset = self.rows.offset(area.x0, y);
            let pixels = &mut self.rows.pixels[offset..][..width];
            self.saved.extend_from_slice(pixels);
            if record.has(flag::ISOLATED) {
                pixels.fill(wide::CLEAR);
            }
        }
    }

    /// Ends a layer by compositing it onto the saved pixels. Works in whole strips, as `push` did: past the area
    /// nothing was drawn, so the saved pixels are restored there.
    #[inline(always)]
    fn pop<S: Simd, const IS_FLOAT: bool>(&mut self, simd: S, area: Rect, record: &Record) {
        let width = (area.width() as usize).next_multiple_of(STRIP);
        let opacity = repeated(simd, record.color());
        let mode = record.mode();
        let (is_isolated, is_clipped) = (record.has(flag::ISOLATED), record.has(flag::CLIPPED));
        let start = self.saved.len() - width * area.height() as usize;
        for (y, saved) in (area.y0..).zip(self.saved[start..].chunks_exact(width)) {
            let offset = self.rows.offset(area.x0, y);
            let pixels = self.rows.pixels[offset..][..width].as_chunks_mut::<STRIP>().0;
            let held = self.held[offset..][..width].as_chunks_mut::<STRIP>().0;
            let mut left = area.width() as i32;
            for ((pixels, held), saved) in pixels.iter_mut().zip(held).zip(saved.as_chunks::<STRIP>().0) {
                let clip = if is_clipped { u64::from_le_bytes(std::mem::take(held)) } else { FULL };
                let coverage: Coverage = clip & first_lanes(left);
                left -= STRIP as i32;
                let layer = load(simd, pixels);
                let below = load(simd, saved);
                let result = match (mode, coverage) {
                    _ if IS_FLOAT => floats::ended(record, [layer, below], factors(simd, coverage)),
                    (0, FULL) if is_isolated => over(scaled(layer, opacity), below),
                    // Inside a plain clip, what was drawn stays.
                    (0, FULL) => continue,
                    (0, _) if is_isolated => {
                        over(scaled(layer, scaled(opacity, factors(simd, coverage))), below)
                    }
                    (0, _) => mixed(below, layer, factors(simd, coverage)),
                    (mode::REPLACE, _) => mixed(below, layer, scaled(opacity, factors(simd, coverage))),
                    _ => blended::<S, false>(mode, [scaled(layer, opacity), below], factors(simd, coverage)),
                };
                store(result, pixels);
            }
        }
        self.saved.truncate(start);
    }
}

/// For each stretch of touching spans, has `fill` write the paint's colours to `line`, and blends them over `rows`.
#[inline(always)]
fn blend_runs<S: Simd>(
    simd: S,
    rows: &mut Rows,
    line: &mut [Wide],
    (placed, area, opacity): (&Placed, Rect, Option<Wide>),
    fill: &mut Fill,
) {
    placed.for_each_stretch(
        area,
        #[inline(always)]
        |stretch| {
            let [left, right] = stretch.columns;
            fill([left, stretch.y], &mut line[..((right - left) as usize).next_multiple_of(RUN)]);
            stretch.for_each_span(
                #[inline(always)]
                |span| {
                    let colors = line[(span.x - left) as usize..].as_chunks::<STRIP>().0;
                    let strips = rows.strips(span).iter_mut().zip(colors);
                    if let Some(opacity) = opacity {
                        let coverage = factors(simd, span.coverage);
                        let opacity = repeated(simd, opacity);
                        for (strip, colors) in strips {
                            let colors = load(simd, colors);
                            let colors =
                                if span.coverage == FULL { colors } else { scaled(colors, coverage) };
                            store(over(scaled(colors, opacity), load(simd, strip)), strip);
                        }
                        return;
                    }
                    if span.coverage == FULL {
                        for (strip, colors) in strips {
                            store(over(load(simd, colors), load(simd, strip)), strip);
                        }
                        return;
                    }
                    let coverage = factors(simd, span.coverage);
                    for (strip, colors) in strips {
                        store(over(scaled(load(simd, colors), coverage), load(simd, strip)), strip);
                    }
                },
            );
        },
    );
}
