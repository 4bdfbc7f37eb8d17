//! The points that a pen adds to the two sides of a stroke, at joins and caps.

use std::f64::consts::FRAC_PI_2;

use kurbo::{Point, Vec2};

use super::strands::Strand;
use super::{Piece, normal, unit};
use crate::geometry::{Bounds, Cap, Flattener, Join, PathView, Stroke, largest_scale_squared};

/// Points in the path's direction, each with the strand of the line that leads to it.
pub(super) type Side = Vec<(Point, Strand)>;

/// A stroke's style, with the measures that follow from its width and the flattener's tolerance.
pub(super) struct Pen<'a> {
    pub style: &'a Stroke,
    pub flattener: &'a Flattener,
    pub radius: f64,
    /// The largest radius, in any direction, after the transform.
    pub reach: f64,
    /// The cosine of half the widest arc of the pen that one line may stand for.
    pub flat: f64,
}

impl<'a> Pen<'a> {
    /// Returns `None` if the stroke has no width after the transform.
    pub fn new(path: PathView, style: &'a Stroke, flattener: &'a Flattener) -> Option<Self> {
        let radius = 0.5 * style.width;
        let reach = radius * largest_scale_squared(flattener.transform).sqrt();
        // The floor keeps the arcs of an absurdly wide pen to some thousands of lines.
        let flat = 1.0 - (flattener.tolerance / visible_reach(path, flattener, reach)).clamp(1e-8, 0.25);
        (reach != 0.0).then_some(Self { style, flattener, radius, reach, flat })
    }

    /// The number of lines in the polygon of one straight dash.
    pub fn lines_per_dash(&self) -> u64 {
        let per_cap = self.style.caps().map(|cap| match cap {
            Cap::Butt => 1,
            Cap::Round => ((FRAC_PI_2 / self.flat.acos()).ceil() as u64).next_power_of_two(),
            Cap::Square => 3,
        });
        2 + per_cap[0] + per_cap[1]
    }

    /// Adds both ends of the pen. The first side is that of [`normal`].
    #[inline(always)]
    pub fn across(&self, at: Point, normal: Vec2, strand: Strand, [first, second]: &mut [Side; 2]) {
        first.push((at + normal * self.radius, strand));
        second.push((at - normal * self.radius, strand));
    }

    /// Adds the points where two pieces meet, and returns whether they meet smoothly. `strand` is that of `before`.
    #[inline(always)]
    pub fn join(&self, before: &Piece, after: &Piece, strand: Strand, sides: &mut [Side; 2]) -> bool {
        if before.end == after.start {
            self.across(after.from, normal(after.start), strand, sides);
            return true;
        }
        self.corner(before, after, strand, sides)
    }

    /// Joins two pieces whose directions differ. Returns true if the turn is too slight to need a join.
    fn corner(&self, before: &Piece, after: &Piece, strand: Strand, sides: &mut [Side; 2]) -> bool {
        let at = after.from;
        let from = normal(before.end);
        let to = normal(after.start);
        let (sine, cosine) = (before.end.cross(after.start), before.end.dot(after.start));
        // From the corner to where the two pieces' first sides intersect, in radii.
        let to_miter = || (from + to) * (1.0 + cosine).recip();
        if cosine > 0.0 && sine * sine < 1e-3 * (1.0 - self.flat).powi(2) {
            self.across(at, to_miter(), strand, sides);
            return true;
        }
        let outer = usize::from(sine < 0.0);
        let inner = 1 - outer;
        let turn = [1.0, -1.0][outer];
        let radius = turn * self.radius;

        // The outer side gets the join's shape. A round join that is flat enough is drawn as a miter.
        let side = &mut sides[outer];
        let are_lines = (before.slack > 0.0) & (after.slack > 0.0);
        let join = if after.continues { Join::Round } else { self.style.join };
        let is_mitered = match join {
            Join::Miter | Join::MiterClip => self.style.is_within_miter_limit(cosine),
            Join::Round => are_lines & (0.5 * (1.0 + cosine) >= self.flat * self.flat),
            Join::Bevel => false,
        };
        if is_mitered && are_lines {
            side.push((at + to_miter() * radius, strand));
        } else {
            // Unless both pieces are lines, the miter's tip is not in line with their sides, so their ends are
            // needed too.
            side.push((at + from * radius, strand));
            if is_mitered {
                side.push((at + to_miter() * radius, strand));
            } else if join == Join::Round {
                self.arc(Arc { center: at, radius, turn, strand }, from, to, side);
            } else if join == Join::MiterClip {
                let past = self.style.clipped_miter_side(cosine);
                let cut = [at + from * radius + before.end * past, at + to * radius - after.start * past];
                side.extend(cut.map(|point| (point, strand)));
            }
            side.push((at + to * radius, strand));
        }

        // On the inner side the pieces overlap. If both are long enough to hold the overlap, the side stops where
        // their edges intersect. Otherwise it *folds*: it detours through the corner, which keeps both pieces
        // whole.
        let side = &mut sides[inner];
        let radius = -radius;
        let overlap = self.radius * sine.abs();
        let bend = 1.0 + cosine.min(0.0);
        if (cosine > -0.999) & (overlap <= before.slack * bend) & (overlap <= after.slack * bend) {
            side.push((at + to_miter() * radius, strand));
            return false;
        }
        side.extend([(at + from * radius, strand), (at, Strand::FOLD), (at + to * radius, Strand::FOLD)]);
        if after.continues {
            // As the pen rotates within a curve, its inner half sweeps a wedge too.
            self.arc(Arc { center: at, radius, turn: -turn, strand: Strand::FOLD }, to, from, side);
            side.extend([at + from * radius, at, at + to * radius].map(|point| (point, Strand::FOLD)));
        }
        false
    }

    /// Adds a cap's points, which lie between the ends of the two sides.
    pub fn cap(&self, cap: Cap, at: Point, outward: Vec2, strand: Strand, side: &mut Side) {
        let across = normal(outward);
        let radius = self.radius;
        match cap {
            Cap::Butt => {}
            Cap::Round => self.arc(Arc { center: at, radius, turn: 1.0, strand }, across, -across, side),
            Cap::Square => {
                side.extend([outward + across, outward - across].map(|to| (at + to * radius, strand)))
            }
        }
    }

    /// Adds the points strictly inside an arc of at most half a circle.
    #[inline]
    fn arc(&self, arc: Arc, from: Vec2, to: Vec2, side: &mut Side) {
        if 0.5 * (1.0 + from.dot(to)) < self.flat * self.flat {
            self.halve_arc(arc, from, to, side);
        }
    }

    fn halve_arc(&self, arc: Arc, from: Vec2, to: Vec2, side: &mut Side) {
        let Some((middle, _)) = unit(normal(to - from) * arc.turn) else { return };
        self.arc(arc, from, middle, side);
        side.push((arc.center + middle * arc.radius, arc.strand));
        self.arc(arc, middle, to, side);
    }
}

/// How much of a pen's `reach` must be accurate. The ends of a pen far wider than the visible box are never seen, and
/// following them closely would send a line across that box for each of thousands of tiny turns.
#[inline]
fn visible_reach(path: PathView, flattener: &Flattener, reach: f64) -> f64 {
    let Some(visible) = flattener.visible.filter(|visible| reach > visible.longest_side()) else {
        return reach;
    };
    let transform = flattener.transform;
    let both = Bounds::of_points(path.points.iter().map(|&point| transform * point)).hull(visible);
    let elongation = largest_scale_squared(transform) / transform.determinant().abs();
    // No visible point is 1.42 sides from the path, and the chords of an arc keep 0.75 of its radius.
    reach.min(2.0 * both.longest_side() * elongation)
}

#[derive(Clone, Copy)]
struct Arc {
    center: Point,
    radius: f64,
    /// 1 or -1: the direction in which the arc turns.
    turn: f64,
    strand: Strand,
}
