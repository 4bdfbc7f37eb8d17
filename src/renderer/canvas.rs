//! A canvas: chunks that stay prepared between frames, and a target of its own.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use kurbo::{Affine, Point};

use super::{Frame, RenderOptions, Renderer, Target, TargetOptions};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::color_space::{BlendSpace, ColorSpace};
use crate::base::error::Result;
use crate::base::pixels::{AlphaMode, PixelFormat};
use crate::canvas::Look;
use crate::canvas::{ChunkId, Chunks, Departed, Position, View};
use crate::filter::Filter;
use crate::frame::job::Subject;
use crate::geometry::{Projection, Rect, Snapping, check_transform};
use crate::scene::{Clip, Hit, Scene};

/// How to create a [`Canvas`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CanvasOptions {
    /// Its view's width, in pixels.
    pub width: u32,
    /// Its view's height, in pixels.
    pub height: u32,
    /// What lies under all chunks.
    pub background: Color,
    /// The format of its own target.
    pub format: PixelFormat,
    /// The alpha mode of its own target.
    pub alpha: AlphaMode,
    /// The colour space of its own target.
    pub color_space: ColorSpace,
    /// The values that are mixed in its own target.
    pub blend_space: BlendSpace,
}

impl CanvasOptions {
    /// A transparent background, and premultiplied RGBA8.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            background: Color::TRANSPARENT,
            format: Default::default(),
            alpha: Default::default(),
            color_space: Default::default(),
            blend_space: Default::default(),
        }
    }
}

/// An ordered tree of chunks. Edit it and render, and only what changed is painted.
///
/// A chunk is a scene or a group of chunks. Its transform, visibility, clip and opacity apply to all below.
pub struct Canvas {
    pub(super) renderer: Renderer,
    pub(super) chunks: Chunks,
    target: Target,
}

impl Canvas {
    pub(super) fn new(renderer: &Renderer, options: &CanvasOptions) -> Result<Self> {
        let CanvasOptions { width, height, background, format, alpha, color_space, blend_space } = *options;
        background.check("background")?;
        let target = renderer.target(&TargetOptions {
            format,
            alpha,
            color_space,
            blend_space,
            ..TargetOptions::new(width, height)
        })?;
        let view = View { size: Rect::of_size(width, height), background, transform: Affine::IDENTITY };
        let chunks = Chunks::new(view, Arc::clone(&renderer.0.tally.tracked_chunks));
        Ok(Self { renderer: renderer.clone(), chunks, target })
    }

    /// Places a snapshot of a scene in front of the chunks of a group, or with `None` of the canvas.
    pub fn add(&mut self, scene: &Scene, transform: Affine, parent: Option<ChunkId>) -> Result<ChunkId> {
        self.chunks.add(Some(scene), transform, parent)
    }

    /// Adds an empty group, as [`Self::add`] does a scene.
    pub fn add_group(&mut self, transform: Affine, parent: Option<ChunkId>) -> Result<ChunkId> {
        self.chunks.add(None, transform, parent)
    }

    /// Gives a chunk another scene. Only the draws that differ are damaged.
    pub fn replace(&mut self, chunk: ChunkId, scene: &Scene) -> Result<()> {
        self.chunks.replace(chunk, scene)
    }

    /// Sets the transform from a chunk to its parent.
    pub fn set_transform(&mut self, chunk: ChunkId, transform: Affine) -> Result<()> {
        self.chunks.set_transform(chunk, transform)
    }

    /// Sets the transform from a chunk to its parent, with perspective.
    ///
    /// A group in perspective is prepared as one, so an edit below it takes time for each chunk in it.
    pub fn set_projection(&mut self, chunk: ChunkId, projection: Projection) -> Result<()> {
        self.chunks.set_projection(chunk, projection)
    }

    /// The transform from a chunk to its parent, whether or not it has perspective.
    pub fn projection(&self, chunk: ChunkId) -> Result<Projection> {
        self.chunks.projection(chunk)
    }

    /// Sets the opacity of a chunk as a whole, from 0 to 1. It fades the backdrops in the chunk too.
    pub fn set_opacity(&mut self, chunk: ChunkId, opacity: f32) -> Result<()> {
        self.chunks.set_opacity(chunk, opacity)
    }

    /// Sets whether a chunk's content starts on nothing, so that its erasers, blends and backdrops stay inside it.
    pub fn set_isolated(&mut self, chunk: ChunkId, is_isolated: bool) -> Result<()> {
        self.chunks.set_isolated(chunk, is_isolated)
    }

    /// Whether a chunk is set to be isolated.
    pub fn is_isolated(&self, chunk: ChunkId) -> Result<bool> {
        self.chunks.is_isolated(chunk)
    }

    /// Shows or hides a chunk.
    pub fn set_visible(&mut self, chunk: ChunkId, is_visible: bool) -> Result<()> {
        self.chunks.set_visible(chunk, is_visible)
    }

    /// Sets how the box around a chunk's scene, and that around its clip, are stretched so that their edges lie
    /// between pixels, in every view. `true` stands for [`Snapping::Edges`].
    ///
    /// Chunks below it do not inherit this. It does nothing under a rotation, or below a chunk in perspective.
    pub fn set_snapped(&mut self, chunk: ChunkId, snapping: impl Into<Snapping>) -> Result<()> {
        self.chunks.set_snapping(chunk, snapping.into())
    }

    /// How a chunk snaps to pixels.
    pub fn snapping(&self, chunk: ChunkId) -> Result<Snapping> {
        self.chunks.snapping(chunk)
    }

    /// Whether it does at all.
    pub fn is_snapped(&self, chunk: ChunkId) -> Result<bool> {
        Ok(self.snapping(chunk)? != Snapping::Off)
    }

    /// Sets a chunk's clip, in the chunk's own coordinates, so that it moves with it.
    pub fn set_clip(&mut self, chunk: ChunkId, clip: Option<Clip>) -> Result<()> {
        self.chunks.set_clip(chunk, clip)
    }

    /// Sets how a chunk as a whole combines with what lies under it.
    ///
    /// A group that blends or filters is prepared as one, so an edit below it takes time for each chunk in it.
    pub fn set_blend(&mut self, chunk: ChunkId, blend: BlendMode) -> Result<()> {
        self.chunks.set_look(chunk, Look { blend, ..self.chunks.look(chunk)? })
    }

    /// Sets what is done to a chunk's pixels, before its clip and opacity. Lengths are in its own coordinates.
    pub fn set_filter(&mut self, chunk: ChunkId, filter: Option<Filter>) -> Result<()> {
        self.chunks.set_look(chunk, Look { filter, ..self.chunks.look(chunk)? })
    }

    /// A chunk's blend mode.
    pub fn blend(&self, chunk: ChunkId) -> Result<BlendMode> {
        Ok(self.chunks.look(chunk)?.blend)
    }

    /// A chunk's filter.
    pub fn filter(&self, chunk: ChunkId) -> Result<Option<Filter>> {
        Ok(self.chunks.look(chunk)?.filter)
    }

    /// Moves a chunk in front of the chunks of a group, or with `None` of the canvas. It keeps its transform.
    pub fn set_parent(&mut self, chunk: ChunkId, parent: Option<ChunkId>) -> Result<()> {
        self.chunks.set_parent(chunk, parent)
    }

    /// Moves a chunk among its siblings.
    pub fn reorder(&mut self, chunk: ChunkId, position: Position) -> Result<()> {
        self.chunks.reorder(chunk, position)
    }

    /// Removes a chunk and all below it, and passes each one's id to `removed`.
    pub fn remove(&mut self, chunk: ChunkId, mut removed: impl FnMut(ChunkId)) -> Result<()> {
        let mut gone = Vec::new();
        self.chunks.remove(chunk, |id, departed| {
            removed(id);
            gone.push(departed);
        })?;
        self.release(gone);
        Ok(())
    }

    fn release(&self, gone: impl IntoIterator<Item = Departed>) {
        let shared = &self.renderer.0;
        shared.engine.lock().forget(gone.into_iter().flat_map(|departed| {
            shared.tally.tracked_chunks.fetch_sub(departed.was_painted.into(), Ordering::Relaxed);
            self.chunks.in_every_view(departed.users)
        }));
    }

    /// The transform from a chunk to its parent.
    pub fn transform(&self, chunk: ChunkId) -> Result<Affine> {
        self.chunks.transform(chunk)
    }

    /// A chunk's own opacity.
    pub fn opacity(&self, chunk: ChunkId) -> Result<f32> {
        self.chunks.opacity(chunk)
    }

    /// Whether a chunk itself is set to show.
    pub fn is_visible(&self, chunk: ChunkId) -> Result<bool> {
        self.chunks.is_visible(chunk)
    }

    /// The group that a chunk is in.
    pub fn parent(&self, chunk: ChunkId) -> Result<Option<ChunkId>> {
        self.chunks.parent(chunk)
    }

    /// The topmost chunk that draws within `tolerance` of a point, both in pixels, and what it has there.
    pub fn hit_test(&self, point: Point, tolerance: f64) -> Result<Option<(ChunkId, Hit)>> {
        Ok(self.chunks.hit_test(self.chunks.own(), point, tolerance, 1)?.pop())
    }

    /// Sets the transform from the canvas to pixels.
    pub fn set_view(&mut self, transform: Affine) -> Result<()> {
        check_transform(transform, "transform")?;
        self.chunks.own_mut().transform = transform;
        Ok(())
    }

    /// The transform from the canvas to pixels.
    pub fn view(&self) -> Affine {
        self.chunks.own().transform
    }

    /// Sets what lies under all chunks.
    pub fn set_background(&mut self, background: Color) -> Result<()> {
        background.check("background")?;
        self.chunks.own_mut().background = background;
        Ok(())
    }

    /// What lies under all chunks.
    pub fn background(&self) -> Color {
        self.chunks.own().background
    }

    /// Changes the size of the view and of the canvas's own target.
    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        if (width, height) != self.size() {
            self.target.resize(width, height)?;
            self.chunks.own_mut().size = Rect::of_size(width, height);
        }
        Ok(())
    }

    /// The view's width and height.
    pub fn size(&self) -> (u32, u32) {
        (self.chunks.own().size.width(), self.chunks.own().size.height())
    }

    /// Its own offscreen target.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// The pixels that the next render into a target, or with `None` its own, would write.
    pub fn pending_damage(&mut self, target: Option<&Target>) -> Result<Vec<Rect>> {
        target
            .unwrap_or(&self.target)
            .pending_damage(&self.renderer, Subject::Canvas(self.chunks.through_own()))
    }

    /// Paints whatever a target of its size, or with `None` its own, does not yet show.
    pub fn render(
        &mut self,
        target: Option<&Target>,
        options: RenderOptions,
        frame: &mut Frame,
    ) -> Result<()> {
        let background = self.background();
        target.unwrap_or(&self.target).render(
            &self.renderer,
            Subject::Canvas(self.chunks.through_own()),
            background,
            options,
            frame,
        )
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        self.release(self.chunks.all_departed());
    }
}
