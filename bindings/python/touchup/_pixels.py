"""Pixels in numpy arrays and Pillow images."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _abi as abi
from ._color_space import ColorSpace
from ._errors import ArgumentError, ArgumentTypeError, DependencyError, ShapeError, wrong_type

if TYPE_CHECKING:
    import PIL.Image

Pixels = NDArray[Any]
"""Height x width x 4 channels, or for a format of 10 or 11 bits height x width words."""

# Each format's elements, and the shape of one pixel.
LAYOUTS: dict[abi.PixelFormat, tuple[np.dtype[Any], tuple[int, ...]]] = {
    "rgba8": (np.dtype(np.uint8), (4,)),
    "bgra8": (np.dtype(np.uint8), (4,)),
    "rgb10a2": (np.dtype(np.uint32), ()),
    "bgr10a2": (np.dtype(np.uint32), ()),
    "rgba16": (np.dtype(np.uint16), (4,)),
    "rgba16-float": (np.dtype(np.float16), (4,)),
    "rg11b10-float": (np.dtype(np.uint32), ()),
}

_ORIENTATION = 0x112


class Content(NamedTuple):
    """Pixels, and what they mean."""

    pixels: Pixels
    format: abi.PixelFormat
    alpha: abi.AlphaMode
    color_space: ColorSpace

    @property
    def is_plain(self) -> bool:
        """Whether they are sRGB bytes, as Pillow's are."""
        return self.pixels.dtype == np.uint8 and self.color_space in (ColorSpace(), ColorSpace("srgb"))


def new_pixels(size: tuple[int, int], format: abi.PixelFormat) -> Pixels:
    dtype, pixel = LAYOUTS[format]
    return np.empty((size[1], size[0], *pixel), dtype)


def format_of(array: Any) -> abi.PixelFormat:
    """RGBA in this array's elements, or else the default. What a word holds is never guessed."""
    dtype = getattr(array, "dtype", None)
    return "rgba16" if dtype == np.uint16 else "rgba16-float" if dtype == np.float16 else "rgba8"


def check_shape(array: Pixels, name: str, format: abi.PixelFormat, size: tuple[int, int] | None = None) -> None:
    pixel = LAYOUTS[format][1]
    if array.ndim < 2 or array.shape[2:] != pixel or not array.size or (size and array.shape[1::-1] != size):
        wanted = f"{size[1]} x {size[0]}" if size else "height x width"
        raise ShapeError(f"{name} has shape {array.shape}; it must be {wanted}{' x 4' if pixel else ''}")


def as_floats(pixels: Pixels, format: abi.PixelFormat) -> NDArray[np.float32]:
    """Red, green, blue and alpha, on which an integer's greatest value is 1."""
    if format == "rg11b10-float":
        return _from_small_floats(pixels)
    whole: Any = 1 if pixels.dtype == np.float16 else np.iinfo(pixels.dtype).max
    if pixels.ndim == 2:
        whole = np.array([1023, 1023, 1023, 3], np.uint32)
        pixels = pixels[..., np.newaxis] >> np.array([0, 10, 20, 30], np.uint32) & whole
    floats: NDArray[np.float32] = np.divide(pixels, whole, dtype=np.float32)
    return floats[..., [2, 1, 0, 3]] if format.startswith("b") else floats


def _from_small_floats(words: Pixels) -> NDArray[np.float32]:
    """Each channel is a half float without its sign and its lowest bits."""
    halves = np.dstack([(words & 0x7FF) << 4, (words >> 11 & 0x7FF) << 4, words >> 22 << 5]).astype(np.uint16)
    floats = np.ones((*words.shape, 4), np.float32)
    floats[..., :3] = halves.view(np.float16)
    return floats


def c_pixels(array: Any, name: str, format: abi.PixelFormat, size: tuple[int, int] | None = None) -> abi.TouchupPixels:
    """An array that C may write, of this width and height. Its rows may be padded."""
    if not isinstance(array, np.ndarray):
        raise wrong_type(name, array, "a numpy array")
    dtype = LAYOUTS[format][0]
    if array.dtype != dtype:
        raise ArgumentTypeError(f"{name} has dtype {array.dtype}; it is written in place, so it must be {dtype}")
    check_shape(array, name, format, size)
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


def read_pillow(image: Any, *, keep_premultiplied: bool = False) -> Pixels:
    """An upright copy: in RGBA, or for the modes of numbers as height x width of those.

    Its alpha is straight, unless a premultiplied image is to stay so.
    """
    try:
        image = _upright(image)
        if image.mode == "F" or image.mode.startswith("I"):
            # Pillow's conversion would clip them instead of scaling them.
            levels, key = np.array(image), image.info.get("transparency")
            if not isinstance(key, int) or levels.dtype.itemsize != 2:
                return levels
            return np.dstack([levels, np.where(levels == key, 0, 65535).astype(levels.dtype)])
        if keep_premultiplied and is_premultiplied(image):
            *colors, alpha = map(np.asarray, image.split())
            return np.dstack([*(colors if len(colors) == 3 else colors * 3), alpha])
        return np.array((image.convert("LA") if image.mode == "La" else image).convert("RGBA"))
    except (OSError, ValueError) as cause:
        raise ArgumentError(f"the Pillow image cannot be read: {cause}") from cause


def from_pillow(image: Any) -> Pixels:
    """An upright copy in RGBA bytes with straight alpha, from any mode."""
    from ._image_data import four_channels

    return four_channels(read_pillow(image), np.dtype(np.uint8))


def _upright(image: Any) -> Any:
    # Loading a TIFF turns it already.
    image.load()
    if image.getexif().get(_ORIENTATION, 1) == 1:
        return image
    return import_module("PIL.ImageOps").exif_transpose(image)


def to_pillow(content: Content) -> "PIL.Image.Image":
    """The content must be plain."""
    pixels, format, alpha, _ = content
    layout = format[:3].upper() + ("a" if alpha == "premultiplied" else "A")
    image: PIL.Image.Image = pillow().frombytes("RGBA", pixels.shape[1::-1], pixels.tobytes(), "raw", layout)
    if alpha == "opaque":
        # A wrapped array's fourth bytes may hold anything where nothing was rendered.
        image.putalpha(255)
    return image
