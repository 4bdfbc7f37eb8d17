"""The judge of `make svg-browser` forgives antialiasing, and nothing else."""

import runpy

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from support import FONT_FILE, ROOT

likeness = runpy.run_path(str(ROOT / "scripts/likeness.py"))


def picture(fineness=4, shift=0, ground=(0, 0, 0, 0), color=(200, 60, 40, 255), dot=True, line=True, word="Label"):
    """Drawn by Pillow, with `fineness` squared samples in each pixel."""
    image = Image.new("RGBA", (160 * fineness, 120 * fineness), ground)
    draw = ImageDraw.Draw(image)

    def box(x0, y0, x1, y1):
        return [round((x0 + shift) * fineness), y0 * fineness, round((x1 + shift) * fineness) - 1, y1 * fineness - 1]

    draw.ellipse(box(10, 10, 80, 80), color)
    if dot:
        draw.rectangle(box(100, 20, 106, 26), "black")
    if line:
        draw.rectangle(box(130, 10, 131, 80), "gray")
    draw.text(box(10, 90, 11, 91)[:2], word, "black", ImageFont.truetype(FONT_FILE, 16 * fineness))
    return np.asarray(image.reduce(fineness))


def agree(first, second):
    verdict = likeness["agree"](likeness["wrong_pixels"](first, second))
    assert verdict == likeness["agree"](likeness["wrong_pixels"](second, first))
    return verdict


@pytest.mark.parametrize("change", [{"fineness": 8}, {"shift": 0.5}, {"color": (203, 57, 40, 255)}])
def test_what_cannot_be_seen_is_forgiven(change):
    assert not np.array_equal(picture(), picture(**change))
    assert agree(picture(), picture(**change))


@pytest.mark.parametrize(
    "change",
    [
        {"dot": False},
        {"line": False},
        {"word": "Lab"},
        {"word": "Other"},
        {"shift": 2},
        {"color": (200, 70, 40, 255)},
        {"color": (200, 60, 40, 245)},
        {"ground": "white"},
    ],
)
def test_a_wrong_shape_colour_or_place_is_not(change):
    assert not agree(picture(), picture(**change))
