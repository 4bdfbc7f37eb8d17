//! Stock vello: a scene is kept for each chunk, and a frame appends and renders them.

use anyhow::{Result, anyhow};
use kurbo::{Affine, Circle, Stroke};
use vello::peniko::{self, Blob, Color, Fill, FontData, ImageData};
use vello::{AaConfig, AaSupport, RenderParams, RendererOptions, Scene};

use super::Subject;
use super::patches::{Sheet, Textures};
use crate::gpu::Gpu;
use crate::picture::Picture;
use crate::stage::Stage;
use crate::workload::{Chunk, Frame, Gradient, Op, Rgba, SPRITE_SIDE, Workload, sprite_pixels};

pub struct Vello {
    renderer: vello::Renderer,
    textures: Textures,
    font: FontData,
    sprite: ImageData,
    chunks: Vec<Scene>,
    /// Whether only the chunks that meet the damage are drawn.
    culled: bool,
    sheet: Sheet,
    assembled: Scene,
}

impl Vello {
    pub fn new(gpu: &Gpu, stage: &Stage, culled: bool) -> Result<Self> {
        let options = RendererOptions { antialiasing_support: AaSupport::area_only(), ..Default::default() };
        let mut peer = Self {
            renderer: vello::Renderer::new(&gpu.device, options).map_err(|error| anyhow!("{error}"))?,
            textures: Textures::new(gpu, stage, wgpu::TextureUsages::STORAGE_BINDING),
            font: font(stage.workload),
            sprite: sprite(),
            chunks: vec![Scene::new(); stage.chunks.len()],
            culled,
            sheet: Sheet::default(),
            assembled: Scene::new(),
        };
        for (scene, chunk) in peer.chunks.iter_mut().zip(&stage.chunks) {
            record(scene, chunk, &peer.font, &peer.sprite);
        }
        peer.cull(stage);
        peer.draw(stage, &Frame::default())?;
        Ok(peer)
    }

    fn assemble(&mut self) {
        self.assembled.reset();
        for patch in &self.sheet.patches {
            if patch.needs_clip {
                self.assembled.push_clip_layer(Fill::NonZero, Affine::IDENTITY, &patch.on_sheet);
            }
            for &(chunk, transform) in &patch.chunks {
                self.assembled
                    .append(&self.chunks[chunk], (transform != Affine::IDENTITY).then_some(transform));
            }
            if patch.needs_clip {
                self.assembled.pop_layer();
            }
        }
    }
}

impl Subject for Vello {
    fn record(&mut self, _: &Stage, frame: &Frame) -> Result<()> {
        for replace in &frame.replace {
            record(&mut self.chunks[replace.chunk], &replace.content, &self.font, &self.sprite);
        }
        Ok(())
    }

    fn cull(&mut self, stage: &Stage) {
        self.sheet = if self.culled { Sheet::culled(stage) } else { Sheet::whole(stage) };
        self.textures.reserve(&self.sheet);
    }

    fn draw(&mut self, stage: &Stage, _: &Frame) -> Result<()> {
        // One chunk that is drawn where it was recorded needs no copy.
        let is_alone =
            self.chunks.len() == 1 && self.sheet.in_place && stage.transform(0) == Affine::IDENTITY;
        if !is_alone {
            self.assemble();
        }
        let scene = if is_alone { &self.chunks[0] } else { &self.assembled };
        let (gpu, sheet) = (&self.textures.gpu, &self.sheet);
        let params = RenderParams {
            base_color: color(stage.workload.background),
            width: sheet.size.0.into(),
            height: sheet.size.1.into(),
            antialiasing_method: AaConfig::Area,
        };
        self.renderer
            .render_to_texture(&gpu.device, &gpu.queue, scene, self.textures.view(sheet), &params)
            .map_err(|error| anyhow!("{error}"))?;
        if !sheet.in_place {
            let mut encoder = gpu.encoder();
            self.textures.copy_to_target(sheet, &mut encoder);
            gpu.queue.submit([encoder.finish()]);
        }
        gpu.wait()
    }

    fn picture(&mut self) -> Result<Picture> {
        self.textures.gpu.read(self.textures.target.texture())
    }
}

pub(super) fn record(scene: &mut Scene, chunk: &Chunk, font: &FontData, image: &ImageData) {
    scene.reset();
    for op in &chunk.ops {
        match op {
            Op::Circle { color: rgba, x, y, radius } => scene.fill(
                Fill::NonZero,
                Affine::IDENTITY,
                color(*rgba),
                None,
                &Circle::new((*x, *y), *radius),
            ),
            Op::Sprite(sprite) => scene.draw_image(image, sprite.transform()),
            Op::Fill { color: rgba, path, gradient: Some(given) } => {
                scene.fill(Fill::NonZero, Affine::IDENTITY, &gradient(*rgba, *given), None, path)
            }
            Op::Fill { color: rgba, path, gradient: None } => {
                scene.fill(Fill::NonZero, Affine::IDENTITY, color(*rgba), None, path)
            }
            Op::Stroke { color: rgba, width, path } => {
                scene.stroke(&round_stroke(*width), Affine::IDENTITY, color(*rgba), None, path);
            }
            Op::Text(label) => {
                let glyphs = label.glyphs.iter().map(|g| vello::Glyph { id: g.id, x: g.x, y: g.y });
                let run = scene.draw_glyphs(font).font_size(label.size).hint(false);
                run.brush(color(label.color)).draw(Fill::NonZero, glyphs);
            }
        }
    }
}

pub fn color([r, g, b, a]: Rgba) -> Color {
    Color::from_rgba8(r, g, b, a)
}

pub(super) fn gradient(from: Rgba, Gradient { line: [x0, y0, x1, y1], to }: Gradient) -> peniko::Gradient {
    peniko::Gradient::new_linear((x0, y0), (x1, y1)).with_stops([color(from), color(to)])
}

pub(super) fn sprite() -> ImageData {
    ImageData {
        data: sprite_pixels().into(),
        format: peniko::ImageFormat::Rgba8,
        alpha_type: peniko::ImageAlphaType::AlphaPremultiplied,
        width: SPRITE_SIDE.into(),
        height: SPRITE_SIDE.into(),
    }
}

pub(super) fn font(workload: &Workload) -> FontData {
    FontData::new(Blob::new(workload.font.clone()), 0)
}

pub(super) fn round_stroke(width: f64) -> Stroke {
    Stroke::new(width).with_caps(kurbo::Cap::Round).with_join(kurbo::Join::Round)
}
