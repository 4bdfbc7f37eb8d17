//! Images whose pixels come from a host's Vulkan image or wgpu texture, and never leave the GPU.
//!
//! An update copies them to a mirror, so the host has its image back at once, whatever frames draw later.

use std::sync::{Arc, Weak};

use ash::vk;
use foldhash::HashMap;

use super::{HAS_GPU, needs_gpu};
use crate::base::color_space::ColorSpace;
use crate::base::encoding::Encoding;
use crate::base::error::{Result, ensure, error};
use crate::base::pixels::AlphaMode;
use crate::damage::Region;
use crate::geometry::Rect;
use crate::gpu::{Mirror, Painter};
use crate::image::Image;
use crate::interop::{self, Copy, Handover, Loan};

/// The mirrors, by image id. The renderer holds them, so that no scene keeps the host's device in use.
#[derive(Default)]
pub(crate) struct GpuImages(HashMap<u64, Kept>);

/// The format of what an image is updated from.
#[derive(Clone, Copy)]
pub(crate) enum HostFormat {
    Vulkan(vk::Format),
    Wgpu(wgpu::TextureFormat),
}

struct Kept {
    image: Weak<dyn Send + Sync>,
    format: HostFormat,
    alpha: AlphaMode,
    color_space: ColorSpace,
    /// `None` from a recovery until the next update.
    mirror: Option<Arc<Mirror>>,
}

impl GpuImages {
    /// Gives a new image its mirror.
    pub fn add(
        &mut self,
        gpu: Option<&mut Painter>,
        image: &Image,
        format: HostFormat,
        alpha: AlphaMode,
        color_space: ColorSpace,
    ) -> Result<()> {
        color_space.check()?;
        let mirror = Some(new_mirror(gpu, image.size(), format, alpha, color_space)?);
        self.0.insert(image.id(), Kept { image: image.watch(), format, alpha, color_space, mirror });
        Ok(())
    }

    /// Copies a region of the host's image into the mirror. Returns the submission's id.
    pub fn update(
        &mut self,
        mut gpu: Option<&mut Painter>,
        image: &Image,
        region: &Region,
        loan: Loan,
    ) -> Result<u64> {
        let kept = self.0.get_mut(&image.id()).ok_or_else(|| match image.has_pixels() {
            true => error!(InvalidArgument, "image is in host memory; it must be a {} image", loan.api()),
            false => error!(WrongOwner, "image belongs to another renderer"),
        })?;
        match (&loan, kept.format) {
            (Loan::Vulkan(_), HostFormat::Vulkan(_)) => {}
            (Loan::Wgpu(texture), HostFormat::Wgpu(format)) => {
                interop::check_texture(texture, image.size(), format, Copy::ToMirror)?
            }
            _ => return Err(error!(InvalidArgument, "image is no {} image", loan.api())),
        }
        let mirror = match &kept.mirror {
            Some(mirror) => mirror,
            None => {
                let is_whole = region.area() == image.size().area();
                ensure!(
                    is_whole,
                    InvalidArgument,
                    "image's pixels went with its device; rects must cover all of it"
                );
                kept.mirror.insert(new_mirror(
                    gpu.as_deref_mut(),
                    image.size(),
                    kept.format,
                    kept.alpha,
                    kept.color_space,
                )?)
            }
        };
        let device = gpu.expect(HAS_GPU).device();
        let id = match loan {
            Loan::Vulkan(access) => {
                let mut handover = Handover::new(access, Arc::clone(mirror));
                if !region.is_empty() {
                    handover.copy(device, Copy::ToMirror, region.rects());
                }
                handover.finish(device, false)
            }
            Loan::Wgpu(texture) => {
                interop::copy_texture(device, (&texture, mirror), Copy::ToMirror, region.rects(), None, false)
            }
        };
        image.note_update(region.rects());
        id
    }

    /// The mirror that a frame reads this image from.
    pub fn mirror_of(&self, image: &Image) -> Result<Arc<Mirror>> {
        let mirror = self.0.get(&image.id()).map(|kept| kept.mirror.clone());
        let mirror = mirror.ok_or_else(|| {
            error!(Unsupported, "the frame draws another renderer's Vulkan image or texture")
        })?;
        mirror.ok_or_else(|| {
            error!(
                InvalidArgument,
                "the frame draws a Vulkan image or texture whose pixels went with its device; update it"
            )
        })
    }

    /// Frees the mirrors of images that are gone.
    pub fn sweep(&mut self, gpu: &mut Option<Painter>) {
        let gone = self.0.extract_if(|_, kept| kept.image.strong_count() == 0);
        for mirror in gone.filter_map(|(_, kept)| kept.mirror) {
            gpu.as_mut().expect(HAS_GPU).retire(mirror);
        }
    }

    /// The same images without their mirrors, for a recovery.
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
    format: HostFormat,
    alpha: AlphaMode,
    color_space: ColorSpace,
) -> Result<Arc<Mirror>> {
    let painter = painter.ok_or_else(needs_gpu)?;
    let format = match format {
        HostFormat::Vulkan(format) => interop::check_format(painter.device(), format),
        HostFormat::Wgpu(format) => interop::check_texture_format(painter.device(), format),
    };
    painter.create_mirror(size, Encoding::new(format?, alpha, color_space)).map(Arc::new)
}
