//! Finds the elements that a selector matches, trying only those that have its rarest name, class or attribute.

use foldhash::{HashMap, HashSet};
use simplecss::{AttributeOperator, PseudoClass, SelectorToken, SelectorTokenizer};
use usvg::roxmltree::Node;

use super::budget::{BYTES_PER_STEP, Budget};
use super::sheets::Rule;
use crate::base::error::Result;

/// Something that an element must have to match a part of a selector.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Any,
    Tag(&'a str),
    Attribute(&'a str),
    /// An attribute's name, and one of the words of its value.
    Word(&'a str, &'a str),
}

/// The keys that a selector asks of the element that it matches, and of that element's ancestors.
#[derive(Default)]
struct Keys<'a> {
    own: Vec<Key<'a>>,
    ancestors: Vec<Key<'a>>,
}

impl<'a> Keys<'a> {
    fn of(selector: &'a str) -> Self {
        let mut keys = Self::default();
        for token in SelectorTokenizer::from(selector).map_while(Result::ok) {
            match token {
                SelectorToken::TypeSelector(name) => keys.own.push(Key::Tag(name)),
                SelectorToken::ClassSelector(class) => keys.own.push(Key::Word("class", class)),
                SelectorToken::IdSelector(id) => keys.own.push(Key::Word("id", id)),
                SelectorToken::AttributeSelector(name, operator) => keys.own.push(match operator {
                    AttributeOperator::Matches(value) | AttributeOperator::Contains(value) => {
                        Key::Word(name, value.split(' ').next().unwrap_or_default())
                    }
                    AttributeOperator::Exists | AttributeOperator::StartsWith(_) => Key::Attribute(name),
                }),
                SelectorToken::DescendantCombinator | SelectorToken::ChildCombinator => {
                    keys.ancestors.append(&mut keys.own);
                }
                SelectorToken::AdjacentCombinator => keys.own.clear(),
                _ => {}
            }
        }
        keys.own.push(Key::Any);
        keys
    }
}

pub(super) struct Index<'a, 'input> {
    /// In the document's order.
    elements: &'a [Node<'a, 'input>],
    /// For each key that a rule asks for, the rising positions of the elements that have it.
    positions: HashMap<Key<'a>, Vec<usize>>,
}

impl<'a, 'input> Index<'a, 'input> {
    pub fn new(elements: &'a [Node<'a, 'input>], rules: &[Rule<'a>]) -> Self {
        let mut positions = HashMap::<_, Vec<_>>::default();
        let mut worded = HashSet::default();
        for Keys { own, ancestors } in rules.iter().map(|rule| Keys::of(rule.source)) {
            for key in own.into_iter().chain(ancestors) {
                positions.entry(key).or_default();
                if let Key::Word(name, _) = key {
                    worded.insert(name);
                }
            }
        }
        for (position, element) in elements.iter().enumerate() {
            let mut add = |key| {
                if let Some(list) = positions.get_mut(&key).filter(|list| list.last() != Some(&position)) {
                    list.push(position);
                }
            };
            add(Key::Any);
            add(Key::Tag(element.tag_name().name()));
            for attribute in element.attributes() {
                add(Key::Attribute(attribute.name()));
                if worded.contains(attribute.name()) {
                    for word in attribute.value().split(' ') {
                        add(Key::Word(attribute.name(), word));
                    }
                }
            }
        }
        Self { elements, positions }
    }

    /// The positions of the elements that one of the indexed rules matches.
    pub fn select(&self, rule: &Rule<'a>, budget: &Budget) -> Result<Vec<usize>> {
        let mut selected = Vec::new();
        for &position in self.candidates(&Keys::of(rule.source), budget)?.into_iter().flatten() {
            if rule.selector.matches(&Selectable { element: self.elements[position], budget }) {
                selected.push(position);
            }
            budget.spend(1)?;
        }
        Ok(selected)
    }

    /// The elements with the rarest of a selector's own keys, inside whichever of its ancestors leave the fewest.
    fn candidates(&self, keys: &Keys<'a>, budget: &Budget) -> Result<Vec<&[usize]>> {
        let having = |key: &Key<'a>| self.positions[key].as_slice();
        let all = keys.own.iter().map(having).min_by_key(|list| list.len()).unwrap_or_default();
        let mut scopes: Vec<_> = keys.ancestors.iter().map(having).collect();
        scopes.sort_by_key(|list| list.len());
        let mut best = vec![all];
        let mut fewest = all.len();
        for ancestors in scopes {
            if ancestors.len() >= fewest {
                break;
            }
            budget.spend(ancestors.len() as u64)?;
            let runs = self.inside(ancestors, all);
            let count: usize = runs.iter().map(|run| run.len()).sum();
            if count < fewest {
                best = runs;
                fewest = count;
            }
        }
        Ok(best)
    }

    /// The runs of candidates that lie inside any of the ancestors.
    fn inside<'b>(&self, ancestors: &[usize], mut candidates: &'b [usize]) -> Vec<&'b [usize]> {
        let mut runs = Vec::new();
        for &ancestor in ancestors {
            // Nodes are numbered in the document's order, so an element's descendants follow it.
            let element = self.elements[ancestor];
            let end = element.id().get_usize() + element.descendants().len();
            candidates = &candidates[candidates.partition_point(|&at| at <= ancestor)..];
            let count = candidates.partition_point(|&at| self.elements[at].id().get_usize() < end);
            runs.push(&candidates[..count]);
            candidates = &candidates[count..];
        }
        runs
    }
}

/// Matching backtracks, and can take exponential time. So once the budget is spent, an element has no relatives.
#[derive(Clone, Copy)]
struct Selectable<'a, 'input> {
    element: Node<'a, 'input>,
    budget: &'a Budget,
}

impl simplecss::Element for Selectable<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        let element = self.element.parent_element().filter(|_| self.budget.allows(1))?;
        Some(Self { element, ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        let mut earlier = self.element.prev_siblings().skip(1).take_while(|_| self.budget.allows(1));
        Some(Self { element: earlier.find(Node::is_element)?, ..*self })
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.element.has_tag_name(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        let value = self.element.attribute(name);
        let scanned = self.element.attributes().len() + value.map_or(0, str::len);
        self.budget.allows(1 + (scanned / BYTES_PER_STEP) as u64)
            && value.is_some_and(|it| operator.matches(it))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.prev_sibling_element().is_none()
    }
}
