//! Composites one box of a band of rows in a small buffer that stays in the cache.

use fearless_simd::prelude::*;

use super::blend::{Colors, factors, is_opaque, load, mixed, over, repeated, scaled, store};
use super::composite::composite;
use super::paint::{Brush, Shader, Source};
use super::raster::{STRIP, Strip};
use super::texels::Texels;
use crate::base::wide::{self, Wide};
use crate::filter::View;
use crate::geometry::Rect;
use crate::outline::FRACTION_BITS;
use crate::prepare::shading::Quad;
use crate::prepare::{Record, flag, mode};

/// A strip's coverage: a byte for each pixel, the first lowest. As one word it is compared in one step.
type Coverage = u64;
const FULL: Coverage = u64::MAX;

/// A record on the target.
pub(super) struct Placed<'a> {
    pub record: &'a Record,
    pub strips: &'a [Strip],
    pub corner: [i32; 2],
    /// The pixels that it may touch.
    pub area: Rect,
    /// Its chunk's.
    pub shadings: &'a [Quad],
    /// Its raster, if it has one.
    pub view: View,
    pub texels: Texels<'a>,
}

impl<'a> Placed<'a> {
    /// That of a shaded record, and the pixel from which it counts.
    #[inline(always)]
    pub fn shader(&self) -> (Shader<'a>, [i32; 2]) {
        let ([left, top], [x, y]) = (self.corner, self.record.mapping.translation);
        let origin = match self.record.has(flag::FILTERED) {
            true => [0, 0],
            false => [left + (x >> FRACTION_BITS), top + (y >> FRACTION_BITS)],
        };
        (Shader::new(self.shadings, self.record.paint[0] as usize, self.view, self.texels), origin)
    }

    /// The index of the first strip in or below a row of its chunk. Strips are seldom in the cache, so it is searched
    /// for near where an even spread would put it.
    #[inline(always)]
    fn first_strip_from(&self, row: i32) -> usize {
        let (strips, bounds) = (self.strips, self.record.bounds());
        if row <= bounds.y0 || strips.is_empty() {
            return 0;
        }
        let is_above = |strip: &Strip| i32::from(strip.y) < row;
        let guess = ((row - bounds.y0) as usize * strips.len() / bounds.height() as usize).min(strips.len());
        let (mut start, mut end, mut step) = (guess, guess, 8);
        while start > 0 && !is_above(&strips[start - 1]) {
            (start, end, step) = (start.saturating_sub(step), start, 2 * step);
        }
        while strips.get(end).is_some_and(is_above) {
            (start, end, step) = (end, strips.len().min(end + step), 2 * step);
        }
        start + strips[start..end].partition_point(is_above)
    }

    /// Visits the runs of a repeated coverage within an area: their start, their end and their row.
    #[inline(always)]
    fn for_each_span(&self, area: Rect, mut visit: impl FnMut(Coverage, [i32; 3])) {
        let [left, top] = self.corner;
        let first = self.first_strip_from(area.y0 - top);
        let (mut strips, mut rows) = (self.strips[first..].iter(), area.y0..area.y1);
        // One loop serves boxes and outlines, so that `visit` is compiled once.
        loop {
            let (coverage, [x0, x1, y]) = if self.record.lines == 0 {
                let Some(y) = rows.next() else { return };
                (FULL, [area.x0, area.x1, y])
            } else {
                let Some(strip) = strips.next().filter(|strip| i32::from(strip.y) + top < area.y1) else {
                    return;
                };
                let (x, y) = (i32::from(strip.x) + left, i32::from(strip.y) + top);
                (u64::from_le_bytes(strip.coverage), [x, x + i32::from(strip.repeat) * STRIP as i32, y])
            };
            let (start, end) = (x0.max(area.x0), x1.min(area.x1));
            if start < end {
                // Repeated strips are uniform, and a single one has only the rest of itself left to show.
                visit(coverage.rotate_right(8 * (start - x0) as u32), [start, end, y]);
            }
        }
    }
}

/// Rows have a strip of slack at each end, so that a strip that straddles the box's edge still fits.
#[derive(Default)]
pub(super) struct Buffer {
    bounds: Rect,
    stride: usize,
    pixels: Vec<Wide>,
    /// The coverage that the next layer's end clips with. All zero otherwise.
    held: Vec<u8>,
    /// What lies below each open layer, within its area.
    saved: Vec<Wide>,
}

impl Buffer {
    #[inline(always)]
    pub fn start(&mut self, bounds: Rect, background: Wide, under: Option<(View, Texels)>) {
        (self.bounds, self.stride) = (bounds, bounds.width() as usize + 2 * STRIP);
        let length = self.stride * bounds.height() as usize;

        // What a backdrop sees can end inside a layer.
        self.saved.clear();
        self.held.resize(self.held.len().max(length), 0);
        let Some((view, texels)) = under else {
            self.pixels.clear();
            return self.pixels.resize(length, background);
        };
        self.pixels.resize(self.pixels.len().max(length), background);
        for (y, row) in (bounds.y0..bounds.y1).zip(self.pixels.chunks_mut(self.stride)) {
            texels.read(view, bounds.x0 - STRIP as i32, y, row);
        }
    }

    /// The painted pixels in one row of a rectangle.
    #[inline(always)]
    pub fn painted(&self, rect: Rect, y: i32) -> &[Wide] {
        &self.pixels[self.offset(rect.x0, y)..][..rect.width() as usize]
    }

    #[inline(always)]
    fn offset(&self, x: i32, y: i32) -> usize {
        (y - self.bounds.y0) as usize * self.stride + (x - self.bounds.x0 + STRIP as i32) as usize
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&mut self, simd: S, placed: &Placed) {
        let (record, area) = (placed.record, placed.area.intersect(self.bounds));
        if area.is_empty() {
        } else if record.has(flag::PUSH) {
            self.push(area, record);
        } else if record.has(flag::POP) {
            self.pop(simd, area, record);
        } else if record.has(flag::SHADED) {
            let (shader, origin) = placed.shader();
            let brush = Spans { buffer: self, placed, area, origin };
            if record.has(flag::FILTERED) {
                shader.paint_placed(simd, brush)
            } else {
                shader.paint(simd, brush)
            }
        } else {
            placed.for_each_span(
                area,
                #[inline(always)]
                |coverage, span| self.span(simd, record, coverage, span),
            );
        }
    }

    /// Applies a repeated strip from `start` up to `end`.
    #[inline(always)]
    fn span<S: Simd>(&mut self, simd: S, record: &Record, coverage: Coverage, [start, end, y]: [i32; 3]) {
        let (whole, rest) = ((end - start) as usize / STRIP, (end - start) as usize % STRIP);
        let offset = self.offset(start, y);
        if whole > 0 {
            self.strips(simd, record, coverage, offset, whole);
        }
        if rest > 0 {
            self.strips(simd, record, first_lanes(coverage, rest), offset + whole * STRIP, 1);
        }
    }

    #[inline(always)]
    fn strips<S: Simd>(&mut self, simd: S, record: &Record, coverage: Coverage, offset: usize, count: usize) {
        if record.has(flag::HOLD) {
            for held in self.held[offset..][..count * STRIP].as_chunks_mut::<STRIP>().0 {
                *held = (u64::from_le_bytes(*held) | coverage).to_le_bytes();
            }
            return;
        }
        let strips = self.pixels[offset..][..count * STRIP].as_chunks_mut::<STRIP>().0;
        let color = repeated(simd, record.color());
        if count > 1 && coverage == FULL && record.color()[3] == wide::ONE {
            return strips.iter_mut().for_each(|strip| store(color, strip));
        }
        let source = scaled(color, factors(simd, coverage));
        for strip in strips {
            store(over(source, load(simd, strip)), strip);
        }
    }

    #[inline(always)]
    fn push(&mut self, area: Rect, record: &Record) {
        let width = area.width() as usize;
        for y in area.y0..area.y1 {
            let offset = self.offset(area.x0, y);
            self.saved.extend_from_slice(&self.pixels[offset..][..width.next_multiple_of(STRIP)]);
            if record.has(flag::ISOLATED) {
                self.pixels[offset..][..width.next_multiple_of(STRIP)].fill(wide::CLEAR);
            }
        }
    }

    /// Works in whole strips, as `push` did. Past the area nothing was drawn, so the saved pixels return.
    #[inline(always)]
    fn pop<S: Simd>(&mut self, simd: S, area: Rect, record: &Record) {
        let width = (area.width() as usize).next_multiple_of(STRIP);
        let opacity = repeated(simd, record.color());
        let is_plain = record.flags >> flag::MODE_SHIFT == 0 && !record.has(flag::ISOLATED);
        let start = self.saved.len() - width * area.height() as usize;
        for (y, saved) in (area.y0..).zip(self.saved[start..].chunks_exact(width)) {
            let offset = self.offset(area.x0, y);
            let pixels = self.pixels[offset..][..width].as_chunks_mut::<STRIP>().0;
            let held = self.held[offset..][..width].as_chunks_mut::<STRIP>().0;
            let strips = pixels.iter_mut().zip(held).zip(saved.as_chunks::<STRIP>().0);
            for (((pixels, held), saved), left) in
                strips.zip((1..=area.width() as usize).rev().step_by(STRIP))
            {
                let coverage =
                    if record.has(flag::CLIPPED) { u64::from_le_bytes(std::mem::take(held)) } else { FULL };
                // Inside a plain clip, what was drawn stays.
                if is_plain && coverage == FULL && left >= STRIP {
                    continue;
                }
                let (layer, below) = (load(simd, pixels), load(simd, saved));
                let coverage = factors(simd, first_lanes(coverage, left));
                let result = match record.flags >> flag::MODE_SHIFT {
                    0 if record.has(flag::ISOLATED) => over(scaled(layer, scaled(opacity, coverage)), below),
                    0 => mixed(below, layer, coverage),
                    mode::REPLACE => mixed(below, layer, scaled(opacity, coverage)),
                    mode => {
                        store(scaled(layer, opacity), pixels);
                        let blended = std::array::from_fn(|lane| composite(mode, pixels[lane], saved[lane]));
                        mixed(below, load(simd, &blended), coverage)
                    }
                };
                store(result, pixels);
            }
        }
        self.saved.truncate(start);
    }
}

/// Paints a shaded record's spans within an area.
struct Spans<'a> {
    buffer: &'a mut Buffer,
    placed: &'a Placed<'a>,
    area: Rect,
    origin: [i32; 2],
}

impl<S: Simd> Brush<S> for Spans<'_> {
    #[inline(always)]
    fn paint(self, simd: S, mut source: impl Source<S>) {
        let Self { buffer, placed, area, origin: [left, top] } = self;
        let is_level = source.is_level();
        // The last strip that the source gave, and its row.
        let (mut colors, mut row) = (Colors::splat(simd, 0), i32::MIN);
        placed.for_each_span(
            area,
            #[inline(always)]
            |coverage, [start, end, y]| {
                let (offset, length) =
                    (buffer.offset(start, y), ((end - start) as usize).next_multiple_of(STRIP));
                let mut x = start;
                for pixels in buffer.pixels[offset..][..length].as_chunks_mut::<STRIP>().0 {
                    if !is_level || row != y {
                        (colors, row) = (source.strip(simd, [x - left, y - top]), y);
                    }
                    let result = match first_lanes(coverage, (end - x) as usize) {
                        FULL if is_opaque(colors) => colors,
                        FULL => over(colors, load(simd, pixels)),
                        coverage => over(scaled(colors, factors(simd, coverage)), load(simd, pixels)),
                    };
                    store(result, pixels);
                    x += STRIP as i32;
                }
            },
        );
    }
}

/// A strip's coverage, with none past its first `count` pixels.
#[inline(always)]
fn first_lanes(coverage: Coverage, count: usize) -> Coverage {
    if count < STRIP { coverage & ((1 << (8 * count)) - 1) } else { coverage }
}
