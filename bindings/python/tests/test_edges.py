"""What a user gets without asking: true edges, and colours that do not drift. `tests/engine` goes further."""

import math

import numpy as np
import pytest

import touchup

INTER = "/usr/share/fonts/truetype/inter-vf/Inter.var.ttf"


def painted(renderer, scene, side, background="transparent", zoom=1):
    canvas = renderer.canvas(zoom * side, zoom * side, background=background)
    canvas.add(scene, (zoom, 0, 0, zoom, 0, 0))
    canvas.render()
    return canvas.to_numpy().astype(int)


def test_two_triangles_of_opposite_windings_make_a_solid_square(renderer, scene):
    scene.fill("M8 8 H56 L8 56 Z M56 8 L8 56 H56 Z", "black")
    assert (painted(renderer, scene, 64)[8:56, 8:56, 3] == 255).all()


def test_a_letter_of_a_variable_font_is_the_mean_of_a_larger_one(renderer, scene):
    scene.text("t", touchup.Font(INTER), 14, 4, 18)
    mean = painted(renderer, scene, 24, zoom=16)[..., 3].reshape(24, 16, 24, 16).mean(axis=(1, 3))
    assert np.abs(painted(renderer, scene, 24)[..., 3] - mean).max() <= 16


def test_an_svg_line_that_is_retraced_has_the_ink_of_one(renderer):
    line = '<path d="M4 10 L60 27 L4 10 L60 27" fill="none" stroke="black" stroke-width="1.5" stroke-linejoin="bevel"/>'
    scene = touchup.Scene.from_svg(f'<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64">{line}</svg>')
    assert painted(renderer, scene, 64)[..., 3].sum() / 255 == pytest.approx(1.5 * math.hypot(56, 17), abs=1)


def test_polygons_without_antialiasing_share_out_every_pixel(renderer, scene):
    top, bottom = (126.02, 0), (56.26, 200)
    halves = [[(0, 0), top, bottom, (0, 200)], [top, (200, 0), (200, 200), bottom]]
    scene.fill_polygons(halves, (0, 0, 0, 128), antialias=False)
    assert (painted(renderer, scene, 200)[..., 3] == 128).all()


def test_cells_without_antialiasing_share_out_every_pixel(renderer, scene):
    edges = np.linspace(-0.5, 100.5, 38)
    cells = [(edges[x], edges[y], edges[x + 1], edges[y + 1]) for x in range(37) for y in range(37)]
    scene.fill_rects(cells, (0, 0, 0, 128), antialias=False)
    assert (painted(renderer, scene, 100)[..., 3] == 128).all()


@pytest.mark.parametrize(("hue", "alpha", "count"), [((31, 119, 180), 0.02, 300), ((255, 0, 0), 0.001, 1000)])
def test_faint_marks_pile_up_to_their_own_colour(renderer, scene, hue, alpha, count):
    scene.fill_rects([(0, 0, 8, 8)] * count, (*hue, 255 * alpha))
    expected = [level + (255 - level) * (1 - alpha) ** count for level in hue]
    assert painted(renderer, scene, 8, "white")[4, 4, :3] == pytest.approx(expected, abs=1.5)
