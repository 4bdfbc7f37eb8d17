"""The blend mode of a single draw."""

import inspect

import numpy as np
import pytest
from support import BLUE, FONT_FILE, HEIGHT, RED, WIDTH, drawn, picture_of, recorded

import touchup

FONT = touchup.Font(FONT_FILE)
BLOCK = "\N{FULL BLOCK}"
BOX, MIDDLE = (10, 10, 30, 30), (20, 20)
SQUARE, TRIANGLES = [(10, 10), (30, 10), (30, 30), (10, 30)], [(0, 1, 2), (0, 2, 3)]
LINE = [(10, 20), (30, 20)]
INK, GROUND = (30, 60, 102), (128, 100, 50)
PATCH = np.full((3, 3, 3), INK, np.uint8)
RECEDING = np.array([[1, 0, 0], [0, 1, 0], [0.001, 0, 1]])

# Each covers the pixel at MIDDLE with INK, and stays in the picture's top left quarter.
DRAWS = [
    ("fill", (SQUARE, INK), {}),
    ("stroke", (LINE, INK, 6), {}),
    ("stroke", (LINE, INK, 6), {"dash": [30, 1]}),
    ("fill_rect", (BOX, INK), {}),
    ("fill_rect", (BOX, touchup.LinearGradient((0, 0), (9, 0), [INK, INK])), {}),
    ("stroke_rect", ((20, 10, 30, 30), INK, 6), {}),
    ("fill_circle", (MIDDLE, 6, INK), {}),
    ("stroke_circle", ((14, 20), 6, INK, 6), {}),
    ("fill_circles", ([MIDDLE], 6, INK), {}),
    ("stroke_circles", ([(14, 20)], 6, INK, 6), {}),
    ("stroke_circles", ([(14, 20)], [6], INK, 6), {}),
    ("fill_rects", ([BOX], INK), {}),
    ("stroke_rects", ([(20, 10, 30, 30)], INK, 6), {}),
    ("stroke_lines", ([LINE], INK, 6), {}),
    ("stroke_polylines", ([LINE], INK, 6), {}),
    ("fill_polygons", ([SQUARE], INK), {}),
    ("fill_markers", (SQUARE, [(1, 1)], INK), {}),
    ("stroke_markers", (LINE, [(1, 1)], INK, 6), {}),
    ("text", (BLOCK, FONT, 20, 12, 26, INK), {}),
    ("text", (BLOCK, FONT, 20, 12, 26, INK), {"fonts": touchup.FontCollection(system_fonts=False)}),
    ("stroke_text", (BLOCK, FONT, 20, 20, 26, INK, 6), {}),
    ("glyphs", (FONT.shape(BLOCK, 20).ids, [(12, 26)], FONT, 20, INK), {}),
    ("paragraph", (touchup.Paragraph(BLOCK, FONT, 20, INK), 12, 8), {}),
    ("draw_image", (PATCH, BOX), {}),
    ("draw_nine_slice", (PATCH, BOX, 1), {}),
    ("draw_sprites", (PATCH, (0, 0, 3, 3), [(19, 19)]), {}),
    ("mesh", (SQUARE, TRIANGLES, INK), {}),
    ("mesh", (SQUARE, TRIANGLES, INK), {"antialias": True}),
    ("mesh", (SQUARE, TRIANGLES, INK), {"transform": RECEDING}),
    ("box_shadow", (BOX, 1, INK), {}),
    ("draw", (recorded("fill_rect", BOX, INK),), {}),
    ("draw", (recorded("fill_rect", BOX, INK), RECEDING), {}),
    ("draw_instances", (recorded("fill_rect", BOX, INK), [(1, 1)]), {}),
]
EACH_DRAW = pytest.mark.parametrize(("method", "arguments", "options"), DRAWS, ids=[draw[0] for draw in DRAWS])


def test_every_draw_is_listed():
    methods = inspect.getmembers(touchup.Scene, inspect.isfunction)
    tagged = {name for name, method in methods if "tag" in inspect.signature(method).parameters}
    assert tagged - {"layer", "push_layer"} == {method for method, *_ in DRAWS}


@EACH_DRAW
@pytest.mark.parametrize(
    ("blend", "expected"),
    [
        ("plus", (*np.add(INK, GROUND), 255)),
        ("multiply", (*np.multiply(INK, GROUND) / 255, 255)),
        ("clear", (0, 0, 0, 0)),
        ("source_in", (*INK, 255)),
    ],
)
def test_a_draw_blends_by_the_formula_and_leaves_the_rest(method, arguments, options, blend, expected):
    scene = recorded("fill_rect", (0, 0, WIDTH, HEIGHT), GROUND)
    getattr(scene, method)(*arguments, **options, blend=blend)
    pixels = drawn(scene, "transparent")
    np.testing.assert_allclose(pixels[MIDDLE], expected, atol=1)
    pixels[:40, :40] = (*GROUND, 255)
    assert (pixels == (*GROUND, 255)).all()


@EACH_DRAW
def test_an_unknown_mode_draws_nothing(scene, method, arguments, options):
    with pytest.raises(touchup.ArgumentError, match="blend is 'glow'"):
        getattr(scene, method)(*arguments, **options, blend="glow")
    assert scene.empty


def test_the_items_of_a_batch_add_to_each_other():
    scene = recorded("fill_rects", [(0, 0, 20, 9), (10, 0, 30, 9)], ["red", "blue"], blend="plus")
    boxes = ((0, 0, 10, 9), RED), ((10, 0, 20, 9), (255, 0, 255, 255)), ((20, 0, 30, 9), BLUE)
    assert (drawn(scene, "black") == picture_of(*boxes, background=(0, 0, 0, 255))).all()


def test_a_blended_scene_keeps_its_tag_and_its_rows(scene):
    scene.draw_instances(recorded("fill_rect", (0, 0, 9, 9), "red"), [(0, 0), (20, 0)], blend="multiply", tag=7)
    assert scene.hit_test((24, 4)) == touchup.Hit(None, 7, 1)


def test_a_scene_that_is_empty_or_refused_clears_nothing():
    scene = recorded("fill_rect", BOX, "red")
    scene.draw(touchup.Scene(), blend="copy")
    with pytest.raises(touchup.ArgumentError, match="transform"):
        scene.draw(scene, (np.nan, 0, 0, 1, 0, 0), blend="copy")
    with pytest.raises(touchup.ArgumentError, match="no open layer"):
        scene.pop_layer()
    assert (drawn(scene) == picture_of((BOX, RED))).all()


def test_premultiplied_colour_above_its_alpha_adds_light():
    light = np.full((4, 4), (0, 0, 102, 0), np.uint8)
    glows = [
        recorded("mesh", SQUARE, TRIANGLES, light, alpha="premultiplied"),
        recorded("draw_image", touchup.Image(light[np.newaxis], alpha="premultiplied"), BOX),
    ]
    for scene in glows:
        assert tuple(drawn(scene, GROUND)[MIDDLE]) == (128, 100, 152, 255)
