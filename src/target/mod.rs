//! Pixels that frames are painted into, and what each remembers of them.

pub(crate) mod outlet;
pub(crate) mod overlay;
pub(crate) mod repaint;
pub(crate) mod storage;

use std::sync::Arc;

use ash::vk;
use parking_lot::{Mutex, MutexGuard};

use self::outlet::Outlet;
use self::repaint::Repaint;
use crate::base::error::{Result, ensure, error, try_vec};
use crate::base::file::write_file;
use crate::base::limits::MAX_TARGET_SIZE;
use crate::base::pixels::{AlphaMode, BYTES_PER_PIXEL, PixelFormat, Pixels, Rows, make_straight};
use crate::damage::{History, Region};
use crate::export::png::encode_png;
use crate::frame::engine::Surface;
use crate::frame::scrolling::ScrollPlan;
use crate::geometry::{OutputTransform, Rect};
use crate::interop::Swapchain;
use crate::renderer::Renderer;

/// With more invalid rectangles than this, they are merged.
const MAX_INVALID: usize = 4096;

/// Where a target's pixels are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TargetKind {
    /// With the renderer, to be read back.
    #[default]
    Offscreen,
    /// In memory that the host passes with each render, and leaves unchanged in between.
    HostMemory,
    /// In the host's Vulkan images, one of which it lends with each render. The target knows what each shows.
    Vulkan,
    /// With the renderer, and each render blends them over a lent Vulkan image. Backdrop filters see that image.
    VulkanOverlay,
    /// In memory that OpenGL can import: see [`Target::export`].
    Exported,
    /// In a window: see [`Renderer::window`].
    Window,
}

/// How to create a [`Target`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TargetOptions {
    /// The buffer's, in pixels.
    pub width: u32,
    /// The buffer's, in pixels.
    pub height: u32,
    /// Where its pixels are.
    pub kind: TargetKind,
    /// The order of the bytes that the host gets.
    pub format: PixelFormat,
    /// The alpha mode of the bytes that the host gets.
    pub alpha: AlphaMode,
    /// How the picture lies in the pixels that the host gets. Every rectangle that goes with the target is in
    /// the buffer's coordinates; scenes and views are upright.
    pub transform: OutputTransform,
    /// For the Vulkan kinds, in place of `format`: `R8G8B8A8` or `B8G8R8A8`, whose `UNORM` and `SRGB` forms get the
    /// same sRGB bytes, or `R16G16B16A16_SFLOAT`, which gets linear light.
    pub vulkan_format: vk::Format,
}

impl TargetOptions {
    /// Offscreen, premultiplied RGBA8.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            kind: Default::default(),
            format: Default::default(),
            alpha: Default::default(),
            transform: Default::default(),
            vulkan_format: vk::Format::R8G8B8A8_UNORM,
        }
    }

    /// That of the upright picture, which is what is painted.
    pub(crate) fn size(&self) -> Rect {
        let (width, height) = self.transform.size((self.width, self.height));
        Rect::of_size(width, height)
    }

    /// Rectangles of the buffer, in the upright picture.
    fn upright(self, rects: &[Rect]) -> impl Iterator<Item = Rect> {
        rects.iter().map(move |&rect| self.transform.inverse().rect(rect, (self.width, self.height)))
    }
}

pub(crate) fn check_size(width: u32, height: u32) -> Result<()> {
    for (name, side) in [("width", width), ("height", height)] {
        ensure!(side > 0, InvalidArgument, "{name} is 0; it must be at least 1");
        ensure!(side <= MAX_TARGET_SIZE, LimitExceeded, "{name} is {side}; the limit is {MAX_TARGET_SIZE}");
    }
    Ok(())
}

/// Pixels to paint into. It remembers which state of a canvas it shows, so a host can rotate several.
///
/// A clone is the same target. Any thread may use it.
#[derive(Clone)]
pub struct Target(Arc<Shared>);

struct Shared {
    state: Arc<Mutex<TargetState>>,
    /// Its place among the renderer's targets.
    key: usize,
    renderer: Renderer,
}

impl Drop for Shared {
    fn drop(&mut self) {
        let mut targets = self.renderer.0.targets.lock();
        targets.remove(self.key).lock().detach(&mut self.renderer.0.engine.lock());
    }
}

/// Its rectangles are upright.
pub(crate) struct TargetState {
    pub options: TargetOptions,
    /// False from a recovery until its next use. It then has neither surface nor outlet.
    pub is_attached: bool,
    pub surface: Option<Surface>,
    /// Where the surface's pixels go on to.
    pub outlet: Option<Box<Outlet>>,
    /// A window's, while no outlet has it.
    pub idle_swapchain: Option<Swapchain>,
    /// Whether what the host has imported is the memory of a former device.
    pub awaits_export: bool,
    /// The view that it shows, and the moment in that view's history.
    pub shown: Option<(u64, u64)>,
    /// Where it does not show that.
    pub invalid: Vec<Rect>,
    /// Where the last frame was highlighted.
    pub tinted: Vec<Rect>,
    /// What each submission wrote.
    pub written: History,
    pub region: Region,
    pub scroll_plan: ScrollPlan,
    pub repaint: Repaint,
}

impl TargetState {
    /// It takes the swapchain only if it succeeds.
    fn new(renderer: &Renderer, options: TargetOptions, swapchain: &mut Option<Swapchain>) -> Result<Self> {
        check_size(options.width, options.height)?;
        let mut state = Self {
            options,
            is_attached: false,
            surface: None,
            outlet: None,
            idle_swapchain: swapchain.take(),
            awaits_export: false,
            shown: Default::default(),
            invalid: Default::default(),
            tinted: Default::default(),
            written: Default::default(),
            region: Default::default(),
            scroll_plan: Default::default(),
            repaint: Default::default(),
        };
        state.attach(renderer).inspect_err(|_| *swapchain = state.idle_swapchain.take())?;
        Ok(state)
    }

    pub fn size(&self) -> Rect {
        self.options.size()
    }

    /// A region's rectangles in the buffer's coordinates.
    pub fn in_buffer(&self, region: &Region) -> impl Iterator<Item = Rect> {
        let transform = self.options.transform;
        let size = self.size();
        region.rects().iter().map(move |&rect| transform.rect(rect, (size.width(), size.height())))
    }

    pub fn rows<'a>(&self, pixels: Pixels<'a>, format: PixelFormat) -> Result<Rows<'a>> {
        let TargetOptions { width, height, alpha, transform, .. } = self.options;
        pixels.rows((width, height), format, alpha, transform)
    }

    pub fn invalidate(&mut self, rects: impl IntoIterator<Item = Rect>) {
        if self.shown.is_none() {
            return;
        }
        self.invalid.extend(rects);
        if self.invalid.len() > MAX_INVALID {
            let mut merged = Region::default();
            merged.set(self.invalid.drain(..), self.options.size());
            match merged.rects() {
                rects if rects.len() <= MAX_INVALID / 2 => self.invalid.extend(rects),
                _ => self.invalid.push(merged.bounds()),
            }
        }
    }

    /// Reads the rectangles of `region`.
    fn read(&mut self, renderer: &Renderer, pixels: Pixels, format: PixelFormat) -> Result<()> {
        self.attach(renderer)?;
        let surface = self.surface.as_ref();
        let surface = surface
            .ok_or_else(|| error!(InvalidArgument, "target is host memory, which only its host holds"))?;
        let mut rows = self.rows(pixels, format)?;
        renderer.0.engine.lock().read(surface, self.options.size(), self.region.rects(), &mut rows)
    }

    /// Sets `region` to these rectangles of the buffer, or to all of it.
    pub fn select(&mut self, rects: Option<&[Rect]>) {
        let size = self.options.size();
        self.region.set(
            self.options.upright(rects.unwrap_or_default()).chain(rects.is_none().then_some(size)),
            size,
        );
    }

    fn select_written_since(&mut self, renderer: &Renderer, submission_id: u64) {
        // An id not yet issued is another renderer's, as a viewer holds after its server has restarted.
        let known = if submission_id > renderer.0.timeline.newest() { 0 } else { submission_id };
        self.region.set(self.written.since(known, self.options.size()), self.options.size());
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
        // Locked first, so that no recovery misses it.
        let mut targets = renderer.0.targets.lock();
        let state = Arc::new(Mutex::new(TargetState::new(renderer, options, &mut swapchain()?)?));
        let key = targets.insert(Arc::clone(&state));
        Ok(Self(Arc::new(Shared { state, key, renderer: renderer.clone() })))
    }

    pub(crate) fn state_for(&self, renderer: &Renderer) -> Result<MutexGuard<'_, TargetState>> {
        ensure!(
            Arc::ptr_eq(&renderer.0, &self.0.renderer.0),
            WrongOwner,
            "target belongs to another renderer"
        );
        Ok(self.0.state.lock())
    }

    pub(crate) fn attached_state(&self) -> Result<MutexGuard<'_, TargetState>> {
        let mut state = self.0.state.lock();
        state.attach(&self.0.renderer).map(|()| state)
    }

    /// Gives it new, transparent pixels.
    pub(crate) fn resize(&self, width: u32, height: u32) -> Result<()> {
        let mut state = self.0.state.lock();
        let newest = state.written.newest();
        let options = TargetOptions { width, height, ..state.options };
        let resized = match state.swapchain() {
            Some(swapchain) => TargetState::new(&self.0.renderer, options, swapchain)?,
            None => TargetState::new(&self.0.renderer, options, &mut state.idle_swapchain)?,
        };
        std::mem::replace(&mut *state, resized).detach(&mut self.0.renderer.0.engine.lock());
        state.written.forget_through(newest);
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
        let format = state.options.format;
        state.read(&self.0.renderer, pixels, format)
    }

    /// The id of the newest frame that wrote it, or 0.
    pub fn last_submission_id(&self) -> u64 {
        self.0.state.lock().written.newest()
    }

    /// What frames after this one wrote. For 0, or an id too old or not yet issued, that is everything.
    pub fn damage_since(&self, submission_id: u64) -> Vec<Rect> {
        let mut state = self.0.state.lock();
        state.select_written_since(&self.0.renderer, submission_id);
        state.in_buffer(&state.region).collect()
    }

    /// Reads only [`Self::damage_since`], and returns the id to pass next time. Start with 0.
    pub fn read_changes(&self, since: u64, pixels: Pixels) -> Result<u64> {
        let mut state = self.0.state.lock();
        state.select_written_since(&self.0.renderer, since);
        let format = state.options.format;
        state.read(&self.0.renderer, pixels, format)?;
        Ok(state.written.newest())
    }

    /// An offscreen target as a PNG file's bytes.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut state = self.0.state.lock();
        let TargetOptions { width, height, .. } = state.options;
        let mut pixels = try_vec(0, state.options.size().area() as usize * BYTES_PER_PIXEL, "the picture")?;
        state.select(None);
        let alpha = state.options.alpha;
        state.read(&self.0.renderer, Pixels::new(&mut pixels, 0), PixelFormat::Rgba8)?;
        drop(state);
        if alpha == AlphaMode::Premultiplied {
            make_straight(&mut pixels);
        }
        encode_png(&pixels, width, height)
    }

    /// Writes an offscreen target to a PNG file. If that fails, a file that was there is left as it was.
    pub fn save_png(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
        write_file(path.as_ref(), &self.to_png()?)
    }
}
