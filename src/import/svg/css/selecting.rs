//! Finds the elements that a selector matches, trying only those that have its rarest name, class or attribute.

use foldhash::{HashMap, HashSet};
use selectors::attr::{AttrSelectorOperator, ParsedCaseSensitivity};
use selectors::context::{MatchingForInvalidation, NeedsSelectorFlags, QuirksMode, SelectorCaches};
use selectors::matching::{MatchingContext, MatchingMode, matches_selector};
use selectors::parser::{Combinator, Component, Selector};
use usvg::roxmltree::Node;

use super::budget::Budget;
use super::matching::{Kinds, Selectable};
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
    fn of(selector: &'a Selector<Kinds>) -> Self {
        let mut keys = Self::default();
        for component in selector.iter_raw_match_order().rev() {
            match component {
                Component::LocalName(tag) => keys.own.push(Key::Tag(&tag.name.0)),
                Component::Class(class) => keys.own.push(Key::Word("class", &class.0)),
                Component::ID(id) => keys.own.push(Key::Word("id", first_word(&id.0))),
                Component::AttributeInNoNamespace {
                    local_name,
                    operator: AttrSelectorOperator::Equal | AttrSelectorOperator::Includes,
                    value,
                    case_sensitivity,
                } if *case_sensitivity != ParsedCaseSensitivity::AsciiCaseInsensitive => {
                    keys.own.push(Key::Word(&local_name.0, first_word(&value.0)));
                }
                Component::AttributeInNoNamespace { local_name, .. }
                | Component::AttributeInNoNamespaceExists { local_name, .. } => {
                    keys.own.push(Key::Attribute(&local_name.0))
                }
                Component::Combinator(Combinator::Descendant | Combinator::Child) => {
                    keys.ancestors.append(&mut keys.own)
                }
                Component::Combinator(_) => keys.own.clear(),
                _ => {}
            }
        }
        keys.own.push(Key::Any);
        keys
    }
}

fn words(value: &str) -> impl Iterator<Item = &str> {
    value.split(|character: char| character.is_ascii_whitespace())
}

fn first_word(value: &str) -> &str {
    words(value).next().unwrap_or_default()
}

pub(super) struct Index<'a, 'input> {
    /// In the document's order.
    elements: &'a [Node<'a, 'input>],
    /// For each key that a rule asks for, the rising positions of the elements that have it.
    positions: HashMap<Key<'a>, Vec<usize>>,
    caches: SelectorCaches,
}

impl<'a, 'input> Index<'a, 'input> {
    pub fn new(elements: &'a [Node<'a, 'input>], rules: &'a [Rule]) -> Self {
        let mut positions = HashMap::<_, Vec<_>>::default();
        let mut worded = HashSet::default();
        for Keys { own, ancestors } in rules.iter().map(|rule| Keys::of(&rule.selector)) {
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
                    for word in words(attribute.value()) {
                        add(Key::Word(attribute.name(), word));
                    }
                }
            }
        }
        Self { elements, positions, caches: SelectorCaches::default() }
    }

    /// The positions of the elements that one of the indexed rules matches.
    pub fn select(&mut self, rule: &'a Rule, budget: &Budget) -> Result<Vec<usize>> {
        let mut caches = std::mem::take(&mut self.caches);
        let (flags, invalidation) = (NeedsSelectorFlags::No, MatchingForInvalidation::No);
        let mut context = MatchingContext::new(
            MatchingMode::Normal,
            None,
            &mut caches,
            QuirksMode::NoQuirks,
            flags,
            invalidation,
        );
        let mut selected = Vec::new();
        for &position in self.candidates(&Keys::of(&rule.selector), budget)?.into_iter().flatten() {
            if matches_selector(
                &rule.selector,
                0,
                None,
                Selectable { element: self.elements[position], budget },
                &mut context,
            ) {
                selected.push(position);
            }
            budget.spend(1)?;
        }
        self.caches = caches;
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
