//! Composites one box of a band of rows in a small buffer that stays in the cache.

use fearless_simd::prelude::*;

use super::blend::{Colors, Factors, faded, mixed, over, scaled};
use super::raster::{STRIP, Strip};
use crate::geometry::Rect;
use crate::prepare::{Record, flag};

/// A record on the target.
pub(super) struct Placed<'a> {
    pub record: &'a Record,
    pub strips: &'a [Strip],
    pub corner: [i32; 2],
    /// The pixels that it may touch.
    pub area: Rect,
}

/// Rows have a strip of slack at each end, so that a strip that straddles the box's edge still fits.
#[derive(Default)]
pub(super) struct Buffer {
    bounds: Rect,
    stride: usize,
    pixels: Vec<u32>,
    /// The coverage that the next layer's end clips with. All zero otherwise.
    held: Vec<u8>,
    /// What lies below each open layer, within its area.
    saved: Vec<u32>,
}

impl Buffer {
    #[inline(always)]
    pub fn start(&mut self, bounds: Rect, background: u32) {
        (self.bounds, self.stride) = (bounds, bounds.width() as usize + 2 * STRIP);
        let length = self.stride * bounds.height() as usize;
        self.pixels.clear();
        self.pixels.resize(length, background);
        self.held.resize(self.held.len().max(length), 0);
    }

    /// The painted pixels from a rectangle's corner on, and the bytes between rows.
    pub fn painted(&self, rect: Rect) -> (&[u8], usize) {
        (bytemuck::cast_slice(&self.pixels[self.offset(rect.x0, rect.y0)..]), self.stride * size_of::<u32>())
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
        } else if record.lines == 0 {
            for y in area.y0..area.y1 {
                self.span(simd, record, [0xff; STRIP], [area.x0, area.x1, y], area);
            }
        } else {
            let [left, top] = placed.corner;
            let first = placed.strips.partition_point(|strip| i32::from(strip.y) + top < area.y0);
            for strip in &placed.strips[first..] {
                let (x, y) = (i32::from(strip.x) + left, i32::from(strip.y) + top);
                if y >= area.y1 {
                    break;
                }
                self.span(
                    simd,
                    record,
                    strip.coverage,
                    [x, x + i32::from(strip.repeat) * STRIP as i32, y],
                    area,
                );
            }
        }
    }

    /// Applies a repeated strip from `x0` up to `x1`, within the area.
    #[inline(always)]
    fn span<S: Simd>(
        &mut self,
        simd: S,
        record: &Record,
        coverage: [u8; STRIP],
        [x0, x1, y]: [i32; 3],
        area: Rect,
    ) {
        let (start, end) = (x0.max(area.x0), x1.min(area.x1));
        if start >= end {
            return;
        }
        // Repeated strips are uniform, and a single one has only the rest of itself left to show.
        let coverage = u64::from_le_bytes(coverage).rotate_right(8 * (start - x0) as u32);
        let (whole, rest) = ((end - start) as usize / STRIP, (end - start) as usize % STRIP);
        let offset = self.offset(start, y);
        if whole > 0 {
            self.strips(simd, record, coverage.to_le_bytes(), offset, whole);
        }
        if rest > 0 {
            let coverage = coverage & ((1 << (8 * rest)) - 1);
            self.strips(simd, record, coverage.to_le_bytes(), offset + whole * STRIP, 1);
        }
    }

    #[inline(always)]
    fn strips<S: Simd>(
        &mut self,
        simd: S,
        record: &Record,
        coverage: [u8; STRIP],
        offset: usize,
        count: usize,
    ) {
        if record.has(flag::HOLD) {
            for held in self.held[offset..][..count * STRIP].as_chunks_mut::<STRIP>().0 {
                *held = (u64::from_le_bytes(*held) | u64::from_le_bytes(coverage)).to_le_bytes();
            }
            return;
        }
        let pixels = &mut self.pixels[offset..][..count * STRIP];
        if count > 1 && coverage == [0xff; STRIP] && record.paint >> 24 == 0xff {
            return pixels.fill(record.paint);
        }
        let source = scaled(Colors::splat(simd, record.paint), Factors::new(simd, coverage));
        for strip in pixels.as_chunks_mut::<STRIP>().0 {
            *strip = over(source, Colors::simd_from(simd, *strip)).into();
        }
    }

    #[inline(always)]
    fn push(&mut self, area: Rect, record: &Record) {
        let width = area.width() as usize;
        for y in area.y0..area.y1 {
            let offset = self.offset(area.x0, y);
            self.saved.extend_from_slice(&self.pixels[offset..][..width.next_multiple_of(STRIP)]);
            if record.has(flag::ISOLATED) {
                self.pixels[offset..][..width.next_multiple_of(STRIP)].fill(0);
            }
        }
    }

    /// Works in whole strips, as `push` did. Past the area nothing was drawn, so the saved pixels return.
    #[inline(always)]
    fn pop<S: Simd>(&mut self, simd: S, area: Rect, record: &Record) {
        let width = (area.width() as usize).next_multiple_of(STRIP);
        let start = self.saved.len() - width * area.height() as usize;
        for (y, saved) in (area.y0..).zip(self.saved[start..].chunks_exact(width)) {
            let offset = self.offset(area.x0, y);
            let pixels = self.pixels[offset..][..width].as_chunks_mut::<STRIP>().0;
            let held = self.held[offset..][..width].as_chunks_mut::<STRIP>().0;
            for ((pixels, held), saved) in pixels.iter_mut().zip(held).zip(saved.as_chunks::<STRIP>().0) {
                let coverage = if record.has(flag::CLIPPED) { std::mem::take(held) } else { [0xff; STRIP] };
                let (layer, below) = (Colors::simd_from(simd, *pixels), Colors::simd_from(simd, *saved));
                let coverage = Factors::new(simd, coverage);
                *pixels = match record.has(flag::ISOLATED) {
                    true => over(scaled(faded(layer, record.paint), coverage), below).into(),
                    false => mixed(below, layer, coverage).into(),
                };
            }
        }
        self.saved.truncate(start);
    }
}
