"""Pillow's images are read as their files and their arrays are."""

import io

import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_array_equal
from support import CPU, drawn, recorded

import touchup

NOISE = np.random.default_rng(1).integers(0, 256, (5, 8, 3), np.uint8)


def shown(image):
    return drawn(recorded("draw_image", image))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_exif_data_turns_it_upright(orientation, kind):
    exif, files = PIL.Image.Exif(), {"PNG": io.BytesIO(), "TIFF": io.BytesIO()}
    exif[0x112] = orientation
    for name, file in files.items():
        PIL.Image.fromarray(NOISE).save(file, name, exif=exif)
    decoded = touchup.Image.from_encoded(files["PNG"].getvalue())
    with PIL.Image.open(files[kind]) as photo:
        assert_array_equal(shown(photo), shown(decoded))
        assert_array_equal(shown(CPU.wrap(photo)), shown(decoded))
    assert decoded.size == ((8, 5) if orientation < 5 else (5, 8))


@pytest.mark.parametrize(("dtype", "whole"), [(np.int32, 255), (np.float32, 1), (np.uint16, 65535)])
def test_a_mode_of_numbers_is_read_as_its_array_is(dtype, whole):
    array = (NOISE[..., 0] / 255 * whole).astype(dtype)
    image = PIL.Image.fromarray(array)
    assert_array_equal(shown(image), shown(array))
    assert_array_equal(CPU.wrap(image).to_numpy(), shown(array)[:5, :8])


@pytest.mark.parametrize(("mode", "value"), [("I", 256), ("I", -1), ("F", 128.0)])
def test_numbers_out_of_range_are_refused(mode, value):
    with pytest.raises(touchup.ArgumentError, match="must lie from 0 to"):
        touchup.Image(PIL.Image.new(mode, (2, 2), value))
