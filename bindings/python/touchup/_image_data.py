"""The pixels of an image, from arrays, Pillow images and pictures."""

from typing import Any

import numpy as np

from . import _abi as abi
from ._abi import AlphaMode, PixelFormat
from ._arrays import Array, real_array
from ._color_space import ColorSpaceLike, c_color_space
from ._errors import ArgumentError, ShapeError, wrong_type
from ._picture import Picture
from ._pixels import LAYOUTS, Content, Pixels, check_shape, is_pillow_image, is_premultiplied, read_pillow
from ._values import choice

# Arithmetic on floats from 0 to 1 often ends a little outside.
_ROUNDING = 0.5 / 255


def c_data(
    source: Any, format: PixelFormat | None, alpha: AlphaMode, color_space: ColorSpaceLike | None
) -> tuple[Pixels, abi.TouchupImageData]:
    """Rows for C, and the array that they lie in."""
    data, own_alpha = abi.image_data(), alpha
    data.alpha = choice(alpha, abi.ALPHA_MODE_NAMES, "alpha")
    if format is not None:
        choice(format, abi.PIXEL_FORMAT_NAMES, "format")
    if isinstance(source, Picture | Content):
        pixels, format, own_alpha, color_space = source if isinstance(source, Content) else source._content()
    else:
        if is_pillow_image(source):
            own_alpha = "premultiplied" if is_premultiplied(source) else alpha
            source = read_pillow(source, keep_premultiplied=True)
        pixels, format = _in_format(source, format, has_color_space=color_space is not None)
    data.format, data.color_space = abi.PIXEL_FORMAT_NAMES[format], c_color_space(color_space)
    # "opaque" asks to ignore alpha, which suits any source.
    if alpha != "opaque":
        data.alpha = abi.ALPHA_MODE_NAMES[own_alpha]
    if pixels.size:
        row_bytes = pixels[0].nbytes
        if not pixels[0].flags.c_contiguous or pixels.strides[0] < row_bytes:
            pixels = np.ascontiguousarray(pixels)
        data.pixels, data.stride = pixels.ctypes.data, max(pixels.strides[0], row_bytes)
        data.length = data.stride * (len(pixels) - 1) + row_bytes
    return pixels, data


def in_place(
    array: object, format: PixelFormat | None, alpha: AlphaMode, color_space: ColorSpaceLike | None, on_release: object
) -> abi.TouchupImageData:
    """An array's own rows for C."""
    # Half floats are not inferred, since `Image` takes floats for sRGB, and this format is linear.
    if format is None:
        format = "rgba16" if getattr(array, "dtype", None) == np.uint16 else "rgba8"
    choice(format, abi.PIXEL_FORMAT_NAMES, "format")
    dtype = LAYOUTS[format][0]
    if not isinstance(array, np.ndarray) or array.dtype != dtype:
        raise wrong_type("array", array, f"a numpy array of {dtype}; touchup.Image(pixels) copies anything else")
    check_shape(array, "array", format)
    if on_release is not None and not callable(on_release):
        raise wrong_type("on_release", on_release, "a function")
    rows, data = c_data(array, format, alpha, color_space)
    if rows.ctypes.data != array.ctypes.data:
        raise ArgumentError("array's rows must each be contiguous, and run from the top down")
    return data


def _in_format(source: Any, format: PixelFormat | None, *, has_color_space: bool) -> tuple[Pixels, PixelFormat]:
    """An array in this format, or else in one that keeps its precision."""
    if isinstance(source, str | bytes) or hasattr(source, "__fspath__"):
        raise wrong_type("pixels", source, "an array or a Pillow image, such as PIL.Image.open gives")
    array = real_array(source, "pixels")
    if format is None:
        is_float = array.dtype.kind == "f"
        format = "rgba16-float" if is_float and has_color_space else "rgba16" if _is_deep(array) else "rgba8"
    dtype, pixel = LAYOUTS[format]
    if pixel:
        return four_channels(array, dtype), format
    if array.dtype != dtype:
        raise wrong_type("pixels", array, f"an array of uint32 for {format!r}")
    check_shape(array, "pixels", format)
    return array, format


def _is_deep(array: Array) -> bool:
    return array.dtype.kind == "f" or (array.dtype.kind, array.itemsize) == ("u", 2)


def four_channels(array: Array, dtype: np.dtype[Any]) -> Pixels:
    if array.ndim == 2:
        array = array[..., np.newaxis]
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4:
        raise ShapeError(f"pixels has shape {array.shape}; it must be height x width, or that x 1, 2, 3 or 4")
    full = 1 if dtype.kind == "f" else np.iinfo(dtype).max
    levels, channels = _levels(array, dtype, full), array.shape[2]
    if channels == 4:
        return levels
    pixels = np.empty((*array.shape[:2], 4), dtype)
    pixels[..., :3] = levels if channels == 3 else levels[..., :1]
    pixels[..., 3] = levels[..., 1] if channels == 2 else full
    return pixels


def _levels(array: Array, dtype: np.dtype[Any], full: int) -> Pixels:
    if array.dtype == dtype or not array.size:
        return array.astype(dtype, copy=False)
    is_float = array.dtype.kind == "f"
    whole = 1 if is_float or array.dtype.kind == "b" else 65535 if _is_deep(array) else 255
    least, most, slack = float(array.min()), float(array.max()), _ROUNDING if is_float else 0
    low, high = (-65504, 65504) if is_float and dtype.kind == "f" else (0, whole)
    if not low - slack <= least <= most <= high + slack:
        raise ArgumentError(f"pixels runs from {least:g} to {most:g}; {array.dtype} must lie from {low} to {high}")
    scaled = np.multiply(array, full / whole, dtype=np.float32)
    levels: Pixels = (scaled if dtype.kind == "f" else np.rint(scaled).clip(0, full)).astype(dtype)
    return levels
