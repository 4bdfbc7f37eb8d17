//! Paints the damage in one row of tiles, box by box, and leaves out what a wide draw hides.
//!
//! A *cover* is a draw whose pixels do not depend on those under it: an opaque colour, gradient or image, or a
//! backdrop.
//!
//! 1. Damaged rectangles that lie close together are joined into a box.
//! 2. The box is cut at the edges of its topmost cover. The parts outside the cover are treated as boxes again.
//! 3. The part inside starts from the cover's colours, and skips all earlier records and the clips around the cover. If
//!    the cover and all on top of it are unscaled images, they go straight to the target as a [`Stack`].
//! 4. The remaining records are composited in a [`Buffer`], of which only the damaged pixels are written out.

use arrayvec::ArrayVec;
use fearless_simd::Simd;

use super::blend::round_row;
use super::buffer::{Buffer, Memory};
use super::paint::Shadows;
use super::placed::Placed;
use super::stacks::Stack;
use super::strips::Strips;
use super::texels::TexelBuffer;
use crate::base::pixels::Rows;
use crate::base::wide::{self, Wide};
use crate::damage::TILE;
use crate::geometry::Rect;
use crate::prepare::{Pass, Prepared, Record, flag, mode};

/// Damage in one band that is closer than this is painted as one box.
const MIN_GAP: i32 = 32;

/// A cover cuts a box if it hides this many columns, and a third of the box's.
const MIN_HIDDEN: u32 = 128;

/// At most this many of the topmost wide draws are tested as covers.
const MAX_COVERS: usize = 8;

/// The most cuts of one box. Each part goes through the records again, so cuts have a cost.
const MAX_CUTS: usize = 6;

/// A box checks for a cancellation once for this many records.
const RECORDS_PER_CHECK: usize = 256;

/// The target's rows are prefetched for a box up to this wide.
const MAX_PREFETCHED: u32 = 96;

/// The work in one row of tiles.
#[derive(Default)]
pub(super) struct Band {
    pub damage: Vec<Rect>,
    /// From back to front.
    records: Vec<Listed>,
    /// The wide records that may be covers.
    covers: Vec<Nested>,
    layers: Vec<Layer>,
    /// The innermost layer that is open after the last record.
    open: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Listed {
    /// An index into the pass's groups, and an index into the records of that group's cache entry.
    pub indices: (u32, u32),
    /// The pixels that the record may touch, packed.
    pub area: [u32; 2],
}

/// An index into a band's records, and the layer around that record.
#[derive(Clone, Copy)]
struct Nested {
    index: usize,
    layer: Option<usize>,
}

struct Layer {
    start: Nested,
    /// `None` if the list stops inside this layer, as the list of what lies behind a backdrop can.
    end: Option<usize>,
}

/// Where one row of tiles goes.
pub(super) enum Output<'a> {
    Target(Rows<'a>),
    /// The band's rows of an intermediate.
    Texels(&'a mut [Wide]),
}

/// What all bands read.
pub(super) struct Frame<'a> {
    pub pass: &'a Pass<'a>,
    pub strips: &'a Strips,
    pub texels: TexelBuffer<'a>,
    pub shadows: &'a Shadows,
}

impl Band {
    pub fn clear(&mut self) {
        self.damage.clear();
        self.records.clear();
        self.covers.clear();
        self.layers.clear();
        self.open = None;
    }

    #[inline]
    pub fn push(&mut self, record: &Record, listed: Listed) {
        let nested = Nested { index: self.records.len(), layer: self.open };
        self.records.push(listed);
        if record.has(flag::PUSH) {
            self.open = Some(self.layers.len());
            self.layers.push(Layer { start: nested, end: None });
        } else if record.has(flag::POP) {
            let layer = &mut self.layers[self.open.expect("a list closes no more layers than it opens")];
            (layer.end, self.open) = (Some(nested.index), layer.start.layer);
        } else if record.inside().width() >= MIN_HIDDEN && may_hide(record) {
            self.covers.push(nested);
        }
    }

    #[inline(always)]
    pub fn paint<S: Simd>(&self, simd: S, memory: &mut Memory, frame: &Frame, output: &mut Output) {
        let mut remaining = &self.damage[..];
        while let Some(&first) = remaining.first() {
            let mut bounds = first;
            let mut count = 1;
            while let Some(&next) = remaining.get(count).filter(|next| next.x0 < bounds.x1 + MIN_GAP) {
                (bounds, count) = (bounds.hull(next), count + 1);
            }
            let damage;
            (damage, remaining) = remaining.split_at(count);
            let mut waiting = ArrayVec::<Rect, { 3 * MAX_CUTS + 1 }>::from_iter([bounds]);
            let mut cuts = 0;
            while let Some(rect) = waiting.pop() {
                let cover = if cuts < MAX_CUTS { self.find_cover(frame, rect) } else { None };
                let part = cover.map_or(rect, |(_, inside)| inside);
                waiting.extend(rect.without(part));
                cuts += usize::from(part != rect);
                if damage.iter().any(|rect| rect.meets(part)) {
                    self.paint_part(
                        simd,
                        memory,
                        frame,
                        (part, cover.map(|cover| cover.0)),
                        (damage, output),
                    );
                }
            }
        }
    }

    #[inline(always)]
    fn paint_part<S: Simd>(
        &self,
        simd: S,
        memory: &mut Memory,
        frame: &Frame,
        (part, cover): (Rect, Option<usize>),
        (damage, output): (&[Rect], &mut Output),
    ) {
        let cover = cover.or_else(|| self.lowest_cover(frame, part));
        let later = &self.records[cover.map_or(0, |index| index + 1)..];
        let later = later.iter().filter(|listed| Rect::unpacked(listed.area).meets(part));
        let written = damage.iter().map(|rect| rect.intersect(part)).filter(|rect| !rect.is_empty());
        if let Output::Target(rows) = output {
            let stack = cover.filter(|_| !frame.pass.is_deep).and_then(|index| {
                // Those that start no layer can only end the clips around the cover.
                let drawn =
                    later.clone().filter(|&&listed| !frame.record(listed).has(flag::HOLD | flag::POP));
                Stack::of(
                    [&self.records[index]].into_iter().chain(drawn).map(|&listed| frame.placed(listed)),
                    part,
                )
            });
            if part.width() <= MAX_PREFETCHED {
                stack.iter().for_each(|stack| stack.prefetch(part));
                rows.prefetch(part);
            }
            if let Some(stack) = stack {
                for rect in written {
                    stack.paint(simd, rect, rows);
                }
                return;
            }
        }
        let cover = cover.map(|index| frame.placed(self.records[index]));
        let mut buffer = Buffer::new(memory, part);
        match (&cover, frame.pass.under) {
            (Some(cover), _) => buffer.start_with_record(simd, cover),
            (None, Some(view)) => buffer.start_with_texels(view, frame.texels),
            (None, None) => buffer.start_with_color(simd, frame.pass.background),
        }
        let mut later = later.copied();
        let mut next = later.next();
        let mut count = 0usize;
        while let Some(listed) = next {
            count += 1;
            let placed = frame.placed(listed);
            // A clip's coverage must not stay held, or the next box would find it.
            if count.is_multiple_of(RECORDS_PER_CHECK)
                && !placed.record.has(flag::HOLD | flag::POP)
                && frame.pass.cancellation.is_requested()
            {
                return;
            }
            if placed.record.has(flag::ISOLATED)
                && !placed.is_float
                && let Some((only, opacity)) = frame.faded_draw(&placed, later.clone())
            {
                buffer.apply_faded(simd, &only, opacity);
                // Skips the draw and the layer's end.
                next = later.nth(2);
                continue;
            }
            next = later.next();
            if let Some(next) = next {
                frame.placed(next).prefetch(part.y0);
            }
            buffer.apply(simd, &placed);
        }
        for rect in written {
            output.write(simd, &buffer, rect, frame.pass);
        }
    }

    /// The index of the topmost record that hides much of a box, and the part that it hides.
    fn find_cover(&self, frame: &Frame, bounds: Rect) -> Option<(usize, Rect)> {
        let least = MIN_HIDDEN.max(bounds.width() / 3);
        let is_large = |inside: Rect| inside == bounds || (inside.width() >= least && inside.height() >= 2);
        self.covers.iter().rev().take(MAX_COVERS).find_map(|&cover| {
            let placed = frame.placed(self.records[cover.index]);
            let inside = Some(placed.inside().intersect(bounds)).filter(|&inside| is_large(inside))?;
            let inside = self.hidden_by(frame, cover, &placed, inside);
            is_large(inside).then_some((cover.index, inside))
        })
    }

    /// The first record in a box, if it is a paint that hides all of the background there, however narrow it is.
    fn lowest_cover(&self, frame: &Frame, part: Rect) -> Option<usize> {
        let index =
            self.records.iter().take(MAX_COVERS).position(|it| Rect::unpacked(it.area).meets(part))?;
        let placed = frame.placed(self.records[index]);
        let is_paint = placed.record.has(flag::SHADED) && placed.record.mode() == 0;
        let is_draw = is_paint && !placed.record.has(flag::PUSH | flag::POP | flag::HOLD);
        (is_draw && placed.inside().contains(part) && placed.shader().opaque_part(part) == part)
            .then_some(index)
    }

    /// The part of `inside`, which the record covers wholly, in which nothing under the record shows.
    fn hidden_by(&self, frame: &Frame, cover: Nested, placed: &Placed, mut inside: Rect) -> Rect {
        let mut around = cover.layer.map(|layer| &self.layers[layer]);
        if let Some(backdrop) = around.filter(|layer| self.replaces(frame, layer)) {
            inside = inside.intersect(self.unclipped(frame, backdrop));
            around = backdrop.start.layer.map(|layer| &self.layers[layer]);
        } else if placed.record.has(flag::SHADED) {
            inside = placed.shader().opaque_part(inside);
        }
        while let Some(layer) = around {
            let has_mode = layer.end.is_some_and(|end| frame.record(self.records[end]).mode() != 0);
            if has_mode || frame.record(self.records[layer.start.index]).has(flag::ISOLATED) {
                return Rect::EMPTY;
            }
            inside = inside.intersect(self.unclipped(frame, layer));
            around = layer.start.layer.map(|layer| &self.layers[layer]);
        }
        inside
    }

    /// Whether a layer holds a backdrop that takes the place of what lies under it.
    fn replaces(&self, frame: &Frame, layer: &Layer) -> bool {
        let end = layer.end.map(|end| frame.record(self.records[end]));
        end.filter(|end| end.has(flag::ISOLATED))
            .is_some_and(|end| end.mode() == mode::REPLACE && end.color()[3] == wide::ONE)
    }

    /// Pixels that a layer's clip leaves as they are.
    fn unclipped(&self, frame: &Frame, layer: &Layer) -> Rect {
        let Some(end) = layer.end.filter(|&end| frame.record(self.records[end]).has(flag::CLIPPED)) else {
            return frame.pass.target;
        };
        let clip = frame.placed(self.records[end - 1]);
        if clip.record.has(flag::HOLD) { clip.inside() } else { Rect::EMPTY }
    }
}

#[inline(always)]
fn may_hide(record: &Record) -> bool {
    record.mode() == 0 && (record.has(flag::SHADED) || record.color()[3] == wide::ONE)
}

impl<'a> Frame<'a> {
    /// If the layer that `start` opens only fades one shaded record, as for a translucent window, returns that record
    /// and the opacity.
    fn faded_draw(
        &self,
        start: &Placed,
        mut later: impl Iterator<Item = Listed>,
    ) -> Option<(Placed<'a>, Wide)> {
        let (only, end) = (self.placed(later.next()?), self.record(later.next()?));
        let is_draw = only.record.has(flag::SHADED) && !only.record.has(flag::PUSH | flag::POP | flag::HOLD);
        let is_plain = end.has(flag::POP) && !end.has(flag::CLIPPED) && end.mode() == 0;
        let is_layer = start.record.has(flag::PUSH) && start.area.contains(only.area);
        (is_layer && is_draw && is_plain && only.record.mode() == 0).then(|| (only, end.color()))
    }

    #[inline(always)]
    fn record(&self, Listed { indices: (group, index), .. }: Listed) -> &'a Record {
        &self.pass.cache.get(self.pass.list.groups()[group as usize].slot).records[index as usize]
    }

    #[inline(always)]
    fn placed(&self, Listed { indices: (group, index), area }: Listed) -> Placed<'a> {
        let pass = self.pass;
        let index = index as usize;
        let group = &pass.list.groups()[group as usize];
        let Prepared { records, shadings, .. } = pass.cache.get(group.slot);
        let record = &records[index];
        let table = pass.list.tables().get(group.table as usize).filter(|_| record.raster() != 0);
        let view = table.map(|table| table.views[index - group.records.start]).unwrap_or_default();
        let strips = self.strips.of_record(group.slot, index);
        let area = Rect::unpacked(area);
        let Self { texels, shadows, .. } = *self;
        Placed {
            record,
            strips,
            corner: group.corner,
            area,
            shadings,
            view,
            texels,
            shadows,
            is_float: pass.is_float,
        }
    }
}

impl Output<'_> {
    #[inline(always)]
    fn write<S: Simd>(&mut self, simd: S, buffer: &Buffer, rect: Rect, pass: &Pass) {
        let width = rect.width() as usize;
        for y in rect.y0..rect.y1 {
            let pixels = buffer.painted(rect.x0, y);
            match self {
                Self::Target(rows) if pass.is_deep => {
                    rows.write_wide([rect.x0, y], pixels[..width].iter().copied())
                }
                Self::Target(rows) => {
                    let reorder = rows.reorder(simd);
                    round_row(simd, pixels, (pass.is_straight, reorder), rows.span([rect.x0, y], width));
                }
                Self::Texels(rows) => {
                    let start = (y % TILE * pass.target.x1 + rect.x0) as usize;
                    rows[start..][..width].copy_from_slice(&pixels[..width]);
                }
            }
        }
    }
}
