"""Boolean operations and strokes of varying width, against pixels and geometry."""

import math
import operator

import numpy as np
import pytest
from support import HEIGHT, WIDTH, drawn, ink, recorded

import touchup
from touchup import Path, Verb

OPERATIONS = {
    "union": operator.or_,
    "intersection": operator.and_,
    "difference": lambda first, second: first & ~second,
    "xor": operator.xor,
}
SQUARE = Path.rect((10, 10, 50, 50))


def coverage(path, rule="nonzero"):
    return drawn(recorded("fill", path, "black", rule=rule), "transparent")[..., 3].astype(int)


def area(path):
    return ink(recorded("fill", path, "black"))


def random_path(random):
    """Half of them lie on a coarse grid, so that corners meet and edges overlap."""
    grid = random.choice([1e-9, 10])
    verbs = []
    for _ in range(random.integers(1, 3)):
        verbs += [Verb.MOVE, *random.choice([Verb.LINE, Verb.LINE, Verb.QUAD, Verb.CUBIC], random.integers(2, 6))]
        verbs += [Verb.CLOSE] * random.integers(2)
    count = sum({Verb.QUAD: 2, Verb.CUBIC: 3, Verb.CLOSE: 0}.get(verb, 1) for verb in verbs)
    return Path.from_verbs(verbs, np.round(random.uniform(0, (WIDTH, HEIGHT), (count, 2)) / grid) * grid)


@pytest.mark.parametrize("rule", ["nonzero", "evenodd"])
@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_on_paths_is_the_same_on_pixels(name, rule):
    random = np.random.default_rng(list(OPERATIONS).index(name))
    for case in range(60):
        first, second = random_path(random), random_path(random)
        result, both = getattr(first, name)(second, rule), [coverage(first, rule), coverage(second, rule)]
        # Where one of them is all in or all out, the coverage of the result follows exactly.
        is_plain = np.isin(both[0], (0, 255)) | np.isin(both[1], (0, 255))
        expected = (
            sum(
                OPERATIONS[name](np.True_ == a, np.True_ == b)
                * (both[0] if a else 255 - both[0])
                * (both[1] if b else 255 - both[1])
                for a in (False, True)
                for b in (False, True)
            )
            / 255
        )
        for filled in "nonzero", "evenodd":
            # Each curve is drawn within a quarter of a pixel.
            differences = np.abs(coverage(result, filled) - expected)[is_plain]
            assert differences.max() < 96 and differences.mean() < 1, case


def test_a_curve_that_only_falls_while_its_control_points_do_not():
    curved = Path("M56.7 64.5C20.6 59.6 16.9 67.5 62.4 42.5L90 50Z")
    cut, expected = curved.intersection((0, 53, 100, 70)), coverage(curved)
    expected[:53] = 0
    assert np.abs(coverage(cut) - expected).max() < 64
    triangle = Path("M9 46L76 61.5L70 90Z")
    assert area(curved.intersection(triangle)) + area(curved.difference(triangle)) == pytest.approx(area(curved), abs=2)
    assert coverage(curved.difference(triangle))[coverage(curved) == 0].max() < 64


def test_a_difference_has_its_area():
    cut = Path.rect((0, 0, 40, 40)).difference(Path.circle((40, 40), 20))
    assert area(cut) == pytest.approx(1600 - math.pi * 100, abs=4)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-9, 0), (1e12, 0), (1, 1e7)])
@pytest.mark.parametrize("name", OPERATIONS)
def test_curves_stay_curves_at_any_scale(name, scale, offset):
    centers = np.array([(40, 35), (60, 38)])
    first, second = (Path.circle(scale * center + offset, scale * 25) for center in centers)
    result = getattr(first, name)(second)
    assert Verb.CUBIC in result.verbs and len(result.verbs) < 4 * len(first.verbs) + 16
    points = (result.sample(np.linspace(0, result.length, 200))[0] - offset) / scale
    assert np.abs(np.linalg.norm(points[:, None] - centers, axis=2) - 25).min(1).max() < 0.02


@pytest.mark.parametrize("nothing", ["", "M20 20", "M20 20Z", "M20 20L20 20", "M0 0L60 60", "M20 20C20 20 20 20 20 20"])
def test_a_path_without_area_changes_nothing(nothing):
    nothing = Path(nothing)
    assert [area(getattr(SQUARE, name)(nothing)) for name in OPERATIONS] == [1600, 0, 1600, 1600]
    assert [area(getattr(nothing, name)(SQUARE)) for name in OPERATIONS] == [1600, 0, 0, 1600]
    assert [area(getattr(nothing, name)(nothing)) for name in OPERATIONS] == [0] * 4


@pytest.mark.parametrize("path", [SQUARE, Path.circle((40, 30), 20), Path("M5 5C150 70 -50 70 95 5")])
def test_a_path_with_itself(path):
    whole = area(path)
    assert [area(getattr(path, name)(path)) for name in OPERATIONS] == pytest.approx([whole, whole, 0, 0], abs=4)


@pytest.mark.parametrize("seed", range(20))
def test_curves_that_coincide_leave_no_needles(seed):
    radius, x, y = np.random.default_rng(seed).uniform((12, 42, 22), (25, 52, 42))
    disc, other = Path.circle((32, 32), radius), Path.circle((x, y), 17)
    assert len(disc.xor(disc).verbs) == 0
    assert disc.difference(other).difference(disc).length < 0.1
    assert disc.union(other).difference(disc).length == pytest.approx(other.difference(disc).length, abs=0.1)


def test_a_thin_sector_of_a_ring_stays():
    ring = Path.circle((0, 0), 1000).difference(Path.circle((0, 0), 999.8))
    assert ring.intersection((0, 0, 1100, 1100)).length == pytest.approx(math.pi * 1000, abs=2)


def test_neighbours_merge_and_a_hole_stays():
    merged = SQUARE.union((50, 10, 70, 50))
    assert (merged.bounds, merged.length) == ((10, 10, 70, 50), 200)
    assert area(SQUARE.difference("M20 20H30V30H20Z")) == 1500
    assert len(SQUARE.intersection((60, 60, 70, 70)).verbs) == 0


def test_an_operation_names_a_wrong_argument():
    with pytest.raises(touchup.ArgumentError, match="rule"):
        SQUARE.union(SQUARE, "odd")
    with pytest.raises(touchup.ArgumentTypeError):
        SQUARE.union(None)


@pytest.mark.parametrize("seed", range(12))
def test_a_variable_stroke_covers_what_its_pen_does(seed):
    random = np.random.default_rng(seed)
    pens = np.c_[random.uniform(10, (WIDTH - 10, HEIGHT - 10), (5, 2)), random.choice([0, 3, 8, 20], 5)]
    # One pen lies inside the one before it.
    pens[3, :2] = pens[2, :2] + seed % 3
    alpha = coverage(Path.variable_stroke(pens[:, :2], pens[:, 2]))
    x, y, width = (np.interp(np.linspace(0, 4, 500), range(5), column) for column in pens.T)
    rows, columns = np.indices(alpha.shape)[..., None] + 0.5
    outside = (np.hypot(columns - x, rows - y) - width / 2).min(2)
    assert (alpha[outside < -1] == 255).all() and (alpha[outside > 1.2] == 0).all()


def test_a_variable_stroke_of_few_points_or_one_width():
    assert len(Path.variable_stroke([], []).verbs) == 0
    assert area(Path.variable_stroke([(20, 20), (60, 20)], 0)) == 0
    assert area(Path.variable_stroke([(30, 30)], [20])) == pytest.approx(100 * math.pi, abs=4)
    assert area(Path.variable_stroke([(20, 30), (70, 30)], 20)) == pytest.approx(1000 + 100 * math.pi, abs=5)


def test_a_variable_stroke_can_be_cut():
    angles = np.linspace(0, 9, 300)
    stroke = Path.variable_stroke(np.c_[10 + 9 * angles, 35 + 20 * np.sin(angles)], 7 + 4 * np.cos(3 * angles))
    expected = coverage(stroke)
    expected[:, 40:60] = 0
    assert np.abs(coverage(stroke.difference((40, 0, 60, 70))) - expected).max() < 64


@pytest.mark.parametrize(
    ("points", "widths", "named"),
    [
        ([(0, 0), (9, 9)], [1, 2, 3], "widths"),
        ([(0, 0), (9, 9)], [1, -2], r"widths\[1\]"),
        ([(0, 0), (9, 9)], [math.nan, 2], r"widths\[0\]"),
        ([(0, 0), (math.inf, 9)], 1, r"points\[1\]"),
        ([0, 0, 9], 1, "points"),
    ],
)
def test_a_variable_stroke_names_a_wrong_argument(points, widths, named):
    with pytest.raises(touchup.ArgumentError, match=named):
        Path.variable_stroke(points, widths)
