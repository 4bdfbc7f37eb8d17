//! Carries a target's retained picture on to a host's Vulkan image, wgpu texture or dma-buf, an exported texture or a window.

use std::sync::Arc;

use ash::vk::ImageUsageFlags;

use ash::vk;
use parking_lot::Mutex;

use super::in_place::PaintedImage;
use super::options::{TargetKind, TargetOptions};
use crate::base::error::{Result, error};
use crate::base::pixels::AlphaMode;
use crate::base::space::Space;
use crate::damage::{Cap, History, Region};
use crate::frame::engine::Engine;
use crate::frame::job::Submitted;
use crate::frame::overlay::{Overlay, Underlay};
use crate::frame::{HAS_GPU, needs_gpu};
use crate::geometry::{OutputTransform, Rect};
use crate::gpu::{self, Mirror};
use crate::interop::{self, Copy, ExportedImage, Handover, Refusal, Swapchain, Way};
use crate::profile::interludes;

/// A target remembers what this many of the host's images show. Any other image gets the whole picture.
pub(super) const MAX_IMAGES: usize = 8;
/// The same for textures. They are fewer, because remembering one keeps it alive.
const MAX_TEXTURES: usize = 3;
/// A window that refuses a frame this often, each time with a new swapchain, is left for a later render.
const PRESENT_ATTEMPTS: usize = 3;

/// Where an outlet delivers. Each `u64` is the moment in `Outlet::painted` that those pixels show, or 0 for none.
pub(crate) enum Kind {
    /// The host's images, least recently used first.
    Host(Vec<(ImageId, u64)>),
    Overlay(Overlay),
    Exported(ExportedImage, u64),
    /// The swapchain is `None` only when it has been taken from an outlet that is about to be dropped.
    Window(Option<Swapchain>, u64),
}

pub(crate) struct Outlet {
    pub kind: Kind,
    pub(super) way: Way,
    pub(super) transform: OutputTransform,
    /// Whether the retained picture has straight alpha.
    is_straight: bool,
    space: Space,
    pub(super) grade: Option<wgpu::Buffer>,
    /// What was painted, upright.
    painted: History,
    /// What the last frame delivered.
    pub region: Region,
    cap: Cap,
}

/// How a frame's painting went.
pub(crate) struct Painted<'a> {
    pub outcome: &'a mut Option<Result<Submitted>>,
    pub is_submit: bool,
    pub max_rects: usize,
}

impl Outlet {
    /// Creates the outlet that the options ask for. `swapchain` is taken only on success.
    pub fn new(
        engine: &mut Engine,
        options: &TargetOptions,
        swapchain: &mut Option<Swapchain>,
    ) -> Result<Self> {
        let painter = engine.backends.gpu.as_mut().ok_or_else(needs_gpu)?;
        let encoding = match (options.kind, &swapchain) {
            (_, Some(swapchain)) => swapchain.encoding(options.alpha),
            (TargetKind::Window, None) => {
                return Err(error!(InvalidArgument, "kind is a window; create that target from the window"));
            }
            (TargetKind::Exported | TargetKind::Dmabuf, _) => options.encoding(),
            (TargetKind::Wgpu, _) => {
                interop::check_texture_format(painter.device(), options.texture_format)?;
                options.encoding()
            }
            _ => {
                interop::check_format(painter.device(), options.vulkan_format)?;
                options.encoding()
            }
        };
        let size = Rect::of_size(options.width, options.height);
        let is_vulkan = matches!(options.kind, TargetKind::Vulkan | TargetKind::VulkanOverlay);
        let way = match interop::storage_format(options.vulkan_format, options.vulkan_usage)
            .filter(|_| is_vulkan)
        {
            Some(stored) => {
                let kernels = &mut engine.backends.host_kernels;
                Way::Direct(Arc::new(kernels.for_target(
                    painter,
                    (options.vulkan_format, stored),
                    (size, encoding),
                    options.is_graded,
                )?))
            }
            None => {
                let needed = match options.kind {
                    TargetKind::Vulkan => ImageUsageFlags::TRANSFER_DST,
                    TargetKind::VulkanOverlay => {
                        ImageUsageFlags::TRANSFER_SRC | ImageUsageFlags::TRANSFER_DST
                    }
                    _ => ImageUsageFlags::empty(),
                };
                interop::check_usage(options.vulkan_usage, needed, options.vulkan_format)?;
                Way::Mirror(Arc::new(painter.create_mirror(size, encoding)?))
            }
        };
        let kind = match (options.kind, swapchain.take()) {
            (_, Some(swapchain)) => Kind::Window(Some(swapchain), 0),
            (TargetKind::Exported, _) => Kind::Exported(ExportedImage::new(painter, mirror_of(&way))?, 1),
            (TargetKind::VulkanOverlay, _) => Kind::Overlay(Overlay::new(options.size())),
            _ => Kind::Host(Vec::new()),
        };
        let mut painted = History::default();
        let region = Region::default();
        let cap = Cap::default();
        painted.record_everything(1);
        let is_straight = options.alpha == AlphaMode::Straight;
        Ok(Self {
            kind,
            way,
            transform: options.transform,
            is_straight,
            space: options.space(),
            grade: None,
            painted,
            region,
            cap,
        })
    }

    pub fn destroy(self, engine: &mut Engine) {
        engine.backends.gpu.as_mut().expect(HAS_GPU).retire(self.way);
    }

    /// Sets `region` to all that was painted after `moment`. Returns the latest moment.
    fn select_since(&mut self, moment: u64, size: Rect) -> u64 {
        self.region.set(self.painted.since(moment, size), size);
        self.painted.newest()
    }

    /// What has been painted for a window that has not taken it yet.
    pub fn unpresented(&self, size: Rect) -> impl Iterator<Item = Rect> {
        let shown = if let Kind::Window(_, shown) = self.kind { Some(shown) } else { None };
        shown.into_iter().flat_map(move |shown| self.painted.since(shown, size))
    }

    fn delivery(&self) -> gpu::Conversion {
        let blends = matches!(self.kind, Kind::Overlay(_));
        gpu::Conversion {
            transform: self.transform,
            is_from_straight: self.is_straight,
            space: self.space,
            blends,
            grade: self.grade.clone(),
        }
    }

    /// Writes `region` into a lent image, and gives the image back to the host.
    fn hand_over(
        &self,
        engine: &Mutex<Engine>,
        picture: &gpu::Surface,
        lent: HostImage,
        ends: bool,
    ) -> Result<u64> {
        let rects = self.region.rects();
        let size = picture.size();
        let in_buffer: Vec<_> =
            rects.iter().map(|&it| self.transform.rect(it, (size.width(), size.height()))).collect();
        let engine = interludes::lock(engine);
        let painter = engine.backends.gpu.as_ref().expect(HAS_GPU);
        let mut lent = match lent {
            HostImage::Vulkan(handover) => handover,
            HostImage::Wgpu(texture) => {
                let convert = painter.deliver(picture, &self.delivery(), rects, mirror_of(&self.way));
                let pair = (&texture, mirror_of(&self.way));
                return interop::copy_texture(
                    painter.device(),
                    pair,
                    Copy::ToImage,
                    &in_buffer,
                    Some(convert),
                    ends,
                );
            }
        };
        let delivered = match rects {
            [] => Ok(()),
            _ => lent.deliver((painter, &self.way), (picture, &self.delivery()), [rects, &in_buffer]),
        };
        delivered.and(lent.finish(painter.device(), ends))
    }

    /// Presents the picture, and returns the submission's id, or `None` if the window takes no frame now.
    fn present(&mut self, engine: &Mutex<Engine>, picture: &gpu::Surface, ends: bool) -> Result<Option<u64>> {
        let delivery = self.delivery();
        let Kind::Window(Some(swapchain), _) = &mut self.kind else { return Ok(None) };
        let device = Arc::clone(interludes::lock(engine).backends.gpu.as_ref().expect(HAS_GPU).device());
        for _ in 0..PRESENT_ATTEMPTS {
            let image = match swapchain.acquire(&device, mirror_of(&self.way).size)? {
                Ok(image) => image,
                Err(Refusal::Outdated | Refusal::Lost) => continue,
                Err(Refusal::Hidden) => break,
            };
            let locked = interludes::lock(engine);
            let painter = locked.backends.gpu.as_ref().expect(HAS_GPU);
            let commands = painter.deliver(picture, &delivery, self.region.rects(), mirror_of(&self.way));
            let id = swapchain.fill(&image, commands, mirror_of(&self.way), ends)?;
            drop(locked);
            if swapchain.present(image)?.is_ok() {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// Copies what the destination lacks, and returns the id of the submission, if there was one. A lent image goes
    /// back to the host even if painting failed.
    pub(super) fn deliver(
        &mut self,
        engine: &Mutex<Engine>,
        (picture, damage): (&gpu::Surface, &Region),
        lent: Option<HostImage>,
        painted: &Painted,
    ) -> Result<Option<u64>> {
        let size = picture.size();
        let next = self.painted.newest() + 1;
        let ends = painted.outcome.is_none();
        let has_failed = matches!(painted.outcome, Some(Err(_)));
        match painted.outcome {
            Some(Ok(_)) => self.painted.record(next, damage.rects()),
            Some(Err(_)) => self.painted.record_everything(next),
            None => {}
        }
        let (image, keeps_pixels) = lent.as_ref().map(|lent| (lent.id(), lent.keeps_pixels())).unzip();
        let is_texture = matches!(image, Some(ImageId::Wgpu(_)));
        let shown = match &mut self.kind {
            Kind::Host(images) => {
                let known = images
                    .iter()
                    .position(|it| Some(&it.0) == image.as_ref())
                    .map(|index| images.remove(index));
                known.filter(|_| keeps_pixels == Some(true)).map_or(0, |known| known.1)
            }
            Kind::Overlay(_) => 0,
            Kind::Exported(_, shown) | Kind::Window(_, shown) => *shown,
        };
        let mut now_shown = shown;
        match &self.kind {
            _ if has_failed => self.region.set([], size),
            Kind::Host(_) | Kind::Overlay(_) if painted.is_submit => {
                self.region.set(damage.rects().iter().copied(), size);
            }
            Kind::Overlay(overlay) => self.region.set(overlay.coverage(), size),
            _ => now_shown = self.select_since(shown, size),
        }
        if is_texture && !painted.is_submit {
            // wgpu puts a barrier between any two copies.
            self.cap.apply(&mut self.region, gpu::MAX_DISPATCHES);
        }
        self.cap.apply(&mut self.region, painted.max_rects);
        let id = match (lent, &self.kind) {
            // Only a Vulkan image must be given back.
            _ if is_texture && self.region.is_empty() => None,
            (Some(lent), _) => Some(self.hand_over(engine, picture, lent, ends)?),
            _ if self.region.is_empty() => None,
            (_, Kind::Exported(image, _)) => {
                Some(self.hand_over(engine, picture, HostImage::Vulkan(image.acquire()), ends)?)
            }
            _ => self.present(engine, picture, ends)?,
        };
        match &mut self.kind {
            Kind::Host(images) => {
                let most = if is_texture { MAX_TEXTURES } else { MAX_IMAGES };
                images.drain(..images.len().saturating_sub(most - 1));
                images.extend(image.map(|image| (image, now_shown)));
            }
            Kind::Exported(_, shown) | Kind::Window(_, shown) if id.is_some() => *shown = now_shown,
            _ => {}
        }
        Ok(id)
    }
}

fn mirror_of(way: &Way) -> &Arc<Mirror> {
    match way {
        Way::Mirror(mirror) => mirror,
        Way::Direct(_) => unreachable!("only a Vulkan target's images are written directly"),
    }
}

/// A host's image that a frame is delivered to.
pub(crate) enum HostImage {
    Vulkan(Handover),
    Wgpu(wgpu::Texture),
}

/// What tells a host's images apart.
#[derive(PartialEq)]
pub(crate) enum ImageId {
    Vulkan(vk::Image),
    Dmabuf(u64),
    Wgpu(wgpu::Texture),
}

impl HostImage {
    fn id(&self) -> ImageId {
        match self {
            Self::Vulkan(handover) => {
                handover.dmabuf_id().map_or(ImageId::Vulkan(handover.access().image()), ImageId::Dmabuf)
            }
            Self::Wgpu(texture) => ImageId::Wgpu(texture.clone()),
        }
    }

    /// Whether it still holds what was last delivered to it.
    fn keeps_pixels(&self) -> bool {
        match self {
            Self::Vulkan(handover) => handover.access().keeps_pixels(),
            Self::Wgpu(_) => true,
        }
    }
}

/// A host's image during a frame.
pub(crate) enum Lent {
    Plain(HostImage),
    Under(Underlay),
    InPlace(PaintedImage),
}

impl Lent {
    pub fn underlay(&mut self) -> Option<&mut Underlay> {
        if let Self::Under(underlay) = self { Some(underlay) } else { None }
    }
}
