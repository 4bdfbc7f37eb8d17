//! Finds where a recording is opaque, and where a draw is one flat colour. Both are known only for axis-aligned
//! boxes.

use kurbo::Affine;

use super::{CommandRef, Paint, PaintKind, Recording};
use crate::base::blend_mode::BlendMode;
use crate::geometry::{Bounds, Shape, Style, is_axis_aligned};
use crate::image::{Extend, Sampler};

/// Only this many draws at each end of a recording are tested for opacity, since backgrounds come first and contents
/// last.
const FIRST_DRAWS: usize = 6;
const LAST_DRAWS: usize = 2;

/// Flattening and rounding move a curve, or a straight edge, by less than this many pixels.
const CURVE_MARGIN: f64 = 0.5;
const EDGE_MARGIN: f64 = 1.0 / 64.0;

/// Beyond this many pixels from the origin, rounding errors can exceed the margins above.
const MAX_PLACE: f64 = 1e9;

impl Recording {
    /// Whether [`Self::for_each_cover`] can find anything, now or after an image's update.
    pub fn may_cover(&self) -> bool {
        self.outer_commands().any(is_candidate)
    }

    /// Visits boxes of whole pixels in which the recording, under `transform`, is fully opaque.
    pub fn for_each_cover(&self, transform: Affine, mut visit: impl FnMut(Bounds)) {
        for command in self.outer_commands().filter(|&command| is_candidate(command)) {
            let Some((shape, paint)) = command.shape() else { continue };
            let inside = steady_part(&shape, transform);
            let Some(shader) = &paint.shader else {
                visit(inside);
                continue;
            };
            let PaintKind::Image(image, part, tiling) = &shader.source else { continue };
            let to_image = (transform * shape.transform * shader.transform).inverse();
            let sampler = Sampler::of_part([image.size(), *part], to_image, tiling.sampling);
            let has_no_end = !tiling.extend.contains(&Extend::None);
            image.for_each_opaque(|rect| match rect == image.size() && has_no_end {
                true if sampler.to_texels.is_finite() => visit(inside),
                _ => visit(sampler.pixels_reading_only(rect, tiling.extend).intersect(inside)),
            });
        }
    }

    /// The first [`FIRST_DRAWS`] commands and the last [`LAST_DRAWS`], without repeats.
    fn outer_commands(&self) -> impl Iterator<Item = CommandRef<'_>> {
        let later = self.command_count().saturating_sub(FIRST_DRAWS).min(LAST_DRAWS);
        self.commands().take(FIRST_DRAWS).chain(self.commands().rev().take(later))
    }
}

impl CommandRef<'_> {
    /// A box of whole pixels that the command, under `transform`, affects uniformly or not at all, and whether the
    /// command is opaque there.
    pub fn flat_part(self, transform: Affine) -> (Bounds, bool) {
        let Some((shape, paint)) = self.shape() else { return (Bounds::EMPTY, false) };
        match shape.style {
            Style::Fill(_) if paint.shader.is_some() => (Bounds::EMPTY, false),
            Style::Fill(_) => (steady_part(&shape, transform), paint.is_unfaded()),
            Style::Stroke(_) => (steady_part(&shape, transform), false),
        }
    }
}

impl Paint {
    /// Whether it hides what lies under it, wherever its shader is opaque.
    fn is_unfaded(&self) -> bool {
        self.color.a == 1.0 && self.blend == BlendMode::Normal
    }
}

/// Whether a command fills a rectangle with an opaque colour, or with an unfaded image.
fn is_candidate(command: CommandRef) -> bool {
    command.shape().is_some_and(|(shape, paint)| {
        let is_plain = matches!(paint.source(), None | Some(PaintKind::Image(..))) && paint.is_unfaded();
        is_plain && matches!(shape.style, Style::Fill(_)) && shape.figure.is_rect()
    })
}

/// A box of whole pixels inside an axis-aligned rectangle, rounded or not. A fill covers these pixels completely, and
/// a stroke does not touch them.
pub(crate) fn steady_part(shape: &Shape, outer: Affine) -> Bounds {
    let transform = outer * shape.transform;
    if !is_axis_aligned(outer) || !is_axis_aligned(shape.transform) {
        return Bounds::EMPTY;
    }
    let hull = shape.figure.hull();
    let is_rect = shape.figure.is_rect();
    let inner = match (shape.style, shape.figure) {
        (Style::Fill(_), _) if is_rect => hull,
        (Style::Fill(_), figure) => figure.clear_of_corners(),
        (Style::Stroke(stroke), _) if is_rect => hull.inflated(-0.5 * stroke.width, -0.5 * stroke.width),
        (Style::Stroke(stroke), figure) => {
            let reach = 0.5 * stroke.width * stroke.reach();
            figure.clear_of_corners().inflated(-reach, -reach)
        }
    };
    let margin = if is_rect && matches!(shape.style, Style::Fill(_)) { EDGE_MARGIN } else { CURVE_MARGIN };
    let inner = shape
        .whole_pixels_under(outer)
        .unwrap_or_else(|| inner.transformed(transform).inflated(-margin, -margin));
    if inner.edges().iter().all(|edge| edge.abs() < MAX_PLACE) { inner.rounded_in() } else { Bounds::EMPTY }
}

/// A box of whole pixels that a filled clip covers completely, if it is upright and has straight sides.
pub(crate) fn inside_of_clip(clip: &Shape, outer: Affine) -> Bounds {
    let transform = outer * clip.transform;
    let inner = clip.figure.between_sides().transformed(transform).inflated(-CURVE_MARGIN, -CURVE_MARGIN);
    let is_known = is_axis_aligned(transform) && inner.edges().iter().all(|edge| edge.abs() < MAX_PLACE);
    if is_known { inner.rounded_in() } else { Bounds::EMPTY }
}
