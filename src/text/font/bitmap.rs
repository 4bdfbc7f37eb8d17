//! Glyphs of the `CBDT` and `sbix` tables.

use harfrust::font::glyph::bitmap::{BitmapGlyph, Origin, Pixels};
use kurbo::Affine;

use super::color::Picture;
use crate::base::color::Color;
use crate::base::error::{ErrorKind, Result, ensure, error};
use crate::base::limits::MAX_GLYPH_BITMAP_SIZE;
use crate::base::pixels::{AlphaMode, PixelFormat};
use crate::base::wide;
use crate::geometry::{Bounds, FillRule, Path};
use crate::image::{Extend, Image, ImageData, Sampling, decode_png};
use crate::scene::{Paint, Scene, Tiling};

pub(super) fn record(glyph: &BitmapGlyph, units_per_em: u16, foreground: Color) -> Result<Picture> {
    let mut picture = Picture { scene: Scene::new(), foreground: None };
    if glyph.width() == 0 || glyph.height() == 0 {
        return Ok(picture);
    }
    let image = match glyph.pixels() {
        Pixels::Png(bytes) => decode(bytes)?,
        Pixels::Bgra(pixels) => {
            let data = ImageData::new(pixels.data(), AlphaMode::Premultiplied);
            Image::new(pixels.width(), pixels.height(), ImageData { format: PixelFormat::Bgra8, ..data })?
        }
        Pixels::Mask(mask) => {
            picture.foreground = Some(foreground);
            let [red, green, blue, _] = foreground.premultiplied().map(wide::narrowed);
            let bytes: Vec<_> = mask.pixels().flat_map(|alpha| [red, green, blue, alpha]).collect();
            Image::new(mask.width(), mask.height(), ImageData::new(&bytes, AlphaMode::Straight))?
        }
    };
    let width = f64::from(image.width());
    let height = f64::from(image.height());
    let em = f64::from(units_per_em);
    let top =
        f64::from(glyph.inner_y_bearing()) + if glyph.origin() == Origin::BottomLeft { height } else { 0.0 };
    let transform =
        Affine::translate((f64::from(glyph.x_bearing()) / em, -f64::from(glyph.y_bearing()) / em))
            * Affine::scale_non_uniform(f64::from(glyph.ppem_x()).recip(), f64::from(glyph.ppem_y()).recip())
            * Affine::translate((f64::from(glyph.inner_x_bearing()), -top));
    let paint = Paint::image(&image, Tiling::new(Extend::Pad, Sampling::Bilinear));
    picture.scene.fill(
        &Path::rect(Bounds::new(0.0, 0.0, width, height))?,
        paint,
        FillRule::NonZero,
        transform,
    )?;
    Ok(picture)
}

fn decode(bytes: &[u8]) -> Result<Image> {
    let mut check_size = |[width, height]: [u32; 2]| {
        ensure!(
            width.max(height) <= MAX_GLYPH_BITMAP_SIZE,
            InvalidFont,
            "its PNG is {width} x {height}; the limit is {MAX_GLYPH_BITMAP_SIZE} a side"
        );
        Ok(())
    };
    decode_png(bytes, &mut check_size).map_err(|cause| match cause.kind() {
        ErrorKind::OutOfMemory => cause,
        _ => error!(InvalidFont, "{cause}"),
    })
}
