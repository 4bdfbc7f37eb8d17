"""Submits that draw over the pixels that a target holds."""

import numpy as np
import pytest
from support import recorded

import touchup

TURNS = ["normal", "rotate90", "rotate180", "flipped", "flipped270"]


def photo(dtype=np.uint8, opaque=True):
    most = np.iinfo(dtype).max
    pixels = np.random.default_rng(3).integers(0, most + 1, (20, 36, 4), dtype)
    if opaque:
        pixels[..., 3] = most
    return pixels


def test_a_submit_can_draw_over_what_is_there(renderer):
    pixels = np.full((8, 8, 4), (0, 0, 200, 255), np.uint8)
    renderer.submit(recorded("fill_rect", (0, 0, 4, 8), (255, 0, 0, 128)), renderer.wrap(pixels), background=None)
    assert np.abs(pixels[4, (2, 6)] - np.array([(128, 0, 100, 255), (0, 0, 200, 255)])).max() <= 1


@pytest.mark.parametrize(
    ("dtype", "opaque", "options"),
    [
        (np.uint8, False, {}),
        (np.uint8, True, {"format": "bgra8", "alpha": "opaque"}),
        (np.uint8, False, {"alpha": "premultiplied"}),
        (np.uint8, True, {"blend_space": "linear"}),
        (np.uint8, True, {"color_space": "display-p3"}),
        (np.uint16, True, {}),
    ],
)
def test_pixels_that_nothing_is_drawn_on_keep_their_bytes(renderer, dtype, opaque, options):
    pixels = photo(dtype, opaque)
    expected = pixels.copy()
    renderer.submit(recorded("fill_rect", (0, 0, 4, 4), "white"), renderer.wrap(pixels, **options), background=None)
    expected[:4, :4] = np.iinfo(dtype).max
    shows = expected[..., 3] > 0
    assert (pixels == expected)[shows].all()


def test_only_the_damage_is_drawn_on_and_overlaps_only_once(renderer):
    pixels = photo()
    expected = pixels.astype(float)
    rects = [(-5, 2, 12, 9), (8, 5, 20, 15), *((x, 17, x + 1, 18) for x in range(0, 36, 2))]
    inside = np.zeros(pixels.shape[:2], bool)
    for x0, y0, x1, y1 in rects:
        inside[y0:y1, max(x0, 0) : x1] = True
    renderer.submit(recorded("fill_rect", (0, 0, 99, 99), (0, 0, 0, 51)), renderer.wrap(pixels), rects, None)
    expected[inside, :3] *= 0.8
    assert np.abs(pixels - expected).max() <= 0.5


@pytest.mark.parametrize("turn", TURNS)
def test_trails_build_up_in_a_turned_target(renderer, turn):
    whole = touchup.Scene()
    with (
        renderer.target(36, 20, output_transform=turn) as own,
        renderer.wrap(np.zeros((20, 36, 4), np.uint8), output_transform=turn) as wrapped,
    ):
        for step, color in enumerate(["red", "green", "blue"]):
            whole.draw(scene := recorded("fill_rect", (3 * step, step, 3 * step + 5, 9), color))
            for target in (own, wrapped):
                renderer.submit(scene, target, background=None)
        trails = [target.to_numpy() for target in (own, wrapped)]
        renderer.submit(whole, own, background="transparent")
        assert (trails == own.to_numpy()).all()


def test_blends_and_backdrops_see_the_pixels(renderer, scene):
    pixels = np.full((20, 36, 4), 255, np.uint8)
    pixels[:, 18:, :3] = 0
    scene.fill_rect((0, 0, 36, 4), "red", blend="difference")
    with scene.layer(clip=(0, 14, 36, 20), backdrop_blur=2):
        pass
    renderer.submit(scene, renderer.wrap(pixels), [(0, 0, 36, 4), (0, 14, 18, 20)], None)
    assert (pixels[1, [2, 30], :3] == [(0, 255, 255), (255, 0, 0)]).all()
    # The normal distribution, a quarter of a deviation from the step. Past it, nothing is written.
    assert np.abs(pixels[17, [17, 18], 0] - np.array([0.599 * 255, 0])).max() <= 5


def test_it_draws_over_a_canvas_which_then_repaints(renderer):
    with renderer.canvas(36, 20, "blue") as canvas:
        canvas.render()
        renderer.submit(recorded("fill_rect", (0, 0, 4, 4), "red"), canvas.target, background=None)
        assert (canvas.to_numpy()[2, [2, 6], :3] == [(255, 0, 0), (0, 0, 255)]).all()
        canvas.render()
        assert (canvas.to_numpy() == (0, 0, 255, 255)).all()


def test_a_target_with_a_colour_transform_is_refused(renderer, scene):
    with renderer.target(8, 8) as target:
        target.set_color_transform(matrix=np.eye(3))
        with pytest.raises(touchup.ArgumentError, match="colour transform"):
            renderer.submit(scene, target, background=None)
