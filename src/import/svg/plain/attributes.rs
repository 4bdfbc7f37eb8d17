//! Writes an element's attributes, and its computed style as more of them.

use svgtypes::LengthListParser;
use usvg::roxmltree::Node;

use super::Writer;
use super::labels::XHTML;
use crate::base::error::Result;
use crate::import::svg::css::{Axis, MAX_MITER_LIMIT, Style, is_property, is_written, link_in};
use crate::import::svg::warnings::warn;

/// usvg drops `vector-effect`, but hands on a stroke's miter limit. This much is added to that of a non-scaling stroke.
pub(crate) const NON_SCALING: f64 = 2.0 * MAX_MITER_LIMIT;

/// Attributes that are written by other means, or that browsers ignore.
const LEFT_OUT: [&str; 6] = ["class", "href", "id", "pathLength", "requiredFeatures", "style"];

/// usvg reads these, or some of their values, only in a `style`.
const IN_STYLE: [&str; 4] = ["font-kerning", "image-rendering", "isolation", "mix-blend-mode"];

pub(super) const SHAPES: [&str; 7] = ["circle", "ellipse", "line", "path", "polygon", "polyline", "rect"];

/// What an attribute's percentages refer to, if it is a length.
pub(super) fn axis_of(name: &str) -> Option<Axis> {
    match name {
        "x" | "x1" | "x2" | "cx" | "dx" | "fx" | "rx" | "width" | "markerWidth" | "refX" => {
            Some(Axis::Across)
        }
        "y" | "y1" | "y2" | "cy" | "dy" | "fy" | "ry" | "height" | "markerHeight" | "refY" => {
            Some(Axis::Down)
        }
        "r" | "fr" | "startOffset" | "textLength" => Some(Axis::Diagonal),
        _ => None,
    }
}

/// The attributes of an element that a style can set too.
pub(super) fn styled_geometry(element: Node) -> &'static [&'static str] {
    match element.tag_name().name() {
        "rect" => &["x", "y", "width", "height", "rx", "ry"],
        "circle" => &["cx", "cy", "r"],
        "ellipse" => &["cx", "cy", "rx", "ry"],
        "image" | "foreignObject" => &["x", "y", "width", "height"],
        "path" => &["d"],
        _ => &[],
    }
}

impl Writer<'_, '_> {
    pub(super) fn attributes(&mut self, element: Node, style: &Style, copy_id: Option<&str>) -> Result<()> {
        let is_root = element == self.source.root;
        let is_measured = self.transform(element, style)?;
        match copy_id {
            Some(id) => _ = self.out.attribute("id", id),
            None if self.copying.is_empty() && (is_measured || element.has_attribute("id")) => {
                self.out.attribute("id", self.source.links.id_of(element));
            }
            None => {}
        }
        let styled = |name: &str| style.own(name).filter(|_| styled_geometry(element).contains(&name));
        for attribute in element.attributes().filter(|it| it.namespace().is_none() && it.name() != "space") {
            let (name, value) = (attribute.name(), attribute.value());
            let is_replaced = match name {
                "width" | "height" if is_root => true,
                "gradientTransform" | "patternTransform" => {
                    style.own("transform").is_some() && !element.has_attribute("transform")
                }
                "requiredExtensions" => value.trim() == XHTML,
                _ => LEFT_OUT.contains(&name) || is_property(name) || styled(name).is_some(),
            };
            if !is_replaced {
                self.other_attribute(element, name, value, style);
            }
        }
        for &name in styled_geometry(element) {
            styled(name).map(|value| self.out.attribute(name, value));
        }
        self.properties(element, style);
        Ok(())
    }

    fn other_attribute(&mut self, element: Node, name: &str, value: &str, style: &Style) {
        if let Some(share) = (name == "startOffset").then(|| self.share_of_path(element, value)).flatten() {
            self.out.attribute(name, format_args!("{}%", 100.0 * share));
            return;
        }
        let needs_work = |_: &Axis| LengthListParser::from(value).any(|length| length.is_err());
        match axis_of(name).filter(needs_work).and_then(|axis| self.source.cascade.length(value, style, axis))
        {
            Some(length) => self.out.attribute(name, length),
            None => self.out.attribute(name, value),
        };
    }

    fn properties(&mut self, element: Node, style: &Style) {
        let mut computed = self.dashes(element, style);
        let is_stroked = SHAPES.contains(&element.tag_name().name()) || element.has_tag_name("text");
        if is_stroked && style.own("vector-effect") == Some("non-scaling-stroke") {
            let limit = style.inherited("stroke-miterlimit").and_then(|it| it.parse().ok()).unwrap_or(4.0);
            computed.push(("stroke-miterlimit", (limit + NON_SCALING).to_string()));
        }
        if style.own("font-weight").or(style.own("font-variation-settings")).is_some() {
            computed.extend(weight(style));
        }
        if let Some(spaces) = style.own("white-space") {
            computed.push((
                "xml:space",
                if super::words::keeps_spaces(spaces) { "preserve" } else { "default" }.into(),
            ));
        }
        let in_style = String::from_iter(
            IN_STYLE.iter().filter_map(|name| Some(format!("{name}:{};", style.own(name)?))),
        );
        computed.extend((!in_style.is_empty()).then_some(("style", in_style)));

        for (name, value) in
            style.declared().filter(|(name, _)| is_written(name) && computed.iter().all(|it| it.0 != *name))
        {
            match value.contains("url(") && name != "font-family" {
                true => {
                    let linked = self.with_links(element, name, value);
                    self.out.attribute(name, linked)
                }
                false => self.out.attribute(name, value),
            };
        }
        for (name, value) in computed {
            self.out.attribute(name, value);
        }
        let is_styled_box = element != self.source.root && element.has_tag_name("foreignObject");
        if is_styled_box && style.own("background-color").is_some_and(|color| !color.ends_with("00")) {
            warn("the background of a <foreignObject> is not supported");
        }
    }

    /// A value with the ids that its links lead to. With a link that fails, a paint is its fallback, a list of filters goes on
    /// without it, and all else is `none`.
    fn with_links(&self, element: Node, name: &str, value: &str) -> String {
        let links = self.source.links;
        let parts = value.split(' ').map(|part| match link_in(part) {
            Some(link) => {
                links.checked(element, name, link).map(|target| format!("url(#{})", links.id_of(target)))
            }
            None => Some(part.into()),
        });
        if name == "filter" {
            let rest = Vec::from_iter(parts.flatten());
            return if rest.is_empty() { "none".into() } else { rest.join(" ") };
        }
        let fallback = value.split_once(' ').map_or("none", |(_, color)| color);
        parts.collect::<Option<Vec<_>>>().map_or(fallback.into(), |parts| parts.join(" "))
    }
}

/// usvg knows only weights in hundreds. Another goes to it as the hundred that prefers the same faces, and as an axis.
pub(super) fn weight(style: &Style) -> [(&'static str, String); 2] {
    let weight = style.weight();
    let hundreds = match weight / 100.0 {
        share @ ..4.0 => share.floor(),
        share @ ..5.0 => share.round(),
        share => share.ceil(),
    };
    let rounded = 100.0 * hundreds.clamp(1.0, 9.0);
    let given = style.inherited("font-variation-settings").filter(|it| !it.eq_ignore_ascii_case("normal"));
    let own = (rounded != weight && !given.is_some_and(|it| it.contains("wght")))
        .then(|| format!("'wght' {weight}"));
    let axes = Vec::from_iter(own.as_deref().into_iter().chain(given)).join(",");
    [
        ("font-weight", rounded.to_string()),
        ("font-variation-settings", if axes.is_empty() { "normal".into() } else { axes }),
    ]
}
