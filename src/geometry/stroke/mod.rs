//! Converts strokes to polygons, to be filled by the non-zero rule.
//!
//! The *pen* is a line as long as the stroke is wide, held at right angles to the path. A stroke is the sum of the
//! quadrilaterals that the pen sweeps and the wedges at its joins and caps. They all wind the same way, so they may
//! overlap but never cancel, and the stroke has no holes however wide it is. Their shared edges do cancel, which
//! leaves one chain of points along each side. For each subpath:
//!
//! 1. Cut the subpath into [`Piece`]s, along which both sides are straight. A curve takes the flattener's steps,
//!    and a step is halved again while the pen rotates too far within it.
//! 2. Walk the pieces, and add points to both sides where each meets the next (`pen.rs`). Each line is labelled
//!    with a *strand* (`strands.rs`), which later tells where the stroke may overlap itself.
//! 3. Reverse the second side. An open subpath becomes one polygon: side, cap, side, cap. A closed subpath becomes
//!    two polygons, one for each side.
//!
//! Points stay in the path's space until they go to the sink, so the transform stretches the pen too.
//!
//! `style.rs` and `dash.rs` hold the options. `dasher.rs` replaces step 1 for a dashed stroke, and passes on each
//! dash as a subpath. `bounds.rs` measures a stroke without building it.

pub(super) mod bounds;
pub(super) mod dash;
mod dasher;
mod pen;
pub(super) mod strands;
pub(super) mod style;
#[cfg(test)]
mod tests;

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
    /// How much of the piece's length the inside of a join may cut off: all of a line, and none of a curve.
    slack: f64,
    /// Whether the piece continues a curve. If so, the pen rotates about `from`, whatever the style's join.
    continues: bool,
}

impl Piece {
    fn line(from: Point, to: Point, continues: bool) -> Option<Self> {
        let (direction, slack) = unit(to - from)?;
        Some(Self { from, to, start: direction, end: direction, slack, continues })
    }

    /// Part of a line. It takes the whole line's direction, which is more exact than one found from the part's
    /// ends.
    pub fn straight(from: Point, to: Point, direction: Vec2, length: f64) -> Self {
        Self { from, to, start: direction, end: direction, slack: length, continues: false }
    }

    /// A piece of no length, which only gives a cap or a join its direction.
    fn pivot(at: Point, direction: Vec2, continues: bool) -> Self {
        Self { from: at, to: at, start: direction, end: direction, slack: 0.0, continues }
    }
}

/// A vector's unit direction and its length, unless the length is 0.
pub(super) fn unit(vector: Vec2) -> Option<(Vec2, f64)> {
    let length = vector.hypot2().sqrt();
    (length > 0.0).then(|| (vector * length.recip(), length))
}

/// How often a stretch of curve is halved to follow a tight turn. What is left is treated as a cusp.
const MAX_HALVINGS: u32 = 12;

/// Each straight piece may add this many points to a side without counting towards [`MAX_STROKE_LINES`].
const FREE_POINTS: usize = 32;

/// Working memory for stroking.
#[derive(Default)]
pub(crate) struct Stroker {
    pieces: Vec<Piece>,
    sides: [Side; 2],
    strands: Strands,
    /// How many of the pieces come from curves.
    curved: usize,
    /// Set when a subpath needs too many lines. Culling cannot prevent that: with a pen far wider than the picture,
    /// all of a vast curve is visible, and each join is a vast arc.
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
        let Some(pen) = Pen::new(path, style, to) else { return Ok(()) };
        self.strands = Strands::default();
        let mut dashed = Ok(());
        match &style.dash {
            Some(dash) => dashed = Dasher::new(dash, &pen).stroke(path, self, sink),
            None => self.stroke_solid(path, &pen, sink),
        }
        let fits = !self.is_past_limit;
        if !fits {
            // Frees the oversized buffers, and clears the flag.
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
                Segment::Curve(_) if sink.is_full() => {}
                Segment::Curve(curve) => {
                    self.add_curve(curve, pen);
                    last_point = curve.p3;
                }
                Segment::End { closed } => self.end_subpath(pen, closed, last_point, sink),
            },
        );
    }

    /// Sends the polygons of the pieces added so far to `sink`. With no pieces, it draws only the caps, at `dot`.
    fn end_subpath(&mut self, pen: &Pen, closed: bool, dot: Point, sink: &mut impl PolygonSink) {
        let is_dot = self.pieces.is_empty();
        if is_dot {
            self.pieces.push(Piece::pivot(dot, Vec2::new(1.0, 0.0), false));
        }
        if !self.is_past_limit && !sink.is_full() {
            self.outline(pen, closed && !is_dot, sink);
        }
        self.pieces.clear();
        self.curved = 0;
    }

    pub(super) fn add_piece(&mut self, piece: Piece) {
        self.pieces.push(piece);
    }

    /// Adds a curve's pieces. Pivots at the ends give joins and caps the curve's exact tangents.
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

    /// Adds part of a curve in equal steps of its parameter. A hidden part has 0 steps, and becomes its chord.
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

    /// Adds the curve between two samples, as one piece if the pen can follow it that way.
    #[inline(always)]
    fn add_stretch(&mut self, curve: &Powers, from: Sample, to: Sample, pen: &Pen, halvings: u32) {
        let chord = to.point - from.point;
        let along = from.direction.dot(chord).min(to.direction.dot(chord));
        let length_squared = chord.hypot2();
        // Flat: the tangents at both ends are so near the chord that straight sides are within the tolerance.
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

    /// Halves a stretch until it is flat, and then adds its chord. The pen rotates on the spot between such chords.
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

    /// Builds both sides from the pieces, and sends them to `sink`: steps 2 and 3 of the module's description.
    fn outline(&mut self, pen: &Pen, closed: bool, sink: &mut impl PolygonSink) {
        let (first, last) = (self.pieces[0], self.pieces[self.pieces.len() - 1]);
        if closed {
            // An inner join may cut away an area that both its pieces cover. If every join of a loop did so, a
            // point inside all those areas would be left uncovered.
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
        let [start_cap, end_cap] = pen.style.caps();
        if closed {
            // The last point of a side is where its first line starts.
            outward.insert(0, outward[outward.len() - 1]);
            back.insert(0, back[back.len() - 1]);
        } else {
            pen.cap(end_cap, last.to, last.end, strands.current, outward);
        }
        // Each point carries the strand of the line that leads to it, so reversing a side shifts the strands by
        // one.
        back.reverse();
        back.iter_mut().fold(strands.current, |leading, (_, strand)| std::mem::replace(strand, leading));
        if !closed {
            pen.cap(start_cap, first.from, -first.start, first_strand, back);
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
    /// `at_cusp` is the direction to use if the curve has no velocity at `t`.
    #[inline(always)]
    fn at(curve: &Powers, t: f64, at_cusp: Vec2) -> Self {
        let direction = unit(curve.velocity(t)).map_or(at_cusp, |(direction, _)| direction);
        Self { t, point: curve.point(t), direction }
    }
}

/// A curve's unit tangents at its start and end, or `None` if all its control points coincide.
pub(super) fn end_directions(CubicBez { p0, p1, p2, p3 }: CubicBez) -> Option<(Vec2, Vec2)> {
    let (start, _) = [p1, p2, p3].into_iter().find_map(|point| unit(point - p0))?;
    let (end, _) = [p2, p1, p0].into_iter().find_map(|point| unit(p3 - point))?;
    Some((start, end))
}

/// A direction rotated by a quarter turn, to its left when y points down.
pub(super) fn normal(direction: Vec2) -> Vec2 {
    Vec2::new(direction.y, -direction.x)
}
