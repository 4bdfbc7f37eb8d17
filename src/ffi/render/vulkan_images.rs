//! `touchup_image_*_vulkan`: a host's Vulkan images as pictures.

use ash::vk;

use super::renderer::TouchupRenderer;
use super::target::TouchupAlphaMode;
use super::vulkan::{TouchupVulkanAccess, read_access};
use crate::VulkanImageOptions;
use crate::ffi::scene::color_space::TouchupColorSpace;
use crate::ffi::scene::image::TouchupImage;
use crate::ffi::support::choice::Choice;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, growable, read_options};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::TouchupRect;

/// What an image of the host's holds. Start from TOUCHUP_VULKAN_IMAGE_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupVulkanImageOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// Any VkFormat of colours that the device can sample, other than of integers or YCbCr. An SRGB format
    /// holds the same values as its UNORM form. Default: VK_FORMAT_R8G8B8A8_UNORM.
    pub vulkan_format: u32,
    /// A TouchupAlphaMode. Default: premultiplied.
    pub alpha: u32,
    /// What the values mean. Default: zeros.
    pub color_space: TouchupColorSpace,
    /// The VkImageUsageFlags that all its VkImages have. With SAMPLED they are sampled, and need no
    /// TRANSFER_SRC. A format that no target can have is always sampled, and so is one with other
    /// `components`. Default: 0.
    pub vulkan_usage: u32,
    /// The VkComponentSwizzle that red, green, blue and alpha are each read from. So one channel can be a
    /// grey or a mask. Default: identity.
    pub components: [u32; 4],
}
growable!(TouchupVulkanImageOptions, "TOUCHUP_VULKAN_IMAGE_OPTIONS_INIT", {
    vulkan_format: vk::Format::R8G8B8A8_UNORM.as_raw() as u32,
    alpha: TouchupAlphaMode::Premultiplied as u32,
    color_space: TouchupColorSpace::default(),
    vulkan_usage: 0,
    components: [0; 4],
});

/// Creates an image for `touchup_image_update_vulkan`, of zeros until then. The renderer must borrow
/// the host's device, and only it can draw the image. `vulkan_format` and `alpha` are as in
/// TouchupVulkanImageOptions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_create_vulkan(
    renderer: TouchupRenderer,
    width: u32,
    height: u32,
    vulkan_format: u32,
    alpha: u32,
    out_image: *mut TouchupImage,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        create_image(renderer, [width, height, vulkan_format, alpha], Default::default(), out_image)
    })
}

/// The same, for pixels in a colour space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_create_vulkan_in(
    renderer: TouchupRenderer,
    width: u32,
    height: u32,
    vulkan_format: u32,
    alpha: u32,
    color_space: TouchupColorSpace,
    out_image: *mut TouchupImage,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { create_image(renderer, [width, height, vulkan_format, alpha], color_space, out_image) })
}

/// The same, with all options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_create_vulkan_with(
    renderer: TouchupRenderer,
    width: u32,
    height: u32,
    options: *const TouchupVulkanImageOptions,
    out_image: *mut TouchupImage,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        let (given, out) = unsafe { (read_options(options)?, Out::new(out_image, "out_image")?) };
        let options = VulkanImageOptions {
            format: vk::Format::from_raw(given.vulkan_format as i32),
            alpha: TouchupAlphaMode::decode(given.alpha, "options.alpha")?,
            color_space: given.color_space.decode("options.color_space")?,
            usage: vk::ImageUsageFlags::from_raw(given.vulkan_usage),
            components: given.components.map(|component| vk::ComponentSwizzle::from_raw(component as i32)),
        };
        out.write(TouchupImage::register(renderer.vulkan_image_with(width, height, &options)?))
    })
}

unsafe fn create_image(
    renderer: TouchupRenderer,
    [width, height, vulkan_format, alpha]: [u32; 4],
    color_space: TouchupColorSpace,
    out_image: *mut TouchupImage,
) -> Outcome {
    let renderer = renderer.get("renderer")?;
    let space = color_space.decode("color_space")?;
    let alpha = TouchupAlphaMode::decode(alpha, "alpha")?;
    // SAFETY: the caller keeps the pointer contract.
    let out = unsafe { Out::new(out_image, "out_image") }?;
    let format = vk::Format::from_raw(vulkan_format as i32);
    out.write(TouchupImage::register(renderer.vulkan_image_in(width, height, format, alpha, space)?))
}

/// Has the GPU copy `rects` from a VkImage, or all of it for NULL with TOUCHUP_WHOLE_TARGET. Canvases
/// repaint only where they show.
///
/// It does not wait. The VkImage is free again once `access` signals, or once the submission is
/// complete. `out_submission_id` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_update_vulkan(
    image: TouchupImage,
    renderer: TouchupRenderer,
    rects: *const TouchupRect,
    rect_count: usize,
    access: *const TouchupVulkanAccess,
    out_submission_id: *mut u64,
) -> TouchupStatus {
    guard(|| {
        let image = image.get("image")?;
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        let (rects, access, out) = unsafe {
            let rects = pointers::rects(rects, rect_count, "rects")?;
            (rects, read_access(access, "access")?, Out::optional(out_submission_id))
        };
        let id = renderer.update_vulkan_image(&image, rects, access)?;
        out.map_or(Ok(()), |out| out.write(id))
    })
}

/// Has frames sample a VkImage where it is, without a copy of it. `rects` say where it differs from what
/// `image` showed. After each change to it, lend it again. `image` needs the usage SAMPLED, and
/// `new_layout` must be SHADER_READ_ONLY_OPTIMAL or GENERAL.
///
/// The loan lasts until the next one, an update, `touchup_image_release_buffer` or `touchup_image_destroy`.
/// Whenever a frame that draws `image` is rendered during the loan, the VkImage must be in `new_layout`, and
/// must live until that frame is complete. A later frame that draws `image` is refused until it has pixels again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_lend_vulkan(
    image: TouchupImage,
    renderer: TouchupRenderer,
    rects: *const TouchupRect,
    rect_count: usize,
    access: *const TouchupVulkanAccess,
    out_submission_id: *mut u64,
) -> TouchupStatus {
    guard(|| {
        let image = image.get("image")?;
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract, and the comment asks of the host what the loan does.
        unsafe {
            let rects = pointers::rects(rects, rect_count, "rects")?;
            let (access, out) = (read_access(access, "access")?, Out::optional(out_submission_id));
            let id = renderer.lend_vulkan_image(&image, rects, access)?;
            out.map_or(Ok(()), |out| out.write(id))
        }
    })
}
