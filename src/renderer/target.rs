//! The public handle to a target, which locks the state that `crate::target` defines.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use super::Renderer;
use crate::base::encoding::Encoding;
use crate::base::error::{Result, ensure, error, try_vec};
use crate::base::file::write_file;
use crate::base::grade::{ColorTransform, Grade};
use crate::base::pixels::{AlphaMode, Pixels, make_straight};
use crate::export::png::{encode_png, png_encoding};
use crate::frame::HAS_GPU;
use crate::frame::engine::Engine;
use crate::geometry::Rect;
use crate::gpu::Device;
use crate::image::Image;
use crate::interop::{Export, ExportedSemaphores, PresentMode, Swapchain, Turns};
use crate::profile::interludes;
use crate::target::TargetState;
use crate::target::options::{TargetKind, TargetOptions};
use crate::target::outlet::Kind;

/// Pixels to paint into. It remembers which state of a canvas it shows, so a host can rotate several.
///
/// A clone is the same target. Any thread may use it.
#[derive(Clone)]
pub struct Target(Arc<Shared>);

struct Shared {
    state: Arc<Mutex<TargetState>>,
    /// The target's key in the renderer's list of targets.
    key: usize,
    renderer: Renderer,
    /// What the latest submit over its pixels has drawn them from.
    kept_copy: Mutex<Option<Image>>,
}

impl Drop for Shared {
    fn drop(&mut self) {
        let mut targets = self.renderer.0.targets.lock();
        targets.remove(self.key).lock().storage.detach(&mut self.renderer.0.engine.lock());
    }
}

impl Target {
    pub(crate) fn new(renderer: &Renderer, options: TargetOptions) -> Result<Self> {
        Self::with_swapchain(renderer, options, || Ok(None))
    }

    pub(crate) fn with_swapchain(
        renderer: &Renderer,
        options: TargetOptions,
        swapchain: impl FnOnce() -> Result<Option<Swapchain>>,
    ) -> Result<Self> {
        // The list is locked first, so that a recovery cannot miss the new target.
        let mut targets = renderer.0.targets.lock();
        let state =
            Arc::new(Mutex::new(TargetState::new(&renderer.0.engine, options, None, &mut swapchain()?)?));
        let key = targets.insert(Arc::clone(&state));
        Ok(Self(Arc::new(Shared { state, key, renderer: renderer.clone(), kept_copy: Mutex::default() })))
    }

    pub(crate) fn state_for(&self, renderer: &Renderer) -> Result<MutexGuard<'_, TargetState>> {
        ensure!(
            Arc::ptr_eq(&renderer.0, &self.0.renderer.0),
            WrongOwner,
            "target belongs to another renderer"
        );
        Ok(interludes::lock(&self.0.state))
    }

    pub(crate) fn attached_state(&self) -> Result<MutexGuard<'_, TargetState>> {
        let mut state = self.0.state.lock();
        state.attach(&self.0.renderer.0.engine).map(|()| state)
    }

    /// Gives the target new, transparent pixels.
    pub(crate) fn resize(&self, width: u32, height: u32) -> Result<()> {
        let mut state = self.0.state.lock();
        let (options, grade) =
            (TargetOptions { width, height, ..state.options }, state.storage.grade.clone());
        self.remake(&mut state, options, grade)
    }

    /// Replaces the state by a new one. If that fails, nothing has changed.
    fn remake(
        &self,
        state: &mut TargetState,
        options: TargetOptions,
        grade: Option<Arc<Grade>>,
    ) -> Result<()> {
        let (engine, newest) = (&self.0.renderer.0.engine, state.written.newest());
        let remade = match state.storage.swapchain() {
            Some(swapchain) => TargetState::new(engine, options, grade, swapchain)?,
            None => TargetState::new(engine, options, grade, &mut state.storage.idle_swapchain)?,
        };
        std::mem::replace(state, remade).storage.detach(&mut engine.lock());
        state.written.forget_through(newest);
        Ok(())
    }

    /// Gives it a colour transform, or none. A canvas's next render repaints all of it, and so must the next submit.
    ///
    /// An overlay, an exported target and a format of floats cannot have one.
    pub fn set_color_transform(&self, transform: Option<&ColorTransform>) -> Result<()> {
        let transform = transform.filter(|&it| *it != ColorTransform::default());
        let grade = transform.map(Grade::new).transpose()?.map(Arc::new);
        let mut state = self.attached_state()?;
        let options = state.options;
        let _shield = self.0.renderer.shield_host();
        match (grade, options.is_graded) {
            (None, false) => return Ok(()),
            (Some(grade), true) => {
                state.storage.set_grade(&mut self.0.renderer.0.engine.lock(), grade, options)?
            }
            // A graded target keeps its pixels wide.
            (grade, _) => self.remake(&mut state, options, grade)?,
        }
        state.note_regraded();
        Ok(())
    }

    /// Its size, kind and format.
    pub fn options(&self) -> TargetOptions {
        self.0.state.lock().options
    }

    /// Says that these pixels, or with `None` all, no longer show the canvas. Its next render paints them.
    pub fn invalidate(&self, rects: Option<&[Rect]>) {
        let mut state = self.0.state.lock();
        let options = state.options;
        match rects {
            Some(rects) => state.invalidate(options.upright(rects)),
            None => state.shown = None,
        }
    }

    /// Copies these rectangles of an offscreen target, or with `None` all of it, to the same places in
    /// `pixels`. It waits for frames in flight.
    pub fn read(&self, rects: Option<&[Rect]>, pixels: Pixels) -> Result<()> {
        let mut state = self.0.state.lock();
        state.select(rects);
        let encoding = state.options.read_encoding();
        self.read_selected(&mut state, pixels, encoding)
    }

    fn read_selected(&self, state: &mut TargetState, pixels: Pixels, encoding: Encoding) -> Result<()> {
        let renderer = &self.0.renderer;
        let _shield = renderer.shield_host();
        state
            .read(&renderer.0.engine, pixels, encoding)
            .or_else(|cause| renderer.check_alive().and(Err(cause)))
    }

    /// The id of the newest frame that wrote to the target, or 0.
    pub fn last_submission_id(&self) -> u64 {
        self.0.state.lock().written.newest()
    }

    /// The pixels that frames after `submission_id` wrote. For 0, or an id too old or not yet issued, that is
    /// everything.
    pub fn damage_since(&self, submission_id: u64) -> Vec<Rect> {
        let mut state = self.0.state.lock();
        state.select_written_since(&self.0.renderer.0.timeline, submission_id);
        state.in_buffer(&state.region).collect()
    }

    /// Reads only [`Self::damage_since`], and returns the id to pass next time. Start with 0.
    pub fn read_changes(&self, since: u64, pixels: Pixels) -> Result<u64> {
        let mut state = self.0.state.lock();
        state.select_written_since(&self.0.renderer.0.timeline, since);
        let encoding = state.options.read_encoding();
        self.read_selected(&mut state, pixels, encoding)?;
        Ok(state.written.newest())
    }

    /// An image with a copy of the pixels that [`Self::read`] gives. On the GPU back end they stay on the GPU, without a
    /// wait, and only this renderer can draw them.
    pub fn to_image(&self) -> Result<Image> {
        self.copying(TargetState::new_image)
    }

    /// Brings an image from [`Self::to_image`] up to date. Only what has changed is copied, and canvases repaint only
    /// where that shows.
    pub fn update_image(&self, image: &Image) -> Result<()> {
        self.copying(|state, engine| state.update_image(engine, image))
    }

    /// As [`Self::to_image`], into an image that the target keeps, so that the next call copies only what has changed.
    pub(super) fn kept_copy(&self) -> Result<Image> {
        let mut kept = self.0.kept_copy.lock();
        // After a resize or a recovery, the image may no longer suit the target.
        let updated = kept.take().filter(|image| self.update_image(image).is_ok());
        Ok(kept.insert(updated.map_or_else(|| self.to_image(), Ok)?).clone())
    }

    fn copying<T>(&self, copy: impl FnOnce(&mut TargetState, &Mutex<Engine>) -> Result<T>) -> Result<T> {
        let renderer = &self.0.renderer;
        let mut state = self.attached_state()?;
        let _shield = renderer.shield_host();
        let copied = copy(&mut state, &renderer.0.engine);
        renderer.check_alive().and(copied)
    }

    /// An offscreen target as a PNG file's bytes. A target with over 8 bits a channel gives 16.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut state = self.0.state.lock();
        let options @ TargetOptions { width, height, .. } = state.options;
        let encoding = png_encoding(options.encoding());
        let mut pixels =
            try_vec(0, options.size().area() as usize * encoding.format.pixel_bytes(), "the picture")?;
        state.select(None);
        let read = if options.is_deep() { encoding } else { Encoding { alpha: options.alpha, ..encoding } };
        self.read_selected(&mut state, Pixels::new(&mut pixels, 0), read)?;
        drop(state);
        if read.alpha == AlphaMode::Premultiplied {
            make_straight(&mut pixels);
        }
        encode_png(pixels, width, height, encoding)
    }

    /// Writes an offscreen target to a PNG file. If that fails, a file that was there is left as it was.
    pub fn save_png(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
        write_file(path.as_ref(), &self.to_png()?)
    }

    /// Resizes a window's target, in pixels. The picture starts again, transparent.
    pub fn resize_window(&self, width: u32, height: u32) -> Result<()> {
        let options = self.options();
        ensure!(options.kind == TargetKind::Window, InvalidArgument, "target is not a window");
        if (width, height) == (options.width, options.height) { Ok(()) } else { self.resize(width, height) }
    }

    /// Sets when a window shows its later frames.
    pub fn set_present_mode(&self, mode: PresentMode) -> Result<()> {
        let mut state = self.attached_state()?;
        let swapchain = state.storage.swapchain().and_then(Option::as_mut);
        swapchain.ok_or_else(|| error!(InvalidArgument, "target is not a window"))?.set_present_mode(mode);
        Ok(())
    }

    /// A new file descriptor for the memory of a [`TargetKind::Exported`] target.
    pub fn export(&self) -> Result<Export> {
        let mut state = self.attached_state()?;
        let export = match state.storage.outlet.as_ref().map(|outlet| &outlet.kind) {
            Some(Kind::Exported(image, _)) => image.export(),
            _ => Err(error!(InvalidArgument, "target is not of the exported kind")),
        };
        export.inspect(|_| state.storage.awaits_export = false)
    }

    /// New file descriptors for the two semaphores of a [`TargetKind::Exported`] target.
    pub fn export_semaphores(&self) -> Result<ExportedSemaphores> {
        self.with_turns(Turns::export)
    }

    /// Passes an exported target to OpenGL, in the general layout: signals `ready` once the frames so far are
    /// complete. It does not wait. Renders into the target are refused until [`Self::take_back`].
    pub fn hand_over(&self) -> Result<()> {
        self.with_turns(Turns::hand_over)
    }

    /// Has the GPU wait for `done` before any later frame. OpenGL must have waited for `ready`, signalled `done` with
    /// the general layout, and flushed. It does not wait.
    pub fn take_back(&self) -> Result<()> {
        self.with_turns(Turns::take_back)
    }

    fn with_turns<T>(&self, work: impl FnOnce(&mut Turns, &Device) -> Result<T>) -> Result<T> {
        let mut state = self.attached_state()?;
        let turns = state.storage.turns();
        let turns = turns.ok_or_else(|| error!(InvalidArgument, "target is not of the exported kind"))?;
        let engine = self.0.renderer.0.engine.lock();
        let device = engine.backends.gpu.as_ref().expect(HAS_GPU).device();
        device.check_alive()?;
        work(turns, device)
    }
}
