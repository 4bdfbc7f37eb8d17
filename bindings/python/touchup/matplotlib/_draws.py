"""What a renderer's calls become.

A draw holds copies of all that decides its pixels, and compares by value. So it stays right whatever the program does
to its arrays afterwards, and one that equals a draw of the last frame need not be recorded again.
"""

from collections.abc import Iterable
from itertools import groupby
from typing import Protocol

from .._scene import Scene
from ._clips import NO_CLIP, Clip


class Draw(Protocol):
    def record(self, scene: Scene) -> None: ...


Clipped = tuple[Clip, Draw]

Step = Clipped | None
"""None ends a part."""

Part = tuple[Clipped, ...]
"""The draws of one artist, or of a run of small ones."""


def parts_of(steps: list[Step]) -> list[Part]:
    runs = groupby(steps, bool)
    return [tuple(filter(None, run)) for is_draw, run in runs if is_draw]


def scene_of(draws: Iterable[Clipped]) -> Scene:
    scene, current = Scene(), NO_CLIP
    for clip, draw in draws:
        if clip != current:
            current.pop(scene)
            clip.push(scene)
            current = clip
        draw.record(scene)
    current.pop(scene)
    return scene
