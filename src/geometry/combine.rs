//! Union, intersection, difference and xor of paths, through linesweeper.

use std::panic::catch_unwind;

use kurbo::{Affine, BezPath, ParamCurveExtrema, PathEl};
use linesweeper::BinaryOp;

use super::{Bounds, FillRule, Path};
use crate::base::error::{Result, ensure, error};
use crate::base::limits::MAX_COMBINED_PAIRS;

/// Paths are scaled to about this size, which linesweeper's thresholds suit, and are then followed to one of these distances.
/// It can panic on curves that nearly coincide, and the next distance then tells them apart otherwise.
const SIZE: f64 = 1024.0;
const ACCURACIES: [f64; 5] = [1e-5, 1e-4, 1e-6, 1e-3, 1e-2];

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
        let [first, second] = [self, other].map(|path| Affine::scale(scale) * path.closed());
        check_pairs([&first, &second])?;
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
        let noise = noise.fold(0.0, f64::max);
        let attempt = |accuracy: f64| {
            catch_unwind(|| {
                linesweeper::binary_op_with_eps(&first, &second, rule, operation, accuracy.max(noise))
            })
            .ok()
        };
        let contours = ACCURACIES
            .into_iter()
            .find_map(attempt)
            .ok_or_else(|| error!(Internal, "the paths cannot be combined at any accuracy"))?;
        let contours =
            contours.map_err(|cause| error!(InvalidArgument, "the paths cannot be combined: {cause}"))?;
        let elements = contours.contours().flat_map(|contour| contour.path.iter());
        Self::from_elements(elements.map(|element| Affine::scale(scale.recip()) * element))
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

    /// With every subpath closed, as a fill does.
    fn closed(&self) -> BezPath {
        let (mut closed, mut is_open) = (BezPath::new(), false);
        for element in BezPath::from(self) {
            if is_open && matches!(element, PathEl::MoveTo(_)) {
                closed.close_path();
            }
            is_open = !matches!(element, PathEl::MoveTo(_) | PathEl::ClosePath);
            closed.push(element);
        }
        closed.extend(is_open.then_some(PathEl::ClosePath));
        closed
    }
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
