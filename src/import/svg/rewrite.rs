//! Writes a document out again with edits, since the XML parser's tree cannot be changed.

use foldhash::HashMap;
use usvg::roxmltree::{Document, NS_XML_URI, Node, NodeId};

use super::properties::{SVG, XLINK, is_svg_element};
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_SVG_BYTES;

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

    /// The edited document. It has no style sheets, comments, entities or other programs' attributes.
    pub fn applied_to(&self, xml: &Document) -> Result<String> {
        let mut writer = Writer { edits: self, text: String::new(), open: Vec::new() };
        let mut nodes = xml.root_element().descendants();
        while let Some(node) = nodes.next() {
            while writer.open.last().is_some_and(|&element| Some(element) != node.parent()) {
                writer.close();
            }
            if node.has_tag_name("style") {
                // Skips its content.
                nodes.by_ref().take(node.descendants().len() - 1).for_each(drop);
            } else if node.is_element() {
                writer.open(node, &[])?;
            } else if node.is_text() {
                writer.text_node(node)?;
            }
        }
        while !writer.open.is_empty() {
            writer.close();
        }
        Ok(writer.text)
    }
}

/// Fails if a document has grown too long by what was written into it.
pub(super) fn check_length(bytes: usize) -> Result<()> {
    ensure!(
        bytes <= MAX_SVG_BYTES,
        LimitExceeded,
        "with its styles written out, the SVG is past the limit of {MAX_SVG_BYTES} bytes"
    );
    Ok(())
}

struct Writer<'a, 'input> {
    edits: &'a Edits,
    text: String,
    /// The elements that have not been closed, outermost first.
    open: Vec<Node<'a, 'input>>,
}

impl<'a, 'input> Writer<'a, 'input> {
    fn open(&mut self, element: Node<'a, 'input>, left_out: &[&str]) -> Result<()> {
        self.text.push('<');
        self.name(element);
        if self.open.is_empty() {
            self.attribute("", "xmlns", SVG);
            self.attribute("xmlns:", "svg", SVG);
            self.attribute("xmlns:", "xlink", XLINK);
            self.attribute("xmlns:", "other", "urn:other");
        }
        let edited = self.edits.attributes.get(&element.id()).map_or(&[][..], Vec::as_slice);
        for attribute in element.attributes() {
            let prefix = match attribute.namespace() {
                None => "",
                Some(SVG) => "svg:",
                Some(XLINK) => "xlink:",
                Some(NS_XML_URI) => "xml:",
                Some(_) => continue,
            };
            let name = attribute.name();
            if !left_out.contains(&name) && edited.iter().all(|(edited, _)| *edited != name) {
                self.attribute(prefix, name, attribute.value());
            }
        }
        for (name, value) in edited {
            self.attribute("", name, value);
        }
        self.text.push('>');
        self.open.push(element);
        check_length(self.text.len())
    }

    fn close(&mut self) {
        if let Some(element) = self.open.pop() {
            self.text.push_str("</");
            self.name(element);
            self.text.push('>');
        }
    }

    fn name(&mut self, element: Node) {
        if !is_svg_element(&element) {
            self.text.push_str("other:");
        }
        self.text.push_str(element.tag_name().name());
    }

    fn attribute(&mut self, prefix: &str, name: &str, value: &str) {
        self.text.extend([" ", prefix, name, "=\""]);
        self.escaped(value);
        self.text.push('"');
    }

    fn text_node(&mut self, node: Node) -> Result<()> {
        let content = node.text().unwrap_or_default();
        let mut start = 0;
        for &end in self.edits.cuts.get(&node.id()).into_iter().flatten() {
            self.escaped(&content[start..end]);
            self.cut()?;
            start = end;
        }
        self.escaped(&content[start..]);
        Ok(())
    }

    /// A cut must be a child of the `<text>`, so the spans around it are closed and opened again.
    fn cut(&mut self) -> Result<()> {
        self.text.push(ZERO_WIDTH_SPACE);
        let depth = self.open.iter().rev().take_while(|element| !element.has_tag_name("text")).count();
        let spans = self.open[self.open.len() - depth..].to_vec();
        for _ in &spans {
            self.close();
        }
        self.text.push_str(CUT);
        spans.into_iter().try_for_each(|span| self.open(span, &FIRST_HALF_ONLY))
    }

    fn escaped(&mut self, value: &str) {
        for character in value.chars() {
            match character {
                '&' => self.text.push_str("&amp;"),
                '<' => self.text.push_str("&lt;"),
                '>' => self.text.push_str("&gt;"),
                '"' => self.text.push_str("&quot;"),
                '\t' => self.text.push_str("&#9;"),
                '\n' => self.text.push_str("&#10;"),
                '\r' => self.text.push_str("&#13;"),
                _ => self.text.push(character),
            }
        }
    }
}
