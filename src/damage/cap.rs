//! Covers a region with a limited number of boxes that never overlap.
//!
//! The search is greedy. It starts with one box around the whole region. Each iteration takes the box with the most
//! undamaged pixels, cuts it in two, and shrinks each half to the damage inside. Of all horizontal and vertical cuts,
//! it takes the one that leaves the least area.
//!
//! The best cut often peels off only a few parts, and the rest must then be sorted again. So after the first few cuts,
//! a box with many parts is cut near its middle, which keeps the time near-linear.

use std::collections::BinaryHeap;
use std::ops::Range;

use super::Region;
use crate::geometry::Rect;

/// Until there are this many boxes, any cut is allowed.
const FREELY_CUT_BOXES: usize = 32;
/// So it is in a box with at most this many parts.
const FREELY_CUT_PARTS: usize = 32;

/// Working memory for limiting a region's rectangles, kept between uses.
#[derive(Debug, Default)]
pub(crate) struct Cap {
    boxes: Vec<Covering>,
    /// Each box's count of undamaged pixels, and its index.
    by_waste: BinaryHeap<(u64, usize)>,
    /// The damage in each box, one box after another.
    damage: Vec<Rect>,
    /// The damage in the box that is being cut.
    parts: Vec<Rect>,
    /// The box around the parts from each index on.
    rests: Vec<Rect>,
    #[cfg(test)]
    sorted_parts: usize,
}

#[derive(Clone, Debug)]
struct Covering {
    rect: Rect,
    /// Its part of [`Cap::damage`].
    damage: Range<usize>,
}

/// The two boxes that a cut leaves.
type Halves = [Rect; 2];

impl Cap {
    /// Grows a region until it has at most `most` rectangles. 0 is no limit.
    pub fn apply(&mut self, region: &mut Region, most: usize) {
        if most != 0 && region.rects().len() > most {
            self.simplify(region, most, 0);
        }
    }

    /// Grows a region to at most `most` rectangles, and cuts none that adds at most `tolerated` pixels.
    pub fn simplify(&mut self, region: &mut Region, most: usize, tolerated: u64) {
        if region.rects().len() <= 1 {
            return;
        }
        self.damage.clear();
        self.damage.extend(region.rects());
        self.boxes.clear();
        self.boxes.push(Covering { rect: region.bounds(), damage: 0..self.damage.len() });
        self.by_waste.clear();
        self.by_waste.push((region.bounds().area() - region.area(), 0));
        while self.boxes.len() < most {
            let Some((_, worst)) = self.by_waste.pop().filter(|&(waste, _)| waste > tolerated) else { break };
            let damage = self.boxes[worst].damage.clone();
            let Some(mut halves) = self.best_cut(damage.clone()) else { continue };
            // The larger half goes last, where its room is used again if it is the next to be cut.
            halves.sort_by_key(|half| half.area());
            if damage.end == self.damage.len() {
                self.damage.truncate(damage.start);
            }
            self.boxes[worst] = self.cover(halves[0], worst);
            let larger = self.cover(halves[1], self.boxes.len());
            self.boxes.push(larger);
        }
        region.set_apart(self.boxes.iter().map(|covering| covering.rect));
    }

    /// Makes the box for one half of the box that is being cut.
    fn cover(&mut self, rect: Rect, index: usize) -> Covering {
        let start = self.damage.len();
        self.damage
            .extend(self.parts.iter().map(|part| part.intersect(rect)).filter(|part| !part.is_empty()));
        let damaged: u64 = self.damage[start..].iter().map(|part| part.area()).sum();
        self.by_waste.push((rect.area() - damaged, index));
        Covering { rect, damage: start..self.damage.len() }
    }

    fn best_cut(&mut self, damage: Range<usize>) -> Option<Halves> {
        self.parts.clear();
        self.parts.extend(&self.damage[damage]);
        let is_free = self.boxes.len() < FREELY_CUT_BOXES || self.parts.len() <= FREELY_CUT_PARTS;
        let near_middle = if is_free { None } else { self.best_cut_leaving(self.parts.len() / 4) };
        near_middle.or_else(|| self.best_cut_leaving(0))
    }

    /// The best cut that leaves more than `spare` parts on each side.
    fn best_cut_leaving(&mut self, spare: usize) -> Option<Halves> {
        let upright = self.best_upright_cut(spare);
        self.transpose_parts();
        let level = self.best_upright_cut(spare).map(|halves| halves.map(transposed));
        self.transpose_parts();
        upright.into_iter().chain(level).min_by_key(cost)
    }

    fn transpose_parts(&mut self) {
        for part in &mut self.parts {
            *part = transposed(*part);
        }
    }

    /// Finds the best vertical cut, trying the left edge of each part. A part that a cut crosses goes into both halves.
    fn best_upright_cut(&mut self, spare: usize) -> Option<Halves> {
        #[cfg(test)]
        {
            self.sorted_parts += self.parts.len();
        }
        self.parts.sort_unstable_by_key(|part| part.x0);
        self.rests.clone_from(&self.parts);
        for index in (1..self.rests.len()).rev() {
            self.rests[index - 1] = self.rests[index - 1].hull(self.rests[index]);
        }
        let mut before = self.parts[..spare].iter().copied().fold(Rect::EMPTY, Rect::hull);
        let middle = &self.parts[spare..self.parts.len() - spare];
        let cuts = middle.windows(2).zip(&self.rests[spare + 1..]).filter_map(|(pair, &rest)| {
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

fn transposed(Rect { x0, y0, x1, y1 }: Rect) -> Rect {
    Rect::new(y0, x0, y1, x1)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// Caps scattered dots to half as many boxes, checks the result, and returns the work that it took.
    fn work_to_cap(count: usize) -> usize {
        let mut rng = fastrand::Rng::with_seed(1);
        let corners = (0..count).map(|_| [rng.i32(0..2040), rng.i32(0..2040)]);
        let dots: Vec<_> = corners.map(|[x, y]| Rect::new(x, y, x + 3, y + 3)).collect();
        let mut region = Region::default();
        region.set(dots.iter().copied(), Rect::new(0, 0, 2048, 2048));
        let mut cap = Cap::default();
        cap.apply(&mut region, count / 2);

        assert!(region.rects().len() <= count / 2);
        let covered: HashSet<_> = region.rects().iter().flat_map(|rect| rect.positions()).collect();
        assert_eq!(covered.len() as u64, region.area(), "the boxes overlap");
        assert!(dots.iter().flat_map(|dot| dot.positions()).all(|pixel| covered.contains(&pixel)));
        cap.sorted_parts
    }

    #[test]
    fn ten_times_the_rectangles_take_about_ten_times_the_work() {
        assert!(work_to_cap(10_000) < 20 * work_to_cap(1000));
    }
}
