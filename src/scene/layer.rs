//! What is done to a group of draws as a whole.

use std::sync::Arc;

use kurbo::Affine;

use super::fitting::PIXEL_WIDTHS;
use super::{Extent, Recording, Scene};
use crate::base::blend_mode::BlendMode;
use crate::base::color::check_opacity;
use crate::base::error::{Result, ensure};
use crate::filter::Filter;
use crate::geometry::{Bounds, FillRule, OwnedShape, Path, Style};

/// The area that drawing is limited to.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// Its border.
    pub path: Path,
    /// What counts as inside.
    pub rule: FillRule,
    /// Applied to the path alone.
    pub transform: Affine,
}

impl Clip {
    /// The inside of a path, by the non-zero rule.
    pub fn new(path: Path) -> Self {
        Self { path, rule: FillRule::NonZero, transform: Affine::IDENTITY }
    }

    pub(crate) fn into_shape(self) -> Result<OwnedShape> {
        OwnedShape::clip(self.path, Style::Fill(self.rule), self.transform)
    }
}

/// Which property of a mask decides how much of a layer shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MaskMode {
    /// Its opacity.
    #[default]
    Alpha,
    /// Its luminance times its opacity.
    Luminance,
}

/// A drawing through which a layer shows.
#[derive(Clone, Debug)]
pub struct Mask {
    pub(crate) content: Arc<Recording>,
    pub(crate) mode: MaskMode,
}

impl Mask {
    /// A mask of a scene as it is now.
    pub fn new(scene: &Scene, mode: MaskMode) -> Self {
        Self { content: scene.snapshot(), mode }
    }
}

impl PartialEq for Mask {
    fn eq(&self, other: &Self) -> bool {
        self.mode == other.mode && self.content.draws_the_same(&other.content)
    }
}

/// What is done to a group of draws as a whole: it is filtered, masked, faded, and blended within its clip.
///
/// A layer that only clips does not isolate: blends and backdrops inside it see what lies under it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// What the group is limited to.
    pub clip: Option<Clip>,
    /// The group's opacity, from 0 to 1.
    pub alpha: f32,
    /// How it combines with what lies under it. An operator such as `Copy` acts on the whole clip.
    pub blend: BlendMode,
    /// The mask that the group shows through.
    pub mask: Option<Mask>,
    /// A filter for the group's pixels.
    pub filter: Option<Filter>,
    /// A filter for the pixels under the layer, within its clip and its mask. It is applied before the group is drawn.
    pub backdrop: Option<Filter>,
    /// Whether the group is drawn on a transparent background even if no other field requires that.
    pub is_isolated: bool,
}

impl Default for Layer {
    fn default() -> Self {
        Self::faded(1.0)
    }
}

impl Layer {
    /// A layer that only clips.
    pub fn clipped(clip: Clip) -> Self {
        Self { clip: Some(clip), ..Self::default() }
    }

    /// A layer that only fades.
    pub fn faded(alpha: f32) -> Self {
        Self {
            clip: Default::default(),
            alpha,
            blend: Default::default(),
            mask: Default::default(),
            filter: Default::default(),
            backdrop: Default::default(),
            is_isolated: Default::default(),
        }
    }

    /// A layer that only blends.
    pub fn blended(blend: BlendMode) -> Self {
        Self { blend, ..Self::default() }
    }

    /// A layer that only filters.
    pub fn filtered(filter: Filter) -> Self {
        Self { filter: Some(filter), ..Self::default() }
    }

    /// Checks the layer and splits off its backdrop, which is recorded as a separate draw just under the layer.
    pub(super) fn into_parts(self) -> Result<(Option<Backdrop>, LayerStyle)> {
        let Self { clip, alpha, blend, mask, filter, backdrop, is_isolated } = self;
        check_opacity(alpha, "alpha")?;
        let clip = clip.map(Clip::into_shape).transpose()?;
        let backdrop =
            backdrop.map(|filter| Backdrop { clip: clip.clone(), alpha, mask: mask.clone(), filter });
        Ok((backdrop, LayerStyle { clip, alpha, blend, mask, filter, is_isolated, ..LayerStyle::default() }))
    }
}

/// A recorded [`Layer`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LayerStyle {
    pub clip: Option<OwnedShape>,
    pub alpha: f32,
    pub blend: BlendMode,
    /// If `blend` is an operator, the blend mode that first mixes the layer's colours with those under it.
    pub mix: BlendMode,
    pub mask: Option<Mask>,
    pub filter: Option<Filter>,
    pub is_isolated: bool,
    /// Set for a faded chunk with backdrops. Its layer starts as a copy of what lies under it, and fades towards that.
    pub is_see_through: bool,
}

impl Default for LayerStyle {
    fn default() -> Self {
        let normal = BlendMode::Normal;
        Self {
            clip: None,
            alpha: 1.0,
            blend: normal,
            mix: normal,
            mask: None,
            filter: None,
            is_isolated: false,
            is_see_through: false,
        }
    }
}

impl LayerStyle {
    pub fn check(&self) -> Result<()> {
        let Self { blend, mix, .. } = *self;
        ensure!(
            mix == BlendMode::Normal || (blend.is_operator() && !mix.is_operator()),
            InvalidArgument,
            "a layer mixes by {mix:?} before {blend:?}; it must be a blend mode before an operator"
        );
        ensure!(
            !(self.is_see_through && self.isolates()),
            InvalidArgument,
            "a layer is both isolated and see-through"
        );
        check_opacity(self.alpha, "alpha")
    }

    /// Whether the layer starts transparent.
    pub fn isolates(&self) -> bool {
        let has_effect = self.blend != BlendMode::Normal || self.mask.is_some() || self.filter.is_some();
        self.is_isolated || (self.alpha < 1.0 && !self.is_see_through) || has_effect
    }

    /// Whether the content is painted on pixels of its own, so that its erasers stay inside.
    pub fn is_apart(&self) -> bool {
        self.isolates() || self.is_see_through
    }

    /// What the layer itself, its mask and its filter add to the extent of the content.
    pub fn extent(&self) -> Extent {
        let own = Extent { draws: 1, work: 4, nesting: 1, ..Extent::default() }.blended(self.blend);
        let own = Extent { has_blends: own.has_blends || self.is_see_through, ..own };
        let own = self.filter.as_ref().map_or(own, |filter| own.and(filter.extent()));
        self.mask.as_ref().map_or(own, |mask| own.and(mask.content.extent.nested(1)))
    }

    pub fn bounds_under(&self, content: &Recording, outer: Affine) -> Bounds {
        let mut bounds = content.bounds_under(outer);
        if let Some(filter) = &self.filter {
            bounds = filter.bounds(bounds, outer);
        }
        let uncut = match self.filter.as_ref().and_then(Filter::region).filter(|_| bounds.is_empty()) {
            Some(region) => region.transformed(outer),
            None => bounds,
        };
        if let Some(mask) = &self.mask {
            bounds = bounds.intersect(mask.content.bounds_under(outer));
        }
        // Such a blend also changes pixels where the layer is transparent, so only the clip limits it.
        if self.blend.is_unbounded() {
            bounds = Bounds::EVERYWHERE;
        }
        let cut = self.clip.as_ref().map_or(bounds, |clip| bounds.intersect(clip.bounds_under(outer)));
        // At another scale a stroke may reach in, so the layer must not be dropped before it is fitted.
        let may_grow = (content.extent.fitted | self.extent().fitted) & PIXEL_WIDTHS != 0;
        if cut.is_empty() && may_grow { uncut } else { cut }
    }
}

/// A draw that filters the pixels already painted inside a clip.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Backdrop {
    pub clip: Option<OwnedShape>,
    pub alpha: f32,
    pub mask: Option<Mask>,
    pub filter: Filter,
}

impl Backdrop {
    pub fn bounds_under(&self, outer: Affine) -> Bounds {
        let bounds = self.clip.as_ref().map_or(Bounds::EVERYWHERE, |clip| clip.bounds_under(outer));
        let Some(Mask { content, .. }) = &self.mask else { return bounds };
        let cut = bounds.intersect(content.bounds_under(outer));
        // As for a layer, a stroke may reach in at another scale.
        if cut.is_empty() && content.extent.fitted & PIXEL_WIDTHS != 0 { bounds } else { cut }
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds_under(Affine::IDENTITY)
    }

    /// Its mask is painted twice.
    pub fn extent(&self) -> Extent {
        let own =
            Extent { draws: 1, work: 4, has_backdrops: true, ..Extent::default() }.and(self.filter.extent());
        self.mask.as_ref().map_or(own, |mask| own.and(mask.content.extent.nested(2)))
    }
}
