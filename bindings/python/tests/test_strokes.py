import math

import numpy as np
import pytest
from support import RED, drawn, ink, picture_of, recorded

import touchup
from touchup import Path

LINE = [(0, 10), (40, 10)]


@pytest.mark.parametrize(
    "call",
    [
        ("stroke", LINE),
        ("stroke", "M0 10H40"),
        ("stroke_lines", [LINE]),
        ("stroke_polylines", [LINE]),
        ("stroke_markers", LINE, [(0, 0)]),
    ],
)
@pytest.mark.parametrize("dash", [(8, 8), [8], 8, np.array([8, 0, 8], np.float32)[::2]])
def test_lines_are_dashed(call, dash):
    scene = recorded(*call, RED, 2, dash=dash, dash_offset=2)
    expected = picture_of(*(((x0, 9, x1, 11), RED) for x0, x1 in [(0, 6), (14, 22), (30, 38)]))
    assert np.array_equal(drawn(scene), expected)
    assert np.array_equal(drawn(touchup.Scene.from_bytes(scene.to_bytes())), expected)


@pytest.mark.parametrize(
    ("call", "length"),
    [
        (("stroke_rect", (10, 10, 50, 50)), 160),
        (("stroke_rects", [(10, 10, 50, 50)]), 160),
        (("stroke_circle", (40, 35), 30), 60 * math.pi),
        (("stroke_circles", [(40, 35)], 30), 60 * math.pi),
        (("stroke_circles", [(40, 35)], [30]), 60 * math.pi),
    ],
)
def test_closed_shapes_are_dashed(call, length):
    scene = recorded(*call, RED, 4, dash=(length / 32, 3 * length / 32), dash_offset=-2)
    assert ink(scene) == pytest.approx(length, rel=0.02)


@pytest.mark.parametrize("call", [("stroke_rect", (20, 20, 50, 50)), ("stroke_rects", [(20, 20, 50, 50)])])
def test_miter_limits_cut_corners(call):
    square = 40**2 - 20**2
    assert ink(recorded(*call, RED, 10, miter_limit=1.5)) == square
    assert ink(recorded(*call, RED, 10, miter_limit=1.4)) == pytest.approx(square - 4 * 12.5, abs=0.5)
    tip = 5 * math.sqrt(2) - 5
    assert ink(recorded(*call, RED, 10, join="miter-clip", miter_limit=1)) == pytest.approx(
        square - 4 * tip**2, abs=0.5
    )


def test_arcs_slices_and_corners_have_their_areas():
    assert ink(recorded("fill", Path.pie((40, 35), (30, 20), 1, 2), RED)) == pytest.approx(600, rel=0.01)
    assert ink(recorded("stroke", Path.arc((40, 35), 30, 1, -2), RED, 4)) == pytest.approx(240, rel=0.01)
    scene = recorded("fill_rect", (0, 0, 60, 60), RED, radius=(0, 30, 0, 10))
    assert ink(scene) == pytest.approx(3600 - (1 - math.pi / 4) * 1000, abs=4)
    assert [tuple(drawn(scene)[y, x]) == RED for x, y in [(0, 0), (55, 4), (59, 59), (4, 55)]] == [1, 0, 1, 1]


def test_bad_dashes_and_radii_are_named():
    for dash, words in [((4, -1), r"dash\[1\]"), ((math.nan,), r"dash\[0\]"), ("--", "dash"), ([[1, 2]], "dash")]:
        with pytest.raises(touchup.Error, match=words):
            recorded("stroke", LINE, RED, dash=dash)
    with pytest.raises(touchup.Error, match="4 corners"):
        Path.rect((0, 0, 9, 9), (1, 2))
    with pytest.raises(touchup.Error, match="radius is"):
        Path.circle((0, 0), -1)
