"""Converts arrays for C. Those that it can read by a stride are not copied."""

from collections.abc import Callable
from ctypes import byref, c_size_t, sizeof
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._errors import ArgumentError, ArgumentTypeError, ShapeError
from ._values import StructT

Array = NDArray[Any]
Floats = NDArray[np.float64]


def real_array(values: Any, name: str) -> Array:
    """Real numbers of any shape and dtype. Masked ones become NaN."""
    if hasattr(values, "mask") and isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan, real_array(values.data, name))
    try:
        array = np.asarray(values)
    except ValueError:
        raise ShapeError(f"{name} has rows of different lengths") from None
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind == "O" and values is not None:
        try:
            return array.astype(np.float64)
        except (TypeError, ValueError, OverflowError):
            pass
    held = type(values).__name__ if array.ndim == 0 else array.dtype
    raise ArgumentTypeError(f"{name} must be an array of real numbers, not of {held}")


def rows(values: Any, name: str, *shapes: tuple[int, ...]) -> Floats:
    """N rows of doubles, each of one of these shapes, and all in the first."""
    array = real_array(values, name)
    if array.shape != (0,) and (array.ndim == 0 or array.shape[1:] not in shapes):
        wanted = " or ".join(" x ".join(map(str, ("N", *shape))) for shape in shapes)
        raise ShapeError(f"{name} has shape {array.shape}; it must be {wanted}")
    return array.astype(np.float64, copy=False).reshape(len(array), *shapes[0])


def one_or_each(values: Any, count: int, name: str) -> Floats:
    """One number, as an array with no axis, or `count` of them."""
    array = real_array(values, name).astype(np.float64, copy=False)
    if array.shape not in ((), (count,)):
        raise ShapeError(f"{name} has shape {array.shape}; it must be one number, or {count} of them")
    return array


def integers(values: Any, name: str, limit: int) -> NDArray[np.int64]:
    """A row of whole numbers from 0 to `limit`."""
    array = rows(values, name, ())
    refuse_rows((array >= 0) & (array <= limit) & (array == np.floor(array)), name, f"a whole number up to {limit}")
    return array.astype(np.int64)


def refuse_rows(is_valid: Any, name: str, wanted: str) -> None:
    """Name the first element that is not valid, if there is one."""
    if not is_valid.all():
        index = f"[{np.argwhere(~is_valid)[0, 0]}]" if is_valid.ndim else ""
        raise ArgumentError(f"{name}{index} must be {wanted}")


def finite_rows(count: int, *arrays: Array | None) -> NDArray[np.bool_]:
    """Which rows have no NaN or infinity in any of these arrays."""
    is_finite = np.ones(count, bool)
    for array in arrays:
        if array is not None:
            # Column by column: numpy is slow to reduce along a short axis.
            for column in np.isfinite(array).T if array.ndim > 1 else [np.isfinite(array)]:
                is_finite &= column
    return is_finite


class Lent:
    """Keeps the arrays that a C struct points to alive."""

    def __init__(self) -> None:
        self._arrays: list[Array] = []

    def strided(self, array: Array | None) -> tuple[int | None, int]:
        """The address and stride of an array's rows, which are copied only if C could not step through them."""
        if array is None or len(array) == 0:
            return None, 0
        if array.strides[0] < array[:1].nbytes or not array[:1].flags.c_contiguous:
            array = np.ascontiguousarray(array)
        self._arrays.append(array)
        return array.ctypes.data, array.strides[0] if len(array) > 1 else 0

    def packed(self, array: Array, dtype: DTypeLike) -> int | None:
        return self.strided(np.ascontiguousarray(array, dtype))[0]


def listed(function: Callable[..., None], dtype: DTypeLike, capacity: int, *arguments: Any) -> Array:
    """The result of a C function that lists things. It is called once if `capacity` is enough."""
    count = c_size_t()
    while True:
        found = np.empty(capacity, dtype)
        try:
            function(*arguments, found.ctypes.data, capacity, byref(count))
        except ShapeError:
            function(*arguments, None, 0, byref(count))
            capacity = max(count.value, 2 * capacity)
        else:
            return found[: count.value]


def listed_structs(function: Callable[..., None], struct: type[StructT], *arguments: Any) -> list[StructT]:
    """The result of a C function that lists structs."""
    found = listed(function, np.dtype((np.void, sizeof(struct))), 16, *arguments)
    return list((struct * len(found)).from_buffer_copy(found.tobytes()))
