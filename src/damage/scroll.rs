//! A change of a picture that is mostly a move by whole pixels.

use crate::geometry::Rect;

#[derive(Debug, Default)]
pub(crate) struct Scroll {
    /// The moments before and after it. Both are 0 if there is none.
    pub moments: [u64; 2],
    pub by: [i32; 2],
    /// The pixels that do not equal those that moved there.
    pub changed: Vec<Rect>,
}

impl Scroll {
    /// Starts a new one, in which only what comes in over the edges has changed.
    pub fn start(&mut self, by: [i32; 2], size: Rect) {
        let Rect { x0, y0, x1, y1 } = Self::kept(by, size);
        self.by = by;
        self.changed.clear();
        self.changed.extend([Rect { x1: x0, ..size }, Rect { y1: y0, ..size }]);
        self.changed.extend([Rect { x0: x1, ..size }, Rect { y0: y1, ..size }]);
    }

    /// Where the pixels that stay in the picture end up.
    pub fn kept(by: [i32; 2], size: Rect) -> Rect {
        size.moved(by).intersect(size)
    }
}
