//! Recognises circles, in every form that a scene keeps or stores them in.

use kurbo::Point;

use super::{Bounds, Figure, PathView, Primitive};

/// A path is a circle if each point is within this share of the radius of where a circle has it.
const SLACK: f64 = 1e-6;

/// A radius must exceed this share of the centre's coordinates, or rounding errors would be larger than `SLACK`.
const MIN_RADIUS: f64 = 1e-8;

/// A circle's path has this many points, and the bottom one is at this index.
const POINTS: usize = 25;
const BOTTOM: usize = 6;

impl Figure<'_> {
    /// The figure's centre and radius, if it is a circle as [`Primitive::circle`] makes them.
    #[inline]
    pub fn circle(self) -> Option<(Point, f64)> {
        match self {
            Self::Primitive(Primitive::Rect(_)) => None,
            Self::Primitive(Primitive::Round(centers, radius)) => match centers.longest_side() {
                // The radius is rounded as it would be in the path, so that both forms agree.
                0.0 => through(Point::new(centers.x0, centers.y0), centers.x0 + radius),
                side if side > radius => None,
                _ => self.with_path(of_path),
            },
            _ => self.with_path(of_path),
        }
    }
}

fn through(center: Point, right: f64) -> Option<(Point, f64)> {
    let radius = right - center.x;
    (radius > MIN_RADIUS * (center.x.abs() + center.y.abs())).then_some((center, radius))
}

fn of_path(path: PathView) -> Option<(Point, f64)> {
    let points: &[Point; POINTS] = path.points.try_into().ok()?;
    let (center, radius) = through(Point::new(points[BOTTOM].x, points[0].y), points[0].x)?;
    let is_near = |(own, ideal): (&Point, &Point)| own.distance_squared(*ideal) <= (SLACK * radius).powi(2);
    let is_circle = Primitive::Round(Bounds::of_points([center]), radius)
        .with_path(|ideal| ideal.verbs == path.verbs && points.iter().zip(ideal.points).all(is_near));
    is_circle.then_some((center, radius))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A stored scene holds its primitives as paths, and must give the same pixels.
    #[test]
    fn a_primitive_and_its_path_agree() {
        for (x, y) in [(0.0, 0.0), (0.1, -7.3), (1234.567, 98765.4321), (-3e7, 1e-3)] {
            for radius in [0.0, 1e-3, 0.3, 1.0 / 3.0, 17.9] {
                let center = Point::new(x, y);
                let square = Bounds::of_points([center]).inflated(radius, radius);
                let circles = [Primitive::circle(center, radius), Primitive::rounded_rect(square, radius)];
                for primitive in circles.map(Result::unwrap) {
                    let found = Figure::Primitive(primitive).circle();
                    assert_eq!(found, primitive.with_path(of_path), "{primitive:?}");
                    assert!(found.is_some() || radius < 1.0, "{primitive:?}");
                    assert!(found.is_none_or(|it| it.0.distance(center) + (it.1 - radius).abs() < 1e-7));
                }
                let pill = Primitive::rounded_rect(square.inflated(0.01, 0.0), radius).unwrap();
                assert_eq!(Figure::Primitive(pill).circle(), None);
            }
        }
    }
}
