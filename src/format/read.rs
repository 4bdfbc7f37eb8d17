//! Reads records in one pass, without recursion, and replays them through the recording calls.

use std::sync::Arc;

use kurbo::Affine;

use super::budget::Budget;
use super::records::{Input, unexpected};
use super::{MAGIC, Tag, VERSION, filters, paints, tag};
use crate::base::blend_mode::BlendMode;
use crate::base::color::{Color, check_opacity};
use crate::base::error::{Error, ErrorKind, Result, ensure, error, try_reserve};
use crate::filter::Filter;
use crate::geometry::{OwnedShape, Path, Projection, Style};
use crate::image::Image;
use crate::scene::paint::Shader;
use crate::scene::{Backdrop, Draw, GlyphRun, Instance, LayerStyle, Mask, Mesh, Paint, PaintedMesh, Scene};
use crate::text::font::settings::{Bolding, Variant};
use crate::text::{Font, Glyph};

pub(super) fn decode(bytes: &[u8]) -> Result<Scene> {
    let mut input = after_header(bytes)?;
    let mut reader = Reader::new(Budget::for_input(bytes.len()));
    loop {
        let offset = bytes.len() - input.0.len();
        let tag = input
            .peek()
            .ok_or_else(|| error!(InvalidData, "the scene data is cut short at byte {offset}"))?;
        input
            .record(|tag, fields| reader.record(tag, fields))
            .map_err(|cause| located(cause, tag, offset))?;
        if tag == tag::END {
            ensure!(
                input.0.is_empty(),
                InvalidData,
                "the scene data has {} bytes after its end",
                input.0.len()
            );
            return Ok(reader.scene);
        }
    }
}

fn after_header(bytes: &[u8]) -> Result<Input<'_>> {
    ensure!(!bytes.is_empty(), InvalidData, "the scene data is empty");
    let could_be_ours = bytes.iter().zip(MAGIC).all(|(&byte, magic)| byte == magic);
    ensure!(could_be_ours, InvalidData, "the data is not an encoded Touchup scene: it lacks the signature");
    let mut input = Input(bytes);
    let version = input.bytes(MAGIC.len()).and_then(|_| input.get::<u32>());
    let version = version.map_err(|_| error!(InvalidData, "the scene data is cut short in its header"))?;
    ensure!(
        version == VERSION,
        InvalidData,
        "the scene data has format version {version}, but this Touchup reads only version {VERSION}"
    );
    Ok(input)
}

/// Adds a record's place to an error. What would be a bad argument to a recording call is bad data here.
fn located(cause: Error, tag: Tag, offset: usize) -> Error {
    let kind = match cause.kind() {
        kind @ (ErrorKind::LimitExceeded | ErrorKind::OutOfMemory) => kind,
        _ => ErrorKind::InvalidData,
    };
    Error::new(kind, format!("the scene data's record \"{}\" at byte {offset}: {cause}", tag.escape_ascii()))
}

pub(super) struct Reader {
    paths: Table<Path>,
    fonts: Table<Font>,
    pub images: Table<Image>,
    shaders: Table<Arc<Shader>>,
    meshes: Table<Mesh>,
    filters: Table<Filter>,
    /// Each scene with the cost of measuring it. Only finished scenes are here, so none can contain itself.
    pub scenes: Table<(Scene, u64)>,
    scene: Scene,
    /// The tag of the next record's draw.
    next_tag: u64,
    budget: Budget,
}

impl Reader {
    fn new(budget: Budget) -> Self {
        let paths = Table::new("path");
        let fonts = Table::new("font");
        let scenes = Table::new("scene");
        let (images, shaders) = (Table::new("image"), Table::new("shader"));
        let (meshes, filters) = (Table::new("mesh"), Table::new("filter"));
        Self {
            paths,
            fonts,
            images,
            shaders,
            meshes,
            filters,
            scenes,
            scene: Scene::new(),
            next_tag: 0,
            budget,
        }
    }

    fn record(&mut self, tag: Tag, fields: &mut Input) -> Result<()> {
        self.scene.set_tag(std::mem::take(&mut self.next_tag));
        match tag {
            tag::DRAW_TAG => fields.get().map(|value| self.next_tag = value),
            tag::BATCH => {
                self.scene.mark_as_batch();
                Ok(())
            }
            tag::PATH => self.paths.define(Path::new(fields.array()?, fields.array()?)?),
            tag::FONT => {
                let index = fields.get()?;
                self.fonts.define(Font::from_bytes(fields.array()?, index)?)
            }
            tag::VARIANT => self.variant(fields),
            tag::FILL => self.fill(fields),
            tag::STROKE => self.stroke(fields),
            tag::GLYPHS => self.glyphs(fields),
            tag::INSTANCES => self.instances(fields),
            tag::IMAGE => self.images.define(paints::read_image(fields)?),
            tag::IMAGE_FILE => {
                let file: Vec<u8> = fields.array()?;
                self.images.define(Image::from_admitted(&file, &mut |size| self.budget.image_file(size))?)
            }
            tag::SHADER => self.shaders.define(self.shader(fields)?),
            tag::MESH => self.meshes.define(self.mesh(fields)?),
            tag::FILTER => self.filters.define(filters::read(fields, &self.scenes)?),
            tag::TRIANGLES => self.triangles(fields),
            tag::BACKDROP => self.backdrop(fields),
            tag::PROJECTED => self.projected(fields),
            tag::PUSH_LAYER => self.push_layer(fields),
            tag::POP_LAYER => self.scene.pop_layer(),
            tag::END_SCENE => {
                self.check_layers_are_closed()?;
                self.scenes.define((std::mem::take(&mut self.scene), self.budget.end_scene()))
            }
            tag::END => {
                self.scene
                    .set_size(fields.option_with(tag::SIZE, |fields| Ok([fields.get()?, fields.get()?]))?)?;
                self.check_layers_are_closed()
            }
            _ => Err(unexpected(tag, "record")),
        }
    }

    fn variant(&mut self, fields: &mut Input) -> Result<()> {
        let font = self.fonts.find(fields)?;
        let variations = fields.array()?;
        let hinted_size = fields.option(tag::HINTING, 0f32)?;
        let bolding = match fields.flag(tag::BOLD)? {
            true => Some(Bolding::USUAL),
            false => fields.option_with(tag::GROWN, |fields| fields.get::<Bolding>()?.checked())?,
        };
        let is_hinted_for_lcd = fields.flag(tag::LCD_HINTING)?;
        let coords = fields.option_with(tag::COORDS, Input::array)?.unwrap_or_default();
        let contrast = fields.option(tag::CONTRAST, 0f32)?;
        self.budget.variant(font, hinted_size != 0.0)?;
        let font = font.with_variant(Variant { coords, is_hinted_for_lcd, bolding, ..Variant::default() })?;
        self.fonts
            .define(font.with_variations(&variations)?.hinted(hinted_size.into())?.with_contrast(contrast)?)
    }

    fn fill(&mut self, fields: &mut Input) -> Result<()> {
        let path = self.paths.find(fields)?;
        let rule = fields.get()?;
        let (paint, transform) = self.draw_options(fields)?;
        self.budget.fill(path, transform)?;
        self.scene.fill(path, paint, rule, transform)
    }

    fn stroke(&mut self, fields: &mut Input) -> Result<()> {
        let path = self.paths.find(fields)?;
        let stroke = super::strokes::read(fields)?;
        let (paint, transform) = self.draw_options(fields)?;
        self.budget.stroke(path, &stroke, transform)?;
        self.scene.stroke(path, paint, &stroke, transform)
    }

    fn glyphs(&mut self, fields: &mut Input) -> Result<()> {
        let font = self.fonts.find(fields)?;
        let size = fields.get()?;
        let glyphs = fields.array::<Glyph>()?;
        let (paint, transform) = self.draw_options(fields)?;
        // Glyph ids that are out of range are skipped here, and refused when the run is recorded.
        for glyph in glyphs.iter().filter(|glyph| glyph.id < font.glyph_count()) {
            self.budget.fill(&font.glyph(glyph.id)?.path, transform)?;
        }
        // Colour glyphs were written as scenes.
        self.scene.outlines(GlyphRun { font: font.clone(), size, glyphs: glyphs.into(), paint, transform })
    }

    fn instances(&mut self, fields: &mut Input) -> Result<()> {
        let (content, points) = self.scenes.find(fields)?;
        let instances = fields.array::<Instance>()?;
        instances.iter().try_for_each(|instance| self.budget.place(*points, instance.transform))?;
        self.scene.draw_scene_instances(content, instances)
    }

    fn projected(&mut self, fields: &mut Input) -> Result<()> {
        let (content, points) = self.scenes.find(fields)?;
        self.budget.draw(*points, true)?;
        self.scene.draw_scene_projected(content, Projection::new(fields.get()?))
    }

    fn mask(&mut self, fields: &mut Input) -> Result<Option<Mask>> {
        fields.option_with(tag::MASK, |fields| {
            let (content, points) = self.scenes.find(fields)?;
            self.budget.draw(*points, false)?;
            Ok(Mask::new(content, fields.get()?))
        })
    }

    fn triangles(&mut self, fields: &mut Input) -> Result<()> {
        let mesh = self.meshes.find(fields)?;
        self.budget.draw(mesh.indices().len() as u64, true)?;
        let is_aliased = !fields.flag(tag::SMOOTH)?;
        let (paint, transform) = self.draw_options(fields)?;
        ensure!(!paint.is_aliased, InvalidData, "the option \"hard\" does not apply to triangles");
        self.scene.triangles(PaintedMesh {
            mesh: mesh.clone(),
            paint: Paint { is_aliased, ..paint },
            transform,
        })
    }

    fn backdrop(&mut self, fields: &mut Input) -> Result<()> {
        let filter = self.filters.find(fields)?.clone();
        let (alpha, clip) = self.opacity_and_clip(fields)?;
        check_opacity(alpha, "alpha")?;
        let mask = self.mask(fields)?;
        self.scene.add(Draw::Backdrop(Box::new(Backdrop { clip, alpha, mask, filter })))
    }

    fn push_layer(&mut self, fields: &mut Input) -> Result<()> {
        let (alpha, clip) = self.opacity_and_clip(fields)?;
        let blend = fields.option(tag::BLEND, BlendMode::Normal)?;
        let mix = fields.option(tag::MIX, BlendMode::Normal)?;
        let mask = self.mask(fields)?;
        let filter = fields.option_with(tag::FILTERED, |fields| self.filters.find(fields).cloned())?;
        filter.iter().try_for_each(|filter| self.budget.filter(filter))?;
        let is_isolated = fields.flag(tag::ISOLATED)?;
        let is_see_through = fields.flag(tag::SEE_THROUGH)?;
        self.scene.push_style(LayerStyle {
            clip,
            alpha,
            blend,
            mix,
            mask,
            filter,
            is_isolated,
            is_see_through,
        })
    }

    fn opacity_and_clip(&mut self, fields: &mut Input) -> Result<(f32, Option<OwnedShape>)> {
        let alpha = fields.option(tag::OPACITY, 1.0)?;
        let clip = fields.option_with(tag::CLIP, |fields| {
            let path = self.paths.find(fields)?.clone();
            let rule = fields.get()?;
            let stroke = fields.option_with(tag::STROKED, super::strokes::read)?;
            let transform = fields.option(tag::TRANSFORM, Affine::IDENTITY)?;
            match &stroke {
                Some(stroke) => self.budget.stroke(&path, stroke, transform)?,
                None => self.budget.fill(&path, transform)?,
            }
            OwnedShape::clip(path, stroke.map_or(Style::Fill(rule), Style::Stroke), transform)
        })?;
        self.budget.draw(0, false)?;
        Ok((alpha, clip))
    }

    fn draw_options(&self, fields: &mut Input) -> Result<(Paint, Affine)> {
        let shader = fields.option_with(tag::SHADED, |fields| self.shaders.find(fields).cloned())?;
        let color = fields.option(tag::COLOR, Color::WHITE)?;
        let is_aliased = fields.flag(tag::ALIASED)?;
        let blend = fields.option(tag::BLEND, BlendMode::Normal)?;
        Ok((Paint { color, shader, is_aliased, blend }, fields.option(tag::TRANSFORM, Affine::IDENTITY)?))
    }

    fn check_layers_are_closed(&self) -> Result<()> {
        ensure!(self.scene.open.is_empty(), InvalidData, "the scene ends inside a layer");
        Ok(())
    }
}

/// The definitions of one kind, which later records refer to by number.
pub(super) struct Table<T> {
    kind: &'static str,
    values: Vec<T>,
}

impl<T> Table<T> {
    fn new(kind: &'static str) -> Self {
        Self { kind, values: Vec::new() }
    }

    fn define(&mut self, value: T) -> Result<()> {
        try_reserve(&mut self.values, 1, "the scene's definitions")?;
        self.values.push(value);
        Ok(())
    }

    pub fn find(&self, fields: &mut Input) -> Result<&T> {
        let kind = self.kind;
        let number = fields.get::<u32>()?;
        let value = self.values.get(number as usize);
        value.ok_or_else(|| {
            error!(InvalidData, "it refers to {kind} {number}, which no earlier record defines")
        })
    }
}
