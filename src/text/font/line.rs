//! The height of a font's lines. A font states it in three places, and may leave any of them zero.

use super::FontMetrics;

/// The least that a font which states no height gets above and below the baseline, in ems.
const USUAL_ASCENT: f64 = 0.8;
const USUAL_DESCENT: f64 = 0.2;

pub(super) fn in_font_units(face: &harfrust::Font) -> FontMetrics {
    let metrics = face.metrics();
    // `h_line` is FreeType's choice. It is zero if the font asks for its typographic metrics and leaves those zero.
    let boxes = [metrics.h_line(), metrics.hhea_line].into_iter().flatten().map(|line| FontMetrics {
        ascent: line.ascender.to_f64(),
        descent: -line.descender.to_f64(),
        line_gap: line.line_gap.to_f64(),
    });
    let windows = metrics.win_line.map(|line| FontMetrics {
        ascent: line.ascender.to_f64(),
        descent: -line.descender.to_f64(),
        line_gap: 0.0,
    });
    let em = f64::from(metrics.units_per_em);
    boxes.chain(windows).find(|line| line.ascent + line.descent > 0.0).unwrap_or(FontMetrics {
        ascent: metrics.bounds.y_max.to_f64().max((USUAL_ASCENT * em).round()),
        descent: (-metrics.bounds.y_min.to_f64()).max((USUAL_DESCENT * em).round()),
        line_gap: 0.0,
    })
}

/// Prepares a font file for parley or usvg, which read line heights themselves. If they would find none, this returns
/// a copy whose `hhea` table has the heights from [`in_font_units`].
#[cfg(feature = "text")]
pub(crate) fn with_heights(bytes: super::FontBytes) -> super::FontBytes {
    use std::sync::Arc;

    /// Where `hhea` has its ascender, descender and line gap.
    const HHEA_LINE: std::ops::Range<usize> = 4..10;
    /// The byte of `OS/2` that has the flag `USE_TYPO_METRICS`.
    const SELECTION_BYTE: usize = 63;
    const USE_TYPO_METRICS: u8 = 0x80;

    let original = (*bytes).as_ref();
    let mut copy = None;
    for index in 0.. {
        let Ok(file) = skrifa::FontRef::from_index(original, index) else { break };
        let Some(face) = harfrust::Font::new(Arc::clone(&bytes), index) else { continue };
        if face.metrics().h_line().is_some_and(|line| line.ascender != line.descender) {
            continue;
        }
        let place = |tag| {
            let records = file.table_directory().table_records();
            let record = records.iter().find(|record| record.tag() == skrifa::Tag::new(tag))?;
            let start = record.offset() as usize;
            Some(start..start.checked_add(record.length() as usize)?)
        };
        let copy = copy.get_or_insert_with(|| original.to_vec());
        let FontMetrics { ascent, descent, line_gap } = in_font_units(&face);
        let line = [ascent, -descent, line_gap].map(|length| (length as i16).to_be_bytes());
        if let Some(fields) = place(b"hhea").and_then(|table| copy.get_mut(table)?.get_mut(HHEA_LINE)) {
            fields.copy_from_slice(line.as_flattened());
        }
        if let Some(flags) = place(b"OS/2").and_then(|table| copy.get_mut(table)?.get_mut(SELECTION_BYTE)) {
            *flags &= !USE_TYPO_METRICS;
        }
    }
    match copy {
        Some(copy) => Arc::new(copy),
        None => bytes,
    }
}
