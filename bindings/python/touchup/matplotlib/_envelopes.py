"""Dense lines that run from one side to the other, such as a long time series.

Each vertical line meets the stroke of such a line in one stretch. So the stroke is the area between an upper and a
lower edge: a simple polygon with a few points for each pixel, however many the line has.
"""

import math
from itertools import pairwise

import numpy as np
from matplotlib.path import Path

from .. import _abi as abi
from .._arrays import Array, Floats
from ._paths import FARTHEST, MOST_SNAPPED, Box, Outline
from ._styles import Pen

# For each pixel across, a line is quicker as an envelope if it has this many points, or turns back this often.
_DENSE, _JAGGED = 4, 0.4
_WIDEST_COLUMN = 0.3
# In pixels. With a pen no wider than this, all caps and joins look round.
_THIN = 1.5
_THINNEST, _THICKEST = 0.1, 32
_MOST_GAPS = 64


def envelope(path: Path, matrix: Floats, pen: Pen, page: Box) -> Outline | None:
    """The area that the pen covers on the page, or None if the line is not of this kind."""
    vertices = np.asarray(path.vertices)
    if path.codes is not None or not _suits(pen):
        return None
    (x_scale, x_shear, x_shift), (y_shear, y_scale, y_shift), _ = matrix.tolist()
    xs, ys = vertices.T
    if x_shear or y_shear or not x_scale or not np.isfinite(matrix).all():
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
        middles, lows, highs = _extremes(run_xs, run_ys, borders)
        if len(middles):
            rings.append(_ring(middles * x_scale + x_shift, np.stack([lows, highs]) * y_scale + y_shift, reach, step))
            if pen.cap == "projecting":
                tips = np.column_stack([run_xs[[0, 1, -1, -2]], run_ys[[0, 1, -1, -2]]])
                rings += _square_caps(tips * (x_scale, y_scale) + (x_shift, y_shift), pen.width / 2)
    return _joined(rings)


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


def _extremes(xs: Floats, ys: Floats, borders: Floats) -> tuple[Floats, Floats, Floats]:
    """The middle of each column that the line reaches, and the line's least and greatest y in it."""
    first, last = borders.searchsorted(xs[[0, -1]], "right")
    borders = borders[max(first - 1, 0) : last + 1]
    if len(borders) < 2:
        return borders[:0], borders[:0], borders[:0]
    crossings = np.interp(borders, xs, ys)
    lows, highs = np.minimum(crossings[:-1], crossings[1:]), np.maximum(crossings[:-1], crossings[1:])
    starts = xs.searchsorted(borders)
    has_points = starts[:-1] < starts[1:]
    if has_points.any():
        inner, at = ys[: starts[-1]], starts[:-1][has_points]
        lows[has_points] = np.minimum(lows[has_points], np.minimum.reduceat(inner, at))
        highs[has_points] = np.maximum(highs[has_points], np.maximum.reduceat(inner, at))
    return (borders[:-1] + borders[1:]) / 2, lows, highs


def _ring(xs: Floats, ys: Floats, reach: int, step: float) -> Floats:
    """Clockwise around what a round pen covers, when it is moved between the two rows of `ys` in each column."""
    if xs[0] > xs[-1]:
        xs, ys = xs[::-1], ys[:, ::-1]
    count = len(xs)
    # Negated, the bottom edge is found as the top one is.
    edges = np.stack([np.minimum(ys[0], ys[1]), -np.maximum(ys[0], ys[1])])
    grown = np.full((2, count + 2 * reach), np.inf)
    for shift in range(2 * reach + 1):
        # A sloping line is highest at the far side of a column.
        height = step * math.sqrt((reach + 0.5) ** 2 - (abs(shift - reach) + 0.5) ** 2)
        part = grown[:, shift : shift + count]
        np.minimum(part, edges - height, out=part)
    across = xs[0] + step * np.arange(-reach, count + reach)
    across[[0, -1]] += -step / 2, step / 2
    return np.column_stack([np.append(across, across[::-1]), np.append(grown[0], -grown[1, ::-1])])


def _square_caps(tips: Floats, radius: float) -> list[Floats]:
    """Clockwise around each cap, from the line's first two points and its last two."""
    caps = []
    for (x, y), (inner_x, inner_y) in tips.reshape(2, 2, 2).tolist():
        angle = math.atan2(y - inner_y, x - inner_x)
        dx, dy = radius * math.cos(angle), radius * math.sin(angle)
        caps.append([(x + dy, y - dx), (x + dy + dx, y - dx + dy), (x - dy + dx, y + dx + dy), (x - dy, y + dx)])
    return list(np.array(caps))


def _joined(rings: list[Array]) -> Outline:
    verbs = b"".join(bytes([abi.VERB_MOVE]) + bytes([abi.VERB_LINE]) * (len(ring) - 1) for ring in rings)
    return Outline(verbs, b"".join(ring.clip(-FARTHEST, FARTHEST).tobytes() for ring in rings))
