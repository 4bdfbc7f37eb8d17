import pickle

import matplotlib.path
import numpy as np
import pytest
from matplotlib.transforms import Affine2D
from support import drawn, recorded

import touchup
from touchup import Path, Transform

NAN = np.nan


def spelled(path):
    """A path as absolute SVG path data."""
    points = iter(path.points.tolist())
    steps = (("MLQCZ"[verb], [next(points) for _ in range((1, 1, 2, 3, 0)[verb])]) for verb in path.verbs)
    return " ".join(letter + " ".join(f"{x:g},{y:g}" for x, y in taken) for letter, taken in steps)


def test_each_source():
    assert spelled(Path("m1 2 h3 v4 z")) == "M1,2 L4,2 L4,6 Z"
    assert spelled(Path([(1, 2), (3, 4)], closed=True)) == "M1,2 L3,4 Z"
    assert spelled(Path([])) == spelled(Path([], [])) == ""
    assert spelled(Path.from_verbs([touchup.Verb.MOVE, touchup.Verb.QUAD], np.eye(3)[:, :2])) == "M1,0 Q0,1 0,0"
    assert Path.rect((1, 2, 3, 4)).bounds == (1, 2, 3, 4)
    assert Path.rect((1, 2, 30, 40), radius=5).bounds == pytest.approx((1, 2, 30, 40))
    assert Path.ellipse((5, 5), 2, 3).bounds == pytest.approx((3, 2, 7, 8))


def test_matplotlibs_codes():
    vertices = [(index, -index) for index in range(1, 13)]
    vertices[9] = (NAN, NAN)
    path = Path(vertices, [1, 2, 3, 3, 3, 3, 4, 4, 4, 79, 0, 2])
    assert spelled(path) == "M1,-1 L2,-2 Q3,-3 4,-4 Q5,-5 6,-6 C7,-7 8,-8 9,-9 Z"


def test_a_matplotlib_path_covers_what_matplotlib_says():
    star = matplotlib.path.Path.unit_regular_star(5).transformed(Affine2D().scale(30).translate(50, 35))
    alpha = drawn(recorded("fill", star, "black"), "transparent")[..., 3]
    centers = np.dstack(np.meshgrid(np.arange(100) + 0.5, np.arange(70) + 0.5))
    assert (alpha == 255).sum() > 500
    assert star.contains_points(centers[alpha == 255]).all() and not star.contains_points(centers[alpha == 0]).any()
    assert spelled(Path(matplotlib.path.Path([(1, 2), (3, 4)]))) == "M1,2 L3,4"


@pytest.mark.parametrize(
    ("xs", "codes", "closed", "expected"),
    [
        ([1, 2, NAN, 4, 5], None, False, "M1,0 L2,0 M4,0 L5,0"),
        ([NAN, np.inf, 3, 4, NAN], None, False, "M3,0 L4,0"),
        ([NAN, NAN], None, True, ""),
        ([1, 2, NAN, 4, 5], None, True, "M1,0 L2,0 M4,0 L5,0 L1,0"),
        ([NAN, 2, 3], None, True, "M2,0 L3,0"),
        ([1, NAN, 3, 4, 5], [1, 4, 4, 4, 2], False, "M1,0 M4,0 L5,0"),
        ([1, 2, NAN, 4, 5, 6], [1, 3, 3, 3, 3, 2], False, "M1,0 M5,0 L6,0"),
        ([1, 2, NAN, 4, NAN, 6, 7, 0], [1, 2, 79, 1, 2, 2, 2, 79], False, "M1,0 L2,0 Z M4,0 M6,0 L7,0 L4,0"),
        ([1, 2, NAN, 4, 5], [1, 2, 2, 2, 2], True, "M1,0 L2,0 M4,0 L5,0 L1,0"),
    ],
)
def test_nan_breaks_a_path(xs, codes, closed, expected):
    vertices = [(x, 0) for x in xs]
    assert spelled(Path(vertices, codes, closed=closed, skip_nan=True)) == expected
    with pytest.raises(touchup.ArgumentError, match="skip_nan=True"):
        Path(vertices, codes, closed=closed)


def test_masked_points_are_gaps():
    assert spelled(Path(np.ma.masked_equal([(1, 1), (2, 9), (3, 3), (4, 4)], 9), skip_nan=True)) == "M1,1 M3,3 L4,4"


@pytest.mark.parametrize("codes", [[2, 2, 2], [1, 3, 2], [1, 4, 4], [1, 2, 5], [1, 2], [1, 2, 2.5], [1, 2, 258]])
def test_bad_codes(codes):
    with pytest.raises(touchup.ArgumentError, match="codes"):
        Path(np.eye(3)[:, :2], codes)


@pytest.mark.parametrize(
    "codes",
    [None, [1, 2, 2, 2, 79], [1, 3, 3, 2, 2], [1, 4, 4, 4, 79], [1, 2, 79, 1, 2], [1, 2, 2, 0, 2], [1, 2, 2, 79, 79]],
)
@pytest.mark.parametrize("order", "CF")
def test_a_short_matplotlib_path_is_read_as_its_arrays_are(codes, order):
    vertices = np.array([(0, 1), (2, 3), (5, 4), (6, 9), (8, 7)], float, order=order)
    assert spelled(Path(matplotlib.path.Path(vertices, codes))) == spelled(Path(vertices, codes))


@pytest.mark.parametrize(
    ("last", "codes", "message"), [(np.nan, [1, 2, 2], "skip_nan"), (1, [1, 4, 4], "threes"), (1, [1, 2, 9], "codes")]
)
def test_a_bad_matplotlib_path_is_explained(last, codes, message):
    with pytest.raises(touchup.ArgumentError, match=message):
        Path(matplotlib.path.Path([(0, 0), (1, 1), (2, last)], codes))


def test_a_path_pickles():
    assert spelled(pickle.loads(pickle.dumps(Path("M1 2 Q3 4 5 6 Z")))) == "M1,2 Q3,4 5,6 Z"


def test_transforms_compose_as_matplotlibs():
    ours = Transform.translate(5, 7) @ Transform.rotate(30) @ Transform.scale(2, 3)
    theirs = Affine2D().scale(2, 3).rotate_deg(30).translate(5, 7)
    assert ours == pytest.approx(theirs.to_values())
    for matrix in theirs, theirs.get_matrix()[:2], theirs.get_matrix().tolist(), np.array(ours):
        assert Transform() @ matrix == pytest.approx(ours)
    assert Transform.rotate(90) == (0, 1, -1, 0, 0, 0)
