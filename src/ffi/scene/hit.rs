//! Tags, and `touchup_*_hit_test`.

use super::recording::TouchupScene;
use crate::Hit;
use crate::ffi::render::canvas::TouchupCanvas;
use crate::ffi::render::chunk::TouchupChunk;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::Out;
use crate::ffi::support::status::TouchupStatus;
use crate::ffi::support::values::TouchupPoint;

/// What a hit test reports: all zeros if nothing is there.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupHit {
    /// 1 if anything is drawn at the point.
    pub found: u32,
    /// The topmost chunk that draws there, never a group. For a scene, the null handle.
    pub chunk: TouchupChunk,
    /// The tag of its topmost tagged draw there, or 0 if none of its draws there has one.
    pub tag: u64,
    /// Which instance or item of a batch was hit, or 0.
    pub index: usize,
}

pub(crate) fn report(chunk: TouchupChunk, hit: Hit) -> TouchupHit {
    TouchupHit { found: 1, chunk, tag: hit.tag, index: hit.index }
}

/// Gives later draws and layers a tag, which hit tests report. A draw whose tag is 0, as at first,
/// takes that of the layer or placed scene around it.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_scene_set_tag(scene: TouchupScene, tag: u64) -> TouchupStatus {
    guard(|| {
        scene.get("scene")?.lock().set_tag(tag);
        Ok(())
    })
}

/// Reports the tag that the next draw gets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_get_tag(scene: TouchupScene, out_tag: *mut u64) -> TouchupStatus {
    guard(|| {
        let tag = scene.get("scene")?.lock().tag();
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_tag, "out_tag") }?.write(tag)
    })
}

/// Finds what the scene draws within `tolerance` of a point. `out_size` is `sizeof *out_hit`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_hit_test(
    scene: TouchupScene,
    point: TouchupPoint,
    tolerance: f64,
    out_hit: *mut TouchupHit,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::report(out_hit, out_size, "out_hit") }?;
        let hit = scene.snapshot("scene")?.hit_test(point.into(), tolerance)?;
        out.write(hit.map(|hit| report(TouchupChunk::default(), hit)).unwrap_or_default())
    })
}

/// Finds the topmost chunk that draws within `tolerance` of a point, both in the view's pixels. It sees
/// every edit so far, rendered or not. `out_size` is `sizeof *out_hit`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_hit_test(
    canvas: TouchupCanvas,
    point: TouchupPoint,
    tolerance: f64,
    out_hit: *mut TouchupHit,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::report(out_hit, out_size, "out_hit") }?;
        out.write(canvas.get("canvas")?.with("canvas", |state| {
            let hit = state.canvas.hit_test(point.into(), tolerance)?;
            Ok(hit.map(|(id, hit)| report(state.chunks[&id], hit)).unwrap_or_default())
        })?)
    })
}
