"""A renderer's pixels, and the draws that have yet to reach them."""

import math
from itertools import chain, product

import numpy as np

from .._geometry import Rect, Transform
from .._limits import limits
from .._pixels import Pixels
from .._scene import Scene
from ._device import shared_renderer
from ._draws import Part, Step, parts_of, scene_of
from ._retained import Retained

_LONGEST_SIDE = int(limits()["target_size"])

# Agg's clear pixels are white, which shows when a program drops or blurs their alpha.
_CLEAR = np.array([255, 255, 255, 0], np.uint8).view(np.uint32)[0]


class Surface:
    """Draws after a `clear` make a frame, which is compared with the last one when the pixels are next read.

    Draws after that, as in blitting, are painted over those pixels.
    """

    def __init__(self, width: int, height: int, *, is_retained: bool = True) -> None:
        self.steps: list[Step] = []
        self.damage: list[Rect] = []
        self._size = width, height
        self._is_cleared = True
        self._is_retained = is_retained and min(width, height) > 0 and max(width, height) <= _LONGEST_SIDE
        self._retained: Retained | None = None
        # Apart from the retained pixels, since programs write to these.
        self._pixels = np.empty((height, width, 4), np.uint8)

    def clear(self) -> None:
        self.steps, self._is_cleared = [], True

    def pixels(self) -> Pixels:
        """RGBA with straight alpha, with every draw so far. It is always the same array."""
        parts, self.steps = parts_of(self.steps), []
        if self._is_cleared:
            self._paint_frame(parts)
            self._is_cleared = False
        elif parts:
            self._paint_over(parts)
        return self._pixels

    def _paint_frame(self, parts: list[Part]) -> None:
        if not self._is_retained:
            self._pixels.view(np.uint32).fill(_CLEAR)
            self._paint_over(parts)
            self.damage = [Rect(0, 0, *self._size)]
            return
        # If it fails halfway, the next frame starts anew.
        renderer, retained, self._retained = shared_renderer(), self._retained, None
        if retained is None or retained.renderer is not renderer:
            retained = Retained(renderer, *self._size)
        self.damage = retained.show(parts)
        self._retained = retained
        np.copyto(self._pixels, retained.pixels)
        _whiten(self._pixels)

    def _paint_over(self, parts: list[Part]) -> None:
        renderer, scene = shared_renderer(), scene_of(chain.from_iterable(parts))
        x0, y0, x1, y1 = scene.bounds
        columns, rows = _spans(x0, x1, self._size[0]), _spans(y0, y1, self._size[1])
        for (left, right), (top, bottom) in product(columns, rows):
            pixels, moved = self._pixels[top:bottom, left:right], Scene()
            moved.draw(scene, Transform.translate(-left, -top))
            renderer.submit(moved, renderer.wrap(pixels), background=None)
            _whiten(pixels)


def _spans(start: float, end: float, size: int) -> list[tuple[int, int]]:
    """The pixels that a stretch touches, in pieces that a target can hold."""
    first, last = max(math.floor(start), 0), min(math.ceil(end), size)
    return [(at, min(at + _LONGEST_SIDE, last)) for at in range(first, last, _LONGEST_SIDE)]


def _whiten(pixels: Pixels) -> None:
    words = pixels.view(np.uint32)
    if not words.min():
        words[words == 0] = _CLEAR
