//! Turns a canvas's edits into a view's damage.
//!
//! What a chunk showed is damaged just before its first edit, and what it shows when the damage is
//! collected. States in between, which no frame showed, damage nothing.

use std::sync::Arc;

use kurbo::Affine;

use super::difference;
use super::live::Live;
use super::tree::{Change, NodeIndex, ROOT, Tree};
use super::walk::{Filter, Setting, Walk};
use crate::color::Color;
use crate::damage::History;
use crate::geometry::{Placement, Rect, is_axis_aligned};
use crate::prepare::Part;
use crate::scene::Recording;
use crate::workers::Workers;

/// With more chunks than this, moving the view damages one box around all of them.
const MAX_CHUNKS_APART: usize = 256;

/// With more scenes than this replaced in one frame, a chunk's changed draws may be merged into one box.
const MAX_SCENES_APART: usize = 8;

/// Replaced scenes are compared on a thread for each so many of them, which takes them in lots.
const SCENES_PER_THREAD: usize = 32;
const SCENES_PER_LOT: usize = 8;

/// A size, a background and a transform onto a canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct View {
    pub size: Rect,
    pub background: Color,
    pub transform: Affine,
}

impl View {
    pub(super) fn setting(&self) -> Setting {
        Setting { transform: self.transform, scissor: self.size }
    }
}

/// Damaged pixels, and the node that they are on, if that has kept its place among the others.
pub(super) type Damage = (Rect, Option<NodeIndex>);

/// A node by its index, which is reused, and its serial, which is not.
type NodeName = (NodeIndex, u64);

struct Replaced {
    node: NodeName,
    old: Arc<Recording>,
    old_pixels: Rect,
}

/// A scene and the one that replaced it, in one place.
struct Comparison {
    node: NodeIndex,
    old: Arc<Recording>,
    new: Arc<Recording>,
    setting: Setting,
    /// What each covers.
    pixels: [Rect; 2],
}

impl Comparison {
    fn add_damage(&self, may_merge: bool, damage: &mut Vec<Damage>) {
        let (start, Placement { local, offset }) = (damage.len(), Placement::new(self.setting.transform));
        difference::for_each(&self.old, &self.new, local, &mut |bounds| {
            damage.push((
                bounds.rounded_out().moved(offset).pixels_within(self.setting.scissor),
                Some(self.node),
            ));
        });
        if may_merge {
            merge_if_dense(damage, start, self.pixels, self.node);
        }
    }
}

pub(super) struct Log {
    /// The view when damage was last collected.
    shown: View,
    pending: Vec<Damage>,
    rects: Vec<Rect>,
    /// Whether any node has been moved among the others or removed, so that `pending` cannot say where it was.
    pub has_reordered: bool,
    /// Nodes with effects that must be composed again.
    stale: Vec<NodeName>,
    pub live: Live,
    edited: Vec<NodeName>,
    replaced: Vec<Replaced>,
    comparisons: Vec<Comparison>,
    /// The damage that each thread found in those.
    differences: Vec<Vec<Damage>>,
    /// Replaced scenes, which are freed once the GPU has its work.
    pub spent: Vec<Arc<Recording>>,
    walk: Walk,
    pub history: History,
}

impl Log {
    pub fn new(shown: View) -> Self {
        let mut history = History::default();
        history.record_everything(1);
        let (pending, edited, replaced, comparisons, differences, spent, walk) = Default::default();
        let (rects, has_reordered, stale, live) = Default::default();
        Self {
            shown,
            pending,
            rects,
            has_reordered,
            stale,
            live,
            edited,
            replaced,
            comparisons,
            differences,
            spent,
            walk,
            history,
        }
    }

    /// Call before any edit of a node but the replacing of its scene.
    pub fn before_edit(&mut self, tree: &mut Tree, index: NodeIndex) {
        if !is_wholly_changed(tree, index) && tree.outermost_with_effects(tree[index].parent()).is_none() {
            self.damage_below(tree, index, self.shown, true);
        }
        self.after_placing(tree, index);
    }

    /// Call when what a node's own drawing is made of changes.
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

    /// Call once a node is added, or has another parent.
    pub fn after_placing(&mut self, tree: &mut Tree, index: NodeIndex) {
        if tree.outermost_with_effects(tree[index].parent()).is_some() {
            return self.compose_again(tree, tree[index].parent());
        }
        if std::mem::replace(&mut tree[index].change, Change::Whole) != Change::Whole {
            // A host may add and remove without end between two frames.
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

    fn note_replacing(&mut self, tree: &mut Tree, index: NodeIndex) {
        let node = &tree[index];
        if let (Some(old), Change::None) = (node.drawing(), node.change)
            && !is_wholly_changed(tree, index)
        {
            let old_pixels = self.shown.setting().inside(tree, index).pixels(old);
            self.replaced.push(Replaced {
                node: (index, node.serial),
                old: Arc::clone(&old.recording),
                old_pixels,
            });
            tree[index].change = Change::Scene;
        }
    }

    /// Moves the damage of all edits so far into the history.
    pub fn collect(&mut self, tree: &mut Tree, view: View, workers: &Workers) {
        for name @ (index, _) in self.stale.drain(..) {
            if is_live(tree, name) {
                tree.refresh(index);
                self.live.watch(index, tree[index].drawing().map(|drawing| &*drawing.recording));
            }
        }
        let shown = std::mem::replace(&mut self.shown, view);
        let is_all_new = shown.size != view.size || shown.background != view.background;
        let has_moved = shown.transform != view.transform;
        if has_moved && !is_all_new {
            self.damage_everything_shown(tree, shown, true);
            self.damage_everything_shown(tree, view, false);
        }
        // The new scenes will be prepared next.
        if self.replaced.len() >= SCENES_PER_LOT {
            workers.rouse(self.replaced.len() / 2);
        }
        self.collect_replaced(tree, has_moved || is_all_new);
        self.compare_replaced(workers);
        let mut edited = std::mem::take(&mut self.edited);
        edited.retain(|&name| is_live(tree, name));
        for &(index, _) in edited.iter().filter(|_| !(has_moved || is_all_new)) {
            let parent = tree[index].parent();
            if !is_wholly_changed(tree, parent) && tree.outermost_with_effects(parent).is_none() {
                self.damage_below(tree, index, view, false);
            }
        }
        edited.drain(..).for_each(|(index, _)| tree[index].change = Change::None);
        self.edited = edited;

        self.live.add_image_updates(tree, view, &mut self.pending);
        self.pending.retain(|(rect, _)| !rect.is_empty());
        if std::mem::take(&mut self.has_reordered) {
            self.pending.iter_mut().for_each(|(_, node)| *node = None);
        }
        self.live.add_backdrops(tree, view, &mut self.pending);
        self.rects.clear();
        self.rects.extend(self.pending.drain(..).map(|(rect, _)| rect));
        self.rects.dedup();
        let moment = self.history.newest() + 1;
        if is_all_new {
            self.history.record_everything(moment);
        } else if !self.rects.is_empty() {
            self.history.record(moment, &self.rects);
        }
    }

    fn collect_replaced(&mut self, tree: &mut Tree, has_view_changed: bool) {
        for Replaced { node: name @ (index, _), old, old_pixels } in self.replaced.drain(..) {
            let is_live = is_live(tree, name);
            if is_live && tree[index].change == Change::Scene {
                tree[index].change = Change::None;
            }
            let is_in_place = is_live && !has_view_changed && !is_wholly_changed(tree, index);
            let Some(new) = is_in_place.then(|| tree[index].drawing()).flatten() else {
                self.pending.push((old_pixels, Some(index)));
                continue;
            };
            let setting = self.shown.setting().inside(tree, index);
            let both = [old_pixels, setting.pixels(new)];
            if both.iter().all(|pixels| pixels.is_empty()) {
                continue;
            }
            // Turned, a draw's own box is no longer sure to lie inside its chunk's.
            if !is_axis_aligned(setting.transform) || setting.is_out_of_range() {
                self.pending.extend(both.map(|pixels| (pixels, Some(index))));
                continue;
            }
            self.comparisons.push(Comparison {
                node: index,
                old,
                new: Arc::clone(&new.recording),
                setting,
                pixels: both,
            });
        }
    }

    fn compare_replaced(&mut self, workers: &Workers) {
        let (count, lots) = (self.comparisons.len(), self.comparisons.chunks(SCENES_PER_LOT));
        workers.for_each(count / SCENES_PER_THREAD, &mut self.differences, lots, |rects, lot| {
            lot.iter().for_each(|comparison| comparison.add_damage(count > MAX_SCENES_APART, rects));
        });
        self.differences.iter_mut().for_each(|rects| self.pending.append(rects));
        self.spent.clear();
        self.spent.extend(self.comparisons.drain(..).map(|comparison| comparison.old));
    }

    fn damage_everything_shown(&mut self, tree: &Tree, view: View, skips_changed: bool) {
        if tree.len() <= MAX_CHUNKS_APART || view.setting().is_out_of_range() {
            return self.damage_below(tree, ROOT, view, skips_changed);
        }
        let snapping = 1.0 / 256.0;
        let bounds = tree[ROOT].bounds().transformed(view.transform).inflated(snapping, snapping);
        self.pending.push((bounds.rounded_out().pixels_within(view.size), None));
    }

    fn damage_below(&mut self, tree: &Tree, index: NodeIndex, view: View, skips_changed: bool) {
        let filter = Filter { wants: |rect: Rect| !rect.is_empty(), skips_changed };
        self.walk.run(tree, index, view.setting().inside(tree, tree[index].parent()), &filter);
        let drawings = self.walk.steps.iter().filter(|step| step.part == Part::Drawing);
        self.pending.extend(drawings.map(|step| (step.scissor, Some(step.node))));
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
