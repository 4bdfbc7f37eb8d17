//! Hands text and styles to parley, and finds fonts for what its first choice shows badly.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use fontique::{GenericFamily, Language, QueryStatus};
use harfrust::font::attribute::Style as Slope;
use icu_properties::CodePointSetData;
use icu_properties::props::{EmojiModifier, EmojiPresentation};
use parley::setting::Tag;
use parley::{BaseDirection, Cluster, FontFamily, FontFamilyName, FontFeature, FontFeatures, FontVariation};
use parley::{FontVariations, FontWeight, FontWidth, LineHeight, OverflowWrap};

use super::collection::Session;
use crate::base::error::{Result, ensure, error};
use crate::base::limits::MAX_TEXT_SIZE;
use crate::text::Font;
use crate::text::font::settings::FontSetting;
use crate::text::{FontStyle, TextDirection, TextStyle};

/// A brush is the index of a style.
pub(super) type Layout = parley::Layout<u32>;

/// What parley shapes.
pub(super) struct Request<'a> {
    pub text: &'a str,
    /// The paragraph's, then each span's.
    pub styles: &'a [TextStyle],
    pub spans: &'a [Range<usize>],
    pub direction: TextDirection,
    pub hinting: Option<f64>,
}

/// Which fonts a stretch of text tries, besides its style's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Search {
    Usual,
    EmojiFirst,
    /// Then those of the system's that have a character which was missing.
    Further,
}

/// Shapes the text. The lines are not yet broken at any width.
pub(super) fn shape(session: &mut Session, request: &Request) -> Result<Layout> {
    let mut layout = build(session, request, &[], &[])?;
    let emoji = emoji_families(session);
    let (mut retries, mut missing) = (Vec::new(), Vec::new());
    for run in layout.lines().flat_map(|line| line.runs()) {
        let seeks_color = !emoji.is_empty() && !session.font(run.font()).is_ok_and(|font| font.has_color());
        for cluster in run.clusters() {
            let text = &request.text[cluster.text_range()];
            if seeks_color && is_pictorial(text) {
                retries.push((cluster.text_range(), Search::EmojiFirst));
            } else if is_missing(&cluster) {
                retries.push((cluster.text_range(), Search::Further));
                missing.extend(text.chars());
            }
        }
    }
    let further = families_with(session, missing);
    retries.retain(|(_, search)| *search != Search::Further || !further.is_empty());
    if !retries.is_empty() {
        layout = build(session, request, &retries, &further)?;
    }
    Ok(layout)
}

pub(super) fn is_missing(cluster: &Cluster<u32>) -> bool {
    !cluster.is_hard_line_break() && cluster.glyphs().any(|glyph| glyph.id == 0)
}

/// Whether Unicode shows this character as a picture, rather than as a symbol in the text's colour.
fn is_pictorial(grapheme: &str) -> bool {
    let (pictures, tones) =
        (CodePointSetData::new::<EmojiPresentation>(), CodePointSetData::new::<EmojiModifier>());
    let asks = |it: char| !it.is_ascii() && (it == '\u{fe0f}' || pictures.contains(it) || tones.contains(it));
    grapheme.chars().any(asks) && !grapheme.contains('\u{fe0e}')
}

fn emoji_families(session: &mut Session) -> Vec<String> {
    let added = session.added.iter().filter(|(_, has_color)| *has_color).map(|(name, _)| name.clone());
    let mut families: Vec<_> = added.collect();
    let at = if session.is_set(GenericFamily::Emoji) { 0 } else { families.len() };
    families.splice(at..at, session.generic(GenericFamily::Emoji));
    families
}

/// Some of the system's families that between them have as many of these characters as any can.
fn families_with(session: &mut Session, mut characters: Vec<char>) -> Vec<String> {
    if characters.is_empty() {
        return Vec::new();
    }
    characters.sort_unstable();
    characters.dedup();
    let (context, mut found) = (&mut session.selection.context, Vec::new());
    let mut query = context.collection.query(&mut context.source_cache);
    query.set_families([GenericFamily::SansSerif]);
    query.matches_with(|font| {
        let (count, charmap) = (characters.len(), font.charmap());
        characters.retain(|&it| charmap.as_ref().and_then(|map| map.map(it)).is_none_or(|glyph| glyph == 0));
        found.extend((characters.len() < count).then_some(font.family.0));
        if characters.is_empty() { QueryStatus::Stop } else { QueryStatus::Continue }
    });
    drop(query);
    found.into_iter().filter_map(|id| context.collection.family_name(id).map(String::from)).collect()
}

fn build(
    session: &mut Session,
    request: &Request,
    retries: &[(Range<usize>, Search)],
    further: &[String],
) -> Result<Layout> {
    let Request { text, styles, spans, .. } = *request;
    let ranges = spans.iter().chain(retries.iter().map(|(range, _)| range));
    let mut edges: Vec<_> =
        ranges.flat_map(|range| [range.start, range.end]).chain([0, text.len()]).collect();
    edges.sort_unstable();
    edges.dedup();
    let between = |range: &Range<usize>| {
        edges.partition_point(|&edge| edge < range.start)..edges.partition_point(|&edge| edge < range.end)
    };
    let mut stretches = vec![(0, Search::Usual); edges.len() - 1];
    for (index, span) in spans.iter().enumerate() {
        stretches[between(span)].iter_mut().for_each(|stretch| stretch.0 = index + 1);
    }
    for (range, search) in retries {
        stretches[between(range)].iter_mut().for_each(|stretch| stretch.1 = *search);
    }

    // The first style is parley's root, which gives an empty line its height.
    let (mut numbers, mut converted) = (HashMap::default(), Vec::new());
    for &(index, search) in [(0, Search::Usual)].iter().chain(&stretches) {
        numbers.entry((index, search)).or_insert_with(|| {
            let families = families(session, &styles[index], search, further);
            converted.push(convert(&styles[index], index as u32, families));
            converted.len() as u16 - 1
        });
    }

    let (scale, context) = (request.hinting.unwrap_or(1.0) as f32, &mut session.selection.context);
    let mut builder = session.layouts.style_run_builder(context, text, scale, request.hinting.is_some());
    builder.set_base_direction(match request.direction {
        TextDirection::Auto => BaseDirection::Auto,
        TextDirection::Ltr => BaseDirection::Ltr,
        TextDirection::Rtl => BaseDirection::Rtl,
    });
    for style in converted {
        builder.push_style(style);
    }
    for (stretch, ends) in stretches.iter().zip(edges.windows(2)) {
        builder.push_style_run(numbers[stretch], ends[0]..ends[1]);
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

/// The families to try, in order. Parley then tries the system's choice for the script and language.
fn families(session: &mut Session, style: &TextStyle, search: Search, further: &[String]) -> Vec<String> {
    let mut names = Vec::new();
    if let Some(font) = &style.font {
        let named = session.selection.named.iter().find(|(it, _)| it.source_id() == font.source_id());
        names.extend(named.map(|(_, name)| name.clone()));
    }
    for family in FontFamilyName::parse_css_list(&style.family).flatten() {
        names.extend(match family {
            FontFamilyName::Named(name) => Some(name.into_owned()),
            FontFamilyName::Generic(generic) => session.generic(generic),
        });
    }
    // Emoji fonts come last, since they have digits and wide spaces too.
    let added = session.added;
    let added = |color| added.iter().filter(move |(_, it)| *it == color).map(|(name, _)| name.clone());
    names.extend(added(false));
    if names.iter().all(|name| session.selection.context.collection.family_id(name).is_none()) {
        names.extend(session.generic(GenericFamily::SansSerif));
    }
    names.extend(added(true));
    match search {
        Search::Usual => {}
        Search::EmojiFirst => drop(names.splice(..0, emoji_families(session))),
        Search::Further => names.extend_from_slice(further),
    }
    names
}

/// A style's variations, after those of its font.
pub(super) fn variations(style: &TextStyle) -> impl Iterator<Item = FontSetting> {
    let of_font = style.font.iter().flat_map(|font| &font.variant().variations);
    of_font.filter(|it| it.tag != *b"wght" || style.weight.is_none()).chain(&style.variations).copied()
}

fn convert(style: &TextStyle, brush: u32, families: Vec<String>) -> parley::TextStyle<'static, 'static, u32> {
    let own = style.font.as_ref().map(attributes).unwrap_or_default();
    let feature = |it: &FontSetting| FontFeature::new(Tag::new(&it.tag), it.value as u16);
    let variation = |it: FontSetting| FontVariation::new(Tag::new(&it.tag), it.value);
    parley::TextStyle {
        font_family: FontFamily::List(
            families.into_iter().map(Cow::from).map(FontFamilyName::Named).collect(),
        ),
        font_size: style.size as f32,
        font_width: FontWidth::from_ratio(own.width.ratio()),
        font_weight: FontWeight::new(style.weight.unwrap_or(own.weight.value())),
        font_style: match (style.style, own.style) {
            (FontStyle::Normal, Slope::Normal) => parley::FontStyle::Normal,
            (FontStyle::Normal, Slope::Oblique(angle)) => parley::FontStyle::Oblique(angle),
            _ => parley::FontStyle::Italic,
        },
        font_features: FontFeatures::List(style.features.iter().map(feature).collect()),
        font_variations: FontVariations::List(variations(style).map(variation).collect()),
        locale: Language::parse(&style.language).ok(),
        brush,
        line_height: style
            .line_height
            .map_or(LineHeight::NORMAL, |it| LineHeight::FontSizeRelative(it as f32)),
        letter_spacing: style.letter_spacing as f32,
        overflow_wrap: OverflowWrap::BreakWord,
        ..Default::default()
    }
}

fn attributes(font: &Font) -> harfrust::font::attribute::Attributes {
    let variations = font.variant().variations.iter().map(|it| (skrifa::Tag::new(&it.tag), it.value));
    harfrust::font::attribute::Attributes::from_variations(font.face(), variations)
}

/// `name` says which style it is.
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
