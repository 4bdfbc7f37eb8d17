//! Adds and finds a canvas's views, and shows a frame the canvas through one of them.

use std::sync::atomic::Ordering;

use super::Chunks;
use super::covers::drop_hidden;
use super::tree::ROOT;
use super::view::{LastFrame, View, ViewId, ViewIndex, ViewLog};
use super::walk::Filter;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_VIEWS;
use crate::base::workers::Workers;
use crate::damage::{Bins, History, Scroll};
use crate::geometry::Rect;
use crate::prepare::{Hiding, Part, Request};

/// A user id in the cache holds its view's index from this bit up, so that views do not evict each other's entries.
const USER_SHIFT: u32 = 56;

/// The view that a canvas comes with.
const OWN: ViewIndex = 0;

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
    /// Returns the covers among them.
    pub fn for_each_request(&mut self, damage: &Bins, mut visit: impl FnMut(&Request, Part)) -> Hiding {
        let filter = Filter { wants: |rect| damage.may_touch(rect), skips_changed: false };
        let setting = self.view().setting();
        let Chunks { tree, walk, painted, .. } = &mut *self.chunks;
        walk.run(tree, ROOT, setting, &filter);
        let covers = drop_hidden(&mut walk.steps, tree, damage.bounds());
        for step in &walk.steps {
            if step.part == Part::Drawing && !tree[step.node].was_painted {
                tree[step.node].was_painted = true;
                painted.fetch_add(1, Ordering::Relaxed);
            }
            let drawing = step.drawing(tree);
            let request = step.request(tree, drawing.as_deref());
            visit(&Request { user: user_in(self.index, request.user), ..request }, step.part);
        }
        covers
    }
}
