"""Points, rectangles and transforms."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as abi
from ._arrays import Array, Floats, real_array, refuse_rows, rows
from ._errors import ArgumentError, ArgumentTypeError, ShapeError
from ._values import MEANT_ZERO, doubles, number

PointLike = Sequence[float] | Array
RectLike = Sequence[float] | Array
TransformLike = ArrayLike
"""`(a, b, c, d, e, f)` as in SVG, or a 3 x 3 or 2 x 3 matrix, such as matplotlib's `Affine2D`.

For a chunk, `Scene.draw` and `Scene.mesh`, the matrix may have perspective.
"""

# Inverting an affine matrix can leave this much in its last row.
_MOST_LEAN = 1e-12
_AFFINE = "affine: a matrix's last row is (0, 0, 1). Only a chunk, Scene.draw and Scene.mesh take perspective"
_NO_ARITHMETIC = "a Transform has no * or +; compose two with @, as in Transform.scale(2) @ transform"


class Rect(NamedTuple):
    """The pixels with x0 <= x < x1 and y0 <= y < y1."""

    x0: int
    y0: int
    x1: int
    y1: int

    @property
    def slices(self) -> tuple[slice, slice]:
        """Its rows and columns, as in `pixels[rect.slices]`."""
        return slice(self.y0, self.y1), slice(self.x0, self.x1)


class Bounds(NamedTuple):
    """A rectangle in drawing coordinates."""

    x0: float
    y0: float
    x1: float
    y1: float


class Transform(NamedTuple):
    """An affine transform as in SVG: (x, y) goes to (a x + c y + e, b x + d y + f).

    `outer @ inner` applies `inner` first.
    """

    a: float = 1.0
    b: float = 0.0
    c: float = 0.0
    d: float = 1.0
    e: float = 0.0
    f: float = 0.0

    @classmethod
    def translate(cls, x: float, y: float) -> "Transform":
        """A move."""
        return cls(e=number(x, "x"), f=number(y, "y"))

    @classmethod
    def scale(cls, x: float, y: float | None = None) -> "Transform":
        """A scale about the origin. `y` defaults to `x`."""
        return cls(a=number(x, "x"), d=number(x if y is None else y, "y"))

    @classmethod
    def rotate(cls, degrees: float) -> "Transform":
        """A turn about the origin: clockwise on the screen, where y grows downwards."""
        degrees = number(degrees, "degrees")
        if not math.isfinite(degrees):
            raise ArgumentError(f"degrees is {degrees}; it must be finite")
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        # Exact quarter turns keep rectangles on whole pixels.
        cos, sin = (round(cos), round(sin)) if degrees % 90 == 0 else (cos, sin)
        return cls(cos, sin, -sin, cos)

    def __matmul__(self, inner: TransformLike) -> "Transform":
        (a, b, c, d, e, f), (g, h, i, j, x, y) = self, transform_from_c(c_transform(inner))
        return Transform(
            a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * x + c * y + e, b * x + d * y + f
        )

    def inverse(self) -> "Transform":
        """The transform that undoes it. One that flattens the plane has none, and raises."""
        # In units of the largest, so that the determinant neither overflows nor vanishes.
        unit = math.ldexp(0.5, math.frexp(max(map(abs, self[:4])))[1])
        a, b, c, d = (value / unit for value in self[:4])
        if determinant := (a * d - b * c) * unit:
            a, b, c, d = (value / determinant for value in (d, -b, -c, a))
            values = a, b, c, d, -a * self.e - c * self.f, -b * self.e - d * self.f
            if all(map(math.isfinite, values)):
                return Transform(*(value + 0.0 for value in values))
        raise ArgumentError(f"{self} has no inverse")

    def map(self, points: ArrayLike) -> Floats:
        """Where a point `(x, y)` goes, or each of an array whose last axis is 2, as an array of the same shape."""
        array = real_array(points, "points").astype(np.float64, copy=False)
        array = array.reshape(0, 2) if array.shape == (0,) else array
        if array.shape[-1:] != (2,):
            raise ShapeError(f"points has shape {array.shape}; it must be (x, y) or N x 2")
        x, y = array[..., 0], array[..., 1]
        return np.stack([self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f], axis=-1)

    # A tuple would repeat or join itself.
    def __mul__(self, other: object) -> NoReturn:
        raise ArgumentTypeError(_NO_ARITHMETIC)

    def __rmul__(self, other: object) -> NoReturn:
        raise ArgumentTypeError(_NO_ARITHMETIC)

    def __add__(self, other: object) -> NoReturn:
        raise ArgumentTypeError(_NO_ARITHMETIC)


def c_point(point: PointLike, name: str) -> abi.TouchupPoint:
    return doubles(abi.TouchupPoint, 2, point, name, "(x, y)")


def c_bounds(rect: Any, name: str = "rect") -> abi.TouchupBounds:
    return doubles(abi.TouchupBounds, 4, rect, name, "(x0, y0, x1, y1)")


def bounds_from_c(bounds: abi.TouchupBounds) -> Bounds:
    return Bounds(bounds.x0, bounds.y0, bounds.x1, bounds.y1)


def _may_be_matrix(transform: Any) -> bool:
    return hasattr(transform, "__array__") or (isinstance(transform, list | tuple) and len(transform) in (2, 3))


def _lean(matrices: Array) -> Any:
    """How far the last row of each matrix is from an affine one's."""
    return abs(matrices[..., 2, :] - (0, 0, 1))


def c_transform(transform: Any, name: str = "transform") -> abi.TouchupTransform:
    """None is the identity."""
    if transform is None:
        return abi.TouchupTransform(a=1, d=1)
    if _may_be_matrix(transform):
        transform = real_array(transform, name)
        if transform.ndim == 2:
            transform = transform_rows(transform[np.newaxis], name)[0]
    raw = doubles(abi.TouchupTransform, 6, transform, name, "(a, b, c, d, e, f)")
    if not (raw.a or raw.b):
        raw.a = MEANT_ZERO
    return raw


def c_projection(transform: Any) -> abi.TouchupProjection | None:
    """A 3 x 3 matrix with perspective. Any other transform is left to `c_transform`."""
    if not _may_be_matrix(transform):
        return None
    matrix = real_array(transform, "transform")
    if matrix.shape != (3, 3) or (_lean(matrix) <= _MOST_LEAN).all():
        return None
    return abi.TouchupProjection(tuple(matrix.ravel().tolist()))


def transform_from_c(raw: abi.TouchupTransform) -> Transform:
    return Transform(raw.a, raw.b, raw.c, raw.d, raw.e, raw.f)


def transform_rows(transforms: ArrayLike, name: str) -> Floats:
    """N x 6, from that or from matrices."""
    array = real_array(transforms, name)
    if array.shape[1:] == (3, 3):
        # NaN is left for the caller to refuse or skip.
        refuse_rows(~(_lean(array) > _MOST_LEAN), name, _AFFINE)
        array = array[:, :2]
    if array.shape[1:] == (2, 3):
        array = array.transpose(0, 2, 1).reshape(-1, 6)
    return rows(array, name, (6,))


def pixel_rects(rects: ArrayLike | None, name: str) -> tuple[NDArray[np.int32] | None, int]:
    """One rectangle or many as a C array, and its count. Fractions round outwards, and None is everything."""
    if rects is None:
        return None, abi.WHOLE_TARGET
    array = real_array(rects, name)
    array = rows(array[np.newaxis] if array.shape == (4,) else array, name, (4,))
    refuse_rows(~np.isnan(array), name, "free of NaN")
    array = array[(array[:, 0] < array[:, 2]) & (array[:, 1] < array[:, 3])]
    whole = np.hstack([np.floor(array[:, :2]), np.ceil(array[:, 2:])])
    return np.ascontiguousarray(whole.clip(-(2**31), 2**31 - 1), np.int32), len(whole)


def address(array: Array | None) -> int | None:
    return None if array is None else array.ctypes.data
