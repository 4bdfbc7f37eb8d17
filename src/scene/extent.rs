//! How much a recording holds, and the limits on that.

use super::Paint;
use super::fitting::PIXEL_WIDTHS;
use crate::base::blend_mode::BlendMode;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_DRAWS, MAX_FITTED_DRAWS, MAX_NESTING};
use crate::geometry::{Shape, Stroke, Style, WidthUnits};

/// How much a recording holds once every instance is counted.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub draws: u64,
    /// Roughly the number of points to flatten. It is only accurate enough to tell whether threads are worth waking.
    pub work: u64,
    pub nesting: u32,
    pub has_images: bool,
    pub has_backdrops: bool,
    /// Whether some draw has no antialiasing.
    pub has_hard_edges: bool,
    /// Whether some draw or layer has a blend mode, and whether one of those erases.
    pub has_blends: bool,
    pub has_erasers: bool,
    /// The kinds of draw in it that [depend on the target's pixels](super::fitting).
    pub fitted: u8,
    /// The draws that fitting makes for copies of scenes, each of which may show at a scale of its own.
    pub refits: u32,
}

impl Extent {
    /// The extent of one painted shape.
    #[inline]
    pub fn of_shape(shape: &Shape, paint: &Paint) -> Self {
        let is_in_pixels =
            matches!(shape.style, Style::Stroke(Stroke { width_units: WidthUnits::Pixels, .. }));
        let fitted = if is_in_pixels { PIXEL_WIDTHS } else { 0 };
        Self { draws: 1, work: 4 + shape.figure.point_count() as u64, fitted, ..Self::default() }
            .and(paint.extent())
    }

    /// This extent, for a draw or a layer with a blend mode.
    #[inline]
    pub fn blended(self, blend: BlendMode) -> Self {
        Self { has_blends: blend != BlendMode::Normal, has_erasers: blend.is_eraser(), ..self }
    }

    /// The extent of this content followed by `other`.
    pub fn and(self, other: Self) -> Self {
        Self {
            draws: self.draws.saturating_add(other.draws),
            work: self.work.saturating_add(other.work),
            nesting: self.nesting.max(other.nesting),
            has_images: self.has_images | other.has_images,
            has_backdrops: self.has_backdrops | other.has_backdrops,
            has_hard_edges: self.has_hard_edges | other.has_hard_edges,
            has_blends: self.has_blends | other.has_blends,
            has_erasers: self.has_erasers | other.has_erasers,
            fitted: self.fitted | other.fitted,
            refits: self.refits.saturating_add(other.refits),
        }
    }

    /// The work of placing one more copy of the content, once its outlines have been flattened.
    pub fn work_of_copy(self) -> u64 {
        self.draws.saturating_mul(if self.has_images { 3 } else { 1 })
    }

    /// The extent of `copies` instances of the content, nested one level deeper.
    pub fn nested(self, copies: u64) -> Self {
        let draws = self.draws.saturating_mul(copies);
        Self {
            draws,
            work: self.work.saturating_add(self.work_of_copy().saturating_mul(copies)),
            nesting: self.nesting + 1,
            ..self
        }
    }

    #[inline]
    pub fn check(self) -> Result<()> {
        let Self { draws, nesting, refits, .. } = self;
        ensure!(
            refits <= MAX_FITTED_DRAWS,
            LimitExceeded,
            "the scene's copies of hinted text and of strokes in pixels would make over {MAX_FITTED_DRAWS} draws, which is the limit"
        );
        ensure!(
            draws <= MAX_DRAWS,
            LimitExceeded,
            "the scene would hold {draws} draws; the limit is {MAX_DRAWS}"
        );
        ensure!(
            nesting <= MAX_NESTING,
            LimitExceeded,
            "layers and scenes would nest {nesting} deep; the limit is {MAX_NESTING}"
        );
        Ok(())
    }
}
