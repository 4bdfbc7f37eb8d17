//! Changes of a picture that are mostly a move of one area by whole pixels.

use crate::geometry::Rect;

/// This many scrolls are kept, so that a host with up to this many buffers can scroll each of them.
const MAX_SCROLLS: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct Scroll {
    /// The moments before and after the scroll. Both are 0 in an unused entry.
    moments: [u64; 2],
    pub area: Rect,
    pub by: [i32; 2],
    /// The pixels of [`Self::kept`] that differ from the pixels that moved there. The rectangles may extend beyond it.
    pub changed: Vec<Rect>,
}

/// The last few scrolls of a view, newest last.
#[derive(Debug, Default)]
pub(crate) struct Scrolls([Scroll; MAX_SCROLLS]);

impl Scroll {
    pub fn start(&mut self, area: Rect, by: [i32; 2]) {
        self.area = area;
        self.by = by;
        self.changed.clear();
    }

    /// Where the pixels that stay in the area end up.
    pub fn kept(&self) -> Rect {
        self.area.moved(self.by).intersect(self.area)
    }

    /// Notes pixels that had changed before the move.
    pub fn add_moved(&mut self, rects: impl Iterator<Item = Rect>) {
        let Self { area, by, .. } = *self;
        self.changed.extend(rects.filter(|rect| rect.meets(area)).map(|rect| rect.intersect(area).moved(by)));
    }
}

impl Scrolls {
    /// Stores `scroll` as the change between two moments. In exchange, `scroll` gets the oldest entry's memory.
    pub fn push(&mut self, scroll: &mut Scroll, moments: [u64; 2]) {
        scroll.moments = moments;
        std::mem::swap(&mut self.0[0], scroll);
        self.0.rotate_left(1);
    }

    /// Sets `all` to the one move from a moment to the newest, if scrolls of one area lead there without a gap.
    pub fn combine(&self, [mut moment, newest]: [u64; 2], all: &mut Scroll) -> bool {
        let Some(first) = self.0.iter().position(|scroll| moment > 0 && scroll.moments[0] == moment) else {
            return false;
        };
        all.start(self.0[first].area, [0, 0]);
        for scroll in &self.0[first..] {
            if scroll.moments[0] != moment || scroll.area != all.area {
                return false;
            }
            all.changed.retain(|rect| rect.meets(all.area));
            for rect in &mut all.changed {
                *rect = rect.intersect(all.area).moved(scroll.by);
            }
            // Pixels that enter over an edge are new, even if a later scroll in the other direction cancels the move.
            all.changed.extend(scroll.area.without(scroll.kept()));
            all.changed.extend(&scroll.changed);
            all.by = [all.by[0] + scroll.by[0], all.by[1] + scroll.by[1]];
            moment = scroll.moments[1];
        }
        moment == newest && !all.kept().is_empty()
    }
}
