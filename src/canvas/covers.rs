//! Finds the chunks that hide others, so that what they hide is neither damaged nor painted.
//!
//! A *cover* is a box of pixels in which a chunk is opaque, outside all layers. A pixel's colour depends only on its
//! topmost cover and on the chunks in front of that cover. The damage of those chunks is never dropped, so dropping the
//! damage of chunks behind is sound. The exception is a backdrop, which can carry hidden content to other pixels.

use arrayvec::ArrayVec;

use super::tree::{Measured, NodeIndex, Tree};
use super::view::{Damage, View};
use super::walk::{Filter, Step, Walk};
use crate::geometry::{Placement, Rect};
use crate::prepare::{Hiding, MAX_COVERS, Part};

/// A cover narrower than this many pixels hides too little to be worth checking.
const MIN_SIDE: u32 = 16;

/// With more candidate chunks than this, the tree is searched for those near the damage instead of checking each.
const MAX_ASKED: usize = 32;

/// A frame with more rectangles of damage than this gains too little from hiding some.
const MAX_DAMAGE: usize = 256;

/// The largest covers, each with its owner.
#[derive(Default)]
pub(super) struct Covers<Owner = NodeIndex>(ArrayVec<(Rect, Owner), MAX_COVERS>);

fn is_wide(rect: Rect) -> bool {
    rect.width().min(rect.height()) >= MIN_SIDE
}

/// Visits the covers of a drawing that is placed on the target.
pub(super) fn for_each_cover(
    drawing: &Measured,
    placement: Placement,
    scissor: Rect,
    mut visit: impl FnMut(Rect),
) {
    if drawing.may_cover && is_wide(scissor) {
        drawing.fitted(placement.local).recording.for_each_cover(placement.local, |bounds| {
            let cover = bounds.moved(placement.offset).pixels_within(scissor);
            if is_wide(cover) {
                visit(cover);
            }
        });
    }
}

impl<Owner: Copy + Ord> Covers<Owner> {
    fn add(&mut self, owner: Owner, drawing: &Measured, placement: Placement, scissor: Rect) {
        if self.0.is_full() && self.0.iter().all(|cover| cover.0.area() > scissor.area()) {
            return;
        }
        for_each_cover(drawing, placement, scissor, |rect| {
            if self.0.try_push((rect, owner)).is_err()
                && let Some(least) = self.0.iter_mut().min_by_key(|cover| (cover.0.area(), cover.1))
                && (least.0.area(), least.1) < (rect.area(), owner)
            {
                *least = (rect, owner);
            }
        });
    }
}

impl Covers {
    /// Finds the covers near `damage`, among the `candidates` that `counts` accepts.
    pub fn over(
        damage: &[Damage],
        (tree, view, walk): (&Tree, View, &mut Walk),
        candidates: &foldhash::HashSet<NodeIndex>,
        counts: impl Fn(NodeIndex) -> bool,
    ) -> Self {
        let mut covers = Self::default();
        if damage.is_empty() || damage.len() > MAX_DAMAGE || candidates.is_empty() {
            return covers;
        }
        let wants = |rect: Rect| is_wide(rect) && damage.iter().any(|damage| damage.0.meets(rect));
        let mut ask = |index: NodeIndex| {
            let Some(setting) = view.setting().outside_layers(tree, index).filter(|_| counts(index)) else {
                return;
            };
            let Some(drawing) = tree[index].drawing().filter(|drawing| wants(setting.pixels(drawing))) else {
                return;
            };
            covers.add(index, drawing, setting.placement(drawing), setting.pixels(drawing));
        };
        if candidates.len() <= MAX_ASKED {
            for &index in candidates.iter() {
                ask(index);
            }
        } else {
            walk.run(tree, super::tree::ROOT, view.setting(), &Filter { wants, skips_changed: false });
            for step in walk.steps.iter().filter(|step| candidates.contains(&step.node)) {
                ask(step.node);
            }
        }
        // The set has no order, and the damage's rectangles should not vary from run to run.
        covers.0.sort_unstable_by_key(|&(rect, node)| (node, rect.y0, rect.x0, rect.y1, rect.x1));
        covers
    }

    /// Whether one cover, which lies between a damaged node and a backdrop, hides all that damage from the backdrop.
    pub fn hide_from(&self, tree: &Tree, (rect, node): Damage, backdrop: NodeIndex) -> bool {
        let is_between =
            |cover| node.is_some_and(|node| tree.is_behind(node, cover)) && tree.is_behind(cover, backdrop);
        self.0.iter().any(|&(hidden, cover)| hidden.contains(rect) && is_between(cover))
    }

    /// Removes what the covers hide from the rectangles of `damage` at index `start` and later.
    pub fn cut(&self, tree: &Tree, damage: &mut Vec<Damage>, start: usize) {
        for &(hidden, cover) in &self.0 {
            for index in (start..damage.len()).rev() {
                let (rect, node) = damage[index];
                if rect.meets(hidden) && node.is_some_and(|node| tree.is_behind(node, cover)) {
                    damage.swap_remove(index);
                    damage.extend(rect.without(hidden).map(|rest| (rest, node)));
                }
            }
        }
    }
}

/// Drops each drawing whose part in `area` is hidden by a cover in front of it. Returns the covers, each with the
/// index of its step among those that are left.
pub(super) fn drop_hidden(steps: &mut Vec<Step>, tree: &Tree, area: Rect) -> Hiding {
    let mut covers = Covers::<usize>::default();
    let mut depth = 0;
    let mut hidden = 0;
    for (index, step) in steps.iter_mut().enumerate().rev() {
        let drawing = match (step.part, tree[step.node].drawing()) {
            (Part::Drawing, Some(drawing)) => drawing,
            (part, _) => {
                depth += if part == Part::LayerEnd { 1 } else { -1 };
                continue;
            }
        };
        if covers.0.iter().any(|cover| cover.0.contains(step.scissor.intersect(area))) {
            step.scissor = Rect::EMPTY;
            hidden += 1;
        } else if drawing.has_backdrops {
            // A backdrop may show what lies behind it at other pixels, so the covers in front no longer count.
            covers.0.clear();
        } else if drawing.may_cover && depth == 0 && index > 0 && !step.is_out_of_range {
            covers.add(index + hidden, drawing, step.placement, step.scissor);
        }
    }
    if hidden > 0 {
        steps.retain(|step| !step.scissor.is_empty());
    }
    // Only the steps that were dropped behind a cover change its index.
    covers.0.iter().map(|&(cover, index)| (cover, index - hidden)).collect()
}
