"""An image that came from a file is encoded as that file."""

import io
import pickle

import numpy as np
import PIL.Image
import pytest
from support import drawn, recorded

import touchup
from touchup import Scene

ORIENTATION, ARTIST = 0x0112, 0x013B
PHOTO = PIL.Image.fromarray(np.random.default_rng(0).integers(0, 256, (4, 6, 3), np.uint8)).resize((96, 64))
PIXEL_BYTES = 96 * 64 * 4


def file_of(format="JPEG", **options):
    file = io.BytesIO()
    PHOTO.save(file, format, **options)
    return file.getvalue()


def round_trip(image):
    scene = recorded("draw_image", image)
    data = scene.to_bytes()
    copy = Scene.from_bytes(data)
    assert np.array_equal(drawn(copy), drawn(scene)) and copy.to_bytes() == data
    return data


@pytest.mark.parametrize("format", ["JPEG", "PNG", "GIF", "WEBP"])
def test_it_stays_compressed(format):
    file = file_of(format)
    image = touchup.Image.from_encoded(file)
    assert len(round_trip(image)) < len(file) + 500 < PIXEL_BYTES
    assert len(pickle.dumps(image)) < len(file) + 700


def test_one_file_that_was_read_twice_is_stored_once():
    file, scene = file_of(), Scene()
    for left in 0, 9:
        scene.draw_image(touchup.Image.from_encoded(file), (left, 0, 50, 50))
    assert scene.to_bytes().count(b"FILE") == 1
    assert np.array_equal(drawn(Scene.from_bytes(scene.to_bytes())), drawn(scene))


def test_it_is_pixels_again_after_an_update():
    image = touchup.Image.from_encoded(file_of())
    image.update(np.full((8, 8, 4), 255, np.uint8))
    assert len(round_trip(image)) > PIXEL_BYTES


def test_an_opaque_region_is_kept():
    file = io.BytesIO()
    PIL.Image.new("RGBA", (32, 32), (255, 0, 0, 100)).save(file, "PNG")
    image = touchup.Image.from_encoded(file.getvalue())
    image.set_opaque_region([(0, 0, 16, 16)])
    round_trip(image)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_of_a_jpegs_metadata_only_the_orientation_is_stored(orientation):
    exif = PIL.Image.Exif()
    exif.update({ORIENTATION: orientation, ARTIST: "private artist"})
    file = file_of(exif=exif, comment="private comment") + b"private trailer"
    image = touchup.Image.from_encoded(file)
    assert image.size == ((64, 96) if orientation > 4 else (96, 64))
    data = round_trip(image)
    assert b"private" in file and b"private" not in data and len(data) < len(file) + 500


def test_a_damaged_file_in_a_scene_is_refused():
    data = round_trip(touchup.Image.from_encoded(file_of("PNG")))
    with pytest.raises(touchup.DataError, match="FILE"):
        Scene.from_bytes(data.replace(b"IHDR", b"XHDR"))
