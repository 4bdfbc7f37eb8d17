//! Expands shorthands, and other names of a property.

use cssparser::{Parser, Token};

use super::{Parsed, Style, colors, require, rest, table, values, whole};

type Longhands<'a> = Vec<(&'static str, &'a str)>;

const FONT: [&str; 8] = [
    "font-style",
    "font-variant",
    "font-weight",
    "font-stretch",
    "font-size",
    "line-height",
    "font-family",
    "font-kerning",
];

/// The properties that a shorthand sets, or `None` for another name.
pub(super) fn names_of(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "font" => &FONT,
        "marker" => &["marker-start", "marker-mid", "marker-end"],
        "margin" => &["margin-top", "margin-right", "margin-bottom", "margin-left"],
        "padding" => &["padding-top", "padding-right", "padding-bottom", "padding-left"],
        "background" => &["background-color"],
        "text-decoration" | "text-decoration-line" => &["text-decoration"],
        "font-variant-caps" => &["font-variant"],
        "mask-image" => &["mask"],
        "white-space-collapse" => &["white-space"],
        "word-wrap" => &["overflow-wrap"],
        "-webkit-transform" => &["transform"],
        "-webkit-transform-origin" => &["transform-origin"],
        "-webkit-filter" => &["filter"],
        "-webkit-clip-path" => &["clip-path"],
        _ => return None,
    })
}

/// `names` come from [`names_of`]. `None` is an invalid value.
pub(super) fn expanded<'a>(
    name: &str,
    names: &[&'static str],
    text: &'a str,
    style: &Style,
) -> Option<Longhands<'a>> {
    let is_color = |part: &str| whole(part, |input| colors::plain(input, style)).is_some();
    let texts = match name {
        _ if values::is_global(text) => vec![text; names.len()],
        "font" => whole(text, |input| font(input, style))?.into(),
        "margin" | "padding" => match parts(text)[..] {
            [all] => vec![all; 4],
            [down, across] => vec![down, across, down, across],
            [top, across, bottom] => vec![top, across, bottom, across],
            [top, right, bottom, left] => vec![top, right, bottom, left],
            _ => return None,
        },
        "background" => {
            let (colors, others): (Vec<_>, Vec<_>) = parts(text).into_iter().partition(|part| is_color(part));
            others
                .iter()
                .filter(|part| part.ends_with(')'))
                .for_each(|it| super::unsupported::check("background-image", it, true));
            vec![colors.last().copied().unwrap_or("transparent")]
        }
        "text-decoration" => {
            // Its lines stand together, among a style, a colour and a thickness.
            let lines = Vec::from_iter(parts(text).into_iter().filter(|part| is_valid(name, part, style)));
            let place = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
            let (first, last) = (lines.first()?, lines.last()?);
            let styles =
                parts(text).into_iter().filter(|part| ["double", "dotted", "dashed", "wavy"].contains(part));
            styles.for_each(|it| super::unsupported::check("text-decoration-style", it, true));
            vec![&text[place(first)..place(last) + last.len()]]
        }
        "white-space-collapse" => match text.trim().to_ascii_lowercase().as_str() {
            "collapse" => vec!["normal"],
            "preserve-breaks" => vec!["pre-line"],
            "preserve" | "preserve-spaces" | "break-spaces" => vec!["pre-wrap"],
            _ => return None,
        },
        _ => vec![text; names.len()],
    };
    Some(names.iter().copied().zip(texts).collect())
}

fn is_valid(name: &str, text: &str, style: &Style) -> bool {
    !values::is_global(text)
        && table::find(name).and_then(|it| values::plain(it, text, style, false)).is_some()
}

/// The next word, number or function.
fn part<'a>(input: &mut Parser<'a>) -> Parsed<&'a str> {
    input.skip_whitespace();
    let start = input.position();
    if matches!(input.next()?, Token::Function(_)) {
        input.parse_nested_block(|input| Parsed::Ok(rest(input)))?;
    }
    Ok(input.slice_from(start))
}

fn parts(text: &str) -> Vec<&str> {
    let mut input = Parser::new(text);
    std::iter::from_fn(|| part(&mut input).ok()).collect()
}

/// The values of [`FONT`].
fn font<'a>(input: &mut Parser<'a>, style: &Style) -> Parsed<[&'a str; 8]> {
    let mut texts = ["normal"; 8];
    texts[4] = loop {
        let next = part(input)?;
        // A percentage is the size, and so is a number that no weight can be or that no size follows.
        let has_size_after = |input: &mut Parser<'a>| {
            let start = input.state();
            let mut later = std::iter::from_fn(|| part(input).ok()).take(4).take_while(|it| *it != "/");
            let found = later.any(|it| is_valid("font-size", it, style));
            input.reset(&start);
            found
        };
        match FONT[..4].iter().position(|name| is_valid(name, next, style)) {
            Some(index) if has_size_after(input) => texts[index] = next,
            _ => break next,
        }
    };
    if input.try_parse(|input| input.expect_delim('/')).is_ok() {
        texts[5] = part(input)?;
    }
    texts[6] = rest(input);
    require((4..7).all(|index| is_valid(FONT[index], texts[index], style))).map(|()| texts)
}
