import math

import numpy as np
import pytest

import touchup
from touchup import Transform

SKEWED = Transform(2, 1, -3, 5, 7, 11)


def test_it_maps_a_point_or_many():
    assert SKEWED.map((1, 2)).tolist() == [3, 22]
    assert SKEWED.map([(0, 0), (1, 2)]).tolist() == [[7, 11], [3, 22]]
    assert SKEWED.map(np.zeros((3, 4, 2), np.uint8)).shape == (3, 4, 2)
    assert SKEWED.map([]).shape == (0, 2)
    with pytest.raises(touchup.ShapeError, match="points"):
        SKEWED.map((1, 2, 3))


def test_the_inverse_undoes_it():
    assert SKEWED.inverse().map((3, 22)) == pytest.approx((1, 2))
    assert Transform(4, 0, 0, 2, 8, 0).inverse() == (0.25, 0, 0, 0.5, -2, 0)
    for scale in 1e-200, 1e200:
        assert Transform.scale(scale).inverse().a * scale == pytest.approx(1)


@pytest.mark.parametrize(
    "flat", [Transform.scale(0), Transform(1, 2, 2, 4), Transform(math.nan), Transform(e=math.inf)]
)
def test_a_flat_or_endless_one_has_no_inverse(flat):
    with pytest.raises(touchup.ArgumentError, match="no inverse"):
        flat.inverse()


@pytest.mark.parametrize("mistake", [lambda t: t * 2, lambda t: 2 * t, lambda t: t * t, lambda t: t + t])
def test_it_does_not_repeat_itself_as_a_tuple_would(mistake):
    with pytest.raises(TypeError, match="@"):
        mistake(SKEWED)
