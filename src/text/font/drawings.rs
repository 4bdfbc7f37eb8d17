//! Glyphs of the `SVG ` table.

use kurbo::Affine;

use super::color::Picture;
use super::{Font, svg_table};
use crate::base::color::Color;
use crate::base::error::Result;
use crate::base::wide;
use crate::import::svg::{Glyph, read_glyph};
use crate::scene::Scene;

/// `None` if the table does not have the glyph.
pub(super) fn record(font: &Font, id: u32, foreground: Color) -> Option<Result<Picture>> {
    let document = svg_table(font.data(), font.index())?.glyph_data(id.into())?;
    let [red, green, blue, _] = foreground.premultiplied().map(wide::narrowed);
    let mut style = format!("color:#{red:02x}{green:02x}{blue:02x};");
    let palette = font.face().palettes().get(0).map_or(&[][..], |palette| palette.colors());
    for (index, it) in palette.iter().enumerate() {
        style += &format!("--color{index}:#{:02x}{:02x}{:02x}{:02x};", it.red, it.green, it.blue, it.alpha);
    }
    let units_per_em = font.face().units_per_em();
    Some(read_glyph(document, &Glyph { id, units_per_em, style }).and_then(|(drawing, uses_color)| {
        let mut scene = Scene::new();
        scene.draw_scene(&drawing, Affine::scale(f64::from(units_per_em).recip()))?;
        Ok(Picture { scene, foreground: uses_color.then_some(foreground) })
    }))
}
