//! `touchup_canvas_*`.

use std::ffi::c_char;
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;

use super::chunk::{PlacedChunk, TouchupChunk};
use super::frame::{TouchupFrame, TouchupRenderOptions, render_options};
use super::renderer::TouchupRenderer;
use super::target::{HeldTarget, TouchupAlphaMode, TouchupPixelFormat, TouchupTarget};
use super::view::TouchupView;
use crate::ffi::scene::color_space::{TouchupBlendSpace, TouchupColorSpace};
use crate::ffi::scene::recording::TouchupScene;
use crate::ffi::support::choice::Choice;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, OutArray, growable, read_options};
use crate::ffi::support::status::{Outcome, TouchupStatus, refuse};
use crate::ffi::support::values::{TouchupColor, TouchupPixels, TouchupRect, TouchupTransform};
use crate::{Canvas, CanvasOptions, ChunkId, Scene};

/// A tree of chunks with a size, a background and a view. Edit it and render: Touchup finds the
/// damage.
///
/// Ownership: the host's, until `touchup_canvas_destroy`. It owns its chunks, its views and its own target.
///
/// Threads: any. Calls on one canvas and its chunks take turns.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupCanvas {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

/// A canvas and the handles that end with it.
pub(crate) struct CanvasState {
    pub(crate) canvas: Canvas,
    pub(crate) chunks: HashMap<ChunkId, TouchupChunk>,
    pub(crate) views: Vec<TouchupView>,
    target: TouchupTarget,
}

/// Empty once destroyed: a call on another thread may have looked its handle up just before.
#[derive(Clone)]
pub(crate) struct SharedCanvas(Arc<Mutex<Option<CanvasState>>>);

impl SharedCanvas {
    pub(crate) fn with<T>(
        &self,
        argument: &str,
        work: impl FnOnce(&mut CanvasState) -> crate::Result<T>,
    ) -> Outcome<T> {
        match self.0.lock().as_mut() {
            Some(state) => Ok(work(state)?),
            None => refuse!(StaleHandle, "{argument} has just been destroyed by another thread"),
        }
    }
}

impl TouchupCanvas {
    fn with<T>(self, work: impl FnOnce(&mut CanvasState) -> crate::Result<T>) -> Outcome<T> {
        self.get("canvas")?.with("canvas", work)
    }

    /// Adds a chunk that shows `scene`, or a group.
    unsafe fn add(
        self,
        scene: Option<Scene>,
        options: *const TouchupChunkOptions,
        out_chunk: *mut TouchupChunk,
    ) -> Outcome {
        let canvas = self.get("canvas")?;
        // SAFETY: the caller keeps the pointer contract.
        let (options, out) = unsafe { (read_options(options)?, Out::new(out_chunk, "out_chunk")?) };
        let parent = options.parent.get_optional("options.parent")?.map(|parent| parent.id);
        out.write(canvas.with("canvas", |state| {
            let id = match &scene {
                Some(scene) => state.canvas.add(scene, options.transform.into(), parent)?,
                None => state.canvas.add_group(options.transform.into(), parent)?,
            };
            let chunk = TouchupChunk::register(PlacedChunk { canvas: canvas.clone(), id });
            state.chunks.insert(id, chunk);
            Ok(chunk)
        })?)
    }
}

/// Start from TOUCHUP_CANVAS_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupCanvasOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// What lies under all chunks. Default: transparent.
    pub background: TouchupColor,
    /// The TouchupPixelFormat of the canvas's own target. Default: RGBA8.
    pub format: u32,
    /// Its TouchupAlphaMode. Default: premultiplied.
    pub alpha: u32,
    /// Its colour space. Default: zeros.
    pub color_space: TouchupColorSpace,
    /// Its TouchupBlendSpace. Default: sRGB.
    pub blend_space: u32,
}
growable!(TouchupCanvasOptions, "TOUCHUP_CANVAS_OPTIONS_INIT", {
    background: TouchupColor::default(),
    format: TouchupPixelFormat::Rgba8 as u32,
    alpha: TouchupAlphaMode::Premultiplied as u32,
    color_space: TouchupColorSpace::default(),
    blend_space: TouchupBlendSpace::Srgb as u32,
});

/// Start from TOUCHUP_CHUNK_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupChunkOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// The group to add it to. Default: the null handle, for the top level.
    pub parent: TouchupChunk,
    /// From the chunk's coordinates to its parent's. Default: identity.
    pub transform: TouchupTransform,
}
growable!(TouchupChunkOptions, "TOUCHUP_CHUNK_OPTIONS_INIT", {
    parent: TouchupChunk::default(),
    transform: TouchupTransform::default(),
}, telltales: [transform]);

/// What `touchup_canvas_get_info` reports.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupCanvasInfo {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// What lies under all chunks.
    pub background: TouchupColor,
    /// From canvas coordinates to pixels.
    pub view: TouchupTransform,
}

/// Creates an empty canvas of `width` by `height` pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_create(
    renderer: TouchupRenderer,
    width: u32,
    height: u32,
    options: *const TouchupCanvasOptions,
    out_canvas: *mut TouchupCanvas,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        let (options, out) = unsafe { (read_options(options)?, Out::new(out_canvas, "out_canvas")?) };
        let mut settings = CanvasOptions::new(width, height);
        settings.background = options.background.into();
        settings.format = TouchupPixelFormat::decode(options.format, "options.format")?;
        settings.alpha = TouchupAlphaMode::decode(options.alpha, "options.alpha")?;
        settings.color_space = options.color_space.decode("options.color_space")?;
        settings.blend_space = TouchupBlendSpace::decode(options.blend_space, "options.blend_space")?;
        let canvas = renderer.canvas(&settings)?;
        let target =
            TouchupTarget::register(HeldTarget { target: canvas.target().clone(), belongs_to_canvas: true });
        let state = CanvasState { canvas, chunks: HashMap::default(), views: Vec::new(), target };
        out.write(TouchupCanvas::register(SharedCanvas(Arc::new(Mutex::new(Some(state))))))
    })
}

/// Destroys the canvas, and ends the handles of its chunks, its views and its own target.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_canvas_destroy(canvas: TouchupCanvas) -> TouchupStatus {
    guard(|| {
        let state = canvas.release("canvas")?.0.lock().take();
        if let Some(state) = state {
            state.target.release("the canvas's target")?;
            for chunk in state.chunks.into_values() {
                chunk.release("a chunk of the canvas")?;
            }
            for view in state.views {
                view.release("a view of the canvas")?;
            }
        }
        Ok(())
    })
}

/// Reports the size, the background and the view. `out_size` is `sizeof *out_info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_get_info(
    canvas: TouchupCanvas,
    out_info: *mut TouchupCanvasInfo,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let info = canvas.with(|CanvasState { canvas, .. }| {
            let (width, height) = canvas.size();
            Ok(TouchupCanvasInfo {
                width,
                height,
                background: canvas.background().into(),
                view: canvas.view().into(),
            })
        })?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::report(out_info, out_size, "out_info") }?.write(info)
    })
}

/// Gives the canvas's own offscreen target: always the same handle, which follows a resize and ends
/// with the canvas.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_get_target(
    canvas: TouchupCanvas,
    out_target: *mut TouchupTarget,
) -> TouchupStatus {
    guard(|| {
        let target = canvas.with(|state| Ok(state.target))?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_target, "out_target") }?.write(target)
    })
}

/// Sets the transform from canvas coordinates to pixels, to pan or zoom.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_canvas_set_view(
    canvas: TouchupCanvas,
    transform: TouchupTransform,
) -> TouchupStatus {
    guard(|| canvas.with(|state| state.canvas.set_view(transform.into())))
}

/// Sets what lies under all chunks.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_canvas_set_background(
    canvas: TouchupCanvas,
    background: TouchupColor,
) -> TouchupStatus {
    guard(|| canvas.with(|state| state.canvas.set_background(background.into())))
}

/// Changes the size in pixels of the canvas and of its own target.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_canvas_resize(canvas: TouchupCanvas, width: u32, height: u32) -> TouchupStatus {
    guard(|| canvas.with(|state| state.canvas.resize(width, height)))
}

/// Adds a chunk that shows a snapshot of `scene`, in front of its siblings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_add(
    canvas: TouchupCanvas,
    scene: TouchupScene,
    options: *const TouchupChunkOptions,
    out_chunk: *mut TouchupChunk,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { canvas.add(Some(scene.snapshot("scene")?), options, out_chunk) })
}

/// Adds an empty group in front of its siblings. Its transform, visibility, clip and opacity apply
/// to all below it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_add_group(
    canvas: TouchupCanvas,
    options: *const TouchupChunkOptions,
    out_chunk: *mut TouchupChunk,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { canvas.add(None, options, out_chunk) })
}

/// Lists the pixels that the next render into `target` would write, without rendering. `target` is
/// the null handle for the canvas's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_get_pending_damage(
    canvas: TouchupCanvas,
    target: TouchupTarget,
    out_rects: *mut TouchupRect,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let target = target.get_optional("target")?.map(|held| held.target);
        let damage = canvas.with(|state| state.canvas.pending_damage(target.as_ref()))?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_rects, capacity, out_count, "out_rects") }?;
        out.write(damage.into_iter().map(bytemuck::cast))
    })
}

/// Repaints what has changed since `target` last showed this canvas.
///
/// `target` is the null handle for the canvas's own. `frame` receives the report, and may be the
/// null handle. If the render fails, its damage stays pending for the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_render(
    canvas: TouchupCanvas,
    target: TouchupTarget,
    options: *const TouchupRenderOptions,
    frame: TouchupFrame,
) -> TouchupStatus {
    guard(|| {
        let target = target.get_optional("target")?.map(|held| held.target);
        // SAFETY: the caller keeps the pointer contract.
        let options = unsafe { render_options(options) }?;
        frame.fill(|frame| canvas.with(|state| state.canvas.render(target.as_ref(), options, frame)))
    })
}

/// Copies the canvas's content, with every edit so far, into `pixels` in a TouchupPixelFormat and a
/// TouchupAlphaMode. No target changes, and the next render still reports the damage of those edits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_read(
    canvas: TouchupCanvas,
    format: u32,
    alpha: u32,
    pixels: TouchupPixels,
) -> TouchupStatus {
    guard(|| {
        let format = TouchupPixelFormat::decode(format, "format")?;
        let alpha = TouchupAlphaMode::decode(alpha, "alpha")?;
        // SAFETY: the caller keeps the pointer contract.
        let pixels = unsafe { pointers::pixels(pixels, "pixels") }?;
        canvas.with(|state| state.canvas.read(format, alpha, pixels))
    })
}

/// Encodes what `touchup_canvas_read` gives as a PNG in memory. Asking only for the count encodes it too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_encode_png(
    canvas: TouchupCanvas,
    out_bytes: *mut u8,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_bytes, capacity, out_count, "out_bytes") }?;
        out.write(canvas.with(|state| state.canvas.to_png())?.into_iter())
    })
}

/// Writes what `touchup_canvas_read` gives to a PNG file, as `touchup_file_write` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_save_png(
    canvas: TouchupCanvas,
    file_name: *const c_char,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let path = unsafe { pointers::file_name(file_name) }?;
        canvas.with(|state| state.canvas.save_png(path))
    })
}
