//! A record on the target, and the spans of its coverage within an area.

use super::paint::{Shader, Shadows};
use super::raster::{STRIP, Strip};
use super::texels::TexelBuffer;
use crate::base::prefetch::prefetch;
use crate::filter::View;
use crate::geometry::Rect;
use crate::outline::FRACTION_BITS;
use crate::prepare::shading::Vec4;
use crate::prepare::{Record, flag};

/// A strip's coverage: a byte for each pixel, the first lowest. As one word it is compared in one step.
pub(super) type Coverage = u64;
pub(super) const FULL: Coverage = u64::MAX;

const LANES: i32 = STRIP as i32;

pub(super) struct Placed<'a> {
    pub record: &'a Record,
    pub strips: &'a [Strip],
    pub corner: [i32; 2],
    /// The pixels that the record may touch.
    pub area: Rect,
    /// The shadings of the record's chunk.
    pub shadings: &'a [Vec4],
    /// The record's raster, if it has one.
    pub view: View,
    pub texels: TexelBuffer<'a>,
    pub shadows: &'a Shadows,
    pub is_float: bool,
}

/// Adjacent strips with the same coverage. They can stick out of the area by less than a strip, but have no coverage
/// there.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub coverage: Coverage,
    pub x: i32,
    pub y: i32,
    pub count: usize,
}

/// Spans of one row that touch.
pub(super) struct Stretch<'a> {
    pub columns: [i32; 2],
    pub y: i32,
    /// Empty if the record is a plain box, which has no outline.
    strips: &'a [Strip],
    /// The left edge of the record's chunk.
    left: i32,
    area: Rect,
}

/// Full coverage in the first `count` pixels of a strip, and none in the rest.
#[inline(always)]
pub(super) fn first_lanes(count: i32) -> Coverage {
    // Two shifts, because a single shift by 64 bits would overflow.
    let half = 4 * count.clamp(0, LANES) as u32;
    !(FULL << half << half)
}

impl Span {
    #[inline(always)]
    fn of(strip: &Strip, [left, top]: [i32; 2]) -> Self {
        let (x, y) = (i32::from(strip.x) + left, i32::from(strip.y) + top);
        Self { coverage: u64::from_le_bytes(strip.coverage), x, y, count: strip.repeat.into() }
    }

    #[inline(always)]
    fn end(self) -> i32 {
        self.x + self.count as i32 * LANES
    }

    /// Visits the part of this span between an area's sides. A strip that a side cuts becomes a span of its own.
    #[inline(always)]
    fn cut(mut self, area: Rect, visit: &mut impl FnMut(Self)) {
        let end = self.end().min(area.x1);
        self.x += (area.x0 - self.x).max(0) & -LANES;
        while self.x < end {
            let whole = if self.x < area.x0 { 0 } else { (end - self.x) as usize / STRIP };
            let inside = first_lanes(end - self.x) & !first_lanes(area.x0 - self.x);
            let part = Self { coverage: self.coverage & inside, count: whole.max(1), ..self };
            visit(part);
            self.x = part.end();
        }
    }
}

impl Stretch<'_> {
    #[inline(always)]
    pub fn for_each_span(&self, mut visit: impl FnMut(Span)) {
        let count = (self.area.width() as usize).div_ceil(STRIP);
        let whole_row = Span { coverage: FULL, x: self.area.x0, y: self.y, count };
        // One loop serves boxes and outlines, so that `visit` is compiled once.
        for index in 0..self.strips.len().max(1) {
            let span = self.strips.get(index).map_or(whole_row, |strip| Span::of(strip, [self.left, 0]));
            Span { y: self.y, ..span }.cut(self.area, &mut visit);
        }
    }
}

impl<'a> Placed<'a> {
    /// The record's shader. The record must be `SHADED`.
    #[inline(always)]
    pub fn shader(&self) -> Shader<'a> {
        let [left, top] = self.corner;
        let [x, y] = self.record.mapping.translation;
        let origin = [left + (x >> FRACTION_BITS), top + (y >> FRACTION_BITS)];
        let bounds = self.record.bounds().moved(self.corner);
        let vec4 = self.record.paint[0] as usize;
        let origin = Some(origin).filter(|_| !self.record.has(flag::FILTERED));
        Shader::new(
            (self.shadings, vec4),
            origin,
            bounds,
            (self.view, self.texels),
            (self.shadows, self.is_float),
        )
    }

    /// The pixels that the record covers wholly.
    #[inline(always)]
    pub fn inside(&self) -> Rect {
        self.record.inside().moved(self.corner).intersect(self.area)
    }

    /// Whether the record wholly covers at least half of its box.
    #[inline(always)]
    pub fn is_dense(&self) -> bool {
        2 * self.record.inside().area() >= self.record.bounds().area()
    }

    /// Extends `area` to the left, to the start of the record's first strip that shows in it.
    #[inline(always)]
    pub fn in_whole_strips(&self, area: Rect) -> Rect {
        let first = if self.record.lines == 0 { area.x0 } else { self.record.bounds().x0 + self.corner[0] };
        Rect { x0: area.x0 - (area.x0 - first) % LANES, ..area }
    }

    /// Estimates the index of the first strip in the target's row `y`, as if all rows had equally many.
    #[inline(always)]
    fn likely_strip(&self, y: i32) -> usize {
        let bounds = self.record.bounds();
        (y - self.corner[1] - bounds.y0).max(0) as usize * self.strips.len() / bounds.height() as usize
    }

    /// Prefetches the record's strips from the target's row `y` on.
    #[inline(always)]
    pub fn prefetch(&self, y: i32) {
        const STRIPS_PER_LINE: usize = 64 / size_of::<Strip>();
        let first = self.likely_strip(y).saturating_sub(STRIPS_PER_LINE);
        for line in 0..6 {
            prefetch(self.strips, first + line * STRIPS_PER_LINE);
        }
    }

    /// The record's strips from the target's row `y` on. Strips are seldom in the processor's cache, so the search
    /// gallops outwards from an estimate, which touches less memory than bisecting them all.
    #[inline(always)]
    fn strips_from(&self, y: i32) -> &'a [Strip] {
        let strips = self.strips;
        let bounds = self.record.bounds();
        let row = y - self.corner[1];
        if row <= bounds.y0 || strips.is_empty() {
            return strips;
        }
        let is_above = |strip: &Strip| i32::from(strip.y) < row;
        let guess = self.likely_strip(y).min(strips.len());
        let mut start = guess;
        let mut end = guess;
        let mut step = 8;
        while start > 0 && !is_above(&strips[start - 1]) {
            (start, end, step) = (start.saturating_sub(step), start, 2 * step);
        }
        while strips.get(end).is_some_and(is_above) {
            (start, end, step) = (end, strips.len().min(end + step), 2 * step);
        }
        &strips[start + strips[start..end].partition_point(is_above)..]
    }

    #[inline(always)]
    pub fn for_each_span(&self, area: Rect, mut visit: impl FnMut(Span)) {
        let bounds = self.record.bounds().moved(self.corner);
        if self.record.lines == 0 || bounds.x0 < area.x0 || area.x1 < bounds.x1 {
            return self.for_each_stretch(
                area,
                #[inline(always)]
                |stretch| {
                    // A reference to `visit` would be called through a function that lacks the instruction set.
                    #[allow(clippy::redundant_closure)]
                    stretch.for_each_span(
                        #[inline(always)]
                        |span| visit(span),
                    );
                },
            );
        }
        // No strip has coverage outside its record's box, so none needs cutting.
        for strip in self.strips_from(area.y0) {
            let span = Span::of(strip, self.corner);
            if span.y >= area.y1 {
                return;
            }
            visit(span);
        }
    }

    #[inline(always)]
    pub fn for_each_stretch(&self, area: Rect, mut visit: impl FnMut(Stretch)) {
        let mut rest = self.strips_from(area.y0);
        let mut rows = area.y0..area.y1;
        let left_edge = self.in_whole_strips(area).x0;
        loop {
            let (columns, y, strips) = if self.record.lines == 0 {
                let Some(y) = rows.next() else { return };
                ([area.x0, area.x1], y, &[][..])
            } else {
                let Some(first) = rest.first().map(|strip| Span::of(strip, self.corner)) else { return };
                if first.y >= area.y1 {
                    return;
                }
                let mut end = first.end();
                let mut count = 1;
                while let Some(next) = rest.get(count).map(|strip| Span::of(strip, self.corner))
                    && (next.x, next.y) == (end, first.y)
                {
                    (end, count) = (next.end(), count + 1);
                }
                let strips;
                (strips, rest) = rest.split_at(count);
                ([first.x.max(left_edge), end.min(area.x1)], first.y, strips)
            };
            if columns[0] < columns[1] {
                visit(Stretch { columns, y, strips, left: self.corner[0], area });
            }
        }
    }
}
