"""Strokes whose width is in pixels of the target."""

import math
import sys
from functools import reduce

import numpy as np
import pytest
from support import CPU, HEIGHT, WIDTH, drawn, recorded, run_python

import touchup
from touchup import Transform

PIXELS = {"width_units": "pixels"}
CORNERS = np.array([(12, 50), (40, 14), (60, 52), (88, 20)], float)

TRANSFORMS = {
    "zoomed in": (25, 0, 0, 25, 3, 4),
    "zoomed out": (1 / 64, 0, 0, 1 / 64, 0, 0),
    "stretched": (4096, 0, 0, -1 / 32, 7, 60),
    "turned": (3 * math.cos(1), 3 * math.sin(1), -3 * math.sin(1), 3 * math.cos(1), 20, 0),
    "skewed": (2, 0.5, -1, 0.25, 0, 0),
}


def shown(renderer, scene, transform=None):
    with renderer.canvas(WIDTH, HEIGHT, "transparent") as canvas:
        canvas.view = transform
        canvas.add(scene)
        canvas.render()
        return canvas.to_numpy().astype(int)


def before(transform, points):
    """The points that a transform takes to these."""
    return (points - transform[4:]) @ np.linalg.inv(np.reshape(transform[:4], (2, 2)))


def distances(corners):
    """From each pixel's centre to a polyline."""
    centers = np.stack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)), axis=2)[:, :, None] + 0.5
    starts, steps = corners[:-1], np.diff(corners, axis=0)
    along = (((centers - starts) * steps).sum(3) / (steps**2).sum(1)).clip(0, 1)
    return np.linalg.norm(centers - starts - along[..., None] * steps, axis=3).min(2)


def test_a_border_keeps_its_width_under_a_zoom(renderer):
    scene = recorded("stroke", "M0 1.2 H2", "black", width=2, **PIXELS)
    assert shown(renderer, scene, (25, 0, 0, 25, 0, 0))[:, 10, 3].sum() / 255 == pytest.approx(2, abs=0.02)


@pytest.mark.parametrize("transform", TRANSFORMS.values(), ids=TRANSFORMS)
def test_the_pen_is_round_in_pixels_wherever_the_transform_is_given(renderer, transform):
    line, style = before(transform, CORNERS), ("black", 8, "round", "round")
    scene, nested = recorded("stroke", line, *style, **PIXELS), touchup.Scene()
    with nested.layer(clip=(0, 0, WIDTH, HEIGHT)), nested.transformed(transform):
        nested.stroke(line, *style, **PIXELS)
    away = distances(CORNERS)
    for pixels in (
        shown(renderer, scene, transform),
        drawn(recorded("stroke", line, *style, transform=transform, **PIXELS), "transparent"),
        drawn(recorded("draw", scene, transform), "transparent"),
        drawn(recorded("draw_instances", scene, None, transforms=[transform]), "transparent"),
        drawn(nested, "transparent"),
    ):
        assert (pixels[away < 3, 3] == 255).all()
        assert (pixels[away > 5, 3] == 0).all()
        assert pixels[..., 3].sum() / 255 == pytest.approx((4.5 - away).clip(0, 1).sum(), rel=0.01)


@pytest.mark.parametrize("transform", [(8, 0, 0, 8, 0, 0), (8, 0, 0, 0.5, 0, 0)])
def test_dashes_are_in_pixels_too(transform):
    line = before(transform, np.array([(0, 8), (WIDTH, 8)]))
    scene = recorded("stroke", line, "black", 2, dash=[6, 4], dash_offset=1, **PIXELS)
    assert (shown(CPU, scene, transform)[8, :, 3] == 255 * ((np.arange(WIDTH) + 1) % 10 < 6)).all()


def test_too_many_dashes_at_a_deep_zoom_fail_the_frame():
    scene = recorded("stroke", "M0 0 H100", "black", 2, dash=[6, 4], **PIXELS)
    with pytest.raises(touchup.LimitError):
        shown(CPU, scene, (1e13, 0, 0, 1e13, 0, 8))


def test_a_gradient_stays_with_the_path():
    scene = recorded("stroke", "M0 20 H10", touchup.LinearGradient((0, 0), (10, 0), ["black", "red"]), 4, **PIXELS)
    reds = shown(CPU, scene, (10, 0, 0, 0.5, 0, 0))[10, :, 0]
    assert np.abs(reds - 255 * (np.arange(WIDTH) + 0.5) / WIDTH).max() <= 1


@pytest.mark.parametrize(
    ("method", "arguments", "area"),
    [
        ("stroke_rect", [(1, 1, 5, 4)], 2 * 140),
        ("stroke_rects", [[(1, 1, 5, 4)]], 2 * 140),
        ("stroke_circle", [(4, 3), 2], 2 * 40 * math.pi),
        ("stroke_circles", [[(2, 3), (7, 3)], [1, 2]], 2 * 60 * math.pi),
        ("stroke_lines", [[(1, 1, 9, 1)]], 2 * 80),
        ("stroke_polylines", [[[(1, 1), (9, 1), (9, 5)]]], 2 * 120),
        ("stroke_markers", ["M0 0 H3", [(1, 1), (1, 3)]], 2 * 60),
    ],
)
def test_every_stroke_takes_them(method, arguments, area):
    scene = recorded(method, *arguments, "black", width=2, **PIXELS)
    assert shown(CPU, scene, Transform.scale(10))[..., 3].sum() / 255 == pytest.approx(area, rel=0.01)


def test_markers_of_several_sizes_share_a_width_and_keep_their_indices(scene):
    positions = [(10, 10), (np.nan, 0), (10, 30), (10, 50)]
    scene.stroke_markers("M0 0 H1", positions, "black", 2, scale=[20, 1, 40, 80], skip_nan=True, tag=7, **PIXELS)
    expected = np.zeros((HEIGHT, WIDTH))
    expected[9:11, 10:30] = expected[29:31, 10:50] = expected[49:51, 10:90] = 255
    assert (drawn(scene, "transparent")[..., 3] == expected).all()
    hits = [scene.hit_test((15, y)) for y in (10, 30, 50)]
    assert [(hit.tag, hit.index) for hit in hits] == [(7, 0), (7, 2), (7, 3)]
    assert scene.hit_test((15, 53)) is None
    assert scene.bounds == pytest.approx((10, 9, 90, 51))


@pytest.mark.parametrize("zoom", [1 / 100, 100])
def test_a_hit_test_sees_the_width_that_shows(zoom):
    with CPU.canvas(WIDTH, HEIGHT) as canvas:
        canvas.view = Transform.scale(zoom)
        scene = recorded("stroke", np.array([(0, 30), (90, 30)]) / zoom, "black", 20, **PIXELS)
        canvas.add(scene, parent=canvas.group())
        assert [canvas.hit_test((50, y)) is not None for y in (19, 21, 39, 41)] == [False, True, True, False]


@pytest.mark.parametrize("kind", ["clip", "filter's region", "backdrop's clip"])
def test_a_stroke_reaches_into_a_box_that_its_path_lies_outside(scene, kind):
    stroke, box = recorded("stroke", "M0 350 H1000", "black", 20, **PIXELS), (0, 0, 1000, 300)
    red_to_green = touchup.Filter.color_matrix(np.eye(4, 5)[[1, 0, 2, 3]])
    options = {
        "clip": {"clip": box},
        "filter's region": {"filter": touchup.Filter([touchup.FilterNode.blur(0)], box)},
        "backdrop's clip": {"clip": box, "mask": stroke, "backdrop": red_to_green},
    }
    scene.fill_rect((0, 0, 1000, 1000), "red")
    with scene.layer(**options[kind]):
        if "mask" not in options[kind]:
            scene.draw(stroke)
    assert np.flatnonzero(shown(CPU, scene, Transform.scale(0.1))[:, 50, 0] == 0).tolist() == [25, 26, 27, 28, 29]


def test_two_views_each_keep_the_width(renderer):
    with renderer.canvas(WIDTH, HEIGHT) as canvas, renderer.target(WIDTH, HEIGHT) as target:
        view, chunk = canvas.add_view(WIDTH, HEIGHT, Transform.scale(3)), canvas.add(touchup.Scene())
        for y in (10, 20):
            chunk.replace(recorded("stroke", [(0, y), (30, y)], "black", 4, **PIXELS))
            canvas.render()
            view.render(target)
            for pixels, middle in ((canvas.to_numpy(), y), (target.to_numpy(), 3 * y)):
                assert np.flatnonzero(pixels[:, 5, 0] < 255).tolist() == list(range(middle - 2, middle + 2))


def random_scene(random, font):
    scene, points, width = touchup.Scene(), random.uniform(0, 60, (4, 2)), random.choice([0.5, 3, 14])
    layer = [{}, {"clip": (5, 5, 40, 40)}, {"blur": 1}, {"alpha": 0.5}][random.integers(4)]
    with scene.layer(**layer):
        scene.stroke(points, "navy", width, **PIXELS)
        scene.fill_markers(
            "M0 0 H4 V4 Z", points, "gold", edge="red", scale=random.uniform(1, 3, 4), edge_width=width, **PIXELS
        )
        scene.text("Hgy", font.hinted(12).with_contrast(0.5), 12, *points[0])
    return scene


@pytest.mark.parametrize(("seed", "extra_chunks"), [(1, 0), (2, 0), (3, 300)])
def test_edits_and_zooms_repaint_what_a_whole_frame_of_the_encoded_scenes_does(renderer, font, seed, extra_chunks):
    random, dot = np.random.default_rng(seed), recorded("fill_rect", (30, 30, 31, 31), "green")
    with renderer.canvas(WIDTH, HEIGHT) as canvas, CPU.canvas(WIDTH, HEIGHT) as twin:
        both = [(it, [it.add(dot, parent=it.group()) for _ in range(3)]) for it in (canvas, twin)]
        for _ in range(extra_chunks):
            canvas.add(dot)
            twin.add(dot)
        for step in range(12):
            scene, index, view = random_scene(random, font), random.integers(3), random.uniform(0.1, 2, 2)
            for it, chunks in both:
                if step % 4 == 2:
                    it.view = (view[0], 0.3 * (step == 6), 0, view[1], 20.3, 10.6)
                elif step % 4 == 3:
                    it.view = (*it.view[:5], it.view[5] + 3)
                else:
                    chunks[index].replace(scene if it is canvas else touchup.Scene.from_bytes(scene.to_bytes()))
                    chunks[index].parent.filter = touchup.Filter.blur(1) if step == 5 else None
                it.render(full=it is twin)
            assert (canvas.to_numpy() == twin.to_numpy()).all(), step


def test_too_many_differently_scaled_copies_are_refused():
    scene, scales = recorded("stroke", "M0 0 H9", "black", **PIXELS), np.random.default_rng(6).uniform(1, 2, (3, 250))
    with pytest.raises(touchup.LimitError):
        reduce(lambda inner, scale: recorded("draw_instances", inner, np.zeros((250, 2)), scale=scale), scales, scene)


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the address space")
def test_too_many_copies_of_a_long_path_are_refused():
    program = """
        import contextlib, resource, numpy as np, touchup
        size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + (1 << 30)
        resource.setrlimit(resource.RLIMIT_AS, (size, size))
        path, scales = touchup.Path(np.random.default_rng(7).uniform(0, 50, (10_000, 2))), np.linspace(2, 3, 30_000)
        uneven = scales[:, None] * (1, 0, 0, 0, 0, 0) + (0, 0, 0, 1, 0, 0)
        for method, options in [
            ("stroke_markers", {"transforms": uneven, "width_units": "pixels"}),
            ("fill_markers", {"transforms": uneven, "edge": "red"}),
            ("fill_markers", {"scale": scales, "edge": "red", "width_units": "pixels"}),
        ]:
            with contextlib.suppress(touchup.LimitError), touchup.Scene() as scene:
                getattr(scene, method)(path, np.zeros((30_000, 2)), "black", **options)
                print(method, scene.bounds)
    """
    assert run_python(program) == ""


def test_unknown_units_are_refused(scene):
    with pytest.raises(touchup.ArgumentError, match="width_units"):
        scene.stroke("M0 0 H9", "black", width_units="px")
