//! Writes a recording as records.
//!
//! Definitions come in the order of first use, and those with equal bytes are written once. So the result depends on
//! the drawing alone, and not on which of its objects were shared.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use kurbo::{Affine, Point};

use super::records::Output;
use super::{MAGIC, Tag, VERSION, filters, strokes, tag};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::Result;
use crate::filter::Filter;
use crate::geometry::{Figure, OwnedShape, PathView, Shape, Style};
use crate::image::Image;
use crate::scene::{Backdrop, Circles, Draw, GlyphRun, Instance, LayerStyle, Paint, PaintedMesh, Recording};
use crate::text::Font;
use crate::text::font::settings::{Bolding, Variant};

pub(super) fn encode(recording: &Recording, size: Option<[f64; 2]>) -> Result<Vec<u8>> {
    let mut writer = Writer::default();
    let mut draws = Output::default();
    writer.file.bytes(&MAGIC)?;
    writer.file.put(VERSION)?;
    writer.draws(recording, &mut draws)?;
    writer.file.bytes(&draws.0)?;
    writer.file.record(tag::END, |out| {
        out.option(tag::SIZE, Point::from(<(f64, f64)>::from(size.unwrap_or_default())), Point::ZERO)
    })?;
    Ok(writer.file.0)
}

/// Writes definitions straight into the file. A scene's draws are held back until all that they refer to has been
/// written.
#[derive(Default)]
pub(super) struct Writer {
    file: Output,
    /// The numbers of the objects seen so far, by kind and address.
    numbers: HashMap<(Tag, usize), u32>,
    /// Where each definition is in the file, and its number, by the hash of its bytes.
    definitions: HashMap<u64, (Range<usize>, u32)>,
    counts: HashMap<Tag, u32>,
    /// The pixels of the images that have been written as files.
    file_pixels: u64,
}

impl Writer {
    /// Recurses no deeper than the limit on nesting.
    fn draws(&mut self, recording: &Recording, out: &mut Output) -> Result<()> {
        if recording.is_batch {
            out.record(tag::BATCH, |_| Ok(()))?;
        }
        for command in recording.commands() {
            out.option(tag::DRAW_TAG, command.tag, 0)?;
            // Nested scenes are defined from here, so that the recursion has few and small stack frames.
            let shader = command.draw.paint().map_or(Ok(None), |(paint, _)| self.shader(paint))?;
            match &command.draw {
                Draw::Shape { shape, paint } => {
                    self.shape(&command.block.shape(shape, command.bounds), (paint, shader), out)
                }
                Draw::Glyphs(run) => self.glyphs(run, shader, out),
                Draw::Instances { content, instances } => self.scene(content).and_then(|scene| {
                    out.record(tag::INSTANCES, |out| out.put(scene).and_then(|()| out.array(instances)))
                }),
                Draw::Circles(circles) => self.circles(circles, out),
                Draw::Mesh(painted) => self.triangles(painted, shader, out),
                Draw::Layer { content, style } => {
                    let mask = style.mask.as_ref().map(|mask| self.scene(&mask.content)).transpose()?;
                    self.push_layer(style, mask, out)?;
                    self.draws(content, out)?;
                    out.record(tag::POP_LAYER, |_| Ok(()))
                }
                Draw::Backdrop(backdrop) => self.backdrop(backdrop, out),
                Draw::Projected { content, projection } => self
                    .scene(content)
                    .and_then(|scene| out.optional(tag::PROJECTED, Some((scene, projection.rows())))),
            }?;
        }
        Ok(())
    }

    #[inline(never)]
    fn shape(&mut self, shape: &Shape, paint: (&Paint, Option<u32>), out: &mut Output) -> Result<()> {
        let path = self.path(shape.figure)?;
        match *shape.style {
            Style::Fill(rule) => out.record(tag::FILL, |out| {
                out.put(path)?;
                out.put(rule)?;
                draw_options(paint, shape.transform, out)
            }),
            Style::Stroke(ref stroke) => out.record(tag::STROKE, |out| {
                out.put(path)?;
                strokes::write(stroke, out)?;
                draw_options(paint, shape.transform, out)
            }),
        }
    }

    #[inline(never)]
    fn glyphs(&mut self, run: &GlyphRun, shader: Option<u32>, out: &mut Output) -> Result<()> {
        let GlyphRun { font, size, glyphs, paint, transform } = run;
        out.record(tag::GLYPHS, |out| {
            out.put(self.font(font)?)?;
            out.put(*size)?;
            out.array(glyphs)?;
            draw_options((paint, shader), *transform, out)
        })
    }

    #[inline(never)]
    fn circles(&mut self, circles: &Circles, out: &mut Output) -> Result<()> {
        let batch = circles.to_batch()?;
        let scene = self.scene(&batch)?;
        // Another recording may come to have its address.
        self.numbers.remove(&(tag::END_SCENE, Arc::as_ptr(&batch).addr()));
        let once = [Instance { transform: Affine::IDENTITY, color: Color::WHITE }];
        out.record(tag::INSTANCES, |out| out.put(scene).and_then(|()| out.array(&once)))
    }

    #[inline(never)]
    fn triangles(&mut self, painted: &PaintedMesh, shader: Option<u32>, out: &mut Output) -> Result<()> {
        let PaintedMesh { mesh, paint, transform } = painted;
        out.record(tag::TRIANGLES, |out| {
            out.put(self.mesh(mesh)?)?;
            out.flag(tag::SMOOTH, !paint.is_aliased)?;
            draw_options((&Paint { is_aliased: false, ..paint.clone() }, shader), *transform, out)
        })
    }

    #[inline(never)]
    fn backdrop(&mut self, backdrop: &Backdrop, out: &mut Output) -> Result<()> {
        out.record(tag::BACKDROP, |out| {
            out.put(self.filter(&backdrop.filter)?)?;
            self.opacity_and_clip(backdrop.alpha, backdrop.clip.as_ref(), out)?;
            out.optional(
                tag::MASK,
                backdrop.mask.as_ref().map(|it| Ok((self.scene(&it.content)?, it.mode))).transpose()?,
            )
        })
    }

    /// `mask` is the number of the mask's scene.
    #[inline(never)]
    fn push_layer(&mut self, style: &LayerStyle, mask: Option<u32>, out: &mut Output) -> Result<()> {
        out.record(tag::PUSH_LAYER, |out| {
            self.opacity_and_clip(style.alpha, style.clip.as_ref(), out)?;
            out.option(tag::BLEND, style.blend, BlendMode::Normal)?;
            out.option(tag::MIX, style.mix, BlendMode::Normal)?;
            out.optional(tag::MASK, mask.zip(style.mask.as_ref().map(|mask| mask.mode)))?;
            out.optional(tag::FILTERED, style.filter.as_ref().map(|it| self.filter(it)).transpose()?)?;
            out.flag(tag::ISOLATED, style.is_isolated)?;
            out.flag(tag::SEE_THROUGH, style.is_see_through)
        })
    }

    fn opacity_and_clip(&mut self, alpha: f32, clip: Option<&OwnedShape>, out: &mut Output) -> Result<()> {
        out.option(tag::OPACITY, alpha, 1.0)?;
        let Some(clip) = clip else { return Ok(()) };
        out.record(tag::CLIP, |out| {
            out.put(self.path(Figure::Shared(&clip.path))?)?;
            out.put(clip.view().rule())?;
            if let Style::Stroke(stroke) = clip.view().style {
                out.record(tag::STROKED, |out| strokes::write(stroke, out))?;
            }
            out.option(tag::TRANSFORM, clip.transform, Affine::IDENTITY)
        })
    }

    fn filter(&mut self, filter: &Filter) -> Result<u32> {
        let pictures = filter.pictures().map(|picture| self.scene(picture)).collect::<Result<Vec<_>>>()?;
        self.resource(tag::FILTER, filter.nodes().as_ptr().addr(), |out| {
            filters::write(filter, &pictures, out)
        })
    }

    fn path(&mut self, figure: Figure) -> Result<u32> {
        let write =
            |path: PathView, out: &mut Output| out.array(path.verbs).and_then(|()| out.array(path.points));
        if let Figure::Shared(path) = figure {
            return self.resource(tag::PATH, path.points().as_ptr().addr(), |out| write(path.view(), out));
        }
        let start = self.file.0.len();
        self.file.record(tag::PATH, |out| figure.with_path(|path| write(path, out)))?;
        Ok(self.number_bytes(tag::PATH, start))
    }

    fn font(&mut self, font: &Font) -> Result<u32> {
        let file = self.resource(tag::FONT, font.source_id() as usize, |out| {
            out.put(font.index())?;
            out.array(font.data())
        })?;
        let variant @ Variant {
            variations,
            coords,
            hinted_size,
            is_hinted_for_lcd,
            bolding,
            contrast,
            is_final: _,
        } = font.variant();
        if *variant == Variant::default() {
            return Ok(file);
        }
        let start = self.file.0.len();
        self.file.record(tag::VARIANT, |out| {
            out.put(file)?;
            out.array(variations)?;
            out.option(tag::HINTING, hinted_size.unwrap_or(0.0), 0.0)?;
            out.flag(tag::BOLD, *bolding == Some(Bolding::USUAL))?;
            out.optional(tag::GROWN, bolding.filter(|bolding| *bolding != Bolding::USUAL))?;
            out.flag(tag::LCD_HINTING, *is_hinted_for_lcd)?;
            if !coords.is_empty() {
                out.record(tag::COORDS, |out| out.array(coords))?;
            }
            out.option(tag::CONTRAST, *contrast, 0.0)
        })?;
        Ok(self.number_last(tag::FONT, font.id() as usize, start))
    }

    /// Defines an image by its file, if it has one, and a reader would still take that many pixels.
    pub fn image_file(&mut self, image: &Image) -> Result<Option<u32>> {
        let (address, start) = (image.id() as usize, self.file.0.len());
        if let Some(&number) = self.numbers.get(&(tag::IMAGE, address)) {
            return Ok(Some(number));
        }
        let pixels = self.file_pixels + image.size().area();
        let Some(file) =
            image.file().filter(|file| pixels <= super::budget::pixels_for(start + file.bytes.len()))
        else {
            return Ok(None);
        };
        self.file.record(tag::IMAGE_FILE, |out| out.array(&file.bytes))?;
        let number = self.number_last(tag::IMAGE, address, start);
        if self.file.0.len() > start {
            self.file_pixels = pixels;
        }
        Ok(Some(number))
    }

    /// The number of a definition that is one record.
    pub fn resource(
        &mut self,
        tag: Tag,
        address: usize,
        write: impl FnOnce(&mut Output) -> Result<()>,
    ) -> Result<u32> {
        if let Some(&number) = self.numbers.get(&(tag, address)) {
            return Ok(number);
        }
        let start = self.file.0.len();
        self.file.record(tag, write)?;
        Ok(self.number_last(tag, address, start))
    }

    pub fn scene(&mut self, recording: &Recording) -> Result<u32> {
        let address = std::ptr::from_ref(recording).addr();
        if let Some(&number) = self.numbers.get(&(tag::END_SCENE, address)) {
            return Ok(number);
        }
        let mut draws = Output::default();
        self.draws(recording, &mut draws)?;
        let start = self.file.0.len();
        self.file.bytes(&draws.0)?;
        self.file.record(tag::END_SCENE, |_| Ok(()))?;
        Ok(self.number_last(tag::END_SCENE, address, start))
    }

    /// As [`Self::number_bytes`], for the object at an address.
    fn number_last(&mut self, kind: Tag, address: usize, start: usize) -> u32 {
        let number = self.number_bytes(kind, start);
        self.numbers.insert((kind, address), number);
        number
    }

    /// Numbers the definition that runs from `start` to the file's end, and drops it if it is a repeat.
    #[inline(never)]
    fn number_bytes(&mut self, kind: Tag, start: usize) -> u32 {
        let file = &mut self.file.0;
        let mut hash = self.definitions.hasher().hash_one(&file[start..]);
        loop {
            match self.definitions.get(&hash) {
                Some((earlier, number)) if file[earlier.clone()] == file[start..] => {
                    file.truncate(start);
                    break *number;
                }
                Some(_) => hash = hash.wrapping_add(1),
                None => {
                    let count = self.counts.entry(kind).or_default();
                    self.definitions.insert(hash, (start..file.len(), *count));
                    break std::mem::replace(count, *count + 1);
                }
            }
        }
    }
}

/// The paint comes with the number of its shader.
fn draw_options((paint, shader): (&Paint, Option<u32>), transform: Affine, out: &mut Output) -> Result<()> {
    out.optional(tag::SHADED, shader)?;
    out.option(tag::COLOR, paint.color, Color::WHITE)?;
    out.flag(tag::ALIASED, paint.is_aliased)?;
    out.option(tag::BLEND, paint.blend, BlendMode::Normal)?;
    out.option(tag::TRANSFORM, transform, Affine::IDENTITY)
}
