"""The last frame of a figure, with a chunk for each part."""

from collections import defaultdict

import numpy as np

from .._chunk import Chunk
from .._geometry import Rect
from .._renderer import Renderer
from ._draws import Part, scene_of


class Retained:
    def __init__(self, renderer: Renderer, width: int, height: int) -> None:
        self.renderer = renderer
        self.pixels = np.empty((height, width, 4), np.uint8)
        self._canvas = renderer.canvas(width, height, "transparent")
        self._target = renderer.wrap(self.pixels)
        self._parts: list[Part] = []
        self._chunks: list[Chunk] = []

    def show(self, parts: list[Part]) -> list[Rect]:
        """Bring the pixels up to date, and return those that were repainted."""
        matches = self._matches(parts)
        spares = set(range(len(self._parts))).difference(matches)
        chunks: list[Chunk] = []
        # The last old chunk that is known to be in its place. Those after it still have their old order.
        settled = -1
        for part, match in zip(parts, matches, strict=True):
            if match is None and settled + 1 in spares:
                # Most likely the same artist, of which Touchup repaints only the draws that differ.
                match = settled + 1
                spares.remove(match)
                self._chunks[match].replace(scene_of(part))
            chunk = self._canvas.add(scene_of(part)) if match is None else self._chunks[match]
            if match is not None and match > settled:
                settled = match
            elif self._chunks:
                chunk.move_above(chunks[-1]) if chunks else chunk.move_to_back()
            chunks.append(chunk)
        for spare in spares:
            self._chunks[spare].remove()
        self._parts, self._chunks = parts, chunks
        return self._canvas.render(self._target).damage

    def _matches(self, parts: list[Part]) -> list[int | None]:
        """For each part, the index of an equal one in the last frame."""
        # Most parts keep their place, and need not be hashed.
        kept = {index for index, (old, new) in enumerate(zip(self._parts, parts, strict=False)) if old == new}
        places = defaultdict(list)
        for index in sorted(set(range(len(self._parts))) - kept, reverse=True):
            places[self._parts[index]].append(index)
        return [
            index if index in kept else found.pop() if places and (found := places.get(part)) else None
            for index, part in enumerate(parts)
        ]
