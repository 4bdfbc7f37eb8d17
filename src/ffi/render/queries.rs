//! What an editor asks of a canvas. Each answer takes in every edit so far, rendered or not.

use std::sync::Arc;

use parking_lot::Mutex;

use super::canvas::{CanvasState, TouchupCanvas};
use super::chunk::TouchupChunk;
use super::view::TouchupView;
use crate::ffi::scene::hit::{TouchupHit, report};
use crate::ffi::scene::path::TouchupPath;
use crate::ffi::scene::recording::TouchupScene;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{Out, OutArray};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::{TouchupBounds, TouchupPoint};
use crate::{ChunkId, Scene, ViewId};

/// `view` is the null handle for the canvas's own.
fn ask<T>(
    canvas: TouchupCanvas,
    view: TouchupView,
    ask: impl FnOnce(&CanvasState, Option<ViewId>) -> crate::Result<T>,
) -> Outcome<T> {
    let (canvas, view) = (canvas.get("canvas")?, view.get_optional("view")?);
    canvas.with("canvas", |state| ask(state, view.map(|view| view.id)))
}

fn handles(state: &CanvasState, ids: Vec<ChunkId>) -> std::vec::IntoIter<TouchupChunk> {
    Vec::from_iter(ids.iter().map(|id| state.chunks[id])).into_iter()
}

fn register(scene: Scene) -> TouchupScene {
    TouchupScene::register(Arc::new(Mutex::new(scene)))
}

/// Lists every chunk that draws within `tolerance` of a point, the topmost first. Both are in the pixels of
/// `view`, or for the null handle of the canvas's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_hit_test_all(
    canvas: TouchupCanvas,
    view: TouchupView,
    point: TouchupPoint,
    tolerance: f64,
    out_hits: *mut TouchupHit,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let hits = ask(canvas, view, |state, view| {
            let hits = state.canvas.hit_test_all(view, point.into(), tolerance)?;
            Ok(Vec::from_iter(hits.into_iter().map(|(id, hit)| report(state.chunks[&id], hit))))
        })?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { OutArray::new(out_hits, capacity, out_count, "out_hits") }?.write(hits.into_iter())
    })
}

/// Lists the chunks with a scene that have ink inside `area`, from back to front. With `contained`, only those
/// that have none outside it. The path is filled by the non-zero rule, in the pixels of `view`, or for the null
/// handle of the canvas's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_get_chunks_in(
    canvas: TouchupCanvas,
    view: TouchupView,
    area: TouchupPath,
    contained: bool,
    out_chunks: *mut TouchupChunk,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let area = area.get("area")?;
        let found = ask(canvas, view, |state, view| {
            Ok(handles(state, state.canvas.chunks_in(view, &area, contained)?))
        })?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { OutArray::new(out_chunks, capacity, out_count, "out_chunks") }?.write(found)
    })
}

/// Lists the chunks of the group `parent`, or for the null handle of the top level, from back to front.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_canvas_get_children(
    canvas: TouchupCanvas,
    parent: TouchupChunk,
    out_chunks: *mut TouchupChunk,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let (canvas, parent) =
            (canvas.get("canvas")?, parent.get_optional("parent")?.map(|parent| parent.id));
        let children = canvas.with("canvas", |state| Ok(handles(state, state.canvas.children(parent)?)))?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { OutArray::new(out_chunks, capacity, out_count, "out_chunks") }?.write(children)
    })
}

/// Creates a scene that draws what `view` shows, or for the null handle the canvas's own, with its size and
/// background. The chunks beyond its edges are in it too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_create_from_canvas(
    canvas: TouchupCanvas,
    view: TouchupView,
    out_scene: *mut TouchupScene,
) -> TouchupStatus {
    guard(|| {
        let scene = ask(canvas, view, |state, view| state.canvas.to_scene(view))?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_scene, "out_scene") }?.write(register(scene))
    })
}

/// Gives a new handle to a copy of the chunk's scene, for the host to destroy, or the null handle for a group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_chunk_get_scene(
    chunk: TouchupChunk,
    out_scene: *mut TouchupScene,
) -> TouchupStatus {
    guard(|| {
        let scene = chunk.with(|state, id| state.canvas.scene(id))?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_scene, "out_scene") }?.write(scene.map(register).unwrap_or_default())
    })
}

/// Reports the box around what the chunk and its visible descendants draw, in the canvas's coordinates, or
/// zeros if that is nothing. It is cut by the chunk's own clip, and not by its groups'.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_chunk_get_bounds(
    chunk: TouchupChunk,
    out_bounds: *mut TouchupBounds,
) -> TouchupStatus {
    guard(|| {
        let bounds = chunk.with(|state, id| state.canvas.bounds(id))?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_bounds, "out_bounds") }?.write(bounds.unwrap_or_default().into())
    })
}

/// Gives the chunk a number of the host's, which `touchup_chunk_get_info` reports.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_set_host_id(chunk: TouchupChunk, host_id: u64) -> TouchupStatus {
    guard(|| chunk.edit(|canvas, id| canvas.set_host_id(id, host_id)))
}

/// Sets whether hit tests and `touchup_canvas_get_chunks_in` find the chunk and those below it. Its erasers
/// count either way.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_set_hittable(chunk: TouchupChunk, hittable: bool) -> TouchupStatus {
    guard(|| chunk.edit(|canvas, id| canvas.set_hittable(id, hittable)))
}
