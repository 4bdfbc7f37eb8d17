//! How a layer combines with what lies under it.

/// A blend mode or a Porter-Duff operator, as "Compositing and Blending Level 1" defines them.
///
/// The source is the layer, and the destination what lies under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlendMode {
    /// The source over the destination.
    #[default]
    Normal,
    /// The product of both.
    Multiply,
    /// The product of their complements, complemented.
    Screen,
    /// Multiplies or screens, by the destination.
    Overlay,
    /// The darker of both.
    Darken,
    /// The lighter of both.
    Lighten,
    /// Brightens the destination by the source.
    ColorDodge,
    /// Darkens the destination by the source.
    ColorBurn,
    /// Multiplies or screens, by the source.
    HardLight,
    /// A gentler hard light.
    SoftLight,
    /// The distance between both.
    Difference,
    /// A difference of lower contrast.
    Exclusion,
    /// The destination with the source's hue.
    Hue,
    /// The destination with the source's saturation.
    Saturation,
    /// The source with the destination's luminosity.
    Color,
    /// The destination with the source's luminosity.
    Luminosity,
    /// Neither.
    Clear,
    /// Only the source.
    Copy,
    /// Only the destination.
    Destination,
    /// The destination over the source.
    DestinationOver,
    /// The source, where the destination is.
    SourceIn,
    /// The destination, where the source is.
    DestinationIn,
    /// The source, where the destination is not.
    SourceOut,
    /// The destination, where the source is not.
    DestinationOut,
    /// The source over the destination, where that is.
    SourceAtop,
    /// The destination over the source, where that is.
    DestinationAtop,
    /// Each where the other is not.
    Xor,
    /// The sum of both.
    Plus,
    /// The source, and as much of the destination as still fits, as X Render defines it. Shapes that share an edge leave no
    /// seam, if they are drawn on nothing.
    DisjointOver,
}

impl BlendMode {
    /// Every mode, in the order of their numbers.
    pub const ALL: [Self; 29] = {
        use BlendMode::*;
        [
            Normal,
            Multiply,
            Screen,
            Overlay,
            Darken,
            Lighten,
            ColorDodge,
            ColorBurn,
            HardLight,
            SoftLight,
            Difference,
            Exclusion,
            Hue,
            Saturation,
            Color,
            Luminosity,
            Clear,
            Copy,
            Destination,
            DestinationOver,
            SourceIn,
            DestinationIn,
            SourceOut,
            DestinationOut,
            SourceAtop,
            DestinationAtop,
            Xor,
            Plus,
            DisjointOver,
        ]
    };

    /// Whether it is a Porter-Duff operator other than source-over, which mixes no colours itself.
    pub(crate) fn is_operator(self) -> bool {
        self as u32 >= Self::Clear as u32
    }

    /// Whether, in an overlay, it acts on the host's frame too. The other operators act on the overlay's picture.
    pub(crate) fn sees_host(self) -> bool {
        self == Self::Plus || (self != Self::Normal && !self.is_operator())
    }

    /// Whether all that it does is to take away from the destination, where the source or its shape is.
    pub(crate) fn is_eraser(self) -> bool {
        matches!(self, Self::Clear | Self::DestinationOut)
    }

    /// Whether it changes the destination even where the source is transparent.
    pub(crate) fn is_unbounded(self) -> bool {
        use BlendMode::*;
        matches!(self, Clear | Copy | SourceIn | DestinationIn | SourceOut | DestinationAtop)
    }
}
