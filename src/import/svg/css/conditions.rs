//! Decides `@media` and `@supports`, for a still picture on a colour screen.

use cssparser::{Parser, Token};

use super::amounts::{self, Unit};
use super::{Parsed, Style, invalid, rest, table, takes, values, word};

/// Features that have a keyword, each with it and with whether it counts as true.
const FEATURES: [(&str, &str, bool); 13] = [
    ("any-hover", "none", false),
    ("any-pointer", "none", false),
    ("color-gamut", "srgb", true),
    ("dynamic-range", "standard", true),
    ("forced-colors", "none", false),
    ("hover", "none", false),
    ("inverted-colors", "none", false),
    ("pointer", "none", false),
    ("prefers-contrast", "no-preference", false),
    ("prefers-reduced-motion", "no-preference", false),
    ("prefers-reduced-transparency", "no-preference", false),
    ("scripting", "none", false),
    ("update", "fast", true),
];

type Test<'t> = &'t dyn Fn(&mut Parser) -> Parsed<bool>;

/// Whether any of a list of media queries holds. An empty list does.
pub(super) fn media(input: &mut Parser, top: &Style) -> bool {
    let test: Test = &|input| feature(input, top);
    let query = |input: &mut Parser| {
        if let Ok(holds) = input.try_parse(|input| condition(input, test)) {
            return Ok(holds);
        }
        let is_negated = !takes(input, "only") && takes(input, "not");
        let is_screen = matches!(word(input)?.as_str(), "all" | "screen");
        let holds = !takes(input, "and") || condition(input, test)?;
        Parsed::Ok((is_screen && holds) != is_negated)
    };
    input.is_exhausted() || input.parse_comma_separated_ignoring_errors(query).contains(&true)
}

pub(super) fn supports(input: &mut Parser, top: &Style) -> Parsed<bool> {
    condition(input, &|input| {
        let name = word(input)?;
        input.expect_colon()?;
        let text = rest(input);
        let is_valid =
            |property| text.contains("var(") || values::plain(property, text, top, false).is_some();
        Ok(name.starts_with("--") || table::find(&name).is_some_and(is_valid))
    })
}

/// Tests in brackets, joined by `and`, `or` and `not`. One that is unknown is false.
fn condition(input: &mut Parser, test: Test) -> Parsed<bool> {
    let term = |input: &mut Parser| {
        let is_known = match input.next()? {
            Token::ParenthesisBlock => true,
            Token::Function(_) => false,
            _ => return invalid(),
        };
        let inner =
            |input: &mut Parser| input.try_parse(|input| condition(input, test)).or_else(|_| test(input));
        Ok(input.parse_nested_block(inner).unwrap_or(false) && is_known)
    };
    if takes(input, "not") {
        return Ok(!term(input)?);
    }
    let mut holds = term(input)?;
    while !input.is_exhausted() {
        match word(input)?.as_str() {
            "and" => holds &= term(input)?,
            "or" => holds |= term(input)?,
            _ => return invalid(),
        }
    }
    Ok(holds)
}

fn feature(input: &mut Parser, top: &Style) -> Parsed<bool> {
    let Ok(name) = input.try_parse(word) else {
        // As in `(400px <= width < 700px)`.
        let (bound, compare) = (quantity(input, top)?, comparison(input)?);
        let value = measure(&word(input)?, top)?;
        return Ok(compare(bound, value)
            & (input.is_exhausted() || comparison(input)?(value, quantity(input, top)?)));
    };
    let [width, height] = top.environment.shown_size;
    let keyword = match name.as_str() {
        "prefers-color-scheme" => Some((if top.environment.prefers_dark { "dark" } else { "light" }, true)),
        "orientation" => Some((if width > height { "landscape" } else { "portrait" }, true)),
        name => FEATURES.iter().find(|it| it.0 == name).map(|it| (it.1, it.2)),
    };
    if input.is_exhausted() {
        return keyword.map_or_else(|| Ok(measure(&name, top)? != 0.0), |(_, is_true)| Ok(is_true));
    }
    if input.try_parse(Parser::expect_colon).is_err() {
        return Ok(comparison(input)?(measure(&name, top)?, quantity(input, top)?));
    }
    if let Some((keyword, _)) = keyword {
        return Ok(word(input)? == keyword);
    }
    let (name, bound) = (name.trim_start_matches("-webkit-"), quantity(input, top)?);
    Ok(match name.split_at_checked(4) {
        Some(("min-", name)) => measure(name, top)? >= bound,
        Some(("max-", name)) => measure(name, top)? <= bound,
        _ => measure(name, top)? == bound,
    })
}

fn measure(name: &str, top: &Style) -> Parsed<f64> {
    let [width, height] = top.environment.shown_size;
    match name.trim_start_matches("device-") {
        "width" => Ok(width),
        "height" => Ok(height),
        "aspect-ratio" => Ok(width / height),
        "resolution" | "pixel-ratio" => Ok(1.0),
        "color" => Ok(8.0),
        "monochrome" | "color-index" | "grid" => Ok(0.0),
        _ => invalid(),
    }
}

/// A length, a number, a ratio or a resolution.
fn quantity(input: &mut Parser, top: &Style) -> Parsed<f64> {
    let amount = amounts::amount(input, top, None)?;
    let is_ratio = amount.unit == Unit::Number && input.try_parse(|input| input.expect_delim('/')).is_ok();
    Ok(amount.value / if is_ratio { input.expect_number()?.into() } else { 1.0 })
}

fn comparison(input: &mut Parser) -> Parsed<fn(f64, f64) -> bool> {
    let sign = input.next()?.clone();
    let or_equal = input.try_parse(|input| input.expect_delim('=')).is_ok();
    Ok(match (sign, or_equal) {
        (Token::Delim('<'), false) => |left, right| left < right,
        (Token::Delim('<'), true) => |left, right| left <= right,
        (Token::Delim('>'), false) => |left, right| left > right,
        (Token::Delim('>'), true) => |left, right| left >= right,
        (Token::Delim('='), false) => |left, right| left == right,
        _ => return invalid(),
    })
}
