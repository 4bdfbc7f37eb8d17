//! The fonts of the text tests, beyond DejaVu Sans. `scripts/setup.sh` installs Debian's.

use touchup::*;

pub const DEVANAGARI: &str = "noto/NotoSansDevanagari-Regular.ttf";
pub const ARABIC: &str = "noto/NotoNaskhArabic-Regular.ttf";
pub const EMOJI: &str = "noto/NotoColorEmoji.ttf";
pub const INTER: &str = "inter-vf/Inter.var.ttf";
pub const COLR: &[u8] = include_bytes!("../../fixtures/colr.ttf");
pub const SBIX: &[u8] = include_bytes!("../../fixtures/sbix.ttf");

pub fn path_of(name: &str) -> String {
    format!("/usr/share/fonts/truetype/{name}")
}

pub fn installed(name: &str) -> Font {
    Font::from_file(path_of(name), 0).expect("`make setup` installs this font")
}

/// Without the system's fonts.
pub fn collection(fonts: &[&Font]) -> FontCollection {
    let collection = FontCollection::new(false).unwrap();
    fonts.iter().for_each(|font| collection.add(font).unwrap());
    collection
}

pub fn style_of(font: &Font, size: f64) -> TextStyle {
    TextStyle { font: Some(font.clone()), size, ..TextStyle::default() }
}

pub fn lay_out(text: &str, fonts: &[&Font], style: TextStyle) -> Paragraph {
    Paragraph::new(text, &collection(fonts), ParagraphOptions { style, ..ParagraphOptions::default() })
        .unwrap()
}

pub fn recorded(paragraph: &Paragraph) -> Scene {
    let mut scene = Scene::new();
    scene.paragraph(paragraph, Point::ZERO, Affine::IDENTITY).unwrap();
    scene
}

/// Black text in one font.
pub fn line_of(font: &Font, size: f64, text: &str, x: f64, y: f64) -> Scene {
    let mut scene = Scene::new();
    scene.text(font, size, text, Point::new(x, y), Color::BLACK, Affine::IDENTITY).unwrap();
    scene
}

#[track_caller]
pub fn assert_box(actual: Bounds, expected: [f64; 4], tolerance: f64) {
    let edges = [actual.x0, actual.y0, actual.x1, actual.y1];
    let is_near = edges.iter().zip(expected).all(|(edge, expected)| (edge - expected).abs() <= tolerance);
    assert!(is_near, "{edges:?} is not {expected:?}");
}

/// A glyph's curves with y down, as skrifa reads them.
pub fn outline_of(font: &Font, id: u32, size: f64) -> kurbo::BezPath {
    use skrifa::MetadataProvider;
    use skrifa::instance::{LocationRef, Size};

    let face = skrifa::FontRef::from_index(font.data(), font.index()).unwrap();
    let mut pen = skrifa::outline::pen::SvgPen::new();
    let settings = (Size::new(2048.0), LocationRef::default());
    face.outline_glyphs().get(id.into()).unwrap().draw(settings, &mut pen).unwrap();
    Affine::scale_non_uniform(size / 2048.0, -size / 2048.0) * kurbo::BezPath::from_svg(pen.as_ref()).unwrap()
}
