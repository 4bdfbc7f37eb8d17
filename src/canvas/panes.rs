//! Finds the pixels that can be copied when a chunk scrolls inside a clip, or inside the view.
//!
//! A *pane* is the area in which the chunk scrolls. A pixel of it can be copied from its *source*, the pixel that the
//! scroll brings there, unless the pixel is *spoilt*: painting it could give another colour.
//!
//! 1. Of the chunks whose translation alone changes, the largest is not moved at once. Its move is *held* until damage
//!    is collected, so that every other edit is logged against the picture before the move.
//! 2. The move must be by whole pixels, and must leave each visible part of the chunk at the same fraction of a pixel.
//!    Otherwise nothing is copied.
//! 3. The pane's chunks are visited from back to front. Content that stays in place spoils each pixel at which it
//!    differs from the source: a flat background does not, but its edges do. Opaque content clears what was spoilt
//!    behind it. A backdrop that moves spoils the whole pane.
//! 4. The log then spoils each pixel that another edit touched, or whose source it touched.
//!
//! Spoiling too much is always safe, and that is what happens when a limit below is reached.

use kurbo::{Affine, Vec2};

use super::covers::for_each_cover;
use super::tree::{NodeIndex, ROOT, Tree};
use super::view::View;
use super::walk::{Filter, Step, Walk};
use crate::damage::{Scroll, cut_out};
use crate::geometry::{Bounds, Placement, Rect, round};
use crate::prepare::Part;
use crate::scene::steady_part;

/// A scroll must keep at least this many pixels. Painting fewer is as quick as planning their copy.
const MIN_KEPT: u64 = 64 * 64;

/// If a chunk that stays in place has more draws than this in the pane, all its pixels there count as spoilt.
const MAX_DRAWS: usize = 256;

/// More spoilt rectangles than this are merged into the box around them.
const MAX_RECTS: usize = 128;

/// A node's new transform, not yet applied to the tree. It differs from the current transform only in translation.
#[derive(Clone, Copy)]
pub(super) struct HeldMove {
    pub node: NodeIndex,
    pub serial: u64,
    pub transform: Affine,
}

/// Working memory for finding scrolls, kept between frames.
#[derive(Default)]
pub(super) struct Panes {
    walk: Walk,
    before: Vec<Step>,
}

impl Panes {
    /// Sets `scroll` to the held move, with the pixels that would be spoilt if nothing else had been edited. Returns
    /// false if no pixels can be copied.
    pub fn find(&mut self, tree: &mut Tree, view: View, held: HeldMove, scroll: &mut Scroll) -> bool {
        let node = &tree[held.node];
        let outer = view.setting().inside(tree, tree[held.node].parent());
        let step = (outer.transform * held.transform).translation()
            - (outer.transform * node.transform).translation();
        let whole = Vec2::new(round(step.x), round(step.y));
        let old = node.bounds().transformed(outer.transform).rounded_out();
        let both = old.hull(old.moved(whole));
        // A chunk wholly inside its clip is being dragged, not scrolled, over pixels that must be painted anyway.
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

    /// Whether every visible part of the moved chunk keeps its fraction of a pixel, which rounding or snapping could
    /// change.
    fn moves_unchanged(&mut self, tree: &mut Tree, view: View, held: HeldMove, scroll: &Scroll) -> bool {
        let outer = view.setting().inside(tree, tree[held.node].parent());
        let by = scroll.by;
        let kept = scroll.kept();
        let within = |area: Rect| Filter { wants: move |rect: Rect| rect.meets(area), skips_changed: false };
        self.walk.run(tree, held.node, outer, &within(kept.moved(by.map(|by| -by))));
        std::mem::swap(&mut self.before, &mut self.walk.steps);
        // The transform can be swapped without reindexing: a walk from a node never reads its ancestors' indices.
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
                step.drawing(tree).as_deref(),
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
    /// Spoils the pixels of content that stays in place, except where both a pixel and its source lie in the `flat`
    /// part, in which the content is uniform.
    fn add(&mut self, bounds: Rect, flat: Rect) {
        if bounds.is_empty() {
            return;
        }
        for touched in [bounds, bounds.moved(self.by)] {
            self.rects.extend(touched.intersect(self.kept).without(self.in_both(flat)));
        }
        self.merge_if_many();
    }

    /// The pixels of `rect` whose sources also lie in `rect`.
    fn in_both(&self, rect: Rect) -> Rect {
        if rect.is_empty() { Rect::EMPTY } else { rect.intersect(rect.moved(self.by)) }
    }

    /// Clears what was spoilt behind opaque content.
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

    /// Adds the draws of a chunk that stays in place. `may_hide` is false inside a layer, where nothing counts as
    /// opaque.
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
