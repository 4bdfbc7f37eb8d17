"""Images."""

from collections.abc import Callable, Sequence
from ctypes import byref
from typing import TYPE_CHECKING, Any, TypeAlias

from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import AlphaMode, ChromaSiting, PixelFormat, PlanarFormat, Sampling, YuvMatrix, YuvRange
from ._arrays import Array
from ._color_space import ColorSpaceLike
from ._encoding import decoded, encoded
from ._errors import ShapeError, wrong_type
from ._geometry import address, pixel_rects
from ._image_data import c_data, in_place
from ._loans import RELEASE, Lender
from ._object import Object
from ._picture import Picture
from ._pixels import Pixels
from ._planes import Planes
from ._values import Bytes, byte_string, choice, unsigned

if TYPE_CHECKING:
    import PIL.Image

ImageLike: TypeAlias = "ArrayLike | Picture | PIL.Image.Image"


class Image(Object):
    """A picture. It needs no renderer, and an update shows wherever it is drawn.

    `pixels` is a canvas, a target, a Pillow image, or an array of height x width (grey), or of that x 2 (grey and
    alpha), x 3 or x 4. Floats run from 0 to 1, uint16 to 65535 and other integers to 255. They are copied.

    Floats and uint16 keep 16 bits, unless a `format` is given. With a `color_space`, floats are kept as "rgba16-float",
    and may go past 0 and 1. A format of 10 or 11 bits takes height x width words of uint32.

    A canvas or a target brings its own layout and colour space, and a premultiplied Pillow image its own `alpha`.
    A Pillow image is turned upright by its Exif data, and its modes "I" and "F" are read as integers and floats are.
    """

    _destroy = abi.touchup_image_destroy
    _lender: Lender | None = None
    _color_space: ColorSpaceLike | None = None
    """The one that it was created with, which later pixels default to."""

    def __init__(
        self,
        pixels: ImageLike,
        *,
        format: PixelFormat | None = None,
        alpha: AlphaMode = "straight",
        color_space: ColorSpaceLike | None = None,
    ) -> None:
        array, data = c_data(pixels, format, alpha, color_space)
        handle = abi.TouchupImage()
        abi.touchup_image_create(
            unsigned(array.shape[1], "width"), unsigned(len(array), "height"), byref(data), byref(handle)
        )
        self._own(handle)
        self._color_space = pixels.color_space if isinstance(pixels, Picture) else color_space

    @classmethod
    def wrap(
        cls,
        array: Pixels,
        *,
        format: PixelFormat | None = None,
        alpha: AlphaMode = "straight",
        color_space: ColorSpaceLike | None = None,
        on_release: Callable[[], object] | None = None,
    ) -> "Image":
        """Read an array such as `to_numpy` gives in place, without a copy. After writing to it, call `invalidate`.

        `on_release` is called once the image no longer reads the array. Keep the image for as long as writes should
        show: once it is closed or collected, scenes keep a copy. `format` defaults to RGBA for uint8 and uint16.
        """
        data, handle = in_place(array, format, alpha, color_space, on_release), abi.TouchupImage()
        width, height = unsigned(array.shape[1], "width"), unsigned(len(array), "height")
        image = cls.__new__(cls)
        image._lender, image._color_space = Lender(), color_space
        with image._lender.lending(array, on_release) as key:
            abi.touchup_image_create_from_buffer(width, height, byref(data), RELEASE, key, byref(handle))
        return image._own(handle)

    @classmethod
    def from_encoded(cls, data: Bytes) -> "Image":
        """Decode the bytes of a PNG, JPEG, GIF, WebP or BMP file: its first frame, turned upright."""
        data, handle = byte_string(data, "data"), abi.TouchupImage()
        abi.touchup_image_create_from_encoded(data, len(data), byref(handle))
        return cls.__new__(cls)._own(handle)

    @classmethod
    def from_planes(
        cls,
        planes: Sequence[Array],
        format: PlanarFormat,
        *,
        matrix: YuvMatrix = "bt709",
        range: YuvRange = "limited",
        siting: ChromaSiting = "left",
        color_space: ColorSpaceLike | None = None,
    ) -> "Image":
        """Copy a frame of video, or RGB565. The first plane is height x width, and chroma has half of each, rounded up.

        "nv12" and "p010" have one plane of chroma, with Cb and Cr along a third axis. "p010" and "rgb565" take uint16.
        """
        given, handle = Planes(planes, format, matrix, range, siting, color_space), abi.TouchupImage()
        width, height = unsigned(given.size[0], "width"), unsigned(given.size[1], "height")
        abi.touchup_image_create_from_planes(width, height, byref(given.data), byref(handle))
        image = cls.__new__(cls)
        image._color_space = color_space
        return image._own(handle)

    def update_planes(
        self,
        planes: Sequence[Array],
        format: PlanarFormat,
        rects: ArrayLike | None = None,
        *,
        matrix: YuvMatrix = "bt709",
        range: YuvRange = "limited",
        siting: ChromaSiting = "left",
        color_space: ColorSpaceLike | None = None,
    ) -> None:
        """Copy these rectangles, or all, of a whole frame as `from_planes` takes it."""
        given = Planes(planes, format, matrix, range, siting, self._or_own(color_space))
        self._check_size(given.size, "planes[0]")
        found, count = pixel_rects(rects, "rects")
        abi.touchup_image_update_planes(self._raw, address(found), count, byref(given.data))

    def set_buffer(
        self,
        array: Pixels,
        damage: ArrayLike | None = None,
        *,
        format: PixelFormat | None = None,
        alpha: AlphaMode = "straight",
        color_space: ColorSpaceLike | None = None,
        on_release: Callable[[], object] | None = None,
    ) -> None:
        """Read another array in place, as `wrap` does. It differs from the picture so far in `damage`, or anywhere."""
        data, (rects, count), (width, height) = (
            in_place(array, format, alpha, self._or_own(color_space), on_release),
            pixel_rects(damage, "damage"),
            self.size,
        )
        if array.shape[:2] != (height, width):
            raise ShapeError(f"array has shape {array.shape}; the image needs {(height, width, *array.shape[2:])}")
        self._lender = self._lender or Lender()
        with self._lender.lending(array, on_release) as key:
            abi.touchup_image_set_buffer(self._raw, byref(data), address(rects), count, RELEASE, key)

    def invalidate(self, rects: ArrayLike | None = None) -> None:
        """Say that these rectangles of the array that it wraps, or all of it, have been written."""
        found, count = pixel_rects(rects, "rects")
        abi.touchup_image_invalidate(self._raw, address(found), count)

    def release_buffer(self) -> None:
        """Copy the array that it wraps, and let go of that. It also ends the loan of a VkImage."""
        abi.touchup_image_release_buffer(self._raw)

    def set_opaque_region(self, rects: ArrayLike) -> None:
        """Name the rectangles in which its alpha counts as full, so that nothing under them is painted."""
        if rects is None:
            raise wrong_type("rects", rects, "a list of rectangles, which may be empty")
        found, count = pixel_rects(rects, "rects")
        abi.touchup_image_set_opaque_region(self._raw, address(found), count)

    def update(
        self,
        pixels: ImageLike,
        x: int = 0,
        y: int = 0,
        *,
        format: PixelFormat | None = None,
        alpha: AlphaMode = "straight",
        color_space: ColorSpaceLike | None = None,
    ) -> None:
        """Replace the part whose top left corner is at (x, y). Canvases repaint only where that part shows.

        `color_space` defaults to the one that the image was created with.
        """
        (array, data), (width, height) = c_data(pixels, format, alpha, self._or_own(color_space)), self.size
        x, y, (down, across) = unsigned(x, "x"), unsigned(y, "y"), array.shape[:2]
        if x + across > width or y + down > height:
            raise ShapeError(f"{across} x {down} pixels at ({x}, {y}) do not fit in an image of {width} x {height}")
        abi.touchup_image_update(self._raw, byref(abi.TouchupRect(x, y, x + across, y + down)), byref(data))

    def update_rects(
        self,
        pixels: ImageLike,
        rects: ArrayLike,
        *,
        format: PixelFormat | None = None,
        alpha: AlphaMode = "straight",
        color_space: ColorSpaceLike | None = None,
    ) -> None:
        """Copy rectangles of a whole picture, as one update. They may overlap, be empty or stick out."""
        array, data = c_data(pixels, format, alpha, self._or_own(color_space))
        self._check_size((array.shape[1], len(array)), "pixels")
        found, count = pixel_rects(rects, "rects")
        abi.touchup_image_update_rects(self._raw, address(found), count, byref(data))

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

    def _check_size(self, size: tuple[int, int], name: str) -> None:
        if size != self.size:
            raise ShapeError(f"{name} is {size[0]} x {size[1]}; the image is {self.width} x {self.height}")

    def _or_own(self, color_space: ColorSpaceLike | None) -> ColorSpaceLike | None:
        return self._color_space if color_space is None else color_space

    def _describe(self) -> str:
        return f"{self.width} x {self.height}"

    def _repr_png_(self) -> bytes | None:
        from ._previews import image_png

        return None if self.closed else image_png(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._from_bytes, (encoded(abi.touchup_image_encode, self._raw), self._color_space)

    @classmethod
    def _from_bytes(cls, data: bytes, color_space: ColorSpaceLike | None) -> "Image":
        image = decoded(cls, abi.touchup_image_create_from_bytes, abi.TouchupImage(), data)
        image._color_space = color_space
        return image


def as_image(image: "Image | ImageLike") -> Image:
    return image if isinstance(image, Image) else Image(image)


def c_sampling(sampling: Sampling) -> int:
    """An underscore may stand for a hyphen, as in a blend mode."""
    name: Any = sampling.replace("_", "-") if isinstance(sampling, str) else sampling
    return choice(name, abi.SAMPLING_NAMES, "sampling")
