//! Bounds what the automatic hinter will spend on a font's `GSUB` table.
//!
//! To learn each glyph's script, it visits every entry of the table's nested lists, with no limit. Lists may overlap,
//! so one wrong count makes billions of entries. This makes the same visit, and gives up at a limit.

use skrifa::FontRef;
use skrifa::raw::tables::gsub::{
    AlternateSubst, ChainedSequenceContext, Gsub, LigatureSubst, MultipleSubst, ReverseChainSingleSubst,
    SequenceContext, SingleSubst, SubstitutionSubtables,
};
use skrifa::raw::tables::layout::LangSys;
use skrifa::raw::{MinByteRange, TableProvider};

use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_HINTED_SUBSTITUTIONS;

pub(super) fn check(font: &FontRef) -> Result<()> {
    let Ok(table) = font.gsub() else { return Ok(()) };
    let mut visit = Visit { left: MAX_HINTED_SUBSTITUTIONS };
    ensure!(
        visit.languages(&table).and_then(|()| visit.lookups(&table)).is_some(),
        InvalidFont,
        "the font cannot be hinted: its GSUB table is damaged, with more than the limit of \
         {MAX_HINTED_SUBSTITUTIONS} entries"
    );
    Ok(())
}

/// Visits the rules in a subtable's sets of rules. Each format has types of its own, and no trait joins them.
macro_rules! rules {
    ($visit:ident, $sets:expr, $rules:ident) => {
        $visit.each($sets.iter().map(|set| set?.ok()), |visit, set| {
            visit.each(set.$rules().iter().map(Result::ok), |visit, rule| {
                visit.spend(rule.seq_lookup_records().len())
            })
        })
    };
}

/// Visits a subtable's lists of glyphs.
macro_rules! lists {
    ($visit:ident, $lists:expr, $glyphs:ident) => {
        $visit.each($lists.iter().map(Result::ok), |visit, list| visit.spend(list.$glyphs().len()))
    };
}

/// Each method returns `None` once the limit is passed.
struct Visit {
    left: usize,
}

impl Visit {
    fn spend(&mut self, entries: usize) -> Option<()> {
        self.left = self.left.checked_sub(entries)?;
        Some(())
    }

    /// An entry that cannot be read is counted too.
    fn each<T>(
        &mut self,
        entries: impl Iterator<Item = Option<T>>,
        mut visit: impl FnMut(&mut Self, T) -> Option<()>,
    ) -> Option<()> {
        for entry in entries {
            self.spend(1)?;
            if let Some(entry) = entry {
                visit(self, entry)?;
            }
        }
        Some(())
    }

    fn languages(&mut self, table: &Gsub) -> Option<()> {
        let (Ok(scripts), Ok(features)) = (table.script_list(), table.feature_list()) else {
            return Some(());
        };
        // The records of a variable font are searched for each feature.
        let variations = table.feature_variations().and_then(Result::ok);
        let searched = variations.map_or(0, |it| {
            let records = it.feature_variation_records().iter();
            let lists = records.map(|record| record.feature_table_substitution(it.offset_data())?.ok());
            lists.map(|list| 1 + list.map_or(0, |list| list.substitutions().len())).sum()
        });
        let language = |visit: &mut Self, language: LangSys| {
            let used = language.feature_indices().iter().map(|index| features.get(index.get()).ok());
            visit.each(used, |visit, feature| {
                visit.spend(searched + feature.element.lookup_list_indices().len())
            })
        };
        let all = scripts.script_records().iter().map(|record| record.script(scripts.offset_data()).ok());
        self.each(all, |visit, script| {
            let named =
                script.lang_sys_records().iter().map(|record| record.lang_sys(script.offset_data()).ok());
            visit.each(named.chain([script.default_lang_sys().and_then(Result::ok)]), language)
        })
    }

    fn lookups(&mut self, table: &Gsub) -> Option<()> {
        let Ok(list) = table.lookup_list() else { return Some(()) };
        let lookups = list.lookups();
        let all = (0..list.lookup_count().into()).map(|index| lookups.get(index).ok()?.subtables().ok());
        self.each(all, |visit, subtables| match subtables {
            SubstitutionSubtables::Single(all) => visit.each(all.iter().map(Result::ok), Self::single),
            SubstitutionSubtables::Multiple(all) => visit.each(all.iter().map(Result::ok), Self::multiple),
            SubstitutionSubtables::Alternate(all) => visit.each(all.iter().map(Result::ok), Self::alternate),
            SubstitutionSubtables::Ligature(all) => visit.each(all.iter().map(Result::ok), Self::ligature),
            SubstitutionSubtables::Contextual(all) => visit.each(all.iter().map(Result::ok), Self::context),
            SubstitutionSubtables::ChainContextual(all) => {
                visit.each(all.iter().map(Result::ok), Self::chain)
            }
            SubstitutionSubtables::Reverse(all) => visit.each(all.iter().map(Result::ok), Self::reverse),
            SubstitutionSubtables::EmptyExtension => Some(()),
        })
    }

    fn single(&mut self, subtable: SingleSubst) -> Option<()> {
        let coverage = match subtable {
            SingleSubst::Format1(it) => it.coverage(),
            SingleSubst::Format3(it) => it.coverage(),
            SingleSubst::Format2(it) => return self.spend(it.substitute_glyph_ids().len()),
            SingleSubst::Format4(it) => return self.spend(it.substitute_glyph_ids().len()),
        };
        let Ok(coverage) = coverage else { return Some(()) };
        // A range of glyphs can be empty, and takes at least two of the table's bytes.
        self.spend(coverage.population().max(coverage.min_byte_range().len() / 2))
    }

    fn multiple(&mut self, subtable: MultipleSubst) -> Option<()> {
        match subtable {
            MultipleSubst::Format1(it) => lists!(self, it.sequences(), substitute_glyph_ids),
            MultipleSubst::Format2(it) => lists!(self, it.sequences(), substitute_glyph_ids),
        }
    }

    fn alternate(&mut self, subtable: AlternateSubst) -> Option<()> {
        match subtable {
            AlternateSubst::Format1(it) => lists!(self, it.alternate_sets(), alternate_glyph_ids),
            AlternateSubst::Format2(it) => lists!(self, it.alternate_sets(), alternate_glyph_ids),
        }
    }

    fn ligature(&mut self, subtable: LigatureSubst) -> Option<()> {
        match subtable {
            LigatureSubst::Format1(it) => lists!(self, it.ligature_sets(), ligatures),
            LigatureSubst::Format2(it) => lists!(self, it.ligature_sets(), ligatures),
        }
    }

    fn context(&mut self, subtable: SequenceContext) -> Option<()> {
        match subtable {
            SequenceContext::Format1(it) => rules!(self, it.seq_rule_sets(), seq_rules),
            SequenceContext::Format4(it) => rules!(self, it.seq_rule_sets(), seq_rules),
            SequenceContext::Format2(it) => rules!(self, it.class_seq_rule_sets(), class_seq_rules),
            SequenceContext::Format5(it) => rules!(self, it.class_seq_rule_sets(), class_seq_rules),
            SequenceContext::Format3(it) => self.spend(it.seq_lookup_records().len()),
            SequenceContext::Format6(it) => self.spend(it.seq_lookup_records().len()),
        }
    }

    fn chain(&mut self, subtable: ChainedSequenceContext) -> Option<()> {
        use ChainedSequenceContext::*;
        match subtable {
            Format1(it) => rules!(self, it.chained_seq_rule_sets(), chained_seq_rules),
            Format4(it) => rules!(self, it.chained_seq_rule_sets(), chained_seq_rules),
            Format2(it) => rules!(self, it.chained_class_seq_rule_sets(), chained_class_seq_rules),
            Format5(it) => rules!(self, it.chained_class_seq_rule_sets(), chained_class_seq_rules),
            Format3(it) => self.spend(it.seq_lookup_records().len()),
        }
    }

    fn reverse(&mut self, subtable: ReverseChainSingleSubst) -> Option<()> {
        match subtable {
            ReverseChainSingleSubst::Format1(it) => self.spend(it.substitute_glyph_ids().len()),
            ReverseChainSingleSubst::Format2(it) => self.spend(it.substitute_glyph_ids().len()),
        }
    }
}
