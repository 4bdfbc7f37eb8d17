"""Copies of one marker, each at the nearest pixel as in Agg."""

from ctypes import byref
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path

from .. import _abi as abi
from .._arrays import Array, Floats
from .._scene import Scene
from ._frozen import Frozen
from ._images import as_words, record_words
from ._paths import CLOSEPOLY, Box, cleaned, flip, outline_of, transformed
from ._shapes import Shape, Style, shape_with
from ._styles import Rgba, stroke_style

_UPSIDE_DOWN = flip(0)
# Too little to see, but enough to tell a marker that was snapped from one that lay on whole pixels already.
_NUDGE = np.array([[0, 0, 1e-7], [0, 0, 1e-7], [0, 0, 0]])
_MOST_SINGLE_PIXELS = 5000


class Markers(NamedTuple):
    marker: Shape
    points: Frozen
    matrix: Frozen
    page: Box

    def record(self, scene: Scene) -> None:
        stamp, reach = _stamp(self.marker)
        places = np.floor(transformed(self.points.array, self.matrix.array) + 0.5)
        # NaN is never on the page.
        if len(places) == 1:
            x, y = places[0].tolist()
            places = places[: -reach < x < self.page[2] + reach and -reach < y < self.page[3] + reach]
        else:
            x, y = places.T
            is_shown = (x > -reach) & (x < self.page[2] + reach) & (y > -reach) & (y < self.page[3] + reach)
            places = places.compress(is_shown, axis=0)
        if len(places) > _MOST_SINGLE_PIXELS and (pixel := _pixel_of(self.marker)):
            _record_pixels(scene, places.astype(np.intp) + pixel[0], pixel[1])
        elif len(places):
            instances = abi.instances()
            instances.count, instances.positions = len(places), places.ctypes.data
            abi.touchup_scene_draw_scene_instances(scene._raw, stamp._raw, byref(instances))


def _pixel_of(marker: Shape) -> tuple[Array, Rgba] | None:
    """The place and colour of a marker that fills exactly one pixel, as "," does."""
    corners = marker.outline.array
    corner = np.floor(corners.min(axis=0))
    is_pixel = len(corners) == 4 and {*map(tuple, corners - corner)} == {(0, 0), (0, 1), (1, 0), (1, 1)}
    return (corner.astype(np.intp), marker.face) if is_pixel and marker.face and not marker.stroke else None


def _record_pixels(scene: Scene, places: Array, color: Rgba) -> None:
    """As an image, whose alpha follows from how many markers each pixel has."""
    x, y = places.T
    left, top = x.min(), y.min()
    width, height = x.max() + 1 - left, y.max() + 1 - top
    counts = np.bincount((y - top) * width + (x - left), minlength=width * height).reshape(height, width)
    piles = np.tile(color, (counts.max() + 1, 1)).astype(np.float64)
    piles[:, 3] = 1 - (1 - color[3]) ** np.arange(len(piles))
    record_words(scene, as_words(piles).take(counts), left, top)


def marker_of(path: Path, matrix: Floats, style: Style) -> Shape | None:
    """A marker about the origin. None if nothing would show."""
    codes = None if path.codes is None else np.asarray(path.codes).tobytes()
    offset, lengths = style.dashes
    if lengths is not None:
        style = style._replace(dashes=(offset, tuple(lengths)))
    return _marker(np.asarray(path.vertices).tobytes(), codes, matrix.tobytes(), style)


@lru_cache(maxsize=256)
def _marker(points: bytes, steps: bytes | None, matrix: bytes, style: Style) -> Shape | None:
    path = Path(np.frombuffer(points).reshape(-1, 2), None if steps is None else np.frombuffer(steps, np.uint8))
    placing, width = _UPSIDE_DOWN @ np.frombuffer(matrix).reshape(3, 3), style.edge_width
    vertices, codes = cleaned(path, placing, style.snap, width)
    nudged = cleaned(path, placing + _NUDGE, style.snap, width)[0][codes != CLOSEPOLY]
    if (nudged % 0.5).any():
        vertices = vertices + 0.5
    stroke = stroke_style(style.pen, style.edge, style.dashes, style.pixels_per_point) if width > 0 else None
    return shape_with(outline_of(vertices, codes), style, stroke) if stroke or style.face else None


@lru_cache(maxsize=256)
def _stamp(marker: Shape) -> tuple[Scene, float]:
    """The marker as a scene, and how far it reaches from the origin."""
    stamp = Scene()
    marker.record(stamp)
    return stamp, max(map(abs, stamp.bounds)) + 1
