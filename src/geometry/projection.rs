//! Perspective: transforms of 3 x 3, and the cutting of what they carry behind the eye.

use std::fmt::Display;

use kurbo::{Affine, Point, Vec2};
use smallvec::SmallVec;

use super::{Bounds, PolygonSink, all_within, check_numbers, largest_scale_squared};
use crate::base::error::Result;
use crate::base::matrix::{IDENTITY, Matrix, dot, inverse, product};

/// Content that comes near the eye grows without end. It is cut this far from the origin.
const FAR: Bounds = Bounds::new(-1e12, -1e12, 1e12, 1e12);

/// A box with an edge beyond this stands for the whole plane, and is too large to be cut precisely.
const MAX_CUT: f64 = 1e29;

/// A point as `x`, `y` and `w`, or a half plane as the factors whose sum is not negative inside it.
type Triple = [f64; 3];

/// A transform with perspective. It takes the column `(x, y, 1)` to `(X, Y, w)`, which stands for `(X / w, Y / w)`.
///
/// A point whose `w` is not positive lies behind the eye, and is not drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection(Matrix);

impl Projection {
    /// It changes nothing.
    pub const IDENTITY: Self = Self(IDENTITY);

    /// A projection from the rows of its matrix.
    pub const fn new(rows: [[f64; 3]; 3]) -> Self {
        Self(rows)
    }

    /// The rows of its matrix.
    pub const fn rows(self) -> [[f64; 3]; 3] {
        self.0
    }

    /// Where a point goes, unless it lies behind the eye.
    pub fn map(self, point: Point) -> Option<Point> {
        let [x, y, w] = self.triple(point);
        (w > 0.0).then(|| Point::new(x / w, y / w))
    }

    /// The same transform, if it has no perspective.
    pub fn to_affine(self) -> Option<Affine> {
        let [[a, c, e], [b, d, f], [across, down, w]] = self.0;
        (across == 0.0 && down == 0.0 && w > 0.0)
            .then(|| Affine::new([a, b, c, d, e, f].map(|factor| factor / w)))
    }

    pub(crate) fn check(self, name: impl Display) -> Result<()> {
        check_numbers(self.0.as_flattened(), name)
    }

    /// A move by whole units, and the projection that comes before it. Moving the result changes only the first.
    pub(crate) fn split(self) -> (Affine, Self) {
        let [x, y, w] = self.triple(Point::ZERO);
        let whole = Vec2::new(x / w, y / w).floor();
        let whole = if all_within(&[whole.x, whole.y], 1e6) { whole } else { Vec2::ZERO };
        (Affine::translate(whole), Self::from(Affine::translate(-whole)) * self)
    }

    fn triple(self, Point { x, y }: Point) -> Triple {
        self.0.map(|row| dot(row, [x, y, 1.0]))
    }
}

impl From<Affine> for Projection {
    fn from(transform: Affine) -> Self {
        let [a, b, c, d, e, f] = transform.as_coeffs();
        Self([[a, c, e], [b, d, f], [0.0, 0.0, 1.0]])
    }
}

/// The right one is applied first.
impl std::ops::Mul for Projection {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        Self(product(self.0, first.0))
    }
}

/// All the projections from a *plane* to the pixels, taken together.
#[derive(Clone, Debug)]
pub(crate) struct Lens {
    pub projection: Projection,
    /// For each inner projection, the pixels that lie in front of its eye. Without these, what lies behind two eyes
    /// would show.
    cuts: SmallVec<[Triple; 1]>,
}

impl Lens {
    /// The lens for a projection that is placed by `transform`, in the plane of `outer` or else among the pixels.
    pub fn new(outer: Option<&Self>, transform: Affine, projection: Projection) -> Self {
        let Some(outer) = outer else {
            return Self { projection: Projection::from(transform) * projection, cuts: SmallVec::new() };
        };
        let mut lens = outer.under(transform);
        lens.cuts.push(inverse(lens.projection.0)[2]);
        Self { projection: lens.projection * projection, ..lens }
    }

    /// The lens for content that `transform` places in the plane.
    pub fn under(&self, transform: Affine) -> Self {
        Self { projection: self.projection * transform.into(), cuts: self.cuts.clone() }
    }

    /// From the pixels to the plane. `None` if the plane is seen edge on.
    pub fn inverse(&self) -> Option<Projection> {
        Some(Projection(inverse(self.projection.0))).filter(|it| all_within(it.0.as_flattened(), f64::MAX))
    }

    /// The affine transform that the lens comes to around a point of the plane.
    pub fn tangent(&self, point: Point) -> Affine {
        let [x, y, w] = self.projection.triple(point);
        let [[a, c, _], [b, d, _], [across, down, _]] = self.projection.0;
        let (x, y) = (x / w, y / w);
        let linear = [a - x * across, b - y * across, c - x * down, d - y * down].map(|factor| factor / w);
        Affine::new([linear[0], linear[1], linear[2], linear[3], x, y]).pre_translate(-point.to_vec2())
    }

    /// The same around the point that a pixel shows, if it shows one.
    pub fn tangent_at_pixel(&self, pixel: Point) -> Option<Affine> {
        Some(self.tangent(self.inverse()?.map(pixel)?)).filter(Affine::is_finite)
    }

    /// One affine transform that stands for the lens all over a box of the plane.
    pub fn typical(&self, bounds: Bounds) -> Affine {
        let depth = |point: Point| self.projection.triple(point)[2];
        let furthest =
            corners(bounds).into_iter().max_by(|a, b| depth(*a).total_cmp(&depth(*b))).unwrap_or_default();
        let point = match bounds.center() {
            _ if !all_within(&bounds.edges(), MAX_CUT) => Point::ZERO,
            center if 4.0 * depth(center) < depth(furthest) => center.midpoint(furthest),
            center => center,
        };
        Some(self.tangent(point)).filter(Affine::is_finite).unwrap_or(Affine::IDENTITY)
    }

    /// The box around all that shows of a box of the plane.
    pub fn bounds(&self, bounds: Bounds) -> Bounds {
        if bounds.is_empty() || !all_within(&bounds.edges(), MAX_CUT) {
            return bounds.non_empty().map_or(bounds, |_| FAR);
        }
        if let ([Some(a), Some(b), Some(c), Some(d)], []) =
            (corners(bounds).map(|corner| self.projection.map(corner)), &self.cuts[..])
        {
            return Bounds::of_points([a, b, c, d]).intersect(FAR);
        }
        let mut hull = Bounds::EMPTY;
        self.project_box(bounds, FAR, &mut hull);
        hull
    }

    /// For the part of a box that shows within `limit`: the box around it in the plane, and the tangent where it is
    /// magnified most.
    pub fn survey(&self, bounds: Bounds, limit: Bounds) -> Option<(Bounds, Affine)> {
        let to_plane = self.inverse()?;
        let mut shown = Corners::new();
        self.project_box(bounds, limit, &mut shown);
        // Where the box reaches to the horizon, its far corners are lost to rounding.
        let points = shown.iter().map(|&pixel| to_plane.map(pixel));
        let visible = points.clone().try_fold(Bounds::EMPTY, |hull, point| Some(hull.including(point?)));
        let tangents = points.flatten().map(|point| self.tangent(point)).filter(Affine::is_finite);
        let largest =
            tangents.max_by(|a, b| largest_scale_squared(*a).total_cmp(&largest_scale_squared(*b)))?;
        Some((visible.unwrap_or(bounds), largest))
    }

    fn project_box(&self, bounds: Bounds, limit: Bounds, sink: &mut impl PolygonSink) {
        let mut projecting = self.projecting(sink, limit);
        projecting.points(corners(bounds).into_iter());
        projecting.close();
    }

    /// A sink for polygons of the plane, which passes on what shows of them within `limit`.
    pub fn projecting<'a, S: PolygonSink>(&self, sink: &'a mut S, limit: Bounds) -> Projecting<'a, S> {
        let Bounds { x0, y0, x1, y1 } = limit;
        // Nothing behind the eye lies inside all four.
        let sides = [[1.0, 0.0, -x0], [-1.0, 0.0, x1], [0.0, 1.0, -y0], [0.0, -1.0, y1]];
        let stages =
            self.cuts.iter().copied().chain(sides).map(|plane| Stage { plane, ends: None }).collect();
        Projecting { sink, projection: self.projection, limit, stages }
    }
}

fn corners(Bounds { x0, y0, x1, y1 }: Bounds) -> [Point; 4] {
    [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from)
}

type Corners = SmallVec<[Point; 8]>;

impl PolygonSink for Corners {
    fn point(&mut self, point: Point) {
        self.push(point);
    }

    fn close(&mut self) {}
}

/// Cuts polygons to one half plane after another, before their points are divided. That keeps every winding number.
pub(crate) struct Projecting<'a, S> {
    sink: &'a mut S,
    projection: Projection,
    limit: Bounds,
    stages: SmallVec<[Stage; 5]>,
}

struct Stage {
    plane: Triple,
    /// The first and the latest point that it was given of the current polygon.
    ends: Option<[Triple; 2]>,
}

/// Where a line crosses the edge of a half plane. It does not depend on the line's direction, so neighbours agree.
fn crossing(plane: Triple, ends: [Triple; 2]) -> Option<Triple> {
    let [inside, outside] = if dot(plane, ends[0]) >= 0.0 { ends } else { [ends[1], ends[0]] };
    let (depth, excess) = (dot(plane, inside), -dot(plane, outside));
    let shares = [excess, depth].map(|distance| distance / (depth + excess));
    (depth >= 0.0 && excess > 0.0)
        .then(|| [0, 1, 2].map(|at| inside[at] * shares[0] + outside[at] * shares[1]))
}

impl<S: PolygonSink> Projecting<'_, S> {
    fn add(&mut self, index: usize, point @ [x, y, w]: Triple) {
        let Some(Stage { plane, ends }) = self.stages.get_mut(index) else {
            let (Bounds { x0, y0, x1, y1 }, w) = (self.limit, w.max(f64::MIN_POSITIVE));
            return self.sink.point(Point::new((x / w).max(x0).min(x1), (y / w).max(y0).min(y1)));
        };
        let plane = *plane;
        let before = ends.replace([ends.map_or(point, |[first, _]| first), point]);
        if let Some(crossed) = before.and_then(|[_, latest]| crossing(plane, [latest, point])) {
            self.add(index + 1, crossed);
        }
        if dot(plane, point) >= 0.0 {
            self.add(index + 1, point);
        }
    }
}

impl<S: PolygonSink> PolygonSink for Projecting<'_, S> {
    fn point(&mut self, point: Point) {
        self.add(0, self.projection.triple(point));
    }

    fn close(&mut self) {
        for index in 0..self.stages.len() {
            let Stage { plane, ends } = &mut self.stages[index];
            if let Some(crossed) = ends.take().and_then(|ends| crossing(*plane, ends)) {
                self.add(index + 1, crossed);
            }
        }
        self.sink.close();
    }

    fn is_full(&self) -> bool {
        self.sink.is_full()
    }
}
