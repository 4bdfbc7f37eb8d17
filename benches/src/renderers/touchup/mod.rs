//! Touchup, driven through its C ABI.

mod handles;
mod profile;
mod recorder;

use std::ffi::{CStr, CString};
use std::ptr::null;

use anyhow::Result;
use kurbo::Affine;
use touchup::ffi::*;
use touchup::{FrameMetrics, Route};

use self::handles::{Owned, check, output, report};
use self::recorder::{Recorder, color, new_scene, shadow};
use super::Subject;
use crate::cases::Api;
use crate::picture::Picture;
use crate::stage::Stage;
use crate::workload::Frame;

/// Everything that sets one timed variant of Touchup apart from another.
#[derive(Clone, Copy)]
pub struct Setup(TouchupRendererOptions);

impl Setup {
    /// It builds a pipeline in the warm-up that first needs it, so that none is built beside timed frames.
    pub fn gpu() -> Self {
        let pipeline_build = TouchupPipelineBuild::OnDemand as u32;
        Self(TouchupRendererOptions { pipeline_build, ..Self::default_gpu().0 })
    }

    pub fn default_gpu() -> Self {
        Self(TouchupRendererOptions { backend: TouchupBackend::Gpu as u32, ..Default::default() })
    }

    pub fn with_budget(self, memory_budget: u64) -> Self {
        Self(TouchupRendererOptions { memory_budget, ..self.0 })
    }

    /// With 0 threads, one for each core.
    pub fn cpu(threads: u16) -> Self {
        let backend = TouchupBackend::Cpu as u32;
        Self(TouchupRendererOptions { backend, threads: threads.into(), ..Default::default() })
    }
}

pub struct Engine(Owned<TouchupRenderer>);

impl Engine {
    pub fn new(Setup(options): Setup) -> Result<Self> {
        // SAFETY: both pointers are references.
        let create = |out: &mut _| unsafe { touchup_renderer_create(TOUCHUP_VERSION, &options, out) };
        Owned::new(create, touchup_renderer_destroy).map(Self)
    }

    pub fn set_route(&self, route: Route, mode: TouchupRouteMode) -> Result<()> {
        let name = CString::new(route.name())?;
        // SAFETY: the name is a C string.
        check(unsafe { touchup_renderer_set_route(self.0.handle, name.as_ptr(), mode as u32) })
    }

    pub fn metrics(&self) -> Result<FrameMetrics> {
        report(touchup_renderer_get_metrics, self.0.handle)
    }

    pub fn device_name(&self) -> Result<String> {
        let info = report(touchup_renderer_get_info, self.0.handle)?;
        let name = info.device_name.map(|byte| byte as u8);
        Ok(format!("{}, {} thread(s)", CStr::from_bytes_until_nul(&name)?.to_string_lossy(), info.threads))
    }
}

enum Surface {
    Canvas { canvas: Owned<TouchupCanvas>, chunks: Vec<TouchupChunk> },
    Submit { target: Owned<TouchupTarget>, damage: Vec<TouchupRect> },
}

pub struct Touchup<'e> {
    engine: &'e Engine,
    surface: Surface,
    recorder: Recorder,
    /// A scene for each chunk that the frame replaces, or the one scene that is submitted.
    scenes: Vec<Owned<TouchupScene>>,
    frame: Owned<TouchupFrame>,
    size: (u16, u16),
}

impl<'e> Touchup<'e> {
    pub fn new(engine: &'e Engine, stage: &Stage, api: Api) -> Result<Self> {
        let size = (stage.workload.width, stage.workload.height);
        let mut recorder = Recorder::new(stage.workload)?;
        let surface = match api {
            Api::Canvas | Api::Vello => Surface::canvas(engine, stage, &mut recorder)?,
            Api::Submit => Surface::submit(engine, size)?,
        };
        // SAFETY: the out-pointer is a reference.
        let frame = Owned::new(|out| unsafe { touchup_frame_create(out) }, touchup_frame_destroy)?;
        let mut touchup = Self { engine, surface, recorder, scenes: vec![new_scene()?], frame, size };
        touchup.record(stage, &Frame::default())?;
        touchup.cull(stage);
        touchup.render(stage, TouchupProfile::Off)?;
        Ok(touchup)
    }

    fn edit(&self, stage: &Stage, frame: &Frame) -> Result<()> {
        let Surface::Canvas { canvas, chunks } = &self.surface else { return Ok(()) };
        for (replace, scene) in frame.replace.iter().zip(&self.scenes) {
            check(touchup_chunk_replace(chunks[replace.chunk], scene.handle))?;
        }
        for moved in &frame.moves {
            let transform = Affine::translate(stage.offsets[moved.chunk]);
            check(touchup_chunk_set_transform(chunks[moved.chunk], transform.into()))?;
        }
        if frame.view.is_some() {
            check(touchup_canvas_set_view(canvas.handle, stage.view.into()))?;
        }
        Ok(())
    }

    /// Renders every pixel again.
    pub fn repaint(&self, stage: &Stage) -> Result<()> {
        self.render_with(stage, TouchupRenderOptions { full: 1, ..Default::default() })
    }

    /// Renders and waits.
    fn render(&self, stage: &Stage, profile: TouchupProfile) -> Result<()> {
        self.render_with(stage, TouchupRenderOptions { profile: profile as u32, ..Default::default() })
    }

    fn render_with(&self, stage: &Stage, options: TouchupRenderOptions) -> Result<()> {
        // SAFETY: the options are a reference, and the damage's pointer and count are a slice's.
        check(unsafe {
            match &self.surface {
                Surface::Canvas { canvas, .. } => touchup_canvas_render(
                    canvas.handle,
                    TouchupTarget::default(),
                    &options,
                    self.frame.handle,
                ),
                Surface::Submit { target, damage } => touchup_renderer_submit(
                    self.engine.0.handle,
                    self.scenes[0].handle,
                    target.handle,
                    damage.as_ptr(),
                    damage.len(),
                    color(stage.workload.background),
                    &options,
                    self.frame.handle,
                ),
            }
        })
    }
}

impl Surface {
    fn canvas(engine: &Engine, stage: &Stage, recorder: &mut Recorder) -> Result<Self> {
        let (width, height) = (stage.workload.width.into(), stage.workload.height.into());
        let options =
            TouchupCanvasOptions { background: color(stage.workload.background), ..Default::default() };
        // SAFETY: both pointers are references.
        let create =
            |out: &mut _| unsafe { touchup_canvas_create(engine.0.handle, width, height, &options, out) };
        let canvas = Owned::new(create, touchup_canvas_destroy)?;
        check(touchup_canvas_set_view(canvas.handle, stage.view.into()))?;
        let mut chunks = Vec::new();
        for (chunk, &offset) in stage.chunks.iter().zip(&stage.offsets) {
            let scene = new_scene()?;
            let clip = recorder.record_chunk(scene.handle, chunk)?;
            let options =
                TouchupChunkOptions { transform: Affine::translate(offset).into(), ..Default::default() };
            // SAFETY: both pointers are references.
            let added =
                output(|out| unsafe { touchup_canvas_add(canvas.handle, scene.handle, &options, out) })?;
            if let Some(clip) = clip {
                // SAFETY: null options are the defaults.
                check(unsafe { touchup_chunk_set_clip(added, clip.handle, null()) })?;
            }
            if let Some(filter) = chunk.shadow_blur.map(shadow).transpose()? {
                check(touchup_chunk_set_filter(added, filter.handle))?;
            }
            chunks.push(added);
        }
        Ok(Self::Canvas { canvas, chunks })
    }

    fn submit(engine: &Engine, (width, height): (u16, u16)) -> Result<Self> {
        let (width, height) = (width.into(), height.into());
        // SAFETY: null options are the defaults, and the out-pointer is a reference.
        let create =
            |out: &mut _| unsafe { touchup_target_create(engine.0.handle, width, height, null(), out) };
        Ok(Self::Submit { target: Owned::new(create, touchup_target_destroy)?, damage: Vec::new() })
    }

    fn target(&self) -> Result<TouchupTarget> {
        match self {
            Self::Canvas { canvas, .. } => {
                // SAFETY: the out-pointer is a reference.
                output(|out| unsafe { touchup_canvas_get_target(canvas.handle, out) })
            }
            Self::Submit { target, .. } => Ok(target.handle),
        }
    }
}

impl Subject for Touchup<'_> {
    fn record(&mut self, stage: &Stage, frame: &Frame) -> Result<()> {
        if let Surface::Submit { .. } = self.surface {
            let scene = self.scenes[0].handle;
            check(touchup_scene_clear(scene))?;
            let mut chunks = stage.chunks.iter().enumerate();
            return chunks
                .try_for_each(|(i, chunk)| self.recorder.record(scene, &chunk.ops, stage.transform(i)));
        }
        while self.scenes.len() < frame.replace.len() {
            self.scenes.push(new_scene()?);
        }
        for (replace, scene) in frame.replace.iter().zip(&self.scenes) {
            check(touchup_scene_clear(scene.handle))?;
            self.recorder.record(scene.handle, &replace.content.ops, Affine::IDENTITY)?;
        }
        Ok(())
    }

    /// Only passes a submit its damage: Touchup does its own culling, on the clock.
    fn cull(&mut self, stage: &Stage) {
        if let Surface::Submit { damage, .. } = &mut self.surface {
            damage.clear();
            damage.extend(stage.damage.iter().map(|rect| {
                let [x0, y0, x1, y1] = [rect.x0, rect.y0, rect.x1, rect.y1].map(|edge| edge as i32);
                TouchupRect { x0, y0, x1, y1 }
            }));
        }
    }

    fn draw(&mut self, stage: &Stage, frame: &Frame) -> Result<()> {
        self.edit(stage, frame)?;
        self.render(stage, TouchupProfile::Off)
    }

    fn picture(&mut self) -> Result<Picture> {
        let mut picture = Picture::blank(self.size.0, self.size.1);
        let pixels =
            TouchupPixels { data: picture.bytes.as_mut_ptr().cast(), length: picture.bytes.len(), stride: 0 };
        // SAFETY: `pixels` describes the picture's bytes, and null rectangles mean the whole target.
        check(unsafe { touchup_target_read(self.surface.target()?, null(), TOUCHUP_WHOLE_TARGET, pixels) })?;
        Ok(picture)
    }
}
