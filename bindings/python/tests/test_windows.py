"""Windows of XCB, on an X server of their own."""

from ctypes import byref, c_uint32

import numpy as np
import pytest
from xcb_window import xcb_window

import touchup

WIDTH_AND_HEIGHT = 12


@pytest.fixture
def window():
    with xcb_window(90, 60) as opened:
        yield opened


@pytest.fixture(scope="module")
def gpu():
    with touchup.Renderer("gpu") as opened:
        yield opened


def test_it_follows_edits_present_modes_and_sizes(gpu, window, scene):
    scene.fill("M0 0 h10 v20 h-10 z", "red")
    canvas = gpu.canvas(90, 60, background="navy")
    chunk = canvas.add(scene)
    with gpu.window(window.description, 90, 60) as target:
        assert canvas.render(target).presented
        for step, mode in enumerate(["immediate", "mailbox", "fifo"], 1):
            target.set_present_mode(mode)
            chunk.transform = (1, 0, 0, 1, 20 * step, 0)
            frame = canvas.render(target, profile=True)
            assert (frame.presented, frame.damage_pixels, frame.timing.sparse_written_pixels) == (True, 400, 400)
            assert frame.timing.other_wait_us > 0, "the time spent on the swapchain"
            canvas.render()
            assert window.comes_to_show(canvas.to_numpy())
        assert not canvas.render(target).presented

        # A frame may come between the window's resize and the host's learning of it.
        window.request("configure_window", window.xid, WIDTH_AND_HEIGHT, byref((c_uint32 * 2)(131, 77)))
        canvas.render(target, full=True)
        target.resize_window(131, 77)
        canvas.resize(131, 77)
        assert canvas.render(target).presented
        canvas.render()
        assert window.comes_to_show(canvas.to_numpy())


def test_it_comes_back_after_a_recovery(window, scene):
    scene.fill("M0 0 h10 v20 h-10 z", "red")
    renderer = touchup.Renderer("gpu")
    with renderer, renderer.canvas(90, 60) as canvas, renderer.window(window.description, 90, 60) as target:
        canvas.render(target)
        renderer.lose_device()
        canvas.add(scene)
        with pytest.raises(touchup.DeviceLostError):
            canvas.render(target)
        renderer.recover("cpu")
        with pytest.raises(touchup.UnsupportedError, match="CPU"):
            canvas.render(target)
        renderer.recover("gpu")
        assert canvas.render(target).presented
        canvas.render()
        assert window.comes_to_show(canvas.to_numpy())


def test_it_shows_a_turned_picture(gpu, window, scene):
    scene.fill("M0 0 h10 v20 h-10 z", "red")
    gpu.submit(scene, upright := gpu.target(60, 90))
    with gpu.window(window.description, 90, 60, alpha="opaque", output_transform="rotate90") as target:
        gpu.submit(scene, target)
        assert window.comes_to_show(np.rot90(upright.to_numpy()))


def test_a_window_that_is_gone_is_an_error_and_the_renderer_lives_on(gpu, window, scene):
    with gpu.window(window.description, 90, 60) as target:
        gpu.submit(scene, target)
        window.request("destroy_window", window.xid)
        target.resize_window(50, 50)
        for _ in range(2):
            with pytest.raises(touchup.WindowLostError):
                gpu.submit(scene, target)
    gpu.submit(scene, other := gpu.target(4, 4), background="red")
    assert (other.to_numpy() == (255, 0, 0, 255)).all()
    with pytest.raises(touchup.UnsupportedError, match="CPU"):
        touchup.Renderer("cpu").window(window.description, 90, 60)
