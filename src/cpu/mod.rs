//! The CPU back end. It keeps each chunk's coverage as sparse strips, and composites only damaged spans.

mod band;
mod blend;
mod raster;

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use self::band::{Buffer, Placed};
use self::raster::{Rasterizer, Strip};
use crate::damage::TILE;
use crate::geometry::Rect;
use crate::pixels::Rows;
use crate::prepare::{Cache, GROUP, Pass, Prepared, Slot};
use crate::workers::Workers;

/// Less work than this finishes before sleeping threads would have woken.
const PARALLEL_GROUPS: usize = 4;
const PARALLEL_PIXELS: u64 = 100_000;

/// Damage in one band that is closer than this is painted as one box.
const MIN_GAP: i32 = 32;

/// The strips of one group of records.
struct GroupStrips {
    strips: Vec<Strip>,
    /// Where each record's strips start, and where the last one's end.
    starts: [u32; GROUP + 1],
}

/// The work in one row of tiles.
#[derive(Default)]
struct Band {
    damage: Vec<Rect>,
    /// Indices into the pass's groups and into their entry's records, from back to front.
    records: Vec<(u32, u32)>,
}

pub(crate) struct Painter {
    level: Level,
    /// By slot and by group, for the groups that have been painted.
    strips: Vec<Vec<Option<Box<GroupStrips>>>>,
    missing: Vec<(Slot, usize, Option<Box<GroupStrips>>)>,
    bands: Vec<Band>,
    rasterizer: (Rasterizer, Vec<Strip>),
    buffer: Buffer,
}

impl Painter {
    pub fn new() -> Self {
        let (strips, missing, bands, rasterizer, buffer) = Default::default();
        Self { level: Level::new(), strips, missing, bands, rasterizer, buffer }
    }

    pub fn release(&mut self, slot: Slot) {
        if let Some(groups) = self.strips.get_mut(slot) {
            groups.clear();
        }
    }

    pub fn paint(&mut self, pass: &Pass, workers: &Workers, target: &mut Rows) {
        self.rasterize_missing(pass, workers);
        let rows = pass.damage.bounds().cells(TILE);
        self.fill_bands(pass, rows);
        let (level, strips) = (self.level, &self.strips);
        let paint = |buffer: &mut Buffer, (band, mut rows): (&Band, Rows)| {
            dispatch!(level, simd => paint_band(simd, buffer, band, pass, strips, &mut rows));
        };
        let bands = self.bands[..rows.height() as usize].iter().zip(target.bands(rows.y0 * TILE, TILE));
        let bands = bands.filter(|(band, _)| !band.damage.is_empty());
        match workers
            .pool_if(pass.damage.area() > PARALLEL_PIXELS || pass.list.groups().len() > 8 * PARALLEL_GROUPS)
        {
            Some(pool) => {
                let bands: Vec<_> = bands.collect();
                pool.install(|| bands.into_par_iter().with_min_len(2).for_each_init(Buffer::default, paint));
            }
            None => {
                // Taken, so that a panic leaves no half-used buffer behind.
                let mut buffer = std::mem::take(&mut self.buffer);
                bands.for_each(|band| paint(&mut buffer, band));
                self.buffer = buffer;
            }
        }
    }

    fn rasterize_missing(&mut self, pass: &Pass, workers: &Workers) {
        self.missing.clear();
        for group in pass.list.groups() {
            self.strips.resize_with(self.strips.len().max(group.slot + 1), Vec::new);
            let (groups, index) = (&mut self.strips[group.slot], group.records.start / GROUP);
            groups.resize_with(groups.len().max(index + 1), || None);
            if groups[index].is_none() {
                self.missing.push((group.slot, index, None));
            }
        }
        self.missing.sort_unstable_by_key(|&(slot, group, _)| (slot, group));
        self.missing.dedup_by_key(|&mut (slot, group, _)| (slot, group));
        let cache: &Cache = pass.cache;
        let rasterize = |scratch: &mut _, (slot, group, result): &mut (Slot, usize, Option<_>)| {
            *result = Some(rasterize_group(scratch, cache.get(*slot), *group));
        };
        match workers.pool_if(self.missing.len() > PARALLEL_GROUPS) {
            Some(pool) => {
                pool.install(|| self.missing.par_iter_mut().for_each_init(Default::default, rasterize))
            }
            None => {
                let mut scratch = std::mem::take(&mut self.rasterizer);
                self.missing.iter_mut().for_each(|job| rasterize(&mut scratch, job));
                self.rasterizer = scratch;
            }
        }
        for (slot, group, result) in self.missing.drain(..) {
            self.strips[slot][group] = result;
        }
    }

    /// Sorts the damage and the records into the rows of tiles that they touch.
    fn fill_bands(&mut self, pass: &Pass, rows: Rect) {
        let count = rows.height() as usize;
        self.bands.resize_with(self.bands.len().max(count), Band::default);
        let bands = &mut self.bands[..count];
        for band in &mut *bands {
            band.damage.clear();
            band.records.clear();
        }
        let touched =
            |rect: Rect| (rect.cells(TILE).y0..rect.cells(TILE).y1).map(|y| (y, (y - rows.y0) as usize));
        for &rect in pass.damage.rects() {
            for (y, band) in touched(rect) {
                bands[band].damage.push(rect.intersect(Rect::new(0, y * TILE, i32::MAX, (y + 1) * TILE)));
            }
        }
        bands.iter_mut().for_each(|band| band.damage.sort_unstable_by_key(|rect| rect.x0));
        for (group_index, group) in pass.list.groups().iter().enumerate() {
            let records = &pass.cache.get(group.slot).records;
            for index in group.records.clone() {
                let area = records[index].bounds().moved(group.corner).intersect(group.scissor);
                if pass.bins.may_touch(area) {
                    touched(area)
                        .for_each(|(_, band)| bands[band].records.push((group_index as u32, index as u32)));
                }
            }
        }
    }
}

fn rasterize_group(
    (rasterizer, strips): &mut (Rasterizer, Vec<Strip>),
    prepared: &Prepared,
    group: usize,
) -> Box<GroupStrips> {
    let mut starts = [0; GROUP + 1];
    strips.clear();
    for (record, end) in prepared.records[prepared.group_records(group)].iter().zip(&mut starts[1..]) {
        if record.lines > 0 {
            rasterizer.rasterize(record, prepared.points(record), strips);
        }
        *end = strips.len() as u32;
    }
    Box::new(GroupStrips { strips: strips.clone(), starts })
}

#[inline(always)]
fn paint_band<S: Simd>(
    simd: S,
    buffer: &mut Buffer,
    band: &Band,
    pass: &Pass,
    strips: &[Vec<Option<Box<GroupStrips>>>],
    target: &mut Rows,
) {
    let mut remaining = &band.damage[..];
    while let Some(&first) = remaining.first() {
        let (mut bounds, mut count) = (first, 1);
        while let Some(&next) = remaining.get(count).filter(|next| next.x0 < bounds.x1 + MIN_GAP) {
            (bounds, count) = (bounds.hull(next), count + 1);
        }
        buffer.start(bounds, pass.background);
        for &(group, index) in &band.records {
            let (group, index) = (&pass.list.groups()[group as usize], index as usize);
            let record = &pass.cache.get(group.slot).records[index];
            let own = strips[group.slot][index / GROUP].as_deref().expect("every listed group is rasterized");
            let strips =
                &own.strips[own.starts[index % GROUP] as usize..own.starts[index % GROUP + 1] as usize];
            let area = record.bounds().moved(group.corner).intersect(group.scissor);
            buffer.apply(simd, &Placed { record, strips, corner: group.corner, area });
        }
        for &rect in &remaining[..count] {
            let (pixels, stride) = buffer.painted(rect);
            target.write(rect, pixels, stride);
        }
        remaining = &remaining[count..];
    }
}
