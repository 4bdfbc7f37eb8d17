//! `touchup_target_*`.

use std::ffi::c_char;

use ash::vk;

use super::renderer::TouchupRenderer;
use crate::ffi::scene::color_space::{TouchupBlendSpace, TouchupColorSpace};
use crate::ffi::scene::image::TouchupImage;
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, OutArray, growable, read_options};
use crate::ffi::support::status::{Outcome, TouchupStatus, refuse};
use crate::ffi::support::values::{TouchupPixels, TouchupRect};
use crate::{AlphaMode, OutputTransform, PixelFormat, Target, TargetKind, TargetOptions};

/// Pixels to render into. A target remembers what it shows, so a canvas repaints only what that
/// target has missed.
///
/// Ownership: the host's, until `touchup_target_destroy`; but the one from
/// `touchup_canvas_get_target` is the canvas's, and ends with it.
///
/// Threads: any number at once. Calls on one target take turns.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupTarget {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

#[derive(Clone)]
pub(crate) struct HeldTarget {
    pub(crate) target: Target,
    pub(crate) belongs_to_canvas: bool,
}

/// Where a target's pixels are.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupTargetKind {
    /// With the renderer. The host reads them with `touchup_target_read`.
    Offscreen = 0,
    /// In the host's memory, passed with each render as `TouchupRenderOptions.pixels`. The address
    /// may change, but the contents must be those that the last render left.
    HostMemory = 1,
    /// In the host's Vulkan images, one of which it lends with each render as
    /// `TouchupRenderOptions.vulkan`. The target knows what each shows.
    Vulkan = 2,
    /// With the renderer, and each render blends them over the image that is lent in the same way.
    /// Backdrop filters see that image.
    VulkanOverlay = 3,
    /// In memory that OpenGL can import: see `touchup_target_export`.
    Exported = 4,
    /// In a window. Only `touchup_target_create_window` makes this kind.
    Window = 5,
    /// In dma-bufs of the target's size, format and alpha mode, one of which the host passes with each
    /// render as `TouchupRenderOptions.dmabuf`. The target knows what each shows.
    Dmabuf = 6,
}
choices!(TouchupTargetKind => TargetKind { Offscreen, HostMemory, Vulkan, VulkanOverlay, Exported, Window, Dmabuf });

/// A pixel's channels in memory. Words of 16 and 32 bits are in the machine's byte order.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupPixelFormat {
    /// Red, green, blue, alpha.
    Rgba8 = 0,
    /// Blue, green, red, alpha: DRM's and Wayland's ARGB8888, or with TOUCHUP_ALPHA_MODE_OPAQUE XRGB8888.
    Bgra8 = 1,
    /// A word with 10 bits each of red, green and blue from the lowest up, and 2 of alpha: Vulkan's
    /// A2B10G10R10.
    Rgb10a2 = 2,
    /// The same with blue lowest: DRM's ARGB2101010.
    Bgr10a2 = 3,
    /// Red, green, blue and alpha of 16 bits each.
    Rgba16 = 4,
    /// Red, green, blue and alpha as half floats.
    Rgba16Float = 5,
    /// A word with floats without a sign, of 11 bits for red and green and 10 for blue from the lowest up:
    /// Vulkan's B10G11R11. It is always opaque.
    Rg11b10Float = 6,
}
choices!(TouchupPixelFormat => PixelFormat { Rgba8, Bgra8, Rgb10a2 = Rgb10A2, Bgr10a2 = Bgr10A2, Rgba16, Rgba16Float, Rg11b10Float = Rg11B10Float });

/// How a pixel's colour relates to its alpha.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupAlphaMode {
    /// The colour has been multiplied by alpha, as compositors expect.
    Premultiplied = 0,
    /// It has not, as in a PNG.
    Straight = 1,
    /// There is no alpha, as in XRGB8888. A target gets its picture over black, with 255 in the fourth
    /// byte, and an image's fourth byte is ignored.
    Opaque = 2,
}
choices!(TouchupAlphaMode => AlphaMode { Premultiplied, Straight, Opaque });

/// How the upright picture is turned into a buffer, with the values of Wayland's `wl_output.transform`.
/// Turns are counter-clockwise. A flip swaps left and right, and comes before the turn.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupOutputTransform {
    /// Upright.
    Normal = 0,
    /// The picture's top edge is the buffer's left edge.
    Rotate90 = 1,
    /// Half a turn.
    Rotate180 = 2,
    /// The picture's top edge is the buffer's right edge.
    Rotate270 = 3,
    /// Left and right are swapped.
    Flipped = 4,
    /// Rows become columns.
    Flipped90 = 5,
    /// Top and bottom are swapped.
    Flipped180 = 6,
    /// A flip and three quarter turns.
    Flipped270 = 7,
}
choices!(TouchupOutputTransform => OutputTransform {
    Normal, Rotate90, Rotate180, Rotate270, Flipped, Flipped90, Flipped180, Flipped270
});

/// Start from TOUCHUP_TARGET_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupTargetOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// A TouchupTargetKind. Default: offscreen.
    pub kind: u32,
    /// A TouchupPixelFormat. Default: RGBA8.
    pub format: u32,
    /// A TouchupAlphaMode. Default: premultiplied.
    pub alpha: u32,
    /// A TouchupOutputTransform. The target's size, and every rectangle that goes with it, are the
    /// buffer's; scenes and views are upright. Default: normal.
    pub transform: u32,
    /// For the Vulkan kinds, a VkFormat in place of `format`: R8G8B8A8 or B8G8R8A8, whose UNORM and SRGB
    /// forms get the same bytes, A2B10G10R10 or A2R10G10B10 UNORM, R16G16B16A16 UNORM or SFLOAT, or
    /// B10G11R11. Default: VK_FORMAT_R8G8B8A8_UNORM.
    pub vulkan_format: u32,
    /// For the Vulkan kinds, the VkImageUsageFlags that all the images have. With STORAGE, Touchup writes
    /// them directly where their format allows, which takes less memory. Default: 0, for copies alone.
    pub vulkan_usage: u32,
    /// What the target's values mean. A window is always sRGB. Default: zeros.
    pub color_space: TouchupColorSpace,
    /// A TouchupBlendSpace. Default: sRGB.
    pub blend_space: u32,
}
growable!(TouchupTargetOptions, "TOUCHUP_TARGET_OPTIONS_INIT", {
    kind: TouchupTargetKind::Offscreen as u32,
    format: TouchupPixelFormat::Rgba8 as u32,
    alpha: TouchupAlphaMode::Premultiplied as u32,
    transform: TouchupOutputTransform::Normal as u32,
    vulkan_format: vk::Format::R8G8B8A8_UNORM.as_raw() as u32,
    vulkan_usage: 0,
    color_space: TouchupColorSpace::default(),
    blend_space: TouchupBlendSpace::Srgb as u32,
});

pub(crate) unsafe fn target_options(
    width: u32,
    height: u32,
    options: *const TouchupTargetOptions,
) -> Outcome<TargetOptions> {
    // SAFETY: the caller keeps the pointer contract.
    let options = unsafe { read_options(options) }?;
    let mut settings = TargetOptions::new(width, height);
    settings.kind = TouchupTargetKind::decode(options.kind, "options.kind")?;
    settings.format = TouchupPixelFormat::decode(options.format, "options.format")?;
    settings.alpha = TouchupAlphaMode::decode(options.alpha, "options.alpha")?;
    settings.transform = TouchupOutputTransform::decode(options.transform, "options.transform")?;
    settings.vulkan_format = vk::Format::from_raw(options.vulkan_format as i32);
    settings.vulkan_usage = vk::ImageUsageFlags::from_raw(options.vulkan_usage);
    settings.color_space = options.color_space.decode("options.color_space")?;
    settings.blend_space = TouchupBlendSpace::decode(options.blend_space, "options.blend_space")?;
    Ok(settings)
}

/// What `touchup_target_get_info` reports.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupTargetInfo {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// A TouchupTargetKind.
    pub kind: u32,
    /// A TouchupPixelFormat.
    pub format: u32,
    /// A TouchupAlphaMode.
    pub alpha: u32,
    /// A TouchupOutputTransform.
    pub transform: u32,
    /// The newest frame that wrote the target, or 0 if none has.
    pub last_submission_id: u64,
    /// As it was created with.
    pub color_space: TouchupColorSpace,
    /// A TouchupBlendSpace.
    pub blend_space: u32,
}

/// Creates a target of `width` by `height` pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_target_create(
    renderer: TouchupRenderer,
    width: u32,
    height: u32,
    options: *const TouchupTargetOptions,
    out_target: *mut TouchupTarget,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        let (settings, out) =
            unsafe { (target_options(width, height, options)?, Out::new(out_target, "out_target")?) };
        let target = renderer.target(&settings)?;
        out.write(TouchupTarget::register(HeldTarget { target, belongs_to_canvas: false }))
    })
}

/// Destroys a target made by `touchup_target_create`. Frames in flight still finish.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_target_destroy(target: TouchupTarget) -> TouchupStatus {
    guard(|| {
        if target.get("target")?.belongs_to_canvas {
            refuse!(InvalidArgument, "target belongs to a canvas; it ends with touchup_canvas_destroy");
        }
        target.release("target").map(drop)
    })
}

/// Reports the size and the format. `out_size` is `sizeof *out_info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_target_get_info(
    target: TouchupTarget,
    out_info: *mut TouchupTargetInfo,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let target = target.get("target")?.target;
        let options = target.options();
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::report(out_info, out_size, "out_info") }?.write(TouchupTargetInfo {
            width: options.width,
            height: options.height,
            kind: TouchupTargetKind::encode(options.kind),
            format: TouchupPixelFormat::encode(options.format),
            alpha: TouchupAlphaMode::encode(options.alpha),
            transform: TouchupOutputTransform::encode(options.transform),
            last_submission_id: target.last_submission_id(),
            color_space: options.color_space.into(),
            blend_space: TouchupBlendSpace::encode(options.blend_space),
        })
    })
}

/// Makes the next canvas render into this target repaint `rects`, or everything for NULL with
/// TOUCHUP_WHOLE_TARGET. Call it after something else has drawn there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_target_invalidate(
    target: TouchupTarget,
    rects: *const TouchupRect,
    rect_count: usize,
) -> TouchupStatus {
    guard(|| {
        let target = target.get("target")?.target;
        // SAFETY: the caller keeps the pointer contract.
        target.invalidate(unsafe { pointers::rects(rects, rect_count, "rects") }?);
        Ok(())
    })
}

/// Copies the pixels inside `rects` from an offscreen target, or all of them for NULL with
/// TOUCHUP_WHOLE_TARGET. It waits for frames in flight, and leaves the rest of `pixels` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_target_read(
    target: TouchupTarget,
    rects: *const TouchupRect,
    rect_count: usize,
    pixels: TouchupPixels,
) -> TouchupStatus {
    guard(|| {
        let target = target.get("target")?.target;
        // SAFETY: the caller keeps the pointer contract.
        let (rects, pixels) =
            unsafe { (pointers::rects(rects, rect_count, "rects")?, pointers::pixels(pixels, "pixels")?) };
        Ok(target.read(rects, pixels)?)
    })
}

/// Brings the host's copy of an offscreen target up to date, copying only what frames after the
/// submission id `since` wrote. Pass 0 at first, and then what `out_since` received.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_target_read_changes(
    target: TouchupTarget,
    since: u64,
    pixels: TouchupPixels,
    out_since: *mut u64,
) -> TouchupStatus {
    guard(|| {
        let target = target.get("target")?.target;
        // SAFETY: the caller keeps the pointer contract.
        let (pixels, out) =
            unsafe { (pointers::pixels(pixels, "pixels")?, Out::new(out_since, "out_since")?) };
        out.write(target.read_changes(since, pixels)?)
    })
}

/// Lists what frames after the submission id `since` wrote, as rectangles that do not overlap:
/// everything for 0, or for an id too old to be remembered.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_target_get_damage(
    target: TouchupTarget,
    since: u64,
    out_rects: *mut TouchupRect,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let target = target.get("target")?.target;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_rects, capacity, out_count, "out_rects") }?;
        out.write(target.damage_since(since).into_iter().map(bytemuck::cast))
    })
}

/// Encodes an offscreen target as a PNG in memory. Asking only for the count encodes it too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_target_encode_png(
    target: TouchupTarget,
    out_bytes: *mut u8,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let target = target.get("target")?.target;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_bytes, capacity, out_count, "out_bytes") }?;
        out.write(target.to_png()?.into_iter())
    })
}

/// Writes an offscreen target, as its last render left it, to a PNG file. See `touchup_file_write`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_target_save_png(
    target: TouchupTarget,
    file_name: *const c_char,
) -> TouchupStatus {
    guard(|| {
        let target = target.get("target")?.target;
        // SAFETY: the caller keeps the pointer contract.
        Ok(target.save_png(unsafe { pointers::file_name(file_name) }?)?)
    })
}

/// Creates an image with a copy of the pixels that reading the target gives. On the GPU back end they stay
/// on the GPU, without a wait, and only the target's renderer can draw them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_target_create_image(
    target: TouchupTarget,
    out_image: *mut TouchupImage,
) -> TouchupStatus {
    guard(|| {
        let target = target.get("target")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::new(out_image, "out_image") }?;
        out.write(TouchupImage::register(target.target.to_image()?))
    })
}

/// Brings an image from `touchup_target_create_image` up to date. Only what has changed is copied, and
/// canvases repaint only where that shows.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_target_update_image(target: TouchupTarget, image: TouchupImage) -> TouchupStatus {
    guard(|| Ok(target.get("target")?.target.update_image(&image.get("image")?)?))
}
