//! The CPU back end. It keeps each chunk's coverage as sparse strips, and composites only damaged spans.
//!
//! [`Painter`] paints a pass in these steps:
//!
//! 1. `strips.rs` finds the listed records whose coverage is not cached yet, and shares them out between threads.
//!    `glyphs.rs` spares this work for small outlines that recur.
//! 2. `raster.rs` rasterizes each of those outlines into strips of eight coverages. `pieces.rs` cuts the lines at each
//!    row of pixels, `cells.rs` accumulates their signed area, and `samples.rs` corrects the pixels in which the
//!    outline overlaps itself. The strips stay cached for later frames.
//! 3. This file sorts the damage and the records into *bands*, one for each row of tiles. Threads paint whole bands, so
//!    no two write the same pixel.
//! 4. `boxes.rs` splits a band's damage into boxes, and skips the records that a wide opaque draw hides. `stacks.rs`
//!    paints a box that holds only unscaled images.
//! 5. `buffer/` composites a box's records from back to front, in a buffer with 16 bits a channel. `placed.rs` gives it
//!    each record's coverage as spans, and `paint/` the colours of gradients, images, shadows and triangles. `blend.rs`
//!    does source-over, and `composite.rs` the other blend modes.
//! 6. `boxes.rs` writes the box's damaged pixels out: rounded to bytes for a target, or unrounded for an intermediate
//!    in the texel buffer (`texels.rs`).
//! 7. For an intermediate, `filter.rs` then runs the filter's operations, with the blur in `blur.rs` and the rarer
//!    ones in `effects/`.
//!
//! The arithmetic is that of the shaders, and gives the same result with every instruction set. Its shared parts are
//! `instructions.rs` (16-bit products), `sums.rs` (weighted sums), `lanes.rs` (floats), and `floats.rs` (the pixels
//! of a float frame).

mod blend;
mod blur;
mod boxes;
mod buffer;
mod cells;
mod composite;
mod effects;
mod filter;
mod floats;
mod glyphs;
mod instructions;
mod lanes;
mod paint;
mod pieces;
mod placed;
mod raster;
mod samples;
mod stacks;
mod strips;
mod sums;
#[cfg(test)]
mod tests;
mod texels;

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use self::boxes::{Band, Frame, Listed, Output};
use self::buffer::Memory;
use self::paint::Shadows;
pub(crate) use self::strips::Strips;
use self::texels::{IN_PLACE, TexelBuffer};
use crate::base::error::{Result, try_zeroed};
use crate::base::pixels::Rows;
use crate::base::workers::Workers;
use crate::damage::TILE;
use crate::filter::View;
use crate::geometry::Rect;
use crate::image;
use crate::prepare::Pass;

/// Painting uses one more thread for each of these amounts of work, which take about as long as waking a thread.
const GROUPS_PER_THREAD: usize = 16;
const PIXELS_PER_THREAD: u64 = 50_000;
const RICH_PIXELS_PER_THREAD: u64 = 20_000;

/// The largest size of the texel buffer, in words.
const MAX_WORDS: u32 = 1 << 31;

pub(crate) struct Painter {
    level: Level,
    pub strips: Strips,
    bands: Vec<Band>,
    /// Patterns, and the pixels that filters work on.
    texels: Vec<u32>,
    /// The images that this frame reads, as they were when the frame asked for them.
    images: Vec<Arc<image::Texels>>,
    shadows: Shadows,
    /// Working memory for each thread: `memories` for painting, and `lines` for filters.
    memories: Vec<Memory>,
    lines: Vec<blur::Lines>,
}

impl Painter {
    pub fn new() -> Self {
        let level = Level::new();
        #[cfg(test)]
        let level = tests::LEVEL.get().unwrap_or(level);
        Self {
            level,
            strips: Default::default(),
            bands: Default::default(),
            texels: Default::default(),
            images: Default::default(),
            shadows: Default::default(),
            memories: Default::default(),
            lines: Default::default(),
        }
    }

    /// The texel buffer's present size and its largest, in words.
    pub fn texel_sizes(&self) -> (u32, u32) {
        (self.texels.len() as u32, MAX_WORDS)
    }

    pub fn release_texels(&mut self) {
        self.texels = Vec::new();
    }

    pub fn resize_texels(&mut self, count: u32) -> Result<()> {
        self.release_texels();
        self.texels = try_zeroed(count as usize, "patterns and filtered pixels")?;
        Ok(())
    }

    /// A view that reads an image in place, until the frame ends.
    pub fn hold_image(&mut self, texels: Arc<image::Texels>) -> View {
        let rect = texels.size;
        if !self.images.last().is_some_and(|last| Arc::ptr_eq(last, &texels)) {
            self.images.push(texels);
        }
        View { rect, address: self.images.len() as u32 - 1, stride: 0, texel_words: IN_PLACE }
    }

    pub fn end_frame(&mut self) {
        self.images.clear();
    }

    pub fn paint(&mut self, pass: &Pass, workers: &Workers, target: &mut Rows) {
        let mut all = std::mem::take(&mut self.texels);
        let outputs = target.bands(pass.damage.bounds().cells(TILE).y0 * TILE, TILE).map(Output::Target);
        self.paint_rows(pass, workers, TexelBuffer::split(&mut all, View::default()).0, outputs);
        self.texels = all;
    }

    /// Paints all of a pass that has an intermediate, and runs its program.
    pub fn paint_intermediate(&mut self, pass: &Pass, workers: &Workers) {
        let Some((address, program)) = pass.intermediate else { return };
        let mut all = std::mem::take(&mut self.texels);
        let (texels, pixels) = TexelBuffer::split(&mut all, View::dense(pass.target, address));
        let outputs = pixels.chunks_mut(pass.target.width() as usize * TILE as usize).map(Output::Texels);
        self.paint_rows(pass, workers, texels, outputs);
        filter::run(
            (program, pass.is_float),
            &mut all,
            self.level,
            (workers, pass.cancellation),
            &mut self.lines,
        );
        self.texels = all;
    }

    /// `outputs` start at the damage's first row of tiles.
    fn paint_rows<'a>(
        &mut self,
        pass: &Pass,
        workers: &Workers,
        texels: TexelBuffer,
        outputs: impl Iterator<Item = Output<'a>> + Send,
    ) {
        self.strips.rasterize_missing(pass, self.level, workers);
        if pass.cancellation.is_requested() {
            return;
        }
        let rows = pass.damage.bounds().cells(TILE);
        self.fill_bands(pass, rows);
        let frame =
            Frame { pass, strips: &self.strips, texels: texels.with(&self.images), shadows: &self.shadows };
        let bands = self.bands[..rows.height() as usize].iter().zip(outputs);
        let bands = bands.filter(|(band, _)| !band.damage.is_empty());
        let pixels_per_thread =
            if pass.list.is_rich() || pass.is_deep { RICH_PIXELS_PER_THREAD } else { PIXELS_PER_THREAD };
        let threads =
            (pass.damage.area() / pixels_per_thread) as usize + pass.list.groups().len() / GROUPS_PER_THREAD;
        let level = self.level;
        let threads = threads.min(rows.height() as usize);
        workers.for_each(threads, &mut self.memories, bands, |memory, (band, mut output)| {
            if !pass.cancellation.is_requested() {
                paint_band(level, band, memory, &frame, &mut output);
            }
        });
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
        for band in bands.iter_mut() {
            band.damage.sort_unstable_by_key(|rect| rect.x0);
        }
        let is_one_box = pass.damage.rects().len() == 1;
        for (group_index, group) in pass.list.groups().iter().enumerate() {
            let records = &pass.cache.get(group.slot).records;
            // A pass that was listed for the GPU can have bins beyond its damage.
            let limit = group.scissor.intersect(pass.damage.bounds());
            for index in group.records.clone() {
                let area = records[index].bounds().moved(group.corner).intersect(limit);
                if !area.is_empty() && (is_one_box || pass.bins.may_touch(area)) {
                    let listed = Listed { indices: (group_index as u32, index as u32), area: area.packed() };
                    for (_, band) in touched(area) {
                        bands[band].push(&records[index], listed);
                    }
                }
            }
        }
    }
}

/// Not generic, so that targets and intermediates share one compiled copy.
fn paint_band(level: Level, band: &Band, memory: &mut Memory, frame: &Frame, output: &mut Output) {
    dispatch!(level, simd => band.paint(simd, memory, frame, output));
}

/// Every instruction set that this machine supports, the plainest first.
#[cfg(test)]
pub(crate) fn instruction_sets() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let between = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let between = [];
    [Level::baseline()].into_iter().chain(between.into_iter().flatten()).chain([best]).collect()
}
