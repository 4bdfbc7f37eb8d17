"""Images from YUV, and updates of many rectangles."""

import numpy as np
import pytest

import touchup


def shown(renderer, image):
    canvas, scene = renderer.canvas(*image.size), touchup.Scene()
    scene.draw_image(image)
    canvas.add(scene)
    canvas.render()
    return canvas.to_numpy().astype(int)


def nv12(y, cb, cr):
    return [np.full((9, 15), y, np.uint8), np.full((5, 8, 2), (cb, cr), np.uint8)]


def test_the_standards_codes_for_red_and_green_show_those(renderer):
    image = touchup.Image.from_planes(nv12(81, 90, 240), "nv12", matrix="bt601")
    assert np.abs(shown(renderer, image) - (255, 0, 0, 255)).max() <= 1
    image.update_planes(nv12(173, 42, 26), "nv12", [(0, 0, 4, 4)])
    pixels = shown(renderer, image)
    assert np.abs(pixels[:4, :4] - (0, 255, 0, 255)).max() <= 1
    assert np.abs(pixels[:, 6:] - (255, 0, 0, 255)).max() <= 1


def test_planes_of_the_wrong_kind_are_refused():
    luma, chroma = nv12(16, 128, 128)
    for planes, error, words in [
        ([luma], TypeError, "a list of 2"),
        ([luma, chroma[:4]], touchup.ShapeError, r"planes\[1\]"),
        ([luma.astype(float), chroma], TypeError, "uint8"),
    ]:
        with pytest.raises(error, match=words):
            touchup.Image.from_planes(planes, "nv12")
    with pytest.raises(touchup.ShapeError, match="4 x 4"):
        touchup.Image(np.zeros((4, 4), np.uint8)).update_planes([luma, chroma], "nv12")


def test_one_update_copies_many_rectangles(renderer):
    image, expected = touchup.Image(np.zeros((6, 8), np.uint8)), np.zeros((6, 8))
    image.update_rects(np.full((6, 8), 200, np.uint8), [(0, 0, 2, 2), (5, 4, 99, 99)])
    expected[:2, :2] = expected[4:, 5:] = 200
    assert (shown(renderer, image)[:, :, 0] == expected).all()
    with pytest.raises(touchup.ShapeError, match="8 x 6"):
        image.update_rects(np.zeros((2, 2), np.uint8), [(0, 0, 2, 2)])
