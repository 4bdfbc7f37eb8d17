//! The CPU back end. It keeps each chunk's coverage as sparse strips, and composites only damaged spans.

mod band;
mod blend;
mod blur;
mod boxes;
mod composite;
mod exact;
mod filter;
mod lanes;
mod paint;
mod pieces;
mod raster;
mod samples;
mod sums;
mod texels;

use fearless_simd::{Level, Simd, dispatch};

use self::band::Buffer;
use self::boxes::{Band, Frame, Output};
use self::raster::{Rasterizer, Strip};
use self::texels::Texels;
use crate::base::error::{Result, try_zeroed};
use crate::base::pixels::Rows;

use crate::base::workers::Workers;
use crate::damage::TILE;
use crate::filter::View;
use crate::geometry::Rect;
use crate::prepare::{GROUP, Pass, Prepared, Slot};

/// Work gets a thread for each so much: about as long as waking one takes.
const GROUPS_TO_RASTERIZE_PER_THREAD: usize = 2;
const LINES_TO_RASTERIZE_PER_THREAD: usize = 2000;
const GROUPS_TO_PAINT_PER_THREAD: usize = 16;
const PIXELS_PER_THREAD: u64 = 50_000;
const RICH_PIXELS_PER_THREAD: u64 = 8000;

/// The most words of texels that are held.
const MAX_WORDS: u32 = 1 << 31;

/// The strips of this many groups wait to be used again, each with up to this many to spare.
const MAX_SPARE: usize = 2048;
const MAX_SLACK_STRIPS: usize = 4096;

/// The strips of one group of records.
#[derive(Default)]
struct GroupStrips {
    strips: Vec<Strip>,
    /// Where each record's strips start, and where the last one's end.
    starts: Vec<u32>,
}

pub(crate) struct Painter {
    level: Level,
    /// By slot and by group, for the groups that have been painted.
    strips: Vec<Vec<Option<GroupStrips>>>,
    missing: Vec<(Slot, usize, Option<GroupStrips>)>,
    /// Those of replaced chunks, for the next ones to fill.
    spare: Vec<GroupStrips>,
    bands: Vec<Band>,
    /// Images, and the pixels that filters work on.
    texels: Vec<u32>,
    /// One of each for each thread.
    rasterizers: Vec<(Rasterizer, Vec<Strip>)>,
    buffers: Vec<Buffer>,
    lines: Vec<blur::Lines>,
}

impl Painter {
    pub fn new() -> Self {
        let (strips, missing, spare, bands, texels, rasterizers, buffers, lines) = Default::default();
        Self { level: Level::new(), strips, missing, spare, bands, texels, rasterizers, buffers, lines }
    }

    /// How many words of texels it holds, and the most that it can.
    pub fn texel_sizes(&self) -> (u32, u32) {
        (self.texels.len() as u32, MAX_WORDS)
    }

    pub fn release_texels(&mut self) {
        self.texels = Vec::new();
    }

    pub fn resize_texels(&mut self, count: u32) -> Result<()> {
        self.release_texels();
        self.texels = try_zeroed(count as usize, "images and filtered pixels")?;
        Ok(())
    }

    pub fn write_texels(&mut self, address: u32, words: &[u32]) {
        self.texels[address as usize..][..words.len()].copy_from_slice(words);
    }

    pub fn release(&mut self, slot: Slot) {
        if let Some(groups) = self.strips.get_mut(slot) {
            self.spare.extend(groups.drain(..).flatten().take(MAX_SPARE.saturating_sub(self.spare.len())));
        }
    }

    pub fn paint(&mut self, pass: &Pass, workers: &Workers, target: &mut Rows) {
        let mut all = std::mem::take(&mut self.texels);
        let outputs = target.bands(pass.damage.bounds().cells(TILE).y0 * TILE, TILE).map(Output::Target);
        self.paint_rows(pass, workers, Texels::split(&mut all, View::default()).0, outputs);
        self.texels = all;
    }

    /// Paints all of a pass that has an intermediate, and runs its program.
    pub fn paint_intermediate(&mut self, pass: &Pass, workers: &Workers) {
        let Some((address, program)) = pass.intermediate else { return };
        let mut all = std::mem::take(&mut self.texels);
        let (texels, pixels) = Texels::split(&mut all, View::dense(pass.target, address));
        let outputs = pixels.chunks_mut(pass.target.width() as usize * TILE as usize).map(Output::Texels);
        self.paint_rows(pass, workers, texels, outputs);
        filter::run(program, &mut all, self.level, workers, &mut self.lines);
        self.texels = all;
    }

    /// `outputs` start at the damage's first row of tiles.
    fn paint_rows<'a>(
        &mut self,
        pass: &Pass,
        workers: &Workers,
        texels: Texels,
        outputs: impl Iterator<Item = Output<'a>> + Send,
    ) {
        self.rasterize_missing(pass, workers);
        let rows = pass.damage.bounds().cells(TILE);
        self.fill_bands(pass, rows);
        let (level, strips) = (self.level, &self.strips);
        let bands = self.bands[..rows.height() as usize].iter().zip(outputs);
        let bands = bands.filter(|(band, _)| !band.damage.is_empty());
        let pixels_per_thread = if pass.list.is_rich() { RICH_PIXELS_PER_THREAD } else { PIXELS_PER_THREAD };
        let threads = (pass.damage.area() / pixels_per_thread) as usize
            + pass.list.groups().len() / GROUPS_TO_PAINT_PER_THREAD;
        workers.for_each(
            threads.min(rows.height() as usize),
            &mut self.buffers,
            bands,
            |buffer, (band, mut output)| {
                dispatch!(level, simd => band.paint(simd, buffer, &Frame { pass, strips, texels }, &mut output));
            },
        );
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
        self.missing.iter_mut().for_each(|(_, _, result)| *result = self.spare.pop());
        let (level, count) = (self.level, self.missing.len());
        let mut threads = count / GROUPS_TO_RASTERIZE_PER_THREAD;
        // A few long paths are each worth a thread.
        if count > 1 && threads < workers.count() {
            let records = self.missing.iter().flat_map(|&(slot, group, _)| {
                let prepared = pass.cache.get(slot);
                &prepared.records[prepared.group_records(group)]
            });
            let lines: usize = records.map(|record| record.lines as usize).sum();
            threads = threads.max(count.min(lines / LINES_TO_RASTERIZE_PER_THREAD));
        }
        workers.for_each(
            threads,
            &mut self.rasterizers,
            self.missing.iter_mut(),
            |scratch, (slot, group, result)| {
                let (prepared, result) = (pass.cache.get(*slot), result.get_or_insert_default());
                dispatch!(level, simd => rasterize_group(simd, scratch, prepared, *group, result));
            },
        );
        for (slot, group, result) in self.missing.drain(..) {
            self.strips[slot][group] = result;
        }
    }

    /// Sorts the damage and the records into the rows of tiles that they touch.
    fn fill_bands(&mut self, pass: &Pass, rows: Rect) {
        let count = rows.height() as usize;
        self.bands.resize_with(self.bands.len().max(count), Band::default);
        let bands = &mut self.bands[..count];
        bands.iter_mut().for_each(Band::clear);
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
                // A pass that was listed for the GPU can have bins beyond its damage.
                let area = area.intersect(pass.damage.bounds());
                if !area.is_empty() && pass.bins.may_touch(area) {
                    touched(area).for_each(|(_, band)| {
                        bands[band].push(&records[index], (group_index as u32, index as u32))
                    });
                }
            }
        }
    }
}

#[inline(always)]
fn rasterize_group<S: Simd>(
    simd: S,
    (rasterizer, strips): &mut (Rasterizer, Vec<Strip>),
    prepared: &Prepared,
    group: usize,
    GroupStrips { strips: kept, starts }: &mut GroupStrips,
) {
    starts.resize(GROUP + 1, 0);
    let mut count = 0;
    for (record, end) in prepared.records[prepared.group_records(group)].iter().zip(&mut starts[1..]) {
        if record.lines > 0 {
            count = rasterizer.rasterize(
                simd,
                (record, prepared.points(record), prepared.strands(record)),
                strips,
                count,
            );
        }
        *end = count as u32;
    }
    if kept.capacity() > MAX_SLACK_STRIPS + 2 * count {
        *kept = Vec::new();
    }
    kept.clear();
    kept.extend_from_slice(&strips[..count]);
}

/// All that this machine has, the plainest first.
#[cfg(test)]
fn instruction_sets() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let between = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let between = [];
    [Level::baseline()].into_iter().chain(between.into_iter().flatten()).chain([best]).collect()
}
