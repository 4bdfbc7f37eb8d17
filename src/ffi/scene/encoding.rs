//! `touchup_scene_*`: scenes as bytes.

use std::ffi::c_void;
use std::sync::Arc;

use parking_lot::Mutex;

use super::recording::TouchupScene;
use crate::Scene;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{Out, OutArray, borrow_bytes};
use crate::ffi::support::status::TouchupStatus;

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
        let scene = scene.snapshot("scene")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_bytes, capacity, out_count, "out_bytes") }?;
        out.write(scene.to_bytes()?.into_iter())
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
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let (out, bytes) =
            unsafe { (Out::new(out_scene, "out_scene")?, borrow_bytes(data.cast(), length, "data")?) };
        out.write(TouchupScene::register(Arc::new(Mutex::new(Scene::from_bytes(bytes)?))))
    })
}
