//! Cuts the draws into *sections*, and keeps each section's recording for the next import.
//!
//! Each draw has a *mark*, a quick hash of a few of its numbers. A section ends after the draw with the lowest mark
//! among its 17th to 32nd. When a draw is added or removed, the cuts after it therefore soon fall where they did
//! before. A short layer lies inside a section. A long one has sections inside it.
//!
//! A section's *key* is every number that its recording depends on, so equal keys mean equal recordings.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use vello::peniko::Style;
use vello_encoding::{DrawTag, GlyphRun, Patch, Transform};

use super::record::Recorder;
use super::streams::{Streams, elements};
use crate::base::color::Color;
use crate::base::error::Result;
use crate::base::workers::Workers;
use crate::scene::Recording;

/// A section has more draws than this, unless a long layer or the scene's end cuts it short.
const MIN_DRAWS: usize = 16;
/// A section takes no further draw or short layer once it has this many draws. They fill one block.
const MAX_DRAWS: usize = 32;

/// One thread is woken for every this many sections.
const SECTIONS_PER_THREAD: usize = 4;

pub(super) enum Step {
    Section(Range<usize>),
    /// The draw that begins or ends a long layer.
    LayerEdge(usize),
}

pub(super) fn cut(streams: &Streams) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut start = 0;
    while start < streams.draw_count() {
        let end = section_end(streams, start);
        steps.push(if end > start { Step::Section(start..end) } else { Step::LayerEdge(start) });
        start = end.max(start + 1);
    }
    steps
}

fn section_end(streams: &Streams, start: usize) -> usize {
    let mut end = start;
    let mut best = (u32::MAX, start);
    while end - start < MAX_DRAWS {
        if end == streams.draw_count()
            || streams.tag(end) == DrawTag::END_CLIP
            || streams.next(end) - end > MAX_DRAWS
        {
            return end;
        }
        let draw = end;
        end = streams.next(draw);
        if end - start > MIN_DRAWS {
            let mark = mark(streams, draw);
            best = if mark <= best.0 { (mark, end) } else { best };
        }
    }
    best.1
}

/// A hash of where a draw lies.
fn mark(streams: &Streams, draw: usize) -> u32 {
    let encoding = streams.encoding;
    let (start, end) = (streams.start(draw), streams.start(draw + 1));
    let (transform, point) = match streams.glyph_run(draw) {
        Some((run, _)) => {
            let first = elements(&encoding.resources.glyphs, &run.glyphs).first();
            (Some(&run.transform), first.map(|glyph| [glyph.x, glyph.y].map(f32::to_bits)))
        }
        None => (
            encoding.transforms[..end.transforms].last(),
            encoding.path_data[start.path_data..end.path_data].first_chunk().copied(),
        ),
    };
    let offset = transform.map(|transform| transform.translation.map(f32::to_bits));
    let words = [offset, point].into_iter().flatten().flatten();
    words.fold(0, |hash: u32, word| (hash.rotate_left(15) ^ word ^ word >> 16).wrapping_mul(0x9e37_79b1))
}

pub(super) struct Section {
    key: Box<[u8]>,
    hash: u64,
    /// It is sealed.
    pub recording: Arc<Recording>,
}

/// The sections of the last import.
#[derive(Default)]
pub(super) struct Sections {
    /// By the hash of their keys.
    kept: HashMap<u64, Arc<Section>>,
    recorded_draws: usize,
    scratches: Vec<Scratch>,
}

#[derive(Default)]
struct Scratch {
    key: Key,
    recorder: Recorder,
    recorded_draws: usize,
}

impl Sections {
    /// Finds or records each section, in the order of the steps. If that fails, the last import's sections stay.
    pub fn record(
        &mut self,
        streams: &Streams,
        steps: &[Step],
        workers: &Workers,
    ) -> Result<Vec<Arc<Section>>> {
        let ranges =
            steps.iter().filter_map(|step| if let Step::Section(draws) = step { Some(draws) } else { None });
        let mut jobs: Vec<_> = ranges.map(|draws| (draws, None)).collect();
        let kept = &self.kept;
        workers.for_each(
            jobs.len() / SECTIONS_PER_THREAD,
            &mut self.scratches,
            jobs.iter_mut(),
            |scratch, (draws, result)| {
                *result = Some(scratch.find_or_record(streams, draws.clone(), kept));
            },
        );
        self.recorded_draws =
            self.scratches.iter_mut().map(|scratch| std::mem::take(&mut scratch.recorded_draws)).sum();
        let sections = jobs.into_iter().filter_map(|(_, result)| result).collect::<Result<Vec<_>>>()?;
        self.kept.clear();
        self.kept.extend(sections.iter().map(|section| (section.hash, Arc::clone(section))));
        Ok(sections)
    }

    pub fn recorded_draws(&self) -> usize {
        self.recorded_draws
    }
}

impl Scratch {
    fn find_or_record(
        &mut self,
        streams: &Streams,
        draws: Range<usize>,
        kept: &HashMap<u64, Arc<Section>>,
    ) -> Result<Arc<Section>> {
        let key = self.key.of(streams, draws.clone());
        let hash = kept.hasher().hash_one(key);
        if let Some(section) = kept.get(&hash).filter(|section| *section.key == *key) {
            return Ok(Arc::clone(section));
        }
        self.recorded_draws += draws.len();
        let recording = self.recorder.section(streams, draws)?;
        Ok(Arc::new(Section { key: key.into(), hash, recording }))
    }
}

#[derive(Default)]
struct Key(Vec<u8>);

impl Key {
    fn of(&mut self, streams: &Streams, draws: Range<usize>) -> &[u8] {
        let encoding = streams.encoding;
        let (start, end) = (streams.start(draws.start), streams.start(draws.end));
        self.0.clear();
        self.put_all(&encoding.draw_tags[draws.clone()]);
        self.put_all(&encoding.draw_data[start.draw_data..end.draw_data]);
        self.put_all(&encoding.path_tags[start.path_tags..end.path_tags]);
        self.put_all(&encoding.path_data[start.path_data..end.path_data]);
        // The transform and the style before the section still apply in it.
        self.put_all(&encoding.transforms[start.transforms.saturating_sub(1)..end.transforms]);
        self.put_all(&encoding.styles[start.styles.saturating_sub(1)..end.styles]);
        for draw in draws {
            self.put(streams.patches(draw).len() as u8);
            for patch in streams.patches(draw) {
                self.put_patch(streams, draw, patch);
            }
        }
        &self.0
    }

    fn put_patch(&mut self, streams: &Streams, draw: usize, patch: usize) {
        let resources = &streams.encoding.resources;
        match &resources.patches[patch] {
            Patch::Ramp { stops, extend, interpolation_alpha_space, .. } => {
                self.put([*extend as usize, *interpolation_alpha_space as usize, stops.len()]);
                for stop in elements(&resources.color_stops, stops) {
                    let Color { r, g, b, a } = stop.color.into();
                    self.put([stop.offset, r, g, b, a]);
                }
            }
            Patch::Image { image, .. } => {
                self.put(streams.image(patch).map_or(u64::MAX, |image| image.id()));
                self.put([image.width, image.height]);
            }
            Patch::GlyphRun { .. } => {
                let (run, font) = streams.glyph_run(draw).expect("a glyph run is its draw's first patch");
                self.put(font.id());
                self.put_run(run);
                for glyph in elements(&resources.glyphs, &run.glyphs) {
                    self.put([glyph.id, glyph.x.to_bits(), glyph.y.to_bits()]);
                }
            }
        }
    }

    /// The font stands for a run's variations and emboldening.
    fn put_run(&mut self, run: &GlyphRun) {
        let others = [run.glyph_transform, run.brush_transform].map(|it| it.unwrap_or(Transform::IDENTITY));
        self.put([run.transform, others[0], others[1]]);
        self.put(run.font_size);
        self.put([run.glyphs.len(), run.hint.into()]);
        match &run.style {
            Style::Fill(rule) => self.put([0, *rule as u8]),
            Style::Stroke(stroke) => {
                self.put([1, stroke.join as u8, stroke.start_cap as u8, stroke.end_cap as u8]);
                self.put([stroke.width, stroke.miter_limit, stroke.dash_offset]);
                self.put_all(&stroke.dash_pattern);
            }
        }
    }

    #[inline]
    fn put(&mut self, value: impl bytemuck::Pod) {
        self.0.extend_from_slice(bytemuck::bytes_of(&value));
    }

    fn put_all(&mut self, values: &[impl bytemuck::Pod]) {
        self.put(values.len());
        self.0.extend_from_slice(bytemuck::cast_slice(values));
    }
}
