//! Spreads damage through backdrops, which show what lies behind them at other pixels.
//!
//! Only the backdrops near the damage are looked at. "Near" is the widest reach of any backdrop that the view has
//! shown. A backdrop that appears or changes is itself damaged, so it is found, and counts towards that reach, before
//! any damage has to spread through it.

use std::cell::Cell;

use super::covers::Covers;
use super::spatial::SpatialIndex;
use super::tree::{BACKDROPS, NodeIndex, ROOT, Tree};
use super::view::{Damage, View, few};
use super::walk::for_each_marked;
use crate::damage::{Bins, Region};
use crate::filter::with_sources;
use crate::geometry::{Bounds, Placement, Rect};

/// Beyond this many rectangles of damage behind a backdrop, only the box around them is found.
const MAX_APART: usize = 64;

/// Damage that backdrops carry further is searched with this margin, so that few searches follow it across the view.
const MARGIN: f64 = 128.0;

pub(super) struct Backdrop {
    node: NodeIndex,
    pub pixels: Rect,
    /// How far its filter spreads what lies behind it.
    influence: Bounds,
}

/// The backdrops of the chunks whose pixels `wants` accepts. Each chunk's are in painting order.
fn find(tree: &Tree, view: View, wants: impl Fn(Rect) -> bool) -> Vec<Backdrop> {
    let mut found = Vec::new();
    for_each_marked(tree, (ROOT, view.setting()), BACKDROPS, &wants, &mut |node, drawing, setting| {
        let Placement { local, offset } = setting.placement(drawing);
        let scissor = setting.pixels(drawing);
        drawing.fitted(local).recording.for_each_backdrop(local, &mut |bounds, filter, transform| {
            let pixels = bounds.rounded_out().moved(offset).pixels_within(scissor);
            if !pixels.is_empty() {
                found.push(Backdrop { node, pixels, influence: filter.influence(transform) });
            }
        });
    });
    found
}

/// All backdrops that show in a view.
pub(super) fn shown(tree: &Tree, view: View) -> Vec<Backdrop> {
    find(tree, view, |rect| !rect.is_empty())
}

/// The backdrops of one view.
#[derive(Default)]
pub(super) struct Backdrops {
    /// The box around the influence of every backdrop that has been found, and around the origin.
    widest: Bounds,
    /// The pixels to which the damage may be carried.
    near: Bins,
    region: Region,
    /// How many boxes have been checked, of chunks and of damage.
    #[cfg(test)]
    pub checks: Cell<usize>,
}

impl Backdrops {
    /// Call when the whole view is damaged, in place of [`Self::spread`].
    pub fn restart(&mut self, tree: &Tree, view: View) {
        self.widest = Bounds::default();
        self.widen(&shown(tree, view));
    }

    fn widen(&mut self, backdrops: &[Backdrop]) {
        self.widest = backdrops.iter().fold(self.widest, |hull, backdrop| hull.hull(backdrop.influence));
    }

    /// Adds the parts of each backdrop that show damage from behind it.
    pub fn spread(&mut self, tree: &Tree, view: View, covers: &Covers, damage: &mut Vec<Damage>) {
        if damage.is_empty() || !tree.has_backdrops() {
            return;
        }
        let own = damage.len();
        self.near.clear(view.size);
        let mut backdrops = self.find_more(tree, view, damage, 0.0);
        while !backdrops.is_empty() {
            self.widen(&backdrops);
            damage.truncate(own);
            self.spread_through(&backdrops, (tree, view), covers, damage);
            // The new damage may reach backdrops that were not near the old.
            if self.find_more(tree, view, &damage[own..], 0.0).len() == backdrops.len() {
                return;
            }
            backdrops = self.find_more(tree, view, &damage[own..], MARGIN);
        }
    }

    /// The backdrops near this damage, or near any that was given before.
    fn find_more(&mut self, tree: &Tree, view: View, damage: &[Damage], margin: f64) -> Vec<Backdrop> {
        let by = self.widest.inflated(margin, margin);
        for &(rect, _) in damage {
            self.near.add(spread(rect.into(), by, view.size).pixels_within(view.size));
        }
        find(tree, view, |rect| {
            #[cfg(test)]
            self.checks.set(self.checks.get() + 1);
            self.near.may_touch(rect)
        })
    }

    /// Goes from back to front, because one backdrop's damage can spread through another in front of it.
    fn spread_through(
        &mut self,
        backdrops: &[Backdrop],
        (tree, view): (&Tree, View),
        covers: &Covers,
        damage: &mut Vec<Damage>,
    ) {
        let mut backdrops: Vec<_> = backdrops.iter().map(|it| (tree.painting_order(it.node), it)).collect();
        backdrops.sort_by(|a, b| a.0.cmp(&b.0));
        // Damage whose place in the order is unknown lies behind everything.
        let order_of =
            |index: usize| damage[index].1.map(|node| tree.painting_order(node)).unwrap_or_default();
        let read = read_by(backdrops.iter().map(|it| it.1), view);
        let may_matter = (0..damage.len()).filter(|&index| read.may_touch(damage[index].0));
        let mut in_front: Vec<_> = may_matter.map(|index| (order_of(index), index)).collect();
        in_front.sort_unstable_by(|a, b| b.cmp(a));

        let mut behind = SpatialIndex::default();
        for (order, backdrop) in backdrops {
            while let Some((_, index)) = in_front.pop_if(|next| next.0 <= order) {
                behind.insert(index, damage[index].0.into(), 0);
            }
            for rect in self.damage_of(backdrop, (&behind, damage), (tree, view), covers) {
                behind.insert(damage.len(), rect.into(), 0);
                damage.push((rect, Some(backdrop.node)));
            }
        }
    }

    /// The parts of one backdrop that show the damage in `behind`.
    fn damage_of(
        &mut self,
        backdrop: &Backdrop,
        (behind, damage): (&SpatialIndex, &[Damage]),
        (tree, view): (&Tree, View),
        covers: &Covers,
    ) -> Vec<Rect> {
        let shown_at =
            |rect: Bounds| spread(rect, backdrop.influence, view.size).pixels_within(backdrop.pixels);
        let mut parts = Vec::new();
        let hull = Cell::new(Rect::EMPTY);
        let is_merged = Cell::new(false);
        let wanted = |bounds| {
            #[cfg(test)]
            self.checks.set(self.checks.get() + 1);
            let part = shown_at(bounds);
            let adds_nothing = part.is_empty() || (is_merged.get() && hull.get().contains(part));
            !adds_nothing
        };
        behind.search(0, &wanted, &mut |index| {
            if !covers.hide_from(tree, damage[index], backdrop.node) {
                let part = shown_at(damage[index].0.into());
                parts.push(part);
                hull.set(hull.get().hull(part));
                is_merged.set(parts.len() > MAX_APART);
            }
        });
        if is_merged.get() {
            return vec![hull.get()];
        }
        self.region.set(parts, backdrop.pixels);
        few(self.region.rects().to_vec())
    }
}

/// The pixels that any of these backdrops may read.
fn read_by<'a>(backdrops: impl Iterator<Item = &'a Backdrop>, view: View) -> Bins {
    let mut read = Bins::empty(view.size);
    for &Backdrop { pixels, influence, .. } in backdrops {
        // A backdrop that reads beyond the view's edge reads the pixels on that edge.
        read.add(with_sources(pixels.into(), influence).pixels_within(view.size));
    }
    read
}

/// Grows damage `by` the reach of a backdrop's filter. A backdrop extends the target's edge pixels outwards, so damage
/// on an edge extends outwards too.
fn spread(own: Bounds, by: Bounds, target: Rect) -> Bounds {
    let target = Bounds::from(target);
    let far = Bounds::EVERYWHERE;
    let edge = |own: f64, target: f64, far: f64| if own == target { far } else { own };
    Bounds::new(
        edge(own.x0, target.x0, far.x0) + by.x0,
        edge(own.y0, target.y0, far.y0) + by.y0,
        edge(own.x1, target.x1, far.x1) + by.x1,
        edge(own.y1, target.y1, far.y1) + by.y1,
    )
}
