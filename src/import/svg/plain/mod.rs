//! Writes a document again as plain SVG, in which usvg reads what a browser reads in the original.
//!
//! This file walks the elements, and `attributes.rs` writes each one's computed style as attributes. `links.rs` checks what
//! those name, and `geometry.rs` has transforms and `pathLength`. `lines.rs` places the text that usvg would shape wrongly,
//! and `labels` turns HTML into text and rectangles. Both lay out through `words.rs`.

mod attributes;
mod geometry;
mod labels;
mod lines;
mod links;
mod words;

use foldhash::HashMap;
use kurbo::Rect;
use usvg::roxmltree::{NS_XML_URI, Node, NodeId};

pub(super) use self::attributes::NON_SCALING;
pub(super) use self::geometry::{declared_size, measured_boxes};
use self::lines::Placed;
pub(super) use self::links::{Links, is_of_filter_function};
use super::css::{Cascade, Style};
use super::fonts::Fonts;
use super::markup::Markup;
use super::properties::{SVG, href, is_svg_element};
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_SVG_ELEMENTS, MAX_SVG_NESTING};

/// What is written from.
#[derive(Clone, Copy)]
pub(super) struct Source<'a, 'input> {
    pub root: Node<'a, 'input>,
    pub cascade: &'a Cascade<'a>,
    pub links: &'a Links<'a, 'input>,
    pub fonts: &'a Fonts<'a>,
    pub top: &'a Style<'a>,
    pub glyph: Option<&'a Glyph>,
}

/// One glyph of a font's document, to draw in place of the whole.
pub(crate) struct Glyph {
    pub id: u32,
    pub units_per_em: u16,
    /// Declarations for the root: the text's colour, and the font's palette as variables.
    pub style: String,
}

pub(super) struct Plain {
    pub text: String,
    pub background: Option<Color>,
    /// Whether it only serves [`measured_boxes`], with which it must be written again.
    pub needs_boxes: bool,
}

pub(super) fn write(source: Source, boxes: Option<&HashMap<String, Rect>>) -> Result<Plain> {
    let mut writer = Writer {
        source,
        boxes,
        out: Markup::default(),
        probes: Markup::default(),
        background: None,
        count: 0,
        depth: 0,
        copying: Vec::new(),
        dependent: HashMap::default(),
        placed: HashMap::default(),
    };
    writer.element(source.root, source.top, None)?;
    Ok(Plain {
        needs_boxes: !writer.probes.text.is_empty(),
        text: writer.out.text,
        background: writer.background,
    })
}

struct Writer<'a, 'input> {
    source: Source<'a, 'input>,
    /// The boxes of the elements that are transformed about their own box, once they have been measured.
    boxes: Option<&'a HashMap<String, Rect>>,
    out: Markup,
    /// Copies of those elements, to measure.
    probes: Markup,
    background: Option<Color>,
    count: u32,
    depth: u32,
    /// The elements that are being copied for a `<use>`, outermost first.
    copying: Vec<NodeId>,
    /// For each element that has been asked about, whether it must be written anew for each `<use>`.
    dependent: HashMap<NodeId, bool>,
    /// What replaces each text node of the `<text>` that is being written, if Touchup has laid that out.
    placed: HashMap<NodeId, Vec<Placed>>,
}

impl<'a, 'input> Source<'a, 'input> {
    fn style<'p>(&self, element: Node, parent: &'p Style<'p>) -> Result<Style<'p>> {
        let defaults = match (self.glyph, element.attribute((NS_XML_URI, "space"))) {
            (Some(glyph), _) if element == self.root => &glyph.style,
            (_, Some("preserve")) => "white-space:pre",
            (_, Some(_)) => "white-space:normal",
            (_, None) => "",
        };
        self.cascade.style(element, defaults, parent)
    }
}

fn check_depth(depth: u32) -> Result<()> {
    ensure!(
        depth <= MAX_SVG_NESTING,
        LimitExceeded,
        "the SVG's elements and references nest beyond the limit of {MAX_SVG_NESTING}"
    );
    Ok(())
}

impl<'a, 'input> Writer<'a, 'input> {
    /// `id` is for a copy, which has no other.
    fn element(&mut self, element: Node<'a, 'input>, parent: &Style, id: Option<&str>) -> Result<()> {
        (self.count, self.depth) = (self.count + 1, self.depth + 1);
        ensure!(
            self.count <= MAX_SVG_ELEMENTS,
            LimitExceeded,
            "the SVG is past the limit of {MAX_SVG_ELEMENTS} elements"
        );
        check_depth(self.depth)?;
        let mut style = self.source.style(element, parent)?;
        match element.tag_name().name() {
            "foreignObject" => self.label(element, &style, id)?,
            // Mermaid leaves these about, and usvg would warn of each.
            "rect" if element.attributes().len() == 0 && style.own("width").is_none() => {}
            "rect"
                if self.source.root.attribute("version") == Some("1.1")
                    && ["width", "height"]
                        .iter()
                        .any(|&side| !element.has_attribute(side) && style.own(side).is_some()) =>
            {
                super::warnings::warn(
                    "a <rect> is left out, since only a style gives its size and the document says that it is SVG 1.1",
                );
            }
            _ if element == self.source.root => self.root(&mut style)?,
            tag => {
                self.out.open(tag);
                self.attributes(element, &style, id)?;
                let copy = self.link_attribute(element)?;
                self.out.content()?;
                self.enter_viewport(element, &mut style);
                if let Some((target, id)) = copy {
                    self.copy(target, &style, &id)?;
                }
                if tag == "text" {
                    self.placed = lines::lay_out(self.source, element, &style)?;
                }
                self.children(element, &style)?;
                self.out.close(tag);
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn root(&mut self, style: &mut Style) -> Result<()> {
        let Source { root, glyph, links, .. } = self.source;
        style.environment.root_font_size.set(style.font_size());
        self.out.open("svg").attribute("xmlns", SVG);
        self.attributes(root, style, None)?;
        self.root_size(style);
        self.out.content()?;
        self.background =
            style.own("background-color").and_then(|own| Color::parse(words::solid(own, style)).ok());
        self.enter_viewport(root, style);
        let shown = glyph.and_then(|glyph| links.find(&format!("#glyph{}", glyph.id)));
        match shown.filter(|&shown| shown != root) {
            Some(shown) => {
                self.out.open("defs").content()?;
                self.children(root, style)?;
                self.out.close("defs").open("use").attribute("href", format_args!("#{}", links.id_of(shown)));
                self.out.content()?.close("use");
            }
            None if glyph.is_some() && shown.is_none() => {}
            None => self.children(root, style)?,
        }
        self.out.text.push_str(&self.probes.text);
        self.out.close("svg");
        Ok(())
    }

    fn children(&mut self, element: Node<'a, 'input>, style: &Style) -> Result<()> {
        for child in element.children() {
            if let Some(pieces) = self.placed.remove(&child.id()) {
                pieces.iter().try_for_each(|piece| piece.write(&mut self.out))?;
            } else if child.is_text() {
                self.out.escaped(words::in_case(child.text().unwrap_or_default(), style));
            } else if is_svg_element(&child) && !child.has_tag_name("style") {
                self.element(child, style, None)?;
            }
        }
        Ok(())
    }

    /// Writes an element's `href`. Returns the target and the id that it names, if that is of a copy still to be written.
    fn link_attribute(&mut self, element: Node<'a, 'input>) -> Result<Option<(Node<'a, 'input>, String)>> {
        let (links, tag) = (self.source.links, element.tag_name().name());
        let Some(link) = href(element).filter(|_| tag != "a") else { return Ok(None) };
        if tag == "image" || (tag == "feImage" && !link.starts_with('#')) {
            self.out.attribute("href", link);
            return Ok(None);
        }
        let Some(target) = links.checked(element, "href", link) else { return Ok(None) };
        for side in
            ["width", "height"].into_iter().filter(|&side| tag == "use" && !element.has_attribute(side))
        {
            target
                .attribute(side)
                .filter(|_| target.has_tag_name("symbol"))
                .map(|own| self.out.attribute(side, own));
        }
        // usvg finds and reports a cycle.
        let is_cycle = || self.copying.contains(&target.id()) || element.ancestors().any(|it| it == target);
        let is_copied = tag == "use" && !is_cycle() && self.is_dependent(target, self.depth)?;
        let id =
            if is_copied { Links::made_up(format_args!("copy{}", self.count)) } else { links.id_of(target) };
        self.out.attribute("href", format_args!("#{id}"));
        Ok(is_copied.then_some((target, id)))
    }

    /// usvg draws no child of a `<use>`, but links can reach it.
    fn copy(&mut self, target: Node<'a, 'input>, style: &Style, id: &str) -> Result<()> {
        self.copying.push(target.id());
        self.out.open("defs").content()?;
        self.element(target, style, Some(id))?;
        self.out.close("defs");
        self.copying.pop();
        Ok(())
    }

    /// Whether what is written for an element or a descendant depends on what it inherits.
    fn is_dependent(&mut self, element: Node<'a, 'input>, depth: u32) -> Result<bool> {
        if let Some(&known) = self.dependent.get(&element.id()) {
            return Ok(known);
        }
        check_depth(depth)?;
        self.dependent.insert(element.id(), false);
        let style = self.source.style(element, self.source.top)?;
        let mut depends = style.has_looked_up()
            || element.has_tag_name("text")
            || element.has_attribute("pathLength")
            || style.own("vector-effect").is_some_and(|effect| effect != "none")
            || element
                .attributes()
                .any(|it| attributes::axis_of(it.name()).is_some() && it.value().contains('('));
        let used = href(element)
            .filter(|_| element.has_tag_name("use"))
            .and_then(|link| self.source.links.find(link));
        for inner in element.children().filter(is_svg_element).chain(used) {
            depends = depends || self.is_dependent(inner, depth + 1)?;
        }
        self.dependent.insert(element.id(), depends);
        Ok(depends)
    }
}
