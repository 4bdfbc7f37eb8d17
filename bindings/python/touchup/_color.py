"""Colours, from tuples, CSS strings and arrays."""

from collections.abc import Iterable, Sequence
from ctypes import byref
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as abi
from ._arrays import Array, real_array, refuse_rows
from ._color_space import ColorSpaceLike, c_color_space
from ._errors import ArgumentError, ShapeError, wrong_type
from ._values import numbers

ColorLike = str | Sequence[float] | Array
"""`(r, g, b)` or `(r, g, b, a)` in 0 to 255, or a CSS string. For parts from 0 to 1, see `unit_colors`."""

Colors = ColorLike | Sequence[ColorLike] | ArrayLike
"""One colour for all, or one for each: a list of colours, or an N x 3 or N x 4 array in 0 to 255."""

_FORM = "(r, g, b), (r, g, b, a) or a CSS string"
# Arithmetic on floats from 0 to 1 may end a little outside.
_ROUNDING = 1e-6
_MOST_UNIT = 1 + _ROUNDING
# The ranges of red, green and blue. In plain numbers, a level past sRGB's is more likely a slip than meant.
_WITHIN, _BEYOND = (0, 255), (-2040, 2040)


class Color(NamedTuple):
    """An sRGB colour with straight alpha. Each part runs from 0 to 255, however small they all are.

    Beyond sRGB, or brighter than white, red, green and blue go on from -2,040 to 2,040.
    """

    r: float
    g: float
    b: float
    a: float = 255

    @classmethod
    def parse(cls, css: str) -> "Color":
        """Read a CSS colour: a name, `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa`, or a function such as `rgb()`."""
        if not isinstance(css, str):
            raise wrong_type("css", css, "a str")
        return color_from_c(c_color(css, "css"))


class Levels(np.ndarray[Any, np.dtype[np.float64]]):
    """An array of colours that is known to have the scale of a `Color`."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        # Of what is computed from it, nothing is known.
        return np.asarray(array)[()]


def unit_colors(colors: ArrayLike, color_space: ColorSpaceLike | None = None) -> Color | NDArray[np.float64]:
    """Convert colours whose parts run from 0 to 1, such as a matplotlib colormap's.

    One colour gives a `Color`. Many give an array of the same shape, from 0 to 255, in which NaN stays for `skip_nan`.
    With a `color_space`, red, green and blue are in that space, and may go past 0 and 1.
    """
    parts = real_array(colors, "colors").astype(np.float64)
    if parts.shape == (0,):
        parts = parts.reshape(0, 4)
    if parts.shape[-1:] not in ((3,), (4,)):
        raise ShapeError(f"colors has shape {parts.shape}; it must be one colour of 3 or 4 parts, N x 3 or N x 4")
    is_valid = (parts >= -_ROUNDING) & (parts <= _MOST_UNIT)
    is_valid[..., :3] |= color_space is not None
    is_one = parts.ndim == 1
    refuse_rows(is_valid.all() if is_one else is_valid | np.isnan(parts), "colors", "from 0 to 1 in each part")
    levels = 255 * parts.clip(0, 1)
    if color_space is not None:
        levels[..., :3] = 255 * _in_srgb(parts[..., :3], c_color_space(color_space))
    return Color(*levels.tolist()) if is_one else levels.view(Levels)


def _in_srgb(colors: NDArray[np.float64], space: abi.TouchupColorSpace) -> NDArray[np.float64]:
    rows, color = colors.reshape(-1, 3).copy(), abi.TouchupColor()
    for index in np.flatnonzero(~np.isnan(rows).any(axis=1)):
        abi.touchup_color_convert(abi.TouchupColor(*rows[index], 1), space, byref(color))
        rows[index] = color.r, color.g, color.b
    return rows.reshape(colors.shape)


def _css(css: str, name: str) -> abi.TouchupColor:
    text, color = css.encode(errors="replace"), abi.TouchupColor()
    try:
        abi.touchup_color_parse(text, len(text), byref(color))
    except ArgumentError:
        raise ArgumentError(f"{name} is {css!r}, which is no CSS colour name, #hex or function such as rgb()") from None
    return color


def c_color(color: Any, name: str = "paint") -> abi.TouchupColor:
    """The result may be shared, so it must not be changed."""
    converted = _from_cache(color, name)
    if converted is None:
        converted = _converted(color, name)
        _refuse_unit_floats([color], name)
    return converted


def c_colors(colors: Sequence[Any], name: str, names: Iterable[str]) -> list[abi.TouchupColor]:
    """Colours that share a scale, so that one of them may be very dark. `names` has a name for each."""
    converted = [_from_cache(*named) or _converted(*named) for named in zip(colors, names, strict=False)]
    _refuse_unit_floats(colors, name)
    return converted


def _from_cache(color: Any, name: str) -> abi.TouchupColor | None:
    try:
        return _remembered(color, name) if isinstance(color, (str, tuple)) else None
    except TypeError:  # A part cannot be hashed, or has the wrong type and raises again without the cache.
        return None


@lru_cache(maxsize=1024, typed=True)
def _remembered(color: str | tuple[Any, ...], name: str) -> abi.TouchupColor | None:
    """None where the types of the parts matter, since the cache takes 1 and 1.0 for the same."""
    converted = _converted(color, name)
    return converted if isinstance(color, str) or not _is_unit(max(color)) else None


def _is_unit(most: Any) -> bool:
    """Whether colours with this largest part seem to run from 0 to 1. Zeros are the same on both scales."""
    return bool(0 < most <= _MOST_UNIT)


def _has_bare_floats(color: Any) -> bool:
    """Whether a colour has floats, and nothing that states their scale."""
    if isinstance(color, str | Color | Levels):
        return False
    return not all(isinstance(part, int | np.integer | np.bool_) for part in color)


def _refuse_unit_floats(colors: Iterable[Any], name: str) -> None:
    most = max((float(part) for color in colors if _has_bare_floats(color) for part in color), default=0)
    if _is_unit(most):
        raise _unit_error(name)


def _unit_error(name: str) -> ArgumentError:
    return ArgumentError(
        f"{name} has floats that all lie from 0 to 1, but a colour's parts run from 0 to 255; convert with "
        "touchup.unit_colors(...), or use touchup.Color(...) for a colour that is meant to be so dark"
    )


def _converted(color: Any, name: str) -> abi.TouchupColor:
    if isinstance(color, str):
        return _css(color, name)
    r, g, b, a = (*numbers(color, (3, 4), name, _FORM), 255)[:4]
    least, most = _BEYOND if isinstance(color, Color | Levels) else _WITHIN
    if not (least <= r <= most and least <= g <= most and least <= b <= most and 0 <= a <= 255):
        raise ArgumentError(f"{name} is ({r:g}, {g:g}, {b:g}, {a:g}); each part must be from 0 to 255")
    return abi.TouchupColor(r / 255, g / 255, b / 255, a / 255)


def color_from_c(color: abi.TouchupColor) -> Color:
    # Rounded to the precision of a C float, so that whole levels come back whole.
    return Color(*(round(255 * part, 4) for part in (color.r, color.g, color.b, color.a)))


def one_or_each_color(
    paint: Any, count: int, *, allow_nan: bool, name: str = "paint"
) -> abi.TouchupColor | NDArray[np.float32]:
    """One colour, or `count` x 4 in the layout of C's."""
    if isinstance(paint, str):
        return c_color(paint, name)
    if not isinstance(paint, list | tuple) and np.ndim(paint) == 1:
        if isinstance(paint, Levels):
            return c_color(paint, name)
        paint = np.asarray(paint).tolist()
    if isinstance(paint, list | tuple) and paint:
        if not hasattr(paint[0], "__len__"):
            return c_color(paint, name)
        if _is_mixed(paint):
            converted = c_colors(paint, name, repeat(f"a colour of {name}"))
            packed = np.frombuffer(b"".join(map(bytes, converted)), np.float32)
            return _counted(packed.reshape(-1, 4), count, name)
    levels = real_array(paint, name)
    levels = _counted(levels.reshape(0, 4) if levels.shape == (0,) else levels, count, name)
    if levels.dtype != np.uint8 and count:
        _check_levels(paint, levels, name, allow_nan=allow_nan)
    colors = np.divide(levels, 255, dtype=np.float32, order="C")
    return colors if colors.shape[1] == 4 else np.column_stack([colors, np.ones(count, np.float32)])


def _check_levels(given: Any, levels: Array, name: str, *, allow_nan: bool) -> None:
    """Check the array that `given` became."""
    most = levels.max()
    if not (levels.min() >= 0 and most <= 255):
        is_valid = ((levels >= 0) & (levels <= 255)) | (np.isnan(levels) & allow_nan)
        listed = given if isinstance(given, list | tuple) else [given]
        low, high = _BEYOND if all(isinstance(color, Color | Levels) for color in listed) else _WITHIN
        is_valid[:, :3] |= (levels[:, :3] >= low) & (levels[:, :3] <= high)
        refuse_rows(is_valid, name, "from 0 to 255 in each part")
        most = np.nan_to_num(levels).max()
    if not _is_unit(most):
        return
    is_bare = any(map(_has_bare_floats, given)) if isinstance(given, list | tuple) else _is_bare_array(given)
    if is_bare:
        raise _unit_error(name)


def _is_bare_array(colors: Any) -> bool:
    return not isinstance(colors, Levels) and np.asarray(colors).dtype.kind not in "biu"


def _is_mixed(colors: Sequence[Any]) -> bool:
    """Whether a list of colours has strings, or tuples with and without alpha, and so is no array."""
    lengths = {len(color) if hasattr(color, "__len__") and not isinstance(color, str) else None for color in colors}
    return None in lengths or len(lengths) > 1


def _counted(colors: Array, count: int, name: str) -> Array:
    if colors.shape not in ((count, 3), (count, 4)):
        raise ShapeError(f"{name} has shape {colors.shape}; it must be one colour, {count} x 3 or {count} x 4")
    return colors
