"""Saved pixels, for blitting."""

from typing import Any

import numpy as np

from .._pixels import Pixels

Extents = tuple[int, int, int, int]


class Region(np.ndarray[Any, np.dtype[np.uint8]]):
    """A copy of a rectangle of a figure's pixels. Its corner counts from the top left."""

    _x = _y = 0

    def get_extents(self) -> Extents:
        return self._x, self._y, self._x + self.shape[1], self._y + self.shape[0]

    def set_x(self, x: int) -> None:
        self._x = x

    def set_y(self, y: int) -> None:
        self._y = y


def copy_region(pixels: Pixels, extents: Extents) -> Region:
    """What lies outside the pixels is transparent."""
    x0, y0, x1, y1 = extents
    region = np.zeros((max(y1 - y0, 0), max(x1 - x0, 0), 4), np.uint8).view(Region)
    region.set_x(x0)
    region.set_y(y0)
    paste(pixels, region, -x0, -y0)
    return region


def paste(source: Pixels, pixels: Pixels, x: int, y: int) -> None:
    """Copy as much as fits, with the source's corner at (x, y)."""
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + source.shape[1], pixels.shape[1]), min(y + source.shape[0], pixels.shape[0])
    if left < right and top < bottom:
        pixels[top:bottom, left:right] = source[top - y : bottom - y, left - x : right - x]
