//! Gives the blends of an overlay the host's frame to blend with.
//!
//! A layer that [sees the host](flag::SEES_HOST) makes the picture opaque wherever it has anything, so those pixels show
//! that frame and are painted again in the next. Pixels of the host that are not opaque are left out, since delivery
//! would put them under the picture a second time.

use std::sync::Weak;

use kurbo::Vec2;

use super::attempt::{Attempt, Flow};
use super::effects::Effects;
use super::job::Job;
use super::rasters::{Entry, Key};
use super::uses::{Use, listed_records};
use crate::damage::Region;
use crate::filter::View;
use crate::geometry::{Bounds, Rect};
use crate::gpu::{MAX_DISPATCHES, Reading};
use crate::prepare::{Binding, DrawList, Position, Raster, flag};

/// The host's pixels under a list's blends.
#[derive(Default)]
pub(super) struct HostPixels {
    /// The records that get them, in order. Those inside an isolated layer do not.
    readers: Vec<Position>,
    /// One of these holds all that a reader needs.
    views: Vec<View>,
    serial: u64,
}

impl HostPixels {
    pub fn binding(&self, used: &Use) -> Option<Binding> {
        let view = self.views.iter().find(|view| view.rect.contains(used.needed))?;
        self.readers.binary_search(&used.position).is_ok().then(|| Binding {
            position: used.position,
            count: 1,
            view: view.cropped(used.needed),
            is_placed: true,
            is_opaque: false,
            version: (self.serial, 0),
        })
    }
}

impl Effects<'_> {
    /// Fetches what all of a list's blends read, at once.
    pub(super) fn host_under_blends(
        &mut self,
        list: &DrawList,
        uses: &[Use],
        job: &mut Job,
        attempt: &mut Attempt,
    ) -> Flow<HostPixels> {
        let blends = uses.iter().filter(|used| matches!(used.raster, Raster::Host));
        let Some(underlay) = job.underlay.as_deref_mut().filter(|_| blends.clone().next().is_some()) else {
            return Ok(HostPixels::default());
        };
        let readers = self.outside_isolation(list);
        let needed =
            blends.filter(|used| readers.binary_search(&used.position).is_ok()).map(|used| used.needed);
        let mut shown = Region::default();
        shown.set(needed.clone(), job.size);
        if shown.is_empty() {
            return Ok(HostPixels::default());
        }
        underlay.note_shown(shown.rects());
        let (views, range) =
            underlay.fetch(self.backends, &gathered(needed), Reading::OpaqueFrame, attempt)?;
        let rasters = self.backends.rasters(attempt);
        let serial = rasters.new_serial();
        let entry = Entry {
            range,
            view: views[0],
            base: Vec2::ZERO,
            covers: Bounds::EMPTY,
            moment: 0,
            owner: Weak::<()>::new(),
        };
        rasters.insert(Key::Host(serial), entry);
        Ok(HostPixels { readers, views, serial })
    }

    /// The ends of layers that would see the host, and have no isolated layer around them.
    fn outside_isolation(&self, list: &DrawList) -> Vec<Position> {
        let mut found = Vec::new();
        let mut isolated = 0;
        // Both ends of a layer have the same box, so this keeps both or neither.
        let is_listed = |shown: Rect| self.draws.bins.may_touch(shown);
        for (position, record, shown) in listed_records(list, &self.draws.cache, |_| true) {
            if record.has(flag::ISOLATED) && is_listed(shown) {
                isolated += if record.has(flag::PUSH) { 1 } else { -1 };
                found.extend((isolated == 0 && record.has(flag::SEES_HOST)).then_some(position));
            }
        }
        found
    }
}

/// A few boxes, one of which holds each of the rectangles whole. Glows in opposite corners then cost only their own pixels.
fn gathered(rects: impl Iterator<Item = Rect>) -> Vec<Rect> {
    let mut boxes: Vec<Rect> = Vec::new();
    for rect in rects.filter(|rect| !rect.is_empty()) {
        let growths = boxes.iter().map(|known| known.hull(rect).area() - known.area());
        match growths.zip(0..).min() {
            Some((growth, at)) if growth <= 2 * rect.area() || boxes.len() == MAX_DISPATCHES => {
                boxes[at] = boxes[at].hull(rect);
            }
            _ => boxes.push(rect),
        }
    }
    let hull = boxes.iter().copied().fold(Rect::EMPTY, Rect::hull);
    if boxes.iter().map(|it| it.area()).sum::<u64>() < hull.area() { boxes } else { vec![hull] }
}
