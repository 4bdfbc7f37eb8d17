//! Works out each element's style as a browser does. cssparser reads the syntax, and `selectors` matches.
//!
//! 1. `sheets.rs` reads the rules, leaving out those whose `conditions.rs` do not hold.
//! 2. `selecting.rs` finds each rule's elements through an index. `matching.rs` shows the document to `selectors`.
//! 3. This file lists an element's declarations by the cascade.
//! 4. `style.rs` computes them: it substitutes `variables.rs`, expands `shorthands.rs`, and keeps the first valid one of each
//!    property in `table.rs`. `values.rs`, `amounts.rs`, `colors.rs` and `transforms.rs` reduce those to plain SVG.
//!
//! `budget.rs` bounds the work.

mod amounts;
mod budget;
mod colors;
mod conditions;
mod matching;
mod selecting;
mod sheets;
mod shorthands;
mod style;
mod table;
mod transforms;
mod unsupported;
mod values;
mod variables;

use cssparser::{ParseError, Parser};
use foldhash::HashMap;
use usvg::roxmltree::{Document, Node, NodeId};

pub(super) use self::amounts::length_of;
use self::budget::Budget;
use self::selecting::Index;
pub(super) use self::sheets::{FontFace, FontSource, Sheets, texts};
pub(super) use self::style::{Environment, Style};
pub(super) use self::table::{Axis, is_property, is_written};
pub(super) use self::transforms::{origin_of, transform_of};
pub(super) use self::values::{MAX_MITER_LIMIT, link_in, stretch_of};
use crate::base::error::Result;

type Parsed<T> = std::result::Result<T, ParseError<()>>;

fn invalid<T>() -> Parsed<T> {
    Err(ParseError::custom(()))
}

fn require(holds: bool) -> Parsed<()> {
    if holds { Ok(()) } else { invalid() }
}

/// Reads all of a text.
fn whole<'a, T>(text: &'a str, read: impl FnOnce(&mut Parser<'a>) -> Parsed<T>) -> Option<T> {
    Parser::new(text).parse_entirely(read).ok()
}

/// All the text that a parser has left.
fn rest<'a>(input: &mut Parser<'a>) -> &'a str {
    input.skip_whitespace();
    let start = input.position();
    while input.next().is_ok() {}
    input.slice_from(start).trim_end()
}

/// The next identifier, in lower case.
fn word(input: &mut Parser) -> Parsed<String> {
    Ok(input.expect_ident()?.to_ascii_lowercase())
}

/// Takes the next identifier if it is this one.
fn takes(input: &mut Parser, word: &str) -> bool {
    input.try_parse(|input| input.expect_ident_matching(word)).is_ok()
}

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
    origin: Origin,
    layer: i32,
    specificity: u32,
    position: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Browser,
    Attribute,
    #[default]
    Sheet,
    Inline,
}

/// The rules that match each element.
pub(super) struct Cascade<'a> {
    matched: HashMap<NodeId, Vec<&'a [Declaration<'a>]>>,
    budget: &'a Budget,
}

impl<'a> Cascade<'a> {
    pub fn new(xml: &Document, sheets: &'a Sheets<'a>) -> Result<Self> {
        let (mut matched, budget) = (HashMap::<_, Vec<_>>::default(), &sheets.budget);
        if !sheets.rules.is_empty() {
            let elements: Vec<_> = xml.descendants().filter(Node::is_element).collect();
            let mut index = Index::new(&elements, &sheets.rules);
            for rule in &sheets.rules {
                for position in index.select(rule, budget)? {
                    budget.spend_on_declarations(rule.declarations.len())?;
                    matched.entry(elements[position].id()).or_default().push(&rule.declarations[..]);
                }
            }
        }
        Ok(Self { matched, budget })
    }

    /// The length that an attribute gives.
    pub fn length(&self, text: &str, style: &Style, axis: Axis) -> Option<f64> {
        match variables::has_any(text) {
            true => length_of(
                &variables::substituted(text, self.budget, &mut |name| style.variable(name))?,
                style,
                axis,
            ),
            false => length_of(text, style, axis),
        }
    }

    /// An element's style. `defaults` is what a browser's own style sheet declares for it.
    pub fn style<'p>(&self, element: Node, defaults: &str, parent: &'p Style<'p>) -> Result<Style<'p>> {
        let rank = |origin| Rank { origin, ..Rank::default() };
        let mut all = sheets::declarations(defaults, rank(Origin::Browser));
        let is_svg = super::properties::is_svg_element(&element);
        let attributes =
            element.attributes().filter(|it| is_svg && it.namespace().is_none() && is_property(it.name()));
        all.extend(attributes.map(|it| Declaration {
            name: it.name(),
            value: it.value(),
            rank: rank(Origin::Attribute),
        }));
        all.extend(self.matched.get(&element.id()).into_iter().flatten().copied().flatten());
        all.extend(sheets::declarations(
            element.attribute("style").unwrap_or_default(),
            rank(Origin::Inline),
        ));
        all.sort_by_key(|it| std::cmp::Reverse(it.rank));
        parent.child(&all, is_svg, self.budget)
    }
}
