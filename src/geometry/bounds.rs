//! Boxes with fractional edges.

use kurbo::{Affine, Point, Vec2};

use super::{Rect, round};

/// An axis-aligned box with fractional edges.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The left edge.
    pub x0: f64,
    /// The top edge.
    pub y0: f64,
    /// The right edge.
    pub x1: f64,
    /// The bottom edge.
    pub y1: f64,
}

// `f64::min` and `max` handle NaN, which costs several instructions and never occurs here.
fn lesser(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

fn greater(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

impl Bounds {
    /// Holds no point, and is the identity of [`Self::hull`].
    pub(crate) const EMPTY: Self = Self::new(f64::INFINITY, f64::INFINITY, -f64::INFINITY, -f64::INFINITY);

    /// Stands for the whole plane.
    pub(crate) const EVERYWHERE: Self = Self::new(-1e30, -1e30, 1e30, 1e30);

    /// A box from its edges.
    pub const fn new(x0: f64, y0: f64, x1: f64, y1: f64) -> Self {
        Self { x0, y0, x1, y1 }
    }

    pub(crate) fn of_points(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    pub(crate) const fn edges(self) -> [f64; 4] {
        [self.x0, self.y0, self.x1, self.y1]
    }

    /// The same with its edges swapped where they are the wrong way round.
    pub(crate) fn ordered(self) -> Self {
        self.hull(Self::new(self.x1, self.y1, self.x0, self.y0))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.x0 > self.x1 || self.y0 > self.y1
    }

    pub(crate) fn non_empty(self) -> Option<Self> {
        (!self.is_empty()).then_some(self)
    }

    pub(crate) fn longest_side(self) -> f64 {
        greater(self.x1 - self.x0, self.y1 - self.y0)
    }

    pub(crate) fn center(self) -> Point {
        Point::new(0.5 * (self.x0 + self.x1), 0.5 * (self.y0 + self.y1))
    }

    pub(crate) fn including(self, Point { x, y }: Point) -> Self {
        self.hull(Self::new(x, y, x, y))
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        let (x0, y0) = (lesser(self.x0, other.x0), lesser(self.y0, other.y0));
        Self::new(x0, y0, greater(self.x1, other.x1), greater(self.y1, other.y1))
    }

    pub(crate) fn intersect(self, other: Self) -> Self {
        let (x0, y0) = (greater(self.x0, other.x0), greater(self.y0, other.y0));
        let both = Self::new(x0, y0, lesser(self.x1, other.x1), lesser(self.y1, other.y1));
        both.non_empty().unwrap_or(Self::EMPTY)
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.x0 <= other.x1 && other.x0 <= self.x1 && self.y0 <= other.y1 && other.y0 <= self.y1
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.x0 <= other.x0 && self.y0 <= other.y0 && other.x1 <= self.x1 && other.y1 <= self.y1
    }

    pub(crate) fn inflated(self, x: f64, y: f64) -> Self {
        Self::new(self.x0 - x, self.y0 - y, self.x1 + x, self.y1 + y)
    }

    pub(crate) fn moved(self, by: Vec2) -> Self {
        Self::new(self.x0 + by.x, self.y0 + by.y, self.x1 + by.x, self.y1 + by.y)
    }

    /// The box around this one's transformed corners.
    pub(crate) fn transformed(self, transform: Affine) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let [a, b, c, d, e, f] = transform.as_coeffs();
        let along = |from_x: f64, from_y: f64, shift: f64| {
            let (x0, x1, y0, y1) = (from_x * self.x0, from_x * self.x1, from_y * self.y0, from_y * self.y1);
            (lesser(x0, x1) + lesser(y0, y1) + shift, greater(x0, x1) + greater(y0, y1) + shift)
        };
        let ((x0, x1), (y0, y1)) = (along(a, c, e), along(b, d, f));
        Self::new(x0, y0, x1, y1)
    }

    /// Shrunk to whole pixels.
    pub(crate) fn rounded_in(self) -> Self {
        Self::new(self.x0.ceil(), self.y0.ceil(), self.x1.floor(), self.y1.floor())
    }

    /// Grown to whole pixels. An overhang too thin to show in 8 bits, such as rounding noise, adds none.
    pub(crate) fn rounded_out(self) -> Self {
        const HALF: f64 = 0.5 - 1.0 / 4096.0;
        let [x0, y0, x1, y1] = self.inflated(HALF, HALF).edges().map(round);
        Self::new(x0, y0, x1, y1)
    }

    /// The pixels of `limit` inside this box, whose edges must be whole.
    pub(crate) fn pixels_within(self, limit: Rect) -> Rect {
        let rect = Rect::new(self.x0 as i32, self.y0 as i32, self.x1 as i32, self.y1 as i32).intersect(limit);
        // An empty rectangle can have edges so far out that moving it would overflow.
        if rect.is_empty() { Rect::EMPTY } else { rect }
    }
}

impl From<Rect> for Bounds {
    fn from(rect: Rect) -> Self {
        Self::new(rect.x0.into(), rect.y0.into(), rect.x1.into(), rect.y1.into())
    }
}
