import numpy as np
import pytest
from support import HEIGHT, RED, WIDTH, picture_of, python_blocks, recorded, run_python

import touchup


def test_objects_outlive_their_device():
    renderer = touchup.Renderer("gpu")
    canvas = renderer.canvas(WIDTH, HEIGHT)
    chunk = canvas.add(recorded("fill_rect", (0, 0, 9, 9), RED))
    canvas.render()
    renderer.lose_device()
    for call in (canvas.render, canvas.to_numpy, renderer.trim, lambda: renderer.target(8, 8)):
        with pytest.raises(touchup.DeviceLostError):
            call()
    for shift, backend in enumerate(["gpu", "cpu"]):
        chunk.transform = (1, 0, 0, 1, shift, 0)
        renderer.recover(backend)
        assert (renderer.backend, canvas.render().damage) == (backend, [(0, 0, WIDTH, HEIGHT)])
        assert np.array_equal(canvas.to_numpy(), picture_of(((shift, 0, shift + 9, 9), RED)))


def test_a_read_gives_up_after_the_timeout(scene):
    renderer = touchup.Renderer("gpu")
    target = renderer.target(512, 512)
    scene.fill_circles(np.random.default_rng(1).uniform(0, 512, (2000, 2)), 9, "red")
    renderer.set_timeout(0)
    # The GPU may win a race, but not every one.
    with pytest.raises(touchup.WaitTimeoutError):
        for _ in range(100):
            renderer.submit(scene, target, wait=False)
            target.to_numpy()
    renderer.set_timeout(None)
    assert (target.to_numpy() == RED).all(axis=2).any()
    with pytest.raises(touchup.ArgumentError, match="timeout"):
        renderer.set_timeout(-1)


def test_the_errors_page_is_one_program(tmp_path):
    run_python("\n".join(python_blocks("docs/errors.md")), cwd=tmp_path)
