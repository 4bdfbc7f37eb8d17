"""Pixels in numpy arrays and Pillow images."""

from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _abi as abi
from ._errors import ArgumentError, ArgumentTypeError, DependencyError, ShapeError, wrong_type

if TYPE_CHECKING:
    import PIL.Image

Pixels = NDArray[np.uint8]
"""Height x width x 4 bytes."""


def c_pixels(array: Any, name: str, size: tuple[int, int] | None = None) -> abi.TouchupPixels:
    """An array that C may write, of this width and height. Its rows may be padded."""
    if not isinstance(array, np.ndarray):
        raise wrong_type(name, array, "a numpy array")
    if array.dtype != np.uint8:
        raise ArgumentTypeError(f"{name} has dtype {array.dtype}; it is written in place, so it must be uint8")
    if array.ndim != 3 or array.shape[2] != 4 or not array.size or (size and array.shape[1::-1] != size):
        wanted = f"{size[1]} x {size[0]}" if size else "height x width"
        raise ShapeError(f"{name} has shape {array.shape}; it must be {wanted} x 4")
    row_bytes = array[0].nbytes
    stride = array.strides[0] if len(array) > 1 else row_bytes
    if not array.flags.writeable or not array[0].flags.c_contiguous or stride < row_bytes:
        raise ArgumentError(f"{name} is written in place, so it must be writable, with contiguous rows in rising order")
    return abi.TouchupPixels(array.ctypes.data, stride * (len(array) - 1) + row_bytes, stride)


def pillow() -> ModuleType:
    """The module `PIL.Image`, which only some calls need."""
    try:
        import PIL.Image
    except ImportError as cause:
        raise DependencyError("this needs Pillow: pip install pillow") from cause
    return PIL.Image


def is_pillow_image(value: object) -> bool:
    return hasattr(value, "getbands") and hasattr(value, "convert")


def is_premultiplied(image: Any) -> bool:
    return image.mode in ("RGBa", "La")


def from_pillow(image: Any, *, keep_premultiplied: bool = False) -> Pixels:
    """A copy in RGBA, from any mode. Its alpha is straight, unless a premultiplied image is to stay so."""
    if image.mode.startswith("I;16"):
        # Pillow's conversion clips 16-bit grey instead of scaling it.
        image = pillow().fromarray((np.asarray(image) >> 8).astype(np.uint8))
    try:
        if keep_premultiplied and is_premultiplied(image):
            *colors, alpha = map(np.asarray, image.split())
            return np.dstack([*(colors if len(colors) == 3 else colors * 3), alpha])
        return np.array((image.convert("LA") if image.mode == "La" else image).convert("RGBA"))
    except (OSError, ValueError) as cause:
        raise ArgumentError(f"the Pillow image cannot be read: {cause}") from cause


def to_pillow(pixels: Pixels, format: abi.PixelFormat, alpha: abi.AlphaMode) -> "PIL.Image.Image":
    layout = format[:3].upper() + ("a" if alpha == "premultiplied" else "A")
    image: PIL.Image.Image = pillow().frombytes("RGBA", pixels.shape[1::-1], pixels.tobytes(), "raw", layout)
    if alpha == "opaque":
        # A wrapped array's fourth bytes may hold anything where nothing was rendered.
        image.putalpha(255)
    return image
