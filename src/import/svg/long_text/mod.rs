//! Cuts long lines of text into pieces that usvg lays out one after another.
//!
//! A *line* is SVG's text chunk: the characters from one absolute position to the next. usvg shapes all of a line
//! once for each span in it, and searches it for each glyph, so its time grows with the square of a line's length.
//!
//! `walk.rs` follows a `<text>` through its spans, and `line.rs` chooses the cuts. `rewrite.rs` writes them.
//!
//! usvg would anchor each piece by itself. So a text that is anchored at its middle or end is anchored at its start
//! instead, measured, and then moved back by that share of its width.

mod line;
mod walk;

use foldhash::HashMap;
use usvg::Tree;
use usvg::roxmltree::{Document, Node, NodeId};

use self::walk::Links;
use super::properties::is_svg_element;
use super::rewrite::Edits;
use crate::base::error::Result;

/// How the text of a document is cut.
pub(super) struct Cuts<'a, 'input> {
    xml: &'a Document<'input>,
    edits: Edits,
    /// The texts to move back, each with the share of its width to move it by.
    anchored: Vec<(Node<'a, 'input>, f32)>,
    /// For each `<text>`, the extra steps of what is still long once it is cut.
    steps: HashMap<NodeId, u64>,
}

impl<'a, 'input> Cuts<'a, 'input> {
    pub fn of(xml: &'a Document<'input>) -> Self {
        let mut cuts = Self { xml, edits: Edits::default(), anchored: Vec::new(), steps: HashMap::default() };
        let mut links = None;
        for text in xml.descendants().filter(|node| node.has_tag_name("text") && is_svg_element(node)) {
            let walked = walk::text(text, links.get_or_insert_with(|| Links::of(xml)));
            let mut steps = 0u64;
            for line in walked.long_lines {
                let is_cut = line.can_be_cut() && (line.anchor == 0.0 || walked.can_be_measured);
                steps = steps.saturating_add(line.extra_steps(is_cut));
                if !is_cut {
                    continue;
                }
                if line.anchor != 0.0 {
                    cuts.anchor_at_start(text, line.anchor);
                }
                for (node, offset) in line.cuts {
                    cuts.edits.cuts.entry(node).or_default().push(offset);
                }
            }
            if steps > 0 {
                cuts.steps.insert(text.id(), steps);
            }
        }
        cuts
    }

    pub fn extra_steps(&self, element: Node) -> u64 {
        self.steps.get(&element.id()).copied().unwrap_or(0)
    }

    /// The document with its lines cut, or `None` if none is. `convert` lays a document out, to measure it.
    pub fn applied(mut self, convert: impl FnOnce(&str) -> Result<Tree>) -> Result<Option<String>> {
        if self.edits.cuts.is_empty() {
            return Ok(None);
        }
        if !self.anchored.is_empty() {
            let label = |text: Node| format!("measured text {}", text.id().get());
            let mut labelled = self.edits.clone();
            for &(text, _) in &self.anchored {
                labelled.set(text, "id", label(text));
            }
            let mut widths = HashMap::default();
            measure(convert(&labelled.applied_to(self.xml)?)?.root(), &mut widths);
            for &(text, share) in &self.anchored {
                // A text that is not drawn has no width.
                let width = widths.get(&label(text)).copied().unwrap_or(0.0);
                self.edits.set(text, "dx", (-share * width).to_string());
            }
        }
        self.edits.applied_to(self.xml).map(Some)
    }

    fn anchor_at_start(&mut self, text: Node<'a, 'input>, share: f32) {
        self.anchored.push((text, share));
        for element in text.descendants().filter(Node::is_element) {
            self.edits.set(element, "text-anchor", "start".into());
        }
    }
}

/// Lists the width of each text, by its id.
fn measure(group: &usvg::Group, widths: &mut HashMap<String, f32>) {
    for child in group.children() {
        match child {
            usvg::Node::Group(inner) => measure(inner, widths),
            usvg::Node::Text(text) => _ = widths.insert(text.id().to_owned(), text.bounding_box().width()),
            _ => {}
        }
    }
}
