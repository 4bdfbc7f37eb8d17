//! A canvas without its pixels: the tree of chunks, its views, and the damage that edits cause.
//!
//! - [`Chunks`] checks each edit, tells the `log` about it, and applies it to the `tree`. Each group of the tree has a
//!   `spatial` index of its children. `effects` composes a chunk that blends, filters or projects into one drawing,
//!   and `fitting` snaps the chunks inside that.
//! - `walk` finds the chunks that show in part of a `view`, for damage and for painting. `viewed` is how a frame sees
//!   the canvas through one view.
//! - For the host, `hit` finds the chunks at a point and `area` those in an area, `whole` makes one drawing of many chunks, and
//!   `labels` has what changes no pixel.
//! - `log` converts the edits into each view's damage. For a replaced scene it asks `difference`, which matches draws
//!   with `pairing` and compares paths with `edges`.
//! - `live` adds the damage of updated images, `backdrops` spreads damage through backdrops, `covers` drops what opaque
//!   chunks hide, and `panes` finds the pixels that a scroll can copy.

mod area;
mod backdrops;
mod covers;
mod difference;
mod edges;
mod effects;
mod fitting;
mod hit;
mod labels;
mod live;
mod log;
mod pairing;
mod panes;
mod spatial;
#[cfg(test)]
mod tests;
mod tree;
mod view;
mod viewed;
mod walk;
mod whole;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use kurbo::Affine;

use self::effects::Effects;
pub(crate) use self::effects::Look;
use self::log::Log;
use self::panes::HeldMove;
use self::tree::{Content, Measured, Node, NodeIndex, Place, ROOT, Tree};
pub(crate) use self::view::View;
pub use self::view::ViewId;
pub(crate) use self::viewed::Viewed;
use self::walk::Walk;
use crate::base::color::check_opacity;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_NESTING;
use crate::geometry::{Projection, Snapping, check_transform};
use crate::scene::{Clip, Recording, Scene};

/// Names a chunk of one canvas, until it is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChunkId {
    canvas: u64,
    index: NodeIndex,
    serial: u64,
}

/// Where a chunk goes among its siblings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// In front of them all.
    Front,
    /// Behind them all.
    Back,
    /// Just in front of this one.
    Above(ChunkId),
    /// Just behind this one.
    Below(ChunkId),
}

/// What a removed chunk still holds outside the canvas, for the caller to release.
pub(crate) struct Departed {
    /// The chunk's user ids in the cache: one for its drawing and one for its layer.
    pub users: [u64; 2],
    pub was_painted: bool,
}

impl Departed {
    fn of(node: &Node) -> Self {
        Self { users: node.users(), was_painted: node.was_painted }
    }
}

/// Returns a number that is unique in the process, even, and never 0.
fn next_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(2);
    NEXT.fetch_add(2, Ordering::Relaxed)
}

pub(crate) struct Chunks {
    tree: Tree,
    log: Log,
    walk: Walk,
    /// The renderer's count of the chunks that have been painted.
    painted: Arc<AtomicUsize>,
}

impl Chunks {
    pub fn new(view: View, painted: Arc<AtomicUsize>) -> Self {
        Self { tree: Tree::new(next_serial()), log: Log::new(view), walk: Walk::default(), painted }
    }

    /// The canvas's id, which is unique in the process.
    pub fn id(&self) -> u64 {
        self.tree[ROOT].serial
    }

    /// Adds a scene, or without one a group.
    pub fn add(
        &mut self,
        scene: Option<&Scene>,
        transform: Affine,
        parent: Option<ChunkId>,
    ) -> Result<ChunkId> {
        check_transform(transform, "transform")?;
        let parent = self.find_parent(parent, usize::from(scene.is_none()))?;
        let content = match scene {
            Some(scene) => self.content_of(scene),
            None => Content::Group(Box::default()),
        };
        let index = self.tree.insert(Node::new(next_serial(), content, transform), parent);
        self.log.after_placing(&mut self.tree, index);
        self.watch(index);
        Ok(self.id_of(index))
    }

    fn content_of(&mut self, scene: &Scene) -> Content {
        let recording = scene.snapshot();
        self.tree.stray = self.tree.stray.max(recording.stray().pixels);
        Content::Scene(Measured::new(recording))
    }

    pub fn replace(&mut self, chunk: ChunkId, scene: &Scene) -> Result<()> {
        let index = self.find(chunk, "chunk")?;
        let is_scene = matches!(self.tree[index].content, Content::Scene(_));
        ensure!(is_scene, InvalidArgument, "chunk is a group, which has no scene to replace");
        self.log.before_replacing(&mut self.tree, index);
        self.tree[index].content = self.content_of(scene);
        self.tree.reindex(index);
        self.watch(index);
        Ok(())
    }

    /// Updates the lists of nodes with images and covers, after a node's drawing has changed.
    fn watch(&mut self, index: NodeIndex) {
        self.log.live.watch(index, self.tree[index].drawing());
    }

    pub fn look(&self, chunk: ChunkId) -> Result<Look> {
        Ok(self.tree[self.find(chunk, "chunk")?].look())
    }

    pub fn set_look(&mut self, chunk: ChunkId, look: Look) -> Result<()> {
        if self.look(chunk)? != look {
            self.log.before_edit(&mut self.tree, chunk.index);
            self.tree[chunk.index].effects = Effects::new(look);
            self.log.compose_again(&mut self.tree, chunk.index);
            self.tree.reindex(chunk.index);
            self.watch(chunk.index);
        }
        Ok(())
    }

    pub fn set_transform(&mut self, chunk: ChunkId, transform: Affine) -> Result<()> {
        check_transform(transform, "transform")?;
        if self.tree[self.find(chunk, "chunk")?].projection().is_some() {
            self.set_look(chunk, Look { projection: None, ..self.look(chunk)? })?;
        }
        self.place(chunk, transform)
    }

    pub fn set_projection(&mut self, chunk: ChunkId, projection: Projection) -> Result<()> {
        projection.check("projection")?;
        if let Some(transform) = projection.to_affine() {
            return self.set_transform(chunk, transform);
        }
        let (shift, rest) = projection.split();
        self.set_look(chunk, Look { projection: Some(rest), ..self.look(chunk)? })?;
        self.place(chunk, shift)
    }

    pub fn projection(&self, chunk: ChunkId) -> Result<Projection> {
        let index = self.find(chunk, "chunk")?;
        let transform = Projection::from(self.transform_of(index));
        Ok(self.tree[index].projection().map_or(transform, |projection| transform * projection))
    }

    /// Sets the part of a chunk's transform that comes after any projection.
    fn place(&mut self, chunk: ChunkId, transform: Affine) -> Result<()> {
        let index = self.find(chunk, "chunk")?;
        self.log.held_move.take_if(|held| held.serial == chunk.serial);
        let old = self.tree[index].transform;
        // A change of translation alone may be a scroll, so it is held back until damage is collected: see `panes`.
        if old != transform
            && old.with_translation(transform.translation()) == transform
            && self.may_be_held(index)
        {
            self.log.release_move(&mut self.tree);
            self.log.held_move = Some(HeldMove { node: index, serial: chunk.serial, transform });
            return Ok(());
        }
        self.set(chunk, transform, |node| &mut node.transform, Affine::eq).map(drop)
    }

    /// Whether a node's move may be held: either no move is held yet, or this node is larger than the held node and so
    /// more likely to be what scrolls.
    fn may_be_held(&self, index: NodeIndex) -> bool {
        let held = self.log.held_move.and_then(|held| self.tree.get(held.node));
        held.is_none_or(|held| held.indexed_area() < self.tree[index].indexed_area())
    }

    /// A node's transform as the host last set it.
    fn transform_of(&self, index: NodeIndex) -> Affine {
        let held = self.log.held_move.filter(|held| held.serial == self.tree[index].serial);
        held.map_or(self.tree[index].transform, |held| held.transform)
    }

    pub fn set_opacity(&mut self, chunk: ChunkId, opacity: f32) -> Result<()> {
        check_opacity(opacity, "opacity")?;
        self.set_composed(chunk, opacity, |node| &mut node.opacity, f32::eq)
    }

    pub fn set_isolated(&mut self, chunk: ChunkId, is_isolated: bool) -> Result<()> {
        self.set_composed(chunk, is_isolated, |node| &mut node.is_isolated, bool::eq)
    }

    pub fn is_isolated(&self, chunk: ChunkId) -> Result<bool> {
        Ok(self.tree[self.find(chunk, "chunk")?].is_isolated)
    }

    pub fn set_visible(&mut self, chunk: ChunkId, is_visible: bool) -> Result<()> {
        self.set(chunk, is_visible, |node| &mut node.is_visible, bool::eq).map(drop)
    }

    pub fn set_snapping(&mut self, chunk: ChunkId, snapping: Snapping) -> Result<()> {
        self.set_composed(chunk, snapping, |node| &mut node.snapping, Snapping::eq)?;
        self.tree.may_stray |= snapping == Snapping::Size;
        Ok(())
    }

    pub fn set_clip(&mut self, chunk: ChunkId, clip: Option<Clip>) -> Result<()> {
        let clip =
            clip.map(|clip| Recording::of_shape(clip.into_shape()?.view())).transpose()?.map(Measured::new);
        let are_equal = |old: &Option<Measured>, new: &Option<Measured>| {
            let [old, new] = [old, new].map(|clip| clip.as_ref().map(|clip| clip.recording.first_shape()));
            old == new
        };
        self.set_composed(chunk, clip, |node| &mut node.clip, are_equal)
    }

    /// Sets a property, with no damage if it already has that value. Returns whether it changed.
    fn set<T>(
        &mut self,
        chunk: ChunkId,
        value: T,
        property: impl Fn(&mut Node) -> &mut T,
        are_equal: impl Fn(&T, &T) -> bool,
    ) -> Result<bool> {
        let index = self.find(chunk, "chunk")?;
        let differs = !are_equal(property(&mut self.tree[index]), &value);
        if differs {
            self.log.before_edit(&mut self.tree, index);
            *property(&mut self.tree[index]) = value;
            self.tree.reindex(index);
        }
        Ok(differs)
    }

    /// Like [`Self::set`], for a property that is part of the composed drawing of a chunk with effects.
    fn set_composed<T>(
        &mut self,
        chunk: ChunkId,
        value: T,
        property: impl Fn(&mut Node) -> &mut T,
        are_equal: impl Fn(&T, &T) -> bool,
    ) -> Result<()> {
        if self.set(chunk, value, property, are_equal)? {
            self.log.compose_again(&mut self.tree, chunk.index);
        }
        Ok(())
    }

    pub fn set_parent(&mut self, chunk: ChunkId, parent: Option<ChunkId>) -> Result<()> {
        let index = self.find(chunk, "chunk")?;
        let parent = self.find_parent(parent, self.tree.height(index))?;
        let is_cycle = self.tree.lineage(parent).any(|ancestor| ancestor == index);
        ensure!(!is_cycle, InvalidArgument, "parent is the chunk itself or lies below it");
        self.move_to(index, parent, Place::Front);
        Ok(())
    }

    pub fn reorder(&mut self, chunk: ChunkId, position: Position) -> Result<()> {
        let index = self.find(chunk, "chunk")?;
        let parent = self.tree[index].parent();
        let sibling = |id| {
            let sibling = self.find(id, "sibling")?;
            let is_sibling = sibling != index && self.tree[sibling].parent() == parent;
            ensure!(is_sibling, InvalidArgument, "sibling must be another chunk with the same parent");
            Ok(sibling)
        };
        let place = match position {
            Position::Front => Place::Front,
            Position::Back => Place::Back,
            Position::Above(id) => Place::Above(sibling(id)?),
            Position::Below(id) => Place::Below(sibling(id)?),
        };
        self.move_to(index, parent, place);
        Ok(())
    }

    fn move_to(&mut self, index: NodeIndex, parent: NodeIndex, place: Place) {
        if !self.tree.is_at(index, parent, place) {
            self.log.before_reordering(&mut self.tree, index);
            self.tree.move_to(index, parent, place);
            self.log.after_placing(&mut self.tree, index);
        }
    }

    pub fn remove(&mut self, chunk: ChunkId, mut removed: impl FnMut(ChunkId, Departed)) -> Result<()> {
        let index = self.find(chunk, "chunk")?;
        let canvas = self.id();
        self.log.before_reordering(&mut self.tree, index);
        self.tree.remove(index, &mut |index, node| {
            self.log.live.watch(index, None);
            removed(ChunkId { canvas, index, serial: node.serial }, Departed::of(node));
        });
        Ok(())
    }

    /// What every chunk holds outside the canvas, to be released when the canvas is dropped.
    pub fn all_departed(&self) -> impl Iterator<Item = Departed> {
        self.tree.nodes().map(Departed::of)
    }

    pub fn transform(&self, chunk: ChunkId) -> Result<Affine> {
        let index = self.find(chunk, "chunk")?;
        ensure!(
            self.tree[index].projection().is_none(),
            InvalidArgument,
            "chunk is in perspective; ask for its projection"
        );
        Ok(self.transform_of(index))
    }

    pub fn opacity(&self, chunk: ChunkId) -> Result<f32> {
        Ok(self.tree[self.find(chunk, "chunk")?].opacity)
    }

    pub fn is_visible(&self, chunk: ChunkId) -> Result<bool> {
        Ok(self.tree[self.find(chunk, "chunk")?].is_visible)
    }

    pub fn snapping(&self, chunk: ChunkId) -> Result<Snapping> {
        Ok(self.tree[self.find(chunk, "chunk")?].snapping)
    }

    pub fn parent(&self, chunk: ChunkId) -> Result<Option<ChunkId>> {
        let parent = self.tree[self.find(chunk, "chunk")?].parent();
        Ok((parent != ROOT).then(|| self.id_of(parent)))
    }

    fn id_of(&self, index: NodeIndex) -> ChunkId {
        ChunkId { canvas: self.id(), index, serial: self.tree[index].serial }
    }

    fn find(&self, id: ChunkId, name: &str) -> Result<NodeIndex> {
        ensure!(id.canvas == self.id(), WrongOwner, "{name} belongs to another canvas");
        let is_live = self.tree.get(id.index).is_some_and(|node| node.serial == id.serial);
        ensure!(is_live, RemovedChunk, "{name} was removed from its canvas");
        Ok(id.index)
    }

    /// Finds the parent group, and checks that `height` more levels of groups may nest below it.
    fn find_parent(&self, parent: Option<ChunkId>, height: usize) -> Result<NodeIndex> {
        let index = parent.map_or(Ok(ROOT), |id| self.find(id, "parent"))?;
        let is_group = matches!(self.tree[index].content, Content::Group(_));
        ensure!(is_group, InvalidArgument, "parent holds a scene; only a group can have children");
        let depth = self.tree.lineage(index).count() + height;
        ensure!(
            depth <= MAX_NESTING as usize,
            LimitExceeded,
            "under parent, groups would nest {depth} deep; the limit is {MAX_NESTING}"
        );
        Ok(index)
    }
}
