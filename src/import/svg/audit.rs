//! Warns of the elements and properties that usvg silently ignores.

use foldhash::HashSet;
use simplecss::{AttributeOperator, DeclarationTokenizer, PseudoClass, StyleSheet};
use usvg::roxmltree::{Document, Node};

use super::warnings::warn;

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";

/// Elements that usvg reads, besides the filter primitives, which it checks itself.
const DRAWN: &str = "a circle clipPath defs ellipse filter g image line linearGradient marker mask path pattern \
    polygon polyline radialGradient rect stop style svg switch symbol text textPath tref tspan use";

/// Elements that show nothing.
const UNSEEN: [&str; 4] = ["desc", "metadata", "title", "view"];

/// Properties that are ignored, each with the values at which that changes nothing.
const IGNORED: [(&str, &[&str]); 12] = [
    ("animation", &["none"]),
    ("animation-name", &["none"]),
    ("backdrop-filter", &["none"]),
    ("clip", &["auto"]),
    ("color-interpolation", &["auto", "sRGB"]),
    ("direction", &["ltr"]),
    ("font-feature-settings", &["normal"]),
    ("font-size-adjust", &["none"]),
    ("text-shadow", &["none"]),
    ("text-transform", &["none"]),
    ("unicode-bidi", &["normal"]),
    ("vector-effect", &["none"]),
];

/// Properties that can name an element to draw with.
const LINKING: [&str; 9] =
    ["clip-path", "fill", "filter", "marker", "marker-end", "marker-mid", "marker-start", "mask", "stroke"];

/// The rules of a document's style sheets that link to elements, or that set what is ignored.
pub(super) struct Styles<'a>(StyleSheet<'a>);

impl<'a> Styles<'a> {
    pub fn new(sheets: &'a [String]) -> Self {
        let mut all = StyleSheet::new();
        for sheet in sheets {
            all.parse_more(sheet);
            for rule in ["@import", "@font-face", "@media", "@keyframes", "@supports", "@layer", "@container"]
            {
                if sheet.contains(rule) {
                    warn(format_args!("{rule} in a style sheet is not supported"));
                }
            }
        }
        all.rules.retain_mut(|rule| {
            rule.declarations.retain(|it| is_ignored(it.name, it.value) || is_link(it.name, it.value));
            !rule.declarations.is_empty()
        });
        Self(all)
    }

    /// The names and values that an element is given, whichever of them wins.
    fn properties<'b>(&'b self, element: Node<'b, '_>) -> impl Iterator<Item = (&'b str, &'b str)> {
        let attributes = element.attributes().filter(|it| it.namespace().is_none());
        let rules = self.0.rules.iter().filter(move |rule| rule.selector.matches(&Selectable(element)));
        let declared = rules.flat_map(|rule| rule.declarations.iter().copied());
        let inline = DeclarationTokenizer::from(element.attribute("style").unwrap_or_default());
        attributes
            .map(|it| (it.name(), it.value()))
            .chain(declared.chain(inline).map(|it| (it.name, it.value)))
    }

    /// Each `url(...)` that an element draws with, as the property's name and the link.
    pub fn links<'b>(&'b self, element: Node<'b, '_>) -> impl Iterator<Item = (&'b str, &'b str)> {
        self.properties(element).filter(|(name, value)| is_link(name, value)).flat_map(|(name, value)| {
            let targets = value.split("url(").skip(1).filter_map(|rest| rest.split(')').next());
            targets.map(move |target| (name, target.trim().trim_matches(['"', '\'']).trim()))
        })
    }
}

fn is_link(name: &str, value: &str) -> bool {
    LINKING.contains(&name) && value.contains("url(")
}

fn is_ignored(name: &str, value: &str) -> bool {
    let is_harmless = |values: &[&str]| {
        values.iter().chain(&["inherit", "initial"]).any(|known| known.eq_ignore_ascii_case(value.trim()))
    };
    IGNORED.iter().any(|(ignored, harmless)| *ignored == name && !is_harmless(harmless))
}

pub(super) fn style_sheets(xml: &Document) -> Vec<String> {
    let sheets = xml.descendants().filter(|node| node.has_tag_name("style"));
    sheets.map(|sheet| sheet.children().filter(Node::is_text).filter_map(|it| it.text()).collect()).collect()
}

pub(super) fn href<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    element.attribute("href").or_else(|| element.attribute((XLINK, "href"))).map(str::trim)
}

/// Whether a node is an element of SVG's. Other programs keep elements of their own in a document.
pub(super) fn is_svg_element(node: &Node) -> bool {
    node.is_element() && matches!(node.tag_name().namespace(), None | Some(SVG))
}

pub(super) fn check(xml: &Document, styles: &Styles) {
    if xml.root().children().filter_map(|node| node.pi()).any(|it| it.target == "xml-stylesheet") {
        warn("an external style sheet is not supported");
    }
    let ids: HashSet<_> = xml.descendants().filter_map(|node| node.attribute("id")).collect();
    let drawn: HashSet<_> = DRAWN.split(' ').collect();
    let mut pending = vec![xml.root_element()];
    while let Some(element) = pending.pop() {
        let tag = element.tag_name().name();
        if !drawn.contains(tag) && !tag.starts_with("fe") {
            // Inside a <switch>, a later sibling is drawn instead, so nothing is lost.
            let has_fallback = element.parent().is_some_and(|parent| parent.has_tag_name("switch"))
                && element.next_sibling_element().is_some();
            if !UNSEEN.contains(&tag) && !has_fallback {
                warn(format_args!("the element <{tag}> is not supported"));
            }
            continue;
        }
        for (name, value) in styles.properties(element).filter(|(name, value)| is_ignored(name, value)) {
            warn(format_args!("the property {name}: {value} is not supported"));
        }
        let own =
            href(element).filter(|_| !["a", "image", "feImage"].contains(&tag)).map(|link| ("href", link));
        for (name, link) in styles.links(element).chain(own) {
            match link.strip_prefix('#') {
                Some(id) if ids.contains(id) => {}
                Some(_) => {
                    warn(format_args!("the {name} of a <{tag}> is {link:?}, but no element has that id"))
                }
                None => {
                    warn(format_args!("the {name} of a <{tag}> is {link:?}, but other files are not read"))
                }
            }
        }
        if let Some(link) = href(element).filter(|link| tag == "image" && link.starts_with("data:")) {
            check_data_url(link);
        }
        pending.extend(element.children().rev().filter(is_svg_element));
    }
}

fn check_data_url(link: &str) {
    let discard = |_: &[u8]| Ok::<(), std::convert::Infallible>(());
    if data_url::DataUrl::process(link).is_ok_and(|url| url.decode(discard).is_err()) {
        warn("an embedded image is left out: its base64 is malformed");
    }
}

struct Selectable<'a, 'input>(Node<'a, 'input>);

impl simplecss::Element for Selectable<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.has_tag_name(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
