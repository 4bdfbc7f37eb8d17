"""`chunks_in`, hit tests and bounds on random canvases, against each chunk's pixels."""

import numpy as np
import pytest
from random_trees import ERASERS, SIDE, placement, shape, tree
from support import CPU, recorded

from touchup import Transform

# The pictures have finer pixels than the view, and reach beyond it.
FINER, MARGIN = 2, 24
TO_PICTURE = Transform.scale(FINER) @ Transform.translate(MARGIN, MARGIN)
PICTURE_SIDE = FINER * (SIDE + 2 * MARGIN)


def grown(mask):
    for axis in (0, 1):
        mask = mask | np.roll(mask, 1, axis) | np.roll(mask, -1, axis)
    return mask


def sure_and_possible(canvas):
    canvas.render()
    alpha = canvas.to_numpy()[..., 3]
    return ~grown(alpha < 30), grown(alpha > 0)


def blank(view=None):
    canvas = CPU.canvas(PICTURE_SIDE, PICTURE_SIDE, "transparent")
    canvas.view = TO_PICTURE @ view
    return canvas


def inks(root, view):
    """For each node with a scene, what is left of its ink when all others paint nothing, but still erase."""
    canvas, found = blank(view), {}
    root.add_to(canvas)
    erasing = {inner for node in root.nodes() if node.blend in ERASERS for inner in node.nodes()}
    leaves = [node for node in root.nodes() if node.draws and node not in erasing]
    for node in leaves:
        node.chunk.replace(node.scene("transparent"))
    for node in leaves:
        node.chunk.replace(node.scene("black"))
        found[node] = sure_and_possible(canvas)
        node.chunk.replace(node.scene("transparent"))
    return found


def asked_and_inks(seed):
    """Odd seeds ask a further view. Most canvases have edits that no render has seen."""
    random = np.random.default_rng(seed)
    root, view = tree(random, ERASERS, tilts=0.2 * (seed % 3 == 0)), placement(random)
    pixels, canvas = inks(root, view), CPU.canvas(SIDE, SIDE)
    root.add_to(canvas)
    if seed % 2:
        asked = canvas.add_view(SIDE, SIDE, view)
    else:
        asked, canvas.view = canvas, view
    moved = [root.nodes()[index] for index in random.integers(len(root.nodes()), size=seed % 4)]
    for node in moved:
        node.chunk.transform = Transform.translate(500, 300)
    canvas.render()
    for node in moved:
        node.chunk.transform = node.transform
    return random, asked, {node.chunk: masks for node, masks in pixels.items()}


def check(found, expected):
    """`expected` has, for each chunk in order, whether it must be found and whether it may be."""
    assert found == [chunk for chunk in expected if chunk in found]
    wrong = [at for at, (chunk, (must, may)) in enumerate(expected.items()) if not must <= (chunk in found) <= may]
    assert not wrong, [(at, *list(expected.values())[at]) for at in wrong]


@pytest.mark.parametrize("seed", range(30))
def test_a_lasso_finds_the_chunks_whose_pixels_it_touches_or_holds(seed):
    random, asked, pixels = asked_and_inks(seed)
    for size in (6, 12, 20, 30, 45, 70):
        lasso, picture = shape(random, size), blank()
        picture.add(recorded("fill", lasso, "black"))
        inside, near = sure_and_possible(picture)
        touched = {it: ((sure & inside).any(), (maybe & near).any()) for it, (sure, maybe) in pixels.items()}
        held = {
            it: (sure.any() and not (maybe & ~inside).any(), maybe.any() and not (sure & ~near).any())
            for it, (sure, maybe) in pixels.items()
        }
        check(asked.chunks_in(lasso), touched)
        check(asked.chunks_in(lasso, contained=True), held)


@pytest.mark.parametrize("seed", range(30, 60))
def test_a_point_hits_the_chunks_that_have_pixels_there(seed):
    random, asked, pixels = asked_and_inks(seed)
    for point in random.uniform(15, SIDE - 15, (60, 2)):
        x, y = TO_PICTURE.map(point).astype(int)
        hits = asked.hit_test_all(point)
        check(
            [hit.chunk for hit in hits[::-1]], {it: (sure[y, x], maybe[y, x]) for it, (sure, maybe) in pixels.items()}
        )
        assert asked.hit_test(point) == next(iter(hits), None)
        assert {hit.chunk for hit in hits} <= {hit.chunk for hit in asked.hit_test_all(point, 3)}


@pytest.mark.parametrize("seed", range(10))
def test_bounds_hold_a_chunks_pixels(seed):
    root = tree(np.random.default_rng(seed), ERASERS, tilts=0.2)
    for node, (sure, _) in inks(root, None).items():
        points = TO_PICTURE.inverse().map(np.argwhere(sure)[:, ::-1] + 0.5)
        chunk = node.chunk
        while chunk and len(points):
            assert (chunk.bounds[:2] <= points.min(0)).all() and (points.max(0) <= chunk.bounds[2:]).all()
            chunk = chunk.parent
