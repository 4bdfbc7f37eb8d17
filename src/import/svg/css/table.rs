//! The properties that Touchup reads.

use std::sync::LazyLock;

use foldhash::HashMap;

/// The side of the viewport that a percentage refers to.
#[derive(Clone, Copy)]
pub(crate) enum Axis {
    Across,
    Down,
    Diagonal,
}

/// Lists of keywords are separated by spaces.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Paint,
    Color,
    Opacity,
    /// A length that is not negative, or a keyword.
    Size(Axis, &'static str),
    Offset(Axis, &'static str),
    /// A length with percentages of the font's size, or a keyword.
    Spacing(&'static str),
    Keyword(&'static str),
    /// Any number of keywords.
    Keywords(&'static str),
    Link,
    Filters,
    Dashes,
    MiterLimit,
    Transform,
    Origin,
    PathData,
    Family,
    FontSize,
    Weight,
    Stretch,
    Slope,
    LineHeight,
    Any,
}

pub(super) struct Property {
    pub name: &'static str,
    pub kind: Kind,
    pub initial: &'static str,
    flags: u8,
}

const INHERITED: u8 = 1;
/// An attribute can give it.
const ATTRIBUTE: u8 = 2;
/// usvg is told it as it is.
const WRITTEN: u8 = 4;
const OWN: u8 = ATTRIBUTE | WRITTEN;
const SHARED: u8 = INHERITED | OWN;

const BASELINES: &str = "auto baseline before-edge text-before-edge middle central after-edge text-after-edge ideographic \
    alphabetic hanging mathematical use-script no-change reset-size text-top text-bottom";
const BLEND_MODES: &str = "normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light \
    difference exclusion hue saturation color luminosity plus-lighter";
const DISPLAYS: &str = "none inline block inline-block flex inline-flex grid inline-grid list-item table inline-table table-cell \
    table-row table-row-group table-header-group table-footer-group table-column table-caption contents flow-root";
const ALIGNMENTS: &str = "safe unsafe normal stretch center start end flex-start flex-end left right baseline space-between space-around space-evenly";
const SIZES: &str = "auto none fit-content max-content min-content";

const fn row(name: &'static str, kind: Kind, initial: &'static str, flags: u8) -> Property {
    Property { name, kind, initial, flags }
}

/// They are computed in this order, since the first four give others their meaning.
#[rustfmt::skip]
pub(super) static ALL: &[Property] = {
    use {Axis::*, Kind::*};
    &[
        row("font-size", FontSize, "medium", SHARED),
        row("font-weight", Weight, "400", INHERITED | ATTRIBUTE),
        row("color-scheme", Any, "normal", INHERITED),
        row("color", Color, "black", SHARED),

        row("fill", Paint, "black", SHARED),
        row("fill-opacity", Opacity, "1", SHARED),
        row("fill-rule", Keyword("nonzero evenodd"), "nonzero", SHARED),
        row("stroke", Paint, "none", SHARED),
        row("stroke-dasharray", Dashes, "none", SHARED),
        row("stroke-dashoffset", Offset(Diagonal, ""), "0", SHARED),
        row("stroke-linecap", Keyword("butt round square"), "butt", SHARED),
        row("stroke-linejoin", Keyword("miter miter-clip round bevel"), "miter", SHARED),
        row("stroke-miterlimit", MiterLimit, "4", SHARED),
        row("stroke-opacity", Opacity, "1", SHARED),
        row("stroke-width", Size(Diagonal, ""), "1", SHARED),
        row("vector-effect", Keyword("none non-scaling-stroke"), "none", ATTRIBUTE),
        row("paint-order", Keywords("normal fill stroke markers"), "normal", SHARED),
        row("marker-start", Link, "none", SHARED),
        row("marker-mid", Link, "none", SHARED),
        row("marker-end", Link, "none", SHARED),
        row("stop-color", Color, "black", OWN),
        row("stop-opacity", Opacity, "1", OWN),
        row("flood-color", Color, "black", OWN),
        row("flood-opacity", Opacity, "1", OWN),
        row("lighting-color", Color, "white", OWN),
        row("opacity", Opacity, "1", OWN),
        row("clip-path", Link, "none", OWN),
        row("clip-rule", Keyword("nonzero evenodd"), "nonzero", SHARED),
        row("mask", Link, "none", OWN),
        row("mask-type", Keyword("luminance alpha"), "luminance", OWN),
        row("filter", Filters, "none", OWN),
        row("color-interpolation-filters", Keyword("auto sRGB linearRGB"), "linearRGB", SHARED),
        row("mix-blend-mode", Keyword(BLEND_MODES), "normal", 0),
        row("isolation", Keyword("auto isolate"), "auto", 0),
        row("display", Keyword(DISPLAYS), "inline", OWN),
        row("visibility", Keyword("visible hidden collapse"), "visible", SHARED),
        row("overflow", Keyword("visible hidden scroll auto clip"), "visible", OWN),
        row("shape-rendering", Keyword("auto optimizeSpeed crispEdges geometricPrecision"), "auto", SHARED),
        row("text-rendering", Keyword("auto optimizeSpeed optimizeLegibility geometricPrecision"), "auto", SHARED),
        row("image-rendering", Keyword("auto optimizeSpeed optimizeQuality smooth high-quality crisp-edges pixelated"), "auto", INHERITED | ATTRIBUTE),
        row("background-color", Color, "transparent", 0),

        row("transform", Transform, "none", ATTRIBUTE),
        row("translate", Transform, "none", 0),
        row("rotate", Transform, "none", 0),
        row("scale", Transform, "none", 0),
        row("transform-origin", Origin, "0 0", ATTRIBUTE),
        row("transform-box", Keyword("view-box fill-box content-box stroke-box border-box"), "view-box", 0),

        row("x", Offset(Across, ""), "0", 0),
        row("y", Offset(Down, ""), "0", 0),
        row("cx", Offset(Across, ""), "0", 0),
        row("cy", Offset(Down, ""), "0", 0),
        row("r", Size(Diagonal, ""), "0", 0),
        row("rx", Size(Across, "auto"), "auto", 0),
        row("ry", Size(Down, "auto"), "auto", 0),
        row("width", Size(Across, SIZES), "auto", 0),
        row("height", Size(Down, SIZES), "auto", 0),
        row("d", PathData, "none", 0),

        row("font-family", Family, "serif", SHARED),
        row("font-stretch", Stretch, "normal", SHARED),
        row("font-style", Slope, "normal", SHARED),
        row("font-variant", Keyword("normal none small-caps"), "normal", SHARED),
        row("font-variation-settings", Any, "normal", INHERITED | ATTRIBUTE),
        row("font-optical-sizing", Keyword("auto none"), "auto", SHARED),
        row("font-kerning", Keyword("auto normal none"), "auto", INHERITED),
        row("letter-spacing", Spacing("normal"), "normal", SHARED),
        row("word-spacing", Spacing("normal"), "normal", SHARED),
        row("baseline-shift", Spacing("baseline sub super"), "baseline", OWN),
        row("alignment-baseline", Keyword(BASELINES), "auto", OWN),
        row("dominant-baseline", Keyword(BASELINES), "auto", SHARED),
        row("text-anchor", Keyword("start middle end"), "start", SHARED),
        row("text-decoration", Keywords("none underline overline line-through blink"), "none", OWN),
        row("text-transform", Keyword("none uppercase lowercase capitalize"), "none", INHERITED),
        row("writing-mode", Keyword("horizontal-tb vertical-rl vertical-lr lr lr-tb rl rl-tb tb tb-rl"), "lr-tb", SHARED),
        row("direction", Keyword("ltr rtl"), "ltr", INHERITED | ATTRIBUTE),
        row("white-space", Keyword("normal nowrap pre pre-wrap pre-line break-spaces"), "normal", INHERITED),

        // The rest are for HTML.
        row("line-height", LineHeight, "normal", INHERITED),
        row("text-align", Keyword("start end left right center justify -webkit-center"), "start", INHERITED),
        row("overflow-wrap", Keyword("normal break-word anywhere"), "normal", INHERITED),
        row("box-sizing", Keyword("content-box border-box"), "content-box", 0),
        row("min-width", Size(Across, SIZES), "auto", 0),
        row("max-width", Size(Across, SIZES), "none", 0),
        row("margin-top", Offset(Across, "auto"), "0", 0),
        row("margin-right", Offset(Across, "auto"), "0", 0),
        row("margin-bottom", Offset(Across, "auto"), "0", 0),
        row("margin-left", Offset(Across, "auto"), "0", 0),
        row("padding-top", Size(Across, ""), "0", 0),
        row("padding-right", Size(Across, ""), "0", 0),
        row("padding-bottom", Size(Across, ""), "0", 0),
        row("padding-left", Size(Across, ""), "0", 0),
        row("flex-direction", Keyword("row column"), "row", 0),
        row("align-items", Keywords(ALIGNMENTS), "normal", 0),
        row("justify-content", Keywords(ALIGNMENTS), "normal", 0),
    ]
};

static BY_NAME: LazyLock<HashMap<&str, &Property>> =
    LazyLock::new(|| ALL.iter().map(|it| (it.name, it)).collect());

impl Property {
    pub fn is_inherited(&self) -> bool {
        self.flags & INHERITED != 0
    }
}

/// `name` is in lower case.
pub(super) fn find(name: &str) -> Option<&'static Property> {
    BY_NAME.get(name).copied()
}

/// Whether an attribute of this name gives a property.
pub(crate) fn is_property(name: &str) -> bool {
    find(name).map_or_else(|| super::unsupported::is_attribute(name), |it| it.flags & ATTRIBUTE != 0)
}

/// Whether usvg takes the property's plain value as an attribute.
pub(crate) fn is_written(name: &str) -> bool {
    find(name).is_some_and(|it| it.flags & WRITTEN != 0)
}
