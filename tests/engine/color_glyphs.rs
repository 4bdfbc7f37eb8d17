//! Colour glyphs. `tests/fixtures/make_color_fonts.py` says what each glyph of the two small fonts is.

use touchup::*;

use crate::support::fonts::*;
use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const YELLOW: [u8; 4] = [255, 255, 0, 255];
const WHITE: [u8; 4] = [255; 4];
/// The middle of the PNG of Noto's red square.
const NOTO_RED: [u8; 4] = [244, 67, 54, 255];

const INK: Color = Color::new(0.0, 1.0, 0.0, 1.0);

fn read(bytes: &[u8]) -> Font {
    Font::from_bytes(bytes.to_vec(), 0).unwrap()
}

/// The first em covers (0, 0, 40, 40).
fn written(font: &Font, text: &str, color: Color) -> Result<Scene> {
    let mut scene = Scene::new();
    scene.text(font, 40.0, text, Point::new(0.0, 40.0), color, Affine::IDENTITY).map(|_| scene)
}

/// On both back ends.
#[track_caller]
fn assert_shows(scene: &Scene, pixels: &[((i32, i32), [u8; 4])]) {
    for renderer in BACKENDS.map(renderer) {
        let picture = paint(renderer, scene, 120, 60, Color::WHITE);
        for &((x, y), expected) in pixels {
            let actual = picture.at(x, y);
            let is_near =
                actual.iter().zip(expected).all(|(actual, expected)| actual.abs_diff(expected) <= 2);
            assert!(is_near, "({x}, {y}) is {actual:?}, not {expected:?}, on {renderer:?}");
        }
    }
}

/// Top left, top right, bottom left and bottom right.
#[track_caller]
fn assert_quarters(scene: Result<Scene>, colors: [[u8; 4]; 4]) {
    let middles = [(10, 10), (30, 10), (10, 30), (30, 30)];
    assert_shows(&scene.unwrap(), &middles.into_iter().zip(colors).collect::<Vec<_>>());
}

/// From red to blue.
fn mixed(share: f64) -> [u8; 4] {
    [(255.0 * (1.0 - share)).round() as u8, 0, (255.0 * share).round() as u8, 255]
}

#[test]
fn layers_take_the_palette_or_the_texts_colour_and_fade_as_one() {
    let font = read(COLR);
    assert_quarters(written(&font, "a", INK), [GREEN, GREEN, RED, WHITE]);
    let (pale_blue, pale_red) = ([127, 127, 255, 255], [255, 127, 127, 255]);
    assert_quarters(
        written(&font, "a", Color::new(0.0, 0.0, 1.0, 0.5)),
        [pale_blue, pale_blue, pale_red, WHITE],
    );
    let among_outlines = [((10, 30), GREEN), ((30, 10), WHITE), ((50, 30), RED), ((90, 30), GREEN)];
    assert_shows(&written(&font, "zaz", INK).unwrap(), &among_outlines);
}

#[test]
fn gradients_lie_where_opentype_says() {
    let font = read(COLR);
    let linear = [((4, 9), mixed(5.5 / 20.0)), ((14, 9), mixed(4.5 / 20.0)), ((35, 9), mixed(14.5 / 20.0))];
    assert_shows(&written(&font, "b", INK).unwrap(), &linear);
    assert_shows(
        &written(&font, "c", INK).unwrap(),
        &[((27, 29), mixed(7.5f64.hypot(9.5) / 20.0)), ((1, 1), BLUE)],
    );
    // Anticlockwise, over the upper half.
    assert_shows(
        &written(&font, "d", INK).unwrap(),
        &[((30, 9), mixed(0.25)), ((9, 9), mixed(0.75)), ((30, 30), BLUE)],
    );
}

#[test]
fn gradients_may_start_at_a_negative_radius_or_angle() {
    let font = read(COLR);
    // Their stops are from -1 to 1.
    assert_shows(
        &written(&font, "j", INK).unwrap(),
        &[((27, 29), mixed(0.5 + 7.5f64.hypot(9.5) / 40.0)), ((1, 1), BLUE)],
    );
    assert_shows(&written(&font, "k", INK).unwrap(), &[((30, 9), mixed(0.625)), ((30, 30), BLUE)]);
}

#[test]
fn blends_and_clips_stay_inside_the_glyph() {
    let font = read(COLR);
    assert_quarters(written(&font, "e", INK), [[0, 0, 0, 255], YELLOW, BLUE, WHITE]);
    assert_quarters(written(&font, "f", INK), [YELLOW, WHITE, WHITE, WHITE]);
    assert_quarters(written(&font, "g", INK), [WHITE, [255, 127, 127, 255], WHITE, WHITE]);
    assert_quarters(written(&font, "h", INK), [WHITE, WHITE, WHITE, BLUE]);
    assert!(written(&font, "f", INK).unwrap().bounds().unwrap().x1 < 60.0);
}

#[test]
fn bitmaps_come_from_the_largest_strike_at_their_bearings() {
    assert_quarters(written(&read(SBIX), "a", INK), [WHITE, RED, WHITE, BLUE]);
    // 136 by 128 pixels at 109 to the em, of which 101 are above the baseline.
    let emoji = installed(EMOJI);
    assert_box(line_of(&emoji, 109.0, "🟥", 0.0, 0.0).bounds().unwrap(), [0.0, -101.0, 136.0, 27.0], 1e-6);
    let mut run = Scene::new();
    run.glyphs(&emoji, 40.0, vec![Glyph { id: 1073, x: 0.0, y: 40.0 }], INK, Affine::translate((60.0, 0.0)))
        .unwrap();
    assert_shows(&run, &[((85, 26), NOTO_RED), ((25, 26), WHITE)]);
}

#[test]
fn an_emoji_is_one_character_and_prefers_a_colour_font() {
    // DejaVu has the face and the heart too, but in outline.
    let emoji = installed(EMOJI);
    let laid_out = |text, size| lay_out(text, &[&emoji], style_of(font(), size));
    for text in ["😀", "👨‍👩‍👧", "🇧🇷", "👍🏽", "❤\u{fe0f}", "1\u{fe0f}\u{20e3}"] {
        let paragraph = laid_out(text, 2048.0);
        assert_eq!((paragraph.metrics().width, paragraph.missing()), (2550.0, &[][..]), "{text}");
        assert_eq!(paragraph.moved(0.into(), CaretMove::Right).unwrap().offset, text.len());
    }
    for text in ["❤", "😀\u{fe0e}", "1 ©"] {
        assert_eq!(laid_out(text, 2048.0).metrics().width, font().measure(text, 2048.0).unwrap(), "{text}");
    }
    assert_shows(&recorded(&laid_out("I🟥", 40.0)), &[((6, 26), [0, 0, 0, 255]), ((37, 24), NOTO_RED)]);
}

#[test]
fn an_encoded_scene_stores_a_colour_glyph_once() {
    let font = read(COLR);
    let [one, many] =
        [1, 51].map(|count| written(&font, &"a".repeat(count), INK).unwrap().to_bytes().unwrap());
    // A record with one instance takes 80 bytes.
    assert_eq!(many.len(), one.len() + 50 * 80);
    assert_quarters(Scene::from_bytes(&many), [GREEN, GREEN, RED, WHITE]);
}

#[test]
fn every_kind_of_colour_glyph_survives_encoding() {
    for (font, text) in [(installed(EMOJI), "🟥👋🏽🇳🇴"), (read(SBIX), "aza"), (read(COLR), "bcdefghjk")]
    {
        let scene = written(&font, text, INK).unwrap();
        let copy = Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap();
        for renderer in BACKENDS.map(renderer) {
            let [original, decoded] = [&scene, &copy].map(|it| paint(renderer, it, 360, 60, Color::WHITE));
            assert!(
                decoded.positions().any(|(x, y)| decoded.at(x, y)[0] > decoded.at(x, y)[1]),
                "{text} has no red"
            );
            decoded.assert_is(&original, text);
        }
    }
}

#[test]
fn only_the_emoji_that_changed_is_repainted() {
    let emoji = installed(EMOJI);
    let [before, after] = ["🟥😀", "🟥🎉"].map(|text| written(&emoji, text, INK).unwrap());
    for renderer in BACKENDS.map(renderer) {
        let mut canvas = renderer.canvas(&CanvasOptions::new(120, 60)).unwrap();
        let chunk = canvas.add(&before, Affine::IDENTITY, None).unwrap();
        render(&mut canvas);
        canvas.replace(chunk, &after).unwrap();
        assert!(render(&mut canvas).damage().iter().all(|rect| rect.x0 >= 49));
        Picture::of(canvas.target())
            .assert_is(&paint(renderer, &after, 120, 60, Color::TRANSPARENT), "a changed emoji");
    }
}

#[test]
fn a_span_takes_any_paint_in_the_paragraphs_space() {
    let stops = [(0.0, Color::new(1.0, 0.0, 0.0, 1.0)), (1.0, Color::new(0.0, 0.0, 1.0, 1.0))];
    let shape = GradientShape::Linear { start: Point::ZERO, end: Point::new(100.0, 0.0) };
    let paint =
        Paint::gradient(Gradient::new(shape, stops.map(|(offset, color)| Stop { offset, color }).into()))
            .unwrap();
    // Slanting the glyphs must not slant the paint.
    for style in [FontStyle::Normal, FontStyle::Italic] {
        let paragraph =
            lay_out("███", &[], TextStyle { paint: paint.clone(), style, ..style_of(font(), 40.0) });
        assert_shows(&recorded(&paragraph), &[((20, 5), mixed(0.205)), ((80, 40), mixed(0.805))]);
    }
}

#[test]
fn a_damaged_colour_glyph_is_refused_and_nothing_is_drawn() {
    let mut scene = Scene::new();
    let cyclic = scene.text(&read(COLR), 40.0, "zai", Point::ZERO, INK, Affine::IDENTITY);
    assert_fails(cyclic, ErrorKind::InvalidFont, "colour glyph");
    assert!(scene.is_empty());
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(4), 0);
    for whole in [COLR, SBIX].repeat(500) {
        let mut bytes = whole.to_vec();
        (0..3).for_each(|_| bytes[rng.usize(whole.len() / 2..whole.len())] = rng.u8(..));
        match Font::from_bytes(bytes, 0).and_then(|font| written(&font, "abcdefghjk", INK)) {
            Ok(scene) => drop(paint(renderer(Backend::Cpu), &scene, 400, 40, Color::WHITE)),
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::InvalidFont, "{error}");
                refused += 1;
            }
        }
    }
    assert!((1..1000).contains(&refused));
}

#[test]
fn paragraphs_and_colour_glyphs_carry_the_scenes_tag() {
    let mut scene = Scene::new();
    scene.set_tag(7);
    scene.paragraph(&lay_out("█", &[], style_of(font(), 40.0)), Point::ZERO, Affine::IDENTITY).unwrap();
    scene.set_tag(8);
    scene.text(&read(COLR), 40.0, "a", Point::new(50.0, 40.0), INK, Affine::IDENTITY).unwrap();
    let tag_at = |x| scene.hit_test(Point::new(x, 20.0), 0.0).unwrap().map(|hit| hit.tag);
    assert_eq!([tag_at(10.0), tag_at(60.0)], [Some(7), Some(8)]);
}
