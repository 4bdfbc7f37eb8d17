//! Sizes, transforms and `pathLength`.

use std::f64::consts::TAU;

use foldhash::HashMap;
use kurbo::{Affine, Ellipse, Point, Rect, Shape, Size};
use usvg::roxmltree::Node;

use super::Writer;
use super::attributes::{SHAPES, axis_of, styled_geometry};
use super::links::Links;
use crate::base::error::Result;
use crate::geometry::Path;
use crate::import::svg::css::{Axis, Style, length_of, origin_of, transform_of};
use crate::import::svg::properties::href;
use crate::import::svg::warnings::warn;

/// What a browser gives a picture that states no size.
const DEFAULT_SIZE: [f64; 2] = [300.0, 150.0];

/// In the order in which they multiply.
const TRANSFORMS: [&str; 4] = ["translate", "rotate", "scale", "transform"];

fn view_size(element: Node) -> Option<[f64; 2]> {
    element.attribute("viewBox")?.parse().ok().map(|view: svgtypes::ViewBox| [view.w, view.h])
}

/// The size of a root, from those of its sides that are lengths and from its `viewBox`.
fn size_from(sides: [Option<f64>; 2], root: Node) -> [f64; 2] {
    match (sides, view_size(root)) {
        ([Some(width), None], Some([across, down])) => [width, width * down / across],
        ([None, Some(height)], Some([across, down])) => [height * across / down, height],
        (_, view) => [0, 1].map(|axis| sides[axis].unwrap_or(view.unwrap_or(DEFAULT_SIZE)[axis])),
    }
}

fn absolute(text: &str, style: &Style) -> Option<f64> {
    length_of(text, style, Axis::Diagonal).filter(|_| !text.contains('%'))
}

/// The size that a root's attributes give it.
pub(crate) fn declared_size(root: Node, top: &Style) -> [f64; 2] {
    size_from(["width", "height"].map(|name| absolute(root.attribute(name)?, top)), root)
}

fn probe_id(id: &str) -> String {
    Links::made_up(format_args!("box.{id}"))
}

/// The boxes of the probes that a first writing has put at the end of a document, by their ids.
pub(crate) fn measured_boxes(group: &usvg::Group, boxes: &mut HashMap<String, Rect>) {
    for child in group.children() {
        let usvg::Node::Group(inner) = child else { continue };
        match inner.bounding_box().filter(|_| inner.id().starts_with(&probe_id(""))) {
            Some(it) => {
                let area =
                    Rect::new(it.left().into(), it.top().into(), it.right().into(), it.bottom().into());
                boxes.insert(inner.id().into(), area);
            }
            None => measured_boxes(inner, boxes),
        }
    }
}

impl Writer<'_, '_> {
    /// Writes the root's width and height, of which its style's count first.
    pub(super) fn root_size(&mut self, style: &mut Style) {
        let root = self.source.root;
        let em = self.source.glyph.map(|glyph| f64::from(glyph.units_per_em));
        let sides = ["width", "height"].map(|name| {
            let given = [style.own(name), root.attribute(name)].into_iter().flatten();
            em.or(given.take_while(|&text| text != "auto").find_map(|text| absolute(text, style)))
        });
        for (name, side) in ["width", "height"].into_iter().zip(sides) {
            // Beside a length and a `viewBox`, a percentage says nothing.
            let share = root
                .attribute(name)
                .filter(|it| it.ends_with('%') && (sides == [None; 2] || view_size(root).is_none()));
            side.map(|side| side.to_string())
                .or(share.map(String::from))
                .map(|value| self.out.attribute(name, value));
        }
        style.viewport = size_from(sides, root);
        style.environment.page_size.set(style.viewport);
    }

    /// Sets the viewport of an element's content.
    pub(super) fn enter_viewport(&self, element: Node, style: &mut Style) {
        if ["svg", "symbol"].contains(&element.tag_name().name()) {
            let side = |axis: usize, name| self.length(element, name, style).unwrap_or(style.viewport[axis]);
            let own = if element == self.source.root {
                style.viewport
            } else {
                [side(0, "width"), side(1, "height")]
            };
            style.viewport = view_size(element).unwrap_or(own);
        }
    }

    /// An attribute that is one length, in pixels.
    pub(super) fn length(&self, element: Node, name: &str, style: &Style) -> Option<f64> {
        let styled = style.own(name).filter(|_| styled_geometry(element).contains(&name));
        self.source.cascade.length(styled.or(element.attribute(name))?, style, axis_of(name)?)
    }

    /// Writes an element's transform. Returns whether that needs the element's own box.
    pub(super) fn transform(&mut self, element: Node, style: &Style) -> Result<bool> {
        let name = match element.tag_name().name() {
            "linearGradient" | "radialGradient" => "gradientTransform",
            "pattern" => "patternTransform",
            _ => "transform",
        };
        let is_given = TRANSFORMS.iter().any(|name| style.own(name).is_some());
        let is_shape = name == "transform" && element != self.source.root;
        let is_measured =
            is_given && is_shape && style.own("transform-box").is_some_and(|it| it != "view-box");
        let mut own_box = None;
        if is_measured {
            let id = self.source.links.id_of(element);
            let Some(boxes) = self.boxes else { return self.probe(&id, style).map(|()| true) };
            own_box = Some(boxes.get(&probe_id(&id)).copied().unwrap_or_default());
        }
        let viewport = || Size::new(style.viewport_along(Axis::Across), style.viewport_along(Axis::Down));
        let area = || own_box.unwrap_or_else(|| viewport().to_rect());
        // On a gradient or a pattern, an attribute `transform` means nothing.
        if is_given
            && (name == "transform"
                || (style.own("transform").is_some() && !element.has_attribute("transform")))
        {
            let parts = TRANSFORMS
                .iter()
                .filter_map(|name| transform_of(name, style.own(name)?, style, &|| area().size()));
            let [a, b, c, d, e, f] = parts.fold(Affine::IDENTITY, |product, part| product * part).as_coeffs();
            self.out.attribute(name, format_args!("matrix({a} {b} {c} {d} {e} {f})"));
        }
        let origin = style.own("transform-origin").and_then(|text| origin_of(text, style, area()));
        if let Some(Point { x, y }) = origin.or(own_box.map(|it| it.origin())) {
            self.out.attribute("transform-origin", format_args!("{x} {y}"));
        }
        Ok(is_measured)
    }

    fn probe(&mut self, id: &str, style: &Style) -> Result<()> {
        self.probes.open("g").attribute("id", probe_id(id));
        for name in ["font-family", "font-size", "text-anchor"] {
            style.inherited(name).map(|value| self.probes.attribute(name, value));
        }
        self.probes
            .content()?
            .open("use")
            .attribute("href", format_args!("#{id}"))
            .content()?
            .close("use")
            .close("g");
        Ok(())
    }

    /// A shape's dashes in its own units, if it gives a `pathLength`.
    pub(super) fn dashes(&self, element: Node, style: &Style) -> Vec<(&'static str, String)> {
        let stated = stated_length(element).filter(|_| SHAPES.contains(&element.tag_name().name()));
        let Some(stated) =
            stated.filter(|_| style.inherited("stroke-dasharray").is_some_and(|it| it != "none"))
        else {
            return Vec::new();
        };
        let Some(real) = self.real_length(element, style) else {
            warn("the pathLength of a malformed shape is left out");
            return Vec::new();
        };
        // A length of 0 makes each dash endless.
        let scale = (real / stated).min(1e9);
        let scaled =
            |text: &str| length_of(text, style, Axis::Diagonal).map_or(0.0, |it| it * scale).to_string();
        let all =
            |name| Some((name, Vec::from_iter(style.inherited(name)?.split(' ').map(scaled)).join(" ")));
        ["stroke-dasharray", "stroke-dashoffset"].into_iter().filter_map(all).collect()
    }

    /// The share of its path at which a `<textPath>` starts, if that path gives a `pathLength`.
    pub(super) fn share_of_path(&self, element: Node, offset: &str) -> Option<f64> {
        let stated = stated_length(self.source.links.find(href(element)?)?).filter(|&length| length > 0.0)?;
        Some(absolute(offset, self.source.top)? / stated)
    }

    fn real_length(&self, element: Node, style: &Style) -> Option<f64> {
        let given = |name| self.length(element, name, style);
        let length = |name| given(name).unwrap_or(0.0);
        let [rx, ry] =
            [given("rx").or(given("ry")), given("ry").or(given("rx"))].map(|it| it.unwrap_or(0.0).max(0.0));
        let around = |rx: f64, ry: f64| match rx * ry > 0.0 {
            true => Ellipse::new(Point::ZERO, (rx, ry), 0.0).perimeter(1e-6 * rx.max(ry)),
            false => 4.0 * (rx + ry),
        };
        Some(match element.tag_name().name() {
            "circle" => TAU * length("r"),
            "ellipse" => around(rx, ry),
            "line" => (length("x2") - length("x1")).hypot(length("y2") - length("y1")),
            "rect" => {
                let (width, height) = (length("width"), length("height"));
                let (rx, ry) = (rx.min(0.5 * width), ry.min(0.5 * height));
                2.0 * (width + height) - 4.0 * (rx + ry) + around(rx, ry)
            }
            "path" => Path::from_svg(style.own("d").or(element.attribute("d"))?).ok()?.length(),
            tag => {
                let mut points = Vec::from_iter(
                    svgtypes::PointsParser::from(element.attribute("points")?).map(Point::from),
                );
                points.extend(points.first().copied().filter(|_| tag == "polygon"));
                points.windows(2).map(|ends| ends[0].distance(ends[1])).sum()
            }
        })
    }
}

fn stated_length(element: Node) -> Option<f64> {
    element
        .attribute("pathLength")?
        .trim()
        .parse()
        .ok()
        .filter(|length: &f64| *length >= 0.0 && length.is_finite())
}
