//! Reads glyphs back as characters, for exported text.
//!
//! A scene keeps only glyphs, so that recording text copies none. The font's character map is reversed, and then carried
//! through its substitutions, which covers ligatures and the joined forms of letters.

use foldhash::HashMap;
use skrifa::instance::{LocationRef, Size};
use skrifa::raw::tables::gsub::{
    AlternateSubst, LigatureSubst, MultipleSubst, SingleSubst, SubstitutionSubtables,
};
use skrifa::raw::{ReadError, TableProvider};
use skrifa::{FontRef, GlyphId, MetadataProvider};

use super::Font;
use crate::text::Glyph;

/// The most substitutions that are read, and the most bytes that one glyph stands for. Only a damaged font has more.
const MAX_RULES: usize = 1 << 20;
const MAX_BYTES: usize = 64;

/// Substitutions can feed those that come before them, so they are followed this many times.
const ROUNDS: usize = 3;

/// The glyphs that are replaced, and the one that replaces them.
type Rule = (smallvec::SmallVec<[GlyphId; 4]>, GlyphId);

#[derive(Default)]
pub(crate) struct Characters(HashMap<u32, String>);

impl Font {
    /// In ems, at the font's default variations.
    pub(crate) fn advance(&self, id: u32) -> f64 {
        let metrics = FontRef::from_index(self.data(), self.index())
            .map(|it| it.glyph_metrics(Size::new(1.0), LocationRef::default()));
        metrics.ok().and_then(|it| it.advance_width(id.into())).map_or(0.0, f64::from)
    }
}

impl Characters {
    pub fn of(font: &Font) -> Self {
        let mut known = Self::default();
        let Ok(font) = FontRef::from_index(font.data(), font.index()) else { return known };
        let mapped = font
            .charmap()
            .mappings()
            .take(MAX_RULES)
            .filter_map(|(code, id)| Some((char::from_u32(code)?, id.to_u32())));
        // Nobody searches for private characters, presentation forms or radicals, so those come last.
        let is_usual = |&(it, _): &(char, u32)| !matches!(it, '\u{2e80}'..='\u{2fdf}' | '\u{e000}'..='\u{fdff}' | '\u{fe70}'..='\u{feff}' | '\u{f0000}'..);
        let (usual, others): (Vec<_>, Vec<_>) = mapped.filter(|(it, _)| !it.is_control()).partition(is_usual);
        known.map(usual);
        let mut rules = Vec::new();
        // A font may lack the table, or be damaged part of the way through it.
        let _ = read_rules(&font, &mut rules);
        for (replaced, by) in rules.iter().cycle().take(ROUNDS * rules.len()) {
            if !known.0.contains_key(&by.to_u32()) {
                let text: Option<String> =
                    replaced.iter().map(|id| known.0.get(&id.to_u32()).map(String::as_str)).collect();
                known.0.extend(text.filter(|text| text.len() <= MAX_BYTES).map(|text| (by.to_u32(), text)));
            }
        }
        known.map(others);
        known
    }

    fn map(&mut self, characters: Vec<(char, u32)>) {
        for (character, id) in characters {
            self.0.entry(id).or_insert_with(|| character.into());
        }
    }

    /// What some glyphs stand for, and each one's index in that. A glyph that stands for nothing joins the one before it.
    pub fn spell(&self, glyphs: &[Glyph]) -> (Vec<&str>, Vec<usize>) {
        let (mut clusters, mut indices) = (Vec::new(), Vec::new());
        for glyph in glyphs {
            let known = self.0.get(&glyph.id).filter(|_| glyph.id != 0);
            if known.is_some() || glyph.id == 0 || clusters.is_empty() {
                clusters.push(known.map_or("\u{fffd}", String::as_str));
            }
            indices.push(clusters.len() - 1);
        }
        (clusters, indices)
    }
}

/// `None` once there are too many, or the table is damaged.
fn read_rules(font: &FontRef, rules: &mut Vec<Rule>) -> Option<()> {
    let mut steps = 0..MAX_RULES;
    let mut add = |rule: Option<Rule>| steps.next().map(|_| rules.extend(rule));
    let single = |(from, to): (GlyphId, GlyphId)| Some((smallvec::smallvec![from], to));
    fn read<T>(table: Result<T, ReadError>) -> Option<T> {
        table.ok()
    }
    for lookup in read(read(font.gsub())?.lookup_list())?.lookups().iter() {
        match read(read(lookup)?.subtables())? {
            SubstitutionSubtables::Single(tables) => {
                for table in tables.iter() {
                    add(None)?;
                    match read(table)? {
                        SingleSubst::Format1(table) => {
                            let moved = |from: GlyphId| {
                                (
                                    from,
                                    (from.to_u32() as u16).wrapping_add_signed(table.delta_glyph_id()).into(),
                                )
                            };
                            read(table.coverage())?.iter().map(moved).map(single).try_for_each(&mut add)
                        }
                        SingleSubst::Format2(table) => {
                            let results = table.substitute_glyph_ids().iter().map(|id| id.get().into());
                            read(table.coverage())?.iter().zip(results).map(single).try_for_each(&mut add)
                        }
                        _ => Some(()),
                    }?;
                }
            }
            SubstitutionSubtables::Multiple(tables) => {
                for table in tables.iter().map(read) {
                    add(None)?;
                    let MultipleSubst::Format1(table) = table? else { continue };
                    for (from, sequence) in read(table.coverage())?.iter().zip(table.sequences().iter()) {
                        add(read(sequence)?
                            .substitute_glyph_ids()
                            .first()
                            .and_then(|id| single((from, id.get().into()))))?;
                    }
                }
            }
            SubstitutionSubtables::Alternate(tables) => {
                for table in tables.iter().map(read) {
                    add(None)?;
                    let AlternateSubst::Format1(table) = table? else { continue };
                    for (from, set) in read(table.coverage())?.iter().zip(table.alternate_sets().iter()) {
                        add(None)?;
                        read(set)?
                            .alternate_glyph_ids()
                            .iter()
                            .try_for_each(|id| add(single((from, id.get().into()))))?;
                    }
                }
            }
            SubstitutionSubtables::Ligature(tables) => {
                for table in tables.iter().map(read) {
                    add(None)?;
                    let LigatureSubst::Format1(table) = table? else { continue };
                    for (first, set) in read(table.coverage())?.iter().zip(table.ligature_sets().iter()) {
                        add(None)?;
                        for ligature in read(set)?.ligatures().iter().map(read) {
                            let ligature = ligature?;
                            let others = ligature
                                .component_glyph_ids()
                                .iter()
                                .take(MAX_BYTES)
                                .map(|id| id.get().into());
                            add(Some((
                                [first].into_iter().chain(others).collect(),
                                ligature.ligature_glyph().into(),
                            )))?;
                        }
                    }
                }
            }
            _ => {}
        }
    }
    Some(())
}
