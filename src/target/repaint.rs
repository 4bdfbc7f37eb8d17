//! Chooses the pixels that a frame writes, and those that it reports as changed.

use super::TargetState;
use super::outlet::{Kind, MAX_IMAGES, Outlet};
use crate::base::workers::Workers;
use crate::damage::{Cap, History, Region};
use crate::frame::job::Subject;
use crate::geometry::Rect;

/// Tracks buffer age, and how a frame's changes differ from its damage, for hosts with several buffers.
#[derive(Default)]
pub(crate) struct Repaint {
    /// What each frame changed, counted from the first that had an age.
    frames: History,
    /// What this frame changes since the target's previous frame, if ages are in use.
    own_changes: Option<Region>,
    /// What this frame changes since its view's previous frame. Set only if `changes_differ` from the damage.
    pub changes: Region,
    pub changes_differ: bool,
    /// Whether every pixel differs from the last frame, though the view does not.
    pub is_all_changed: bool,
    /// Each dma-buf that the CPU has painted, and the frame that it shows, least recently used first.
    dmabufs: Vec<(u64, u64)>,
    cap: Cap,
    scratch: Vec<Rect>,
}

/// The options that widen a frame's damage.
#[derive(Clone, Copy)]
pub(crate) struct Widening {
    pub full: bool,
    pub age: Option<u32>,
    pub max_rects: usize,
}

impl Repaint {
    /// The age of a dma-buf that the CPU is to paint.
    pub fn age_of(&self, dmabuf: u64) -> u32 {
        let shown = self.dmabufs.iter().find(|known| known.0 == dmabuf);
        shown.and_then(|(_, frame)| (self.frames.newest() + 1 - frame).try_into().ok()).unwrap_or(0)
    }

    /// Notes that a dma-buf shows the newest frame.
    pub fn note_shown(&mut self, dmabuf: u64) {
        self.dmabufs.retain(|known| known.0 != dmabuf);
        self.dmabufs.drain(..self.dmabufs.len().saturating_sub(MAX_IMAGES - 1));
        self.dmabufs.push((dmabuf, self.frames.newest()));
    }
}

impl TargetState {
    /// Sets `region` to what the target lacks. For a canvas, returns the view and the moment that the target shows
    /// once `region` is painted.
    pub fn select_missing(&mut self, workers: &Workers, subject: &mut Subject) -> Option<(u64, u64)> {
        let size = self.size();
        match subject {
            Subject::Canvas(viewed) => {
                viewed.collect(workers);
                let id = viewed.id();
                let history = viewed.history();
                let moment = self.shown.filter(|shown| shown.0 == id).map_or(0, |shown| shown.1);
                self.region.set(history.since(moment, size).chain(self.invalid.iter().copied()), size);
                Some((id, history.newest()))
            }
            Subject::Scene(_, rects) => {
                self.select(*rects);
                None
            }
            Subject::Nested(..) => None,
        }
    }

    /// Adds to `region` what the last frame tinted.
    pub fn select_tinted_too(&mut self) {
        if !self.tinted.is_empty() {
            self.region.set([&self.tinted, self.region.rects()].concat(), self.size());
        }
    }

    /// Adds to `region` the backdrops that show the host's pixels, which may be new.
    pub fn select_backdrops_too(&mut self) {
        if let Some(Outlet { kind: Kind::Overlay(overlay), .. }) = self.storage.outlet.as_deref() {
            self.region.set([overlay.backdrops(), self.region.rects()].concat(), self.size());
        }
    }

    /// Lets an overlay forget the pixels that a canvas no longer draws in.
    pub fn trim_overlay(&mut self, subject: &mut Subject) {
        if let Some(Outlet { kind: Kind::Overlay(overlay), .. }) = self.storage.outlet.as_deref_mut()
            && let Subject::Canvas(viewed) = subject
        {
            overlay.trim(viewed);
        }
    }

    /// Grows `region` from what the target lacks to what the frame writes, and notes what the frame changes.
    pub fn widen(&mut self, subject: &Subject, tinted: &[Rect], Widening { full, age, max_rects }: Widening) {
        let size = self.size();
        let Self { repaint, region, .. } = self;
        repaint.changes_differ = full || age.is_some();
        match subject {
            Subject::Canvas(viewed) => {
                let last = viewed.last_frame();
                repaint.changes_differ |= self.shown != Some((viewed.id(), last.moment))
                    || !(self.invalid.is_empty() && self.tinted.is_empty() && last.tinted.is_empty());
                if repaint.changes_differ {
                    let tints = last.tinted.iter().chain(tinted).copied();
                    let more = tints.chain(repaint.is_all_changed.then_some(size));
                    repaint.changes.set(viewed.history().since(last.moment, size).chain(more), size);
                }
            }
            _ if repaint.changes_differ => repaint.changes.set_apart(region.rects().iter().copied()),
            _ => {}
        }
        if age.is_some() || repaint.own_changes.is_some() {
            let rects = region.rects().iter().chain(tinted).copied();
            repaint.own_changes.get_or_insert_default().set(rects, size);
        }
        if full || age == Some(0) {
            region.set([size], size);
        } else if let Some(age) = age {
            let held = (repaint.frames.newest() + 1).saturating_sub(age.into());
            region.rects().clone_into(&mut repaint.scratch);
            region.set(repaint.frames.since(held, size).chain(repaint.scratch.iter().copied()), size);
        }
        repaint.cap.apply(region, max_rects);
        if repaint.changes_differ {
            repaint.cap.apply(&mut repaint.changes, max_rects);
        }
    }

    /// Plans to move the pixels that the target keeps. Returns whether that is quicker than painting `region`.
    pub fn plan_scroll(&mut self, subject: &Subject) -> bool {
        let (Subject::Canvas(viewed), Some((id, moment))) = (subject, self.shown) else { return false };
        let keeps_picture = !self.storage.is_overlay() && self.storage.in_place.is_none();
        let is_plain = keeps_picture && self.tinted.is_empty() && id == viewed.id();
        if !is_plain || !viewed.scroll_since(moment, &mut self.scroll_plan.scroll) {
            return false;
        }
        self.scroll_plan.scroll.add_moved(self.invalid.iter().copied());
        let size = self.size();
        self.scroll_plan.divide(&self.region, size, self.storage.surface.is_none())
    }

    /// Counts a frame that was painted, for the buffer ages of later frames.
    pub fn count_frame(&mut self) {
        self.repaint.is_all_changed = false;
        let Repaint { frames, own_changes, .. } = &mut self.repaint;
        // A frame that wrote nothing is not counted, since a host need not present it. If the host does, its later
        // ages are too high, which only paints more.
        if let Some(changes) = own_changes.as_ref().filter(|_| !self.region.is_empty()) {
            frames.record(frames.newest() + 1, changes.rects());
        }
    }
}
