//! Finds fallback fonts for what a paragraph's own fonts show badly: emoji without colour, and missing characters.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashMap;
use fontique::{Attributes, FallbackKey, FamilyId, GenericFamily, Language};
use icu_properties::CodePointSetData;
use icu_properties::props::{DefaultIgnorableCodePoint, EmojiModifier, EmojiPresentation};
use unicode_script::{Script, UnicodeScript};

use super::collection::Session;
use super::edges::Edges;
use super::layout::{Layout, Request, is_missing};

const TEXT_SELECTOR: char = '\u{fe0e}';
const EMOJI_SELECTOR: char = '\u{fe0f}';

#[derive(Default)]
pub(super) struct Fallbacks {
    /// The graphemes that try colour fonts first.
    pub emoji: Vec<Range<usize>>,
    /// The system's colour fonts for those graphemes.
    color_families: Vec<FamilyId>,
    /// The stretches that lack characters, each with its index in `lists`.
    pub lacking: Vec<(Range<usize>, usize)>,
    /// The system's families for each script and language that lacks characters.
    lists: Vec<Vec<FamilyId>>,
}

/// What the segments of one script and language lack.
#[derive(Default)]
struct Need {
    characters: Vec<char>,
    segments: BTreeSet<usize>,
}

/// Text of one script and one language, which is what the system chooses a font for.
struct Segment {
    range: Range<usize>,
    key: FallbackKey,
}

impl Fallbacks {
    /// Finds the fallbacks that a text needs. `layout` is the text shaped in its styles' own fonts.
    pub fn find(session: &mut Session, request: &Request, layout: &Layout) -> Self {
        let mut fallbacks = Self::default();
        let mut missing = Vec::new();
        let mut missing_emoji = Vec::new();
        for run in layout.lines().flat_map(|line| line.runs()) {
            let has_color = session.font(run.font()).is_ok_and(|font| font.has_color());
            for cluster in run.clusters() {
                let range = cluster.text_range();
                let is_emoji = is_pictorial(&request.text[range.clone()]);
                let is_missing = is_missing(&cluster);
                if is_emoji && (is_missing || !has_color) {
                    fallbacks.emoji.push(range.clone());
                }
                match (is_missing, is_emoji) {
                    (true, true) => missing_emoji.push(range),
                    (true, false) => missing.push(range),
                    (false, _) => {}
                }
            }
        }
        fallbacks.find_color_families(session, request.text);
        // Keep only the emoji that no colour font has. The rest would send the search through every plain font in
        // vain.
        missing_emoji.retain(|range| {
            visible(&request.text[range.clone()]).any(|it| session.system.lacks_in_color(it))
        });
        missing.extend(missing_emoji);
        if !missing.is_empty() {
            fallbacks.find_lists(session, request, &missing);
        }
        fallbacks
    }

    pub fn is_empty(&self) -> bool {
        self.emoji.is_empty() && self.lacking.is_empty()
    }

    /// The families that emoji try first.
    pub fn emoji_families(&self, session: &mut Session, attributes: Attributes) -> Vec<String> {
        let mut names = Vec::new();
        if session.is_set(GenericFamily::Emoji) {
            names = session.generic(GenericFamily::Emoji, attributes);
        }
        let added = session.added.iter().filter(|(_, has_color)| *has_color);
        names.extend(added.map(|(name, _)| name.clone()));
        names.extend(admit(session, &self.color_families, attributes));
        names
    }

    /// The families that a stretch of `lacking` tries last.
    pub fn families(&self, session: &mut Session, list: usize, attributes: Attributes) -> Vec<String> {
        admit(session, &self.lists[list], attributes)
    }

    fn find_color_families(&mut self, session: &mut Session, text: &str) {
        if self.emoji.is_empty() {
            return;
        }
        let characters = self.emoji.iter().flat_map(|range| visible(&text[range.clone()]));
        self.color_families = session.system.color_families(characters.collect());
        let host_has_some =
            session.is_set(GenericFamily::Emoji) || session.added.iter().any(|(_, color)| *color);
        if self.color_families.is_empty() && !host_has_some {
            self.emoji.clear();
        }
    }

    fn find_lists(&mut self, session: &mut Session, request: &Request, missing: &[Range<usize>]) {
        let segments = segments(request);
        let mut needs: HashMap<FallbackKey, Need> = HashMap::default();
        for range in missing {
            let index = segments.partition_point(|segment| segment.range.end <= range.start);
            let need = needs.entry(segments[index].key).or_default();
            need.characters.extend(visible(&request.text[range.clone()]));
            need.segments.insert(index);
        }
        for (key, need) in needs {
            let families = session.system.fallback_families(key, need.characters);
            if families.is_empty() {
                continue;
            }
            // The whole segment gets the families, since a syllable's missing-glyph boxes may all belong to its first
            // grapheme.
            for index in need.segments {
                self.lacking.push((segments[index].range.clone(), self.lists.len()));
            }
            self.lists.push(families);
        }
    }
}

fn admit(session: &mut Session, families: &[FamilyId], attributes: Attributes) -> Vec<String> {
    let faces = families.iter().flat_map(|&family| session.system.faces(family, attributes)).collect();
    session.admit(faces)
}

/// Whether Unicode shows this character as a picture, rather than as a symbol in the text's colour.
fn is_pictorial(grapheme: &str) -> bool {
    let pictures = CodePointSetData::new::<EmojiPresentation>();
    let tones = CodePointSetData::new::<EmojiModifier>();
    let asks =
        |it: char| !it.is_ascii() && (it == EMOJI_SELECTOR || pictures.contains(it) || tones.contains(it));
    grapheme.chars().any(asks) && !grapheme.contains(TEXT_SELECTOR)
}

/// The characters of a text without joiners and selectors, which a font need not have.
fn visible(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&it| !CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(it))
}

/// Cuts the text where its script or its language changes. Punctuation goes with the script before it.
fn segments(request: &Request) -> Vec<Segment> {
    let Request { text, styles, spans, .. } = *request;
    let edges = Edges::of(text, spans.iter());
    let mut languages = vec![Language::parse(&styles[0].language).ok(); edges.pieces().len()];
    for (span, style) in spans.iter().zip(&styles[1..]) {
        languages[edges.between(span)].fill(Language::parse(&style.language).ok());
    }
    let own_script = |character: char| {
        Some(character.script())
            .filter(|it| !matches!(it, Script::Common | Script::Inherited | Script::Unknown))
    };
    let mut script = text.chars().find_map(own_script).unwrap_or(Script::Latin);
    let mut segments: Vec<Segment> = Vec::new();
    for (piece, language) in edges.pieces().zip(languages) {
        for (offset, character) in text[piece.clone()].char_indices() {
            script = own_script(character).unwrap_or(script);
            let tag = fontique::Script::from_bytes(script.as_iso15924_tag().to_be_bytes());
            let key = FallbackKey::new(tag, language.as_ref());
            let start = piece.start + offset;
            let end = start + character.len_utf8();
            match segments.last_mut() {
                Some(last) if last.key == key => last.range.end = end,
                _ => segments.push(Segment { range: start..end, key }),
            }
        }
    }
    segments
}
