//! A part of the plane as spans in thin rows, which can be united, cut and subtracted.
//!
//! A span holds all that the part has anywhere in its row's height, so no thin line falls between two rows.

use std::ops::Range;

use kurbo::{Affine, Point};

use super::{
    Bounds, Clamped, FillRule, Flattener, Lens, PolygonSink, Projection, Shape, Stroker,
    largest_scale_squared,
};
use crate::base::error::Result;

/// Rows are at most this many pixels high, unless that takes more than the most rows.
const ROW_HEIGHT: f64 = 0.25;
const ROWS: Range<f64> = 16.0..8192.0;

/// Rounding noise, in pixels or in rows.
const NOISE: f64 = 1e-7;

/// Curves are followed to this many pixels.
const TOLERANCE: f64 = 1.0 / 64.0;

/// The way from some content to the pixels.
#[derive(Clone)]
pub(crate) struct Mapping {
    /// To the plane of `lens`, or without one to the pixels.
    pub transform: Affine,
    lens: Option<Lens>,
}

impl From<Affine> for Mapping {
    fn from(transform: Affine) -> Self {
        Self { transform, lens: None }
    }
}

impl Mapping {
    pub fn under(&self, inner: Affine) -> Self {
        Self { transform: self.transform * inner, lens: self.lens.clone() }
    }

    pub fn through(&self, projection: Projection) -> Self {
        Self {
            transform: Affine::IDENTITY,
            lens: Some(Lens::new(self.lens.as_ref(), self.transform, projection)),
        }
    }

    pub fn bounds(&self, bounds: Bounds) -> Bounds {
        let placed = bounds.transformed(self.transform);
        self.lens.as_ref().map_or(placed, |lens| lens.bounds(placed))
    }
}

#[derive(Clone, Copy, Debug)]
struct Span {
    row: u32,
    x0: f64,
    x1: f64,
    /// While a shape is traced: how the winding number changes from the span's left to its right.
    turns: i32,
}

/// Two sets of spans can be combined only if one was made from the other.
#[derive(Clone, Debug)]
pub(crate) struct Spans {
    /// The box that the rows divide. No span lies outside it.
    pub area: Bounds,
    rows: u32,
    /// In order, and apart.
    list: Vec<Span>,
}

impl Spans {
    /// The whole of a box.
    pub fn of_box(area: Bounds) -> Self {
        let has_area = area.x0 < area.x1 && area.y0 < area.y1;
        let rows = if has_area {
            ((area.y1 - area.y0) / ROW_HEIGHT).ceil().clamp(ROWS.start, ROWS.end) as u32
        } else {
            0
        };
        Self {
            area,
            rows,
            list: (0..rows).map(|row| Span { row, x0: area.x0, x1: area.x1, turns: 0 }).collect(),
        }
    }

    /// Nothing, in the same rows.
    pub fn emptied(&self) -> Self {
        Self { list: Vec::new(), ..*self }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// How many rows lie above `y`.
    fn depth(&self, y: f64) -> f64 {
        (y - self.area.y0) / (self.area.y1 - self.area.y0) * f64::from(self.rows)
    }

    fn rows_between(&self, top: f64, bottom: f64) -> Range<u32> {
        let noise = NOISE * (ROW_HEIGHT * f64::from(self.rows) / (self.area.y1 - self.area.y0)).min(1.0);
        ((top + noise) as u32).min(self.rows)..((bottom - noise).ceil() as u32).min(self.rows)
    }

    fn rows_of(&self, bounds: Bounds) -> Range<u32> {
        self.rows_between(self.depth(bounds.y0), self.depth(bounds.y1))
    }

    /// Where the spans of some rows are in the list.
    fn places(&self, rows: Range<u32>) -> Range<usize> {
        let start = self.list.partition_point(|span| span.row < rows.start);
        start..start + self.list[start..].partition_point(|span| span.row < rows.end)
    }

    fn places_near(&self, other: &Self) -> Range<usize> {
        let ends = other.list.first().zip(other.list.last());
        self.places(ends.map_or(0..0, |(first, last)| first.row..last.row + 1))
    }

    pub fn meets(&self, bounds: Bounds) -> bool {
        self.area.meets(bounds)
            && self.list[self.places(self.rows_of(bounds))]
                .iter()
                .any(|span| span.x0 < bounds.x1 && bounds.x0 < span.x1)
    }

    pub fn covers(&self, bounds: Bounds) -> bool {
        let rows = self.rows_of(bounds);
        let holding = self.list[self.places(rows.clone())]
            .iter()
            .filter(|span| span.x0 <= bounds.x0 && bounds.x1 <= span.x1);
        self.area.contains(bounds) && !rows.is_empty() && holding.count() == rows.len()
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self { list: parts(&self.list[self.places_near(other)], &other.list, true), ..*self }
    }

    pub fn subtract(&mut self, other: &Self) {
        let near = self.places_near(other);
        let rest = parts(&self.list[near.clone()], &other.list, false);
        self.list.splice(near, rest);
    }

    pub fn add(&mut self, other: &Self) {
        let near = self.places_near(other);
        let mut both = [&self.list[near.clone()], &other.list].concat();
        merge(&mut both);
        self.list.splice(near, both);
    }

    /// Its part that a shape covers. With `needs_all` false, that may be any piece of that part.
    pub fn within(&self, shape: &Shape, mapping: &Mapping, needs_all: bool) -> Result<Self> {
        if !self.meets(mapping.bounds(shape.bounds)) {
            return Ok(self.emptied());
        }
        // What is moved onto this border lies in no row, or beside every span.
        let limit = self.area.inflated(1.0, 1.0);
        let mut edges =
            Edges { window: self, needs_all, is_done: false, ends: None, list: Vec::new(), merged: 0 };
        let (transform, stroker) = (mapping.transform, &mut Stroker::default());
        let scale = largest_scale_squared(transform).sqrt();
        if let Some(lens) = &mapping.lens {
            let tolerance = shape.bounds.transformed(transform).longest_side() / 16384.0;
            shape.flatten(
                Flattener { transform, tolerance, visible: None },
                scale,
                stroker,
                &mut lens.projecting(&mut edges, limit),
            )?;
        } else {
            let flattener = Flattener { transform, tolerance: TOLERANCE, visible: Some(limit) };
            shape.flatten(flattener, scale, stroker, &mut Clamped::new(&mut edges, limit))?;
        }
        Ok(self.intersection(&Self { list: edges.filled(shape.rule()), ..*self }))
    }
}

/// Sorts spans, and joins those that meet.
fn merge(list: &mut Vec<Span>) {
    list.sort_unstable_by(|a, b| a.row.cmp(&b.row).then(a.x0.total_cmp(&b.x0)));
    list.dedup_by(|next, kept| {
        let meets = next.row == kept.row && next.x0 <= kept.x1;
        if meets {
            (kept.x1, kept.turns) = (kept.x1.max(next.x1), kept.turns + next.turns);
        }
        meets
    });
}

/// The parts of `spans` that lie inside `others`, or else outside them.
fn parts(spans: &[Span], mut others: &[Span], takes_inside: bool) -> Vec<Span> {
    let mut taken = Vec::new();
    for &span in spans {
        others =
            &others[others.iter().take_while(|other| (other.row, other.x1) <= (span.row, span.x0)).count()..];
        let mut take = |x0: f64, x1: f64, is_inside: bool| {
            if is_inside == takes_inside && x1 - x0 > NOISE {
                taken.push(Span { x0, x1, ..span });
            }
        };
        let mut done = span.x0;
        for other in others.iter().take_while(|other| other.row == span.row && other.x0 < span.x1) {
            take(done, other.x0, false);
            done = other.x1.min(span.x1);
            take(other.x0.max(span.x0), done, true);
        }
        take(done, span.x1, false);
    }
    taken
}

/// Collects the span that each line of some polygons takes in each row. Between those, the winding number is constant.
struct Edges<'a> {
    window: &'a Spans,
    needs_all: bool,
    is_done: bool,
    /// The current polygon's first and latest points.
    ends: Option<(Point, Point)>,
    list: Vec<Span>,
    /// The list's length when it was last merged.
    merged: usize,
}

impl Edges<'_> {
    fn line(&mut self, from: Point, to: Point) {
        let (start, end) = (self.window.depth(from.y), self.window.depth(to.y));
        let x_at = |depth: f64| from.x + (to.x - from.x) * ((depth - start) / (end - start)).clamp(0.0, 1.0);
        for row in self.window.rows_between(start.min(end), start.max(end)) {
            let top = f64::from(row);
            let [a, b] = if start == end { [from.x, to.x] } else { [x_at(top), x_at(top + 1.0)] };
            let turns = i32::from(end > top + 0.5) - i32::from(start > top + 0.5);
            self.list.push(Span { row, x0: a.min(b), x1: a.max(b), turns });
        }
        // Merging keeps a dense plot from taking memory for each of its lines.
        if self.list.len() > 2 * self.merged + (1 << 16) {
            merge(&mut self.list);
            self.merged = self.list.len();
            self.is_done = !self.needs_all && !parts(&self.window.list, &self.list, true).is_empty();
        }
    }

    fn filled(mut self, rule: FillRule) -> Vec<Span> {
        merge(&mut self.list);
        // A shape that was not traced to its end has no true winding numbers.
        let is_whole = !self.is_done;
        self.list.dedup_by(|next, kept| {
            let is_inside = if rule == FillRule::EvenOdd { kept.turns % 2 != 0 } else { kept.turns != 0 };
            let joins = is_whole && next.row == kept.row && is_inside;
            if joins {
                (kept.x1, kept.turns) = (next.x1, kept.turns + next.turns);
            }
            joins
        });
        self.list
    }
}

impl PolygonSink for Edges<'_> {
    fn point(&mut self, point: Point) {
        if let Some((_, latest)) = self.ends.filter(|_| !self.is_done) {
            self.line(latest, point);
        }
        self.ends = Some((self.ends.map_or(point, |(first, _)| first), point));
    }

    fn close(&mut self) {
        if let Some((first, _)) = self.ends {
            self.point(first);
        }
        self.ends = None;
    }

    fn is_full(&self) -> bool {
        self.is_done
    }
}
