//! What a target holds, and what it remembers of its pixels. The public handle is in `crate::renderer`.
//!
//! `options` describes a target. `storage` holds its pixels on the renderer's device, and `outlet` carries them on to
//! a host's image, an exported texture or a window, unless `in_place` paints the host's image itself.
//! `repaint` chooses the pixels that each frame writes, with buffer
//! age, and `copies` makes images of them. [`TargetState`] ties them together.

mod copies;
mod in_place;
pub(crate) mod options;
pub(crate) mod outlet;
pub(crate) mod repaint;
pub(crate) mod storage;

use std::sync::Arc;

use parking_lot::Mutex;

use self::copies::Copied;
use self::in_place::InPlace;
use self::options::{TargetKind, TargetOptions};
use self::outlet::Lent;
use self::repaint::Repaint;
use self::storage::Storage;
use crate::base::conversion::Converter;
use crate::base::encoding::Encoding;
use crate::base::error::{Result, ensure};
use crate::base::grade::{Grade, Grading};
use crate::base::pixels::{Depth, Pixels, Rows};
use crate::base::wide::Wide;
use crate::damage::{History, Region};
use crate::frame::engine::Engine;
use crate::frame::job::Subject;
use crate::frame::scrolling::ScrollPlan;
use crate::geometry::Rect;
use crate::interop::dmabuf::{Buffer, Content};
use crate::interop::{self, Copy, Loan, Swapchain, VulkanAccess};
use crate::profile::timeline::Timeline;

/// With more invalid rectangles than this, they are merged.
const MAX_INVALID: usize = 4096;

/// A target's pixels, and what is known about them. All rectangles are in the upright picture's coordinates.
pub(crate) struct TargetState {
    pub options: TargetOptions,
    pub storage: Storage,
    /// The id of the view that the target shows, and the moment in that view's history.
    pub shown: Option<(u64, u64)>,
    /// Where the pixels do not match `shown`.
    pub invalid: Vec<Rect>,
    /// Where the last frame was highlighted.
    pub tinted: Vec<Rect>,
    /// What each submission wrote.
    pub written: History,
    /// The pixels that the call under way paints or reads.
    pub region: Region,
    pub scroll_plan: ScrollPlan,
    pub repaint: Repaint,
    copies: Vec<Copied>,
}

impl TargetState {
    /// Creates an attached target. `swapchain` is taken only on success.
    pub fn new(
        engine: &Mutex<Engine>,
        options: TargetOptions,
        grade: Option<Arc<Grade>>,
        swapchain: &mut Option<Swapchain>,
    ) -> Result<Self> {
        let options = TargetOptions { is_graded: grade.is_some(), ..options };
        options.check()?;
        let mut state = Self {
            options,
            storage: Storage { idle_swapchain: swapchain.take(), grade, ..Storage::default() },
            shown: Default::default(),
            invalid: Default::default(),
            tinted: Default::default(),
            written: Default::default(),
            region: Default::default(),
            scroll_plan: Default::default(),
            repaint: Default::default(),
            copies: Vec::new(),
        };
        state.attach(engine).inspect_err(|_| *swapchain = state.storage.idle_swapchain.take())?;
        Ok(state)
    }

    /// Makes the target's pixels, unless it has them. If that fails, the next call tries again.
    pub fn attach(&mut self, engine: &Mutex<Engine>) -> Result<()> {
        self.storage.attach(engine, self.options)
    }

    /// Frees all that the target has on a device whose last submission was `newest`.
    pub fn leave_device(&mut self, engine: &mut Engine, newest: u64) {
        self.storage.detach(engine);
        self.copies.clear();
        self.storage.awaits_export = self.options.kind == TargetKind::Exported;
        if self.options.kind != TargetKind::HostMemory {
            self.shown = None;
            self.written.forget_through(newest);
        }
    }

    pub fn check_subject(&self, subject: &Subject) -> Result<()> {
        let Subject::Canvas(viewed) = subject else { return Ok(()) };
        let Rect { x1: width, y1: height, .. } = self.size();
        let Rect { x1, y1, .. } = viewed.view().size;
        let upright = if self.options.transform.swaps_axes() { " when upright" } else { "" };
        ensure!(
            (width, height) == (x1, y1),
            InvalidArgument,
            "target is {width} x {height}{upright}, but the canvas is {x1} x {y1} in this view"
        );
        Ok(())
    }

    pub fn check_pixels<'a>(&self, pixels: Option<Pixels<'a>>, age: Option<u32>) -> Result<Option<Rows<'a>>> {
        let is_host = self.options.kind == TargetKind::HostMemory;
        ensure!(is_host || pixels.is_none(), InvalidArgument, "pixels is only for host-memory targets");
        ensure!(!is_host || pixels.is_some(), InvalidArgument, "pixels is needed for a host-memory target");
        ensure!(is_host || age.is_none(), InvalidArgument, "age is only for host-memory targets");
        pixels.map(|pixels| self.rows(pixels, self.options.encoding())).transpose()
    }

    pub fn check_access(&self, access: Option<&VulkanAccess>) -> Result<()> {
        let is_overlay = self.options.kind == TargetKind::VulkanOverlay;
        let is_vulkan = is_overlay || self.options.kind == TargetKind::Vulkan;
        ensure!(is_vulkan || access.is_none(), InvalidArgument, "vulkan is only for Vulkan targets");
        ensure!(!is_vulkan || access.is_some(), InvalidArgument, "vulkan is needed for a Vulkan target");
        access.filter(|_| self.storage.in_place.is_some()).map_or(Ok(()), InPlace::check)?;
        access.map_or(Ok(()), |access| access.check("vulkan", is_overlay))
    }

    pub fn check_dmabuf(&self, buffer: Option<&Buffer>) -> Result<()> {
        let TargetOptions { width, height, kind, format, alpha, .. } = self.options;
        let Some(buffer) = buffer else {
            ensure!(kind != TargetKind::Dmabuf, InvalidArgument, "dmabuf is needed for a dma-buf target");
            return Ok(());
        };
        ensure!(kind == TargetKind::Dmabuf, InvalidArgument, "dmabuf is only for dma-buf targets");
        let Rect { x1, y1, .. } = buffer.size;
        ensure!(
            buffer.size == Rect::of_size(width, height),
            InvalidArgument,
            "dmabuf is {x1} x {y1}, but the target is {width} x {height}"
        );
        ensure!(
            buffer.format.content == Content::Rgb(format, alpha),
            InvalidArgument,
            "dmabuf has the format {}, but the target's is {format:?} with the alpha mode {alpha:?}",
            buffer.format
        );
        Ok(())
    }

    pub fn check_texture(&self, texture: Option<&wgpu::Texture>) -> Result<()> {
        let TargetOptions { width, height, kind, texture_format, .. } = self.options;
        let Some(texture) = texture else {
            ensure!(kind != TargetKind::Wgpu, InvalidArgument, "texture is needed for a wgpu target");
            return Ok(());
        };
        ensure!(kind == TargetKind::Wgpu, InvalidArgument, "texture is only for wgpu targets");
        interop::check_texture(texture, Rect::of_size(width, height), texture_format, Copy::ToImage)
    }

    /// Takes a host's image for the frame whose damage is `region`. [`Storage::deliver`] must follow.
    pub fn borrow_image(
        &mut self,
        loan: Loan,
        background: Wide,
        is_submit: bool,
        max_rects: usize,
    ) -> Option<Lent> {
        match loan {
            Loan::Vulkan(access) if self.storage.in_place.is_some() => {
                Some(Lent::InPlace(self.widen_for_image(access, is_submit, max_rects)))
            }
            loan => self.storage.borrow_image(loan, &self.region, background),
        }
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

    /// A target that is not deep can change only the order of its bytes.
    pub fn rows<'a>(&self, pixels: Pixels<'a>, encoding: Encoding) -> Result<Rows<'a>> {
        let options @ TargetOptions { width, height, transform, .. } = self.options;
        let (from, to) = (options.space().coding(), encoding.coding());
        let depth = match &self.storage.grade {
            Some(grade) => Depth::Graded(Grading::new(from, Arc::clone(grade), to)),
            None if options.is_deep() => Depth::Converted(Converter::new(from, to)),
            None => Depth::Bytes,
        };
        pixels.rows((width, height), encoding, transform, depth)
    }

    /// Forgets what the target, its buffers and its readers hold, since every pixel now comes out differently.
    pub fn note_regraded(&mut self) {
        self.shown = None;
        self.copies.clear();
        self.repaint.is_all_changed = true;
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
    pub fn read(&mut self, engine: &Mutex<Engine>, pixels: Pixels, encoding: Encoding) -> Result<()> {
        self.attach(engine)?;
        let surface = self.surface()?;
        let mut rows = self.rows(pixels, encoding)?;
        engine.lock().read(surface, self.options.size(), self.region.rects(), &mut rows)
    }

    /// Sets `region` to these rectangles of the buffer, or to all of it.
    pub fn select(&mut self, rects: Option<&[Rect]>) {
        let size = self.options.size();
        self.region.set(
            self.options.upright(rects.unwrap_or_default()).chain(rects.is_none().then_some(size)),
            size,
        );
    }

    pub fn select_written_since(&mut self, timeline: &Timeline, submission_id: u64) {
        // An id not yet issued is another renderer's, as a viewer holds after its server has restarted.
        let known = if submission_id > timeline.newest() { 0 } else { submission_id };
        self.region.set(self.written.since(known, self.options.size()), self.options.size());
    }
}
