//! Turns strokes into polygons for the non-zero rule.
//!
//! A stroke is a sum of quadrilaterals and wedges that all wind the same way, so it has no holes however
//! wide it is. Their shared edges cancel, which leaves one chain of points along each side.

pub(super) mod bounds;
pub(super) mod dash;
mod dasher;
mod pen;
pub(super) mod strands;
pub(super) mod style;

use kurbo::{CubicBez, Point, Vec2};

use self::dasher::Dasher;
use self::pen::{Pen, Side};
use self::strands::Strands;
use super::flatten::Powers;
use super::view::Segment;
use super::{Flattener, PathView, PolygonSink, Stroke};
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_STROKE_LINES;

/// A line, or a stretch of curve short enough that both sides of its stroke are straight.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    from: Point,
    to: Point,
    /// Unit directions at each end.
    start: Vec2,
    end: Vec2,
    /// How much a neighbour's join may cut off: a line's length, and 0 for anything else.
    slack: f64,
    /// Whether it continues a curve, so that the pen turns about `from` and makes no join.
    continues: bool,
}

impl Piece {
    fn line(from: Point, to: Point, continues: bool) -> Option<Self> {
        let (direction, slack) = unit(to - from)?;
        Some(Self { from, to, start: direction, end: direction, slack, continues })
    }

    /// Part of a line, whose own direction is more exact than its ends would give.
    pub fn straight(from: Point, to: Point, direction: Vec2, length: f64) -> Self {
        Self { from, to, start: direction, end: direction, slack: length, continues: false }
    }

    /// No length, only a direction for a cap or a join to use.
    fn pivot(at: Point, direction: Vec2, continues: bool) -> Self {
        Self { from: at, to: at, start: direction, end: direction, slack: 0.0, continues }
    }
}

pub(super) fn unit(vector: Vec2) -> Option<(Vec2, f64)> {
    let length = vector.hypot2().sqrt();
    (length > 0.0).then(|| (vector * length.recip(), length))
}

/// How often a stretch of curve is halved to follow a tight turn. What is left is treated as a cusp.
const MAX_HALVINGS: u32 = 12;

/// The points that each straight piece may add to a side before they count towards the limit.
const FREE_POINTS: usize = 32;

/// Working memory for stroking.
#[derive(Default)]
pub(crate) struct Stroker {
    pieces: Vec<Piece>,
    sides: [Side; 2],
    strands: Strands,
    /// How many of the pieces come from curves.
    curved: usize,
    /// A pen far wider than the picture brings all of a vast curve into it, and makes each join a vast arc.
    is_past_limit: bool,
}

impl Stroker {
    pub fn stroke(
        &mut self,
        path: PathView,
        style: &Stroke,
        to: &Flattener,
        sink: &mut impl PolygonSink,
    ) -> Result<()> {
        let Some(pen) = Pen::new(style, to) else { return Ok(()) };
        self.strands = Strands::default();
        let mut dashed = Ok(());
        match &style.dash {
            Some(dash) => dashed = Dasher::new(dash, &pen).stroke(path, self, sink),
            None => self.stroke_solid(path, &pen, sink),
        }
        let fits = !self.is_past_limit;
        if !fits {
            *self = Self::default();
        }
        ensure!(
            fits,
            LimitExceeded,
            "the curves and joins of a stroke's subpath flatten to more than the limit of {MAX_STROKE_LINES} lines"
        );
        dashed
    }

    fn stroke_solid(&mut self, path: PathView, pen: &Pen, sink: &mut impl PolygonSink) {
        let mut last_point = Point::ZERO;
        path.for_each_segment(
            |point| point,
            |segment| match segment {
                Segment::Line(from, to) => {
                    self.pieces.extend(Piece::line(from, to, false));
                    last_point = to;
                }
                Segment::Curve(curve) => {
                    self.add_curve(curve, pen);
                    last_point = curve.p3;
                }
                Segment::End { closed } => self.end_subpath(pen, closed, last_point, sink),
            },
        );
    }

    /// Outlines what has been added, or if nothing has, a dot.
    fn end_subpath(&mut self, pen: &Pen, closed: bool, dot: Point, sink: &mut impl PolygonSink) {
        let is_dot = self.pieces.is_empty();
        if is_dot {
            self.pieces.push(Piece::pivot(dot, Vec2::new(1.0, 0.0), false));
        }
        if !self.is_past_limit {
            self.outline(pen, closed && !is_dot, sink);
        }
        self.pieces.clear();
        self.curved = 0;
    }

    pub(super) fn add_piece(&mut self, piece: Piece) {
        self.pieces.push(piece);
    }

    fn add_curve(&mut self, curve: CubicBez, pen: &Pen) {
        let Some((start, end)) = end_directions(curve).filter(|_| !self.is_past_limit) else { return };
        let straight = self.pieces.len() - self.curved;
        self.pieces.push(Piece::pivot(curve.p0, start, false));
        pen.flattener.split(curve, Some(pen.flattener.transform), pen.reach, &mut |part, steps| {
            self.add_part(part, steps, pen);
            self.curved = self.pieces.len() - straight;
            self.is_past_limit = self.curved > MAX_STROKE_LINES;
            !self.is_past_limit
        });
        if self.pieces.last().is_some_and(|piece| piece.end != end) {
            self.pieces.push(Piece::pivot(curve.p3, end, true));
        }
    }

    fn add_part(&mut self, part: CubicBez, steps: u32, pen: &Pen) {
        let Some((start, end)) = end_directions(part).filter(|_| steps > 0) else {
            return self.pieces.extend(Piece::line(part.p0, part.p3, true));
        };
        let curve = Powers::of(part);
        let step = f64::from(steps).recip();
        let mut from = Sample { t: 0.0, point: part.p0, direction: start };
        for index in 1..=steps {
            let to = match index < steps {
                true => Sample::at(&curve, f64::from(index) * step, from.direction),
                false => Sample { t: 1.0, point: part.p3, direction: end },
            };
            self.add_stretch(&curve, from, to, pen, MAX_HALVINGS);
            from = to;
        }
    }

    #[inline(always)]
    fn add_stretch(&mut self, curve: &Powers, from: Sample, to: Sample, pen: &Pen, halvings: u32) {
        let chord = to.point - from.point;
        let along = from.direction.dot(chord).min(to.direction.dot(chord));
        let length_squared = chord.hypot2();
        let is_flat = (along > 0.0) & (along * along >= pen.flat * pen.flat * length_squared);
        // Where the pen is wider than the turn, the inner side would run backwards.
        let is_gentle = pen.radius * (to.direction - from.direction).cross(chord).abs() < length_squared;
        if is_flat & is_gentle {
            let (start, end) = (from.direction, to.direction);
            self.pieces.push(Piece {
                from: from.point,
                to: to.point,
                start,
                end,
                slack: 0.0,
                continues: true,
            });
        } else {
            self.add_tight_stretch(curve, [from, to], is_flat, pen, halvings);
        }
    }

    fn add_tight_stretch(
        &mut self,
        curve: &Powers,
        [from, to]: [Sample; 2],
        is_flat: bool,
        pen: &Pen,
        halvings: u32,
    ) {
        let chord = Piece::line(from.point, to.point, true);
        if is_flat {
            return self.pieces.extend(chord.map(|line| Piece { slack: 0.0, ..line }));
        }
        if halvings == 0 {
            return self.pieces.extend(chord);
        }
        let middle = Sample::at(curve, 0.5 * (from.t + to.t), from.direction);
        self.add_stretch(curve, from, middle, pen, halvings - 1);
        self.add_stretch(curve, middle, to, pen, halvings - 1);
    }

    fn outline(&mut self, pen: &Pen, closed: bool, sink: &mut impl PolygonSink) {
        let (first, last) = (self.pieces[0], self.pieces[self.pieces.len() - 1]);
        if closed {
            // If every join of a loop cut its overlap away, a point inside them all would be left bare.
            self.pieces[0].slack *= 0.5;
        }
        let most = MAX_STROKE_LINES + FREE_POINTS * (self.pieces.len() - self.curved);
        let Self { pieces, sides, strands, .. } = self;
        sides.iter_mut().for_each(Vec::clear);
        strands.start(first.start);
        strands.follow(first.start, first.end);
        let first_strand = strands.current;
        if !closed {
            pen.across(first.from, normal(first.start), first_strand, sides);
        }
        for pair in pieces.windows(2) {
            if !pen.join(&pair[0], &pair[1], strands.current, sides) {
                strands.start(pair[1].start);
            }
            strands.follow(pair[1].start, pair[1].end);
            if sides[0].len().max(sides[1].len()) > most {
                self.is_past_limit = true;
                return;
            }
        }
        if closed {
            pen.join(&pieces[pieces.len() - 1], &pieces[0], strands.current, sides);
        } else {
            pen.across(last.to, normal(last.end), strands.current, sides);
        }

        let [outward, back] = sides;
        if closed {
            // The last point of a side is where its first line starts.
            outward.insert(0, outward[outward.len() - 1]);
            back.insert(0, back[back.len() - 1]);
        } else {
            pen.cap(last.to, last.end, strands.current, outward);
        }
        // Backwards, the line that leads to a point is the one that led from it.
        back.reverse();
        back.iter_mut().fold(strands.current, |leading, (_, strand)| std::mem::replace(strand, leading));
        if !closed {
            pen.cap(first.from, -first.start, first_strand, back);
            back.push(outward[0]);
        }
        let transform = pen.flattener.transform;
        for (side, ends_polygon) in [(outward, closed), (back, true)] {
            sink.stroke_points(side.iter().map(|&(point, strand)| (transform * point, strand)));
            if ends_polygon {
                sink.close();
            }
        }
    }
}

/// A point of a curve and its unit direction there.
#[derive(Clone, Copy)]
struct Sample {
    t: f64,
    point: Point,
    direction: Vec2,
}

impl Sample {
    #[inline(always)]
    fn at(curve: &Powers, t: f64, at_cusp: Vec2) -> Self {
        let direction = unit(curve.velocity(t)).map_or(at_cusp, |(direction, _)| direction);
        Self { t, point: curve.point(t), direction }
    }
}

pub(super) fn end_directions(CubicBez { p0, p1, p2, p3 }: CubicBez) -> Option<(Vec2, Vec2)> {
    let (start, _) = [p1, p2, p3].into_iter().find_map(|point| unit(point - p0))?;
    let (end, _) = [p2, p1, p0].into_iter().find_map(|point| unit(p3 - point))?;
    Some((start, end))
}

pub(super) fn normal(direction: Vec2) -> Vec2 {
    Vec2::new(direction.y, -direction.x)
}
