"""Draws a matplotlib figure with Touchup and with Agg, and compares the pictures."""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg

from touchup.matplotlib import FigureCanvasTouchup


def pixels(canvas):
    return np.array(canvas.buffer_rgba())


def fresh(figure, kind=FigureCanvasTouchup):
    """Its picture on a new canvas. The figure keeps its own."""
    own, canvas = figure.canvas, kind(figure)
    canvas.draw()
    figure.set_canvas(own)
    return pixels(canvas)


def on_edges(picture):
    """The pixels beside a change of colour."""
    padded, (height, width) = np.pad(picture, ((1, 1), (1, 1), (0, 0)), "edge"), picture.shape[:2]
    steps = [abs(padded[y : y + height, x : x + width] - picture) for y in range(3) for x in range(3)]
    return (np.maximum.reduce(steps) > 8).view(np.uint32)[..., 0] > 0


def assert_alike(ours, theirs, block=12):
    """Only edges differ, and not by more than `block` levels on average in any 8 x 8 pixels."""
    assert ours.shape == theirs.shape
    ours, theirs = ours.astype(np.int16), theirs.astype(np.int16)
    difference, (rows, columns) = ours - theirs, np.floor_divide(ours.shape[:2], 8)
    assert abs(difference[~(on_edges(ours) | on_edges(theirs))]).max(initial=0) <= 12
    blocks = difference[: 8 * rows, : 8 * columns].reshape(rows, 8, columns, 8, 4).sum(1).sum(2) / 64
    assert abs(blocks).max() <= block


def assert_as_agg(figure, block=12):
    theirs = fresh(figure, FigureCanvasAgg)
    assert theirs.min() < 250, "the figure is blank"
    assert_alike(fresh(figure), theirs, block)
