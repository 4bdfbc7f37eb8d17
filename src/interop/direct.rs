//! Reads and writes a host's Vulkan image without a mirror, where its usage allows: as a storage image, or by sampling.

use std::sync::Arc;

use ash::vk::{self, ComponentSwizzle, DescriptorType, Format, ImageUsageFlags};
use foldhash::HashMap;

use super::Vulkan;
use super::access::{check_is_borrowed, pixel_format};
use super::kernel::Kernel;
use crate::base::color_space::ColorSpace;
use crate::base::encoding::Encoding;
use crate::base::error::{Result, ensure};
use crate::base::pixels::{AlphaMode, PixelFormat};
use crate::geometry::Rect;
use crate::gpu::{Device, HostLayout, HostStage, Painter, Surface};

/// What an image of the host's holds, for [`Renderer::vulkan_image_with`](crate::Renderer::vulkan_image_with).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct VulkanImageOptions {
    /// Any format of colours that the device can sample, other than of integers or YCbCr. An `SRGB` format holds the same
    /// values as its `UNORM` form.
    pub format: Format,
    /// Whether its colours are multiplied by its alpha.
    pub alpha: AlphaMode,
    /// What its values mean. By default floats are linear light, and all else is sRGB.
    pub color_space: ColorSpace,
    /// The usage that all its Vulkan images have. With `SAMPLED` they are sampled, and need no `TRANSFER_SRC`. A format
    /// that no target can have is always sampled, and so is one with other `components`.
    pub usage: ImageUsageFlags,
    /// What red, green, blue and alpha are read from, as in an image view. So one channel can be a grey or a mask.
    pub components: [ComponentSwizzle; 4],
}

impl VulkanImageOptions {
    /// For images that are read as the device samples them.
    pub fn new(format: Format, alpha: AlphaMode) -> Self {
        let components = [ComponentSwizzle::IDENTITY; 4];
        Self {
            format,
            alpha,
            color_space: ColorSpace::default(),
            usage: ImageUsageFlags::empty(),
            components,
        }
    }

    /// The format of the codes that are read.
    pub(crate) fn pixel_format(&self, device: &Device) -> Result<PixelFormat> {
        check_is_borrowed(device)?;
        let known = ComponentSwizzle::IDENTITY..=ComponentSwizzle::A;
        ensure!(
            self.components.iter().all(|component| known.contains(component)),
            InvalidArgument,
            "components are {:?}; each must be a VkComponentSwizzle",
            self.components
        );
        match self.is_sampled() {
            true => check_usage(self.usage, ImageUsageFlags::SAMPLED, self.format)?,
            false => check_usage(self.usage, ImageUsageFlags::TRANSFER_SRC, self.format)?,
        }
        match pixel_format(self.format) {
            Some(format) if !self.is_sampled() => Ok(format),
            _ => self.sampled_format(device),
        }
    }

    pub(crate) fn is_sampled(&self) -> bool {
        self.usage.contains(ImageUsageFlags::SAMPLED)
            || pixel_format(self.format).is_none()
            || self.components != [ComponentSwizzle::IDENTITY; 4]
    }

    /// Which of the components are read from red, green or blue, as bits.
    fn colors_read(&self) -> u32 {
        use ComponentSwizzle as From;
        let own = [From::R, From::G, From::B, From::A];
        let from =
            |at: usize| if self.components[at] == From::IDENTITY { own[at] } else { self.components[at] };
        (0..4).map(|at| u32::from(own[..3].contains(&from(at))) << at).sum()
    }

    /// The RGBA format that holds all that sampling gives. A format's name says all that this needs to know of it.
    fn sampled_format(&self, device: &Device) -> Result<PixelFormat> {
        let name = format!("{:?}", self.format);
        let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        let has_colors = has(&["NORM", "SRGB", "FLOAT", "SCALED"]) && !name.starts_with(['D', 'X']);
        ensure!(
            has_colors && !has(&["PLANE", "_422_", "X6", "X4"]) || name.starts_with("ASTC"),
            InvalidArgument,
            "vulkan_format is {name}; it must hold colours, and not integers, depths or YCbCr"
        );
        // SAFETY: the handles are only read.
        let properties = unsafe {
            let raw = device.raw().as_hal::<Vulkan>().expect("it is the host's");
            let instance = raw.shared_instance().raw_instance();
            instance.get_physical_device_format_properties(raw.raw_physical_device(), self.format)
        };
        let features = properties.optimal_tiling_features | properties.linear_tiling_features;
        ensure!(
            features.contains(vk::FormatFeatureFlags::SAMPLED_IMAGE),
            Unsupported,
            "vulkan_format is {name}, which the device cannot sample"
        );
        Ok(match () {
            () if has(&["FLOAT", "SCALED"]) => PixelFormat::Rgba16Float,
            () if has(&["R10", "R11", "R16"]) => PixelFormat::Rgba16,
            () => PixelFormat::Rgba8,
        })
    }
}

/// Refuses a usage that lacks what Touchup must do with the image. An empty one is not known.
pub(crate) fn check_usage(usage: ImageUsageFlags, needed: ImageUsageFlags, format: Format) -> Result<()> {
    ensure!(
        usage.is_empty() || usage.contains(needed),
        InvalidArgument,
        "vulkan_usage is {usage:?}; with the format {format:?}, it must have {needed:?}"
    );
    Ok(())
}

/// The kernels that a device has needed so far, by stage and by the format that they store.
#[derive(Default)]
pub(crate) struct Kernels(HashMap<(HostStage, Option<&'static str>), Arc<Kernel>>);

/// What reads and writes the host's images of one size and format.
pub(crate) struct Direct {
    pub layout: HostLayout,
    pub(super) format: Format,
    pub(super) components: vk::ComponentMapping,
    pub(super) fetch: Arc<Kernel>,
    /// `None` for images that are sampled.
    pub(super) deliver: Option<Arc<Kernel>>,
}

/// WGSL's name for a format, if images of this usage can be bound to store it without a feature of the device.
pub(crate) fn storage_format(format: Format, usage: ImageUsageFlags) -> Option<&'static str> {
    match format {
        _ if !usage.contains(ImageUsageFlags::STORAGE) => None,
        Format::R8G8B8A8_UNORM => Some("rgba8unorm"),
        Format::A2B10G10R10_UNORM_PACK32 => Some("rgb10a2unorm"),
        Format::R16G16B16A16_UNORM => Some("rgba16unorm"),
        Format::R16G16B16A16_SFLOAT => Some("rgba16float"),
        Format::B10G11R11_UFLOAT_PACK32 => Some("rg11b10ufloat"),
        _ => None,
    }
}

impl Kernels {
    /// For a target's images. `stored` comes from [`storage_format`].
    pub fn for_target(
        &mut self,
        painter: &Painter,
        (format, stored): (Format, &'static str),
        (size, encoding): (Rect, Encoding),
        is_graded: bool,
    ) -> Result<Direct> {
        Ok(Direct {
            layout: HostLayout { size, encoding, stride: 0, decoded: 0 },
            format,
            components: Default::default(),
            fetch: self.get(painter, HostStage::Fetch, Some(stored))?,
            deliver: Some(self.get(painter, HostStage::Deliver { is_graded }, Some(stored))?),
        })
    }

    /// For images that are sampled.
    pub fn for_image(
        &mut self,
        painter: &Painter,
        options: &VulkanImageOptions,
        size: Rect,
    ) -> Result<Direct> {
        let VulkanImageOptions { format, alpha, color_space, components: [r, g, b, a], .. } = *options;
        let encoding = Encoding::new(options.sampled_format(painter.device())?, alpha, color_space);
        Ok(Direct {
            layout: HostLayout {
                size,
                encoding,
                stride: 0,
                decoded: if format!("{format:?}").contains("SRGB") { options.colors_read() } else { 0 },
            },
            format,
            components: vk::ComponentMapping { r, g, b, a },
            fetch: self.get(painter, HostStage::Fetch, None)?,
            deliver: None,
        })
    }

    fn get(
        &mut self,
        painter: &Painter,
        stage: HostStage,
        stored: Option<&'static str>,
    ) -> Result<Arc<Kernel>> {
        if let Some(kernel) = self.0.get(&(stage, stored)) {
            return Ok(Arc::clone(kernel));
        }
        let (first, image, load, store) = match stored {
            Some(format) => (
                DescriptorType::STORAGE_IMAGE,
                format!("texture_storage_2d<{format}, read_write>"),
                "textureLoad(host, at)",
                "textureStore(host, at, values);",
            ),
            None => (DescriptorType::SAMPLED_IMAGE, "texture_2d<f32>".into(), "textureLoad(host, at, 0)", ""),
        };
        let codes = format!(
            "@group(0) @binding(0) var host: {image};
            fn load_host(at: vec2u) -> vec4f {{ return {load}; }}
            fn store_host(at: vec2u, values: vec4f) {{ {store} }}
            {}",
            include_str!("../../shaders/in_image.wgsl")
        );
        let kinds = match stage {
            HostStage::Deliver { is_graded: false } => vec![first, DescriptorType::SAMPLED_IMAGE],
            HostStage::Deliver { .. } => {
                vec![first, DescriptorType::SAMPLED_IMAGE, DescriptorType::STORAGE_BUFFER]
            }
            HostStage::Fetch => vec![first, DescriptorType::STORAGE_BUFFER],
        };
        let kernel = Kernel::new(painter.device(), &stage.source(painter.floats(), &codes), kinds)?;
        Ok(Arc::clone(self.0.entry((stage, stored)).or_insert(Arc::new(kernel))))
    }
}

/// The usage with which an `R8G8B8A8_UNORM` image can be painted as an offscreen target is. A frame that the CPU has
/// had to paint is copied in.
pub(crate) const PAINTED_USAGE: ImageUsageFlags =
    ImageUsageFlags::from_raw(ImageUsageFlags::STORAGE.as_raw() | ImageUsageFlags::TRANSFER_DST.as_raw());

/// The use in which wgpu has an image in the general layout.
pub(super) const IN_GENERAL_LAYOUT: wgpu::TextureUses = wgpu::TextureUses::STORAGE_WRITE_ONLY;

/// A surface that paints into the host's image.
///
/// # Safety
///
/// The image must be of the painter's device and of this size, with the format and usage of [`PAINTED_USAGE`]. It must be
/// in the general layout when the surface is used, and live until that work is complete.
pub(super) unsafe fn surface_of(painter: &Painter, image: vk::Image, size: Rect) -> Result<Surface> {
    use wgpu::hal;

    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.width(), height: size.height(), depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    };
    let for_hal = hal::TextureDescriptor {
        label: None,
        size: descriptor.size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: descriptor.dimension,
        format: descriptor.format,
        usage: IN_GENERAL_LAYOUT | wgpu::TextureUses::COPY_DST,
        memory_flags: hal::MemoryFlags::empty(),
        view_formats: Vec::new(),
    };
    let device = painter.device();
    device.check_alive()?;
    // Given a drop callback, wgpu does not destroy the image, which stays the host's.
    let borrowed = Some(Box::new(|| ()) as hal::DropCallback);
    // SAFETY: the caller vouches for the image.
    let texture = device.catching(|| unsafe {
        let raw = device.raw().as_hal::<Vulkan>().expect("it is the host's");
        let texture = raw.texture_from_raw(image, &for_hal, borrowed, hal::vulkan::TextureMemory::External);
        drop(raw);
        device.raw().create_texture_from_hal::<Vulkan>(texture, &descriptor, IN_GENERAL_LAYOUT)
    });
    painter.foreign_surface(texture)
}
