//! Warns of the elements that usvg silently ignores.

use foldhash::HashSet;
use usvg::roxmltree::Document;

use super::properties::{href, is_svg_element};
use super::warnings::warn;

/// Elements that usvg reads, besides the filter primitives, which it checks itself.
const DRAWN: &str = "a circle clipPath defs ellipse filter g image line linearGradient marker mask path pattern \
    polygon polyline radialGradient rect stop svg switch symbol text textPath tref tspan use";

/// Elements that show nothing.
const UNSEEN: [&str; 4] = ["desc", "metadata", "title", "view"];

pub(super) fn check(xml: &Document) {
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
