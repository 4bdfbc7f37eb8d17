"""Images."""

from collections.abc import Callable
from ctypes import byref
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import AlphaMode, PixelFormat
from ._arrays import Array, real_array
from ._errors import ArgumentError, ShapeError, wrong_type
from ._geometry import address, pixel_rects
from ._loans import RELEASE, Lender
from ._object import Object
from ._picture import Picture
from ._pixels import Pixels, from_pillow, is_pillow_image, is_premultiplied
from ._values import Bytes, byte_string, choice, unsigned

if TYPE_CHECKING:
    import PIL.Image

ImageLike: TypeAlias = "ArrayLike | Picture | PIL.Image.Image"

# Arithmetic on floats from 0 to 1 often ends a little outside.
_ROUNDING = 0.5 / 255


class Image(Object):
    """A picture. It needs no renderer, and an update shows wherever it is drawn.

    `pixels` is a canvas, a target, a Pillow image, or an array of height x width (grey), or of that x 2 (grey and
    alpha), x 3 or x 4. Floats run from 0 to 1, uint16 to 65535 and other integers to 255. They are copied.

    A canvas or a target brings its own `format` and `alpha`, and a premultiplied Pillow image its own `alpha`.
    """

    _destroy = abi.touchup_image_destroy
    _lender: Lender | None = None

    def __init__(self, pixels: ImageLike, *, format: PixelFormat = "rgba8", alpha: AlphaMode = "straight") -> None:
        array, data = _c_data(pixels, format, alpha)
        handle = abi.TouchupImage()
        abi.touchup_image_create(
            unsigned(array.shape[1], "width"), unsigned(len(array), "height"), byref(data), byref(handle)
        )
        self._own(handle)

    @classmethod
    def wrap(
        cls,
        array: Pixels,
        *,
        format: PixelFormat = "rgba8",
        alpha: AlphaMode = "straight",
        on_release: Callable[[], object] | None = None,
    ) -> "Image":
        """Read an array of height x width x 4 uint8 in place, without a copy. After writing to it, call `invalidate`.

        `on_release` is called once the image no longer reads the array. Keep the image for as long as writes should
        show: once it is closed or collected, scenes keep a copy.
        """
        data, handle = _in_place(array, format, alpha, on_release), abi.TouchupImage()
        width, height = unsigned(array.shape[1], "width"), unsigned(len(array), "height")
        image = cls.__new__(cls)
        image._lender = Lender()
        with image._lender.lending(array, on_release) as key:
            abi.touchup_image_create_from_buffer(width, height, byref(data), RELEASE, key, byref(handle))
        return image._own(handle)

    @classmethod
    def from_encoded(cls, data: Bytes) -> "Image":
        """Decode the bytes of a PNG, JPEG, GIF or WebP file: its first frame, turned upright."""
        data, handle = byte_string(data, "data"), abi.TouchupImage()
        abi.touchup_image_create_from_encoded(data, len(data), byref(handle))
        return cls.__new__(cls)._own(handle)

    def set_buffer(
        self,
        array: Pixels,
        damage: ArrayLike | None = None,
        *,
        format: PixelFormat = "rgba8",
        alpha: AlphaMode = "straight",
        on_release: Callable[[], object] | None = None,
    ) -> None:
        """Read another array in place, as `wrap` does. It differs from the picture so far in `damage`, or anywhere."""
        data, (rects, count), (width, height) = (
            _in_place(array, format, alpha, on_release),
            pixel_rects(damage, "damage"),
            self.size,
        )
        if array.shape[:2] != (height, width):
            raise ShapeError(f"array has shape {array.shape}; the image needs {(height, width, 4)}")
        self._lender = self._lender or Lender()
        with self._lender.lending(array, on_release) as key:
            abi.touchup_image_set_buffer(self._raw, byref(data), address(rects), count, RELEASE, key)

    def invalidate(self, rects: ArrayLike | None = None) -> None:
        """Say that these rectangles of the array that it wraps, or all of it, have been written."""
        found, count = pixel_rects(rects, "rects")
        abi.touchup_image_invalidate(self._raw, address(found), count)

    def release_buffer(self) -> None:
        """Copy the array that it wraps, and let go of that."""
        abi.touchup_image_release_buffer(self._raw)

    def set_opaque_region(self, rects: ArrayLike) -> None:
        """Name the rectangles in which its alpha counts as full, so that nothing under them is painted."""
        if rects is None:
            raise wrong_type("rects", rects, "a list of rectangles, which may be empty")
        found, count = pixel_rects(rects, "rects")
        abi.touchup_image_set_opaque_region(self._raw, address(found), count)

    def update(
        self, pixels: ImageLike, x: int = 0, y: int = 0, *, format: PixelFormat = "rgba8", alpha: AlphaMode = "straight"
    ) -> None:
        """Replace the part whose top left corner is at (x, y). Canvases repaint only where that part shows."""
        (array, data), (width, height) = _c_data(pixels, format, alpha), self.size
        x, y, (down, across) = unsigned(x, "x"), unsigned(y, "y"), array.shape[:2]
        if x + across > width or y + down > height:
            raise ShapeError(f"{across} x {down} pixels at ({x}, {y}) do not fit in an image of {width} x {height}")
        abi.touchup_image_update(self._raw, byref(abi.TouchupRect(x, y, x + across, y + down)), byref(data))

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height, in pixels."""
        info = self._report(abi.touchup_image_get_info, abi.TouchupImageInfo())
        return info.width, info.height

    @property
    def width(self) -> int:
        """In pixels."""
        return self.size[0]

    @property
    def height(self) -> int:
        """In pixels."""
        return self.size[1]

    def close(self) -> None:
        """Free it now. What was drawn with it stays valid, and closing it again does nothing."""
        if self._lender is not None:
            self._lender.close()
        super().close()

    def _describe(self) -> str:
        return f"{self.width} x {self.height}"


def as_image(image: "Image | ImageLike") -> Image:
    return image if isinstance(image, Image) else Image(image)


def _c_data(source: Any, format: PixelFormat, alpha: AlphaMode) -> tuple[Pixels, abi.TouchupImageData]:
    """Rows for C, and the array that they lie in."""
    data = abi.image_data()
    data.format, data.alpha = (
        choice(format, abi.PIXEL_FORMAT_NAMES, "format"),
        choice(alpha, abi.ALPHA_MODE_NAMES, "alpha"),
    )
    pixels, own_format, own_alpha = _with_layout(source)
    if own_format is not None:
        data.format = abi.PIXEL_FORMAT_NAMES[own_format]
    # "opaque" asks to ignore alpha, which suits any source.
    if own_alpha is not None and alpha != "opaque":
        data.alpha = abi.ALPHA_MODE_NAMES[own_alpha]
    if pixels.size:
        row_bytes = pixels[0].nbytes
        if not pixels[0].flags.c_contiguous or pixels.strides[0] < row_bytes:
            pixels = np.ascontiguousarray(pixels)
        data.pixels, data.stride = pixels.ctypes.data, max(pixels.strides[0], row_bytes)
        data.length = data.stride * (len(pixels) - 1) + row_bytes
    return pixels, data


def _in_place(array: object, format: PixelFormat, alpha: AlphaMode, on_release: object) -> abi.TouchupImageData:
    """An array's own rows for C."""
    if not isinstance(array, np.ndarray) or array.dtype != np.uint8:
        raise wrong_type("array", array, "a numpy array of uint8; touchup.Image(pixels) copies anything else")
    if array.ndim != 3 or array.shape[2] != 4:
        raise ShapeError(f"array has shape {array.shape}; it must be height x width x 4")
    if on_release is not None and not callable(on_release):
        raise wrong_type("on_release", on_release, "a function")
    rows, data = _c_data(array, format, alpha)
    if array.size and rows.ctypes.data != array.ctypes.data:
        raise ArgumentError("array's rows must each be contiguous, and run from the top down")
    return data


def _with_layout(source: Any) -> tuple[Pixels, PixelFormat | None, AlphaMode | None]:
    """Four bytes for each pixel, and as much of their layout as the source states."""
    if isinstance(source, Picture):
        return source._content()
    if is_pillow_image(source):
        pixels = from_pillow(source, keep_premultiplied=True)
        return pixels, None, "premultiplied" if is_premultiplied(source) else None
    return _four_channels(source), None, None


def _four_channels(source: Any) -> Pixels:
    if isinstance(source, str | bytes) or hasattr(source, "__fspath__"):
        raise wrong_type("pixels", source, "an array or a Pillow image, such as PIL.Image.open gives")
    array = real_array(source, "pixels")
    if array.ndim == 2:
        array = array[..., np.newaxis]
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4:
        raise ShapeError(f"pixels has shape {array.shape}; it must be height x width, or that x 1, 2, 3 or 4")
    levels, channels = _levels(array), array.shape[2]
    if channels == 4:
        return levels
    pixels = np.empty((*array.shape[:2], 4), np.uint8)
    pixels[..., :3] = levels if channels == 3 else levels[..., :1]
    pixels[..., 3] = levels[..., 1] if channels == 2 else 255
    return pixels


def _levels(array: Array) -> Pixels:
    kind = array.dtype.kind
    if array.dtype == np.uint8 or not array.size:
        return array.astype(np.uint8, copy=False)
    whole = 1 if kind in "bf" else 65535 if (kind, array.itemsize) == ("u", 2) else 255
    least, most, slack = float(array.min()), float(array.max()), _ROUNDING if kind == "f" else 0
    if not -slack <= least <= most <= whole + slack:
        raise ArgumentError(f"pixels runs from {least:g} to {most:g}; {array.dtype} must lie from 0 to {whole}")
    levels: Pixels = np.rint(np.multiply(array, 255 / whole, dtype=np.float32)).clip(0, 255).astype(np.uint8)
    return levels
