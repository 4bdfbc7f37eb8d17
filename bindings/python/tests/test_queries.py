"""What a canvas and its chunks say about themselves."""

import gc
import math
import weakref

import numpy as np
import pytest
from support import CPU, RED, drawn, python_blocks, recorded, run_python

import touchup
from touchup import Hit, Path, Scene, Transform

SQUARE = recorded("fill_rect", (0, 0, 20, 20), RED)
ALL = (-500, -500, 500, 500)


def stroke(*points):
    return recorded("stroke", list(points), "black", 3, cap="round", join="round")


@pytest.fixture
def canvas():
    return CPU.canvas(100, 100)


def test_the_editors_page_is_one_program(tmp_path):
    run_python("\n".join(python_blocks("docs/editors.md")), cwd=tmp_path)


def test_a_growing_stroke_damages_its_tip(renderer):
    points, canvas = [(10, 10), (500, 10), (500, 500)], renderer.canvas(512, 512)
    chunk = canvas.add(stroke(*points))
    canvas.render()
    chunk.replace(stroke(*points, (502, 502)))
    assert 0 < sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in canvas.render().damage) < 5000


def test_a_marquee_finds_ink_and_not_boxes(renderer):
    canvas = renderer.canvas(100, 100)
    corner, square = canvas.add(stroke((5, 5), (95, 5), (95, 95))), canvas.add(SQUARE, (1, 0, 0, 1, 30, 40))
    assert canvas.chunks_in((20, 30, 60, 70)) == [square]
    assert canvas.chunks_in((40, 0, 100, 50)) == [corner, square]
    assert canvas.chunks_in((40, 0, 100, 50), contained=True) == []
    assert canvas.chunks_in([(0, 0), (100, 0), (100, 100), (90, 100), (90, 10), (0, 10)], contained=True) == [corner]
    assert square.bounds == (30, 40, 50, 60)


def test_edges_that_only_meet_do_not_touch_and_are_contained(canvas):
    square = canvas.add(SQUARE)
    assert canvas.chunks_in((20, 0, 40, 20)) == canvas.chunks_in((0, 20, 20, 40)) == []
    assert canvas.chunks_in((0, 0, 20, 20), contained=True) == [square]
    assert canvas.chunks_in((0, 0, 20, 19.5), contained=True) == []


def test_a_marquee_may_be_dragged_either_way_be_huge_or_be_empty(canvas):
    square = canvas.add(SQUARE)
    for area in (30, 30, 10, 10), (30, 10, 10, 30), (-1e12, -1e12, 1e12, 1e12), (5, 5, 5.001, 5.001):
        assert canvas.chunks_in(area) == [square]
    assert canvas.chunks_in((5, 5, 5, 5)) == canvas.chunks_in([]) == canvas.chunks_in([(5, 5)]) == []


def test_a_hairline_is_found_between_the_rows_of_the_search(canvas):
    line = canvas.add(recorded("stroke", "M0 10.07H90", "black", 0.001))
    assert canvas.chunks_in((40, 0, 50, 50)) == [line]


def test_each_chunk_has_one_object(renderer):
    canvas = renderer.canvas(32, 32)
    group, view = canvas.group(), canvas.add_view(32, 32)
    chunk = canvas.add(SQUARE, parent=group)
    assert chunk.parent is group and canvas.children[0] is group and group.children[0] is chunk
    for asked in canvas, view:
        assert asked.hit_test((5, 5)).chunk is asked.hit_test_all((5, 5))[0].chunk is asked.chunks_in(ALL)[0] is chunk


def test_a_dropped_object_is_freed_at_once_and_its_id_stays():
    gc.disable()
    try:
        canvas = CPU.canvas(8, 8)
        chunk = canvas.add(SQUARE)
        assert chunk.host_id == 0
        chunk.host_id, dropped = 2**64 - 1, [weakref.ref(chunk), weakref.ref(canvas)]
        del chunk
        assert dropped[0]() is None and canvas.hit_test((5, 5)).chunk.host_id == 2**64 - 1
        del canvas
        assert dropped[1]() is None
    finally:
        gc.enable()


def test_a_new_chunk_inherits_nothing_from_a_removed_one(canvas):
    old = canvas.add(SQUARE)
    old.host_id, old.hittable, old.isolate = 7, False, True
    old.remove()
    new = canvas.add(SQUARE)
    assert new is not old and (new.host_id, new.hittable, new.isolate) == (0, True, False)
    for name in "bounds", "children", "scene", "to_canvas", "host_id", "hittable", "isolate":
        with pytest.raises(touchup.ClosedError):
            getattr(old, name)


def test_all_hits_come_topmost_first_with_their_tags(canvas):
    low = canvas.add(recorded("fill_circles", [(50, 50), (5, 5)], 4, RED, tag=3))
    high = canvas.add(SQUARE, (1, 0, 0, 1, 7, 0))
    assert canvas.hit_test_all((5, 5)) == [Hit(low, 3, 1)]
    assert canvas.hit_test_all((5, 5), 3) == [Hit(high, 0, 0), Hit(low, 3, 1)]
    assert canvas.hit_test_all((90, 5)) == []


def test_lists_longer_than_their_first_buffer(canvas, monkeypatch):
    monkeypatch.setattr("touchup._chunk._USUAL_CHUNKS", 2)
    monkeypatch.setattr("touchup._queries._USUAL_HITS", 2)
    chunks = [canvas.add(SQUARE) for _ in range(9)]
    assert (
        canvas.children == canvas.chunks_in(ALL) == [hit.chunk for hit in canvas.hit_test_all((5, 5))][::-1] == chunks
    )


def test_children_are_in_order_and_include_hidden_ones(canvas):
    group = canvas.group()
    first, second, third = (canvas.add(SQUARE, parent=group) for _ in range(3))
    third.move_to_back()
    first.visible = False
    assert (group.children, first.children) == ([third, first, second], [])
    third.parent = None
    assert (canvas.children, canvas.chunks_in(ALL)) == ([group, third], [second, third])


def test_a_chunk_that_has_faded_away_is_not_found(canvas):
    group = canvas.group()
    square = canvas.add(SQUARE, parent=group)
    for faded in square, group:
        faded.opacity, square.transform = 0, Transform.translate(1, 0)
        assert canvas.chunks_in(ALL) == canvas.hit_test_all((5, 5)) == []
        faded.opacity = 0.1
        assert canvas.chunks_in(ALL) == [square]


def test_a_chunk_gives_a_copy_of_its_scene(canvas):
    chunk = canvas.add(SQUARE, (2, 0, 0, 2, 0, 0))
    chunk.scene.fill_rect((0, 0, 60, 60), "blue")
    assert np.array_equal(drawn(chunk.scene), drawn(SQUARE))
    assert canvas.group().scene is None


def test_bounds_and_transforms_lead_to_the_canvas_whatever_the_view(canvas):
    canvas.view = Transform.scale(7)
    group = canvas.group(Transform.translate(100, 0) @ Transform.rotate(90))
    square = canvas.add(SQUARE, (2, 0, 0, 1, 10, 0), group)
    assert square.to_canvas == (0, 2, -1, 0, 100, 10) and isinstance(square.to_canvas, Transform)
    assert square.bounds == group.bounds == (80, 10, 100, 50)
    group.set_clip((0, 0, 30, 10))
    assert (square.bounds, group.bounds) == ((80, 10, 100, 50), (90, 10, 100, 30))
    square.visible = False
    assert (square.bounds, group.bounds, canvas.add(Scene()).bounds) == ((80, 10, 100, 50), None, None)
    assert canvas.add(recorded("fill_circle", (0, 0), 10, RED), Transform.rotate(45)).bounds == pytest.approx(
        (-10, -10, 10, 10), abs=0.02
    )


def test_bounds_and_transforms_in_perspective(canvas):
    tilt = np.array([[1, 0, 0], [0, 1, 0], [0.05, 0, 1]])
    square = canvas.add(SQUARE, tilt, canvas.group((1, 0, 0, 1, 5, 0)))
    assert np.allclose(square.to_canvas, [[1, 0, 5], [0, 1, 0], [0, 0, 1]] @ tilt)
    assert square.bounds == pytest.approx((5, 0, 15, 20), abs=0.01)


def test_a_chunk_that_is_not_hittable_hides_nothing_but_still_erases(canvas):
    low, group = canvas.add(SQUARE), canvas.group()
    high = canvas.add(SQUARE, parent=group)
    group.hittable = False
    assert (group.hittable, high.hittable) == (False, True)
    assert canvas.hit_test((5, 5)).chunk is low and canvas.chunks_in(ALL) == [low]
    high.blend = "destination-out"
    assert canvas.hit_test((5, 5)) is None and canvas.chunks_in(ALL) == []


@pytest.mark.parametrize(
    ("paint", "blend", "opacity", "erases"),
    [
        ("black", "destination-out", 1, True),
        ("transparent", "clear", 1, True),
        ((0, 0, 0, 254), "destination-out", 1, False),
        ("black", "destination-out", 0.9, False),
        (touchup.LinearGradient((0, 0), (9, 0), [(0, "red"), (1, "blue")]), "destination-out", 1, False),
    ],
)
def test_only_an_opaque_plain_eraser_counts(canvas, paint, blend, opacity, erases):
    square = canvas.add(SQUARE)
    canvas.add(recorded("fill_rect", (10, -5, 25, 25), paint, blend=blend)).opacity = opacity
    left = [] if erases else [square]
    assert canvas.chunks_in((12, 0, 30, 30)) == [hit.chunk for hit in canvas.hit_test_all((15, 5), 2)] == left
    assert canvas.chunks_in((-1, -1, 11, 21), contained=True) == ([square] if erases else [])


def test_wrong_arguments_are_named(canvas):
    chunk, view = canvas.add(SQUARE), canvas.add_view(8, 8)
    for named, call in [
        ("contained", lambda: canvas.chunks_in(ALL, "yes")),
        ("area", lambda: canvas.chunks_in((0, 0, 9))),
        ("tolerance", lambda: canvas.hit_test_all((0, 0), -1)),
        ("point", lambda: view.hit_test_all((math.nan, 0))),
        ("host_id", lambda: setattr(chunk, "host_id", -1)),
        ("isolate", lambda: setattr(chunk, "isolate", "no")),
    ]:
        with pytest.raises(touchup.Error, match=named):
            call()
    view.remove()
    with pytest.raises(touchup.ClosedError):
        view.chunks_in(Path.rect(ALL))
