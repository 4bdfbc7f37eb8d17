"""The arrays of a batch, checked against each other and laid out for C."""

from ctypes import addressof, byref, c_void_p, cast
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _abi as abi
from ._arrays import Array, Lent, finite_rows, one_or_each, refuse_rows, rows
from ._color import one_or_each_color
from ._errors import ArgumentError, ShapeError
from ._geometry import transform_rows
from ._outlines import FINITE, Outlines
from ._paints import Shader
from ._styles import stroke_options
from ._values import flag


class Edge(NamedTuple):
    """The stroke after each fill of a batch."""

    paint: Any
    width: ArrayLike
    options: Any


def edge_of(
    paint: Any,
    width: ArrayLike,
    join: abi.Join,
    width_units: abi.WidthUnits,
    antialias: bool,
    blend: str,
    seamless: bool = False,
) -> Edge | None:
    if paint is None:
        return None
    # A seamless batch is blended as one picture, with its edges.
    blend = "normal" if flag(seamless, "seamless") else blend
    return Edge(paint, width, stroke_options(paint, antialias, blend, "butt", join, 4, None, None, 0, width_units))


class Columns:
    """Arrays with a row for each item, by the names of their arguments. One with no axis serves every item.

    Rows that are not finite are refused, or with `skip_nan` dropped. It must outlive the C call that it feeds.
    """

    def __init__(
        self, count: int, paint: Any, skip_nan: bool, edge: Edge | None = None, **arrays: Array | None
    ) -> None:
        skip_nan = flag(skip_nan, "skip_nan")
        self.count, self._given, self._lent = count, count, Lent()
        self._edge = edge
        arrays["edge_width"] = None if edge is None else one_or_each(edge.width, count, "edge_width")
        self._arrays = {name: array for name, array in arrays.items() if array is not None}
        gaps = {name: array for name, array in self._arrays.items() if not np.isfinite(array).all()}
        self._single_colors: dict[str, abi.TouchupColor] = {}
        for name, given in {"paint": paint, **({} if edge is None else {"edge": edge.paint})}.items():
            colors = one_or_each_color(
                "white" if isinstance(given, Shader) else given, count, allow_nan=skip_nan, name=name
            )
            if isinstance(colors, abi.TouchupColor):
                self._single_colors[name] = colors
                continue
            self._arrays[name] = colors
            if skip_nan and not np.isfinite(colors).all():
                gaps[name] = colors
        for name, array in gaps.items():
            if not skip_nan or array.ndim == 0:
                refuse_rows(np.isfinite(array), name, FINITE if array.ndim else "finite")
        self.kept = finite_rows(count, *gaps.values()) if gaps else None
        for name in ("radius", "width", "edge_width"):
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

    def _edges(self) -> int | None:
        """The address of a TouchupEdges."""
        if self._edge is None:
            return None
        self._c_edges = edges = abi.edges()
        edges.colors, edges.color_stride = self.strided("edge")
        edges.color = self._single_colors.get("edge", edges.color)
        if self.kept is None and self["edge_width"].ndim == 0:
            edges.width = self["edge_width"].item()
        else:
            edges.widths, edges.width_stride = self.strided("edge_width")
        edges.options = cast(self._edge.options, c_void_p)
        return addressof(edges)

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
        instances.color = self._single_colors.get("paint", instances.color)
        instances.edges = self._edges()
        return byref(instances)

    def batch(self, outlines: Outlines, seamless: bool = False) -> tuple[Any, Any]:
        """Pointers to a TouchupPathData and a TouchupBatch."""
        batch = abi.batch()
        batch.count, batch.verb_counts = self._given, self._lent.packed(self._in_place(outlines.verb_counts), np.uintp)
        batch.colors, batch.color_stride = self.strided("paint")
        batch.widths, batch.width_stride = self.strided("width")
        batch.color = self._single_colors.get("paint", batch.color)
        batch.edges, batch.seamless = self._edges(), flag(seamless, "seamless")
        return byref(outlines.c_data(self._lent)), byref(batch)


def placements(
    positions: ArrayLike | None,
    scale: ArrayLike | None,
    transforms: ArrayLike | None,
    paint: Any,
    skip_nan: bool,
    sources: Array | None = None,
    edge: Edge | None = None,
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
    return Columns(count, paint, skip_nan, edge, positions=points, scale=scales, transforms=matrices, sources=sources)
