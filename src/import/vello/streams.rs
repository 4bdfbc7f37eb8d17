//! Checks that an encoding's streams agree, and finds each draw's part of each.
//!
//! A draw has one tag in `draw_tags`, which says how many words of `draw_data` it has. Its path is the next run of
//! `path_tags`, up to the tag `PATH`. Those tags step through `path_data`, `transforms` and `styles`. A gradient's stops
//! and an image are in `patches`, in the order of the draws. So is a glyph run, which takes the place of a path.

use std::fmt::Display;
use std::ops::Range;

use vello_encoding::{DrawTag, Encoding, GlyphRun, Patch, PathTag};

use super::fonts::Fonts;
use super::images::Images;
use crate::base::error::{Error, ErrorKind, Result, ensure, error, try_reserve};
use crate::base::limits::{MAX_DRAWS, MAX_NESTING};
use crate::image::Image;
use crate::text::Font;

/// A place in every stream but that of the draw tags.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub path_tags: usize,
    pub path_data: usize,
    pub draw_data: usize,
    pub transforms: usize,
    pub styles: usize,
    pub patches: usize,
}

/// An encoding that has been checked, so that every range within it can be indexed.
pub(super) struct Streams<'a> {
    pub encoding: &'a Encoding,
    /// Where each draw starts, and then the end of the last.
    starts: Vec<Cursor>,
    /// For each draw, the next draw that is not inside it. That is `usize::MAX` for a layer that is left open.
    nexts: Vec<usize>,
    /// For each patch, its index in `images` or `fonts`.
    resources: Vec<usize>,
    images: Vec<Option<Image>>,
    fonts: Vec<Font>,
}

impl<'a> Streams<'a> {
    pub fn read(encoding: &'a Encoding, images: &mut Images, fonts: &mut Fonts) -> Result<Self> {
        let mut streams = Self {
            encoding,
            starts: Vec::new(),
            nexts: Vec::new(),
            resources: Vec::new(),
            images: Vec::new(),
            fonts: Vec::new(),
        };
        let count = streams.draw_count();
        try_reserve(&mut streams.starts, count + 1, "the vello scene's draws")?;
        try_reserve(&mut streams.nexts, count, "the vello scene's draws")?;
        let mut walk = Walk {
            streams,
            images,
            fonts,
            at: Cursor::default(),
            open: Vec::new(),
            counts: Counts::default(),
            ranged: 0,
            last_run: None,
        };
        for draw in 0..count {
            walk.pass_draw(draw).map_err(|cause| at_draw(cause, draw))?;
        }
        walk.finish().map_err(|cause| located(cause, "the vello scene"))
    }

    pub fn draw_count(&self) -> usize {
        self.encoding.draw_tags.len()
    }

    pub fn tag(&self, draw: usize) -> DrawTag {
        self.encoding.draw_tags[draw]
    }

    /// Where a draw starts. For [`Self::draw_count`], where the last one ends.
    pub fn start(&self, draw: usize) -> Cursor {
        self.starts[draw]
    }

    /// The next draw that is not inside this one, or `usize::MAX` if this is a layer that is left open.
    pub fn next(&self, draw: usize) -> usize {
        self.nexts[draw]
    }

    pub fn draw_data(&self, draw: usize) -> &'a [u32] {
        &self.encoding.draw_data[self.starts[draw].draw_data..self.starts[draw + 1].draw_data]
    }

    /// The indices of a draw's patches: its glyph run, if it is one, and then its stops or its image.
    pub fn patches(&self, draw: usize) -> Range<usize> {
        self.starts[draw].patches..self.starts[draw + 1].patches
    }

    /// The glyph run that a draw paints, and its font, unless it paints a path.
    pub fn glyph_run(&self, draw: usize) -> Option<(&'a GlyphRun, &Font)> {
        let resources = &self.encoding.resources;
        let patch = self.patches(draw).next()?;
        let Patch::GlyphRun { index } = resources.patches[patch] else { return None };
        Some((&resources.glyph_runs[index], &self.fonts[self.resources[patch]]))
    }

    /// The image of a patch that is one, unless it has no pixels.
    pub fn image(&self, patch: usize) -> Option<&Image> {
        self.images[self.resources[patch]].as_ref()
    }
}

/// Adds a draw's place to an error.
pub(super) fn at_draw(cause: Error, draw: usize) -> Error {
    located(cause, format_args!("draw {draw} of the vello scene"))
}

/// What would be a bad argument to a recording call is bad data here.
fn located(cause: Error, place: impl Display) -> Error {
    let kind = match cause.kind() {
        ErrorKind::InvalidArgument | ErrorKind::BufferTooSmall => ErrorKind::InvalidData,
        kind => kind,
    };
    Error::new(kind, format!("{place}: {cause}"))
}

/// What an encoding counts for itself.
#[derive(Default)]
struct Counts {
    paths: usize,
    segments: usize,
    layer_edges: usize,
}

struct Walk<'a, 'b> {
    streams: Streams<'a>,
    images: &'b mut Images,
    fonts: &'b mut Fonts,
    at: Cursor,
    /// The draws that began the layers around this one.
    open: Vec<usize>,
    counts: Counts,
    /// The glyphs and stops that the draws so far name.
    ranged: u64,
    /// The run whose font is last in `streams.fonts`.
    last_run: Option<&'a GlyphRun>,
}

impl<'a> Walk<'a, '_> {
    fn pass_draw(&mut self, draw: usize) -> Result<()> {
        self.streams.starts.push(self.at);
        self.streams.nexts.push(draw + 1);
        let tag = self.streams.tag(draw);
        match tag {
            DrawTag::NOP => return Ok(()),
            DrawTag::COLOR => self.pass_glyphs_or_path(draw)?,
            DrawTag::LINEAR_GRADIENT | DrawTag::RADIAL_GRADIENT | DrawTag::SWEEP_GRADIENT => {
                self.pass_glyphs_or_path(draw)?;
                self.pass_stops()?;
            }
            DrawTag::IMAGE => {
                self.pass_glyphs_or_path(draw)?;
                self.pass_image()?;
            }
            DrawTag::BLUR_RECT => self.pass_path()?,
            DrawTag::BEGIN_CLIP | DrawTag::END_CLIP => {
                self.pass_path()?;
                self.pass_layer_edge(draw, tag == DrawTag::BEGIN_CLIP)?;
            }
            DrawTag(other) => return Err(error!(InvalidData, "its tag {other:#x} is unknown")),
        }
        // These bits of a tag count its words.
        self.at.draw_data += (tag.0 >> 2 & 7) as usize;
        check_reaches("draw_data", self.at.draw_data, self.streams.encoding.draw_data.len())
    }

    fn pass_layer_edge(&mut self, draw: usize, begins: bool) -> Result<()> {
        self.counts.layer_edges += 1;
        if begins {
            let depth = self.open.len() + 1;
            ensure!(
                depth <= MAX_NESTING as usize,
                LimitExceeded,
                "layers would nest {depth} deep; the limit is {MAX_NESTING}"
            );
            self.open.push(draw);
            self.streams.nexts[draw] = usize::MAX;
        } else {
            let begin =
                self.open.pop().ok_or_else(|| error!(InvalidData, "it ends a layer, but none is open"))?;
            self.streams.nexts[begin] = draw + 1;
        }
        Ok(())
    }

    fn pass_path(&mut self) -> Result<()> {
        let has_path = self.pass_path_tags()?;
        ensure!(has_path, InvalidData, "path_tags is cut short: it has no path for this draw");
        self.counts.paths += 1;
        Ok(())
    }

    /// Passes the tags up to the end of the next path, and returns whether there was one.
    fn pass_path_tags(&mut self) -> Result<bool> {
        let encoding = self.streams.encoding;
        let at = &mut self.at;
        let mut has_path = false;
        for &tag in &encoding.path_tags[at.path_tags..] {
            at.path_tags += 1;
            match tag {
                _ if tag.0 < PathTag::PATH.0 && tag.is_path_segment() => {
                    // A subpath's first point is counted with its last segment.
                    let points = usize::from(tag.path_segment_type().0) + usize::from(tag.is_subpath_end());
                    at.path_data += points << u8::from(tag.is_f32());
                    self.counts.segments += 1;
                }
                PathTag::TRANSFORM => at.transforms += 1,
                PathTag::STYLE => at.styles += 1,
                PathTag::PATH => {
                    has_path = true;
                    break;
                }
                PathTag(other) => return Err(error!(InvalidData, "its path tag {other:#x} is unknown")),
            }
        }
        check_reaches("path_data", at.path_data, encoding.path_data.len())?;
        check_reaches("transforms", at.transforms, encoding.transforms.len())?;
        check_reaches("styles", at.styles, encoding.styles.len())?;
        Ok(has_path)
    }

    fn patch(&self) -> Option<&'a Patch> {
        self.streams.encoding.resources.patches.get(self.at.patches)
    }

    fn pass_patch(&mut self, resource: usize) {
        self.streams.resources.push(resource);
        self.at.patches += 1;
    }

    /// Ranges may overlap, so a small encoding can name more than memory holds.
    fn count_range(&mut self, range: &Range<usize>) -> Result<()> {
        self.ranged += range.len() as u64;
        ensure!(self.ranged <= MAX_DRAWS, LimitExceeded, "the draws name over {MAX_DRAWS} glyphs and stops");
        Ok(())
    }

    fn pass_glyphs_or_path(&mut self, draw: usize) -> Result<()> {
        let resources = &self.streams.encoding.resources;
        let Some(&Patch::GlyphRun { index }) = self.patch() else { return self.pass_path() };
        check_reaches("glyph_runs", index.saturating_add(1), resources.glyph_runs.len())?;
        let run = &resources.glyph_runs[index];
        if run.stream_offsets.draw_tags != draw {
            return self.pass_path();
        }
        check_range("glyphs", &run.glyphs, resources.glyphs.len())?;
        self.count_range(&run.glyphs)?;
        check_range("normalized_coords", &run.normalized_coords, resources.normalized_coords.len())?;
        if !self.last_run.is_some_and(|last| super::fonts::have_same_font([last, run], resources)) {
            self.streams.fonts.push(self.fonts.of_run(run, resources)?);
            self.last_run = Some(run);
        }
        self.pass_patch(self.streams.fonts.len() - 1);
        Ok(())
    }

    fn pass_stops(&mut self) -> Result<()> {
        match self.patch() {
            Some(Patch::Ramp { draw_data_offset, stops, .. }) if *draw_data_offset == self.at.draw_data => {
                check_range("color_stops", stops, self.streams.encoding.resources.color_stops.len())?;
                self.count_range(stops)?;
                self.pass_patch(0);
                Ok(())
            }
            _ => Err(error!(InvalidData, "patches has no stops for this gradient")),
        }
    }

    fn pass_image(&mut self) -> Result<()> {
        match self.patch() {
            Some(Patch::Image { draw_data_offset, image }) if *draw_data_offset == self.at.draw_data => {
                self.streams.images.push(self.images.find(image)?);
                self.pass_patch(self.streams.images.len() - 1);
                Ok(())
            }
            _ => Err(error!(InvalidData, "patches has no image for this draw")),
        }
    }

    /// Checks that nothing is left over, which would mean that some stream has lost its end.
    fn finish(mut self) -> Result<Streams<'a>> {
        let encoding = self.streams.encoding;
        self.streams.starts.push(self.at);
        // A shape without segments leaves only its transform and its style.
        let segments = self.counts.segments;
        let has_path = self.pass_path_tags()? || self.counts.segments > segments;
        ensure!(!has_path, InvalidData, "draw_tags is cut short: path_tags has a path that no draw uses");
        let lengths = [
            ("path_data", encoding.path_data.len(), self.at.path_data),
            ("draw_data", encoding.draw_data.len(), self.at.draw_data),
            ("transforms", encoding.transforms.len(), self.at.transforms),
            ("styles", encoding.styles.len(), self.at.styles),
            ("patches", encoding.resources.patches.len(), self.at.patches),
        ];
        for (name, length, used) in lengths {
            ensure!(length == used, InvalidData, "{name} has {length} elements, but the draws use {used}");
        }
        let counts = [
            ("n_paths", encoding.n_paths, self.counts.paths),
            ("n_path_segments", encoding.n_path_segments, self.counts.segments),
            ("n_clips", encoding.n_clips, self.counts.layer_edges),
            ("n_open_clips", encoding.n_open_clips, self.open.len()),
        ];
        for (name, claimed, found) in counts {
            ensure!(
                claimed as usize == found,
                InvalidData,
                "{name} is {claimed}, but the streams hold {found}"
            );
        }
        Ok(self.streams)
    }
}

#[inline]
fn check_reaches(name: &str, end: usize, length: usize) -> Result<()> {
    ensure!(
        end <= length,
        InvalidData,
        "{name} is cut short: it has {length} elements, and {end} are needed"
    );
    Ok(())
}

fn check_range(name: &str, range: &Range<usize>, length: usize) -> Result<()> {
    ensure!(range.start <= range.end, InvalidData, "its range of {name} is {range:?}, which runs backwards");
    // vello leaves an empty range beyond the end where it drops coordinates that no glyph used.
    if range.is_empty() { Ok(()) } else { check_reaches(name, range.end, length) }
}

/// The elements of a range that has been checked.
pub(super) fn elements<'a, T>(stream: &'a [T], range: &Range<usize>) -> &'a [T] {
    stream.get(range.clone()).unwrap_or_default()
}
