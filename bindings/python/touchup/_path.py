"""Paths."""

from collections.abc import Callable, Sequence
from ctypes import byref, c_double
from enum import IntEnum
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as abi
from ._arrays import Floats, Lent, integers, listed, one_or_each, real_array, rows
from ._errors import ArgumentError
from ._geometry import Bounds, PointLike, RectLike, TransformLike, bounds_from_c, c_bounds, c_point, c_transform
from ._mesh_data import c_mesh
from ._object import Object
from ._outlines import Outlines, path_data
from ._short_paths import short_path
from ._values import choice, doubles, flag, number, numbers, utf8, without_nul

Radii = float | Sequence[float]
"""One radius for all corners, or one for each, clockwise from the top left."""


class MatplotlibPath(Protocol):
    """What Touchup reads of a `matplotlib.path.Path`."""

    @property
    def vertices(self) -> Any: ...
    @property
    def codes(self) -> Any: ...


class Verb(IntEnum):
    """One step of a path. A move and a line take 1 point, a quad 2, a cubic 3 and a close none."""

    MOVE = abi.VERB_MOVE
    LINE = abi.VERB_LINE
    QUAD = abi.VERB_QUAD
    CUBIC = abi.VERB_CUBIC
    CLOSE = abi.VERB_CLOSE


class Path(Object):
    """An outline that never changes. Scenes refer to it without copying it. Any thread may use it.

    `data` is SVG path data, N x 2 points to join with straight lines, or a matplotlib path; with `codes`, it is
    matplotlib's vertices. `closed` closes the last subpath. With `skip_nan`, a point that is NaN, infinite or
    masked breaks the outline instead of raising.
    """

    _destroy = abi.touchup_path_destroy

    def __init__(
        self,
        data: str | ArrayLike | MatplotlibPath,
        codes: ArrayLike | None = None,
        *,
        closed: bool = False,
        skip_nan: bool = False,
    ) -> None:
        if codes is None and closed is False and skip_nan is False and (handle := short_path(data)):
            self._own(handle)
            return
        closed, skip_nan = flag(closed, "closed"), flag(skip_nan, "skip_nan")
        if not isinstance(data, str):
            lent = Lent()
            self._create(abi.touchup_path_create, byref(path_data(data, codes, lent, closed=closed, skip_nan=skip_nan)))
        elif codes is not None or closed or skip_nan:
            raise ArgumentError("codes, closed and skip_nan are for arrays of points, not for SVG path data")
        else:
            self._create(abi.touchup_path_create_svg, svg_data(data))

    def _create(self, create: Callable[..., None], *arguments: Any) -> "Path":
        handle = abi.TouchupPath()
        create(*arguments, byref(handle))
        return self._own(handle)

    @classmethod
    def _created(cls, create: Callable[..., None], *arguments: Any) -> "Path":
        return cls.__new__(cls)._create(create, *arguments)

    @classmethod
    def from_verbs(cls, verbs: ArrayLike, points: ArrayLike) -> "Path":
        """A path from `Verb` values and the N x 2 points that they take, in order."""
        steps, vertices, lent = integers(verbs, "verbs", max(Verb)), rows(points, "points", (2,)), Lent()
        if len(vertices) and not len(steps):
            raise ArgumentError(f"the verbs take 0 points, but {len(vertices)} were given")
        data = Outlines(steps.astype(np.uint8), vertices, np.array([len(steps)])).c_data(lent)
        return cls._created(abi.touchup_path_create, byref(data))

    @classmethod
    def from_mesh(cls, positions: ArrayLike, indices: ArrayLike | None = None) -> "Path":
        """Around all that the triangles of `Scene.mesh` cover, by the non-zero rule. With it, a mesh can be a clip."""
        lent = Lent()
        return cls._created(abi.touchup_path_create_mesh, byref(c_mesh(positions, indices, lent)))

    @classmethod
    def rect(cls, rect: RectLike, radius: Radii = 0) -> "Path":
        """The rectangle `(x0, y0, x1, y1)`, with one radius or four, clockwise from the top left."""
        if has_several(radius):
            return cls._created(abi.touchup_path_create_rounded_corners, c_bounds(rect), c_radii(radius))
        if radius := number(radius, "radius"):
            return cls._created(abi.touchup_path_create_rounded_rect, c_bounds(rect), radius)
        return cls._created(abi.touchup_path_create_rect, c_bounds(rect))

    @classmethod
    def ellipse(cls, center: PointLike, radius_x: float, radius_y: float) -> "Path":
        """An ellipse whose axes lie along x and y."""
        radii = number(radius_x, "radius_x"), number(radius_y, "radius_y")
        return cls._created(abi.touchup_path_create_ellipse, c_point(center, "center"), *radii)

    @classmethod
    def circle(cls, center: PointLike, radius: float) -> "Path":
        """A circle."""
        radius = number(radius, "radius")
        return cls._created(abi.touchup_path_create_circle, c_point(center, "center"), radius)

    @classmethod
    def arc(cls, center: PointLike, radius: float | Sequence[float], start_angle: float, sweep_angle: float) -> "Path":
        """Part of a circle, or with `(radius_x, radius_y)` of an ellipse. Angles are in radians, from x towards y."""
        return cls._created(abi.touchup_path_create_arc, *_arc(center, radius, start_angle, sweep_angle))

    @classmethod
    def pie(cls, center: PointLike, radius: float | Sequence[float], start_angle: float, sweep_angle: float) -> "Path":
        """The slice between an `arc` and its centre."""
        return cls._created(abi.touchup_path_create_pie, *_arc(center, radius, start_angle, sweep_angle))

    @classmethod
    def variable_stroke(cls, points: ArrayLike, widths: ArrayLike) -> "Path":
        """What a round pen covers on straight lines through N x 2 points, with a width at each, as pressure gives.

        Fill it by the non-zero rule, since its parts overlap.
        """
        vertices, lent = rows(points, "points", (2,)), Lent()
        each = np.broadcast_to(one_or_each(widths, len(vertices), "widths"), len(vertices))
        arrays = lent.packed(vertices, np.float64), lent.packed(each, np.float64)
        return cls._created(abi.touchup_path_create_variable_stroke, *arrays, len(vertices))

    def _info(self) -> abi.TouchupPathInfo:
        return self._report(abi.touchup_path_get_info, abi.TouchupPathInfo())

    @property
    def bounds(self) -> Bounds:
        """The rectangle around it: zeros if it is empty."""
        return bounds_from_c(self._info().bounds)

    @property
    def verbs(self) -> NDArray[np.uint8]:
        """A copy of its `Verb` values."""
        return listed(abi.touchup_path_get_verbs, np.uint8, self._info().verb_count, self._raw)

    @property
    def points(self) -> Floats:
        """A copy of its points, N x 2."""
        return listed(abi.touchup_path_get_points, (np.float64, 2), self._info().point_count, self._raw)

    @property
    def length(self) -> float:
        """The length of all its subpaths, with the lines that close them."""
        length = c_double()
        abi.touchup_path_get_length(self._raw, byref(length))
        return length.value

    def sample(self, distances: ArrayLike) -> tuple[Floats, Floats]:
        """The points at these distances from its start, and its unit directions there. Each gains a last axis of 2.

        The gaps between subpaths do not count, and a distance beyond an end stops there.
        """
        given = real_array(distances, "distances")
        flat, found = np.ascontiguousarray(given, np.float64), np.empty((*given.shape, 2, 2))
        abi.touchup_path_sample(self._raw, flat.ctypes.data, given.size, found.ctypes.data)
        return found[..., 0, :], found[..., 1, :]

    def transformed(self, transform: TransformLike) -> "Path":
        """A copy with each point transformed."""
        return self._created(abi.touchup_path_create_transformed, self._raw, c_transform(transform))

    def stroked(
        self,
        width: float = 1,
        cap: abi.Cap = "butt",
        join: abi.Join = "miter",
        dash: ArrayLike | None = None,
        *,
        dash_offset: float = 0,
        miter_limit: float = 4,
        tolerance: float = 0,
    ) -> "Path":
        """The outline of what `Scene.stroke` draws, as polygons to fill by the non-zero rule.

        They stray from its curves by at most `tolerance`, which is by default 1/100,000 of its size.
        """
        from ._styles import stroke_options

        options = stroke_options("white", True, "normal", cap, join, miter_limit, None, dash, dash_offset)
        style = number(width, "width"), options, number(tolerance, "tolerance")
        return self._created(abi.touchup_path_create_stroked, self._raw, *style)

    def union(self, other: "PathLike | RectLike", rule: abi.FillRule = "nonzero") -> "Path":
        """Around what either fills by `rule`. Curves stay curves, and both rules fill the result alike."""
        return self._combined(other, abi.PATH_OPERATION_UNION, rule)

    def intersection(self, other: "PathLike | RectLike", rule: abi.FillRule = "nonzero") -> "Path":
        """Around what both fill. See `union`."""
        return self._combined(other, abi.PATH_OPERATION_INTERSECTION, rule)

    def difference(self, other: "PathLike | RectLike", rule: abi.FillRule = "nonzero") -> "Path":
        """Around what this one fills and the other does not. See `union`."""
        return self._combined(other, abi.PATH_OPERATION_DIFFERENCE, rule)

    def xor(self, other: "PathLike | RectLike", rule: abi.FillRule = "nonzero") -> "Path":
        """Around what exactly one of them fills. See `union`."""
        return self._combined(other, abi.PATH_OPERATION_XOR, rule)

    def _combined(self, other: "PathLike | RectLike", operation: int, rule: abi.FillRule) -> "Path":
        second, filled = clip_path(other, "other"), choice(rule, abi.FILL_RULE_NAMES, "rule")
        return self._created(abi.touchup_path_create_combined, self._raw, second._raw, operation, filled)

    def _describe(self) -> str:
        return f"of {self._info().verb_count} verbs in {tuple(self.bounds)}"

    def _repr_png_(self) -> bytes | None:
        from ._previews import path_png

        return None if self.closed else path_png(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_verbs, (self.verbs, self.points)


PathLike = Path | str | ArrayLike | MatplotlibPath
"""A `Path`, or what one is made from."""


def c_radii(radius: Radii) -> abi.TouchupCornerRadii:
    return doubles(abi.TouchupCornerRadii, 4, radius, "radius", "a number, or one for each of the 4 corners")


def has_several(radius: Any) -> bool:
    return isinstance(radius, tuple | list) or getattr(radius, "ndim", 0) > 0


def svg_data(data: str) -> bytes:
    return without_nul(utf8(data, "the SVG path data"), "the SVG path data")


def _arc(center: PointLike, radius: Any, start_angle: float, sweep_angle: float) -> tuple[Any, ...]:
    radii = numbers(radius if has_several(radius) else (radius, radius), (2,), "radius", "a number or a pair")
    return c_point(center, "center"), *radii, number(start_angle, "start_angle"), number(sweep_angle, "sweep_angle")


def as_path(path: PathLike) -> Path:
    return path if isinstance(path, Path) else Path(path)


def is_rect(clip: Any) -> bool:
    """Whether a clip is `(x0, y0, x1, y1)`, as opposed to a path."""
    if isinstance(clip, np.ndarray):
        return clip.ndim == 1 and len(clip) > 0
    return isinstance(clip, list | tuple) and len(clip) > 0 and not hasattr(clip[0], "__len__")


def clip_path(clip: Any, name: str = "rect") -> Path:
    return Path._created(abi.touchup_path_create_rect, c_bounds(clip, name)) if is_rect(clip) else as_path(clip)
