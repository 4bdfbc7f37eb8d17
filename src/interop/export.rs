//! A Vulkan image whose memory OpenGL can import.

use std::sync::Arc;

use ash::khr::external_memory_fd;
use ash::vk::{self, ExternalMemoryHandleTypeFlags as HandleType, ImageLayout, ImageUsageFlags as Usage};

use super::{Handover, Turns, Vulkan, VulkanAccess};
use crate::base::error::{Error, Result, ensure, error};
use crate::geometry::Rect;
use crate::gpu::{Counted, Device, Mirror, Painter};

const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

/// What OpenGL needs to import a target: a dedicated allocation that holds `GL_RGBA8` in optimal tiling.
#[derive(Debug)]
#[non_exhaustive]
pub struct Export {
    /// An opaque file descriptor, which the caller now owns. Importing it passes ownership to OpenGL.
    pub fd: i32,
    /// The memory's size.
    pub bytes: u64,
    /// Must equal `GL_DEVICE_UUID_EXT`.
    pub device_uuid: [u8; 16],
    /// Must equal `GL_DRIVER_UUID_EXT`.
    pub driver_uuid: [u8; 16],
}

struct Allocation {
    image: vk::Image,
    memory: vk::DeviceMemory,
    bytes: u64,
    ids: [[u8; 16]; 2],
    raw: ash::Device,
    exporter: external_memory_fd::Device,
    /// Keeps `raw` alive.
    _device: wgpu::Device,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: each handle is this allocation's own or null, and every submission that uses them keeps the
        // allocation alive.
        unsafe {
            self.raw.destroy_image(self.image, None);
            self.raw.free_memory(self.memory, None);
        }
    }
}

pub(super) fn failed(cause: vk::Result) -> Error {
    match cause {
        vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
            error!(OutOfMemory, "the GPU has no memory for an exported target")
        }
        vk::Result::ERROR_TOO_MANY_OBJECTS => {
            error!(LimitExceeded, "no file descriptor is left for the target")
        }
        cause => error!(Unsupported, "this driver cannot export a target: {cause}"),
    }
}

impl Allocation {
    fn new(device: &Device, size: Rect) -> Result<Self> {
        // SAFETY: nothing of wgpu's is destroyed.
        let hal = unsafe { device.raw().as_hal::<Vulkan>() };
        let hal = hal.filter(|hal| hal.enabled_device_extensions().contains(&external_memory_fd::NAME));
        let hal =
            hal.ok_or_else(|| error!(Unsupported, "an exported target needs VK_KHR_external_memory_fd"))?;
        let instance = hal.shared_instance().raw_instance();
        let physical = hal.raw_physical_device();
        // OpenGL assumes the memory layout of an image that can be viewed in other formats, and that has every usage
        // which its format supports: issues 13 and 17 of EXT_external_objects. Vulkan requires these of this format.
        let flags = vk::ImageCreateFlags::MUTABLE_FORMAT;
        let usage = Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::SAMPLED
            | Usage::STORAGE
            | Usage::COLOR_ATTACHMENT
            | Usage::INPUT_ATTACHMENT;
        let mut external = vk::ExternalMemoryImageCreateInfo::default().handle_types(HandleType::OPAQUE_FD);
        let image = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(vk::ImageType::TYPE_2D)
            .format(FORMAT)
            .extent(vk::Extent3D { width: size.width(), height: size.height(), depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage)
            .push_next(&mut external);
        // SAFETY: the handles are wgpu's, of Vulkan 1.1 or later, and `Drop` frees what is made, even halfway.
        unsafe {
            let mut handle =
                vk::PhysicalDeviceExternalImageFormatInfo::default().handle_type(HandleType::OPAQUE_FD);
            let question = vk::PhysicalDeviceImageFormatInfo2::default().format(FORMAT).ty(image.image_type);
            let mut answer = vk::ExternalImageFormatProperties::default();
            let answers = &mut vk::ImageFormatProperties2::default().push_next(&mut answer);
            let question = &question.flags(flags).usage(usage).push_next(&mut handle);
            instance
                .get_physical_device_image_format_properties2(physical, question, answers)
                .map_err(failed)?;
            let features = answer.external_memory_properties.external_memory_features;
            let can_export = features.contains(vk::ExternalMemoryFeatureFlags::EXPORTABLE);
            ensure!(
                can_export,
                Unsupported,
                "this driver cannot export a target as an opaque file descriptor"
            );
            let mut ids = vk::PhysicalDeviceIDProperties::default();
            let properties = &mut vk::PhysicalDeviceProperties2::default().push_next(&mut ids);
            instance.get_physical_device_properties2(physical, properties);

            let raw = hal.raw_device();
            let mut made = Self {
                image: raw.create_image(&image, None).map_err(failed)?,
                memory: vk::DeviceMemory::null(),
                bytes: 0,
                ids: [ids.device_uuid, ids.driver_uuid],
                raw: raw.clone(),
                exporter: external_memory_fd::Device::new(instance, raw),
                _device: device.raw().clone(),
            };
            let needs = raw.get_image_memory_requirements(made.image);
            let types = instance.get_physical_device_memory_properties(physical).memory_types;
            let is_local = |index: u32| {
                types[index as usize].property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
            };
            let allowed = (0..u32::BITS).filter(|index| needs.memory_type_bits >> index & 1 == 1);
            let mut exported = vk::ExportMemoryAllocateInfo::default().handle_types(HandleType::OPAQUE_FD);
            let mut dedicated = vk::MemoryDedicatedAllocateInfo::default().image(made.image);
            let memory = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(allowed.min_by_key(|&index| !is_local(index)).unwrap_or(0))
                .push_next(&mut exported)
                .push_next(&mut dedicated);
            (made.memory, made.bytes) = (raw.allocate_memory(&memory, None).map_err(failed)?, needs.size);
            raw.bind_image_memory(made.image, made.memory, 0).map_err(failed)?;
            Ok(made)
        }
    }
}

/// An image that OpenGL can import. Between frames it belongs to the importer, in the general layout.
pub(crate) struct ExportedImage {
    allocation: Arc<Counted<Allocation>>,
    pub turns: Turns,
}

impl ExportedImage {
    /// Creates an image that starts with the mirror's pixels.
    pub fn new(painter: &mut Painter, mirror: &Arc<Mirror>) -> Result<Self> {
        let allocation = Allocation::new(painter.device(), mirror.size)?;
        let allocation = Arc::new(painter.count_foreign(mirror.size, allocation.bytes, allocation)?);
        let image = Self { allocation, turns: Turns::default() };
        let mut handover = image.handover(ImageLayout::UNDEFINED);
        let device = painter.device();
        handover.copy(device, mirror, super::Copy::ToImage, &[mirror.size]);
        device.wait_in_call(handover.finish(device, false)?).map(|()| image)
    }

    /// Takes the image from the importer for a frame. The handover must write the image before it is finished.
    pub fn acquire(&self) -> Handover {
        self.handover(ImageLayout::GENERAL)
    }

    fn handover(&self, layout: ImageLayout) -> Handover {
        // SAFETY: the image was made for its target's mirror, and the handover keeps it alive.
        let access = unsafe {
            VulkanAccess::new(self.allocation.image, [layout, ImageLayout::GENERAL], vec![], vec![])
        };
        Handover::new(access).shared(Arc::clone(&self.allocation) as _)
    }

    pub fn export(&self) -> Result<Export> {
        let Allocation { memory, bytes, ids: [device_uuid, driver_uuid], ref exporter, .. } =
            **self.allocation;
        let request = vk::MemoryGetFdInfoKHR::default().memory(memory).handle_type(HandleType::OPAQUE_FD);
        // SAFETY: the memory was allocated to be exported so.
        let fd = unsafe { exporter.get_memory_fd(&request) }.map_err(failed)?;
        Ok(Export { fd, bytes, device_uuid, driver_uuid })
    }
}
