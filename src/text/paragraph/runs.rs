//! Records a paragraph as glyph runs and lines.

use std::ops::Range;

use kurbo::{Affine, Point};

use super::cells::{Cell, Line, Run};
use super::laid_out::Shaped;
use super::layout;
use crate::base::blend_mode::BlendMode;
use crate::base::error::Result;
use crate::base::limits::MAX_HINTED_SIZE;
use crate::geometry::{Bounds, FillRule, Path, check_point, check_transform};
use crate::scene::{Clip, Draw, Layer, Paint, Scene};
use crate::text::font::settings::Bolding;
use crate::text::font::settings::{FontSetting, Variant};
use crate::text::glyphs::path_of_runs;
use crate::text::{Font, Glyph};
use crate::text::{Paragraph, TextStyle};

/// A ligature's ink reaches less than this many ems beyond its advance and its baseline.
const LIGATURE_REACH: f32 = 4.0;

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
            Pen { scene, paragraph, origin, blend, transform, splits_ligatures: true }.draw()
        })
    }
}

impl Paragraph {
    /// The outlines of its glyphs, with its top left corner at `origin`, as [`Font::path`] gives them. Underlines and
    /// strikethroughs are left out.
    pub fn path(&self, origin: Point) -> Result<Path> {
        let mut scene = Scene::new();
        check_point(origin, "origin")?;
        let (blend, transform) = (None, Affine::IDENTITY);
        Pen { scene: &mut scene, paragraph: self, origin, blend, transform, splits_ligatures: false }
            .draw()?;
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
    /// Whether each letter of a ligature gets its own paint.
    splits_ligatures: bool,
}

/// An underline or a strikethrough, in the layout's units.
struct Rule<'a> {
    style: &'a TextStyle,
    across: Range<f32>,
    top: f32,
    thickness: f32,
}

impl<'a> Pen<'a> {
    fn draw(&mut self) -> Result<()> {
        self.paragraph.placed.lines.iter().try_for_each(|line| self.line(line))
    }

    fn line(&mut self, line: &Line) -> Result<()> {
        let (mut under, mut through) = (Vec::new(), Vec::new());
        for cell in &line.cells {
            let (style, metrics) = (self.style(cell), &self.run(cell).metrics);
            let rule = |offset: f32, thickness| Rule {
                style,
                across: cell.x..cell.right(),
                top: line.metrics.baseline - offset,
                thickness,
            };
            if style.underline {
                extend(&mut under, rule(metrics.underline_offset, metrics.underline_size));
            }
            if style.strikethrough {
                extend(&mut through, rule(metrics.strikethrough_offset, metrics.strikethrough_size));
            }
        }
        under.iter().try_for_each(|rule| self.rule(rule, &line.ink))?;
        self.letters(line)?;
        through.iter().try_for_each(|rule| self.rule(rule, &line.ink))
    }

    fn letters(&mut self, line: &Line) -> Result<()> {
        let baseline = line.metrics.baseline;
        let ligatures = Vec::from_iter(line.cells.chunk_by(Cell::shares_glyphs));
        let (splits, styles) = (self.splits_ligatures, &self.paragraph.shaped.styles);
        let is_alike = |left: &Cell, right: &Cell| {
            left.style == right.style
                || styles[left.style as usize].paint == styles[right.style as usize].paint
        };
        let is_split = |cells: &[Cell]| splits && !cells.iter().all(|cell| is_alike(cell, &cells[0]));
        let continues = |left: &&[Cell], right: &&[Cell]| {
            (left[0].run, left[0].style) == (right[0].run, right[0].style)
                && !is_split(left)
                && !is_split(right)
        };
        for stretch in ligatures.chunk_by(continues) {
            let cells = stretch[0];
            if !is_split(cells) {
                self.glyphs(stretch, &cells[0], baseline)?;
                continue;
            }
            let reach = LIGATURE_REACH * self.run(&cells[0]).size;
            for part in cells.chunk_by(is_alike) {
                let (first, last) = (&part[0], &part[part.len() - 1]);
                let beyond = |is_end: bool| if is_end { reach } else { 0.0 };
                let from = self.point(first.x - beyond(std::ptr::eq(first, &cells[0])), baseline - reach);
                let to = self.point(
                    last.right() + beyond(std::ptr::eq(last, &cells[cells.len() - 1])),
                    baseline + reach,
                );
                let clip = Clip::new(Path::rect(Bounds::new(from.x, from.y, to.x, to.y))?);
                self.scene.push_layer(Layer::clipped(Clip { transform: self.transform, ..clip }))?;
                self.glyphs(stretch, first, baseline)?;
                self.scene.pop_layer()?;
            }
        }
        Ok(())
    }

    fn style(&self, cell: &Cell) -> &'a TextStyle {
        &self.paragraph.shaped.styles[cell.style as usize]
    }

    fn run(&self, cell: &Cell) -> &'a Run {
        &self.paragraph.placed.runs[cell.run as usize]
    }

    fn paint(&self, style: &TextStyle) -> Paint {
        style.paint.clone().blended(self.blend.unwrap_or(style.paint.blend))
    }

    fn point(&self, x: f32, y: f32) -> Point {
        self.origin + (self.paragraph.to_units(x), self.paragraph.to_units(y))
    }

    /// Draws ligatures and single letters in the font and the style of `model`.
    fn glyphs(&mut self, ligatures: &[&[Cell]], model: &Cell, baseline: f32) -> Result<()> {
        let (style, run) = (self.style(model), self.run(model));
        let mut glyphs = Vec::new();
        for Cell { x, glyphs: own, .. } in ligatures.iter().map(|cells| &cells[0]) {
            glyphs.extend(self.paragraph.placed.glyphs[own.start as usize..own.end as usize].iter().map(
                |mark| {
                    let Point { x, y } = self.point(x + mark.x, baseline + mark.y);
                    Glyph { id: mark.id, x, y }
                },
            ));
        }
        if glyphs.is_empty() {
            return Ok(());
        }
        let font = self.paragraph.shaped.font(run, style)?;
        let mut paint = self.paint(style);
        let mut transform = self.transform;
        if let Some(degrees) = run.synthesis.skew().filter(|_| !font.has_color()) {
            let lean = f64::from(degrees).to_radians().tan();
            let baseline = self.point(0.0, baseline).y;
            let skew = Affine::new([1.0, 0.0, -lean, 1.0, lean * baseline, 0.0]);
            (paint, transform) = (paint.transformed(skew.inverse())?, transform * skew);
        }
        self.scene.glyphs(&font, style.size, glyphs, paint, transform)
    }

    fn rule(&mut self, rule: &Rule, line: &Range<f32>) -> Result<()> {
        let Rule { style, mut top, mut thickness, .. } = *rule;
        if self.paragraph.shaped.hinting.is_some() {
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

impl Shaped {
    /// The variant that parley shaped with.
    pub fn font(&self, run: &Run, style: &TextStyle) -> Result<Font> {
        let Run { font, synthesis, size, .. } = run;
        let implied = synthesis.variation_settings().iter();
        let implied = implied.map(|(tag, value)| FontSetting::new(&tag.to_be_bytes(), *value));
        let is_hinted = self.hinting.is_some() && (1.0..=MAX_HINTED_SIZE).contains(&f64::from(*size));
        let own = style.font.as_ref().filter(|own| own.source_id() == font.source_id());
        let variant = font.with_variant(Variant {
            variations: font.own_variations(&implied.chain(layout::variations(style)).collect::<Vec<_>>()),
            hinted_size: is_hinted.then_some(*size).or(own.and_then(|own| own.variant().hinted_size)),
            bolding: (synthesis.embolden() && !font.has_color()).then_some(Bolding::USUAL),
            contrast: own.map_or(0.0, Font::contrast).max(self.contrast),
            ..Variant::default()
        })?;
        if variant != *font {
            self.collection.keep(&variant);
        }
        Ok(variant)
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
