"""Paints, images and filters draw the same after a pickle."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import CPU, drawn, recorded

import touchup
from touchup import Filter, FilterNode

NOISE = np.random.default_rng(1).random((6, 7, 4))
BOX = (10, 10, 80, 60)


def twin(value):
    restored = pickle.loads(pickle.dumps(value))
    assert type(restored) is type(value)
    return restored


@pytest.mark.parametrize(
    "make",
    [
        lambda: touchup.LinearGradient((0, 0), (30, 9), ["red", "blue"], "reflect", dither=True),
        lambda: touchup.RadialGradient((40, 30), 30, ["red", "#0000"], start=(30, 30)).faded(0.5),
        lambda: touchup.SweepGradient((40, 30), ["red", "lime"]).transformed(touchup.Transform.rotate(9)),
        lambda: touchup.ImagePaint(NOISE, touchup.Transform.scale(3), part=(1, 1, 5, 5)),
        lambda: touchup.PatternPaint(recorded("fill_circle", (4, 4), 3, "teal"), (0, 0, 9, 9)),
    ],
)
def test_a_paint_pickles(make):
    assert_array_equal(*(drawn(recorded("fill_rect", BOX, paint)) for paint in (twin(make()), make())))


@pytest.mark.parametrize(
    "make",
    [
        lambda: touchup.Image(NOISE),
        lambda: touchup.Image((255 * NOISE).astype(np.uint8), format="bgra8"),
        lambda: touchup.Image(NOISE, color_space="display-p3"),
        lambda: touchup.Image.wrap((255 * NOISE).astype(np.uint8)),
        lambda: touchup.Image.from_encoded(CPU.canvas(7, 6, "teal").to_png()),
    ],
)
def test_an_image_pickles_and_takes_updates_as_before(make):
    images = twin(make()), make()
    assert_array_equal(*(drawn(recorded("draw_image", image, BOX)) for image in images))
    for image in images:
        image.update(NOISE[::-1] / 2)
    assert_array_equal(*(drawn(recorded("draw_image", image, BOX)) for image in images))


def test_a_copy_of_an_image_is_its_own():
    image = touchup.Image(NOISE)
    copied, before = copy.copy(image), drawn(recorded("draw_image", image))
    image.update(np.zeros((6, 7)))
    assert_array_equal(drawn(recorded("draw_image", copied)), before)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Filter.blur(2).then(Filter.drop_shadow((4, 5), 1, "red")),
        lambda: Filter([FilterNode.picture(recorded("fill_rect", BOX, "red")), FilterNode.convolve([[1, 2]])], BOX),
    ],
)
def test_a_filter_pickles_even_from_a_chunk(make):
    pictures = []
    for restore in twin, lambda same: same:
        canvas = CPU.canvas(100, 70)
        chunk = canvas.add(recorded("fill_circle", (30, 30), 20, "navy"))
        chunk.filter = make()
        chunk.filter = restore(chunk.filter)
        canvas.render()
        pictures.append(canvas.to_numpy())
    assert_array_equal(*pictures)


def test_a_closed_object_does_not_pickle():
    for value in Filter.blur(1), touchup.Image(NOISE), touchup.ImagePaint(NOISE):
        value.close()
        with pytest.raises(touchup.ClosedError):
            pickle.dumps(value)
