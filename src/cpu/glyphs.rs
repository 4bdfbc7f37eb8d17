//! Remembers the strips of small shared outlines, such as glyphs and markers, that recur at one fraction of a pixel.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;

use super::raster::Strip;
use crate::outline::PIXEL;
use crate::prepare::{Prepared, Record, flag};

const MAX_SIDE: u32 = 48;

/// The size of the hash table. A name has only one place, and evicts any other name there.
const PLACES: usize = 1024;

/// When this many strips are kept, all are forgotten.
const MAX_STRIPS: usize = 16_384;

/// The cache key: everything that a record's strips depend on, except a translation by whole pixels.
pub(super) type Name = [u64; 6];

#[derive(Default)]
pub(super) struct Glyphs {
    /// Each name gets its strips only when it is seen a second time, because most that are seen once never recur.
    places: Vec<(Name, Option<Range<usize>>)>,
    /// Positions are relative to the corner of the record's box.
    strips: Vec<Strip>,
}

impl Glyphs {
    /// `None` unless the record is small and its outline is shared.
    #[inline(always)]
    pub fn name(prepared: &Prepared, record: &Record) -> Option<Name> {
        let sheet = prepared.sheets.get(record.sheet as usize)?;
        let bounds = record.bounds();
        if bounds.width().max(bounds.height()) > MAX_SIDE {
            return None;
        }
        let [a, b, c, d] = record.mapping.linear.map(f32::to_bits);
        let [x, y] = record.mapping.translation;
        let shift = [x - bounds.x0 * PIXEL, y - bounds.y0 * PIXEL].map(i32::cast_unsigned);
        let rule = record.flags & (flag::EVEN_ODD | flag::ALIASED);
        let size = [bounds.width(), bounds.height()];
        let [id_low, id_high] = bytemuck::cast(sheet.id);
        Some(bytemuck::cast([[id_low, id_high], [record.start, rule], [a, b], [c, d], shift, size]))
    }

    /// If the record's strips are cached, writes them to `output` from index `count` on, and returns the index after
    /// the last.
    #[inline(always)]
    pub fn recall(
        &self,
        name: &Name,
        record: &Record,
        output: &mut Vec<Strip>,
        count: usize,
    ) -> Option<usize> {
        let (_, range) = self.places.get(place_of(name)).filter(|place| place.0 == *name)?;
        let known = &self.strips[range.clone()?];
        let [left, top] = corner_of(record);
        if output.len() < count + known.len() {
            output.resize(2 * (count + known.len()), Strip::default());
        }
        for (strip, known) in output[count..].iter_mut().zip(known) {
            *strip = Strip { x: known.x + left, y: known.y + top, ..*known };
        }
        Some(count + known.len())
    }

    /// Records a cache miss: the name the first time, and the strips the second.
    pub fn note(&mut self, name: &Name, record: &Record, strips: &[Strip]) {
        if self.places.is_empty() || self.strips.len() + strips.len() > MAX_STRIPS {
            self.places.clear();
            self.places.resize(PLACES, ([0; 6], None));
            self.strips.clear();
            self.strips.reserve_exact(MAX_STRIPS);
        }
        let place = &mut self.places[place_of(name)];
        if place.0 != *name {
            *place = (*name, None);
            return;
        }
        let [left, top] = corner_of(record);
        let start = self.strips.len();
        self.strips.extend(strips.iter().map(|strip| Strip {
            x: strip.x - left,
            y: strip.y - top,
            ..*strip
        }));
        place.1 = Some(start..self.strips.len());
    }
}

#[inline(always)]
fn place_of(name: &Name) -> usize {
    FixedState::default().hash_one(name) as usize % PLACES
}

#[inline(always)]
fn corner_of(record: &Record) -> [u16; 2] {
    [record.bounds().x0 as u16, record.bounds().y0 as u16]
}
