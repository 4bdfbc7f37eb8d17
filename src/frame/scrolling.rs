//! Plans a scroll by whole pixels: the pixels that stay in sight are copied, and only the rest are painted.

use crate::base::pixels::Spans;
use crate::damage::{Region, Scroll, cut_out};
use crate::geometry::Rect;

/// About this many pixels can be copied in the time that painting one takes.
const COPIES_PER_PAINT: u64 = 4;

/// Host memory is not scrolled if the number of damaged rectangles, times the number that cannot be copied, exceeds
/// this.
const MAX_PAIRS: usize = 1 << 16;

/// How a frame scrolls a target. It is reused between frames, to avoid allocating.
#[derive(Default)]
pub(crate) struct ScrollPlan {
    pub scroll: Scroll,
    pub(super) copied: Vec<Rect>,
    /// What is left to paint.
    pub(super) rest: Region,
    pub(super) spans: Spans,
}

impl ScrollPlan {
    /// Divides `region` into pixels to copy and pixels to paint, once `scroll` is set. Returns whether that is
    /// quicker than painting all of `region`.
    pub fn divide(&mut self, region: &Region, size: Rect, is_host_memory: bool) -> bool {
        let Self { scroll, copied, rest, .. } = self;
        let damage = region.rects();
        let kept = scroll.kept();
        let outside = damage.iter().flat_map(|rect| rect.without(kept));
        copied.clear();
        if !is_host_memory {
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
        !rest.is_empty() && rest.area() + copied_area / COPIES_PER_PAINT < region.area()
    }
}
