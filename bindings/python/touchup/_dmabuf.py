"""Linux's dma-bufs."""

from collections.abc import Sequence
from ctypes import addressof, byref
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import ChromaSiting, YuvMatrix, YuvRange
from ._color_space import ColorSpaceLike, c_color_space
from ._errors import ArgumentError, ArgumentTypeError, wrong_type
from ._geometry import address, pixel_rects
from ._object import DeviceObject, handle_of
from ._values import choice, unsigned, utf8

if TYPE_CHECKING:
    from ._image import Image


class DmabufFormat(NamedTuple):
    """A kind of dma-buf that a renderer takes as an image."""

    format: str
    """DRM's code of four characters, such as "XR24"."""
    modifier: int
    """DRM's modifier. 0 is linear."""
    renderable: bool
    """Whether it can be a target too."""


class Dmabuf(DeviceObject):
    """A client's buffer or an output's, from `Renderer.import_dmabuf`. Any thread may use it.

    Each use waits for the sync_file `wait_fd`, which stays the caller's, or else for the buffer's implicit fences.
    """

    _destroy = abi.touchup_dmabuf_destroy

    def __init__(self) -> None:
        raise ArgumentTypeError("a Dmabuf is made by Renderer.import_dmabuf")

    def to_image(
        self,
        *,
        wait_fd: int | None = None,
        matrix: YuvMatrix = "bt709",
        range: YuvRange = "limited",
        siting: ChromaSiting = "left",
        color_space: ColorSpaceLike | None = None,
    ) -> "Image":
        """An image with a copy of its pixels. On the GPU they stay there, and only its renderer can draw them."""
        from ._image import Image

        options, handle = _image_options(wait_fd, matrix, range, siting, color_space), abi.TouchupImage()
        abi.touchup_image_create_from_dmabuf(self._handle(), options, byref(handle))
        return Image.__new__(Image)._own(handle)

    def update_image(
        self,
        image: "Image",
        rects: ArrayLike | None = None,
        *,
        wait_fd: int | None = None,
        matrix: YuvMatrix = "bt709",
        range: YuvRange = "limited",
        siting: ChromaSiting = "left",
        color_space: ColorSpaceLike | None = None,
    ) -> None:
        """Copy rectangles, or everything, into an image that was made from a dma-buf of the same size and format."""
        from ._image import Image

        (found, count), options = (
            pixel_rects(rects, "rects"),
            _image_options(wait_fd, matrix, range, siting, color_space),
        )
        abi.touchup_image_update_dmabuf(
            handle_of(image, Image, "image"), self._handle(), address(found), count, options
        )

    def _describe(self) -> str:
        return "of a renderer"


def c_wait_fd(wait_fd: int | None) -> int:
    return -1 if wait_fd is None else unsigned(wait_fd, "wait_fd", 31)


def _image_options(
    wait_fd: int | None, matrix: YuvMatrix, span: YuvRange, siting: ChromaSiting, color_space: ColorSpaceLike | None
) -> Any:
    options = abi.dmabuf_image_options()
    options.wait_fd, options.color_space = c_wait_fd(wait_fd), c_color_space(color_space)
    options.matrix = choice(matrix, abi.YUV_MATRIX_NAMES, "matrix")
    options.range = choice(span, abi.YUV_RANGE_NAMES, "range")
    options.siting = choice(siting, abi.CHROMA_SITING_NAMES, "siting")
    return byref(options)


def imported(
    renderer: Any, size: tuple[int, int], format: str | int, planes: Sequence[tuple[int, int, int]], modifier: int
) -> Dmabuf:
    if not isinstance(planes, Sequence) or not all(isinstance(it, Sequence) and len(it) == 3 for it in planes):
        raise wrong_type("planes", planes, "a list of (fd, offset, stride)")
    if isinstance(format, str):
        if len(code := utf8(format, "format")) != 4:
            raise ArgumentError(f'format is {format!r}; it must be DRM\'s code of four characters, such as "XR24"')
        format = int.from_bytes(code, "little")
    c_planes = (abi.TouchupDmabufPlane * len(planes))()
    for index, (plane, (fd, offset, stride)) in enumerate(zip(c_planes, planes, strict=True)):
        plane.fd = unsigned(fd, f"the fd of planes[{index}]", 31)
        plane.offset = unsigned(offset, f"the offset of planes[{index}]")
        plane.stride = unsigned(stride, f"the stride of planes[{index}]")
    layout, handle = abi.dmabuf_layout(), abi.TouchupDmabuf()
    layout.planes, layout.plane_count = addressof(c_planes), len(planes)
    layout.width, layout.height = unsigned(size[0], "width"), unsigned(size[1], "height")
    layout.format, layout.modifier = unsigned(format, "format"), unsigned(modifier, "modifier", 64)
    abi.touchup_dmabuf_import(renderer, byref(layout), byref(handle))
    dmabuf = Dmabuf.__new__(Dmabuf)
    dmabuf._adopt(handle)
    return dmabuf
