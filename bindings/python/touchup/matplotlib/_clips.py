"""Clip boxes and clip paths."""

import math
from ctypes import byref
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase

from .. import _abi as abi
from .._arrays import Floats
from .._path import Path
from .._scene import Scene
from ._paths import Box, Outline, cleaned, matrix_of, outline_of, within_reach


class Clip(NamedTuple):
    box: Box | None = None
    outline: Outline | None = None

    def push(self, scene: Scene) -> None:
        if self.box:
            abi.touchup_scene_push_clip_rect(scene._raw, abi.TouchupBounds(*self.box))
        if self.outline:
            scene.push_layer(path_of(self.outline))

    def pop(self, scene: Scene) -> None:
        for part in self:
            if part:
                scene.pop_layer()


NO_CLIP = Clip()


def clip_of(gc: GraphicsContextBase, flip: Floats, page: Box) -> Clip:
    clip_path: Any = gc.get_clip_path()
    rectangle, (path, transform) = gc.get_clip_rectangle(), clip_path
    boxed = NO_CLIP if rectangle is None else _boxed(rectangle.get_points().tobytes(), page)
    if path is None or not len(path):
        return boxed
    return Clip(boxed.box, outline_of(*cleaned(path, flip @ matrix_of(transform), gc.get_snap())))


@lru_cache(maxsize=256)
def _boxed(corners: bytes, page: Box) -> Clip:
    """A clip to the nearest whole pixels. To Agg, a box of zeros is no clip."""
    x0, y0, x1, y1 = np.nan_to_num(np.frombuffer(corners)).tolist()
    if not (x0 or y0 or x1 or y1):
        return NO_CLIP
    left, right = sorted(math.floor(min(max(x, 0), page[2]) + 0.5) for x in (x0, x1))
    top, bottom = sorted(math.floor(min(max(page[3] - y, 0), page[3]) + 0.5) for y in (y0, y1))
    return Clip((left, top, right, bottom))


@lru_cache(maxsize=32)
def path_of(outline: Outline) -> Path:
    return Path._created(abi.touchup_path_create, byref(within_reach(outline).c_data()))
