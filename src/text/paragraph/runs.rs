//! Records a paragraph as glyph runs and lines.

use std::ops::Range;

use kurbo::{Affine, Point};
use parley::{GlyphRun, PositionedLayoutItem};

use super::layout;
use crate::base::blend_mode::BlendMode;
use crate::base::error::Result;
use crate::base::limits::MAX_HINTED_SIZE;
use crate::geometry::{Bounds, FillRule, Path, check_point, check_transform};
use crate::scene::{Draw, Paint, Scene};
use crate::text::font::settings::Bolding;
use crate::text::font::settings::{FontSetting, Variant};
use crate::text::glyphs::path_of_runs;
use crate::text::{Font, Glyph};
use crate::text::{Paragraph, TextStyle};

impl Scene {
    /// Draws a paragraph with its top left corner at `origin`.
    pub fn paragraph(&mut self, paragraph: &Paragraph, origin: Point, transform: Affine) -> Result<()> {
        self.blended_paragraph(paragraph, origin, None, transform)
    }

    /// With a blend mode, that takes the place of the styles' own.
    pub(crate) fn blended_paragraph(
        &mut self,
        paragraph: &Paragraph,
        origin: Point,
        blend: Option<BlendMode>,
        transform: Affine,
    ) -> Result<()> {
        check_point(origin, "origin")?;
        check_transform(transform, "transform")?;
        self.all_or_nothing(|scene| {
            let mut pen = Pen { scene, paragraph, origin, blend, transform };
            paragraph.layout.lines().try_for_each(|line| pen.line(&line))
        })
    }
}

impl Paragraph {
    /// The outlines of its glyphs, with its top left corner at `origin`, as [`Font::path`] gives them. Underlines and
    /// strikethroughs are left out.
    pub fn path(&self, origin: Point) -> Result<Path> {
        let mut scene = Scene::new();
        scene.paragraph(self, origin, Affine::IDENTITY)?;
        let drawn = scene.snapshot();
        path_of_runs(
            drawn
                .commands()
                .filter_map(|it| if let Draw::Glyphs(run) = &it.command.draw { Some(run) } else { None }),
        )
    }
}

struct Pen<'a> {
    scene: &'a mut Scene,
    paragraph: &'a Paragraph,
    origin: Point,
    blend: Option<BlendMode>,
    transform: Affine,
}

/// An underline or a strikethrough, in the layout's units.
struct Rule<'a> {
    style: &'a TextStyle,
    across: Range<f32>,
    top: f32,
    thickness: f32,
}

impl<'a> Pen<'a> {
    fn line(&mut self, line: &parley::Line<u32>) -> Result<()> {
        let runs = line.items().filter_map(|item| match item {
            PositionedLayoutItem::GlyphRun(run) => Some(run),
            PositionedLayoutItem::InlineBox(_) => None,
        });
        let (mut under, mut through) = (Vec::new(), Vec::new());
        for run in runs.clone() {
            let style = self.style(&run);
            let metrics = run.run().font_metrics();
            let rule = |offset: f32, thickness| {
                let across = run.offset()..run.offset() + run.advance();
                Rule { style, across, top: run.baseline() - offset, thickness }
            };
            if style.underline {
                extend(&mut under, rule(metrics.underline_offset, metrics.underline_size));
            }
            if style.strikethrough {
                extend(&mut through, rule(metrics.strikethrough_offset, metrics.strikethrough_size));
            }
        }
        let extent = self.paragraph.line_extent(line);
        under.iter().try_for_each(|rule| self.rule(rule, &extent))?;
        runs.into_iter().try_for_each(|run| self.glyphs(&run))?;
        through.iter().try_for_each(|rule| self.rule(rule, &extent))
    }

    fn style(&self, run: &GlyphRun<u32>) -> &'a TextStyle {
        &self.paragraph.styles[run.style().brush as usize]
    }

    fn paint(&self, style: &TextStyle) -> Paint {
        style.paint.clone().blended(self.blend.unwrap_or(style.paint.blend))
    }

    fn point(&self, x: f32, y: f32) -> Point {
        self.origin + (self.paragraph.to_units(x), self.paragraph.to_units(y))
    }

    fn glyphs(&mut self, run: &GlyphRun<u32>) -> Result<()> {
        let style = self.style(run);
        let font = self.font(run)?;
        let glyphs = run.positioned_glyphs().map(|glyph| {
            let Point { x, y } = self.point(glyph.x, glyph.y);
            Glyph { id: glyph.id, x, y }
        });
        let mut paint = self.paint(style);
        let mut transform = self.transform;
        if let Some(degrees) = run.run().synthesis().skew().filter(|_| !font.has_color()) {
            let lean = f64::from(degrees).to_radians().tan();
            let baseline = self.point(0.0, run.baseline()).y;
            let skew = Affine::new([1.0, 0.0, -lean, 1.0, lean * baseline, 0.0]);
            (paint, transform) = (paint.transformed(skew.inverse())?, transform * skew);
        }
        self.scene.glyphs(&font, style.size, glyphs.collect(), paint, transform)
    }

    /// The variant that parley shaped with.
    fn font(&self, run: &GlyphRun<u32>) -> Result<Font> {
        let style = self.style(run);
        let run = run.run();
        let font = &self.paragraph.fonts[&(run.font().data.id(), run.font().index)];
        let synthesis = run.synthesis();
        let implied = synthesis.variation_settings().iter();
        let implied = implied.map(|(tag, value)| FontSetting::new(&tag.to_be_bytes(), *value));
        let is_hinted =
            self.paragraph.hinting.is_some() && (1.0..=MAX_HINTED_SIZE).contains(&run.font_size().into());
        let own = style.font.as_ref().filter(|own| own.source_id() == font.source_id());
        let variant = font.with_variant(Variant {
            variations: font.own_variations(&implied.chain(layout::variations(style)).collect::<Vec<_>>()),
            hinted_size: is_hinted
                .then_some(run.font_size())
                .or(own.and_then(|own| own.variant().hinted_size)),
            bolding: (synthesis.embolden() && !font.has_color()).then_some(Bolding::USUAL),
            contrast: own.map_or(0.0, Font::contrast).max(self.paragraph.contrast),
            ..Variant::default()
        })?;
        if variant != *font {
            self.paragraph.collection.keep(&variant);
        }
        Ok(variant)
    }

    fn rule(&mut self, rule: &Rule, line: &Range<f32>) -> Result<()> {
        let Rule { style, mut top, mut thickness, .. } = *rule;
        if self.paragraph.hinting.is_some() {
            top = top.round();
            thickness = thickness.round().max(1.0);
        }
        let (left, right) = (rule.across.start.max(line.start), rule.across.end.min(line.end));
        if left >= right {
            return Ok(());
        }
        let (from, to) = (self.point(left, top), self.point(right, top + thickness));
        let path = Path::rect(Bounds::new(from.x, from.y, to.x, to.y))?;
        self.scene.fill(&path, self.paint(style), FillRule::NonZero, self.transform)
    }
}

/// Adds a rule, or lengthens the last one, so that a span has one straight rule whichever fonts it falls back on.
fn extend<'a>(rules: &mut Vec<Rule<'a>>, rule: Rule<'a>) {
    let continues =
        |last: &&mut Rule| std::ptr::eq(last.style, rule.style) && rule.across.start - last.across.end < 0.01;
    match rules.last_mut().filter(continues) {
        Some(last) => last.across.end = rule.across.end,
        None => rules.push(rule),
    }
}
