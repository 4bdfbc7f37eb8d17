//! Images whose pixels come from a target, a host's Vulkan image, a wgpu texture or a dma-buf, and never leave the GPU.
//!
//! An update copies them to a mirror, so the host has its image back at once, whatever frames draw later. A Vulkan
//! image can be lent instead, and frames then sample it where it is.

use std::sync::{Arc, Weak};

use ash::vk::ImageLayout;
use foldhash::HashMap;

use super::attempt::too_heavy;
use super::backends::Backends;
use super::{HAS_GPU, needs_gpu};
use crate::base::color_space::ColorSpace;
use crate::base::encoding::Encoding;
use crate::base::error::{Result, ensure, error};
use crate::base::pixels::{AlphaMode, PixelFormat};
use crate::damage::Region;
use crate::gpu::{Conversion, Fetch, Mirror, Painter, Surface};
use crate::image::{Image, ImageData, PlanarFormat};
use crate::interop::{self, Copy, Direct, Handover, Loan, VulkanAccess, VulkanImageOptions, Way};

/// The images' pixels, by image id. The renderer holds them, so that no scene keeps the host's device in use.
#[derive(Default)]
pub(crate) struct GpuImages(HashMap<u64, Kept>);

/// The format of what an image is updated from.
#[derive(Clone, Copy)]
pub(crate) enum HostFormat {
    Vulkan(VulkanImageOptions),
    Wgpu(wgpu::TextureFormat),
    Target(PixelFormat),
    Dmabuf(PixelFormat),
}

pub(super) struct Kept {
    image: Weak<dyn Send + Sync>,
    pub format: HostFormat,
    pub encoding: Encoding,
    /// For Vulkan images that are sampled. `None` from a recovery until the next update.
    direct: Option<Arc<Direct>>,
    /// `None` from a recovery until the next update.
    pixels: Option<Source>,
    /// Where a dma-buf's planes wait to be converted.
    planes: Option<(PlanarFormat, Arc<Mirror>)>,
    /// The pixels in host memory, during a frame that the CPU has to paint.
    read_back: Option<Image>,
}

/// Where frames read an image.
#[derive(Clone)]
pub(super) enum Source {
    Mirror(Arc<Mirror>),
    Lent(VulkanAccess, Arc<Direct>),
}

impl Source {
    pub fn encoding(&self) -> Encoding {
        match self {
            Self::Mirror(mirror) => mirror.encoding,
            Self::Lent(_, direct) => direct.layout.encoding,
        }
    }

    /// Submits a read into the texel buffer: see [`Painter::fetch`].
    pub fn fetch(&self, painter: &Painter, fetch: Fetch, scratch: u32) -> Result<u64> {
        match self {
            Self::Mirror(mirror) => {
                painter.device().submit_unstaged([painter.fetch(mirror, &[fetch], scratch)], (), false)
            }
            Self::Lent(access, direct) => {
                let mut handover = Handover::new(access.clone());
                handover.fetch((painter, &Way::Direct(Arc::clone(direct))), &[fetch], &[], scratch)?;
                handover.finish(painter.device(), false)
            }
        }
    }
}

impl Backends {
    /// Gives a new image its mirror.
    pub fn add_gpu_image(
        &mut self,
        image: &Image,
        format: HostFormat,
        alpha: AlphaMode,
        color_space: ColorSpace,
    ) -> Result<()> {
        color_space.check()?;
        self.sweep_gpu_images();
        let painter = self.gpu.as_mut().ok_or_else(needs_gpu)?;
        let pixel_format = match format {
            HostFormat::Vulkan(options) => options.pixel_format(painter.device())?,
            HostFormat::Wgpu(format) => interop::check_texture_format(painter.device(), format)?,
            HostFormat::Target(format) | HostFormat::Dmabuf(format) => format,
        };
        let encoding = Encoding::new(pixel_format, alpha, color_space);
        let mut kept = Kept {
            image: image.watch(),
            format,
            encoding,
            direct: None,
            pixels: None,
            planes: None,
            read_back: None,
        };
        kept.sampler(painter, &mut self.host_kernels, image)?;
        kept.mirror_for(painter, image, image.size().area())?;
        self.gpu_images.0.insert(image.id(), kept);
        Ok(())
    }

    /// Copies a region of the host's image into the mirror. Returns the submission's id.
    pub fn update_gpu_image(&mut self, image: &Image, region: &Region, loan: Loan) -> Result<u64> {
        let kept = self.gpu_images.find(image, loan.api())?;
        match (&loan, kept.format) {
            (Loan::Vulkan(_), HostFormat::Vulkan(_)) => {}
            (Loan::Wgpu(texture), HostFormat::Wgpu(format)) => {
                interop::check_texture(texture, image.size(), format, Copy::ToMirror)?
            }
            _ => return Err(error!(InvalidArgument, "image is no {} image", loan.api())),
        }
        let painter = self.gpu.as_mut().ok_or_else(needs_gpu)?;
        let sampler = kept.sampler(painter, &mut self.host_kernels, image)?;
        let mirror = kept.mirror_for(painter, image, region.area())?;
        let device = painter.device();
        let id = match loan {
            Loan::Vulkan(access) => {
                let mut handover = Handover::new(access);
                let copied = match sampler {
                    _ if region.is_empty() => Ok(()),
                    Some(direct) => handover.sample(device, &direct, &mirror, region.rects()),
                    None => {
                        handover.copy(device, &mirror, Copy::ToMirror, region.rects());
                        Ok(())
                    }
                };
                copied.and(handover.finish(device, false))
            }
            Loan::Wgpu(texture) => interop::copy_texture(
                device,
                (&texture, &mirror),
                Copy::ToMirror,
                region.rects(),
                None,
                false,
            ),
            Loan::Dmabuf(_) => unreachable!("it was refused above"),
        };
        image.note_update(region.rects());
        id
    }

    /// Has frames sample the host's image, which differs in `region` from what they read so far. Returns the id of the
    /// submission that takes the image.
    pub fn lend_gpu_image(&mut self, image: &Image, region: &Region, access: VulkanAccess) -> Result<u64> {
        let kept = self.gpu_images.find(image, "Vulkan")?;
        let painter = self.gpu.as_mut().ok_or_else(needs_gpu)?;
        let direct = kept.sampler(painter, &mut self.host_kernels, image)?.ok_or_else(|| {
            error!(InvalidArgument, "image cannot be lent a VkImage; create it with the usage SAMPLED")
        })?;
        let layout = access.new_layout();
        ensure!(
            [ImageLayout::SHADER_READ_ONLY_OPTIMAL, ImageLayout::GENERAL].contains(&layout),
            InvalidArgument,
            "access.new_layout is {layout:?}; it must be SHADER_READ_ONLY_OPTIMAL or GENERAL"
        );
        let lent = Source::Lent(access.at_rest(), direct);
        let id = Handover::new(access).finish(painter.device(), false)?;
        match kept.pixels.replace(lent) {
            Some(Source::Mirror(mirror)) => painter.retire(mirror),
            Some(Source::Lent(..)) => {}
            None => image.note_update(&[image.size()]),
        }
        image.note_loan(region.rects());
        Ok(id)
    }

    /// A copy of an image in host memory, which serves for the rest of the frame.
    pub(super) fn read_back(&mut self, image: &Image) -> Result<Image> {
        let Source::Mirror(mirror) = self.gpu_images.source_of(image)?.clone() else {
            return Err(too_heavy());
        };
        let kept = self.gpu_images.find(image, "GPU")?;
        if let Some(copy) = &kept.read_back {
            return Ok(copy.clone());
        }
        let Encoding { format, alpha, color_space } = mirror.encoding;
        let stride = mirror.stride as usize * format.pixel_bytes();
        let copy = self.gpu.as_ref().expect(HAS_GPU).device().read_buffer(mirror.buffer(), |bytes| {
            Image::new(image.width(), image.height(), ImageData { bytes, stride, format, alpha, color_space })
        })?;
        Ok(kept.read_back.insert(copy).clone())
    }

    /// Copies rectangles of a target's upright picture, which is read in this encoding, into the mirror.
    pub fn update_gpu_image_from_target(
        &mut self,
        image: &Image,
        (picture, conversion, encoding): (&Surface, &Conversion, Encoding),
        region: &Region,
    ) -> Result<()> {
        let kept = self.gpu_images.find(image, "target's")?;
        ensure!(
            matches!(kept.format, HostFormat::Target(_)) && kept.encoding == encoding,
            InvalidArgument,
            "image was not made from a target of this format, alpha mode and colour space"
        );
        if region.is_empty() {
            return Ok(());
        }
        let painter = self.gpu.as_mut().expect(HAS_GPU);
        let mirror = kept.mirror_for(painter, image, region.area())?;
        let commands = painter.deliver(picture, conversion, region.rects(), &mirror);
        painter.device().submit_unstaged([commands], mirror, false)?;
        let size = (picture.size().width(), picture.size().height());
        let in_image = region.rects().iter().map(|&rect| conversion.transform.rect(rect, size));
        image.note_update(&in_image.collect::<Vec<_>>());
        Ok(())
    }
}

impl GpuImages {
    /// `kind` names the kind of image that is wanted.
    pub(super) fn find(&mut self, image: &Image, kind: &str) -> Result<&mut Kept> {
        self.0.get_mut(&image.id()).ok_or_else(|| match image.has_pixels() {
            true => error!(InvalidArgument, "image is in host memory; it must be a {kind} image"),
            false => error!(WrongOwner, "image belongs to another renderer"),
        })
    }

    /// Where a frame reads this image.
    pub(super) fn source_of(&self, image: &Image) -> Result<&Source> {
        let kept = self.0.get(&image.id());
        let kept = kept.ok_or_else(|| {
            error!(
                Unsupported,
                "the frame draws a Vulkan image, a texture or a target's image of another renderer"
            )
        })?;
        match &kept.pixels {
            None => Err(error!(
                InvalidArgument,
                "the frame draws a Vulkan image, a texture or a target's image whose pixels went with its device; update it"
            )),
            Some(Source::Lent(..)) if !image.has_loan() => Err(error!(
                InvalidArgument,
                "the frame draws an image whose VkImage has been given back; update it"
            )),
            Some(source) => Ok(source),
        }
    }

    /// Frees the mirrors of images that are gone, and what a frame has read back.
    pub fn sweep(&mut self, gpu: &mut Option<Painter>) {
        self.0.values_mut().for_each(|kept| kept.read_back = None);
        let gone = self.0.extract_if(|_, kept| kept.image.strong_count() == 0);
        for held in gone.filter_map(|(_, kept)| Some((kept.pixels?, kept.planes))) {
            gpu.as_mut().expect(HAS_GPU).retire(held);
        }
    }

    /// The same images without anything of their device, for a recovery.
    pub fn without_pixels(mut self) -> Self {
        for kept in self.0.values_mut() {
            (kept.pixels, kept.direct, kept.planes) = (None, None, None);
        }
        self
    }
}

impl Kept {
    /// What samples the host's images, unless they are copied.
    fn sampler(
        &mut self,
        painter: &Painter,
        kernels: &mut interop::Kernels,
        image: &Image,
    ) -> Result<Option<Arc<Direct>>> {
        if let (HostFormat::Vulkan(options), None) = (self.format, &self.direct) {
            // After a recovery the renderer may have a device of its own.
            options.pixel_format(painter.device())?;
            if options.is_sampled() {
                self.direct = Some(Arc::new(kernels.for_image(painter, &options, image.size())?));
            }
        }
        Ok(self.direct.clone())
    }

    pub fn planes_for(
        &mut self,
        painter: &mut Painter,
        image: &Image,
        format: PlanarFormat,
    ) -> Result<Arc<Mirror>> {
        if let Some((_, planes)) = self.planes.as_ref().filter(|planes| planes.0 == format) {
            return Ok(Arc::clone(planes));
        }
        let planes = Arc::new(painter.create_planes(format, image.size())?);
        self.planes = Some((format, Arc::clone(&planes)));
        Ok(planes)
    }

    /// The mirror, for an update of this many pixels. If there is none yet, that must be all of them.
    pub fn mirror_for(&mut self, painter: &mut Painter, image: &Image, pixels: u64) -> Result<Arc<Mirror>> {
        let reason = match &self.pixels {
            Some(Source::Mirror(mirror)) => return Ok(Arc::clone(mirror)),
            Some(Source::Lent(..)) => "image has been lent a VkImage",
            None => "image's pixels went with its device",
        };
        ensure!(pixels == image.size().area(), InvalidArgument, "{reason}; rects must cover all of it");
        let mirror = Arc::new(painter.create_mirror(image.size(), self.encoding)?);
        self.pixels = Some(Source::Mirror(Arc::clone(&mirror)));
        Ok(mirror)
    }
}
