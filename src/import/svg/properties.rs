//! Reads what an element's attributes say, once `css` has written the style sheets into them.

use simplecss::{Declaration, DeclarationTokenizer};
use usvg::roxmltree::Node;

pub(super) const SVG: &str = "http://www.w3.org/2000/svg";
pub(super) const XLINK: &str = "http://www.w3.org/1999/xlink";

/// Properties that can name an element to draw with.
const LINKING: [&str; 9] =
    ["clip-path", "fill", "filter", "marker", "marker-end", "marker-mid", "marker-start", "mask", "stroke"];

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
    element.attribute("href").or_else(|| element.attribute((XLINK, "href"))).map(str::trim)
}

/// The names and values that an element is given, whichever of them wins.
pub(super) fn all<'a>(element: Node<'a, '_>) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes(element).chain(declarations(element, "").map(|it| (it.name, it.value)))
}

/// The value that an element itself gives a property.
pub(super) fn value<'a>(element: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let mut value = element.attribute(name);
    for declaration in declarations(element, name).filter(|it| it.name == name) {
        value = Some(declaration.value);
        if declaration.important {
            break;
        }
    }
    value.filter(|&value| value != "inherit")
}

/// Each `url(...)` that an element draws with, as the property's name and the link.
pub(super) fn links<'a>(element: Node<'a, '_>) -> impl Iterator<Item = (&'a str, &'a str)> {
    let properties = attributes(element).chain(declarations(element, "url(").map(|it| (it.name, it.value)));
    properties.filter(|(name, _)| LINKING.contains(name)).flat_map(|(name, value)| {
        let targets = value.split("url(").skip(1).filter_map(|rest| rest.split(')').next());
        targets.map(move |target| (name, target.trim().trim_matches(['"', '\'']).trim()))
    })
}

fn attributes<'a>(element: Node<'a, '_>) -> impl Iterator<Item = (&'a str, &'a str)> {
    element.attributes().filter(|it| it.namespace().is_none()).map(|it| (it.name(), it.value()))
}

/// The declarations of a `style` attribute. Parsing is slow, so a style that lacks `wanted` gives none.
fn declarations<'a>(element: Node<'a, '_>, wanted: &str) -> impl Iterator<Item = Declaration<'a>> + use<'a> {
    let style = element.attribute("style").filter(|style| style.contains(wanted));
    DeclarationTokenizer::from(style.unwrap_or_default())
}
