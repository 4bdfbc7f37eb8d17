//! A paragraph and its measures.

use std::fmt;
use std::ops::Range;

use foldhash::HashMap;
use parley::{Alignment, AlignmentOptions};

use super::layout::{self, Layout, Request};
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_PARAGRAPH_BYTES, MAX_SPANS};
use crate::geometry::{Bounds, check_length};
use crate::text::Font;
use crate::text::font::fitted::check_contrast;
use crate::text::{FontCollection, ParagraphMetrics, ParagraphOptions, TextAlign, TextLine, TextStyle};

/// Text that is shaped and broken into lines. Its top left corner is the origin.
///
/// Draw it with [`Scene::paragraph`](crate::Scene::paragraph). Offsets into its text are in bytes.
pub struct Paragraph {
    pub(super) text: String,
    /// The paragraph's style, then each span's.
    pub(super) styles: Vec<TextStyle>,
    /// Its lengths are in pixels if the paragraph is hinted.
    pub(super) layout: Layout,
    pub(super) hinting: Option<f64>,
    pub(super) contrast: f32,
    /// The fonts that it shows, by parley's blob and index.
    pub(super) fonts: HashMap<(u64, u32), Font>,
    pub(super) collection: FontCollection,
    missing: Vec<Range<usize>>,
}

impl Paragraph {
    /// Lays out text. Line breaks in it start new lines, and a tab is as wide as a space.
    pub fn new(text: &str, fonts: &FontCollection, options: ParagraphOptions) -> Result<Self> {
        check(text, &options)?;
        let ParagraphOptions { style, spans, width, align, direction, hinting } = options;
        let ranges: Vec<_> = spans.iter().map(|span| span.range.clone()).collect();
        let styles: Vec<_> = [style].into_iter().chain(spans.into_iter().map(|span| span.style)).collect();
        // Few fonts have a glyph for a tab, and parley does not break at U+0085. The offsets stay the same.
        let plain = text.replace('\t', " ").replace('\u{85}', "\r\n");

        let mut locked = fonts.0.lock();
        let mut session = locked.session(styles.iter().filter_map(|style| style.font.as_ref()))?;
        let request = Request { text: &plain, styles: &styles, spans: &ranges, direction, hinting };
        let mut layout = layout::shape(&mut session, &request)?;
        let mut shown = HashMap::default();
        let mut missing = Vec::new();
        for run in layout.lines().flat_map(|line| line.runs()) {
            shown.insert((run.font().data.id(), run.font().index), session.font(run.font())?);
            missing.extend(run.clusters().filter(layout::is_missing).map(|cluster| cluster.text_range()));
        }
        drop(locked);

        layout.set_alignment(alignment(align), AlignmentOptions::default());
        let collection = fonts.clone();
        let missing = joined(missing);
        let mut paragraph = Self {
            text: text.into(),
            styles,
            layout,
            hinting,
            contrast: 0.0,
            fonts: shown,
            collection,
            missing,
        };
        paragraph.set_width(width)?;
        Ok(paragraph)
    }

    /// Breaks its lines anew, without shaping it again. A word wider than `width` is broken too.
    pub fn set_width(&mut self, width: Option<f64>) -> Result<()> {
        width.map_or(Ok(()), |width| check_length(width, "width"))?;
        let width = width.map(|width| self.to_layout(width)).filter(|width| *width < f32::MAX);
        self.layout.break_all_lines(width);
        Ok(())
    }

    /// Darkens its small text in later draws, as [`Font::with_contrast`] does.
    pub fn set_contrast(&mut self, contrast: f32) -> Result<()> {
        check_contrast(contrast).map(|()| self.contrast = contrast + 0.0)
    }

    /// Its size.
    pub fn metrics(&self) -> ParagraphMetrics {
        let widths = self.layout.calculate_content_widths();
        ParagraphMetrics {
            width: self.to_units(self.layout.width()),
            height: self.to_units(self.layout.height()),
            min_width: self.to_units(widths.min),
            max_width: self.to_units(widths.max),
            baseline: self.to_units(self.layout.get(0).map_or(0.0, |line| line.metrics().baseline)),
        }
    }

    /// Its lines, from the top. Even empty text has one.
    pub fn lines(&self) -> Vec<TextLine> {
        let lines = self.layout.lines().map(|line| {
            let metrics = line.metrics();
            let ink = self.line_extent(&line);
            let edges = [ink.start, metrics.block_min_coord, ink.end, metrics.block_max_coord];
            let [x0, y0, x1, y1] = edges.map(|edge| self.to_units(edge));
            let baseline = self.to_units(metrics.baseline);
            TextLine { range: line.text_range(), bounds: Bounds::new(x0, y0, x1, y1), baseline }
        });
        lines.collect()
    }

    /// The parts of its text that no font has, in order. They show as the first font's missing-glyph box.
    pub fn missing(&self) -> &[Range<usize>] {
        &self.missing
    }

    /// From a line's left end to its right, without the spaces that hang past it.
    pub(super) fn line_extent(&self, line: &parley::Line<u32>) -> Range<f32> {
        let metrics = line.metrics();
        let left = metrics.inline_min_coord + metrics.offset;
        // Unlike the line's own advance, those of its runs count justification.
        let right = left + line.runs().map(|run| run.advance()).sum::<f32>();
        match self.layout.is_rtl() {
            true => left + metrics.hanging_advance..right,
            false => left..right - metrics.hanging_advance,
        }
    }

    pub(super) fn to_units(&self, length: impl Into<f64>) -> f64 {
        length.into() / self.hinting.unwrap_or(1.0)
    }

    pub(super) fn to_layout(&self, length: f64) -> f32 {
        ((length * self.hinting.unwrap_or(1.0)) as f32).clamp(f32::MIN, f32::MAX)
    }
}

impl fmt::Debug for Paragraph {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Paragraph({} bytes in {} lines)", self.text.len(), self.layout.len())
    }
}

fn check(text: &str, options: &ParagraphOptions) -> Result<()> {
    let length = text.len();
    let count = options.spans.len();
    ensure!(
        length <= MAX_PARAGRAPH_BYTES,
        LimitExceeded,
        "text has {length} bytes; the limit is {MAX_PARAGRAPH_BYTES}"
    );
    ensure!(count <= MAX_SPANS, LimitExceeded, "there are {count} spans; the limit is {MAX_SPANS}");
    if let Some(scale) = options.hinting {
        let is_scale = (0.01..=100.0).contains(&scale);
        ensure!(
            is_scale,
            InvalidArgument,
            "hinting is {scale}; it must be from 0.01 to 100 pixels to a unit"
        );
    }
    options.width.map_or(Ok(()), |width| check_length(width, "width"))?;
    layout::check_style(&options.style, "the style")?;
    for (index, span) in options.spans.iter().enumerate() {
        let name = format!("spans[{index}]");
        check_range(text, &span.range, &name)?;
        layout::check_style(&span.style, &name)?;
    }
    Ok(())
}

pub(super) fn check_range(text: &str, range: &Range<usize>, name: &str) -> Result<()> {
    let Range { start, end } = *range;
    ensure!(start <= end, InvalidArgument, "{name} starts at byte {start}, after its end at {end}");
    check_offset(text, start, name)?;
    check_offset(text, end, name)
}

pub(super) fn check_offset(text: &str, offset: usize, name: &str) -> Result<()> {
    let length = text.len();
    ensure!(offset <= length, InvalidArgument, "{name} is at byte {offset}, past the text's {length} bytes");
    ensure!(text.is_char_boundary(offset), InvalidArgument, "{name} is at byte {offset}, inside a character");
    Ok(())
}

/// Sorts ranges, and merges those that touch.
fn joined(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}

fn alignment(align: TextAlign) -> Alignment {
    match align {
        TextAlign::Start => Alignment::Start,
        TextAlign::End => Alignment::End,
        TextAlign::Left => Alignment::Left,
        TextAlign::Center => Alignment::Center,
        TextAlign::Right => Alignment::Right,
        TextAlign::Justify => Alignment::Justify,
    }
}
