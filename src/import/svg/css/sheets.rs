//! Reads a document's style sheets as rules.
//!
//! cssparser splits a sheet into selectors and declarations. simplecss reads each of those, as it does for usvg.

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, ParseError, Parser, ParserState, QualifiedRuleParser,
    RuleBodyItemParser, RuleBodyParser, StyleSheetParser,
};
use foldhash::HashMap;
use simplecss::{DeclarationTokenizer, Selector};
use usvg::roxmltree::{Document, Node};

use super::budget::Budget;
use super::{Declaration, Rank, keep_winners};
use crate::base::error::Result;
use crate::import::svg::warnings::warn;

/// simplecss recurses for each part of a selector.
const MAX_SELECTOR_BYTES: usize = 4096;

const AT_RULES: [&str; 7] =
    ["@import", "@font-face", "@media", "@keyframes", "@supports", "@layer", "@container"];

/// One selector, with all that the sheets declare for it.
pub(super) struct Rule<'a> {
    pub source: &'a str,
    pub selector: Selector<'a>,
    pub declarations: Vec<Declaration<'a>>,
}

/// The text of each `<style>`. It is empty for one that is not CSS.
pub(super) fn texts(xml: &Document) -> Vec<String> {
    if xml.root().children().filter_map(|node| node.pi()).any(|it| it.target == "xml-stylesheet") {
        warn("an external style sheet is not supported");
    }
    let text_of = |sheet: Node| match sheet.attribute("type") {
        Some(kind) if !kind.is_empty() && !kind.eq_ignore_ascii_case("text/css") => String::new(),
        _ => sheet.children().filter(Node::is_text).filter_map(|it| it.text()).collect(),
    };
    xml.descendants().filter(|node| node.has_tag_name("style")).map(text_of).collect()
}

pub(super) fn rules<'a>(texts: &'a [String], budget: &Budget) -> Result<Vec<Rule<'a>>> {
    let mut rules: Vec<Rule> = Vec::new();
    // Pasted icons each bring a sheet with the same selectors, which are merged to be tried only once.
    let mut by_source = HashMap::default();
    let mut position = 0;
    for (sources, block) in texts.iter().flat_map(|text| split(text)) {
        let mut declared = Vec::new();
        for text in block {
            budget.spend_on_reading(text)?;
            declared.extend(declaration(text));
        }
        for (source, selector) in sources.into_iter().filter_map(|it| Some((it, selector(it)?))) {
            budget.spend_on_declarations(declared.len())?;
            let specificity = selector.specificity();
            let index = *by_source.entry(source).or_insert(rules.len());
            if index == rules.len() {
                rules.push(Rule { source, selector, declarations: Vec::new() });
            }
            for it in &declared {
                position += 1;
                let rank = Rank { is_important: it.important, is_inline: false, specificity, position };
                rules[index].declarations.push(Declaration { name: it.name, value: it.value, rank });
            }
        }
    }
    rules.retain(|rule| !rule.declarations.is_empty());
    for rule in &mut rules {
        keep_winners(&mut rule.declarations);
    }
    Ok(rules)
}

fn selector(source: &str) -> Option<Selector<'_>> {
    if source.len() > MAX_SELECTOR_BYTES {
        warn(format_args!("a selector of more than {MAX_SELECTOR_BYTES} bytes is left out: {source}"));
        return None;
    }
    Selector::parse(source)
}

fn declaration(text: &str) -> Option<simplecss::Declaration<'_>> {
    let declaration = DeclarationTokenizer::from(text).next();
    // A custom property shows only through `var()`, of which usvg warns. An empty value says nothing.
    if declaration.is_none() && !text.starts_with("--") && !text.trim_end().ends_with(':') {
        warn(format_args!("{text:?} in a style sheet is left out, since it cannot be read"));
    }
    declaration
}

/// The texts of a rule's selectors, and those of its declarations.
type Texts<'a> = (Vec<&'a str>, Vec<&'a str>);

fn split(sheet: &str) -> Vec<Texts<'_>> {
    for rule in AT_RULES.iter().filter(|&rule| sheet.contains(rule)) {
        warn(format_args!("{rule} in a style sheet is not supported"));
    }
    StyleSheetParser::new(&mut Parser::new(sheet), &mut SheetSplitter).flatten().collect()
}

/// All the text that a parser has left.
fn rest<'a>(input: &mut Parser<'a>) -> &'a str {
    input.skip_whitespace();
    let start = input.position();
    while input.next().is_ok() {}
    input.slice_from(start).trim_end()
}

struct SheetSplitter;

impl<'a> QualifiedRuleParser<'a> for SheetSplitter {
    type Prelude = Vec<&'a str>;
    type QualifiedRule = Texts<'a>;
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'a>) -> Result<Vec<&'a str>, ParseError<()>> {
        input.parse_comma_separated(|input| Ok(rest(input)))
    }

    fn parse_block(
        &mut self,
        selectors: Vec<&'a str>,
        _: &ParserState,
        input: &mut Parser<'a>,
    ) -> Result<Texts<'a>, ParseError<()>> {
        let mut splitter = BlockSplitter;
        let declarations = RuleBodyParser::new(input, &mut splitter);
        Ok((selectors, declarations.map(|it| it.unwrap_or_else(|(_, text, _)| text)).collect()))
    }
}

impl<'a> AtRuleParser<'a> for SheetSplitter {
    type Prelude = ();
    type AtRule = Texts<'a>;
    type Error = ();
}

struct BlockSplitter;

impl<'a> DeclarationParser<'a> for BlockSplitter {
    type Declaration = &'a str;
    type Error = ();

    fn parse_value(
        &mut self,
        _: CowRcStr<'a>,
        input: &mut Parser<'a>,
        start: &ParserState,
    ) -> Result<&'a str, ParseError<()>> {
        rest(input);
        Ok(input.slice_from(start.position()))
    }
}

impl<'a> QualifiedRuleParser<'a> for BlockSplitter {
    type Prelude = ();
    type QualifiedRule = &'a str;
    type Error = ();
}

impl<'a> AtRuleParser<'a> for BlockSplitter {
    type Prelude = ();
    type AtRule = &'a str;
    type Error = ();
}

impl<'a> RuleBodyItemParser<'a, &'a str, ()> for BlockSplitter {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        false
    }
}
