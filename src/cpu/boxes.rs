//! Paints the damage in one row of tiles, box by box, and leaves out what an opaque draw hides.

use fearless_simd::Simd;

use super::GroupStrips;
use super::band::{Buffer, Placed};
use super::blend::round_row;
use super::texels::Texels;
use crate::base::pixels::Rows;
use crate::base::wide::Wide;
use crate::damage::TILE;
use crate::geometry::Rect;
use crate::prepare::{GROUP, Pass, Prepared, Record, flag};

/// Damage in one band that is closer than this is painted as one box.
const MIN_GAP: i32 = 32;

/// A draw gets a box of its own where it hides this many columns, and a third of those in question.
const MIN_HIDDEN: u32 = 128;

/// Only so many of the topmost wide draws are asked whether they hide anything.
const MAX_COVERS: usize = 8;

/// The work in one row of tiles.
#[derive(Default)]
pub(super) struct Band {
    pub damage: Vec<Rect>,
    /// Indices into the pass's groups and into their entry's records, from back to front.
    records: Vec<(u32, u32)>,
    /// Indices into those, of the wide records outside all layers that may be opaque.
    covers: Vec<usize>,
    /// The layers that are open after the last record.
    depth: u32,
}

/// Where one row of tiles goes.
pub(super) enum Output<'a> {
    Target(Rows<'a>),
    /// Its rows of an intermediate.
    Texels(&'a mut [Wide]),
}

/// What all bands read.
pub(super) struct Frame<'a> {
    pub pass: &'a Pass<'a>,
    pub strips: &'a [Vec<Option<GroupStrips>>],
    pub texels: Texels<'a>,
}

impl Band {
    pub fn clear(&mut self) {
        self.damage.clear();
        self.records.clear();
        self.covers.clear();
        self.depth = 0;
    }

    #[inline]
    pub fn push(&mut self, record: &Record, indices: (u32, u32)) {
        if record.has(flag::PUSH | flag::POP) {
            self.depth = if record.has(flag::PUSH) { self.depth + 1 } else { self.depth.saturating_sub(1) };
        } else if self.depth == 0 && may_hide(record) && !self.records.is_empty() {
            self.covers.push(self.records.len());
        }
        self.records.push(indices);
    }

    #[inline(always)]
    pub fn paint<S: Simd>(&self, simd: S, buffer: &mut Buffer, frame: &Frame, output: &mut Output) {
        let mut remaining = &self.damage[..];
        while let Some(&first) = remaining.first() {
            let (mut bounds, mut count) = (first, 1);
            while let Some(&next) = remaining.get(count).filter(|next| next.x0 < bounds.x1 + MIN_GAP) {
                (bounds, count) = (bounds.hull(next), count + 1);
            }
            for (part, first) in self.parts(frame, bounds) {
                if part.is_empty() {
                    continue;
                }
                let under = frame.pass.under.filter(|_| first == 0).map(|view| (view, frame.texels));
                buffer.start(part, frame.pass.background, under);
                for &indices in &self.records[first..] {
                    buffer.apply(simd, &frame.placed(indices));
                }
                for rect in remaining[..count].iter().filter(|rect| rect.meets(part)) {
                    output.write(simd, buffer, rect.intersect(part), frame.pass);
                }
            }
            remaining = &remaining[count..];
        }
    }

    /// Cuts a box at the sides of the topmost draw that hides much of it. Each part comes with its first record.
    #[inline(always)]
    fn parts(&self, frame: &Frame, bounds: Rect) -> [(Rect, usize); 3] {
        for &index in self.covers.iter().rev().take(MAX_COVERS) {
            let placed = frame.placed(self.records[index]);
            let inside = inside(placed.record).moved(placed.corner).intersect(placed.area).intersect(bounds);
            let is_large =
                inside.width() >= MIN_HIDDEN.max(bounds.width() / 3) && inside.height() == bounds.height();
            if (is_large || inside == bounds) && is_opaque(&placed, inside) {
                return [
                    (Rect { x1: inside.x0, ..bounds }, 0),
                    (inside, index),
                    (Rect { x0: inside.x1, ..bounds }, 0),
                ];
            }
        }
        [(bounds, 0), (Rect::EMPTY, 0), (Rect::EMPTY, 0)]
    }
}

/// The pixels that a record covers wholly.
#[inline(always)]
fn inside(record: &Record) -> Rect {
    if record.has(flag::CORE_INSIDE) { Rect::unpacked(record.core) } else { Rect::EMPTY }
}

#[inline(always)]
fn may_hide(record: &Record) -> bool {
    let is_image = record.has(flag::SHADED) && !record.has(flag::FILTERED) && record.raster() != 0;
    (record.has(flag::OCCLUDES) || is_image) && inside(record).width() >= MIN_HIDDEN
}

#[inline(always)]
fn is_opaque(placed: &Placed, pixels: Rect) -> bool {
    if placed.record.has(flag::OCCLUDES) {
        return true;
    }
    let (shader, [left, top]) = placed.shader();
    shader.is_opaque_image(pixels.moved([-left, -top]))
}

impl<'a> Frame<'a> {
    #[inline(always)]
    fn placed(&self, (group, index): (u32, u32)) -> Placed<'a> {
        let (pass, index) = (self.pass, index as usize);
        let group = &pass.list.groups()[group as usize];
        let Prepared { records, shadings, .. } = pass.cache.get(group.slot);
        let record = &records[index];
        let table = pass.list.tables().get(group.table as usize).filter(|_| record.raster() != 0);
        let view = table.map(|table| table[index - group.records.start]).unwrap_or_default();
        let own = self.strips[group.slot][index / GROUP].as_ref().expect("every listed group is rasterized");
        let strips = &own.strips[own.starts[index % GROUP] as usize..own.starts[index % GROUP + 1] as usize];
        let area = record.bounds().moved(group.corner).intersect(group.scissor);
        Placed { record, strips, corner: group.corner, area, shadings, view, texels: self.texels }
    }
}

impl Output<'_> {
    #[inline(always)]
    fn write<S: Simd>(&mut self, simd: S, buffer: &Buffer, rect: Rect, pass: &Pass) {
        for y in rect.y0..rect.y1 {
            let pixels = buffer.painted(rect, y);
            match self {
                Self::Target(rows) => rows.write_span(
                    [rect.x0, y],
                    pixels.len(),
                    #[inline(always)]
                    |bytes| round_row(simd, pixels, pass.is_straight, bytes),
                ),
                Self::Texels(rows) => {
                    let start = (y % TILE * pass.target.x1 + rect.x0) as usize;
                    rows[start..][..pixels.len()].copy_from_slice(pixels);
                }
            }
        }
    }
}
