"""A figure that is drawn again repaints only what changed, and never shows a stale picture."""

import os
from types import SimpleNamespace

import matplotlib as mpl
import numpy as np
import pytest
from agg import fresh, pixels
from matplotlib import patches
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.layout_engine import LayoutEngine
from numpy.testing import assert_array_equal

from touchup.matplotlib import FigureCanvasTouchup


@pytest.fixture
def plot(monkeypatch):
    """A short line that moves, among artists that do not. `full_draws` counts how often the ticks are drawn."""
    random, figure = np.random.default_rng(5), Figure((2.4, 1.8))
    ax = figure.add_subplot(xlim=(0, 10), ylim=(0, 10), xticks=[0, 10], yticks=[])
    plot = SimpleNamespace(figure=figure, ax=ax, canvas=FigureCanvasTouchup(figure), full_draws=0, frames=0)
    plot.image = ax.imshow(random.random((4, 4)), extent=(6, 9, 6, 9), aspect="auto")
    plot.dots = ax.scatter(*random.uniform(0, 5, (2, 900)), 9, random.random(900))
    plot.bars = ax.bar([6, 7, 8], [1, 2, 3])
    (plot.still,) = ax.plot([0, 10], [9, 5], "o-")
    (plot.line,) = ax.plot([1, 2], [7, 8], "r")
    plot.label = ax.text(4, 8, "label")

    def counted(axis, renderer, draw=Axis.draw):
        plot.full_draws += axis is ax.xaxis
        draw(axis, renderer)

    counted._supports_rasterization = True
    monkeypatch.setattr(Axis, "draw", counted)
    return plot


def step(plot):
    plot.frames += 1
    plot.line.set_ydata([7, 8 - plot.frames % 5 / 4])
    plot.canvas.draw()


def settle(plot):
    """Draw until only the moving line is asked to."""
    for _ in range(12):
        before = plot.full_draws
        step(plot)
        if plot.full_draws == before:
            return
    pytest.fail("every frame was a full draw")


def assert_is_current(plot):
    assert_array_equal(pixels(plot.canvas), fresh(plot.figure))


def assert_damage_is_near(plot, artist):
    x0, y0, x1, y1 = artist.get_window_extent().padded(4).extents
    assert plot.canvas.damage
    for rect in plot.canvas.damage:
        assert x0 <= rect.x0 < rect.x1 <= x1
        assert 180 - y1 <= rect.y0 < rect.y1 <= 180 - y0


def test_an_unchanged_figure_repaints_nothing(plot):
    plot.canvas.draw()
    assert plot.canvas.damage == [(0, 0, 240, 180)]
    plot.canvas.draw()
    assert plot.canvas.damage == []


def test_only_the_artist_that_changed_is_repainted(plot):
    plot.canvas.draw()
    for artist, change in [
        (plot.bars[1], {"facecolor": "red"}),
        (plot.label, {"color": "red"}),
        (plot.image, {"cmap": "gray"}),
        (plot.line, {"visible": False}),
        (plot.line, {"visible": True}),
    ]:
        artist.set(**change)
        plot.canvas.draw()
        assert_damage_is_near(plot, artist)
    (added,) = plot.ax.plot([3, 4], [6, 7], zorder=0.5)
    plot.canvas.draw()
    assert_damage_is_near(plot, added)
    assert_is_current(plot)


def test_any_order_of_edits_gives_the_bytes_of_a_fresh_draw():
    random, figure = np.random.default_rng(2), Figure((0.8, 0.6))
    canvas, ax = FigureCanvasTouchup(figure), figure.add_axes((0, 0, 1, 1), xticks=[], yticks=[])
    # Some are alike.
    lines = [ax.plot([0, 1], [0.1 * (index % 5), 1], f"C{index % 5}", lw=9, alpha=0.7)[0] for index in range(8)]
    for _ in range(25):
        for line in random.choice(lines, 2):
            line.set(zorder=random.integers(4), visible=random.random() < 0.8)
        random.choice(lines).set_linewidth(random.choice([9, 12]))
        canvas.draw()
        assert_array_equal(pixels(canvas), fresh(figure))


def test_a_live_line_is_all_that_is_drawn(plot):
    events = []
    plot.canvas.mpl_connect("draw_event", events.append)
    settle(plot)
    before = plot.full_draws
    for _ in range(3):
        step(plot)
    assert (plot.full_draws, len(events)) == (before, plot.frames)
    assert not plot.figure.stale
    assert all(rect.x1 < 80 for rect in plot.canvas.damage)
    assert_is_current(plot)


def poke(array, value):
    array[: len(array) // 2 + 1] = value


CHANGES = {
    "offsets in place": lambda plot: poke(plot.dots.get_offsets(), 5),
    "a mask in place": lambda plot: poke(plot.dots.get_array(), np.ma.masked),
    "values in place": lambda plot: poke(plot.dots.get_array(), 0.5),
    "sizes in place": lambda plot: poke(plot.dots.get_sizes(), 70),
    "an image in place": lambda plot: poke(plot.image.get_array(), 0.5),
    "a path in place": lambda plot: poke(plot.ax.spines["top"].get_path().vertices[:, 1], 0.9),
    "a norm": lambda plot: setattr(plot.dots.norm, "vmax", 3),
    "a font": lambda plot: plot.label.get_fontproperties().set_size(20),
    "a formatter's labels": lambda plot: plot.ax.xaxis.set_major_formatter("{x:.1f}"),
    "a setting": lambda plot: mpl.rcParams.update({"path.snap": False}),
    "a setting in place": lambda plot: mpl.rcParams["font.sans-serif"].insert(0, "DejaVu Serif"),
    "the limits": lambda plot: plot.ax.set_xlim(0, 12),
    "the size": lambda plot: plot.figure.set_size_inches(2, 2),
    "a new artist": lambda plot: plot.ax.axvline(5),
    "a removed artist": lambda plot: plot.still.remove(),
    "the removed line": lambda plot: plot.line.remove(),
    "the line's order": lambda plot: plot.line.set(zorder=-1, xdata=[7, 8]),
    "the line's animation": lambda plot: plot.line.set_animated(True),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_beside_the_live_line_shows_at_once(plot, name):
    with mpl.rc_context({"font.sans-serif": ["DejaVu Sans"]}):
        settle(plot)
        before = pixels(plot.canvas)
        CHANGES[name](plot)
        plot.canvas.draw()
        assert not np.array_equal(pixels(plot.canvas), before)
        assert_is_current(plot)


def test_a_programs_own_code_is_always_asked(plot, monkeypatch):
    plot.ax.xaxis.set_major_formatter(lambda *_: os.environ.get("TICK_LABEL", "a"))
    for _ in range(6):
        step(plot)
    monkeypatch.setenv("TICK_LABEL", "b")
    step(plot)
    assert_is_current(plot)


def test_a_legend_moves_out_of_a_live_lines_way(plot):
    for artist in plot.dots, plot.still, plot.label, *plot.bars:
        artist.remove()
    plot.ax.legend([plot.line], ["x"])
    settle(plot)
    plot.line.set_data([8, 9], [9, 9])
    plot.canvas.draw()
    assert_is_current(plot)
    assert plot.ax.get_legend().get_window_extent().x1 < 120


@pytest.mark.parametrize("follower", ["annotation", "clip", "layout"])
def test_what_follows_a_live_artist_keeps_up(plot, follower):
    circle = plot.ax.add_patch(patches.Circle((4, 4), 2, clip_on=follower != "layout"))
    if follower == "annotation":
        plot.ax.annotate("tip", (1, 1), xycoords=circle)
    elif follower == "clip":
        plot.dots.set_clip_path(circle)
    else:
        plot.figure.set_layout_engine(MakingRoom())
    for frame in range(8):
        circle.set_alpha(1 - frame / 20)
        step(plot)
    circle.set_center((7, -1))
    plot.canvas.draw()
    assert_is_current(plot)


class MakingRoom(LayoutEngine):
    """Unlike matplotlib's own, which it passes for, it comes to rest at once."""

    __module__ = LayoutEngine.__module__
    _adjust_compatible = _colorbar_gridspec = True

    def execute(self, figure):
        if figure.axes[0].patches[-1].center[1] < 0:
            figure.subplots_adjust(bottom=0.4)


def test_a_colour_bar_follows_a_live_artists_scale(plot):
    plot.figure.colorbar(plot.dots, ticks=[0.5])
    for frame in range(8):
        plot.dots.set_alpha(1 - frame / 20)
        step(plot)
    plot.dots.set_clim(0, 3)
    plot.canvas.draw()
    assert_is_current(plot)


def test_what_a_draw_events_handler_changes_shows_in_the_next_draw(plot):
    # It is the first frame that could be kept.
    plot.canvas.mpl_connect("draw_event", lambda _: plot.frames == 4 and poke(plot.dots.get_sizes(), 70))
    for _ in range(5):
        step(plot)
    assert_is_current(plot)


def test_what_a_program_writes_into_the_buffer_goes_with_the_next_draw(plot):
    settle(plot)
    held = np.asarray(plot.canvas.buffer_rgba())
    held[:] = 9
    step(plot)
    assert_array_equal(held, fresh(plot.figure))


def test_a_draw_that_fails_spoils_no_later_one(plot):
    settle(plot)
    plot.label.set_text(r"$\nonsense$")
    with pytest.raises(ValueError, match="nonsense"):
        step(plot)
    plot.label.set_text("sense")
    step(plot)
    assert "draw" not in vars(plot.line)
    assert_is_current(plot)


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_forked_child_draws_its_parents_figure(plot):
    settle(plot)
    if (child := os.fork()) == 0:
        try:
            step(plot)
            assert_is_current(plot)
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
