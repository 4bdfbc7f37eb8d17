//! Reads HTML as nested blocks, of which the innermost hold text.

use std::rc::Rc;

use usvg::roxmltree::Node;

use super::XHTML;
use crate::base::error::Result;
use crate::import::svg::css::Style;
use crate::import::svg::plain::attributes::weight;
use crate::import::svg::plain::words::{self, Lettering, Setting, Words};
use crate::import::svg::plain::{Source, check_depth};
use crate::import::svg::warnings::warn;
use crate::text::{ParagraphOptions, TextAlign};

/// What a browser's own style sheet says of the elements that are drawn.
fn defaults(tag: &str) -> Option<&'static str> {
    Some(match tag {
        "a" | "abbr" | "br" | "font" | "label" | "span" => "",
        "div" | "html" | "section" => "display:block",
        "body" => "display:block;margin:8px",
        "p" => "display:block;margin:1em 0",
        "center" => "display:block;text-align:center",
        "pre" => "display:block;margin:1em 0;white-space:pre;font-family:monospace",
        "h1" => "display:block;margin:.67em 0;font-size:2em;font-weight:bold",
        "h2" => "display:block;margin:.83em 0;font-size:1.5em;font-weight:bold",
        "h3" => "display:block;margin:1em 0;font-size:1.17em;font-weight:bold",
        "h4" => "display:block;margin:1.33em 0;font-weight:bold",
        "b" | "strong" => "font-weight:bolder",
        "cite" | "em" | "i" | "var" => "font-style:italic",
        "ins" | "u" => "text-decoration:underline",
        "del" | "s" | "strike" => "text-decoration:line-through",
        "code" | "kbd" | "tt" => "font-family:monospace",
        "small" => "font-size:smaller",
        "big" => "font-size:larger",
        "head" | "link" | "meta" | "style" | "title" => "display:none",
        _ => return None,
    })
}

/// A length in pixels, and a share of the room around it.
#[derive(Clone, Copy, Default)]
pub(super) struct Length(f64, f64);

impl Length {
    fn of(style: &Style, name: &str) -> Option<Self> {
        let text = style.own(name)?;
        match text.strip_suffix('%') {
            Some(percent) => Some(Self(0.0, percent.parse::<f64>().ok()? / 100.0)),
            None => Some(Self(text.parse().ok()?, 0.0)),
        }
    }

    /// `None` for a share of a room that is not known.
    pub fn within(self, room: Option<f64>) -> Option<f64> {
        if self.1 == 0.0 { Some(self.0) } else { room.map(|room| self.1 * room) }
    }
}

#[derive(Default)]
pub(super) struct Block {
    /// From the top, clockwise.
    pub margin: [Length; 4],
    pub padding: [Length; 4],
    pub width: Option<Length>,
    pub min_width: Option<Length>,
    pub max_width: Option<Length>,
    pub height: Option<Length>,
    pub sizes_hold_padding: bool,
    /// Whether it is only as wide as its content.
    pub shrinks: bool,
    /// The share of the spare width that lies on its left.
    pub place: f64,
    /// In a flex box, the share of the spare height that lies above the content.
    pub content_place: f64,
    pub background: Option<String>,
    pub content: Vec<Content>,
}

pub(super) enum Content {
    Block(Box<Block>),
    Text(Box<Text>),
}

pub(super) struct Text {
    pub words: Words<Rc<Look>>,
    pub setting: Setting,
    pub wraps: bool,
    pub breaks_words: bool,
}

pub(super) struct Look {
    pub color: String,
    pub background: Option<String>,
    pub attributes: Rc<[(&'static str, String)]>,
}

/// What an element's text gets from the boxes around it, though those properties are not inherited.
#[derive(Clone, Default)]
struct Around {
    background: Option<String>,
    lines: String,
    depth: u32,
}

pub(super) fn read(source: Source, element: Node, style: &Style) -> Result<Block> {
    let mut reader = Reader { source, style, block: Block::default(), words: Words::default() };
    reader.children(element, style, &Around::default())?;
    reader.finish()
}

/// Reads the content of one block, which has this style.
struct Reader<'a, 'input, 's> {
    source: Source<'a, 'input>,
    style: &'s Style<'s>,
    block: Block,
    words: Words<Rc<Look>>,
}

impl Reader<'_, '_, '_> {
    fn children(&mut self, element: Node, style: &Style, around: &Around) -> Result<()> {
        check_depth(around.depth)?;
        for child in element.children() {
            if child.is_text() {
                self.words.push(child.text().unwrap_or_default(), style, true, look(style, around));
            } else if child.is_element() {
                self.element(child, style, around)?;
            }
        }
        Ok(())
    }

    fn element(&mut self, element: Node, parent: &Style, around: &Around) -> Result<()> {
        let (tag, is_html) = (element.tag_name().name(), element.tag_name().namespace() == Some(XHTML));
        let known = defaults(tag).filter(|_| is_html);
        if known.is_none() {
            warn(format_args!("the element <{tag}> in a <foreignObject> is not supported"));
        }
        if !is_html || ["script", "template"].contains(&tag) {
            return Ok(());
        }
        // Its text is still worth showing.
        let stand_in =
            if ["li", "tr", "table", "ul", "ol", "blockquote"].contains(&tag) { "display:block" } else { "" };
        let style = self.source.cascade.style(
            element,
            &format!("{};{}", known.unwrap_or(stand_in), hints(element)),
            parent,
        )?;
        for name in ["clip-path", "filter", "mask", "rotate", "scale", "transform", "translate", "opacity"] {
            if let Some(value) = style.own(name).filter(|value| !["none", "1"].contains(value)) {
                warn(format_args!("{name}: {value} in a <foreignObject> is not supported"));
            }
        }
        let background = style.own("background-color").map(|it| words::solid(it, &style).to_owned());
        let mut inner = Around { depth: around.depth + 1, ..around.clone() };
        inner
            .lines
            .extend(style.own("text-decoration").filter(|&it| it != "none").map(|lines| format!(" {lines}")));
        let display = style.own("display").unwrap_or("inline");
        let is_in_flex = std::ptr::eq(parent, self.style) && is_flex(self.style);
        let has_neighbours = || {
            let shows = |node: Node| {
                node.is_element() || (node.is_text() && node.text().is_some_and(|it| !it.trim().is_empty()))
            };
            element.prev_siblings().skip(1).chain(element.next_siblings().skip(1)).any(shows)
        };
        match display {
            "none" => Ok(()),
            _ if tag == "br" => {
                self.words.break_line(&style, look(&style, &inner));
                Ok(())
            }
            _ if display == "contents"
                || (!is_in_flex
                    && (display == "inline" || (display.starts_with("inline") && has_neighbours()))) =>
            {
                inner.background = background.or(inner.background);
                self.children(element, &style, &inner)
            }
            _ => {
                if display.ends_with("grid")
                    || (is_in_flex
                        && !self.block.content.is_empty()
                        && self.style.own("flex-direction") != Some("column"))
                {
                    warn("boxes side by side in a <foreignObject> are not supported");
                }
                self.end_text()?;
                let block = Block { background, ..sized(&style, parent, is_in_flex) };
                let mut reader =
                    Reader { source: self.source, style: &style, block, words: Words::default() };
                reader.children(element, &style, &Around { background: None, ..inner })?;
                self.block.content.push(Content::Block(reader.finish()?.into()));
                Ok(())
            }
        }
    }

    fn finish(mut self) -> Result<Block> {
        self.end_text().map(|()| self.block)
    }

    fn end_text(&mut self) -> Result<()> {
        let (mut words, style, fonts) = (std::mem::take(&mut self.words), self.style, self.source.fonts);
        words.trim();
        if words.text.is_empty() {
            return Ok(());
        }
        // A line break at a block's end starts no line.
        words.truncate(words.text.trim_end_matches('\n').len().max(words.text.len() - 1));
        let Some(parts) = words.faces(0..words.stretches.len(), fonts) else { return Ok(()) };
        let align = match style.inherited("text-align") {
            Some("center" | "-webkit-center") => TextAlign::Center,
            Some("left") => TextAlign::Left,
            Some("right") => TextAlign::Right,
            Some("end") => TextAlign::End,
            Some("justify") => {
                warn("text-align: justify in a <foreignObject> is not supported");
                TextAlign::Start
            }
            _ => TextAlign::Start,
        };
        // Browsers put baselines on whole pixels.
        let options = ParagraphOptions {
            align,
            direction: words::direction(style),
            hinting: Some(1.0),
            ..ParagraphOptions::default()
        };
        let setting = match words.set(&words.text, parts, &Lettering::of(style), (fonts, options)) {
            Ok(setting) => setting,
            Err(cause) => {
                warn(format_args!("the text of a <foreignObject> is left out: {cause}"));
                return Ok(());
            }
        };
        let wraps = !matches!(style.inherited("white-space"), Some("nowrap" | "pre"));
        let breaks_words = style.inherited("overflow-wrap").is_some_and(|it| it != "normal");
        let text = Content::Text(Box::new(Text { words, setting, wraps, breaks_words }));
        self.block.content.push(match is_flex(style) {
            true => Content::Block(Box::new(Block {
                shrinks: true,
                place: flex_places(style)[0],
                content: vec![text],
                ..Block::default()
            })),
            false => text,
        });
        Ok(())
    }
}

fn is_flex(style: &Style) -> bool {
    style.own("display").is_some_and(|display| display.ends_with("flex"))
}

fn share_before(alignment: Option<&str>) -> f64 {
    match alignment.and_then(|words| words.split(' ').next_back()) {
        Some("center" | "-webkit-center" | "space-around" | "space-evenly") => 0.5,
        Some("end" | "flex-end" | "right") => 1.0,
        _ => 0.0,
    }
}

/// Where a flex box puts its content, across and down.
fn flex_places(style: &Style) -> [f64; 2] {
    let [along, across] = ["justify-content", "align-items"].map(|name| share_before(style.own(name)));
    if style.own("flex-direction") == Some("column") { [across, along] } else { [along, across] }
}

fn sized(style: &Style, parent: &Style, is_in_flex: bool) -> Block {
    let sides = |name| {
        ["top", "right", "bottom", "left"]
            .map(|side| Length::of(style, &format!("{name}-{side}")).unwrap_or_default())
    };
    let display = style.own("display").unwrap_or_default();
    let is_stretched = parent.own("flex-direction") == Some("column") && parent.own("align-items").is_none();
    Block {
        margin: sides("margin"),
        padding: sides("padding"),
        width: Length::of(style, "width"),
        min_width: Length::of(style, "min-width"),
        max_width: Length::of(style, "max-width"),
        height: Length::of(style, "height"),
        sizes_hold_padding: style.own("box-sizing") == Some("border-box"),
        shrinks: (is_in_flex && !is_stretched)
            || display.starts_with("inline")
            || ["table", "table-cell"].contains(&display)
            || style.own("width").is_some_and(|width| width.ends_with("content")),
        place: match ["margin-left", "margin-right"].map(|name| style.own(name) == Some("auto")) {
            [true, true] => 0.5,
            [true, false] => 1.0,
            _ if is_in_flex => flex_places(parent)[0],
            _ if display.starts_with("inline") => share_before(parent.inherited("text-align")),
            _ => 0.0,
        },
        content_place: if is_flex(style) { flex_places(style)[1] } else { 0.0 },
        ..Block::default()
    }
}

/// The declarations that old attributes stand for.
fn hints(element: Node) -> String {
    const SIZES: [&str; 7] = ["x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large"];
    let of_font = |name| element.attribute(name).filter(|_| element.has_tag_name("font"));
    let size =
        of_font("size").and_then(|size| SIZES.get(size.parse::<usize>().ok()?.checked_sub(1)?).copied());
    let all = [
        ("color", of_font("color")),
        ("font-family", of_font("face")),
        ("font-size", size),
        ("text-align", element.attribute("align")),
        ("direction", element.attribute("dir").filter(|&way| way != "auto")),
    ];
    all.into_iter().filter_map(|(name, value)| Some(format!("{name}:{};", value?))).collect()
}

fn look(style: &Style, around: &Around) -> Rc<Look> {
    let inherited = [("font-style", "normal"), ("letter-spacing", "0"), ("visibility", "visible")];
    let inherited = inherited.map(|(name, usual)| (name, style.inherited(name).unwrap_or(usual).to_owned()));
    let own = [("font-size", style.font_size().to_string()), ("text-decoration", around.lines.trim().into())];
    Rc::new(Look {
        color: style.color().into(),
        background: around.background.clone(),
        attributes: inherited.into_iter().chain(own).chain(weight(style)).collect(),
    })
}
