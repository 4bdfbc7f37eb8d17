//! Reads what an element's attributes say, in a [plain](super::plain) document.

use usvg::roxmltree::Node;

pub(super) const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";

/// Properties that can name an element to draw with.
const LINKING: [&str; 8] =
    ["clip-path", "fill", "filter", "marker-end", "marker-mid", "marker-start", "mask", "stroke"];

/// Elements that are drawn only where something links to them.
const DEFINITIONS: [&str; 7] = ["clipPath", "defs", "filter", "marker", "mask", "pattern", "symbol"];

/// Whether a node is an element of SVG's. Other programs keep elements of their own in a document.
pub(super) fn is_svg_element(node: &Node) -> bool {
    node.is_element() && matches!(node.tag_name().namespace(), None | Some(SVG))
}

pub(super) fn is_definition(node: &Node) -> bool {
    DEFINITIONS.contains(&node.tag_name().name())
}

pub(super) fn href<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    let own = element.attributes().find(|it| it.name() == "href" && it.namespace().is_none());
    own.map(|it| it.value()).or_else(|| element.attribute((XLINK, "href"))).map(str::trim)
}

/// Each `url(...)` that an element draws with, as the property's name and the link.
pub(super) fn links<'a>(element: Node<'a, '_>) -> impl Iterator<Item = (&'a str, &'a str)> {
    let linking = element.attributes().filter(|it| LINKING.contains(&it.name()));
    linking.flat_map(|it| {
        it.value().split(' ').filter_map(super::css::link_in).map(move |link| (it.name(), link))
    })
}
