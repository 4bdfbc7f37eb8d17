"""What a graphics context says about a draw, as plain values in pixels."""

from collections.abc import Sequence
from ctypes import addressof, byref, c_double
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase

from .. import _abi as abi

Rgba = tuple[float, ...]
"""Four parts from 0 to 1."""

Dashes = tuple[float, Sequence[float] | None]
"""An offset and the lengths, in points."""

_CAPS = {"butt": abi.CAP_BUTT, "round": abi.CAP_ROUND, "projecting": abi.CAP_SQUARE}
_JOINS = {"miter": abi.JOIN_MITER, "round": abi.JOIN_ROUND, "bevel": abi.JOIN_BEVEL}

# Dashes that repeat within this many pixels look like a paler solid line, and there could be billions of them.
_SHORTEST_PERIOD = 0.25

# Without antialiasing Agg paints each pixel that a line touches, and Touchup those whose centre it covers.
_TOUCHING = 0.99


class Pen(NamedTuple):
    """How a stroke is shaped."""

    width: float
    cap: str
    join: str
    antialias: bool = True
    dashes: tuple[float, ...] = ()
    dash_offset: float = 0


def face_color(gc: GraphicsContextBase, face: Any) -> Rgba | None:
    """None if nothing would show."""
    if face is None:
        return None
    color = (*face[:3], gc.get_alpha()) if len(face) == 3 or gc.get_forced_alpha() else tuple(face)
    return color if color[3] else None


def stroke_style(pen: Pen, color: Rgba, dashes: Dashes, pixels_per_point: float) -> tuple[Pen, Rgba]:
    """What draws a line as Agg does, from a solid pen."""
    offset, pattern = dashes
    is_solid = pattern is None or not len(pattern)
    if not pen.antialias:
        pen = pen._replace(width=float(aliased_width(pen.width, is_solid=is_solid)))
    if pattern is None or is_solid:
        return pen, color
    lengths = [length * pixels_per_point for length in pattern] * (1 + len(pattern) % 2)
    if not pen.antialias:
        lengths = _touched([int(length) + 0.5 for length in lengths])
    period = sum(lengths)
    if period >= _SHORTEST_PERIOD:
        return pen._replace(dashes=tuple(lengths), dash_offset=(offset or 0) * pixels_per_point), color
    caps = 0 if pen.cap == "butt" else pen.width
    ink = sum(dash + min(gap, caps) for dash, gap in zip(lengths[::2], lengths[1::2], strict=True))
    return pen, (*color[:3], color[3] * (ink / period if period else 1))


def aliased_width(width: Any, *, is_solid: bool) -> Any:
    """What paints the pixels that Agg does without antialiasing. It rounds the width of dashes."""
    return (width if is_solid else np.maximum(np.floor(width + 0.5), 0.5)) + _TOUCHING


def _touched(lengths: list[float]) -> list[float]:
    """Each dash takes from its gap the part that lies in its own last pixel."""
    pairs = zip(lengths[::2], lengths[1::2], strict=True)
    return [length for dash, gap in pairs for length in (dash + min(gap, _TOUCHING), max(gap - _TOUCHING, 0))]


@lru_cache(maxsize=1024)
def c_color(color: Rgba) -> abi.TouchupColor:
    return abi.TouchupColor(*color)


def fill_options(antialias: bool) -> abi.TouchupFillOptions:
    options = abi.fill_options()
    options.antialias = antialias
    return options


FILL_OPTIONS = {antialias: byref(fill_options(antialias)) for antialias in (False, True)}


class StrokeOptions:
    """A pen for C, with the dashes that it points to."""

    def __init__(self, pen: Pen) -> None:
        self.raw = options = abi.stroke_options()
        self._dashes = (c_double * len(pen.dashes))(*pen.dashes)
        options.cap, options.join, options.antialias = _CAPS[pen.cap], _JOINS[pen.join], pen.antialias
        # matplotlib gives Agg the width as the limit.
        options.miter_limit = max(pen.width, 1)
        options.dash, options.dash_count = addressof(self._dashes), len(pen.dashes)
        options.dash_offset = pen.dash_offset
        self._as_parameter_ = byref(options)


stroke_options = lru_cache(maxsize=256)(StrokeOptions)
