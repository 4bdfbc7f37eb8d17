//! Finds the lines of an outline beside which signed area may not be coverage, and marks them as suspect.
//!
//! A line is sound if nothing crosses it, and it has the outside on one hand and a winding number of one on the
//! other. In a pixel that only sound lines touch there are just those two numbers.
//!
//! The polygons are cut into *chains*, which each run one way along the outline's longer axis. Every two chains
//! that share a stretch of that axis are walked side by side, which shows where they cross, and which lies before
//! the other. Points are integers here, so each answer is exact.

use std::hint::select_unpredictable;

use super::{Pair, coordinates, mark_suspect, starts_polygon};

/// Steps for each pixel. Points stay within 2 to the 30th of their origin, so that products fit 64 bits.
const GRID: f32 = 32_768.0;

/// The search gives up after this many steps for each line, and these few more. Sampling is then cheaper.
const STEPS_PER_LINE: i64 = 12;
const FREE_STEPS: i64 = 4096;
/// With no more points than this, it has none free: a few crossings leave few lines sound.
const FEW_POINTS: usize = 16;
/// A crossing counts as this many steps: where they abound, few lines will turn out sound.
const STEPS_PER_CROSSING: i64 = 32;

/// A longer outline is first searched in a few runs of this many points, in case crossings abound all along it.
const MIN_PROBED_POINTS: usize = 2048;
const PROBES: usize = 4;
const POINTS_PER_PROBE: usize = 128;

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
    /// It is a stroke that folds, and was not searched. Each line has a strand.
    Stranded,
}

#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Vertex {
    /// Never negative.
    across: i32,
    along: i32,
}

impl Vertex {
    /// Orders points along the axis. Those that are level are ordered across it, as if it leant a little.
    fn order(self) -> i64 {
        i64::from(self.along) << 32 | i64::from(self.across as u32)
    }
}

/// What is known of the line from a vertex to the next of its chain.
#[derive(Clone, Copy, Default)]
struct Findings {
    /// The winding number just before the line, across the axis, less that of the line before it in the list.
    winding_change: i32,
    is_crossed: bool,
}

/// 1 if a point lies beyond a line, across the axis, -1 if it lies before it, and 0 if it is on it.
fn side(from: Vertex, to: Vertex, point: Vertex) -> i32 {
    let beyond = i64::from(to.along - from.along) * i64::from(point.across - from.across);
    let before = i64::from(to.across - from.across) * i64::from(point.along - from.along);
    i32::from(beyond > before) - i32::from(beyond < before)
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
    /// The index of the outline's point that ends its first line.
    first_end: usize,
}

/// Where a walk of two chains stands: at the start of a *stretch*, which runs to the next vertex of either.
#[derive(Clone, Copy)]
struct Place {
    /// The line of each chain.
    lines: [usize; 2],
    /// Whether each of those starts here.
    starts: [bool; 2],
}

impl Place {
    /// On which side of the first chain the second lies at the stretch's end, and the place there.
    #[inline(always)]
    fn step(self, vertices: &[Vertex]) -> (i32, Self) {
        let [a, b] = self.lines;
        let (next_a, next_b) = (vertices[a + 1], vertices[b + 1]);
        let ends = [next_a.order() <= next_b.order(), next_b.order() <= next_a.order()];
        // Which ends first is as good as random.
        let (longer, shorter) = select_unpredictable(ends[1], (a, b), (b, a));
        let found = side(vertices[longer], vertices[longer + 1], vertices[shorter + 1]);
        let lines = [a + usize::from(ends[0]), b + usize::from(ends[1])];
        (select_unpredictable(ends[1], found, -found), Self { lines, starts: ends })
    }

    /// The first line of a chain that starts here or later.
    fn next_line(self, chain: usize) -> usize {
        self.lines[chain] + usize::from(!self.starts[chain])
    }
}

/// Working memory.
#[derive(Default)]
pub(super) struct OverlapFinder {
    /// The outline's points in its own order, and then chain by chain.
    points: Vec<Vertex>,
    vertices: Vec<Vertex>,
    findings: Vec<Findings>,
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
        let axis = usize::from(y1 - y0 > x1 - x0);
        let is_tangled = points.len() >= MIN_PROBED_POINTS
            && points.chunks_exact(points.len() / PROBES).all(|part| {
                !self.search(&part[part.len() / 2..][..POINTS_PER_PROBE], axis, 0) && self.has_crossing
            });
        let free_steps = if points.len() > FEW_POINTS { FREE_STEPS } else { 0 };
        if !is_tangled && self.search(points, axis, free_steps) {
            return self.mark_unsound(points);
        }
        for point in points.iter_mut() {
            mark_suspect(point, true);
        }
        if self.has_crossing { Overlap::Found } else { Overlap::Possible }
    }

    /// Returns false if it gave up.
    fn search(&mut self, points: &[Pair], axis: usize, free_steps: i64) -> bool {
        self.steps_left = free_steps + STEPS_PER_LINE * points.len() as i64;
        self.has_crossing = false;
        self.find_chains(points, axis);
        self.compare_chains()
    }

    fn find_chains(&mut self, points: &[Pair], axis: usize) {
        self.points.clear();
        self.points.extend(points.iter().map(|&point| {
            let [x, y] = coordinates(point).map(|value| (value * GRID) as i32);
            let (along, across) = if axis == 0 { (x, y) } else { (y, x) };
            Vertex { along, across: across + (1 << 30) }
        }));
        self.vertices.clear();
        self.chains.clear();
        // Where the open chain starts, and which way it runs, or 0 if there is none.
        let mut first = 0;
        let mut direction = 0;
        for (index, &point) in points.iter().enumerate().skip(1) {
            let (from, to) = (self.points[index - 1].order(), self.points[index].order());
            let step = if starts_polygon(point) { 0 } else { i32::from(to > from) - i32::from(to < from) };
            if step != direction {
                self.add_chain(first, index - 1, direction);
                first = index - 1;
                direction = step;
            }
        }
        self.add_chain(first, points.len() - 1, direction);
        self.findings.clear();
        self.findings.resize(self.vertices.len(), Findings::default());
    }

    fn add_chain(&mut self, first_point: usize, last_point: usize, direction: i32) {
        let points = &self.points[first_point..=last_point];
        let first = self.vertices.len();
        match direction {
            0 => return,
            1 => self.vertices.extend(points.iter()),
            _ => self.vertices.extend(points.iter().rev()),
        }
        let first_end = if direction > 0 { first_point + 1 } else { last_point };
        let last = self.vertices.len() - 1;
        let start = self.vertices[first].order();
        self.chains.push(Chain { first, last, start, direction, first_end });
    }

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
        let vertices = &self.vertices[..];
        let findings = &mut self.findings[..];
        let is_beside = |at: Place| (at.lines[0] < a.last) & (at.lines[1] < b.last);
        // The lines that start between two places have the other chain before them, if they lie beyond it.
        let wind = |findings: &mut [Findings], from: Place, to: Place, side_of_b: i32| {
            let (chain, direction) = if side_of_b < 0 { (0, b.direction) } else { (1, a.direction) };
            findings[from.next_line(chain)].winding_change += direction;
            findings[to.next_line(chain)].winding_change -= direction;
        };
        let mut at =
            Place { lines: [a.first, b.first], starts: [vertices[a.first].order() == b.start, true] };
        let mut side_at_start = side(vertices[a.first], vertices[a.first + 1], vertices[b.first]);
        while is_beside(at) {
            let (side_at_end, mut next) = at.step(vertices);
            let side_of_b = side_at_start + side_at_end;
            let [in_a, in_b] = at.lines;
            if side_of_b == 0 {
                // They cross, or one lies on the other.
                findings[in_a].is_crossed = true;
                findings[in_b].is_crossed = true;
                self.has_crossing = true;
                self.steps_left -= STEPS_PER_CROSSING;
            } else {
                if side_at_start == 0 || side_at_end == 0 {
                    // They touch. In the middle of a line, that may be half of a crossing.
                    let at_own_end = if side_at_start == 0 { at.starts } else { next.starts };
                    findings[in_a].is_crossed |= !at_own_end[0];
                    findings[in_b].is_crossed |= !at_own_end[1];
                }
                // Most stretches only carry on side by side.
                while side_at_end != 0 && is_beside(next) {
                    let (side, further) = next.step(vertices);
                    if side != side_at_end {
                        break;
                    }
                    next = further;
                }
                wind(findings, at, next, side_of_b);
            }
            at = next;
            side_at_start = side_at_end;
        }
        self.steps_left -= (at.lines[0] - a.first + at.lines[1] - b.first) as i64;
    }

    fn mark_unsound(&mut self, points: &mut [Pair]) -> Overlap {
        // Each line's change becomes the sum of the winding numbers on its two hands: 1 or -1 if one is the outside.
        let mut votes = 0;
        for chain in &self.chains {
            let mut sum = chain.direction;
            for line in &mut self.findings[chain.first..chain.last] {
                sum += 2 * line.winding_change;
                line.winding_change = sum;
                votes += sum.signum();
            }
        }
        // An outline may wind either way round. The way that most of its lines take is the sound one.
        let sound_sum = if votes < 0 { -1 } else { 1 };
        let mut has_suspect = false;
        for chain in &self.chains {
            let mut end = chain.first_end;
            for line in &self.findings[chain.first..chain.last] {
                let is_suspect = line.is_crossed | (line.winding_change != sound_sum);
                mark_suspect(&mut points[end], is_suspect);
                has_suspect |= is_suspect;
                end = end.wrapping_add_signed(chain.direction as isize);
            }
        }
        if has_suspect { Overlap::Found } else { Overlap::None }
    }
}

/// Whether a closed polygon turns one way only, and goes round once. No two points in a row may be equal.
fn is_convex(points: &[Pair]) -> bool {
    let edge = |from: Pair, to: Pair| {
        let (from, to) = (coordinates(from), coordinates(to));
        [to[0] - from[0], to[1] - from[1]]
    };
    let is_forward = |[x, y]: [f32; 2]| (x > 0.0) | ((x == 0.0) & (y > 0.0));
    let mut turns_left = 0;
    let mut turns_right = 0;
    let mut reversals = 0;
    let mut corner = |before: [f32; 2], after: [f32; 2]| {
        let turn = before[0] * after[1] - before[1] * after[0];
        let reverses = is_forward(before) != is_forward(after);
        // Doubling straight back turns both ways.
        turns_left |= u32::from((turn < 0.0) | (reverses & (turn == 0.0)));
        turns_right |= u32::from((turn > 0.0) | (reverses & (turn == 0.0)));
        reversals += u32::from(reverses);
        turns_left & turns_right == 0 && reversals <= 2
    };
    const CORNERS_PER_LOT: usize = 16;
    let last = points.len() - 1;
    let mut is_convex = corner(edge(points[last - 1], points[last]), edge(points[0], points[1]));
    // In lots without a branch, which compile to vector instructions.
    for first in (0..last - 1).step_by(CORNERS_PER_LOT) {
        let lot = &points[first..points.len().min(first + CORNERS_PER_LOT + 2)];
        for ((&a, &b), &c) in lot.iter().zip(&lot[1..]).zip(&lot[2..]) {
            is_convex = corner(edge(a, b), edge(b, c));
        }
        if !is_convex {
            return false;
        }
    }
    is_convex
}
