//! `touchup_chunk_*`.

use super::canvas::{CanvasState, SharedCanvas};
use crate::ffi::scene::blend::TouchupBlendMode;
use crate::ffi::scene::filter::TouchupFilter;
use crate::ffi::scene::path::{TouchupFillRule, TouchupPath};
use crate::ffi::scene::projection::TouchupProjection;
use crate::ffi::scene::recording::TouchupScene;
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{Out, growable, read_options};
use crate::ffi::support::status::{Outcome, TouchupStatus, refuse};
use crate::ffi::support::values::{TouchupBounds, TouchupTransform};
use crate::{Canvas, ChunkId, Clip, Path, Position, Snapping};

/// A scene placed on a canvas, or a group of chunks.
///
/// Ownership: the canvas's. The handle ends when the chunk or a group above it is removed, or the
/// canvas is destroyed.
///
/// Threads: as its canvas.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupChunk {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

#[derive(Clone)]
pub(crate) struct PlacedChunk {
    pub(crate) canvas: SharedCanvas,
    pub(crate) id: ChunkId,
}

impl TouchupChunk {
    pub(super) fn with<T>(
        self,
        work: impl FnOnce(&mut CanvasState, ChunkId) -> crate::Result<T>,
    ) -> Outcome<T> {
        let PlacedChunk { canvas, id } = self.get("chunk")?;
        canvas.with("chunk", |state| work(state, id))
    }

    pub(super) fn edit(self, edit: impl FnOnce(&mut Canvas, ChunkId) -> crate::Result<()>) -> Outcome {
        self.with(|state, id| edit(&mut state.canvas, id))
    }
}

/// How the box around a chunk's scene, and that around its clip, are fitted to the pixels of each view.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupSnapping {
    /// They are not.
    Off = 0,
    /// Each edge goes to the nearest line between pixels, so chunks that share an edge meet without a seam.
    Edges = 1,
    /// The origin and the size are rounded, as Wayland's fractional scales are. So a client's buffer is
    /// copied 1:1.
    Size = 2,
}
choices!(TouchupSnapping => Snapping { Off, Edges, Size });

/// A place among a chunk's siblings.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupPosition {
    /// Over all of them.
    Front = 0,
    /// Under all of them.
    Back = 1,
    /// Just over one.
    Above = 2,
    /// Just under one.
    Below = 3,
}
choices!(TouchupPosition => TouchupPosition { Front, Back, Above, Below });

/// Start from TOUCHUP_CLIP_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupClipOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// A TouchupFillRule. Default: non-zero.
    pub rule: u32,
    /// From the path's coordinates to the chunk's. Default: identity.
    pub transform: TouchupTransform,
}
growable!(TouchupClipOptions, "TOUCHUP_CLIP_OPTIONS_INIT", {
    rule: TouchupFillRule::NonZero as u32,
    transform: TouchupTransform::default(),
}, telltales: [transform]);

/// What `touchup_chunk_get_info` reports.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupChunkInfo {
    /// Its group, or the null handle at the top level.
    pub parent: TouchupChunk,
    /// From the chunk's coordinates to its parent's. Zeros if that has perspective: see `projection`.
    pub transform: TouchupTransform,
    /// Its own opacity, whatever its groups have.
    pub opacity: f32,
    /// 0 if it is itself hidden, else 1.
    pub visible: u32,
    /// Its TouchupBlendMode.
    pub blend: u32,
    /// 1 if it has a filter.
    pub has_filter: u32,
    /// Its TouchupSnapping.
    pub snapped: u32,
    /// Its transform, with or without perspective.
    pub projection: TouchupProjection,
    /// 1 if that has perspective.
    pub has_perspective: u32,
    /// From the chunk's coordinates to the canvas's, through all its groups.
    pub to_canvas: TouchupProjection,
    /// The host's number for it, or 0.
    pub host_id: u64,
    /// 0 if it is itself kept out of hit tests, else 1.
    pub hittable: u32,
    /// 1 if it is a group.
    pub is_group: u32,
    /// 1 if it is set to be isolated.
    pub isolated: u32,
}

/// Removes the chunk and all below it, and ends their handles.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_remove(chunk: TouchupChunk) -> TouchupStatus {
    guard(|| {
        chunk.with(|CanvasState { canvas, chunks, .. }, id| {
            canvas.remove(id, |removed| drop(chunks.remove(&removed).map(|handle| handle.release("chunk"))))
        })
    })
}

/// Reports its parent and how it is shown. `out_size` is `sizeof *out_info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_chunk_get_info(
    chunk: TouchupChunk,
    out_info: *mut TouchupChunkInfo,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let info = chunk.with(|CanvasState { canvas, chunks, .. }, id| {
            let transform = canvas.transform(id).ok();
            Ok(TouchupChunkInfo {
                parent: canvas.parent(id)?.map(|parent| chunks[&parent]).unwrap_or_default(),
                transform: transform.unwrap_or(crate::Affine::scale(0.0)).into(),
                has_perspective: transform.is_none().into(),
                projection: canvas.projection(id)?.into(),
                isolated: canvas.is_isolated(id)?.into(),
                to_canvas: canvas.to_canvas(id)?.into(),
                host_id: canvas.host_id(id)?,
                hittable: canvas.is_hittable(id)?.into(),
                is_group: canvas.scene(id)?.is_none().into(),
                opacity: canvas.opacity(id)?,
                visible: canvas.is_visible(id)?.into(),
                blend: TouchupBlendMode::encode(canvas.blend(id)?),
                has_filter: canvas.filter(id)?.is_some().into(),
                snapped: TouchupSnapping::encode(canvas.snapping(id)?),
            })
        })?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::report(out_info, out_size, "out_info") }?.write(info)
    })
}

/// Makes the chunk show a snapshot of `scene` instead.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_replace(chunk: TouchupChunk, scene: TouchupScene) -> TouchupStatus {
    guard(|| {
        let scene = scene.snapshot("scene")?;
        chunk.edit(|canvas, id| canvas.replace(id, &scene))
    })
}

/// Sets the transform from the chunk's coordinates to its parent's.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_set_transform(
    chunk: TouchupChunk,
    transform: TouchupTransform,
) -> TouchupStatus {
    guard(|| chunk.edit(|canvas, id| canvas.set_transform(id, transform.into())))
}

/// Sets the transform from the chunk's coordinates to its parent's, with perspective.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_set_projection(
    chunk: TouchupChunk,
    projection: TouchupProjection,
) -> TouchupStatus {
    guard(|| chunk.edit(|canvas, id| canvas.set_projection(id, projection.into())))
}

/// Fades the chunk and all below it as one picture, from 0 (unseen) to 1. That fades its backdrops too.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_set_opacity(chunk: TouchupChunk, opacity: f32) -> TouchupStatus {
    guard(|| chunk.edit(|canvas, id| canvas.set_opacity(id, opacity)))
}

/// Sets whether the chunk's content starts on nothing, so that its erasers, blends and backdrops stay inside it.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_set_isolated(chunk: TouchupChunk, isolated: bool) -> TouchupStatus {
    guard(|| chunk.edit(|canvas, id| canvas.set_isolated(id, isolated)))
}

/// Shows or hides the chunk and all below it.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_set_visible(chunk: TouchupChunk, visible: bool) -> TouchupStatus {
    guard(|| chunk.edit(|canvas, id| canvas.set_visible(id, visible)))
}

/// Sets the chunk's TouchupSnapping. Chunks below it do not inherit this. It does nothing under a rotation,
/// or below a chunk in perspective.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_set_snapping(chunk: TouchupChunk, snapping: u32) -> TouchupStatus {
    guard(|| {
        let snapping = TouchupSnapping::decode(snapping, "snapping")?;
        chunk.edit(|canvas, id| canvas.set_snapped(id, snapping))
    })
}

/// Sets the chunk's snapping to TOUCHUP_SNAPPING_EDGES, or turns it off.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_set_snapped(chunk: TouchupChunk, snapped: bool) -> TouchupStatus {
    guard(|| chunk.edit(|canvas, id| canvas.set_snapped(id, snapped)))
}

/// Clips the chunk and all below it to `path`, in the chunk's coordinates. The null handle removes
/// the clip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_chunk_set_clip(
    chunk: TouchupChunk,
    path: TouchupPath,
    options: *const TouchupClipOptions,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let options = unsafe { read_options(options) }?;
        let rule = TouchupFillRule::decode(options.rule, "options.rule")?;
        let clip =
            path.get_optional("path")?.map(|path| Clip { path, rule, transform: options.transform.into() });
        chunk.edit(|canvas, id| canvas.set_clip(id, clip))
    })
}

/// Clips the chunk and all below it to a rectangle, in the chunk's coordinates.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_set_clip_rect(chunk: TouchupChunk, rect: TouchupBounds) -> TouchupStatus {
    guard(|| {
        let clip = Clip::new(Path::rect(rect.into())?);
        chunk.edit(|canvas, id| canvas.set_clip(id, Some(clip)))
    })
}

/// Sets the TouchupBlendMode by which the chunk and all below it combine with what lies under them.
///
/// A group that blends or filters is prepared as one, so an edit inside takes time for each chunk in it.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_set_blend(chunk: TouchupChunk, blend: u32) -> TouchupStatus {
    guard(|| {
        let blend = TouchupBlendMode::decode(blend, "blend")?;
        chunk.edit(|canvas, id| canvas.set_blend(id, blend))
    })
}

/// Filters the chunk and all below it, before its clip and opacity. The null handle removes the filter.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_set_filter(chunk: TouchupChunk, filter: TouchupFilter) -> TouchupStatus {
    guard(|| {
        let filter = filter.get_optional("filter")?;
        chunk.edit(|canvas, id| canvas.set_filter(id, filter))
    })
}

/// Gives a new handle to the chunk's filter, for the host to destroy, or the null handle if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_chunk_get_filter(
    chunk: TouchupChunk,
    out_filter: *mut TouchupFilter,
) -> TouchupStatus {
    guard(|| {
        let filter = chunk.with(|state, id| state.canvas.filter(id))?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_filter, "out_filter") }?
            .write(filter.map(TouchupFilter::register).unwrap_or_default())
    })
}

/// Moves the chunk to the front of the group `parent`, or of the top level for the null handle.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_set_parent(chunk: TouchupChunk, parent: TouchupChunk) -> TouchupStatus {
    guard(|| {
        let parent = parent.get_optional("parent")?.map(|parent| parent.id);
        chunk.edit(|canvas, id| canvas.set_parent(id, parent))
    })
}

/// Moves the chunk to a TouchupPosition among its siblings. `sibling` is the one to go above or
/// below, and the null handle for the front and the back.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_chunk_reorder(
    chunk: TouchupChunk,
    position: u32,
    sibling: TouchupChunk,
) -> TouchupStatus {
    guard(|| {
        let position = match TouchupPosition::decode(position, "position")? {
            TouchupPosition::Above => Position::Above(sibling.get("sibling")?.id),
            TouchupPosition::Below => Position::Below(sibling.get("sibling")?.id),
            _ if sibling.id != 0 => {
                refuse!(InvalidArgument, "sibling must be the null handle for the front or the back")
            }
            TouchupPosition::Front => Position::Front,
            TouchupPosition::Back => Position::Back,
        };
        chunk.edit(|canvas, id| canvas.reorder(id, position))
    })
}
