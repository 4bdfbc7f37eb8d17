"""Views, turned buffers, ages, and what paces a host's loop."""

import os
import select
import subprocess
import sys
from typing import get_args

import numpy as np
import pytest

import touchup


@pytest.fixture
def canvas(renderer, scene):
    scene.fill("M1 1 H5 V9 H1 Z", "red")
    return renderer.canvas(30, 40, background="transparent")


@pytest.mark.parametrize("value", range(8))
def test_a_turned_buffer_holds_the_upright_pixels_turned(renderer, canvas, scene, value):
    transform = get_args(touchup.OutputTransform)[value]
    canvas.add(scene)
    canvas.render()
    expected = np.rot90(canvas.to_numpy() if value < 4 else np.fliplr(canvas.to_numpy()), value).copy()
    expected[..., 3] = 255
    wrapped = renderer.wrap(np.zeros_like(expected), alpha="opaque", output_transform=transform)
    for target in wrapped, renderer.target(*wrapped.size, alpha="opaque", output_transform=transform):
        canvas.render(target)
        assert target.output_transform == transform
        assert (target.to_numpy() == expected).all() and (np.asarray(target.to_pillow()) == expected).all()


def test_a_view_reaches_buffers_by_their_age(renderer, canvas, scene):
    chunk, buffers = canvas.add(scene), np.zeros((2, 40, 30, 4), np.uint8)
    chunk.snapped = True
    target = renderer.wrap(buffers[0])
    with canvas.add_view(1, 1, transform=(2, 0, 0, 2, 0, 0), background="black") as view:
        assert (view.transform[0], view.background[:], view.size) == (2, (0, 0, 0, 255), (1, 1))
        view.resize(30, 40)
        view.transform, view.background = (1.25, 0, 0, 1.25, 0, 0), "transparent"
        assert chunk.snapped and view.hit_test((6, 11)).chunk == chunk
        assert view.pending_damage(target) == [(0, 0, 30, 40)]
        for step in range(3):
            chunk.transform = (1, 0, 0, 1, 0, 8 * step)
            frame = view.render(target, pixels=buffers[step % 2], age=0 if step < 2 else 2, max_rects=1)
        assert (frame.damage, frame.changes) == ([(1, 1, 6, 31)], [(1, 11, 6, 31)])
        assert (buffers[0, 21:31, 1:6] == (255, 0, 0, 255)).all() and buffers[0].any(axis=2).sum() == 50
        with pytest.raises(touchup.ArgumentError, match="age"):
            canvas.render(age=1)
        with pytest.raises(touchup.ArgumentError, match="pixels"):
            canvas.render(pixels=buffers[0])
        with pytest.raises(touchup.ShapeError, match="pixels"):
            view.render(target, pixels=buffers[0, 1:])
    assert view.closed


def test_a_frame_can_be_polled_as_a_file(renderer, canvas):
    frame = canvas.render(wait=False)
    fd = renderer.completion_fd(frame)
    assert select.select([fd], [], [], 300)[0] and renderer.poll(frame)
    os.close(fd)


def test_an_adapter_is_chosen_and_its_pipelines_cached(renderer, tmp_path):
    vendor, device = renderer.device_ids
    options = {"low_power": True, "vendor_id": vendor, "device_id": device, "pipeline_cache": tmp_path / "new"}
    first, second = (touchup.Renderer(renderer.backend, pipeline_build="on-demand", **options) for _ in range(2))
    assert first.device_name == renderer.device_name and first.pipeline_info.cached_bytes == 0
    missing, stalls, cached_bytes = second.pipeline_info
    assert (missing > 0) == (cached_bytes > 0) == (renderer.backend == "gpu") and stalls == 0


def test_a_process_can_exit_while_pipelines_are_built():
    script = """
import ctypes, touchup
canvas = touchup.Renderer("gpu", pipeline_build="background").canvas(8, 8)
canvas.render(wait=False)
ctypes.CDLL(None).exit(7)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=300, check=False).returncode == 7


def test_snapping_by_size_rounds_the_origin_and_the_size(renderer):
    canvas, scene = renderer.canvas(20, 4, "transparent"), touchup.Scene()
    scene.fill_rect((0, 0, 5, 3), "black")
    chunk, canvas.view = canvas.add(scene, (1, 0, 0, 1, 5, 0)), (1.25, 0, 0, 1.25, 0, 0)
    for snapped, width in ("size", 6), (True, 7):
        chunk.snapped = snapped
        canvas.render()
        assert chunk.snapped == snapped
        assert canvas.to_numpy()[1, :, 3].tolist() == [0] * 6 + [255] * width + [0] * (14 - width)
    with pytest.raises(touchup.ArgumentError, match="snapped"):
        chunk.snapped = "sized"


def test_a_hollow_shadow_lies_only_outside_its_box(renderer):
    canvas, scene = renderer.canvas(40, 40, "transparent"), touchup.Scene()
    scene.box_shadow((10, 10, 30, 30), 0, radius=(8, 0, 0, 0), offset=(0, 3), spread=2, hollow=True)
    canvas.add(scene)
    canvas.render()
    alpha = canvas.to_numpy()[:, :, 3]
    assert alpha[:, 20].tolist() == [0] * 30 + [255] * 5 + [0] * 5
    assert (alpha[11, 8], alpha[11, 31]) == (0, 255)
