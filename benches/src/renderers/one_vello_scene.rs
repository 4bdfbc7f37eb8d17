//! A vello program: the whole stage is encoded as one `vello::Scene` for each frame, and either stock vello or Touchup
//! renders that. On the GPU both use the same device, write the same kind of texture, and are waited for alike.

use anyhow::{Context, Result, anyhow};
use kurbo::Affine;
use touchup::{Backend, Canvas, CanvasOptions, ChunkId, PipelineBuild, Pixels, VelloImporter, VelloRenderer};
use vello::peniko::{Color, FontData, ImageData};
use vello::{AaConfig, AaSupport, RenderParams, Scene};

use super::vello::{color, font, record, sprite};
use super::{Renderer, Subject};
use crate::gpu::Gpu;
use crate::picture::Picture;
use crate::stage::Stage;
use crate::workload::Frame;

pub struct OneVelloScene {
    painter: Painter,
    font: FontData,
    sprite: ImageData,
    chunk: Scene,
    scene: Scene,
}

enum Painter {
    Stock(Gpu, wgpu::TextureView, Box<vello::Renderer>),
    Touchup(Gpu, wgpu::TextureView, Box<VelloRenderer>),
    TouchupCpu(Box<Canvas>, ChunkId, Box<VelloImporter>, Box<touchup::Frame>),
}

impl OneVelloScene {
    pub fn new(renderer: Renderer, gpu: Option<&Gpu>, cpu_threads: u16, stage: &Stage) -> Result<Self> {
        let painter = match renderer {
            Renderer::TouchupCpu => Painter::on_cpu(cpu_threads, stage)?,
            _ => Painter::on_gpu(renderer, gpu.context("there is no GPU")?.clone(), stage)?,
        };
        let mut subject = Self {
            painter,
            font: font(stage.workload),
            sprite: sprite(),
            chunk: Scene::new(),
            scene: Scene::new(),
        };
        subject.record(stage, &Frame::default())?;
        subject.draw(stage, &Frame::default())?;
        Ok(subject)
    }
}

impl Painter {
    fn on_gpu(renderer: Renderer, gpu: Gpu, stage: &Stage) -> Result<Self> {
        let view =
            gpu.texture((stage.workload.width, stage.workload.height), wgpu::TextureUsages::STORAGE_BINDING);
        if renderer.is_peer() {
            let options =
                vello::RendererOptions { antialiasing_support: AaSupport::area_only(), ..Default::default() };
            let stock = vello::Renderer::new(&gpu.device, options).map_err(|error| anyhow!("{error}"))?;
            return Ok(Self::Stock(gpu, view, Box::new(stock)));
        }
        let mut options = touchup::RendererOptions::on_wgpu(&gpu.device, &gpu.queue);
        options.pipeline_build = PipelineBuild::OnDemand;
        let touchup = VelloRenderer::with_renderer(&touchup::Renderer::new(&options)?)?;
        Ok(Self::Touchup(gpu, view, Box::new(touchup)))
    }

    fn on_cpu(threads: u16, stage: &Stage) -> Result<Self> {
        let mut options = touchup::RendererOptions::new(Backend::Cpu);
        options.threads = threads.into();
        let renderer = touchup::Renderer::new(&options)?;
        let mut canvas = renderer
            .canvas(&CanvasOptions::new(stage.workload.width.into(), stage.workload.height.into()))?;
        canvas.set_background(color(stage.workload.background).into())?;
        let chunk = canvas.add(&touchup::Scene::new(), Affine::IDENTITY, None)?;
        Ok(Self::TouchupCpu(Box::new(canvas), chunk, Box::new(renderer.vello_importer()), Default::default()))
    }

    fn draw(&mut self, scene: &Scene, base_color: Color) -> Result<()> {
        match self {
            Self::Stock(gpu, view, stock) => {
                let [width, height] = [view.texture().width(), view.texture().height()];
                let params = RenderParams { base_color, width, height, antialiasing_method: AaConfig::Area };
                stock
                    .render_to_texture(&gpu.device, &gpu.queue, scene, view, &params)
                    .map_err(|error| anyhow!("{error}"))?;
                gpu.wait()
            }
            Self::Touchup(gpu, view, touchup) => {
                touchup.render_to_texture(scene, view.texture(), base_color)?;
                gpu.wait()
            }
            Self::TouchupCpu(canvas, chunk, importer, frame) => {
                canvas.replace(*chunk, &importer.import(scene)?)?;
                Ok(canvas.render(None, Default::default(), frame)?)
            }
        }
    }
}

impl Subject for OneVelloScene {
    fn record(&mut self, stage: &Stage, _: &Frame) -> Result<()> {
        self.scene.reset();
        for (index, chunk) in stage.chunks.iter().enumerate() {
            record(&mut self.chunk, chunk, &self.font, &self.sprite);
            self.scene.append(&self.chunk, Some(stage.transform(index)));
        }
        Ok(())
    }

    fn draw(&mut self, stage: &Stage, _: &Frame) -> Result<()> {
        self.painter.draw(&self.scene, color(stage.workload.background))
    }

    fn picture(&mut self) -> Result<Picture> {
        match &self.painter {
            Painter::Stock(gpu, view, _) | Painter::Touchup(gpu, view, _) => gpu.read(view.texture()),
            Painter::TouchupCpu(canvas, ..) => {
                let (width, height) = canvas.size();
                let mut picture = Picture::blank(width as u16, height as u16);
                canvas.target().read(None, Pixels::new(&mut picture.bytes, 0))?;
                Ok(picture)
            }
        }
    }
}
