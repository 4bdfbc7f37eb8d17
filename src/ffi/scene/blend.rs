//! How layers, chunks and filters combine two pictures.

use crate::ffi::support::choice::choices;
use crate::{BlendMode, MaskMode};

/// A blend mode or a Porter-Duff operator, as CSS defines them. The source is the layer, and the
/// destination what lies under it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupBlendMode {
    /// The source over the destination.
    Normal = 0,
    /// The product of both.
    Multiply = 1,
    /// The product of their complements, complemented.
    Screen = 2,
    /// Multiplies or screens, by the destination.
    Overlay = 3,
    /// The darker of both.
    Darken = 4,
    /// The lighter of both.
    Lighten = 5,
    /// Brightens the destination by the source.
    ColorDodge = 6,
    /// Darkens the destination by the source.
    ColorBurn = 7,
    /// Multiplies or screens, by the source.
    HardLight = 8,
    /// A gentler hard light.
    SoftLight = 9,
    /// The distance between both.
    Difference = 10,
    /// A difference of lower contrast.
    Exclusion = 11,
    /// The destination with the source's hue.
    Hue = 12,
    /// The destination with the source's saturation.
    Saturation = 13,
    /// The source with the destination's luminosity.
    Color = 14,
    /// The destination with the source's luminosity.
    Luminosity = 15,
    /// Neither.
    Clear = 16,
    /// Only the source.
    Copy = 17,
    /// Only the destination.
    Destination = 18,
    /// The destination over the source.
    DestinationOver = 19,
    /// The source, where the destination is.
    SourceIn = 20,
    /// The destination, where the source is.
    DestinationIn = 21,
    /// The source, where the destination is not.
    SourceOut = 22,
    /// The destination, where the source is not.
    DestinationOut = 23,
    /// The source over the destination, where that is.
    SourceAtop = 24,
    /// The destination over the source, where that is.
    DestinationAtop = 25,
    /// Each where the other is not.
    Xor = 26,
    /// The sum of both.
    Plus = 27,
    /// The source, and as much of the destination as still fits, as X Render defines it. Shapes that share
    /// an edge leave no seam, if they are drawn on nothing.
    DisjointOver = 28,
}
choices!(TouchupBlendMode => BlendMode {
    Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight,
    Difference, Exclusion, Hue, Saturation, Color, Luminosity, Clear, Copy, Destination, DestinationOver,
    SourceIn, DestinationIn, SourceOut, DestinationOut, SourceAtop, DestinationAtop, Xor, Plus,
    DisjointOver
});

/// What of a mask lets a layer show.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupMaskMode {
    /// Its opacity.
    Alpha = 0,
    /// Its luminance times its opacity.
    Luminance = 1,
}
choices!(TouchupMaskMode => MaskMode { Alpha, Luminance });
