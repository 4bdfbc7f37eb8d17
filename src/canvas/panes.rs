//! Finds the pixels that can be copied when a chunk scrolls inside a clip, or inside the view.
//!
//! The largest chunk that only moves is not moved at once. Its move is *held* until damage is collected, so that every
//! other edit is logged against the picture before the move. A pixel can then be copied unless an edit touched it or its
//! source, or something that stays in place differs between the two: a flat background does not, but its edges do.

use kurbo::{Affine, Vec2};

use super::covers::for_each_cover;
use super::tree::{NodeIndex, ROOT, Tree};
use super::view::View;
use super::walk::{Filter, Step, Walk};
use crate::damage::{Scroll, cut_out};
use crate::geometry::{Bounds, Placement, Rect, round};
use crate::prepare::Part;
use crate::scene::steady_part;

/// Fewer pixels than this are painted as quickly as they are planned.
const MIN_KEPT: u64 = 64 * 64;

/// Of a chunk that stays in place, only so many draws in the pane are looked at.
const MAX_DRAWS: usize = 256;

/// With more rectangles than this that cannot be copied, the box around them is not.
const MAX_RECTS: usize = 128;

/// A transform that the tree does not have yet. It differs from the node's in its translation alone.
#[derive(Clone, Copy)]
pub(super) struct HeldMove {
    pub node: NodeIndex,
    pub serial: u64,
    pub transform: Affine,
}

/// Working memory.
#[derive(Default)]
pub(super) struct Panes {
    walk: Walk,
    before: Vec<Step>,
}

impl Panes {
    /// Starts `scroll` with the pixels that would differ if nothing else was edited. Returns false if none can be copied.
    pub fn find(&mut self, tree: &mut Tree, view: View, held: HeldMove, scroll: &mut Scroll) -> bool {
        let node = &tree[held.node];
        let outer = view.setting().inside(tree, tree[held.node].parent());
        let step = (outer.transform * held.transform).translation()
            - (outer.transform * node.transform).translation();
        let whole = Vec2::new(round(step.x), round(step.y));
        let old = node.bounds().transformed(outer.transform).rounded_out();
        let both = old.hull(old.moved(whole));
        // What lies wholly inside its clip is dragged, over pixels that have to be painted anyway.
        let is_scrolled = (step - whole).hypot() < 1e-6 && !Bounds::from(outer.scissor).contains(both);
        let area = both.pixels_within(outer.scissor);
        if !is_scrolled || whole == Vec2::ZERO || whole.hypot() >= f64::from(area.width() + area.height()) {
            return false;
        }
        scroll.start(area, [whole.x as i32, whole.y as i32]);
        if scroll.kept().area() < MIN_KEPT || !self.moves_unchanged(tree, view, held, scroll) {
            return false;
        }
        self.add_still(tree, view, held.node, scroll);
        true
    }

    /// Whether all that shows of it keeps its fraction of a pixel, which rounding or snapping could change.
    fn moves_unchanged(&mut self, tree: &mut Tree, view: View, held: HeldMove, scroll: &Scroll) -> bool {
        let outer = view.setting().inside(tree, tree[held.node].parent());
        let by = scroll.by;
        let kept = scroll.kept();
        let within = |area: Rect| Filter { wants: move |rect: Rect| rect.meets(area), skips_changed: false };
        self.walk.run(tree, held.node, outer, &within(kept.moved(by.map(|by| -by))));
        std::mem::swap(&mut self.before, &mut self.walk.steps);
        // A walk from a node reads no index that holds it.
        let old = std::mem::replace(&mut tree[held.node].transform, held.transform);
        self.walk.run(tree, held.node, outer, &within(kept));
        tree[held.node].transform = old;
        let is_moved = |(old, new): (&Step, &Step)| {
            let offset = old.placement.offset + Vec2::new(by[0].into(), by[1].into());
            let is_placed = new.placement == Placement { offset, ..old.placement };
            (old.node, old.part, old.is_clipped) == (new.node, new.part, new.is_clipped)
                && match old.part {
                    Part::Drawing => {
                        is_placed && old.scissor.moved(by).intersect(kept) == new.scissor.intersect(kept)
                    }
                    _ => is_placed || !old.is_clipped,
                }
        };
        self.before.len() == self.walk.steps.len() && self.before.iter().zip(&self.walk.steps).all(is_moved)
    }

    /// Adds the pixels in which the chunks that stay in place, or a backdrop, spoil the copy.
    fn add_still(&mut self, tree: &Tree, view: View, moved: NodeIndex, scroll: &mut Scroll) {
        let area = scroll.area;
        let mut depth = 0;
        self.walk.run(
            tree,
            ROOT,
            view.setting(),
            &Filter { wants: |rect: Rect| rect.meets(area), skips_changed: false },
        );
        let mut spoilt = Spoilt { kept: scroll.kept(), by: scroll.by, rects: &mut scroll.changed };
        for step in &self.walk.steps {
            let node = &tree[step.node];
            let is_moved = tree.lineage(step.node).any(|index| index == moved);
            depth += i32::from(step.part == Part::LayerStart) - i32::from(step.part == Part::LayerEnd);
            match (
                step.part,
                node.drawing(),
                node.clip.as_ref().and_then(|clip| clip.recording.first_shape()),
            ) {
                (Part::Drawing, Some(drawing), _)
                    if step.is_out_of_range || (is_moved && drawing.has_backdrops) =>
                {
                    spoilt.add(area, Rect::EMPTY);
                }
                (Part::Drawing, Some(drawing), _) if is_moved && depth == 0 => {
                    for_each_cover(drawing, step.placement, step.scissor, |cover| {
                        spoilt.hide(cover.moved(spoilt.by))
                    });
                }
                (Part::Drawing, Some(drawing), _) if !is_moved => {
                    spoilt.add_draws(&drawing.recording, step, depth == 0)
                }
                (Part::LayerEnd, _, Some(clip)) if !is_moved && step.is_clipped => {
                    let Placement { local, offset } = step.placement;
                    let pixels = |bounds: Bounds| bounds.moved(offset).pixels_within(area);
                    spoilt.add(
                        pixels(clip.bounds.transformed(local).rounded_out()),
                        pixels(steady_part(&clip, local)),
                    );
                }
                _ => {}
            }
        }
    }
}

/// The pixels of `kept` that cannot be copied, so far in painting order.
struct Spoilt<'a> {
    kept: Rect,
    by: [i32; 2],
    rects: &'a mut Vec<Rect>,
}

impl Spoilt<'_> {
    /// Adds something that stays in place, and is the same all over its `flat` part.
    fn add(&mut self, bounds: Rect, flat: Rect) {
        if bounds.is_empty() {
            return;
        }
        for touched in [bounds, bounds.moved(self.by)] {
            self.rects.extend(touched.intersect(self.kept).without(self.in_both(flat)));
        }
        self.merge_if_many();
    }

    /// The pixels that lie in a box, as their sources do.
    fn in_both(&self, rect: Rect) -> Rect {
        if rect.is_empty() { Rect::EMPTY } else { rect.intersect(rect.moved(self.by)) }
    }

    fn hide(&mut self, cover: Rect) {
        cut_out(self.rects, cover.intersect(self.kept));
        self.merge_if_many();
    }

    fn merge_if_many(&mut self) {
        if self.rects.len() > MAX_RECTS {
            let hull = self.rects.drain(..).fold(Rect::EMPTY, Rect::hull);
            self.rects.push(hull);
        }
    }

    fn add_draws(&mut self, recording: &crate::scene::Recording, step: &Step, may_hide: bool) {
        let Placement { local, offset } = step.placement;
        let by = self.by;
        let limit = step.scissor.intersect(self.kept.hull(self.kept.moved(by.map(|by| -by))));
        let pixels =
            |bounds: Bounds| bounds.transformed(local).rounded_out().moved(offset).pixels_within(limit);
        let blocks = recording.blocks().filter(|&(_, bounds)| !pixels(bounds).is_empty());
        let draws =
            blocks.flat_map(|(block, _)| block.commands()).filter(|draw| !pixels(draw.bounds).is_empty());
        for (count, draw) in draws.enumerate() {
            if count == MAX_DRAWS {
                return self.add(limit, Rect::EMPTY);
            }
            let (flat, is_opaque) = draw.flat_part(local);
            let flat = flat.moved(offset).pixels_within(limit);
            if is_opaque && may_hide {
                self.hide(self.in_both(flat));
            }
            self.add(pixels(draw.bounds), flat);
        }
    }
}
