//! Custom properties, and `var()`.

use std::rc::Rc;

use cssparser::{Parser, Token};
use foldhash::HashMap;

use super::budget::Budget;
use super::{Declaration, Parsed, Style, invalid, require, rest};

/// A value that grows longer is invalid, as in browsers.
const MAX_VALUE_BYTES: usize = 1 << 20;

/// How long a chain of an element's variables may be.
const MAX_CHAIN: usize = 128;

/// An element's own variables. `None` is invalid.
pub(super) type Variables = HashMap<String, Option<Rc<str>>>;

type Lookup<'l> = &'l mut dyn FnMut(&str) -> Option<Rc<str>>;

pub(super) fn has_any(text: &str) -> bool {
    text.as_bytes().windows(4).any(|it| it.eq_ignore_ascii_case(b"var("))
}

/// The text with each `var()` replaced, or `None` if one has no value.
pub(super) fn substituted(text: &str, budget: &Budget, lookup: Lookup) -> Option<String> {
    let mut result = String::new();
    let outcome = append(&mut Parser::new(text), &mut result, lookup);
    // The result will be read token by token.
    (budget.allows(result.len() as u64) && outcome.is_ok()).then_some(result)
}

fn append(input: &mut Parser, result: &mut String, lookup: Lookup) -> Parsed<()> {
    loop {
        let start = input.position();
        let Ok(token) = input.next_including_whitespace_and_comments().cloned() else { return Ok(()) };
        match token {
            Token::Function(name) if name.eq_ignore_ascii_case("var") => {
                // Spaces keep the value's tokens apart from their neighbours.
                result.push(' ');
                input.parse_nested_block(|input| match lookup(input.expect_ident()?) {
                    Some(value) => {
                        result.push_str(&value);
                        rest(input);
                        Ok(())
                    }
                    None => input.expect_comma().map_or(invalid(), |()| append(input, result, lookup)),
                })?;
                result.push(' ');
            }
            Token::Function(_) | Token::ParenthesisBlock => {
                result.push_str(input.slice_from(start));
                input.parse_nested_block(|input| append(input, result, lookup))?;
                result.push(')');
            }
            _ => result.push_str(input.slice_from(start)),
        }
        require(result.len() <= MAX_VALUE_BYTES)?;
    }
}

/// Computes the variables among an element's declarations, the winning ones first.
pub(super) fn own(declared: &[Declaration], parent: &Style, budget: &Budget) -> Variables {
    let mut texts = HashMap::default();
    for it in declared.iter().filter(|it| it.name.starts_with("--")) {
        texts.entry(it.name).or_insert(it.value);
    }
    let mut resolver = Resolver {
        texts: &texts,
        parent,
        budget,
        done: Variables::default(),
        chain: Vec::new(),
        looped: usize::MAX,
    };
    for it in declared.iter().filter(|it| it.name.starts_with("--")) {
        resolver.value(it.name);
    }
    resolver.done
}

struct Resolver<'a> {
    texts: &'a HashMap<&'a str, &'a str>,
    parent: &'a Style<'a>,
    budget: &'a Budget,
    done: Variables,
    /// The variables that are being computed, and the first of them that one has led back to.
    chain: Vec<&'a str>,
    looped: usize,
}

impl Resolver<'_> {
    fn value(&mut self, name: &str) -> Option<Rc<str>> {
        let Some((&name, &text)) = self.texts.get_key_value(name) else { return self.parent.variable(name) };
        if let Some(value) = self.done.get(name) {
            return value.clone();
        }
        let depth = self.chain.len();
        if let Some(first) =
            self.chain.iter().position(|&it| it == name).or((depth == MAX_CHAIN).then_some(0))
        {
            self.looped = self.looped.min(first);
            return None;
        }
        self.chain.push(name);
        let value = match text.to_ascii_lowercase().as_str() {
            "initial" => None,
            "inherit" | "unset" | "revert" => self.parent.variable(name),
            _ if has_any(text) => substituted(text, self.budget, &mut |name| self.value(name)).map(Rc::from),
            _ => Some(text.into()),
        };
        self.chain.pop();
        // Each variable of a cycle is invalid, whatever its fallback.
        let value = value.filter(|_| depth < self.looped);
        if depth == self.looped {
            self.looped = usize::MAX;
        }
        self.done.insert(name.into(), value.clone());
        value
    }
}
