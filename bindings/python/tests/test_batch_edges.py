"""Batches with edges, with paths, rings and GeoJSON as items, and without seams."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from support import BLUE, CPU, HEIGHT, RED, WHITE, WIDTH, drawn, ink, picture_of, recorded

import touchup


def square(x0, y0, x1, y1):
    """A ring as GeoJSON has it, which ends where it starts."""
    return [[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]]


OUTER, HOLE, ISLAND = square(10, 10, 50, 50), square(20, 20, 40, 40), square(60, 10, 70, 20)
LAND = {"type": "MultiPolygon", "coordinates": [[OUTER, HOLE], [ISLAND]]}
LAND_BOXES = ((10, 10, 50, 50), RED), ((20, 20, 40, 40), WHITE), ((60, 10, 70, 20), RED)


def shown(renderer, scene, background="transparent", **options):
    with renderer.target(WIDTH, HEIGHT, **options) as target:
        renderer.submit(scene, target, background=background)
        return target.to_floats() * 255 if options else target.to_numpy().astype(int)


def test_each_item_has_its_fill_and_then_its_edge(renderer, scene):
    scene.fill_circles([(24, 32), (36, 32)], 14, ["red", "blue"], edge="white", edge_width=4)
    assert (shown(renderer, scene)[32, [16, 21, 37]] == [RED, WHITE, BLUE]).all()


def test_edges_lie_half_outside_and_have_their_own_colours_and_widths(renderer, scene):
    rects = [(10, 10, 40, 40), (30, 20, 60, 50), (70, 10, 90, 30)]
    scene.fill_rects(rects, ["red", "white", "blue"], edge=["blue", "red", "red"], edge_width=[4, 2, 0])
    boxes = ((8, 8, 42, 42), BLUE), ((12, 12, 38, 38), RED), ((29, 19, 61, 51), RED), ((31, 21, 59, 49), WHITE)
    assert (shown(renderer, scene, "white") == picture_of(*boxes, (rects[2], BLUE))).all()


@pytest.mark.parametrize("transform", [None, (1.5, 0.2, -0.1, 0.7, 3, 4)])
def test_edged_circles_paint_what_a_loop_and_their_encoding_do(renderer, transform):
    random, loop = np.random.default_rng(1), touchup.Scene()
    centers, radii, widths = random.uniform(0, 70, (40, 2)), random.uniform(0.2, 9, 40), random.uniform(0, 5, 40)
    fills, edges = random.integers(0, 256, (2, 40, 4), np.uint8)
    for center, radius, fill, edge, width in zip(centers, radii, fills, edges, widths, strict=True):
        loop.fill_circle(center, radius, fill, transform=transform)
        loop.stroke_circle(center, radius, edge, width, transform=transform)
    batch = recorded("fill_circles", centers, radii, fills, edge=edges, edge_width=widths, transform=transform)
    assert (shown(renderer, batch, "white") == drawn(loop)).all()
    assert (drawn(touchup.Scene.from_bytes(batch.to_bytes())) == drawn(loop)).all()


@pytest.mark.parametrize("placing", [{"scale": 20}, {"transforms": [(30, 0, 0, 10, 0, 0)]}])
def test_a_markers_own_scale_leaves_its_edge_alone(placing):
    scene = recorded("fill_markers", "M0 0 H1 V1 H0 Z", [(20, 20)], "transparent", edge="red", edge_width=2, **placing)
    assert ink(scene) == pytest.approx(2 * 80)


@pytest.mark.parametrize(("join", "corner"), [("miter", 25), ("bevel", 12.5), ("round", 25 * math.pi / 4)])
def test_edges_have_joins(join, corner):
    scene = recorded("fill_polygons", [OUTER[:4]], "red", edge="red", edge_width=10, join=join)
    assert ink(scene) == pytest.approx(40 * 40 + 4 * 40 * 5 + 4 * corner, abs=3)


def test_edges_can_be_in_pixels_and_have_a_gradient():
    paint, zoom = touchup.LinearGradient((0, 0), (10, 0), ["black", "red"]), (10, 0, 0, 10, 0, 0)
    edge = {"edge": paint, "edge_width": 2, "width_units": "pixels", "transform": zoom}
    scene = recorded("fill_circles", [(5, 3)], 2, "transparent", **edge)
    assert ink(scene) == pytest.approx(2 * 40 * math.pi, rel=0.01)
    assert np.abs(drawn(scene)[30, [30, 69], 0] - 255 * np.array([0.305, 0.695])).max() <= 2


@pytest.mark.parametrize("method", ["fill_circles", "fill_rects", "fill_markers", "fill_polygons"])
def test_hits_count_items_as_the_caller_does(scene, method):
    centers = np.array([(15, 30), (35, 30), (55, 30), (75, 30)])
    corners = centers[:, None] + np.array(square(-6, -6, 6, 6))
    arguments = {
        "fill_circles": (centers, 6),
        "fill_rects": (corners[:, [0, 2]],),
        "fill_markers": ("M-6 -6 H6 V6 H-6 Z", centers),
        "fill_polygons": (corners,),
    }
    getattr(scene, method)(*arguments[method], "red", edge="blue", edge_width=[4, np.nan, 0, 4], skip_nan=True, tag=5)
    hits = [[scene.hit_test((x, y)) for x, _ in centers] for y in (30, 37)]
    assert [[hit and (hit.tag, hit.index) for hit in row] for row in hits] == [
        [(5, 0), None, (5, 2), (5, 3)],
        [(5, 0), None, None, (5, 3)],
    ]


def test_one_changed_circle_damages_only_itself(renderer):
    centers, edges = np.mgrid[5:100:10, 5:70:10].reshape(2, -1).T, ["blue"] * 70
    with renderer.canvas(WIDTH, HEIGHT) as canvas:
        chunk = canvas.add(recorded("fill_circles", centers, 3, "red", edge=edges, edge_width=2))
        canvas.render()
        edges[24] = "green"
        chunk.replace(scene := recorded("fill_circles", centers, 3, "red", edge=edges, edge_width=2))
        ((x0, y0, x1, y1),) = canvas.render().damage
        assert 30 <= x0 < x1 <= 40
        assert 30 <= y0 < y1 <= 40
        assert (canvas.to_numpy() == drawn(scene)).all()


@pytest.mark.parametrize(
    "item",
    [
        LAND,
        LAND["coordinates"],
        [[OUTER[::-1], HOLE[::-1]], [ISLAND]],
        [[np.array(OUTER), np.array(HOLE[::-1])], [np.array(ISLAND)], []],
        [[[[*point, 900] for point in ring] for ring in rings] for rings in LAND["coordinates"]],
        {"type": "Feature", "geometry": LAND, "properties": {}},
        {"type": "GeometryCollection", "geometries": [LAND, {"type": "Polygon", "coordinates": []}]},
        SimpleNamespace(__geo_interface__=LAND),
        "M10 10 H50 V50 H10 Z M20 20 V40 H40 V20 Z M60 10 H70 V20 H60 Z",
    ],
)
def test_an_item_may_have_holes_and_islands(item):
    items = [{"type": "Feature", "geometry": None}, item, touchup.Path.rect((80, 10, 90, 20)), square(80, 30, 90, 40)]
    scene = recorded("fill_polygons", items, ["green", "red", "blue", "red"])
    assert (drawn(scene) == picture_of(*LAND_BOXES, ((80, 10, 90, 20), BLUE), ((80, 30, 90, 40), RED))).all()
    assert [scene.hit_test(point).index for point in [(15, 15), (65, 15), (85, 15), (85, 35)]] == [1, 1, 2, 3]


def test_a_feature_collection_is_a_list_of_its_features():
    geometries = LAND, {"type": "Polygon", "coordinates": [square(80, 10, 90, 20)]}
    features = {"type": "FeatureCollection", "features": [{"type": "Feature", "geometry": it} for it in geometries]}
    for given in (features, SimpleNamespace(__geo_interface__=features)):
        scene = recorded("fill_polygons", given, ["red", "blue"])
        assert (drawn(scene) == picture_of(*LAND_BOXES, ((80, 10, 90, 20), BLUE))).all()


def test_geojson_says_which_lines_are_closed():
    polygon, line = {"type": "Polygon", "coordinates": [OUTER]}, {"type": "LineString", "coordinates": OUTER[:3]}
    assert ink(recorded("stroke_polylines", [polygon], "red", 6)) == 46**2 - 34**2
    assert ink(recorded("fill_polygons", [line], "transparent", edge="red", edge_width=6)) == 6 * 80
    assert ink(recorded("fill_polygons", ["M10 10 H50 V50"], "transparent", edge="red", edge_width=6)) == 6 * 80


def test_neighbours_meet_without_a_pale_line(renderer, scene):
    scene.fill_polygons([[(8, 8), (56, 8), (8, 56)], [(56, 8), (56, 56), (8, 56)]], ["navy", "teal"], seamless=True)
    pixels = shown(renderer, scene)
    assert pixels[8:56, 8:56, 3].min() >= 254
    assert np.abs(pixels[31, 32] - (0, 64, 128, 255)).max() <= 1


@pytest.mark.parametrize("options", [{}, {"blend_space": "linear"}, {"format": "rgba16-float"}])
@pytest.mark.parametrize("alpha", [255, 100])
def test_a_seamless_map_in_one_colour_is_flat(renderer, options, alpha):
    grid = np.mgrid[-10:120:9, -10:90:9].transpose(1, 2, 0) + np.random.default_rng(2).uniform(-2, 2, (15, 12, 2))
    cells = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=2).reshape(-1, 4, 2)
    scene = recorded("fill_polygons", cells, (0, 0, 255, alpha), seamless=True)
    assert np.abs(shown(renderer, scene, **options) - (0, 0, 255, alpha)).max() <= 2
    assert (shown(renderer, scene, "red") == drawn(touchup.Scene.from_bytes(scene.to_bytes()), "red")).all()


def test_a_seamless_batch_and_its_edges_blend_once(scene):
    grey = (128, 128, 128)
    scene.fill_rects([(10, 10, 50, 50)], grey, edge=grey, edge_width=8, seamless=True, blend="multiply")
    assert (drawn(scene, (200, 100, 50))[30, [8, 12, 30]] == (100, 50, 25, 255)).all()


@pytest.mark.parametrize(("source", "below"), [(0.25, 0.5), (0.75, 0.5), (1, 1), (0.5, 0)])
def test_disjoint_over_follows_x_render(renderer, scene, source, below):
    scene.fill_rect((0, 0, 9, 9), touchup.unit_colors((0, 0, 1, below)))
    scene.fill_rect((0, 0, 9, 9), touchup.unit_colors((1, 0, 0, source)), blend="disjoint-over")
    kept = min(below, 1 - source)
    expected = 255 * np.array([source / (source + kept), 0, kept / (source + kept), source + kept])
    assert np.abs(shown(renderer, scene)[4, 4] - expected).max() <= 1


@pytest.mark.parametrize(
    ("items", "options", "error", "words"),
    [
        ([OUTER], {"edge": ["red", "blue"]}, touchup.ShapeError, "edge"),
        ([OUTER], {"edge": "red", "edge_width": -1}, touchup.ArgumentError, "edge_width"),
        ([OUTER], {"edge": "red", "edge_width": [np.nan]}, touchup.ArgumentError, "edge_width"),
        ([OUTER], {"seamless": True, "blend": "copy"}, touchup.ArgumentError, "seamless"),
        ([OUTER, [OUTER, [[0, 0], [np.nan, 1]]]], {}, touchup.ArgumentError, r"polygons\[1\]"),
        ([OUTER, [[[0, 0], [1]]]], {}, touchup.ShapeError, r"polygons\[1\]"),
        ([{"type": "Point", "coordinates": [1, 2]}], {}, touchup.ArgumentError, "'Point'"),
        ([{"type": "Polygon"}], {}, touchup.Error, r"polygons\[0\]"),
        (LAND, {}, TypeError, "polygons"),
    ],
)
def test_a_wrong_batch_is_refused_whole(scene, items, options, error, words):
    with pytest.raises(error, match=words):
        scene.fill_polygons(items, "red", **options)
    assert scene.empty


def test_empty_batches_draw_nothing(scene):
    scene.fill_polygons([], "red", edge="blue", seamless=True)
    scene.fill_polygons([[], [[]], touchup.Path("")], "red", edge="blue")
    scene.fill_circles(np.empty((0, 2)), 3, "red", edge="blue")
    assert scene.empty
    assert CPU.canvas(9, 9).add(scene).canvas.hit_test((0, 0), 9) is None
