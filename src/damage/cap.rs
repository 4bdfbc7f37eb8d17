//! Covers a region with a limited number of boxes that never overlap.
//!
//! The search is greedy. It starts with one box around the whole region. Each iteration takes the box with the most
//! undamaged pixels, cuts it in two, and shrinks each half to the damage inside. Of all horizontal and vertical cuts,
//! it takes the one that leaves the least area.

use super::Region;
use crate::geometry::Rect;

/// Working memory for limiting a region's rectangles, kept between uses.
#[derive(Debug, Default)]
pub(crate) struct Cap {
    /// The boxes so far, each with its count of undamaged pixels.
    boxes: Vec<(Rect, u64)>,
    /// The damage in the box that is being cut.
    parts: Vec<Rect>,
    /// The box around the parts from each index on.
    rests: Vec<Rect>,
}

/// The two boxes that a cut leaves.
type Halves = [Rect; 2];

impl Cap {
    /// Grows a region until it has at most `most` rectangles. 0 is no limit.
    pub fn apply(&mut self, region: &mut Region, most: usize) {
        if most == 0 || region.rects().len() <= most {
            return;
        }
        self.boxes.clear();
        self.boxes.push((region.bounds(), region.bounds().area() - region.area()));
        while self.boxes.len() < most {
            let worst = (0..self.boxes.len()).max_by_key(|&index| self.boxes[index].1).unwrap_or(0);
            let (whole, waste) = self.boxes[worst];
            let Some(halves) = (waste > 0).then(|| self.best_cut(region, whole)).flatten() else { break };
            self.boxes.swap_remove(worst);
            let damaged = |half: Rect| parts_in(region, half).map(Rect::area).sum::<u64>();
            self.boxes.extend(halves.map(|half| (half, half.area() - damaged(half))));
        }
        region.set_apart(self.boxes.iter().map(|&(rect, _)| rect));
    }

    fn best_cut(&mut self, region: &Region, whole: Rect) -> Option<Halves> {
        self.parts.clear();
        self.parts.extend(parts_in(region, whole));
        let upright = self.best_upright_cut();
        for part in &mut self.parts {
            *part = transposed(*part);
        }
        let level = self.best_upright_cut().map(|halves| halves.map(transposed));
        upright.into_iter().chain(level).min_by_key(cost)
    }

    /// Finds the best vertical cut, trying the left edge of each part. A part that a cut crosses goes into both halves.
    fn best_upright_cut(&mut self) -> Option<Halves> {
        self.parts.sort_unstable_by_key(|part| part.x0);
        self.rests.clone_from(&self.parts);
        for index in (1..self.rests.len()).rev() {
            self.rests[index - 1] = self.rests[index - 1].hull(self.rests[index]);
        }
        let mut before = Rect::EMPTY;
        let cuts = self.parts.windows(2).zip(&self.rests[1..]).filter_map(|(pair, &rest)| {
            before = before.hull(pair[0]);
            let x = pair[1].x0;
            let halves = [Rect { x1: before.x1.min(x), ..before }, rest.hull(Rect { x0: x, ..before })];
            (pair[0].x0 < x).then_some(halves)
        });
        let [left, right] = cuts.min_by_key(cost)?;
        // If a part crosses the cut, the right half was assumed to be as tall as the left. Shrink it to its parts.
        let right = self.parts.iter().fold(Rect::EMPTY, |hull, part| hull.hull(part.intersect(right)));
        Some([left, right])
    }
}

/// Among equal cuts the most even is best, as later cuts then gain the most.
fn cost([first, second]: &Halves) -> (u64, u64) {
    (first.area() + second.area(), first.area().abs_diff(second.area()))
}

fn parts_in(region: &Region, limit: Rect) -> impl Iterator<Item = Rect> {
    let above_its_end = region.rects().iter().take_while(move |rect| rect.y0 < limit.y1);
    above_its_end.map(move |rect| rect.intersect(limit)).filter(|part| !part.is_empty())
}

fn transposed(Rect { x0, y0, x1, y1 }: Rect) -> Rect {
    Rect::new(y0, x0, y1, x1)
}
