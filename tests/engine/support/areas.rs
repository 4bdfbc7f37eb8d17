//! The true area that a fill rule gives each pixel, from finely sampled windings.

use kurbo::{BezPath, Line, PathEl};
use touchup::*;

use super::Picture;

/// Each row of pixels is scanned along this many lines. Along each, the lengths inside are exact.
const SCANS: usize = 512;

/// Each subpath is closed.
fn lines_of(path: &BezPath) -> Vec<Line> {
    let mut polygons: Vec<Vec<Point>> = Vec::new();
    kurbo::flatten(path, 1e-4, |element| match element {
        PathEl::MoveTo(point) => polygons.push(vec![point]),
        PathEl::LineTo(point) => polygons.last_mut().unwrap().push(point),
        _ => {}
    });
    let closed = polygons.iter().flat_map(|points| points.iter().zip(points.iter().cycle().skip(1)));
    closed.map(|(&from, &to)| Line::new(from, to)).collect()
}

/// In levels, row by row, for a square of pixels.
pub fn true_areas(path: &BezPath, rule: FillRule, side: u32) -> Vec<f64> {
    let side = side as usize;
    let mut scans = vec![Vec::new(); side * SCANS];
    for Line { p0, p1 } in lines_of(path) {
        let scan_at = |y: f64| ((y * SCANS as f64 - 0.5).ceil() as usize).min(side * SCANS);
        let crossed = scan_at(p0.y.min(p1.y))..scan_at(p0.y.max(p1.y));
        for (scan, crossings) in crossed.clone().zip(&mut scans[crossed]) {
            let y = (scan as f64 + 0.5) / SCANS as f64;
            let x = p0.x + (p1.x - p0.x) * (y - p0.y) / (p1.y - p0.y);
            crossings.push((x.clamp(0.0, side as f64), if p0.y < p1.y { 1 } else { -1 }));
        }
    }
    let mut areas = vec![0.0; side * side];
    for (scan, crossings) in scans.iter_mut().enumerate() {
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut winding = 0;
        for pair in crossings.windows(2) {
            let ((from, direction), (to, _)) = (pair[0], pair[1]);
            winding += direction;
            let is_inside = if rule == FillRule::EvenOdd { winding % 2 != 0 } else { winding != 0 };
            for column in (from as usize..to.ceil() as usize).filter(|_| is_inside) {
                let length = to.min(column as f64 + 1.0) - from.max(column as f64);
                areas[scan / SCANS * side + column] += 255.0 * length / SCANS as f64;
            }
        }
    }
    areas
}

/// How far each pixel's alpha is from its true area.
pub fn errors(picture: &Picture, areas: &[f64]) -> Vec<f64> {
    assert!(areas.iter().any(|&area| area > 1.0), "nothing is drawn");
    picture.bytes.chunks(4).zip(areas).map(|(pixel, area)| (f64::from(pixel[3]) - area).abs()).collect()
}

/// The outline of a stroke, by kurbo's stroker, which Touchup does not use.
pub fn stroked(path: &BezPath, stroke: &Stroke) -> BezPath {
    kurbo::stroke(path, &their_stroke(stroke), &kurbo::StrokeOpts::default(), 1e-4)
}

pub fn their_stroke(stroke: &Stroke) -> kurbo::Stroke {
    let cap = match stroke.cap {
        Cap::Butt => kurbo::Cap::Butt,
        Cap::Round => kurbo::Cap::Round,
        Cap::Square => kurbo::Cap::Square,
    };
    let join = match stroke.join {
        Join::Miter => kurbo::Join::Miter,
        Join::Round => kurbo::Join::Round,
        Join::Bevel => kurbo::Join::Bevel,
        Join::MiterClip => unreachable!("kurbo has no such join"),
    };
    kurbo::Stroke::new(stroke.width).with_caps(cap).with_join(join).with_miter_limit(stroke.miter_limit)
}
