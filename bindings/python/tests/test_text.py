"""Paragraphs and font variants. Expected numbers are from the fonts' tables."""

import pickle
import shutil

import numpy as np
import pytest
from support import BLUE, FONT_FILE, RED, WHITE, drawn, python_blocks, recorded, run_python

import touchup
from touchup import Paragraph, Span, TextPosition

INSTALLED = "/usr/share/fonts/truetype/"
EMOJI, INTER = INSTALLED + "noto/NotoColorEmoji.ttf", INSTALLED + "inter-vf/Inter.var.ttf"

# At this size, one unit is one of DejaVu's.
EM, LINE, H, SPACE, E_ACUTE, BOX = 2048, 2384, 1540, 651, 1294, 1229


def test_offsets_count_characters(font):
    paragraph = Paragraph("É\U00020000 ÉH", font, EM, width=3000)
    assert [(line.start, line.end) for line in paragraph.lines] == [(0, 3), (3, 5)]
    assert paragraph.lines[1] == (3, 5, (0, LINE, E_ACUTE + H, 2 * LINE), LINE + 1901)
    assert paragraph.missing == [(1, 2)]
    assert paragraph.caret(2) == (E_ACUTE + BOX, 0, E_ACUTE + BOX, LINE)
    assert [paragraph.caret(TextPosition(3, upstream)).y0 for upstream in (True, False)] == [0, LINE]
    assert paragraph.position_at(E_ACUTE + 9, LINE + 9).offset == 4
    assert paragraph.move_caret(1, "down").offset == 4
    assert paragraph.selection(4, 5) == [(E_ACUTE, LINE, E_ACUTE + H, 2 * LINE)]
    paragraph.wrap(None)
    whole = 2 * E_ACUTE + BOX + SPACE + H
    assert paragraph.metrics == (whole, LINE, E_ACUTE + H, whole, 1901)


def test_overlapping_spans_add_up(font):
    spans = [Span(0, 2, paint="red"), Span(1, 3, size=40), Span(2, 3, paint="blue")]
    paragraph = Paragraph("███", font, 20, spans=spans)
    assert paragraph.metrics.width == pytest.approx(100 * 1575 / EM)
    pixels = drawn(recorded("paragraph", paragraph, 4, 2))
    colors = [tuple(pixels[y, x]) for x, y in [(9, 35), (9, 9), (30, 9), (70, 9), (85, 9)]]
    assert colors == [RED, WHITE, RED, BLUE, WHITE]


def test_a_spans_family_comes_before_the_paragraphs_font(font):
    fonts = touchup.FontCollection([INTER], system_fonts=False, families={"serif": "Inter"})
    assert fonts.families == ["Inter"]
    spans = [Span(1, 3, family="serif", size=2816), Span(2, 3, features={"tnum": 1})]
    assert Paragraph("HH1", font, EM, fonts=fonts, spans=spans).metrics.width == H + 2084 + 1824


def test_without_a_font_the_systems_are_used():
    paragraph = Paragraph("हिन्दी", size=1000, family="Noto Sans Devanagari")
    assert (paragraph.metrics.width, paragraph.missing) == (1878, [])


def test_drawing_a_paragraph_warns_of_missing_characters_at_the_callers_line(font, scene):
    with pytest.warns(touchup.MissingGlyphWarning, match="1 of the characters") as caught:
        scene.paragraph(touchup.Paragraph("a中", font))
    assert [warning.filename for warning in caught] == [__file__]


def test_text_warns_of_missing_characters_unless_other_fonts_have_them(font, scene):
    for fonts in None, touchup.FontCollection(system_fonts=False):
        with pytest.warns(touchup.MissingGlyphWarning, match="2 of the characters"):
            scene.text("a中\n中", font, fonts=fonts)
    fonts = touchup.FontCollection([EMOJI], system_fonts=False)
    pixels = drawn(recorded("text", "I\n🟥", font, size=24, x=8, y=25, fonts=fonts))
    assert tuple(pixels[45, 23]) == (244, 67, 54, 255)
    assert np.array_equal(pixels[:26], drawn(recorded("text", "I", font, size=24, x=8, y=25))[:26])


def test_an_emoji_font_draws_in_colour():
    emoji = touchup.Font(EMOJI)
    assert (emoji.has_color, emoji.family) == (True, "Noto Color Emoji")
    assert tuple(drawn(recorded("text", "🟥", emoji, size=40, x=8, y=50, paint="white"))[36, 33]) == (244, 67, 54, 255)


def test_variants_of_a_font_survive_pickling():
    font = pickle.loads(pickle.dumps(touchup.Font(INTER).with_variations(wght=650).hinted(13)))
    assert (font.axes["wght"], font.hinted_size, font.measure("I", 2816)) == ((100, 400, 900, 650), 13, 782)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"spans": [Span(0, 3)]}, touchup.ArgumentError, r"spans\[0\] is 3, past the text's 2 characters"),
        ({"spans": [Span(2, 1)]}, touchup.ArgumentError, "after its end"),
        ({"spans": [(0, 1)]}, touchup.ArgumentTypeError, "Span"),
        ({"spans": Span(0, 1)}, touchup.ArgumentTypeError, "list"),
        ({"width": -1}, touchup.ArgumentError, "width"),
        ({"weight": "heavy"}, touchup.ArgumentError, "'bold'"),
        ({"line_height": 0}, touchup.ArgumentError, "line_height"),
        ({"align": "middle"}, touchup.ArgumentError, "'center'"),
        ({"features": ["liga"]}, touchup.ArgumentTypeError, "dict"),
        ({"variations": {"weight": 700}}, touchup.ArgumentError, "four ASCII"),
        ({"fonts": [FONT_FILE]}, touchup.ArgumentTypeError, "FontCollection"),
    ],
)
def test_bad_options_are_named(font, options, error, words):
    with pytest.raises(error, match=words):
        Paragraph("éé", font, **options)


def test_the_text_page_is_one_program(tmp_path):
    for file in FONT_FILE, EMOJI, INTER:
        shutil.copy(file, tmp_path)
    run_python("\n".join(python_blocks("docs/text.md")), cwd=tmp_path)
    assert (tmp_path / "text.png").exists()
