"""The matplotlib back end draws what Agg draws, edges aside."""

import matplotlib as mpl
import numpy as np
import pytest
from agg import assert_as_agg, fresh
from figures import FIGURES
from matplotlib import collections, patches
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.testing import assert_allclose

import touchup
from touchup.matplotlib import RendererTouchup, set_renderer

# These have edges that Agg draws heavier: those without antialiasing, and those of strokes that lie on themselves.
ROUGH = {"long_signals", "map_projection", "quad_meshes", "thin_lines", "triangulations", "vector_fields"}

RANDOM = np.random.default_rng(3)
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
ZIGZAG = np.array([(10, 10), (50, 110), (90, 20), (150, 100)], float)
SQUARES = [30 * SQUARE + (25.3 * step + 10, 17.6 * step + 10) for step in range(5)]


def small():
    """Bare axes whose units are pixels."""
    ax = Figure((1.6, 1.2)).add_axes((0, 0, 1, 1), xlim=(0, 160), ylim=(0, 120))
    ax.set_axis_off()
    return ax


def polygons(corners=SQUARES, **options):
    return lambda ax: ax.add_collection(collections.PolyCollection(corners, **options))


def segments(lines, **options):
    return lambda ax: ax.add_collection(collections.LineCollection(lines, **options))


def cells(ax, **options):
    x, y = np.meshgrid(np.linspace(10.3, 150, 6), np.linspace(10.3, 110, 5))
    return ax.pcolormesh(x, y, np.arange(20).reshape(4, 5), **options)


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_agrees_with_agg(name):
    assert_as_agg(FIGURES[name](), 64 if name in ROUGH else 16)


CASES = {
    "snapped items": polygons(edgecolors="k", linewidths=[0.7, 1.5, 2.2], facecolors=["r", "none"]),
    "items that are not snapped": polygons(edgecolors=["k", "none"], snap=False, alpha=0.5),
    "items with their own antialiasing": polygons(antialiaseds=[True, False], facecolors=["r", "b"]),
    "dashed edges": polygons(edgecolors="k", linestyles="--", facecolors="pink", joinstyle="miter"),
    "hatched items": polygons(hatch="//", hatchcolor=["r", "b"], facecolors="none"),
    "items with gaps": polygons([SQUARES[0], np.empty((0, 2)), SQUARES[2] * [[1], [np.nan], [1], [1]]], edgecolors="k"),
    "lines with gaps": segments([ZIGZAG * [[np.nan], [1], [1], [1]], ZIGZAG * [[1], [1], [np.inf], [1]]], lw=3),
    "lines of no length": segments([ZIGZAG, [(120, 20)] * 2], lw=12, capstyle="round"),
    "dashes from off the page": segments([ZIGZAG * (9, 1) - (333, 0)], linestyles="--", lw=4),
    "circles of no size": lambda ax: ax.scatter(*ZIGZAG.T, [0, 200, 0, 50], linewidths=9, edgecolors="k"),
    "circles with wide edges": lambda ax: ax.scatter(
        *ZIGZAG.T, [200, 400, 900, 300], linewidths=9, edgecolors=["r", "k"]
    ),
    "circles with edges of their colour": lambda ax: ax.scatter(*ZIGZAG.T, [90, 200, 900, 50], linewidths=6),
    "circles at NaN": lambda ax: ax.scatter(*(ZIGZAG * [[1], [np.nan], [1], [1]]).T, [90, 200, 300, 50]),
    "a line of no length": lambda ax: (ax.plot(*ZIGZAG.T), ax.plot([120, 120], [20, 20], lw=12)),
    "a marker from off the page": lambda ax: ax.plot([-9, 1e30, np.nan], [50, 50, 50], "s", markersize=40),
    "many single pixels": lambda ax: ax.plot(*RANDOM.normal(70, 30, (2, 9000)), ",", alpha=0.4),
    "bars thinner than a pixel": lambda ax: ax.bar(np.arange(9, 150, 7), 90, 0.2, 10, edgecolor="k", linewidth=1.44),
    "smooth cells": lambda ax: cells(ax, antialiased=True, snap=False),
    "cells with edges": lambda ax: cells(ax, edgecolors="face", linewidth=3, alpha=0.5),
    "cells that fold back": lambda ax: ax.pcolormesh([10, 90, 50, 150], [10, 110], [[0, 1, 2]], alpha=0.5),
    "moved cells": lambda ax: cells(ax, offsets=[(9, -5)], offset_transform=Affine2D()),
    "an empty clip": lambda ax: (ax.plot(*ZIGZAG.T), cells(ax).set_clip_path(Path(np.empty((0, 2))), ax.transData)),
    "text with a clip path": lambda ax: ax.text(9, 50, "Whole text", clip_on=True).set_clip_path(
        Path(ZIGZAG), ax.transData
    ),
    "an image off the edge": lambda ax: ax.figure.figimage(RANDOM.random((50, 60, 4)), 120, -9),
    "a dense line to the left": lambda ax: ax.plot(np.linspace(150, 9, 3000), np.linspace(9, 99, 3000), lw=12),
    "a dense line with mitres": lambda ax: ax.plot(
        np.linspace(9, 150, 3001), abs(np.linspace(-99, 99, 3001)) + 20, lw=12, solid_joinstyle="miter"
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_corner_case_agrees_with_agg(name):
    ax = small()
    CASES[name](ax)
    assert_as_agg(ax.figure, 16)


def test_a_high_resolution_scales_lines_hatches_and_text():
    ax = small()
    ax.figure.set_dpi(237)
    ax.plot(*ZIGZAG.T, "o--")
    ax.bar(120, 50, 50, hatch="x")
    ax.text(9, 90, "Text, $x^2$")
    assert_as_agg(ax.figure)


def test_a_fine_warped_mesh_agrees_with_agg():
    ax, (angles, radii) = small(), np.meshgrid(np.linspace(0, 2, 250), np.geomspace(20, 200, 170))
    values = np.ma.masked_inside(np.sin(radii / 20) + angles, 0.8, 1)
    ax.pcolormesh(30 + radii * np.cos(angles), radii * np.sin(angles) - 9, values[1:, 1:])
    assert_as_agg(ax.figure, 32)


@pytest.mark.parametrize("width", [0.3, 1.5, 4])
def test_a_dense_line_covers_what_its_stroke_does(width):
    ax, x = small(), np.linspace(8, 150, 2500)
    y = 60 + 20 * np.sin(x / 9) + np.random.default_rng(1).normal(0, 3, len(x))
    y[[500, 900]], y[1500:1600] = (115, 5), np.nan
    (line,) = ax.plot(x, y, "k", linewidth=width)
    ours = fresh(ax.figure)
    with mpl.rc_context({"path.simplify": False}):
        line.set_ydata(y)
        exact = fresh(ax.figure)
    assert not np.array_equal(ours, exact)
    assert_allclose((255 - ours[..., 0]).sum(), (255 - exact[..., 0]).sum(), rtol=0.06 if width < 1 else 0.03)
    assert abs(ours.astype(int) - exact).max() < 96


@pytest.mark.parametrize("width", [1e-12, 1e-4, 0.02])
def test_dashes_of_almost_no_width_give_a_faint_line(width):
    ax = small()
    ax.plot(*ZIGZAG.T, "k--", linewidth=width)
    ax.add_collection(collections.LineCollection([ZIGZAG + 5], colors="k", linestyles="--", linewidths=width))
    length, share = 2 * np.hypot(*np.diff(ZIGZAG, axis=0).T).sum(), 3.7 / (3.7 + 1.6)
    assert_allclose(
        (255 - fresh(ax.figure)[..., 0]).sum() / 255, length * share * width * 100 / 72, rtol=0.15, atol=0.1
    )


@pytest.mark.parametrize("style", ["-", "--"])
def test_a_thin_line_without_antialiasing_is_drawn(style):
    ax = small()
    ax.plot(*ZIGZAG.T, "k", linestyle=style, linewidth=0.01, antialiased=False)
    ours, theirs = (
        np.count_nonzero(picture[..., 0] == 0) for picture in (fresh(ax.figure), fresh(ax.figure, FigureCanvasAgg))
    )
    assert 0.7 * theirs < ours < 1.2 * theirs


def test_shapes_that_reach_past_any_limit_are_drawn():
    ax = small()
    ax.add_patch(patches.Polygon([(0, 0), (1e300, 0), (1e300, 40), (0, 40)], color="red"))
    ax.add_collection(collections.PolyCollection([[(0, 80), (1e300, 80), (1e300, 120), (0, 120)]], color="blue"))
    assert fresh(ax.figure)[[100, 60, 20], 80, :3].tolist() == [[255, 0, 0], [255, 255, 255], [0, 0, 255]]


def test_a_figure_wider_than_a_target_is_drawn_in_pieces():
    figure = Figure((170, 0.16))
    figure.add_artist(patches.Polygon([(0.9, 0), (1, 0.5), (0.9, 1)], transform=figure.transFigure))
    assert_as_agg(figure)


def test_the_gpu_gives_the_same_bytes():
    figure = FIGURES["pie"]()
    expected = fresh(figure)
    with touchup.Renderer("gpu") as renderer:
        set_renderer(renderer)
        assert np.array_equal(fresh(figure), expected)
        assert renderer.metrics.physical_peak_bytes > 0


def test_bad_input_gets_a_clear_error():
    renderer = RendererTouchup(9, 9, 72)
    with pytest.raises(touchup.ShapeError, match="N x 3 x 2"):
        renderer.draw_gouraud_triangles(renderer.new_gc(), np.zeros((2, 3, 2)), np.zeros((2, 3, 3)), Affine2D())
    with pytest.raises(touchup.ShapeError, match="height x width x 4"):
        renderer.draw_image(renderer.new_gc(), 0, 0, np.zeros((2, 3)))
    with pytest.raises(touchup.ArgumentTypeError, match="copy_from_bbox"):
        renderer.restore_region(np.zeros((2, 2, 4), np.uint8))
    with pytest.raises(touchup.ArgumentError, match="-1 x 9 pixels"):
        RendererTouchup(-1, 9, 72)
    with pytest.raises(touchup.ArgumentTypeError, match="Renderer or None"):
        set_renderer("gpu")
