//! Evaluates numbers with units, and `calc()` and its kin.

use std::f64::consts::{E, PI};

use cssparser::{Parser, Token};

use super::{Axis, Parsed, Style, invalid, require, whole};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Number,
    Pixels,
    Degrees,
    Percent,
}

#[derive(Clone, Copy)]
pub(super) struct Amount {
    pub value: f64,
    pub unit: Unit,
}

/// The length in pixels that 100% stands for, if percentages are lengths. It is asked for only if there is one.
pub(super) type Full<'f> = Option<&'f dyn Fn() -> f64>;

pub(super) fn amount(input: &mut Parser, style: &Style, full: Full) -> Parsed<Amount> {
    let (value, unit) = match input.next()?.clone() {
        Token::Number { value, .. } => (value.into(), Unit::Number),
        Token::Percentage { unit_value, .. } => match full {
            Some(full) => (f64::from(unit_value) * full(), Unit::Pixels),
            None => (f64::from(100.0 * unit_value), Unit::Percent),
        },
        Token::Dimension { value, unit, .. } => {
            let (size, unit) = size_of(&unit.to_ascii_lowercase(), style)?;
            (size * f64::from(value), unit)
        }
        Token::Function(name) => {
            let terms = input
                .parse_nested_block(|input| input.parse_comma_separated(|input| sum(input, style, full)))?;
            apply(&name.to_ascii_lowercase(), &terms)?
        }
        _ => return invalid(),
    };
    require((value as f32).is_finite()).map(|()| Amount { value, unit })
}

/// A length in pixels. As in SVG, it needs no unit.
pub(super) fn length(input: &mut Parser, style: &Style, full: Full) -> Parsed<f64> {
    let Amount { value, unit } = amount(input, style, full)?;
    require(matches!(unit, Unit::Number | Unit::Pixels)).map(|()| value)
}

/// The length that a text gives, with percentages of the viewport.
pub(crate) fn length_of(text: &str, style: &Style, axis: Axis) -> Option<f64> {
    whole(text, |input| length(input, style, Some(&|| style.viewport_along(axis))))
}

/// A number, or a percentage of 1.
pub(super) fn share(input: &mut Parser, style: &Style) -> Parsed<f64> {
    match amount(input, style, None)? {
        Amount { value, unit: Unit::Number } => Ok(value),
        Amount { value, unit: Unit::Percent } => Ok(value / 100.0),
        _ => invalid(),
    }
}

pub(super) fn degrees(input: &mut Parser, style: &Style) -> Parsed<f64> {
    let Amount { value, unit } = amount(input, style, None)?;
    require(unit == Unit::Degrees || value == 0.0).map(|()| value)
}

fn size_of(unit: &str, style: &Style) -> Parsed<(f64, Unit)> {
    let [width, height] = style.environment.page_size.get().map(|side| side / 100.0);
    // Small, large and dynamic viewports are all the same here, and so are containers.
    let of_viewport = ["v", "sv", "lv", "dv", "cq"].iter().find_map(|start| unit.strip_prefix(start));
    let pixels = match (unit, of_viewport) {
        ("deg", _) => return Ok((1.0, Unit::Degrees)),
        ("grad", _) => return Ok((0.9, Unit::Degrees)),
        ("rad", _) => return Ok((180.0 / PI, Unit::Degrees)),
        ("turn", _) => return Ok((360.0, Unit::Degrees)),
        ("dppx" | "x", _) => return Ok((1.0, Unit::Number)),
        ("dpi", _) => return Ok((1.0 / 96.0, Unit::Number)),
        ("px", _) => 1.0,
        ("in", _) => 96.0,
        ("cm", _) => 96.0 / 2.54,
        ("mm", _) => 96.0 / 25.4,
        ("q", _) => 96.0 / 101.6,
        ("pt", _) => 96.0 / 72.0,
        ("pc", _) => 16.0,
        (_, Some("w" | "i")) => width,
        (_, Some("h" | "b")) => height,
        (_, Some("min")) => width.min(height),
        (_, Some("max")) => width.max(height),
        _ => {
            let (size, unit) = match unit.strip_prefix('r') {
                Some(unit) => (style.environment.root_font_size.get(), unit),
                None => (style.font_size(), unit),
            };
            // No font is read for these, so they have the sizes that CSS assumes without one.
            size * match unit {
                "em" | "ic" => 1.0,
                "ex" | "ch" => 0.5,
                "cap" => 0.7,
                "lh" => 1.2,
                _ => return invalid(),
            }
        }
    };
    Ok((pixels, Unit::Pixels))
}

fn apply(function: &str, terms: &[Amount]) -> Parsed<(f64, Unit)> {
    let unit = terms.iter().try_fold(terms[0].unit, |unit, term| common(unit, term.unit))?;
    let values = Vec::from_iter(terms.iter().map(|term| term.value));
    let radians = if unit == Unit::Degrees { values[0].to_radians() } else { values[0] };
    Ok(match (function, &values[..]) {
        ("calc", &[value]) => (value, unit),
        ("min", _) => (values.into_iter().fold(f64::INFINITY, f64::min), unit),
        ("max", _) => (values.into_iter().fold(f64::NEG_INFINITY, f64::max), unit),
        ("clamp", &[least, value, most]) => (value.min(most).max(least), unit),
        ("abs", &[value]) => (value.abs(), unit),
        ("round", &[value, step]) => ((value / step + 0.5).floor() * step, unit),
        ("mod", &[value, step]) => (value - (value / step).floor() * step, unit),
        ("sqrt", &[value]) => (value.sqrt(), Unit::Number),
        ("pow", &[base, exponent]) => (base.powf(exponent), Unit::Number),
        ("sin", [_]) => (radians.sin(), Unit::Number),
        ("cos", [_]) => (radians.cos(), Unit::Number),
        ("tan", [_]) => (radians.tan(), Unit::Number),
        _ => return invalid(),
    })
}

fn common(first: Unit, second: Unit) -> Parsed<Unit> {
    require(first == second).map(|()| first)
}

fn sum(input: &mut Parser, style: &Style, full: Full) -> Parsed<Amount> {
    let mut total = product(input, style, full)?;
    while !input.is_exhausted() {
        let sign = match input.next()? {
            Token::Delim('+') => 1.0,
            Token::Delim('-') => -1.0,
            _ => return invalid(),
        };
        let term = product(input, style, full)?;
        total = Amount { value: total.value + sign * term.value, unit: common(total.unit, term.unit)? };
    }
    Ok(total)
}

fn product(input: &mut Parser, style: &Style, full: Full) -> Parsed<Amount> {
    let mut total = factor(input, style, full)?;
    loop {
        let divides = input.try_parse(|input| input.expect_delim('/')).is_ok();
        if !divides && input.try_parse(|input| input.expect_delim('*')).is_err() {
            return Ok(total);
        }
        let Amount { value, unit } = factor(input, style, full)?;
        total.value *= if divides { value.recip() } else { value };
        total.unit = match (total.unit, unit) {
            (unit, Unit::Number) => unit,
            (Unit::Number, unit) if !divides => unit,
            (first, second) if divides && first == second => Unit::Number,
            _ => return invalid(),
        };
    }
}

fn factor(input: &mut Parser, style: &Style, full: Full) -> Parsed<Amount> {
    if input.try_parse(Parser::expect_parenthesis_block).is_ok() {
        return input.parse_nested_block(|input| sum(input, style, full));
    }
    match [("pi", PI), ("e", E)].into_iter().find(|(name, _)| super::takes(input, name)) {
        Some((_, value)) => Ok(Amount { value, unit: Unit::Number }),
        None => amount(input, style, full),
    }
}
