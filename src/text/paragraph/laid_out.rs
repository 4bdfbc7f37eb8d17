//! A paragraph and its measures.

use std::fmt;
use std::ops::Range;

use foldhash::HashMap;

use super::breaking::break_lines;
use super::cells::{Line, Lines};
use super::layout::{self, Layout, Request};
use super::placing::{Rules, place};
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_PARAGRAPH_BYTES, MAX_SPANS};
use crate::geometry::{Bounds, check_length};
use crate::text::Font;
use crate::text::font::fitted::check_contrast;
use crate::text::{FontCollection, ParagraphMetrics, ParagraphOptions, TextLine, TextStyle};

/// Text that is shaped and broken into lines. Its top left corner is the origin.
///
/// Draw it with [`Scene::paragraph`](crate::Scene::paragraph). Offsets into its text are in bytes.
pub struct Paragraph {
    pub(super) shaped: Shaped,
    rules: Rules,
    pub(super) placed: Lines,
    missing: Vec<Range<usize>>,
}

/// What stays the same at every width.
#[derive(Clone)]
pub(super) struct Shaped {
    pub text: String,
    /// The paragraph's style, then each span's.
    pub styles: Vec<TextStyle>,
    /// Its lengths are in pixels if the paragraph is hinted.
    pub layout: Layout,
    pub hinting: Option<f64>,
    pub contrast: f32,
    /// The fonts that it shows, by parley's blob and index.
    pub fonts: HashMap<(u64, u32), Font>,
    pub collection: FontCollection,
}

impl Paragraph {
    /// Lays out text. Line breaks in it start new lines, and tabs stop at every 8 spaces.
    pub fn new(text: &str, fonts: &FontCollection, options: ParagraphOptions) -> Result<Self> {
        Self::with_breaks(text, fonts, options, None)
    }

    /// `breaks` amends Unicode's rules for where a line may wrap.
    pub(crate) fn with_breaks(
        text: &str,
        fonts: &FontCollection,
        options: ParagraphOptions,
        breaks: Option<&'static parley::LineBreakOverrideFn>,
    ) -> Result<Self> {
        check(text, &options)?;
        let ParagraphOptions { style, spans, width, align, direction, hinting } = options;
        let ranges: Vec<_> = spans.iter().map(|span| span.range.clone()).collect();
        let styles: Vec<_> = [style].into_iter().chain(spans.into_iter().map(|span| span.style)).collect();
        // Few fonts have a glyph for a tab, and parley does not break at U+0085. The offsets stay the same.
        let plain = text.replace('\t', " ").replace('\u{85}', "\r\n");

        let mut locked = fonts.0.lock();
        let mut session = locked.session(styles.iter().filter_map(|style| style.font.as_ref()))?;
        let request = Request { text: &plain, styles: &styles, spans: &ranges, direction, hinting, breaks };
        let layout = layout::shape(&mut session, &request)?;
        let mut shown = HashMap::default();
        let mut missing = Vec::new();
        for run in layout.lines().flat_map(|line| line.runs()) {
            shown.insert((run.font().data.id(), run.font().index), session.font(run.font())?);
            missing.extend(run.clusters().filter(layout::is_missing).map(|cluster| cluster.text_range()));
        }
        drop(locked);

        let collection = fonts.clone();
        let shaped =
            Shaped { text: text.into(), styles, layout, hinting, contrast: 0.0, fonts: shown, collection };
        let rules = Rules { align, ..Rules::default() };
        let mut paragraph = Self { shaped, rules, placed: Lines::default(), missing: joined(missing) };
        paragraph.set_width(width)?;
        Ok(paragraph)
    }

    /// Breaks its lines anew, without shaping it again. A word wider than `width` is broken too.
    pub fn set_width(&mut self, width: Option<f64>) -> Result<()> {
        width.map_or(Ok(()), |width| check_length(width, "width"))?;
        self.rules.width = width.map(|width| self.to_layout(width)).filter(|width| *width < f32::MAX);
        self.arrange();
        Ok(())
    }

    /// Sets where tabs lead, from the start of a line: to the next of `stops`, which must rise, and after those to the next
    /// multiple of `interval`. That is 8 spaces by default. With 0, a tab there is as wide as a space.
    pub fn set_tabs(&mut self, stops: &[f64], interval: Option<f64>) -> Result<()> {
        interval.map_or(Ok(()), |interval| check_length(interval, "interval"))?;
        stops.iter().try_for_each(|&stop| check_length(stop, "a tab stop"))?;
        ensure!(stops.is_sorted(), InvalidArgument, "the tab stops must rise");
        self.rules.tab_stops = stops.iter().map(|&stop| self.to_layout(stop)).collect();
        self.rules.tab_interval = interval.map(|interval| self.to_layout(interval));
        self.arrange();
        Ok(())
    }

    /// Shows at most this many lines. If text is left out, the last line ends before the text does. With `has_ellipsis`, that
    /// line is filled to the last letter that fits, and ends with "…".
    pub fn set_max_lines(&mut self, count: Option<usize>, has_ellipsis: bool) -> Result<()> {
        ensure!(count != Some(0), InvalidArgument, "max_lines is 0; it must be at least 1");
        (self.rules.max_lines, self.rules.has_ellipsis) = (count, has_ellipsis);
        self.arrange();
        Ok(())
    }

    fn arrange(&mut self) {
        break_lines(&mut self.shaped, &self.rules);
        self.placed = place(&self.shaped, &self.rules);
    }

    /// Darkens its small text in later draws, as [`Font::with_contrast`] does.
    pub fn set_contrast(&mut self, contrast: f32) -> Result<()> {
        check_contrast(contrast).map(|()| self.shaped.contrast = contrast + 0.0)
    }

    /// Its size.
    pub fn metrics(&self) -> ParagraphMetrics {
        let (layout, lines) = (&self.shaped.layout, &self.placed.lines);
        let widths = layout.calculate_content_widths();
        let longest = lines.iter().map(|line| line.ink.end - line.ink.start).fold(0.0, f32::max);
        let with_tabs = self.shaped.text.contains('\t').then(|| self.longest_unwrapped());
        ParagraphMetrics {
            width: self.to_units(longest),
            height: self.to_units(layout.height()),
            min_width: self.to_units(widths.min),
            max_width: self.to_units(with_tabs.unwrap_or(widths.max)),
            baseline: self.to_units(lines[0].metrics.baseline),
        }
    }

    /// parley does not know how wide tabs are.
    fn longest_unwrapped(&self) -> f32 {
        let mut whole = self.shaped.clone();
        whole.layout.break_all_lines(None);
        let rules = Rules {
            tab_stops: self.rules.tab_stops.clone(),
            tab_interval: self.rules.tab_interval,
            ..Rules::default()
        };
        place(&whole, &rules).lines.iter().map(|line| line.ink.end - line.ink.start).fold(0.0, f32::max)
    }

    /// Its lines, from the top. Even empty text has one.
    pub fn lines(&self) -> Vec<TextLine> {
        let lines = self.placed.lines.iter().map(|Line { range, ink, metrics, .. }| {
            let edges = [ink.start, metrics.block_min_coord, ink.end, metrics.block_max_coord];
            let [x0, y0, x1, y1] = edges.map(|edge| self.to_units(edge));
            let baseline = self.to_units(metrics.baseline);
            TextLine { range: range.clone(), bounds: Bounds::new(x0, y0, x1, y1), baseline }
        });
        lines.collect()
    }

    /// The parts of its text that no font has, in order. They show as the first font's missing-glyph box.
    pub fn missing(&self) -> &[Range<usize>] {
        &self.missing
    }

    pub(super) fn to_units(&self, length: impl Into<f64>) -> f64 {
        length.into() / self.shaped.hinting.unwrap_or(1.0)
    }

    pub(super) fn to_layout(&self, length: f64) -> f32 {
        ((length * self.shaped.hinting.unwrap_or(1.0)) as f32).clamp(f32::MIN, f32::MAX)
    }
}

impl fmt::Debug for Paragraph {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Paragraph({} bytes in {} lines)", self.shaped.text.len(), self.placed.lines.len())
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
