"""Text in SVG: white space, the choice of fonts, and labels in HTML. Chromium draws the same, hinting aside."""

from pathlib import Path

import numpy as np
import pytest
from odd_fonts import block_font, for_the_web
from support import BLUE, FONT_FILE, RED
from svg_support import (
    ASCENT,
    DESCENT,
    GREEN,
    H_ADVANCE,
    H_HEIGHT,
    H_LEFT,
    H_RIGHT,
    SIZE,
    SPACE,
    area,
    assert_near,
    data_url,
    ink_box,
    only,
    shown,
)

import touchup

NOTO = Path("/usr/share/fonts/truetype/noto")
XHTML = "http://www.w3.org/1999/xhtml"
# In pixels. Browsers round baselines, and `ink_box` rounds again.
ROUNDING = 1.7


def text(content, attributes=""):
    return f'<text y="40" font-size="{SIZE}" {attributes}>{content}</text>'


def font_face(data, descriptors="", family="Embedded"):
    return (
        f"<style>@font-face {{ font-family: {family}; src: url({data_url('font/ttf', data)}); {descriptors} }}</style>"
    )


@pytest.mark.parametrize(
    ("body", "before", "between"),
    [
        (text("  H   H"), 0, 1),
        (text("  H   H", 'style="white-space: nowrap"'), 0, 1),
        (text("  H   H", 'style="white-space: pre"'), 2, 3),
        (text("  H   H", 'style="white-space: PRE-WRAP"'), 2, 3),
        (text("  H   H", 'style="white-space: break-spaces"'), 2, 3),
        (text("  H   H", 'xml:space="preserve"'), 2, 3),
        (text("  H   H", 'space="preserve"'), 0, 1),
        (text("  H   H", 'xml:space="preserve" style="white-space: normal"'), 0, 1),
        (text('H<tspan style="white-space: pre">   </tspan>H'), 0, 3),
        ("<style>text { white-space: pre }</style>" + text("  H   H"), 2, 3),
    ],
)
def test_white_space_says_which_spaces_stay(body, before, between):
    left, _, right, _ = ink_box(shown(body))
    assert_near([left, right], [before * SPACE + H_LEFT, (before + between) * SPACE + H_ADVANCE + H_RIGHT])


@pytest.mark.parametrize(("weight", "like"), [(1, 400), (349.5, 400), (450, 400), (560, 700), (650, 700), (1000, 700)])
def test_a_weight_may_be_any_number(weight, like):
    regular, bold = (area(shown(text("H", f'font-weight="{each}"'))) for each in (400, 700))
    assert bold > 1.5 * regular
    for attribute in f'font-weight="{weight}"', f"style=\"font: {weight} {SIZE}px 'DejaVu Sans'\"":
        assert_near(area(shown(text("H", attribute))), regular if like == 400 else bold)


@pytest.mark.parametrize("flavor", [None, "woff", "woff2"])
def test_an_embedded_font_goes_by_the_name_that_the_sheet_gives_it(flavor):
    font = for_the_web(block_font({"A": 1500}), flavor)
    for family in "Embedded", "'Écriture 2'", "'DejaVu Sans'":
        body = font_face(font, family=family) + f'<text y="40" font-size="20" font-family="{family.lower()}">A</text>'
        assert ink_box(shown(body)) == (0, 20, 30, 40)


def test_an_embedded_font_needs_no_other_font():
    body = font_face(block_font({"A": 1500})) + '<text y="40" font-size="20" font-family="Embedded">A</text>'
    assert ink_box(shown(body, font_dirs=[])) == (0, 20, 30, 40)


@pytest.mark.parametrize(
    ("descriptors", "attributes", "width"),
    [
        ("font-weight: bold", "", 10),
        ("font-weight: bold", 'font-weight="700"', 40),
        ("font-weight: 500 900", 'font-weight="600"', 40),
        ("font-style: italic", "", 10),
        ("font-style: italic", 'font-style="italic"', 40),
        ("unicode-range: U+30-41", "", 40),
        ("unicode-range: U+42-5A, U+E?", "", 10),
        ("unicode-range: U+5A-42", "", 40),
    ],
)
def test_descriptors_choose_among_embedded_faces(descriptors, attributes, width):
    faces = font_face(block_font({"A": 500})) + font_face(block_font({"A": 2000}), descriptors)
    body = f'{faces}<text y="40" font-size="20" font-family="Embedded" {attributes}>A</text>'
    assert ink_box(shown(body)) == (0, 20, width, 40)


@pytest.mark.parametrize(
    ("descriptors", "attributes", "growth", "lean"),
    [
        ("", 'font-weight="500"', 0, 0),
        ("", 'font-weight="600"', 1, 0),
        ("", 'font-style="italic"', 0, 12.5),
        ("", 'font-style="oblique" font-weight="bold"', 1, 12.5),
        ("font-weight: bold; font-style: italic", 'font-style="italic" font-weight="bold"', 0, 0),
    ],
)
def test_a_face_without_bold_or_italic_is_thickened_or_slanted(descriptors, attributes, growth, lean):
    face = font_face(block_font({"A": 400}), descriptors)
    pixels = shown(f'{face}<text x="10" y="60" font-size="50" font-family="Embedded" {attributes}>A</text>')
    assert_near(ink_box(pixels), (10 - growth, 10 - growth, 30 + growth + lean, 60 + growth), 0.8)
    assert_near(area(pixels), (20 + 2 * growth) * (50 + 2 * growth), 3)


def test_a_bold_file_is_not_thickened_though_its_rule_does_not_say_bold():
    face = font_face(block_font({"A": 400}, weight=700))
    body = f'{face}<text x="10" y="60" font-size="50" font-family="Embedded" font-weight="bold">A</text>'
    assert ink_box(shown(body)) == (10, 10, 30, 60)


def test_a_slanted_span_leaves_the_rest_of_its_text_as_it_was():
    start = font_face(block_font({"A": 400})) + '<text x="10" y="50" font-size="40" font-family="Embedded"'
    plain, slanted = (
        shown(f'{start} text-decoration="underline" stroke="blue">A <tspan font-style="{style}">A</tspan></text>')
        for style in ("normal", "italic")
    )
    assert np.abs(plain[:, :40].astype(int) - slanted[:, :40]).max() <= 1
    assert_near(ink_box(slanted)[2], ink_box(plain)[2] + 10, 1.1)


def test_an_invalid_range_leaves_the_one_before_it():
    faces = font_face(block_font({"A": 500}))
    faces += font_face(block_font({"A": 2000}), "unicode-range: U+42; unicode-range: bogus")
    assert ink_box(shown(f'{faces}<text y="40" font-size="20" font-family="Embedded">A</text>')) == (0, 20, 10, 40)


def test_the_subsets_of_an_embedded_family_share_a_text():
    faces = font_face(block_font({"A": 500}), "unicode-range: U+41")
    faces += font_face(block_font({"é": 2000}), "unicode-range: U+E?")
    assert ink_box(shown(f'{faces}<text y="40" font-size="20" font-family="Embedded">AéA</text>')) == (0, 20, 60, 40)


@pytest.mark.filterwarnings("ignore::touchup.SvgWarning")
def test_the_first_source_that_can_be_read_is_used():
    sources = (
        f"local(Absent), url(absent.eot) format('embedded-opentype'), url('{data_url('', block_font({'A': 1500}))}')"
    )
    sheet = f"<style>@font-face {{ font-family: Embedded; src: {sources} }}</style>"
    assert ink_box(shown(f'{sheet}<text y="40" font-size="20" font-family="Embedded">A</text>')) == (0, 20, 30, 40)


@pytest.mark.parametrize("flavor", [None, "woff", "woff2"])
def test_a_damaged_embedded_font_is_warned_of(flavor):
    face = font_face(for_the_web(block_font({"H": 1500}), flavor)[:60])
    with pytest.warns(touchup.SvgWarning, match="(?i)font"):
        pixels = shown(face + text("H", "font-family=\"Embedded, 'DejaVu Sans'\""))
    assert_near(ink_box(pixels), (H_LEFT, 40 - H_HEIGHT, H_RIGHT, 40), ROUNDING)


@pytest.mark.parametrize(
    "families", ["Absent, monospace", "'Not Here', Nor Here, MONOSPACE", "'Absent 18pt', monospace"]
)
@pytest.mark.filterwarnings("ignore::touchup.SvgWarning")
def test_a_missing_family_falls_back_to_the_generic_one(tmp_path, families):
    (tmp_path / "blocks.ttf").write_bytes(block_font({"A": 1500}))
    options = {"font_dirs": [FONT_FILE, tmp_path], "families": {"monospace": "Blocks", "serif": "DejaVu Sans"}}
    assert ink_box(shown(f'<text y="40" font-size="20" font-family="{families}">A</text>', **options)) == (
        0,
        20,
        30,
        40,
    )


@pytest.mark.parametrize(
    ("word", "file"),
    [("क्षिति", "NotoSansDevanagari"), ("கொ", "NotoSansTamil"), ("কি", "NotoSansBengali"), ("ܫܠܡܐ", "NotoSansSyriac")],
)
def test_a_word_is_shaped_alike_after_another_script(word, file):
    fonts = [FONT_FILE, NOTO / f"{file}-Regular.ttf"]
    alone = shown(f'<text x="{H_ADVANCE}" y="40" font-size="{SIZE}">{word}</text>', font_dirs=fonts)
    mixed = shown(text(f"H{word}"), font_dirs=fonts)
    assert area(alone) > 30
    assert np.abs(mixed - alone)[:, 14:, 3].max() < 64


def test_right_to_left_text_ends_at_its_anchor_and_keeps_its_spaces():
    spaced, tight = (ink_box(shown(text(f"שלום{gap}H", 'x="95" direction="rtl"'))) for gap in (" ", ""))
    assert_near(np.subtract(tight, spaced), (SPACE, 0, 0, 0))
    assert 92 <= spaced[2] <= 95


def label(content, style="", box='width="100" height="70"'):
    style = f"font-size: {SIZE}px; line-height: 24px; {style}"
    return f'<foreignObject {box}><div xmlns="{XHTML}" style="{style}">{content}</div></foreignObject>'


def letters(left, top, count=1, lines=1):
    """The ink of rows of H in lines of 24 px, whose box starts at (left, top)."""
    baseline = top + (24 - ASCENT - DESCENT) / 2 + ASCENT
    right = left + (count - 1) * H_ADVANCE + H_RIGHT
    return left + H_LEFT, baseline - H_HEIGHT, right, baseline + 24 * (lines - 1)


@pytest.mark.parametrize(
    ("body", "box"),
    [
        (label("H"), letters(0, 0)),
        (label("\n  <span> H</span><span>H </span>\n"), letters(0, 0, 2)),
        (label("H", box='x="10" y="20" width="50" height="30"'), letters(10, 20)),
        (f'<g transform="translate(10 20)">{label("H")}</g>', letters(10, 20)),
        (label("H", "text-align: center"), letters(50 - H_ADVANCE / 2, 0)),
        (label("H", "text-align: right; width: 60px"), letters(60 - H_ADVANCE, 0)),
        (label("H", "padding: 5px 10px; margin-left: 20px"), letters(30, 5)),
        (label("HH<br/>H"), letters(0, 0, 2, 2)),
        (label("<div>H</div><div>HH</div>"), letters(0, 0, 2, 2)),
        (label("<div><br/></div>H"), letters(0, 24)),
        (label("<p>H</p>", "padding-top: 1px"), letters(0, 1 + SIZE)),
        ("<style>p { margin: 0 }</style>" + label("<p>H</p><p>H</p>"), letters(0, 0, 1, 2)),
        (label("HHHH HHH"), letters(0, 0, 4, 2)),
        (label("HHHH", "width: 20px"), letters(0, 0, 4)),
        (label("H H", "width: 20px; white-space: nowrap"), letters(0, 0, 2 + SPACE / H_ADVANCE)),
        (label("  H\n  H", "white-space: pre"), letters(2 * SPACE, 0, 1, 2)),
        (label("H<br/>H", box='width="100" height="24"'), letters(0, 0)),
        (label("H<br/>H", box='width="100" height="1" style="overflow: visible"'), letters(0, 0, 1, 2)),
        (label('H<span style="display: none">HH</span>'), letters(0, 0)),
    ],
)
def test_a_label_is_laid_out_as_html(body, box):
    assert_near(ink_box(shown(body)), box, ROUNDING)


def test_a_label_does_not_wrap_after_a_slash():
    assert np.array_equal(*(shown(label("H/H", f"width: {width}px")) for width in (20, 100)))


@pytest.mark.parametrize(
    ("along", "across", "left", "top"),
    [
        ("center", "center", 50.5 - H_ADVANCE, 35.5 - 12),
        ("flex-start", "flex-start", 50, 35),
        ("flex-end", "flex-end", 51 - 2 * H_ADVANCE, 36 - 24),
    ],
)
def test_a_label_of_draw_io_stands_around_its_anchor(along, across, left, top):
    anchor = f"display: flex; justify-content: unsafe {along}; align-items: unsafe {across}; width: 1px; height: 1px"
    words = f'<div style="display: inline-block; font-size: {SIZE}px; line-height: 24px; white-space: nowrap">HH</div>'
    feature = 'requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility"'
    html = label(
        f'<div style="box-sizing: border-box; font-size: 0; text-align: center">{words}</div>',
        f"{anchor}; line-height: normal; padding-top: 35px; margin-left: 50px",
        f'width="100%" height="100%" style="overflow: visible" pointer-events="none" {feature}',
    )
    body = f'<switch>{html}<text y="15">cut…</text></switch><switch><g {feature}/><text y="65">no HTML</text></switch>'
    assert_near(ink_box(shown(body)), letters(left, top, 2), ROUNDING)


def test_a_label_of_mermaid_takes_its_look_from_the_sheet():
    sheet = "<style>svg span { color: red } svg p { margin: 0; background-color: blue }</style>"
    style = "display: table-cell; white-space: nowrap; max-width: 200px; text-align: center"
    pixels = shown(sheet + label("<span><p>HH</p></span>", style, 'x="10" y="10" width="30.8" height="24"'))
    assert_near(ink_box(only(pixels, BLUE)), (10, 10, 40.8, 34))
    assert_near(ink_box(only(pixels, RED)), letters(10, 10, 2), ROUNDING)


@pytest.mark.parametrize(
    "body",
    [
        label('H<span style="color: green">H</span>'),
        label('H<font color="green">H</font>'),
        label('<span style="color: black">H</span>H', "color: light-dark(green, red)"),
        '<g color="green" fill="red">' + label('<span style="color: black">H</span>H') + "</g>",
    ],
)
def test_a_span_of_a_label_has_its_own_colour(body):
    assert_near(ink_box(only(shown(body), GREEN)), letters(H_ADVANCE, 0), ROUNDING)


@pytest.mark.parametrize("content", ["<b>H</b>", "<strong>H</strong>", '<span style="font-weight: bold">H</span>'])
def test_a_label_may_be_bold(content):
    assert_near(area(shown(label(content))), area(shown(text("H", 'font-weight="bold"'))), 3)


def test_a_label_uses_an_embedded_font():
    body = font_face(block_font({"A": 1500})) + label("A", "font: 20px/20px Embedded")
    assert ink_box(shown(body)) == (0, 0, 30, 20)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("<table><tr><td>H</td></tr></table>", "table"),
        ("<ul><li>H</li></ul>", "ul|li"),
        ('<img src="a.png"/>', "img"),
        ('<input value="H"/>', "input"),
        ('<div style="display: grid">H</div>', "foreignObject"),
        ('<div style="position: absolute; left: 30px">H</div>', "position"),
        ('<div style="box-shadow: 2px 2px red">H</div>', "box-shadow"),
    ],
)
def test_anything_more_in_a_label_is_warned_of(content, words):
    with pytest.warns(touchup.SvgWarning, match=words):
        shown(label(content))
