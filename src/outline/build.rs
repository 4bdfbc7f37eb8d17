//! Flattens shapes into outlines.

use std::sync::Arc;

use kurbo::{Affine, Point};

use super::overlap::OverlapFinder;
use super::polygons::Polygons;
use super::rings::Ring;
use super::{
    Core, Detail, HARD_STEP, Outline, Overlap, PIXEL, Pair, Sheet, coordinates, hull, starts_polygon,
    strands, tree,
};
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_COMPOSED, MAX_LINES};
use crate::geometry::{
    Bounds, Clamped, FillRule, Flattener, Lens, PolygonSink, Shape, Stroker, all_within, round,
};

/// The flattening tolerance, in pixels at the level's own scale. The real scale is up to 1.42 times larger, and a
/// stroke may stray by twice the tolerance. Together that stays within a quarter of a pixel.
const TOLERANCE: f64 = 1.0 / 16.0;

/// More lines than this are counted before they are stored. It lies under a power of two, at which the store would double.
const MAX_UNCOUNTED_LINES: usize = 7 << 20;

/// A core is looked for only in outlines that are this large, so that it can hold a tile, and have this few lines.
const MIN_CORE_SIDE: f32 = 24.0;
const MAX_CORE_LINES: usize = 512;

/// A *hard* shape is one without antialiasing. If larger than this, it is cut into cells, each with a margin this
/// wide. So a shorter line is never cut where it shows, and a longer line is cut alike in every shape that has it.
pub(crate) const MAX_HARD_SIDE: f64 = 4096.0;

/// An outline at least this large has its origin in the middle of a cell of a fixed grid. When part of its shape
/// changes, the other points then keep their bits, so only the changed part is damaged.
pub(crate) const MIN_STEADY_SIDE: f64 = 64.0;
const STEADY_CELL: f64 = 2048.0;

fn origin_for(bounds: Bounds) -> Point {
    let Point { x, y } = bounds.center();
    let middle = |at: f64| (round(at / STEADY_CELL - 0.5) + 0.5) * STEADY_CELL;
    if bounds.longest_side() < MIN_STEADY_SIDE { Point::new(x, y) } else { Point::new(middle(x), middle(y)) }
}

/// The nearest point that is a multiple of [`HARD_STEP`]. It stays exact in any outline.
pub(crate) fn on_hard_grid(Point { x, y }: Point) -> Point {
    let steps = f64::from(PIXEL / HARD_STEP);
    Point::new(round(x * steps) / steps, round(y * steps) / steps)
}

/// Collects outlines. It keeps its working memory from one use to the next.
#[derive(Default)]
pub(crate) struct OutlineBuilder {
    stroker: Stroker,
    polygons: Polygons,
    overlaps: OverlapFinder,
}

impl OutlineBuilder {
    /// A sheet with one outline for each entry. The outline is empty for `None`, or a shape too large for this
    /// level.
    pub fn sheet<'a>(
        &mut self,
        shapes: impl Iterator<Item = Option<Shape<'a>>> + Clone,
        detail: Detail,
    ) -> Result<Arc<Sheet>> {
        self.clear();
        let build = |builder: &mut Self| {
            let mut outlines = Vec::with_capacity(shapes.size_hint().0);
            for shape in shapes.clone() {
                let shape = shape.filter(|shape| detail.fits(shape.bounds));
                outlines.push(shape.map_or(Ok(Outline::default()), |shape| builder.add(&shape, detail))?);
            }
            Ok(outlines)
        };
        self.start_counting();
        let mut outlines = build(self);
        if self.stop_counting() && outlines.is_ok() {
            self.clear();
            outlines = build(self);
        }
        Ok(Sheet::new(outlines?, self.pairs().to_vec()))
    }

    /// From now on, lines beyond the first few million are only counted, and their outlines come out empty. So passing
    /// the limit takes little memory.
    pub fn start_counting(&mut self) {
        self.polygons.room = Some(MAX_UNCOUNTED_LINES);
    }

    /// Returns whether any line was only counted. The outlines must then be cleared and added again.
    pub fn stop_counting(&mut self) -> bool {
        self.polygons.room = None;
        self.polygons.unstored > 0
    }

    pub fn clear(&mut self) {
        self.polygons.pairs.clear();
        self.polygons.unstored = 0;
    }

    /// The pairs of all outlines added since [`Self::clear`].
    pub fn pairs(&self) -> &[Pair] {
        &self.polygons.pairs
    }

    /// Adds a shape that fits at this level.
    pub fn add(&mut self, shape: &Shape, detail: Detail) -> Result<Outline> {
        if shape.bounds.is_empty() {
            return Ok(Outline::default());
        }
        self.add_around(shape, detail, origin_for(shape.bounds.transformed(Affine::scale(detail.scale()))))
    }

    #[inline]
    pub(super) fn add_around(&mut self, shape: &Shape, detail: Detail, origin: Point) -> Result<Outline> {
        let transform = Affine::scale(detail.scale());
        let start = self.begin(origin, false);
        let flattener = Flattener { transform, tolerance: TOLERANCE, visible: None };
        match Ring::of(shape, detail) {
            Some(ring) => {
                ring.flatten(&mut self.polygons);
                self.polygons.is_sound = true;
            }
            None => shape.flatten(flattener, detail.scale(), &mut self.stroker, &mut self.polygons)?,
        }
        Ok(Outline { limit: shape.tight_bounds(Bounds::EMPTY), ..self.finish(start, shape.rule())? })
    }

    /// Adds a shape in pixels, without antialiasing. Its transformed size must be within [`MAX_HARD_SIDE`].
    pub fn add_hard(&mut self, shape: &Shape, transform: Affine) -> Result<Outline> {
        if shape.bounds.is_empty() {
            return Ok(Outline::default());
        }
        let flattener = Flattener { transform, tolerance: TOLERANCE, visible: None };
        let start = self.begin(transform * shape.bounds.center(), true);
        shape.flatten(flattener, Detail::of(transform).scale(), &mut self.stroker, &mut self.polygons)?;
        self.finish(start, shape.rule())
    }

    /// Like [`Self::add_hard`], for a triangle.
    pub fn add_triangle(&mut self, corners: [Point; 3]) -> Result<Outline> {
        let start = self.begin(corners[0], true);
        for corner in corners {
            self.polygons.point(corner);
        }
        self.polygons.close();
        self.finish(start, FillRule::NonZero)
    }

    /// Adds the part of a transformed shape, however large, that lies in `cell`.
    pub fn add_part(
        &mut self,
        shape: &Shape,
        transform: Affine,
        cell: Bounds,
        is_hard: bool,
    ) -> Result<Outline> {
        let margin = if is_hard { MAX_HARD_SIDE } else { 1.0 };
        let limit = cell.inflated(margin, margin);
        let flattener = Flattener { transform, tolerance: TOLERANCE, visible: Some(limit) };
        let start = self.begin(cell.center(), is_hard);
        let sink = &mut Clamped::new(&mut self.polygons, limit);
        shape.flatten(flattener, Detail::of(transform).scale(), &mut self.stroker, sink)?;
        self.finish(start, shape.rule())
    }

    /// Adds the part of a shape that shows in `cell` through a lens, if any does. Also returns the level of detail of
    /// its nearest part.
    pub fn add_projected(
        &mut self,
        shape: &Shape,
        lens: &Lens,
        cell: Bounds,
        is_hard: bool,
    ) -> Result<Option<(Outline, Detail)>> {
        let margin = if is_hard { MAX_HARD_SIDE } else { 1.0 };
        let limit = cell.inflated(margin, margin);
        let Some((visible, tangent)) = lens.survey(shape.bounds, limit) else { return Ok(None) };
        let detail = Detail::of(tangent);
        let transform = Affine::scale(detail.scale());
        let visible = visible.transformed(transform).inflated(1.0, 1.0);
        if !all_within(&shape.bounds.transformed(transform).edges(), MAX_COMPOSED) {
            return Ok(None);
        }
        let center = lens.bounds(shape.bounds).intersect(limit).non_empty().unwrap_or(cell).center();
        let start = self.begin(center, is_hard);
        let mut sink =
            lens.under(Affine::scale(detail.inverse_scale())).projecting(&mut self.polygons, limit);
        let flattener = Flattener { transform, tolerance: TOLERANCE, visible: Some(visible) };
        shape.flatten(flattener, detail.scale(), &mut self.stroker, &mut sink)?;
        drop(sink);
        Ok(Some((self.finish(start, shape.rule())?, detail)))
    }

    fn begin(&mut self, center: Point, is_hard: bool) -> usize {
        // A whole origin keeps whole coordinates exact.
        self.polygons.begin(Point::new(round(center.x), round(center.y)), is_hard)
    }

    /// Completes the outline whose points begin at `start`: finds its core and overlaps, and appends strands and
    /// tree.
    fn finish(&mut self, start: usize, rule: FillRule) -> Result<Outline> {
        let fits = !self.polygons.is_full();
        ensure!(fits, LimitExceeded, "a chunk's paths flatten to more than the limit of {MAX_LINES} lines");
        if self.polygons.unstored > 0 {
            return Ok(Outline::default());
        }
        let Polygons { pairs, strands, origin, count, is_hard, is_sound, .. } = &mut self.polygons;
        let points = &mut pairs[start..];
        let Some(lines) = points.len().checked_sub(1) else { return Ok(Outline::default()) };
        let bounds = hull(points);
        if *count > tree::FAN_OUT {
            tree::gather_neighbours(points, bounds);
            // The strands no longer match the order of the points.
            strands.clear();
        }
        // An open stroke seldom has a core.
        let is_open_stroke = *count == 1 && !strands.is_empty();
        let core =
            if lines <= MAX_CORE_LINES && !is_open_stroke { find_core(points, bounds, rule) } else { None };
        let overlap = match *is_hard || *is_sound {
            true => Overlap::None,
            false => {
                strands::mark(points, strands).unwrap_or_else(|| self.overlaps.mark(points, *count, bounds))
            }
        };
        pairs.resize(pairs.len().next_multiple_of(2), [0; 2]);
        if overlap == Overlap::Stranded {
            strands::append(pairs, strands);
        }
        tree::append(pairs, start, lines);
        let start = start as u32;
        let lines = lines as u32;
        Ok(Outline { origin: *origin, bounds, limit: Bounds::EVERYWHERE, core, start, lines, overlap })
    }
}

/// Finds a core by shrinking the outline's box away from each line, on whichever side loses the least area.
fn find_core(points: &[Pair], mut core: [f32; 4], rule: FillRule) -> Option<Core> {
    let is_large = |[x0, y0, x1, y1]: [f32; 4]| x1 - x0 >= MIN_CORE_SIDE && y1 - y0 >= MIN_CORE_SIDE;
    let area = |[x0, y0, x1, y1]: [f32; 4]| (x1 - x0) * (y1 - y0);
    if !is_large(core) {
        return None;
    }
    for line in points.windows(2) {
        let ([from_x, from_y], [to_x, to_y]) = (coordinates(line[0]), coordinates(line[1]));
        let (left, right) = if from_x < to_x { (from_x, to_x) } else { (to_x, from_x) };
        let (top, bottom) = if from_y < to_y { (from_y, to_y) } else { (to_y, from_y) };
        let [x0, y0, x1, y1] = core;
        if (left < x1) & (x0 < right) & (top < y1) & (y0 < bottom) & !starts_polygon(line[1]) {
            let larger = |a, b| if area(b) >= area(a) { b } else { a };
            let near = larger([right, y0, x1, y1], [x0, bottom, x1, y1]);
            core = larger(near, larger([x0, y0, left, y1], [x0, y0, x1, top]));
            if !is_large(core) {
                return None;
            }
        }
    }
    // No line enters the core, so one ray to the left from its middle gives the winding number of all of it.
    let middle = 0.5 * (core[1] + core[3]);
    let crossings = points.iter().zip(&points[1..]).map(|(&from, &to)| {
        let ([from_x, from_y], [_, to_y]) = (coordinates(from), coordinates(to));
        let counts = (from_x <= core[0]) & !starts_polygon(to);
        i32::from(counts) * (i32::from(to_y > middle) - i32::from(from_y > middle))
    });
    let winding: i32 = crossings.sum();
    let is_inside = if rule == FillRule::EvenOdd { winding % 2 != 0 } else { winding != 0 };
    Some(Core { bounds: core, is_inside })
}
