//! Records vello's glyph runs. They hold only outlines: vello has already turned colour glyphs into other draws.

use kurbo::{Affine, Point};
use vello::peniko::{self, Fill};
use vello_encoding::{GlyphRun as VelloRun, Resources, Transform};

use super::brushes;
use super::streams::elements;
use crate::base::error::{Result, ensure};
use crate::geometry::{FillRule, Path, Stroke, check_length, check_transform};
use crate::scene::{GlyphRun, Paint, Scene};
use crate::text::{Font, Glyph};

/// The scale by which a run's size is multiplied for hinting. `None` if it is not hinted: as in vello, that needs a
/// transform that only scales and moves.
pub(super) fn hinting_scale(run: &VelloRun) -> Option<f32> {
    let [a, b, c, d] = run.transform.matrix;
    (run.hint && a > 0.0 && a == d && b == 0.0 && c == 0.0).then_some(a)
}

pub(super) fn record(
    scene: &mut Scene,
    run: &VelloRun,
    resources: &Resources,
    font: &Font,
    paint: Paint,
) -> Result<()> {
    let to_scene = run.transform.to_kurbo();
    // vello's transform for each glyph is in the font's space, where y points up.
    let of_glyph =
        run.glyph_transform.map_or(Affine::IDENTITY, |it| Affine::FLIP_Y * it.to_kurbo() * Affine::FLIP_Y);
    check_transform(to_scene, "transform").and(check_transform(of_glyph, "glyph_transform"))?;
    check_length(run.font_size.into(), "font_size")?;
    let slant = of_glyph.with_translation(kurbo::Vec2::ZERO);
    if slant.determinant() == 0.0 {
        return Ok(());
    }

    // A Touchup run has one transform, so the slant goes into that, and its inverse into each position.
    let unslant = slant.inverse();
    let is_hinted = hinting_scale(run).is_some();
    let glyphs = elements(&resources.glyphs, &run.glyphs).iter().map(|glyph| {
        let mut origin = Point::new(glyph.x.into(), glyph.y.into()) + of_glyph.translation();
        if is_hinted {
            let [.., scale, _, offset] = to_scene.as_coeffs();
            origin.y = ((scale * origin.y + offset).round() - offset) / scale;
        }
        let Point { x, y } = if run.glyph_transform.is_some() { unslant * origin } else { origin };
        Glyph { id: glyph.id, x, y }
    });
    let transform = to_scene * slant;
    let of_brush = to_scene * run.brush_transform.unwrap_or(Transform::IDENTITY).to_kurbo();
    let paint = brushes::placed(paint, of_brush, transform)?;
    let size = run.font_size.into();
    match &run.style {
        peniko::Style::Fill(Fill::NonZero) => {
            scene.outlines(GlyphRun { font: font.clone(), size, glyphs: glyphs.collect(), paint, transform })
        }
        peniko::Style::Fill(Fill::EvenOdd) => {
            scene.fill(&path_of(font, size, glyphs)?, paint, FillRule::EvenOdd, transform)
        }
        peniko::Style::Stroke(stroke) => {
            scene.stroke(&path_of(font, size, glyphs)?, paint, &Stroke::try_from(stroke)?, transform)
        }
    }
}

/// The outlines of glyphs as one path.
fn path_of(font: &Font, size: f64, glyphs: impl Iterator<Item = Glyph>) -> Result<Path> {
    let count = font.glyph_count();
    let (mut verbs, mut points) = (Vec::new(), Vec::new());
    for (index, Glyph { id, x, y }) in glyphs.enumerate() {
        ensure!(id < count, InvalidData, "glyphs[{index}] has id {id}, but the font has {count} glyphs");
        let outline = &font.glyph(id)?.path;
        verbs.extend_from_slice(outline.verbs());
        points
            .extend(outline.points().iter().map(|point| Point::new(x + size * point.x, y + size * point.y)));
    }
    Path::new(verbs, points)
}
