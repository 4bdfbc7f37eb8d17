//! The damage of updated images, which no edit of a chunk causes.

use std::cell::Cell;

use foldhash::{HashMap, HashSet};

use super::tree::{IMAGES, Measured, NodeIndex, ROOT, Tree};
use super::view::{Damage, View, few};
use super::walk::for_each_marked;
use crate::geometry::{Placement, Rect};
use crate::image::{Image, clock};

/// If more nodes than this draw the updated images, it may be quicker to look at those that show.
const MAX_ASKED: usize = 64;

#[derive(Default)]
pub(super) struct Live {
    /// The images of each node that draws any.
    images: HashMap<NodeIndex, Vec<Image>>,
    /// The nodes that draw each image.
    users: HashMap<clock::ShortId, HashSet<NodeIndex>>,
    /// The nodes that may hide others.
    pub with_covers: HashSet<NodeIndex>,
    /// The images' clock when damage was last collected.
    seen: u64,
    /// The nodes whose images are checked for updates.
    asked: Vec<NodeIndex>,
}

impl Live {
    /// Call when a node's drawing changes, with `None` if the node no longer has a drawing.
    pub fn watch(&mut self, index: NodeIndex, drawing: Option<&Measured>) {
        let old = self.images.remove(&index).unwrap_or_default();
        for image in &old {
            self.users.entry(image.short_id()).or_default().remove(&index);
        }
        if let Some(drawing) = drawing.filter(|drawing| drawing.recording.extent.has_images) {
            let images = drawing.recording.images();
            for image in &images {
                self.users.entry(image.short_id()).or_default().insert(index);
            }
            self.images.insert(index, images);
        }
        // Empty sets go last, so that a scene that draws the same images as before reuses them.
        for id in old.iter().map(Image::short_id) {
            if self.users.get(&id).is_some_and(HashSet::is_empty) {
                self.users.remove(&id);
            }
        }
        if drawing.is_some_and(|drawing| drawing.may_cover) {
            self.with_covers.insert(index);
        } else {
            self.with_covers.remove(&index);
        }
    }

    /// If any image has been updated since the last call, returns the images' clock at that call.
    pub fn take_clock(&mut self) -> Option<u64> {
        let seen = std::mem::replace(&mut self.seen, clock::now());
        (seen != self.seen).then_some(seen)
    }

    pub fn add_image_updates(&mut self, tree: &Tree, view: View, seen: u64, damage: &mut Vec<Damage>) {
        self.choose_asked(tree, view, seen);
        for &index in &self.asked {
            let updated = self.images[&index].iter().filter(|image| image.moment() > seen.max(1));
            let updated: HashMap<_, _> =
                updated.map(|image| (image.id(), few(image.updates_since(seen)))).collect();
            // A node below a blend or a filter is part of that ancestor's drawing.
            let is_drawn = tree.outermost_with_effects(tree[index].parent()).is_none();
            let Some(drawing) = tree[index].drawing().filter(|_| is_drawn && !updated.is_empty()) else {
                continue;
            };
            let setting = view.setting().inside(tree, index);
            let scissor = setting.pixels(drawing);
            if scissor.is_empty() || setting.is_out_of_range() {
                continue;
            }
            let Placement { local, offset } = setting.placement(drawing);
            let rects_of = |image: &Image| updated.get(&image.id()).map_or(&[][..], Vec::as_slice);
            drawing.fitted(local).recording.for_each_update(&rects_of, local, &mut |bounds| {
                damage.push((bounds.rounded_out().moved(offset).pixels_within(scissor), Some(index)));
            });
        }
    }

    /// Sets `asked` to the users of the updated images, or to the nodes that show any image, whichever are fewer.
    fn choose_asked(&mut self, tree: &Tree, view: View, seen: u64) {
        self.asked.clear();
        if self.images.is_empty() {
            return;
        }
        let updated = clock::updated_between(seen, self.seen);
        let users = updated.iter().flatten().filter_map(|id| self.users.get(id));
        let count = if updated.is_some() { users.clone().map(HashSet::len).sum() } else { usize::MAX };
        if count > MAX_ASKED {
            let found = Cell::new(0);
            let wants = |rect: Rect| found.get() < count && !rect.is_empty();
            for_each_marked(tree, (ROOT, view.setting()), IMAGES, &wants, &mut |index, _, _| {
                found.set(found.get() + 1);
                self.asked.push(index);
            });
            if found.get() < count {
                return;
            }
            self.asked.clear();
        }
        self.asked.extend(users.flatten());
        self.asked.sort_unstable();
        self.asked.dedup();
    }

    #[cfg(test)]
    pub fn asked(&self) -> usize {
        self.asked.len()
    }
}
