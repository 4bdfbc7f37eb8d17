"""A renderer's pixels, and the draws that have yet to reach them."""

from itertools import chain

import numpy as np

from .._geometry import Rect
from .._pixels import Pixels
from ._device import shared_renderer
from ._draws import Part, Step, parts_of, scene_of
from ._overlay import LONGEST_SIDE, Overlay
from ._retained import Retained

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
        self._is_retained = is_retained and min(width, height) > 0 and max(width, height) <= LONGEST_SIDE
        self._retained: Retained | None = None
        self._overlay: Overlay | None = None
        self._may_be_clear = False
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
            self.damage, self._may_be_clear = [Rect(0, 0, *self._size)], True
            self._paint_over(parts)
            return
        # If it fails halfway, the next frame starts anew.
        renderer, retained, self._retained = shared_renderer(), self._retained, None
        if retained is None or retained.renderer is not renderer:
            retained = Retained(renderer, *self._size)
        self.damage = retained.show(parts)
        self._retained = retained
        for rect in self.damage:
            self._may_be_clear |= _whiten(retained.pixels[rect.slices])
        np.copyto(self._pixels, retained.pixels)

    def _paint_over(self, parts: list[Part]) -> None:
        renderer = shared_renderer()
        if self._overlay is None or self._overlay.renderer is not renderer:
            self._overlay = Overlay(renderer, self._pixels)
        for rect in self._overlay.paint(scene_of(chain.from_iterable(parts))):
            if self._may_be_clear:
                _whiten(self._pixels[rect.slices])


def _whiten(pixels: Pixels) -> bool:
    """Returns whether any were clear."""
    words = pixels.view(np.uint32)
    if words.min():
        return False
    words[words == 0] = _CLEAR
    return True
