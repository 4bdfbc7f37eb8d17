//! Writes a document's style sheets into its elements' `style` attributes, so that usvg sees no sheet.
//!
//! usvg would try every rule on every element, and takes time for each declaration in proportion to all before it.
//!
//! 1. `sheets.rs` reads the rules.
//! 2. `selecting.rs` finds each rule's elements through an index.
//! 3. This file sorts each element's declarations by the cascade, and keeps those that win.
//!
//! `budget.rs` bounds the work of all three.

mod budget;
mod selecting;
mod sheets;

use foldhash::HashSet;
use simplecss::DeclarationTokenizer;
use usvg::roxmltree::{Document, Node};

use self::budget::Budget;
use self::selecting::Index;
use super::rewrite::{self, Edits};
use crate::base::error::Result;

#[derive(Clone, Copy)]
struct Declaration<'a> {
    name: &'a str,
    value: &'a str,
    rank: Rank,
}

/// The declaration of the highest rank wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_important: bool,
    is_inline: bool,
    specificity: [u8; 3],
    position: usize,
}

/// The document with its style sheets applied and removed, or `None` if it has none.
pub(super) fn inlined(xml: &Document) -> Result<Option<String>> {
    let elements: Vec<_> = xml.descendants().filter(Node::is_element).collect();
    let budget = Budget::new(elements.len());
    for style in elements.iter().filter_map(|element| element.attribute("style")) {
        budget.spend_on_reading(style)?;
    }
    let texts = sheets::texts(xml);
    if texts.is_empty() {
        return Ok(None);
    }
    let rules = sheets::rules(&texts, &budget)?;
    let index = Index::new(&elements, &rules);
    let mut matched = vec![Vec::new(); elements.len()];
    for rule in &rules {
        for position in index.select(rule, &budget)? {
            budget.spend_on_declarations(rule.declarations.len())?;
            matched[position].push(rule);
        }
    }

    let mut edits = Edits::default();
    let mut bytes = 0;
    for (&element, rules) in elements.iter().zip(matched).filter(|(_, rules)| !rules.is_empty()) {
        let declared = rules.iter().flat_map(|rule| rule.declarations.iter().copied());
        let style = style_of(declared.chain(inline_declarations(element)).collect());
        budget.spend_on_reading(&style)?;
        bytes += style.len();
        rewrite::check_length(bytes)?;
        edits.set(element, "style", style);
    }
    edits.applied_to(xml).map(Some)
}

fn inline_declarations<'a>(element: Node<'a, '_>) -> impl Iterator<Item = Declaration<'a>> {
    let declarations = DeclarationTokenizer::from(element.attribute("style").unwrap_or_default());
    declarations.enumerate().map(|(position, it)| Declaration {
        name: it.name,
        value: it.value,
        rank: Rank { is_important: it.important, is_inline: true, position, ..Rank::default() },
    })
}

/// Keeps the winner for each name. They are left in rising rank, since a shorthand also overrides other names.
fn keep_winners(declarations: &mut Vec<Declaration>) {
    declarations.sort_unstable_by_key(|it| std::cmp::Reverse(it.rank));
    let mut seen = HashSet::default();
    declarations.retain(|it| seen.insert(it.name));
    declarations.reverse();
}

fn style_of(mut declarations: Vec<Declaration>) -> String {
    keep_winners(&mut declarations);
    declarations.iter().flat_map(|it| [it.name, ":", it.value, ";"]).collect()
}
