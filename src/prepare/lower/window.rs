//! A chunk's *window*, the part of its pixels that is lowered, and what a draw inherits from the layers and instances
//! that hold it.

use kurbo::{Affine, Vec2};

use crate::base::cancellation::Cancellation;
use crate::base::color::Color;
use crate::base::space::{Grain, Look, Space};
use crate::damage::Bins;
use crate::geometry::{Bounds, OwnedShape, Rect, Shape};
use crate::outline::Detail;
use crate::scene::{Instance, Recording};

#[derive(Clone, Copy)]
pub(in crate::prepare) struct Window<'a> {
    /// In chunk pixels.
    pub(super) corner: Vec2,
    /// The window's own pixels, counted from its corner.
    pub(super) area: Rect,
    /// Set when the result serves one frame: that frame's damage, and the window's place on the target.
    pub(super) damage: Option<(&'a Bins, [i32; 2])>,
    /// Whether the chunk is likely to be replaced before anything could share its outlines.
    pub(super) is_fleeting: bool,
    pub(super) space: Space,
    pub(super) grain: Grain,
    pub(super) is_overlay: bool,
    pub(super) cancellation: &'a Cancellation,
}

/// What the enclosing draws impose.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// To chunk pixels.
    pub transform: Affine,
    /// The level of detail for `transform`.
    pub detail: Detail,
    pub tint: Color,
    pub scissor: Rect,
    /// Whether the content may be drawn again elsewhere, so that all of it is worth flattening.
    pub is_instanced: bool,
}

impl<'a> Window<'a> {
    /// `bounds` are whole chunk pixels.
    pub fn new(
        bounds: Bounds,
        damage: Option<(&'a Bins, [i32; 2])>,
        is_fleeting: bool,
        Look { space, grain, is_overlay }: Look,
        cancellation: &'a Cancellation,
    ) -> Self {
        let area = Rect::new(0, 0, (bounds.x1 - bounds.x0) as i32, (bounds.y1 - bounds.y0) as i32);
        Self {
            corner: Vec2::new(bounds.x0, bounds.y0),
            area,
            damage,
            is_fleeting,
            space,
            grain,
            is_overlay,
            cancellation,
        }
    }

    /// The outermost context, for a whole chunk.
    pub(super) fn context(&self, transform: Affine) -> Context {
        let detail = Detail::of(transform);
        Context { transform, detail, tint: Color::WHITE, scissor: self.area, is_instanced: false }
    }

    /// The context with its scissor cut to a draw's bounds, which may leave it empty. Damage is found from those
    /// bounds, so nothing may be painted outside them.
    #[inline]
    pub(super) fn cut_to(&self, bounds: Bounds, context: &Context) -> Context {
        let bounds = bounds.transformed(context.transform).rounded_out();
        Context { scissor: self.pixels(bounds, context.scissor), ..*context }
    }

    /// The pixels of `limit` inside a box of whole chunk pixels.
    pub(super) fn pixels(&self, whole: Bounds, limit: Rect) -> Rect {
        whole.moved(-self.corner).pixels_within(limit)
    }

    /// The cells that meet an area, of a grid with this pitch that is fixed in the chunk's pixels.
    pub(super) fn cells(&self, area: Rect, pitch: f64) -> impl Iterator<Item = Rect> + use<> {
        let phase = [self.corner.x, self.corner.y].map(|corner| corner.rem_euclid(pitch) as i32);
        let cells = if area.is_empty() { Rect::EMPTY } else { area.moved(phase).cells(pitch as i32) };
        cells
            .positions()
            .map(move |position| Rect::cell(position, pitch as i32).moved(phase.map(|phase| -phase)))
    }

    pub(super) fn contains(&self, bounds: Bounds, context: &Context) -> bool {
        Bounds::from(self.area).contains(bounds.transformed(context.transform).moved(-self.corner))
    }

    /// Whether `bounds` reach beyond the window by at most half the window's size.
    pub(super) fn nearly_contains(&self, bounds: Bounds, context: &Context) -> bool {
        let [x, y] = [self.area.width(), self.area.height()].map(|side| f64::from(side / 2));
        Bounds::from(self.area)
            .inflated(x, y)
            .contains(bounds.transformed(context.transform).moved(-self.corner))
    }

    /// Whether anything inside `bounds` could show. Flattening strays by much less than the margin.
    pub(super) fn may_show(&self, bounds: Bounds, context: &Context) -> bool {
        let placed = bounds.transformed(context.transform).moved(-self.corner).inflated(2.0, 2.0);
        let pixels = placed.pixels_within(context.scissor);
        !pixels.is_empty() && self.damage.is_none_or(|(bins, corner)| bins.may_touch(pixels.moved(corner)))
    }

    /// Folds a clip that is a box of whole pixels into the scissor. Returns any other clip, which needs a layer.
    pub(super) fn clip_beyond_scissor<'c>(
        &self,
        clip: Option<&'c OwnedShape>,
        context: &mut Context,
    ) -> Option<Shape<'c>> {
        let clip = clip?.view();
        let Some(bounds) = clip.whole_pixels_under(context.transform) else { return Some(clip) };
        context.scissor = self.pixels(bounds, context.scissor);
        None
    }
}

impl Context {
    /// The context for content that is in pixels already.
    pub fn in_pixels(&self) -> Self {
        Self { transform: Affine::IDENTITY, detail: Detail::of(Affine::IDENTITY), ..*self }
    }

    /// The context for one instance of `content`.
    pub fn placing(&self, content: &Recording, instance: &Instance) -> Self {
        let transform = self.transform * instance.transform;
        // A batch is recorded for the single command that places it, so it is never drawn elsewhere.
        let is_instanced = self.is_instanced || !content.is_batch;
        let tint = self.tint.tinted(instance.color);
        Self { transform, detail: Detail::of(transform), tint, scissor: self.scissor, is_instanced }
    }
}
