"""Drivers with the least limits, and drivers that round towards zero."""

import logging
from collections.abc import Iterator

import numpy as np
import pytest
from numpy.typing import NDArray

import touchup


@pytest.fixture
def least_gpu(monkeypatch: pytest.MonkeyPatch) -> Iterator[touchup.Renderer]:
    monkeypatch.setenv("TOUCHUP_DRIVER", "minimum discrete")
    # This takes no software driver.
    with touchup.Renderer("auto") as renderer:
        assert renderer.backend == "gpu"
        yield renderer


def numbered(width: int, height: int, blue: int = 0) -> NDArray[np.uint8]:
    """An opaque picture whose red and green follow from a pixel's place."""
    pixels = np.full((height, width, 4), (0, 0, blue, 255), np.uint8)
    pixels[..., 0] = np.arange(width) % 251
    pixels[..., 1] = np.arange(height)[:, None] % 241
    return pixels


def test_the_limits_are_lowered(least_gpu: touchup.Renderer) -> None:
    with pytest.raises(touchup.LimitError, match="4096"):
        least_gpu.target(4097, 1)


def test_more_clips_than_a_workgroup_has_threads_are_matched(least_gpu: touchup.Renderer) -> None:
    # Each clip has a start and an end, and holds a whole tile.
    scene = touchup.Scene()
    expected = np.full((8 * 32, 16 * 32), 255)
    for y, x in np.ndindex(8, 16):
        with scene.layer(clip=touchup.Path.rect((32 * x, 32 * y, 32 * x + 24, 32 * y + 24), radius=0.01)):
            scene.fill_rect((0, 0, 512, 256), "black")
        expected[32 * y : 32 * y + 24, 32 * x : 32 * x + 24] = 0
    least_gpu.set_route("clip_single_group", True)
    target = least_gpu.target(512, 256)
    timing = least_gpu.submit(scene, target, profile=True).timing
    assert timing and timing.clip_single_group_full_selected_attempts == 1
    assert np.abs(target.to_numpy()[..., 0] - expected).max() <= 2


def test_a_photo_that_no_buffer_holds_is_shown(least_gpu: touchup.Renderer) -> None:
    photo = numbered(8000, 6000)
    scene = touchup.Scene()
    scene.draw_image(touchup.Image.wrap(photo, alpha="opaque"))
    with least_gpu.canvas(640, 480) as canvas:
        chunk = canvas.add(scene)
        for x, y in [(3000, 2000), (3010, 2025), (7360, 5520)]:
            chunk.transform = (1, 0, 0, 1, -x, -y)
            canvas.render()
            assert np.array_equal(canvas.to_numpy(), photo[y : y + 480, x : x + 640])


def test_photos_that_a_buffer_holds_one_at_a_time_stay_on_the_gpu(least_gpu: touchup.Renderer) -> None:
    photos = [numbered(4200, 4200, blue) for blue in (0, 255)]
    scene = touchup.Scene()
    for left, photo in zip((0, 300), photos, strict=True):
        with scene.layer(clip=(left, 0, left + 200, 16)):
            scene.draw_image(touchup.Image.wrap(photo, alpha="opaque"), (left, 0))
    target = least_gpu.target(512, 16)
    timing = least_gpu.submit(scene, target, profile=True).timing
    assert timing and timing.gpu_timestamp_pass_count == 2
    assert np.array_equal(target.to_numpy()[:, :200], photos[0][:16, :200])
    assert np.array_equal(target.to_numpy()[:, 300:500], photos[1][:16, :200])


def test_draws_that_no_buffer_holds_are_shown(least_gpu: touchup.Renderer) -> None:
    # A record takes 64 bytes, so 33 layers of a draw for each pixel of a bin take over 128 MiB.
    corners = np.indices((256, 256)).reshape(2, -1)[::-1].T
    picture = numbered(256, 256)
    layer, scene = touchup.Scene(), touchup.Scene()
    layer.fill_rects(np.hstack([corners, corners + 1]), picture.reshape(-1, 4))
    for _ in range(33):
        scene.draw(layer)
    target = least_gpu.target(256, 256)
    timing = least_gpu.submit(scene, target, profile=True).timing
    assert timing and timing.gpu_timestamp_pass_count == 0
    assert np.array_equal(target.to_numpy(), picture)


def every_use_of_floats() -> touchup.Scene:
    random = np.random.default_rng(1)
    stops = ["red", "#00ff0080", "blue"]
    turned = (0.93, 0.37, -0.41, 0.88, 31.3, -17.9)
    paints: list[touchup.Paint] = [
        "#208040",
        touchup.LinearGradient((3, 5), (241, 199), ["black", "white"]),
        touchup.LinearGradient((3, 5), (9.1, 8.3), stops, "reflect"),
        touchup.RadialGradient((120, 130), 9, stops, "repeat", start=(123, 127)),
        touchup.SweepGradient((101, 77), stops),
        touchup.ImagePaint(random.integers(0, 256, (9, 9, 4), np.uint8), transform=turned, extend="repeat"),
    ]
    scene = touchup.Scene()
    with scene.layer(color_matrix=np.eye(4, 5) + random.uniform(-0.1, 0.1, (4, 5))):
        scene.box_shadow((20, 30, 230, 220), 9.3, radius=31)
    for paint in paints:
        for _ in range(6):
            scene.fill(touchup.Path(random.uniform(-40, 300, (3, 2))), paint, transform=turned)
    # Its lines are long enough that their lengths must be rounded too.
    scene.fill("M-9000.3 -7001.7 L9200.1 7300.9 L9201.3 7296.2 Z", "black")
    return scene


@pytest.mark.parametrize("traits", ["", "truncating"])
def test_the_bytes_do_not_depend_on_how_the_driver_rounds(
    traits: str, monkeypatch: pytest.MonkeyPatch, caplog: pytest.LogCaptureFixture
) -> None:
    def pictures(renderer: touchup.Renderer) -> list[NDArray[np.uint8]]:
        """A frame, and one that scrolls it."""
        with renderer, renderer.canvas(256, 256) as canvas:
            canvas.add(every_use_of_floats())
            canvas.render()
            first = canvas.to_numpy()
            canvas.view = (1, 0, 0, 1, 0, -9)
            canvas.render()
            return [first, canvas.to_numpy()]

    monkeypatch.setenv("TOUCHUP_DRIVER", traits)
    caplog.set_level(logging.INFO, "touchup")
    touchup.set_log_level("info")
    try:
        painted = pictures(touchup.Renderer("gpu"))
    finally:
        touchup.set_log_level(None)
    assert np.array_equal(painted, pictures(touchup.Renderer("cpu")))
    assert "on the CPU" not in caplog.text
    assert ("round in integers" in caplog.text) == bool(traits)
