//! Damage that no edit of a chunk itself causes: its images were updated, or its backdrops changed.

use foldhash::{HashMap, HashSet};

use super::covers::Covers;
use super::tree::{Measured, NodeIndex, Tree};
use super::view::{Damage, View};
use crate::damage::Region;
use crate::geometry::{Bounds, Placement, Rect};
use crate::image::Image;
use crate::scene::Recording;

/// More rectangles of damage than this, on one backdrop or in one image, are merged into one box.
const MAX_RECTS: usize = 16;

#[derive(Default)]
pub(super) struct Live {
    /// The images of each node that draws any.
    images: HashMap<NodeIndex, Vec<Image>>,
    pub with_backdrops: HashSet<NodeIndex>,
    /// The nodes that may hide others.
    pub with_covers: HashSet<NodeIndex>,
    /// The images' clock when damage was last collected.
    seen: u64,
}

impl Live {
    /// Call when a node's drawing changes, with `None` if the node no longer has a drawing.
    pub fn watch(&mut self, index: NodeIndex, drawing: Option<&Measured>) {
        match drawing.filter(|drawing| drawing.recording.extent.has_images) {
            Some(drawing) => _ = self.images.insert(index, drawing.recording.images()),
            None => _ = self.images.remove(&index),
        }
        let (has_backdrops, may_cover) =
            drawing.map_or((false, false), |it| (it.has_backdrops, it.may_cover));
        for (set, belongs) in [(&mut self.with_backdrops, has_backdrops), (&mut self.with_covers, may_cover)]
        {
            _ = if belongs { set.insert(index) } else { set.remove(&index) };
        }
    }

    /// If any image has been updated since the last call, returns the images' clock at that call.
    pub fn take_clock(&mut self) -> Option<u64> {
        let seen = std::mem::replace(&mut self.seen, Image::clock());
        (seen != self.seen).then_some(seen)
    }

    pub fn add_image_updates(&self, tree: &Tree, view: View, seen: u64, damage: &mut Vec<Damage>) {
        for (&index, images) in &self.images {
            let updated = images.iter().filter(|image| image.moment() > seen.max(1));
            let updated: HashMap<_, _> =
                updated.map(|image| (image.id(), few(image.updates_since(seen)))).collect();
            if updated.is_empty() {
                continue;
            }
            let Some((drawing, Placement { local, offset }, scissor)) = shown(tree, view, index) else {
                continue;
            };
            let rects_of = |image: &Image| updated.get(&image.id()).map_or(&[][..], Vec::as_slice);
            drawing.for_each_update(&rects_of, local, &mut |bounds| {
                damage.push((bounds.rounded_out().moved(offset).pixels_within(scissor), Some(index)));
            });
        }
    }

    /// Visits each visible backdrop, with its node, its pixels, and how far its filter spreads what lies behind it.
    pub fn for_each_backdrop(&self, tree: &Tree, view: View, mut visit: impl FnMut(NodeIndex, Rect, Bounds)) {
        for &index in &self.with_backdrops {
            let Some((drawing, Placement { local, offset }, scissor)) = shown(tree, view, index) else {
                continue;
            };
            drawing.for_each_backdrop(local, &mut |bounds, filter, transform| {
                let pixels = bounds.rounded_out().moved(offset).pixels_within(scissor);
                if !pixels.is_empty() {
                    visit(index, pixels, filter.influence(transform));
                }
            });
        }
    }

    /// Adds the parts of each backdrop that show damage from behind it.
    pub fn add_backdrops(&self, tree: &Tree, view: View, covers: &Covers, damage: &mut Vec<Damage>) {
        if damage.is_empty() || self.with_backdrops.is_empty() {
            return;
        }
        let mut backdrops = Vec::new();
        self.for_each_backdrop(tree, view, |index, pixels, influence| {
            backdrops.push((tree.painting_order(index), index, pixels, influence));
        });
        // From back to front, because one backdrop's damage can spread through another in front of it.
        backdrops.sort_by(|a, b| a.0.cmp(&b.0));
        let mut region = Region::default();
        for (order, index, pixels, influence) in backdrops {
            let spread = damage.iter().filter_map(|&(rect, node)| {
                let spread = spread(rect, influence, view.size).pixels_within(pixels);
                let is_behind = || node.is_none_or(|node| tree.painting_order(node) <= order);
                (!spread.is_empty() && is_behind() && !covers.hide_from(tree, (rect, node), index))
                    .then_some(spread)
            });
            region.set(spread, pixels);
            damage.extend(few(region.rects().to_vec()).into_iter().map(|rect| (rect, Some(index))));
        }
    }
}

/// A node's drawing, placement and pixels, if it is visible and is not part of an ancestor's composed drawing.
fn shown(tree: &Tree, view: View, index: NodeIndex) -> Option<(&Recording, Placement, Rect)> {
    let drawing =
        tree[index].drawing().filter(|_| tree.outermost_with_effects(tree[index].parent()).is_none())?;
    let setting = view.setting().inside(tree, index);
    let scissor = setting.pixels(drawing);
    (!scissor.is_empty() && !setting.is_out_of_range())
        .then(|| (&*drawing.recording, setting.placement(drawing), scissor))
}

/// Grows damage `by` the reach of a backdrop's filter. A backdrop extends the target's edge pixels outwards, so damage
/// on an edge extends outwards too.
fn spread(rect: Rect, by: Bounds, target: Rect) -> Bounds {
    let own = Bounds::from(rect);
    let far = Bounds::EVERYWHERE;
    let edge = |is_outer: bool, far: f64, own: f64| if is_outer { far } else { own };
    Bounds::new(
        edge(rect.x0 == target.x0, far.x0, own.x0) + by.x0,
        edge(rect.y0 == target.y0, far.y0, own.y0) + by.y0,
        edge(rect.x1 == target.x1, far.x1, own.x1) + by.x1,
        edge(rect.y1 == target.y1, far.y1, own.y1) + by.y1,
    )
}

fn few(rects: Vec<Rect>) -> Vec<Rect> {
    if rects.len() <= MAX_RECTS { rects } else { vec![rects.into_iter().fold(Rect::EMPTY, Rect::hull)] }
}
