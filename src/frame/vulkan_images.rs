//! Images whose pixels come from a host's Vulkan image, and never leave the GPU.
//!
//! An update copies them to a mirror, so the host has its image back at once, whatever frames draw later.

use std::sync::{Arc, Weak};

use ash::vk;
use foldhash::HashMap;

use super::engine::{Engine, HAS_GPU};
use super::passes::{Attempt, Flow};
use super::rasters::Key;
use crate::base::error::{Result, ensure, error};
use crate::base::pixels::AlphaMode;
use crate::damage::Region;
use crate::filter::View;
use crate::geometry::{OutputTransform, Rect};
use crate::gpu::{Fetch, Mirror, Painter};
use crate::image::{Image, Level};
use crate::interop::{self, Copy, Handover, VulkanAccess};
use crate::renderer::Renderer;
use crate::target::outlet::needs_gpu;
use crate::target::overlay::check_gpu;

/// By their images' ids. The renderer holds them, so that no scene keeps the host's device in use.
#[derive(Default)]
pub(crate) struct VulkanImages(HashMap<u64, Kept>);

struct Kept {
    image: Weak<dyn Send + Sync>,
    format: vk::Format,
    alpha: AlphaMode,
    /// `None` from a recovery until the next update.
    mirror: Option<Arc<Mirror>>,
}

impl VulkanImages {
    pub fn without_pixels(mut self) -> Self {
        for kept in self.0.values_mut() {
            kept.mirror = None;
        }
        self
    }
}

fn new_mirror(
    painter: Option<&mut Painter>,
    size: Rect,
    format: vk::Format,
    alpha: AlphaMode,
) -> Result<Arc<Mirror>> {
    let painter = painter.ok_or_else(needs_gpu)?;
    painter.create_mirror(size, interop::encoding(painter.device(), format, alpha)?).map(Arc::new)
}

impl Renderer {
    /// An image for [`Self::update_vulkan_image`], of zeros until then. Only this renderer can draw it.
    ///
    /// [`TargetOptions::vulkan_format`](crate::TargetOptions::vulkan_format) lists the formats.
    pub fn vulkan_image(
        &self,
        width: u32,
        height: u32,
        format: vk::Format,
        alpha: AlphaMode,
    ) -> Result<Image> {
        let image = Image::without_pixels(width, height, alpha)?;
        let mut engine = self.0.engine.lock();
        engine.sweep_vulkan_images();
        let mirror = Some(new_mirror(engine.gpu.as_mut(), image.size(), format, alpha)?);
        engine.vulkan_images.0.insert(image.id(), Kept { image: image.watch(), format, alpha, mirror });
        Ok(image)
    }

    /// Has the GPU copy these rectangles, or with `None` all, from a Vulkan image of the same size and format.
    /// Canvases repaint only where they show.
    ///
    /// It does not wait. The host's image is free once the access's semaphores are signalled, or the submission
    /// whose id this returns is complete.
    pub fn update_vulkan_image(
        &self,
        image: &Image,
        rects: Option<&[Rect]>,
        access: VulkanAccess,
    ) -> Result<u64> {
        access.check("access", true)?;
        let mut region = Region::default();
        region.set(rects.unwrap_or(&[image.size()]).iter().copied(), image.size());
        let engine = &mut *self.0.engine.lock();
        let kept = engine.vulkan_images.0.get_mut(&image.id()).ok_or_else(|| match image.has_pixels() {
            true => error!(InvalidArgument, "image is in host memory; it must be a Vulkan image"),
            false => error!(WrongOwner, "image belongs to another renderer"),
        })?;
        let mirror = match &kept.mirror {
            Some(mirror) => mirror,
            None => {
                let is_whole = region.area() == image.size().area();
                ensure!(
                    is_whole,
                    InvalidArgument,
                    "image's pixels went with its device; rects must cover all of it"
                );
                kept.mirror.insert(new_mirror(engine.gpu.as_mut(), image.size(), kept.format, kept.alpha)?)
            }
        };
        let device = engine.gpu.as_ref().expect(HAS_GPU).device();
        let mut handover = Handover::new(access, Arc::clone(mirror));
        if !region.is_empty() {
            handover.copy(device, Copy::ToMirror, region.rects());
            image.note_update(region.rects());
        }
        handover.finish(device, false)
    }
}

impl Engine {
    /// Frees the mirrors of images that are gone.
    pub(crate) fn sweep_vulkan_images(&mut self) {
        let gone = self.vulkan_images.0.extract_if(|_, kept| kept.image.strong_count() == 0);
        for mirror in gone.filter_map(|(_, kept)| kept.mirror) {
            self.gpu.as_mut().expect(HAS_GPU).retire(mirror);
        }
    }

    /// Makes a level current in the texel buffer. `kept` has the place and the moment of what is there.
    pub(crate) fn fetch_image(
        &mut self,
        image: &Image,
        level: Level,
        kept: Option<(View, u64)>,
        attempt: &mut Attempt,
    ) -> Flow<Key> {
        let mirror = self.vulkan_images.0.get(&image.id()).map(|kept| kept.mirror.clone());
        let mirror =
            mirror.ok_or_else(|| error!(Unsupported, "the frame draws another renderer's Vulkan image"))?;
        let mirror = mirror.ok_or_else(|| {
            error!(
                InvalidArgument,
                "the frame draws a Vulkan image whose pixels went with its device; update it"
            )
        })?;
        check_gpu(attempt)?;
        let key = Key::Image(image.id(), level);
        let size = level.size(image.size());
        let moment = image.moment();
        let to = match kept {
            Some((view, since)) => {
                let changed = image.updates_since(since).into_iter().fold(Rect::EMPTY, Rect::hull);
                view.cropped(level.covering(changed, image.size()))
            }
            None => {
                let is_wide = level != Level::WHOLE || !mirror.encoding.is_narrow();
                self.add_image(image, level, is_wide, attempt)?
            }
        };
        let fetch = Fetch { transform: OutputTransform::Normal, reduced: size, to };
        let scratch = match fetch.scratch_words(&mirror) {
            0 => 0..0,
            words => self.rasters(attempt).allocate(words)?,
        };
        let painter = self.gpu.as_ref().expect(HAS_GPU);
        painter.device().submit_unstaged([painter.fetch(&mirror, &fetch, scratch.start)], (), false)?;
        self.rasters(attempt).free(scratch);
        self.rasters(attempt).get(&key).expect("it is in use").0.moment = moment;
        Ok(key)
    }
}
