//! `touchup_view_*`.

use super::canvas::{CanvasState, SharedCanvas, TouchupCanvas};
use super::frame::{TouchupFrame, TouchupRenderOptions, render_options};
use super::target::TouchupTarget;
use crate::ffi::scene::hit::{TouchupHit, report};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{Out, OutArray, growable, read_options};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::{TouchupColor, TouchupPoint, TouchupRect, TouchupTransform};
use crate::{ViewId, ViewOptions};

/// A further size, background and transform onto a canvas, such as one for each monitor. It has its
/// own damage, and no target of its own.
///
/// Ownership: the canvas's. The handle ends when the view is removed or the canvas is destroyed.
///
/// Threads: as its canvas.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupView {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

#[derive(Clone)]
pub(crate) struct PlacedView {
    canvas: SharedCanvas,
    pub(super) id: ViewId,
}

impl TouchupView {
    fn with<T>(self, work: impl FnOnce(&mut CanvasState, ViewId) -> crate::Result<T>) -> Outcome<T> {
        let PlacedView { canvas, id } = self.get("view")?;
        canvas.with("view", |state| work(state, id))
    }

    fn edit(self, edit: impl FnOnce(&mut ViewOptions)) -> Outcome {
        self.with(|CanvasState { canvas, .. }, id| {
            let mut options = canvas.view_options(id)?;
            edit(&mut options);
            canvas.set_view_options(id, &options)
        })
    }
}

/// Start from TOUCHUP_VIEW_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupViewOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// What lies under all chunks. Default: transparent.
    pub background: TouchupColor,
    /// From canvas coordinates to upright pixels: an output's place and scale. Default: identity.
    pub transform: TouchupTransform,
}
growable!(TouchupViewOptions, "TOUCHUP_VIEW_OPTIONS_INIT", {
    background: TouchupColor::default(),
    transform: TouchupTransform::default(),
}, telltales: [transform]);

/// What `touchup_view_get_info` reports.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupViewInfo {
    /// In upright pixels.
    pub width: u32,
    /// In upright pixels.
    pub height: u32,
    /// What lies under all chunks.
    pub background: TouchupColor,
    /// From canvas coordinates to upright pixels.
    pub transform: TouchupTransform,
}

/// Adds a view of `width` by `height` upright pixels: before a target's output transform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_add_view(
    canvas: TouchupCanvas,
    width: u32,
    height: u32,
    options: *const TouchupViewOptions,
    out_view: *mut TouchupView,
) -> TouchupStatus {
    guard(|| {
        let canvas = canvas.get("canvas")?;
        // SAFETY: the caller keeps the pointer contract.
        let (options, out) = unsafe { (read_options(options)?, Out::new(out_view, "out_view")?) };
        let background = options.background.into();
        let transform = options.transform.into();
        out.write(canvas.with("canvas", |state| {
            let id = state.canvas.add_view(&ViewOptions { width, height, background, transform })?;
            let view = TouchupView::register(PlacedView { canvas: canvas.clone(), id });
            state.views.push(view);
            Ok(view)
        })?)
    })
}

/// Removes the view, frees what was prepared for it alone, and ends its handle.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_view_remove(view: TouchupView) -> TouchupStatus {
    guard(|| {
        view.with(|state, id| {
            state.views.retain(|&other| other != view);
            state.canvas.remove_view(id)
        })?;
        view.release("view").map(drop)
    })
}

/// Reports the size, the background and the transform. `out_size` is `sizeof *out_info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_view_get_info(
    view: TouchupView,
    out_info: *mut TouchupViewInfo,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let ViewOptions { width, height, background, transform } =
            view.with(|it, id| it.canvas.view_options(id))?;
        let info =
            TouchupViewInfo { width, height, background: background.into(), transform: transform.into() };
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::report(out_info, out_size, "out_info") }?.write(info)
    })
}

/// Sets the transform from canvas coordinates to upright pixels.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_view_set_transform(
    view: TouchupView,
    transform: TouchupTransform,
) -> TouchupStatus {
    guard(|| view.edit(|options| options.transform = transform.into()))
}

/// Sets what lies under all chunks.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_view_set_background(view: TouchupView, background: TouchupColor) -> TouchupStatus {
    guard(|| view.edit(|options| options.background = background.into()))
}

/// Changes the size in upright pixels. Its targets keep theirs, so make new ones.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_view_resize(view: TouchupView, width: u32, height: u32) -> TouchupStatus {
    guard(|| view.edit(|options| (options.width, options.height) = (width, height)))
}

/// As `touchup_canvas_hit_test`, in this view's upright pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_view_hit_test(
    view: TouchupView,
    point: TouchupPoint,
    tolerance: f64,
    out_hit: *mut TouchupHit,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::report(out_hit, out_size, "out_hit") }?;
        out.write(view.with(|state, view| {
            let hit = state.canvas.hit_test_view(view, point.into(), tolerance)?;
            Ok(hit.map(|(id, hit)| report(state.chunks[&id], hit)).unwrap_or_default())
        })?)
    })
}

/// Lists the pixels that the next render into `target` would write, without an age or a cap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_view_get_pending_damage(
    view: TouchupView,
    target: TouchupTarget,
    out_rects: *mut TouchupRect,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let target = target.get("target")?.target;
        let damage = view.with(|state, id| state.canvas.pending_view_damage(id, &target))?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_rects, capacity, out_count, "out_rects") }?;
        out.write(damage.into_iter().map(bytemuck::cast))
    })
}

/// Repaints what has changed since `target` last showed this view. Turned upright, the target must
/// have the view's size. The rest is as in `touchup_canvas_render`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_view_render(
    view: TouchupView,
    target: TouchupTarget,
    options: *const TouchupRenderOptions,
    frame: TouchupFrame,
) -> TouchupStatus {
    guard(|| {
        let target = target.get("target")?.target;
        // SAFETY: the caller keeps the pointer contract.
        let options = unsafe { render_options(options) }?;
        frame.fill(|frame| view.with(|state, id| state.canvas.render_view(id, &target, options, frame)))
    })
}
