"""A target's colour transform."""

import numpy as np
import pytest
from support import CPU, recorded

import touchup

SIZE = 40, 24
SWAP = np.eye(3)[::-1]
COLORS = np.random.default_rng(4).integers(0, 256, (24, 40, 3), np.uint8)
PICTURE = recorded("draw_image", touchup.Image(COLORS))


def through_curves(colors, curves):
    steps = np.linspace(0, 1, len(curves))
    return np.stack([np.interp(colors[..., index], steps, curves[:, index]) for index in range(3)], axis=-1)


def through_table(colors, table):
    """Barycentric weights in the tetrahedron that holds each colour."""
    places = colors.clip(0, 1) * (len(table) - 1)
    corner = np.minimum(places.astype(int), len(table) - 2)
    order = np.argsort(corner - places, axis=-1)
    weights = -np.diff(np.take_along_axis(places - corner, order, -1), prepend=1, append=0)
    result = weights[..., :1] * table[tuple(np.moveaxis(corner, -1, 0))]
    for step in range(3):
        corner = corner + np.eye(3, dtype=int)[order[..., step]]
        result += weights[..., step + 1, None] * table[tuple(np.moveaxis(corner, -1, 0))]
    return result


def graded(renderer, steps, scene=PICTURE, **options):
    with renderer.target(*SIZE, **options) as target:
        target.set_color_transform(**steps)
        renderer.submit(scene, target, background="transparent")
        return target.to_numpy()


@pytest.mark.parametrize("names", ["before", "matrix", "table", "after", "before matrix table after"])
@pytest.mark.parametrize(("format", "most"), [("rgba8", 255), ("rgba16", 65535)])
def test_the_steps_run_in_order(renderer, names, format, most):
    random, expected, steps = np.random.default_rng(5), COLORS / 255, {}
    for name, shape, apply in [
        ("before", (7, 3), through_curves),
        ("matrix", (3, 3), lambda colors, matrix: colors @ matrix.T),
        ("table", (5, 5, 5, 3), through_table),
        ("after", (2, 3), through_curves),
    ]:
        if name in names:
            steps[name] = random.uniform(-0.2, 1.1, shape)
            expected = apply(expected, steps[name])
    pixels = graded(renderer, steps, format=format)
    assert np.abs(pixels[..., :3] - most * expected.clip(0, 1)).max() <= 0.7
    assert (pixels == graded(CPU, steps, format=format)).all()


@pytest.mark.parametrize(("alpha", "expected"), [("straight", (0, 255, 204, 85)), ("premultiplied", (0, 85, 68, 85))])
def test_it_acts_on_straight_colours_and_leaves_alpha(renderer, alpha, expected):
    pixels = graded(renderer, {"after": [1, 0]}, recorded("fill_rect", (0, 0, 4, 4), (255, 0, 51, 85)), alpha=alpha)
    assert pixels[2, [2, 6]].tolist() == [list(expected), [0, 0, 0, 0]]


@pytest.mark.parametrize("kind", ["own", "offscreen", "wrapped"])
def test_a_canvas_repaints_all_after_each_change_and_then_only_its_edits(renderer, kind):
    with renderer.canvas(*SIZE) as canvas:
        makers = {
            "own": lambda: canvas.target,
            "offscreen": lambda: renderer.target(*SIZE),
            "wrapped": lambda: renderer.wrap(np.zeros((24, 40, 4), np.uint8)),
        }
        target = makers[kind]()
        canvas.add(PICTURE)
        dot = canvas.add(recorded("fill_rect", (0, 0, 2, 2), "red"))
        canvas.render(target)
        for x, matrix in enumerate([SWAP, np.eye(3)[[1, 2, 0]], None], 1):
            target.set_color_transform(matrix=matrix)
            assert canvas.render(target).damage == [(0, 0, *SIZE)]
            target.to_numpy()
            dot.transform = (1, 0, 0, 1, 3 * x, 0)
            assert sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in canvas.render(target).damage) == 8
            expected = COLORS.copy()
            expected[:2, 3 * x : 3 * x + 2] = (255, 0, 0)
            assert (target.to_numpy()[..., :3] == (expected if matrix is None else expected @ matrix.T)).all()


def test_it_outlasts_a_scroll_a_resize_and_a_recovery():
    with touchup.Renderer("cpu") as own, own.canvas(*SIZE, "red") as canvas:
        canvas.target.set_color_transform(matrix=SWAP)
        canvas.add(PICTURE)
        canvas.render()
        canvas.view = (1, 0, 0, 1, 0, 5)
        for change in (lambda: None, lambda: canvas.resize(40, 30), lambda: own.recover("cpu")):
            change()
            canvas.render()
            pixels = canvas.to_numpy()[:24, :, :3]
            assert (pixels[:5] == (0, 0, 255)).all()
            assert (pixels[5:] == COLORS[:19, :, ::-1]).all()


def test_copies_of_the_target_have_it_once(renderer):
    with renderer.canvas(*SIZE) as canvas, renderer.target(*SIZE) as other:
        canvas.target.set_color_transform(matrix=SWAP)
        canvas.add(PICTURE)
        canvas.render()
        for image in (canvas.to_image(), touchup.Image.from_encoded(canvas.to_png())):
            renderer.submit(recorded("draw_image", image), other)
            assert (other.to_numpy()[..., :3] == COLORS[..., ::-1]).all()


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ({"before": [0.5]}, "before"),
        ({"before": []}, "before"),
        ({"after": np.zeros((4, 2))}, "after"),
        ({"after": [0, np.nan]}, "after"),
        ({"after": np.zeros(70_000)}, "after"),
        ({"matrix": np.eye(4)}, "matrix"),
        ({"matrix": np.eye(3) * 1e300}, "matrix"),
        ({"table": np.zeros((1, 1, 1, 3))}, "table"),
        ({"table": np.zeros((2, 2, 3, 3))}, "table"),
        ({"table": 1}, "table"),
    ],
)
def test_wrong_steps_are_refused_and_change_nothing(steps, words):
    with CPU.target(*SIZE) as target:
        target.set_color_transform(matrix=SWAP)
        with pytest.raises(touchup.Error, match=words):
            target.set_color_transform(**steps)
        CPU.submit(PICTURE, target)
        assert (target.to_numpy()[..., :3] == COLORS[..., ::-1]).all()


def test_a_target_of_floats_is_refused():
    with pytest.raises(touchup.ArgumentError, match="floats"):
        CPU.target(*SIZE, format="rgba16-float").set_color_transform(matrix=SWAP)
