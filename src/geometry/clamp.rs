//! Clamps polygons to a box without changing any winding number inside the box.

use kurbo::Point;

use super::{Bounds, PolygonSink};

/// Passes on polygons with whatever lay outside `limit` moved onto its border.
pub(crate) struct Clamped<'a, S> {
    sink: &'a mut S,
    limit: Bounds,
    /// The current polygon's first and latest points, as given.
    ends: Option<(Point, Point)>,
    /// The last point passed on, and one held back in case the next continues along the same border.
    sent: Option<Point>,
    held: Option<Point>,
}

impl<'a, S: PolygonSink> Clamped<'a, S> {
    pub fn new(sink: &'a mut S, limit: Bounds) -> Self {
        Self { sink, limit, ends: None, sent: None, held: None }
    }

    fn emit(&mut self, point: Point) {
        let Bounds { x0, y0, x1, y1 } = self.limit;
        let point = Point::new(point.x.clamp(x0, x1), point.y.clamp(y0, y1));
        if let Some(held) = self.held {
            let is_between = self.sent.is_some_and(|sent| {
                (sent.x == held.x && held.x == point.x) || (sent.y == held.y && held.y == point.y)
            });
            if !is_between {
                self.sink.point(held);
                self.sent = Some(held);
            }
        }
        self.held = Some(point);
    }

    /// Splits the line where it crosses the top and bottom, then each part where it crosses the sides.
    fn line(&mut self, from: Point, to: Point) {
        let Bounds { x0, y0, x1, y1 } = self.limit;
        let flip = |point: Point| Point::new(point.y, point.x);
        let across = crossed(from.y, to.y, y0, y1).map(|y| flip(crossing(flip(from), flip(to), y)));
        let mut start = from;
        for end in across.chain([to]) {
            for x in crossed(start.x, end.x, x0, x1) {
                self.emit(crossing(from, to, x));
            }
            self.emit(end);
            start = end;
        }
    }
}

/// Whichever of the borders `low` and `high` lie strictly between `from` and `to`, in the order met.
fn crossed(from: f64, to: f64, low: f64, high: f64) -> impl Iterator<Item = f64> {
    let borders = if from < to { [low, high] } else { [high, low] };
    borders.into_iter().filter(move |&border| from.min(to) < border && border < from.max(to))
}

/// The line's point at `x`. Fused products keep it accurate when both ends are very far away.
fn crossing(from: Point, to: Point, x: f64) -> Point {
    // Two shapes that run along the same line in opposite directions must get the same point.
    let (from, to) = if from.x < to.x { (from, to) } else { (to, from) };
    let product = from.x * to.y;
    let cross = to.x.mul_add(from.y, -product) - from.x.mul_add(to.y, -product);
    let y = x.mul_add(to.y - from.y, cross) / (to.x - from.x);
    Point::new(x, if y.is_nan() { from.y } else { y.clamp(from.y.min(to.y), from.y.max(to.y)) })
}

impl<S: PolygonSink> PolygonSink for Clamped<'_, S> {
    fn point(&mut self, point: Point) {
        match self.ends {
            Some((_, latest)) => self.line(latest, point),
            None => self.emit(point),
        }
        self.ends = Some((self.ends.map_or(point, |(first, _)| first), point));
    }

    fn close(&mut self) {
        let Some((first, latest)) = self.ends.take() else { return };
        self.line(latest, first);
        if let Some(held) = self.held.take() {
            self.sink.point(held);
        }
        self.sent = None;
        self.sink.close();
    }

    fn is_full(&self) -> bool {
        self.sink.is_full()
    }
}
