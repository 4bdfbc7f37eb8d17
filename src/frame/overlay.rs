//! Tracks a retained picture that is blended over a host's frames: where the picture is not transparent, and where
//! its backdrops and blends show the host's pixels.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::HAS_GPU;
use super::attempt::{Attempt, Flow, Output, too_heavy};
use super::backends::Backends;
use super::footprint::{Findings, Footprint};
use crate::base::wide::{self, Wide};
use crate::canvas::Viewed;
use crate::damage::Region;
use crate::filter::View;
use crate::geometry::{OutputTransform, Rect};
use crate::gpu::{Fetch, Reading};
use crate::interop::{Handover, Way};
use crate::outline::MIN_STEADY_SIDE;
use crate::prepare::{Cache, DrawList, Record, flag};

pub(crate) struct Overlay {
    size: Rect,
    footprint: Box<Footprint>,
    /// Where backdrops and blends show the host's pixels. Every frame repaints these areas, which rebuilds this list.
    backdrops: Vec<Rect>,
}

/// The host's frame, while the overlay's picture is being painted over it.
pub(crate) struct Underlay {
    pub handover: Handover,
    way: Way,
    /// Unique to this frame, so that no backdrop of an earlier frame is reused.
    pub serial: u64,
    transform: OutputTransform,
    size: Rect,
    findings: Findings,
    backdrops: Vec<Rect>,
}

impl Overlay {
    pub fn new(size: Rect) -> Self {
        Self { size, footprint: Box::new(Footprint::new(size)), backdrops: Vec::new() }
    }

    /// Boxes outside which the picture is transparent.
    pub fn coverage(&self) -> impl Iterator<Item = Rect> {
        self.footprint.boxes()
    }

    pub fn backdrops(&self) -> &[Rect] {
        &self.backdrops
    }

    /// Forgets pixels that the view no longer draws in. Call before painting the view.
    pub fn trim(&mut self, viewed: &mut Viewed) {
        if viewed.view().background.premultiplied() == wide::CLEAR {
            self.footprint.trim(viewed);
        }
    }

    pub fn begin(
        &mut self,
        (handover, way): (Handover, Way),
        transform: OutputTransform,
        damage: &Region,
        background: Wide,
    ) -> Underlay {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let mut findings = Findings::new(self.size, damage);
        if background != wide::CLEAR {
            findings.add(self.size, false);
        }
        let serial = NEXT.fetch_add(1, Ordering::Relaxed);
        Underlay { handover, way, serial, transform, size: self.size, findings, backdrops: Vec::new() }
    }

    /// Keeps what the frame found, and returns the host's image. A submit may not have repainted the canvas's
    /// backdrops, so it leaves their list alone. The damage of a frame that failed is painted again.
    pub fn end(&mut self, underlay: Underlay, is_submit: bool) -> Handover {
        self.footprint.update(underlay.findings);
        if !is_submit {
            self.backdrops = underlay.backdrops;
        }
        underlay.handover
    }
}

/// Whether an edit can shrink the record's box, and damage only a part of what it leaves.
fn is_loose(record: &Record) -> bool {
    let side = record.bounds().width().max(record.bounds().height());
    record.has(flag::FILTERED) || (record.lines > 0 && f64::from(side) >= MIN_STEADY_SIDE)
}

impl Underlay {
    /// Notes where a pass's records paint. The ends of layers paint nothing of their own.
    pub fn note_draws(&mut self, list: &DrawList, cache: &Cache) {
        for group in list.groups() {
            let records = &cache.get(group.slot).records[group.records.clone()];
            for record in records.iter().filter(|it| !it.has(flag::HOLD | flag::PUSH | flag::POP)) {
                let drawn = record.bounds().moved(group.corner).intersect(group.scissor);
                let hollow = record.hollow().moved(group.corner);
                for part in drawn.without(hollow) {
                    self.findings.add(part, is_loose(record));
                }
            }
        }
    }

    /// Notes where the picture shows the host's pixels, so that the next frame paints those again.
    pub(super) fn note_shown(&mut self, rects: &[Rect]) {
        self.backdrops.extend(rects);
    }

    /// Brings boxes of the host's frame into the texel buffer. Returns a view of each, and the range that they share.
    pub(super) fn fetch(
        &mut self,
        backends: &mut Backends,
        boxes: &[Rect],
        reading: Reading,
        attempt: &mut Attempt,
    ) -> Flow<(Vec<View>, Range<u32>)> {
        if matches!(attempt.output, Output::Cpu(_)) {
            return Err(too_heavy().into());
        }
        let range = backends.rasters(attempt).allocate(boxes.iter().copied().map(View::words_of).sum())?;
        let mut views = Vec::new();
        let mut address = range.start;
        for &rect in boxes {
            views.push(View::dense(rect, address));
            address += View::words_of(rect) as u32;
        }
        let Underlay { ref mut handover, ref way, transform, size, .. } = *self;
        let painter = backends.gpu.as_ref().expect(HAS_GPU);
        let space = backends.look.space;
        let fetch = |&to| Fetch { transform, source: size, reduced: size, to, space, reading };
        let fetches: Vec<_> = views.iter().map(fetch).collect();
        // Boxes may overlap, and copies may not.
        let mut read = Region::default();
        read.set(boxes.iter().copied(), size);
        let in_image: Vec<_> =
            read.rects().iter().map(|&it| transform.rect(it, (size.width(), size.height()))).collect();
        handover.fetch((painter, way), &fetches, &in_image, 0)?;
        handover.flush(painter.device())?;
        Ok((views, range))
    }
}
