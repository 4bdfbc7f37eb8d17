"""A batch draws what a loop of single calls draws, and test_scenes.py checks those against geometry."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import BLACK, BLUE, RED, drawn, picture_of, recorded

import touchup

COUNT = 12
RANDOM = np.random.default_rng(3)
POINTS = RANDOM.uniform(5, 65, (COUNT, 5, 2))
RECTS = np.sort(POINTS[:, :2], axis=1).reshape(-1, 4)
SIZES, WIDTHS = RANDOM.uniform(1, 8, (2, COUNT))
COLORS = RANDOM.integers(60, 256, (COUNT, 4))
RAGGED = [line[: index % 6] for index, line in enumerate(POINTS)]
SHIFT = (1, 0, 0, 1, 20, 0)
UNIT = touchup.Path.rect((0, 0, 1, 1))

# A batch, the single call that it stands for, their arguments with a row for each item, and their options.
TWINS = [
    ("fill_rects", "fill_rect", (RECTS, COLORS), {}),
    ("stroke_rects", "stroke_rect", (RECTS, COLORS, WIDTHS), {"join": "bevel"}),
    ("stroke_lines", "stroke", (POINTS[:, :2], COLORS, WIDTHS), {"cap": "round"}),
    ("stroke_polylines", "stroke", (POINTS, COLORS, WIDTHS), {"cap": "square", "miter_limit": 2}),
    ("stroke_polylines", "stroke", (RAGGED, COLORS, WIDTHS), {"join": "round"}),
    ("fill_polygons", "fill", (POINTS, COLORS), {"rule": "evenodd"}),
    ("stroke_circles", "stroke_circle", (POINTS[:, 0], SIZES, COLORS, WIDTHS), {}),
    ("fill_circles", "fill_circle", (POINTS[:, 0], SIZES, COLORS), {}),
]
each_twin = pytest.mark.parametrize(("batch", "single", "columns", "options"), TWINS, ids=[twin[0] for twin in TWINS])


@each_twin
def test_a_batch_is_a_loop(scene, batch, single, columns, options):
    for row in zip(*columns, strict=True):
        getattr(scene, single)(*row, **options, transform=SHIFT)
    # Scaled copies of one circle are flattened to other corners: a tenth of a pixel is 26 levels.
    levels = 26 if batch == "fill_circles" else 1
    assert_allclose(drawn(recorded(batch, *columns, **options, transform=SHIFT)), drawn(scene).astype(int), atol=levels)
    assert len(np.unique(drawn(scene).view(np.uint32))) > COUNT


@each_twin
def test_nan_in_any_array_skips_its_item_or_is_refused(batch, single, columns, options):
    without = drawn(recorded(batch, *([*column[:3], *column[4:]] for column in columns), **options))
    for index in range(len(columns)):
        holed = [[np.array(row, float) for row in column] for column in columns]
        holed[index][3].fill(np.nan)
        assert_array_equal(drawn(recorded(batch, *holed, **options, skip_nan=True)), without)
        scene = touchup.Scene()
        with pytest.raises(touchup.ArgumentError, match=r"\[3\]"):
            getattr(scene, batch)(*holed, **options)
        assert scene.empty


@each_twin
def test_no_items(batch, single, columns, options):
    assert recorded(batch, *([] for _ in columns), **options).empty
    assert recorded(batch, *(column[:0] for column in columns), **options).empty


def in_records(array):
    """The same values inside packed records, and so unaligned."""
    records = np.zeros(len(array), [("pad", np.uint8), ("value", np.float64, array.shape[1:])])
    records["value"] = array
    return records["value"]


LAYOUTS = {
    **{dtype: lambda array, dtype=dtype: array.astype(dtype) for dtype in ("u1", "i8", "f2", "f4", ">f8", "g", "O")},
    "fortran": lambda array: np.asfortranarray(array, float),
    "reversed": lambda array: array[::-1].astype(float)[::-1],
    "every other row": lambda array: np.repeat(array, 2, axis=0).astype(float)[::2],
    "every other column": lambda array: np.repeat(array, 2, axis=-1).astype(float)[..., ::2],
    "records": in_records,
    "lists": np.ndarray.tolist,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_dtype_order_or_stride(layout):
    def picture(convert):
        scene = touchup.Scene()
        for batch, _, columns, options in TWINS:
            if columns[0] is not RAGGED:
                getattr(scene, batch)(*(convert(column.round()) for column in columns), **options)
        scene.stroke(convert(POINTS[0].round()), "black")
        return drawn(scene)

    assert_array_equal(picture(LAYOUTS[layout]), picture(np.array))


def test_a_broadcast_array_repeats_its_row():
    scene = recorded(
        "fill_markers", UNIT, [(0, 0), (9, 0)], np.broadcast_to(RED, (2, 4)), scale=np.broadcast_to(3.0, 2)
    )
    assert_array_equal(drawn(scene), picture_of(((0, 0, 3, 3), RED), ((9, 0, 12, 3), RED)))


def test_markers_are_transformed_then_scaled_then_placed():
    stretch = [[[2, 0, 1], [0, 1, 0], [0, 0, 1]]] * 2
    options = {"scale": [2, 5], "transforms": stretch, "transform": SHIFT}
    scene = recorded("fill_markers", "M0 0 H1 V1 H0", [(10, 10), (40, 30)], [RED, BLUE], **options)
    assert_array_equal(drawn(scene), picture_of(((32, 10, 36, 12), RED), ((65, 30, 75, 35), BLUE)))


def test_stroked_markers_skip_nan_and_masks():
    positions = np.ma.masked_equal([(10, 10), (np.nan, 3), (50, 50), (np.inf, 3)], 50)
    scene = recorded("stroke_markers", "M0 0 H4", positions, RED, 2, scale=2, skip_nan=True)
    assert_array_equal(drawn(scene), picture_of(((10, 8, 18, 12), RED)))


def test_circles_of_one_size_keep_their_width():
    scene = recorded("stroke_circles", [(30, 30)], 20, RED, 3)
    assert_allclose(drawn(scene), drawn(recorded("stroke_circle", (30, 30), 20, RED, 3)).astype(int), atol=1)


def test_copies_of_a_scene_are_tinted():
    tile = recorded("fill_rect", (0, 0, 5, 5), "yellow")
    scene = recorded("draw_instances", tile, None, [RED, BLUE], transforms=[(1, 0, 0, 1, 0, 0), SHIFT])
    assert_array_equal(drawn(scene), picture_of(((0, 0, 5, 5), RED), ((20, 0, 25, 5), BLACK)))


def test_a_broken_line_keeps_its_colour_and_the_next_line_its_own():
    lines = [[(0, 5), (9, 5), (np.nan, 5), (20, 5), (30, 5)], [(np.nan, 0)], [(0, 20), (9, 20)]]
    scene = recorded("stroke_polylines", lines, [RED, BLACK, BLUE], [2, 9, 4], skip_nan=True)
    assert_array_equal(drawn(scene), picture_of(((0, 4, 9, 6), RED), ((20, 4, 30, 6), RED), ((0, 18, 9, 22), BLUE)))


def test_closed_polylines():
    scene = recorded("stroke_polylines", [[], [(10, 10), (30, 10), (30, 20), (10, 20)]], RED, 2, closed=True)
    assert_array_equal(drawn(scene), picture_of(((9, 9, 31, 21), RED), ((11, 11, 29, 19), 255)))


def test_a_batch_that_the_library_refuses_draws_nothing(scene):
    with pytest.raises(touchup.ArgumentError, match=r"\[1\]"):
        scene.stroke_lines([(0, 0, 9, 9)] * 2, RED, [1, 1e300])
    assert scene.empty
