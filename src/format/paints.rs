//! Images, meshes, and the shaders that give paints their varying colours.

use std::sync::Arc;

use kurbo::Affine;

use super::read::Reader;
use super::records::{Input, Output, unexpected};
use super::write::Writer;
use super::{Tag, tag};
use crate::base::color_space::Primaries;
use crate::base::error::{Result, ensure};
use crate::base::pixels::AlphaMode;
use crate::base::space::Space;
use crate::geometry::{Bounds, check_length, check_numbers, check_transform};
use crate::image::{Image, ImageData, Level};
use crate::scene::paint::Shader;
use crate::scene::{Gradient, GradientShape, Mesh, Paint, PaintKind, Ramp, Shared};

pub(super) fn read_image(fields: &mut Input) -> Result<Image> {
    let (width, height) = (fields.get::<u32>()?, fields.get::<u32>()?);
    let bytes = fields.bytes((width as usize).saturating_mul(height as usize).saturating_mul(4))?;
    match fields.option_with(tag::LOW_BYTES, |fields| fields.bytes(bytes.len()))? {
        Some(low) => {
            let (primaries, is_linear) = fields.option(tag::SPACE, (Primaries::Srgb, false))?;
            Image::from_halves(
                width,
                height,
                [bytes, low],
                Space { primaries, is_linear, is_float: is_linear },
            )
        }
        None => Image::new(width, height, ImageData::new(bytes, AlphaMode::Premultiplied)),
    }
}

impl Reader {
    pub fn mesh(&self, fields: &mut Input) -> Result<Mesh> {
        let (vertices, indices) = (fields.array()?, fields.array()?);
        let image =
            fields.option_with(tag::TILED, |fields| Ok((self.images.find(fields)?, fields.get()?)))?;
        Mesh::checked(vertices, indices, image, fields.flag(tag::PREMULTIPLIED)?)
    }

    pub fn shader(&self, fields: &mut Input) -> Result<Arc<Shader>> {
        let source = fields.record(|tag, fields| self.source(tag, fields))?;
        let transform = fields.option(tag::TRANSFORM, Affine::IDENTITY)?;
        check_transform(transform, "transform")?;
        Ok(Arc::new(Shader { source, transform }))
    }

    fn source(&self, tag: Tag, fields: &mut Input) -> Result<PaintKind> {
        let shape = match tag {
            tag::LINEAR => GradientShape::Linear { start: fields.get()?, end: fields.get()? },
            tag::RADIAL => GradientShape::Radial {
                start: fields.get()?,
                start_radius: fields.get()?,
                end: fields.get()?,
                end_radius: fields.get()?,
            },
            tag::SWEEP => GradientShape::Sweep {
                center: fields.get()?,
                start_angle: fields.get()?,
                end_angle: fields.get()?,
            },
            tag::TILED => {
                let (image, tiling) = (self.images.find(fields)?, fields.get()?);
                let part: [i32; 4] = fields.option(tag::PART, bytemuck::cast(image.size()))?;
                return PaintKind::image_part(image, bytemuck::cast(part), tiling);
            }
            tag::PATTERN => {
                return PaintKind::pattern(&self.scenes.find(fields)?.0, fields.get()?, fields.get()?);
            }
            tag::BOX_SHADOW => return box_shadow(fields.get()?, fields.get()?, fields.get()?),
            _ => return Err(unexpected(tag, "source")),
        };
        let stops = fields.array()?;
        let extend = fields.get()?;
        let mixes_premultiplied = !fields.flag(tag::STRAIGHT)?;
        let mut gradient =
            Ramp::from(Gradient { extend, mixes_premultiplied, ..Gradient::new(shape, stops) });
        if fields.flag(tag::SEAM_ON_AXIS)? {
            gradient = gradient.with_seam_on_axis();
        }
        gradient.is_dithered = fields.flag(tag::DITHERED)?;
        gradient.check()?;
        Ok(PaintKind::Gradient(gradient))
    }
}

fn box_shadow(rect: Bounds, radius: f64, sigma: f64) -> Result<PaintKind> {
    check_numbers(&rect.edges(), "rect")?;
    check_length(radius, "radius").and(check_length(sigma, "sigma"))?;
    ensure!(sigma > 0.0 && !rect.is_empty(), InvalidData, "a box shadow has no blur, or an inverted box");
    Ok(PaintKind::BoxShadow { rect, radius, sigma })
}

impl Writer {
    /// Defines an image with its current pixels, and returns its number.
    fn image(&mut self, image: &Image) -> Result<u32> {
        if let Some(number) = self.image_file(image)? {
            return Ok(number);
        }
        self.resource(tag::IMAGE, image.id() as usize, |out| {
            out.put([image.width(), image.height()])?;
            let space = image.own_space();
            let texels = image.texels(Level::whole(space))?;
            let words = texels.words(0..texels.size.y1)?;
            if !texels.is_wide() {
                return out.values(&words);
            }
            let channels: &[u16] = bytemuck::cast_slice(&words);
            let write_half = |out: &mut Output, half: usize| {
                channels.iter().try_for_each(|channel| out.put(channel.to_be_bytes()[half]))
            };
            write_half(out, 0)?;
            // If every channel is a widened byte, the low bytes equal the high bytes and need not be written.
            if space == Space::SRGB && channels.iter().all(|channel| channel.swap_bytes() == *channel) {
                return Ok(());
            }
            out.record(tag::LOW_BYTES, |out| write_half(out, 1))?;
            out.option(tag::SPACE, (space.primaries, space.is_linear), (Primaries::Srgb, false))
        })
    }

    pub fn mesh(&mut self, mesh: &Mesh) -> Result<u32> {
        let image = mesh.image().map(|(image, tiling)| Ok((self.image(image)?, tiling))).transpose()?;
        self.resource(tag::MESH, mesh.vertices().as_ptr().addr(), |out| {
            out.array(mesh.vertices())?;
            out.array(mesh.indices())?;
            out.optional(tag::TILED, image)?;
            out.flag(tag::PREMULTIPLIED, mesh.is_premultiplied())
        })
    }

    #[inline(never)]
    pub fn shader(&mut self, paint: &Paint) -> Result<Option<u32>> {
        let Some(shader) = &paint.shader else { return Ok(None) };
        let content = match &shader.source {
            PaintKind::Image(image, ..) => self.image(image)?,
            PaintKind::Pattern(Shared(content), ..) => self.scene(content)?,
            PaintKind::Gradient(_) | PaintKind::BoxShadow { .. } => 0,
        };
        let write = |out: &mut Output| {
            write_source(&shader.source, content, out)?;
            out.option(tag::TRANSFORM, shader.transform, Affine::IDENTITY)
        };
        self.resource(tag::SHADER, Arc::as_ptr(shader).addr(), write).map(Some)
    }
}

/// `content` is the number of its image or scene.
fn write_source(source: &PaintKind, content: u32, out: &mut Output) -> Result<()> {
    match *source {
        PaintKind::Gradient(ref gradient) => write_gradient(gradient, out),
        PaintKind::Image(ref image, part, tiling) => out.record(tag::TILED, |out| {
            out.put((content, tiling))?;
            out.option::<[i32; 4]>(tag::PART, bytemuck::cast(part), bytemuck::cast(image.size()))
        }),
        PaintKind::Pattern(_, tile, tiling) => {
            out.record(tag::PATTERN, |out| out.put((content, tile, tiling)))
        }
        PaintKind::BoxShadow { rect, radius, sigma } => {
            out.record(tag::BOX_SHADOW, |out| out.put((rect, radius, sigma)))
        }
    }
}

fn write_gradient(gradient: &Ramp, out: &mut Output) -> Result<()> {
    let (tag, numbers): (_, &[f64]) = match gradient.shape {
        GradientShape::Linear { start, end } => (tag::LINEAR, &[start.x, start.y, end.x, end.y]),
        GradientShape::Radial { start, start_radius, end, end_radius } => {
            (tag::RADIAL, &[start.x, start.y, start_radius, end.x, end.y, end_radius])
        }
        GradientShape::Sweep { center, start_angle, end_angle } => {
            (tag::SWEEP, &[center.x, center.y, start_angle, end_angle])
        }
    };
    out.record(tag, |out| {
        out.values(numbers)?;
        out.array(&gradient.stops)?;
        out.put(gradient.extend)?;
        out.flag(tag::STRAIGHT, !gradient.mixes_premultiplied)?;
        out.flag(tag::SEAM_ON_AXIS, gradient.has_seam_on_axis)?;
        out.flag(tag::DITHERED, gradient.is_dithered)
    })
}
