"""What `help` and notebooks show."""

import dataclasses
import inspect
import io
import pydoc

import numpy as np
import PIL.Image
from numpy.testing import assert_array_equal

import touchup


def shown(value):
    return np.array(PIL.Image.open(io.BytesIO(value._repr_png_())))


def is_record(kind):
    return dataclasses.is_dataclass(kind) or issubclass(kind, tuple)


def test_help_has_short_signatures():
    for value in (getattr(touchup, name) for name in touchup.__all__):
        if inspect.isfunction(value) or (inspect.isclass(value) and not is_record(value)):
            assert "numpy._typing" not in pydoc.render_doc(value, renderer=pydoc.plaintext), value
    assert max(map(len, pydoc.render_doc(touchup.Scene, renderer=pydoc.plaintext).splitlines())) < 300
    assert str(inspect.signature(touchup.Scene().pop_layer)) == "()"
    assert str(inspect.signature(touchup.Path)) == "(data, codes=None, *, closed=False, skip_nan=False)"
    assert touchup.Scene.fill.__annotations__["paint"] == touchup.Paint


def test_an_image_shows_its_pixels():
    pixels = np.random.default_rng(1).integers(0, 256, (5, 8, 3), np.uint8)
    assert_array_equal(shown(touchup.Image(pixels))[..., :3], pixels)
    assert shown(touchup.Image(np.zeros((2, 4096)))).shape[1] == 1024


def test_a_path_shows_at_a_size_that_can_be_seen():
    alpha = shown(touchup.Path.ellipse((9, -5), 0.02, 0.01))[..., 3]
    assert np.allclose(alpha.shape, (130, 258), atol=2)
    assert (alpha[0, 0], alpha[65, 129], alpha[65, :3].max()) == (0, 0x40, 255)
    assert shown(touchup.Path("M0 0 H9"))[..., 3].any()


def test_nothing_shows_for_what_is_empty_or_closed():
    path, image = touchup.Path("M0 0 H9"), touchup.Image(np.zeros((2, 2)))
    path.close()
    image.close()
    assert [value._repr_png_() for value in (path, image, touchup.Path(""))] == [None] * 3
