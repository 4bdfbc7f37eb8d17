//! Tracks a retained picture that is blended over a host's frames: where the picture is not transparent, and where
//! its backdrops show the host's pixels.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::HAS_GPU;
use super::attempt::{Attempt, Flow, check_gpu};
use super::backends::Backends;
use crate::base::wide::{self, Wide};
use crate::damage::{BIN, Region};
use crate::filter::View;
use crate::geometry::{OutputTransform, Rect};
use crate::gpu::Fetch;
use crate::interop::{Copy, Handover};
use crate::prepare::{Cache, DrawList};

#[derive(Default)]
pub(crate) struct Overlay {
    size: Rect,
    /// For each bin, a box outside which the picture is transparent.
    boxes: Vec<Rect>,
    /// Where backdrops show the host's pixels. Every frame repaints these areas, which rebuilds this list.
    backdrops: Vec<Rect>,
}

/// The host's frame, while the overlay's picture is being painted over it.
pub(crate) struct Underlay {
    pub handover: Handover,
    /// Unique to this frame, so that no backdrop of an earlier frame is reused.
    pub serial: u64,
    transform: OutputTransform,
    found: Overlay,
}

impl Overlay {
    pub fn new(size: Rect) -> Self {
        Self { size, boxes: vec![Rect::EMPTY; size.cells(BIN).area() as usize], backdrops: Vec::new() }
    }

    pub fn coverage(&self) -> impl Iterator<Item = Rect> {
        self.boxes.iter().copied()
    }

    pub fn backdrops(&self) -> &[Rect] {
        &self.backdrops
    }

    /// Visits the box of each bin that a rectangle meets, with the rectangle's part there.
    fn for_each_box(&mut self, rect: Rect, visit: impl Fn(&mut Rect, Rect)) {
        let rect = rect.intersect(self.size);
        let columns = self.size.cells(BIN).x1;
        let bins = if rect.is_empty() { Rect::EMPTY } else { rect.cells(BIN) };
        for (x, y) in (bins.y0..bins.y1).flat_map(|y| (bins.x0..bins.x1).map(move |x| (x, y))) {
            let bin = Rect::new(x * BIN, y * BIN, (x + 1) * BIN, (y + 1) * BIN);
            visit(&mut self.boxes[(y * columns + x) as usize], rect.intersect(bin));
        }
    }

    fn cover(&mut self, rect: Rect) {
        self.for_each_box(rect, |bounds, part| *bounds = bounds.hull(part));
    }

    pub fn begin(
        &mut self,
        handover: Handover,
        transform: OutputTransform,
        damage: &Region,
        background: Wide,
    ) -> Underlay {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let mut found = Self { size: self.size, boxes: self.boxes.clone(), backdrops: Vec::new() };
        for &rect in damage.rects() {
            found.for_each_box(rect, |bounds, part| {
                if part.intersect(*bounds) == *bounds {
                    *bounds = Rect::EMPTY;
                }
            });
        }
        for &rect in damage.rects().iter().filter(|_| background != wide::CLEAR) {
            found.cover(rect);
        }
        Underlay { handover, serial: NEXT.fetch_add(1, Ordering::Relaxed), transform, found }
    }

    /// Keeps what the frame found, and returns the host's image. A submit may not have repainted the canvas's
    /// backdrops, so it leaves their list alone. A frame that failed is painted again in whole.
    pub fn end(&mut self, Underlay { handover, found, .. }: Underlay, is_submit: bool) -> Handover {
        self.boxes = found.boxes;
        if !is_submit {
            self.backdrops = found.backdrops;
        }
        handover
    }
}

impl Underlay {
    /// Adds the boxes of a pass's records to the area where the picture is not transparent.
    pub fn note_draws(&mut self, list: &DrawList, cache: &Cache) {
        for group in list.groups() {
            for record in &cache.get(group.slot).records[group.records.clone()] {
                self.found.cover(record.bounds().moved(group.corner).intersect(group.scissor));
            }
        }
    }

    /// Brings the host's pixels in `source` into the texel buffer, for a backdrop that shows them in `shown`.
    pub(super) fn fetch(
        &mut self,
        backends: &mut Backends,
        [source, shown]: [Rect; 2],
        attempt: &mut Attempt,
    ) -> Flow<Range<u32>> {
        check_gpu(attempt)?;
        self.found.backdrops.push(shown);
        let range = backends.rasters(attempt).allocate(View::words_of(source))?;
        let Underlay { ref mut handover, transform, found: Overlay { size, .. }, .. } = *self;
        let painter = backends.gpu.as_ref().expect(HAS_GPU);
        handover.copy(
            painter.device(),
            Copy::ToMirror,
            &[transform.rect(source, (size.width(), size.height()))],
        );
        let fetch = Fetch { transform, reduced: size, to: View::dense(source, range.start) };
        handover.push(painter.fetch(&handover.mirror, &fetch, 0));
        handover.flush(painter.device())?;
        Ok(range)
    }
}
