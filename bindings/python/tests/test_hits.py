import math

import pytest
from support import CPU, FONT_FILE, RED, python_blocks, recorded, run_python

import touchup
from touchup import Hit, Scene

SQUARE = touchup.Path.rect((-2, -2, 2, 2))
# The second cannot be drawn, and the last is the one at (30, 10).
CENTERS = [(10, 10), (math.nan, 10), (20, 10), (30, 10)]
RECTS = [(x - 2, y - 2, x + 2, y + 2) for x, y in CENTERS]
LINES = [[(x - 2, y), (x + 2, y)] for x, y in CENTERS]


@pytest.mark.parametrize(
    "call",
    [
        ("fill_circles", CENTERS, 3, RED),
        ("stroke_circles", CENTERS, 1, RED, 4),
        ("stroke_circles", CENTERS, [1, 1, 1, 1], RED, [4, 4, 0, 4]),
        ("fill_rects", RECTS, [RED] * 4),
        ("stroke_rects", RECTS, RED, 5),
        ("stroke_lines", LINES, RED),
        ("stroke_polylines", LINES, RED, [1, 1, math.nan, 1]),
        ("fill_polygons", [[(x - 2, 8), (x + 2, 8), (x, 14)] for x, _ in CENTERS], RED),
        ("fill_markers", SQUARE, CENTERS, RED),
        ("stroke_markers", SQUARE, CENTERS, RED, 5),
        ("draw_instances", recorded("fill", SQUARE, RED), CENTERS),
    ],
)
def test_the_index_is_the_row_that_was_given(call):
    scene = recorded(*call, skip_nan=True, tag=5)
    for copy in scene, Scene.from_bytes(scene.to_bytes()):
        assert [copy.hit_test(point) for point in [(10, 10), (30, 10), (0, 0)]] == [
            Hit(None, 5, 0),
            Hit(None, 5, 3),
            None,
        ]
    assert min(scene.bounds) > 4


def test_each_single_draw_takes_a_tag():
    for call in [
        ("fill", SQUARE, RED),
        ("stroke", SQUARE, RED, 5),
        ("fill_rect", (-2, -2, 2, 2), RED),
        ("stroke_rect", (-2, -2, 2, 2), RED, 5),
        ("fill_circle", (0, 0), 2, RED),
        ("stroke_circle", (0, 0), 2, RED, 5),
        ("text", "O", touchup.Font(FONT_FILE), 14, -5, 5),
        ("glyphs", [50], [(-5, 5)], touchup.Font(FONT_FILE)),
        ("draw", recorded("fill", SQUARE, RED)),
    ]:
        assert recorded(*call, tag=2**64 - 1).hit_test((0, 0)) == Hit(None, 2**64 - 1, 0), call


def test_a_tag_lasts_for_its_draw_or_block():
    scene = Scene()
    scene.tag = 1
    scene.fill_rect((0, 0, 10, 10), RED, tag=2)
    with scene.layer(alpha=0.5, tag=3):
        scene.fill_rect((10, 0, 20, 10), RED)
    with pytest.raises(touchup.ArgumentError):
        scene.fill_rect((0, 0, math.nan, 10), RED, tag=4)
    with pytest.raises(touchup.ArgumentError, match="tag"):
        scene.fill_rect((0, 0, 10, 10), RED, tag=-1)
    scene.fill_rect((20, 0, 30, 10), RED)
    assert [scene.hit_test((x, 5)).tag for x in (5, 15, 25)] == [2, 3, 1]


def test_a_canvas_names_the_chunk():
    canvas = CPU.canvas(64, 64)
    chunk = canvas.add(recorded("fill", SQUARE, RED, tag=9), (4, 0, 0, 4, 20, 20), canvas.group())
    assert canvas.hit_test((27, 27)) == canvas.hit_test((30, 20), tolerance=2.5) == Hit(chunk, 9, 0)
    assert canvas.hit_test((30, 20), tolerance=1.5) is None


@pytest.mark.parametrize("page", ["docs/paths.md", "docs/hit-testing.md"])
def test_the_example_runs(page):
    first, *rest = python_blocks(page)
    run_python("\n".join([first, *rest]))
