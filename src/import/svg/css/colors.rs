//! Reduces a colour to what usvg reads. The crate `color` knows the colour spaces.

use color::{ColorSpaceTag, DynamicColor, HueDirection, Srgb};
use cssparser::{Parser, ToCss, Token};

use super::amounts::{self, Amount, Unit};
use super::{Parsed, Style, invalid, takes, word};

/// The system's colours as Chromium has them, in the light scheme and in the dark one.
const SYSTEM: [(&str, &str, &str); 19] = [
    ("accentcolor", "#0075ff", "#99c8ff"),
    ("accentcolortext", "#fff", "#000"),
    ("activetext", "#f00", "#f00"),
    ("buttonborder", "#000", "#fff"),
    ("buttonface", "#efefef", "#6b6b6b"),
    ("buttontext", "#000", "#fff"),
    ("canvas", "#fff", "#121212"),
    ("canvastext", "#000", "#fff"),
    ("field", "#fff", "#3b3b3b"),
    ("fieldtext", "#000", "#fff"),
    ("graytext", "#808080", "#808080"),
    ("highlight", "#1967d2", "#1967d2"),
    ("highlighttext", "#fff", "#fff"),
    ("linktext", "#00e", "#9e9eff"),
    ("mark", "#ff0", "#ff0"),
    ("marktext", "#000", "#000"),
    ("visitedtext", "#551a8b", "#d0adf0"),
    ("window", "#fff", "#121212"),
    ("windowtext", "#000", "#fff"),
];

/// `#rrggbbaa` or `currentColor`.
pub(super) fn plain(input: &mut Parser, style: &Style) -> Parsed<String> {
    if takes(input, "currentcolor") {
        return Ok("currentColor".into());
    }
    let color::Rgba8 { r, g, b, a } = read(input, style)?.to_alpha_color::<Srgb>().to_rgba8();
    Ok(format!("#{r:02x}{g:02x}{b:02x}{a:02x}"))
}

fn read(input: &mut Parser, style: &Style) -> Parsed<DynamicColor> {
    let text = match input.next()?.clone() {
        Token::Hash(digits) | Token::IDHash(digits) => format!("#{digits}"),
        Token::Ident(name) => match name.to_ascii_lowercase() {
            name if name == "currentcolor" => style.color().into(),
            name => match SYSTEM.iter().find(|it| it.0 == name) {
                Some(&(_, light, dark)) => (if style.is_dark() { dark } else { light }).into(),
                // The crate knows only one of CSS's two spellings.
                None => name.replace("grey", "gray"),
            },
        },
        Token::Function(name) => match name.to_ascii_lowercase().as_str() {
            "light-dark" => return input.parse_nested_block(|input| light_or_dark(input, style)),
            "color-mix" => return input.parse_nested_block(|input| mix(input, style)),
            name => format!("{name}({})", input.parse_nested_block(|input| arguments(input, style))?),
        },
        _ => return invalid(),
    };
    // With commas, red, green and blue are all numbers or all percentages. The crate lets them mix.
    let percentages = text.split(',').take(3).filter(|part| part.contains('%')).count();
    super::require(!(text.starts_with("rgb") && text.contains(',')) || percentages.is_multiple_of(3))?;
    color::parse_color(&text).or_else(|_| invalid())
}

/// A function's arguments, in lower case and with their sums worked out.
fn arguments(input: &mut Parser, style: &Style) -> Parsed<String> {
    let mut text = String::new();
    while !input.is_exhausted() {
        let part = match input.try_parse(|input| amounts::amount(input, style, None)) {
            Ok(Amount { value, unit: Unit::Number }) => format!(" {value}"),
            Ok(Amount { value, unit: Unit::Percent }) => format!(" {value}%"),
            Ok(Amount { value, unit: Unit::Degrees }) => format!(" {value}deg"),
            Ok(_) => return invalid(),
            Err(_) => match input.next()? {
                Token::Comma => ",".into(),
                token => format!(" {}", token.to_css_string().to_ascii_lowercase()),
            },
        };
        text.push_str(&part);
    }
    Ok(text.trim_start().into())
}

fn light_or_dark(input: &mut Parser, style: &Style) -> Parsed<DynamicColor> {
    match input.parse_comma_separated(|input| read(input, style))?[..] {
        [light, dark] => Ok(if style.is_dark() { dark } else { light }),
        _ => invalid(),
    }
}

fn mix(input: &mut Parser, style: &Style) -> Parsed<DynamicColor> {
    input.expect_ident_matching("in")?;
    let space: ColorSpaceTag = word(input)?.parse().or_else(|_| invalid())?;
    let ways = [
        ("longer", HueDirection::Longer),
        ("increasing", HueDirection::Increasing),
        ("decreasing", HueDirection::Decreasing),
    ];
    let way =
        [("shorter", HueDirection::Shorter)].into_iter().chain(ways).find(|(name, _)| takes(input, name));
    if way.is_some() {
        input.expect_ident_matching("hue")?;
    }
    input.expect_comma()?;
    let part = |input: &mut Parser| {
        let share = |input: &mut Parser| input.try_parse(|input| amounts::share(input, style)).ok();
        let (before, color) = (share(input), read(input, style)?);
        Parsed::Ok((color, before.or_else(|| share(input)).map(|share| share as f32)))
    };
    let [(first, own), (second, other)] = input.parse_comma_separated(part)?[..] else { return invalid() };
    let own = own.or(other.map(|other| 1.0 - other)).unwrap_or(0.5);
    let other = other.unwrap_or(1.0 - own);
    super::require(own >= 0.0 && other >= 0.0 && own + other > 0.0)?;
    let mixed = first
        .interpolate(second, space, way.map(|way| way.1).unwrap_or_default())
        .eval(other / (own + other));
    Ok(mixed.multiply_alpha((own + other).min(1.0)))
}
