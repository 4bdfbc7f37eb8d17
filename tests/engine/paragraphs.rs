//! Paragraphs. Expected numbers are from the fonts' tables and from HarfBuzz's `hb-shape`.

use touchup::*;

use crate::support::fonts::*;
use crate::support::*;

/// At this size, one unit is one of DejaVu's.
const EM: f64 = 2048.0;
const ASCENT: f64 = 1901.0;
const LINE: f64 = 2384.0;
/// Advances.
const H: f64 = 1540.0;
const I: f64 = 604.0;
const SPACE: f64 = 651.0;
const HEBREW: [f64; 3] = [1369.0, 1184.0, 844.0];

fn plain() -> TextStyle {
    style_of(font(), EM)
}

fn with(text: &str, change: impl FnOnce(&mut ParagraphOptions)) -> Paragraph {
    let mut options = ParagraphOptions { style: plain(), ..ParagraphOptions::default() };
    change(&mut options);
    Paragraph::new(text, &collection(&[]), options).unwrap()
}

fn of(text: &str) -> Paragraph {
    with(text, |_| ())
}

fn ends(ranges: impl IntoIterator<Item = std::ops::Range<usize>>) -> Vec<(usize, usize)> {
    ranges.into_iter().map(|range| (range.start, range.end)).collect()
}

fn line_ends(paragraph: &Paragraph) -> Vec<(usize, usize)> {
    ends(paragraph.lines().into_iter().map(|line| line.range))
}

#[test]
fn lines_wrap_between_words_and_inside_those_too_wide() {
    let mut paragraph = of("HI HI H");
    let whole = 3.0 * H + 2.0 * (I + SPACE);
    let metrics =
        ParagraphMetrics { width: whole, height: LINE, min_width: H + I, max_width: whole, baseline: ASCENT };
    assert_eq!(paragraph.metrics(), metrics);
    paragraph.set_width(Some(whole - 1.0)).unwrap();
    assert_eq!(line_ends(&paragraph), [(0, 6), (6, 7)]);
    assert_eq!(
        paragraph.metrics(),
        ParagraphMetrics { width: whole - H - SPACE, height: 2.0 * LINE, ..metrics }
    );
    paragraph.set_width(Some(H)).unwrap();
    assert_eq!(line_ends(&paragraph), [(0, 1), (1, 3), (3, 4), (4, 6), (6, 7)]);
    paragraph.set_width(None).unwrap();
    assert_eq!(paragraph.metrics(), metrics);
}

#[test]
fn every_kind_of_line_break_ends_one_line() {
    for line_break in ["\n", "\r\n", "\r", "\u{2028}", "\u{2029}", "\u{85}"] {
        let text = format!("H{line_break}{line_break}I\tI");
        let paragraph = of(&text);
        assert_eq!(
            (paragraph.metrics().height, paragraph.missing()),
            (3.0 * LINE, &[][..]),
            "{line_break:?}"
        );
        // A paragraph's tab leads to a stop, and a label's is a space.
        for (scene, x) in
            [(recorded(&paragraph), 8.0 * SPACE), (line_of(font(), EM, &text, 0.0, ASCENT), I + SPACE)]
        {
            assert_box(scene.bounds().unwrap(), [201.0, 408.0, x + 403.0, ASCENT + 2.0 * LINE], 1e-6);
        }
    }
}

#[test]
fn empty_lines_have_a_height_and_a_caret() {
    assert_eq!(of("").metrics().height, LINE);
    assert_eq!(line_ends(&of("")), [(0, 0)]);
    assert_box(of("").caret(0.into()).unwrap(), [0.0, 0.0, 0.0, LINE], 0.0);
    assert_box(of("H\n").caret(2.into()).unwrap(), [0.0, LINE, 0.0, 2.0 * LINE], 0.0);
    assert_box(of("H\n\nH").selection(0..4).unwrap()[1], [0.0, LINE, EM / 4.0, 2.0 * LINE], 0.0);
    let centred = with("", |it| (it.width, it.align) = (Some(100.0), TextAlign::Center));
    assert_eq!(centred.caret(0.into()).unwrap().x0, 50.0);
}

#[test]
fn alignment_follows_the_direction() {
    use {TextAlign::*, TextDirection::*};
    let (width, free) = (6000.0, 6000.0 - 2.0 * 1575.0 - SPACE);
    for (align, direction, left, right) in [
        (Start, Auto, 0.0, width - free),
        (Start, Rtl, free, width),
        (End, Ltr, free, width),
        (End, Rtl, 0.0, width - free),
        (Left, Rtl, 0.0, width - free),
        (Right, Ltr, free, width),
        (Center, Ltr, free / 2.0, width - free / 2.0),
        (Justify, Ltr, 0.0, width),
    ] {
        let paragraph = with("█ █ ███", |it| {
            (it.width, it.align, it.direction) = (Some(width), align, direction)
        });
        assert_box(paragraph.lines()[0].bounds, [left, 0.0, right, LINE], 0.01);
    }
    let justified = with("█ █ █ █ █", |it| (it.width, it.align) = (Some(width), Justify));
    assert_box(justified.selection(0..7).unwrap()[0], [0.0, 0.0, width, LINE], 0.01);
    assert_eq!(with("אב", |it| it.width = Some(width)).lines()[0].bounds.x1, width);
}

#[test]
fn carets_and_selections_follow_mixed_directions() {
    // The Hebrew letters take two bytes each, and are shown in reverse.
    let (paragraph, [alef, bet, gimel]) = (of("HאבגI"), HEBREW);
    let x = |offset, upstream| paragraph.caret(TextPosition { offset, upstream }).unwrap().x0 - H;
    assert_eq!(
        [x(1, true), x(1, false), x(3, false), x(5, false)],
        [0.0, gimel + bet + alef, gimel + bet, gimel]
    );
    let boxes = paragraph.selection(0..3).unwrap();
    assert_eq!(boxes.len(), 2);
    assert_box(boxes[0], [0.0, 0.0, H, LINE], 0.0);
    assert_box(boxes[1], [H + gimel + bet, 0.0, H + gimel + bet + alef, LINE], 0.0);
    assert_eq!(paragraph.selection(3..3).unwrap(), []);

    let mut position = TextPosition::default();
    for edge in [H, H + gimel, H + gimel + bet, H + gimel + bet + alef] {
        position = paragraph.moved(position, CaretMove::Right).unwrap();
        assert_eq!(paragraph.caret(position).unwrap().x0, edge);
        for near in [edge - 99.0, edge + 99.0] {
            assert_eq!(
                paragraph.caret(paragraph.position_at(Point::new(near, 9.0)).unwrap()).unwrap().x0,
                edge
            );
        }
    }
    assert_eq!(paragraph.position_at(Point::new(-1e39, -1e39)).unwrap().offset, 0);
    assert_eq!(paragraph.position_at(Point::new(1e39, 1e39)).unwrap().offset, 8);
}

#[test]
fn the_caret_moves_by_whole_characters_words_and_lines() {
    let paragraph = with("e\u{301}I HI HHH", |it| it.width = Some(5000.0));
    let moved = |offset: usize, how| paragraph.moved(offset.into(), how).unwrap().offset;
    assert_eq!([moved(0, CaretMove::Right), moved(3, CaretMove::Left), moved(0, CaretMove::Left)], [3, 0, 0]);
    assert_eq!([moved(0, CaretMove::WordRight), moved(6, CaretMove::WordLeft)], [4, 5]);
    assert_eq!([moved(0, CaretMove::Down), moved(9, CaretMove::Up)], [8, 3]);
    assert_eq!([moved(9, CaretMove::LineStart), moved(9, CaretMove::LineEnd)], [8, 11]);
    let top = |upstream| paragraph.caret(TextPosition { offset: 8, upstream }).unwrap().y0;
    assert_eq!([top(true), top(false)], [0.0, LINE]);
}

#[test]
fn fallback_fonts_shape_as_harfbuzz_does() {
    let hindi = [(607, 259), (61, 531), (202, 309), (42, 520), (653, 259)];
    let arabic = [(482, 489), (1565, 0), (448, 610), (249, 663), (449, 212)];
    let (inter, devanagari, naskh) = (installed(INTER), installed(DEVANAGARI), installed(ARABIC));
    for (text, font, shaped) in [("हिन्दी", &devanagari, &hindi[..]), ("لسلام", &naskh, &arabic)]
    {
        let paragraph = lay_out(text, &[&inter, &devanagari, &naskh], style_of(&inter, 40.0));
        let (mut x, y) = (0.0, paragraph.metrics().baseline);
        let placed = shaped.iter().map(|&(id, advance)| {
            let glyph = Glyph { id, x, y };
            x += f64::from(advance) * 0.04;
            glyph
        });
        let mut expected = Scene::new();
        expected.glyphs(font, 40.0, placed.collect(), Color::BLACK, Affine::IDENTITY).unwrap();
        assert!(paragraph.missing().is_empty() && (paragraph.metrics().width - x).abs() < 1e-3);
        for renderer in BACKENDS.map(renderer) {
            let [actual, expected] =
                [&recorded(&paragraph), &expected].map(|it| paint(renderer, it, 90, 70, Color::WHITE));
            actual.assert_near(&expected, 2, text);
        }
    }
}

#[test]
fn what_no_font_has_is_reported_and_shown_as_boxes() {
    let paragraph = of("a中文b\u{200b}हि");
    assert_eq!(ends(paragraph.missing().to_vec()), [(1, 7), (11, 17)]);
    assert_box(recorded(&of("中")).bounds().unwrap(), [102.0, ASCENT - 1444.0, 1126.0, ASCENT + 362.0], 1e-6);
    assert_eq!(
        ends(lay_out("a中文b\u{200b}हि", &[&installed(DEVANAGARI)], plain()).missing().to_vec()),
        [(1, 7)]
    );
    let counted = Scene::new().text(font(), 9.0, "a中文\n中", Point::ZERO, Color::BLACK, Affine::IDENTITY);
    assert_eq!(counted, Ok(3));
    let without_fonts = Paragraph::new("a", &collection(&[]), ParagraphOptions::default());
    assert_fails(without_fonts, ErrorKind::InvalidArgument, "no font");
}

#[test]
fn families_and_weights_pick_faces() {
    let [bold, mono] = [dejavu::sans::bold(), dejavu::sans_mono::regular()]
        .map(|it| Font::from_bytes(it.to_vec(), 0).unwrap());
    let fonts = collection(&[font(), &bold, &mono]);
    assert_eq!(fonts.families(), ["DejaVu Sans", "DejaVu Sans Mono"]);
    fonts.set_generic("monospace", "DejaVu Sans Mono").unwrap();
    let width = |font: Option<&Font>, family: &str, weight| {
        let style = TextStyle { font: font.cloned(), family: family.into(), weight, ..plain() };
        Paragraph::new("HI", &fonts, ParagraphOptions { style, ..Default::default() })
            .unwrap()
            .metrics()
            .width
    };
    assert_eq!(
        [width(None, "", None), width(None, "Absent", None), width(Some(font()), "monospace", None)],
        [H + I; 3]
    );
    assert_eq!([width(None, "", Some(700.0)), width(Some(&bold), "", None)], [1714.0 + 762.0; 2]);
    assert_eq!(
        [width(None, "Absent, 'dejavu sans mono'", None), width(None, "monospace", None)],
        [2.0 * 1233.0; 2]
    );
}

#[test]
fn the_systems_fonts_are_found_by_name_by_script_and_by_character() {
    let fonts = FontCollection::new(true).unwrap();
    let laid_out =
        |text, style| Paragraph::new(text, &fonts, ParagraphOptions { style, ..Default::default() }).unwrap();
    let named = TextStyle { family: "Noto Sans Devanagari".into(), size: 1000.0, ..TextStyle::default() };
    assert_eq!(laid_out("हिन्दी", named).metrics().width, 1878.0);
    // A domino tile and a G clef belong to no script.
    for style in [TextStyle::default(), style_of(&installed(INTER), 14.0)] {
        assert_eq!(ends(laid_out("\u{10ffff}a हि سل 🁣 𝄞 😀", style).missing().to_vec()), [(0, 4)]);
    }
}

#[test]
fn a_face_that_is_absent_is_made_by_slanting_or_thickening() {
    let ink = |style| recorded(&lay_out("I", &[], style)).bounds().unwrap();
    let lean = 1493.0 * 14f64.to_radians().tan();
    assert_box(
        ink(TextStyle { style: FontStyle::Italic, ..plain() }),
        [201.0, 408.0, 403.0 + lean, ASCENT],
        0.01,
    );
    let by = 0.02 * EM;
    assert_box(
        ink(TextStyle { weight: Some(700.0), ..plain() }),
        [201.0 - by, 408.0 - by, 403.0 + by, ASCENT + by],
        0.01,
    );
}

#[test]
fn spans_change_sizes_spacing_and_line_heights() {
    let span = |range, style| TextSpan { range, style };
    let (large, spaced) = (style_of(font(), 2.0 * EM), TextStyle { letter_spacing: 100.0, ..plain() });
    let paragraph = with("HHH\nH", |it| it.spans = vec![span(0..3, large), span(1..3, spaced)]);
    let lines = paragraph.lines();
    assert_box(lines[0].bounds, [0.0, 0.0, 4.0 * H + 200.0, 2.0 * LINE], 0.01);
    assert_eq!([lines[0].baseline, lines[1].baseline], [2.0 * ASCENT, 2.0 * LINE + ASCENT]);
    assert_eq!(with("H\nH", |it| it.style.line_height = Some(1.5)).metrics().height, 3.0 * EM);
}

#[test]
fn features_and_languages_pick_glyphs() {
    let digits = |features| lay_out("10", &[], TextStyle { features, ..style_of(&installed(INTER), 2816.0) });
    assert_eq!(digits(vec![]).metrics().width, 1308.0 + 1760.0);
    assert_eq!(digits(vec![FontSetting::new(b"tnum", 1.0)]).metrics().width, 2.0 * 1824.0);
    assert_eq!(
        ["", "sr"].map(|language| with("б", |it| it.style.language = language.into()).metrics().width),
        [1263.0, 1253.0]
    );
}

#[test]
fn rules_lie_where_the_font_says() {
    // Blank Braille cells have no ink of their own.
    let rule = |style| recorded(&lay_out("\u{2800}\u{2800}", &[], style)).bounds().unwrap();
    assert_box(
        rule(TextStyle { underline: true, ..plain() }),
        [0.0, ASCENT + 130.0, 3000.0, ASCENT + 220.0],
        0.01,
    );
    assert_box(
        rule(TextStyle { strikethrough: true, ..plain() }),
        [0.0, ASCENT - 530.0, 3000.0, ASCENT - 428.0],
        0.01,
    );
}

#[test]
fn odd_text_keeps_its_lines_and_positions_in_order() {
    let pieces = [
        "a",
        "fi",
        " ",
        "\n",
        "\r",
        "\t",
        "א",
        "سل",
        "\u{301}",
        "\u{200d}",
        "\u{202e}",
        "\u{2067}",
        "👍🏽",
        "\u{fe0f}",
        "क्षि",
        "\0",
        "中",
        "\u{ad}",
        "\u{fffc}",
        "\u{85}",
        "1",
    ];
    let (mut rng, fonts) =
        (fastrand::Rng::with_seed(setting("SEED", 5)), collection(&[font(), &installed(EMOJI)]));
    for round in 0..300 {
        let mut text: String = (0..rng.usize(..20)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        text.extend(std::iter::repeat_n('\u{301}', if round == 0 { 70_000 } else { 0 }));
        let offsets: Vec<_> = text.char_indices().map(|(at, _)| at).chain([text.len()]).take(60).collect();
        let mut range = || {
            let ends = [0; 2].map(|_| offsets[rng.usize(..offsets.len())]);
            ends[0].min(ends[1])..ends[0].max(ends[1])
        };
        let spans = [0.0, 30.0].map(|size| TextSpan {
            range: range(),
            style: TextStyle { size, underline: true, ..Default::default() },
        });
        let (selected, width) = (range(), Some(f64::from(rng.u8(..80))));
        let options =
            ParagraphOptions { spans: spans.into(), width, align: TextAlign::Justify, ..Default::default() };
        let paragraph = Paragraph::new(&text, &fonts, options).unwrap();
        let lines = line_ends(&paragraph);
        assert!(lines[0].0 == 0 && lines[lines.len() - 1].1 == text.len(), "{text:?}: {lines:?}");
        assert!(lines.windows(2).all(|pair| pair[0].1 == pair[1].0), "{text:?}: {lines:?}");
        for offset in offsets {
            let caret = paragraph.caret(offset.into()).unwrap();
            assert!(
                text.is_char_boundary(paragraph.position_at(Point::new(caret.x0, caret.y0)).unwrap().offset)
            );
            assert!(text.is_char_boundary(paragraph.moved(offset.into(), CaretMove::Down).unwrap().offset));
        }
        assert!(
            paragraph.selection(selected).unwrap().iter().all(|it| it.x0 <= it.x1 && it.y0 <= it.y1),
            "{text:?}"
        );
        recorded(&paragraph);
    }
}
