//! Makes Vulkan images of a dma-buf. Touchup only copies from and to them, so the driver deals with their tiling.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk::{self, ExternalMemoryHandleTypeFlags as HandleType, ImageLayout, ImageUsageFlags as Usage};
use ash::{ext, khr};

use super::{Buffer, Content, DmabufFormat, Fences, Format, Plane, Release, Use};
use crate::base::error::{Error, Result, ensure, error};
use crate::geometry::Rect;
use crate::gpu::Device;
use crate::interop::{Handover, Vulkan, VulkanAccess};

const EXTENSIONS: [&CStr; 4] = [
    khr::external_memory_fd::NAME,
    ext::external_memory_dma_buf::NAME,
    ext::image_drm_format_modifier::NAME,
    ext::queue_family_foreign::NAME,
];

/// What a driver does with one format and modifier.
#[derive(Clone, Copy)]
struct Offer {
    modifier: u64,
    /// The planes in memory, which include any of the modifier's own.
    plane_count: usize,
    usage: Usage,
    largest: vk::Extent3D,
}

/// The parts of a device that import.
struct Importer {
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    raw: ash::Device,
}

fn refused(cause: vk::Result) -> Error {
    match cause {
        vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
            error!(OutOfMemory, "the GPU has no memory to import the dma-buf")
        }
        vk::Result::ERROR_INVALID_DRM_FORMAT_MODIFIER_PLANE_LAYOUT_EXT => {
            error!(Unsupported, "the GPU does not take the offsets and strides of the dma-buf's planes")
        }
        cause => error!(Unsupported, "the GPU cannot import the dma-buf: {cause}"),
    }
}

pub(super) fn formats(device: &Device) -> Vec<DmabufFormat> {
    let Ok(importer) = Importer::new(device) else { return Vec::new() };
    let listed = |format: Format| {
        importer.offers(format).into_iter().map(move |offer| DmabufFormat {
            format: format.code,
            modifier: offer.modifier,
            is_renderable: offer.usage.contains(Usage::TRANSFER_DST),
        })
    };
    Format::all().flat_map(listed).collect()
}

impl Importer {
    fn new(device: &Device) -> Result<Self> {
        // SAFETY: nothing of wgpu's is destroyed.
        let hal = unsafe { device.raw().as_hal::<Vulkan>() };
        let hal = hal.ok_or_else(|| error!(Unsupported, "dma-bufs need a GPU that runs Vulkan"))?;
        if let Some(name) = EXTENSIONS.iter().find(|name| !hal.enabled_device_extensions().contains(name)) {
            return Err(error!(
                Unsupported,
                "dma-bufs need {}, which the device lacks",
                name.to_string_lossy()
            ));
        }
        let instance = hal.shared_instance().raw_instance().clone();
        Ok(Self { instance, physical: hal.raw_physical_device(), raw: hal.raw_device().clone() })
    }

    /// The modifiers that suit every plane of a format. Each plane of YUV must lie in one plane of memory.
    fn offers(&self, format: Format) -> Vec<Offer> {
        let is_rgb = matches!(format.content, Content::Rgb(..));
        let mut offers = self.offers_for_image(format.planes[0], is_rgb);
        if let Some(&chroma) = format.planes.get(1) {
            let others = self.offers_for_image(chroma, false);
            let is_plain = |list: &[Offer], modifier| {
                list.iter().any(|it| (it.modifier, it.plane_count) == (modifier, 1))
            };
            offers.retain(|offer| offer.plane_count == 1 && is_plain(&others, offer.modifier));
        }
        offers
    }

    fn offers_for_image(&self, format: vk::Format, may_be_written: bool) -> Vec<Offer> {
        let offer = |known: vk::DrmFormatModifierPropertiesEXT| {
            let has = |feature| known.drm_format_modifier_tiling_features.contains(feature);
            let usages = [
                (
                    Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
                    may_be_written && has(vk::FormatFeatureFlags::TRANSFER_DST),
                ),
                (Usage::TRANSFER_SRC, true),
            ];
            let mut usages =
                usages.into_iter().filter(|usage| usage.1 && has(vk::FormatFeatureFlags::TRANSFER_SRC));
            let (modifier, plane_count) =
                (known.drm_format_modifier, known.drm_format_modifier_plane_count as usize);
            usages.find_map(|(usage, _)| {
                Some(Offer {
                    modifier,
                    plane_count,
                    usage,
                    largest: self.largest_import(format, modifier, usage)?,
                })
            })
        };
        self.modifiers(format).into_iter().filter_map(offer).collect()
    }

    fn modifiers(&self, format: vk::Format) -> Vec<vk::DrmFormatModifierPropertiesEXT> {
        let ask = |mut list: vk::DrmFormatModifierPropertiesListEXT| {
            let answer = &mut vk::FormatProperties2::default().push_next(&mut list);
            // SAFETY: the list states its room.
            unsafe { self.instance.get_physical_device_format_properties2(self.physical, format, answer) };
            list.drm_format_modifier_count as usize
        };
        let mut modifiers = vec![Default::default(); ask(Default::default())];
        let list = vk::DrmFormatModifierPropertiesListEXT::default();
        let count = ask(list.drm_format_modifier_properties(&mut modifiers));
        modifiers.truncate(count);
        modifiers
    }

    /// `None` if no such image can be imported.
    fn largest_import(&self, format: vk::Format, modifier: u64, usage: Usage) -> Option<vk::Extent3D> {
        let mut handle =
            vk::PhysicalDeviceExternalImageFormatInfo::default().handle_type(HandleType::DMA_BUF_EXT);
        let mut tiling =
            vk::PhysicalDeviceImageDrmFormatModifierInfoEXT::default().drm_format_modifier(modifier);
        let question = vk::PhysicalDeviceImageFormatInfo2::default()
            .format(format)
            .ty(vk::ImageType::TYPE_2D)
            .tiling(vk::ImageTiling::DRM_FORMAT_MODIFIER_EXT)
            .usage(usage)
            .push_next(&mut handle)
            .push_next(&mut tiling);
        let mut external = vk::ExternalImageFormatProperties::default();
        let mut answer = vk::ImageFormatProperties2::default().push_next(&mut external);
        // SAFETY: the handles are wgpu's, and the extensions are enabled.
        unsafe {
            self.instance.get_physical_device_image_format_properties2(self.physical, &question, &mut answer)
        }
        .ok()?;
        let largest = answer.image_format_properties.max_extent;
        let abilities = external.external_memory_properties.external_memory_features;
        abilities.contains(vk::ExternalMemoryFeatureFlags::IMPORTABLE).then_some(largest)
    }

    /// An image without memory.
    fn create(&self, format: vk::Format, size: Rect, offer: Offer, planes: &[Plane]) -> Result<vk::Image> {
        let layout = |plane: &Plane| {
            vk::SubresourceLayout::default().offset(plane.offset.into()).row_pitch(plane.stride.into())
        };
        let layouts: Vec<_> = planes.iter().map(layout).collect();
        let mut tiling = vk::ImageDrmFormatModifierExplicitCreateInfoEXT::default()
            .drm_format_modifier(offer.modifier)
            .plane_layouts(&layouts);
        let mut external = vk::ExternalMemoryImageCreateInfo::default().handle_types(HandleType::DMA_BUF_EXT);
        let image = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size.width(), height: size.height(), depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .tiling(vk::ImageTiling::DRM_FORMAT_MODIFIER_EXT)
            .usage(offer.usage)
            .push_next(&mut external)
            .push_next(&mut tiling);
        // SAFETY: the driver offers such images, and checks the layouts.
        unsafe { self.raw.create_image(&image, None) }.map_err(refused)
    }

    /// Imports the memory that holds an image's planes.
    fn allocate(&self, image: vk::Image, plane: &Plane) -> Result<vk::DeviceMemory> {
        let copy = plane.descriptor.duplicate()?;
        let mut allowed = vk::MemoryFdPropertiesKHR::default();
        let descriptors = khr::external_memory_fd::Device::new(&self.instance, &self.raw);
        // SAFETY: the descriptor is a dma-buf, and the image is live.
        let needs = unsafe {
            descriptors
                .get_memory_fd_properties(HandleType::DMA_BUF_EXT, copy.raw(), &mut allowed)
                .map_err(refused)?;
            self.raw.get_image_memory_requirements(image)
        };
        let (length, needed) = (copy.length(), needs.size);
        ensure!(
            needed <= length,
            BufferTooSmall,
            "the dma-buf holds {length} bytes, but this GPU needs {needed} for its layout"
        );
        let types = needs.memory_type_bits & allowed.memory_type_bits;
        ensure!(types != 0, Unsupported, "the dma-buf lies in memory that this GPU cannot use");
        let mut import =
            vk::ImportMemoryFdInfoKHR::default().handle_type(HandleType::DMA_BUF_EXT).fd(copy.raw());
        let mut dedicated = vk::MemoryDedicatedAllocateInfo::default().image(image);
        let request = vk::MemoryAllocateInfo::default()
            .allocation_size(needed)
            .memory_type_index(types.trailing_zeros())
            .push_next(&mut import)
            .push_next(&mut dedicated);
        // SAFETY: the driver owns the descriptor once this has succeeded.
        let memory = unsafe { self.raw.allocate_memory(&request, None) };
        // Against the standard, lavapipe closes it when it fails too.
        if memory.is_ok() || !copy.is_same_file(&plane.descriptor) {
            copy.into_raw();
        }
        ensure!(
            memory.is_ok() || plane.descriptor.is_writable(),
            Unsupported,
            "the GPU cannot import the dma-buf, whose descriptor is read-only"
        );
        memory.map_err(refused)
    }
}

/// A buffer on one device: an image for each plane of its format.
pub(crate) struct Imported {
    images: Vec<(vk::Image, vk::DeviceMemory)>,
    is_renderable: bool,
    raw: ash::Device,
    /// Keeps `raw` alive.
    _device: wgpu::Device,
}

impl Drop for Imported {
    fn drop(&mut self) {
        for &(image, memory) in &self.images {
            // SAFETY: every submission that uses them keeps `self` alive. Null memory is ignored.
            unsafe {
                self.raw.destroy_image(image, None);
                self.raw.free_memory(memory, None);
            }
        }
    }
}

impl Imported {
    pub fn new(device: &Device, buffer: &Buffer) -> Result<Self> {
        device.check_alive()?;
        let importer = Importer::new(device)?;
        let offer = buffer.offer(&importer)?;
        let mut made = Self {
            images: Vec::new(),
            is_renderable: offer.usage.contains(Usage::TRANSFER_DST),
            raw: importer.raw.clone(),
            _device: device.raw().clone(),
        };
        for (index, (&format, planes)) in
            buffer.format.planes.iter().zip(buffer.planes.chunks(offer.plane_count)).enumerate()
        {
            let is_one_file = planes.iter().all(|plane| plane.descriptor.is_same_file(&planes[0].descriptor));
            ensure!(is_one_file, Unsupported, "the planes of an RGB format must all lie in one dma-buf");
            let (size, _) =
                buffer.format.content.plane(index, buffer.size).expect("the format has this plane");
            let image = importer.create(format, size, offer, planes)?;
            made.images.push((image, vk::DeviceMemory::null()));
            made.images[index].1 = importer.allocate(image, &planes[0])?;
            // SAFETY: the memory was imported for this image.
            unsafe { made.raw.bind_image_memory(image, made.images[index].1, 0) }.map_err(refused)?;
        }
        Ok(made)
    }

    /// One plane's image. Between uses it is in the general layout.
    pub fn plane(&self, index: usize) -> vk::Image {
        self.images[index].0
    }

    /// Takes the first plane from the buffer's other users, after their fences.
    pub fn lend(
        self: &Arc<Self>,
        device: &Device,
        buffer: &Arc<Buffer>,
        usage: Use,
        fences: Fences,
    ) -> Result<Handover> {
        if usage == Use::Write && device.is_software {
            buffer.check_writable()?;
        }
        ensure!(
            self.is_renderable || usage == Use::Read,
            Unsupported,
            "dmabuf is {} with the modifier {:#x}, which this GPU cannot write",
            buffer.format,
            buffer.modifier
        );
        let waits = fences.into_semaphores(device)?;
        let release = Release::new(device, buffer, usage);
        // SAFETY: the image was made for the buffer's size and format. The handover keeps it and the semaphores alive.
        let access = unsafe {
            VulkanAccess::new(
                self.plane(0),
                [ImageLayout::GENERAL; 2],
                waits.iter().map(|it| it.for_submission()).collect(),
                release.signal.iter().map(|it| it.for_submission()).collect(),
            )
        };
        let owner = Arc::new((Arc::clone(self), waits, release.signal.clone()));
        Ok(Handover::new(access).foreign(owner, release))
    }
}

impl Buffer {
    /// What the driver does with such a buffer.
    fn offer(&self, importer: &Importer) -> Result<Offer> {
        let Self { format, modifier, size: Rect { x1: width, y1: height, .. }, .. } = *self;
        let offer = importer.offers(format).into_iter().find(|offer| offer.modifier == modifier).ok_or_else(
            || {
                error!(
                    Unsupported,
                    "this GPU does not take the format {format} with the modifier {modifier:#x}"
                )
            },
        )?;
        let (count, wanted) = (self.planes.len(), format.planes.len() * offer.plane_count);
        ensure!(
            count == wanted,
            InvalidArgument,
            "planes has {count}; {format} with this modifier takes {wanted}"
        );
        let vk::Extent3D { width: widest, height: tallest, .. } = offer.largest;
        ensure!(
            width as u32 <= widest && height as u32 <= tallest,
            LimitExceeded,
            "the dma-buf is {width} x {height}; this GPU's limit is {widest} x {tallest}"
        );
        Ok(offer)
    }
}
