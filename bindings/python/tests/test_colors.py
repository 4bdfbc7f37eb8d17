import numpy as np
import pytest
from PIL import ImageColor
from support import drawn, recorded

import touchup
from touchup import Color


def test_every_name_is_pillows():
    for name in ImageColor.colormap:
        assert Color.parse(name.upper()) == ImageColor.getcolor(name, "RGBA")


@pytest.mark.parametrize(
    ("css", "levels"),
    [
        ("transparent", (0, 0, 0, 0)),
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
    "css", ["", "redd", "ff0000", "#12345", "rgb(1,2)", "rgb(1,2,3,4,5)", "rgb(1px,2,3)", "rgb(1e999,0,0)", "#ff 000"]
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
