//! Writes a plain document out again with edits, since the XML parser's tree cannot be changed.

use foldhash::HashMap;
use usvg::roxmltree::{Document, NS_XML_URI, Node, NodeId};

use super::markup::Markup;
use super::properties::SVG;
use crate::base::error::Result;

/// usvg spaces no letter at the end of a piece, so each ends with a letter of no width.
const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// After this, usvg starts a new piece where the last one ended.
const CUT: &str = r#"<textPath path="M0 0H1"/>"#;

/// What the second half of a cut element must not repeat.
const FIRST_HALF_ONLY: [&str; 5] = ["id", "x", "y", "dx", "dy"];

#[derive(Clone, Default)]
pub(super) struct Edits {
    /// New attributes of elements. Each replaces any of the same name.
    pub attributes: HashMap<NodeId, Vec<(&'static str, String)>>,
    /// For text nodes inside a `<text>`, the rising offsets at which their line is cut: see `long_text`.
    pub cuts: HashMap<NodeId, Vec<usize>>,
}

impl Edits {
    pub fn set(&mut self, element: Node, name: &'static str, value: String) {
        self.attributes.entry(element.id()).or_default().push((name, value));
    }

    pub fn applied_to(&self, xml: &Document) -> Result<String> {
        let mut writer = Writer { edits: self, out: Markup::default(), open: Vec::new() };
        for node in xml.root_element().descendants() {
            while writer.open.last().is_some_and(|&element| Some(element) != node.parent()) {
                writer.close();
            }
            if node.is_element() {
                writer.open(node, &[])?;
            } else if node.is_text() {
                writer.text_node(node)?;
            }
        }
        while !writer.open.is_empty() {
            writer.close();
        }
        Ok(writer.out.text)
    }
}

struct Writer<'a, 'input> {
    edits: &'a Edits,
    out: Markup,
    /// The elements that have not been closed, outermost first.
    open: Vec<Node<'a, 'input>>,
}

impl<'a, 'input> Writer<'a, 'input> {
    fn open(&mut self, element: Node<'a, 'input>, left_out: &[&str]) -> Result<()> {
        self.out.open(element.tag_name().name());
        if self.open.is_empty() {
            self.out.attribute("xmlns", SVG);
        }
        let edited = self.edits.attributes.get(&element.id()).map_or(&[][..], Vec::as_slice);
        for attribute in element.attributes() {
            let name = if attribute.namespace() == Some(NS_XML_URI) { "xml:space" } else { attribute.name() };
            if !left_out.contains(&name) && edited.iter().all(|(edited, _)| *edited != name) {
                self.out.attribute(name, attribute.value());
            }
        }
        for (name, value) in edited {
            self.out.attribute(name, value);
        }
        self.open.push(element);
        self.out.content().map(drop)
    }

    fn close(&mut self) {
        if let Some(element) = self.open.pop() {
            self.out.close(element.tag_name().name());
        }
    }

    fn text_node(&mut self, node: Node) -> Result<()> {
        let content = node.text().unwrap_or_default();
        let mut start = 0;
        for &end in self.edits.cuts.get(&node.id()).into_iter().flatten() {
            self.out.escaped(&content[start..end]);
            self.cut()?;
            start = end;
        }
        self.out.escaped(&content[start..]);
        Ok(())
    }

    /// A cut must be a child of the `<text>`, so the spans around it are closed and opened again.
    fn cut(&mut self) -> Result<()> {
        self.out.text.push(ZERO_WIDTH_SPACE);
        let depth = self.open.iter().rev().take_while(|element| !element.has_tag_name("text")).count();
        let spans = self.open[self.open.len() - depth..].to_vec();
        for _ in &spans {
            self.close();
        }
        self.out.text.push_str(CUT);
        spans.into_iter().try_for_each(|span| self.open(span, &FIRST_HALF_ONLY))
    }
}
