"""Hatches."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.path import Path

from .._color import unit_colors
from .._paints import PatternPaint
from .._scene import Scene
from ._styles import Rgba


class Hatch(NamedTuple):
    """A pattern, repeated in tiles of one inch from the figure's top left."""

    pattern: str
    color: Rgba
    width: float
    side: int


def hatch_of(gc: GraphicsContextBase, dpi: float) -> Hatch | None:
    pattern = gc.get_hatch()
    if not pattern:
        return None
    color: Any = gc.get_hatch_color()
    return Hatch(
        pattern, tuple(gc.get_rgb() if color is None else color), gc.get_hatch_linewidth() * dpi / 72, max(int(dpi), 1)
    )


@lru_cache(maxsize=64)
def hatch_paint(hatch: Hatch) -> PatternPaint:
    unit, side, tile = Path.hatch(hatch.pattern), hatch.side, Scene()
    path = Path(np.multiply(unit.vertices, (side, -side)) + np.array([0, side]), unit.codes)
    color = unit_colors(hatch.color)
    tile.fill(path, color)
    tile.stroke(path, color, hatch.width, cap="square")
    return PatternPaint(tile, (0, 0, side, side), sampling="nearest")
