//! The views of a canvas. Each has a damage log of its own, in its own pixels.

use kurbo::{Affine, Vec2};
use slab::Slab;

use super::covers::drop_hidden;
use super::tree::{NodeIndex, ROOT, Tree};
use super::walk::{Filter, Setting, Walk};
use super::{Chunks, next_serial};
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_VIEWS;
use crate::base::workers::Workers;
use crate::damage::{Bins, History, Scroll, Scrolls};
use crate::geometry::Rect;
use crate::prepare::{Part, Request};

/// With more chunks than this, moving the view damages one box around all of them.
const MAX_CHUNKS_APART: usize = 256;

/// A user id in the cache holds its view's index from this bit up, so that views do not evict each other's entries.
const USER_SHIFT: u32 = 56;

/// Damaged pixels, and the node that caused them. The node is `None` if its place in the painting order is unknown.
pub(super) type Damage = (Rect, Option<NodeIndex>);

pub(super) type ViewIndex = usize;
pub(super) type Views = Slab<ViewLog>;

/// The view that a canvas comes with.
const OWN: ViewIndex = 0;

/// Names a view of one canvas, until it is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewId {
    canvas: u64,
    index: ViewIndex,
    serial: u64,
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
        Setting { transform: self.transform, scissor: self.size, snaps: false }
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
    serial: u64,
    pub view: View,
    /// The view when damage was last collected. `None` until the first render, so that an unused view costs nothing.
    pub shown: Option<View>,
    /// Damage that has not yet moved into the history.
    pub pending: Vec<Damage>,
    pub history: History,
    /// The latest moves by whole pixels.
    pub scrolls: Scrolls,
    /// The move that is being collected, if `is_scrolling`.
    pub scroll: Scroll,
    pub is_scrolling: bool,
    last_frame: LastFrame,
}

impl ViewLog {
    pub fn new(view: View) -> Self {
        Self {
            serial: next_serial(),
            view,
            shown: Default::default(),
            pending: Default::default(),
            history: Default::default(),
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
        let snapping = 1.0 / 256.0;
        let bounds = tree[ROOT].bounds().transformed(view.transform).inflated(snapping, snapping);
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

/// A chunk's user id in the cache, for one view.
fn user_in(view: ViewIndex, user: u64) -> u64 {
    user | (view as u64) << USER_SHIFT
}

impl Chunks {
    pub fn add_view(&mut self, view: View) -> Result<ViewId> {
        let has_room = self.log.views.len() < MAX_VIEWS;
        ensure!(has_room, LimitExceeded, "the canvas has reached its limit of {MAX_VIEWS} views");
        let index = self.log.views.insert(ViewLog::new(view));
        Ok(self.view_id(index))
    }

    /// Removes a view, and returns its user ids in the cache.
    pub fn remove_view(&mut self, view: ViewId) -> Result<impl Iterator<Item = u64>> {
        let index = self.find_view(view)?;
        self.log.views.remove(index);
        Ok(self.tree.nodes().flat_map(|node| node.users()).map(move |user| user_in(index, user)))
    }

    pub fn view(&self, view: ViewId) -> Result<&View> {
        Ok(&self.log.views[self.find_view(view)?].view)
    }

    pub fn view_mut(&mut self, view: ViewId) -> Result<&mut View> {
        let index = self.find_view(view)?;
        Ok(&mut self.log.views[index].view)
    }

    pub fn own(&self) -> &View {
        &self.log.views[OWN].view
    }

    pub fn own_mut(&mut self) -> &mut View {
        &mut self.log.views[OWN].view
    }

    pub fn through_own(&mut self) -> Viewed<'_> {
        Viewed { chunks: self, index: OWN }
    }

    pub fn through(&mut self, view: ViewId) -> Result<Viewed<'_>> {
        Ok(Viewed { index: self.find_view(view)?, chunks: self })
    }

    /// A chunk's user ids in the cache, for every view.
    pub fn in_every_view(&self, users: [u64; 2]) -> impl Iterator<Item = u64> {
        self.log.views.iter().flat_map(move |(index, _)| users.map(|user| user_in(index, user)))
    }

    fn view_id(&self, index: ViewIndex) -> ViewId {
        ViewId { canvas: self.id(), index, serial: self.log.views[index].serial }
    }

    fn find_view(&self, id: ViewId) -> Result<ViewIndex> {
        ensure!(id.canvas == self.id(), WrongOwner, "view belongs to another canvas");
        let is_live = self.log.views.get(id.index).is_some_and(|log| log.serial == id.serial);
        ensure!(is_live, InvalidArgument, "view was removed from its canvas");
        Ok(id.index)
    }
}

/// A canvas as one of its views shows it: what a frame paints.
pub(crate) struct Viewed<'a> {
    chunks: &'a mut Chunks,
    index: ViewIndex,
}

impl Viewed<'_> {
    /// Unique in the process.
    pub fn id(&self) -> u64 {
        self.chunks.log.views[self.index].serial
    }

    pub fn view(&self) -> View {
        self.chunks.log.views[self.index].view
    }

    /// How many views the canvas has, this one included.
    pub fn view_count(&self) -> usize {
        self.chunks.log.views.len()
    }

    /// Moves the damage of every edit so far into the history.
    pub fn collect(&mut self, workers: &Workers) {
        self.chunks.log.collect(&mut self.chunks.tree, self.index, workers);
    }

    /// The view's damage, up to the last [`Self::collect`].
    pub fn history(&self) -> &History {
        &self.chunks.log.views[self.index].history
    }

    /// Sets `scroll` to the move by whole pixels that leads from this moment to the newest, if one does.
    pub fn scroll_since(&self, moment: u64, scroll: &mut Scroll) -> bool {
        let ViewLog { scrolls, history, .. } = &self.chunks.log.views[self.index];
        scrolls.combine([moment, history.newest()], scroll)
    }

    pub fn last_frame(&self) -> &LastFrame {
        &self.chunks.log.views[self.index].last_frame
    }

    /// Notes that a frame has painted all the damage collected so far.
    pub fn end_frame(&mut self, tinted: &[Rect]) {
        let ViewLog { history, last_frame, .. } = &mut self.chunks.log.views[self.index];
        last_frame.moment = history.newest();
        tinted.clone_into(&mut last_frame.tinted);
    }

    /// Goes back to an earlier last frame, because no display showed the frames after it.
    pub fn restore_last_frame(&mut self, last_frame: LastFrame) {
        self.chunks.log.views[self.index].last_frame = last_frame;
    }

    /// Frees the scenes that were replaced before the last [`Self::collect`].
    pub fn discard_replaced(&mut self) {
        self.chunks.log.spent.clear();
    }

    /// Visits a cache request for each drawing and each end of a layer that may touch the damage, from back to front.
    pub fn for_each_request(&mut self, damage: &Bins, mut visit: impl FnMut(&Request, Part)) {
        let filter = Filter { wants: |rect| damage.may_touch(rect), skips_changed: false };
        let setting = self.view().setting();
        let Chunks { tree, walk, .. } = &mut *self.chunks;
        walk.run(tree, ROOT, setting, &filter);
        drop_hidden(&mut walk.steps, tree, damage.bounds());
        for step in &walk.steps {
            let request = step.request(tree);
            visit(&Request { user: user_in(self.index, request.user), ..request }, step.part);
        }
    }
}
