"""Where a paragraph's lines end, and what stands on them. A block letter is 10 px square, and a space 5 px wide."""

from pathlib import Path

import numpy as np
import pytest
from odd_fonts import block_font
from support import BLUE, RED, drawn, recorded
from svg_support import area, assert_near, ink_box, only

from touchup import ArgumentError, Font, Paragraph, Span

NOTO = Path("/usr/share/fonts/truetype/noto")
BLOCKS = Font(block_font(dict.fromkeys("abאבد日本語あ。", 1000) | {"-": 300, "\u2010": 300, "…": 800, ".": 200}))


def blocks(text, **options):
    return Paragraph(text, BLOCKS, 10, **options)


def pixels(paragraph):
    return drawn(recorded("paragraph", paragraph), "transparent").astype(int)


def runs(paragraph, line=0):
    """The left and right ends of each stretch of ink on a line."""
    inked = np.pad(pixels(paragraph)[10 * line + 5, :, 3] > 127, 1)
    return [tuple(pair) for pair in np.flatnonzero(np.diff(inked)).reshape(-1, 2).tolist()]


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\u2028"])
@pytest.mark.parametrize(("before", "after"), [("אב", ""), ("אב", "\n"), ("אב", "אב"), ("אב ab", ""), ("א\nב", "")])
def test_the_caret_goes_down_after_a_line_break_in_right_to_left_text(before, line_break, after):
    paragraph, top = blocks(before + line_break + after, width=80), 10 * (1 + before.count("\n"))
    offset = len(before + line_break)
    assert paragraph.caret(offset) == pytest.approx((80, top, 80, top + 10))
    assert paragraph.caret(len(before))[1] == top - 10
    assert paragraph.position_at(79, top + 5).offset == offset
    assert paragraph.move_caret(0, "down").offset == (offset if top == 10 else 2)


@pytest.mark.parametrize(
    ("word", "file"), [("سبيل", "NotoSansArabic"), ("ܫܠܡܐ", "NotoSansSyriac"), ("ߒߞߏ", "NotoSansNKo")]
)
def test_letter_spacing_leaves_joined_scripts_joined(word, file):
    font = Font(NOTO / f"{file}-Regular.ttf")
    plain, spaced = (pixels(Paragraph(word, font, 24, letter_spacing=spacing)) for spacing in (0, 4))
    assert (np.diff(np.flatnonzero(spaced[..., 3].any(axis=0))) == 1).all()
    assert_near(area(spaced), area(plain), 2)


def test_letter_spacing_still_parts_the_other_letters_beside_a_joined_word(font):
    plain, spaced = (Paragraph("HHHHسبيل", font, 20, letter_spacing=spacing).metrics.width for spacing in (0, 4))
    assert_near(spaced - plain, 16, 4)


@pytest.mark.parametrize(("text", "index"), [("fin", 0), ("fin", 1), ("office", 2), ("flow", 1), ("سلام", 2)])
def test_a_span_inside_a_ligature_keeps_its_colour(font, text, index):
    paragraph = Paragraph(text, font, 32, "blue", spans=[Span(index, index + 1, paint="red")])
    got, (selected,) = pixels(paragraph), paragraph.selection(index, index + 1)
    assert area(only(got, RED)) > 30 and area(only(got, BLUE)) > 30
    left, _, right, _ = ink_box(only(got, RED))
    assert selected[0] - 3 <= left and right <= selected[2] + 3


def test_a_span_of_colour_leaves_a_word_joined(font):
    plain, colored = (pixels(Paragraph("سبيل", font, 32, spans=spans)) for spans in ([], [Span(1, 2, paint="red")]))
    assert_near(colored[..., 3], plain[..., 3], 64)


@pytest.mark.parametrize("text", ["日本語日本語", "あああああ"])
def test_text_without_spaces_is_justified_between_its_characters(text):
    paragraph = blocks(text, width=46, align="justify")
    assert runs(paragraph) == [(0, 10), (12, 22), (24, 34), (36, 46)]
    assert runs(paragraph, 1) == [(0, 10 * (len(text) - 4))]
    assert paragraph.lines[0].bounds[2] == pytest.approx(46)
    assert 22 <= paragraph.caret(2)[0] <= 24
    paragraph.wrap(38)
    assert runs(paragraph) == [(0, 10), (14, 24), (28, 38)]


def test_words_are_justified_at_their_spaces_alone():
    assert runs(blocks("ab ab ab", width=55, align="justify")) == [(0, 20), (35, 55)]
    assert runs(blocks("abab abab", width=55, align="justify")) == [(0, 40)]


@pytest.mark.parametrize(
    ("text", "options", "first_line"),
    [
        ("ab\xadab", {}, [(0, 40)]),
        ("ab\xadab", {"width": 40}, [(0, 40)]),
        ("ab\xadab", {"width": 35}, [(0, 23)]),
        ("ab\xadab", {"width": 35, "align": "right"}, [(12, 35)]),
        ("دد\xadدد", {"width": 35}, [(12, 35)]),
        ("a b\xadab", {"width": 35, "align": "justify"}, [(0, 10), (22, 35)]),
        # The second hyphen would not fit.
        ("a\xadbb\xadab", {"width": 31}, [(0, 13)]),
        ("ab\xad\nab", {}, [(0, 20)]),
    ],
)
def test_a_soft_hyphen_shows_only_where_the_line_breaks(text, options, first_line):
    paragraph = blocks(text, **options)
    assert runs(paragraph) == first_line
    assert paragraph.lines[0].bounds[::2] == pytest.approx((first_line[0][0], first_line[-1][1]))
    assert paragraph.missing == []


def test_a_soft_hyphen_follows_the_colour_and_the_wrapping():
    paragraph = blocks("ab\xadab", width=35, spans=[Span(1, 3, paint="red")])
    assert ink_box(only(pixels(paragraph), RED)) == (10, 0, 23, 10)
    assert paragraph.path().bounds[2] == pytest.approx(23)
    paragraph.wrap(None)
    assert area(pixels(paragraph)) == 400


@pytest.mark.parametrize("spaces", [" ", "   ", " " * 30])
@pytest.mark.parametrize(("align", "left"), [("left", 0), ("center", 5), ("right", 10)])
@pytest.mark.parametrize(("word", "direction"), [("ab", "ltr"), ("אב", "rtl"), ("אב", "ltr"), ("ab", "rtl")])
def test_spaces_at_the_end_of_a_wrapped_line_take_no_room(word, direction, align, left, spaces):
    paragraph = blocks(word + spaces + word, width=30, align=align, direction=direction)
    assert [runs(paragraph, line) for line in range(2)] == [[(left, left + 20)]] * 2
    assert [line.bounds[::2] for line in paragraph.lines] == [(left, left + 20)] * 2


def test_a_line_that_fits_but_for_its_spaces_does_not_wrap():
    assert [line.start for line in blocks("a a    a", width=25).lines] == [0, 7]
    assert len(blocks("ab    ", width=20).lines) == 1
    assert blocks("ab    \na").metrics.width == 20


@pytest.mark.parametrize(
    ("text", "options", "starts"),
    [
        ("a\tb\ta", {}, [0, 40, 80]),
        ("a\tb\ta", {"tab_interval": 25}, [0, 25, 50]),
        ("\t\ta", {"tab_interval": 25}, [50]),
        ("a\tb\ta", {"tab_stops": [15, 70]}, [0, 15, 70]),
        ("a\tb\ta", {"tab_stops": [5, 10, 22], "tab_interval": 30}, [0, 22, 60]),
        ("א\tב", {"tab_interval": 25, "width": 90}, [55, 80]),
    ],
)
def test_a_tab_leads_to_the_next_stop(text, options, starts):
    paragraph = blocks(f"{text}\n{text}", **options)
    assert runs(paragraph) == runs(paragraph, 1) == [(start, start + 10) for start in starts]
    assert paragraph.missing == []


def test_a_tab_takes_room_for_carets_and_wrapping():
    paragraph = blocks("a\tb aa", tab_interval=30, width=50)
    assert [runs(paragraph, line) for line in range(2)] == [[(0, 10), (30, 40)], [(0, 20)]]
    assert [paragraph.caret(offset)[0] for offset in (1, 2)] == [10, 30]
    assert [paragraph.position_at(x, 5).offset for x in (14, 26)] == [1, 2]
    assert paragraph.selection(1, 2) == [(10, 0, 30, 10)]
    assert paragraph.metrics.max_width == 65


@pytest.mark.parametrize(
    ("text", "options", "last_line"),
    [
        ("aa bb aa", {}, [(0, 28)]),
        ("aa bb aa", {"ellipsis": False}, [(0, 20)]),
        ("aa bb aa", {"align": "right"}, [(7, 35)]),
        ("a\nb\na", {}, [(0, 18)]),
        # A letter gives way to the ellipsis.
        ("aaa bbb aaa", {}, [(0, 28)]),
        ("אא בב אא", {}, [(7, 35)]),
    ],
)
def test_the_last_line_allowed_ends_with_an_ellipsis(text, options, last_line):
    paragraph = blocks(text, width=35, max_lines=2, **options)
    assert (runs(paragraph, 1), runs(paragraph, 2)) == (last_line, [])
    assert (paragraph.truncated, len(paragraph.lines), paragraph.metrics.height) == (True, 2, 20)
    assert paragraph.caret(len(text))[1] == 10
    assert paragraph.path().bounds[3] == 20


def test_text_that_fits_its_lines_has_no_ellipsis():
    paragraph = blocks("aa bb", width=35, max_lines=1)
    assert paragraph.truncated
    paragraph.wrap(45)
    assert (paragraph.truncated, runs(paragraph)) == (False, [(0, 20), (25, 45)])


@pytest.mark.parametrize(
    "options", [{"max_lines": 0}, {"tab_interval": -1}, {"tab_stops": [float("nan")]}, {"tab_stops": [20, 10]}]
)
def test_a_bad_limit_or_stop_is_named(options):
    with pytest.raises(ArgumentError, match=r"max_lines|interval|stop"):
        blocks("a", **options)


def test_the_word_at_a_point_ends_at_its_spaces():
    paragraph = blocks("ab baa")
    assert [tuple(paragraph.word_at(x, 5)) for x in (4, 16, 31, 51)] == [(0, 2), (0, 2), (3, 6), (3, 6)]
