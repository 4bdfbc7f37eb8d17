//! Scenes, images, paints and filters as bytes.

use std::ffi::c_void;
use std::sync::Arc;

use parking_lot::Mutex;

use super::filter::TouchupFilter;
use super::image::TouchupImage;
use super::paint::TouchupPaint;
use super::recording::TouchupScene;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{Out, OutArray, borrow_bytes};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::{Filter, Image, Paint, Scene};

unsafe fn encode<T>(
    value: &T,
    write: impl FnOnce(&T) -> crate::Result<Vec<u8>>,
    (out_bytes, capacity, out_count): (*mut u8, usize, *mut usize),
) -> Outcome {
    // SAFETY: the caller keeps the pointer contract.
    unsafe { OutArray::new(out_bytes, capacity, out_count, "out_bytes") }?.write(write(value)?.into_iter())
}

unsafe fn decode<H: Handle>(
    (data, length): (*const c_void, usize),
    read: impl FnOnce(&[u8]) -> crate::Result<H::Held>,
    (out, name): (*mut H, &str),
) -> Outcome {
    // SAFETY: the caller keeps the pointer contract.
    let (out, bytes) = unsafe { (Out::new(out, name)?, borrow_bytes(data.cast(), length, "data")?) };
    out.write(H::register(read(bytes)?))
}

/// Encodes the scene, with its fonts, in the format of docs/format.md. Asking only for the count
/// encodes it too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_encode(
    scene: TouchupScene,
    out_bytes: *mut u8,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        unsafe { encode(&scene.snapshot("scene")?, Scene::to_bytes, (out_bytes, capacity, out_count)) }
    })
}

/// Creates a scene from the bytes of `touchup_scene_encode`. They are checked, so they may be
/// untrusted: bad ones give TOUCHUP_STATUS_INVALID_DATA or TOUCHUP_STATUS_LIMIT_EXCEEDED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_create_from_bytes(
    data: *const c_void,
    length: usize,
    out_scene: *mut TouchupScene,
) -> TouchupStatus {
    let read = |bytes: &[u8]| Ok(Arc::new(Mutex::new(Scene::from_bytes(bytes)?)));
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { decode((data, length), read, (out_scene, "out_scene")) })
}

/// As `touchup_scene_encode`, for an image as it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_encode(
    image: TouchupImage,
    out_bytes: *mut u8,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { encode(&image.get("image")?, Image::to_bytes, (out_bytes, capacity, out_count)) })
}

/// Creates an image from the bytes of `touchup_image_encode`, which may be untrusted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_image_create_from_bytes(
    data: *const c_void,
    length: usize,
    out_image: *mut TouchupImage,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { decode((data, length), Image::from_bytes, (out_image, "out_image")) })
}

/// As `touchup_scene_encode`, for a paint as it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paint_encode(
    paint: TouchupPaint,
    out_bytes: *mut u8,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { encode(&paint.get("paint")?, Paint::to_bytes, (out_bytes, capacity, out_count)) })
}

/// Creates a paint from the bytes of `touchup_paint_encode`, which may be untrusted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paint_create_from_bytes(
    data: *const c_void,
    length: usize,
    out_paint: *mut TouchupPaint,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { decode((data, length), Paint::from_bytes, (out_paint, "out_paint")) })
}

/// As `touchup_scene_encode`, for a filter as it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_filter_encode(
    filter: TouchupFilter,
    out_bytes: *mut u8,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { encode(&filter.get("filter")?, Filter::to_bytes, (out_bytes, capacity, out_count)) })
}

/// Creates a filter from the bytes of `touchup_filter_encode`, which may be untrusted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_filter_create_from_bytes(
    data: *const c_void,
    length: usize,
    out_filter: *mut TouchupFilter,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { decode((data, length), Filter::from_bytes, (out_filter, "out_filter")) })
}

/// Reports about how many bytes a scene's draws, fonts and images take in memory. What it uses twice counts
/// once, and caches do not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_get_memory_bytes(
    scene: TouchupScene,
    out_bytes: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let bytes = scene.snapshot("scene")?.memory_bytes();
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_bytes, "out_bytes") }?.write(bytes)
    })
}
