//! Chooses the pixels that a frame writes, and those that it reports as changed.

use super::TargetState;
use crate::damage::{Cap, History, Region};
use crate::frame::engine::Subject;
use crate::geometry::Rect;
use crate::renderer::{Frame, Renderer};

/// What a target needs beyond its region, for hosts with several buffers.
#[derive(Default)]
pub(crate) struct Repaint {
    /// What each frame changed, counted from the first that had an age.
    frames: History,
    /// What this frame changes since the target's last, if ages are in use.
    own_changes: Option<Region>,
    /// What this frame changes since the last of its view, unless that is the same as its damage.
    changes: Region,
    changes_differ: bool,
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

impl TargetState {
    /// Sets `region` to what the target lacks. For a canvas, returns what it shows once that is painted.
    pub fn select_missing(&mut self, renderer: &Renderer, subject: &mut Subject) -> Option<(u64, u64)> {
        let size = self.size();
        match subject {
            Subject::Canvas(viewed) => {
                viewed.collect(&renderer.0.workers);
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
                    repaint.changes.set(viewed.history().since(last.moment, size).chain(tints), size);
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

    /// Counts a frame that was painted, and reports both its damages in the buffer's coordinates.
    pub fn report_damage(&mut self, frame: &mut Frame) {
        let Repaint { frames, own_changes, .. } = &mut self.repaint;
        // A host need not present a frame that wrote nothing. If it does, it only overstates later ages.
        if let Some(changes) = own_changes.as_ref().filter(|_| !self.region.is_empty()) {
            frames.record(frames.newest() + 1, changes.rects());
        }
        frame.damage.clear();
        frame.damage.extend(self.in_buffer(&self.region));
        frame.changes.clear();
        frame.changes_differ = self.repaint.changes_differ;
        if frame.changes_differ {
            frame.changes.extend(self.in_buffer(&self.repaint.changes));
        }
    }
}
