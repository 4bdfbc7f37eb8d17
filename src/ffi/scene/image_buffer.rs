//! The `touchup_image_*` functions for pixels that a host lends.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::image::{TouchupImage, TouchupImageData, read_data};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out};
use crate::ffi::support::releases::{Release, TouchupReleaseCallback};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::TouchupRect;
use crate::{Image, ImageBuffer};

/// A host's memory, until it is dropped.
struct Loan {
    bytes: *const [u8],
    release: TouchupReleaseCallback,
    user_data: usize,
    /// A call that is refused has borrowed nothing.
    is_accepted: AtomicBool,
}

// SAFETY: the host lends the memory to every thread, and it is only read.
unsafe impl Send for Loan {}
// SAFETY: as above.
unsafe impl Sync for Loan {}

impl AsRef<[u8]> for Loan {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: the host keeps it valid until it is released, and does not write it during a call that reads it.
        unsafe { &*self.bytes }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if *self.is_accepted.get_mut() {
            Release { callback: self.release, user_data: self.user_data }.when_call_returns();
        }
    }
}

/// Offers the host's pixels to `borrow`.
unsafe fn lend<T>(
    data: *const TouchupImageData,
    (release, user_data): (TouchupReleaseCallback, *mut c_void),
    borrow: impl FnOnce(ImageBuffer) -> crate::Result<T>,
) -> Outcome<T> {
    // SAFETY: the caller keeps the pointer contract.
    let data = unsafe { read_data(data) }?;
    let user_data = user_data.expose_provenance();
    let loan = Arc::new(Loan { bytes: data.bytes, release, user_data, is_accepted: AtomicBool::new(false) });
    let result = borrow(ImageBuffer {
        owner: loan.clone(),
        stride: data.stride,
        format: data.format,
        alpha: data.alpha,
        color_space: data.color_space,
    })?;
    loan.is_accepted.store(true, Ordering::Relaxed);
    Ok(result)
}

/// Creates an image that reads the host's pixels in place, without a copy.
///
/// Lifetime: the pixels must stay readable until `release` is called. That happens inside the
/// touchup_image_set_buffer, _update, _release_buffer or _destroy that ends the loan; or, if a render
/// on another thread is reading them then, as that render returns. `release` may be NULL for a host
/// that does not render meanwhile.
///
/// The host may write to the pixels between the calls that read them, which are renders, encoding a
/// scene and those above. It must then say where, with touchup_image_invalidate. They must not be
/// the memory that a render writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_create_from_buffer(
    width: u32,
    height: u32,
    data: *const TouchupImageData,
    release: TouchupReleaseCallback,
    user_data: *mut c_void,
    out_image: *mut TouchupImage,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::new(out_image, "out_image") }?;
        // SAFETY: as above.
        let image =
            unsafe { lend(data, (release, user_data), |buffer| Image::from_buffer(width, height, buffer)) }?;
        out.write(TouchupImage::register(image))
    })
}

/// Makes an image read another buffer of the same size, on the terms of
/// touchup_image_create_from_buffer. It differs from the picture so far in `rects`, or anywhere for
/// NULL with TOUCHUP_WHOLE_TARGET. The buffer before it is released.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_set_buffer(
    image: TouchupImage,
    data: *const TouchupImageData,
    rects: *const TouchupRect,
    rect_count: usize,
    release: TouchupReleaseCallback,
    user_data: *mut c_void,
) -> TouchupStatus {
    guard(|| {
        let image = image.get("image")?;
        // SAFETY: the caller keeps the pointer contract.
        let rects = unsafe { pointers::rects(rects, rect_count, "rects") }?;
        // SAFETY: as above.
        unsafe { lend(data, (release, user_data), |buffer| image.set_buffer(buffer, rects)) }
    })
}

/// Says that the host has written to `rects` of the buffer that an image reads, or to all of it for
/// NULL with TOUCHUP_WHOLE_TARGET. Canvases repaint only where those parts show.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_invalidate(
    image: TouchupImage,
    rects: *const TouchupRect,
    rect_count: usize,
) -> TouchupStatus {
    guard(|| {
        let image = image.get("image")?;
        // SAFETY: the caller keeps the pointer contract.
        Ok(image.invalidate(unsafe { pointers::rects(rects, rect_count, "rects") }?)?)
    })
}

/// Copies the pixels of the buffer that an image reads, and releases that. It does nothing to an
/// image that has its own. It also ends the loan of a VkImage, whose pixels are not copied.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_image_release_buffer(image: TouchupImage) -> TouchupStatus {
    guard(|| Ok(image.get("image")?.release_buffer()?))
}

/// Names the rectangles in which an image's alpha counts as full, as a Wayland client does. What
/// lies under them is neither painted nor damaged, and a pixel there that is not opaque shows over
/// black. They may overlap, be empty or stick out. An image that is opaque all over needs none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_set_opaque_region(
    image: TouchupImage,
    rects: *const TouchupRect,
    rect_count: usize,
) -> TouchupStatus {
    guard(|| {
        let image = image.get("image")?;
        // SAFETY: the caller keeps the pointer contract.
        let rects = unsafe { pointers::rects(rects, rect_count, "rects") }?;
        Ok(image.set_opaque_region(rects.unwrap_or(&[image.size()]))?)
    })
}
