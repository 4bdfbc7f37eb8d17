"""Isolated chunks, against the same layers in a scene and against a canvas that is painted once."""

import numpy as np
import pytest
from random_trees import ERASERS, SIDE, Node, placement, tree
from support import BLUE, CPU, RED, WHITE, recorded

from touchup import Path, Transform

BLENDS = *ERASERS, "multiply", "difference", "xor", "source-atop", "backdrop", "backdrop"


def shown(canvas):
    canvas.render()
    return canvas.to_numpy().astype(int)


def painted_once(root, view=None):
    canvas = CPU.canvas(SIDE, SIDE, "khaki")
    canvas.view = view
    root.add_to(canvas)
    return shown(canvas)


def test_an_eraser_stays_inside_an_isolated_group(renderer):
    canvas = renderer.canvas(32, 32, background="white")
    group = canvas.group()
    canvas.add(recorded("fill_rect", (0, 0, 20, 20), RED), parent=group)
    canvas.add(recorded("fill_rect", (0, 0, 10, 20), "black"), parent=group).blend = "destination-out"
    assert not group.isolate
    for isolate, erased in (True, WHITE), (False, (0, 0, 0, 0)), (True, WHITE):
        group.isolate = isolate
        assert group.isolate is isolate
        assert np.array_equal(shown(canvas)[5, [5, 15]], [erased, RED])


@pytest.mark.parametrize("is_group", [False, True])
@pytest.mark.parametrize("over", ["destination-out", "clear"])
def test_an_opaque_cover_that_is_erased_in_isolation_hides_nothing(renderer, is_group, over):
    canvas, whole = renderer.canvas(SIDE, SIDE), Path.rect((0, 0, SIDE, SIDE))
    canvas.add(recorded("fill", whole, BLUE))
    draws = [(whole, 0, RED, "normal"), (Path.rect((16, 16, 80, 80)), 0, "black", over)]
    parts = {"children": [Node(draws=[draw]) for draw in draws]} if is_group else {"draws": draws}
    Node(isolate=True, **parts).add_to(canvas)
    expected = np.full((SIDE, SIDE, 4), RED)
    expected[16:80, 16:80] = BLUE
    assert np.array_equal(shown(canvas), expected)


@pytest.mark.parametrize("seed", range(60))
def test_isolated_chunks_draw_as_isolated_layers(seed):
    root = tree(np.random.default_rng(seed), BLENDS, alphas=(255, 130), fades=0)
    canvas = CPU.canvas(SIDE, SIDE, "khaki")
    canvas.add(root.layered())
    assert np.array_equal(painted_once(root), shown(canvas))


def edit(random, node):
    kind = random.integers(5)
    if kind < 2:
        node.isolate = node.chunk.isolate = not node.isolate
    elif kind == 2:
        node.transform = node.chunk.transform = placement(random)
    elif kind == 3:
        node.visible = node.chunk.visible = not node.visible
    else:
        node.opacity = node.chunk.opacity = 0.5 if node.opacity == 1 else 1


def check_edits(renderer, seed, steps):
    random = np.random.default_rng(seed)
    root, canvas = tree(random, BLENDS, alphas=(255, 130), blurs=0.05), renderer.canvas(SIDE, SIDE, "khaki")
    cover = Node(draws=[(Path.rect((8, 8, 90, 70)), 0, BLUE, "normal")])
    if groups := [node for node in root.nodes() if node.children][1:]:
        groups[0].isolate = True
        groups[0].children.insert(int(random.integers(2)), cover)
    root.add_to(canvas)
    nodes = root.nodes()
    chunks = [node.chunk for node in nodes]
    for step in range(steps):
        assert np.array_equal(shown(canvas), painted_once(root, canvas.view)), step
        for node, chunk in zip(nodes, chunks, strict=True):
            node.chunk = chunk
        if step % 4 == 1:
            canvas.view = Transform.translate(*random.integers(-9, 10, 2))
        else:
            edit(random, nodes[random.integers(len(nodes))])


@pytest.mark.parametrize("seed", range(30))
def test_edits_and_scrolls_repaint_what_a_new_canvas_shows(seed):
    check_edits(CPU, seed, 12)


def test_both_back_ends_repaint_the_same(renderer):
    for seed in range(100, 103):
        check_edits(renderer, seed, 6)
