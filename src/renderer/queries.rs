//! What an editor asks of a canvas. Each answer takes in every edit so far, rendered or not.

use kurbo::Point;

use super::Canvas;
use crate::base::error::Result;
use crate::canvas::{ChunkId, View, ViewId};
use crate::geometry::{Bounds, Path, Projection};
use crate::scene::{Hit, Scene};

impl Canvas {
    /// A view, or with `None` its own.
    fn looking(&self, view: Option<ViewId>) -> Result<&View> {
        view.map_or(Ok(self.chunks.own()), |view| self.chunks.view(view))
    }

    /// Every chunk that draws within `tolerance` of a point, the topmost first. Both are in the pixels of a view, or with
    /// `None` of its own.
    pub fn hit_test_all(
        &self,
        view: Option<ViewId>,
        point: Point,
        tolerance: f64,
    ) -> Result<Vec<(ChunkId, Hit)>> {
        self.chunks.hit_test(self.looking(view)?, point, tolerance, usize::MAX)
    }

    /// The chunks with a scene that have ink inside a path, from back to front. With `contained`, only those that have none
    /// outside it. The path is in a view's pixels, and is filled by the non-zero rule.
    pub fn chunks_in(&self, view: Option<ViewId>, area: &Path, contained: bool) -> Result<Vec<ChunkId>> {
        self.chunks.chunks_in(self.looking(view)?, area, contained)
    }

    /// A scene that draws what a view shows, with the view's size and background. The chunks beyond its edges are in it too.
    pub fn to_scene(&self, view: Option<ViewId>) -> Result<Scene> {
        self.chunks.to_scene(self.looking(view)?)
    }

    /// The box around what a chunk and its visible descendants draw, in the canvas's coordinates. It is cut by the chunk's own
    /// clip, and not by its groups'.
    pub fn bounds(&self, chunk: ChunkId) -> Result<Option<Bounds>> {
        self.chunks.bounds(chunk)
    }

    /// The transform from a chunk to the canvas, through all its groups.
    pub fn to_canvas(&self, chunk: ChunkId) -> Result<Projection> {
        self.chunks.to_canvas(chunk)
    }

    /// The chunks of a group, or with `None` of the canvas, from back to front.
    pub fn children(&self, parent: Option<ChunkId>) -> Result<Vec<ChunkId>> {
        self.chunks.children(parent)
    }

    /// A chunk's scene, or `None` for a group. Drawing into it does not change the chunk.
    pub fn scene(&self, chunk: ChunkId) -> Result<Option<Scene>> {
        self.chunks.scene(chunk)
    }

    /// Gives a chunk a number of the host's, which means nothing to Touchup. It is 0 at first.
    pub fn set_host_id(&mut self, chunk: ChunkId, id: u64) -> Result<()> {
        self.chunks.set_host_id(chunk, id)
    }

    /// That number.
    pub fn host_id(&self, chunk: ChunkId) -> Result<u64> {
        self.chunks.host_id(chunk)
    }

    /// Sets whether hit tests and [`Self::chunks_in`] find a chunk and those below it. Its erasers count either way.
    pub fn set_hittable(&mut self, chunk: ChunkId, is_hittable: bool) -> Result<()> {
        self.chunks.set_hittable(chunk, is_hittable)
    }

    /// Whether a chunk itself is set to be found.
    pub fn is_hittable(&self, chunk: ChunkId) -> Result<bool> {
        self.chunks.is_hittable(chunk)
    }
}
