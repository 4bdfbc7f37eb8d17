//! Paints many small filtered layers in one pass, side by side, and filters them together.
//!
//! A pass and each step of a filter cost far more to start than a label's pixels do to paint.

use std::ops::Range;

use foldhash::HashSet;
use kurbo::Vec2;

use super::attempt::{Attempt, Flow};
use super::drawn::Wanted;
use super::effects::{Effects, Ground};
use super::job::Nested;
use super::uses::Use;
use crate::base::wide;
use crate::filter::{Program, View};
use crate::geometry::{Placement, Rect};
use crate::prepare::Raster;

/// A layer is small if none of its steps has a longer side than this.
const MAX_SIDE: u32 = 512;

/// Layers are laid out in rows of this width, and up to this height.
const ATLAS_WIDTH: i32 = 2048;
const ATLAS_HEIGHT: i32 = 4096;

/// Steps in a batch never reuse each other's memory, so a batch is limited to this many words, and to one part in
/// `SHARE_OF_TEXELS` of the texel buffer's limit.
const MAX_WORDS: u64 = 1 << 23;
const SHARE_OF_TEXELS: u64 = 16;

/// Layers that are painted together, each with its place in the atlas.
#[derive(Default)]
struct Batch {
    layers: Vec<(Wanted, Rect)>,
    atlas: Rect,
    words: u64,
}

impl Batch {
    /// Where the next layer would go: beside the last one, or at the start of a new row.
    fn place(&self, area: Rect) -> Rect {
        let size = Rect::of_size(area.width(), area.height());
        let last = self.layers.last().map(|layer| layer.1);
        let beside = size.moved(last.map_or([0, 0], |last| [last.x1, last.y0]));
        if beside.x1 <= ATLAS_WIDTH { beside } else { size.moved([0, self.atlas.y1]) }
    }

    fn has_room_for(&self, wanted: &Wanted, most_words: u64) -> bool {
        let atlas = self.atlas.hull(self.place(wanted.areas[0]));
        atlas.y1 <= ATLAS_HEIGHT && View::words_of(atlas) + self.words + wanted.words() <= most_words
    }

    fn add(&mut self, wanted: Wanted) {
        let place = self.place(wanted.areas[0]);
        self.atlas = self.atlas.hull(place);
        self.words += wanted.words();
        self.layers.push((wanted, place));
    }
}

impl Effects<'_> {
    /// Makes the small filtered layers among `uses` that are not kept already, if there are several.
    pub(super) fn filter_in_batches(
        &mut self,
        uses: &[Use],
        target: Rect,
        depth: u32,
        attempt: &mut Attempt,
    ) -> Flow<()> {
        let layers = uses.iter().filter_map(|used| match &used.raster {
            // A backdrop inside a layer would see its neighbours.
            Raster::Filtered(drawn, window) if !drawn.content.extent.has_backdrops => {
                Some((drawn, used.wanted(*window, target)))
            }
            _ => None,
        });
        if layers.clone().nth(1).is_none() {
            return Ok(());
        }
        let most_words = MAX_WORDS.min(u64::from(self.backends.texel_sizes(attempt).1) / SHARE_OF_TEXELS);
        let mut batch = Batch::default();
        #[expect(clippy::mutable_key_type, reason = "a key's hash leaves out what its images hold")]
        let mut keys = HashSet::default();
        for (drawn, pixels) in layers {
            let Some(wanted) = self.plan_drawn(drawn, pixels, attempt)? else { continue };
            let is_small = wanted
                .areas
                .iter()
                .all(|area| area.is_empty() || area.width().max(area.height()) <= MAX_SIDE);
            let is_simple = !wanted.areas[0].is_empty() && !wanted.has_side_inputs();
            if !is_small || !is_simple || !keys.insert(wanted.key.clone()) {
                continue;
            }
            if !batch.has_room_for(&wanted, most_words) {
                self.paint_batch(std::mem::take(&mut batch), depth, attempt)?;
            }
            if batch.has_room_for(&wanted, most_words) {
                batch.add(wanted);
            }
        }
        self.paint_batch(batch, depth, attempt)
    }

    fn paint_batch(
        &mut self,
        Batch { layers, atlas, .. }: Batch,
        depth: u32,
        attempt: &mut Attempt,
    ) -> Flow<()> {
        if layers.is_empty() {
            return Ok(());
        }
        let mut contents = Vec::new();
        for (wanted, place) in &layers {
            self.backends.rasters(attempt).discard(wanted.key.clone());
            let [x, y] = [place.x0 - wanted.areas[0].x0, place.y0 - wanted.areas[0].y0].map(f64::from);
            let placement =
                Placement { local: wanted.drawn.transform, offset: Vec2::new(x, y) - wanted.base };
            contents.push(Nested { recording: wanted.drawn.content.clone(), placement, scissor: *place });
        }
        let made = self.with_nested(contents, [atlas, atlas], depth, attempt, |effects, list, attempt| {
            let range = effects.backends.rasters(attempt).allocate(View::words_of(atlas))?;
            let painted = View::dense(atlas, range.start);
            let mut programs = Vec::new();
            let mut results = Vec::new();
            let mut spent = vec![range];
            for (wanted, place) in &layers {
                let source = View { rect: wanted.areas[0], ..painted.cropped(*place) };
                let (program, view, range) = effects.schedule_apart(wanted, source, &mut spent, attempt)?;
                programs.push(program);
                results.push((view, range));
            }
            effects.paint_intermediate(
                &list,
                atlas,
                Ground::Color(wide::CLEAR),
                (painted.address, &Program::together(programs)),
                attempt,
            )?;
            for range in spent {
                effects.backends.rasters(attempt).free(range);
            }
            Ok(results)
        })?;
        for ((wanted, _), result) in layers.into_iter().zip(made) {
            wanted.keep(result, self.backends.rasters(attempt));
        }
        Ok(())
    }

    /// Schedules a layer's steps in memory that no other layer uses. Ranges that hold only intermediate results are
    /// added to `spent`, to be freed after the pass.
    fn schedule_apart(
        &mut self,
        wanted: &Wanted,
        source: View,
        spent: &mut Vec<Range<u32>>,
        attempt: &mut Attempt,
    ) -> Flow<(Program, View, Range<u32>)> {
        let rasters = self.backends.rasters(attempt);
        let (mut program, view, range) = match &wanted.steps {
            Some(steps) => steps.schedule(
                &wanted.areas,
                (source, 0..0),
                &[],
                |words| rasters.allocate(words),
                |range| spent.push(range),
            )?,
            None => (Program::default(), source, 0..0),
        };
        if !range.is_empty() || view.rect.is_empty() {
            return Ok((program, view, range));
        }
        // The result is a part of the atlas, which is about to be freed.
        let range = rasters.allocate(View::words_of(view.rect))?;
        let copy = View::dense(view.rect, range.start);
        program.copy(view, copy);
        Ok((program, copy, range))
    }
}
