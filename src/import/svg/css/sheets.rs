//! Reads a document's style sheets as rules and font faces.

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, Delimiter, Parser, ParserState, QualifiedRuleParser,
    RuleBodyItemParser, RuleBodyParser, StyleSheetParser, UnicodeRange,
};
use foldhash::HashMap;
use selectors::SelectorList;
use selectors::parser::{ParseRelative, Selector};
use usvg::roxmltree::{Document, Node};

use super::budget::Budget;
use super::matching::{Kinds, Namespaces};
use super::{Declaration, Parsed, Rank, Style, conditions, invalid, rest, whole};
use crate::base::error::Result;
use crate::import::svg::warnings::warn;

/// Matching recurses for each part of a selector.
const MAX_SELECTOR_BYTES: usize = 4096;

/// A rule keeps this many values for each property, in case the later ones are invalid.
const MAX_FALLBACKS: usize = 4;

/// Rules that change nothing in a still picture, unless a property that is warned of names them.
const HARMLESS: [&str; 5] = ["-webkit-keyframes", "charset", "counter-style", "keyframes", "page"];

/// One selector, with all that the sheets declare for it.
pub(super) struct Rule<'a> {
    pub selector: Selector<Kinds>,
    pub declarations: Vec<Declaration<'a>>,
}

/// An `@font-face` rule.
pub(crate) struct FontFace {
    pub family: String,
    pub sources: Vec<FontSource>,
    /// The least and the most.
    pub weights: [f32; 2],
    pub is_italic: bool,
    /// The characters that it is for, if not all.
    pub ranges: Option<Vec<UnicodeRange>>,
}

pub(crate) enum FontSource {
    Url(String),
    Local(String),
}

pub(crate) struct Sheets<'a> {
    pub(super) rules: Vec<Rule<'a>>,
    pub font_faces: Vec<FontFace>,
    pub(super) budget: Budget,
}

/// The text of each `<style>` that is CSS, and whose media match.
pub(crate) fn texts(xml: &Document, top: &Style) -> Vec<String> {
    if xml.root().children().filter_map(|node| node.pi()).any(|it| it.target == "xml-stylesheet") {
        warn("an external style sheet is not supported");
    }
    let applies = |sheet: &Node| {
        sheet.has_tag_name("style")
            && sheet
                .attribute("type")
                .is_none_or(|kind| kind.is_empty() || kind.eq_ignore_ascii_case("text/css"))
            && conditions::media(&mut Parser::new(sheet.attribute("media").unwrap_or_default()), top)
    };
    let text_of = |sheet: Node| sheet.children().filter(Node::is_text).filter_map(|it| it.text()).collect();
    xml.descendants().filter(applies).map(text_of).collect()
}

impl<'a> Sheets<'a> {
    pub fn read(texts: &'a [String], xml: &Document, top: &Style) -> Result<Self> {
        let budget = Budget::new(xml.descendants().filter(Node::is_element).count());
        let mut reader = Reader {
            sheets: Sheets { rules: Vec::new(), font_faces: Vec::new(), budget },
            top,
            namespaces: Namespaces::default(),
            by_source: HashMap::default(),
            layers: HashMap::default(),
            layer: String::new(),
            position: 0,
        };
        for text in texts {
            reader.namespaces.0.clear();
            reader.rules(&mut Parser::new(text));
        }
        let mut sheets = reader.sheets;
        sheets.budget.spend(0)?;
        sheets.rules.retain(|rule| !rule.declarations.is_empty());
        for Rule { declarations, .. } in &mut sheets.rules {
            declarations.sort_unstable_by_key(|it| std::cmp::Reverse(it.rank));
            let mut kept = HashMap::<_, Vec<_>>::default();
            declarations.retain(|it| {
                let values = kept.entry(it.name).or_default();
                let is_new = values.len() < MAX_FALLBACKS && !values.contains(&it.value);
                values.extend(is_new.then_some(it.value));
                is_new
            });
        }
        Ok(sheets)
    }
}

struct Reader<'a, 's> {
    sheets: Sheets<'a>,
    top: &'s Style<'s>,
    namespaces: Namespaces,
    /// Pasted icons each bring a sheet with the same selectors, which are merged to be tried only once.
    by_source: HashMap<(&'a str, usize), usize>,
    /// The place of each cascade layer, by its whole name, and the name of the one that is being read.
    layers: HashMap<String, i32>,
    layer: String,
    position: usize,
}

impl<'a> Reader<'a, '_> {
    fn rules(&mut self, input: &mut Parser<'a>) {
        for (_, text, _) in StyleSheetParser::new(input, self).filter_map(|rule| rule.err()) {
            warn(format_args!(
                "the rule {:?} is left out, since it cannot be read",
                text.trim_end_matches('{').trim()
            ));
        }
    }

    fn name_layer(&mut self, name: &str) -> String {
        let count = self.layers.len();
        let name = if name.is_empty() {
            format!("{}. {count}", self.layer)
        } else {
            format!("{}.{name}", self.layer)
        };
        self.sheets.budget.allows(name.len() as u64);
        self.layers.entry(name.clone()).or_insert(count as i32);
        name
    }
}

impl<'a> QualifiedRuleParser<'a> for Reader<'a, '_> {
    type Prelude = (&'a str, SelectorList<Kinds>);
    type QualifiedRule = ();
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'a>) -> Parsed<Self::Prelude> {
        let source = rest(input);
        if source.split(',').any(|selector| selector.len() > MAX_SELECTOR_BYTES) {
            warn(format_args!("a selector of more than {MAX_SELECTOR_BYTES} bytes is not supported"));
            return invalid();
        }
        let list = SelectorList::parse(&self.namespaces, &mut Parser::new(source), ParseRelative::No);
        list.map(|list| (source, list)).or_else(|_| invalid())
    }

    fn parse_block(
        &mut self,
        (source, list): Self::Prelude,
        _: &ParserState,
        input: &mut Parser<'a>,
    ) -> Parsed<()> {
        let declared = block(input, Rank::default());
        // What is in no layer comes last, and important declarations reverse the order.
        let layer = self.layers.get(&self.layer).copied().unwrap_or(i32::MAX);
        let Sheets { rules, budget, .. } = &mut self.sheets;
        for (number, selector) in list.slice().iter().enumerate() {
            if budget.spend_on_declarations(declared.len()).is_err() {
                break;
            }
            let index = *self.by_source.entry((source, number)).or_insert(rules.len());
            if index == rules.len() {
                rules.push(Rule { selector: selector.clone(), declarations: Vec::new() });
            }
            rules[index].declarations.extend(declared.iter().map(|&it| {
                let layer = if it.rank.is_important { -layer } else { layer };
                let position = self.position + it.rank.position;
                Declaration {
                    rank: Rank { layer, specificity: selector.specificity(), position, ..it.rank },
                    ..it
                }
            }));
        }
        self.position += declared.len();
        Ok(())
    }
}

enum AtRule<'a> {
    /// Rules that count if a condition holds.
    Conditional(bool),
    Layer(&'a str),
    FontFace,
    Done,
}

impl<'a> AtRuleParser<'a> for Reader<'a, '_> {
    type Prelude = AtRule<'a>;
    type AtRule = ();
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'a>, input: &mut Parser<'a>) -> Parsed<AtRule<'a>> {
        let rule = match name.to_ascii_lowercase().as_str() {
            "media" => AtRule::Conditional(conditions::media(input, self.top)),
            "supports" => AtRule::Conditional(conditions::supports(input, self.top)?),
            "layer" => AtRule::Layer(rest(input)),
            "font-face" => AtRule::FontFace,
            "namespace" => {
                let prefix =
                    input.try_parse(Parser::expect_ident_cloned).map(|it| it.to_string()).unwrap_or_default();
                self.namespaces.0.insert(prefix, (&*input.expect_url_or_string()?).into());
                AtRule::Done
            }
            name if HARMLESS.contains(&name) => AtRule::Done,
            name => {
                warn(format_args!("@{name} in a style sheet is not supported"));
                AtRule::Done
            }
        };
        rest(input);
        Ok(rule)
    }

    fn rule_without_block(&mut self, rule: AtRule<'a>, _: &ParserState) -> std::result::Result<(), ()> {
        if let AtRule::Layer(names) = rule {
            names.split(',').for_each(|name| drop(self.name_layer(name.trim())));
        }
        Ok(())
    }

    fn parse_block(&mut self, rule: AtRule<'a>, _: &ParserState, input: &mut Parser<'a>) -> Parsed<()> {
        match rule {
            AtRule::Conditional(true) => self.rules(input),
            AtRule::Layer(name) => {
                let inner = self.name_layer(name);
                let outer = std::mem::replace(&mut self.layer, inner);
                self.rules(input);
                self.layer = outer;
            }
            AtRule::FontFace => {
                self.sheets.font_faces.push(font_face(&block(input, Rank::default())).map_or(invalid(), Ok)?)
            }
            AtRule::Conditional(false) | AtRule::Done => _ = rest(input),
        }
        Ok(())
    }
}

fn ranges(input: &mut Parser) -> Parsed<Vec<UnicodeRange>> {
    input.parse_comma_separated(|input| Ok(UnicodeRange::parse(input)?))
}

fn font_face(declared: &[Declaration]) -> Option<FontFace> {
    let values = |name: &'static str| {
        declared.iter().rev().filter(move |it| it.name.eq_ignore_ascii_case(name)).map(|it| it.value)
    };
    let value = |name| values(name).next();
    let source = |input: &mut Parser| {
        let source = match input.try_parse(|input| input.expect_function_matching("local")) {
            Ok(()) => FontSource::Local(input.parse_nested_block(super::values::family)?),
            Err(_) => FontSource::Url(input.expect_url()?.to_string()),
        };
        rest(input);
        Parsed::Ok(source)
    };
    let weights = value("font-weight").unwrap_or_default().split_whitespace();
    let mut weights =
        weights.map(|it| it.parse().unwrap_or(if it.eq_ignore_ascii_case("bold") { 700.0 } else { 400.0 }));
    let first: f32 = weights.next().unwrap_or(400.0);
    let last = weights.next().unwrap_or(first);
    Some(FontFace {
        family: whole(value("font-family")?, super::values::family)?,
        sources: Parser::new(value("src")?).parse_comma_separated_ignoring_errors(source),
        weights: [first.min(last), first.max(last)],
        is_italic: value("font-style").is_some_and(|style| !style.eq_ignore_ascii_case("normal")),
        ranges: values("unicode-range").find_map(|text| whole(text, ranges)),
    })
}

/// The declarations of a `style` attribute.
pub(super) fn declarations(text: &str, rank: Rank) -> Vec<Declaration<'_>> {
    if text.is_empty() { Vec::new() } else { block(&mut Parser::new(text), rank) }
}

fn block<'a>(input: &mut Parser<'a>, rank: Rank) -> Vec<Declaration<'a>> {
    let mut declarations = Vec::new();
    for item in RuleBodyParser::new(input, &mut Block) {
        match item {
            Ok((name, value, is_important)) => {
                let rank = Rank { is_important, position: declarations.len(), ..rank };
                declarations.push(Declaration { name, value, rank });
            }
            Err((_, text, _)) => {
                warn(format_args!(
                    "{:?} in a style is left out, since it cannot be read",
                    text.trim_end_matches(';').trim()
                ));
            }
        }
    }
    declarations
}

struct Block;

/// A declaration's name, its value, and whether it is important.
type Item<'a> = (&'a str, &'a str, bool);

impl<'a> DeclarationParser<'a> for Block {
    type Declaration = Item<'a>;
    type Error = ();

    fn parse_value(
        &mut self,
        _: CowRcStr<'a>,
        input: &mut Parser<'a>,
        start: &ParserState,
    ) -> Parsed<Item<'a>> {
        let name = input.slice_from(start.position()).split([':', '/']).next().unwrap_or_default().trim();
        let value = input.parse_until_before(Delimiter::Bang, |input| Parsed::Ok(rest(input)))?;
        let is_important = input.try_parse(cssparser::parse_important).is_ok();
        input.expect_exhausted()?;
        Ok((name, value, is_important))
    }
}

impl<'a> QualifiedRuleParser<'a> for Block {
    type Prelude = ();
    type QualifiedRule = Item<'a>;
    type Error = ();
}

impl<'a> AtRuleParser<'a> for Block {
    type Prelude = ();
    type AtRule = Item<'a>;
    type Error = ();
}

impl<'a> RuleBodyItemParser<'a, Item<'a>, ()> for Block {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        false
    }
}
