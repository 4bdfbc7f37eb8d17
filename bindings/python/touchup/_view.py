"""Further views of a canvas."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _abi as abi
from ._arrays import listed
from ._chunk import Chunk
from ._color import Color, ColorLike, c_color, color_from_c
from ._dmabuf import Dmabuf
from ._documents import Vectors
from ._errors import ArgumentTypeError, ClosedError, ForkError
from ._frame import Frame, Profile, render_options, render_to_the_end
from ._geometry import PointLike, Rect, Transform, TransformLike, c_transform, transform_from_c
from ._hits import Hit, find
from ._hosts import VulkanAccess
from ._object import DeviceObject, handle_of
from ._pixels import Pixels
from ._queries import Queries
from ._target import Target
from ._values import unsigned

if TYPE_CHECKING:
    from ._canvas import Canvas


class View(Queries, DeviceObject, Vectors):
    """A further size, background and transform onto a canvas, from `Canvas.add_view`, such as one for each monitor.

    It has its own damage, and no target of its own. The canvas owns it: it stays when this object is dropped, and goes
    with `remove` or at the end of a `with` block.
    """

    _canvas: "Canvas"

    def __init__(self) -> None:
        raise ArgumentTypeError("a View is made by Canvas.add_view")

    @classmethod
    def _new(cls, canvas: "Canvas", handle: abi.TouchupView) -> "View":
        view = cls.__new__(cls)
        view._adopt(handle, is_owned=False)
        view._canvas = canvas
        return view

    def _viewpoint(self) -> tuple["Canvas", Any]:
        return self._canvas, self._handle()

    def _info(self) -> abi.TouchupViewInfo:
        return self._report(abi.touchup_view_get_info, abi.TouchupViewInfo())

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height, in upright pixels: before a target's output transform."""
        info = self._info()
        return info.width, info.height

    def resize(self, width: int, height: int) -> None:
        """Change its size. Its targets keep theirs, so make new ones."""
        abi.touchup_view_resize(self._handle(), unsigned(width, "width"), unsigned(height, "height"))

    @property
    def transform(self) -> Transform:
        """From canvas coordinates to upright pixels."""
        return transform_from_c(self._info().transform)

    @transform.setter
    def transform(self, transform: TransformLike | None) -> None:
        abi.touchup_view_set_transform(self._handle(), c_transform(transform))

    @property
    def background(self) -> Color:
        """What lies under all chunks."""
        return color_from_c(self._info().background)

    @background.setter
    def background(self, background: ColorLike) -> None:
        abi.touchup_view_set_background(self._handle(), c_color(background, "background"))

    def hit_test(self, point: PointLike, tolerance: float = 0) -> Hit | None:
        """As `Canvas.hit_test`, in this view's upright pixels."""
        hit = find(abi.touchup_view_hit_test, self._handle(), point, tolerance)
        return Hit(Chunk._of(self._canvas, hit.chunk.id), hit.tag, hit.index) if hit.found else None

    def pending_damage(self, target: Target) -> list[Rect]:
        """The pixels that the next render into `target` would write, without an age or a cap."""
        handles = self._handle(), handle_of(target, Target, "target")
        found = listed(abi.touchup_view_get_pending_damage, (np.int32, 4), 64, *handles)
        return [Rect(*rect) for rect in found.tolist()]

    def render(
        self,
        target: Target,
        full: bool = False,
        profile: Profile = False,
        *,
        wait: bool = True,
        highlight: bool = False,
        max_rects: int | None = None,
        pixels: Pixels | None = None,
        age: int | None = None,
        vulkan: VulkanAccess | None = None,
        dmabuf: Dmabuf | None = None,
        wait_fd: int | None = None,
    ) -> Frame:
        """Repaint what has changed since `target` last showed this view. The options are those of `Canvas.render`."""
        handles, frame = (self._handle(), handle_of(target, Target, "target")), Frame._to_fill()
        options = render_options(
            full, profile, wait, highlight, target._host_pixels(pixels), age, max_rects, vulkan, dmabuf, wait_fd
        )
        render_to_the_end(abi.touchup_view_render, *handles, options, frame._raw)
        return frame

    def remove(self) -> None:
        """Take it off its canvas, and free what was prepared for it alone."""
        abi.touchup_view_remove(self._handle())

    @property
    def closed(self) -> bool:
        """Whether it or its canvas is gone."""
        with suppress(ClosedError, ForkError):
            self._info()
            return False
        return True

    def close(self) -> None:
        """Remove it, unless it is gone already."""
        with suppress(ClosedError, ForkError):
            self.remove()

    def _describe(self) -> str:
        return "{} x {}".format(*self.size)
