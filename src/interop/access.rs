//! How a host describes its Vulkan images, and lends one for a call.

use ash::vk::{self, Format, Handle, ImageLayout};

use crate::base::error::{Result, ensure, error};
use crate::base::pixels::PixelFormat;
use crate::gpu::{Device, Origin};

pub(crate) fn pixel_format(format: Format) -> Option<PixelFormat> {
    Some(match format {
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => PixelFormat::Rgba8,
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => PixelFormat::Bgra8,
        Format::A2B10G10R10_UNORM_PACK32 => PixelFormat::Rgb10A2,
        Format::A2R10G10B10_UNORM_PACK32 => PixelFormat::Bgr10A2,
        Format::R16G16B16A16_UNORM => PixelFormat::Rgba16,
        Format::R16G16B16A16_SFLOAT => PixelFormat::Rgba16Float,
        Format::B10G11R11_UFLOAT_PACK32 => PixelFormat::Rg11B10Float,
        _ => return None,
    })
}

pub(super) fn check_is_borrowed(device: &Device) -> Result<()> {
    ensure!(
        matches!(device.origin, Origin::Vulkan),
        InvalidArgument,
        "renderer has its own device, or one of wgpu; create it with the host's vulkan"
    );
    Ok(())
}

/// Checks that the device can share images of a format.
pub(crate) fn check_format(device: &Device, format: Format) -> Result<PixelFormat> {
    check_is_borrowed(device)?;
    let known = "R8G8B8A8 or B8G8R8A8, UNORM or SRGB; A2B10G10R10 or A2R10G10B10 UNORM; R16G16B16A16 UNORM or SFLOAT; or B10G11R11";
    pixel_format(format)
        .ok_or_else(|| error!(InvalidArgument, "vulkan_format is {format:?}; it must be {known}"))
}

/// A semaphore to wait on or to signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VulkanSemaphore {
    /// The host's semaphore.
    pub semaphore: vk::Semaphore,
    /// A timeline semaphore's value, or `None` for a binary one.
    pub value: Option<u64>,
}

/// A host's image, lent for the commands of one call.
#[derive(Clone, Debug)]
pub struct VulkanAccess {
    pub(super) image: vk::Image,
    pub(super) layouts: [ImageLayout; 2],
    pub(super) waits: Vec<VulkanSemaphore>,
    pub(super) signals: Vec<VulkanSemaphore>,
    is_unclipped: bool,
}

impl VulkanAccess {
    /// The image is in the first layout once `waits` are signalled, and in the second once `signals` are.
    ///
    /// # Safety
    ///
    /// The handles must be those of the renderer's device, and live until the call's submission is complete.
    /// The image must be 2D with one sample, of the size and format that Touchup was told, usable on its queue
    /// family, and made for the usage that its target or image was given. If that is none, it needs
    /// `TRANSFER_DST` to be written and `TRANSFER_SRC` to be read, or `SAMPLED` if it is always sampled. Its
    /// first level and layer are used.
    /// Vulkan's rules for the semaphores apply as to `vkQueueSubmit`.
    pub unsafe fn new(
        image: vk::Image,
        layouts: [ImageLayout; 2],
        waits: Vec<VulkanSemaphore>,
        signals: Vec<VulkanSemaphore>,
    ) -> Self {
        Self { image, layouts, waits, signals, is_unclipped: false }
    }

    /// Says that the image's swapchain was made without `clipped`, so that it keeps its pixels when it is presented.
    /// Otherwise an image that is lent or left in a layout for presenting gets a canvas's whole picture.
    pub fn unclipped(self) -> Self {
        Self { is_unclipped: true, ..self }
    }

    /// Checks the handles and the layouts. `name` is the argument's name, for error messages.
    pub(crate) fn check(&self, name: &str, is_read: bool) -> Result<()> {
        let [old, new] = self.layouts;
        ensure!(!self.image.is_null(), InvalidArgument, "{name}.image is null");
        let is_known = is_for_colors(old) || (old == ImageLayout::UNDEFINED && !is_read);
        ensure!(is_known, InvalidArgument, "{name}.old_layout is {old:?}; it must be one that holds colours");
        ensure!(
            is_for_colors(new),
            InvalidArgument,
            "{name}.new_layout is {new:?}; it must be one that holds colours"
        );
        ensure!(
            old != ImageLayout::SHARED_PRESENT_KHR || new == old,
            InvalidArgument,
            "{name}.new_layout is {new:?}; an image must stay in {old:?}"
        );
        for (list, semaphores) in [("waits", &self.waits), ("signals", &self.signals)] {
            if let Some(index) = semaphores.iter().position(|it| it.semaphore.is_null()) {
                return Err(error!(InvalidArgument, "{name}.{list}[{index}].semaphore is null"));
            }
        }
        Ok(())
    }

    pub(crate) fn image(&self) -> vk::Image {
        self.image
    }

    /// The same image, as this access leaves it, without semaphores.
    pub(crate) fn at_rest(&self) -> Self {
        Self { layouts: [self.layouts[1]; 2], waits: Vec::new(), signals: Vec::new(), ..*self }
    }

    /// The layout that the image is left in.
    pub(crate) fn new_layout(&self) -> ImageLayout {
        self.layouts[1]
    }

    /// Whether the image keeps its earlier pixels. The undefined layout discards them, and a swapchain that clips
    /// loses those that another window hides.
    pub(crate) fn keeps_pixels(&self) -> bool {
        let for_presenting = [ImageLayout::PRESENT_SRC_KHR, ImageLayout::SHARED_PRESENT_KHR];
        let is_presented = self.layouts.iter().any(|layout| for_presenting.contains(layout));
        self.layouts[0] != ImageLayout::UNDEFINED && (self.is_unclipped || !is_presented)
    }
}

fn is_for_colors(layout: ImageLayout) -> bool {
    [
        ImageLayout::GENERAL,
        ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
        ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        ImageLayout::TRANSFER_SRC_OPTIMAL,
        ImageLayout::TRANSFER_DST_OPTIMAL,
        ImageLayout::READ_ONLY_OPTIMAL,
        ImageLayout::ATTACHMENT_OPTIMAL,
        ImageLayout::PRESENT_SRC_KHR,
        ImageLayout::SHARED_PRESENT_KHR,
        ImageLayout::ATTACHMENT_FEEDBACK_LOOP_OPTIMAL_EXT,
    ]
    .contains(&layout)
}
