"""The options of a render, and its report."""

from collections.abc import Callable
from ctypes import byref
from functools import cached_property
from threading import get_ident, main_thread
from typing import Any, ClassVar, Literal

import numpy as np

from . import _abi as abi
from ._arrays import listed
from ._dmabuf import Dmabuf, c_wait_fd
from ._errors import ArgumentTypeError, CancelledError
from ._geometry import Rect
from ._hosts import VulkanAccess, c_access
from ._object import Object, handle_of
from ._reports import FrameMetrics, OffscreenRenderTiming
from ._values import choice, flag, unsigned

Profile = bool | Literal["off", "on", "stages"]

_INTERRUPTIBLE = abi.render_options()
_INTERRUPTIBLE.interruptible = True


class Frame(Object):
    """What a render reports. Later renders do not change it, and its parts are read only when asked for."""

    _destroy = abi.touchup_frame_destroy
    _spares: ClassVar[list[abi.TouchupFrame]] = []
    """The handles of dropped frames. A render overwrites one, which saves two calls on every frame."""

    def __init__(self) -> None:
        raise ArgumentTypeError("a Frame is made by Canvas.render or Renderer.submit")

    @classmethod
    def _to_fill(cls) -> "Frame":
        try:
            handle = cls._spares.pop()
        except IndexError:
            abi.touchup_frame_create(byref(handle := abi.TouchupFrame()))
        return cls.__new__(cls)._own(handle)

    def __del__(self) -> None:
        if self._owned and not self._spares:
            self._spares.append(self._owned.pop())
        else:
            self.close()

    def _info(self) -> abi.TouchupFrameInfo:
        return self._report(abi.touchup_frame_get_info, abi.TouchupFrameInfo())

    @property
    def submission_id(self) -> int:
        """For `Renderer.poll`, `Renderer.wait` and `changes`. It only grows."""
        return int(self._info().submission_id)

    id = submission_id

    @property
    def damage(self) -> list[Rect]:
        """The pixels that the render wrote, as rectangles that do not overlap."""
        found = listed(abi.touchup_frame_get_damage, (np.int32, 4), self._info().damage_count, self._raw)
        return [Rect(*rect) for rect in found.tolist()]

    @property
    def changes(self) -> list[Rect]:
        """The pixels that differ from the view's previous frame, in whichever target: what a display needs."""
        return [Rect(*rect) for rect in listed(abi.touchup_frame_get_changes, (np.int32, 4), 64, self._raw).tolist()]

    @property
    def damage_pixels(self) -> int:
        """The area of the damage."""
        return int(self._info().damage_pixels)

    @property
    def full(self) -> bool:
        """Whether the whole target was repainted."""
        return bool(self._info().full)

    @property
    def waited(self) -> bool:
        """Whether the call waited for the device, as it may have to even when asked not to."""
        return bool(self._info().waited)

    @property
    def presented(self) -> bool:
        """Whether a window was given a new image. It is not if nothing changed, or if it takes no frame now."""
        return bool(self._info().presented)

    @cached_property
    def metrics(self) -> FrameMetrics:
        """Memory and submissions as they stood when the render returned."""
        return FrameMetrics._from_c(self._report(abi.touchup_frame_get_metrics, abi.TouchupFrameMetrics()))

    @cached_property
    def timing(self) -> OffscreenRenderTiming | None:
        """What the frame cost, or None unless it was profiled and waited for. See `Renderer.timing`."""
        if not self._info().profiled:
            return None
        raw = self._report(abi.touchup_frame_get_timing, abi.TouchupOffscreenRenderTiming())
        return OffscreenRenderTiming._from_c(raw)

    def _describe(self) -> str:
        return f"{self.id}: {self.damage_pixels} pixels in {self._info().damage_count} rectangles"


def render_options(
    full: bool,
    profile: Profile,
    wait: bool,
    highlight: bool,
    pixels: abi.TouchupPixels | None,
    age: int | None,
    max_rects: int | None,
    vulkan: VulkanAccess | None,
    dmabuf: Dmabuf | None = None,
    wait_fd: int | None = None,
    *,
    can_repeat: bool = True,
) -> Any:
    """A pointer for C, or None for the defaults."""
    # Only the main thread sees Ctrl-C. A render with a host's semaphores cannot be repeated after one.
    is_interruptible = can_repeat and vulkan is None and get_ident() == main_thread().ident
    is_plain = full is False and profile is False and wait is True and highlight is False and max_rects is None
    if is_plain and pixels is None and age is None and vulkan is None and dmabuf is None and wait_fd is None:
        return byref(_INTERRUPTIBLE) if is_interruptible else None
    options = abi.render_options()
    options.interruptible = is_interruptible
    options.full, options.wait = flag(full, "full"), flag(wait, "wait")
    options.highlight = flag(highlight, "highlight")
    if not isinstance(profile, str):
        profile = "on" if flag(profile, "profile") else "off"
    options.profile = choice(profile, abi.PROFILE_NAMES, "profile")
    if pixels is not None:
        options.pixels = pixels
    if age is not None:
        options.age = unsigned(age, "age", 31)
    if max_rects is not None:
        options.max_rects = unsigned(max_rects, "max_rects")
    if vulkan is not None:
        options.vulkan = c_access(vulkan, "vulkan")
    if dmabuf is not None:
        options.dmabuf = handle_of(dmabuf, Dmabuf, "dmabuf")
    options.wait_fd = c_wait_fd(wait_fd)
    return byref(options)


def render_to_the_end(render: Callable[..., object], *arguments: object) -> None:
    """Call a C function that renders. As Python's own calls do, it resumes if SIGINT's handler raises nothing."""
    while True:
        try:
            render(*arguments)
            return
        except CancelledError as error:
            if "SIGINT" not in str(error):
                raise
