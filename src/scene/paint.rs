//! What shapes are painted with.

use std::sync::Arc;

use kurbo::Affine;

use super::{Extent, Gradient, Ramp, Recording, Scene};
use crate::base::blend_mode::BlendMode;
use crate::base::color::{Color, check_opacity};
use crate::base::error::{Result, ensure};
use crate::geometry::{Bounds, Rect, check_numbers, check_transform};
use crate::image::{Extend, Image, Sampling};

/// A colour, a gradient, an image or a pattern. A clone is cheap.
///
/// It lies in the space of the path that it paints, so a draw's transform moves both.
#[derive(Clone, Debug, PartialEq)]
pub struct Paint {
    /// The colour, or what the shader's colours are multiplied by.
    pub(crate) color: Color,
    pub(crate) shader: Option<Arc<Shader>>,
    pub(crate) is_aliased: bool,
    pub(crate) blend: BlendMode,
}

/// The part of a paint that varies from pixel to pixel.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shader {
    pub source: PaintKind,
    /// From the source's space to the path's.
    pub transform: Affine,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PaintKind {
    Gradient(Ramp),
    /// A part of an image, with its corner at the origin.
    Image(Image, Rect, Tiling),
    /// A tile of a recording.
    Pattern(Shared, Bounds, Tiling),
    /// A blurred rounded rectangle.
    BoxShadow {
        rect: Bounds,
        radius: f64,
        sigma: f64,
    },
}

impl PaintKind {
    pub(crate) fn image_part(image: &Image, part: Rect, tiling: Tiling) -> Result<Self> {
        check_source(image, part.into(), "part")?;
        ensure!(
            !part.is_empty(),
            InvalidArgument,
            "part is {:?}; it must have pixels",
            Bounds::from(part).edges()
        );
        Ok(Self::Image(image.clone(), part, tiling))
    }

    pub(crate) fn tiling(&self) -> Option<Tiling> {
        match *self {
            Self::Image(.., tiling) | Self::Pattern(.., tiling) => Some(tiling),
            Self::Gradient(_) | Self::BoxShadow { .. } => None,
        }
    }

    pub(crate) fn pattern(scene: &Scene, tile: Bounds, tiling: Tiling) -> Result<Self> {
        check_numbers(&tile.edges(), "tile")?;
        let has_area = tile.x0 < tile.x1 && tile.y0 < tile.y1;
        ensure!(has_area, InvalidArgument, "tile is {:?}; it must have a width and a height", tile.edges());
        Ok(Self::Pattern(Shared(scene.snapshot()), tile, tiling))
    }
}

/// Checks that a rectangle, whose edges may be in either order, lies inside an image.
pub(super) fn check_source(image: &Image, source: Bounds, name: impl std::fmt::Display + Copy) -> Result<()> {
    check_numbers(&source.edges(), name)?;
    ensure!(
        Bounds::from(image.size()).contains(source.ordered()),
        InvalidArgument,
        "{name} is {:?}; it must lie inside the image, which is {} x {}",
        source.edges(),
        image.width(),
        image.height()
    );
    Ok(())
}

/// A recording that is compared by address, not by content.
#[derive(Clone, Debug)]
pub(crate) struct Shared(pub Arc<Recording>);

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// How an image or a pattern covers the plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tiling {
    /// Across, and down.
    pub extend: [Extend; 2],
    /// How it is read between its pixels.
    pub sampling: Sampling,
}

impl Tiling {
    /// The same across and down.
    pub const fn new(extend: Extend, sampling: Sampling) -> Self {
        Self { extend: [extend; 2], sampling }
    }
}

impl From<Color> for Paint {
    fn from(color: Color) -> Self {
        Self { color, shader: None, is_aliased: false, blend: BlendMode::Normal }
    }
}

impl<Space: color::ColorSpace> From<color::AlphaColor<Space>> for Paint {
    fn from(color: color::AlphaColor<Space>) -> Self {
        Color::from(color).into()
    }
}

impl From<&Paint> for Paint {
    fn from(paint: &Paint) -> Self {
        paint.clone()
    }
}

impl Paint {
    #[inline]
    pub(crate) fn shaded(source: PaintKind, color: Color) -> Self {
        Self { shader: Some(Arc::new(Shader { source, transform: Affine::IDENTITY })), ..color.into() }
    }

    /// A gradient.
    pub fn gradient(gradient: Gradient) -> Result<Self> {
        Self::of_ramp(gradient.into())
    }

    #[inline]
    pub(crate) fn of_ramp(ramp: Ramp) -> Result<Self> {
        ramp.check()?;
        Ok(Self::shaded(PaintKind::Gradient(ramp), Color::WHITE))
    }

    /// An image with its top left corner at the origin, and one unit for each pixel.
    pub fn image(image: &Image, tiling: Tiling) -> Self {
        Self::shaded(PaintKind::Image(image.clone(), image.size(), tiling), Color::WHITE)
    }

    /// A part of an image, as if it were an image of its own: nothing around it shows, at any scale.
    pub fn image_part(image: &Image, part: Rect, tiling: Tiling) -> Result<Self> {
        Ok(Self::shaded(PaintKind::image_part(image, part, tiling)?, Color::WHITE))
    }

    /// The part of a scene, as it is now, that lies in `tile`. It is drawn at the scale that it shows at.
    pub fn pattern(scene: &Scene, tile: Bounds, tiling: Tiling) -> Result<Self> {
        Ok(Self::shaded(PaintKind::pattern(scene, tile, tiling)?, Color::WHITE))
    }

    /// This paint with a further transform. If the transform collapses it to a line, it paints nothing.
    #[inline]
    pub fn transformed(mut self, transform: Affine) -> Result<Self> {
        check_transform(transform, "the paint's transform")?;
        if let Some(shader) = self.shader.as_mut().filter(|_| transform != Affine::IDENTITY) {
            let transform = transform * shader.transform;
            check_transform(transform, "the paint's transform")?;
            Arc::make_mut(shader).transform = transform;
        }
        Ok(self)
    }

    /// This paint with its opacity multiplied by `opacity`.
    pub fn faded(mut self, opacity: f32) -> Result<Self> {
        check_opacity(opacity, "opacity")?;
        self.color.a *= opacity;
        Ok(self)
    }

    /// This paint with its colours multiplied by `color`.
    #[inline]
    pub fn tinted(mut self, color: Color) -> Result<Self> {
        color.check("color")?;
        self.color = self.color.tinted(color);
        Ok(self)
    }

    /// This paint without antialiasing: a pixel is painted if its centre is inside the shape.
    pub fn aliased(self) -> Self {
        Self { is_aliased: true, ..self }
    }

    /// This paint with a blend mode, which acts on each pixel as far as the shape covers it. So an operator such as
    /// `Copy` changes nothing outside the shape.
    pub fn blended(self, blend: BlendMode) -> Self {
        Self { blend, ..self }
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        self.color.check("color")
    }

    pub(crate) fn source(&self) -> Option<&PaintKind> {
        self.shader.as_ref().map(|shader| &shader.source)
    }

    /// What the paint adds to a draw's extent.
    #[inline]
    pub(crate) fn extent(&self) -> Extent {
        let of_source = match self.source() {
            Some(PaintKind::Image(..)) => Extent { has_images: true, ..Extent::default() },
            Some(PaintKind::Pattern(Shared(content), ..)) => {
                Extent { has_backdrops: false, fitted: 0, ..content.extent.nested(1) }
            }
            _ => Extent::default(),
        };
        Extent { has_hard_edges: self.is_aliased, ..of_source }.blended(self.blend)
    }
}
