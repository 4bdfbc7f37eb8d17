"""The smallest cells of a fine mesh, as an image."""

from itertools import product

import numpy as np

from .._arrays import Array, Floats
from .._scene import Scene
from ._images import as_words, record_words
from ._looks import cycled
from ._paths import Box

# Agg paints each pixel that a cell touches. For a cell of up to this many pixels a side, that is nearly its whole box.
_SIDE = 2


def record_specks(scene: Scene, grid: Floats, is_shown: Array, faces: Array, page: Box) -> Array:
    """Record those that are opaque, and return which cells they are. The corners lie on whole pixels."""
    (left, wide), (top, high) = _extents(grid[..., 0]), _extents(grid[..., 1])
    faces = cycled(faces, is_shown.size)
    is_speck: Array = is_shown & (wide <= _SIDE) & (high <= _SIDE) & (faces[:, 3] == 1).reshape(is_shown.shape)
    is_speck &= (left >= 0) & (left + wide <= page[2]) & (top >= 0) & (top + high <= page[3])
    cells = np.flatnonzero(is_speck)
    if not len(cells):
        return is_speck
    left, wide, top, high = (values.take(cells).astype(np.intp) for values in (left, wide, top, high))
    x, y = left.min(), top.min()
    width, height = (left + wide).max() - x, (top + high).max() - y
    corners, ranks = (top - y) * width + (left - x), np.arange(len(cells))
    # Each pixel shows the last cell that reaches it, or else the clear colour that ends the list.
    owners = np.full(width * height, -1)
    for down, across in product(range(_SIDE), repeat=2):
        reaches = (wide > across) & (high > down)
        np.maximum.at(owners, corners[reaches] + down * width + across, ranks[reaches])
    colors = np.append(as_words(faces.take(cells, axis=0)), np.uint32(0))
    record_words(scene, colors.take(owners).reshape(height, width), x, y)
    return is_speck


def _extents(places: Floats) -> tuple[Array, Array]:
    """Where each cell starts along an axis, and how far it goes."""
    lows, highs = np.minimum(places[:-1], places[1:]), np.maximum(places[:-1], places[1:])
    starts = np.minimum(lows[:, :-1], lows[:, 1:])
    return starts, np.maximum(highs[:, :-1], highs[:, 1:]) - starts
