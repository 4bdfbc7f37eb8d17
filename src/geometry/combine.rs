//! Union, intersection, difference and xor of paths, through linesweeper.

use std::panic::catch_unwind;

use kurbo::{Affine, BezPath, CubicBez, ParamCurve, ParamCurveExtrema, PathEl};
use linesweeper::BinaryOp;

use super::needles::without_needles;
use super::{Bounds, FillRule, Path};
use crate::base::error::{Result, ensure, error};
use crate::base::limits::MAX_COMBINED_PAIRS;

/// Paths are scaled to about this size, which linesweeper's thresholds suit, and are then followed to this distance.
const SIZE: f64 = 1024.0;
const ACCURACY: f64 = 1e-5;

/// linesweeper can panic where curves nearly coincide, and then succeeds on them mirrored or turned.
const FRAMES: [Affine; 3] = [
    Affine::IDENTITY,
    Affine::new([0.0, 1.0, 1.0, 0.0, 0.0, 0.0]),
    Affine::new([0.8, 0.6, -0.6, 0.8, 0.0, 0.0]),
];

/// This many pairs of segments that only lie at the same height count as one pair that may cross.
const LEVEL_PAIRS: u64 = 256;

/// Which points of two areas a combined path holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathOperation {
    /// Those in either.
    Union,
    /// Those in both.
    Intersection,
    /// Those in the first alone.
    Difference,
    /// Those in exactly one.
    Xor,
}

impl Path {
    /// The border of an area that is made from two, each filled by `rule`. Curves stay curves. The result does not cross
    /// itself, so either rule fills it.
    pub fn combined(&self, other: &Self, operation: PathOperation, rule: FillRule) -> Result<Self> {
        let hull = self.hull().hull(other.hull());
        // A power of two changes no digit.
        let scale = (SIZE / hull.longest_side()).log2().round().exp2();
        if !scale.is_finite() {
            return Self::new(Vec::new(), Vec::new());
        }
        let rule = match rule {
            FillRule::NonZero => linesweeper::FillRule::NonZero,
            FillRule::EvenOdd => linesweeper::FillRule::EvenOdd,
        };
        let operation = match operation {
            PathOperation::Union => BinaryOp::Union,
            PathOperation::Intersection => BinaryOp::Intersection,
            PathOperation::Difference => BinaryOp::Difference,
            PathOperation::Xor => BinaryOp::Xor,
        };
        let noise = hull.edges().into_iter().map(|edge| 64.0 * f64::EPSILON * scale * edge.abs());
        let accuracy = noise.fold(ACCURACY, f64::max);
        for frame in FRAMES.map(|frame| frame.pre_scale(scale)) {
            let [first, second] = [self, other].map(|path| path.for_sweep(frame));
            check_pairs([&first, &second])?;
            if let Ok(contours) =
                catch_unwind(|| linesweeper::binary_op_with_eps(&first, &second, rule, operation, accuracy))
            {
                let contours = contours
                    .map_err(|cause| error!(InvalidArgument, "the paths cannot be combined: {cause}"))?;
                let elements = contours.contours().flat_map(|contour| without_needles(&contour.path));
                return Self::from_elements(elements.map(|element| frame.inverse() * element));
            }
        }
        Err(error!(Internal, "the paths cannot be combined"))
    }

    /// What either path fills, by the non-zero rule. See [`Self::combined`].
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.combined(other, PathOperation::Union, FillRule::NonZero)
    }

    /// What both fill.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.combined(other, PathOperation::Intersection, FillRule::NonZero)
    }

    /// What this path fills, and the other does not.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.combined(other, PathOperation::Difference, FillRule::NonZero)
    }

    /// What exactly one of them fills.
    pub fn xor(&self, other: &Self) -> Result<Self> {
        self.combined(other, PathOperation::Xor, FillRule::NonZero)
    }

    /// Transformed, with every subpath closed, as a fill does.
    fn for_sweep(&self, frame: Affine) -> BezPath {
        let (mut closed, mut is_open) = (BezPath::new(), false);
        for element in frame * BezPath::from(self) {
            if is_open && matches!(element, PathEl::MoveTo(_)) {
                closed.close_path();
            }
            is_open = !matches!(element, PathEl::MoveTo(_) | PathEl::ClosePath);
            match (closed.current_position(), element) {
                (Some(from), PathEl::CurveTo(first, second, to)) => {
                    push_steadily(&mut closed, CubicBez::new(from, first, second, to))
                }
                _ => closed.push(element),
            }
        }
        closed.extend(is_open.then_some(PathEl::ClosePath));
        closed
    }
}

/// linesweeper bends a curve whose middle control points run against its ends in y. Cut where it is least steep, neither part does.
fn push_steadily(path: &mut BezPath, curve @ CubicBez { p0, p1, p2, p3 }: CubicBez) {
    let [start, middle, end] = [p1.y - p0.y, p2.y - p1.y, p3.y - p2.y];
    if start * middle >= 0.0 || middle * end >= 0.0 {
        return path.curve_to(p1, p2, p3);
    }
    let cut = (start - middle) / (start - 2.0 * middle + end);
    let (before, after) = (curve.subsegment(0.0..cut), curve.subsegment(cut..1.0));
    path.curve_to(before.p1, before.p2, before.p3);
    path.curve_to(after.p1, after.p2, p3);
}

/// Memory follows the crossings, and a scribble has one for most pairs of its segments.
fn check_pairs(paths: [&BezPath; 2]) -> Result<()> {
    let segments = paths.into_iter().flat_map(BezPath::segments);
    let mut boxes: Vec<Bounds> = segments.map(|segment| segment.bounding_box().into()).collect();
    boxes.sort_unstable_by(|a, b| a.y0.total_cmp(&b.y0));
    let mut steps = 0;
    for (index, own) in boxes.iter().enumerate() {
        let level = boxes[index + 1..].iter().take_while(|other| other.y0 <= own.y1);
        steps += level.map(|&other| if own.meets(other) { LEVEL_PAIRS } else { 1 }).sum::<u64>();
        ensure!(
            steps <= LEVEL_PAIRS * MAX_COMBINED_PAIRS,
            LimitExceeded,
            "more pairs of the paths' segments may cross than the limit of {MAX_COMBINED_PAIRS}"
        );
    }
    Ok(())
}
