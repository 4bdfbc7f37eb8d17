"""Dense lines that run from one side to the other, such as a long time series.

Each vertical line meets the stroke of such a line in one stretch. So the stroke is the area between an upper and a
lower edge: a simple polygon with a few points for each pixel, however many the line has.
"""

import math
from itertools import pairwise

import numpy as np
from matplotlib.path import Path

from .. import _abi as abi
from .._arrays import Floats
from ._paths import MOST_SNAPPED, Box, Outline
from ._styles import Pen

# For each pixel across, a line is quicker as an envelope if it has this many points, or turns back this often.
_DENSE, _JAGGED = 4, 0.4
_WIDEST_COLUMN = 0.3
# In pixels. With a pen no wider than this, all caps and joins look round.
_THIN = 1.5
_THINNEST, _THICKEST = 0.1, 32
_MOST_GAPS = 64

_MOVE, _LINE = bytes([abi.VERB_MOVE]), bytes([abi.VERB_LINE])


def envelope(path: Path, matrix: Floats, pen: Pen, page: Box) -> Outline | None:
    """The area that the pen covers on the page, or None if the line is not of this kind."""
    vertices = np.asarray(path.vertices)
    if path.codes is not None or not _suits(pen):
        return None
    (x_scale, x_shear, x_shift), (y_shear, y_scale, y_shift), _ = matrix.tolist()
    xs, ys = vertices.T
    if x_shear or y_shear or not x_scale or not math.isfinite(x_scale + x_shift + y_scale + y_shift):
        return None
    if xs[0] > xs[-1]:
        xs, ys = xs[::-1], ys[::-1]
    xs = np.ascontiguousarray(xs)
    if not (xs[1:] >= xs[:-1]).all():
        return None

    # An odd number of columns makes up the pen's width, so that a spike is exactly as wide as the pen.
    reach = math.ceil((pen.width / _WIDEST_COLUMN - 1) / 2)
    step = pen.width / (2 * reach + 1)
    ends = sorted(float(x) * x_scale + x_shift for x in (xs[0], xs[-1]))
    left, right = max(ends[0], page[0] - pen.width), min(ends[1], page[2] + pen.width)
    if not right - left > 1:
        return None
    columns = np.arange(math.floor(left / step), math.floor(right / step) + 2)
    borders = (columns[:: 1 if x_scale > 0 else -1] * step - x_shift) / x_scale
    first, last = xs.searchsorted(borders[[0, -1]])
    shown = slice(max(first - 1, 0), last + 1)
    runs = _runs(xs[shown], ys[shown]) if _is_crowded(ys[shown], right - left) else None
    if runs is None:
        return None
    rings = []
    for run_xs, run_ys in runs:
        start, lows, highs = _extremes(run_xs, run_ys, borders)
        if not len(lows):
            continue
        tops, bottoms = (lows, highs) if y_scale > 0 else (highs, lows)
        # Negated, the bottom edge is found as the top one is.
        edges = np.array([tops * y_scale + y_shift, bottoms * -y_scale - y_shift])
        if x_scale < 0:
            start, edges = len(borders) - 1 - start - len(lows), edges[:, ::-1]
        rings.append(_ring((int(columns[0]) + start) * step, edges, reach, step))
        if pen.cap == "projecting":
            tips = [(run_xs.item(at) * x_scale + x_shift, run_ys.item(at) * y_scale + y_shift) for at in (0, 1, -1, -2)]
            rings += [_square_cap(*tips[0], *tips[1], pen.width / 2), _square_cap(*tips[2], *tips[3], pen.width / 2)]
    verbs = b"".join(_MOVE + _LINE * (len(ring) - 1) for ring in rings)
    return Outline(verbs, b"".join(ring.tobytes() for ring in rings))


def _suits(pen: Pen) -> bool:
    is_round = pen.width <= _THIN or (pen.join == "round" and pen.cap != "butt")
    return is_round and not pen.dashes and _THINNEST <= pen.width <= _THICKEST


def _is_crowded(ys: Floats, pixels: float) -> bool:
    # A line of steps never counts as jagged, so one that Agg would snap is left to be snapped.
    if len(ys) > max(_DENSE * pixels, MOST_SNAPPED):
        return True
    rises, falls = ys[1:] > ys[:-1], ys[1:] < ys[:-1]
    turns = int(np.count_nonzero((rises[1:] & falls[:-1]) | (falls[1:] & rises[:-1])))
    return turns > _JAGGED * pixels


def _runs(xs: Floats, ys: Floats) -> list[tuple[Floats, Floats]] | None:
    """The stretches of two or more points between gaps, unless there are too many."""
    if not (math.isfinite(xs[0]) and math.isfinite(xs[-1])):
        return None
    ys = np.ascontiguousarray(ys)
    is_finite = np.isfinite(ys)
    if is_finite.all():
        return [(xs, ys)]
    changes = np.flatnonzero(is_finite[1:] != is_finite[:-1]) + 1
    if len(changes) > 2 * _MOST_GAPS:
        return None
    cuts = pairwise([0, *changes.tolist(), len(ys)])
    return [(xs[start:end], ys[start:end]) for start, end in cuts if is_finite[start] and end - start > 1]


def _extremes(xs: Floats, ys: Floats, borders: Floats) -> tuple[int, Floats, Floats]:
    """The first column that the line reaches, and its least and greatest y in each that it does."""
    first = max(int(borders.searchsorted(xs[0], "right")) - 1, 0)
    borders = borders[first : borders.searchsorted(xs[-1], "right") + 1]
    crossings, starts = np.interp(borders, xs, ys), xs.searchsorted(borders)
    lows, highs = np.minimum(crossings[:-1], crossings[1:]), np.maximum(crossings[:-1], crossings[1:])
    columns = (starts[:-1] < starts[1:]).nonzero()[0]
    if len(columns):
        inner, at = ys[: starts[-1]], starts[columns]
        lows[columns] = np.minimum(lows[columns], np.minimum.reduceat(inner, at))
        highs[columns] = np.maximum(highs[columns], np.maximum.reduceat(inner, at))
    return first, lows, highs


def _ring(left: float, edges: Floats, reach: int, step: float) -> Floats:
    """Clockwise around what a round pen covers, as it moves between the top and the negated bottom of each column."""
    count = edges.shape[1]
    grown = np.full((2, count + 2 * reach), np.inf)
    for distance in range(reach + 1):
        # A sloping line is highest at the far side of a column.
        raised = edges - step * math.sqrt((reach + 0.5) ** 2 - (distance + 0.5) ** 2)
        for shift in {reach - distance, reach + distance}:
            part = grown[:, shift : shift + count]
            np.minimum(part, raised, out=part)
    ring = np.empty((2 * len(grown[0]), 2))
    top, bottom = ring[: len(grown[0])], ring[len(grown[0]) :][::-1]
    across = left + step * np.arange(0.5 - reach, count + reach)
    across[0] -= step / 2
    across[-1] += step / 2
    top[:, 0], top[:, 1], bottom[:, 0], bottom[:, 1] = across, grown[0], across, -grown[1]
    return ring


def _square_cap(x: float, y: float, inner_x: float, inner_y: float, radius: float) -> Floats:
    """Clockwise around the cap at a line's end, from that and the point before it."""
    angle = math.atan2(y - inner_y, x - inner_x)
    dx, dy = radius * math.cos(angle), radius * math.sin(angle)
    return np.array([(x + dy, y - dx), (x + dy + dx, y - dx + dy), (x - dy + dx, y + dx + dy), (x - dy, y + dx)])
