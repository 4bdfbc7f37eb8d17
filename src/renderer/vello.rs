//! A stand-in for `vello::Renderer`, made of a canvas with one chunk, an importer and a wgpu target.

use std::sync::Arc;

use foldhash::HashMap;
use kurbo::Affine;
use vello::peniko::{self, Blob, ImageAlphaType, ImageData, ImageFormat};

use super::{Canvas, CanvasOptions, Frame, RenderOptions, Renderer, RendererOptions, Target, TargetOptions};
use crate::base::error::Result;
use crate::base::pixels::AlphaMode;
use crate::canvas::ChunkId;
use crate::image::Image;
use crate::import::vello::VelloImporter;
use crate::scene::Scene;

impl Renderer {
    /// An importer that records large scenes on this renderer's threads. Any renderer can draw its results.
    pub fn vello_importer(&self) -> VelloImporter {
        VelloImporter::with_workers(Arc::clone(&self.0.workers))
    }
}

/// Renders vello scenes into a host's wgpu textures, as `vello::Renderer` does, but repaints only what differs from the
/// last scene. Use one for each window.
pub struct VelloRenderer {
    canvas: Canvas,
    chunk: ChunkId,
    importer: VelloImporter,
    /// For textures of the last one's size and format.
    target: Option<Target>,
    /// By the id of the blob that each stands for.
    overrides: HashMap<u64, Override>,
    frame: Frame,
}

struct Override {
    texture: wgpu::Texture,
    image: Image,
    /// Whether the next render copies the texture to the image.
    is_dirty: bool,
}

impl VelloRenderer {
    /// Renders on a device that was requested as [`WgpuDevice::descriptor`](crate::WgpuDevice::descriptor) says.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        Self::with_renderer(&Renderer::new(&RendererOptions::on_wgpu(device, queue))?)
    }

    /// Uses a renderer that is on the host's wgpu device. Several windows can share one, with its pipelines and images.
    pub fn with_renderer(renderer: &Renderer) -> Result<Self> {
        // The canvas's own target is never rendered.
        let mut canvas = renderer.canvas(&CanvasOptions::new(1, 1))?;
        let chunk = canvas.add(&Scene::new(), Affine::IDENTITY, None)?;
        let importer = renderer.vello_importer();
        Ok(Self {
            canvas,
            chunk,
            importer,
            target: None,
            overrides: HashMap::default(),
            frame: Frame::default(),
        })
    }

    /// The renderer, for its metrics and to wait for a frame.
    pub fn renderer(&self) -> &Renderer {
        &self.canvas.renderer
    }

    /// Makes a texture show a scene over a base colour, with straight alpha. It submits, and does not wait.
    ///
    /// The texture needs the usage `COPY_DST`, and one of the formats of [`TargetOptions::texture_format`]. It may be a
    /// surface's. If one of the last three renders had the same texture, only what has changed since is written. So after
    /// drawing into the texture yourself, call [`Self::invalidate`].
    pub fn render_to_texture(
        &mut self,
        scene: &vello::Scene,
        texture: &wgpu::Texture,
        base_color: peniko::Color,
    ) -> Result<&Frame> {
        self.render_with(
            scene,
            texture,
            base_color,
            RenderOptions { wait: false, ..RenderOptions::default() },
        )
    }

    /// The same with other options, to wait for the frame, profile it or highlight what it repaints.
    pub fn render_with<'a>(
        &mut self,
        scene: &vello::Scene,
        texture: &'a wgpu::Texture,
        base_color: peniko::Color,
        options: RenderOptions<'a>,
    ) -> Result<&Frame> {
        let imported = self.importer.import(scene)?;
        let target = self.target_for(texture)?;
        for (&id, it) in &mut self.overrides {
            if it.is_dirty && self.importer.drew_override(id) {
                self.canvas.renderer.update_texture_image(&it.image, None, &it.texture)?;
                it.is_dirty = false;
            }
        }
        self.canvas.set_background(base_color.into())?;
        self.canvas.replace(self.chunk, &imported)?;
        self.canvas.render(
            Some(&target),
            RenderOptions { texture: Some(texture), ..options },
            &mut self.frame,
        )?;
        Ok(&self.frame)
    }

    fn target_for(&mut self, texture: &wgpu::Texture) -> Result<Target> {
        let options = TargetOptions { alpha: AlphaMode::Straight, ..TargetOptions::for_texture(texture) };
        let target = match self.target.take().filter(|target| target.options() == options) {
            Some(target) => target,
            None => self.renderer().target(&options)?,
        };
        self.canvas.chunks.own_mut().size = options.size();
        Ok(self.target.insert(target).clone())
    }

    /// Says that the host has written to the textures that were rendered into. Each is next written in whole.
    pub fn invalidate(&mut self) {
        if let Some(target) = &self.target {
            target.invalidate(None);
        }
    }

    /// Draws a texture wherever scenes draw `image`, or with `None` no longer. The texture needs the usage `COPY_SRC`,
    /// and has the alpha type of `image`.
    ///
    /// The next render that draws it copies it. Later renders do so only after [`Self::mark_override_image_dirty`].
    pub fn override_image(&mut self, image: &ImageData, texture: Option<wgpu::Texture>) -> Result<()> {
        let Some(texture) = texture else {
            self.unregister_texture(image);
            return Ok(());
        };
        let alpha = match image.alpha_type {
            ImageAlphaType::Alpha => AlphaMode::Straight,
            ImageAlphaType::AlphaPremultiplied => AlphaMode::Premultiplied,
        };
        let replacement = self.renderer().texture_image(&texture, alpha)?;
        self.importer.override_image(image, Some(replacement.clone()));
        self.overrides.insert(image.data.id(), Override { texture, image: replacement, is_dirty: true });
        Ok(())
    }

    /// Says that the texture which overrides `image` has changed. The next render repaints where it shows.
    pub fn mark_override_image_dirty(&mut self, image: &ImageData) {
        if let Some(it) = self.overrides.get_mut(&image.data.id()) {
            it.is_dirty = true;
        }
    }

    /// Returns an image without pixels, for scenes to draw, which this texture overrides. Its alpha is straight.
    pub fn register_texture(&mut self, texture: wgpu::Texture) -> Result<ImageData> {
        let image = ImageData {
            data: Blob::from(Vec::new()),
            format: ImageFormat::Rgba8,
            alpha_type: ImageAlphaType::Alpha,
            width: texture.width(),
            height: texture.height(),
        };
        self.override_image(&image, Some(texture)).map(|()| image)
    }

    /// Lets go of the texture that overrides `image`.
    pub fn unregister_texture(&mut self, image: &ImageData) {
        self.importer.override_image(image, None);
        self.overrides.remove(&image.data.id());
    }
}

impl std::fmt::Debug for VelloRenderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "VelloRenderer({})", self.renderer().device_name())
    }
}
