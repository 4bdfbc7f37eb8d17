//! Reads and writes a lent Vulkan image, with the barriers and semaphores around that.
//!
//! Each use is a command buffer of its own, between two barriers that order it against everything else on the queue,
//! the host's work included. wgpu learns only of an image that is painted as a surface.

use std::sync::Arc;

use ash::vk::{self, AccessFlags, ImageLayout, PipelineStageFlags};
use wgpu::CommandBuffer;

use super::direct::{IN_GENERAL_LAYOUT, surface_of};
use super::dmabuf::Release;
use super::kernel::{HostView, Kernel, Own};
use super::{Direct, Vulkan, VulkanAccess, VulkanSemaphore};
use crate::base::error::Result;
use crate::geometry::Rect;
use crate::gpu::{Conversion, Device, Fetch, HostParams, Mirror, Painter, Surface};

const IS_VULKAN: &str = "only a Vulkan device has such images";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Copy {
    ToMirror,
    ToImage,
}

/// How pixels get to and from a host's image.
#[derive(Clone)]
pub(crate) enum Way {
    Mirror(Arc<Mirror>),
    Direct(Arc<Direct>),
}

/// The use of one image, from the moment that the host lends it until [`Self::finish`] gives it back.
pub(crate) struct Handover {
    /// `layouts[0]` is kept up to date as commands are recorded. The waits go with the first submission.
    access: VulkanAccess,
    /// What the commands that have not been submitted yet use.
    used: Vec<Box<dyn Send>>,
    /// For an image that is shared with another API: the owner that keeps the image alive.
    shared: Option<Arc<dyn Send + Sync>>,
    /// For a dma-buf, whose other users may be other devices.
    release: Option<Release>,
    /// Whether Touchup's queue family owns the image. If not, the next barrier acquires it.
    is_acquired: bool,
    commands: Vec<CommandBuffer>,
}

impl Handover {
    pub fn new(access: VulkanAccess) -> Self {
        Self {
            access,
            used: Vec::new(),
            shared: None,
            release: None,
            is_acquired: true,
            commands: Vec::new(),
        }
    }

    pub(super) fn shared(self, owner: Arc<dyn Send + Sync>) -> Self {
        Self { shared: Some(owner), is_acquired: !self.access.keeps_pixels(), ..self }
    }

    pub(super) fn foreign(self, owner: Arc<dyn Send + Sync>, release: Release) -> Self {
        Self { release: Some(release), ..self.shared(owner) }
    }

    /// The id of the dma-buf that the image belongs to.
    pub fn dmabuf_id(&self) -> Option<u64> {
        self.release.as_ref().map(Release::buffer_id)
    }

    /// Gives the image back, and goes on with another of the same owner, which is in the same layout.
    pub fn move_on(&mut self, device: &Device, image: vk::Image) {
        self.give_back(device);
        self.access.image = image;
    }

    /// Keeps something until the next submission is complete.
    pub fn keep(&mut self, used: impl Send + 'static) {
        self.used.push(Box::new(used));
    }

    pub fn access(&self) -> &VulkanAccess {
        &self.access
    }

    /// Adds commands that wgpu recorded to the next submission.
    pub fn push(&mut self, commands: CommandBuffer) {
        self.commands.push(commands);
    }

    /// Adds commands that write rectangles of a picture into the image. `in_image` are the same rectangles there.
    pub fn deliver(
        &mut self,
        (painter, way): (&Painter, &Way),
        (picture, conversion): (&Surface, &Conversion),
        [rects, in_image]: [&[Rect]; 2],
    ) -> Result<()> {
        let device = painter.device();
        match way {
            Way::Mirror(mirror) => {
                if conversion.blends {
                    self.copy(device, mirror, Copy::ToMirror, in_image);
                }
                self.push(painter.deliver(picture, conversion, rects, mirror));
                self.copy(device, mirror, Copy::ToImage, in_image);
                Ok(())
            }
            Way::Direct(direct) => {
                self.transition(device, picture, wgpu::TextureUses::RESOURCE);
                let own = Own::Texture(
                    picture.texture().create_view(&Default::default()),
                    conversion.grade.clone(),
                );
                let kernel = direct.deliver.as_ref().expect("a target's images can be written");
                self.run(
                    device,
                    (direct, kernel),
                    own,
                    &direct.layout.delivering(picture, conversion, rects, true),
                )
            }
        }
    }

    /// Adds commands that read the image into the texel buffer. `in_image` are the rectangles that are read, and `scratch`
    /// is as in [`Painter::fetch`].
    pub fn fetch(
        &mut self,
        (painter, way): (&Painter, &Way),
        fetches: &[Fetch],
        in_image: &[Rect],
        scratch: u32,
    ) -> Result<()> {
        match way {
            Way::Mirror(mirror) => {
                self.copy(painter.device(), mirror, Copy::ToMirror, in_image);
                self.push(painter.fetch(mirror, fetches, scratch));
                Ok(())
            }
            Way::Direct(direct) => {
                let all: Vec<_> =
                    fetches.iter().flat_map(|fetch| direct.layout.fetching(fetch, scratch)).collect();
                self.run(
                    painter.device(),
                    (direct, &direct.fetch),
                    Own::Buffer(painter.texels().clone()),
                    &all,
                )
            }
        }
    }

    /// Adds commands that sample rectangles of the image into a mirror of its codes.
    pub fn sample(
        &mut self,
        device: &Device,
        direct: &Direct,
        mirror: &Arc<Mirror>,
        rects: &[Rect],
    ) -> Result<()> {
        let all: Vec<_> = rects.iter().map(|&rect| direct.layout.copying(rect, mirror.stride)).collect();
        self.keep(Arc::clone(mirror));
        self.run(device, (direct, &direct.fetch), Own::Buffer(mirror.buffer().clone()), &all)
    }

    /// Makes the image ready to be painted, after the host's semaphores. It must be one that [`surface_of`] takes, and
    /// [`Self::end_painting`] must follow.
    pub fn begin_painting(&mut self, painter: &Painter, size: Rect) -> Result<Surface> {
        let barrier = self.change_layout(painter.device(), ImageLayout::GENERAL, false);
        // SAFETY: the host vouched for the image and its layout.
        self.record(painter.device(), |raw, commands| unsafe { order(raw, commands, &[barrier]) });
        self.flush(painter.device())?;
        // SAFETY: the host vouched for the image's size, format and usage.
        unsafe { surface_of(painter, self.access.image, size) }
    }

    /// Has wgpu leave the image in the layout that it found.
    pub fn end_painting(&mut self, device: &Device, surface: Surface) {
        self.transition(device, &surface, IN_GENERAL_LAYOUT);
    }

    fn transition(&mut self, device: &Device, surface: &Surface, state: wgpu::TextureUses) {
        let mut encoder = device.encoder();
        let transition = wgpu::TextureTransition { texture: surface.texture(), selector: None, state };
        encoder.transition_resources(std::iter::empty(), std::iter::once(transition));
        self.push(encoder.finish());
    }

    fn run(
        &mut self,
        device: &Device,
        (direct, kernel): (&Direct, &Arc<Kernel>),
        own: Own,
        all: &[HostParams],
    ) -> Result<()> {
        let layout = match self.access.layouts[1] {
            // A shared presentable image must be in this layout for every use.
            layout @ ImageLayout::SHARED_PRESENT_KHR => layout,
            _ if direct.deliver.is_some() => ImageLayout::GENERAL,
            layout @ ImageLayout::GENERAL => layout,
            _ => ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        };
        let view = HostView {
            image: self.access.image,
            layout,
            format: direct.format,
            components: direct.components,
        };
        // SAFETY: the host vouched for the image, its format and its usage.
        let Some(bindings) = (unsafe { kernel.bind(view, own) })? else { return Ok(()) };
        let barrier = self.change_layout(device, layout, false);
        // SAFETY: the host vouched for the image's size, which the dispatches were made for.
        self.record(device, |raw, commands| unsafe {
            order(raw, commands, &[barrier]);
            bindings.dispatch(commands, all, || order(raw, commands, &[]));
            order(raw, commands, &[]);
        });
        self.keep(bindings);
        Ok(())
    }

    /// Adds a copy of rectangles that lie inside the mirror.
    pub fn copy(&mut self, device: &Device, mirror: &Arc<Mirror>, direction: Copy, rects: &[Rect]) {
        assert!(rects.iter().all(|rect| rect.intersect(mirror.size) == *rect), "a copy lies in the image");
        self.copy_rows(device, (mirror, 0, mirror.encoding.format.pixel_bytes() as u32), direction, rects);
    }

    /// As [`Self::copy`], for an image that starts at a row of the mirror, and has pixels of this many bytes.
    pub fn copy_rows(
        &mut self,
        device: &Device,
        (mirror, first_row, pixel_bytes): (&Arc<Mirror>, u32, u32),
        direction: Copy,
        rects: &[Rect],
    ) {
        if rects.is_empty() {
            return;
        }
        self.keep(Arc::clone(mirror));
        let stride = mirror.row_bytes() / pixel_bytes;
        let region = |rect: &Rect| vk::BufferImageCopy {
            buffer_offset: (u64::from(first_row + rect.y0 as u32) * u64::from(stride) + rect.x0 as u64)
                * u64::from(pixel_bytes),
            buffer_row_length: stride,
            buffer_image_height: 0,
            image_subresource: vk::ImageSubresourceLayers::default()
                .aspect_mask(vk::ImageAspectFlags::COLOR)
                .layer_count(1),
            image_offset: vk::Offset3D { x: rect.x0, y: rect.y0, z: 0 },
            image_extent: vk::Extent3D { width: rect.width(), height: rect.height(), depth: 1 },
        };
        let (regions, image): (Vec<_>, _) = (rects.iter().map(region).collect(), self.access.image);
        // SAFETY: the handle is only read, and `submit` keeps the buffer until the commands are done.
        let buffer = unsafe { mirror.buffer().as_hal::<Vulkan>().map(|it| it.raw_handle()) };
        // On a lost device the buffer is already destroyed. The submission reports the loss.
        let Some(buffer) = buffer else { return };
        let layout = match direction {
            // A shared presentable image must be in this layout for every use.
            _ if self.access.layouts[1] == ImageLayout::SHARED_PRESENT_KHR => ImageLayout::SHARED_PRESENT_KHR,
            // A change of layout counts as a write, and others may be reading a dma-buf.
            _ if self.release.is_some() => ImageLayout::GENERAL,
            Copy::ToMirror => ImageLayout::TRANSFER_SRC_OPTIMAL,
            Copy::ToImage => ImageLayout::TRANSFER_DST_OPTIMAL,
        };
        let barrier = self.change_layout(device, layout, false);
        self.record(device, |raw, commands| {
            // SAFETY: the host vouched for the image and its size, which is the mirror's.
            unsafe {
                order(raw, commands, &[barrier]);
                match direction {
                    Copy::ToMirror => raw.cmd_copy_image_to_buffer(commands, image, layout, buffer, &regions),
                    Copy::ToImage => raw.cmd_copy_buffer_to_image(commands, buffer, image, layout, &regions),
                }
                order(raw, commands, &[]);
            }
        });
    }

    /// Submits what has been added, after the host's semaphores.
    pub fn flush(&mut self, device: &Device) -> Result<()> {
        self.submit(device, false, false).map(drop)
    }

    /// Submits what has been added, gives the image back, and signals. Returns the submission's id.
    pub fn finish(mut self, device: &Device, ends_frame: bool) -> Result<u64> {
        self.give_back(device);
        let id = self.submit(device, true, ends_frame)?;
        self.release.map_or(Ok(()), |release| release.leave_fence(device, id)).map(|()| id)
    }

    fn give_back(&mut self, device: &Device) {
        // An image that was never acquired cannot be released.
        let barrier = self
            .is_acquired
            .then(|| self.change_layout(device, self.access.layouts[1], self.shared.is_some()));
        // SAFETY: the host vouched for the image and its layout.
        self.record(device, |raw, commands| unsafe { order(raw, commands, barrier.as_slice()) });
    }

    fn change_layout(
        &mut self,
        device: &Device,
        layout: ImageLayout,
        releases: bool,
    ) -> vk::ImageMemoryBarrier<'static> {
        // SAFETY: the raw device is only read.
        let own = unsafe { device.raw().as_hal::<Vulkan>() }.expect(IS_VULKAN).queue_family_index();
        let other =
            if self.release.is_some() { vk::QUEUE_FAMILY_FOREIGN_EXT } else { vk::QUEUE_FAMILY_EXTERNAL };
        let family = |is_own| if is_own { own } else { other };
        let (from, to) = match (std::mem::replace(&mut self.is_acquired, !releases), !releases) {
            (true, true) => (vk::QUEUE_FAMILY_IGNORED, vk::QUEUE_FAMILY_IGNORED),
            (was_own, is_own) => (family(was_own), family(is_own)),
        };
        let range = vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        vk::ImageMemoryBarrier::default()
            .image(self.access.image)
            .subresource_range(range.level_count(1).layer_count(1))
            .src_access_mask(AccessFlags::MEMORY_WRITE)
            .dst_access_mask(AccessFlags::MEMORY_READ | AccessFlags::MEMORY_WRITE)
            .old_layout(std::mem::replace(&mut self.access.layouts[0], layout))
            .new_layout(layout)
            .src_queue_family_index(from)
            .dst_queue_family_index(to)
    }

    fn record(&mut self, device: &Device, record: impl FnOnce(&ash::Device, vk::CommandBuffer)) {
        let mut encoder = device.encoder();
        // SAFETY: nothing is destroyed, and the command buffer is left open. A lost device has none, and the
        // submission reports that.
        unsafe {
            let raw = device.raw().as_hal::<Vulkan>().expect(IS_VULKAN);
            encoder.as_hal_mut::<Vulkan, _, _>(|encoder| {
                encoder.map(|encoder| record(raw.raw_device(), encoder.raw_handle()))
            });
        }
        self.commands.push(encoder.finish());
    }

    fn submit(&mut self, device: &Device, signals: bool, ends_frame: bool) -> Result<u64> {
        let waits = std::mem::take(&mut self.access.waits);
        let signals = if signals { &self.access.signals[..] } else { &[] };
        let used = (std::mem::take(&mut self.used), self.shared.clone());
        with_semaphores(device, &waits, signals, || {
            device.submit_unstaged(self.commands.drain(..), used, ends_frame)
        })
    }
}

/// Has the submission that `submit` makes wait for and signal semaphores. The caller must have the painter, so that
/// no other submission takes them.
pub(super) fn with_semaphores(
    device: &Device,
    waits: &[VulkanSemaphore],
    signals: &[VulkanSemaphore],
    submit: impl FnOnce() -> Result<u64>,
) -> Result<u64> {
    // SAFETY: nothing is destroyed.
    let queue = unsafe { device.queue().as_hal::<Vulkan>() }.expect(IS_VULKAN);
    for wait in waits {
        queue.add_wait_semaphore(wait.semaphore, wait.value, PipelineStageFlags::ALL_COMMANDS)
    }
    for signal in signals {
        queue.add_signal_semaphore(signal.semaphore, signal.value);
    }
    let id = submit();
    // A failed submission must not leave its semaphores to the next one.
    for wait in waits {
        queue.remove_wait_semaphore(wait.semaphore);
    }
    for signal in signals {
        queue.remove_signal_semaphore(signal.semaphore);
    }
    id
}

/// Orders all earlier commands before all later ones.
unsafe fn order(device: &ash::Device, commands: vk::CommandBuffer, images: &[vk::ImageMemoryBarrier]) {
    let memory = vk::MemoryBarrier::default()
        .src_access_mask(AccessFlags::MEMORY_WRITE)
        .dst_access_mask(AccessFlags::MEMORY_READ | AccessFlags::MEMORY_WRITE);
    let all = PipelineStageFlags::ALL_COMMANDS;
    let flags = vk::DependencyFlags::empty();
    // SAFETY: the caller vouches for the command buffer and the images.
    unsafe { device.cmd_pipeline_barrier(commands, all, all, flags, &[memory], &[], images) };
}
