"""A path's transformed copy, its length, places along it, and its stroke's outline."""

import math

import numpy as np
import pytest
from support import ink, recorded

import touchup
from touchup import Path

# The parabola y = x * x, from 0 to 1.
PARABOLA = "M0 0 Q0.5 0 1 1"


def parabola_length(x):
    return x * np.hypot(1, 2 * x) / 2 + np.arcsinh(2 * x) / 4


def test_a_transformed_copy_has_each_point_moved():
    path = Path("M1 2 L3 4 Q5 6 7 8 Z")
    moved = path.transformed((0, 2, -3, 0, 10, 20))
    assert (moved.verbs == path.verbs).all()
    assert moved.points.tolist() == [[4, 22], [-2, 26], [-8, 30], [-14, 34]]
    assert path.points[0].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("data", "length"),
    [
        ("", 0),
        ("M5 5 Z", 0),
        ("M0 0 H3 V4 Z", 12),
        ("M0 0 H3 M50 50 V54", 7),
        (PARABOLA, parabola_length(1)),
        ("M0 0 Q2 0 0 0", 2),
        ("M0 0 C1 1 0 1 1 0", 2 * math.sqrt(2) - 1),
    ],
)
@pytest.mark.parametrize("scale", [1e-9, 1, 1e12])
def test_lengths(data, length, scale):
    assert Path(data).transformed(touchup.Transform.scale(scale)).length / scale == pytest.approx(length, rel=1e-6)


def test_samples_lie_at_their_distances_along_a_curve():
    x = np.linspace(0, 1, 12).reshape(3, 4)
    points, directions = Path(PARABOLA).sample(parabola_length(x))
    assert points == pytest.approx(np.stack([x, x * x], axis=2), abs=1e-7)
    assert directions == pytest.approx(np.stack([x**0, 2 * x], axis=2) / np.hypot(1, 2 * x)[..., None], abs=1e-7)


def test_samples_skip_gaps_and_stop_at_the_ends():
    points, directions = Path("M0 0 H3 H3 M50 50 V54").sample([99, -1, 2, 4])
    assert points.tolist() == [[50, 54], [0, 0], [2, 0], [50, 51]]
    assert directions.tolist() == [[0, 1], [1, 0], [1, 0], [0, 1]]


def test_odd_samples():
    assert [it.tolist() for it in Path("M5 6 L5 6").sample(1)] == [[5, 6], [0, 0]]
    assert Path("M0 0 H1").sample([])[0].shape == (0, 2)
    assert Path("M0 0 C0 0 3 4 3 4").sample([0, 5])[1] == pytest.approx(np.array([(0.6, 0.8)] * 2))


@pytest.mark.parametrize(
    ("data", "style", "area"),
    [
        ("M10 30 H70", {}, 600),
        ("M10 30 H70", {"cap": "square"}, 700),
        ("M10 30 H70", {"cap": "round"}, 600 + 25 * math.pi),
        ("M10 30 H70", {"dash": [15, 5], "dash_offset": 10}, 450),
        ("M10 10 H60 V50 H10 Z", {}, 1800),
        ("M10 10 H60 V50 H10 Z", {"miter_limit": 1}, 1750),
        ("M10 10 H60 V50 H10 Z", {"join": "round"}, 1700 + 25 * math.pi),
        ("M30 30 Z", {"cap": "round"}, 25 * math.pi),
        ("", {}, 0),
    ],
)
def test_an_outline_has_its_strokes_area(data, style, area):
    assert ink(recorded("fill", Path(data).stroked(10, **style), "black")) == pytest.approx(area, abs=1)


@pytest.mark.parametrize("tolerance", [0.1, 0.001])
def test_an_outline_keeps_its_tolerance(tolerance):
    radii = np.linalg.norm(Path.circle((0, 0), 20).stroked(10, tolerance=tolerance).points, axis=1)
    assert np.abs(np.abs(radii - 20) - 5).max() <= tolerance + 1e-3
    assert len(radii) < 200 / math.sqrt(tolerance)


def test_wrong_arguments_are_named():
    line = Path("M0 0 H1e30")
    for call, words in [
        (lambda: line.sample([0, np.nan]), r"distances\[1\]"),
        (lambda: Path("").sample(0), "empty"),
        (lambda: line.stroked(-1), "width"),
        (lambda: line.stroked(tolerance=-1), "tolerance"),
        (lambda: line.stroked(dash=[1, 1]), "dash"),
        (lambda: line.transformed((np.nan, 0, 0, 1, 0, 0)), "transform"),
        (lambda: line.transformed((1e30, 0, 0, 1, 0, 0)), "point"),
    ]:
        with pytest.raises(touchup.Error, match=words):
            call()
