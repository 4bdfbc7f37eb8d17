//! Hands text and styles to parley, with the families that each stretch may use.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use fontique::{Attributes, GenericFamily, Language};
use harfrust::font::attribute::Style as Slope;
use parley::setting::Tag;
use parley::{BaseDirection, Cluster, FontFamily, FontFamilyName, FontFeature, FontFeatures, FontVariation};
use parley::{FontVariations, FontWeight, FontWidth, LineHeight, OverflowWrap, WhiteSpaceCollapse};
use unicode_script::{Script, UnicodeScript};

use super::collection::Session;
use super::edges::Edges;
use super::fallback::Fallbacks;
use crate::base::error::{Result, ensure, error};
use crate::base::limits::MAX_TEXT_SIZE;
use crate::text::Font;
use crate::text::font::settings::FontSetting;
use crate::text::{FontStyle, TextDirection, TextStyle};

/// Parley's layout, in which a brush is the index of a style.
pub(super) type Layout = parley::Layout<u32>;

/// What parley shapes.
pub(super) struct Request<'a> {
    pub text: &'a str,
    /// The paragraph's style, then each span's.
    pub styles: &'a [TextStyle],
    pub spans: &'a [Range<usize>],
    pub direction: TextDirection,
    pub hinting: Option<f64>,
    pub breaks: Option<&'static parley::LineBreakOverrideFn>,
}

/// What decides the families and the look of a stretch of text.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Stretch {
    style: usize,
    /// Whether colour fonts are tried before the style's fonts.
    is_emoji: bool,
    /// The list of system families, in [`Fallbacks`], that is tried after the style's fonts.
    fallback: Option<usize>,
    /// Whether its letters join, so that they take no spacing.
    is_joined: bool,
}

/// Shapes the text. The lines are not yet broken at any width.
pub(super) fn shape(session: &mut Session, request: &Request) -> Result<Layout> {
    let layout = build(session, request, &Fallbacks::default())?;
    let fallbacks = Fallbacks::find(session, request, &layout);
    if fallbacks.is_empty() { Ok(layout) } else { build(session, request, &fallbacks) }
}

pub(super) fn is_missing(cluster: &Cluster<u32>) -> bool {
    !cluster.is_hard_line_break() && cluster.glyphs().any(|glyph| glyph.id == 0)
}

fn build(session: &mut Session, request: &Request, fallbacks: &Fallbacks) -> Result<Layout> {
    let Request { text, styles, spans, .. } = *request;
    let lacking = fallbacks.lacking.iter().map(|(range, _)| range);
    let is_spaced = styles.iter().any(|style| style.letter_spacing != 0.0);
    let joined = if is_spaced { joined_words(text) } else { Vec::new() };
    let edges = Edges::of(text, spans.iter().chain(&fallbacks.emoji).chain(lacking).chain(&joined));
    let mut stretches = vec![Stretch::default(); edges.pieces().len()];
    for (index, span) in spans.iter().enumerate() {
        for stretch in &mut stretches[edges.between(span)] {
            stretch.style = index + 1;
        }
    }
    for range in &fallbacks.emoji {
        for stretch in &mut stretches[edges.between(range)] {
            stretch.is_emoji = true;
        }
    }
    for range in &joined {
        for stretch in &mut stretches[edges.between(range)] {
            stretch.is_joined = true;
        }
    }
    for (range, list) in &fallbacks.lacking {
        for stretch in &mut stretches[edges.between(range)] {
            stretch.fallback = Some(*list);
        }
    }

    // The first style is parley's root, which gives an empty line its height.
    let mut numbers = HashMap::default();
    let mut converted = Vec::new();
    for &stretch in [Stretch::default()].iter().chain(&stretches) {
        numbers.entry(stretch).or_insert_with(|| {
            let style = &styles[stretch.style];
            let attributes = attributes(style);
            let mut families = Vec::new();
            if stretch.is_emoji {
                families = fallbacks.emoji_families(session, attributes);
            }
            families.extend(style_families(session, style, attributes));
            if let Some(list) = stretch.fallback {
                families.extend(fallbacks.families(session, list, attributes));
            }
            let mut style = convert(style, stretch.style as u32, attributes, families);
            if stretch.is_joined {
                style.letter_spacing = 0.0;
            }
            converted.push(style);
            (converted.len() - 1) as u16
        });
    }
    ensure!(
        converted.len() <= usize::from(u16::MAX),
        LimitExceeded,
        "the spans and their fallback fonts make {} styles; the limit is {}",
        converted.len(),
        u16::MAX
    );

    let scale = request.hinting.unwrap_or(1.0) as f32;
    let context = &mut session.selection.context;
    let mut builder = session.layouts.style_run_builder(context, text, scale, request.hinting.is_some());
    builder.set_base_direction(match request.direction {
        TextDirection::Auto => BaseDirection::Auto,
        TextDirection::Ltr => BaseDirection::Ltr,
        TextDirection::Rtl => BaseDirection::Rtl,
    });
    builder.set_line_break_override(request.breaks);
    for style in converted {
        builder.push_style(style);
    }
    for (stretch, piece) in stretches.iter().zip(edges.pieces()) {
        builder.push_style_run(numbers[stretch], piece);
    }
    if text.is_empty() {
        builder.push_style_run(0, 0..0);
    }
    let mut layout = builder.build(text);
    layout.break_all_lines(None);
    ensure!(
        text.is_empty()
            || layout.lines().flat_map(|line| line.runs()).any(|run| run.text_range().end == text.len()),
        InvalidArgument,
        "the text has no font: give each style a font, or use a font collection that has some"
    );
    Ok(layout)
}

/// The stretches in scripts whose letters join, by their strokes or by a line along their tops.
fn joined_words(text: &str) -> Vec<Range<usize>> {
    use Script::{
        Adlam, Arabic, Bengali, Devanagari, Gurmukhi, Hanifi_Rohingya, Mandaic, Mongolian, Nko, Ogham,
        Phags_Pa, Syriac,
    };
    const TATWEEL: char = '\u{640}';
    let mut words: Vec<Range<usize>> = Vec::new();
    for (start, character) in text.char_indices() {
        let (script, end) = (character.script(), start + character.len_utf8());
        let joins = character == TATWEEL
            || matches!(
                script,
                Adlam | Arabic | Hanifi_Rohingya | Mandaic | Mongolian | Nko | Phags_Pa | Syriac
            )
            || matches!(script, Bengali | Devanagari | Gurmukhi | Ogham);
        match words.last_mut().filter(|word| word.end == start) {
            Some(word) if joins || script == Script::Inherited => word.end = end,
            _ if joins => words.push(start..end),
            _ => {}
        }
    }
    words
}

/// The families that all text of a style tries, in order.
fn style_families(session: &mut Session, style: &TextStyle, attributes: Attributes) -> Vec<String> {
    let mut names = Vec::new();
    if let Some(font) = &style.font {
        let named = session.selection.named.iter().find(|(it, _)| it.source_id() == font.source_id());
        names.extend(named.map(|(_, name)| name.clone()));
    }
    let mut defaults = Vec::new();
    for family in FontFamilyName::parse_css_list(&style.family).flatten() {
        let name = match family {
            FontFamilyName::Named(name) => name,
            FontFamilyName::Generic(generic) => {
                names.extend(session.generic(generic, attributes));
                continue;
            }
        };
        let mut found = session.family(&name, attributes);
        if found.is_empty() {
            let aliases = session.system.aliases(&name);
            found = first_family(session, &aliases.equals, attributes);
            defaults.extend(aliases.defaults);
        }
        names.extend(found);
    }
    if names.is_empty() {
        names = first_family(session, &defaults, attributes);
    }
    // Emoji fonts come last, since they have digits and wide spaces too.
    let added = session.added;
    let added = |color| added.iter().filter(move |(_, it)| *it == color).map(|(name, _)| name.clone());
    names.extend(added(false));
    if names.is_empty() {
        names = session.generic(GenericFamily::SansSerif, attributes);
    }
    names.extend(added(true));
    if names.is_empty() {
        let faces = session.system.any_faces(attributes);
        names = session.admit(faces);
    }
    names
}

/// Resolves the first of `names`, generic or not, that exists.
pub(super) fn first_family(session: &mut Session, names: &[String], attributes: Attributes) -> Vec<String> {
    let mut found = names.iter().map(|name| match GenericFamily::parse(name) {
        Some(generic) => session.generic(generic, attributes),
        None => session.family(name, attributes),
    });
    found.find(|families| !families.is_empty()).unwrap_or_default()
}

/// A style's variations, after those of its font.
pub(super) fn variations(style: &TextStyle) -> impl Iterator<Item = FontSetting> {
    let of_font = style.font.iter().flat_map(|font| &font.variant().variations);
    of_font.filter(|it| it.tag != *b"wght" || style.weight.is_none()).chain(&style.variations).copied()
}

fn convert(
    style: &TextStyle,
    brush: u32,
    attributes: Attributes,
    families: Vec<String>,
) -> parley::TextStyle<'static, 'static, u32> {
    let feature = |it: &FontSetting| FontFeature::new(Tag::new(&it.tag), it.value as u16);
    let variation = |it: FontSetting| FontVariation::new(Tag::new(&it.tag), it.value);
    parley::TextStyle {
        font_family: FontFamily::List(
            families.into_iter().map(Cow::from).map(FontFamilyName::Named).collect(),
        ),
        font_size: style.size as f32,
        font_width: attributes.width,
        font_weight: attributes.weight,
        font_style: attributes.style,
        font_features: FontFeatures::List(style.features.iter().map(feature).collect()),
        font_variations: FontVariations::List(variations(style).map(variation).collect()),
        locale: Language::parse(&style.language).ok(),
        brush,
        line_height: style
            .line_height
            .map_or(LineHeight::NORMAL, |it| LineHeight::FontSizeRelative(it as f32)),
        letter_spacing: style.letter_spacing as f32,
        overflow_wrap: OverflowWrap::BreakWord,
        // With this builder no space is dropped. Those at the end of a line just take no room.
        white_space_collapse: WhiteSpaceCollapse::Collapse,
        ..Default::default()
    }
}

/// The width, slope and weight that a style asks for.
fn attributes(style: &TextStyle) -> Attributes {
    let own = style.font.as_ref().map(own_attributes).unwrap_or_default();
    Attributes {
        width: FontWidth::from_ratio(own.width.ratio()),
        weight: FontWeight::new(style.weight.unwrap_or(own.weight.value())),
        style: match (style.style, own.style) {
            (FontStyle::Normal, Slope::Normal) => parley::FontStyle::Normal,
            (FontStyle::Normal, Slope::Oblique(angle)) => parley::FontStyle::Oblique(angle),
            _ => parley::FontStyle::Italic,
        },
    }
}

fn own_attributes(font: &Font) -> harfrust::font::attribute::Attributes {
    let variations = font.variant().variations.iter().map(|it| (skrifa::Tag::new(&it.tag), it.value));
    harfrust::font::attribute::Attributes::from_variations(font.face(), variations)
}

/// Checks a style. `name` identifies it in error messages.
pub(super) fn check_style(style: &TextStyle, name: &str) -> Result<()> {
    let within = |field: &str, value: f64, min: f64, max: f64| {
        ensure!(
            (min..=max).contains(&value),
            InvalidArgument,
            "the {field} of {name} is {value}; it must be from {min} to {max}"
        );
        Ok(())
    };
    within("size", style.size, 0.0, MAX_TEXT_SIZE)?;
    within("weight", style.weight.map_or(1.0, f64::from), 1.0, 1000.0)?;
    within("letter_spacing", style.letter_spacing, -MAX_TEXT_SIZE, MAX_TEXT_SIZE)?;
    within("line_height", style.line_height.unwrap_or(1.0), 0.0, 1000.0)?;
    style.paint.color.check(format_args!("the color of {name}"))?;
    for FontSetting { tag, value } in &style.features {
        let is_whole = (0.0..=f32::from(u16::MAX)).contains(value) && value.fract() == 0.0;
        let tag = tag.escape_ascii();
        ensure!(
            is_whole,
            InvalidArgument,
            "the feature \"{tag}\" of {name} is {value}; it must be a whole number up to 65535"
        );
    }
    for FontSetting { tag, value } in &style.variations {
        let tag = tag.escape_ascii();
        ensure!(
            value.is_finite(),
            InvalidArgument,
            "the variation \"{tag}\" of {name} is {value}; it must be finite"
        );
    }
    let TextStyle { family, language, .. } = style;
    if let Some(Err(cause)) = FontFamilyName::parse_css_list(family).find(Result::is_err) {
        return Err(error!(
            InvalidArgument,
            "the family of {name} is {family:?}, which is no CSS list: {cause}"
        ));
    }
    let is_tag = language.is_empty() || Language::parse(language).is_ok();
    ensure!(
        is_tag,
        InvalidArgument,
        "the language of {name} is {language:?}; it must be a tag such as \"pt-BR\""
    );
    Ok(())
}
