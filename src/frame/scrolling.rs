//! Copies the pixels that survive a move of the view by whole pixels, so that only the rest are painted.

use super::engine::{Destination, Engine, Job, Source, Submitted, Surface};
use crate::base::error::Result;
use crate::damage::{Region, Scroll};
use crate::geometry::Rect;
use crate::profile::report::{Phase, Report};
use crate::target::State;

/// Copying a pixel takes about this share of the time that painting it does.
const COPIES_PER_PAINT: u64 = 4;

impl State {
    /// Returns how far the pixels that a target keeps must move, if that is quicker than painting `region`.
    /// `unscrolled` is then what is left to paint.
    pub fn plan_scroll(&mut self, source: &Source) -> Option<[i32; 2]> {
        let (Source::Canvas(viewed), Some((id, moment)), size) = (source, self.shown, self.size()) else {
            return None;
        };
        let is_plain =
            self.surface.is_some() && !self.is_overlay() && self.tinted.is_empty() && id == viewed.id();
        let Scroll { by, changed, .. } = viewed.scroll_since(moment).filter(|_| is_plain)?;
        let invalid =
            self.invalid.iter().filter(|rect| rect.meets(size)).map(|rect| rect.intersect(size).moved(*by));
        self.unscrolled.set(changed.iter().copied().chain(invalid), size);
        (self.unscrolled.area() + size.area() / COPIES_PER_PAINT < self.region.area()).then_some(*by)
    }
}

impl Engine {
    /// As [`Self::render`], but if there is room it moves the surface's pixels and paints only the `rest`.
    pub(crate) fn render_scrolled<'a>(
        &mut self,
        job: Job<'a, '_>,
        surface: &mut Surface,
        (by, rest): ([i32; 2], &'a Region),
        report: &mut Report,
    ) -> Result<Submitted> {
        let has_moved = match (&mut *surface, &mut self.gpu) {
            (Surface::Gpu(surface), Some(gpu)) => gpu.scroll(surface, by, report)?,
            (Surface::Cpu(pixels), _) => {
                scroll_pixels(pixels, job.size, by);
                true
            }
            (Surface::Gpu(_), None) => false,
        };
        report.lap(Phase::CopySubmit);
        let (written, damage) = (job.damage.area(), if has_moved { rest } else { job.damage });
        let submitted = self.render(Job { damage, ..job }, Destination::Offscreen(surface), report)?;
        if has_moved && report.is_profiled() {
            report.counters.sparse_written_pixels = written;
        }
        Ok(submitted)
    }
}

fn scroll_pixels(pixels: &mut [u32], size: Rect, by: [i32; 2]) {
    let kept = Scroll::kept(by, size);
    for row in 0..kept.height() as i32 {
        // No row may be overwritten before it has moved.
        let y = if by[1] > 0 { kept.y1 - 1 - row } else { kept.y0 + row };
        let [from, to] = [by, [0, 0]].map(|back| ((y - back[1]) * size.x1 + kept.x0 - back[0]) as usize);
        pixels.copy_within(from..from + kept.width() as usize, to);
    }
}
