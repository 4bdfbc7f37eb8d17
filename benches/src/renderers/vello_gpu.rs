//! `vello_gpu`, given the damage.

use anyhow::Result;
use vello::peniko::FontData;

use vello_gpu::{
    ClearSettings, Image, ImageSource, RenderSize, RenderTargetConfig, Resources, Scene, TargetInit,
    TextureBindings,
};

use super::Subject;
use super::patches::{Sheet, Textures};
use super::sparse_strips::{DisplayLists, draw_sheet};
use super::vello::{color, font};
use crate::gpu::{FORMAT, Gpu};
use crate::picture::Picture;
use crate::stage::Stage;
use crate::workload::{Frame, SPRITE_SIDE, sprite_pixels};

pub struct VelloGpu {
    renderer: vello_gpu::Renderer,
    resources: Resources,
    context: Scene,
    textures: Textures,
    /// Saves overdraw on full frames.
    depth: wgpu::TextureView,
    font: FontData,
    sprite: Image,

    lists: DisplayLists,
    sheet: Sheet,
}

impl VelloGpu {
    pub fn new(gpu: &Gpu, stage: &Stage) -> Result<Self> {
        let (width, height) = (stage.workload.width, stage.workload.height);
        let config = RenderTargetConfig { format: FORMAT, width, height };
        let (mut renderer, mut resources) = vello_gpu::Renderer::new(&gpu.device, &config);
        let texture = gpu.texture((SPRITE_SIDE, SPRITE_SIDE), wgpu::TextureUsages::TEXTURE_BINDING);
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * u32::from(SPRITE_SIDE)),
            ..Default::default()
        };
        gpu.queue.write_texture(
            texture.texture().as_image_copy(),
            &sprite_pixels(),
            layout,
            texture.texture().size(),
        );
        let mut encoder = gpu.encoder();
        let image = ImageSource::opaque_id(renderer.upload_image(
            &mut resources,
            &gpu.device,
            &gpu.queue,
            &mut encoder,
            texture.texture(),
        ));
        gpu.queue.submit([encoder.finish()]);
        let mut peer = Self {
            renderer,
            resources,
            context: Scene::new(width, height),
            textures: Textures::new(gpu, stage, wgpu::TextureUsages::RENDER_ATTACHMENT),
            depth: vello_gpu::Renderer::create_depth_texture_view(&gpu.device, &RenderSize { width, height }),
            font: font(stage.workload),
            sprite: Image { image, sampler: Default::default() },
            lists: DisplayLists::new(stage),
            sheet: Sheet::culled(stage),
        };
        peer.draw(stage, &Frame::default())?;
        Ok(peer)
    }
}

impl Subject for VelloGpu {
    fn record(&mut self, _: &Stage, frame: &Frame) -> Result<()> {
        self.lists.record(frame);
        Ok(())
    }

    fn cull(&mut self, stage: &Stage) {
        self.sheet = Sheet::culled(stage);
        self.textures.reserve(&self.sheet);
    }

    fn draw(&mut self, stage: &Stage, _: &Frame) -> Result<()> {
        let (width, height) = self.sheet.size;
        self.context.reset_and_resize(width, height);
        draw_sheet!(self, glifo::Glyph);
        let gpu = &self.textures.gpu;
        let mut encoder = gpu.encoder();
        self.renderer.render(
            &self.context,
            &mut self.resources,
            &gpu.device,
            &gpu.queue,
            &mut encoder,
            &RenderSize { width, height },
            self.textures.view(&self.sheet),
            self.sheet.in_place.then_some(&self.depth),
            &TextureBindings::new(),
            TargetInit::Clear(ClearSettings::Viewport { color: color(stage.workload.background) }),
        )?;
        if !self.sheet.in_place {
            self.textures.copy_to_target(&self.sheet, &mut encoder);
        }
        gpu.queue.submit([encoder.finish()]);
        gpu.wait()
    }

    fn picture(&mut self) -> Result<Picture> {
        self.textures.gpu.read(self.textures.target.texture())
    }
}
