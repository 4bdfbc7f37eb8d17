"""The items of a batch of outlines: runs of points, nested rings as GeoJSON has them, and paths."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array, Floats, finite_rows, real_array, rows
from ._errors import ArgumentError, ShapeError, wrong_type
from ._outlines import Outlines, polylines
from ._path import Path

Items = Iterable[Any]
"""An M x N x 2 array, or a list of N x 2 arrays, nested lists of those, GeoJSON geometries or paths, or a feature
collection."""


class _Run(NamedTuple):
    """Points that lines join."""

    points: Floats
    closed: bool | None = None
    """GeoJSON says whether it is. None leaves that to the call."""


class ItemList:
    """A batch's items, before it is known which are left out. With `is_area`, a polygon's later rings are holes."""

    def __init__(self, items: Any, name: str, *, is_area: bool) -> None:
        self._name = name
        self._items: Floats | list[list[_Run] | Path]
        if isinstance(items, np.ndarray) and items.dtype != object and items.ndim < 4 and items.size:
            array = real_array(items, name)
            if array.ndim != 3 or array.shape[2] != 2:
                raise ShapeError(f"{name} has shape {array.shape}; it must be M x N x 2, or a list of N x 2 arrays")
            self._items = array.astype(np.float64, copy=False)
            return
        collection = getattr(items, "__geo_interface__", items)
        if isinstance(collection, Mapping) and collection.get("type") == "FeatureCollection":
            items = collection.get("features")
        if isinstance(items, str | Mapping) or not isinstance(items, Iterable):
            raise wrong_type(name, items, "an M x N x 2 array, a list of items or a GeoJSON feature collection")
        self._items = [_item(item, f"{name}[{index}]", is_area) for index, item in enumerate(items)]

    def __len__(self) -> int:
        return len(self._items)

    def outlines(self, kept: Array | None, *, closed: bool, skip_nan: bool) -> Outlines:
        """Those of the items that `kept` is true for. `closed` does not apply to paths, nor to GeoJSON."""
        if isinstance(self._items, np.ndarray):
            array = self._items if kept is None else self._items[kept]
            lengths = np.full(len(array), array.shape[1])
            return polylines(array.reshape(-1, 2), lengths, self._name, closed=closed, skip_nan=skip_nan)
        items = [item for index, item in enumerate(self._items) if kept is None or kept[index]]
        singles = [item[0] for item in items if isinstance(item, list) and len(item) == 1]
        if len(singles) == len(items):
            return _joined(singles, self._name, closed, skip_nan)
        parts = [
            (item.verbs, item.points)
            if isinstance(item, Path)
            else _joined(item, f"{self._name}[{index}]", closed, skip_nan)[:2]
            for index, item in enumerate(items)
        ]
        verbs, points = zip(*parts, strict=True)
        return Outlines(np.concatenate(verbs), np.concatenate(points), np.array([len(own) for own in verbs]))


def _joined(runs: list[_Run], name: str, closed: bool, skip_nan: bool) -> Outlines:
    points = np.concatenate([np.empty((0, 2)), *(run.points for run in runs)])
    lengths = np.array([len(run.points) for run in runs], np.intp)
    are_closed = np.array([closed if run.closed is None else run.closed for run in runs], bool)
    return polylines(points, lengths, name, closed=are_closed, skip_nan=skip_nan)


def _item(item: Any, name: str, is_area: bool) -> list[_Run] | Path:
    if isinstance(item, np.ndarray) and item.ndim == 2 and item.dtype != object:
        return [_Run(rows(item, name, (2,)))]
    if isinstance(item, Path):
        return item
    if isinstance(item, str) or hasattr(item, "vertices"):
        return Path(item)
    item = getattr(item, "__geo_interface__", item)
    if isinstance(item, Mapping):
        return _geometry(item, name, is_area)
    return [_Run(rows(item, name, (2,)))] if _depth(item) in (0, 1, 2) else [*map(_Run, _nested(item, name, is_area))]


def _geometry(geometry: Any, name: str, is_area: bool) -> list[_Run]:
    """The runs of a GeoJSON geometry or feature. A feature may have none."""
    if geometry is None:
        return []
    kind = geometry.get("type") if isinstance(geometry, Mapping) else None
    if kind == "Feature":
        return _geometry(geometry.get("geometry"), name, is_area)
    if kind == "GeometryCollection":
        return [run for part in geometry.get("geometries", ()) for run in _geometry(part, name, is_area)]
    if kind not in ("Polygon", "MultiPolygon", "LineString", "MultiLineString"):
        raise ArgumentError(
            f"{name} has the type {kind!r}; it must be a GeoJSON polygon or line, or a feature with one"
        )
    has_rings = "Polygon" in kind
    return [_Run(run, has_rings) for run in _nested(geometry.get("coordinates"), name, is_area and has_rings)]


def _depth(value: Any) -> int | None:
    """How many lists its first number lies in. None if it holds no number."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.ndim if value.size else None
    if not isinstance(value, list | tuple | np.ndarray):
        return 0
    return next((depth + 1 for depth in map(_depth, value) if depth is not None), None)


def _nested(value: Any, name: str, is_area: bool) -> list[Floats]:
    """A run, a polygon's rings, or several polygons'. A position's third number is an altitude."""
    depth = _depth(value)
    if depth is None:
        return []
    if depth < 3:
        array = real_array(value, name)
        return [rows(array[:, :2] if array.shape[1:] == (3,) else array, name, (2,))]
    runs = [run for index, part in enumerate(value) for run in _nested(part, f"{name}[{index}]", is_area)]
    if depth > 3 or not is_area:
        return runs
    # Files wind their rings either way, and the non-zero rule needs holes to run against the outline.
    return [ring if (_area(ring) >= 0) == (index == 0) else ring[::-1] for index, ring in enumerate(runs)]


def _area(ring: Floats) -> float:
    """Twice the signed area within its finite points. Those that overflow here are refused later."""
    points = ring if np.isfinite(ring).all() else ring[finite_rows(len(ring), ring)]
    with np.errstate(over="ignore", invalid="ignore"):
        x, y = (points - points[:1]).T
        return float((x[:-1] * y[1:] - x[1:] * y[:-1]).sum())
