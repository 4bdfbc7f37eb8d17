//! The views of a canvas. Each has a damage log of its own, in its own pixels.

use kurbo::{Affine, Vec2};
use slab::Slab;

use super::backdrops::Backdrops;
use super::next_serial;
use super::tree::{NodeIndex, ROOT, Tree};
use super::walk::{Filter, SNAPPING_REACH, Setting, Walk};
use crate::base::color::Color;
use crate::damage::{History, Scroll, Scrolls};
use crate::geometry::{Rect, Snapping};
use crate::prepare::Part;

/// With more chunks than this, moving the view damages one box around all of them.
const MAX_CHUNKS_APART: usize = 256;

/// Damaged pixels, and the node that caused them. The node is `None` if its place in the painting order is unknown.
pub(super) type Damage = (Rect, Option<NodeIndex>);

/// Merges the rectangles of damage on one backdrop, or in one image, into one box if they are many.
pub(super) fn few(rects: Vec<Rect>) -> Vec<Rect> {
    const MAX_RECTS: usize = 16;
    if rects.len() <= MAX_RECTS { rects } else { vec![rects.into_iter().fold(Rect::EMPTY, Rect::hull)] }
}

pub(super) type ViewIndex = usize;
pub(super) type Views = Slab<ViewLog>;

/// Names a view of one canvas, until it is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewId {
    pub(super) canvas: u64,
    pub(super) index: ViewIndex,
    pub(super) serial: u64,
}

/// A size, a background and a transform onto a canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct View {
    pub size: Rect,
    pub background: Color,
    pub transform: Affine,
}

impl View {
    pub(super) fn setting(&self) -> Setting {
        Setting { transform: self.transform, scissor: self.size, snapping: Snapping::Off }
    }

    /// How far this view's picture has moved from an earlier view's. `None` unless the only change is a move by whole
    /// pixels that leaves some pixels in both pictures.
    pub(super) fn scroll_from(&self, earlier: &Self) -> Option<[i32; 2]> {
        let step = self.transform.translation() - earlier.transform.translation();
        let by = [step.x as i32, step.y as i32];
        let whole = Vec2::new(by[0].into(), by[1].into());
        let moved = |view: &Self, by| Self { transform: view.transform.then_translate(by), ..*view };
        let is_near = by[0].unsigned_abs() < self.size.width() && by[1].unsigned_abs() < self.size.height();
        let is_exact = moved(earlier, whole) == *self && moved(self, -whole) == *earlier;
        (by != [0, 0] && is_near && is_exact).then_some(by)
    }
}

/// The last frame of a view, in whichever target.
#[derive(Clone, Default)]
pub(crate) struct LastFrame {
    /// The frame's moment in the view's history, or 0 if there has been no frame.
    pub moment: u64,
    /// The pixels that the frame highlighted.
    pub tinted: Vec<Rect>,
}

pub(super) struct ViewLog {
    /// Unique in the process.
    pub(super) serial: u64,
    pub view: View,
    /// The view when damage was last collected. `None` until the first render, so that an unused view costs nothing.
    pub shown: Option<View>,
    /// Damage that has not yet moved into the history.
    pub pending: Vec<Damage>,
    pub history: History,
    pub backdrops: Backdrops,
    /// The latest moves by whole pixels.
    pub scrolls: Scrolls,
    /// The move that is being collected, if `is_scrolling`.
    pub scroll: Scroll,
    pub is_scrolling: bool,
    pub(super) last_frame: LastFrame,
}

impl ViewLog {
    pub fn new(view: View) -> Self {
        Self {
            serial: next_serial(),
            view,
            shown: Default::default(),
            pending: Default::default(),
            history: Default::default(),
            backdrops: Default::default(),
            scrolls: Default::default(),
            scroll: Default::default(),
            is_scrolling: false,
            last_frame: Default::default(),
        }
    }

    /// Whether every pixel is damaged, whatever the edits.
    pub fn is_all_new(&self) -> bool {
        self.shown
            .is_none_or(|shown| shown.size != self.view.size || shown.background != self.view.background)
    }

    pub fn is_unchanged(&self) -> bool {
        self.shown == Some(self.view)
    }

    pub fn damage_everything_shown(&mut self, walk: &mut Walk, tree: &Tree, view: View, skips_changed: bool) {
        if tree.len() <= MAX_CHUNKS_APART || view.setting().is_out_of_range() {
            return self.damage_below(walk, tree, ROOT, view, skips_changed);
        }
        let reach = tree.stray + if tree.may_stray { SNAPPING_REACH } else { 1.0 / 256.0 };
        let bounds = tree[ROOT].bounds().transformed(view.transform).inflated(reach, reach);
        self.pending.push((bounds.rounded_out().pixels_within(view.size), None));
    }

    pub fn damage_below(
        &mut self,
        walk: &mut Walk,
        tree: &Tree,
        index: NodeIndex,
        view: View,
        skips_changed: bool,
    ) {
        let filter = Filter { wants: |rect: Rect| !rect.is_empty(), skips_changed };
        walk.run(tree, index, view.setting().inside(tree, tree[index].parent()), &filter);
        let drawings = walk.steps.iter().filter(|step| step.part == Part::Drawing);
        self.pending.extend(drawings.map(|step| (step.scissor, Some(step.node))));
    }
}
