//! Finds the lines of an outline beside which signed area may not be coverage, and marks them as suspect.
//!
//! A line is sound if nothing crosses it, and it has the outside on one hand and a winding number of one on the
//! other. In a pixel that only sound lines touch there are just those two numbers.
//!
//! The polygons are cut into *chains*, which each run one way along the outline's longer axis. Every two chains
//! that share a stretch of that axis are walked side by side, which shows where they cross, and which lies before
//! the other. Points are integers here, so each answer is exact.

use super::{Pair, coordinates, mark_suspect, starts_polygon};

/// Steps for each pixel. Points stay within 2 to the 30th of their origin, so that products fit 64 bits.
const GRID: f32 = 32_768.0;

/// The search gives up after this many steps for each line, and these few more. Sampling is then cheaper.
const STEPS_PER_LINE: i64 = 12;
const FREE_STEPS: i64 = 4096;
/// A crossing counts as this many steps: where they abound, few lines will turn out sound.
const STEPS_PER_CROSSING: i64 = 32;

/// What is known of an outline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Overlap {
    /// All its lines are sound.
    #[default]
    None,
    /// The search gave up before it found any. All its lines are suspect.
    Possible,
    /// Some lines are suspect, or all.
    Found,
}

/// A point of a chain, and what is known of the line from there to the next.
#[derive(Clone, Copy)]
struct Vertex {
    along: i32,
    across: i32,
    /// The index of the outline's point that ends the line.
    end: u32,
    /// The winding number just before the line, across the axis.
    winding: i32,
    is_crossed: bool,
}

impl Vertex {
    /// Orders points along the axis. Those that are level are ordered across it, as if it leant a little.
    fn order(&self) -> i64 {
        (i64::from(self.along) << 32) + i64::from(self.across)
    }
}

/// 1 if a point lies beyond a line, across the axis, -1 if it lies before it, and 0 if it is on it.
fn side(from: &Vertex, to: &Vertex, point: &Vertex) -> i32 {
    let beyond = i64::from(to.along - from.along) * i64::from(point.across - from.across);
    let before = i64::from(to.across - from.across) * i64::from(point.along - from.along);
    (beyond - before).signum() as i32
}

/// Its vertices are in ascending order, whichever way it runs.
#[derive(Clone, Copy)]
struct Chain {
    first: usize,
    last: usize,
    /// The order of its first vertex.
    start: i64,
    /// 1 if it runs forwards, or else -1.
    direction: i32,
}

/// Working memory.
#[derive(Default)]
pub(super) struct OverlapFinder {
    vertices: Vec<Vertex>,
    chains: Vec<Chain>,
    steps_left: i64,
    has_crossing: bool,
}

impl OverlapFinder {
    /// Marks the suspect lines of closed polygons, which lie within `bounds`.
    pub fn mark(&mut self, points: &mut [Pair], polygons: usize, [x0, y0, x1, y1]: [f32; 4]) -> Overlap {
        if polygons == 1 && is_convex(points) {
            return Overlap::None;
        }
        self.steps_left = FREE_STEPS + STEPS_PER_LINE * points.len() as i64;
        self.has_crossing = false;
        self.find_chains(points, usize::from(y1 - y0 > x1 - x0));
        if self.compare_chains() {
            return self.mark_unsound(points);
        }
        points.iter_mut().for_each(mark_suspect);
        if self.has_crossing { Overlap::Found } else { Overlap::Possible }
    }

    fn find_chains(&mut self, points: &[Pair], axis: usize) {
        self.vertices.clear();
        self.chains.clear();
        let vertex_at = |index: usize| {
            let point = coordinates(points[index]);
            let (along, across) = ((point[axis] * GRID) as i32, (point[1 - axis] * GRID) as i32);
            Vertex { along, across, end: index as u32, winding: 0, is_crossed: false }
        };
        let mut previous = vertex_at(0);
        // Where the open chain starts, and which way it runs, or 0 if there is none.
        let (mut first, mut direction) = (0, 0);
        for (index, &point) in points.iter().enumerate().skip(1) {
            let vertex = vertex_at(index);
            let step = (vertex.order() - previous.order()).signum() as i32;
            if starts_polygon(point) {
                self.end_chain(first, direction);
                direction = 0;
            } else if step != 0 {
                if step != direction {
                    self.end_chain(first, direction);
                    (first, direction) = (self.vertices.len(), step);
                    self.vertices.push(previous);
                }
                // Once the chain ascends, a line is kept with the lower of its ends.
                if direction > 0 {
                    self.vertices.last_mut().expect("a chain is open").end = vertex.end;
                }
                self.vertices.push(vertex);
            }
            previous = vertex;
        }
        self.end_chain(first, direction);
    }

    fn end_chain(&mut self, first: usize, direction: i32) {
        if direction < 0 {
            self.vertices[first..].reverse();
        }
        if direction != 0 {
            let (last, start) = (self.vertices.len() - 1, self.vertices[first].order());
            self.chains.push(Chain { first, last, start, direction });
        }
    }

    /// Returns false if it gave up.
    fn compare_chains(&mut self) -> bool {
        self.chains.sort_unstable_by_key(|chain| (chain.start, chain.first));
        for index in 0..self.chains.len() {
            let mut earlier = self.chains[index];
            let end = self.vertices[earlier.last].order();
            for other in index + 1..self.chains.len() {
                let later = self.chains[other];
                if later.start >= end {
                    break;
                }
                while self.vertices[earlier.first + 1].order() <= later.start {
                    earlier.first += 1;
                }
                self.compare(earlier, later);
                if self.steps_left < 0 {
                    return false;
                }
            }
        }
        true
    }

    /// Walks two chains from where `b` starts, which is beside the first line of `a`, until either ends.
    fn compare(&mut self, a: Chain, b: Chain) {
        let vertices = &mut self.vertices[..];
        let (mut in_a, mut in_b) = (a.first, b.first);
        // A stretch runs from one vertex of either chain to the next. These say whose lines start with it.
        let (mut starts_a, mut starts_b) = (vertices[in_a].order() == b.start, true);
        let mut side_at_start = side(&vertices[in_a], &vertices[in_a + 1], &vertices[in_b]);
        while in_a < a.last && in_b < b.last {
            let (next_a, next_b) = (vertices[in_a + 1], vertices[in_b + 1]);
            let (ends_a, ends_b) = (next_a.order() <= next_b.order(), next_b.order() <= next_a.order());
            let side_at_end = match ends_b {
                true => side(&vertices[in_a], &next_a, &next_b),
                false => -side(&vertices[in_b], &next_b, &next_a),
            };
            let side_of_b = side_at_start + side_at_end;
            if side_of_b == 0 {
                // They cross, or one lies on the other.
                vertices[in_a].is_crossed = true;
                vertices[in_b].is_crossed = true;
                self.has_crossing = true;
                self.steps_left -= STEPS_PER_CROSSING;
            } else if side_at_start == 0 || side_at_end == 0 {
                // They touch. In the middle of a line, that may be half of a crossing.
                let at_own_end = if side_at_start == 0 { (starts_a, starts_b) } else { (ends_a, ends_b) };
                vertices[in_a].is_crossed |= !at_own_end.0;
                vertices[in_b].is_crossed |= !at_own_end.1;
            }
            vertices[in_a].winding += b.direction * i32::from(starts_a & (side_of_b < 0));
            vertices[in_b].winding += a.direction * i32::from(starts_b & (side_of_b > 0));
            in_a += usize::from(ends_a);
            in_b += usize::from(ends_b);
            (starts_a, starts_b, side_at_start) = (ends_a, ends_b, side_at_end);
        }
        self.steps_left -= (in_a - a.first + in_b - b.first) as i64;
    }

    fn mark_unsound(&self, points: &mut [Pair]) -> Overlap {
        // For each line, the sum of the winding numbers on its two hands: 1 or -1 if one is the outside.
        let lines = || {
            self.chains.iter().flat_map(|chain| {
                let lines = self.vertices[chain.first..chain.last].iter();
                lines.map(|line| (line, 2 * line.winding + chain.direction))
            })
        };
        // An outline may wind either way round. The way that most of its lines take is the sound one.
        let votes: i32 = lines().map(|(_, sum)| sum.signum()).sum();
        let sound_sum = if votes < 0 { -1 } else { 1 };
        let mut overlap = Overlap::None;
        lines().filter(|&(line, sum)| line.is_crossed || sum != sound_sum).for_each(|(line, _)| {
            mark_suspect(&mut points[line.end as usize]);
            overlap = Overlap::Found;
        });
        overlap
    }
}

/// Whether a closed polygon turns one way only, and goes round once.
fn is_convex(points: &[Pair]) -> bool {
    let edges = points.windows(2).map(|line| {
        let (from, to) = (coordinates(line[0]), coordinates(line[1]));
        [to[0] - from[0], to[1] - from[1]]
    });
    let edges = edges.filter(|&edge| edge != [0.0; 2]);
    let Some(mut last) = edges.clone().next_back() else { return true };
    let is_forward = |[x, y]: [f32; 2]| (x > 0.0) | ((x == 0.0) & (y > 0.0));
    let (mut turns_left, mut turns_right, mut reversals) = (false, false, 0);
    for edge in edges {
        let turn = last[0] * edge[1] - last[1] * edge[0];
        let reverses = is_forward(edge) != is_forward(last);
        // Doubling straight back turns both ways.
        turns_left |= (turn < 0.0) | (reverses & (turn == 0.0));
        turns_right |= (turn > 0.0) | (reverses & (turn == 0.0));
        reversals += u32::from(reverses);
        if (turns_left & turns_right) | (reversals > 2) {
            return false;
        }
        last = edge;
    }
    true
}
