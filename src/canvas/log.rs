//! Converts a canvas's edits into each view's damage.
//!
//! An edit damages the pixels that a chunk showed in the last frame, and those that it will show in the next. States in
//! between, which no frame showed, damage nothing. The work has two phases.
//!
//! As the host edits:
//!
//! 1. Just before a node's first edit, the pixels that it showed join each view's pending damage. The node is marked
//!    [`Change::Whole`], so that later edits of it or of its descendants add nothing.
//! 2. Replacing a scene damages nothing yet. The old recording and its place are saved, and the node is marked
//!    [`Change::Scene`].
//! 3. An edit below a chunk with effects counts as replacing the composed drawing of the outermost such chunk.
//!
//! When a frame calls [`Log::collect`]:
//!
//! 1. Stale composed drawings are composed again, and the held move is checked for a scroll (see `panes`).
//! 2. Each replaced scene that has stayed in place is compared with its old recording (see `difference`). Each node
//!    marked `Whole` damages the pixels that it now shows.
//! 3. Updated images and backdrops add their damage, and damage that opaque chunks hide is dropped.
//! 4. The result moves into the view's history, and all marks are cleared.
//!
//! The invariant is that a node with no mark, on itself or on an ancestor, is still as it was at the last collection.
//! That is why the old pixels can be read from the tree, with no copy of the old tree.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::covers::Covers;
use super::live::Live;
use super::panes::{HeldMove, Panes};
use super::tree::{Change, NodeIndex, Tree};
use super::view::{Damage, View, ViewIndex, ViewLog, Views};
use super::walk::Walk;
use super::{backdrops, difference};
use crate::base::limits::MAX_VIEWS;
use crate::base::workers::Workers;
use crate::damage::covering_tiles;
use crate::geometry::{Bounds, Placement, Rect, is_axis_aligned};
use crate::scene::Recording;

/// With more scenes than this replaced in one frame, a chunk's changed draws may be merged into one box.
const MAX_SCENES_APART: usize = 8;

/// If one scene's comparison yields more boxes than this, they are replaced by the tiles that they touch.
const MAX_BOXES_APART: usize = 1024;

/// Comparison gets one thread for every this many replaced scenes.
const SCENES_PER_THREAD: usize = 32;
/// A thread takes this many scenes at a time.
const SCENES_PER_LOT: usize = 8;

/// Once a view has more pending rectangles than this, removed chunks are no longer checked for having been hidden.
const MAX_HIDDEN_REMOVALS: usize = 64;

/// A node by its index, which is reused, and its serial, which is not.
type NodeName = (NodeIndex, u64);

/// A scene that was replaced since the last collection, and where one view showed it.
struct Replaced {
    node: NodeName,
    view: ViewIndex,
    old: Arc<Recording>,
    old_placement: Placement,
    old_pixels: Rect,
}

/// An old scene and its replacement, which have the same placement and so can be compared draw by draw.
struct Comparison {
    node: NodeIndex,
    old: Arc<Recording>,
    new: Arc<Recording>,
    placement: Placement,
    scissor: Rect,
    /// The pixels that the old scene and the new scene may touch.
    pixels: [Rect; 2],
}

impl Comparison {
    fn add_damage(&self, may_merge: bool, damage: &mut Vec<Damage>) {
        let start = damage.len();
        let Placement { local, offset } = self.placement;
        let mut add = |pixels: Rect| damage.push((pixels, Some(self.node)));
        let on_target = |bounds: Bounds, limit| bounds.rounded_out().moved(offset).pixels_within(limit);
        if is_axis_aligned(local) {
            let report = &mut |bounds: Bounds| add(on_target(bounds, self.scissor));
            difference::for_each(&self.old, &self.new, local, report);
        } else {
            // Under a rotation, a draw's box can stick out of its chunk's box, to which painting cuts the draw.
            let report = &mut |bounds| {
                for limit in self.pixels {
                    add(on_target(bounds, limit));
                }
            };
            difference::for_each(&self.old, &self.new, local, report);
            let limits = self.pixels.map(|pixels| Bounds::from(pixels).moved(-offset));
            difference::report_fringe(limits[0].hull(limits[1]), limits, report);
        }
        if may_merge {
            merge_if_dense(damage, start, self.pixels, self.node);
        }
        if damage.len() - start > MAX_BOXES_APART {
            let tiles = covering_tiles(damage[start..].iter().map(|&(rect, _)| rect));
            damage.truncate(start);
            damage.extend(tiles.into_iter().map(|rect| (rect, Some(self.node))));
        }
    }
}

/// The edits since damage was last collected, and the views that they damage.
pub(super) struct Log {
    pub views: Views,
    rects: Vec<Rect>,
    /// Whether any node has been reordered or removed since the last collection. If so, the node of a pending rectangle
    /// no longer tells where in the painting order that damage lay.
    has_reordered: bool,
    pub held_move: Option<HeldMove>,
    panes: Panes,
    /// Nodes with effects that must be composed again.
    stale: Vec<NodeName>,
    pub live: Live,
    /// The nodes that are marked [`Change::Whole`].
    edited: Vec<NodeName>,
    /// For each replaced scene, one entry for each view that has shown it.
    replaced: Vec<Replaced>,
    comparisons: Vec<Comparison>,
    /// The damage that each thread found in `comparisons`.
    differences: Vec<Vec<Damage>>,
    /// Replaced scenes, which are freed once the GPU has its work.
    pub spent: Vec<Arc<Recording>>,
    walk: Walk,
}

impl Log {
    pub fn new(own: View) -> Self {
        let mut views = Views::new();
        views.insert(ViewLog::new(own));
        Self {
            views,
            rects: Default::default(),
            has_reordered: Default::default(),
            held_move: Default::default(),
            panes: Default::default(),
            stale: Default::default(),
            live: Default::default(),
            edited: Default::default(),
            replaced: Default::default(),
            comparisons: Default::default(),
            differences: Default::default(),
            spent: Default::default(),
            walk: Default::default(),
        }
    }

    /// Damages what a node showed, unless that is already done. Call before any edit other than replacing its scene.
    pub fn before_edit(&mut self, tree: &mut Tree, index: NodeIndex) {
        if !is_wholly_changed(tree, index) && tree.outermost_with_effects(tree[index].parent()).is_none() {
            for (_, log) in &mut self.views {
                let Some(shown) = log.shown else { continue };
                log.damage_below(&mut self.walk, tree, index, shown, true);
            }
        }
        self.after_placing(tree, index);
    }

    /// Like [`Self::before_edit`], for a node that is about to be removed or reordered. The hidden part of its damage
    /// is dropped at once, because afterwards the tree cannot tell which chunks lay in front of the node.
    pub fn before_reordering(&mut self, tree: &mut Tree, index: NodeIndex) {
        let starts: ArrayVec<_, MAX_VIEWS> = self.views.iter().map(|(_, log)| log.pending.len()).collect();
        self.before_edit(tree, index);
        self.has_reordered = true;
        for ((_, log), start) in self.views.iter_mut().zip(starts) {
            let is_simple = !tree.has_backdrops() && start <= MAX_HIDDEN_REMOVALS;
            let Some(shown) = log.shown.filter(|_| is_simple) else { continue };
            let is_as_shown = |cover| tree.lineage(cover).all(|index| tree[index].change == Change::None);
            let covers = Covers::over(
                &log.pending[start..],
                (tree, shown, &mut self.walk),
                &self.live.with_covers,
                is_as_shown,
            );
            covers.cut(tree, &mut log.pending, start);
        }
    }

    /// Applies the held move to the tree, as an ordinary edit.
    pub fn release_move(&mut self, tree: &mut Tree) {
        if let Some(held) = self.held_move.take().filter(|held| is_live(tree, (held.node, held.serial))) {
            self.before_edit(tree, held.node);
            tree[held.node].transform = held.transform;
            tree.reindex(held.node);
        }
    }

    /// Marks as stale the composed drawings that include a node. Call when its content, opacity, clip or effects
    /// change.
    pub fn compose_again(&mut self, tree: &mut Tree, index: NodeIndex) {
        let Some(outermost) = tree.outermost_with_effects(index) else { return };
        self.note_replacing(tree, outermost);
        for index in tree.lineage(index).collect::<Vec<_>>() {
            if tree[index]
                .effects
                .as_mut()
                .is_some_and(|effects| !std::mem::replace(&mut effects.is_stale, true))
            {
                self.stale.push((index, tree[index].serial));
                tree.reindex(index);
            }
        }
    }

    /// Marks a node so that the next collection damages what it then shows. Call once it is added or has a new place.
    pub fn after_placing(&mut self, tree: &mut Tree, index: NodeIndex) {
        if tree.outermost_with_effects(tree[index].parent()).is_some() {
            return self.compose_again(tree, tree[index].parent());
        }
        if std::mem::replace(&mut tree[index].change, Change::Whole) != Change::Whole {
            // Removed nodes are pruned, because a host may add and remove any number of chunks between two frames.
            if self.edited.len() > 2 * tree.len() {
                self.edited.retain(|&name| is_live(tree, name));
            }
            self.edited.push((index, tree[index].serial));
        }
    }

    pub fn before_replacing(&mut self, tree: &mut Tree, index: NodeIndex) {
        match tree.outermost_with_effects(index) {
            Some(_) => self.compose_again(tree, index),
            None => self.note_replacing(tree, index),
        }
    }

    /// Saves a node's drawing and its place in each view, unless the node has already changed since the last
    /// collection.
    fn note_replacing(&mut self, tree: &mut Tree, index: NodeIndex) {
        let node = &tree[index];
        if let (Some(old), Change::None) = (node.drawing(), node.change)
            && !is_wholly_changed(tree, index)
        {
            for (view, log) in &self.views {
                let Some(setting) = log.shown.map(|shown| shown.setting().inside(tree, index)) else {
                    continue;
                };
                let old_placement = setting.placement(old);
                let old_pixels = setting.pixels(old);
                let node = (index, node.serial);
                let old = Arc::clone(&old.fitted(old_placement.local).recording);
                self.replaced.push(Replaced { node, view, old, old_placement, old_pixels });
            }
            if self.views.iter().any(|(_, log)| log.shown.is_some()) {
                tree[index].change = Change::Scene;
            }
        }
    }

    /// Moves the damage of all edits so far into the history of the view `rendered`, and of every view that has been
    /// rendered before.
    pub fn collect(&mut self, tree: &mut Tree, rendered: ViewIndex, workers: &Workers) {
        let may_scroll = |tree: &Tree, held: HeldMove| {
            is_live(tree, (held.node, held.serial))
                && !is_wholly_changed(tree, held.node)
                && tree.outermost_with_effects(tree[held.node].parent()).is_none()
        };
        if !self.held_move.is_some_and(|held| may_scroll(tree, held)) {
            self.release_move(tree);
        }
        for name @ (index, _) in self.stale.drain(..) {
            if is_live(tree, name) {
                tree.refresh(index);
                self.live.watch(index, tree[index].drawing());
            }
        }
        for index in std::mem::take(&mut tree.refaded) {
            if tree.get(index).is_some() && tree.outermost_with_effects(index).is_none() {
                self.before_edit(tree, index);
                self.release_move(tree);
            }
        }
        // The new scenes will be prepared next, so the threads are woken early.
        if self.replaced.len() >= SCENES_PER_LOT {
            workers.rouse(self.replaced.len() / 2);
        }
        self.spent.clear();
        self.edited.retain(|&name| is_live(tree, name));
        let images_seen = self.live.take_clock();
        self.collect_panes(tree, images_seen, workers);
        let mut views = std::mem::take(&mut self.views);
        for (index, log) in views.iter_mut().filter(|(index, log)| log.shown.is_some() || *index == rendered)
        {
            if log.is_all_new() {
                log.pending.clear();
                log.backdrops.restart(tree, log.view);
                log.history.record_everything(log.history.newest() + 1);
            } else {
                let before = log.history.newest();
                if self.has_reordered {
                    for (_, node) in &mut log.pending {
                        *node = None;
                    }
                }
                self.collect_scroll(tree, index, log, images_seen, workers);
                self.collect_edits(tree, index, log, workers);
                self.record(tree, log, images_seen);
                if std::mem::take(&mut log.is_scrolling) {
                    log.scrolls.push(&mut log.scroll, [before, log.history.newest()]);
                }
            }
            log.shown = Some(log.view);
        }
        self.views = views;
        self.has_reordered = false;
        for Replaced { node: name @ (index, _), old, .. } in self.replaced.drain(..) {
            if is_live(tree, name) {
                tree[index].change = Change::None;
            }
            self.spent.push(old);
        }
        for (index, _) in self.edited.drain(..) {
            tree[index].change = Change::None;
        }
    }

    /// Finds how the held move scrolls each view, and then applies the move to the tree.
    fn collect_panes(&mut self, tree: &mut Tree, images_seen: Option<u64>, workers: &Workers) {
        let Some(held) = self.held_move else { return };
        let mut views = std::mem::take(&mut self.views);
        for (index, log) in views.iter_mut().filter(|(_, log)| log.is_unchanged()) {
            log.is_scrolling = self.panes.find(tree, log.view, held, &mut log.scroll);
            if log.is_scrolling {
                self.spoil_scroll_by_edits(tree, (index, log), images_seen, workers);
            }
        }
        self.views = views;
        self.release_move(tree);
    }

    /// If the view has moved by whole pixels, records that scroll and the pixels that copying the last picture would
    /// get wrong.
    fn collect_scroll(
        &mut self,
        tree: &Tree,
        index: ViewIndex,
        log: &mut ViewLog,
        images_seen: Option<u64>,
        workers: &Workers,
    ) {
        let view = log.view;
        let Some((shown, by)) = log.shown.and_then(|shown| Some((shown, view.scroll_from(&shown)?))) else {
            return;
        };
        log.scroll.start(view.size, by);
        log.view = shown;
        self.spoil_scroll_by_edits(tree, (index, log), images_seen, workers);
        log.view = view;
        log.is_scrolling = true;
        // A backdrop depends on where the target's edges are.
        log.scroll.changed.extend(backdrops::shown(tree, view).iter().map(|backdrop| backdrop.pixels));
    }

    /// Marks as changed, in a view's scroll, the pixels that the other edits would have damaged had nothing scrolled.
    /// The view's pending damage is left as it was.
    fn spoil_scroll_by_edits(
        &mut self,
        tree: &Tree,
        (index, log): (ViewIndex, &mut ViewLog),
        images_seen: Option<u64>,
        workers: &Workers,
    ) {
        let start = log.pending.len();
        self.collect_edits(tree, index, log, workers);
        let ViewLog { view, pending, scroll, is_scrolling: is_pane, .. } = log;
        if let Some(seen) = images_seen {
            self.live.add_image_updates(tree, *view, seen, pending);
        }
        scroll.add_moved(pending.iter().map(|&(rect, _)| rect));
        // In a pane, the edited chunk may be one that does not scroll, so its damage also counts where it is.
        if *is_pane {
            scroll.changed.extend(pending.iter().map(|&(rect, _)| rect));
        }
        pending.truncate(start);
    }

    /// Adds to a view's pending damage the effects of a changed view, of replaced scenes and of edited nodes.
    fn collect_edits(&mut self, tree: &Tree, view: ViewIndex, log: &mut ViewLog, workers: &Workers) {
        if let Some(shown) = log.shown.filter(|_| !log.is_unchanged()) {
            log.damage_everything_shown(&mut self.walk, tree, shown, true);
            log.damage_everything_shown(&mut self.walk, tree, log.view, false);
        }
        self.collect_replaced(tree, view, log);
        self.compare_replaced(log, workers);
        if !log.is_unchanged() {
            return;
        }
        for &(index, _) in &self.edited {
            let parent = tree[index].parent();
            if !is_wholly_changed(tree, parent) && tree.outermost_with_effects(parent).is_none() {
                log.damage_below(&mut self.walk, tree, index, log.view, false);
            }
        }
    }

    /// Adds the damage of images and backdrops to a view's pending damage, drops what is hidden, and moves the rest
    /// into the view's history.
    fn record(&mut self, tree: &Tree, log: &mut ViewLog, images_seen: Option<u64>) {
        let ViewLog { view, pending, history, backdrops, .. } = log;
        if let Some(seen) = images_seen {
            self.live.add_image_updates(tree, *view, seen, pending);
        }
        pending.retain(|(rect, _)| !rect.is_empty());
        let covers = Covers::over(pending, (tree, *view, &mut self.walk), &self.live.with_covers, |_| true);
        backdrops.spread(tree, *view, &covers, pending);
        covers.cut(tree, pending, 0);
        self.rects.clear();
        self.rects.extend(pending.drain(..).map(|(rect, _)| rect));
        self.rects.dedup();
        if !self.rects.is_empty() {
            history.record(history.newest() + 1, &self.rects);
        }
    }

    /// Queues a comparison for each replaced scene that has stayed in place. Any other is damaged whole.
    fn collect_replaced(&mut self, tree: &Tree, view: ViewIndex, log: &mut ViewLog) {
        for replaced in self.replaced.iter().filter(|replaced| replaced.view == view) {
            let Replaced { node: name @ (index, _), old_placement: placement, old_pixels, .. } = *replaced;
            let is_in_place = is_live(tree, name) && log.is_unchanged() && !is_wholly_changed(tree, index);
            let Some(new) = is_in_place.then(|| tree[index].drawing()).flatten() else {
                log.pending.push((old_pixels, Some(index).filter(|_| !self.has_reordered)));
                continue;
            };
            let setting = log.view.setting().inside(tree, index);
            let pixels = [old_pixels, setting.pixels(new)];
            if pixels.iter().all(|pixels| pixels.is_empty()) {
                continue;
            }
            // Snapping depends on a scene's bounds, so the new scene may be placed differently from the old.
            if setting.is_out_of_range()
                || pixels.iter().any(|pixels| pixels.is_empty() && !is_axis_aligned(setting.transform))
                || setting.placement(new) != placement
            {
                log.pending.extend(pixels.map(|pixels| (pixels, Some(index))));
                continue;
            }
            let old = Arc::clone(&replaced.old);
            let new = Arc::clone(&new.fitted(placement.local).recording);
            let scissor = setting.scissor;
            self.comparisons.push(Comparison { node: index, old, new, placement, scissor, pixels });
        }
    }

    fn compare_replaced(&mut self, log: &mut ViewLog, workers: &Workers) {
        let count = self.comparisons.len();
        let lots = self.comparisons.chunks(SCENES_PER_LOT);
        workers.for_each(count / SCENES_PER_THREAD, &mut self.differences, lots, |rects, lot| {
            for comparison in lot.iter() {
                comparison.add_damage(count > MAX_SCENES_APART, rects);
            }
        });
        for rects in &mut self.differences {
            log.pending.append(rects);
        }
        self.comparisons.clear();
    }
}

fn is_live(tree: &Tree, (index, serial): NodeName) -> bool {
    tree.get(index).is_some_and(|node| node.serial == serial)
}

fn is_wholly_changed(tree: &Tree, index: NodeIndex) -> bool {
    tree.lineage(index).any(|index| tree[index].change == Change::Whole)
}

/// Replaces the rectangles from `start` on by the part of their box in `limits`, if they nearly fill it.
/// Many small rectangles cost more than the few pixels between them.
fn merge_if_dense(damage: &mut Vec<Damage>, start: usize, limits: [Rect; 2], node: NodeIndex) {
    let hull = damage[start..].iter().fold(Rect::EMPTY, |hull, &(rect, _)| hull.hull(rect));
    let area: u64 = damage[start..].iter().map(|(rect, _)| rect.area()).sum();
    if hull.area() <= 2 * area {
        damage.truncate(start);
        match limits.iter().any(|limit| limit.intersect(hull) == hull) {
            true => damage.push((hull, Some(node))),
            false => damage.extend(limits.map(|limit| (limit.intersect(hull), Some(node)))),
        }
    }
}
