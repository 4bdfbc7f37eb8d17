//! The union of rectangles, as rectangles that never overlap.

use crate::geometry::Rect;

/// A set of pixels. It keeps its memory, so that setting it again allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct Region {
    rects: Vec<Rect>,
    bounds: Rect,
    sweep: Sweep,
}

#[derive(Debug, Default)]
struct Sweep {
    /// Rectangles that start further down, the topmost last.
    waiting: Vec<Rect>,
    /// Rectangles that cross the current row, from left to right.
    active: Vec<Rect>,
    /// Indices of the output rectangles that reach the current row, from left to right.
    open: Vec<usize>,
    /// The same for the next band, while it is being built.
    next_open: Vec<usize>,
}

impl Region {
    /// Becomes the pixels of `limit` that lie in any of `rects`.
    pub fn set(&mut self, rects: impl IntoIterator<Item = Rect>, limit: Rect) {
        let waiting = &mut self.sweep.waiting;
        waiting.clear();
        waiting.extend(rects.into_iter().map(|rect| rect.intersect(limit)).filter(|rect| !rect.is_empty()));
        self.bounds = waiting.iter().fold(Rect::EMPTY, |hull, &rect| hull.hull(rect));
        self.rects.clear();
        if waiting.contains(&self.bounds) {
            self.rects.push(self.bounds);
        } else {
            self.sweep.run(&mut self.rects);
        }
    }

    /// Becomes exactly these rectangles, which must not overlap or be empty.
    pub fn set_apart(&mut self, rects: impl IntoIterator<Item = Rect>) {
        self.rects.clear();
        self.rects.extend(rects);
        self.rects.sort_unstable_by_key(|rect| (rect.y0, rect.x0));
        self.bounds = self.rects.iter().fold(Rect::EMPTY, |hull, &rect| hull.hull(rect));
    }

    /// Ordered by top edge, then by left edge.
    pub fn rects(&self) -> &[Rect] {
        &self.rects
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    pub fn is_empty(&self) -> bool {
        self.rects.is_empty()
    }

    pub fn area(&self) -> u64 {
        self.rects.iter().map(|rect| rect.area()).sum()
    }
}

/// Takes the pixels of `hole` out of some rectangles.
pub(crate) fn cut_out(rects: &mut Vec<Rect>, hole: Rect) {
    for index in (0..rects.len()).rev() {
        if rects[index].meets(hole) {
            let cut = rects.swap_remove(index);
            rects.extend(cut.without(hole));
        }
    }
}

impl Sweep {
    /// Sweeps from top to bottom, one *band* at a time: a run of rows in which no rectangle starts or ends. In each
    /// band, rectangles that touch merge into spans. A span with the same left and right edges as a span just above
    /// extends that output rectangle, so input rectangles that touch no other come out unchanged.
    fn run(&mut self, output: &mut Vec<Rect>) {
        self.waiting.sort_unstable_by_key(|rect| std::cmp::Reverse((rect.y0, rect.x0)));
        self.open.clear();
        let mut top = i32::MIN;
        while !(self.waiting.is_empty() && self.active.is_empty()) {
            let before = self.active.len();
            while let Some(rect) = self.waiting.pop_if(|rect| rect.y0 == top) {
                self.active.push(rect);
            }
            if before > 0 && self.active.len() > before {
                self.active.sort_unstable_by_key(|rect| rect.x0);
            }
            let next_start = self.waiting.last().map_or(i32::MAX, |rect| rect.y0);
            let bottom = self.active.iter().fold(next_start, |bottom, rect| bottom.min(rect.y1));
            self.add_band(top, bottom, output);
            self.active.retain(|rect| rect.y1 > bottom);
            top = bottom;
        }
    }

    fn add_band(&mut self, top: i32, bottom: i32, output: &mut Vec<Rect>) {
        let mut above = self.open.iter().copied().peekable();
        let mut active = self.active.iter().peekable();
        self.next_open.clear();
        while let Some(&Rect { x0, mut x1, .. }) = active.next() {
            while let Some(joined) = active.next_if(|rect| rect.x0 <= x1) {
                x1 = x1.max(joined.x1);
            }
            while above.next_if(|&index| output[index].x0 < x0).is_some() {}
            let continued = above.next_if(|&index| (output[index].x0, output[index].x1) == (x0, x1));
            match continued {
                Some(index) => output[index].y1 = bottom,
                None => output.push(Rect::new(x0, top, x1, bottom)),
            }
            self.next_open.push(continued.unwrap_or(output.len() - 1));
        }
        std::mem::swap(&mut self.open, &mut self.next_open);
    }
}
