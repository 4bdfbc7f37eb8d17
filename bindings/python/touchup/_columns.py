"""The arrays of a batch, checked against each other and laid out for C."""

from ctypes import byref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _abi as abi
from ._arrays import Array, Floats, Lent, finite_rows, one_or_each, real_array, refuse_rows, rows
from ._color import one_or_each_color
from ._errors import ArgumentError, ShapeError, wrong_type
from ._geometry import transform_rows
from ._outlines import FINITE, Outlines
from ._paints import Shader
from ._values import flag


class Columns:
    """Arrays with a row for each item, by the names of their arguments. One with no axis serves every item.

    Rows that are not finite are refused, or with `skip_nan` dropped. It must outlive the C call that it feeds.
    """

    def __init__(self, count: int, paint: Any, skip_nan: bool, **arrays: Array | None) -> None:
        skip_nan = flag(skip_nan, "skip_nan")
        self.count, self._given, self._lent = count, count, Lent()
        self._arrays = {name: array for name, array in arrays.items() if array is not None}
        gaps = {name: array for name, array in self._arrays.items() if not np.isfinite(array).all()}
        colors = one_or_each_color("white" if isinstance(paint, Shader) else paint, count, allow_nan=skip_nan)
        self._color = colors if isinstance(colors, abi.TouchupColor) else None
        if isinstance(colors, np.ndarray):
            self._arrays["paint"] = colors
            if skip_nan and not np.isfinite(colors).all():
                gaps["paint"] = colors
        for name, array in gaps.items():
            if not skip_nan or array.ndim == 0:
                refuse_rows(np.isfinite(array), name, FINITE if array.ndim else "finite")
        self.kept = finite_rows(count, *gaps.values()) if gaps else None
        for name in ("radius", "width"):
            if name in self._arrays:
                refuse_rows(~(self[name] < 0) | np.isinf(self[name]), name, "0 or more")
        if self.kept is not None:
            self.count = int(self.kept.sum())
            self._arrays = {name: array[self.kept] if array.ndim else array for name, array in self._arrays.items()}

    def __getitem__(self, name: str) -> Array:
        return self._arrays[name]

    def strided(self, name: str) -> tuple[int | None, int]:
        array = self._arrays.get(name)
        if array is None:
            return self._lent.strided(None)
        return self._lent.strided(self._in_place(np.full(self.count, array) if array.ndim == 0 else array))

    def _in_place(self, array: Array) -> Array:
        """With zeros for the dropped rows, which draw nothing, so that hit tests count rows as the caller does."""
        if self.kept is None:
            return array
        spread = np.zeros((len(self.kept), *array.shape[1:]), array.dtype)
        spread[self.kept] = array
        return spread

    def instances(self, positions: str = "positions", scales: str = "scale") -> Any:
        """A pointer to a TouchupInstances, from the arrays of these names."""
        instances = abi.instances()
        instances.count = self._given
        if self.kept is not None:
            self._arrays.setdefault(scales, np.array(1.0))
        instances.positions, instances.position_stride = self.strided(positions)
        instances.scales, instances.scale_stride = self.strided(scales)
        instances.transforms, instances.transform_stride = self.strided("transforms")
        instances.colors, instances.color_stride = self.strided("paint")
        if self._color is not None:
            instances.color = self._color
        return byref(instances)

    def batch(self, outlines: Outlines) -> tuple[Any, Any]:
        """Pointers to a TouchupPathData and a TouchupBatch."""
        batch = abi.batch()
        batch.count, batch.verb_counts = self._given, self._lent.packed(self._in_place(outlines.verb_counts), np.uintp)
        batch.colors, batch.color_stride = self.strided("paint")
        batch.widths, batch.width_stride = self.strided("width")
        if self._color is not None:
            batch.color = self._color
        return byref(outlines.c_data(self._lent)), byref(batch)


def placements(
    positions: ArrayLike | None,
    scale: ArrayLike | None,
    transforms: ArrayLike | None,
    paint: Any,
    skip_nan: bool,
    sources: Array | None = None,
) -> Columns:
    """Where the copies of a marker or a scene go, or sprites with their `sources`."""
    points = None if positions is None else rows(positions, "positions", (2,))
    matrices = None if transforms is None else transform_rows(transforms, "transforms")
    counts = {len(array) for array in (points, matrices) if array is not None}
    if not counts:
        raise ArgumentError("positions and transforms are both None; one of them must place the copies")
    if len(counts) > 1:
        raise ShapeError(f"positions and transforms have different lengths: {min(counts)} and {max(counts)}")
    count = counts.pop()
    scales = None if scale is None else one_or_each(scale, count, "scale")
    if sources is not None:
        if sources.shape not in ((4,), (count, 4)) and (count or sources.size):
            raise ShapeError(f"sources has shape {sources.shape}; it must be one rectangle, or {count} x 4")
        sources = np.broadcast_to(sources.reshape(-1, 4).astype(np.float64, copy=False), (count, 4))
    return Columns(count, paint, skip_nan, positions=points, scale=scales, transforms=matrices, sources=sources)


def joined(lines: Any, name: str) -> tuple[Floats, Array]:
    """The points of several lines end to end, and how many each has."""
    if isinstance(lines, np.ndarray) and lines.dtype != object and lines.size:
        array = real_array(lines, name)
        if array.ndim != 3 or array.shape[2] != 2:
            raise ShapeError(f"{name} has shape {array.shape}; it must be M x N x 2, or a list of N x 2 arrays")
        return rows(array.reshape(-1, 2), name, (2,)), np.full(len(array), array.shape[1])
    try:
        lines = list(lines)
    except TypeError:
        raise wrong_type(name, lines, "an M x N x 2 array, or a list of N x 2 arrays") from None
    parts = [rows(line, f"{name}[{index}]", (2,)) for index, line in enumerate(lines)]
    return np.concatenate([np.empty((0, 2)), *parts]), np.array([len(part) for part in parts], np.intp)
