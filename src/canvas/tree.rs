//! The ordered tree of chunks. Each group indexes its children in its own coordinates, so moving a group
//! touches none of them.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use kurbo::{Affine, Vec2};
use slab::Slab;

use super::effects::Effects;
use super::fitting::Fitting;
use super::spatial::{Leaf, Marks, SpatialIndex};
use crate::geometry::{Bounds, Snapping, is_axis_aligned};
use crate::scene::Recording;

pub(super) type NodeIndex = usize;
pub(super) const ROOT: NodeIndex = 0;

/// Siblings' order keys start this far apart, so that 64 can be put between two before all are renumbered.
const ORDER_GAP: i128 = 1 << 64;

/// Indexed boxes are cut to this, so that their areas stay finite.
const FAR: f64 = 1e100;

/// A rotated recording remembers its bounds under this many transforms, for views at different scales.
const MAX_ROTATED: usize = 4;

/// The marks of a node that draws images, backdrops or erasers, or has a descendant that does.
pub(super) const IMAGES: Marks = 1;
pub(super) const BACKDROPS: Marks = 2;
pub(super) const ERASERS: Marks = 4;

pub(super) struct Node {
    /// Unique in the process, and even. It is the drawing's user id in the cache, and the next number is the layer's.
    pub serial: u64,
    pub transform: Affine,
    pub opacity: f32,
    pub is_visible: bool,
    /// Whether its content starts on nothing, even if no other property requires that.
    pub is_isolated: bool,
    pub is_hittable: bool,
    pub host_id: u64,
    /// How its drawing and its clip are fitted to whole pixels.
    pub snapping: Snapping,
    pub clip: Option<Measured>,
    pub content: Content,
    /// Set if the node blends, filters or is in perspective.
    pub effects: Option<Box<Effects>>,
    pub change: Change,
    /// Whether any frame has asked the cache for its drawing.
    pub was_painted: bool,
    parent: NodeIndex,
    order: i128,
    /// The node's entry in its parent's spatial index. A node that shows nothing has none.
    indexed: Option<(Leaf, Bounds, Marks)>,
}

pub(super) enum Content {
    Scene(Measured),
    Group(Box<Children>),
}

/// What has happened to a node since damage was last collected.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    None,
    /// Only its scene was replaced.
    Scene,
    /// Any other edit, which affects the node's descendants too.
    Whole,
}

#[derive(Default)]
pub(super) struct Children {
    by_order: BTreeMap<i128, NodeIndex>,
    index: SpatialIndex,
}

/// A recording that remembers its bounds under the last few rotations or skews, because those are slow to find.
#[derive(Clone)]
pub(super) struct Measured {
    pub recording: Arc<Recording>,
    /// The recording's bounds, copied here so that a walk reads only nodes. With a fitting, they have room for the part of
    /// its stray that is in the recording's units.
    pub bounds: Bounds,
    pub may_cover: bool,
    pub has_backdrops: bool,
    /// For a drawing that depends on the view's pixels. Its own recording is then only a guide: see [`Self::fitted`].
    pub fitting: Option<Box<Fitting>>,
    rotated: RefCell<Vec<(Affine, Bounds)>>,
}

impl Measured {
    pub fn new(recording: Arc<Recording>) -> Self {
        let mut measured = Self::as_it_is(recording);
        if measured.recording.extent.fitted != 0 {
            let stray = measured.recording.stray().units;
            measured.bounds = measured.bounds.inflated(stray, stray);
            measured.fitting = Some(Fitting::new(None));
        }
        measured
    }

    /// For a recording that has been fitted.
    pub fn as_it_is(recording: Arc<Recording>) -> Self {
        let may_cover = recording.may_cover();
        let has_backdrops = recording.extent.has_backdrops;
        Self {
            bounds: recording.bounds,
            may_cover,
            has_backdrops,
            recording,
            fitting: None,
            rotated: RefCell::default(),
        }
    }

    /// What is painted for a placement whose `local` is this.
    #[inline]
    pub fn fitted(&self, local: Affine) -> Cow<'_, Self> {
        self.fitting
            .as_ref()
            .map_or(Cow::Borrowed(self), |fitting| Cow::Owned(fitting.under(&self.recording, local)))
    }

    pub fn bounds_under(&self, transform: Affine) -> Bounds {
        if is_axis_aligned(transform) {
            return self.bounds.transformed(transform);
        }
        let linear = transform.with_translation(Vec2::ZERO);
        let mut rotated = self.rotated.borrow_mut();
        let known = rotated.iter().find(|known| known.0 == linear).map(|known| known.1);
        let bounds = known.unwrap_or_else(|| {
            rotated.truncate(MAX_ROTATED - 1);
            rotated.insert(0, (linear, self.recording.bounds_under(linear)));
            rotated[0].1
        });
        bounds.moved(transform.translation())
    }
}

/// Where a node goes among its siblings.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Front,
    Back,
    Above(NodeIndex),
    Below(NodeIndex),
}

impl Node {
    pub fn new(serial: u64, content: Content, transform: Affine) -> Self {
        let opacity = 1.0;
        let is_visible = true;
        let clip = None;
        let change = Change::None;
        let parent = ROOT;
        let order = 0;
        let indexed = None;
        Self {
            serial,
            transform,
            opacity,
            is_visible,
            is_isolated: false,
            is_hittable: true,
            host_id: 0,
            snapping: Snapping::Off,
            clip,
            content,
            effects: None,
            change,
            was_painted: false,
            parent,
            order,
            indexed,
        }
    }

    /// The node's user ids in the cache: one for its drawing and one for its layer.
    pub fn users(&self) -> [u64; 2] {
        [self.serial, self.serial + 1]
    }

    pub fn parent(&self) -> NodeIndex {
        self.parent
    }

    /// The node's order key, which is greater than the key of each sibling behind it.
    pub fn order(&self) -> i128 {
        self.order
    }

    /// The area of the node's box, in its parent's coordinates.
    pub fn indexed_area(&self) -> f64 {
        self.indexed.map_or(0.0, |(_, Bounds { x0, y0, x1, y1 }, _)| (x1 - x0) * (y1 - y0))
    }

    pub fn is_shown(&self) -> bool {
        self.is_visible && self.opacity > 0.0
    }

    /// The recording that paints this node. `None` for a group whose children are painted one by one.
    pub fn drawing(&self) -> Option<&Measured> {
        match (&self.effects, &self.content) {
            (Some(effects), _) => Some(&effects.composed),
            (None, Content::Scene(scene)) => Some(scene),
            (None, Content::Group(_)) => None,
        }
    }

    /// A box around all that the node shows, in its parent's coordinates.
    pub fn bounds(&self) -> Bounds {
        let content = match (&self.effects, &self.content) {
            _ if !self.is_shown() => Bounds::EMPTY,
            (Some(effects), _) if effects.is_stale => Bounds::EVERYWHERE,
            (Some(effects), _) => effects.composed.bounds,
            (None, Content::Scene(scene)) => scene.bounds,
            (None, Content::Group(children)) => children.index.summary().0,
        };
        // The box is not cut by the clip, because two boxes that do not meet can still touch the same pixel.
        let Some(bounds) = content.transformed(self.transform).non_empty() else { return Bounds::EMPTY };
        let [x0, y0, x1, y1] = bounds.edges().map(|edge| edge.clamp(-FAR, FAR));
        Bounds::new(x0, y0, x1, y1)
    }

    pub fn marks(&self) -> Marks {
        match (self.drawing(), &self.content) {
            (Some(drawing), _) | (None, Content::Scene(drawing)) => {
                let extent = drawing.recording.extent;
                // A stale drawing may lack an eraser that a hit test must already see.
                let may_erase =
                    extent.has_erasers || self.effects.as_ref().is_some_and(|effects| effects.is_stale);
                let mark = |mark: Marks, is_set: bool| if is_set { mark } else { 0 };
                mark(IMAGES, extent.has_images)
                    | mark(BACKDROPS, drawing.has_backdrops)
                    | mark(ERASERS, may_erase)
            }
            (None, Content::Group(children)) => children.index.summary().1,
        }
    }
}

impl Children {
    /// From back to front.
    pub fn in_order(&self) -> impl Iterator<Item = NodeIndex> {
        self.by_order.values().copied()
    }

    /// As [`SpatialIndex::search`].
    pub fn search(&self, marks: Marks, wanted: &impl Fn(Bounds) -> bool, visit: &mut impl FnMut(NodeIndex)) {
        self.index.search(marks, wanted, visit);
    }
}

pub(super) struct Tree {
    nodes: Slab<Node>,
    /// Faded nodes that have gained or lost their last backdrop. Their layers now round differently all over.
    pub refaded: BTreeSet<NodeIndex>,
    /// Whether snapping has ever been able to move a chunk out of the pixels that its box touches.
    pub may_stray: bool,
    /// The most pixels by which any chunk's fitted draws have been able to lie outside its box.
    pub stray: f64,
}

impl Tree {
    pub fn new(root_serial: u64) -> Self {
        let mut nodes = Slab::new();
        nodes.insert(Node::new(root_serial, Content::Group(Box::default()), Affine::IDENTITY));
        Self { nodes, refaded: BTreeSet::new(), may_stray: false, stray: 0.0 }
    }

    pub fn get(&self, index: NodeIndex) -> Option<&Node> {
        self.nodes.get(index)
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().map(|(_, node)| node)
    }

    /// The node, its parent, and so on, without the root.
    pub fn lineage(&self, index: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        std::iter::successors(Some(index), |&index| Some(self[index].parent))
            .take_while(|&index| index != ROOT)
    }

    /// A key that sorts nodes in painting order, from back to front.
    pub fn painting_order(&self, index: NodeIndex) -> Vec<i128> {
        let mut orders: Vec<_> = self.lineage(index).map(|index| self[index].order).collect();
        orders.reverse();
        orders
    }

    /// Whether all of `first` is painted before all of `second`.
    pub fn is_behind(&self, first: NodeIndex, second: NodeIndex) -> bool {
        let depths = [first, second].map(|index| self.lineage(index).count());
        let shared = depths[0].min(depths[1]);
        let mut pairs =
            self.lineage(first).skip(depths[0] - shared).zip(self.lineage(second).skip(depths[1] - shared));
        pairs
            .find(|&(a, b)| self[a].parent == self[b].parent)
            .is_some_and(|(a, b)| self[a].order < self[b].order)
    }

    /// The number of groups on the longest path down from a node, including the node itself.
    pub fn height(&self, index: NodeIndex) -> usize {
        let Content::Group(children) = &self[index].content else { return 0 };
        1 + children.by_order.values().map(|&child| self.height(child)).max().unwrap_or(0)
    }

    /// Adds a node in front of a group's children.
    pub fn insert(&mut self, node: Node, parent: NodeIndex) -> NodeIndex {
        let index = self.nodes.insert(node);
        self.attach(index, parent, Place::Front);
        index
    }

    pub fn is_at(&self, index: NodeIndex, parent: NodeIndex, place: Place) -> bool {
        let (behind, ahead) = self.neighbours(parent, place);
        self[index].parent == parent && [behind, ahead].contains(&Some(self[index].order))
    }

    /// Moves a node to a place in a group. The group must not be a descendant of the node.
    pub fn move_to(&mut self, index: NodeIndex, parent: NodeIndex, place: Place) {
        self.detach(index);
        self.attach(index, parent, place);
    }

    /// Removes a node and its descendants, and passes each to `removed`.
    pub fn remove(&mut self, index: NodeIndex, removed: &mut impl FnMut(NodeIndex, &Node)) {
        self.detach(index);
        let mut remaining = vec![index];
        while let Some(index) = remaining.pop() {
            let node = self.nodes.remove(index);
            if let Content::Group(children) = &node.content {
                remaining.extend(children.by_order.values());
            }
            removed(index, &node);
        }
    }

    /// Updates the spatial indices of a node's ancestors after a change to the node.
    pub fn reindex(&mut self, mut index: NodeIndex) {
        while index != ROOT && self.set_indexed(index, self[index].bounds()) {
            index = self[index].parent;
        }
    }

    /// Sets a node's box and marks in its parent's index, and returns whether either changed.
    fn set_indexed(&mut self, index: NodeIndex, bounds: Bounds) -> bool {
        let Node { indexed: old, parent, .. } = self[index];
        let new = bounds.non_empty().map(|bounds| (bounds, self[index].marks()));
        if old.map(|(_, bounds, marks)| (bounds, marks)) == new {
            return false;
        }
        let has_flipped = old.zip(new).is_some_and(|(old, new)| (old.2 ^ new.1) & BACKDROPS != 0);
        if has_flipped && self[index].opacity < 1.0 {
            self.refaded.insert(index);
        }
        let spatial = &mut self.children(parent).index;
        if let Some((leaf, ..)) = old {
            spatial.remove(leaf);
        }
        let indexed = new.map(|(bounds, marks)| (spatial.insert(index, bounds, marks), bounds, marks));
        self[index].indexed = indexed;
        true
    }

    pub fn has_backdrops(&self) -> bool {
        self[ROOT].marks() & BACKDROPS != 0
    }

    fn children(&mut self, group: NodeIndex) -> &mut Children {
        match &mut self[group].content {
            Content::Group(children) => children,
            Content::Scene(_) => unreachable!("only groups are parents"),
        }
    }

    fn detach(&mut self, index: NodeIndex) {
        let Node { parent, order, .. } = self[index];
        self.set_indexed(index, Bounds::EMPTY);
        self.children(parent).by_order.remove(&order);
        self.reindex(parent);
    }

    fn attach(&mut self, index: NodeIndex, parent: NodeIndex, place: Place) {
        let order = self.free_order(parent, place).unwrap_or_else(|| {
            self.renumber(parent);
            self.free_order(parent, place).expect("renumbering leaves gaps")
        });
        self.children(parent).by_order.insert(order, index);
        self[index].parent = parent;
        self[index].order = order;
        self.reindex(index);
    }

    /// The order keys just behind and just ahead of a place.
    fn neighbours(&self, parent: NodeIndex, place: Place) -> (Option<i128>, Option<i128>) {
        let Content::Group(children) = &self[parent].content else { return (None, None) };
        let orders = &children.by_order;
        let key = |entry: Option<(&i128, _)>| entry.map(|(&order, _)| order);
        match place {
            Place::Front => (key(orders.last_key_value()), None),
            Place::Back => (None, key(orders.first_key_value())),
            Place::Above(sibling) => {
                let order = self[sibling].order;
                (Some(order), key(orders.range((Excluded(order), Unbounded)).next()))
            }
            Place::Below(sibling) => {
                let order = self[sibling].order;
                (key(orders.range(..order).next_back()), Some(order))
            }
        }
    }

    fn free_order(&self, parent: NodeIndex, place: Place) -> Option<i128> {
        match self.neighbours(parent, place) {
            (Some(behind), Some(ahead)) => (ahead - behind > 1).then(|| behind.midpoint(ahead)),
            (Some(behind), None) => Some(behind + ORDER_GAP),
            (None, ahead) => Some(ahead.unwrap_or(0) - ORDER_GAP),
        }
    }

    fn renumber(&mut self, parent: NodeIndex) {
        let in_order = std::mem::take(&mut self.children(parent).by_order).into_values();
        let renumbered = (0..).map(|rank| rank * ORDER_GAP).zip(in_order);
        let by_order = renumbered.inspect(|&(order, child)| self[child].order = order).collect();
        self.children(parent).by_order = by_order;
    }
}

impl Index<NodeIndex> for Tree {
    type Output = Node;

    fn index(&self, index: NodeIndex) -> &Node {
        &self.nodes[index]
    }
}

impl IndexMut<NodeIndex> for Tree {
    fn index_mut(&mut self, index: NodeIndex) -> &mut Node {
        &mut self.nodes[index]
    }
}
