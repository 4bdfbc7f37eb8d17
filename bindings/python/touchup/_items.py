"""The items of a batch of outlines: runs of points, nested rings as GeoJSON has them, and paths."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array, Floats, real_array, rows
from ._errors import ArgumentError, ShapeError, wrong_type
from ._outlines import Outlines, polylines
from ._path import Path

Items = Iterable[Any]
"""An M x N x 2 array, or a list of N x 2 arrays, nested lists of those, GeoJSON geometries or paths."""


class _Rings(NamedTuple):
    """Runs of points that make up one item."""

    runs: list[Floats]


class ItemList:
    """A batch's items, before it is known which are left out. With `is_area`, a polygon's later rings are holes."""

    def __init__(self, items: Any, name: str, *, is_area: bool) -> None:
        self._name = name
        self._items: Floats | list[_Rings | Path]
        if isinstance(items, np.ndarray) and items.dtype != object and items.ndim != 4 and items.size:
            array = real_array(items, name)
            if array.ndim != 3 or array.shape[2] != 2:
                raise ShapeError(f"{name} has shape {array.shape}; it must be M x N x 2, or a list of N x 2 arrays")
            self._items = array.astype(np.float64, copy=False)
            return
        if isinstance(items, str | Mapping) or not isinstance(items, Iterable):
            raise wrong_type(name, items, "an M x N x 2 array, or a list of N x 2 arrays, of rings or of paths")
        self._items = [_item(item, f"{name}[{index}]", is_area) for index, item in enumerate(items)]

    def __len__(self) -> int:
        return len(self._items)

    def outlines(self, kept: Array | None, *, closed: bool, skip_nan: bool) -> Outlines:
        """Those of the items that `kept` is true for. `closed` does not apply to paths."""
        if isinstance(self._items, np.ndarray):
            array = self._items if kept is None else self._items[kept]
            lengths = np.full(len(array), array.shape[1])
            return polylines(array.reshape(-1, 2), lengths, self._name, closed=closed, skip_nan=skip_nan)
        items = [item for index, item in enumerate(self._items) if kept is None or kept[index]]
        if all(isinstance(item, _Rings) and len(item.runs) == 1 for item in items):
            return _joined([item.runs[0] for item in items if isinstance(item, _Rings)], self._name, closed, skip_nan)
        parts = [
            (item.verbs, item.points)
            if isinstance(item, Path)
            else _joined(item.runs, f"{self._name}[{index}]", closed, skip_nan)[:2]
            for index, item in enumerate(items)
        ]
        verbs, points = zip(*parts, strict=True)
        return Outlines(np.concatenate(verbs), np.concatenate(points), np.array([len(own) for own in verbs]))


def _joined(runs: list[Floats], name: str, closed: bool, skip_nan: bool) -> Outlines:
    lengths = np.array([len(run) for run in runs], np.intp)
    return polylines(np.concatenate([np.empty((0, 2)), *runs]), lengths, name, closed=closed, skip_nan=skip_nan)


def _item(item: Any, name: str, is_area: bool) -> _Rings | Path:
    if isinstance(item, np.ndarray) and item.ndim == 2 and item.dtype != object:
        return _Rings([rows(item, name, (2,))])
    if isinstance(item, Path):
        return item
    if isinstance(item, str) or hasattr(item, "vertices"):
        return Path(item)
    item = getattr(item, "__geo_interface__", item)
    if isinstance(item, Mapping):
        return _Rings(_geometry(item, name, is_area))
    return _Rings([rows(item, name, (2,))] if _depth(item) < 3 else _nested(item, name, is_area))


def _geometry(geometry: Any, name: str, is_area: bool) -> list[Floats]:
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
    return _nested(geometry.get("coordinates"), name, is_area and "Polygon" in kind)


def _depth(value: Any) -> int:
    """How many lists its first number lies in."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.ndim
    if not isinstance(value, list | tuple | np.ndarray):
        return 0
    return 1 + next((_depth(part) for part in value if not hasattr(part, "__len__") or len(part)), 0)


def _nested(value: Any, name: str, is_area: bool) -> list[Floats]:
    """A run, a polygon's rings, or several polygons'. A position's third number is an altitude."""
    depth = _depth(value)
    if depth < 3:
        return [rows(value, name, (2,))] if np.shape(value)[1:] != (3,) else [rows(value, name, (3,))[:, :2]]
    runs = [run for index, part in enumerate(value) for run in _nested(part, f"{name}[{index}]", is_area)]
    if depth > 3 or not is_area:
        return runs
    # Files wind their rings either way, and the non-zero rule needs holes to run against the outline.
    return [ring if (_area(ring) >= 0) == (index == 0) else ring[::-1] for index, ring in enumerate(runs)]


def _area(ring: Floats) -> float:
    x, y = (ring - ring[:1]).T
    return float(np.nansum(x[:-1] * y[1:] - x[1:] * y[:-1]))
