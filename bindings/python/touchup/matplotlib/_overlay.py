"""Paints over a figure's pixels, however many there are."""

import math
from ctypes import byref
from itertools import product

from .. import _abi as abi
from .._geometry import Rect, Transform
from .._limits import limits
from .._pixels import Pixels, c_pixels
from .._renderer import Renderer
from .._scene import Scene

LONGEST_SIDE = int(limits()["target_size"])


class Overlay:
    def __init__(self, renderer: Renderer, pixels: Pixels) -> None:
        self.renderer = renderer
        height, width = pixels.shape[:2]
        corners = product(range(0, width, LONGEST_SIDE), range(0, height, LONGEST_SIDE))
        boxes = [Rect(x, y, min(x + LONGEST_SIDE, width), min(y + LONGEST_SIDE, height)) for x, y in corners]
        self._tiles = [_Tile(renderer, pixels[box.slices], box) for box in boxes]

    def paint(self, scene: Scene) -> list[Rect]:
        """Returns the pixels that were written."""
        x0, y0, x1, y1 = scene.bounds
        written = []
        for tile in self._tiles:
            left, top, right, bottom = tile.box
            rect = Rect(
                max(math.floor(x0), left),
                max(math.floor(y0), top),
                min(math.ceil(x1), right),
                min(math.ceil(y1), bottom),
            )
            if rect.x0 < rect.x1 and rect.y0 < rect.y1:
                tile.paint(scene, rect)
                written.append(rect)
        return written


class _Tile:
    """As much as one target can hold. Its arguments for C are made once, since that is a tenth of a blit's time."""

    def __init__(self, renderer: Renderer, pixels: Pixels, box: Rect) -> None:
        self.box, self._renderer, self._target = box, renderer, renderer.wrap(pixels)
        self._options = abi.render_options()
        self._options.pixels = c_pixels(pixels, "pixels", "rgba8")

    def paint(self, scene: Scene, rect: Rect) -> None:
        x, y = self.box[:2]
        if x or y:
            scene, whole = Scene(), scene
            scene.draw(whole, Transform.translate(-x, -y))
        damage = abi.TouchupRect(rect.x0 - x, rect.y0 - y, rect.x1 - x, rect.y1 - y)
        handles = self._renderer._handle(), scene._raw, self._target._handle()
        abi.touchup_renderer_submit_over(*handles, byref(damage), 1, byref(self._options), abi.TouchupFrame())
