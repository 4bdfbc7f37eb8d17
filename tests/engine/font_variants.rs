//! Variable and hinted fonts. Expected numbers are HarfBuzz's, from `hb-shape --show-extents`.

use touchup::*;

use crate::support::fonts::*;
use crate::support::*;

const INTER_EM: f64 = 2816.0;

fn weight(value: f32) -> [FontSetting; 1] {
    [FontSetting::new(b"wght", value)]
}

#[test]
fn an_instance_has_its_own_advances_and_outlines() {
    let inter = installed(INTER);
    assert_eq!(
        inter.axes()[0],
        FontAxis { tag: *b"wght", min: 100.0, default: 400.0, max: 900.0, value: 400.0 }
    );
    for (value, advance, left, stem) in [
        (100.0, 704.0, 320.0, 64.0),
        (400.0, 744.0, 248.0, 248.0),
        (650.0, 782.0, 190.0, 402.0),
        (1e9, 820.0, 132.0, 556.0),
    ] {
        let font = inter.with_variations(&weight(value)).unwrap();
        assert_eq!(font.measure("I", INTER_EM).unwrap(), advance);
        let ink = line_of(&font, INTER_EM, "I", 0.0, 0.0).bounds().unwrap();
        assert_box(ink, [left, -2048.0, left + stem, 0.0], 0.51);
    }
}

#[test]
fn equal_variants_are_one_font_and_share_the_file() {
    let (inter, slant) = (installed(INTER), [FontSetting::new(b"slnt", -5.0)]);
    let bold = inter.with_variations(&weight(700.0)).unwrap();
    assert_ne!(bold, inter);
    assert_eq!(bold.data().as_ptr(), inter.data().as_ptr());
    assert_eq!(bold.with_variations(&weight(400.0)).unwrap(), inter);
    assert_eq!(bold.hinted(12.0).unwrap().hinted(0.0).unwrap(), bold);
    assert_eq!(
        bold.with_variations(&slant).unwrap(),
        inter.with_variations(&[slant[0], weight(700.0)[0]]).unwrap()
    );
    assert_fails(inter.with_variations(&weight(f32::NAN)), ErrorKind::InvalidArgument, "variations[0]");
    assert_fails(font().with_variations(&weight(700.0)), ErrorKind::InvalidArgument, "\"wght\"");
}

#[test]
fn a_paragraph_reaches_an_instance_by_weight_by_variation_or_by_font() {
    let inter = installed(INTER);
    let (plain, [thin, medium]) =
        (style_of(&inter, INTER_EM), [100.0, 650.0].map(|it| inter.with_variations(&weight(it)).unwrap()));
    for style in [
        TextStyle { weight: Some(650.0), ..plain.clone() },
        TextStyle { weight: Some(650.0), font: None, family: "Inter".into(), ..plain.clone() },
        TextStyle { variations: weight(650.0).into(), ..plain },
        style_of(&medium, INTER_EM),
        TextStyle { weight: Some(650.0), ..style_of(&thin, INTER_EM) },
    ] {
        let paragraph = lay_out("HI", &[&thin], style);
        assert_eq!(paragraph.metrics().width, 2098.0 + 782.0);
        assert_box(recorded(&paragraph).bounds().unwrap(), [190.0, 680.0, 2098.0 + 592.0, 2728.0], 0.51);
    }
}

#[test]
fn hinting_puts_edges_between_rows_and_keeps_advances() {
    // DejaVu has instructions of its own, and this Inter has none.
    for font in [font().clone(), installed(INTER)] {
        for size in [9.0, 12.0, 13.0, 17.0] {
            let hinted = font.hinted(size).unwrap();
            let [plain, fitted] =
                [&font, &hinted].map(|font| line_of(font, size, "E", 0.0, 0.0).bounds().unwrap());
            assert!((fitted.y0 - fitted.y0.round()).abs() < 1e-3, "{fitted:?}");
            assert!(
                (plain.y0 - plain.y0.round()).abs() > 0.05 && (plain.y0 - fitted.y0).abs() < 1.3,
                "{plain:?}"
            );
            assert_eq!(hinted.shape("Hello", size).unwrap(), font.shape("Hello", size).unwrap());
        }
    }
}

#[test]
fn a_hinted_paragraph_lies_on_the_pixel_rows_at_its_scale() {
    let style = TextStyle { underline: true, ..style_of(font(), 10.4) };
    let options = ParagraphOptions { style, hinting: Some(1.25), ..ParagraphOptions::default() };
    let paragraph = Paragraph::new("E\nE\nE", &collection(&[]), options).unwrap();
    let ink = recorded(&paragraph).bounds().unwrap();
    for row in paragraph.lines().iter().map(|line| line.baseline).chain([ink.y0, ink.y1]).map(|y| y * 1.25) {
        assert!((row - row.round()).abs() < 1e-3, "{row}");
    }
    assert!((paragraph.metrics().width - 10.4 * 1294.0 / 2048.0).abs() < 1e-3);
}

#[test]
fn an_encoded_scene_stores_the_file_of_its_variants_once() {
    let inter = installed(INTER);
    let bold = inter.with_variations(&weight(800.0)).unwrap();
    let mut scene =
        recorded(&lay_out("Bold", &[], TextStyle { weight: Some(700.0), ..style_of(font(), 12.0) }));
    for (row, font) in
        [&bold, &inter, &bold.hinted(13.0).unwrap(), &inter.hinted(13.0).unwrap()].iter().enumerate()
    {
        let origin = Point::new(1.0, 26.0 + 12.0 * row as f64);
        scene.text(font, 13.0, "Heavy", origin, Color::BLACK, Affine::IDENTITY).unwrap();
    }
    let bytes = scene.to_bytes().unwrap();
    assert!(bytes.len() < inter.data().len() + font().data().len() + 2000);
    let copy = Scene::from_bytes(&bytes).unwrap();
    assert!(copy.to_bytes().unwrap() == bytes);
    for renderer in BACKENDS.map(renderer) {
        let [copy, scene] = [&copy, &scene].map(|scene| paint(renderer, scene, 64, 64, Color::WHITE));
        copy.assert_is(&scene, "decoded variants");
    }
}

/// Inter, which has no hints of its own, with these 16-bit words at the start of its `GSUB` table.
fn inter_with_substitutions(words: &[u16]) -> Font {
    let mut bytes = installed(INTER).data().to_vec();
    let file = skrifa::FontRef::new(&bytes).unwrap();
    let table =
        file.table_directory().table_records().iter().find(|it| it.tag() == skrifa::Tag::new(b"GSUB"));
    let (start, length) = table.map(|it| (it.offset() as usize, it.length() as usize)).unwrap();
    let table: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
    bytes[start..start + length][..table.len()].copy_from_slice(&table);
    Font::from_bytes(bytes, 0).unwrap()
}

#[test]
fn a_font_whose_substitutions_multiply_is_not_hinted() {
    const COUNT: u16 = 1000;
    // A list whose entries all point just past it. `header` is the bytes of its table before it.
    let list = |header: u16| [vec![COUNT], vec![header + 2 + 2 * COUNT; COUNT.into()]].concat();
    // One script, whose one feature has one lookup.
    let scripts = [1, u16::from_be_bytes(*b"la"), u16::from_be_bytes(*b"tn"), 8, 4, 0, 0, 0xffff, 1, 0];
    let features = [1, u16::from_be_bytes(*b"li"), u16::from_be_bytes(*b"ga"), 8, 0, 1, 0];
    let start = [&[1, 0, 10, 30, 44][..], &scripts, &features, &[1, 4]].concat();
    let every_glyph = [vec![2, COUNT], [0, 0xffff, 0].repeat(COUNT.into())].concat();
    for (kind, subtable) in [
        (1, [vec![1, 6, 0], every_glyph].concat()),
        (2, [vec![1, 0], list(4), list(0)].concat()),
        (4, [vec![1, 0], list(4), list(0), vec![0, 1]].concat()),
        (6, [vec![1, 0], list(4), list(0), vec![0, 1, 0, 0]].concat()),
    ] {
        let font = inter_with_substitutions(&[&start[..], &[kind, 0], &list(4), &subtable].concat());
        assert_fails(font.hinted(13.0), ErrorKind::InvalidFont, limits::MAX_HINTED_SUBSTITUTIONS);
    }
}
