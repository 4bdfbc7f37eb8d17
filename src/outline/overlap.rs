//! Finds the lines of an outline beside which signed area may not be coverage, and marks them as *suspect*.
//!
//! A line is *sound* if nothing crosses it, and the winding number is zero on one side and one on the other. A
//! pixel that only sound lines touch holds just those two numbers, so its signed area is its coverage. Every other
//! line is suspect. A single convex polygon is sound. For any other outline:
//!
//! 1. Round the points to integers, so that every later test is exact. Positions are *along* the outline's longer
//!    axis and *across* it. Across the axis, a lower position is *before* and a higher one *beyond*.
//! 2. Cut the polygons into *chains*, which each run one way along the axis, and so cannot cross themselves.
//! 3. Walk every two chains that share a stretch of the axis side by side. Mark the lines that cross. Elsewhere,
//!    add the direction of the chain that lies before to the winding number of the lines that lie beyond it.
//! 4. Mark each line that is crossed, or has the wrong winding numbers beside it. An outline may wind either way,
//!    so a vote among its lines decides whether one means 1 or -1.
//!
//! Step 3 could take quadratic time, so it has a budget in proportion to the number of points. When that runs out,
//! every line is marked. Marking a sound line is safe: it only makes the back ends sample more pixels.

use std::hint::select_unpredictable;

use super::{Pair, coordinates, mark_suspect, starts_polygon};

/// Integer units in a pixel. Points stay within 2 to the 30th units of their origin, so that products fit 64 bits.
const GRID: f32 = 32_768.0;

/// The search gives up after `STEPS_PER_LINE` steps for each line, plus `FREE_STEPS`. Sampling is then cheaper.
const STEPS_PER_LINE: i64 = 12;
const FREE_STEPS: i64 = 4096;
/// An outline with no more points than this gets no free steps, since a few crossings leave few of its lines sound.
const FEW_POINTS: usize = 16;
/// A crossing counts as this many steps, since few lines are sound where there are many crossings.
const STEPS_PER_CROSSING: i64 = 32;

/// An outline with this many points is first probed in a few short runs. If the search gives up on crossings in
/// every run, the whole outline is not searched.
const MIN_PROBED_POINTS: usize = 2048;
const PROBES: usize = 4;
const POINTS_PER_PROBE: usize = 128;

/// What is known of whether an outline overlaps itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Overlap {
    /// All its lines are sound.
    #[default]
    None,
    /// The search gave up before it found a crossing. All lines are suspect.
    Possible,
    /// Some lines are suspect, or all.
    Found,
    /// The outline is a stroke that folds, and was not searched. Each line has a strand.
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
    /// A key that orders points along the axis. Ties are ordered across it, as if the axis leant a little, so no
    /// line is perpendicular to the axis.
    fn order(self) -> i64 {
        i64::from(self.along) << 32 | i64::from(self.across as u32)
    }
}

/// What is known of the line from a vertex to the next of its chain.
#[derive(Clone, Copy, Default)]
struct Findings {
    /// The winding number just before this line, across the axis, minus that of the previous entry. Storing
    /// differences lets two writes update a whole run of lines.
    winding_change: i32,
    is_crossed: bool,
}

/// 1 if a point lies beyond a line, across the axis, -1 if it lies before it, and 0 if it is on it.
fn side(from: Vertex, to: Vertex, point: Vertex) -> i32 {
    let beyond = i64::from(to.along - from.along) * i64::from(point.across - from.across);
    let before = i64::from(to.across - from.across) * i64::from(point.along - from.along);
    i32::from(beyond > before) - i32::from(beyond < before)
}

/// A run of lines that goes one way along the axis. Its vertices, from index `first` to `last`, are stored in
/// ascending order whichever way the polygon runs.
#[derive(Clone, Copy)]
struct Chain {
    first: usize,
    last: usize,
    /// The [`Vertex::order`] of the first vertex.
    start: i64,
    /// 1 if the polygon runs through the vertices in ascending order, or else -1.
    direction: i32,
    /// The index of the outline's point that carries the suspect flag of the chain's first line.
    first_end: usize,
}

/// Where a walk of two chains stands: at the start of a *stretch*, which runs to the next vertex of either.
#[derive(Clone, Copy)]
struct Place {
    /// The current line of each chain, as the index of the line's first vertex.
    lines: [usize; 2],
    /// Whether each of those lines starts exactly here.
    starts: [bool; 2],
}

impl Place {
    /// Crosses one stretch. Returns the [`side`] of the first chain on which the second lies at the stretch's end,
    /// and the place there.
    #[inline(always)]
    fn step(self, vertices: &[Vertex]) -> (i32, Self) {
        let [a, b] = self.lines;
        let (next_a, next_b) = (vertices[a + 1], vertices[b + 1]);
        let ends = [next_a.order() <= next_b.order(), next_b.order() <= next_a.order()];
        // Which line ends first is as good as random, so a branch would often be mispredicted.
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

/// Working memory for the search.
#[derive(Default)]
pub(super) struct OverlapFinder {
    /// The outline's points, in the outline's order.
    points: Vec<Vertex>,
    /// The same points, chain by chain. `findings` has an entry for each.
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

    /// Fills in `findings`. Returns false if the budget ran out.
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

    /// Compares each chain with those that start within its extent along the axis. Returns false if the budget ran
    /// out.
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
        // Of the chain that lies beyond the other, each line that starts between two places gains the other chain's
        // direction in its winding number.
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
                // The lines cross, or one lies on the other.
                findings[in_a].is_crossed = true;
                findings[in_b].is_crossed = true;
                self.has_crossing = true;
                self.steps_left -= STEPS_PER_CROSSING;
            } else {
                if side_at_start == 0 || side_at_end == 0 {
                    // The chains touch. In the middle of a line, that may be half of a crossing.
                    let at_own_end = if side_at_start == 0 { at.starts } else { next.starts };
                    findings[in_a].is_crossed |= !at_own_end[0];
                    findings[in_b].is_crossed |= !at_own_end[1];
                }
                // Skips the stretches in which the chains stay on the same sides, which most do.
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
        // Replaces each line's `winding_change` by the sum of the winding numbers on its two sides. The sum is 1 or
        // -1 if one side is the outside.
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
    const CORNERS_PER_BATCH: usize = 16;
    let last = points.len() - 1;
    let mut is_convex = corner(edge(points[last - 1], points[last]), edge(points[0], points[1]));
    // Corners are tested in batches without a branch, which compile to vector instructions.
    for first in (0..last - 1).step_by(CORNERS_PER_BATCH) {
        let batch = &points[first..points.len().min(first + CORNERS_PER_BATCH + 2)];
        for ((&a, &b), &c) in batch.iter().zip(&batch[1..]).zip(&batch[2..]) {
            is_convex = corner(edge(a, b), edge(b, c));
        }
        if !is_convex {
            return false;
        }
    }
    is_convex
}
