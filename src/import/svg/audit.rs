//! Warns of the elements and properties that usvg silently ignores.

use foldhash::HashSet;
use usvg::roxmltree::Document;

use super::properties::{self, href, is_svg_element};
use super::warnings::warn;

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

fn is_ignored(name: &str, value: &str) -> bool {
    let is_harmless = |values: &[&str]| {
        values.iter().chain(&["inherit", "initial"]).any(|known| known.eq_ignore_ascii_case(value.trim()))
    };
    IGNORED.iter().any(|(ignored, harmless)| *ignored == name && !is_harmless(harmless))
}

pub(super) fn check(xml: &Document) {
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
        for (name, value) in properties::all(element).filter(|(name, value)| is_ignored(name, value)) {
            warn(format_args!("the property {name}: {value} is not supported"));
        }
        let own =
            href(element).filter(|_| !["a", "image", "feImage"].contains(&tag)).map(|link| ("href", link));
        for (name, link) in properties::links(element).chain(own) {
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
