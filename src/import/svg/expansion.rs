//! Measures how large a document becomes once its entities and links are expanded, before usvg spends time and stack
//! on it.

use foldhash::HashMap;
use usvg::roxmltree::{Document, Node};

use super::arcs::Arcs;
use super::long_text::Cuts;
use super::properties::{self, href, is_definition, is_svg_element};
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_SVG_ARC_CURVES, MAX_SVG_NESTING, MAX_SVG_TEXT_STEPS};

/// How deeply the XML parser follows entities.
const ENTITY_DEPTH: usize = 10;

/// The most bytes that the document's own entities add to it.
pub(super) fn entity_bytes(text: &str) -> usize {
    let declared = text.split("<!ENTITY").skip(1).filter_map(|rest| {
        let (name, rest) = rest
            .trim_start_matches(|at: char| at == '%' || at.is_whitespace())
            .split_once(char::is_whitespace)?;
        let (quote, rest) = rest.trim_start().split_at_checked(1)?;
        Some((name, rest.split(quote).next()?))
    });
    let declared: Vec<_> = declared.collect();
    if declared.is_empty() {
        return 0;
    }
    let added = |text: &str, sizes: &HashMap<&str, usize>| {
        let names = text.split('&').skip(1).filter_map(|rest| Some(rest.split_once(';')?.0));
        names.filter_map(|name| sizes.get(name).copied()).fold(0, usize::saturating_add)
    };
    let mut sizes = HashMap::default();
    for _ in 0..ENTITY_DEPTH {
        for &(name, value) in &declared {
            let size = added(value, &sizes).saturating_add(value.len());
            sizes.entry(name).and_modify(|known| *known = size.max(*known)).or_insert(size);
        }
    }
    added(text, &sizes)
}

/// About how many elements are drawn once every link is followed. Fails if they nest too deeply, if their arcs
/// are too large, or if their lines of text are too long.
pub(super) fn drawn_elements<'input>(xml: &Document<'input>, cuts: &Cuts<'_, 'input>) -> Result<u64> {
    let ids = xml.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let mut survey = Survey { cuts, ids: &ids, arcs: Arcs::of(xml), sizes: HashMap::default() };
    // usvg also walks elements that nothing links to, so their nesting is checked too.
    for element in xml.descendants().filter(is_svg_element) {
        survey.size(element, 1)?;
    }
    let Size { elements, curves, text_steps, .. } = survey.size(xml.root_element(), 1)?;
    ensure!(
        curves <= MAX_SVG_ARC_CURVES,
        LimitExceeded,
        "the SVG's arcs are so large that they take {curves} curves; the limit is {MAX_SVG_ARC_CURVES}"
    );
    ensure!(
        text_steps <= MAX_SVG_TEXT_STEPS,
        LimitExceeded,
        "the SVG's lines of text are so long that they take {text_steps} steps; the limit is {MAX_SVG_TEXT_STEPS}. \
         Give some <tspan> an x or y of its own"
    );
    Ok(elements)
}

#[derive(Clone, Copy, Default)]
struct Size {
    elements: u64,
    depth: u32,
    /// The number of vertices, at each of which a marker could be drawn.
    vertices: u64,
    /// The extra curves that very large arcs need.
    curves: u64,
    /// The extra steps that very long lines of text need.
    text_steps: u64,
}

struct Survey<'a, 'input> {
    cuts: &'a Cuts<'a, 'input>,
    ids: &'a HashMap<&'a str, Node<'a, 'input>>,
    arcs: Arcs,
    sizes: HashMap<u32, Size>,
}

impl<'a, 'input> Survey<'a, 'input> {
    fn size(&mut self, element: Node<'a, 'input>, level: u32) -> Result<Size> {
        let known = self.sizes.get(&element.id().get()).copied();
        ensure!(
            level + known.map_or(0, |size| size.depth.saturating_sub(1)) <= MAX_SVG_NESTING,
            LimitExceeded,
            "the SVG's elements and references nest beyond the limit of {MAX_SVG_NESTING}"
        );
        if let Some(size) = known {
            return Ok(size);
        }
        // A link back to this element finds this empty size, which cuts a cycle where it closes, as usvg does.
        self.sizes.insert(element.id().get(), Size::default());
        let curves = self.arcs.extra_curves(element)?;
        let vertices = own_vertices(element).saturating_add(curves);
        let text_steps = self.cuts.extra_steps(element);
        let mut size = Size { elements: 1, depth: 1, vertices, curves, text_steps };
        let used = href(element)
            .filter(|_| !element.has_tag_name("a"))
            .into_iter()
            .flat_map(|link| self.targets(link));
        let children = element.children().filter(is_svg_element).map(|child| (child, !is_definition(&child)));
        for (inner, is_drawn) in children.chain(used.map(|target| (target, true))).collect::<Vec<_>>() {
            let inner = self.size(inner, level + 1)?;
            size.add(inner, is_drawn.into());
            size.vertices = size.vertices.saturating_add(if is_drawn { inner.vertices } else { 0 });
        }
        // A definition's content inherits paints and markers from where it stands.
        let ancestors = element.ancestors().skip(1).take_while(|_| is_definition(&element));
        let inherited = ancestors.flat_map(properties::links);
        let inherited = inherited.filter(|(name, _)| !["clip-path", "filter", "mask"].contains(name));
        for (name, link) in properties::links(element).chain(inherited).collect::<Vec<_>>() {
            let copies = if name == "marker-mid" { size.vertices } else { 1 };
            for target in self.targets(link).filter(is_definition) {
                size.add(self.size(target, level + 1)?, copies);
            }
        }
        self.sizes.insert(element.id().get(), size);
        Ok(size)
    }

    fn targets(&self, link: &str) -> impl Iterator<Item = Node<'a, 'input>> + use<'a, 'input> {
        link.strip_prefix('#').and_then(|id| self.ids.get(id)).copied().into_iter()
    }
}

impl Size {
    fn add(&mut self, inner: Self, copies: u64) {
        self.elements = self.elements.saturating_add(inner.elements.saturating_mul(copies));
        self.curves = self.curves.saturating_add(inner.curves.saturating_mul(copies));
        self.text_steps = self.text_steps.saturating_add(inner.text_steps.saturating_mul(copies));
        self.depth = self.depth.max(inner.depth + 1);
    }
}

fn own_vertices(element: Node) -> u64 {
    let data = element.attribute("d").or_else(|| element.attribute("points")).unwrap_or_default();
    let numbers = data.as_bytes().split(|byte| !byte.is_ascii_digit() && *byte != b'.');
    numbers.filter(|number| !number.is_empty()).count() as u64 / 2
}
