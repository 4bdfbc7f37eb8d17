"""Which face a name or a font gives, and fonts of the less usual kinds."""

import pickle

import numpy as np
import pytest
from made_fonts import made_collection
from odd_fonts import bitmap_font, block_font, for_the_web, painted_font, svg_font
from support import BLACK, BLUE, FONT_FILE, RED, drawn, recorded
from svg_support import CLEAR, GREEN, area, assert_near, ink_box, shown

import touchup
from touchup import Font, FontCollection, Paragraph, Scene, Span

DEJAVU = "/usr/share/fonts/truetype/dejavu/DejaVu{}.ttf"


def pixels(scene):
    return drawn(scene, "transparent").astype(int)


def letter(font, size, character="A", **options):
    """The em square's top left corner is the picture's."""
    return pixels(recorded("text", character, Font(font), size, 0, size, **options))


def cuts():
    """Faces that only their own names tell apart."""
    widths = {"Text": 200, "Display": 400, "Caption": 600}
    return [block_font({"A": width}, family=f"Demo {cut}", typographicFamily="Demo") for cut, width in widths.items()]


@pytest.mark.parametrize("index", range(3))
def test_a_paragraph_uses_the_very_face_that_it_was_given(index):
    collection, twins = made_collection(*cuts()), [block_font({"A": width}) for width in (200, 400, 600)]
    for faces in [Font(collection, each) for each in range(3)], list(map(Font, cuts())), list(map(Font, twins)):
        for fonts in None, FontCollection(faces, system_fonts=False):
            width = 10 * (index + 1)
            assert area(pixels(recorded("paragraph", Paragraph("A", faces[index], 50, fonts=fonts)))) == 50 * width
            spans = [Span(1, 2, font=faces[index])]
            assert Paragraph("AA", faces[0], 50, fonts=fonts, spans=spans).metrics.width == 10 + width


@pytest.mark.parametrize(("family", "width"), [("Demo Text", 10), ("Demo Display", 20), ("demo caption", 30)])
def test_a_cut_is_found_by_its_own_name(tmp_path, family, width):
    (tmp_path / "demo.ttc").write_bytes(made_collection(*cuts()))
    fonts = FontCollection(map(Font, cuts()), system_fonts=False)
    assert Paragraph("A", size=50, family=family, fonts=fonts).metrics.width == width
    assert fonts.find(family).measure("A", 50) == width
    body = f'<text y="50" font-size="50" font-family="{family}">A</text>'
    assert ink_box(shown(body, font_dirs=[tmp_path])) == (0, 0, width, 50)


@pytest.mark.parametrize(
    ("family", "weight", "file"),
    [
        ("DejaVu Sans", 400, "Sans"),
        ("DejaVu Sans Condensed", 400, "SansCondensed"),
        ("DejaVu Sans Condensed", 700, "SansCondensed-Bold"),
        ("DejaVu Sans Light", 400, "Sans-ExtraLight"),
    ],
)
def test_a_family_is_found_by_the_name_that_font_menus_show(family, weight, file):
    files = [
        DEJAVU.format(each) for each in ("Sans", "Sans-Bold", "SansCondensed", "SansCondensed-Bold", "Sans-ExtraLight")
    ]
    expected = area(pixels(recorded("text", "Ham", Font(DEJAVU.format(file)), 32, 0, 40)))
    for fonts in FontCollection(files, system_fonts=False), FontCollection():
        paragraph = Paragraph("Ham", size=32, family=family, weight=weight, fonts=fonts)
        assert_near(area(pixels(recorded("paragraph", paragraph))), expected, 3)
    body = f'<text y="40" font-size="32" font-family="{family}" font-weight="{weight}">Ham</text>'
    for options in {"font_dirs": files}, {"font_dirs": [], "system_fonts": True}:
        assert_near(area(shown(body, **options)), expected, 3)


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_a_web_font_is_read_wherever_a_font_is(tmp_path, flavor):
    plain, file = block_font({"A": 600}), tmp_path / f"blocks.{flavor}"
    file.write_bytes(for_the_web(plain, flavor))
    for font in Font(file), Font(file.read_bytes()), pickle.loads(pickle.dumps(Font(file))):
        scene = recorded("text", "A", font, 50, 0, 50)
        assert ink_box(pixels(scene)) == ink_box(pixels(Scene.from_bytes(scene.to_bytes()))) == (0, 0, 30, 50)
    fonts = FontCollection([FONT_FILE, file], system_fonts=False)
    assert Paragraph("A", size=50, family="Blocks", fonts=fonts).metrics.width == 30
    for place in file, tmp_path:
        body = '<text y="50" font-size="50" font-family="Blocks">A</text>'
        assert ink_box(shown(body, font_dirs=[place])) == (0, 0, 30, 50)


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_a_damaged_web_font_is_read_or_refused(flavor):
    data, random = for_the_web(block_font({"A": 600}), flavor), np.random.default_rng(1)
    for length in range(0, len(data) - 4, 7):
        with pytest.raises(touchup.DataError):
            Font(data[:length])
    for _ in range(300):
        damaged = bytearray(data)
        damaged[random.integers(len(data))] = random.integers(256)
        try:
            assert Font(bytes(damaged)).measure("A", 50) >= 0
        except (touchup.DataError, touchup.LimitError):
            continue


LEFT_HALF = 'y="-1000" width="500" height="1000"'


@pytest.mark.parametrize("compressed", [False, True])
def test_each_glyph_of_an_svg_table_is_drawn_by_itself(compressed):
    font = svg_font(
        f'<defs><rect id="half" {LEFT_HALF}/></defs>'
        '<use id="glyph1" xlink:href="#half" fill="red"/>'
        '<g id="glyph2"><use xlink:href="#half" x="500" fill="blue"/></g>',
        compressed,
    )
    for character, expected in ("A", [RED, CLEAR]), ("B", [CLEAR, BLUE]), ("C", [BLACK, BLACK]):
        assert_near(letter(font, 40, character)[20, (10, 30)], expected, 0)
    scene = recorded("paragraph", Paragraph("AB", Font(font), 40))
    for each in scene, Scene.from_bytes(scene.to_bytes()):
        assert_near(pixels(each)[20, 10:80:20], [RED, CLEAR, CLEAR, BLUE], 0)


@pytest.mark.parametrize(
    ("fill", "expected"),
    [("currentColor", GREEN), ("var(--color0, red)", BLUE), ("var(--color7, red)", RED), ("url(#paint)", RED)],
)
def test_an_svg_glyph_may_take_the_texts_colour_or_the_palettes(fill, expected):
    gradient = '<linearGradient id="paint"><stop stop-color="red"/></linearGradient>'
    font = svg_font(f'{gradient}<rect id="glyph1" {LEFT_HALF} fill="{fill}"/>')
    assert_near(letter(font, 40, paint="green")[20, 10], expected, 0)


def test_an_svg_glyphs_view_box_is_the_em():
    font = svg_font('<rect id="glyph1" width="5" height="10"/>', root='viewBox="0 10 10 10"')
    assert ink_box(letter(font, 40)) == (0, 0, 20, 40)


def test_a_broken_svg_glyph_is_an_error():
    with pytest.raises(touchup.FontError, match="glyph 1"):
        letter(svg_font("<g id='glyph1'"), 40)


@pytest.mark.parametrize("padded", [True, False])
@pytest.mark.parametrize("depth", [1, 2, 4, 8])
def test_a_bitmap_font_is_drawn_in_the_texts_colour(depth, padded):
    levels = np.random.default_rng(depth).integers(0, 2**depth, (9, 11))
    font = bitmap_font({16: levels.tolist()}, depth, padded)
    expected = np.pad(levels * 255 // (2**depth - 1), ((7, 4), (1, 8)))
    for got in letter(font, 16, paint="red"), pixels(recorded("paragraph", Paragraph("A", Font(font), 16, "red"))):
        assert_near(got[:20, :20, 3], expected, 1)
        assert_near(got[got[..., 3] > 128, :3], RED[:3], 1)


def test_a_bitmap_font_may_have_an_empty_table_of_outlines():
    assert ink_box(letter(bitmap_font({16: [[1] * 10] * 12}, empty_outlines=True), 16)) == (1, 4, 11, 16)


def test_a_bitmap_font_uses_the_strike_of_its_size_or_scales_one():
    font = bitmap_font({12: [[1] * 3] * 8, 16: [[1] * 10] * 12})
    assert (ink_box(letter(font, 12)), ink_box(letter(font, 16))) == ((1, 4, 4, 12), (1, 4, 11, 16))
    assert ink_box(letter(font, 32)) == (2, 8, 22, 32)


def gradients():
    """COLR paints of 64 px to the em, each with its position along the colour line at every pixel."""
    y, x = (np.indices((64, 64)) + 0.5) * 1000 / 64
    y = 1000 - y
    degrees = np.degrees(np.arctan2(y, x))
    linear = {"Format": 4, "x0": 400, "y0": 0, "x1": 600, "y1": 0, "x2": 400, "y2": 1000}
    radial = {"Format": 6, "x0": 0, "y0": 0, "r0": 300, "x1": 0, "y1": 0, "r1": 500}
    sweep = {"Format": 8, "centerX": 0, "centerY": 0}
    return [
        (linear, (x - 400) / 200),
        (radial, (np.hypot(x, y) - 300) / 200),
        (sweep | {"startAngle": 20, "endAngle": 50}, (degrees - 20) / 30),
        (sweep | {"startAngle": -8, "endAngle": 8}, (degrees + 8) / 16),
        (sweep | {"startAngle": 50, "endAngle": 20}, (degrees - 50) / -30),
    ]


@pytest.mark.parametrize(("start", "end"), [(0, 1), (0.25, 1), (-0.5, 1.5)])
@pytest.mark.parametrize("extend", ["pad", "repeat", "reflect"])
@pytest.mark.parametrize(("shape", "position"), gradients())
def test_a_colour_glyphs_gradient_keeps_its_hard_stops(shape, position, extend, start, end):
    middle = (start + end) / 2
    stops = [
        {"StopOffset": at, "PaletteIndex": index} for at, index in ((start, 0), (middle, 0), (middle, 1), (end, 1))
    ]
    got = letter(painted_font(shape | {"ColorLine": {"Extend": extend, "ColorStop": stops}}), 64)[:64, :64, 0]
    along = (position - start) / (end - start)
    is_red = {"pad": along, "repeat": along % 1, "reflect": 1 - abs(along % 2 - 1)}[extend] < 0.5
    around = np.lib.stride_tricks.sliding_window_view(np.pad(is_red, 1, "edge"), (3, 3))
    clear_of_stops = around.all(axis=(2, 3)) | ~around.any(axis=(2, 3))
    # A sweep's stripes are narrower than a pixel near its centre.
    clear_of_stops[48:, :16] = False
    assert np.abs(got - 255 * is_red)[clear_of_stops].max() <= 2
