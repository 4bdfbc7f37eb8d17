"""Judges whether two renderers drew the same picture.

1. Both pictures are premultiplied, and each pixel is averaged with its eight neighbours. A thin line then looks the
   same whether it fell on one row of pixels or was shared between two.
2. A pixel is wrong if a channel lies outside the range that the other picture has within one pixel of it. That
   forgives any antialiasing of an edge, but not an edge that is two pixels away.
3. The wrong pixels are counted. A mean error would hide a missing glyph.
"""

import numpy as np
from numpy.typing import NDArray

# How far outside that range a channel may lie. A missing hairline of 0.2 px gives 17 levels.
EDGE_LEVELS = 16
# The same where both pictures are flat. Chromium dithers gradients, and its wide blurs are over 5 levels off.
FLAT_LEVELS = 8
# A missing dot of 6 x 6 px makes 64 pixels wrong.
WRONG_PIXELS = 50


def wrong_pixels(first: NDArray[np.uint8], second: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Takes straight RGBA pictures of one size."""
    a, b = _softened(first), _softened(second)
    a_low, a_high = _around(a, np.minimum), _around(a, np.maximum)
    b_low, b_high = _around(b, np.minimum), _around(b, np.maximum)
    outside = np.maximum(np.maximum(b_low - a, a - b_high), np.maximum(a_low - b, b - a_high)).max(axis=0)
    flat = np.maximum(a_high - a_low, b_high - b_low).max(axis=0) <= FLAT_LEVELS
    wrong: NDArray[np.bool_] = outside > np.where(flat, FLAT_LEVELS, EDGE_LEVELS)
    return wrong


def agree(wrong: NDArray[np.bool_]) -> bool:
    return int(wrong.sum()) <= WRONG_PIXELS


def _softened(picture: NDArray[np.uint8]) -> NDArray[np.int16]:
    """Returns a plane for each channel."""
    planes = np.ascontiguousarray(np.moveaxis(picture, 2, 0), np.uint16)
    planes[:3] = (planes[:3] * planes[3] + 127) // 255
    return (_around(planes.astype(np.int16), np.add) + 4) // 9


def _around(planes: NDArray[np.int16], combine: np.ufunc) -> NDArray[np.int16]:
    """Combines each 3 x 3 block. Beyond the picture all is transparent, so its border is an edge like any other."""
    padded = np.pad(planes, ((0, 0), (1, 1), (1, 1)))
    rows = combine(combine(padded[:, :-2], padded[:, 1:-1]), padded[:, 2:])
    combined: NDArray[np.int16] = combine(combine(rows[..., :-2], rows[..., 1:-1]), rows[..., 2:])
    return combined
