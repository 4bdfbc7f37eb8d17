//! Finds what links name. They are URLs, and usvg takes only plain ids.

use std::fmt::Display;

use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use usvg::roxmltree::{Document, Node};

use crate::import::svg::properties::is_svg_element;
use crate::import::svg::warnings::warn;

/// The start of the ids that are made up.
const OWN: &str = "touchup.";

const GRADIENTS: &[&str] = &["linearGradient", "radialGradient"];

/// Whether an id is like those that usvg gives to CSS's filter functions. No element is written with one.
pub(crate) fn is_of_filter_function(id: &str) -> bool {
    id.strip_prefix("filter").is_some_and(|number| number.parse::<u32>().is_ok())
}

/// The first element with each id.
pub(crate) struct Links<'a, 'input>(HashMap<&'a str, Node<'a, 'input>>);

impl<'a, 'input> Links<'a, 'input> {
    pub fn of(xml: &'a Document<'input>) -> Self {
        Self(xml.descendants().rev().filter_map(|node| Some((node.attribute("id")?, node))).collect())
    }

    pub(super) fn made_up(name: impl Display) -> String {
        format!("{OWN}{name}")
    }

    /// An id that only this element has. It is its own where that can be, so that warnings can be understood.
    pub(super) fn id_of(&self, element: Node) -> String {
        let is_plain = |id: &str| {
            !id.is_empty()
                && !id.starts_with(OWN)
                && !is_of_filter_function(id)
                && id.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.:".contains(&it))
        };
        match element.attribute("id").filter(|id| is_plain(id) && self.0[id].id() == element.id()) {
            Some(id) => id.into(),
            None => Self::made_up(element.id().get()),
        }
    }

    pub(super) fn find(&self, link: &str) -> Option<Node<'a, 'input>> {
        let id = link.strip_prefix('#')?;
        self.0.get(id).or_else(|| self.0.get(&*percent_decode_str(id).decode_utf8_lossy())).copied()
    }

    /// What the property or attribute `name` of an element links to. Warns if that is nothing, or of the wrong kind.
    pub(super) fn checked(&self, element: Node, name: &str, link: &str) -> Option<Node<'a, 'input>> {
        let tag = element.tag_name().name();
        let kinds: &[&str] = match (name, tag) {
            ("fill" | "stroke", _) => &["linearGradient", "pattern", "radialGradient"],
            ("clip-path", _) => &["clipPath"],
            ("mask", _) => &["mask"],
            ("filter", _) | ("href", "filter") => &["filter"],
            ("href", "linearGradient" | "radialGradient") => GRADIENTS,
            ("href", "pattern") => &["pattern"],
            ("href", "textPath") => &["circle", "ellipse", "line", "path", "polygon", "polyline", "rect"],
            ("href", _) => &[],
            _ => &["marker"],
        };
        let fits = |target: &Node| {
            is_svg_element(target) && (kinds.is_empty() || kinds.contains(&target.tag_name().name()))
        };
        let cause = match self.find(link) {
            Some(target) if fits(&target) => return Some(target),
            Some(target) => format!("that is a <{}>", target.tag_name().name()),
            None if link.starts_with('#') => "no element has that id".into(),
            None => "other files are not read".into(),
        };
        warn(format_args!("the {name} of a <{tag}> is {link:?}, but {cause}"));
        None
    }
}
