//! Finds where two versions of a path paint differently, from the lines of their outlines.
//!
//! A pixel's coverage depends on the lines that touch it, and on the winding number from the lines to its left. Both
//! outlines are closed, so the lines that only one of them has form closed loops, once the old lines are reversed. A
//! closed loop adds no winding outside itself. So in any row, coverage can differ only between the leftmost and the
//! rightmost of those lines.
//!
//! Both paths are flattened, their shared lines are dropped, and each band of rows gets one box around what is left.

use kurbo::{Affine, Point};

use crate::damage::TILE;
use crate::geometry::{Bounds, Figure, Shape, is_axis_aligned};
use crate::outline::{Detail, Line, MIN_STEADY_SIDE, Outline, OutlineBuilder, Overlap};

/// Comparing paths means flattening both versions, so it is limited to this many points for each scene.
const MAX_POINTS: usize = 16_384;
/// The fixed cost of comparing two paths, counted in points.
const POINTS_PER_PAIR: usize = 1024;

/// At least one in so many points must be the same, or the outlines are unlikely to share much.
const LEAST_SHARED: usize = 5;

const MAX_BANDS: f64 = 256.0;

/// Rounding moves a line by less than this many pixels.
const MARGIN: f64 = 1.0 / 256.0;

pub(super) struct Edges {
    points_left: usize,
}

/// Where two outlines differ, in pixels.
pub(super) struct Difference {
    /// Outside these boxes, both outlines give the same coverage.
    pub boxes: Vec<Bounds>,
    /// A box around each outline.
    pub hulls: [Bounds; 2],
    /// The pixels that each outline is cut to.
    pub limits: [Bounds; 2],
}

impl Edges {
    pub fn new() -> Self {
        Self { points_left: MAX_POINTS }
    }

    /// Compares two shapes, which must be antialiased and have the same solid colour. Returns `None` if they must be
    /// assumed to differ everywhere.
    pub fn compare(&mut self, shapes @ [old, new]: [Shape; 2], transform: Affine) -> Option<Difference> {
        let detail = Detail::of(transform);
        let is_large = |shape: &Shape| shape.bounds.longest_side() * detail.scale() >= MIN_STEADY_SIDE;
        let is_alike = (old.style, old.transform) == (new.style, new.transform) && !old.style.is_dashed();
        if !is_alike || !shapes.iter().all(|shape| is_large(shape) && detail.fits(shape.bounds)) {
            return None;
        }
        let cost = POINTS_PER_PAIR + old.figure.point_count() + new.figure.point_count();
        self.points_left =
            self.points_left.checked_sub(cost).filter(|_| share_points(old.figure, new.figure))?;

        let mut builder = OutlineBuilder::default();
        let outlines @ [old, new] = [builder.add(&old, detail).ok()?, builder.add(&new, detail).ok()?];
        let is_guessed = |outline: &Outline| outline.overlap == Overlap::Possible;
        if old.origin != new.origin || is_guessed(&old) != is_guessed(&new) || old.lines.min(new.lines) == 0 {
            return None;
        }
        let mut lines = unshared(outlines.map(|outline| outline.lines_in(builder.pairs()).collect()));
        // Under a rotation, the ends of a line decide how each part of it is rounded.
        if is_axis_aligned(transform) {
            cut_shared_stretches(&mut lines);
        }
        let to_pixels = transform.pre_scale(detail.inverse_scale()).pre_translate(old.origin.to_vec2());
        let placed = |[x, y]: [f32; 2]| to_pixels * Point::new(x.into(), y.into());
        let hulls = outlines.map(|outline| {
            let [x0, y0, x1, y1] = outline.bounds.map(f64::from);
            Bounds::new(x0, y0, x1, y1).transformed(to_pixels).inflated(MARGIN, MARGIN)
        });
        let ends = lines.iter().flatten().map(|line| [placed(line.from), placed(line.to)]);
        let limits = outlines.map(|outline| outline.limit.transformed(transform).rounded_out());
        Some(Difference { boxes: boxes_by_band(ends, hulls[0].hull(hulls[1])), hulls, limits })
    }
}

/// Whether two paths share enough points to be worth comparing. Points are matched both from the start and from the
/// end, since some may have been inserted in the middle.
fn share_points(old: Figure, new: Figure) -> bool {
    old.with_path(|old| {
        new.with_path(|new| {
            let (old, new) = (old.points.iter(), new.points.iter());
            let count = old.len().max(new.len());
            let from_end = old.clone().rev().zip(new.clone().rev()).filter(|(old, new)| old == new).count();
            LEAST_SHARED * old.zip(new).filter(|(old, new)| old == new).count().max(from_end) >= count
        })
    })
}

/// The lines of each side that the other lacks.
fn unshared([old, new]: [Vec<Line>; 2]) -> [Vec<Line>; 2] {
    // Most shared lines are at the start or the end of both lists, and can be dropped without sorting.
    let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let sides = [&old[..old.len() - end], &new[..new.len() - end]];
    let mut all: Vec<_> = (0..2).flat_map(|side| sides[side].iter().map(move |&line| (line, side))).collect();
    let bits = |line: &Line| {
        ([line.from, line.to].map(|point| point.map(f32::to_bits)), line.is_suspect, line.strand)
    };
    all.sort_unstable_by_key(|(line, _)| bits(line));
    let mut lines = [Vec::new(), Vec::new()];
    for equal in all.chunk_by(|a, b| a.0 == b.0) {
        let in_new = equal.iter().filter(|(_, side)| *side == 1).count();
        if 2 * in_new != equal.len() {
            lines[usize::from(2 * in_new > equal.len())].push(equal[0].0);
        }
    }
    lines
}

/// Where a horizontal or vertical line has only grown or shrunk, as on a resized rectangle, replaces its two versions
/// by the stretches between their ends.
fn cut_shared_stretches([old, new]: &mut [Vec<Line>; 2]) {
    const MAX_LINES: usize = 256;
    if old.len().max(new.len()) > MAX_LINES {
        return;
    }
    let mut stubs = Vec::new();
    old.retain(|line| {
        let Some(index) = new.iter().position(|other| runs_along(line, other)) else { return true };
        let other = new.swap_remove(index);
        let ends = [(line.from, other.from), (line.to, other.to)].into_iter().filter(|(from, to)| from != to);
        stubs.extend(ends.map(|(from, to)| Line { from, to, ..other }));
        false
    });
    new.append(&mut stubs);
}

/// Whether two lines of one strand, neither suspected of overlap, lie on one horizontal or vertical line and run the
/// same way.
fn runs_along(a: &Line, b: &Line) -> bool {
    let along = |axis: usize| {
        let is_in_line = [a.to, b.from, b.to].iter().all(|point| point[1 - axis] == a.from[1 - axis]);
        is_in_line && (a.from[axis] < a.to[axis]) == (b.from[axis] < b.to[axis])
    };
    !a.is_suspect && !b.is_suspect && a.strand == b.strand && (along(0) || along(1))
}

/// Cuts `area` into bands of rows, and returns for each band the box around the parts of `lines` inside it.
fn boxes_by_band(lines: impl Iterator<Item = [Point; 2]>, area: Bounds) -> Vec<Bounds> {
    let height = f64::from(TILE).max(((area.y1 - area.y0) / MAX_BANDS).ceil());
    let band_of = |y: f64| ((y - area.y0.floor()) / height) as usize;
    let mut boxes = vec![Bounds::EMPTY; band_of(area.y1) + 1];
    for [from, to] in lines {
        let whole = Bounds::of_points([from, to]).inflated(MARGIN, MARGIN);
        let bands = boxes.iter_mut().enumerate().take(band_of(whole.y1) + 1).skip(band_of(whole.y0));
        for (band, found) in bands {
            let top = area.y0.floor() + band as f64 * height;
            let mut part = whole.intersect(Bounds::new(whole.x0, top, whole.x1, top + height));
            // A nearly horizontal line keeps its whole width, because rounding can move it far along a row.
            if (to.y - from.y).abs() > 1.0 {
                let x_at = |y: f64| Point::new(from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y), y);
                let across = Bounds::of_points([x_at(top - MARGIN), x_at(top + height + MARGIN)]);
                part = part.intersect(across.inflated(MARGIN, 0.0));
            }
            *found = found.hull(part);
        }
    }
    boxes.retain(|found| !found.is_empty());
    boxes
}
