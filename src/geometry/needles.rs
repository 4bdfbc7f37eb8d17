//! Removes the needles that linesweeper leaves where two curves coincide: an outline that runs out along one and back along
//! the other. A fill hides them, but a stroke, the bounds and a hit test do not.
//!
//! Lengths are for paths that have been scaled to about 1,024 units.

use kurbo::{Affine, BezPath, Line, ParamCurve, ParamCurveArea, ParamCurveNearest, PathSeg};

/// How far apart the ends of a needle's sides can be, and the most as a share of its length. Beside a level tangent,
/// linesweeper slides points along their curves.
const SLIDE: (f64, f64) = (0.25, 0.1);

/// A needle's greatest mean width, and the most as a share of its length.
const WIDTH: (f64, f64) = (0.02, 1e-3);

const NEAREST_ACCURACY: f64 = 1e-4;

/// The most tiny segments that make a needle's tip.
const TIP_SEGMENTS: usize = 8;

/// A closed contour without its needles. It is empty if it was nothing else.
pub(super) fn without_needles(contour: &BezPath) -> BezPath {
    let (mut sides, mut was_cut) = (Vec::from_iter(contour.segments()), false);
    // The contour may start at a needle's tip, so the second pass starts half way round.
    for _ in 0..2 {
        let mut kept = Vec::with_capacity(sides.len());
        for side in sides {
            was_cut |= push(&mut kept, side);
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

/// Adds a side, less what it retraces. Returns whether it retraced any.
fn push(kept: &mut Vec<PathSeg>, mut side: PathSeg) -> bool {
    let mut was_cut = false;
    while let Some(Needle { out, from, to }) = Needle::find(kept, side) {
        let before = kept[out].subsegment(0.0..from);
        let foot = Line::new(before.end(), side.eval(to));
        kept.truncate(out);
        kept.extend((from > 0.0).then_some(before));
        kept.extend((foot.p0 != foot.p1).then_some(PathSeg::Line(foot)));
        if to == 1.0 {
            return true;
        }
        (side, was_cut) = (side.subsegment(to..1.0), true);
    }
    kept.push(side);
    was_cut
}

/// It starts at the parameter `from` of the side with the index `out`, and ends at `to` of the side that runs back. It takes
/// the whole of at least one of them.
struct Needle {
    out: usize,
    from: f64,
    to: f64,
}

impl Needle {
    fn find(kept: &[PathSeg], back: PathSeg) -> Option<Self> {
        let allowed = |(most, share): (f64, f64), length: f64| most.min(share * length);
        let (tip, back_length) = (back.start(), back.start().distance(back.end()));
        let mut recent = kept.iter().enumerate().rev().take(TIP_SEGMENTS + 1);
        let (index, &out) =
            recent.find(|(_, side)| side.start().distance(tip) > allowed(SLIDE, back_length))?;
        let is_line = |side: PathSeg| matches!(side, PathSeg::Line(_));
        if is_line(out) || is_line(back) || (out.eval(0.5) - tip).dot(back.eval(0.5) - tip) <= 0.0 {
            return None;
        }
        let out_length = out.start().distance(tip);
        let length = out_length.min(back_length);
        let (from, to) = if out.start().distance(back.end()) <= allowed(SLIDE, length) {
            (0.0, 1.0)
        } else if out_length > back_length {
            (out.nearest(back.end(), NEAREST_ACCURACY).t, 1.0)
        } else {
            (0.0, back.nearest(out.start(), NEAREST_ACCURACY).t)
        };
        let (out, back) = (out.subsegment(from..1.0), back.subsegment(0.0..to));
        let foot = PathSeg::Line(Line::new(back.end(), out.start()));
        let sides = [out, back, foot].into_iter().chain(kept[index + 1..].iter().copied());
        let area: f64 = sides.map(|side| (Affine::translate(-tip.to_vec2()) * side).signed_area()).sum();
        let is_thin = out.start().distance(back.end()) <= allowed(SLIDE, length)
            && area.abs() <= allowed(WIDTH, length) * length;
        is_thin.then_some(Self { out: index, from, to })
    }
}
