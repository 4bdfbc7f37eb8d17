"""Images whose pixels are the figure's. matplotlib resamples its own itself."""

from typing import NamedTuple

import numpy as np

from .._arrays import Array
from .._scene import Scene
from ._frozen import Frozen


class Bitmap(NamedTuple):
    pixels: Frozen
    x: int
    y: int

    def record(self, scene: Scene) -> None:
        if self.pixels.array.size:
            scene.draw_image(self.pixels.array, (self.x, self.y), sampling="nearest")


def as_words(colors: Array) -> Array:
    """N x 4 parts from 0 to 1 as one number for each colour, which numpy moves faster than four."""
    levels: Array = (colors * 255 + 0.5).astype(np.uint8)
    return levels.view(np.uint32)[:, 0]


def record_words(scene: Scene, words: Array, x: int, y: int) -> None:
    scene.draw_image(words[..., np.newaxis].view(np.uint8), (x, y), sampling="nearest")
