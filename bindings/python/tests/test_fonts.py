"""A font's own data and line heights."""

import copy
import pickle
from pathlib import Path

import pytest
from made_fonts import made_collection, made_font
from support import recorded

import touchup

USE_TYPO_METRICS = 0x80


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_copy_is_the_font_that_was_opened(tmp_path: Path, is_deleted: bool) -> None:
    file = tmp_path / "a.ttc"
    file.write_bytes(made_collection(made_font("First", 100), made_font("Second", 200)))
    font = touchup.Font(file, 1)
    if is_deleted:
        file.unlink()
    else:
        file.write_bytes(made_collection(made_font("Third", 300), made_font("Fourth", 400)))
    for original in font, font.hinted(13):
        span = copy.deepcopy(touchup.Span(0, 1, font=original))
        for twin in pickle.loads(pickle.dumps(original)), copy.copy(original), span.font:
            assert (twin.family, twin.measure("A", 1000), twin.hinted_size) == ("Second", 200, original.hinted_size)


@pytest.mark.parametrize(
    ("tables", "ascent", "descent"),
    [
        ({"sTypoAscender": 750, "sTypoDescender": -350, "usWinAscent": 990}, 750, 350),
        ({"usWinAscent": 900, "usWinDescent": 300}, 900, 300),
        ({"hhea": (850, -250), "fsSelection": USE_TYPO_METRICS}, 850, 250),
        ({}, 800, 200),
        ({"box_height": 1200}, 1200, 200),
    ],
)
def test_lines_are_apart_though_some_heights_are_zero(tmp_path: Path, tables: dict, ascent: int, descent: int) -> None:
    file = tmp_path / "a.ttf"
    file.write_bytes(made_font("Flat", 100, **{"hhea": (0, 0), **tables}))
    font, line = touchup.Font(file), ascent + descent
    assert font.metrics(1000) == (ascent, descent, 0)
    assert recorded("text", "A\nA", font, 1000, 0, 0).bounds.y1 == pytest.approx(line)

    fonts = touchup.FontCollection([font], system_fonts=False)
    for style in {"font": font}, {"family": "Flat", "fonts": fonts}:
        paragraph = touchup.Paragraph("A\nA", size=1000, **style)
        assert [each.baseline for each in paragraph.lines] == pytest.approx([ascent, ascent + line])

    text = '<svg width="2000" height="2000"><text font-size="1000" dominant-baseline="text-before-edge">A</text></svg>'
    assert touchup.Scene.from_svg(text, font_dirs=[file], system_fonts=False).bounds.y1 == pytest.approx(ascent)
