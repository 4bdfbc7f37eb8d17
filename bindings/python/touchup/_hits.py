"""Tags, and what hit tests report."""

from collections.abc import Callable
from ctypes import byref, c_uint64, sizeof
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

from . import _abi as abi
from ._geometry import PointLike, c_point
from ._object import Object
from ._values import number, unsigned

if TYPE_CHECKING:
    from ._chunk import Chunk

DrawT = TypeVar("DrawT", bound=Callable[..., None])


@dataclass(frozen=True)
class Hit:
    """What is drawn at a point."""

    chunk: "Chunk | None"
    """The topmost chunk that draws there, never a group. None for a scene."""
    tag: int
    """The tag of its topmost tagged draw there, or 0 if none of its draws there has one."""
    index: int
    """Which row of a call that draws many was hit, or 0."""


def find(test: Callable[..., None], handle: Any, point: PointLike, tolerance: float) -> abi.TouchupHit:
    hit = abi.TouchupHit()
    test(handle, c_point(point, "point"), number(tolerance, "tolerance"), byref(hit), sizeof(hit))
    return hit


class Tags(Object):
    @property
    def tag(self) -> int:
        """What `hit_test` reports for later draws that are given no `tag`. 0 is none."""
        tag = c_uint64()
        abi.touchup_scene_get_tag(self._raw, byref(tag))
        return tag.value

    @tag.setter
    def tag(self, tag: int) -> None:
        abi.touchup_scene_set_tag(self._raw, unsigned(tag, "tag", 64))

    def hit_test(self, point: PointLike, tolerance: float = 0) -> Hit | None:
        """What it draws within `tolerance` of a point, if anything."""
        hit = find(abi.touchup_scene_hit_test, self._raw, point, tolerance)
        return Hit(None, hit.tag, hit.index) if hit.found else None


def tagged(draw: DrawT) -> DrawT:
    """Apply the `tag` argument of a method that draws."""

    @wraps(draw)
    def with_tag(self: Tags, /, *arguments: Any, tag: int | None = None, **options: Any) -> None:
        if tag is None:
            return draw(self, *arguments, **options)
        before, self.tag = self.tag, tag
        try:
            draw(self, *arguments, **options)
        finally:
            self.tag = before

    return cast(DrawT, with_tag)
