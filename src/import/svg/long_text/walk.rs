//! Follows a `<text>` through its spans as usvg does, and lists its long lines.

use foldhash::{HashMap, HashSet};
use svgtypes::LengthListParser;
use usvg::roxmltree::{Document, NS_XML_URI, Node};

use super::line::{Letter, Line};
use crate::base::limits::MAX_SVG_NESTING;
use crate::import::svg::properties::{href, is_definition, is_svg_element};

/// What a document's links mean for its texts.
pub(super) struct Links<'a> {
    /// The ids of elements that may inherit an anchor or a writing mode from a `<use>`.
    restyled: HashSet<&'a str>,
    /// For each id that a `<tref>` names, the bytes of text in its element.
    quoted: HashMap<&'a str, Option<u64>>,
}

impl<'a> Links<'a> {
    pub fn of(xml: &'a Document) -> Self {
        let targets = |tag| xml.descendants().filter(move |node| node.has_tag_name(tag)).filter_map(target);
        let has_styles = ["text-anchor", "writing-mode"].iter().any(|name| xml.input_text().contains(name));
        let restyled = targets("use").filter(|_| has_styles).collect();
        let mut quoted: HashMap<_, _> = targets("tref").map(|id| (id, None)).collect();
        for node in xml.descendants() {
            if let Some(bytes @ None) = node.attribute("id").and_then(|id| quoted.get_mut(id)) {
                let texts = node.descendants().filter(Node::is_text).filter_map(|it| it.text());
                *bytes = Some(texts.map(|text| text.len() as u64).sum());
            }
        }
        Self { restyled, quoted }
    }
}

fn target<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    href(element)?.strip_prefix('#')
}

pub(super) struct Walked {
    pub long_lines: Vec<Line>,
    /// Whether the text is one level line, drawn once, whose box is as wide as the line and which `dx` can move.
    pub can_be_measured: bool,
}

pub(super) fn text(text: Node, links: &Links) -> Walked {
    // Deeper nesting is refused later.
    let around = || text.ancestors().take(MAX_SVG_NESTING as usize);
    let inherited = |name| around().find_map(|node| node.attribute(name));
    let is_restyled = around().filter_map(|node| node.attribute("id")).any(|id| links.restyled.contains(id));
    let is_vertical =
        inherited("writing-mode").is_some_and(|it| it.starts_with("tb") || it.starts_with("vertical"));
    let context = Context {
        anchor: inherited("text-anchor").map_or(0.0, share_before_anchor),
        keeps_spaces: around().find_map(keeps_spaces).unwrap_or(false),
        is_vertical,
        must_stay_whole: is_restyled,
        ..Context::default()
    };
    let can_be_measured = !is_vertical && !around().any(|node| is_definition(&node));
    let walked = Walked { long_lines: Vec::new(), can_be_measured };
    let mut walker = Walker { links, walked, line: Line::default(), letters: 0, is_after_space: false };
    walker.element(text, context);
    walker.end_line();
    walker.walked
}

fn share_before_anchor(anchor: &str) -> f32 {
    match anchor {
        "middle" => 0.5,
        "end" => 1.0,
        _ => 0.0,
    }
}

fn keeps_spaces(element: Node) -> Option<bool> {
    element.attribute((NS_XML_URI, "space")).map(|value| value == "preserve")
}

/// What the elements around a character say. Positions count letters other than spaces, which may collapse.
#[derive(Clone, Copy, Default)]
struct Context {
    depth: u32,
    anchor: f32,
    keeps_spaces: bool,
    is_vertical: bool,
    must_stay_whole: bool,
    /// Each letter before this position has a place of its own, and so starts a line.
    placed_until: u64,
    /// Before this position, a list gives each letter a value, and a cut would upset its count.
    listed_until: u64,
    /// Each letter before this position may be moved backwards.
    moved_back_until: u64,
}

struct Walker<'a> {
    links: &'a Links<'a>,
    walked: Walked,
    line: Line,
    /// The position of the next letter.
    letters: u64,
    is_after_space: bool,
}

impl Walker<'_> {
    fn element(&mut self, element: Node, outer: Context) {
        let context = self.enter(element, outer);
        for child in element.children() {
            if child.is_text() {
                self.text_node(child, context, element.has_attribute("textLength"));
            } else if is_svg_element(&child) && context.depth < MAX_SVG_NESTING {
                match child.tag_name().name() {
                    "tspan" | "a" => self.element(child, context),
                    "textPath" if element.has_tag_name("text") => self.text_path(child, context),
                    "tref" => self.quotation(child),
                    _ => {}
                }
            }
        }
    }

    fn text_path(&mut self, element: Node, context: Context) {
        self.walked.can_be_measured = false;
        self.end_line();
        self.element(element, Context { must_stay_whole: true, ..context });
        self.end_line();
    }

    fn quotation(&mut self, element: Node) {
        self.walked.can_be_measured = false;
        if element.has_attribute("x") || element.has_attribute("y") {
            self.end_line();
        }
        let bytes = target(element).and_then(|id| *self.links.quoted.get(id)?);
        self.line.push_unknown(bytes.unwrap_or(0));
    }

    fn enter(&mut self, element: Node, mut context: Context) -> Context {
        let list =
            |name| LengthListParser::from(element.attribute(name).unwrap_or_default()).map_while(Result::ok);
        let count = |name| list(name).count() as u64;
        let places = count("x").max(count("y"));
        let shifts = count("dx").max(count("dy"));
        let angles = count("rotate");

        context.depth += 1;
        context.anchor = element.attribute("text-anchor").map_or(context.anchor, share_before_anchor);
        context.keeps_spaces = keeps_spaces(element).unwrap_or(context.keeps_spaces);
        // usvg carries the shifts of vertical text into the next piece with the wrong sign.
        context.must_stay_whole |= context.is_vertical && shifts > 0;
        context.placed_until = context.placed_until.max(self.letters + places);
        context.listed_until = context.listed_until.max(self.letters + places.max(shifts));
        if angles > 0 {
            // The last angle holds for the rest of the element.
            context.listed_until = u64::MAX;
        }
        if list("dx").any(|shift| shift.number < 0.0) {
            context.moved_back_until = self.letters + 1;
        }

        let starts_line = places > 1 || (places > 0 && self.letters > 0);
        let moves_start = count("dx") > 0 && self.letters == 0;
        if starts_line || moves_start || angles > 0 || element.has_attribute("textLength") {
            self.walked.can_be_measured = false;
        }
        context
    }

    fn text_node(&mut self, node: Node, context: Context, has_set_length: bool) {
        for (offset, character) in node.text().unwrap_or_default().char_indices() {
            let is_space = character.is_ascii_whitespace();
            let is_collapsed =
                is_space && !context.keeps_spaces && (self.is_after_space || self.letters == 0);
            self.is_after_space = is_space;
            if is_collapsed {
                self.line.skip_space((node.id(), offset + 1), !has_set_length);
                continue;
            }
            if !is_space && self.letters < context.placed_until {
                self.end_line();
            }
            let must_start_piece = !is_space && self.letters < context.moved_back_until;
            self.letters += u64::from(!is_space);
            self.line.must_stay_whole |= context.must_stay_whole;
            self.line.push(Letter {
                character,
                end: (node.id(), offset + character.len_utf8()),
                anchor: context.anchor,
                may_end_piece: !has_set_length && self.letters >= context.listed_until,
                must_start_piece,
            });
        }
    }

    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.line);
        if line.is_long() {
            self.walked.long_lines.push(line);
        }
    }
}
