//! Fonts, shaping and glyph runs. Expected numbers are from the tables of DejaVu Sans.

use touchup::*;

use crate::support::*;

/// At this size, one unit is one of the font's.
const EM: f64 = 2048.0;

fn shape(text: &str) -> ShapedLine {
    font().shape(text, EM).unwrap()
}

fn ids(text: &str) -> Vec<u32> {
    shape(text).glyphs.iter().map(|glyph| glyph.id).collect()
}

/// The ids of characters that are each shaped alone.
fn ids_apart(text: &str) -> Vec<u32> {
    text.chars().flat_map(|character| ids(&character.to_string())).collect()
}

#[test]
fn metrics_and_advances_are_the_fonts_own() {
    assert_eq!(
        font().metrics(EM / 2.0).unwrap(),
        FontMetrics { ascent: 950.5, descent: 241.5, line_gap: 0.0 }
    );
    let glyphs = [(43, 0.0), (3, 1540.0), (44, 2191.0)].map(|(id, x)| Glyph { id, x, y: 0.0 }).to_vec();
    assert_eq!(shape("H I"), ShapedLine { glyphs, advance: 2795.0 });
    assert_eq!(shape(""), ShapedLine::default());
}

#[test]
fn shaping_kerns_ligates_and_places_marks() {
    assert_eq!(shape("AV").advance, shape("A").advance + shape("V").advance - 131.0);
    assert_eq!(ids("fi"), ids("\u{fb01}"));
    assert_eq!(shape("e\u{301}"), shape("é"));
    // There is no composed form of this, and the accent must rise over the capital.
    let marked = shape("Q\u{301}");
    assert_eq!((marked.glyphs.len(), marked.advance), (2, shape("Q").advance));
    assert!(marked.glyphs[1].y < 0.0 || marked.glyphs[1].id != ids("q\u{301}")[1]);
}

#[test]
fn right_to_left_text_is_reordered_joined_and_mirrored() {
    assert_eq!(ids("ab אבג cd"), ids_apart("ab גבא cd"));
    assert_eq!(ids("אב 12 גד"), ids_apart("דג 12 בא"));
    assert_eq!(ids("א(ב)"), ids_apart("(ב)א"));
    // The final, medial and initial forms of one letter.
    assert_eq!(ids("ببب"), ids_apart("\u{fe90}\u{fe92}\u{fe91}"));
    assert_eq!(ids("אב بب"), ids_apart("\u{fe90}\u{fe91} בא"));
    assert!(shape("ab אבג 12 سلام").glyphs.is_sorted_by(|left, right| left.x < right.x));
}

#[test]
fn a_missing_character_is_a_box_and_an_invisible_one_is_nothing() {
    assert_eq!(ids("a中"), [68, 0]);
    for invisible in ['\u{feff}', '\u{200b}', '\u{200e}', '\u{ad}'] {
        assert_eq!(shape(&format!("{invisible}H{invisible}I")).advance, shape("HI").advance, "{invisible:?}");
    }
}

#[test]
fn a_glyph_is_drawn_as_its_outline() {
    // The letter I is one rectangle.
    let stem = rect_path(201.0, -1493.0, 403.0, 0.0);
    let transforms = [Affine::IDENTITY, Affine::rotate(0.3), Affine::new([-1.0, 0.0, 0.4, 1.2, 40.0, -9.0])];
    for (size, transform) in
        [9.0, 41.5, 200.0, 1e6].into_iter().flat_map(|size| transforms.map(|it| (size, it)))
    {
        // Its bottom left corner is on the target at any size.
        let (x, y) = (20.3 - 201.0 * size / EM, 44.6);
        let (mut run, mut expected, color) = (Scene::new(), Scene::new(), Color::rgba8(0, 90, 0, 200));
        run.glyphs(font(), size, vec![Glyph { id: 44, x, y }], color, transform).unwrap();
        let placed = transform * Affine::translate((x, y)) * Affine::scale(size / EM);
        expected.fill(&stem, color, FillRule::NonZero, placed).unwrap();
        for renderer in BACKENDS.map(renderer) {
            let [actual, expected] =
                [&run, &expected].map(|scene| paint(renderer, scene, 64, 64, Color::WHITE));
            assert!(expected.bytes.iter().any(|&byte| byte < 200));
            actual.assert_near(&expected, 2, &format!("glyph of {size} on {renderer:?}"));
        }
    }
}

#[test]
fn a_line_of_text_is_its_glyphs_one_by_one() {
    let (text, origin) = ("The office's 12 naïve Ω-waves, سلام, and more", Point::new(3.25, 14.5));
    let (mut line, mut apart) = (Scene::new(), Scene::new());
    line.text(font(), 12.0, text, origin, Color::BLACK, Affine::IDENTITY).unwrap();
    for glyph in font().shape(text, 12.0).unwrap().glyphs {
        let place = Affine::translate((origin.x + glyph.x, origin.y + glyph.y));
        apart
            .glyphs(font(), 12.0, vec![Glyph { id: glyph.id, x: 0.0, y: 0.0 }], Color::BLACK, place)
            .unwrap();
    }
    for renderer in BACKENDS.map(renderer) {
        let [line, apart] = [&line, &apart].map(|scene| paint(renderer, scene, 300, 20, Color::WHITE));
        assert!(line.positions().any(|(x, y)| x > 256 && line.at(x, y)[0] < 99));
        line.assert_near(&apart, 1, "line of text");
    }
}

#[test]
fn blank_or_refused_text_draws_nothing() {
    let (mut scene, black, identity) = (Scene::new(), Color::BLACK, Affine::IDENTITY);
    for (text, size) in [("", 12.0), ("   ", 12.0), ("no size", 0.0)] {
        scene.text(font(), size, text, Point::new(2.0, 12.0), black, identity).unwrap();
    }
    let invalid = ErrorKind::InvalidArgument;
    assert_fails(font().shape("ab\r\ncd", 12.0), invalid, "line break at byte 2");
    assert_fails(scene.text(font(), -1.0, "ab", Point::ZERO, black, identity), invalid, "size");
    let glyphs = [44, font().glyph_count()].map(|id| Glyph { id, x: 2.0, y: 12.0 }).to_vec();
    assert_fails(scene.glyphs(font(), 12.0, glyphs, black, identity), invalid, "glyphs[1]");
    for renderer in BACKENDS.map(renderer) {
        paint(renderer, &scene, 16, 16, Color::WHITE)
            .assert_is(&Picture::filled(16, 16, [255; 4]), "blank text");
    }
}

#[test]
fn a_bad_font_is_an_error_from_the_call_that_took_it() {
    let whole = dejavu::sans::regular();
    let fonts: [(&[u8], u32, &str); 5] = [
        (&[], 0, "empty"),
        (whole, 1, "index 1"),
        (whole, u32::MAX, "index 4294967295"),
        (b"these words are no font", 0, "font data"),
        (&whole[..1000], 0, "font data"),
    ];
    for (bytes, index, words) in fonts {
        let error = Font::from_bytes(bytes.to_vec(), index).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidFont, "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }

    let path = std::env::temp_dir().join(format!("touchup-empty-{}.ttf", std::process::id()));
    std::fs::write(&path, []).unwrap();
    assert_eq!(Font::from_file(&path, 0).unwrap_err().kind(), ErrorKind::InvalidFont);
    std::fs::remove_file(&path).unwrap();
    assert_eq!(Font::from_file(&path, 0).unwrap_err().kind(), ErrorKind::Io);
}

#[test]
fn a_damaged_font_draws_or_is_refused() {
    let whole = dejavu::sans::regular();
    let number = |at: usize| u32::from_be_bytes(whole[at..at + 4].try_into().unwrap()) as usize;
    let (mut rng, mut drawn, mut refused) = (fastrand::Rng::with_seed(3), 0, 0);
    // Each table in turn has its start scrambled or zeroed, or is where the file is cut short.
    for (entry, attempt) in
        (0..usize::from(whole[5])).flat_map(|table| (0..8).map(move |attempt| (12 + 16 * table, attempt)))
    {
        let (mut bytes, start) = (whole.to_vec(), number(entry + 8));
        let table = start..start + number(entry + 12).min(if attempt % 2 == 0 { 60 } else { 12_000 });
        match attempt {
            0 => bytes.truncate(start + 2),
            1 => bytes[table].fill(0),
            _ => (0..=table.len() / 10).for_each(|_| bytes[rng.usize(table.clone())] = rng.u8(..)),
        }
        let mut scene = Scene::new();
        let recorded = Font::from_bytes(bytes, 0).and_then(|font| {
            let FontMetrics { ascent, descent, line_gap } = font.metrics(12.0)?;
            assert!((ascent + descent + line_gap).is_finite());
            scene.text(&font, 12.0, "AV fié سلام", Point::new(2.0, 12.0), Color::BLACK, Affine::IDENTITY)
        });
        match recorded {
            Ok(_) => {
                paint(renderer(Backend::Cpu), &scene, 80, 16, Color::WHITE);
                drawn += 1;
            }
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::InvalidFont, "{error}");
                refused += 1;
            }
        }
    }
    assert!(drawn > 0 && refused > 0);
}

#[test]
fn a_font_that_is_opened_again_damages_nothing() {
    let label = || {
        let (font, mut scene) = (Font::from_bytes(dejavu::sans::bold().to_vec(), 0).unwrap(), Scene::new());
        scene.text(&font, 12.0, "same", Point::new(2.0, 14.0), Color::BLACK, Affine::IDENTITY).unwrap();
        scene
    };
    let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(64, 20)).unwrap();
    let chunk = canvas.add(&label(), Affine::IDENTITY, None).unwrap();
    render(&mut canvas);
    canvas.replace(chunk, &label()).unwrap();
    assert_eq!(render(&mut canvas).damage(), []);
}
