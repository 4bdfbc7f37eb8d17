"""Unscaled images on top of each other, and opaque windows with round corners."""

import numpy as np
import pytest
from support import recorded

import touchup

SIZE = 170, 50


@pytest.mark.parametrize("seed", range(4))
def test_stacked_images_blend_as_porter_and_duff_say(renderer, seed):
    random, scene, expected = np.random.default_rng(seed), touchup.Scene(), np.zeros((50, 170, 3))
    for index in range(2 + seed):
        x, y = random.integers(0, 30, 2) * bool(index)
        pixels = random.integers(0, 256, (50 - y, 170 - x, 4), np.uint8)
        alpha, opacity = (
            (random.choice(["straight", "premultiplied"]), random.choice([1, 0.6])) if index else ("opaque", 1)
        )
        cover = pixels[..., 3:] / 255 if index else 1
        colors = pixels[..., :3] * (cover if alpha == "straight" else 1)
        if alpha == "premultiplied":
            colors = pixels[..., :3] = (colors * cover).astype(np.uint8)
        expected[y:, x:] = opacity * colors + (1 - opacity * cover) * expected[y:, x:]
        scene.draw_image(touchup.Image(pixels, alpha=str(alpha)), (x, y, *SIZE), opacity=opacity)
    with renderer.target(*SIZE, format="bgra8") as target:
        renderer.submit(scene, target, [(0, 0, 3, 50), (5, 0, 170, 50)])
        renderer.submit(scene, target, [(3, 0, 5, 50)])
        assert np.abs(target.to_numpy()[..., 2::-1] - expected).max() <= 0.52


@pytest.mark.parametrize("scale", [1, 1.25])
def test_a_window_with_round_corners_hides_what_is_behind_its_middle(renderer, scale):
    video = touchup.Image(np.zeros(SIZE[::-1], np.uint8))
    with renderer.canvas(*SIZE) as canvas:
        canvas.add(recorded("draw_image", video))
        window = canvas.group((scale, 0, 0, scale, 0, 0))
        window.set_clip(touchup.Path.rect((4, 0, 130, 40), 8))
        canvas.add(recorded("fill_rect", (0, 0, 200, 99), "blue"), parent=window)
        canvas.render()
        video.update(np.full((10, 100), 255, np.uint8), 20, 15)
        assert canvas.render().damage == []
        video.update(np.full(SIZE[::-1], 255, np.uint8))
        canvas.render()
        pixels = canvas.to_numpy()
        assert (pixels[..., 2] == 255).all()
        assert (pixels[[0, 20], 6, 0] == [255, 0]).all()
