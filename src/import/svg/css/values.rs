//! Reduces a property's value to the plainest form that SVG has for it.
//!
//! Keywords get their usual case, lengths become pixels or stay percentages, and colours become `#rrggbbaa`. A link becomes
//! `url(...)` with its URL percent-encoded, so that it has no space or bracket.

use cssparser::{Parser, Token};
use kurbo::{Rect, Size};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::amounts::{self, Amount, Unit};
use super::table::{Axis, Kind, Property};
use super::{Parsed, Style, colors, invalid, origin_of, require, rest, takes, transform_of, whole, word};

const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')');

/// Greater limits are cut to this, which no corner that can be seen reaches. The numbers above it are flags.
pub(crate) const MAX_MITER_LIMIT: f64 = 4096.0;

const FONT_SIZES: [(&str, f64); 8] = [
    ("xx-small", 9.0),
    ("x-small", 10.0),
    ("small", 13.0),
    ("medium", 16.0),
    ("large", 18.0),
    ("x-large", 24.0),
    ("xx-large", 32.0),
    ("xxx-large", 48.0),
];

const STRETCHES: [(&str, f64, usvg::FontStretch); 9] = [
    ("ultra-condensed", 50.0, usvg::FontStretch::UltraCondensed),
    ("extra-condensed", 62.5, usvg::FontStretch::ExtraCondensed),
    ("condensed", 75.0, usvg::FontStretch::Condensed),
    ("semi-condensed", 87.5, usvg::FontStretch::SemiCondensed),
    ("normal", 100.0, usvg::FontStretch::Normal),
    ("semi-expanded", 112.5, usvg::FontStretch::SemiExpanded),
    ("expanded", 125.0, usvg::FontStretch::Expanded),
    ("extra-expanded", 150.0, usvg::FontStretch::ExtraExpanded),
    ("ultra-expanded", 200.0, usvg::FontStretch::UltraExpanded),
];

pub(crate) fn stretch_of(plain: &str) -> usvg::FontStretch {
    STRETCHES.iter().find(|it| it.0 == plain).map_or(usvg::FontStretch::Normal, |it| it.2)
}

/// The URL of a part of a plain value, if that is a link.
pub(crate) fn link_in(part: &str) -> Option<&str> {
    part.strip_prefix("url(")?.strip_suffix(')')
}

pub(super) fn is_global(text: &str) -> bool {
    ["inherit", "initial", "unset", "revert", "revert-layer"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(text.trim()))
}

/// `None` if the value is invalid.
pub(super) fn plain(property: &Property, text: &str, style: &Style, is_attribute: bool) -> Option<String> {
    match property.kind {
        // These are evaluated once their box is known.
        Kind::Transform => {
            let in_svg = text.parse::<svgtypes::Transform>().ok().filter(|_| is_attribute);
            let as_css = || transform_of(property.name, text, style, &|| Size::ZERO).map(|_| text.into());
            in_svg
                .map(|svgtypes::Transform { a, b, c, d, e, f }| format!("matrix({a},{b},{c},{d},{e},{f})"))
                .or_else(as_css)
        }
        Kind::Origin => origin_of(text, style, Rect::ZERO).map(|_| text.into()),
        kind => whole(text, |input| read(kind, input, style)),
    }
}

fn number(value: f64) -> String {
    (value as f32).to_string()
}

fn keyword(input: &mut Parser, list: &'static str) -> Parsed<String> {
    input.try_parse(|input| {
        let given = input.expect_ident()?;
        list.split_whitespace()
            .find(|it| it.eq_ignore_ascii_case(given))
            .map_or(invalid(), |it| Ok(it.into()))
    })
}

fn link(input: &mut Parser) -> Parsed<String> {
    let url = input.try_parse(Parser::expect_url)?;
    Ok(format!("url({})", utf8_percent_encode(url.trim(), ESCAPED)))
}

/// One or more values, joined by spaces.
fn several(input: &mut Parser, mut one: impl FnMut(&mut Parser) -> Parsed<String>) -> Parsed<String> {
    let mut text = one(input)?;
    while !input.is_exhausted() {
        text.extend([" ", &one(input)?]);
    }
    Ok(text)
}

fn read(kind: Kind, input: &mut Parser, style: &Style) -> Parsed<String> {
    let of_font = |input: &mut Parser| amounts::length(input, style, Some(&|| style.font_size()));
    match kind {
        Kind::Paint => paint(input, style),
        Kind::Color => colors::plain(input, style),
        Kind::Opacity => Ok(number(amounts::share(input, style)?.clamp(0.0, 1.0))),
        Kind::Size(axis, words) => keyword(input, words).or_else(|_| size(input, style, axis)),
        Kind::Offset(axis, words) => keyword(input, words).or_else(|_| offset(input, style, axis)),
        Kind::Spacing(words) => keyword(input, words).or_else(|_| of_font(input).map(number)),
        Kind::Keyword(words) => keyword(input, words),
        Kind::Keywords(words) => several(input, |input| keyword(input, words)),
        Kind::Link => keyword(input, "none").or_else(|_| link(input)),
        Kind::Filters => keyword(input, "none")
            .or_else(|_| several(input, |input| link(input).or_else(|_| filter(input, style)))),
        Kind::Dashes => keyword(input, "none").or_else(|_| {
            let groups = input
                .parse_comma_separated(|input| several(input, |input| size(input, style, Axis::Diagonal)))?;
            Ok(groups.join(" "))
        }),
        Kind::MiterLimit => match amounts::amount(input, style, None)? {
            Amount { value: value @ 0.0.., unit: Unit::Number } => {
                Ok(number(value.clamp(1.0, MAX_MITER_LIMIT)))
            }
            _ => invalid(),
        },
        Kind::PathData if takes(input, "none") => Ok(String::new()),
        Kind::PathData => {
            input.expect_function_matching("path")?;
            input.parse_nested_block(|input| Ok(input.expect_string()?.to_string()))
        }
        Kind::Family => {
            let named = |input: &mut Parser| {
                Ok(format!("'{}'", style.environment.family(family(input)?).replace(['\'', '\\'], "")))
            };
            Ok(input.parse_comma_separated(named)?.join(","))
        }
        Kind::FontSize => {
            let size = match input.try_parse(word).as_deref() {
                Ok("larger") => style.font_size() * 1.2,
                Ok("smaller") => style.font_size() / 1.2,
                Ok(name) => FONT_SIZES.iter().find(|it| it.0 == name).map_or(invalid(), |it| Ok(it.1))?,
                Err(_) => of_font(input)?,
            };
            require(size >= 0.0).map(|()| number(size))
        }
        Kind::Weight => weight(input, style).map(number),
        Kind::Stretch => {
            let wanted = match input.try_parse(word) {
                Ok(name) => STRETCHES.iter().find(|it| it.0 == name).map_or(invalid(), |it| Ok(it.1))?,
                Err(_) => f64::from(100.0 * input.expect_percentage()?),
            };
            Ok(STRETCHES.iter().min_by_key(|it| (it.1 - wanted).abs() as u32).map_or("", |it| it.0).into())
        }
        Kind::Slope => {
            let slope = keyword(input, "normal italic oblique")?;
            require(input.is_exhausted() || (slope == "oblique" && amounts::degrees(input, style).is_ok()))
                .map(|()| slope)
        }
        // A number is inherited as it is, and a length keeps its unit to tell it apart.
        Kind::LineHeight => keyword(input, "normal").or_else(|_| {
            match amounts::amount(input, style, Some(&|| style.font_size()))? {
                Amount { value: value @ 0.0.., unit: Unit::Number } => Ok(number(value)),
                Amount { value: value @ 0.0.., unit: Unit::Pixels } => Ok(number(value) + "px"),
                _ => invalid(),
            }
        }),
        Kind::Any | Kind::Transform | Kind::Origin => Ok(rest(input).into()),
    }
}

fn paint(input: &mut Parser, style: &Style) -> Parsed<String> {
    let solid = |input: &mut Parser| {
        let color = keyword(input, "none").or_else(|_| colors::plain(input, style))?;
        // SVG 1.1 lets a colour of a profile follow its stand-in.
        if input.try_parse(|input| input.expect_function_matching("icc-color")).is_ok() {
            input.parse_nested_block(|input| Parsed::Ok(rest(input)))?;
        }
        Parsed::Ok(color)
    };
    match link(input) {
        Ok(link) if input.is_exhausted() => Ok(link),
        Ok(link) => Ok(format!("{link} {}", solid(input)?)),
        Err(_) => keyword(input, "context-fill context-stroke").or_else(|_| solid(input)),
    }
}

/// A percentage stays one, unless a sum mixes it with lengths.
fn offset(input: &mut Parser, style: &Style, axis: Axis) -> Parsed<String> {
    input
        .try_parse(|input| match amounts::amount(input, style, None)? {
            Amount { value, unit: Unit::Percent } => Ok(number(value) + "%"),
            _ => invalid(),
        })
        .or_else(|_| amounts::length(input, style, Some(&|| style.viewport_along(axis))).map(number))
}

fn size(input: &mut Parser, style: &Style, axis: Axis) -> Parsed<String> {
    let text = offset(input, style, axis)?;
    require(!text.starts_with('-') || text == "-0").map(|()| text)
}

/// A filter function, such as `blur(2px)`.
fn filter(input: &mut Parser, style: &Style) -> Parsed<String> {
    let name = input.expect_function()?.to_ascii_lowercase();
    let argument = |input: &mut Parser| match name.as_str() {
        "blur" => amounts::length(input, style, None).map(number),
        "hue-rotate" => Ok(number(amounts::degrees(input, style)?) + "deg"),
        "drop-shadow" => input
            .try_parse(|input| colors::plain(input, style))
            .or_else(|_| amounts::length(input, style, None).map(number)),
        _ => amounts::share(input, style).map(number),
    };
    let arguments = input.parse_nested_block(|input| {
        if input.is_exhausted() { Ok(String::new()) } else { several(input, argument) }
    })?;
    let text = format!("{name}({arguments})");
    require(svgtypes::FilterValueListParser::from(text.as_str()).all(|value| value.is_ok())).map(|()| text)
}

fn weight(input: &mut Parser, style: &Style) -> Parsed<f64> {
    Ok(match input.try_parse(word).as_deref() {
        Ok("normal") => 400.0,
        Ok("bold") => 700.0,
        Ok("bolder") => match style.weight() {
            ..350.0 => 400.0,
            ..550.0 => 700.0,
            own => own.max(900.0),
        },
        Ok("lighter") => match style.weight() {
            own @ ..550.0 => own.min(100.0),
            ..750.0 => 400.0,
            _ => 700.0,
        },
        Ok(_) => return invalid(),
        Err(_) => match amounts::amount(input, style, None)? {
            Amount { value: value @ 1.0..=1000.0, unit: Unit::Number } => value,
            _ => return invalid(),
        },
    })
}

/// A family's name: a string, or words.
pub(super) fn family(input: &mut Parser) -> Parsed<String> {
    match input.next()?.clone() {
        Token::QuotedString(name) => Ok(name.to_string()),
        Token::Ident(first) if input.is_exhausted() => Ok(first.to_string()),
        Token::Ident(first) => {
            Ok(format!("{first} {}", several(input, |input| Ok(input.expect_ident()?.to_string()))?))
        }
        _ => invalid(),
    }
}
