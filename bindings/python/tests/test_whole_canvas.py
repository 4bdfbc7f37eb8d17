"""A canvas or a view as one scene."""

import pickle

import numpy as np
import pytest
from random_trees import ERASERS, SIDE, placement, tree
from support import CPU, FONT_FILE, RED, recorded

import touchup
from touchup import Scene


def shown(canvas):
    canvas.render()
    return canvas.to_numpy().astype(int)


def redrawn(scene, renderer=CPU):
    canvas = renderer.canvas(*scene.size, "transparent")
    canvas.add(scene)
    return shown(canvas)


@pytest.mark.parametrize("seed", range(60))
def test_the_scene_draws_what_the_canvas_shows(seed):
    random = np.random.default_rng(seed)
    blends = *ERASERS, "multiply", "xor", "backdrop", "backdrop"
    root = tree(random, blends, alphas=(255, 130), fades=0.3, tilts=0.1 * (seed % 2), blurs=0.1)
    canvas = CPU.canvas(SIDE, SIDE - 9, ["khaki", "transparent", (0, 90, 200, 128)][seed % 3])
    root.add_to(canvas)
    canvas.view = placement(random)
    scene = canvas.to_scene()
    for copy in scene, pickle.loads(pickle.dumps(scene)):
        # Perspective is composed in another order, which can change a last digit.
        assert np.abs(redrawn(copy) - shown(canvas)).max() <= seed % 2


def test_a_faded_chunks_backdrop_still_sees_what_lies_under_it(renderer):
    canvas, glass = renderer.canvas(32, 32), Scene()
    canvas.add(recorded("fill_rect", (0, 0, 16, 32), "black"))
    with glass.layer((4, 4, 28, 28), backdrop_blur=3):
        glass.fill_rect((4, 4, 8, 8), RED)
    canvas.add(glass).opacity = 0.5
    data, pixels = canvas.to_scene().to_bytes(), shown(canvas)
    # Half of a blur that is nearly half white there.
    assert 45 < pixels[16, 15, 0] < 64
    assert b"thru" in data
    assert np.array_equal(redrawn(Scene.from_bytes(data), renderer), pixels)


@pytest.mark.parametrize("snapped", [False, True, "size"])
def test_a_view_gives_its_own_size_background_and_transform(snapped):
    canvas, scene = CPU.canvas(8, 8), recorded("fill_rect", (1, 1, 10, 10), RED)
    scene.stroke("M2 5H9", "blue", 2, width_units="pixels")
    group = canvas.group((1, 0, 0, 1, 0.3, 0.2))
    group.set_clip((0, 0, 8.4, 20))
    group.snapped = canvas.add(scene, parent=group).snapped = snapped
    view, target = canvas.add_view(40, 30, (2.5, 0, 0, 2.5, 3, 0), "teal"), CPU.target(40, 30)
    view.render(target)
    assert view.to_scene().size == (40, 30)
    assert np.array_equal(redrawn(view.to_scene()), target.to_numpy())


def test_it_is_a_snapshot_that_keeps_tags_and_what_lies_beyond_the_edges():
    canvas = CPU.canvas(8, 8, "transparent")
    assert canvas.to_scene().hit_test((4, 4)) is None
    chunk = canvas.add(recorded("fill_rect", (0, 0, 5, 5), RED, tag=9), (1, 0, 0, 1, 100, 0))
    scene = canvas.to_scene()
    chunk.remove()
    canvas.close()
    assert scene.bounds == (100, 0, 105, 5)
    assert scene.hit_test((102, 2)).tag == 9


def test_a_font_and_an_image_are_sent_once(renderer):
    canvas, noise = renderer.canvas(64, 64), np.random.default_rng(0).integers(0, 256, (256, 256, 3), np.uint8)
    font, image = touchup.Font(FONT_FILE), touchup.Image(noise)
    for row in range(4):
        scene = Scene()
        scene.text(f"Hi {row}", font, 14, 0, 14)
        scene.draw_image(image, (40, 0, 50 + row, 10))
        canvas.add(scene, (1, 0, 0, 1, 0, 15 * row))
    data = pickle.dumps(canvas.to_scene())
    assert len(data) < FONT_FILE.stat().st_size + 4 * 256**2 + 10_000
    assert np.array_equal(redrawn(pickle.loads(data), renderer), shown(canvas))


def test_an_exported_svg_is_made_of_shapes(renderer):
    canvas = renderer.canvas(64, 64)
    canvas.add(recorded("stroke", [(5, 5), (50, 9), (30, 50)], "black", 3, cap="round", join="round"))
    text = canvas.to_svg()
    assert "<image" not in text
    assert np.abs(redrawn(Scene.from_svg(text), renderer) - shown(canvas)).max() <= 8
