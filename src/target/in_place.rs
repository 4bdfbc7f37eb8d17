//! Paints straight into a host's Vulkan images. With no picture to copy from, each frame paints all that its image
//! lacks, as for a buffer with an age.

use ash::vk;
use parking_lot::Mutex;

use super::TargetState;
use super::outlet::{MAX_IMAGES, Painted};
use crate::base::error::{Result, ensure};
use crate::damage::{Cap, History};
use crate::frame::HAS_GPU;
use crate::frame::engine::Engine;
use crate::frame::job::Surface;
use crate::geometry::Rect;
use crate::interop::{Handover, VulkanAccess};
use crate::profile::interludes;

#[derive(Default)]
pub(crate) struct InPlace {
    /// What each frame changed.
    changed: History,
    /// The moment in `changed` that each image shows, least recently used first.
    images: Vec<(vk::Image, u64)>,
    cap: Cap,
}

/// A host's image while a frame is painted into it.
pub(crate) struct PaintedImage {
    handover: Handover,
    surface: Option<Surface>,
    /// The moment that the image shows once the frame is painted.
    moment: u64,
}

impl InPlace {
    pub fn check(access: &VulkanAccess) -> Result<()> {
        ensure!(
            access.new_layout() != vk::ImageLayout::SHARED_PRESENT_KHR,
            InvalidArgument,
            "vulkan.new_layout is SHARED_PRESENT_KHR; for such an image, leave STORAGE out of the target's usage"
        );
        Ok(())
    }
}

impl TargetState {
    /// Grows `region` from what has changed to what the image lacks. A submit writes only its own rectangles.
    pub fn widen_for_image(
        &mut self,
        access: VulkanAccess,
        is_submit: bool,
        max_rects: usize,
    ) -> PaintedImage {
        let size = self.size();
        let InPlace { changed, images, cap } =
            self.storage.in_place.as_deref_mut().expect("it paints in place");
        changed.record(changed.newest() + 1, self.region.rects());
        let known = images.iter().position(|it| it.0 == access.image()).map(|index| images.remove(index));
        let mut moment = known.filter(|_| access.keeps_pixels()).map_or(0, |known| known.1);
        if !is_submit {
            if !std::mem::replace(&mut self.repaint.changes_differ, true) {
                self.repaint.changes.set_apart(self.region.rects().iter().copied());
            }
            self.region.set(changed.since(moment, size), size);
            cap.apply(&mut self.region, max_rects);
            moment = changed.newest();
        }
        PaintedImage { handover: Handover::new(access), surface: None, moment }
    }
}

impl PaintedImage {
    /// Takes the image from the host, to paint it.
    pub fn surface(&mut self, engine: &Engine, size: Rect) -> Result<&mut Surface> {
        let surface = self.handover.begin_painting(engine.backends.gpu.as_ref().expect(HAS_GPU), size)?;
        Ok(self.surface.insert(Surface::Gpu(surface)))
    }

    /// Gives the image back, and returns the submission's id. If painting failed, nothing is known of the image.
    pub(super) fn give_back(
        mut self,
        engine: &Mutex<Engine>,
        target: &mut InPlace,
        painted: &Painted,
    ) -> Result<u64> {
        let engine = interludes::lock(engine);
        let device = engine.backends.gpu.as_ref().expect(HAS_GPU).device();
        if let Some(Surface::Gpu(surface)) = self.surface {
            self.handover.end_painting(device, surface);
        }
        let image = self.handover.access().image();
        let id = self.handover.finish(device, painted.outcome.is_none())?;
        if !matches!(painted.outcome, Some(Err(_))) {
            target.images.drain(..target.images.len().saturating_sub(MAX_IMAGES - 1));
            target.images.push((image, self.moment));
        }
        Ok(id)
    }
}
