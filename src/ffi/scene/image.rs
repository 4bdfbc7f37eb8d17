//! `touchup_image_*`.

use std::ffi::c_void;
use std::ptr;

use super::color_space::TouchupColorSpace;
use crate::ffi::render::target::{TouchupAlphaMode, TouchupPixelFormat};
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, growable, read_growable};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::TouchupRect;
use crate::{Image, ImageData, Sampling};

/// A picture. It needs no renderer. Scenes refer to it live: an update shows wherever it is drawn.
///
/// Ownership: the host's, until `touchup_image_destroy`. Scenes and paints that use it keep it alive.
///
/// Threads: any number at once.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupImage {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

/// How an image is read between its pixels. Shrunk, bilinear and bicubic average what a pixel covers.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupSampling {
    /// The pixel under the centre.
    Nearest = 0,
    /// A linear mix of four pixels.
    Bilinear = 1,
    /// A Catmull-Rom spline through sixteen.
    Bicubic = 2,
    /// A linear mix of four pixels at any scale, as a GPU samples a texture without mipmaps.
    PlainBilinear = 3,
}
choices!(TouchupSampling => Sampling { Nearest, Bilinear, Bicubic, PlainBilinear });

/// Rows of pixels, top row first. Start from TOUCHUP_IMAGE_DATA_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupImageData {
    /// Set by the initialiser.
    pub size: usize,
    /// The top left pixel.
    pub pixels: *const c_void,
    /// The bytes at `pixels`. The last row needs no padding.
    pub length: usize,
    /// The bytes from one row to the next, or 0 for rows without padding.
    pub stride: usize,
    /// A TouchupPixelFormat. Default: RGBA8.
    pub format: u32,
    /// A TouchupAlphaMode. Default: straight, as image files have it.
    pub alpha: u32,
    /// What the values mean. Default: zeros.
    pub color_space: TouchupColorSpace,
    /// Must be 0.
    pub reserved: u32,
}
growable!(TouchupImageData, "TOUCHUP_IMAGE_DATA_INIT", {
    pixels: ptr::null(),
    length: 0,
    stride: 0,
    format: TouchupPixelFormat::Rgba8 as u32,
    alpha: TouchupAlphaMode::Straight as u32,
    color_space: TouchupColorSpace::default(),
    reserved: 0,
});

/// What `touchup_image_get_info` reports.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupImageInfo {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
}

pub(super) unsafe fn read_data<'a>(data: *const TouchupImageData) -> Outcome<ImageData<'a>> {
    // SAFETY: the caller keeps the pointer contract, which covers the pointers inside a struct too.
    let (data, bytes) = unsafe {
        let data = read_growable(data, "data")?;
        (data, pointers::borrow_bytes(data.pixels.cast(), data.length, "data.pixels")?)
    };
    let format = TouchupPixelFormat::decode(data.format, "data.format")?;
    let alpha = TouchupAlphaMode::decode(data.alpha, "data.alpha")?;
    pointers::check_reserved(data.reserved, "data")?;
    Ok(ImageData {
        bytes,
        stride: data.stride,
        format,
        alpha,
        color_space: data.color_space.decode("data.color_space")?,
    })
}

/// Decodes the bytes of a PNG, JPEG, GIF, WebP or BMP file: its first frame, turned upright. One that
/// lacks pixels, as when it is cut off, gives TOUCHUP_STATUS_INVALID_DATA. A library built
/// without the feature `svg` gives TOUCHUP_STATUS_UNSUPPORTED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_create_from_encoded(
    data: *const c_void,
    length: usize,
    out_image: *mut TouchupImage,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let (out, bytes) = unsafe {
            (Out::new(out_image, "out_image")?, pointers::borrow_bytes(data.cast(), length, "data")?)
        };
        out.write(TouchupImage::register(Image::from_encoded(bytes)?))
    })
}

/// Creates an image from a copy of the host's pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_create(
    width: u32,
    height: u32,
    data: *const TouchupImageData,
    out_image: *mut TouchupImage,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let (out, data) = unsafe { (Out::new(out_image, "out_image")?, read_data(data)?) };
        out.write(TouchupImage::register(Image::new(width, height, data)?))
    })
}

/// Ends the handle. What was drawn with the image stays as it is. A buffer that it reads is released,
/// after being copied if anything still draws it.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_image_destroy(image: TouchupImage) -> TouchupStatus {
    guard(|| {
        let held = image.get("image")?;
        // The handle is one user, and this is another.
        if held.has_more_users_than(2) {
            held.release_buffer()?;
        }
        image.release("image").map(drop)
    })
}

/// Reports the size. `out_size` is `sizeof *out_info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_get_info(
    image: TouchupImage,
    out_info: *mut TouchupImageInfo,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let image = image.get("image")?;
        let info = TouchupImageInfo { width: image.width(), height: image.height() };
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::report(out_info, out_size, "out_info") }?.write(info)
    })
}

/// Replaces the pixels in `rect`, or all of them if it is NULL. `data` starts at the rectangle's
/// corner, and is copied. Canvases repaint only where that part shows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_update(
    image: TouchupImage,
    rect: *const TouchupRect,
    data: *const TouchupImageData,
) -> TouchupStatus {
    guard(|| {
        let image = image.get("image")?;
        // SAFETY: the caller keeps the pointer contract.
        let (rect, data) = unsafe { (pointers::read_optional(rect), read_data(data)?) };
        Ok(image.update(rect.map(bytemuck::cast), data)?)
    })
}

/// Copies rectangles of a whole picture of the image's size, as one update. They may overlap, be empty
/// or stick out, as a Wayland client's damage may. NULL with TOUCHUP_WHOLE_TARGET stands for all of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_update_rects(
    image: TouchupImage,
    rects: *const TouchupRect,
    rect_count: usize,
    data: *const TouchupImageData,
) -> TouchupStatus {
    guard(|| {
        let image = image.get("image")?;
        // SAFETY: the caller keeps the pointer contract.
        let (rects, data) = unsafe { (pointers::rects(rects, rect_count, "rects")?, read_data(data)?) };
        Ok(rects.map_or_else(|| image.update(None, data), |rects| image.update_rects(rects, data))?)
    })
}
