//! The outline of a stroke whose width varies, as a pen's does with its pressure.

use kurbo::{Circle, PathEl, Point, Shape as _, Vec2};

use super::{Path, check_length, check_point};
use crate::base::error::{Result, ensure};

/// With this tolerance, as a share of the radius, a circle takes four curves.
const TOLERANCE: f64 = 1e-3;

impl Path {
    /// What a round pen covers on straight lines through some points, while its width changes evenly from each point's to
    /// the next. Fill it by the non-zero rule, since its parts overlap.
    pub fn variable_stroke(points: &[Point], widths: &[f64]) -> Result<Self> {
        let (point_count, width_count) = (points.len(), widths.len());
        ensure!(
            point_count == width_count,
            InvalidArgument,
            "there are {point_count} points, but {width_count} widths"
        );
        let (mut elements, mut previous) = (Vec::new(), None);
        for (index, (&point, &width)) in points.iter().zip(widths).enumerate() {
            check_point(point, format_args!("points[{index}]"))?;
            check_length(width, format_args!("widths[{index}]"))?;
            let pen = Circle::new(point, 0.5 * width);
            if width > 0.0 {
                elements.extend(pen.path_elements(TOLERANCE * pen.radius));
            }
            if let Some([first, others @ ..]) = previous.replace(pen).and_then(|from| between(from, pen)) {
                elements.push(PathEl::MoveTo(first));
                elements.extend(others.map(PathEl::LineTo));
                elements.push(PathEl::ClosePath);
            }
        }
        Self::from_elements(elements)
    }
}

/// The points where two circles' outer tangents touch them, in the turn that circles are drawn in. `None` if one holds the
/// other.
fn between(from: Circle, to: Circle) -> Option<[Point; 4]> {
    let step = to.center - from.center;
    let cosine = (from.radius - to.radius) / step.length();
    let along = (cosine.abs() < 1.0).then(|| step.normalize())?;
    let aside = Vec2::new(along.y, -along.x) * (1.0 - cosine * cosine).sqrt();
    let corners = [(from, aside), (to, aside), (to, -aside), (from, -aside)];
    Some(corners.map(|(circle, aside)| circle.center + circle.radius * (cosine * along + aside)))
}
