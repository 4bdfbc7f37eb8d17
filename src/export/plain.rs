//! A scene reduced to the draws that most vector formats have. [`Scene::walk`](crate::Scene::walk) gives it.
//!
//! Copies are written out, and no transform nests: each leads straight to the scene's coordinates.

use std::ops::Range;
use std::sync::Arc;

use kurbo::Affine;

use super::{RasterCause, Rasterized};
use crate::{BlendMode, Bounds, Color, FillRule, Filter, Font, Glyph, Gradient, MaskMode, Path, Stroke};

/// What a scene draws within its size, or else within its bounds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Page {
    /// The box that it fills. Items may reach beyond it.
    pub bounds: Bounds,
    /// From back to front.
    pub items: Vec<Item>,
    /// The parts that became pictures.
    pub rasterized: Vec<Rasterized>,
}

/// One draw, or a group of them.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each variant's type describes it")]
pub enum Item {
    Shape(Shape),
    Text(Text),
    Picture(Picture),
    Group(Group),
}

/// A filled or stroked path.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shape {
    /// Its outline, or its stroke's middle.
    pub path: Path,
    /// The rule of a fill.
    pub rule: FillRule,
    /// `None` for a fill. It has one kind of cap, and no clipped miters.
    pub stroke: Option<Stroke>,
    /// The identity, unless the stroke is stretched unevenly.
    pub transform: Affine,
    /// What it is painted with.
    pub ink: Ink,
    /// The draw's tag, or that of the nearest tagged draw around it.
    pub tag: u64,
}

/// What a shape or a text is painted with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Ink {
    /// One colour.
    Color(Color),
    /// A gradient whose colours mix straight, with the transform from its coordinates to the scene's. In a walk it is linear
    /// or radial, and padded.
    Gradient(Box<(Gradient, Affine)>),
    /// Only Touchup's own writers get this.
    #[doc(hidden)]
    Pattern(Box<Pattern>),
}

/// A tile from the origin, which repeats.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Pattern {
    pub items: Vec<Item>,
    pub size: [f64; 2],
    pub transform: Affine,
}

/// Glyphs of one font on one line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Text {
    /// Without hinting.
    pub font: Font,
    /// The size of the em.
    pub size: f64,
    /// From left to right. The first is at the origin.
    pub glyphs: Vec<Glyph>,
    /// Where the last glyph's advance ends.
    pub width: f64,
    /// From the glyphs' coordinates to the scene's.
    pub transform: Affine,
    /// What the glyphs stand for, in reading order, as far as the font tells.
    pub text: String,
    /// Each glyph's bytes in `text`.
    pub clusters: Vec<Range<usize>>,
    /// It is transparent where other items show the glyphs.
    pub ink: Ink,
    /// As a shape's.
    pub tag: u64,
}

/// An image, or a part of the scene that became one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// The same for each draw of one image.
    pub pixmap: Arc<Pixmap>,
    /// From its pixels to the scene's coordinates.
    pub transform: Affine,
    /// False if enlarged pixels are to stay squares.
    pub is_smooth: bool,
    /// Why a part became a picture. `None` for an image that was drawn.
    pub cause: Option<RasterCause>,
    /// As a shape's.
    pub tag: u64,
}

/// Pixels in sRGB.
#[derive(Debug)]
#[non_exhaustive]
pub struct Pixmap {
    /// Its columns and rows.
    pub size: [u32; 2],
    /// Straight RGBA8, without padding.
    pub pixels: Vec<u8>,
    /// The JPEG file that they come from, if any reader shows that alike.
    pub jpeg: Option<Arc<Vec<u8>>>,
}

/// Items that are masked, faded, clipped and blended together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Group {
    /// From back to front.
    pub items: Vec<Item>,
    /// The path that they are limited to.
    pub clip: Option<Arc<(Path, FillRule)>>,
    /// From 0 to 1.
    pub alpha: f32,
    /// Normal, or one of CSS's blend modes.
    pub blend: BlendMode,
    /// What they show through.
    pub mask: Option<(Vec<Item>, MaskMode)>,
    /// Whether the items start on nothing. If not, none of them blends, so starting on nothing would look the same.
    pub is_isolated: bool,
    /// For SVG: a filter that comes first, the transform from its coordinates, and its region there.
    #[cfg_attr(not(feature = "export"), expect(dead_code))]
    pub(super) filter: Option<Box<(Filter, Affine, Bounds)>>,
}

impl Group {
    /// A group that changes nothing.
    pub(super) fn of(items: Vec<Item>) -> Self {
        Self {
            items,
            clip: None,
            alpha: 1.0,
            blend: BlendMode::Normal,
            mask: None,
            is_isolated: false,
            filter: None,
        }
    }

    pub(super) fn isolating(items: Vec<Item>) -> Self {
        Self { is_isolated: true, ..Self::of(items) }
    }
}

/// What a number on a page is multiplied by before it is rounded. That keeps files short, and moves nothing by more than a
/// thousandth of a unit or a millionth of the page.
#[cfg(feature = "export")]
pub(super) fn steps_per_unit(page: Bounds) -> f64 {
    10f64.powf((6.0 - page.longest_side().log10().floor()).max(3.0))
}
