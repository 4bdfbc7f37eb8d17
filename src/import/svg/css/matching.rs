//! Shows a document to the crate `selectors`. Nothing in it is hovered, focused or visited.

use std::borrow::Borrow;
use std::fmt;
use std::num::NonZero;
use std::ptr::NonNull;

use cssparser::{ParseError, ToCss};
use foldhash::HashMap;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::matching::{ElementSelectorFlags, MatchingContext};
use selectors::parser::{NonTSPseudoClass, PseudoElement, SelectorParseErrorKind};
use selectors::{Element, OpaqueElement, SelectorImpl};
use usvg::roxmltree::{NS_XML_URI, Node};

use super::budget::{BYTES_PER_STEP, Budget};
use crate::import::svg::properties::{SVG, href};

const STATES: [&str; 10] = [
    "active",
    "checked",
    "disabled",
    "focus",
    "focus-visible",
    "focus-within",
    "host",
    "hover",
    "target",
    "visited",
];

#[derive(Clone, Debug)]
pub(super) struct Kinds;

impl SelectorImpl for Kinds {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Name;
    type Identifier = Name;
    type LocalName = Name;
    type NamespaceUrl = Name;
    type NamespacePrefix = Name;
    type BorrowedNamespaceUrl = str;
    type BorrowedLocalName = str;
    type NonTSPseudoClass = Pseudo;
    type PseudoElement = Pseudo;
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Name(pub String);

impl From<&str> for Name {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

/// Only Bloom filters read it, and none is used.
impl precomputed_hash::PrecomputedHash for Name {
    fn precomputed_hash(&self) -> u32 {
        0
    }
}

impl ToCss for Name {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        cssparser::serialize_identifier(&self.0, out)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Pseudo {
    Never,
    Link,
    Language(String),
}

impl ToCss for Pseudo {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        write!(out, ":{self:?}")
    }
}

impl PseudoElement for Pseudo {}

impl NonTSPseudoClass for Pseudo {
    fn is_active_or_hover(&self) -> bool {
        false
    }

    fn is_user_action_state(&self) -> bool {
        false
    }
}

/// A sheet's namespaces by their prefixes. The default has an empty one.
#[derive(Default)]
pub(super) struct Namespaces(pub HashMap<String, Name>);

type Read<T> = Result<T, ParseError<SelectorParseErrorKind>>;

fn unknown<T>() -> Read<T> {
    Err(ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement))
}

impl<'i> selectors::Parser<'i> for Namespaces {
    type Impl = Kinds;
    type Error = SelectorParseErrorKind;

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Read<Pseudo> {
        match name.to_ascii_lowercase().as_str() {
            "link" | "any-link" => Ok(Pseudo::Link),
            name if STATES.contains(&name) => Ok(Pseudo::Never),
            _ => unknown(),
        }
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: &str,
        input: &mut cssparser::Parser<'i>,
        _: bool,
    ) -> Read<Pseudo> {
        match name.eq_ignore_ascii_case("lang") {
            true => Ok(Pseudo::Language(input.expect_ident_or_string()?.to_ascii_lowercase())),
            false => unknown(),
        }
    }

    fn parse_pseudo_element(&self, _: &str) -> Read<Pseudo> {
        Ok(Pseudo::Never)
    }

    fn default_namespace(&self) -> Option<Name> {
        self.0.get("").cloned()
    }

    fn namespace_for_prefix(&self, prefix: &Name) -> Option<Name> {
        self.0.get(&prefix.0).cloned()
    }
}

/// Matching backtracks. So once the budget is spent, an element has no relatives.
#[derive(Clone, Copy)]
pub(super) struct Selectable<'a, 'input> {
    pub element: Node<'a, 'input>,
    pub budget: &'a Budget,
}

impl<'a, 'input> Selectable<'a, 'input> {
    fn first_of(&self, nodes: impl Iterator<Item = Node<'a, 'input>>) -> Option<Self> {
        let element = nodes.take_while(|_| self.budget.allows(1)).find(Node::is_element)?;
        Some(Self { element, ..*self })
    }

    fn has_attribute(&self, name: &str, fits: impl Fn(Option<&str>, &str) -> bool) -> bool {
        self.element.attributes().any(|it| {
            let steps = || 1 + (it.value().len() / BYTES_PER_STEP) as u64;
            it.name() == name && self.budget.allows(steps()) && fits(it.namespace(), it.value())
        }) & self.budget.allows((self.element.attributes().len() / BYTES_PER_STEP) as u64)
    }
}

impl fmt::Debug for Selectable<'_, '_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.element.fmt(formatter)
    }
}

impl Element for Selectable<'_, '_> {
    type Impl = Kinds;

    fn opaque(&self) -> OpaqueElement {
        let number = NonZero::<usize>::MIN.saturating_add(self.element.id().get_usize());
        OpaqueElement::from_ptr(NonNull::without_provenance(number))
    }

    fn parent_element(&self) -> Option<Self> {
        self.first_of(self.element.parent().into_iter())
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.first_of(self.element.prev_siblings().skip(1))
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.first_of(self.element.next_siblings().skip(1))
    }

    fn first_element_child(&self) -> Option<Self> {
        self.first_of(self.element.children())
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.element.tag_name().name() == name
    }

    fn has_namespace(&self, namespace: &str) -> bool {
        self.element.tag_name().namespace().unwrap_or(SVG) == namespace
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.element.tag_name() == other.element.tag_name()
    }

    fn attr_matches(
        &self,
        wanted: &NamespaceConstraint<&Name>,
        name: &Name,
        test: &AttrSelectorOperation<&Name>,
    ) -> bool {
        self.has_attribute(&name.0, |namespace, value| match wanted {
            NamespaceConstraint::Specific(url) if url.0 != namespace.unwrap_or_default() => false,
            _ => test.eval_str(value),
        })
    }

    fn has_id(&self, id: &Name, _: CaseSensitivity) -> bool {
        self.has_attribute("id", |namespace, value| namespace.is_none() && value == id.0)
    }

    fn has_class(&self, class: &Name, _: CaseSensitivity) -> bool {
        self.has_attribute("class", |_, value| value.split_ascii_whitespace().any(|word| word == class.0))
    }

    fn match_non_ts_pseudo_class(&self, class: &Pseudo, _: &mut MatchingContext<Kinds>) -> bool {
        match class {
            Pseudo::Never => false,
            Pseudo::Link => self.is_link(),
            Pseudo::Language(wanted) => {
                let mut around =
                    std::iter::successors(Some(*self), Self::parent_element).map(|it| it.element);
                let own = around.find_map(|it| it.attribute((NS_XML_URI, "lang")).or(it.attribute("lang")));
                own.is_some_and(|own| {
                    format!("{}-", own.to_ascii_lowercase()).starts_with(&format!("{wanted}-"))
                })
            }
        }
    }

    fn is_link(&self) -> bool {
        self.has_local_name("a") && href(self.element).is_some()
    }

    fn is_empty(&self) -> bool {
        self.element.children().all(|child| self.budget.allows(1) && !child.is_element() && !child.is_text())
    }

    fn is_root(&self) -> bool {
        self.element.parent_element().is_none()
    }

    // The rest is of shadow trees, pseudo-elements, HTML documents and restyling.

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn match_pseudo_element(&self, _: &Pseudo, _: &mut MatchingContext<Kinds>) -> bool {
        false
    }

    fn is_html_element_in_html_document(&self) -> bool {
        false
    }

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &Name) -> bool {
        false
    }

    fn imported_part(&self, _: &Name) -> Option<Name> {
        None
    }

    fn is_part(&self, _: &Name) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn add_element_unique_hashes(&self, _: &mut selectors::bloom::BloomFilter) -> bool {
        false
    }
}
