//! Removes the needles that linesweeper leaves where two curves coincide: an outline that runs out along one and back along
//! the other. A fill hides them, but a stroke, the bounds and a hit test do not.
//!
//! Lengths are for paths that have been scaled to about 1,024 units.

use kurbo::{Affine, BezPath, Line, ParamCurve, ParamCurveArea, PathSeg};

/// How far apart the ends of a needle's sides can be, and the most as a share of its length. Beside a level tangent,
/// linesweeper slides points along their curves.
const SLIDE: (f64, f64) = (0.25, 0.1);

/// A needle's greatest mean width, and the most as a share of its length.
const WIDTH: (f64, f64) = (0.02, 1e-3);

/// The most tiny segments that make a needle's tip.
const TIP_SEGMENTS: usize = 8;

/// A closed contour without its needles. It is empty if it was nothing else.
pub(super) fn without_needles(contour: &BezPath) -> BezPath {
    let (mut sides, mut was_cut) = (Vec::from_iter(contour.segments()), false);
    // The contour may start at a needle's tip, so the second pass starts half way round.
    for _ in 0..2 {
        let mut kept = Vec::with_capacity(sides.len());
        for side in sides {
            let Some(out) = way_out(&kept, side) else {
                kept.push(side);
                continue;
            };
            let foot = Line::new(kept[out].start(), side.end());
            kept.truncate(out);
            kept.extend((foot.p0 != foot.p1).then_some(PathSeg::Line(foot)));
            was_cut = true;
        }
        let half = kept.len() / 2;
        kept.rotate_left(half);
        sides = kept;
    }
    if !was_cut {
        return contour.clone();
    }
    let is_at_start = |side: &PathSeg| {
        [0.5, 1.0].into_iter().all(|t| side.eval(t).distance(sides[0].start()) <= 2.0 * SLIDE.0)
    };
    if sides.iter().all(is_at_start) {
        return BezPath::new();
    }
    let mut path = BezPath::from_path_segments(sides.into_iter());
    path.close_path();
    path
}

/// The index of the curve, at the end of `kept`, that `back` retraces.
fn way_out(kept: &[PathSeg], back: PathSeg) -> Option<usize> {
    let (tip, length) = (back.start(), back.start().distance(back.end()));
    let [slide, width] = [SLIDE, WIDTH].map(|(most, share)| most.min(share * length));
    let mut recent = kept.iter().enumerate().rev().take(TIP_SEGMENTS + 1);
    let (index, out) = recent.find(|(_, side)| side.start().distance(tip) > slide)?;
    let is_line = |side: &PathSeg| matches!(side, PathSeg::Line(_));
    if is_line(out) || is_line(&back) || out.start().distance(back.end()) > slide {
        return None;
    }
    let sides =
        kept[index..].iter().copied().chain([back, PathSeg::Line(Line::new(back.end(), out.start()))]);
    let area: f64 = sides.map(|side| (Affine::translate(-tip.to_vec2()) * side).signed_area()).sum();
    (area.abs() <= width * length).then_some(index)
}
