"""docs/clusters.md, on two worker processes."""

import json
import os
import pickle
import textwrap

import numpy as np
import pytest
from dask.sizeof import sizeof
from PIL import Image
from support import CPU, python_blocks, recorded, run_python

import touchup

# Every process of the cluster loads this first.
LOOPBACK_ONLY = """
import sys

def check(event, arguments):
    if event in ("socket.connect", "socket.bind") and isinstance(arguments[1], tuple):
        assert arguments[1][0] == "127.0.0.1", arguments[1]

sys.addaudithook(check)
"""

# This goes on inside the page's last `with`, since a cluster takes seconds to start.
MORE = """
import json, os, pickle, sys
from pathlib import Path

def kept(scene):
    import tiles
    return os.getpid(), id(tiles._kept.canvas), scene is tiles._kept.scene, sys.getsizeof(scene)

Path("first.pickle").write_bytes(pickle.dumps(scene))
second = pickle.loads(Path("second.pickle").read_bytes())
np.save("second.npy", render(client, second, 600, 400))

shared, seen = client.scatter(scene, broadcast=True, hash=False), {}
for worker in client.nthreads():
    for x in 0, TILE:
        client.submit(render_tile, shared, x, 0, workers=worker, pure=False).result()
        seen.setdefault(worker, []).append(client.submit(kept, shared, workers=worker, pure=False).result())
print(json.dumps([list(seen.values()), client.nbytes([shared.key], summary=False)[shared.key]]))
"""


def whole(scene, width, height):
    with CPU.target(width, height) as target:
        CPU.submit(scene, target, background="white")
        return target.to_numpy()


def across_the_seams(font):
    scene = touchup.Scene()
    scene.fill_rect((10, 10, 590, 390), touchup.LinearGradient((0, 0), (600, 400), ["gold", "skyblue"]))
    scene.stroke("M20 380 C200 -200 400 600 580 20", "navy", 7, dash=(20, 9))
    scene.text("Across the seams", font, 40, 150, 270)
    scene.draw_image(touchup.Image(np.arange(64 * 3, dtype=np.uint8).reshape(8, 8, 3)), (480, 220, 560, 300))
    with scene.layer(filter=touchup.Filter.blur(5)):
        scene.fill_rect((200, 100, 254, 200), "crimson")
    return scene


def test_tiles_from_two_workers_are_one_whole_render(tmp_path, font):
    worker, client = python_blocks("docs/clusters.md")
    second = across_the_seams(font)
    (tmp_path / "tiles.py").write_text(worker)
    (tmp_path / "sitecustomize.py").write_text(LOOPBACK_ONLY)
    (tmp_path / "second.pickle").write_bytes(pickle.dumps(second))
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])]),
        "PYTHONWARNINGS": "ignore:Port 8787 is already in use",
        "DASK_TEMPORARY_DIRECTORY": str(tmp_path),
        "DASK_LOGGING__DISTRIBUTED": "critical",
        "OPENBLAS_NUM_THREADS": "1",
    }
    printed = run_python(client + textwrap.indent(MORE, 8 * " "), cwd=tmp_path, env=environment)

    first = pickle.loads((tmp_path / "first.pickle").read_bytes())
    with Image.open(tmp_path / "tiles.png") as tiles:
        assert np.array_equal(tiles.convert("RGBA"), whole(first, 1000, 700))
    assert np.array_equal(np.load(tmp_path / "second.npy"), whole(second, 600, 400))

    workers, scheduled_bytes = json.loads(printed)
    assert len({tasks[0][0] for tasks in workers}) == 2
    for earlier, later in workers:
        _, _, is_the_same_scene, size = later
        assert earlier == later and is_the_same_scene
        assert scheduled_bytes == pytest.approx(size, rel=0.1)
    assert scheduled_bytes > 5000 * 16


@pytest.mark.parametrize("count", [10_000, 200_000])
def test_dask_weighs_a_scene_by_its_points(count):
    points = np.random.default_rng(1).uniform(0, 500, (count, 2))
    assert points.nbytes <= sizeof(recorded("stroke", points, "black")) <= 1.2 * points.nbytes


def test_dask_weighs_an_image_once():
    pixels, scene = np.zeros((500, 500, 4), np.uint8), touchup.Scene()
    assert sizeof(scene) < 1000
    image = touchup.Image(pixels)
    for x in range(5):
        scene.draw_image(image, (x, 0, x + 9, 9))
    assert sizeof(scene) == pytest.approx(pixels.nbytes, rel=0.01)
