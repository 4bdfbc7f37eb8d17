"""Targets."""

from ctypes import byref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import AlphaMode, BlendSpace, OutputTransform, PixelFormat, PresentMode
from ._arrays import Array, Lent, real_array, rows
from ._color_space import ColorSpaceLike, set_spaces
from ._errors import ArgumentTypeError, ShapeError
from ._geometry import address, pixel_rects
from ._hosts import Export, ExportedSemaphores
from ._picture import Mirror, Picture
from ._pixels import Pixels, c_pixels
from ._values import choice, unsigned


class Target(Picture):
    """Pixels to render into, from `Renderer.target`, `Renderer.wrap` or `Canvas.target`.

    It remembers what it shows, so a canvas repaints only what this target has missed.
    """

    _destroy = abi.touchup_target_destroy
    _canvas: Picture | None = None
    _host_format: PixelFormat = "rgba8"

    def __init__(self) -> None:
        raise ArgumentTypeError("a Target is made by Renderer.target or Renderer.wrap")

    @classmethod
    def _new(cls, handle: abi.TouchupTarget, host: Pixels | None) -> "Target":
        target = cls.__new__(cls)
        target._adopt(handle)
        target._host, target._mirror = host, Mirror()
        if host is not None:
            target._host_format = target.format
        return target

    @classmethod
    def _of_canvas(cls, canvas: Picture) -> "Target":
        target = cls.__new__(cls)
        target._adopt(canvas._target(), is_owned=False)
        target._canvas, target._mirror = canvas, canvas._mirror
        return target

    def _target(self) -> Any:
        return self._handle()

    def _host_pixels(self, instead: Pixels | None = None) -> abi.TouchupPixels | None:
        if instead is not None:
            return c_pixels(instead, "pixels", self.format, self.size)
        return None if self._host is None else c_pixels(self._host, "the wrapped array", self._host_format)

    @property
    def closed(self) -> bool:
        """Whether it can no longer be used. A canvas's own target closes only with the canvas."""
        return super().closed if self._canvas is None else self._canvas.closed

    def invalidate(self, rects: ArrayLike | None = None) -> None:
        """Make the next canvas render repaint these rectangles, or everything, after something else drew there."""
        found, count = pixel_rects(rects, "rects")
        abi.touchup_target_invalidate(self._handle(), address(found), count)

    def set_color_transform(
        self,
        *,
        before: ArrayLike | None = None,
        matrix: ArrayLike | None = None,
        table: ArrayLike | None = None,
        after: ArrayLike | None = None,
    ) -> None:
        """Pass its colours through these steps, in this order, or through none. The next render must repaint all of it.

        `before` and `after` are curves, as N x 3 or N values at even steps from 0 to 1. `matrix` is 3 x 3. `table` is
        N x N x N x 3, indexed by red, green and blue. All act on straight values from 0 to 1 in its colour space.
        """
        if before is None and matrix is None and table is None and after is None:
            abi.touchup_target_set_color_transform(self._handle(), None)
            return
        transform, lent = abi.color_transform(), Lent()
        transform.before, transform.before_count = _c_curves(before, "before", lent)
        transform.after, transform.after_count = _c_curves(after, "after", lent)
        if matrix is not None:
            if (factors := real_array(matrix, "matrix")).shape != (3, 3):
                raise ShapeError(f"matrix has shape {factors.shape}; it must be 3 x 3")
            transform.matrix = _c_floats(factors, lent)
        if table is not None:
            cube = real_array(table, "table")
            if not cube.size or cube.shape != cube.shape[:1] * 3 + (3,):
                raise ShapeError(f"table has shape {cube.shape}; it must be N x N x N x 3")
            transform.table, transform.table_side = _c_floats(cube.transpose(2, 1, 0, 3), lent), len(cube)
        abi.touchup_target_set_color_transform(self._handle(), byref(transform))

    def resize_window(self, width: int, height: int) -> None:
        """Follow a window to a new size in pixels. Resize the canvas too."""
        abi.touchup_target_resize_window(self._handle(), unsigned(width, "width"), unsigned(height, "height"))

    def set_present_mode(self, mode: PresentMode) -> None:
        """Set when a window shows its frames. Where a mode is missing, the nearest stands in, and at last "fifo"."""
        abi.touchup_target_set_present_mode(self._handle(), choice(mode, abi.PRESENT_MODE_NAMES, "mode"))

    def export(self) -> Export:
        """The memory of a target from `Renderer.exported_target`, with a new file descriptor."""
        raw = self._report(abi.touchup_target_export, abi.TouchupExport())
        return Export(raw.fd, raw.bytes, bytes(raw.device_uuid), bytes(raw.driver_uuid))

    def export_semaphores(self) -> ExportedSemaphores:
        """The semaphores of an exported target, with new file descriptors. Some drivers raise `UnsupportedError`."""
        raw = self._report(abi.touchup_target_export_semaphores, abi.TouchupExportedSemaphores())
        return ExportedSemaphores(raw.ready_fd, raw.done_fd)

    def hand_over(self) -> None:
        """Signal `ready` once the frames so far are complete. Renders into the target raise until `take_back`."""
        abi.touchup_target_hand_over(self._handle())

    def take_back(self) -> None:
        """Have the GPU wait for `done`, which OpenGL must have signalled, in the general layout, and flushed."""
        abi.touchup_target_take_back(self._handle())


def _c_curves(curves: ArrayLike | None, name: str, lent: Lent) -> tuple[int | None, int]:
    if curves is None:
        return None, 0
    points = real_array(curves, name)
    points = rows(np.stack([points] * 3, axis=1) if points.ndim == 1 else points, name, (3,))
    if not len(points):
        raise ShapeError(f"{name} has no points; curves need at least 2")
    return _c_floats(points, lent), len(points)


def _c_floats(numbers: Array, lent: Lent) -> int | None:
    # C refuses what becomes infinite.
    with np.errstate(over="ignore"):
        return lent.packed(numbers, np.float32)


def target_options(
    kind: int,
    alpha: AlphaMode,
    transform: OutputTransform,
    blend_space: BlendSpace,
    color_space: ColorSpaceLike | None = None,
    format: PixelFormat = "rgba8",
) -> abi.TouchupTargetOptions:
    options = abi.target_options()
    options.kind, options.format = kind, choice(format, abi.PIXEL_FORMAT_NAMES, "format")
    options.alpha = choice(alpha, abi.ALPHA_MODE_NAMES, "alpha")
    options.transform = choice(transform, abi.OUTPUT_TRANSFORM_NAMES, "output_transform")
    set_spaces(options, color_space, blend_space)
    return options
