import numpy as np
import pytest
from PIL import ImageColor
from support import CPU, drawn, recorded

import touchup
from touchup import Color


def test_every_name_is_pillows():
    for name in ImageColor.colormap:
        assert Color.parse(name.upper()) == ImageColor.getcolor(name, "RGBA")


@pytest.mark.parametrize(
    ("css", "levels"),
    [
        ("transparent", (0, 0, 0, 0)),
        # CSS clamps a channel, however large it is.
        ("rgb(1e999,0,0)", (255, 0, 0, 255)),
        ("#1aF", (17, 170, 255, 255)),
        ("#1af8", (17, 170, 255, 136)),
        (" #102030 ", (16, 32, 48, 255)),
        ("#10203040", (16, 32, 48, 64)),
        ("rgb(1,2,3)", (1, 2, 3, 255)),
        ("rgba(1, 2, 3, .2)", (1, 2, 3, 51)),
        ("rgb(100% none 20% / 40%)", (255, 0, 51, 102)),
        ("rgb(300, -5, 1e1)", (255, 0, 10, 255)),
        ("hsl(120, 100%, 25%)", (0, 127.5, 0, 255)),
        ("hsla(-0.5turn 100% 50% / 0.2)", (0, 255, 255, 51)),
        ("hwb(240deg 20% 40%)", (51, 51, 153, 255)),
        ("hwb(0 100% 100%)", (127.5, 127.5, 127.5, 255)),
    ],
)
def test_css(css, levels):
    assert Color.parse(css) == pytest.approx(levels, abs=1e-3)


@pytest.mark.parametrize(
    "css", ["", "redd", "ff0000", "#12345", "rgb(1,2)", "rgb(1,2,3,4,5)", "rgb(1px,2,3)", "#ff 000"]
)
def test_bad_css_is_quoted(css):
    with pytest.raises(touchup.ArgumentError) as caught:
        Color.parse(css)
    assert repr(css) in str(caught.value)


@pytest.mark.parametrize("color", [(10, 20, 30), [10.0, 20, 30, 255], np.array([10, 20, 30], np.uint8), "#0a141e"])
def test_one_colour_in_each_form(color):
    for scene in recorded("fill_rect", (0, 0, 2, 2), color), recorded("fill_rects", [(0, 0, 2, 2)] * 3, color):
        assert tuple(drawn(scene)[1, 1]) == (10, 20, 30, 255)


@pytest.mark.parametrize(
    "paint",
    [
        ["red", "#00f"],
        np.array(["red", "blue"]),
        [(255, 0, 0), "blue"],
        [(255, 0, 0), (0, 0, 255, 255)],
        [(255, 0, 0), (0, 0, 255)],
        np.array([(255, 0, 0, 255), (0, 0, 255, 255)], ">u2", order="F"),
        np.array([(0, 0, 255), (255, 0, 0)], np.float16)[::-1],
    ],
)
def test_a_colour_for_each(paint):
    pixels = drawn(recorded("fill_rects", [(0, 0, 1, 1), (1, 0, 2, 1)], paint))
    assert pixels[0, :2].tolist() == [[255, 0, 0, 255], [0, 0, 255, 255]]


RECTS = [(0, 0, 1, 1), (1, 0, 2, 1)]
TAKERS = [
    lambda color: recorded("fill_rect", RECTS[0], color),
    lambda color: recorded("fill_rects", RECTS, color),
    lambda color: recorded("fill_rects", RECTS, [color, color]),
    lambda color: recorded("fill_rects", RECTS, ["red", color]),
    lambda color: recorded("mesh", [(0, 0), (9, 0), (0, 9)], colors=[color] * 3),
    lambda color: recorded("box_shadow", RECTS[0], 1, color),
    lambda color: touchup.LinearGradient((0, 0), (1, 0), [(0, "red"), (1, color)]),
    lambda color: touchup.FilterNode.flood(color),
    lambda color: CPU.canvas(1, 1, color),
]


@pytest.mark.parametrize("take", TAKERS)
def test_floats_from_0_to_1_are_refused(take):
    # First, so that the equal floats below would find it in a cache.
    take((1, 0, 0))
    for color in (1.0, 0.0, 0.0), (1, 0.5, 0), [0.0, 0.0, 0.0, 1.0], np.array([0.2, 0.4, 0.6, 1], np.float32):
        with pytest.raises(touchup.ArgumentError, match=r"unit_colors.*Color"):
            take(color)


@pytest.mark.parametrize("take", TAKERS)
def test_what_cannot_be_misread_is_taken(take):
    for color in (0.0, 0.0, 0.0), np.zeros(4), np.ones(4, int), (0.5, 0.5, 0.5, 255), Color(0.5, 0.5, 0.5, 0.5):
        take(color)
    take(touchup.unit_colors((0, 0, 0, 0.001)))
    take(touchup.unit_colors([(0, 0, 0, 0.001)])[0])


def test_many_colours_are_judged_together():
    ramp = np.array([(0.5, 0.5, 0.5), (255, 255, 255)])
    gradient = touchup.LinearGradient((0, 0), (1, 0), ramp)
    for scene in recorded("fill_rects", RECTS, ramp), recorded("fill_rects", RECTS, gradient):
        assert tuple(drawn(scene, "red")[0, 1]) == (255, 255, 255, 255)
    for colors in ramp / 255, np.array([(0.2, 0.4, 0.6), (np.nan,) * 3]), touchup.unit_colors(ramp / 255) / 255:
        with pytest.raises(touchup.ArgumentError, match="unit_colors"):
            recorded("fill_rects", RECTS, colors, skip_nan=True)
    recorded("fill_rects", RECTS, touchup.unit_colors([(0, 0, 0, 0.001)] * 2))


def test_unit_colors():
    assert touchup.unit_colors((1, 0.2, 0)) == Color(255, 51, 0, 255)
    colors = touchup.unit_colors([(1, 0.2, 0, 1), (np.nan, 0, 0, 1)])
    pixels = drawn(recorded("fill_rects", RECTS, colors, skip_nan=True))
    assert pixels[0, :2].tolist() == [[255, 51, 0, 255], [255, 255, 255, 255]]
    for bad in (255, 0, 0), [(0, 0, 0), (0, -0.1, 0)], (np.nan, 0, 0), (1, 0), 0.5:
        with pytest.raises(touchup.ArgumentError, match="colors"):
            touchup.unit_colors(bad)
