//! Copies the pixels that survive a scroll by whole pixels, so that only the rest are painted.

use super::engine::{Destination, Engine, Job, Subject, Submitted, Surface};
use crate::base::error::Result;
use crate::base::pixels::{Rows, Spans};
use crate::damage::{Region, Scroll, cut_out};
use crate::geometry::Rect;
use crate::profile::report::{Phase, Report};
use crate::target::TargetState;

/// Copying a pixel takes about this share of the time that painting it does.
const COPIES_PER_PAINT: u64 = 4;

/// Host memory is not scrolled if its damage and what cannot be copied have more pairs of rectangles than this.
const MAX_PAIRS: usize = 1 << 16;

/// How a frame scrolls a target. It keeps its memory.
#[derive(Default)]
pub(crate) struct ScrollPlan {
    scroll: Scroll,
    copied: Vec<Rect>,
    /// What is left to paint.
    rest: Region,
    spans: Spans,
}

impl TargetState {
    /// Plans to move the pixels that a target keeps. Returns whether that is quicker than painting `region`.
    pub fn plan_scroll(&mut self, subject: &Subject) -> bool {
        let (Subject::Canvas(viewed), Some((id, moment)), size) = (subject, self.shown, self.size()) else {
            return false;
        };
        let is_plain = !self.is_overlay() && self.tinted.is_empty() && id == viewed.id();
        let ScrollPlan { scroll, copied, rest, .. } = &mut self.scroll_plan;
        let damage = self.region.rects();
        if !is_plain || !viewed.scroll_since(moment, scroll) {
            return false;
        }
        scroll.add_moved(self.invalid.iter().copied());
        let kept = scroll.kept();
        let outside = damage.iter().flat_map(|rect| rect.without(kept));
        copied.clear();
        if self.surface.is_some() {
            copied.push(kept);
            rest.set(outside.chain(scroll.changed.iter().map(|rect| rect.intersect(scroll.area))), size);
        } else {
            // A host sees which pixels are written, and none outside the damage may be.
            rest.set(scroll.changed.iter().copied(), kept);
            if rest.rects().len() * damage.len() > MAX_PAIRS {
                return false;
            }
            copied.extend(damage.iter().map(|rect| rect.intersect(kept)).filter(|rect| !rect.is_empty()));
            for &changed in rest.rects().iter() {
                cut_out(copied, changed);
            }
            rest.rects().clone_into(&mut scroll.changed);
            let inside =
                damage.iter().flat_map(|rect| scroll.changed.iter().map(|&changed| rect.intersect(changed)));
            rest.set(outside.chain(inside), size);
        }
        let copied_area: u64 = copied.iter().map(|rect| rect.area()).sum();
        !rest.is_empty() && rest.area() + copied_area / COPIES_PER_PAINT < self.region.area()
    }
}

impl Engine {
    /// As [`Self::render`], but if there is room it moves the target's pixels and paints only the rest.
    pub(crate) fn render_scrolled<'a>(
        &mut self,
        job: Job<'a, '_>,
        mut destination: Destination,
        ScrollPlan { scroll, copied, rest, spans }: &'a mut ScrollPlan,
        report: &mut Report,
    ) -> Result<Submitted> {
        let has_moved = match (&mut destination, &mut self.gpu) {
            (Destination::Offscreen(Surface::Gpu(surface)), Some(gpu)) => {
                gpu.scroll(surface, scroll, report)?
            }
            (Destination::Offscreen(Surface::Gpu(_)), None) => false,
            (Destination::Offscreen(Surface::Cpu(pixels)), _) => {
                Rows::painted(pixels, job.size.width()).scroll(copied, scroll.by, spans);
                true
            }
            (Destination::Host(rows), _) => {
                rows.scroll(copied, scroll.by, spans);
                true
            }
        };
        report.lap(Phase::CopySubmit);
        let written = job.damage.area();
        let damage = if has_moved { rest } else { job.damage };
        let submitted = self.render(Job { damage, ..job }, destination, report)?;
        if has_moved && report.is_profiled() {
            report.counters.sparse_written_pixels = written;
        }
        Ok(submitted)
    }
}
